// Manikins, and the pictures that stand in for a lab's own.
import { type Attributes, shape } from "../shared/dom";

function path(d: string, fill = "none", more: Attributes = {}): SVGElement {
  return shape("path", { d, fill, ...more });
}

function disc(cx: number, cy: number, r: number, fill: string): SVGElement {
  return shape("circle", { cx, cy, r, fill });
}

/** A figure whose mouth shows valence, or whose eyes and chest show arousal, from 0 to 1. */
export function manikin(kind: "valence" | "arousal", level: number): SVGElement {
  const smile = kind === "valence" ? 2 * level - 1 : 0;
  const eye = kind === "arousal" ? 0.4 + 2.6 * level : 1.5;
  const parts = [
    path("M9 78V58q0-16 16-16h10q16 0 16 16v20z"),
    disc(30, 22, 19, "none"),
    ...[22, 38].map((cx) => shape("ellipse", { cx, cy: 17, rx: 2, ry: eye, fill: "currentColor" })),
    path(`M20 ${30 - 3 * smile}q10 ${12 * smile} 20 0`),
  ];
  if (kind === "arousal") {
    const corners = Array.from({ length: 18 }, (_, corner) => {
      const radius = 1.5 + level * (corner % 2 ? 5.5 : 14);
      const angle = (corner * Math.PI) / 9;
      return `${30 + radius * Math.sin(angle)} ${61 + radius * Math.cos(angle)}`;
    });
    parts.push(path(`M${corners.join("L")}z`, "var(--artifact)", { stroke: "none" }));
  }
  const pen = { stroke: "currentColor", "stroke-width": 1.6, "stroke-linecap": "round" };
  return shape("svg", { viewBox: "0 0 60 80", "aria-hidden": "true", ...pen }, ...parts);
}

/** Things that stand on the ground at the origin, each given a colour. */
const PROPS: ((colour: string) => SVGElement[])[] = [
  (colour) => [
    path("M-34 0v-46h68v46z", colour),
    path("M-42-46 0-80l42 34z", "#7a3b2e"),
    path("M-22 0v-28h16v28zM6-18v-16h18v16z", "#fdf3c8"),
  ],
  () => [path("M-5 0v-50h10v50z", "#6b4a2f"), disc(0, -72, 32, "#2f7d4a")],
  (colour) => [path("M-40 0 0-58 40 0z", colour), path("M-12 0 0-36 12 0z", "#33302e")],
  (colour) => [
    path("M-8 0v-20h5v20zM3 0v-20h5v20z", "#33302e"),
    path("M-16-18-6-52H6l10 34z", colour),
    disc(0, -61, 10, "#d9a679"),
    path("M-15-66h30l-15-12z", "#33302e"),
  ],
  () => [path("M-20 0v-22h32l2-12h14v10h-8V0h-5v-10h-30V0zM-20-22l-8-10 3-2 9 12z", "#8a5a33")],
  (colour) => [
    path("M-36-14v-24h72v24z", colour),
    ...[-20, 20].map((x) => disc(x, -11, 11, "#33302e")),
    ...[-18, 0, 18].map((x) => disc(x, -44, 9, "#f0a03c")),
  ],
];

/** A scene that differs for each number. */
export function scene(number: number): SVGElement {
  let seed = 7919 * (number + 1) ** 2;
  const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
  const hills = [170, 215].map((top, at) => {
    const bends = `C160 ${top - 130 * random()} 320 ${top + 60 - 130 * random()} 480 ${top}`;
    return path(`M0 ${top}${bends}V360H0z`, `hsl(${70 + 70 * random()} 35% ${48 + 12 * at}%)`);
  });
  const props = [0, 3, 1, 4, 2].map((column, depth) => {
    const prop = PROPS[depth % 2 ? 3 : Math.floor(random() * PROPS.length)];
    const transform = `translate(${55 + 90 * column} ${250 + 22 * depth}) scale(${1 + 0.1 * depth})`;
    return shape("g", { transform }, ...(prop?.(`hsl(${360 * random()} 60% 52%)`) ?? []));
  });
  const sky = path("M0 0h480v360H0z", `hsl(${180 + 220 * random()} 55% 82%)`);
  const sun = disc(40 + 400 * random(), 45 + 40 * random(), 26, "#fff4c2");
  return shape("svg", { viewBox: "0 0 480 360", class: "picture" }, sky, sun, ...hills, ...props);
}

export function seascape(): SVGElement {
  const waves = [150, 178, 210].map((top, at) =>
    path(
      `M-240 ${top}q60-12 120 0${"t120 0".repeat(6)}V270H-240z`,
      `hsl(200 45% ${62 - 10 * at}%)`,
      {
        class: "wave",
      },
    ),
  );
  const frame = { viewBox: "0 0 480 270", preserveAspectRatio: "xMidYMid slice", class: "calm" };
  const sky = [path("M0 0h480v270H0z", "#dcebf3"), disc(340, 135, 34, "#fbe9c0")];
  return shape("svg", frame, ...sky, ...waves);
}
