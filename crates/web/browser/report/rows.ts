import type { Clock } from "../shared/clock";
import { element, swatch } from "../shared/dom";
import type { Frame } from "../shared/frame";
import { atLeast, Panel, type PanelOptions } from "../shared/panel";
import type { Series } from "../shared/series";
import { firstWhere, type Span } from "../shared/span";
import { drawTags, exclusionAt, shadeExclusions, type Timeline } from "../shared/timeline";
import { type Packed, type PackedSeries, unpack, unpackSeries } from "./unpack";

/** Written by `recording/chart.rs` in the report crate. */
export interface Chart {
  timeline: Timeline;
  eda: PackedSeries;
  repaired: PackedSeries;
  tonic: PackedSeries;
  phasic: PackedSeries;
  probability: PackedSeries | null;
  movement: PackedSeries | null;
  temperature: PackedSeries | null;
  peaks_s: Packed;
  amplitudes_us: Packed;
  period_s: number;
  periods: [quality: number | null, caveats: string[]][];
}

/** A panel, its heading, and what it has to say of a moment. */
export interface Row {
  title: (Node | string)[];
  panel: Panel;
  read: (time: number) => string;
}

/** Dots closer than this on average would hide the trace. */
const LEAST_DOT_SPACING = 9;

export function rows(chart: Chart, clock: Clock): Row[] {
  const { excluded, events } = chart.timeline;
  const under = (frame: Frame) => shadeExclusions(frame, excluded);
  const panel = (size: string, options: Omit<PanelOptions, "clock">) =>
    new Panel(size, { clock, under, ...options });
  const [eda, repaired, tonic, phasic] = [
    unpackSeries(chart.eda),
    unpackSeries(chart.repaired),
    unpackSeries(chart.tonic),
    unpackSeries(chart.phasic),
  ];
  const changed = repaired.apartFrom(eda);
  const probability = chart.probability && unpackSeries(chart.probability);
  const [peaks, amplitudes] = [unpack(chart.peaks_s), unpack(chart.amplitudes_us)];
  const ticks = peaks.map((peak): Span => [peak - 0.2, peak + 0.2]);

  const conductance: Row = {
    title: [
      heading("Skin conductance", "µS"),
      entry("trace", "as recorded"),
      entry("repaired-trace", "where repaired"),
      entry("tonic", "tonic level"),
    ],
    panel: panel("tall", {
      lines: () => [
        { series: tonic, colour: "tonic", width: 1.5 },
        { series: eda, colour: "trace", width: 1.2 },
        { series: changed, colour: "repaired-trace", width: 1.2 },
      ],
      range: atLeast(0.2),
      timeAxis: true,
      over(frame) {
        markResponses(frame, peaks, repaired, eda);
        drawTags(frame, events);
      },
    }),
    read: (time) =>
      joined(
        clock.label(time),
        reading(eda, time, 3, "µS"),
        reading(changed, time, 3, "µS repaired"),
        exclusionAt(excluded, time)?.name.toLowerCase() ?? "clean",
        probability && reading(probability, time, 2, "artifact probability"),
      ),
  };
  const responses: Row = {
    title: [heading("Phasic part", "µS"), entry("response", "responses")],
    panel: panel("medium", {
      lines: () => [{ series: phasic, colour: "phasic" }],
      range: atLeast(0.1),
      over: (frame) => frame.shade(ticks, "response", 1, 7),
    }),
    read(time) {
      const near = firstWhere(peaks, (peak) => peak > time - 1);
      const amplitude = (peaks[near] ?? Infinity) < time + 1 ? amplitudes[near] : undefined;
      return amplitude ? `response of ${amplitude.toFixed(3)} µS` : reading(phasic, time, 3, "µS");
    },
  };
  const context = [
    [chart.movement, "Movement", "movement", "mg", 150, 0],
    [chart.temperature, "Skin temperature", "temperature", "°C", 2, 1],
  ] as const;
  const sensors = context.flatMap(([packed, name, colour, unit, leastSpan, decimals]): Row[] => {
    if (!packed) return [];
    const series = unpackSeries(packed);
    const own = panel("short", { lines: () => [{ series, colour }], range: atLeast(leastSpan) });
    const read = (time: number) => reading(series, time, decimals, unit);
    return [{ title: [heading(name, unit)], panel: own, read }];
  });
  return [conductance, responses, ...sensors, quality(chart, clock)];
}

function quality({ periods, period_s, timeline }: Chart, clock: Clock): Row {
  const over = (frame: Frame) => {
    const width = frame.x(period_s) - frame.x(0);
    for (const [index, [score]] of periods.entries()) {
      const [left, top] = [frame.x(index * period_s), frame.y(score ?? 0)];
      frame
        .pen("clean", 0.75)
        .fillRect(left, top, width > 5 ? width - 1 : width, frame.height - top);
    }
  };
  return {
    title: [heading("Quality index", "0 to 100"), `Time axis: ${timeline.clock_name}`],
    panel: new Panel("short axis", {
      clock,
      range: () => [0, 100],
      timeAxis: true,
      over,
    }),
    read(time) {
      const [score, caveats] = periods[Math.floor(time / period_s)] ?? [null, []];
      return joined(score === null ? "not scored" : String(score), ...caveats);
    },
  };
}

/** Dots on the peaks, unless they would crowd. */
function markResponses(frame: Frame, peaks: number[], repaired: Series, eda: Series): void {
  const shown = peaks.slice(...frame.span.map((edge) => firstWhere(peaks, (peak) => peak > edge)));
  if (shown.length * LEAST_DOT_SPACING > frame.width) return;
  const context = frame.pen("response");
  for (const peak of shown) {
    context.beginPath();
    context.arc(frame.x(peak), frame.y(repaired.at(peak) || eda.at(peak)), 3, 0, 2 * Math.PI);
    context.fill();
  }
}

function heading(name: string, unit: string): HTMLElement {
  return element("span", {}, element("strong", {}, name), ` ${unit}`);
}

function entry(colour: string, name: string): HTMLElement {
  return element("span", {}, swatch(colour), name);
}

function reading(series: Series, time: number, decimals: number, unit: string): string {
  const value = series.at(time);
  return Number.isNaN(value) ? "" : `${value.toFixed(decimals)} ${unit}`;
}

function joined(...parts: (string | null)[]): string {
  return parts.filter(Boolean).join(" · ");
}
