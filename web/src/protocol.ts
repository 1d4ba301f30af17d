// The requests that the library answers; `src/playground/` is the other side.

export interface Cell {
  row: number;
  column: number;
}

export interface Range {
  from: number;
  to: number;
}

export interface View {
  svg?: string;
  notes: string[];
  result?: { status: string };
}

export interface Board {
  view: View;
  rows: number;
  columns: number;
  hexagons: boolean;
  title: string | null;
  /** Each as it is declared, such as `cage(total?, area)`. */
  marks: string[];
  game: { mover: number | null; players: string[]; stones: string[] } | null;
}

export interface Problem extends Range {
  message: string;
  hint: string | null;
}

interface Edit {
  text: string;
}

/** For each action: what it takes beside the text, and what it gives. */
export interface Actions {
  inspect: [object, { problems: Problem[]; board: Board | null }];
  complete: [{ offset: number }, Range & { options: { word: string; documentation: string }[] }];
  hover: [{ offset: number }, Partial<Range> & { documentation?: string }];
  describe: [object, { rules: string }];
  import: [{ name: string; bytes?: Uint8Array }, Edit & { warnings: string[] }];
  "set-clue": [Cell & { token: string }, Edit];
  "add-mark": [{ mark: string; cells: Cell[] }, Edit];
  move: [{ move?: string }, Edit];
  generate: [{ seed: number; milliseconds: number }, Edit];
  solve: [object, View];
  candidates: [object, View];
  hint: [{ steps: number }, View];
  count: [object, View];
}

export type Request = { action: keyof Actions; text: string; bytes?: Uint8Array };
export type Reply = { error?: string; crashed?: boolean };
