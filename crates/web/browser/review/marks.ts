import { firstWhere, type Span } from "../shared/span";

export const WINDOW_S = 5;
export const LABELS = ["clean", "artifact", "unsure"] as const;
export type Label = (typeof LABELS)[number];

/** A label on a span. One rater's marks are in order and never overlap. */
export interface Mark {
  start_s: number;
  end_s: number;
  label: Label;
  kind: string | null;
  origin: "set" | "accepted" | "model";
}

/** A change to one rater's marks, as `store/edit.rs` in the app crate applies it. */
export interface Edit {
  rater: string;
  /** Taken away wherever the same label still stands. */
  remove: Mark[];
  add: Mark[];
  /** Whether what is added replaces other labels, or only fills the time between them. */
  overwrite: boolean;
}

export function spanOf(mark: Mark): Span {
  return [mark.start_s, mark.end_s];
}

/** The indices from which, and up to which, marks overlap a span. */
export function reach(marks: readonly Mark[], [start, end]: Span): [number, number] {
  return [
    firstWhere(marks, (mark) => mark.end_s > start),
    firstWhere(marks, (mark) => mark.start_s >= end),
  ];
}

/** The parts of some marks that lie within a span. */
export function within(marks: readonly Mark[], [start, end]: Span): Mark[] {
  return marks.slice(...reach(marks, [start, end])).map((mark) => ({
    ...mark,
    start_s: Math.max(mark.start_s, start),
    end_s: Math.min(mark.end_s, end),
  }));
}

/** What is left of some marks outside others, or outside only those that `count` against each. */
export function without(
  marks: readonly Mark[],
  others: readonly Mark[],
  count: (mark: Mark, other: Mark) => boolean = () => true,
): Mark[] {
  const left = [];
  // Both lists are in order, so the holes that are passed need no second look.
  let first = firstWhere(others, (hole) => hole.end_s > (marks[0]?.start_s ?? Infinity));
  for (const mark of marks) {
    let start_s = mark.start_s;
    for (let at = first, hole; (hole = others[at]) && hole.start_s < mark.end_s; at++) {
      if (hole.end_s <= mark.start_s) first = at + 1;
      else if (count(mark, hole)) {
        if (hole.start_s > start_s) left.push({ ...mark, start_s, end_s: hole.start_s });
        start_s = hole.end_s;
      }
    }
    if (start_s < mark.end_s) left.push(start_s === mark.start_s ? mark : { ...mark, start_s });
  }
  return left;
}

export function applied(marks: readonly Mark[], { remove, add, overwrite }: Edit): Mark[] {
  // A week has tens of thousands of marks, and most edits reach one or two.
  const start = Math.min(remove[0]?.start_s ?? Infinity, add[0]?.start_s ?? Infinity);
  const end = Math.max(remove.at(-1)?.end_s ?? start, add.at(-1)?.end_s ?? start);
  const [first, last] = reach(marks, [start, end]);
  const kept = without(marks.slice(first, last), remove, agree);
  const all = overwrite ? without(kept, add).concat(add) : kept.concat(without(add, kept));
  all.sort((a, b) => a.start_s - b.start_s);
  return marks.slice(0, first).concat(all, marks.slice(last));
}

/** Takes an edit back, sparing whatever has been labelled since, in any tab. */
export function reversed({ rater, remove, add }: Edit): Edit {
  return { rater, remove: add, add: remove, overwrite: false };
}

function agree(a: Mark, b: Mark): boolean {
  return a.label === b.label && a.kind === b.kind && a.origin === b.origin;
}
