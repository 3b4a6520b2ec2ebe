import { json, messageOf, Refusal } from "./server";

const FRAME_MS = 16;
const RETRY_MS = 1000;
const TIMEOUT_MS = 30_000;
/** The server's answer to an edit that no retry can mend. */
const INVALID = 422;

interface Parcel<Edit> {
  target: string;
  edit: Edit;
}

/** Sends edits in order until each is on disk. What is unsent survives a reload. */
export class Outbox<Edit> {
  /** Why the last attempt failed, if it did. */
  trouble: string | null = null;
  /** Called when an edit leaves: with the server's answer, or null if it was refused. */
  onSettled?: (target: string, answer: number | null) => void;
  private readonly parcels: Parcel<Edit>[];
  private sending = false;

  constructor(
    private readonly key: string,
    private readonly pathOf: (target: string) => string,
    private readonly changed: () => void,
  ) {
    this.parcels = JSON.parse(sessionStorage.getItem(key) ?? "[]") as Parcel<Edit>[];
    addEventListener("beforeunload", (event) => {
      this.keep();
      if (this.unsaved > 0) event.preventDefault();
    });
    void this.flush();
  }

  get unsaved(): number {
    return this.parcels.length;
  }

  waiting(target: string): Edit[] {
    return this.parcels.filter((parcel) => parcel.target === target).map(({ edit }) => edit);
  }

  /** Sending a large edit would hold up the frame that shows it, so it waits for that frame. */
  send(target: string, edit: Edit, isLarge = false): void {
    this.parcels.push({ target, edit });
    this.changed();
    const flush = () => void this.flush();
    if (isLarge) {
      requestAnimationFrame(() => setTimeout(flush, FRAME_MS));
      // A tab that is hidden meanwhile draws no frame.
      setTimeout(flush, RETRY_MS);
    } else {
      flush();
    }
  }

  /** Leaves what is unsent for the next page in this tab. */
  private keep(): void {
    try {
      sessionStorage.setItem(this.key, JSON.stringify(this.parcels));
    } catch {
      // Too much for the browser to hold. It is still retried, and leaving still asks first.
      sessionStorage.removeItem(this.key);
    }
  }

  private async flush(): Promise<void> {
    if (this.sending) return;
    this.sending = true;
    for (let parcel = this.parcels[0]; parcel; parcel = this.parcels[0]) {
      const outcome = await this.deliver(parcel);
      if (outcome !== "retry") {
        this.parcels.shift();
        this.onSettled?.(parcel.target, outcome);
      }
      this.keep();
      this.changed();
      if (outcome === "retry") await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    this.sending = false;
  }

  private async deliver({ target, edit }: Parcel<Edit>): Promise<number | null | "retry"> {
    try {
      const answer = await json<number>(this.pathOf(target), undefined, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(edit),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      this.trouble = null;
      return answer;
    } catch (error) {
      this.trouble = messageOf(error);
      return error instanceof Refusal && error.status === INVALID ? null : "retry";
    }
  }
}
