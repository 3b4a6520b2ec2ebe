// The first screen: the recordings, and what concerns them all: agreement, the model, export and import.
import { button, element } from "../shared/dom";
import { address, json, messageOf, request } from "../shared/server";
import { link, paragraph, poll, table } from "../shared/widgets";
import type { Agreement, Imported, Retraining, Study } from "./api";
import { count, decimal } from "./format";
import { RecordingList } from "./list";
import type { Session } from "./session";

type Refresh = () => Promise<void>;

export async function home(session: Session, signal: AbortSignal): Promise<HTMLElement> {
  const list = new RecordingList(session.blind);
  const [agreement, model, absent] = [element("div"), element("div"), element("div")];
  let known = "";
  const refresh = async () => {
    const query = { rater: session.rater, blind: String(session.blind), known };
    const study = await json<Study | null>("study", query);
    if (!study) return;
    known = study.stamp;
    list.show(study);
    absent.replaceChildren(...absentNote(study));
    model.replaceChildren(...modelState(study, refresh));
    if (!session.blind) agreement.replaceChildren(...pairs(await json<Agreement>("agreement")));
  };
  await refresh();
  poll(signal, refresh);
  const sighted = session.blind
    ? []
    : [
        section("Agreement between raters", agreement),
        section("Model", model, ...retraining(refresh)),
      ];
  const labels = section("Labels", ...exchange(session, refresh), absent);
  return element(
    "div",
    { className: "home" },
    section("Recordings", list.element),
    element("div", { className: "columns" }, labels, ...sighted),
  );
}

function section(title: string, ...content: Node[]): HTMLElement {
  return element("section", { className: "card" }, element("h2", {}, title), ...content);
}

function pairs(agreement: Agreement): Node[] {
  const rows = (agreement.rater ?? [])
    .slice(0, -1)
    .map((rater, row) => [
      `${rater} and ${agreement.other_rater?.[row] ?? ""}`,
      count(agreement.windows?.[row] ?? 0),
      `${decimal(agreement.agreement_percent?.[row], 1)}%`,
      decimal(agreement.cohen_kappa?.[row], 2),
    ]);
  if (rows.length === 0)
    return [paragraph("This shows once two raters have labelled the same windows.")];
  const fleiss = decimal(agreement.fleiss_kappa?.at(-1), 2);
  const overall = rows.length > 1 ? `Fleiss' κ over all raters is ${fleiss}. ` : "";
  return [
    table(["Raters", "Windows", "Agree", "Cohen's κ"], rows),
    paragraph(`${overall}Unsure labels, and those accepted from the model, do not count.`),
  ];
}

function modelState({ model, retrained }: Study, refresh: Refresh): Node[] {
  if (!retrained)
    return [paragraph(`In use: ${model}. Retraining adapts it to the labels in this store.`)];
  const revert = () => void request("model", {}, { method: "DELETE" }).then(refresh);
  return [
    paragraph(
      `In use until the server stops: ${model}, adapted to these labels. Save it to use it with frisson eda --model.`,
    ),
    element(
      "p",
      { className: "buttons" },
      download(address("model"), "Save the model"),
      button(revert, "Go back to the original"),
    ),
  ];
}

function retraining(refresh: Refresh): Node[] {
  const outcome = element("p", { id: "retrained", role: "status" });
  const start = button(() => {
    start.disabled = true;
    void report(outcome, "Training…", refresh, async () => {
      const { windows, kappa_before, kappa_after } = await json<Retraining>(
        "model",
        {},
        { method: "POST" },
      );
      const change = `from ${decimal(kappa_before, 2)} to ${decimal(kappa_after, 2)}`;
      return `On the ${count(windows, "window")} it learned from, κ went ${change}. That flatters it: frisson artifacts evaluate measures it on people it has not seen.`;
    }).finally(() => (start.disabled = false));
  }, "Retrain");
  return [start, outcome];
}

function exchange(session: Session, refresh: Refresh): Node[] {
  const outcome = element("p", { id: "imported", role: "status" });
  const overwrite = element("input", { type: "checkbox" });
  const chooser = element("input", { type: "file", hidden: true });
  chooser.onchange = () => {
    const file = chooser.files?.[0];
    if (!file) return;
    const query = { name: file.name, overwrite: String(overwrite.checked) };
    void report(outcome, "Importing…", refresh, async () => {
      const imported = await json<Imported>("labels", query, { method: "POST", body: file });
      return describeImport(imported, overwrite.checked);
    }).finally(() => (chooser.value = ""));
  };
  const downloads = [download(address("labels"), "Export")];
  if (!session.blind)
    downloads.push(download(address("labels", { scope: "with-model" }), "Export with the model's"));
  return [
    paragraph(`Kept in ${session.study.store_path}. Give the export to frisson eda --labels.`),
    element(
      "p",
      { className: "buttons" },
      ...downloads,
      button(() => chooser.click(), "Import…"),
      chooser,
    ),
    element(
      "label",
      { className: "muted" },
      overwrite,
      " Let an import replace labels that differ",
    ),
    outcome,
  ];
}

function describeImport({ rows, from_model, conflicts }: Imported, replaced: boolean): string {
  const fate = replaced ? "which were replaced" : "which were kept";
  return [
    `Imported ${count(rows, "row")}.`,
    conflicts > 0 && `${count(conflicts)} differed from labels already here, ${fate}.`,
    from_model > 0 && `Left out ${count(from_model, "row")} from the model alone.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function absentNote({ absent }: Study): Node[] {
  if (absent.length === 0) return [];
  const theirs = download(address("labels", { scope: "absent" }), "Export those");
  const note = `The store also has labels for ${count(absent.length, "recording")} not open now, or changed since.`;
  return [Object.assign(paragraph(note), { title: absent.join("\n") }), theirs];
}

function download(href: string, text: string): HTMLElement {
  return Object.assign(link(href, text), { className: "button", download: "" });
}

async function report(
  outcome: HTMLElement,
  doing: string,
  refresh: Refresh,
  job: () => Promise<string>,
): Promise<void> {
  outcome.textContent = doing;
  outcome.textContent = await job().catch(messageOf);
  await refresh();
}
