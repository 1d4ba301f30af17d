// What a solver has entered, with its history, and how it is drawn.
import { cover } from "./board.js";
import { parsed, shape } from "./elements.js";
/** @import { BoardView } from "./board.js" */
/** @import { Key, Layer, Spot, Target, Work } from "../../web/src/protocol" */

/**
 * @typedef {object} Entry
 * @property {string} [value]
 * @property {string[]} [corner] Pencil marks.
 * @property {string[]} [centre]
 * @property {string[]} [colours]
 */
/** @typedef {Record<string, Entry | undefined>} Entries By the layer's position, or the word `colours`, and the place. */

/** The solver's own colours, which mean nothing to the rules. Each has the key of its position, from 1. */
export const COLOURS = ["grey", "red", "orange", "yellow", "green", "teal", "blue", "purple", "pink"];
const MOST_UNDOS = 1000;
/** @type {Spot[]} */
const CORNERS = [[-11, -10], [11, -10], [-11, 10], [11, 10], [0, -10], [0, 10], [-11, 0], [11, 0], [0, 0]];

/** @type {(text: string, at: Spot, size: number) => SVGElement} */
function words(text, [x, y], size) {
  const fitted = Math.min(size, 54 / text.length);
  return shape("text", { class: "entered", x, y: y + 0.365 * fitted, "font-size": fitted }, text);
}

/** @type {(at: Spot, size: number) => SVGElement} */
function cross([x, y], size) {
  return shape("path", { class: "cross", d: `M${x - size} ${y - size}l${2 * size} ${2 * size}m0 ${-2 * size}l${-2 * size} ${2 * size}` });
}

/**
 * A value at a place, unless it is a line.
 * @type {(key: Key, target: Target, size?: number) => SVGElement}
 */
export function figure({ label, look }, target, size = 25) {
  if (look === "blank") return cross(target.at, target.outline ? 6 : 3.5);
  if (look === "text") return words(label, target.at, size);
  if ("sprite" in look) return shape("g", { transform: `translate(${target.at.join(" ")})` }, parsed(look.sprite));
  const fill = cover(target, "shade");
  if (look.fill) fill.style.fill = look.fill;
  return fill;
}

/**
 * A place's colours, in stripes side by side.
 * @type {(colours: string[], target: Target) => SVGElement[]}
 */
function stripes(colours, target) {
  return colours.map((colour, index) => {
    const stripe = cover(target, `colour ${colour}`);
    stripe.style.clipPath = `inset(0 ${100 - (100 * (index + 1)) / colours.length}% 0 ${(100 * index) / colours.length}%)`;
    return stripe;
  });
}

export class Notebook {
  /** @type {Entries[]} */
  #past = [];
  /** @type {Entries[]} */
  #future = [];

  /**
   * @param {Layer[]} layers
   * @param {Entries} entries
   */
  constructor(layers, entries) {
    this.layers = layers;
    this.entries = entries;
  }

  /** @type {(layer: Layer, id: string) => Entry} */
  at(layer, id) {
    const given = layer.givens[id];
    return given === undefined ? (this.entries[`${this.layers.indexOf(layer)} ${id}`] ?? {}) : { value: given };
  }

  /** @type {(layer: Layer, id: string, entry: Entry) => void} */
  set(layer, id, entry) {
    if (!(id in layer.givens)) this.entries[`${this.layers.indexOf(layer)} ${id}`] = entry;
  }

  /** @param {string} id */
  coloursAt(id) {
    return this.entries[`colours ${id}`]?.colours ?? [];
  }

  /** @type {(id: string, colours: string[]) => void} */
  setColours(id, colours) {
    this.entries[`colours ${id}`] = { colours };
  }

  /** What is set from here to the next call is one step to undo. */
  begin() {
    this.#past = [...this.#past.slice(-MOST_UNDOS), { ...this.entries }];
    this.#future = [];
  }

  undo() {
    this.#move(this.#past, this.#future);
  }

  redo() {
    this.#move(this.#future, this.#past);
  }

  /** @type {(from: Entries[], to: Entries[]) => void} */
  #move(from, to) {
    const entries = from.pop();
    if (!entries) return;
    to.push(this.entries);
    this.entries = entries;
  }

  /** @type {(layer: Layer) => [id: string, entry: Entry][]} */
  #all(layer) {
    const ids = layer.input === "single" ? [""] : [...layer.places, ...layer.optional];
    return ids.map((id) => [id, this.at(layer, id)]);
  }

  /** @returns {Work} */
  work() {
    const of = (/** @type {Layer} */ layer) => ({
      values: Object.fromEntries(this.#all(layer).flatMap(([id, { value }]) => (value === undefined ? [] : [[id, value]]))),
      candidates: Object.fromEntries(this.#all(layer).flatMap(([id, { value, centre }]) => (value === undefined && centre?.length ? [[id, centre]] : []))),
      blank: layer.blank,
    });
    return Object.fromEntries(this.layers.map((layer) => [layer.name, of(layer)]));
  }

  /** @param {BoardView} view */
  draw(view) {
    const [under, over] = [shape("g"), shape("g")];
    const written = this.layers.filter(({ input, keys }) => input === "value" && keys.every(({ look }) => look === "text"));
    for (const [index, layer] of this.layers.entries()) {
      const group = over.appendChild(shape("g", { class: `layer-${this.layers.slice(0, index).filter(({ input }) => input === layer.input).length % 3}` }));
      // Several layers that write in the same cells share them.
      const sharing = written.filter((other) => other.places[0] === layer.places[0]);
      const [row, rows] = sharing.includes(layer) ? [sharing.indexOf(layer), sharing.length] : [0, 1];
      for (const [id, { value, corner = [], centre = [] }] of this.#all(layer)) {
        const target = view.targets.get(id);
        if (!target || id in layer.givens) continue;
        const [x, y] = [target.at[0], target.at[1] + ((row + 0.5) / rows - 0.5) * 36];
        const key = layer.keys.find(({ label }) => label === value) ?? { label: value ?? "", look: "text" };
        if (value === undefined) {
          const corners = CORNERS.slice(target.has_corner ? 1 : 0);
          group.append(...corner.map((label, index) => words(label, [x + (corners[index]?.[0] ?? 0), y + (corners[index]?.[1] ?? 0) / rows], 9.5)));
          if (centre.length > 0) group.append(words(centre.join(centre.some(({ length }) => length > 1) ? " " : ""), [x, y], 12));
        } else if (target.strokes && ["yes", "1", "2"].includes(value)) {
          group.append(cover(target, `${layer.input} count-${value}`), ...(value === "2" ? [cover(target, "gap")] : []));
        } else {
          const drawn = figure(key, { ...target, at: [x, y] }, rows > 1 ? 34 / rows : 25);
          (drawn.classList.contains("shade") ? under : group).append(drawn);
        }
      }
    }
    for (const [id, target] of view.targets) under.append(...stripes(this.coloursAt(id), target));
    view.under.replaceChildren(under);
    view.over.replaceChildren(over);
  }
}
