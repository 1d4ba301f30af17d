// The library's two parts: what the first is enough for, and how the second arrives.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { functionsOf, joined } from "../src/parts.js";
import { SECOND_PART, UNIQUE, dist, fragment, openSite, press, says, source, sourceFits, tap, type } from "./site.mjs";

const site = await openSite();
after(() => site.close());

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
  await page.goto(site.address + fragment(await readFile(new URL("../../examples/sudoku.puz", import.meta.url), "utf8")));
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
  await page.locator("#link").fill("https://puzz.link/p?nurikabe/3/3/j1j");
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
    await says(page, /could not be loaded. Your work is kept/);
    assert.equal(await source(page), UNIQUE);
    await press(page, "Solution");
  }
  await page.locator("#export").selectOption("line");
  await page.locator("#exported[open]").waitFor();
  assert.equal(await page.locator("#exported-link").inputValue(), "1.....3..4.....2");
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
