// What most visitors do. The functions that this runs make the first part of the library, and nothing else depends on it.
/** @import { Actions, Playable, Work } from "./src/protocol" */

/** @typedef {<A extends keyof Actions>(action: A, text: string, details: Actions[A][0]) => Partial<Actions[A][1]>} Ask */

/** Every example is drawn, and all but the games are solved. These are also graded, played, and changed with each tool. */
const EDITED = ["parity", "sudoku", "kakuro", "slitherlink", "star-battle", "nonogram", "nurikabe", "masyu", "shikaku"];
/** These are graded too. Between them they reach nearly all the code that grading every example would, which takes minutes. */
const GRADED = ["return-home", "galaxies", "cojun", "hasu-no-mura", "kenken", "aho-ni-narikire", "sudoku-16", "litherslink", "mr-ok-and-mr-no", "snake-egg", "killer"];
/** A request has a limit, as the page's have, but one that is never reached, so that every build makes the same parts. */
const UNHURRIED = { milliseconds: 600_000 };
/** Each is typed, a few keys at a time, under a sudoku. */
const TYPED = [
  'rule "The corner is large" r1c1.digit + r2c2.digit > 4 // A comment',
  'mark hill(line)\n  rule "A hill" every a, b in pairs(line): a.digit < b.digit\n  draw line green\nhill: r1c1 r1c2',
  "cage 7: r1c1 r1c2",
  "use nurikabe",
  "clues {\n  1 . x .\n}",
];

/** @type {(ask: Ask, text: string, isGraded?: boolean) => void} */
function follow(ask, text, isGraded = true) {
  if (ask("inspect", text, UNHURRIED).board?.position) return;
  if (ask("solve", text, {}).status === "unique" && isGraded) ask("explain", text, { steps: 0, ...UNHURRIED });
}

/** @type {(playable: Partial<Playable>, count: number) => Work} */
function guesses({ layers = [] }, count) {
  const work = layers.map(({ name, places, keys, blank, givens }) => {
    const [label = "1", pencilled = ""] = [keys.at(-1)?.label, places[count]];
    const values = { ...Object.fromEntries(places.slice(0, count).map((id) => [id, label])), ...givens };
    return [name, { values, candidates: count > 0 ? { [pencilled]: [label] } : {}, blank }];
  });
  return Object.fromEntries(work);
}

/** @type {(ask: Ask, text: string) => void} */
function play(ask, text) {
  const playable = ask("playable", ask("without-solution", text, {}).text ?? text, {});
  for (const count of [0, 4, 1000]) ask("check-work", text, { layers: guesses(playable, count) });
  for (const count of [0, 4]) ask("hint-work", text, { layers: guesses(playable, count) });
  // A solution is that of the command's JSON: a row of values for each row of cells.
  const [{ digit } = {}] = /** @type {{ solutions?: { digit?: unknown[][] }[] }} */ (ask("solve", text, {}).result).solutions ?? [];
  const values = Object.fromEntries(playable.layers?.[0]?.places.map((id, index) => [id, String(digit?.flat()[index])]) ?? []);
  if (digit) ask("check-work", text, { layers: { digit: { values, candidates: {}, blank: null } } });
}

/** @type {(ask: Ask, text: string) => void} */
function edit(ask, text) {
  const { board } = ask("inspect", text, {});
  if (!board) throw new Error(`the rehearsal has no board for:\n${text}`);
  const places = board.targets.slice(0, 2).map(({ id }) => id);
  const clues = Object.entries(board.clues);
  const [[given = ""] = [], [open = ""] = []] = [clues.find(([, token]) => token), clues.find(([, token]) => !token)];
  const edits = [
    ask("set-clue", text, { place: given, token: "" }),
    ...["1", "2", "x"].map((token) => ask("set-clue", text, { place: open, token })),
    ask("add-mark", text, { mark: "cage", values: "7", drags: [places] }),
    ask("remove", text, { statement: board.marks[0]?.statement ?? 0 }),
  ];
  for (const { text: changed } of edits) if (changed) follow(ask, changed);
  const others = [
    .../** @type {const} */ (["set-region", "toggle-holes", "add-piece"]).map((action) => ask(action, text, { places })),
    ask("resize", text, { rows: 4, columns: 4 }),
    ask("set-about", text, { setting: "title", value: "A title" }),
    ask("set-parameter", text, { setting: board.parameters[0]?.name ?? "", value: "1" }),
  ];
  for (const { text: changed } of others) if (changed) ask("inspect", changed, {});
  ask("explain", text, { steps: 3 });
  ask("candidates", text, {});
}

/**
 * @param {(request: object) => object} answer
 * @param {{ name: string, text: string }[]} examples
 */
export function rehearse(answer, examples) {
  /** @type {Ask} */
  const ask = (action, text, details) => answer({ ...details, action, text, options: { files: [["mine.puz", ""]], ignore_unread: false } });
  const missing = [...EDITED, ...GRADED].find((name) => !examples.some((example) => example.name === name));
  if (missing) throw new Error(`the rehearsal names the example ${missing}, and there is none`);
  for (const { name, text } of examples) {
    follow(ask, text, EDITED.includes(name) || GRADED.includes(name));
    if (!EDITED.includes(name)) continue;
    play(ask, text);
    edit(ask, text);
  }

  ask("choices", "", {});
  for (const genre of ["sudoku", "star-battle", "slitherlink", "nurikabe"]) follow(ask, ask("new", "", { genres: [genre], grid: "squares", rows: 6, columns: 6 }).text ?? "");
  const empty = "use sudoku\ngrid 4 x 4\n";
  for (const { name } of ask("inspect", empty, {}).board?.palette ?? []) ask("sample-mark", empty, { mark: name });
  for (const typed of TYPED) {
    for (let length = typed.length; length > 0; length -= 3) {
      const text = empty + typed.slice(0, length);
      follow(ask, text);
      ask("complete", text, { offset: text.length, ...UNHURRIED });
      ask("hover", empty + typed, { offset: text.length, ...UNHURRIED });
    }
  }
}
