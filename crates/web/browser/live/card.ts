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
  /** The width of the chart. */
  length_s: number;
  /** The time of the first value, and between values. */
  first_s: number;
  step_s: number;
  eda_us: (number | null)[];
  /** Where the verdicts end. */
  judged_s: number;
  excluded: [Exclusion["state"], Span][];
  quality: number | null;
  artifact_share: number | null;
  alert: [title: string, advice: string] | null;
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
    const { eda_us, first_s, step_s, quality, artifact_share, alert, length_s } = participant;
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
    this.element.classList.toggle("alerted", alert !== null);
    const status = statusOf(participant);
    // A screen reader repeats whatever is replaced.
    if (status.textContent !== this.status.textContent) this.status.replaceChildren(status);
    const end = Math.max(first_s + step_s * eda_us.length, length_s);
    this.panel.draw([end - length_s, end]);
  }

  private shade(frame: Frame): void {
    if (!this.shown) return;
    const { excluded } = this.shown;
    shadeExclusions(
      frame,
      excluded.map(([state, span]) => ({ state, name: state, spans: [span] })),
    );
    if (!this.shown.has_ended) frame.rule(this.shown.judged_s, "muted", 0.6);
  }
}

function figure(value: string | undefined, unit: string): HTMLElement {
  return element("span", {}, element("strong", {}, value ?? "–"), unit);
}

function statusOf({ alert, has_ended, judged_s }: Participant): HTMLElement {
  if (alert) return element("span", {}, element("strong", {}, alert[0]), `. ${alert[1]}`);
  if (has_ended) return element("span", {}, "The signal has ended.");
  const text = judged_s > 0 ? "No alert. Judged up to the vertical line." : "Starting.";
  return element("span", {}, text);
}
