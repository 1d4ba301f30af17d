// The tools that a board's rules call for.
import type { Gestures } from "../../assets/player/board.js";
import { button, choices, make, thumbnail } from "../../assets/player/elements.js";
import { clueTool } from "./clues";
import { markTool } from "./marks";
import { moveTool } from "./moves";
import { attempt, part } from "./page";
import type { Target, Workpiece } from "./protocol";
import type { Studio } from "./studio";

/** It lasts while it is chosen, and is shown each new board. */
export interface Tool {
  controls: Node[];
  help: string;
  follow(board: Workpiece): Gestures;
}

export const ofKind = ({ targets }: Workpiece, ...kinds: Target["kind"][]): Target[] => targets.filter(({ kind }) => kinds.includes(kind));
export const idsOf = (targets: Target[]): string[] => targets.map(({ id }) => id);

/** Sends the places of each tap or drag. */
function dragTool(studio: Studio, action: "set-region" | "toggle-holes" | "add-piece", help: string, kinds: Target["kind"][]): Tool {
  const send = (targets: Target[]): void => {
    studio.view.mark("chosen", []);
    if (targets.length > 0) void attempt(() => studio.edit(action, { places: idsOf(targets) }));
  };
  const follow = (board: Workpiece): Gestures => {
    const taps = ofKind(board, ...kinds);
    studio.view.mark("spare", idsOf(taps.filter(({ kind }) => kind === "hole")));
    return {
      taps,
      drags: taps.filter(({ outline }) => outline),
      tapped: (target) => send(target ? [target] : []),
      dragging: (trail) => studio.view.mark("chosen", idsOf(trail)),
      dragged: send,
    };
  };
  return { controls: [], help, follow };
}

const TOOLS: [name: string, fits: (board: Workpiece) => boolean, make: (studio: Studio) => Tool][] = [
  ["Moves", (board) => board.position !== null, (studio) => moveTool(studio.view, (move) => void attempt(() => studio.edit("play", { moves: [move] })))],
  ["Clues", (board) => Object.keys(board.clues).length > 0, clueTool],
  ["Marks", (board) => board.palette.length > 0, markTool],
  [
    "Regions",
    (board) => board.has_regions,
    (studio) => dragTool(studio, "set-region", "Drag over cells to make them a region. Tap a border to take it away.", ["cell", "edge", "link"]),
  ],
  ["Pieces", (board) => board.has_pieces, (studio) => dragTool(studio, "add-piece", "Drag over cells to make a loose piece of that shape.", ["cell"])],
  ["Holes", (board) => board.has_holes, (studio) => dragTool(studio, "toggle-holes", "Tap a cell to make it a hole, or a hole to fill it.", ["cell", "hole"])],
];

export class Toolbox {
  private chosen: { name: string; tool: Tool } | undefined;
  private names = "";

  constructor(private readonly studio: Studio) {}

  offer(board: Workpiece | undefined): void {
    const view = this.studio.view;
    if (!board) return view.listen();
    const names = TOOLS.filter(([, fits]) => fits(board)).map(([name]) => name);
    const key = `${this.studio.documents.current.id} ${names.join(" ")}`;
    if (key !== this.names) {
      const isSame = this.names.split(" ")[0] === this.studio.documents.current.id;
      const name = (isSame ? names.find((it) => it === this.chosen?.name) : undefined) ?? names[0] ?? "";
      this.names = key;
      part("tools").replaceChildren(choices("Tool", names.map((it): [string, string] => [it, it]), name, (it) => this.take(it)));
      this.take(name);
    }
    this.listen();
    const pieces = board.view.pieces.map((piece, index) => {
      const statement = board.pieces[index] ?? undefined;
      const remove = statement === undefined ? [] : [button("Remove", () => attempt(() => this.studio.edit("remove", { statement })), { ariaLabel: `Remove ${piece.caption}` })];
      return make("figure", {}, thumbnail(piece), `${piece.caption} `, ...remove);
    });
    part("pieces").replaceChildren(...pieces);
  }

  private take(name: string): void {
    const tool = TOOLS.find(([it]) => it === name)?.[2](this.studio);
    this.chosen = tool && { name, tool };
    for (const kind of ["chosen", "spare", "offer", "cursor"]) this.studio.view.mark(kind, []);
    part("tool").replaceChildren(...(tool ? [...tool.controls, make("p", { className: "help" }, tool.help)] : []));
    this.listen();
  }

  private listen(): void {
    const { board, view } = this.studio;
    view.listen(board && this.chosen?.tool.follow(board));
  }
}
