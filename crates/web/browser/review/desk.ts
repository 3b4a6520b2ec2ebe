import { Clock } from "../shared/clock";
import { json, messageOf } from "../shared/server";
import { clamp, firstWhere, type Span, Viewport } from "../shared/span";
import { type Recording, type SeriesName, SETTLED, TELLING } from "./api";
import { count } from "./format";
import { Labels } from "./labels";
import { type Edit, type Label, type Mark, spanOf, WINDOW_S, within, without } from "./marks";
import type { Session } from "./session";
import { Signals } from "./signals";
import { Walk } from "./walk";

const CONTEXT_S = 600;
const DETAIL_S = 15;

export const ORDERS = {
  doubt: "Least certain first",
  time: "In time order",
  disputes: "Disagreements",
  changes: "Changed by retraining",
};
export type Order = keyof typeof ORDERS;

/** One recording under review: what is selected, what is in view, and what can be done to it. */
export class Desk {
  readonly clock: Clock;
  readonly context: Viewport;
  readonly detail: Viewport;
  readonly traces = new Set<SeriesName>(["raw", "repaired"]);
  selection: Span = [0, WINDOW_S];
  order: Order = "time";
  /** What the last action came to, where that is not plain to see. */
  message = "";
  /** Called after anything that shows has changed. */
  changed: () => void = () => undefined;
  private walk = new Walk([], true, () => true);

  private constructor(
    readonly session: Session,
    readonly recording: Recording,
    readonly signals: Signals,
    readonly labels: Labels,
  ) {
    const { clock, duration_s } = recording.timeline;
    this.clock = new Clock(clock);
    this.context = new Viewport(duration_s, () => this.changed(), CONTEXT_S);
    this.detail = new Viewport(duration_s, () => this.changed(), DETAIL_S);
  }

  static async open(session: Session, id: string, signal: AbortSignal): Promise<Desk> {
    const recording = await json<Recording>(`recordings/${id}`, {}, { signal });
    const signals = new Signals(id, recording.series);
    const labels = new Labels(id, session.outbox);
    const loading = signals.load("raw", "repaired", "probability", "acceleration", "temperature");
    await Promise.all([labels.refresh(), loading]);
    signal.throwIfAborted();
    return new Desk(session, recording, signals, labels);
  }

  /** Labels given while going through disagreements are the settled ones. */
  get rater(): string {
    return this.order === "disputes" ? SETTLED : this.session.rater;
  }

  /** The rater's marks. Accepted ones would give the model away to a blind rater. */
  get marks(): readonly Mark[] {
    const marks = this.labels.of(this.rater);
    return this.session.blind ? marks.filter((mark) => mark.origin === "set") : marks;
  }

  get orders(): Order[] {
    if (this.session.blind) return ["time"];
    const all = Object.keys(ORDERS) as Order[];
    return all.filter((order) => order === "time" || this.windowsIn(order).length > 0);
  }

  /** What is left to do in the present order; a whole recording's worth is not counted. */
  get remaining(): number | null {
    if (this.order === "time") return null;
    const { queue, doubtful } = this.recording;
    const windows = this.order === "doubt" ? queue.slice(0, doubtful) : this.walk.windows;
    return windows.filter((window) => !this.isDone(window)).length;
  }

  private get window(): number {
    return Math.floor(this.selection[0] / WINDOW_S);
  }

  follow(wanted: string): void {
    this.order = this.orders.find((order) => order === wanted) ?? this.orders[0] ?? "time";
    // A changed verdict is worth a look even where the window has a label.
    const isDone = (window: number) => this.order !== "changes" && this.isDone(window);
    this.walk = new Walk(this.windowsIn(this.order), this.order !== "doubt", isDone);
    this.goTo(this.walk.next(-1));
  }

  followAnother(): void {
    const { orders } = this;
    this.follow(orders[orders.indexOf(this.order) + 1] ?? "");
  }

  next(): void {
    this.goTo(this.walk.next(Math.ceil(this.selection[1] / WINDOW_S) - 1));
  }

  previous(): void {
    this.goTo(this.walk.previous(this.window));
  }

  /** Selects the window that holds a moment, and brings it into both views. */
  visit(time: number, recentre = false): void {
    const last = Math.ceil(this.context.duration / WINDOW_S) - 1;
    const start = clamp(Math.floor(time / WINDOW_S), 0, last) * WINDOW_S;
    this.select([start, start + WINDOW_S]);
    const middle = start + WINDOW_S / 2;
    this.detail.centre(middle);
    const outside = start < this.context.span[0] || this.selection[1] > this.context.span[1];
    if (recentre || outside) this.context.centre(middle);
  }

  select([start, end]: Span): void {
    const span: Span = [Math.max(start, 0), Math.min(end, this.context.duration)];
    if (span[1] > span[0]) this.selection = span;
    this.message = "";
    this.changed();
  }

  /** Moves the selection's end, and keeps it in sight. */
  extend(seconds: number): void {
    this.select([this.selection[0], this.selection[1] + seconds]);
    this.detail.centre(this.selection[1] - WINDOW_S / 2);
  }

  resetZoom(): void {
    const middle = this.selection[0] + WINDOW_S / 2;
    this.context.show([middle - CONTEXT_S / 2, middle + CONTEXT_S / 2]);
    this.detail.show([middle - DETAIL_S / 2, middle + DETAIL_S / 2]);
  }

  /** Selects the whole windows in the 10-minute view. */
  selectView(): void {
    this.select(this.viewedWindows());
  }

  label(label: Label, kind: string | null = null): void {
    const [start_s, end_s] = this.selection;
    this.labels.set(this.rater, [{ start_s, end_s, label, kind, origin: "set" }]);
    this.moveOn();
  }

  /** Labels what is still unlabelled in the 10-minute view. */
  labelRest(label: Label): void {
    const [start_s, end_s] = this.viewedWindows();
    const whole: Mark = { start_s, end_s, label, kind: null, origin: "set" };
    this.labels.set(this.rater, without([whole], this.marks));
    this.changed();
  }

  agree(): void {
    const verdicts = within(this.recording.verdicts, this.selection);
    this.labels.set(
      this.rater,
      verdicts.map((mark) => ({ ...mark, origin: "accepted" })),
    );
    this.moveOn();
  }

  acceptConfident(everywhere: boolean): void {
    const { confident } = this.recording;
    const stretches = everywhere ? confident : within(confident, this.viewedWindows());
    const added = this.labels.fill(this.rater, stretches);
    const seconds = added.reduce((sum, mark) => sum + mark.end_s - mark.start_s, 0);
    this.say(`Accepted ${count(Math.round(seconds / WINDOW_S), "window")}.`);
  }

  clear(): void {
    this.labels.clear(this.rater, this.selection);
    this.changed();
  }

  undo(): void {
    this.showEdit(this.labels.undo(), "Nothing to undo.");
  }

  redo(): void {
    this.showEdit(this.labels.redo(), "Nothing to redo.");
  }

  toggle(trace: SeriesName): void {
    if (!this.traces.delete(trace)) this.traces.add(trace);
    this.signals.load(trace).then(
      () => this.changed(),
      (error: unknown) => this.say(messageOf(error)),
    );
  }

  shows(trace: SeriesName): boolean {
    return this.traces.has(trace) && !(this.session.blind && TELLING.includes(trace));
  }

  private showEdit(edit: Edit | undefined, otherwise: string): void {
    const [only, ...more] = (edit?.add.length ? edit.add : edit?.remove) ?? [];
    if (only && more.length === 0) {
      this.visit(only.start_s);
      this.select(spanOf(only));
      this.walk.returnTo(this.window);
    }
    this.say(edit ? "" : otherwise);
  }

  private moveOn(): void {
    const [start, end] = this.selection;
    if (end - start > WINDOW_S || start % WINDOW_S !== 0) this.changed();
    else if (this.walk.leadsOnFrom(this.window)) this.next();
    else this.visit(start + WINDOW_S);
  }

  private goTo(window: number | undefined): void {
    if (window === undefined) this.say("Nothing is left in this order.");
    else this.visit(window * WINDOW_S);
  }

  private say(message: string): void {
    this.message = message;
    this.changed();
  }

  private viewedWindows(): Span {
    const [start, end] = this.context.span.map((edge) => Math.round(edge / WINDOW_S) * WINDOW_S);
    const reachesEnd = this.context.span[1] === this.context.duration;
    return [
      start ?? 0,
      reachesEnd ? this.context.duration : Math.min(end ?? 0, this.context.duration),
    ];
  }

  private windowsIn(order: Order): readonly number[] {
    const { queue, changed } = this.recording;
    if (order === "time") return queue.toSorted((a, b) => a - b);
    return { doubt: queue, disputes: this.labels.disputed, changes: changed }[order];
  }

  private isDone(window: number): boolean {
    const marks = this.labels.of(this.rater);
    const middle = Math.min((window + 0.5) * WINDOW_S, this.context.duration - 0.1);
    const mark = marks[firstWhere(marks, ({ end_s }) => end_s > middle)];
    return !!mark && mark.start_s <= middle && (mark.origin === "set" || !this.session.blind);
  }
}
