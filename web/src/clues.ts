// The tool that sets clues, wherever the rules take them.
import { SPELLING_MILLISECONDS } from "../../assets/player/board.js";
import { button, make } from "../../assets/player/elements.js";
import { attempt, messageOf, say } from "./page";
import type { Workpiece } from "./protocol";
import type { Studio } from "./studio";
import type { Tool } from "./toolbox";

export function clueTool(studio: Studio): Tool {
  const input = make("input", { id: "clue", size: 8, autocomplete: "off", autocapitalize: "off", disabled: true });
  const keys = make("div", { className: "keys" });
  let place: string | undefined;
  /** What has been typed at this place, which may be only the start of a clue. */
  let typed = { text: "", time: 0, isClue: true };
  let typing = Promise.resolve();

  const choose = (id: string | undefined): void => {
    [place, typed] = [id, { text: "", time: 0, isClue: true }];
    [input.value, input.disabled] = [studio.board?.clues[id ?? ""] ?? "", id === undefined];
    studio.view.mark("chosen", id === undefined ? [] : [id]);
  };
  const set = (at: string, token: string): Promise<void> => studio.edit("set-clue", { place: at, token });
  const erase = (): void => {
    const at = place;
    [typed, input.value] = [{ text: "", time: 0, isClue: true }, ""];
    if (at !== undefined) typing = typing.then(() => attempt(() => set(at, "")));
  };
  const press = (key: string): void => {
    const [at, own, time] = [place, typed, performance.now()];
    if (at === undefined) return;
    typing = typing.then(async () => {
      const longer = own.text + key;
      const tokens = own.isClue && time - own.time > SPELLING_MILLISECONDS ? [key, longer] : [longer, key];
      let refusal: unknown;
      own.time = time;
      for (const token of new Set(tokens)) {
        refusal = await set(at, token).catch((error: unknown) => error);
        if (refusal !== undefined) continue;
        Object.assign(own, { text: token, isClue: true });
        break;
      }
      if (refusal !== undefined) {
        const mayGoOn = studio.board?.keys.some((it) => it.includes(key)) ?? false;
        Object.assign(own, { text: mayGoOn ? longer : "", isClue: !mayGoOn });
        say(messageOf(refusal), mayGoOn ? "doubt" : "bad");
      }
      if (own === typed) input.value = own.text || (studio.board?.clues[at] ?? "");
    });
  };
  input.addEventListener("input", () => {
    const at = place;
    if (at !== undefined) void attempt(() => set(at, input.value.trim()));
  });

  const follow = (board: Workpiece): ReturnType<Tool["follow"]> => {
    if (keys.dataset.keys !== board.keys.join(" ")) {
      keys.dataset.keys = board.keys.join(" ");
      keys.replaceChildren(...board.keys.map((key) => button(key, () => press(key))), button("⌫", erase, { ariaLabel: "Erase" }));
    }
    if (place !== undefined && !(place in board.clues)) choose(undefined);
    if (place !== undefined && typed.isClue && document.activeElement !== input) input.value = board.clues[place] ?? "";
    const taps = board.targets.filter(({ id }) => id in board.clues);
    studio.view.mark("spare", taps.filter(({ kind, id }) => kind === "side" && !board.clues[id]).map(({ id }) => id));
    studio.view.mark("chosen", place === undefined ? [] : [place]);
    return {
      taps,
      tapped: (target) => choose(target?.id),
      moved: ({ id }) => choose(id),
      pressed({ key, ctrlKey, metaKey, altKey }) {
        if (key === "Backspace" || key === "Delete") erase();
        else if ((ctrlKey && !altKey) || metaKey || !/^\S$/u.test(key)) return false;
        else press(key);
        return true;
      },
    };
  };
  return { controls: [keys, make("label", {}, "Clue ", input)], help: "Choose a place, and type its clue.", follow };
}
