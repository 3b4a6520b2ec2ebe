import { element } from "../shared/dom";
import type { Outbox } from "../shared/outbox";
import { now, STEP } from "./link";
import type { Content, InputEvent, Posted, Screen } from "./screen";

const SAVE_MS = 1000;
const BUTTONS = ["left", "middle", "right"];
const BUZZ = { hertz: 140, seconds: 0.45, gain: 0.5 };

/** One showing of one step: where it is drawn, its time, and how it records what happens. */
export class Stage {
  /** Called before each second's save, and before the step ends. */
  onSave?: () => void;
  private readonly shownS = now();
  private readonly closing = new AbortController();
  private events: InputEvent[] = [];
  /** Resolves when the step is over. */
  readonly closed = new Promise<void>((resolve) => {
    this.closing.signal.addEventListener("abort", () => resolve());
  });

  constructor(
    private readonly screen: Screen,
    private readonly display: HTMLElement,
    private readonly outbox: Outbox<Posted>,
    private readonly audio: AudioContext | null,
  ) {
    display.dataset.view = screen.view.kind;
    display.dataset.step = String(screen.step);
    if (screen.logs_input) this.logInput();
  }

  isOpen(): boolean {
    return !this.closing.signal.aborted;
  }

  /** Seconds that the step has been on the screen, before any reload too. */
  get elapsedS(): number {
    return this.screen.elapsed_s + now() - this.shownS;
  }

  show(...content: Node[]): void {
    if (this.isOpen()) this.display.replaceChildren(...content);
  }

  words(name: string): string {
    return this.screen.wording[name] ?? name;
  }

  /** A text of the protocol, with its first line as the heading. */
  prose(name: string): HTMLElement[] {
    const lines = this.words(name).split(/\s*\n\s*/);
    return lines.filter(Boolean).map((line, at) => element(at ? "p" : "h1", {}, line));
  }

  entry(content: Content, cause?: Event): Posted["entry"] {
    return { step: this.screen.step, shown_s: this.shownS, time_s: now(cause), content };
  }

  record(content: Content, cause?: Event): void {
    if (!this.isOpen()) return;
    this.outbox.send(STEP, { id: crypto.randomUUID(), entry: this.entry(content, cause) });
  }

  finish(content: Content = { kind: "done" }, cause?: Event): void {
    if (this.screen.logs_input) this.save();
    this.record(content, cause);
    this.close();
  }

  finishAfter(totalS: number): void {
    setTimeout(() => this.finish(), (totalS - this.elapsedS) * 1000);
  }

  close(): void {
    this.closing.abort();
  }

  buzz(): void {
    if (!this.audio || !this.isOpen()) return;
    void this.audio.resume();
    const tone = new OscillatorNode(this.audio, { type: "sawtooth", frequency: BUZZ.hertz });
    tone.connect(new GainNode(this.audio, { gain: BUZZ.gain })).connect(this.audio.destination);
    tone.start();
    tone.stop(this.audio.currentTime + BUZZ.seconds);
  }

  private save(): void {
    this.onSave?.();
    this.record({ kind: "input", events: this.events });
    this.events = [];
  }

  private logInput(): void {
    const options = { signal: this.closing.signal, capture: true };
    const log = (event: InputEvent["event"], key: string, cause: Event) => {
      const place: InputEvent["place"] =
        cause instanceof MouseEvent ? [cause.clientX, cause.clientY] : null;
      this.events.push({ time_s: now(cause), event, key, place });
    };
    addEventListener("keydown", (key) => log("down", key.code, key), options);
    addEventListener("keyup", (key) => log("up", key.code, key), options);
    addEventListener("mousedown", (it) => log("click", BUTTONS[it.button] ?? "other", it), options);
    // Browsers merge the moves of one frame, and keep the originals inside.
    const moved = (move: PointerEvent) => {
      for (const part of move.getCoalescedEvents()) log("move", "", part);
    };
    addEventListener("pointermove", moved, options);
    const timer = setInterval(() => this.save(), SAVE_MS);
    void this.closed.then(() => clearInterval(timer));
  }
}
