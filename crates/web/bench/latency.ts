// Usage: tsx bench/latency.ts RECORDING STORE. Times the review app for bench/speed/review.py,
// and prints a line of JSON for each action.
import { argv } from "node:process";
import { setTimeout as sleep } from "node:timers/promises";

import type { Page } from "playwright-core";

import type { Study } from "../browser/review/api";
import { launch, Server } from "../tests/harness";

const REPEATS = 40;

declare const latencies: number[];

/** Runs in the page, and times each input event until the frame that answers it has been drawn. */
function startStopwatch(): void {
  Object.assign(window, { latencies: [] });
  for (const type of ["keydown", "wheel", "pointerup"]) {
    addEventListener(type, (event) => {
      if (event instanceof KeyboardEvent && event.key === "Shift") return;
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => latencies.push(performance.now() - event.timeStamp);
        port2.postMessage(0);
      });
    });
  }
}

/** The processor time of the page's main thread, which other programs hardly disturb. */
async function busyMs(): Promise<number> {
  const { metrics } = await tools.send("Performance.getMetrics");
  return 1000 * (metrics.find(({ name }) => name === "ThreadTime")?.value ?? NaN);
}

function report(action: string, latencies_ms: number[], busy_ms?: number): void {
  console.log(JSON.stringify({ action, latencies_ms, busy_ms }));
}

async function time(
  page: Page,
  action: string,
  act: (turn: number) => Promise<void>,
  repeats = REPEATS,
): Promise<void> {
  const before = await busyMs();
  for (let turn = 0; turn < repeats; turn++) {
    await act(turn);
    await page.waitForFunction((done) => latencies.length > done, turn);
    await page.locator("#saving[data-state=saved]").waitFor();
  }
  const busy = ((await busyMs()) - before) / repeats;
  report(action, await page.evaluate(() => latencies.splice(0)), busy);
}

async function analysed(server: Server): Promise<string> {
  for (;;) {
    const [entry] = ((await (await fetch(server.at("/api/study"))).json()) as Study).recordings;
    if (entry?.error) throw new Error(entry.error);
    if (entry?.summary) return entry.summary.id;
    await sleep(20);
  }
}

async function measure(page: Page, server: Server): Promise<void> {
  const id = await analysed(server);
  const start = performance.now();
  await page.goto(`${server.url.href}#${id}`);
  await page.waitForFunction(() => document.querySelector("#selected")?.textContent);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  report("First paint, from the end of the analysis", [performance.now() - start]);

  await page.evaluate(startStopwatch);
  const keys =
    (...cycle: string[]) =>
    (turn: number) =>
      page.keyboard.press(cycle[turn % cycle.length] ?? "");
  await time(page, "Accept all confident windows", keys("Shift+K"), 1);
  await time(page, "Label, and go to the next in the queue", keys("c", "a"));
  await time(page, "Undo", keys("z"));
  await time(page, "Pan by ten minutes", keys("PageDown"));
  await time(page, "Jump by a click on the overview", (turn) =>
    page.mouse.click(100 + 30 * turn, 110),
  );
  const outAndIn = ["-", "+"].flatMap((key) => Array<string>(10).fill(key));
  await time(page, "Zoom by keys, out to the whole and back", keys(...outAndIn));
  await page.mouse.move(700, 300);
  await time(page, "Zoom by the wheel", (turn) =>
    page.mouse.wheel(0, turn < REPEATS / 2 ? 100 : -100),
  );
}

const [recording = "", store = ""] = argv.slice(2);
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
const tools = await page.context().newCDPSession(page);
await tools.send("Performance.enable");
const server = await Server.start(recording, store, "0", "--rater", "benchmark");
try {
  await measure(page, server);
} finally {
  await server.kill();
  await browser.close();
}
