import type { Frame } from "./frame";
import { overlapping, type Span } from "./span";

/** What surrounds a recording's signals. Written by `Timeline` in the report crate. */
export interface Timeline {
  duration_s: number;
  clock: [from: number, zero: number][];
  clock_name: string;
  excluded: Exclusion[];
  events: { onset_s: number; duration_s: number; label: string }[];
}

export interface Exclusion {
  state: "repaired" | "artifact" | "poor_contact" | "flat" | "off_skin" | "repeated" | "gap";
  name: string;
  spans: Span[];
}

const LONGEST_TAG = 24;

export function shadeExclusions(frame: Frame, excluded: readonly Exclusion[]): void {
  for (const { state, spans } of excluded) frame.shade(spans, state, state === "gap" ? 0.5 : 0.22);
}

export function exclusionAt(excluded: readonly Exclusion[], time: number): Exclusion | undefined {
  return excluded.find(({ spans }) => overlapping(spans, [time, time + 1e-6]).length > 0);
}

/** A line at each tag, with its text or number where there is room. */
export function drawTags(frame: Frame, events: Timeline["events"]): void {
  let [lastLine, lastText] = [-Infinity, -Infinity];
  for (const [index, { onset_s, label }] of events.entries()) {
    const x = frame.x(onset_s);
    if (x < 0 || x > frame.width || x < lastLine + 3) continue;
    frame.rule(onset_s, "ink", 0.3);
    lastLine = x;
    const text = label.slice(0, LONGEST_TAG) || `tag ${index + 1}`;
    if (x > lastText) lastText = x + 8 + frame.write(text, x + 4, 13);
  }
}
