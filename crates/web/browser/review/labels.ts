import type { Outbox } from "../shared/outbox";
import { json } from "../shared/server";
import type { Span } from "../shared/span";
import type { StoredLabels } from "./api";
import { applied, type Edit, type Mark, reversed, spanOf, within, without } from "./marks";

const NO_MARKS: readonly Mark[] = [];
const MANY_MARKS = 1000;

/** Every rater's marks on one recording: the store's, with this tab's edits on top. */
export class Labels {
  /** The windows on which raters disagree. */
  disputed: number[] = [];
  private marks = new Map<string, Mark[]>();
  private revision = -1;
  private readonly done: Edit[] = [];
  private readonly undone: Edit[] = [];

  constructor(
    private readonly recording: string,
    private readonly outbox: Outbox<Edit>,
  ) {
    outbox.onSettled = (edited, revision) => {
      if (edited !== recording) return;
      // After a gap in the revisions someone else has written too, and all must be fetched again.
      this.revision = revision === this.revision + 1 ? revision : -1;
    };
  }

  get raters(): string[] {
    return [...this.marks.keys()];
  }

  of(rater: string): readonly Mark[] {
    return this.marks.get(rater) ?? NO_MARKS;
  }

  /** Fetches what other tabs have changed, and says whether there was anything. */
  async refresh(): Promise<boolean> {
    const known = this.revision;
    const path = `recordings/${this.recording}/labels`;
    const stored = await json<StoredLabels | null>(path, { known: String(known) });
    // An edit that was saved meanwhile may be missing from this answer; the next will have it.
    if (!stored || this.revision !== known) return false;
    this.revision = stored.revision;
    this.disputed = stored.disputed;
    this.marks = new Map(stored.raters);
    for (const edit of this.outbox.waiting(this.recording)) this.show(edit);
    return true;
  }

  /** Puts marks in the place of whatever the rater had there. */
  set(rater: string, add: Mark[]): void {
    const remove = add.flatMap((mark) => within(this.of(rater), spanOf(mark)));
    this.perform({ rater, remove, add, overwrite: true });
  }

  /** Puts marks only where the rater has none, and returns those parts. */
  fill(rater: string, marks: Mark[]): Mark[] {
    const add = without(marks, this.of(rater));
    this.perform({ rater, remove: [], add, overwrite: false });
    return add;
  }

  clear(rater: string, span: Span): void {
    this.perform({ rater, remove: within(this.of(rater), span), add: [], overwrite: false });
  }

  undo(): Edit | undefined {
    return this.takeBack(this.done, this.undone);
  }

  redo(): Edit | undefined {
    return this.takeBack(this.undone, this.done);
  }

  private takeBack(from: Edit[], to: Edit[]): Edit | undefined {
    const last = from.pop();
    if (last) this.send(reversed(last), to);
    return last;
  }

  private perform(edit: Edit): void {
    if (edit.add.length + edit.remove.length === 0) return;
    this.undone.length = 0;
    this.send(edit, this.done);
  }

  private send(edit: Edit, history: Edit[]): void {
    history.push(edit);
    this.show(edit);
    const isLarge = edit.add.length + edit.remove.length > MANY_MARKS;
    this.outbox.send(this.recording, edit, isLarge);
  }

  private show(edit: Edit): void {
    this.marks.set(edit.rater, applied(this.of(edit.rater), edit));
  }
}
