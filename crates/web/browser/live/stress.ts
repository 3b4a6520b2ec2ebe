import { button, byId, element, swatch } from "../shared/dom";
import { days, type Diary, duration } from "./day";
import { follow } from "./follow";

/** Written by `Snapshot` in the frisson crate's `live/stress/mod.rs`. */
interface Snapshot {
  state:
    | { kind: "gathering"; left_s: number }
    | { kind: "estimate"; probability: number; is_stressed: boolean }
    | { kind: "silent"; reason: string };
  block_s: number;
  break_after_s: number | null;
  accuracy: number;
  beats_chance: boolean;
  trust: string;
  diary: Diary;
}

/** A prompt is shown until it is dismissed, or for this many minutes. */
const PROMPT_MINUTES = 15;
/** A tab that is opened again must not bring back what was dismissed. */
const DISMISSED = `frisson:${location.search}`;

const verdict = element("section", { className: "card", role: "status" });
const accuracy = element("section", { className: "card" });
const advice = element("strong");
const prompt = element("section", { className: "card prompt spread", role: "alert", hidden: true });
const diary = element("div", { className: "days" });
const key = element(
  "div",
  { className: "key" },
  element("span", {}, swatch("clean"), "Not stressed"),
  element("span", {}, swatch("artifact"), "Stressed"),
  element("span", {}, "● Break suggested"),
  element("span", {}, "A bar is as high as the probability; the dashed line is 50%."),
);
let latestPrompt = "";
let drawn = "";

prompt.append(
  advice,
  button(() => sessionStorage.setItem(DISMISSED, latestPrompt), "Dismiss"),
);
byId("screen").append(
  element("p", { className: "brand" }, "frisson live"),
  element("h1", {}, "Stress at the desk"),
  prompt,
  element("div", { className: "now" }, verdict, accuracy),
  diary,
  key,
);

function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

function length(seconds: number): string {
  return seconds < 120 ? `${Math.ceil(seconds)} s` : duration(Math.round(seconds / 60));
}

/** A headline, and a sentence under it. */
function describe({ state, block_s }: Snapshot): [string, string] {
  const block = `the last ${length(block_s)}`;
  if (state.kind === "gathering") {
    return ["Gathering", `The first estimate comes in ${length(state.left_s)}.`];
  }
  if (state.kind === "silent") return ["No estimate", `In ${block}, ${state.reason}.`];
  const sureness = `A probability of stress of ${percent(state.probability)}, from ${block}.`;
  return [state.is_stressed ? "Looks stressed" : "Does not look stressed", sureness];
}

function fill(card: HTMLElement, label: string, [headline, detail]: [string, string]): void {
  // A screen reader repeats whatever is replaced.
  if (card.textContent === label + headline + detail) return;
  card.replaceChildren(
    element("p", { className: "muted" }, label),
    element("p", { className: "headline" }, headline),
    element("p", {}, detail),
  );
}

function showPrompt({ diary: { now, prompts }, break_after_s }: Snapshot): void {
  const minute = prompts.at(-1) ?? -Infinity;
  latestPrompt = String(minute);
  const isDismissed = sessionStorage.getItem(DISMISSED) === latestPrompt;
  prompt.hidden = isDismissed || now - minute > PROMPT_MINUTES;
  const text = `Time for a break? Most of the last ${length(break_after_s ?? 0)} looked stressed.`;
  if (advice.textContent !== text) advice.textContent = text;
  document.title = prompt.hidden ? "frisson live" : "Time for a break?";
}

void follow((snapshot: Snapshot) => {
  const { state, beats_chance, trust } = snapshot;
  fill(verdict, snapshot.diary.is_replay ? "In the replay" : "Now", describe(snapshot));
  const standing = beats_chance ? " right" : ": not shown to beat chance";
  const caution = beats_chance ? "" : " Its estimates may mean nothing.";
  fill(accuracy, "This model, on people it had not seen", [
    percent(snapshot.accuracy) + standing,
    trust + caution,
  ]);
  verdict.classList.toggle(
    "warned",
    beats_chance && state.kind === "estimate" && state.is_stressed,
  );
  verdict.classList.toggle("muted", !beats_chance);
  accuracy.classList.toggle("warned", !beats_chance);
  showPrompt(snapshot);

  const latest = JSON.stringify(snapshot.diary);
  if (latest !== drawn) diary.replaceChildren(...days(snapshot.diary));
  drawn = latest;
});
