import { byId, element, swatch } from "../shared/dom";
import { Alarm } from "./alarm";
import { Card, type Participant } from "./card";
import { follow } from "./follow";

const KEY = [
  ["artifact", "Artifact"],
  ["flat", "Frozen"],
  ["off-skin", "Off the skin"],
  ["gap", "No signal"],
] as const;

const CARDS_IN_VIEW = 4;

const alarm = new Alarm();
const cards = new Map<string, Card>();
const waiting = element("p", { className: "muted" }, "Waiting for the first sample.");
const summary = element("p", { className: "card summary", hidden: true });
const grid = element("div", { className: "participants" });
const key = KEY.map(([colour, name]) => element("span", {}, swatch(colour), name));

byId("screen").append(
  element("p", { className: "brand" }, "frisson live"),
  element(
    "div",
    { className: "spread" },
    element("h1", {}, "Skin conductance"),
    element("div", { className: "key" }, ...key, alarm.element),
  ),
  waiting,
  summary,
  grid,
);

function add(name: string, card: Card): void {
  const inOrder = new Intl.Collator("en", { numeric: true });
  const sorted = [...cards.set(name, card)].sort(([a], [b]) => inOrder.compare(a, b));
  grid.replaceChildren(...sorted.map(([, each]) => each.element));
}

void follow((participants: Participant[]) => {
  waiting.hidden = participants.length > 0;
  for (const participant of participants) {
    const card = cards.get(participant.name) ?? new Card(participant.name);
    if (!cards.has(participant.name)) add(participant.name, card);
    card.show(participant);
  }
  const alerted = participants.filter(({ alert }) => alert).map(({ name }) => name);
  document.title = alerted.length > 0 ? `⚠ ${alerted.join(", ")}` : "frisson live";
  summary.hidden = participants.length <= CARDS_IN_VIEW;
  summary.textContent = alerted.length > 0 ? `Check ${alerted.join(", ")}` : "No alerts";
  alarm.hear(alerted);
});
