// Starts the player, on the puzzle or the game in the page's address.
import { make } from "../../assets/player/elements.js";
import { Player, progressKey } from "../../assets/player/player.js";
import { Engine } from "./engine";
import { Library } from "./library";
import { sharedIn } from "./links";
import { Match } from "./match";
import { messageOf } from "./page";

async function start(): Promise<void> {
  const [library, shared] = await Promise.all([Library.load(), sharedIn(location.href)]);
  if (!shared) throw new Error("This link holds no puzzle. Ask for it again.");
  const { text, files } = shared;
  const engine = new Engine(library, () => ({ files }));
  const { board } = await engine.ask("inspect", text, {});
  if (board?.position) return void new Match(engine, text, board);
  let hinter: Engine | undefined;
  new Player(
    await engine.ask("playable", text, {}),
    {
      check: (layers) => engine.ask("check-work", text, { layers }, "newest"),
      async hint(layers) {
        hinter ??= new Engine(library, () => ({ files }));
        hinter.cancel();
        return (await hinter.ask("hint-work", text, { layers })).stages;
      },
    },
    progressKey(text),
  );
}

addEventListener("hashchange", () => location.reload());
start()
  .catch((error: unknown) => document.body.append(make("p", { id: "damage", className: "bad", role: "alert" }, messageOf(error))))
  .finally(() => document.getElementById("loading")?.remove());
