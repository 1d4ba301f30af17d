// Takes every example through the player: each puzzle is solved, and each game is played to its end.
import assert from "node:assert/strict";
import { readFile, readdir } from "node:fs/promises";
import { after, test } from "node:test";
import { dist, fragment, library, openSite, press, puz, says } from "./site.mjs";

const site = await openSite();
after(() => site.close());
const examples = JSON.parse(await readFile(new URL("examples.json", dist), "utf8"));

/** Runs in the page. Enters each layer's answer with the pointer and the keys. */
function enterAnswer({ layers, targets }) {
  const svg = document.querySelector("#board > svg");
  const byId = new Map(targets.map((target) => [target.id, target]));
  const point = (type, { at }) => {
    const { x, y } = new DOMPoint(...at).matrixTransform(svg.getScreenCTM());
    svg.dispatchEvent(new PointerEvent(type, { clientX: x, clientY: y, isPrimary: true, bubbles: true }));
  };
  const tap = (target) => ["pointerdown", "pointerup"].forEach((type) => point(type, target));
  const press = (selector, name) => [...document.querySelectorAll(selector)].find((it) => (it.ariaLabel ?? it.textContent) === name)?.click();
  for (const { name, input, answer, blank, givens, keys, range, optional } of layers) {
    press('[aria-label="Layer"] button', name);
    const drawn = keys.map(({ label }) => label).filter((label) => label !== blank);
    for (const [id, label] of Object.entries(answer)) {
      const target = byId.get(id);
      if (id in givens || (label === blank && !optional.includes(id))) continue;
      if (input === "single") {
        const field = [...document.querySelectorAll("label")].find((it) => it.textContent.startsWith(`${name} = `)).lastChild;
        field.value = label;
        field.dispatchEvent(new Event("change"));
      } else if (input === "value" || range) {
        tap(target);
        for (const key of range ? label : [label]) press(".keys button", key);
      } else {
        // Two diagonals have one middle, so a tap goes a little along its line.
        const [[from, to] = [target.at, target.at]] = target.strokes ?? [];
        const along = { at: [0, 1].map((axis) => 0.62 * from[axis] + 0.38 * to[axis]) };
        const taps = input === "segment" ? target.ends.map((end) => byId.get(end)) : [along];
        for (let turn = 0; turn <= Math.max(0, drawn.indexOf(label)); turn++) taps.forEach(tap);
      }
    }
  }
}

/** The command writes no page for a puzzle with several solutions, so the walls come from its first solution. */
async function withFirstSolution(playable, text) {
  const [solution] = JSON.parse(await puz("solve - --format json", text)).solutions;
  const spots = new Map(playable.targets.map(({ id, at }) => [id, at]));
  const answered = (layer) => {
    assert.equal(layer.input, "wall", "only a tiling's solution can be read here");
    const partAt = (x, y) => solution[layer.name][Math.floor(y / 40)][Math.floor(x / 40)];
    const divides = ([x, y]) => partAt(x - 1, y - 1) !== partAt(x + 1, y + 1);
    return { ...layer, answer: Object.fromEntries(layer.places.filter((id) => divides(spots.get(id))).map((id) => [id, "yes"])) };
  };
  return { ...playable, layers: playable.layers.map(answered) };
}

/** Runs in the page. Taps a move's places, and then its button if the places leave a choice. */
function enterMove({ spots, label }) {
  const svg = document.querySelector("#board > svg");
  for (const spot of spots) {
    const { x, y } = new DOMPoint(...spot).matrixTransform(svg.getScreenCTM());
    for (const type of ["pointerdown", "pointerup"]) svg.dispatchEvent(new PointerEvent(type, { clientX: x, clientY: y, isPrimary: true }));
  }
  [...document.querySelectorAll(".controls button")].find((it) => it.textContent === label)?.click();
}

async function playOut(player, ask) {
  const shown = () => JSON.parse(Object.values(localStorage)[0] ?? "{}").history?.at(-1);
  await player.getByLabel("You play").selectOption("both sides");
  await player.locator('#board[aria-busy="false"]').waitFor();
  await says(player, /to move/);
  for (let turn = 0, seed = 1; turn < 500; turn++) {
    const text = await player.evaluate(shown);
    const { position, targets } = (await ask("inspect", text)).board;
    if (position.mover === null) return says(player, /win|won|draw/i);
    // Always the first move might go round in a circle.
    seed = (seed * 48271) % 2147483647;
    const { places, label } = position.moves[seed % position.moves.length];
    await player.evaluate(enterMove, { label, spots: places.flat().map((id) => targets.find((it) => it.id === id).at) });
    await player.waitForFunction((text) => JSON.parse(Object.values(localStorage)[0]).history.at(-1) !== text, text);
  }
  assert.fail("the game doesn't end");
}

test("the site has every example", async () => {
  const files = await readdir(new URL("../../examples", import.meta.url), { recursive: true });
  assert.deepEqual(examples.map(({ name }) => `${name}.puz`), files.filter((file) => file.endsWith(".puz")).sort());
});

test("every example is solved or played out through the player's own inputs", async (test) => {
  // The player runs in a frame. The page round it holds the library, so that the browser compiles that only once.
  const page = await site.page(test, "help/playground.html");
  await page.evaluate(() => history.replaceState(null, "", "/"));
  const ask = await library(page);
  const [failures, wanted] = [[], new RegExp(process.env.EXAMPLES ?? "")];
  for (const { name, text } of examples.filter(({ name }) => wanted.test(name))) {
    const writing = puz("convert - --to html --threads 1", text);
    await page.evaluate((src) => {
      localStorage.clear();
      document.body.replaceChildren(Object.assign(document.createElement("iframe"), { src, width: 1200, height: 800 }));
    }, `${site.address}play.html${fragment(text)}`);
    const player = await (await page.$("iframe")).contentFrame();
    try {
      await player.waitForFunction(() => document.getElementById("rules"));
      const data = /id="puzzle"[^>]*>(.*)<\/script>/.exec(await writing)?.[1];
      if (data === undefined && (await ask("inspect", text)).board.position) {
        await playOut(player, ask);
        continue;
      }
      await player.evaluate(enterAnswer, data ? JSON.parse(data) : await withFirstSolution(await ask("playable", text), text));
      await player.waitForFunction(() => document.getElementById("status").textContent === "Solved!").catch(async (error) => {
        await press(player, "Check");
        await says(player, /./);
        throw error;
      });
    } catch (error) {
      failures.push(`${name}: ${await player.locator("#status, #damage").allTextContents()} (${error.message.split("\n")[0]})`);
    }
  }
  assert.deepEqual(failures, []);
});
