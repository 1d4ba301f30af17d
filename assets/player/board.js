// The drawn board, and the places that are tapped, dragged over or chosen with the keyboard.
import { button, make, parsed, shape } from "./elements.js";
/** @import { Drawing, Heading, Spot, Target } from "../../web/src/protocol" */

/**
 * @typedef {object} Gestures
 * @property {Target[]} taps What a tap can choose, and the arrow keys can reach.
 * @property {Target[]} [drags] What a drag passes through. Without any, a finger scrolls the page.
 * @property {(target: Target | undefined, event: MouseEvent | KeyboardEvent) => void} tapped
 * @property {(trail: Target[], event: MouseEvent | KeyboardEvent) => void} [dragging] The trail has grown. It may have repeats.
 * @property {(trail: Target[]) => void} [dragged]
 * @property {(target: Target) => void} [moved] An arrow key has moved the cursor.
 * @property {(event: KeyboardEvent) => boolean} [pressed] Says whether it has used the key.
 */

/** Keys that follow one another this quickly spell one value or clue, such as 12. */
export const SPELLING_MILLISECONDS = 900;
const CELL = 40;
/** @type {Gestures} */
const NO_GESTURES = { taps: [], tapped() {} };
/** @type {Record<string, Spot | undefined>} */
const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

/** @type {(one: Spot, other: Spot) => number} */
const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
/** @type {(one: Spot, other: Spot, share: number) => Spot} */
const between = (one, other, share) => [one[0] + (other[0] - one[0]) * share, one[1] + (other[1] - one[1]) * share];

/** @type {(spot: Spot, stroke: Spot[]) => number} */
function distanceToStroke(spot, [from = spot, to = from]) {
  const along = (spot[0] - from[0]) * (to[0] - from[0]) + (spot[1] - from[1]) * (to[1] - from[1]);
  // The ends are left to the other strokes that meet there.
  return distance(spot, between(from, to, Math.max(0.2, Math.min(0.8, along / distance(from, to) ** 2 || 0))));
}

/** @type {(outline: Spot[]) => Spot[][]} */
const sides = (outline) => outline.map((corner, index) => [corner, outline.at(index - 1) ?? corner]);

/** @type {(spot: Spot, target: Target) => boolean} */
function isInside([x, y], { outline = [] }) {
  const crosses = (/** @type {Spot[]} */ [[x1, y1] = [x, y], [x2, y2] = [x, y]]) => y1 > y !== y2 > y && x < x1 + ((y - y1) / (y2 - y1)) * (x2 - x1);
  return sides(outline).filter(crosses).length % 2 === 1;
}

/**
 * @param {Target[]} targets
 * @param {(target: Target) => number} cost
 * @param {number} most
 */
function cheapest(targets, cost, most) {
  let best;
  for (const target of targets) {
    const own = cost(target);
    if (own < most) [best, most] = [target, own];
  }
  return best;
}

/** @type {(spot: Spot, targets: Target[]) => Target | undefined} */
function tappedAt(spot, targets) {
  const cell = targets.find((target) => distance(spot, target.at) < 3 * CELL && isInside(spot, target));
  const away = (/** @type {Target} */ { at, strokes, outline }) =>
    outline ? Infinity : Math.min(distance(spot, at) - 1, ...(strokes ?? []).map((stroke) => distanceToStroke(spot, stroke)));
  return cheapest(targets, away, (cell ? 0.17 : 0.55) * CELL) ?? cell;
}

/**
 * A drag takes a cell only well inside it, so that it can cut a corner.
 * @type {(spot: Spot, targets: Target[]) => Target | undefined}
 */
function draggedAt(spot, targets) {
  const near = cheapest(targets, (target) => distance(spot, target.at), 2 * CELL);
  if (!near) return undefined;
  const reach = near.outline ? 0.9 * Math.min(...sides(near.outline).map((side) => distanceToStroke(near.at, side))) : 0.35 * CELL;
  return distance(spot, near.at) <= reach ? near : undefined;
}

/**
 * A shape that covers a place.
 * @type {(target: Target, kind: string) => SVGElement}
 */
export function cover({ at: [x, y], outline, strokes, kind: placeKind }, kind) {
  if (outline) return shape("polygon", { class: `area ${kind}`, points: outline.flat().join(" ") });
  if (strokes) return shape("path", { class: `stroke ${kind}`, d: strokes.map((stroke) => `M${stroke.flat().join(" ")}`).join("") });
  return shape("circle", { class: `area ${kind}`, cx: x, cy: y, r: (placeKind === "side" ? 0.42 : 0.25) * CELL });
}

export class BoardView {
  /** What a solver has entered, under and over the setter's drawing. */
  under = shape("g");
  over = shape("g");
  /** @type {Map<string, Target>} */
  targets = new Map();
  /** @type {Target | undefined} */
  cursor;
  frame = make("div", { id: "board", tabIndex: 0, role: "application", ariaLabel: "The board" });
  zoomButtons = make(
    "span",
    { className: "group", role: "group", ariaLabel: "Zoom" },
    button("−", () => this.#zoomBy(1 / 1.3), { ariaLabel: "Zoom out" }),
    button("+", () => this.#zoomBy(1.3), { ariaLabel: "Zoom in" }),
  );
  #picture = shape("g");
  #raised = shape("g");
  #marks = shape("g");
  #svg = shape("svg", { class: "drawing" }, this.under, this.#picture, this.over, this.#raised, this.#marks);
  /** @type {Map<string, SVGElement>} */
  #groups = new Map();
  #gestures = NO_GESTURES;
  /** @type {Target[]} */
  #trail = [];
  /** @type {{ start: Spot, last: Spot } | undefined} */
  #press;
  #area = [0, 0, 0, 0];
  #grid = "";
  #zoom = 1;

  constructor() {
    const svg = this.#svg;
    this.frame.append(svg);
    svg.addEventListener("pointerdown", (event) => this.#begin(event));
    svg.addEventListener("pointermove", (event) => this.#go(event));
    svg.addEventListener("pointerup", (event) => this.#end(event));
    svg.addEventListener("pointercancel", () => {
      this.#press = undefined;
      this.#finishTrail();
    });
    svg.addEventListener("contextmenu", (event) => event.preventDefault());
    this.frame.addEventListener("click", (event) => event.target === this.frame && this.#gestures.tapped(undefined, event));
    this.frame.addEventListener("keydown", (event) => this.#type(event) && event.preventDefault());
  }

  /** @param {Target[]} targets */
  setTargets(targets) {
    this.targets = new Map(targets.map((target) => [target.id, target]));
    this.cursor = this.targets.get(this.cursor?.id ?? "");
    // While the grid is the same, the board may gain a margin and never loses one, so it stays in place.
    const spots = targets.flatMap((target) => (target.kind === "margin" ? [] : (target.outline ?? [])));
    const grid = String(spots.reduce((sum, [x, y]) => sum + x + 1e4 * y, spots.length));
    if (grid !== this.#grid || spots.length === 0) [this.#grid, this.#area] = [grid, [Infinity, Infinity, -Infinity, -Infinity]];
    for (const { at, kind } of targets.filter(({ kind }) => kind !== "margin")) this.#include(at, kind === "side" || kind === "hole" ? CELL / 2 : 0);
  }

  /** @param {Drawing} drawing */
  show({ elements, area: [left, top, right, bottom] }) {
    this.#picture.replaceChildren(parsed(elements));
    this.#raised.replaceChildren();
    this.#include([left, top], 0);
    this.#include([right, bottom], 0);
    this.#fit();
    this.frame.classList.remove("stale");
  }

  /** Draws each circled clue again over the solver's lines, which would strike it out. */
  raiseCircledClues() {
    const spot = (/** @type {Element} */ it, /** @type {string} */ prefix) => /** @type {Spot} */ (["x", "y"].map((axis) => Number(it.getAttribute(prefix + axis))));
    const texts = [...this.#picture.querySelectorAll("text")];
    for (const circle of this.#picture.querySelectorAll('circle[fill="#fff"]')) {
      const inside = texts.filter((text) => distance(spot(text, ""), spot(circle, "c")) < Number(circle.getAttribute("r")));
      if (inside.length > 0) this.#raised.append(...[circle, ...inside].map((it) => it.cloneNode(true)));
    }
  }

  /**
   * Lets a dark theme turn the board's colours over, unless black and white mean something on it.
   * @param {{ heading: Heading, rules: string[] }} puzzle
   * @param {Drawing | undefined} drawing Without one, the board stays paper.
   */
  suitNight({ heading, rules }, drawing) {
    const isNamed = /black|white|shad|dark|light|grey|yellow/i.test([...heading.lead, ...rules].join(" "));
    const isDrawn = !drawing || /<(?!text)\w+ [^>]*fill="#1a1a1a"/.test(drawing.elements);
    this.frame.classList.toggle("night", !isNamed && !isDrawn);
  }

  /**
   * After a click on one of these buttons, the keys still go to the board.
   * @param {HTMLElement} controls
   */
  keepKeysFrom(controls) {
    controls.addEventListener("click", (event) => {
      if (event.detail > 0 && event.target instanceof Element && event.target.closest("button")) this.frame.focus({ preventScroll: true });
    });
  }

  listen(gestures = NO_GESTURES) {
    this.#gestures = gestures;
    for (const { at } of gestures.taps.filter(({ kind }) => kind === "margin")) this.#include(at, CELL / 2);
    this.#fit();
    this.#svg.classList.toggle("draggable", Boolean(gestures.drags?.length));
  }

  /**
   * Marks some places, in place of those that were marked in this way.
   * @param {string} kind
   * @param {Iterable<string>} ids
   */
  mark(kind, ids) {
    const group = this.#groups.get(kind) ?? this.#marks.appendChild(shape("g"));
    this.#groups.set(kind, group);
    const targets = [...new Set(ids)].flatMap((id) => this.targets.get(id) ?? []);
    group.replaceChildren(...targets.map((target) => cover(target, kind)));
  }

  /** @type {(spot: Spot, room: number) => void} */
  #include([x, y], room) {
    const [left = 0, top = 0, right = 0, bottom = 0] = this.#area;
    this.#area = [Math.min(left, x - room), Math.min(top, y - room), Math.max(right, x + room), Math.max(bottom, y + room)];
  }

  #fit() {
    const [left = 0, top = 0, right = 0, bottom = 0] = this.#area;
    if (right < left) return;
    const [width, height] = [right - left + 0.7 * CELL, bottom - top + 0.7 * CELL];
    this.#svg.setAttribute("viewBox", `${left - 0.35 * CELL} ${top - 0.35 * CELL} ${width} ${height}`);
    // A small board is not blown up to fill the frame.
    const fitted = `min(100cqw, 100cqh * ${width / height}, ${2.1 * width}px)`;
    this.#svg.style.width = `calc(${this.#zoom} * ${fitted})`;
    this.frame.style.setProperty("--shape", String(width / height));
  }

  /** @param {number} factor */
  #zoomBy(factor) {
    this.#zoom = Math.max(0.4, Math.min(12, this.#zoom * factor));
    this.#fit();
  }

  /** @type {(event: MouseEvent) => Spot} */
  #spotOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.#svg.getScreenCTM()?.inverse());
    return [x, y];
  }

  /** @param {PointerEvent} event */
  #begin(event) {
    this.#finishTrail();
    // A second finger is for scrolling.
    if (!event.isPrimary) return void (this.#press = undefined);
    const spot = this.#spotOf(event);
    if (event.isTrusted) this.#svg.setPointerCapture(event.pointerId);
    this.#press = { start: spot, last: spot };
    const drags = this.#gestures.drags ?? [];
    this.#trail = [tappedAt(spot, drags) ?? []].flat();
    this.mark("cursor", []);
  }

  /** @param {PointerEvent} event */
  #go(event) {
    const [press, spot] = [this.#press, this.#spotOf(event)];
    if (!press || distance(press.start, spot) < 0.15 * CELL && this.#trail.length < 2) return;
    // A quick pointer jumps over places.
    const steps = Math.ceil(distance(press.last, spot) / (0.1 * CELL));
    for (let step = 1; step <= steps; step++) {
      const target = draggedAt(between(press.last, spot, step / steps), this.#gestures.drags ?? []);
      if (target) this.#extend(target, event);
    }
    press.last = spot;
  }

  /** @param {PointerEvent} event */
  #end(event) {
    this.#go(event);
    const press = this.#press;
    this.#press = undefined;
    if (!press || this.#finishTrail() || distance(press.start, this.#spotOf(event)) > 0.6 * CELL) return;
    this.cursor = tappedAt(press.start, this.#gestures.taps);
    this.#gestures.tapped(this.cursor, event);
  }

  /** @type {(target: Target, event: MouseEvent | KeyboardEvent) => void} */
  #extend(target, event) {
    if (target.id === this.#trail.at(-1)?.id) return;
    this.#trail.push(target);
    this.cursor = target;
    if (this.#trail.length > 1) this.#gestures.dragging?.(this.#trail, event);
  }

  /** Says whether there was a drag. */
  #finishTrail() {
    const trail = this.#trail.splice(0);
    if (trail.length > 1) this.#gestures.dragged?.(trail);
    return trail.length > 1;
  }

  /** @param {KeyboardEvent} event */
  #type(event) {
    const [way, { taps, drags = [] }, from] = [ARROWS[event.key], this.#gestures, this.cursor];
    if (way) {
      const extends_ = event.shiftKey && drags.some(({ id }) => id === from?.id);
      const cost = (/** @type {Target} */ { at }) => {
        const [x, y] = [at[0] - (from?.at[0] ?? 0), at[1] - (from?.at[1] ?? 0)];
        const along = x * way[0] + y * way[1];
        return along > 1 ? along + 2.5 * Math.abs(x * way[1] - y * way[0]) : Infinity;
      };
      const next = from ? cheapest(extends_ ? drags : [...taps, ...drags], cost, Infinity) : (drags[0] ?? taps[0]);
      if (!next) return true;
      if (extends_ && from) {
        if (this.#trail.length === 0) this.#trail.push(from);
        this.#extend(next, event);
      } else {
        this.#finishTrail();
        this.cursor = next;
        this.#gestures.moved?.(next);
      }
      this.mark("cursor", [next.id]);
      this.frame.ariaLabel = `The board, at ${next.name}`;
    } else if (event.key === "Enter" || event.key === " ") {
      if (!this.#finishTrail()) this.#gestures.tapped(taps.find(({ id }) => id === from?.id), event);
    } else if (event.key === "Escape") {
      this.#trail = [];
      this.#gestures.tapped(undefined, event);
    } else {
      return this.#gestures.pressed?.(event) ?? false;
    }
    return true;
  }
}
