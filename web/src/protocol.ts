// The requests that the library answers; `src/playground/` is the other side.

/** In the pixels of a drawing, where a cell is 40 wide. */
export type Spot = [x: number, y: number];

export interface Drawing {
  elements: string;
  area: [left: number, top: number, right: number, bottom: number];
  caption: string | null;
}

/** A place that can be pointed at. */
export interface Target {
  id: string;
  kind: "cell" | "edge" | "link" | "vertex" | "side" | "hole" | "margin";
  name: string;
  at: Spot;
  outline?: Spot[];
  /** Whether the setter has written in its top left corner. */
  has_corner?: boolean;
  ends?: [string, string];
  strokes?: Spot[][];
}

export interface Heading {
  name: string;
  lead: string[];
}

interface Described {
  title: string | null;
  author: string | null;
  heading: Heading;
  rules: string[];
  targets: Target[];
}

export interface Key {
  label: string;
  look: "blank" | "text" | { fill: string | null } | { sprite: string };
}

export interface Layer {
  name: string;
  input: "value" | "toggle" | "line" | "segment" | "wall" | "single";
  places: string[];
  /** The cells that a packing may leave out. */
  optional: string[];
  keys: Key[];
  range: [number, number] | null;
  /** What a place that is left empty holds. */
  blank: string | null;
  givens: Record<string, string>;
  answer?: Record<string, string>;
}

export interface Playable extends Described {
  drawing: Drawing;
  pieces: Drawing[];
  layers: Layer[];
}

/** By the name of each layer. */
export type Work = Record<string, { values: Record<string, string>; candidates: Record<string, string[]>; blank: string | null }>;

export interface Stage {
  words: string;
  places: string[];
  effects?: string[];
  is_mistake?: boolean;
  /** In the last stage of a hint that only rules values out, what it leaves. */
  pencil_marks?: { layer: string; place: string; labels: string[] }[];
}

export interface Judgement extends Stage {
  status: "solved" | "broken" | "unfinished";
  drawing?: Drawing | null;
}

export interface Move {
  name: string;
  /** What tells it from the other moves on the same places. */
  label: string;
  /** The groups of places that are tapped, one group after another. */
  places: string[][];
  /** Other places at which one tap makes it. */
  shortcuts: string[];
}

export interface Position {
  players: [string, string];
  mover: number | null;
  moves: Move[];
}

export interface Range {
  from: number;
  to: number;
}

export interface View {
  drawings: Drawing[];
  pieces: Drawing[];
  notes: string[];
}

/** The reply to a request that the command has too. */
export interface Answer extends View {
  status: string;
  /** Whether the command's exit status would be 0. */
  is_done: boolean;
  /** The last line that the command prints as JSON. */
  result: { difficulty?: { grade: string } | null; puz?: string };
  /** The lines before it. */
  earlier: Answer["result"][];
  /** The file or the link that was made. */
  text?: string;
  svg: string | null;
}

/** What every request is sent with. */
export interface Options {
  files: [name: string, text: string][];
  ignore_unread?: boolean;
}

export interface MarkKind {
  name: string;
  sentence: string;
  values: string[];
  takes_margin: boolean;
  takes_groups: boolean;
  is_own: boolean;
}

export interface Mark {
  name: string;
  values: string;
  groups: string[][];
  /** Where its statement starts. */
  statement: number;
}

export interface Workpiece extends Described {
  view: View;
  rows: number;
  columns: number;
  /** The user's own files that it uses. */
  files: string[];
  has_unread: boolean;
  position: Position | null;
  /** Each place that takes a clue, with the one that it has. */
  clues: Record<string, string>;
  keys: string[];
  has_regions: boolean;
  has_holes: boolean;
  has_pieces: boolean;
  pieces: (number | null)[];
  palette: MarkKind[];
  marks: Mark[];
  parameters: { name: string; sentence: string; default: string; value: string }[];
}

export interface Problem extends Range {
  message: string;
  hint: string | null;
}

export interface Genre {
  name: string;
  description: string;
  family: string;
  aliases: string[];
}

export interface Edit {
  text: string;
}

interface Size {
  rows: number;
  columns: number;
}

/** The actions that change the text, and what each takes. */
export interface Edits {
  resize: Size;
  "set-about": { setting: "title" | "author"; value: string };
  "set-parameter": { setting: string; value: string };
  "set-clue": { place: string; token: string };
  "set-region": { places: string[] };
  "toggle-holes": { places: string[] };
  "add-piece": { places: string[] };
  "add-mark": { mark: string; values: string; drags: string[][]; replaces?: number };
  remove: { statement: number };
  play: { moves?: string[]; undo?: number; computer?: boolean; thinking_milliseconds?: number; strength?: number; seed?: number };
}

/** For each action: what it takes beside the text, and what it gives. */
export type Actions = { [Action in keyof Edits]: [Edits[Action], Edit] } & {
  inspect: [{ milliseconds?: number }, { problems: Problem[]; board: Workpiece | null }];
  complete: [{ offset: number }, Range & { options: { word: string; documentation: string }[] }];
  hover: [{ offset: number }, Partial<Range> & { documentation?: string }];
  choices: [object, { genres: Genre[]; grids: string[] }];
  new: [Size & { genres: string[]; grid: string }, Edit];
  import: [{ name: string; bytes?: Uint8Array; options?: { rules?: string } }, Edit & { warnings: string[] }];
  "without-solution": [object, Edit];
  "sample-mark": [{ mark: string }, { drawing: Drawing | null }];
  playable: [object, Playable];
  "check-work": [{ layers: Work }, Judgement];
  "hint-work": [{ layers: Work }, { stages: Stage[] }];
  generate: [{ seed: number; count: number; milliseconds: number; size?: [number, number]; difficulty?: string; symmetry?: string; marks?: string[]; keep?: string[] }, Answer];
  show: [{ svg?: boolean }, Answer];
  solve: [{ svg?: boolean }, Answer];
  candidates: [{ svg?: boolean }, Answer];
  explain: [{ steps: number; milliseconds?: number }, Answer];
  count: [{ up_to_symmetry: boolean }, Answer];
  check: [object, Answer];
  minimize: [object, Answer];
  convert: [{ to: string }, Answer];
};

export type Request = { action: keyof Actions; text: string; options?: Partial<Options>; bytes?: Uint8Array };
export type Reply = { error?: string; crashed?: boolean; needs_second_part?: boolean };
