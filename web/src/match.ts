// A game against the engine, or between two people.
import { button, make, onUndoKeys } from "../../assets/player/elements.js";
import { Table, progressKey } from "../../assets/player/player.js";
import { Cancelled, type Engine } from "./engine";
import { moveTool } from "./moves";
import { messageOf } from "./page";
import type { Edits, Workpiece } from "./protocol";

/** Each level's name, on how many moves in ten the engine thinks, and for how long. */
const LEVELS = [["Beginner", 4, 50], ["Casual", 8, 200], ["Strong", 10, 700], ["Strongest", 10, 3000]] as const;

export class Match {
  private readonly table: Table;
  private readonly side: HTMLSelectElement;
  private readonly level = make("select", {}, ...LEVELS.map(([name]) => new Option(name)));
  private readonly undoButton = button("Undo", () => this.undo());
  private readonly tool;
  /** The text at the start of each of a person's turns, and then as it is now. */
  private history: string[];
  /** Counts the changes, so that a late move in an older position is dropped. */
  private version = 0;
  private mover: number | null = null;
  /** Whether the person to move has moved already in this turn. */
  private isMidTurn = false;

  constructor(private readonly engine: Engine, private readonly start: string, board: Workpiece) {
    this.table = new Table(board, progressKey(start));
    this.tool = moveTool(this.table.view, (move) => this.go({ moves: [move] }, true));
    const players = board.position?.players ?? [];
    this.side = make("select", {}, ...players.map((name) => new Option(name)), new Option("both sides"));
    const saved = this.table.load() as { history?: string[]; side?: number; level?: number };
    [this.history, this.side.selectedIndex, this.level.selectedIndex] = [saved.history ?? [start], saved.side ?? board.position?.mover ?? 0, saved.level ?? 2];
    for (const menu of [this.side, this.level]) menu.addEventListener("change", () => this.go());
    const restart = (): void => {
      this.history = [this.start];
      this.go();
    };
    this.table.controls.append(
      ...this.tool.controls,
      make("div", { className: "toolbar" }, button("New game", restart), this.undoButton),
      make("label", {}, "You play ", this.side),
      make("label", {}, "The engine is ", this.level),
      make("p", { className: "help" }, this.tool.help),
    );
    onUndoKeys(() => this.undo());
    this.go();
  }

  private undo(): void {
    if (this.history.length < 2) return;
    this.history.pop();
    this.go();
  }

  /** Makes a move if there is one, and goes on until it is a person's turn. */
  private go(move?: Edits["play"], isPersons = false): void {
    const [version, { view }] = [++this.version, this.table];
    this.engine.cancel();
    view.listen();
    // While the engine thinks, the board is up to date.
    view.frame.ariaBusy = String(!move || isPersons);
    const run = async (): Promise<void> => {
      let text = this.history.at(-1) ?? this.start;
      if (move) text = (await this.engine.ask("play", text, move)).text;
      const { board, problems } = await this.engine.ask("inspect", text, {});
      if (version !== this.version) return;
      if (!board?.position) throw new Error(problems[0]?.message);
      // A turn is all the moves that a person makes in a row, with the engine's answer.
      this.history = [...this.history.slice(0, isPersons && !this.isMidTurn ? undefined : -1), text];
      [this.isMidTurn, this.mover] = [isPersons && board.position.mover === this.mover, board.position.mover];
      this.table.save({ history: this.history, side: this.side.selectedIndex, level: this.level.selectedIndex });
      this.undoButton.disabled = this.history.length < 2;
      view.setTargets(board.targets);
      if (board.view.drawings[0]) view.show(board.view.drawings[0]);
      const isEngines = board.position.mover === 1 - this.side.selectedIndex;
      this.table.say(isEngines ? "The engine is thinking…" : board.view.notes.join("\n"), isEngines ? "busy" : "");
      view.listen(this.tool.follow(isEngines ? { ...board, position: null } : board));
      const [, strength, thinking_milliseconds] = LEVELS[this.level.selectedIndex] ?? LEVELS[0];
      if (isEngines) this.go({ computer: true, strength, thinking_milliseconds, seed: Math.floor(Math.random() * 1e9) });
    };
    run()
      .catch((error: unknown) => error instanceof Cancelled || this.table.say(messageOf(error), "bad"))
      .finally(() => version === this.version && (view.frame.ariaBusy = "false"));
  }
}
