// Sets puzzles with each kind of tool, and never touches the text.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { DESKTOP, PHONE, SMALL, drag, fill, fragment, openSite, press, says, source, sourceFits, tap, type } from "./site.mjs";

const site = await openSite();
after(() => site.close());

async function create(page, genre, rows, columns, grid = "squares") {
  await press(page, "New");
  await fill(page.locator("#new-genre"), genre);
  await page.locator("#new-grid").selectOption(grid);
  await fill(page.locator("#new-rows"), String(rows));
  await fill(page.locator("#new-columns"), String(columns));
  await press(page, "Create");
  await sourceFits(page, new RegExp(`^use ${genre}\\n[^]*${rows} x ${columns}`));
  await page.locator('#board[aria-busy="false"]').waitFor();
  assert.match(await page.locator("#rules h2").textContent(), new RegExp(genre.replace("-", " ").slice(0, 6), "i"));
}

async function start(test, path, screen) {
  const page = await site.page(test, path, screen);
  await page.locator("#rules h2").waitFor();
  return page;
}

for (const [width, screen] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`clues, marks and a new size, on a ${width}`, async (test) => {
    const page = await start(test, "", screen);
    await create(page, "sudoku", 6, 6);
    await tap(page, 1, 2);
    await type(page, "2");
    await sourceFits(page, /\{\n {2}\. 2 \./);
    await tap(page, 1, 1);
    await type(page, "6");
    await sourceFits(page, /6 2/);

    await press(page, "Marks");
    await press(page, "cage", "#palette");
    await fill(page.locator("#values"), "7");
    await drag(page, [3, 1], [3, 2]);
    await sourceFits(page, /cage 7: r3c1 r3c2/);
    await press(page, "arrow", "#palette");
    await drag(page, [6, 1], [6, 3]);
    await sourceFits(page, /arrow: r6c1; r6c2 r6c3/);
    await press(page, "sandwich", "#palette");
    await fill(page.locator("#values"), "0");
    await tap(page, 0, 3);
    await sourceFits(page, /sandwich 0: r0c3/);
    await tap(page, 3, 2);
    await fill(page.locator("#values"), "5");
    await page.locator("#values").press("Enter");
    await sourceFits(page, /cage 5: r3c1 r3c2/);
    await tap(page, 0, 3);
    await press(page, "Remove");
    await sourceFits(page, /sandwich/, false);

    await page.locator("#settings summary").click();
    for (const id of ["#rows", "#columns"]) await fill(page.locator(id), "4");
    await press(page, "Resize");
    await sourceFits(page, /^use sudoku\ngrid 4 x 4\nclues \{\n {2}\. 2 \. \.\n[^}]*\}\n\ncage 5: r3c1 r3c2\n$/);
    await says(page, /More than one/);
  });

  test(`regions, holes, pieces and parameters, on a ${width}`, async (test) => {
    const page = await start(test, "", screen);
    await create(page, "star-battle", 4, 4);
    await drag(page, [1, 1], [1, 4]);
    await drag(page, [3, 1], [3, 4]);
    await sourceFits(page, /A A A A\s+B B B B\s+C C C C\s+D D D D/);
    await says(page, /More than one/);
    await tap(page, 1.5, 2);
    await sourceFits(page, /A A A A\s+A A A A\s+B B B B/);
    await page.locator("#settings summary").click();
    await fill(page.locator("#parameter-stars"), "2");
    await page.locator("#parameter-stars").press("Enter");
    await sourceFits(page, /stars = 2/);
    await page.locator("#rules li", { hasText: /has: 2/ }).waitFor();

    await create(page, "packing", 2, 2);
    await drag(page, [1, 1], [1, 2], [2, 2]);
    await sourceFits(page, /piece A \{\s+# #\s+\. #/);
    await press(page, "Holes");
    await tap(page, 2, 2);
    await says(page, /One solution/);
    await press(page, "Remove A");
    await sourceFits(page, /piece/, false);
  });

  test(`clues outside, on vertices and on hexagons, on a ${width}`, async (test) => {
    const page = await start(test, "", screen);
    await create(page, "skyscrapers", 3, 3);
    await tap(page, 0, 1);
    await type(page, "3");
    await sourceFits(page, /clues top \{ 3 \. \. \}/);
    await create(page, "slant", 2, 2);
    await tap(page, 1.5, 1.5);
    await type(page, "4");
    await sourceFits(page, /clues vertices \{\s+\. \. \.\s+\. 4/);
    await says(page, /One solution/);
    await create(page, "slitherlink", 2, 2, "hexagons");
    await page.locator("#board").press("ArrowRight");
    await type(page, "6");
    await sourceFits(page, /6 \./);
    await says(page, /One solution/);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  });
}

test("a mark and a region are made with the keyboard", async (test) => {
  const page = await start(test, fragment(SMALL));
  await press(page, "Marks");
  await press(page, "thermo", "#palette");
  for (const key of ["ArrowDown", "ArrowDown", "Shift+ArrowRight", "Enter"]) await page.keyboard.press(key);
  await sourceFits(page, /thermo: r2c1 r2c2/);
  await press(page, "Regions");
  for (const key of ["Shift+ArrowRight", "Enter"]) await page.keyboard.press(key);
  await sourceFits(page, /A C C B/);
  await says(page, /A region has as many cells/);
  await page.locator("#board:not(.stale)").waitFor();
});

test("a cage has the cells that were touched", async (test) => {
  const page = await start(test, fragment("use sudoku\n"));
  await press(page, "Marks");
  await press(page, "cage", "#palette");
  await drag(page, [1, 1], [1, 3], [1, 2], [3, 2]);
  await sourceFits(page, /cage: r1c1 r1c2 r1c3 r2c2 r3c2\n/);
  await drag(page, [5, 1], [5, 2], [6, 2], [6, 1], [5, 1]);
  await sourceFits(page, /cage: r5c1 r5c2 r6c2 r6c1\n/);
  await tap(page, 9, 9);
  await sourceFits(page, /cage: r9c9\n/);
  await press(page, "whisper", "#palette");
  await drag(page, [5, 5], [5, 6], [6, 6], [6, 5], [5, 5]);
  await sourceFits(page, /whisper: r5c5 r5c6 r6c6 r6c5 r5c5\n/);
});

test("a digit goes where the last click was, or nowhere", async (test) => {
  const page = await start(test, fragment(SMALL));
  await tap(page, 4, 4);
  await tap(page, 0.35, 1);
  await page.keyboard.press("4");
  await press(page, "Solution 2");
  await tap(page, 1, 2);
  await page.keyboard.press("2");
  await sourceFits(page, /1 2/);
  assert.equal(await source(page), SMALL.replace("1 .", "1 2"));
});

test("keys spell one clue only if they come quickly", async (test) => {
  const page = await start(test, fragment("use nurikabe\ngrid 5 x 5\n"));
  // The page's clock is the test's, since a busy machine may be slow between two keys.
  const setClock = (time) => page.evaluate((time) => void (performance.now = () => time), time);
  await setClock(1e6);
  await tap(page, 1, 1);
  await type(page, "1");
  await setClock(1e6 + 500);
  await type(page, "2");
  await sourceFits(page, /12/);
  await tap(page, 1, 3);
  await type(page, "1");
  await setClock(1e6 + 1600);
  await type(page, "2");
  await sourceFits(page, /12 +\. +2 /);
});

test("a broken board is drawn with its fault, and can be mended there", async (test) => {
  const page = await start(test, fragment("use kakuro\nclues {\n  # 3\\ 4\\\n  \\3 . .\n  \\4 . .\n}\n"));
  await tap(page, 3, 3);
  await type(page, "12\\");
  await sourceFits(page, /\. +12\\/);
  await says(page, /A total has a run/);
  await page.keyboard.press("Delete");
  await says(page, /One solution/);

  await page.goto(site.address + fragment(SMALL.replace("3", "x")));
  await says(page, /`x`/);
  await tap(page, 3, 2);
  await type(page, "3");
  await says(page, /More than one/);
  assert.equal(await source(page), SMALL);
});

test("an unfinished board says what its rules require, and can be filled in", async (test) => {
  const page = await start(test, "", DESKTOP);
  await create(page, "haisu", 3, 3);
  await says(page, /require: "There is one S and one G"/);
  await create(page, "dominosa", 2, 3);
  for (const [index, key] of [..."001011"].entries()) {
    await says(page, /^The rules require: "Every cell has a number"$/);
    await tap(page, Math.floor(index / 3) + 1, (index % 3) + 1);
    await type(page, key);
  }
  await says(page, /solution/);
});
