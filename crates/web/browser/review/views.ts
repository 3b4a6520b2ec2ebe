// The three linked views: the whole recording, ten minutes of it, and fifteen seconds.
import { element } from "../shared/dom";
import type { Frame } from "../shared/frame";
import { onDrag, onWheel } from "../shared/gestures";
import { atLeast, cover, type Line, Panel, type PanelOptions, timeAt } from "../shared/panel";
import type { Span, Viewport } from "../shared/span";
import { drawTags } from "../shared/timeline";
import type { SeriesName } from "./api";
import type { Desk } from "./desk";
import {
  LANE_HEIGHT,
  lanes,
  paintBackdrop,
  paintLane,
  paintScaleBar,
  paintUnusable,
} from "./paint";

/** A dragged span ends on a sample. */
const SAMPLE_S = 0.25;

/** Each trace and its colour. Later ones lie on top. */
const TRACES = [
  ["tonic", "tonic"],
  ["filtered", "response"],
  ["raw", "trace"],
  ["repaired", "repaired-trace"],
] as const;

/** Panels over one span of time, with a part of it highlighted. */
export class View {
  readonly element = element("div", { className: "panels" });
  private readonly highlight = element("div", { className: "overlay selection" });
  private readonly panels: Panel[] = [];

  constructor(
    private readonly desk: Desk,
    private readonly spans: () => [shown: Span, highlighted: Span],
  ) {
    this.element.append(this.highlight);
  }

  draw(): void {
    const [shown, highlighted] = this.spans();
    for (const panel of this.panels) panel.draw(shown);
    cover(this.highlight, shown, highlighted);
  }

  destroy(): void {
    for (const panel of this.panels) panel.destroy();
  }

  /** Adds conductance. A flat stretch is never magnified until its noise looks like artifacts. */
  conductance(lineWidth: number, leastSpan: number): this {
    const { desk } = this;
    return this.add("conductance", {
      lines: () =>
        TRACES.flatMap(([name, colour]) =>
          desk.shows(name) ? line(desk, name, colour, lineWidth) : [],
        ),
      range: atLeast(leastSpan),
      timeAxis: true,
      depends: () => [desk.labels.of(desk.rater)],
      under: (frame) => paintBackdrop(frame, desk),
      over(frame) {
        drawTags(frame, desk.recording.timeline.events);
        paintScaleBar(frame);
      },
    });
  }

  /** Adds raw conductance with no labels on it, which never needs drawing again. */
  outline(): this {
    const { desk } = this;
    return this.add("conductance", {
      lines: () => line(desk, "raw", "trace"),
      range: atLeast(0.5),
      timeAxis: true,
      under: (frame) => paintUnusable(frame, desk),
      over: (frame) => drawTags(frame, desk.recording.timeline.events),
    });
  }

  /** Adds a low panel for a signal, if the recording has it. */
  signal(name: SeriesName, title: string, colour: string, range: PanelOptions["range"]): this {
    if (!this.desk.signals.has(name)) return this;
    const lines = () => line(this.desk, name, colour);
    const over = (frame: Frame) => frame.write(title, 6, 11);
    return this.add(`signal ${name}`, { lines, range, over });
  }

  /** Adds a row of labels for each rater, or for the first few. */
  lanes(most = Infinity): this {
    const names = element("div", { className: "lane-names" });
    const over = (frame: Frame) => {
      const shown = lanes(this.desk).slice(0, most);
      for (const [row, { marks }] of shown.entries()) paintLane(frame, marks, row * LANE_HEIGHT);
      names.replaceChildren(...shown.map(({ name }) => element("div", { title: name }, name)));
    };
    const depends = () => [
      this.desk.rater,
      ...this.desk.labels.raters.map((rater) => this.desk.labels.of(rater)),
    ];
    this.element.style.setProperty("--most-lanes", String(Math.min(most, 99)));
    return this.add("lanes", { range: () => [0, 1], valueAxis: false, over, depends }, names);
  }

  private add(className: string, options: Omit<PanelOptions, "clock">, ...more: Node[]): this {
    const panel = new Panel(className, { clock: this.desk.clock, ...options });
    panel.element.append(...more);
    this.panels.push(panel);
    this.highlight.before(panel.element);
    return this;
  }
}

export function overview(desk: Desk): View {
  const whole: Span = [0, desk.context.duration];
  const view = new View(desk, () => [whole, desk.context.span]).outline().lanes(2);
  onDrag(view.element, (press) => {
    const move = (event: PointerEvent) => desk.visit(timeAt(view.element, whole, event), true);
    return { move, click: () => move(press) };
  });
  return view;
}

export function context(desk: Desk): View {
  const view = new View(desk, () => [desk.context.span, desk.selection])
    .conductance(1.2, 0.5)
    .lanes()
    .signal("probability", "Artifact probability", "artifact", () => [0, 1])
    .signal("phasic", "Phasic, µS", "phasic", atLeast(0.2))
    .signal("acceleration", "Acceleration, g", "movement", atLeast(0.5))
    .signal("temperature", "Temperature, °C", "temperature", atLeast(1));
  followPointer(desk, view.element, desk.context);
  return view;
}

export function detail(desk: Desk): View {
  const view = new View(desk, () => [desk.detail.span, desk.selection])
    .conductance(2, 0.4)
    .signal("acceleration", "Acceleration, g", "movement", atLeast(0.5));
  followPointer(desk, view.element, desk.detail);
  return view;
}

/** A series as a line, once it has been loaded. */
function line(desk: Desk, name: SeriesName, colour: string, width?: number): Line[] {
  const series = desk.signals.get(name);
  return series ? [{ series, colour, width }] : [];
}

/** A click selects a window and a drag a span; with Shift or the middle button, a drag pans. */
function followPointer(desk: Desk, area: HTMLElement, viewport: Viewport): void {
  onWheel(area, viewport, false);
  onDrag(area, (press) => {
    const time = (event: PointerEvent) => timeAt(area, viewport.span, event);
    const anchor = time(press);
    if (press.shiftKey || press.button === 1) {
      return { move: (event) => viewport.pan(anchor - time(event)) };
    }
    return {
      click: () => desk.visit(anchor),
      move(event) {
        const ends = [anchor, time(event)].map((end) => Math.round(end / SAMPLE_S) * SAMPLE_S);
        desk.select([Math.min(...ends), Math.max(...ends)]);
        if (viewport !== desk.detail) desk.detail.centre(time(event));
      },
    };
  });
}
