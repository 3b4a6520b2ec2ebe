import { type SeriesName, TELLING } from "./api";
import type { Desk } from "./desk";
import { GUIDELINES } from "./kinds";
import { WINDOW_S } from "./marks";

/** Something that a key does. The buttons and the help are made from the same list. */
export interface Command {
  /** As `keyOf` names them; the first is the one shown. */
  keys: string[];
  name: string;
  run: (desk: Desk) => void;
  /** Whether it would show or use the model's verdicts. */
  sighted?: boolean;
  /** What a short name leaves unsaid. */
  hint?: string;
  colour?: string;
  trace?: SeriesName;
  /** Whether it goes on while its key is held. */
  repeats?: boolean;
}

function command(
  keys: string,
  name: string,
  run: Command["run"],
  more?: Partial<Command>,
): Command {
  return { keys: keys.split(" "), name, run, ...more };
}

function move(keys: string, name: string, run: Command["run"]): Command {
  return command(keys, name, run, { repeats: true });
}

function trace(key: string, name: string, series: SeriesName, colour: string): Command {
  const sighted = TELLING.includes(series);
  return command(key, name, (desk) => desk.toggle(series), { trace: series, colour, sighted });
}

const sighted = true;
const REST = { hint: "“Rest” is whatever has no label yet in the 10-minute view." };
const ACCEPT = {
  sighted,
  hint: "“Accept” takes over the confident verdicts where you have no label.",
};

export const COMMANDS = {
  Label: [
    command("C", "Clean", (desk) => desk.label("clean"), { colour: "clean" }),
    command("A", "Artifact", (desk) => desk.label("artifact"), { colour: "artifact" }),
    command("U", "Unsure", (desk) => desk.label("unsure"), { colour: "unsure" }),
    command("M", "As the model", (desk) => desk.agree(), { sighted }),
  ],
  "Artifact of a kind": GUIDELINES.map(({ kind, name }, index) =>
    command(String(index + 1), name, (desk) => desk.label("artifact", kind)),
  ),
  "Many at once": [
    command("Shift+C", "Rest clean", (desk) => desk.labelRest("clean"), REST),
    command("Shift+A", "Rest artifact", (desk) => desk.labelRest("artifact"), REST),
    command("K", "Accept in view", (desk) => desk.acceptConfident(false), ACCEPT),
    command("Shift+K", "Accept everywhere", (desk) => desk.acceptConfident(true), ACCEPT),
  ],
  Edit: [
    move("P", "Previous", (desk) => desk.previous()),
    move("N", "Next", (desk) => desk.next()),
    command("X Delete Backspace", "Clear", (desk) => desk.clear()),
    move("Z Ctrl+Z", "Undo", (desk) => desk.undo()),
    move("Y Shift+Z Ctrl+Y Ctrl+Shift+Z", "Redo", (desk) => desk.redo()),
  ],
  Move: [
    move("←", "Window before", (desk) => desk.visit(desk.selection[0] - WINDOW_S / 2)),
    move("→", "Window after", (desk) => desk.visit(desk.selection[1] + WINDOW_S / 2)),
    move("Shift+←", "Select less", (desk) => desk.extend(-WINDOW_S)),
    move("Shift+→", "Select more", (desk) => desk.extend(WINDOW_S)),
    command("V", "Select the whole view", (desk) => desk.selectView()),
    move("PageUp ,", "View before", (desk) => turnPage(desk, -1)),
    move("PageDown .", "View after", (desk) => turnPage(desk, 1)),
    command("Q", "Another order", (desk) => desk.followAnother(), { sighted }),
    command("Home", "Start", (desk) => desk.visit(0)),
    command("End", "End", (desk) => desk.visit(Infinity)),
  ],
  Zoom: [
    move("+ =", "Zoom in", (desk) => desk.context.zoom(1 / 2, desk.selection[0])),
    move("-", "Zoom out", (desk) => desk.context.zoom(2, desk.selection[0])),
    move("]", "Close-up in", (desk) => desk.detail.zoom(1 / 2)),
    move("[", "Close-up out", (desk) => desk.detail.zoom(2)),
    command("0", "10 minutes and 15 seconds", (desk) => desk.resetZoom()),
  ],
  Traces: [
    trace("R", "Raw", "raw", "trace"),
    trace("F", "Filtered", "filtered", "response"),
    trace("E", "Repaired", "repaired", "repaired-trace"),
    trace("T", "Tonic", "tonic", "tonic"),
    trace("H", "Phasic", "phasic", "phasic"),
  ],
} satisfies Record<string, Command[]>;

function turnPage(desk: Desk, pages: number): void {
  const seconds = pages * desk.context.length;
  desk.context.pan(seconds);
  desk.visit(desk.selection[0] + seconds);
}

const ARROWS: Partial<Record<string, string>> = { ArrowLeft: "←", ArrowRight: "→" };

/** Shift counts only with letters and arrows: some layouts need it for digits, or AltGr for signs. */
export function keyOf(event: KeyboardEvent): string {
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : ARROWS[event.key];
  const control = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  const modifiers = [
    control && "Ctrl",
    letter && event.altKey && "Alt",
    letter && event.shiftKey && "Shift",
  ];
  return [...modifiers, letter ?? event.key].filter(Boolean).join("+");
}
