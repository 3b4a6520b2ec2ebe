// The stress study's tasks.
import { element } from "../shared/dom";
import { address } from "../shared/server";
import { scene, seascape } from "./drawings";
import { submit } from "./forms";
import { now, sleep } from "./link";
import type { Design, Trial, ViewOf } from "./screen";
import type { Stage } from "./stage";

const GAP_S = 0.3;
const REBUKE_S = 0.8;

/** Shows a trial in `place` until it is answered or time is up, and buzzes at a failure. */
async function ask(
  stage: Stage,
  design: Design,
  trial: Trial,
  place: HTMLElement,
  { question, inks }: { question: Node[]; inks?: Map<string, string> },
): Promise<void> {
  const onsetS = now();
  const [chosen, click] = await new Promise<[string | null, Event?]>((resolve) => {
    const options = trial.options.map((option) => {
      // Keys must not answer: someone who is typing would do so by accident.
      const made = element("button", { type: "button", tabIndex: -1 }, option);
      made.onclick = (event) => resolve([option, event]);
      made.style.color = inks?.get(option) ?? "";
      return made;
    });
    place.replaceChildren(element("div", { className: "question" }, ...question), ...options);
    setTimeout(() => resolve([null]), design.answer_s * 1000);
  });
  stage.record({ kind: "choice", trial, onset_s: onsetS, chosen }, click);
  place.replaceChildren();
  if (chosen !== trial.answer) stage.buzz();
  if (chosen !== trial.answer && trial.asks !== "sum") {
    const rebuke = stage.words(chosen === null ? "too_slow" : "wrong");
    place.replaceChildren(element("div", { className: "question rebuke" }, rebuke));
    await sleep(REBUKE_S);
    place.replaceChildren();
  }
}

export async function stroop(stage: Stage, view: ViewOf<"stroop">): Promise<void> {
  const { design, congruent, trials } = view;
  const inks = new Map(design.colours);
  const field = element("div", { className: "stroop" });
  stage.show(field);
  stage.finishAfter(design.stroop_s);
  for (const trial of trials) {
    await sleep(GAP_S);
    if (!stage.isOpen()) return;
    const word = element("strong", {}, trial.stimulus);
    word.style.color = inks.get(trial.ink ?? "") ?? "";
    const question = [element("p", {}, stage.words(`choose_${trial.asks}`)), word];
    await ask(stage, design, trial, field, { question, ...(congruent && { inks }) });
  }
}

export async function writing(stage: Stage, view: ViewOf<"writing">): Promise<void> {
  const { design, pictures, draft, trials } = view;
  const editor = element("textarea", {
    value: draft,
    spellcheck: false,
    maxLength: 100_000,
  });
  const [frame, count, prompt] = [element("div"), element("span"), element("div")];
  prompt.className = "prompt";
  const next = submit(stage.words("proceed"));

  let saved = draft;
  const save = (submitted: boolean) => {
    const [picture, text] = [pictures[0], editor.value];
    if (picture === undefined || (text === saved && !submitted)) return;
    stage.record({ kind: "description", picture, text, submitted });
    saved = text;
  };
  const recount = () => {
    const [words, needed] = [editor.value.match(/\S+/g)?.length ?? 0, design.words_per_picture];
    const tally = stage.words("word_count").replace("{count}", String(words));
    count.textContent = tally.replace("{needed}", String(needed));
    next.disabled = words < needed;
  };
  const present = () => {
    if (pictures[0] === undefined) stage.finish();
    else frame.replaceChildren(picture(design, pictures[0]));
    recount();
    editor.focus();
  };
  editor.oninput = recount;
  next.onclick = () => {
    save(true);
    pictures.shift();
    editor.value = saved = "";
    present();
  };
  stage.onSave = () => save(false);

  const labelled = element("label", {}, element("p", {}, stage.words("description")), editor);
  const side = element("div", {}, labelled, element("p", { className: "spread" }, count, next));
  stage.show(element("div", { className: "writing" }, frame, side), prompt);
  stage.finishAfter(design.writing_s);
  present();
  for (const trial of trials) {
    await sleep(Math.max(trial.due_s - stage.elapsedS, GAP_S));
    if (!stage.isOpen()) return;
    editor.readOnly = true;
    const question = [element("strong", {}, `${trial.stimulus} = ?`)];
    await ask(stage, design, trial, prompt, { question });
    editor.readOnly = false;
    editor.focus();
  }
}

function picture(design: Design, name: string): Element {
  if (!design.pictures) return scene(Number(name));
  const src = address(`pictures/${encodeURIComponent(name)}`);
  return element("img", { className: "picture", src, alt: "" });
}

export function rest(stage: Stage, { design }: ViewOf<"break">): void {
  const film = { className: "calm", src: address("video"), autoplay: true, loop: true };
  const scenery = design.break_video
    ? [element("video", film)]
    : [seascape(), ...stage.prose("rest")];
  stage.show(...scenery);
  stage.finishAfter(design.break_s);
}
