import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import type { Page } from "playwright-core";

import { shows } from "./fixture";
import { frisson } from "./harness";
import { click, fillIn, Lab, nextStep, photograph } from "./lab";

const HOSTILE = "=1+1 <img src=x onerror=alert(1)>";

function stressProtocol(days: number, stroopS: number): string {
  return `[stress]\ndays = ${days}\nstroop_s = ${stroopS}\nwriting_s = 60\nbreak_s = 0.5
    prompt_interval_s = 5\npictures_per_block = 1\nwords_per_picture = 27
    [[background]]\nname = "work"\ntext = "What is your work?"`;
}

async function answerStroop(page: Page): Promise<void> {
  await page.locator(".stroop button").first().click();
}

async function write(page: Page, stressed: boolean): Promise<void> {
  await page.getByRole("textbox").waitFor();
  // A sum may come up at any moment, and is answered whenever it is in the way.
  const sum = page.locator(".prompt button").first();
  do {
    if (await sum.isVisible()) await sum.click();
    await page.keyboard.type("the quick brown fox jumps over a lazy dog ", { delay: 10 });
  } while (await page.getByRole("button", { name: "Continue" }).isDisabled());
  await photograph(page, "writing");
  if (stressed) await sum.waitFor().then(() => photograph(page, "sum"));
  await page.addLocatorHandler(sum, () => sum.click(), { noWaitAfter: true });
  await click(page, "Continue");
  await page.removeLocatorHandler(sum);
}

/** Plays one day. Under stress the person presses harder, and reports more of everything. */
async function playDay(lab: Lab, page: Page, code: string, person: number): Promise<void> {
  const row = lab.desk.locator("tr", { hasText: code });
  let stressed = (await row.innerText()).includes("stress first");
  for (let step = -1, view; ;) {
    [step, view] = await nextStep(page, step);
    lab.press((stressed ? 400 : 150) + 10 * person);
    if (view === "stroop") await page.locator(".stroop button").first().waitFor();
    await photograph(page, `stress-${step}-${view}`);
    if (view === "consent") await click(page, "I agree to take part");
    else if (view === "reading") await click(page, "Continue");
    else if (view === "form") await fillIn(page, stressed ? 0.6 + 0.1 * person : 0.2, HOSTILE);
    else if (view === "writing") await write(page, stressed);
    else if (view === "break") stressed = !stressed;
    else if (view !== "stroop") return;
  }
}

test("the stress study goes from consent to an evaluation, and a withdrawal", async (t) => {
  const lab = await Lab.open(t, "stress", stressProtocol(1, 1.5));
  const codes = ["P1", "P2", "P3", "leaver4"];
  for (const [person, code] of codes.entries()) {
    const page = await lab.enrol(code);
    await playDay(lab, page, code, person);
    await page.close();
  }
  await shows(lab.desk, "p", "Pressure, mouse: [");
  await photograph(lab.desk, "experimenter");
  lab.export();
  await lab.showReport();

  const blocks = lab.rows("export/recordings.csv");
  assert.equal(blocks.length, 8);
  assert.equal(blocks.filter((it) => it.order === "1" && it.condition === "stress").length, 2);
  const periods = (log: string) =>
    lab.rows(`export/logs/${log}.csv`).flatMap(({ event, key }) => (event === "begin" ? key : []));
  assert.ok(
    ["writing", "questionnaire", "prompt"].every((it) => periods("P1_day1_stress").includes(it)),
  );
  assert.ok(!periods("P1_day1_neutral").includes("prompt"));
  assert.ok(lab.rows("export/answers.csv").some(({ answer }) => answer === `'${HOSTILE}`));
  // Stress was rated 5, 5, 6 and 7 against 2, for which SciPy's ttest_rel gives this.
  const arousal = lab.rows("export/manipulation.csv").find(({ measure }) => measure === "arousal");
  assert.equal(Number(arousal?.t).toFixed(4), "7.8335");

  const out = ["--out", lab.path("scores"), "--permutations", "0", "--neighbours", "1"];
  frisson("stress", "evaluate", lab.path("export/recordings.csv"), "--signals", "pressure", ...out);
  assert.ok(Number(lab.rows("scores/scores.csv")[0]?.accuracy) >= 0.75);

  await lab.desk.locator("tr", { hasText: "leaver4" }).getByText("Withdraw").click();
  await photograph(lab.desk, "withdrawal");
  await click(lab.desk, "Delete leaver4");
  await lab.desk.locator("tr", { hasText: "leaver4" }).waitFor({ state: "detached" });
  assert.ok(!readFileSync(lab.path("store")).includes("leaver4"));
  lab.export();
  assert.equal(lab.rows("export/participants.csv").length, 3);
  assert.ok(!readdirSync(lab.path("export/logs")).join().includes("leaver4"));
});

test("a killed server loses no response, and a reload keeps the place and the text", async (t) => {
  const lab = await Lab.open(t, "stress", stressProtocol(2, 20));
  const page = await lab.enrol("P1");
  const saved = () => page.locator("body[data-unsaved='0']").waitFor();
  await click(page, "I agree to take part");
  for (const heading of ["About you", "right now"]) {
    await shows(page, "h1", heading);
    await fillIn(page, 0.5, "ten");
  }
  await shows(page, "h1", "Colours");
  await click(page, "Continue");
  for (let trial = 0; trial < 2; trial++) await answerStroop(page);
  await saved();
  await lab.server.kill();
  const answered = () => {
    lab.export();
    return lab.rows("export/choices.csv").filter(({ chosen }) => chosen).length;
  };
  assert.equal(answered(), 2);

  await answerStroop(page);
  await shows(page, "#trouble", "Waiting to save");
  await photograph(page, "unsaved");
  await lab.start(lab.server.url.port);
  await saved();
  assert.equal(answered(), 3);

  await page.reload();
  await shows(page, "h1", "How was the task");
  await fillIn(page, 0.5, "");
  await shows(page, "h1", "Pictures");
  await click(page, "Continue");
  const draft = page.waitForResponse((it) => !!it.request().postData()?.includes("onerror"));
  await page.getByRole("textbox").fill(HOSTILE);
  await draft;
  await page.reload();
  assert.equal(await page.getByRole("textbox").inputValue(), HOSTILE);
  lab.export();
  assert.deepEqual(lab.rows("export/recordings.csv"), []);
  assert.equal(lab.rows("export/descriptions.csv")[0]?.text, `'${HOSTILE}`);
});

test("only the experimenter begins the next day, and the tab never learns the token", async (t) => {
  const lab = await Lab.open(t, "stress", stressProtocol(2, 1).replace("= 60", "= 1"));
  await (await lab.enrol("P1")).close();
  const opening = lab.desk.context().waitForEvent("page");
  await lab.desk.getByRole("link", { name: "Start" }).click();
  const page = await opening;
  for (let step = -1, view; view !== "day_over";) {
    [step, view] = await nextStep(page, step);
    if (view === "consent") await click(page, "I agree to take part");
    else if (view === "reading") await click(page, "Continue");
    else if (view === "form") await fillIn(page, 0.5, "1");
  }
  await shows(page, "h1", "all for today");
  await photograph(page, "day-over");
  assert.deepEqual(await page.evaluate(() => [document.referrer, opener as unknown]), ["", null]);
  assert.notEqual(new URL(page.url()).search, lab.server.url.search);

  await shows(lab.desk, "button", "Unlock day 2");
  await photograph(lab.desk, "unlock");
  await click(lab.desk, "Unlock day 2");
  await shows(lab.desk, "a", "Resume");
  await page.reload();
  await shows(page, "h1", "right now");
});

test("declining deletes an enrolment, unless its owner has agreed in another tab", async (t) => {
  const lab = await Lab.open(t, "search", "");
  const stale = await lab.enrol("P1");
  await shows(stale, "h1", "Taking part");
  const fresh = await stale.context().newPage();
  await fresh.goto(stale.url());
  await click(fresh, "I agree to take part");
  await shows(fresh, "h1", "Searching");
  await click(stale, "I do not agree");
  await shows(stale, "h1", "Searching");

  const refuser = await lab.enrol("P2");
  await click(refuser, "I do not agree");
  await shows(refuser, "h1", "Nothing has been kept");
  await photograph(refuser, "declined");
  lab.export();
  assert.deepEqual(
    lab.rows("export/participants.csv").map((row) => row.participant),
    ["P1"],
  );
});

async function search(page: Page, topics: string[]): Promise<void> {
  let topic = "";
  for (let step = -1, view; view !== "finished";) {
    [step, view] = await nextStep(page, step);
    await photograph(page, `search-${view}`);
    if (view === "consent") await click(page, "I agree to take part");
    else if (view === "reading") await click(page, "Continue");
    else if (view === "form") await fillIn(page, 0.5, "30");
    else if (view === "query") {
      await page.getByRole("textbox").fill("zeppelin");
      await click(page, "Search");
      await shows(page, ".advice", "finds too little");
      await page.getByRole("textbox").fill(`${(topic = topics.pop() ?? "")} <xq>`);
      await click(page, "Search");
    } else if (view === "abstract") {
      await shows(page, ".muted", `${topic} <xq>`);
      const snippet = await page.locator(".snippet").innerText();
      await page.waitForTimeout(400);
      await click(page, snippet.includes(topic) ? "9" : "2");
    }
  }
}

test("the search study's ratings are found in the amplifier's recording", async (t) => {
  const lab = await Lab.open(t, "search", "[search]\nqueries = 2");
  const codes = ["P1", "P2", "P3"];
  for (const code of codes) await search(await lab.enrol(code), ["coral", "volcano"]);
  await lab.unplug();
  await lab.server.kill();
  lab.export();
  await lab.showReport();
  const ratings = lab.rows("export/events.csv").filter(({ rating }) => rating);
  assert.equal(ratings.length, 36);
  assert.ok(ratings.every(({ rating, source }) => (rating === "9") === (source === "ranked")));

  const inputs = ["--events", lab.path("export/events.csv"), "--rating", "rating"];
  inputs.push("--exclude", "none", "--out", lab.path("results"));
  assert.throws(
    () => frisson("events", lab.path("amplifier.vhdr"), ...inputs),
    /several participants/,
  );
  const manifest = codes.map((code) => {
    writeFileSync(lab.path(`${code}.vhdr`), readFileSync(lab.path("amplifier.vhdr")));
    return `${code}.vhdr,${code}\n`;
  });
  writeFileSync(lab.path("recordings.csv"), ["recording,participant\n", ...manifest].join(""));
  inputs.push(lab.path("recordings.csv"));

  // Each rating's own trigger leaves a moment after the click, once the rating is on disk.
  frisson("events", ...inputs);
  const markers = readFileSync(lab.path("amplifier.vmrk"), "utf8").matchAll(/S {2}[29],(\d+)/g);
  const triggers = [...markers].map(([, sample]) => (Number(sample) - 1) / 250);
  const onsets = lab.rows("results/trials.csv").map(({ onset_s }) => Number(onset_s));
  const isMarked = (trigger: number) => onsets.some((it) => trigger > it && trigger < it + 0.55);
  assert.equal(new Set(onsets).size, 36);
  assert.ok(triggers.length > 18 && triggers.every(isMarked));

  frisson("relevance", "evaluate", ...inputs, "--views", "reading_s");
  assert.ok(lab.rows("results/scores.csv")[0]?.accuracy);
});
