// A participant's page: a jsPsych timeline whose next trial is always the server's next step.
import { initJsPsych, type JsPsych } from "jspsych";

import { byId } from "../shared/dom";
import { Outbox } from "../shared/outbox";
import { json, messageOf } from "../shared/server";
import { card, consent, form, reading } from "./forms";
import { setClock, sleep, STEP } from "./link";
import type { Posted, Screen, View } from "./screen";
import { abstract, query } from "./search";
import { Stage } from "./stage";
import { rest, stroop, writing } from "./stress";

const RETRY_S = 1;

function present(stage: Stage, view: View): void {
  if (view.kind === "consent") consent(stage);
  else if (view.kind === "reading") reading(stage, view);
  else if (view.kind === "form") form(stage, view);
  else if (view.kind === "stroop") void stroop(stage, view);
  else if (view.kind === "writing") void writing(stage, view);
  else if (view.kind === "break") rest(stage, view);
  else if (view.kind === "query") query(stage, view);
  else if (view.kind === "abstract") abstract(stage, view);
  else stage.show(card(...stage.prose(view.kind)));
}

class Run {
  private readonly outbox: Outbox<Posted>;
  private stage?: Stage;
  private onSaved?: () => void;

  constructor() {
    this.outbox = new Outbox(`frisson:${location.search}`, String, () => this.showSaving());
    // A refusal means that the server is at another step, which is then fetched.
    this.outbox.onSettled = (_, step) => {
      if (step === null) this.stage?.close();
    };
  }

  /** Shows the step that the server is at, until it is over. */
  async step(display: HTMLElement, audio: AudioContext | null): Promise<void> {
    if (this.outbox.unsaved > 0) await new Promise<void>((saved) => (this.onSaved = saved));
    const screen = await this.fetchScreen();
    this.stage = new Stage(screen, display, this.outbox, audio);
    // The last screens lead nowhere: the experimenter starts the next day.
    if (!["day_over", "finished"].includes(screen.view.kind)) this.stage.record({ kind: "shown" });
    present(this.stage, screen.view);
    await this.stage.closed;
    delete display.dataset.view;
  }

  private async fetchScreen(): Promise<Screen> {
    for (;;) {
      try {
        const screen = await json<Screen>(STEP);
        await setClock();
        byId("trouble").textContent = "";
        return screen;
      } catch (error) {
        byId("trouble").textContent = messageOf(error);
        await sleep(RETRY_S);
      }
    }
  }

  private showSaving(): void {
    const { trouble, unsaved } = this.outbox;
    const isStuck = trouble !== null && unsaved > 0;
    byId("trouble").textContent = isStuck ? (this.stage?.words("unsaved") ?? trouble) : "";
    document.body.dataset.unsaved = String(unsaved);
    if (unsaved === 0) this.onSaved?.();
  }
}

export function takePart(): Promise<void> {
  const run = new Run();
  class StepPlugin {
    static readonly info = { name: "frisson-step", version: "1", parameters: {}, data: {} };

    constructor(private readonly jsPsych: JsPsych) {}

    trial(display: HTMLElement): Promise<void> {
      return run.step(display, this.jsPsych.pluginAPI.audioContext());
    }
  }
  // Everyone sees the same colours, whatever the computer prefers.
  document.documentElement.dataset.theme = "light";
  const timeline = [{ timeline: [{ type: StepPlugin }], loop_function: () => true }];
  return initJsPsych({ display_element: "screen" }).run(timeline);
}
