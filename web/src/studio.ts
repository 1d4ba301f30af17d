// Keeps the board, its tools and its verdict in step with the text.
import { BoardView } from "../../assets/player/board.js";
import { choices, rulesInWords } from "../../assets/player/elements.js";
import { Documents } from "./documents";
import { Editor } from "./editor";
import { Cancelled, Engine } from "./engine";
import type { Library } from "./library";
import { attempt, element, field, offerUnfolding, onClick, part, say, type Tone } from "./page";
import type { Actions, Answer, Edits, Options, Workpiece } from "./protocol";
import { showSettings } from "./settings";
import { Toolbox } from "./toolbox";

export type Mode = "show" | "solve" | "candidates";

const TONES: Record<string, Tone | undefined> = { unique: "good", multiple: "doubt", unread: "doubt", none: "bad", broken: "bad" };
const MODES: [string, Mode][] = [["Puzzle", "show"], ["Solution", "solve"], ["Candidates", "candidates"]];
/** The grade waits until the setter pauses, since stopping it costs the next solve a new worker. */
const GRADING_DELAY_MILLISECONDS = 400;
const READING_MILLISECONDS = 3000;

export class Studio {
  /** Answers at once, and is never stopped. */
  readonly reader: Engine;
  /** Does what may take long. */
  readonly solver: Engine;
  readonly documents: Documents;
  readonly view = new BoardView();
  /** Nothing while the text gives no board. */
  board: Workpiece | undefined;
  /** The first fault of the text, in words. */
  fault: string | undefined;
  mode: Mode = "solve";
  private readonly editor: Editor;
  private readonly toolbox = new Toolbox(this);
  private steps = 0;
  private jobs = 0;
  /** Counts the changes, so that a late answer about older text is dropped. */
  private version = 0;
  /** Settles once the board is that of the text. */
  private inspected = Promise.resolve();
  /** Changes made on the board, which apply one after another. */
  private edits = Promise.resolve();

  constructor(library: Library) {
    const options = (): Options => ({ files: this.documents.files(), ignore_unread: field("ignore-unread").checked });
    [this.reader, this.solver] = [new Engine(library, options), new Engine(library, options)];
    this.documents = new Documents(() => this.refresh(), (isUnsaved) => (part("unsaved").hidden = !isUnsaved));
    this.editor = new Editor(part("source"), this.reader, (text) => this.documents.write(text, true));
    part("stage").append(this.view.frame);
    part("zoom").append(this.view.zoomButtons);
    this.setMode("solve");
    addEventListener("resize", offerUnfolding);
    onClick("unfold", () => {
      part("verdict").classList.toggle("unfolded");
      offerUnfolding();
    });
  }

  get text(): string {
    return this.documents.text;
  }

  setMode(mode: Mode): void {
    this.mode = mode;
    const choose = (chosen: Mode): void => {
      this.mode = chosen;
      this.refresh();
    };
    part("modes").replaceChildren(choices("View", MODES, mode, choose));
  }

  refresh(): void {
    const [version, text] = [++this.version, this.text];
    this.editor.text = text;
    element("undo", HTMLButtonElement).disabled = !this.documents.canGo(-1);
    element("redo", HTMLButtonElement).disabled = !this.documents.canGo(1);
    [this.steps, part("grade").textContent] = [0, ""];
    part("alternatives").replaceChildren();
    this.solver.cancel();
    // The solver starts beside the reader, unless keys come so quickly that it would only be stopped again.
    const solving = this.board?.position || this.reader.isBusy ? undefined : this.solve(text);
    solving?.catch(() => undefined);
    this.view.frame.ariaBusy = "true";
    this.inspected = attempt(async () => {
      const { problems, board } = await this.inspect(text).finally(() => (this.view.frame.ariaBusy = String(version !== this.version)));
      if (version !== this.version) return;
      const [problem] = problems;
      this.editor.showProblems(problems);
      this.fault = problem && `${problem.to > 0 ? `Line ${this.editor.lineOf(problem.from)}: ` : ""}${problem.message}`;
      this.adopt(board ?? undefined);
      if (this.fault !== undefined || !board || board.position) this.solver.cancel();
      if (this.fault !== undefined) say(this.fault, "bad", problem?.hint ? [problem.hint] : []);
      else if (!board) say("There is no board yet. Press New, or write a grid.");
      else void attempt(() => this.follow(board, board.position ? undefined : solving));
    });
  }

  /** The board matters more than a quick answer, so a slow device gets a second try at it. */
  private async inspect(text: string): Promise<Actions["inspect"][1]> {
    const begun = performance.now();
    const found = await this.reader.ask("inspect", text, { milliseconds: READING_MILLISECONDS }, "newest");
    const isCutShort = !found.board && performance.now() - begun >= READING_MILLISECONDS && text === this.text;
    return isCutShort ? this.reader.ask("inspect", text, { milliseconds: 5 * READING_MILLISECONDS }, "newest") : found;
  }

  /** Makes a change through the text. It fails if the library refuses it. Details that depend on the text are a function, asked in their turn. */
  edit<A extends keyof Edits>(action: A, details: Edits[A] | (() => Edits[A] | undefined)): Promise<void> {
    const id = this.documents.current.id;
    const done = this.edits.then(async () => {
      await this.caughtUp();
      const [before, own] = [this.text, typeof details === "function" ? details() : details];
      if (!own || this.documents.current.id !== id) return;
      const { text } = await this.reader.ask<keyof Edits>(action, before, own);
      if (this.text === before && this.documents.current.id === id) this.documents.write(text);
      await this.caughtUp();
    });
    this.edits = done.catch(() => undefined);
    return done;
  }

  /** The board, once it is that of the text. It fails if the text has a fault. */
  async soundBoard(): Promise<Workpiece> {
    await this.edits;
    await this.caughtUp();
    if (this.fault !== undefined) throw new Error(`Mend the puzzle first. ${this.fault}`);
    if (!this.board) throw new Error("There is no board yet.");
    return this.board;
  }

  async nextStep(): Promise<void> {
    const answer = await this.work("Thinking…", (text) => this.solver.ask("explain", text, { steps: ++this.steps }));
    // The newest step is the one to read.
    const newest = answer.notes.findLastIndex((note) => /^\s+\d+\. /.test(note));
    // Steps are indented, under the rule that they use.
    const rule = answer.notes.slice(0, Math.max(0, newest)).findLast((note) => /^\S/.test(note)) ?? [];
    const doubt = answer.status === "unread" ? answer.notes.slice(0, 1) : [];
    const notes = newest < 0 ? answer.notes : [doubt, answer.notes[newest]?.trim() ?? [], rule, answer.notes.slice(newest + 1)].flat();
    this.present({ ...answer, notes, drawings: answer.drawings.slice(-1) }, "");
  }

  /** Has the solver do one thing, in place of whatever it was doing or is about to begin. */
  async work<T>(doing: string, ask: (text: string) => Promise<T>): Promise<T> {
    await this.caughtUp();
    this.solver.cancel();
    return this.awaited(doing, ask(this.text));
  }

  /** The text may change again while it is being read. */
  private async caughtUp(): Promise<void> {
    for (let seen; seen !== this.inspected; ) await (seen = this.inspected);
  }

  private async awaited<T>(doing: string, work: Promise<T>): Promise<T> {
    const [stop, version] = [element("stop", HTMLButtonElement), this.version];
    this.jobs++;
    // Most answers come before anyone could read that one is on its way.
    const announce = setTimeout(() => {
      stop.hidden = false;
      say(doing, "busy");
    }, 120);
    try {
      const answer = await work;
      if (version !== this.version) throw new Cancelled();
      return answer;
    } finally {
      clearTimeout(announce);
      stop.hidden = true;
    }
  }

  /** Several boards take turns in one place, so that a tap always means the same cell. */
  present({ drawings, notes, status }: Pick<Answer, "drawings" | "notes" | "status">, tone?: Tone): void {
    const [first, second] = drawings;
    if (first) this.view.show(first);
    const named = drawings.map((drawing, index) => [drawing.caption ?? String(index + 1), drawing] as [string, typeof drawing]);
    part("alternatives").replaceChildren(...(first && second ? [choices("Board", named, first, (drawing) => this.view.show(drawing))] : []));
    say(notes[0] ?? "", tone ?? TONES[status] ?? "", notes.slice(1));
  }

  private adopt(board: Workpiece | undefined): void {
    if (board && Boolean(board.position) !== document.body.classList.contains("game")) {
      this.setMode(document.body.classList.toggle("game") ? "show" : "solve");
    }
    this.board = board;
    if (board) {
      this.view.setTargets(board.targets);
      if (board.view.drawings[0]) this.view.show(board.view.drawings[0]);
      this.view.suitNight(board, board.position ? undefined : board.view.drawings[0]);
      part("rules").replaceChildren(...rulesInWords(board));
      part("unread-choice").hidden = !board.has_unread;
      if (!board.has_unread) field("ignore-unread").checked = false;
      const caption = `${board.title ?? board.heading.name}, ${board.rows} × ${board.columns}`;
      if (caption !== this.documents.current.caption) this.documents.update({ caption });
      showSettings(this, board);
    } else {
      this.view.frame.classList.add("stale");
    }
    this.toolbox.offer(board);
  }

  private solve(text: string): Promise<Answer> {
    return this.solver.ask(this.mode === "candidates" ? this.mode : "solve", text, {});
  }

  private async follow(board: Workpiece, solving: Promise<Answer> | undefined): Promise<void> {
    const mode = this.mode;
    if (board.position && mode === "show") return this.present({ ...board.view, status: "" });
    const answer = await this.awaited("Solving…", solving ?? this.solve(this.text));
    // The unsolved board marks no differences.
    const notes = answer.notes.map((note) => note.replace("These two differ where marked.", "Press Solution to see where two differ."));
    this.present(mode === "show" && answer.status !== "none" ? { ...answer, notes, drawings: [] } : answer);
    if (answer.status !== "unique") return;
    const [version, jobs] = [this.version, this.jobs];
    await new Promise((resolve) => setTimeout(resolve, GRADING_DELAY_MILLISECONDS));
    if (version !== this.version || jobs !== this.jobs) return;
    const graded = await this.solver.ask("explain", this.text, { steps: 0, milliseconds: 10_000 }).catch(() => undefined);
    if (version === this.version) part("grade").textContent = graded?.result.difficulty?.grade ?? "";
  }
}
