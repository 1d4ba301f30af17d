// The page on which a puzzle is solved by hand.
import { BoardView } from "./board.js";
import { button, choices, make, onUndoKeys, rulesInWords, shape, thumbnail } from "./elements.js";
import { fieldFor, inputFor } from "./inputs.js";
import { Notebook } from "./work.js";
/** @import { Entries } from "./work.js" */
/** @import { Heading, Judgement, Layer, Playable, Stage, Work } from "../../web/src/protocol" */

/**
 * @typedef {object} Referee
 * @property {(work: Work) => Promise<Judgement>} check
 * @property {(work: Work) => Promise<Stage[]>} [hint]
 */

/**
 * Names a puzzle's progress in the browser's storage, by two FNV hashes of its text.
 * @param {string} text
 */
export function progressKey(text) {
  const hash = (/** @type {number} */ factor) => [...text].reduce((sum, it) => Math.imul(sum ^ (it.codePointAt(0) ?? 0), factor), 0x811c9dc5) >>> 0;
  return `puz.progress.${hash(16777619).toString(36)}.${hash(2246822519).toString(36)}`;
}

/** The layout that puzzles and games share. */
export class Table {
  view = new BoardView();
  status = make("p", { id: "status", role: "status" });
  controls = make("div", { className: "controls" });
  beside = make("div", { className: "toolbar" });
  #warning = make("p", { className: "bad", role: "alert", hidden: true }, "This browser's storage is full or switched off, so a reload would lose your progress.");

  /**
   * @param {{ title: string | null, author: string | null, heading: Heading, rules: string[] }} puzzle
   * @param {string} key
   */
  constructor(puzzle, key) {
    this.key = key;
    // A list of all its marks would crowd the header, and stands over the rules anyway.
    document.title = puzzle.title ?? puzzle.heading.name.replace(/ \(.*,.*\)$/, "");
    const title = make("h1", {}, document.title, make("span", {}, puzzle.author === null ? "" : ` by ${puzzle.author}`));
    this.beside.append(this.view.zoomButtons);
    const panel = make("aside", {}, this.status, this.#warning, this.controls, make("section", { id: "rules" }, ...rulesInWords(puzzle)));
    document.body.classList.add("player");
    document.body.append(make("header", {}, title, this.beside), make("main", {}, this.view.frame, panel));
    this.view.keepKeysFrom(this.controls);
  }

  /** @type {(words: string, tone?: string) => void} */
  say(words, tone = "") {
    Object.assign(this.status, { textContent: words, className: tone });
  }

  /** @returns {Record<string, unknown>} */
  load() {
    try {
      return { ...JSON.parse(localStorage.getItem(this.key) ?? "{}") };
    } catch {
      return {};
    }
  }

  /** @param {object} progress */
  save(progress) {
    try {
      localStorage.setItem(this.key, JSON.stringify(progress));
      this.#warning.hidden = true;
    } catch {
      this.#warning.hidden = false;
    }
  }
}

export class Player {
  #timer = make("span", { id: "timer", role: "timer" });
  #pause = make("dialog", { id: "pause", ariaLabel: "Paused", onclose: () => this.#save() });
  #hintButton = button("Hint", () => this.#attempt(() => this.#hint()));
  #pencilButton = button("Pencil it in", () => this.#pencilIn(), { className: "main", hidden: true });
  /** @type {Stage | undefined} */
  #shown;
  #fields = make("div", { className: "toolbar" });
  #isSolved = false;
  /** Counts the changes, so that a late verdict on older work is dropped. */
  #version = 0;
  /** @type {Stage[]} The stages of the hint that are still to be shown. */
  #stages = [];

  /**
   * @param {Playable} puzzle
   * @param {Referee} referee
   * @param {string} key
   */
  constructor(puzzle, referee, key) {
    this.puzzle = puzzle;
    this.referee = referee;
    this.table = new Table(puzzle, key);
    const { view, controls, beside } = this.table;
    const saved = this.table.load();
    this.seconds = Number(saved.seconds ?? 0);
    this.notebook = new Notebook(puzzle.layers, /** @type {Entries} */ (saved.entries ?? {}));
    view.setTargets(puzzle.targets);
    this.#showUnsolved();
    const hasFigures = puzzle.layers.some(({ keys }) => keys.some(({ look }) => typeof look !== "string"));
    view.suitNight(puzzle, hasFigures ? undefined : puzzle.drawing);
    const bars = shape("svg", { viewBox: "0 0 10 10", "aria-hidden": "true" }, shape("path", { d: "M1 0h3v10H1zM6 0h3v10H6z" }));
    const pause = () => {
      // The dialog gives the focus back to where it was, and the keys should then go to the board.
      view.frame.focus({ preventScroll: true });
      this.#pause.showModal();
      this.#save();
    };
    beside.prepend(this.#timer, button(bars, pause, { className: "icon", ariaLabel: "Pause", title: "Pause" }));
    this.#pause.append(make("h2", {}, "Paused"), button("Resume", () => this.#pause.close(), { className: "main" }));
    document.body.append(this.#pause);
    if (saved.isPaused) pause();
    controls.append(this.#pencilButton);

    const own = make("div", { className: "controls" });
    const take = (/** @type {Layer} */ layer) => {
      const input = inputFor(this.#desk(layer));
      view.mark("chosen", []);
      view.listen(input.gestures);
      own.replaceChildren(...input.controls);
      // It fills the room that is kept for Check and Hint.
      this.table.status.dataset.help = input.help;
    };
    const layers = puzzle.layers.filter(({ input }) => input !== "single");
    if (layers[0]) take(layers[0]);
    if (layers[0] && layers[1]) controls.append(choices("Layer", layers.map((layer) => [layer.name, layer]), layers[0], take));
    const [undo, redo] = [() => this.#change(() => this.notebook.undo()), () => this.#change(() => this.notebook.redo())];
    const restart = () =>
      this.#change(() => {
        this.notebook.begin();
        [this.notebook.entries, this.seconds] = [{}, 0];
      });
    const check = button("Check", () => this.#attempt(() => this.#check(true)));
    const actions = [button("Undo", undo), button("Redo", redo), check, ...(referee.hint ? [this.#hintButton] : []), button("Restart", restart)];
    const pieces = puzzle.pieces.map((piece) => make("figure", {}, thumbnail(piece), piece.caption ?? ""));
    controls.append(own, this.#fields, make("div", { className: "toolbar actions" }, ...actions), make("div", { className: "pieces" }, ...pieces));
    onUndoKeys(undo, redo);

    setInterval(() => this.#tick(), 1000);
    // The same puzzle may be open twice.
    addEventListener("storage", ({ key: changed }) => {
      const other = changed === key ? this.table.load() : undefined;
      if (!other || JSON.stringify(other.entries) === JSON.stringify(this.notebook.entries)) return;
      [this.notebook.entries, this.seconds] = [/** @type {Entries} */ (other.entries ?? {}), Number(other.seconds ?? 0)];
      this.#change(() => {});
    });
    this.#change(() => {});
  }

  #showUnsolved() {
    this.table.view.show(this.puzzle.drawing);
    if (this.puzzle.layers.some(({ input }) => input !== "value")) this.table.view.raiseCircledClues();
  }

  /** @param {Layer} layer */
  #desk(layer) {
    return { layer, notebook: this.notebook, view: this.table.view, changed: () => this.#changed() };
  }

  /** @param {() => void} change */
  #change(change) {
    change();
    this.#fields.replaceChildren(...this.puzzle.layers.filter(({ input }) => input === "single").map((layer) => fieldFor(this.#desk(layer))));
    this.#changed();
  }

  #changed() {
    const view = this.table.view;
    if (this.#isSolved) this.#showUnsolved();
    [this.#isSolved, this.#stages, this.#hintButton.textContent] = [false, [], "Hint"];
    this.#version++;
    this.notebook.draw(view);
    this.#point({ words: "", places: [] }, "");
    this.#save();
    void this.#attempt(() => this.#check(false));
  }

  #save() {
    const [minutes, seconds] = [Math.floor(this.seconds / 60), this.seconds % 60];
    this.#timer.textContent = `${minutes}:${String(seconds).padStart(2, "0")}`;
    this.table.save({ entries: this.notebook.entries, seconds: this.seconds, isPaused: this.#pause.open });
  }

  #tick() {
    if (this.#isSolved || this.#pause.open || document.hidden) return;
    this.seconds++;
    this.#save();
  }

  /** @type {(stage: Stage, tone: string) => void} */
  #point(stage, tone) {
    const { words, places, effects = [], pencil_marks = [] } = (this.#shown = stage);
    this.#pencilButton.hidden = pencil_marks.length === 0;
    this.table.say(words, tone);
    this.table.view.mark("fault", tone === "bad" ? places : []);
    this.table.view.mark("cause", tone === "bad" ? [] : places);
    this.table.view.mark("effect", effects);
  }

  /** @param {boolean} isAsked Otherwise only a solved board is news. */
  async #check(isAsked) {
    const version = this.#version;
    const { status, words, places, drawing } = await this.referee.check(this.notebook.work());
    if (version !== this.#version || (!isAsked && status !== "solved")) return;
    this.#point({ words, places }, { solved: "good", broken: "bad", unfinished: "doubt" }[status]);
    this.#isSolved = status === "solved";
    if (!drawing) return;
    const view = this.table.view;
    view.show(drawing);
    view.mark("chosen", []);
    for (const group of [view.under, view.over]) group.replaceChildren();
  }

  async #hint() {
    const version = this.#version;
    if (this.#stages.length === 0) {
      this.table.say("Thinking…", "busy");
      const stages = (await this.referee.hint?.(this.notebook.work())) ?? [];
      if (version !== this.#version) return;
      this.#stages = stages;
    }
    const stage = this.#stages.shift();
    if (stage) this.#point(stage, stage.is_mistake ? "bad" : "");
    this.#hintButton.textContent = this.#stages.length > 0 ? "More" : "Hint";
  }

  #pencilIn() {
    this.#change(() => {
      this.notebook.begin();
      for (const { layer: name, place, labels } of this.#shown?.pencil_marks ?? []) {
        const layer = this.puzzle.layers.find((it) => it.name === name);
        if (layer) this.notebook.set(layer, place, { ...this.notebook.at(layer, place), centre: labels });
      }
    });
    // The button is gone, and would take the keyboard's place with it.
    this.table.view.frame.focus({ preventScroll: true });
  }

  /** @param {() => Promise<void>} act */
  async #attempt(act) {
    try {
      await act();
    } catch (error) {
      if (error instanceof Error && error.message) this.table.say(error.message, "bad");
    }
  }
}
