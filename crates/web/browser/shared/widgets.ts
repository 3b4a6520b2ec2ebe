import { button, element } from "./dom";

const POLL_MS = 1000;

type Cell = Node | string;

/** Runs a job every second, one at a time, until the signal is aborted. A failure waits its turn. */
export function poll(signal: AbortSignal, job: () => Promise<void>): void {
  const again = () => {
    setTimeout(() => {
      if (!signal.aborted) job().then(again, again);
    }, POLL_MS);
  };
  again();
}

/** Whether a key is meant for a text field or a dialog, and not for the screen behind. */
export function isTyping({ target }: KeyboardEvent): boolean {
  const inField = target instanceof HTMLInputElement && target.type === "text";
  return inField || document.querySelector("dialog[open]") !== null;
}

/** Shows a dialog, which Escape closes. */
export function dialog(title: string, ...content: Cell[]): HTMLDialogElement {
  const close = button(() => made.close(), "Close");
  const heading = element("div", { className: "spread" }, element("h2", {}, title), close);
  const made = element("dialog", { ariaLabel: title }, heading, ...content);
  made.onclose = () => made.remove();
  document.body.appendChild(made).showModal();
  return made;
}

/** A table whose first `textColumns` are flush left, and the rest numbers. */
export function table(headings: Cell[], rows: Cell[][], textColumns = 1): HTMLElement {
  const row = (tag: "th" | "td", cells: Cell[]) => {
    const made = cells.map((cell, at) =>
      element(tag, { className: at < textColumns ? "" : "number" }, cell),
    );
    // A short row's last cell is a message, which takes the remaining columns.
    if (cells.length < headings.length) {
      Object.assign(made.at(-1) ?? {}, {
        colSpan: headings.length - cells.length + 1,
        className: "muted",
      });
    }
    return element("tr", {}, ...made);
  };
  const body = element("tbody", {}, ...rows.map((cells) => row("td", cells)));
  return element("table", {}, element("thead", {}, row("th", headings)), body);
}

export function paragraph(...content: Cell[]): HTMLElement {
  return element("p", { className: "muted" }, ...content);
}

export function link(href: string, text: string): HTMLAnchorElement {
  return element("a", { href }, text);
}
