// What the review's panels draw around their lines.
import { Cover, type Frame } from "../shared/frame";
import { shadeExclusions } from "../shared/timeline";
import type { Desk } from "./desk";
import { type Label, LABELS, type Mark, reach, WINDOW_S } from "./marks";

export const LANE_HEIGHT = 15;
const SCALE_BARS_US = [0.1, 1, 10];
/** The states that are the models' opinion, which a label overrides. */
const MODELS_OWN = ["repaired", "artifact", "poor_contact"];
const LEAST_BAR_PIXELS = 4;
const LEAST_WINDOW_PIXELS = 24;

export interface Lane {
  name: string;
  marks: readonly Mark[];
}

/** The rater's own marks first, then, unless they are hidden, the model's and other raters'. */
export function lanes(desk: Desk): Lane[] {
  const own = { name: desk.rater, marks: desk.marks };
  if (desk.session.blind) return [own];
  const others = desk.labels.raters.filter((rater) => rater !== desk.rater);
  return [
    own,
    { name: "model", marks: desk.recording.verdicts },
    ...others.map((name) => ({ name, marks: desk.labels.of(name) })),
  ];
}

/** Labels differ in height as well as in colour, and those that no person set are paler. */
export function paintLane(frame: Frame, marks: readonly Mark[], top: number): void {
  const room = LANE_HEIGHT - 3;
  const heights = { clean: room / 3, unsure: (2 * room) / 3, artifact: room };
  const covers = coverage(frame, marks);
  for (const label of LABELS) {
    const [taken, set] = covers[label];
    frame.fill(taken, label, 0.5, top + room - heights[label], heights[label]);
    frame.fill(set, label, 1, top + room - heights[label], heights[label]);
  }
}

/** Time that cannot be used whatever its label. */
export function paintUnusable(frame: Frame, desk: Desk): void {
  const { excluded } = desk.recording.timeline;
  shadeExclusions(
    frame,
    excluded.filter(({ state }) => !MODELS_OWN.includes(state)),
  );
}

/** That, the rater's own artifacts and doubts, and the borders of windows. */
export function paintBackdrop(frame: Frame, desk: Desk): void {
  paintUnusable(frame, desk);
  const covers = coverage(frame, desk.marks);
  for (const label of ["artifact", "unsure"] as const) {
    for (const cover of covers[label]) frame.fill(cover, label, 0.2);
  }
  if (frame.x(WINDOW_S) - frame.x(0) < LEAST_WINDOW_PIXELS) return;
  const first = Math.ceil(frame.span[0] / WINDOW_S) * WINDOW_S;
  for (let time = first; time < frame.span[1]; time += WINDOW_S) frame.rule(time, "muted", 0.5);
}

/** For each label, what it covers as the model gave it, and as a person set it. */
function coverage(frame: Frame, marks: readonly Mark[]): Record<Label, [Cover, Cover]> {
  const pair = (): [Cover, Cover] => [new Cover(frame), new Cover(frame)];
  const covers = { clean: pair(), artifact: pair(), unsure: pair() };
  for (const { start_s, end_s, label, origin } of marks.slice(...reach(marks, frame.span))) {
    covers[label][origin === "set" ? 1 : 0].add(start_s, end_s);
  }
  return covers;
}

/** A bar of 0.1 µS, the size that most guidelines turn on, or the next that can be seen. */
export function paintScaleBar(frame: Frame): void {
  const pixels = (size: number) => frame.y(0) - frame.y(size);
  const size = SCALE_BARS_US.find((candidate) => pixels(candidate) >= LEAST_BAR_PIXELS);
  if (size === undefined) return;
  const [x, top, height] = [frame.width - 52, 14, pixels(size)];
  frame.pen("ink").fillRect(x, top, 3, height);
  frame.write(`${size} µS`, x + 8, top + height / 2 + 4, "ink");
}
