import assert from "node:assert/strict";
import { test } from "node:test";

import { Fixture, shows } from "./fixture";
import { Server } from "./harness";

test("the live page shows each participant, their alerts, and that it has stopped", async (t) => {
  const fixture = await Fixture.create(t);
  const server = await Server.run("live", "eda", "--rate", "4", "--port", "0");
  t.after(() => server.kill());
  const page = await fixture.visit(server.url);
  await shows(page, ".participant", /^stdin/);

  const lines = Array.from({ length: 480 }, (_, sample) => {
    const level = 2 + 0.1 * Math.sin(sample / 40);
    return `<i>P1</i>,${level}\nP2,${sample < 240 ? level : level / 150}\n`;
  });
  server.send(`participant,eda_uS\n${lines.join("")}`);
  const trickle = setInterval(() => server.send(lines.at(-1) ?? ""), 1000);
  t.after(() => clearInterval(trickle));
  await shows(page, ".participant:not(.alerted)", /^<i>P1<\/i>1\.94 µS0% artifacts100 quality/);
  await shows(page, ".alerted", /^P2.*Off the skin/);
  assert.equal(await page.title(), "⚠ P2");
  clearInterval(trickle);
  await shows(page, ".participant:first-child", /The sensor is silent/);

  await server.kill();
  await shows(page, "#trouble", /frisson has stopped/);
});
