import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { Fixture, shows } from "./fixture";
import { frisson, Server } from "./harness";
import { click, photograph } from "./lab";

test("the stress page shows the day, a prompt, and how far to trust the model", async (t) => {
  const fixture = await Fixture.create(t);
  const at = (name: string) => join(fixture.folder, name);
  const simulate = (name: string, flags: string) =>
    frisson("desk", "simulate", "--out", at(name), "--effect=1", ...flags.split(" "));
  simulate("study", "--participants=8 --days=2 --writing=40");
  simulate("day", "--participants=1 --days=1 --writing=900 --seed=1");
  const open = async (signals: string, ...flags: string[]) => {
    const training = ["--device=keyboard", "--permutations=19", `--signals=${signals}`];
    frisson("stress", "train", at("study"), "--out", at(signals), ...training);
    const log = at("day/simulated_P01_day1_stress.csv");
    const replay = [log, "--model", at(signals), "--speed=max", "--port=0", ...flags];
    return fixture.visit((await fixture.keep(Server.run("live", "stress", ...replay))).url);
  };

  const page = await open("pressure", "--break-after=300");
  await shows(page, ".days", /16 min with an estimate, 1\d min of it stressed/);
  await shows(page, ".now", /Looks stressed.*% right.*simulated.*, better than chance/);
  await shows(page, ".prompt", "Most of the last 5 min looked stressed");
  assert.equal(await page.title(), "Time for a break?");
  await photograph(page, "live-stress");
  await click(page, "Dismiss");
  await page.locator(".prompt").waitFor({ state: "hidden" });

  const doubtful = await open("timing");
  await shows(doubtful, ".warned", /not shown to beat chance.*no better than chance/);
  await photograph(doubtful, "live-stress-doubtful");
});
