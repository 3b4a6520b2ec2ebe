// The server's clock, and the way that entries reach it.
import { json, request } from "../shared/server";
import type { Posted } from "./screen";

/** The step that the holder of the page's key is at. */
export const STEP = "step";
const PINGS = 4;

/** What must be added to the page's clock to give the server's lies between these. */
let bounds = { low: -Infinity, high: Infinity };

/** Narrows the bounds. A ping that contradicts them, as after a restart, starts them afresh. */
export async function setClock(): Promise<void> {
  for (let ping = 0; ping < PINGS; ping++) {
    const sent = performance.now();
    const serverS = await json<number>("clock");
    const fresh = { low: serverS - performance.now() / 1000, high: serverS - sent / 1000 };
    const both = { low: Math.max(bounds.low, fresh.low), high: Math.min(bounds.high, fresh.high) };
    bounds = both.low <= both.high ? both : fresh;
  }
}

/** The server's time now, or when the browser received an event. */
export function now(event?: Event): number {
  return (event?.timeStamp ?? performance.now()) / 1000 + (bounds.low + bounds.high) / 2;
}

export function sleep(seconds: number): Promise<void> {
  return new Promise((resume) => setTimeout(resume, seconds * 1000));
}

/** Sends an entry at once, for when its refusal is to be shown. */
export async function post(entry: Posted["entry"]): Promise<void> {
  const body = JSON.stringify({ id: crypto.randomUUID(), entry });
  const headers = { "Content-Type": "application/json" };
  await request(STEP, undefined, { method: "POST", headers, body });
}
