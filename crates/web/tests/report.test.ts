import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { Fixture, shows } from "./fixture";
import { frisson } from "./harness";

test("a study's page leads to a report whose chart reads and zooms, with no network", async (t) => {
  const fixture = await Fixture.create(t, "P #1 100%.csv");
  const out = join(fixture.folder, "out");
  frisson("eda", fixture.data, "--out", out);
  const page = await fixture.visit(pathToFileURL(join(out, "index.html")));
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.getByRole("link", { name: "P #1 100%.csv" }).click();

  await page.waitForFunction(() => (document.querySelector(".u-under")?.clientWidth ?? 0) > 500);
  const plot = await page.locator(".u-under").first().boundingBox();
  assert.ok(plot);
  const point = (share: number) => page.mouse.move(plot.x + share * plot.width, plot.y + 20);
  await point(1140 / 1200);
  await page.mouse.down();
  await point(1164 / 1200);
  await page.mouse.up();
  // The middle of the view is now the deepest dip: 2 + 0.3 sin(1152 / 90) − 0.002 × 1.7¹¹ µS.
  await point(0.51);
  await shows(page, "output", /^0:19:1\d · 1\.38\d µS · 2\.0\d\d µS repaired · artifact, repaired/);
  assert.equal(requests.length, 1);
});
