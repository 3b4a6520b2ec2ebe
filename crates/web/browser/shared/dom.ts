type Child = Node | string;

/** Makes an element. Strings among its children become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export type Attributes = Record<string, string | number>;

/** Makes an SVG element. */
export function shape(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no element #${id}`);
  return found;
}

export function button(onclick: () => void, ...children: Child[]): HTMLButtonElement {
  return element("button", { type: "button", onclick }, ...children);
}

/** A square in one of the theme's colours. */
export function swatch(colour: string): HTMLElement {
  const square = element("span", { className: "swatch" });
  square.style.color = `var(--${colour})`;
  return square;
}
