// Consent, instructions and questionnaires.
import { button, element } from "../shared/dom";
import { json } from "../shared/server";
import { manikin } from "./drawings";
import { STEP } from "./link";
import type { Question, ViewOf } from "./screen";
import type { Stage } from "./stage";

export function card(...content: Node[]): HTMLElement {
  return element("section", { className: "card" }, ...content);
}

export function submit(label: string): HTMLButtonElement {
  return element("button", { className: "primary" }, label);
}

function proceed(stage: Stage, wording: string): HTMLButtonElement {
  return Object.assign(submit(stage.words(wording)), { onclick: () => stage.finish() });
}

export function consent(stage: Stage): void {
  const leave = async () => {
    const isDeleted = await json<boolean>(STEP, undefined, { method: "DELETE" });
    if (isDeleted) stage.show(card(...stage.prose("declined")));
    else stage.close();
  };
  const decline = button(() => void leave(), stage.words("decline"));
  const choices = element("p", { className: "spread" }, decline, proceed(stage, "agree"));
  stage.show(card(...stage.prose("consent"), choices));
}

export function reading(stage: Stage, { text }: ViewOf<"reading">): void {
  stage.show(card(...stage.prose(text), proceed(stage, "proceed")));
}

export function form(stage: Stage, { title, questions }: ViewOf<"form">): void {
  const fields = element("div", { className: "fields" }, ...questions.map(field));
  const made = element("form", {}, ...stage.prose(title), fields, submit(stage.words("proceed")));
  made.onsubmit = (event) => {
    event.preventDefault();
    const given = new FormData(made);
    const answer = (at: number) => (given.get(`question${at}`) as string | null) ?? "";
    const answers = Object.fromEntries(questions.map(({ name }, at) => [name, answer(at)]));
    stage.finish({ kind: "answers", answers }, event);
  };
  stage.show(card(made));
}

/** A scale must be answered. Other questions are about the person, who may leave them blank. */
function field(question: Question, at: number): HTMLElement {
  const { text, options, points, range, manikin: figure } = question;
  const name = `question${at}`;
  const radio = (value: string, ...label: (Node | string)[]) => {
    const properties = { type: "radio", name, value, ariaLabel: value, required: points !== null };
    return element("label", {}, ...label, element("input", properties));
  };
  const legend = element("legend", {}, text);
  if (points !== null) {
    const point = (_: unknown, at: number) =>
      radio(String(at + 1), ...(figure ? [manikin(figure, at / (points - 1))] : []));
    const radios = Array.from({ length: points }, point);
    return element("fieldset", {}, legend, ...scale(radios, question.ends));
  }
  const limits = range
    ? { type: "number", step: "any", min: String(range[0]), max: String(range[1]) }
    : { maxLength: 1000 };
  const answer = options.length
    ? element("div", { className: "options" }, ...options.map((option) => radio(option, option)))
    : element("input", { name, ariaLabel: text, autocomplete: "off", ...limits });
  return element("fieldset", {}, legend, answer);
}

export function scale(points: HTMLElement[], ends: string[]): HTMLElement[] {
  const labels = ends.map((end) => element("span", {}, end));
  return [
    element("div", { className: "scale" }, ...points),
    element("div", { className: "spread muted" }, ...labels),
  ];
}
