import { Clock } from "../shared/clock";
import { element } from "../shared/dom";
import type { Frame } from "../shared/frame";
import { atLeast, Panel } from "../shared/panel";
import { Series } from "../shared/series";
import type { Span } from "../shared/span";
import { type Exclusion, shadeExclusions } from "../shared/timeline";

/** Written by `Snapshot` in the frisson crate's `live/eda/snapshot.rs`. */
export interface Participant {
  name: string;
  span_s: Span;
  /** The time of the first value, and between values. */
  first_s: number;
  step_s: number;
  eda_us: (number | null)[];
  /** Where the verdicts end. */
  judged_s: number;
  excluded: Exclusion[];
  quality: number | null;
  artifact_share: number | null;
  alerts: { title: string; advice: string }[];
  has_ended: boolean;
}

/** One participant's trace, figures and alerts. */
export class Card {
  readonly element: HTMLElement;
  private readonly figures = element("div", { className: "figures" });
  private readonly status = element("p", { className: "status", role: "status" });
  private readonly panel: Panel;
  private series = new Series(new Float32Array(), 0, 1);
  private shown?: Participant;

  constructor(name: string) {
    this.panel = new Panel("trace", {
      clock: new Clock([]),
      lines: () => [{ series: this.series, colour: "trace", width: 1.4 }],
      range: atLeast(0.2),
      timeAxis: true,
      under: (frame) => this.shade(frame),
    });
    const heading = element("div", { className: "spread" }, element("h2", {}, name), this.figures);
    const parts = [heading, this.status, this.panel.element];
    this.element = element("section", { className: "card participant" }, ...parts);
  }

  show(participant: Participant): void {
    const { eda_us, first_s, step_s, quality, artifact_share, alerts } = participant;
    this.shown = participant;
    const values = Float32Array.from(eda_us, (value) => value ?? NaN);
    this.series = new Series(values, first_s, step_s);
    this.figures.replaceChildren(
      figure(eda_us.at(-1)?.toFixed(2), " µS"),
      figure(
        artifact_share === null ? undefined : `${Math.round(100 * artifact_share)}%`,
        " artifacts",
      ),
      figure(quality?.toFixed(0), " quality"),
    );
    this.element.classList.toggle("alerted", alerts.length > 0);
    const status = statusOf(participant);
    // A screen reader repeats whatever is replaced.
    if (status.textContent !== this.status.textContent) this.status.replaceChildren(status);
    this.panel.draw(participant.span_s);
  }

  private shade(frame: Frame): void {
    if (!this.shown) return;
    shadeExclusions(frame, this.shown.excluded);
    if (!this.shown.has_ended) frame.rule(this.shown.judged_s, "muted", 0.6);
  }
}

function figure(value: string | undefined, unit: string): HTMLElement {
  return element("span", {}, element("strong", {}, value ?? "–"), unit);
}

function statusOf({ alerts, has_ended, judged_s }: Participant): HTMLElement {
  const [first] = alerts;
  if (first) return element("span", {}, element("strong", {}, first.title), `. ${first.advice}`);
  if (has_ended) return element("span", {}, "The signal has ended.");
  const text = judged_s > 0 ? "No alert. Verdicts reach the upright line." : "Starting.";
  return element("span", {}, text);
}
