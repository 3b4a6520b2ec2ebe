import assert from "node:assert/strict";
import { test } from "node:test";

import { unpack } from "../browser/report/unpack";
import { Clock } from "../browser/shared/clock";
import { Series } from "../browser/shared/series";
import { Viewport } from "../browser/shared/span";

test("unpacking reverses the report crate's packing", () => {
  assert.deepEqual(unpack({ quantum: 1, text: "BDAErG" }), [0, 1, NaN, -1, 100]);
});

test("a spike of one sample shows at every zoom, and a gap stays a gap", () => {
  const values = new Float32Array(1_000_000).fill(1).fill(NaN, 600_000, 700_000);
  values[123_457] = 9;
  const series = new Series(values, 0, 0.25);
  for (const reach of [2, 200, 20_000, 250_000]) {
    const [times, drawn] = series.points([30_864 - reach, 30_864 + reach], 500);
    assert.ok(times.length <= 1010);
    assert.ok(Math.abs((times[drawn.indexOf(9)] ?? NaN) - 30_864.25) <= reach / 250);
    assert.equal(drawn.includes(null), reach === 250_000);
  }
});

test("a repair is drawn only where it differs, joined to the raw trace", () => {
  const series = (...values: number[]) => new Series(new Float32Array(values), 0, 0.25);
  const apart = series(1, 1, 1, 1, 1, NaN).apartFrom(series(1, 1, 5, 1, 1, 1));
  assert.deepEqual([...apart.values], [NaN, 1, 1, 1, NaN, NaN]);
});

test("the view stays within the recording", () => {
  const view = new Viewport(100, () => undefined, 20);
  view.pan(500);
  assert.deepEqual(view.span, [80, 100]);
  view.zoom(0.001, 80);
  assert.deepEqual(view.span, [80, 85]);
  view.zoom(1000);
  assert.deepEqual(view.span, [0, 100]);
});

test("the clock reads wall time across a change, and elapsed time without one", () => {
  const oneAm = Date.UTC(2024, 2, 31, 1) / 1000;
  const clock = new Clock([
    [0, oneAm],
    [3600, oneAm + 3600],
  ]);
  const labels = clock.ticks([10, 5400], 1000).map((tick) => clock.tickLabel(tick, 1800));
  assert.deepEqual(labels, ["01:30", "03:00", "03:30"]);
  assert.equal(clock.label(59), "31 Mar, 01:00:59");
  assert.equal(new Clock([]).label(90_061), "25:01:01");
});
