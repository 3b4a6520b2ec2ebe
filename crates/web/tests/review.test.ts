import assert from "node:assert/strict";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";

import type { Page } from "playwright-core";

import { exported, Fixture, press, shows } from "./fixture";
import { frisson } from "./harness";

async function download(page: Page, link: string, path: string): Promise<string> {
  const arriving = page.waitForEvent("download");
  await page.getByRole("link", { name: link, exact: true }).click();
  await (await arriving).saveAs(path);
  return path;
}

async function upload(page: Page, path: string, outcome: string): Promise<void> {
  await page.locator("input[type=file]").setInputFiles(path);
  await shows(page, "#imported", outcome);
}

test("keys label windows; undo, redo and a reload keep to the store", async (t) => {
  const fixture = await Fixture.create(t);
  const server = await fixture.serve();
  const page = await fixture.tab(server);
  await press(page, "c", "3", "u", "7");
  const labels = [
    "P1.csv,0.0,5.0,A,clean,,set",
    "P1.csv,5.0,10.0,A,artifact,abrupt_drop,set",
    "P1.csv,10.0,15.0,A,unsure,,set",
    "P1.csv,15.0,20.0,A,artifact,invalid_left,set",
  ];
  assert.deepEqual(await exported(server), labels);

  await press(page, "v", "a");
  assert.deepEqual(await exported(server), ["P1.csv,0.0,600.0,A,artifact,,set"]);
  await press(page, "z", "Control+z");
  assert.deepEqual(await exported(server), labels.slice(0, 3));
  await press(page, "y", "Shift+C");
  assert.deepEqual(await exported(server), [...labels, "P1.csv,20.0,600.0,A,clean,,set"]);

  await page.reload();
  await page.locator("#selected").waitFor();
  await press(page, "Home", "ArrowRight");
  await shows(page, "#selected", "A: abrupt drop");
});

test("a dragged span of any length takes a label", async (t) => {
  const fixture = await Fixture.create(t);
  const server = await fixture.serve();
  const page = await fixture.tab(server);
  const plot = await page.locator(".detail .u-under").first().boundingBox();
  assert.ok(plot);
  await page.mouse.move(plot.x + (plot.width * 2.5) / 15, plot.y + 20);
  await page.mouse.down();
  await page.mouse.move(plot.x + (plot.width * 11.25) / 15, plot.y + 20);
  await page.mouse.up();
  await press(page, "a");
  assert.deepEqual(await exported(server), ["P1.csv,2.5,11.25,A,artifact,,set"]);
});

test("a trace is drawn when its key is pressed", async (t) => {
  const fixture = await Fixture.create(t);
  const page = await fixture.tab(await fixture.serve());
  await shows(page, "#selected", "0:00:00");
  const canvas = page.locator(".detail canvas").first();
  const before = await canvas.evaluate((drawn: HTMLCanvasElement) => drawn.toDataURL());
  await page.keyboard.press("f");
  await page.waitForFunction(
    (old) => document.querySelector<HTMLCanvasElement>(".detail canvas")?.toDataURL() !== old,
    before,
  );
  assert.equal(await page.getByRole("button", { name: "Filtered", pressed: true }).count(), 1);
});

test("accepting spares what a person set, and undoing it spares another tab's work", async (t) => {
  const fixture = await Fixture.create(t);
  const server = await fixture.serve();
  const [first, second] = [await fixture.tab(server), await fixture.tab(server)];
  await press(first, "u", "Shift+K");
  const accepted = (await exported(server)).slice(1);
  assert.ok(accepted.every((row) => row.endsWith(",accepted")));
  assert.ok(accepted.some((row) => row.startsWith("P1.csv,1150.0,1155.0,A,artifact")));

  await shows(second, "#selected", "A: unsure");
  await press(second, "ArrowRight", "a");
  await shows(first, "#selected", "A: artifact");
  await press(first, "z");
  const left = ["P1.csv,0.0,5.0,A,unsure,,set", "P1.csv,5.0,10.0,A,artifact,,set"];
  assert.deepEqual(await exported(server), left);
});

test("killing the server loses no label, confirmed or not", async (t) => {
  const fixture = await Fixture.create(t);
  const server = await fixture.serve();
  const page = await fixture.tab(server);
  await press(page, ...Array<string>(10).fill("c"));
  const typing = page.keyboard.type("a".repeat(20));
  await page.waitForResponse((response) => response.request().method() === "POST");
  await server.kill();
  await typing;
  await page.keyboard.press("u");
  await shows(page, "#saving", "Not saved");
  const unsaved = parseInt(await page.locator("#trouble").innerText());

  const restarted = await fixture.serve("labels.sqlite", server.url.port);
  assert.ok((await exported(restarted)).length >= Math.max(11, 31 - unsaved));
  await fixture.visit(restarted.url);
  await press(page);
  assert.equal((await exported(restarted)).length, 31);
});

test("a failed save outlives a reload", async (t) => {
  const fixture = await Fixture.create(t);
  const server = await fixture.serve();
  let isFull = true;
  // Before the page opens: a request made just as interception begins can slip past it.
  await fixture.profile.route("**/labels?token*", (route) =>
    isFull ? route.fulfill({ status: 500, body: "Disk full." }) : route.continue(),
  );
  const page = await fixture.tab(server);
  await page.keyboard.press("a");
  await shows(page, "#trouble", "Disk full.");
  await page.reload();
  await shows(page, "#trouble", "1 change is not saved");
  isFull = false;
  await press(page);
  assert.deepEqual(await exported(server), ["P1.csv,0.0,5.0,A,artifact,,set"]);
});

test("an export keeps names as text, imports again, and overrides the model", async (t) => {
  const fixture = await Fixture.create(t, "=P&amp;1.csv");
  const server = await fixture.serve();
  const page = await fixture.tab(server, "=<i>B</i>");
  await press(page, "a", "m", "Escape");
  await shows(page, "table a", "=P&amp;1.csv");
  assert.equal(await page.locator("i").count(), 0);
  const table = await download(page, "Export with the model's", join(fixture.folder, "all.csv"));
  assert.match(readFileSync(table, "utf8"), /\n'=P&amp;1.csv,0.0,5.0,'=<i>B<\/i>,artifact,,set\n/);

  const other = await fixture.serve("other.sqlite");
  await upload(await fixture.visit(other.url), table, "Imported 2 rows. Left out");
  assert.deepEqual(await exported(other), await exported(server));

  const out = join(fixture.folder, "out");
  frisson("eda", fixture.data, "--labels", table, "--out", out);
  assert.match(readFileSync(join(out, "index.html"), "utf8"), /verdict on 1 window\./);
});

test("an import replaces labels only when asked to, and a bad one changes nothing", async (t) => {
  const fixture = await Fixture.create(t);
  const server = await fixture.serve();
  const page = await fixture.tab(server);
  await press(page, "c", "Escape");
  const table = join(fixture.folder, "mine.csv");
  const rows = "recording,start_s,end_s,rater,label\nP1,0,10,A,artifact\n";
  writeFileSync(table, `${rows}P2,0,5,A,clean\n`);
  await upload(page, table, "Nothing was imported. mine.csv, line 3");
  writeFileSync(table, rows);
  await upload(page, table, "which were kept");
  const merged = ["P1.csv,0.0,5.0,A,clean,,set", "P1.csv,5.0,10.0,A,artifact,,set"];
  assert.deepEqual(await exported(server), merged);
  await page.getByLabel("Let an import replace").check();
  await upload(page, table, "which were replaced");
  assert.deepEqual(await exported(server), ["P1.csv,0.0,10.0,A,artifact,,set"]);
});

test("the list sorts by a column, and says which recording is a copy", async (t) => {
  const fixture = await Fixture.create(t);
  const rows = readFileSync(join(fixture.data, "P1.csv"), "utf8").split("\n");
  writeFileSync(join(fixture.data, "P2.csv"), rows.join("\n"));
  writeFileSync(join(fixture.data, "P3.csv"), rows.slice(0, 381).join("\n"));
  const page = await fixture.visit((await fixture.serve()).url);
  await shows(page, "tr", /P2.csv\s*The same signal as P1.csv/);
  await shows(page, "tr", /P3.csv.*1 min 35 s/);
  await page.getByRole("button", { name: "Length" }).click();
  assert.deepEqual(await page.locator(".list a").allTextContents(), ["P3.csv", "P1.csv"]);
});

test("labels follow a recording that is renamed", async (t) => {
  const fixture = await Fixture.create(t);
  await press(await fixture.tab(await fixture.serve()), "a");
  renameSync(join(fixture.data, "P1.csv"), join(fixture.data, "new.csv"));
  assert.deepEqual(await exported(await fixture.serve()), ["new.csv,0.0,5.0,A,artifact,,set"]);
});

test("a blind rater sees nobody else, and disagreements are counted and settled", async (t) => {
  const fixture = await Fixture.create(t);
  const server = await fixture.serve();
  await press(await fixture.tab(server, "A"), "c", "c", "a", "a");
  const page = await fixture.tab(server, "B");
  await shows(page, "#selected", "model: clean · A: clean");
  await page.getByLabel("Blind").check();
  await shows(page, "#selected", /^0:00:00, 5 s$/);
  assert.equal(await page.locator(".panel.probability").isVisible(), false);
  await press(page, "Shift+K", "c", "c", "c", "a", "Escape");

  await page.getByLabel("Blind").uncheck();
  // Three of four agree, where chance would give two: κ = (0.75 − 0.5) / (1 − 0.5).
  await shows(page, "tr", /A and B\s*4\s*75.0%\s*0.50/);
  await page.getByRole("link", { name: "Settle 1" }).click();
  await shows(page, "#selected", "0:00:10");
  await press(page, "a");
  await shows(page, "#progress", "0 to settle");
  assert.deepEqual((await exported(server)).slice(8), ["P1.csv,10.0,15.0,settled,artifact,,set"]);
});

/** Imports the labels of a rater who minds dips that the guidelines let pass, and retrains. */
async function retrain(fixture: Fixture, page: Page): Promise<void> {
  const rows = Array.from({ length: 240 }, (_, window) => {
    const label = window % 20 === 10 && window > 80 ? "artifact" : "clean";
    return `P1.csv,${5 * window},${5 * window + 5},A,${label}\n`;
  });
  const table = join(fixture.folder, "strict.csv");
  writeFileSync(table, `recording,start_s,end_s,rater,label\n${rows.join("")}`);
  await upload(page, table, "Imported 240 rows");
  await page.getByRole("button", { name: "Retrain" }).click();
  await shows(page, "#retrained", "On the 240 windows");
}

test("a model is adapted once there are labels, and can be used elsewhere", async (t) => {
  const fixture = await Fixture.create(t);
  const page = await fixture.visit((await fixture.serve()).url);
  await page.getByRole("button", { name: "Retrain" }).click();
  await shows(page, "#retrained", /label/);
  await retrain(fixture, page);
  const model = await download(page, "Save the model", join(fixture.folder, "model.json"));
  const out = join(fixture.folder, "out");
  frisson("eda", fixture.data, "--model", model, "--out", out);
  assert.match(readFileSync(join(out, "index.html"), "utf8"), /adapted to 240 windows/);
});

test("retraining leads to the windows that it changed", async (t) => {
  const fixture = await Fixture.create(t);
  const server = await fixture.serve("labels.sqlite", "0", "--model", "guidelines", "--rater", "A");
  const page = await fixture.visit(server.url);
  await retrain(fixture, page);
  await page.getByRole("link", { name: /^[1-9]\d* flagged/ }).click();
  await shows(page, "#selected", /A: artifact · model: artifact/);
});

test("the server answers only its own pages, and serves no file", async (t) => {
  const server = await (await Fixture.create(t)).serve();
  const status = (url: URL, headers = {}) =>
    new Promise((resolve) =>
      get(url, { headers }, (answer) => resolve(answer.resume().statusCode)),
    );
  assert.equal(server.url.hostname, "127.0.0.1");
  assert.equal(await status(server.url, { origin: server.url.origin }), 200);
  for (const path of ["/", "/review.js", "/api/study", "/api/labels?token=", "/?ticket=0"]) {
    assert.equal(await status(new URL(path, server.url)), 401, path);
  }
  assert.equal(await status(server.url, { host: `other.invalid:${server.url.port}` }), 403);
  assert.equal(await status(server.url, { origin: "http://other.invalid" }), 403);
  for (const path of ["/P1.csv", "/api/recordings/P1.csv", "/api/recordings/..%2Flabels.sqlite"]) {
    assert.equal(await status(server.at(path)), 404, path);
  }
});
