import { button, element } from "../shared/dom";
import { link, table } from "../shared/widgets";
import type { Entry, Study, Summary } from "./api";
import { count, decimal, duration, percent } from "./format";

interface Column {
  heading: string;
  /** What it sorts by. */
  value: (summary: Summary) => number | null;
  cell: (summary: Summary) => Node | string;
}

const labelledShare = ({ labelled, windows }: Summary) => (windows > 0 ? labelled / windows : null);

const OWN: Column[] = [
  {
    heading: "Labelled by you",
    value: labelledShare,
    cell(summary) {
      const share = labelledShare(summary);
      const bar = element("progress", { value: share ?? 0, ariaLabel: "Labelled" });
      return element("span", {}, bar, ` ${percent(share)}`);
    },
  },
  { heading: "Length", value: (it) => it.duration_s, cell: (it) => duration(it.duration_s) },
];

/** What a blind rater must not see. */
const SIGHTED: Column[] = [
  { heading: "Doubtful left", value: (it) => it.doubtful, cell: (it) => count(it.doubtful) },
  { heading: "Clean share", value: (it) => it.clean_share, cell: (it) => percent(it.clean_share) },
  { heading: "Quality", value: (it) => it.quality, cell: (it) => decimal(it.quality, 0) },
  {
    heading: "Disagreements",
    value: (it) => it.disputed,
    cell: ({ id, disputed }) =>
      disputed > 0 ? link(`#${id}/disputes`, `Settle ${count(disputed)}`) : "–",
  },
];

const CHANGES: Column = {
  heading: "After retraining",
  value: (it) => it.newly_flagged + it.newly_cleared,
  cell({ id, newly_flagged, newly_cleared }) {
    const changes = `${count(newly_flagged)} flagged, ${count(newly_cleared)} cleared`;
    return newly_flagged + newly_cleared > 0 ? link(`#${id}/changes`, changes) : "–";
  },
};

/** The table of recordings, which a click on a heading sorts. */
export class RecordingList {
  readonly element = element("div", { className: "list" });
  /** With no column, the recordings stand in the order given. */
  private order: { column?: Column; sign: number } = { sign: 1 };

  constructor(private readonly blind: boolean) {}

  show(study: Study): void {
    const columns = this.blind ? OWN : [...OWN, ...SIGHTED, ...(study.retrained ? [CHANGES] : [])];
    const headings = [undefined, ...columns].map((column) => this.heading(column, study));
    const rows = this.sorted(study.recordings).map((entry) => row(entry, columns, study));
    const controls = () => [...this.element.querySelectorAll<HTMLElement>("a, button")];
    const focused = controls().findIndex((control) => control === document.activeElement);
    this.element.replaceChildren(table(headings, rows, 2));
    controls()[focused]?.focus();
  }

  private heading(column: Column | undefined, study: Study): HTMLElement {
    const isChosen = column !== undefined && column === this.order.column;
    const sort = () => {
      this.order = { column, sign: isChosen ? -this.order.sign : 1 };
      this.show(study);
    };
    const arrow = this.order.sign > 0 ? " ↑" : " ↓";
    return button(sort, (column?.heading ?? "Recording") + (isChosen ? arrow : ""));
  }

  /** Recordings with no value come last either way. */
  private sorted(entries: Entry[]): Entry[] {
    const { column, sign } = this.order;
    const key = ({ summary }: Entry) => {
      const value = summary && column?.value(summary);
      return typeof value === "number" ? sign * value : Number.MAX_VALUE;
    };
    return entries.toSorted((a, b) => key(a) - key(b));
  }
}

function row({ name, error, summary }: Entry, columns: Column[], study: Study): (Node | string)[] {
  if (!summary) return [name, error ?? "Analysing…"];
  const first = study.recordings.find((entry) => entry.summary?.id === summary.id)?.name;
  if (first !== name) return [name, `The same signal as ${first ?? ""}, whose labels it shares.`];
  return [link(`#${summary.id}`, name), ...columns.map(({ cell }) => cell(summary))];
}
