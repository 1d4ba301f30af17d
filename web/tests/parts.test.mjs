// The library's two parts: what the first is enough for, and how the second arrives.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { functionsOf, joined } from "../src/parts.js";
import { SECOND_PART, SMALL, UNIQUE, dist, fragment, openSite, press, puz, says, source, sourceFits, tap, type, write } from "./site.mjs";
/** @import { Page } from "playwright-core" */

const site = await openSite();
after(() => site.close());

const LINK = "https://puzz.link/p?nurikabe/3/3/j1j";
const NOT_LOADED = /could not be loaded. Your work is kept/;

const example = (/** @type {string} */ name) => readFile(new URL(`../../examples/${name}.puz`, import.meta.url), "utf8");
const cluesOf = (/** @type {string} */ text) => text.slice(text.indexOf("clues {"), text.indexOf("}"));
const secondParts = () => site.sent.filter((name) => name === SECOND_PART).length;

test("the parts join to the module that was built", async () => {
  const [first, second, whole] = await Promise.all(["puz.wasm", SECOND_PART, "../generated/puz_wasm_bg.wasm"].map((name) => readFile(new URL(name, dist))));
  const { bodies, replaced } = functionsOf(whole);
  const expected = replaced(bodies);
  // The name of the second part follows.
  assert.ok(Buffer.from(expected).equals(joined(first, second).subarray(0, expected.length)));
});

test("the first load is under 2 MB, and is enough to set a sudoku and to solve one", async (test) => {
  const { page, bytes } = await site.firstLoad(test);
  assert.ok(bytes < 2_000_000, `${bytes} bytes`);
  await page.goto(site.address + fragment(await example("sudoku")));
  await sourceFits(page, /parity/, false);
  await tap(page, 1, 2);
  await type(page, "5");
  await says(page, /No solution/);
  await press(page, "Undo");
  await page.locator("#grade:not(:empty)").waitFor();
  await press(page, "Play");
  await press(page, "Hint");
  await says(page, /Look at/);
  assert.equal(secondParts(), 0);
});

test("the second part is fetched once, when it is needed", async (test) => {
  const { page } = await site.firstLoad(test);
  assert.equal(secondParts(), 0);
  // The reader needs it here, and the solver next.
  await press(page, "Open", "header");
  await page.locator("#link").fill(LINK);
  await press(page, "Open", "#open");
  await sourceFits(page, /use nurikabe/);
  const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#export").selectOption("cnf")]);
  assert.match(await readFile(await download.path(), "utf8"), /^p cnf /m);
  assert.equal(secondParts(), 1);
});

test("without the second part the studio says so, keeps working, and tries again", async (test) => {
  const page = await site.page(test, fragment(UNIQUE));
  const failures = [(route) => route.abort(), (route) => route.fulfill({ status: 404 }), (route) => route.fulfill({ body: "<!doctype html>" })];
  for (const fail of failures) {
    await says(page, /One solution/);
    await page.route(`**/${SECOND_PART}`, fail, { times: 1 });
    await page.locator("#export").selectOption("line");
    await says(page, NOT_LOADED);
    assert.equal(await source(page), UNIQUE);
    await press(page, "Solution");
  }
  await page.locator("#export").selectOption("line");
  await page.locator("#exported[open]").waitFor();
  assert.equal(await page.locator("#exported-link").inputValue(), "1.....3..4.....2");
});

/** Each is a way to ask, where a refusal shows, and a check of the answer against the command's. */
const REQUESTS = {
  Count: {
    ask: (/** @type {Page} */ page) => press(page, "Count"),
    refusal: "#status",
    /** @param {Page} page */
    async check(page) {
      const { count } = JSON.parse(await puz("count - --format json", SMALL));
      await says(page, new RegExp(`^${count} solutions`));
    },
  },
  Generate: {
    /** @param {Page} page */
    async ask(page) {
      await press(page, "Generate");
      await page.getByLabel("Seed").fill("1");
      await press(page, "Generate", "#generate");
    },
    refusal: "#status",
    /** @param {Page} page */
    async check(page) {
      await sourceFits(page, /Made by puz/);
      assert.equal(cluesOf(await source(page)), cluesOf(await puz("generate - --seed 1 --threads 1", SMALL)));
    },
  },
  Open: {
    /** @param {Page} page */
    async ask(page) {
      await page.keyboard.press("Escape");
      await press(page, "Open", "header");
      await page.locator("#link").fill(LINK);
      await press(page, "Open", "#open");
    },
    refusal: "#open .refusal",
    /** @param {Page} page */
    async check(page) {
      await sourceFits(page, /use nurikabe/);
      assert.equal(await source(page), await puz("convert - --to puz", LINK));
    },
  },
};

for (const [name, { ask, refusal, check }] of Object.entries(REQUESTS)) {
  test(`${name} is refused without a connection, and gives the command's answer with one`, async (test) => {
    const page = await site.page(test, fragment(SMALL));
    await says(page, /More than one/);
    await page.context().setOffline(true);
    await ask(page);
    await page.locator(refusal, { hasText: NOT_LOADED }).waitFor();
    assert.equal(await source(page), SMALL);
    await page.context().setOffline(false);
    await ask(page);
    await check(page);
  });
}

test("the studio goes on solving without a connection, even after a refusal", async (test) => {
  const page = await site.page(test, fragment(SMALL));
  await says(page, /More than one/);
  await page.context().setOffline(true);
  await press(page, "Count");
  await says(page, NOT_LOADED);
  await write(page, UNIQUE);
  await says(page, /One solution/);
});

test("a game without the second part says so, and goes on after a reload", async (test) => {
  const page = await site.page(test, null);
  const moves = () => page.evaluate(() => JSON.parse(Object.values(localStorage)[0]).history.at(-1).match(/r\dc\d/g));
  await page.goto(`${site.address}play.html${fragment(await example("tic-tac-toe"))}`);
  await page.getByLabel("You play").selectOption("both sides");
  await says(page, /to move/);
  await tap(page, 1, 1);
  await says(page, /O to move/i);
  await page.route(`**/${SECOND_PART}`, (route) => route.abort());
  await page.reload();
  await page.getByLabel("You play").selectOption({ index: 0 });
  await says(page, NOT_LOADED);
  assert.deepEqual(await moves(), ["r1c1"]);
  await page.unrouteAll();
  await page.reload();
  await says(page, /X to move/i);
  assert.deepEqual(await moves(), ["r1c1", "r2c2"], "only the centre saves the game");
});

test("a request that waits for the second part can be stopped", async (test) => {
  const page = await site.page(test, fragment(UNIQUE));
  await says(page, /One solution/);
  const asked = new Promise((resolve) => void page.route(`**/${SECOND_PART}`, resolve));
  await page.locator("#export").selectOption("line");
  const route = await asked;
  await press(page, "Stop");
  await press(page, "Solution");
  await says(page, /One solution/);
  await route.continue();
  await press(page, "Count");
  await says(page, /^1 solution/);
  assert.equal(await page.locator("#exported[open]").count(), 0);
});
