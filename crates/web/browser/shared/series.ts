import { clamp, type Span } from "./span";

/** How many values one entry of the summary stands for. */
const BLOCK = 32;

/** Times, and the values at them; null is a gap. */
export type Points = [times: number[], values: (number | null)[]];

/** Evenly spaced values; NaN is a gap. */
export class Series {
  private summary?: Series;

  constructor(
    readonly values: Float32Array,
    readonly first: number,
    readonly step: number,
  ) {}

  /** The value nearest to a time. */
  at(time: number): number {
    return this.values[Math.round((time - this.first) / this.step)] ?? NaN;
  }

  /** The values that differ from those of a like series, and their neighbours to join them on. */
  apartFrom(other: Series): Series {
    const differs = (at: number) =>
      Math.abs((this.values[at] ?? NaN) - (other.values[at] ?? NaN)) > 0;
    const apart = (value: number, at: number) =>
      differs(at - 1) || differs(at) || differs(at + 1) ? value : NaN;
    return new Series(this.values.map(apart), this.first, this.step);
  }

  /** What to draw for a span: every value or, where they are dense, each column's extremes. */
  points([start, end]: Span, columns: number): Points {
    const perColumn = (end - start) / this.step / columns;
    if (perColumn >= 2 * BLOCK) return this.summarised().points([start, end], columns);
    const size = perColumn > 2 ? Math.ceil(perColumn) : 1;
    const index = (time: number) => clamp((time - this.first) / this.step, 0, this.values.length);
    const last = Math.min(Math.ceil(index(end)) + 1, this.values.length);
    const [times, values]: Points = [[], []];
    // Columns are counted from the first value, so that peaks do not flicker in a pan.
    for (let from = Math.floor(index(start) / size) * size; from < last; from += size) {
      const [earlier, later] = this.extremes(from, size);
      for (const at of earlier === later ? [earlier] : [earlier, later]) {
        const value = this.values[at] ?? NaN;
        times.push(this.first + at * this.step);
        values.push(Number.isNaN(value) ? null : value);
      }
    }
    return [times, values];
  }

  /** The indices of the lowest and the highest of some values, in order. */
  private extremes(from: number, count: number): [number, number] {
    const { values } = this;
    let low = Infinity;
    let high = -Infinity;
    let lowest = from;
    let highest = from;
    for (let at = from, end = Math.min(from + count, values.length); at < end; at++) {
      const value = values[at] ?? NaN;
      if (value < low) {
        low = value;
        lowest = at;
      }
      if (value > high) {
        high = value;
        highest = at;
      }
    }
    return lowest < highest ? [lowest, highest] : [highest, lowest];
  }

  private summarised(): Series {
    if (!this.summary) {
      const pairs = new Float32Array(2 * Math.ceil(this.values.length / BLOCK));
      for (let pair = 0; pair < pairs.length; pair += 2) {
        const extremes = this.extremes((pair / 2) * BLOCK, BLOCK);
        pairs[pair] = this.values[extremes[0]] ?? NaN;
        pairs[pair + 1] = this.values[extremes[1]] ?? NaN;
      }
      const step = (this.step * BLOCK) / 2;
      this.summary = new Series(pairs, this.first + (step - this.step) / 2, step);
    }
    return this.summary;
  }
}
