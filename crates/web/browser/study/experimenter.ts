// The experimenter's page: who takes part, how far they are, and how the devices are doing.
import { button, byId, element, swatch } from "../shared/dom";
import { json, messageOf, request } from "../shared/server";
import { dialog, poll, table } from "../shared/widgets";
import { card, submit } from "./forms";
import type { Overview, Progress } from "./screen";

const people = element("div");
const devices = element("div");
const advice = element("p", { className: "advice", role: "status" });
let drawn = "";

export async function supervise(): Promise<void> {
  const overview = await json<Overview>("overview");
  const code = element("input", { ariaLabel: "Participant's code", placeholder: "P01" });
  const enrolment = element("form", { className: "query" }, code, submit("Enrol"));
  enrolment.onsubmit = (event) => {
    event.preventDefault();
    act(async () => {
      await request("participants", undefined, { method: "POST", body: code.value });
      code.value = "";
    });
  };
  byId("screen").className = "experimenter";
  byId("screen").append(
    element("p", { className: "brand" }, "frisson · Study"),
    element("h1", {}, `The ${overview.kind} study`),
    card(element("h2", {}, "Participants"), people, enrolment, advice),
    card(element("h2", {}, "Devices"), devices),
    card(
      element("h2", {}, "Export"),
      element("p", { className: "muted" }, "At any time, in another terminal:"),
      element("code", {}, "frisson study export --out export --store STORE"),
      element("p", { className: "muted" }, `STORE is ${overview.store}`),
    ),
  );
  draw(overview);
  poll(new AbortController().signal, refresh);
}

async function refresh(): Promise<void> {
  try {
    draw(await json<Overview>("overview"));
    byId("trouble").textContent = "";
  } catch (error) {
    byId("trouble").textContent = messageOf(error);
  }
}

function act(change: () => Promise<unknown>): void {
  advice.textContent = "";
  change().then(refresh, (error: unknown) => (advice.textContent = messageOf(error)));
}

function draw({ kind, participants, devices: statuses }: Overview): void {
  const states = statuses.map(({ name, works, detail }) =>
    element("p", {}, swatch(works ? "tonic" : "artifact"), `${name}: ${detail}`),
  );
  const flags = kind === "stress" ? "--pressure, --trigger or --lsl" : "--trigger or --lsl";
  const none = element("p", { className: "muted" }, `None. To add one, restart with ${flags}.`);
  devices.replaceChildren(...(states.length ? states : [none]));

  // Redrawing would take the focus from a button.
  const state = JSON.stringify(participants);
  if (state === drawn) return;
  drawn = state;
  const rows = participants.map((person) => [
    person.code,
    whereabouts(person, kind),
    element("progress", { value: person.step, max: person.steps, ariaLabel: "Progress" }),
    element("div", { className: "actions" }, ...actions(person)),
  ]);
  const nobody = "Nobody yet. Enrol someone under a code, and not their name.";
  people.replaceChildren(table(["Code", "At", "Progress", ""], rows.length ? rows : [[nobody]], 3));
}

function whereabouts({ at, stress_first }: Progress, kind: Overview["kind"]): string {
  if (!at) return "finished";
  if (at.task === "day_over") return `day ${at.day} is over`;
  const task = at.task.replace("_", " ");
  const first = stress_first === (at.day % 2 === 1) ? "stress" : "neutral";
  return kind === "stress" ? `day ${at.day} (${first} first): ${task}` : task;
}

function actions({ code, key, step, at }: Progress): HTMLElement[] {
  const remove = button(() => confirmWithdrawal(code), "Withdraw");
  if (!at) return [remove];
  if (at.task !== "day_over") {
    // As a referrer, this page's address would give the participant its token.
    const link = { href: `/participant?token=${key}`, target: "_blank", rel: "noreferrer" };
    return [element("a", { ...link, className: "primary" }, step ? "Resume" : "Start"), remove];
  }
  const unlock = () => request(`participants/${code}/unlock`, undefined, { method: "POST" });
  return [button(() => act(unlock), `Unlock day ${at.day + 1}`), remove];
}

function confirmWithdrawal(code: string): void {
  const confirmed = () => {
    asking.close();
    act(() => request(`participants/${code}`, undefined, { method: "DELETE" }));
  };
  const warning =
    "This deletes all their data from the store, for good. Afterwards, export again into the same " +
    "folder, and delete any copies and amplifier recordings yourself.";
  const asking = dialog(
    `Withdraw ${code}?`,
    element("p", {}, warning),
    button(confirmed, `Delete ${code}`),
  );
}
