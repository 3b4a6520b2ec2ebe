// The stress page's view of a day.
import { element, shape } from "../shared/dom";

const DAY = 24 * 60;
/** The view spans whole hours, and at least this many. */
const FEWEST_HOURS = 2;
const [HEIGHT, LEAST_BAR] = [120, 3];

/** Written by `Diary` in the frisson crate's `live/stress/diary.rs`. All times are in minutes. */
export interface Diary {
  is_replay: boolean;
  now: number;
  estimates: Record<string, number>;
  prompts: number[];
}

export function duration(minutes: number): string {
  const hours = Math.floor(minutes / 60);
  return hours > 0 ? `${hours} h ${minutes % 60} min` : `${minutes} min`;
}

/** Today's card, and yesterday's if that has anything. */
export function days(diary: Diary): HTMLElement[] {
  const today = Math.floor(diary.now / DAY);
  const all = Object.entries(diary.estimates).map(([minute, value]) => [+minute, value] as const);
  return [today, today - 1].flatMap((day) => {
    const own = all.filter(([minute]) => Math.floor(minute / DAY) === day);
    if (own.length === 0 && day !== today) return [];
    const stressed = own.filter(([, probability]) => probability > 0.5).length;
    const summary = `${duration(own.length)} with an estimate, ${duration(stressed)} of it stressed`;
    const name = day === today ? "Today" : "Yesterday";
    const heading = element(
      "div",
      { className: "spread" },
      element("h2", {}, diary.is_replay ? `Day ${day + 1} of the replay` : name),
      element("span", { className: "muted" }, own.length > 0 ? summary : "No estimate yet"),
    );
    const minutes = [...own.map(([minute]) => minute), ...(day === today ? [diary.now] : [])];
    return element("section", { className: "card" }, heading, chart(diary, own, minutes));
  });
}

function chart(diary: Diary, own: (readonly [number, number])[], minutes: number[]): SVGElement {
  const first = Math.floor(Math.min(...minutes) / 60);
  const hours = Math.max(Math.floor(Math.max(...minutes) / 60) + 1 - first, FEWEST_HOURS);
  const share = (length: number) => `${(100 * length) / (60 * hours)}%`;
  const x = (minute: number) => share(minute - 60 * first);
  const upright = (minute: number, kind: string) =>
    shape("line", { x1: x(minute), x2: x(minute), y1: 0, y2: HEIGHT, class: kind });

  const bars = own.map(([minute, probability]) => {
    const height = Math.max(HEIGHT * probability, LEAST_BAR);
    const place = { x: x(minute), y: HEIGHT - height, width: share(1), height };
    return shape("rect", { ...place, class: probability > 0.5 ? "stressed" : "calm" });
  });
  const ticks = Array.from({ length: hours + 1 }, (_, at) => first + at).flatMap((hour) => {
    const label = shape("text", { x: x(60 * hour), y: HEIGHT + 18 }, `${hour % 24}:00`);
    return [upright(60 * hour, "grid"), ...(hours <= 12 || hour % 2 === 0 ? [label] : [])];
  });
  const prompts = diary.prompts.filter((minute) => minutes.includes(minute));
  const marks = prompts.map((minute) => shape("circle", { cx: x(minute + 0.5), cy: -8, r: 4 }));
  const half = shape("line", { x1: 0, x2: "100%", y1: HEIGHT / 2, y2: HEIGHT / 2, class: "half" });
  const now = minutes.includes(diary.now) ? [upright(diary.now + 1, "cursor")] : [];
  const frame = { class: "day", height: HEIGHT + 24, role: "img", "aria-label": "By the minute" };
  return shape("svg", frame, ...ticks, ...bars, half, ...marks, ...now);
}
