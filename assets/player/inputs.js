// How each sort of layer is filled in: by typing, by tapping or by drawing.
import { SPELLING_MILLISECONDS } from "./board.js";
import { button, choices, make, shape } from "./elements.js";
import { COLOURS, figure } from "./work.js";
/** @import { BoardView, Gestures } from "./board.js" */
/** @import { Notebook } from "./work.js" */
/** @import { Key, Layer, Target } from "../../web/src/protocol" */

/** @typedef {{ layer: Layer, notebook: Notebook, view: BoardView, changed: () => void }} Desk */
/** @typedef {{ gestures: Gestures, controls: Node[], help: string }} Input */
/** @typedef {"value" | "corner" | "centre"} Pencil */

const IS_TOUCHED = matchMedia("(pointer: coarse)").matches;
/** @type {Target} */
const KEY_FACE = { id: "", kind: "cell", name: "", at: [0, 0], outline: [[-18, -18], [18, -18], [18, 18], [-18, 18]] };

/** @type {(view: BoardView, ids: string[]) => Target[]} */
const targetsOf = (view, ids) => [...new Set(ids)].flatMap((id) => view.targets.get(id) ?? []);

/** @type {(layer: Layer, label: string) => boolean} */
function isValue({ keys, range }, label) {
  return range ? String(Number(label)) === label && Number(label) >= range[0] && Number(label) <= range[1] : keys.some((key) => key.label === label);
}

/** @type {(keys: HTMLElement[], erase: () => void) => HTMLElement} */
function keypad(keys, erase) {
  const pad = make("div", { className: "keys" }, ...keys, button("⌫", erase, { ariaLabel: "Erase" }));
  // The rows are as full as they can be.
  const rows = keys.length < 5 ? 1 : Math.max(2, Math.ceil(pad.children.length / 7));
  pad.style.setProperty("--columns", String(Math.ceil(pad.children.length / rows)));
  return pad;
}

/** @type {(desk: Desk) => Input} */
function typing({ layer, notebook, view, changed }) {
  /** @type {string[]} */
  let chosen = [];
  /** @type {Pencil} */
  let pencil = "value";
  let isColouring = false;
  let spelt = { text: "", time: 0, isEntered: false };
  const choose = (/** @type {string[]} */ ids) => {
    [chosen, spelt.text] = [ids, ""];
    view.mark("chosen", ids);
  };
  const enter = (/** @type {string} */ label, /** @type {Pencil} */ where, mayClear = true) => {
    const open = chosen.filter((id) => !(id in layer.givens));
    if (open.length === 0) return;
    const entries = open.map((id) => notebook.at(layer, id));
    const clears = mayClear && entries.every((entry) => [entry[where]].flat().includes(label));
    notebook.begin();
    for (const id of open) {
      const entry = notebook.at(layer, id);
      const others = where === "value" ? [] : (entry[where] ?? []).filter((other) => other !== label);
      const marks = [...others, ...(clears ? [] : [label])].sort((one, other) => one.localeCompare(other, "en", { numeric: true }));
      notebook.set(layer, id, { ...entry, [where]: where === "value" ? marks[0] : marks });
    }
    changed();
  };
  const erase = () => {
    notebook.begin();
    // A value goes first, and leaves the pencil marks under it.
    for (const id of chosen) notebook.set(layer, id, notebook.at(layer, id).value === undefined ? {} : { ...notebook.at(layer, id), value: undefined });
    spelt.text = "";
    changed();
  };
  /** Without a colour, it takes them all away. */
  const paint = (colour = "") => {
    if (chosen.length === 0) return;
    const adds = !chosen.every((id) => notebook.coloursAt(id).includes(colour));
    notebook.begin();
    for (const id of chosen) notebook.setColours(id, colour ? COLOURS.filter((it) => (it === colour ? adds : notebook.coloursAt(id).includes(it))) : []);
    spelt.text = "";
    changed();
  };
  const spell = (/** @type {string} */ key, /** @type {Pencil} */ where) => {
    const meaning = (/** @type {string} */ text) => {
      const fitting = layer.keys.filter(({ label }) => label.toLowerCase().startsWith(text.toLowerCase()));
      const exact = fitting.find(({ label }) => label === text) ?? fitting.find(({ label }) => label.length === text.length);
      return isValue(layer, text) ? text : (exact ?? (fitting.length === 1 && /\D/.test(text) ? fitting[0] : undefined))?.label;
    };
    const longer = performance.now() - spelt.time < SPELLING_MILLISECONDS && spelt.text ? spelt.text + key : "";
    const goesOn = longer !== "" && (meaning(longer) !== undefined || !spelt.isEntered);
    const text = goesOn ? longer : key;
    const label = meaning(text);
    if (label !== undefined && goesOn && spelt.isEntered) notebook.undo();
    if (label !== undefined) enter(label, where, !goesOn && layer.keys.length > 0 && layer.keys.length < 10);
    spelt = { text: label !== undefined || layer.range || layer.keys.some((it) => it.label.startsWith(text)) ? text : "", time: performance.now(), isEntered: label !== undefined };
  };
  const face = (/** @type {Key} */ key) => (key.look === "text" ? key.label : shape("svg", { class: "drawing", viewBox: "-20 -20 40 40" }, figure(key, KEY_FACE)));
  const keys = layer.range
    ? [..."1234567890", ...(layer.range[0] < 0 ? "-" : "")].map((digit) => button(digit, () => spell(digit, pencil)))
    : layer.keys.map((key) => button(face(key), () => enter(key.label, pencil), { ariaLabel: key.label, title: key.label }));
  const swatches = COLOURS.map((colour, index) => button(String(index + 1), () => paint(colour), { className: `colour ${colour}`, ariaLabel: colour, title: colour }));
  const [pad, palette] = [keypad(keys, erase), keypad(swatches, paint)];
  palette.hidden = true;
  const take = (/** @type {Pencil | "colour"} */ tool) => {
    if (tool !== "colour") pencil = tool;
    isColouring = tool === "colour";
    [pad.hidden, palette.hidden] = [isColouring, !isColouring];
  };
  const targets = targetsOf(view, layer.places);
  /** @type {[string, Pencil | "colour"][]} */
  const pencils = [["Value", "value"], ["Corner", "corner"], ["Centre", "centre"], ["Colour", "colour"]];
  return {
    controls: [choices("Pencil", pencils, pencil, take), pad, palette],
    help: IS_TOUCHED ? "Choose cells, and then a key. Corner and Centre make pencil marks." : "Choose cells, and type. Hold Shift for a corner mark, or Ctrl for a centre mark.",
    gestures: {
      taps: targets,
      drags: targets,
      tapped: (target, { shiftKey, ctrlKey, metaKey }) => choose([...(target && (shiftKey || ctrlKey || metaKey) ? chosen : []), ...(target ? [target.id] : [])]),
      dragging: (trail) => choose([...new Set(trail.map(({ id }) => id))]),
      moved: ({ id }) => choose([id]),
      pressed({ key, code, shiftKey, ctrlKey, metaKey, altKey }) {
        const digit = /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
        // Where digits need Shift, as on a French keyboard, Shift means nothing more.
        const isCorner = shiftKey && digit !== undefined && key !== digit;
        const held = ctrlKey || metaKey ? "centre" : isCorner ? "corner" : undefined;
        if (key === "Backspace" || key === "Delete") (isColouring ? paint : erase)();
        else if (altKey || (digit === undefined && (key.length > 1 || ctrlKey || metaKey))) return false;
        else if (held || !isColouring) spell(digit ?? key, held ?? pencil);
        else if (Number(digit) > 0) paint(COLOURS[Number(digit) - 1]);
        return true;
      },
    },
  };
}

/**
 * For shading, lines and walls. A tap goes round the values, and a drag repeats what it does to its first place.
 * @type {(desk: Desk) => Input}
 */
function drawing({ layer, notebook, view, changed }) {
  const [places, optional] = [targetsOf(view, layer.places), targetsOf(view, layer.optional)];
  const isOfLines = layer.input !== "toggle";
  const drawn = layer.keys.map(({ label }) => label).filter((label) => label !== layer.blank);
  const crossed = layer.blank === null ? [] : [layer.blank];
  const joining = new Map(places.flatMap((place) => [place.ends ?? [], place.ends?.toReversed() ?? []].map((ends) => [ends.join(" "), place])));
  let crosses = false;
  /** @type {string | undefined} */
  let painted;
  let isPainting = false;
  const after = (/** @type {Target} */ { id }, /** @type {string[]} */ values) => {
    const value = notebook.at(layer, id).value;
    return values[value === undefined ? 0 : values.indexOf(value) + 1];
  };
  const wantsCross = (/** @type {MouseEvent | KeyboardEvent} */ event) => crosses !== ("button" in event && (event.button === 2 || event.buttons === 2));
  const set = (/** @type {Target} */ { id }, /** @type {string | undefined} */ value) => {
    notebook.begin();
    notebook.set(layer, id, { value });
    changed();
  };
  /** @type {[string, boolean][]} */
  const modes = [[{ line: "Line", wall: "Wall" }[String(layer.input)] ?? "Mark", false], ["Not here", true]];
  return {
    controls: crossed.length > 0 ? [choices("Pencil", modes, crosses, (it) => (crosses = it))] : [],
    help: `${isOfLines ? "Drag to draw, or to rub out" : "Tap or drag to mark"}. ${crossed.length === 0 ? "" : `Tap again${IS_TOUCHED ? "" : ", or right-click,"} for “not here”.`}${optional.length > 0 ? " Tap a cell to leave it out." : ""}`,
    gestures: {
      taps: [...places, ...optional],
      drags: isOfLines ? targetsOf(view, places.flatMap(({ ends }) => ends ?? [])) : places,
      tapped(target, event) {
        if (target) set(target, after(target, wantsCross(event) || optional.includes(target) ? crossed : [...drawn, ...crossed]));
      },
      dragging(trail, event) {
        const steps = isOfLines ? trail.slice(1).flatMap(({ id }, index) => joining.get(`${trail[index]?.id} ${id}`) ?? []) : trail;
        const first = steps.find(({ id }) => !(id in layer.givens));
        if (!first) return;
        if (!isPainting) {
          [isPainting, painted] = [true, after(first, wantsCross(event) ? crossed : drawn)];
          notebook.begin();
        }
        for (const { id } of steps) notebook.set(layer, id, { value: painted });
        notebook.draw(view);
      },
      dragged() {
        isPainting = false;
        changed();
      },
      pressed({ key }) {
        const target = places.find(({ id }) => id === view.cursor?.id);
        const value = key === "x" ? crossed[0] : layer.keys.find(({ label }) => label === key)?.label;
        if (!target || (value === undefined && key !== "Backspace" && key !== "Delete")) return false;
        set(target, value);
        return true;
      },
    },
  };
}

/**
 * For straight lines between any two places, which may pass over others.
 * @type {(desk: Desk) => Input}
 */
function joining({ layer, notebook, view, changed }) {
  const places = targetsOf(view, layer.places);
  const ends = targetsOf(view, places.flatMap((place) => place.ends ?? []));
  const drawn = layer.keys.map(({ label }) => label).filter((label) => label !== layer.blank);
  /** @type {Target | undefined} */
  let start;
  const join = (/** @type {Target | undefined} */ end) => {
    const place = places.find((it) => start !== end && [start, end].every((own) => own && it.ends?.includes(own.id)));
    start = place || start === end ? undefined : end;
    view.mark("chosen", start ? [start.id] : []);
    if (!place) return;
    notebook.begin();
    notebook.set(layer, place.id, { value: drawn[drawn.indexOf(notebook.at(layer, place.id).value ?? "") + 1] });
    changed();
  };
  const dragged = (/** @type {Target[]} */ trail) => {
    start = trail[0];
    join(trail.at(-1));
  };
  return { controls: [], help: "Tap the two ends of a line, to draw it or to rub it out.", gestures: { taps: ends, drags: ends, tapped: join, dragged } };
}

/** @type {(desk: Desk) => Input} */
export function inputFor(desk) {
  const { input, range } = desk.layer;
  return input === "value" || range ? typing(desk) : input === "segment" ? joining(desk) : drawing(desk);
}

/**
 * For an unknown that has no place on the board.
 * @type {(desk: Desk) => HTMLElement}
 */
export function fieldFor({ layer, notebook, changed }) {
  const field = layer.range ? make("input", { type: "number" }) : make("select", {}, new Option(""), ...layer.keys.map(({ label }) => new Option(label)));
  field.value = notebook.at(layer, "").value ?? "";
  field.addEventListener("change", () => {
    notebook.begin();
    notebook.set(layer, "", { value: field.value || undefined });
    changed();
  });
  return make("label", {}, `${layer.name} = `, field);
}
