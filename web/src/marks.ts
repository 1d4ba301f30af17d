// The tool that adds, changes and removes marks, with a palette of the kinds that the rules offer.
import { button, make, plain, thumbnail } from "../../assets/player/elements.js";
import { attempt, say, whenSeen } from "./page";
import type { Mark, MarkKind, Workpiece } from "./protocol";
import type { Studio } from "./studio";
import { idsOf, ofKind, type Tool } from "./toolbox";

/** Pictures are drawn again only when the setter pauses, as the board waits for each. */
const REDRAWING_DELAY_MILLISECONDS = 500;

const spoken = (name: string): string => name.replaceAll("_", " ");

export function markTool(studio: Studio): Tool {
  const palette = make("div", { id: "palette", role: "group", ariaLabel: "Kind of mark" });
  const filter = make("input", { type: "search", placeholder: "Find a mark", ariaLabel: "Find a mark" });
  const sentence = make("p");
  const values = make("input", { id: "values", size: 6, autocomplete: "off" });
  const valuesLabel = make("label");
  const remove = button("Remove", () => removeSelected(), { hidden: true });
  let kind: MarkKind | undefined;
  /** The cells of the selected mark, by which it is found again after an edit. */
  let selected = "";
  /** The first drag of a mark that needs two. */
  let earlier: string[][] = [];

  /** The pictures that the text may change: those of the setter's own marks, and those that a fault kept from being drawn. */
  const unsettled = new Map<string, () => Promise<void>>();
  let redrawing: ReturnType<typeof setTimeout> | undefined;

  const signature = ({ name, groups }: Mark): string => JSON.stringify([name, groups]);
  const current = (wanted = selected): Mark | undefined => studio.board?.marks.find((mark) => signature(mark) === wanted);
  /** An edit that is still under way may move the selected mark's statement. */
  const forSelected = <T>(details: (mark: Mark) => T): (() => T | undefined) => {
    const wanted = selected;
    return () => {
      const mark = current(wanted);
      return mark && details(mark);
    };
  };
  const select = (mark: Mark | undefined): void => {
    [selected, earlier, remove.hidden] = [mark ? signature(mark) : "", [], !mark];
    studio.view.mark("chosen", mark?.groups.flat() ?? []);
    if (!mark) return;
    values.value = mark.values;
    choose(studio.board?.palette.find(({ name }) => name === mark.name));
  };
  const choose = (chosen: MarkKind | undefined): void => {
    kind = chosen;
    for (const other of palette.querySelectorAll("button")) other.ariaPressed = String(other.name === kind?.name);
    sentence.textContent = plain(kind?.sentence ?? "");
    valuesLabel.replaceChildren(`${kind?.values.map(spoken).join(", ")} `, values);
    valuesLabel.hidden = !kind?.values.length;
    if (studio.board) studio.view.listen(gestures(studio.board));
  };
  const removeSelected = (): void => {
    void attempt(() => studio.edit("remove", forSelected(({ statement }) => ({ statement }))));
    select(undefined);
  };
  const add = (cells: string[]): Promise<void> =>
    attempt(async () => {
      const [drags, own, typed] = [[...earlier, cells], kind, values.value];
      select(undefined);
      if (!own) return;
      try {
        await studio.edit("add-mark", { mark: own.name, values: own.values.length > 0 ? typed : "", drags });
        // The setter may have gone on in the meantime.
        if (kind === own && !selected && values.value === typed) select(studio.board?.marks.findLast(({ name }) => name === own.name));
      } catch (refusal) {
        if (!own.takes_groups || drags.length > 1) throw refusal;
        earlier = drags;
        studio.view.mark("chosen", cells);
        say("Now drag over the other group of cells.");
      }
    });
  const change = (): void => {
    const typed = values.value;
    void attempt(() => studio.edit("add-mark", forSelected((mark) => ({ mark: mark.name, values: typed, drags: mark.groups, replaces: mark.statement }))));
  };
  values.addEventListener("change", change);
  filter.addEventListener("input", () => {
    for (const entry of palette.querySelectorAll("button")) entry.hidden = !`${entry.textContent} ${entry.title}`.toLowerCase().includes(filter.value.toLowerCase());
  });

  const gestures = (board: Workpiece): ReturnType<Tool["follow"]> => {
    const cells = kind?.takes_margin ? ofKind(board, "cell", "margin") : ofKind(board, "cell");
    studio.view.mark("spare", idsOf(cells.filter((cell) => cell.kind === "margin")));
    // A mark outside the grid can be selected whatever kind is chosen.
    const marked = new Set(board.marks.flatMap(({ groups }) => groups.flat()));
    return {
      taps: [...new Set([...cells, ...ofKind(board, "margin").filter(({ id }) => marked.has(id))])],
      drags: cells,
      tapped(target) {
        // Taps go round the marks on a cell, and on a bare cell they add one.
        const here = board.marks.filter(({ groups }) => target && groups.flat().includes(target.id));
        const next = here[here.findIndex((mark) => signature(mark) === selected) + 1];
        if (target && (earlier.length > 0 || here.length === 0)) void add([target.id]);
        else select(next);
      },
      dragging: (trail) => studio.view.mark("chosen", [...earlier.flat(), ...idsOf(trail)]),
      dragged: (trail) => void add(idsOf(trail)),
      pressed({ key, ctrlKey, metaKey }) {
        if (key === "Backspace" || key === "Delete") removeSelected();
        else if (/^\d$/.test(key) && !ctrlKey && !metaKey && !valuesLabel.hidden) {
          values.value = key;
          values.focus();
        } else return false;
        return true;
      },
    };
  };
  const entry = (own: MarkKind): HTMLElement => {
    const picture = make("span", { className: "picture" });
    const press = (): void => {
      select(undefined);
      values.value = "";
      choose(own);
    };
    const draw = async (): Promise<void> => {
      if (own.is_own || studio.fault !== undefined) unsettled.set(own.name, draw);
      else unsettled.delete(own.name);
      if (studio.fault !== undefined) return;
      const { drawing } = await studio.reader.ask("sample-mark", studio.text, { mark: own.name }, "spare").catch(() => ({ drawing: null }));
      if (drawing) picture.replaceChildren(thumbnail(drawing));
    };
    whenSeen(picture, draw);
    return button(make("span", {}, picture, spoken(own.name)), press, { name: own.name, title: own.sentence });
  };
  const follow = (board: Workpiece): ReturnType<Tool["follow"]> => {
    if (palette.dataset.kinds !== JSON.stringify(board.palette)) {
      palette.dataset.kinds = JSON.stringify(board.palette);
      // The setter's own marks come first, and then those that are on the board.
      const rank = ({ name, is_own }: MarkKind): number => (is_own ? 0 : board.marks.some((mark) => mark.name === name) ? 1 : 2);
      const isLong = board.palette.length > 8;
      const kinds = board.palette.toSorted((one, other) => rank(one) - rank(other) || (isLong ? one.name.localeCompare(other.name) : 0));
      const known = [...palette.querySelectorAll("button")].map(({ name }) => name);
      unsettled.clear();
      palette.replaceChildren(...kinds.map(entry));
      filter.value = "";
      filter.hidden = !isLong;
      // A mark that has just been declared is the one that is wanted.
      choose(kinds.find(({ name, is_own }) => is_own && !known.includes(name)) ?? kinds.find(({ name }) => name === kind?.name) ?? kinds[0]);
    }
    clearTimeout(redrawing);
    redrawing = setTimeout(() => unsettled.forEach((draw) => void draw()), REDRAWING_DELAY_MILLISECONDS);
    if (selected && !current()) select(undefined);
    return gestures(board);
  };
  return {
    controls: [filter, palette, sentence, make("div", { className: "toolbar" }, valuesLabel, remove)],
    help: "Drag over cells to add a mark. Tap a mark to change or remove it.",
    follow,
  };
}
