import { byId, element, swatch } from "../shared/dom";
import { Alarm } from "./alarm";
import { Card, type Participant } from "./card";
import { follow } from "./follow";

const KEY = [
  ["artifact", "Artifact"],
  ["off-skin", "Off the skin"],
  ["gap", "No signal"],
] as const;

const alarm = new Alarm();
const cards = new Map<string, Card>();
const waiting = element("p", { className: "muted" }, "Waiting for the first sample.");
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
  grid,
);

void follow((participants: Participant[]) => {
  waiting.hidden = participants.length > 0;
  for (const participant of participants) {
    const card = cards.get(participant.name) ?? new Card(participant.name);
    if (!cards.has(participant.name)) grid.append(card.element);
    cards.set(participant.name, card);
    card.show(participant);
  }
  const alerted = participants.filter(({ alert }) => alert).map(({ name }) => name);
  document.title = alerted.length > 0 ? `⚠ ${alerted.join(", ")}` : "frisson live";
  alarm.hear(alerted);
});
