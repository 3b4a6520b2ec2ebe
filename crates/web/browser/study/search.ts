// The search study's tasks.
import { element } from "../shared/dom";
import { messageOf } from "../shared/server";
import { card, scale, submit } from "./forms";
import { post } from "./link";
import type { ViewOf } from "./screen";
import type { Stage } from "./stage";

const RATINGS = 10;

export function query(stage: Stage, { is_sample }: ViewOf<"query">): void {
  const ariaLabel = stage.words("query");
  const box = element("input", { ariaLabel, required: true, maxLength: 300, autocomplete: "off" });
  const advice = element("p", { className: "advice", role: "status" });
  const form = element("form", { className: "query" }, box, submit(stage.words("search")));
  form.onsubmit = (event) => {
    event.preventDefault();
    post(stage.entry({ kind: "query", text: box.value }, event)).then(
      () => stage.close(),
      (error: unknown) => (advice.textContent = messageOf(error)),
    );
  };
  const topics = element(
    "p",
    { className: "muted" },
    is_sample ? stage.words("sample_topics") : "",
  );
  stage.show(card(...stage.prose("query"), form, advice, topics));
  box.focus();
}

export function abstract(stage: Stage, view: ViewOf<"abstract">): void {
  const points = Array.from({ length: RATINGS }, (_, at) => {
    const rating = String(at + 1);
    const point = element("button", { type: "button" }, rating);
    // The second half of a double click would rate the next abstract unread.
    point.onclick = (click) => {
      if (click.detail < 2) stage.finish({ kind: "answers", answers: { rating } }, click);
    };
    return point;
  });
  stage.show(
    card(
      element("p", { className: "muted" }, view.query),
      element("p", { className: "snippet" }, view.snippet),
      element("h2", {}, stage.words("rating")),
      ...scale(points, [stage.words("irrelevant"), stage.words("relevant")]),
    ),
  );
}
