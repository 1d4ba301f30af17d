// Solves puzzles by hand, with each kind of input, and plays games.
import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { DESKTOP, PHONE, UNIQUE, assertInSight, drag, fragment, library, openSite, press, puz, says, tap, type } from "./site.mjs";

const site = await openSite();
after(() => site.close());

async function open(page, text) {
  await page.goto("about:blank");
  await page.goto(`${site.address}play.html${fragment(text)}`);
  await page.locator("#rules").waitFor();
  return page;
}

const start = async (test, text, screen) => open(await site.page(test, null, screen), text);
const entered = (page) => page.locator("#board .entered").allTextContents();

async function enterRows(page, rows) {
  for (const [row, digits] of rows.entries()) {
    for (const [column, digit] of [...digits].entries()) {
      if (digit === ".") continue;
      await tap(page, row + 1, column + 1);
      await type(page, digit);
    }
  }
}

for (const [width, screen] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`digits, pencil marks, Check, hints and a reload, on a ${width}`, async (test) => {
    const page = await start(test, UNIQUE, screen);
    await enterRows(page, ["41"]);
    assert.deepEqual(await entered(page), ["1"], "the given stays");
    await press(page, "Check");
    await says(page, /breaks a rule: No digit repeats/);
    assert.ok((await page.locator("#board .fault").count()) > 0);
    await press(page, "Hint");
    await page.locator("#status.bad", { hasText: /mistake|wrong/ }).waitFor();
    await press(page, "Undo");
    await press(page, "Hint");
    await page.locator("#board .cause").first().waitFor({ state: "attached" });
    assert.equal(await page.locator("#board .effect").count(), 0);
    for (const more of ["More", "More"]) await press(page, more);
    await says(page, /r\dc\d/);
    await page.locator("#board .effect").first().waitFor({ state: "attached" });

    await drag(page, [4, 1], [4, 2]);
    await press(page, "Corner");
    await type(page, "13");
    await press(page, "Centre");
    await type(page, "31");
    await page.reload();
    await page.locator("#rules").waitFor();
    assert.deepEqual(await entered(page), ["1", "3", "13", "1", "3", "13"]);
    await enterRows(page, [".324", "42.1", "2.13", "314."]);
    await says(page, /Solved/);
    assert.match(await page.locator("#timer").textContent(), /^\d+:\d\d$/);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  });

  test(`cells take colours, which mean nothing to the rules, on a ${width}`, async (test) => {
    const page = await start(test, UNIQUE, screen);
    const colours = () => page.locator("#board .colour").evaluateAll((all) => all.map(({ classList }) => classList[2]));
    await enterRows(page, [".3"]);
    await press(page, "Colour");
    await drag(page, [1, 1], [1, 2]);
    await press(page, "red");
    await tap(page, 1, 2);
    await (page.isTouched ? press(page, "blue") : page.keyboard.press("7"));
    assert.deepEqual(await colours(), ["red", "red", "blue"], "a given takes one too");
    await press(page, "red");
    assert.deepEqual(await colours(), ["red", "blue"]);
    await press(page, "Erase");
    assert.deepEqual([await colours(), await entered(page)], [["red"], ["3"]]);
    await press(page, "Undo");
    await page.reload();
    await page.locator("#rules").waitFor();
    assert.deepEqual(await colours(), ["red", "blue"]);
    await enterRows(page, ["..24", "42.1", "2.13", "314."]);
    await says(page, /Solved/);
  });

  test(`a pause stops the timer and hides the board, on a ${width}`, async (test) => {
    const page = await start(test, UNIQUE, screen);
    await enterRows(page, [".3"]);
    await press(page, "Pause");
    const time = await page.locator("#timer").textContent();
    for (const key of ["2", "ControlOrMeta+z"]) await page.keyboard.press(key);
    await page.reload();
    await page.locator("#pause").waitFor();
    await page.waitForTimeout(1500);
    assert.equal(await page.locator("#timer").textContent(), time);
    assert.ok(await page.locator("#board > svg").isHidden());
    await press(page, "Resume");
    await page.locator("#timer", { hasNotText: time }).waitFor();
    await enterRows(page, ["..2"]);
    assert.deepEqual(await entered(page), ["3", "2"]);
  });

  test(`a hint and a broken rule are in sight beside a 9x9, on a ${width}`, async (test) => {
    const page = await start(test, await readFile(new URL("../../examples/sudoku.puz", import.meta.url), "utf8"), screen);
    await press(page, "Hint");
    await says(page, /Look at/);
    await assertInSight(page, "#board > svg", "#status");
    await enterRows(page, [".5"]);
    await press(page, "Check");
    await says(page, /breaks a rule/);
    await assertInSight(page, "#board > svg", "#status");
  });

  test(`shading, lines, walls and crosses, on a ${width}`, async (test) => {
    const page = await start(test, "use nurikabe\nclues {\n  . . .\n  . 1 .\n  . . .\n}\n", screen);
    for (const row of [1, 1, 2]) await tap(page, row, row);
    assert.equal(await page.locator("#board .cross").count(), 1);
    await drag(page, [1, 1], [1, 3], [3, 3], [3, 1], [2, 1]);
    await says(page, /Solved/);

    await open(page, "use slitherlink\nclues { 3 3 }\n");
    await press(page, "Not here");
    await tap(page, 1, 1.5);
    await press(page, "Line");
    await drag(page, [0.5, 0.5], [0.5, 2.5], [1.5, 2.5], [1.5, 0.5]);
    await press(page, "Check");
    await says(page, /Not solved yet/);
    await tap(page, 1, 0.5);
    await says(page, /Solved/);

    await open(page, "use simple-loop\ngrid 2 x 3\n");
    await drag(page, [1, 1], [1, 3], [2, 3], [2, 1], [1, 1]);
    await says(page, /Solved/);

    // Either of its two solutions will do.
    for (const wall of [[[0.5, 1.5], [2.5, 1.5]], [[1.5, 0.5], [1.5, 2.5]]]) {
      await open(page, "use shikaku\nclues {\n  2 .\n  . 2\n}\n");
      await press(page, "Restart");
      await drag(page, ...wall);
      await says(page, /Solved/);
    }
  });
}

const NARROWING = `grid 1 x 3
find digit on cells: 1..4
rule "The digits rise" every a, b in steps(cells): a.digit < b.digit
rule "The last is twice the middle" r1c3.digit == 2 * r1c2.digit
`;
const HOP = `use sudoku
mark hop(line)
  rule "Neighbours on an orange line differ by 2" every a, b in steps(line): abs(a.digit - b.digit) == 2
  draw line orange
hop: r1c1 r2c1
`;

test("the puzzle's own rule is in sight on a phone, before its marks' and the genre's", async (test) => {
  const page = await start(test, `${HOP}grid 4 x 4\ncage 3: r4c3 r4c4\n`, PHONE);
  assert.match((await page.locator("#rules li").allTextContents()).join("|"), /^Neighbours on an orange line.*cage.*A clue stays/);
  await assertInSight(page, "#rules li:first-child");
});

test("a hint that only rules values out says so, and is pencilled in", async (test) => {
  const page = await start(test, NARROWING, PHONE);
  const hint = async () => {
    for (const name of ["Hint", "More", "More"]) await press(page, name);
    return page.locator("#status").textContent();
  };
  const first = await hint();
  assert.match(first, /comes again until your centre marks show it/);
  await press(page, "Pencil it in");
  assert.notDeepEqual(await entered(page), []);
  assert.notEqual(await hint(), first);
  await press(page, "Undo");
  assert.deepEqual(await entered(page), []);
  assert.ok(await page.getByText("Pencil it in").isHidden());
});

test("Check and Hint name the same broken rule", async (test) => {
  const page = await start(test, 'use masyu\nclues {\n  . . . .\n  . . . b\n  . . . .\n  . . . .\n}\nrule "Small" count(links where line) == 8 and r4c2.turns\n');
  await drag(page, [1, 4], [3, 4]);
  await drag(page, [2, 3], [2, 4]);
  await press(page, "Check");
  await says(page, /breaks a rule: The loop turns at a black pearl/);
  for (const name of ["Hint", "More"]) await press(page, name);
  await says(page, /goes against "The loop turns at a black pearl"/);
});

test("a dark theme darkens a board unless black and white mean something on it", async (test) => {
  const page = await start(test, UNIQUE);
  assert.equal(await page.locator("#board.night").count(), 1);
  await open(page, "use masyu\ngrid 3 x 3\n");
  assert.equal(await page.locator("#board.night").count(), 0);
});

test("a page from the command plays offline", async (test) => {
  const folder = await mkdtemp(`${tmpdir()}/puz-`);
  test.after(() => rm(folder, { recursive: true }));
  await writeFile(`${folder}/a.html`, await puz("convert - --to html", `title "</script><b>"\n${UNIQUE}`));
  const page = await site.page(test, `file://${folder}/a.html`, { ...DESKTOP, offline: true });
  assert.equal(await page.locator("h1").textContent(), "</script><b>");
  await enterRows(page, [".424", "42.1", "2.13", "314."]);
  await press(page, "Check");
  await says(page, /not in the answer/);
  await enterRows(page, [".3"]);
  await says(page, /Solved/);
});

test("a page from the studio plays offline, with colours and a pause", async (test) => {
  const folder = await mkdtemp(`${tmpdir()}/puz-`);
  test.after(() => rm(folder, { recursive: true }));
  const ask = await library(await site.page(test));
  await writeFile(`${folder}/a.html`, (await ask("convert", UNIQUE, { to: "html" })).text);
  const page = await site.page(test, `file://${folder}/a.html`, { ...DESKTOP, offline: true });
  await press(page, "Colour");
  await tap(page, 1, 2);
  await press(page, "red");
  assert.equal(await page.locator("#board .colour.red").count(), 1);
  for (const name of ["Pause", "Resume", "Value"]) await press(page, name);
  await enterRows(page, [".324", "42.1", "2.13", "314."]);
  await says(page, /Solved/);
});

const stones = (page) => page.evaluate(() => JSON.parse(Object.values(localStorage)[0]).history.at(-1).split("moves:").slice(1).join("").match(/\S+/g) ?? []);

test("a stone falls from the top of its column, and Undo takes back the whole turn", async (test) => {
  const page = await start(test, "use k-in-a-row\ngrid 6 x 7\nk = 4\ngravity = true\n");
  await says(page, /X to move/);
  // The engine's first move is held back, so that the click surely comes while it thinks.
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request) {
      if (!request.computer || window.release) post.call(this, request);
      else window.release = () => post.call(this, request);
    };
  });
  await tap(page, 1, 3);
  await says(page, /thinking/);
  await tap(page, 1, 5);
  await page.evaluate(() => window.release());
  await says(page, /X to move/);
  assert.deepEqual([(await stones(page)).length, (await stones(page))[0]], [2, "r6c3"]);
  await page.keyboard.press("ControlOrMeta+z");
  await page.locator("button:disabled", { hasText: "Undo" }).waitFor();
  await page.waitForTimeout(1200);
  assert.deepEqual(await stones(page), []);
  await page.getByLabel("You play").selectOption("O");
  await says(page, /O to move/);
  assert.equal((await stones(page)).length, 1);
});

test("scrolling plays no move, and a piece moves with two taps, on a phone", async (test) => {
  const page = await start(test, "use k-in-a-row\ngrid 3 x 3\n", PHONE);
  await says(page, /X to move/);
  await drag(page, [3, 2], [2.6, 2], [2, 2], [1, 2]);
  await page.waitForTimeout(300);
  assert.deepEqual(await stones(page), []);

  await page.evaluate(() => localStorage.clear());
  await open(page, "use hexapawn\n");
  await page.getByLabel("You play").selectOption("both sides");
  await says(page, /to move/);
  const first = await page.locator("#status").textContent();
  await tap(page, 3, 1);
  await tap(page, 2, 1);
  await page.locator("#status", { hasNotText: first }).waitFor();
  assert.deepEqual(await stones(page), ["r3c1-r2c1"]);
  await press(page, "New game");
  await says(page, first);
});
