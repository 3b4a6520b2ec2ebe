import { byId } from "../shared/dom";
import { json } from "../shared/server";

const INTERVAL_MS = 250;

/** Shows the server's latest state again and again, and says so when the server has gone. */
export async function follow(show: (state: never) => void): Promise<never> {
  for (;;) {
    const state = await json<object>("state").catch(() => undefined);
    byId("trouble").textContent = state ? "" : "frisson has stopped. This page is out of date.";
    document.body.classList.toggle("stale", !state);
    if (state) show(state as never);
    else document.title = "Stopped · frisson live";
    await new Promise((resolve) => setTimeout(resolve, INTERVAL_MS));
  }
}
