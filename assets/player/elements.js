// Makes the page's elements. Texts are always set as text, so a setter's words can't become markup.
// The scripts of this folder are joined into one for a page that works offline, so each import takes one line.
/** @import { Drawing, Heading } from "../../web/src/protocol" */

const SVG = "http://www.w3.org/2000/svg";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * @param {Node | string} label
 * @param {() => unknown} act
 * @param {Partial<HTMLButtonElement>} properties
 */
export function button(label, act, properties = {}) {
  return make("button", { type: "button", onclick: () => void act(), ...properties }, label);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function shape(tag, attributes = {}, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * The library escapes a user's text, and parsing as XML runs nothing.
 * @param {string} elements
 */
export function parsed(elements) {
  const group = new DOMParser().parseFromString(`<g xmlns="${SVG}">${elements}</g>`, "image/svg+xml");
  return document.importNode(group.documentElement, true);
}

/** @param {Drawing} drawing */
export function thumbnail({ elements, area: [left, top, right, bottom] }) {
  const viewBox = `${left - 4} ${top - 4} ${right - left + 8} ${bottom - top + 8}`;
  return shape("svg", { viewBox, class: "drawing", "aria-hidden": "true", width: (right - left + 8) / 2 }, parsed(elements));
}

/**
 * Buttons of which one is pressed.
 * @template Value
 * @param {string} name
 * @param {[label: string, value: Value][]} entries
 * @param {Value} chosen
 * @param {(value: Value) => void} choose
 */
export function choices(name, entries, chosen, choose) {
  const group = make("span", { className: "group", role: "group", ariaLabel: name });
  for (const [label, value] of entries) {
    const press = () => {
      for (const other of group.children) other.ariaPressed = String(other === own);
      choose(value);
    };
    const own = button(label, press, { ariaPressed: String(value === chosen) });
    group.append(own);
  }
  return group;
}

/** A sentence of the library, without the marks round its code. */
export const plain = (/** @type {string} */ text) => text.replaceAll("`", "");

/** @param {{ heading: Heading, rules: string[] }} puzzle */
export function rulesInWords({ heading, rules }) {
  return [
    make("h2", {}, heading.name),
    ...heading.lead.map((text) => make("p", {}, plain(text))),
    make("ul", {}, ...rules.map((text) => make("li", {}, plain(text)))),
  ];
}

/** @type {(undo: () => void, redo?: () => void) => void} */
export function onUndoKeys(undo, redo) {
  addEventListener("keydown", (event) => {
    const isElsewhere = event.target instanceof HTMLInputElement || document.querySelector("dialog[open]");
    const key = (event.ctrlKey || event.metaKey) && !isElsewhere ? event.key.toLowerCase() : "";
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    (key === "y" || event.shiftKey ? redo : undo)?.();
  });
}
