import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, type TestContext } from "node:test";

import type { Browser, BrowserContext, Page } from "playwright-core";

import { launch, Server } from "./harness";

let browser: Browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** Twenty simulated minutes at 4 Hz: a slow wave, with a dip every 100 s, each deeper than the last. */
function recording(): string {
  let seed = 1;
  const rows = Array.from({ length: 4800 }, (_, sample) => {
    seed = (seed * 16807) % 2147483647;
    const time = sample / 4;
    const dip = time % 100 >= 51.5 && time % 100 < 53 ? 0.002 * 1.7 ** Math.floor(time / 100) : 0;
    return `${time},${(2 + 0.3 * Math.sin(time / 90) - dip + (0.002 * seed) / 2 ** 31).toFixed(4)}`;
  });
  return ["time_s,eda_uS", ...rows, ""].join("\n");
}

/** A folder with one recording, a browser profile, and servers, all of which end with the test. */
export class Fixture {
  readonly folder = mkdtempSync(join(tmpdir(), "frisson-"));
  readonly data = join(this.folder, "data");
  private readonly servers: Server[] = [];
  private readonly faults: string[] = [];

  private constructor(readonly profile: BrowserContext) {}

  static async create(test: TestContext, name = "P1.csv"): Promise<Fixture> {
    const fixture = new Fixture(
      await browser.newContext({ viewport: { width: 1440, height: 900 } }),
    );
    mkdirSync(fixture.data);
    writeFileSync(join(fixture.data, name), recording());
    test.after(async () => {
      await fixture.profile.close();
      for (const server of fixture.servers) await server.kill();
      rmSync(fixture.folder, { recursive: true });
      assert.deepEqual(fixture.faults, []);
    });
    return fixture;
  }

  serve(store = "labels.sqlite", port = "0", ...flags: string[]): Promise<Server> {
    return this.keep(Server.start(this.data, join(this.folder, store), port, ...flags));
  }

  async keep(starting: Promise<Server>): Promise<Server> {
    const server = await starting;
    this.servers.push(server);
    return server;
  }

  async visit(url: URL): Promise<Page> {
    const page = await this.profile.newPage();
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("dialog", (leaving) => void leaving.accept());
    await page.goto(url.href);
    return page;
  }

  /** A tab on the recording, for a rater, going through it in order of time. */
  async tab(server: Server, rater = "A"): Promise<Page> {
    const page = await this.visit(server.url);
    await page.getByRole("button", { name: /rater/i }).click();
    await page.getByLabel("Name").fill(rater);
    await page.keyboard.press("Enter");
    await page.locator("table a").first().click();
    await page.selectOption("#order", "time");
    return page;
  }
}

/** Presses keys, and waits until the page says that their work is on disk. */
export async function press(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
  await page.locator("#saving[data-state=saved]").waitFor();
}

export async function shows(page: Page, selector: string, text: string | RegExp): Promise<void> {
  await page.locator(selector, { hasText: text }).waitFor();
}

/** The rows of the label table, without its header. */
export async function exported(server: Server): Promise<string[]> {
  const table = await (await fetch(server.at("/api/labels"))).text();
  return table.trim().split("\n").slice(1);
}
