// The studio's text, its documents, and the ways in and out.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { DESKTOP, PHONE, SMALL, UNIQUE, assertInSight, dist, drag, fragment, library, openSite, press, puz, says, source, sourceFits, tap, type, write } from "./site.mjs";

const site = await openSite();
after(() => site.close());

const LINK = "https://puzz.link/p?nurikabe/3/3/j1j";

async function start(test, text, verdict = /solution/, screen = DESKTOP) {
  const page = await site.page(test, fragment(text), screen);
  await says(page, verdict);
  return page;
}

const paste = (locator, text) =>
  locator.evaluate((target, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    target.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);

test("a variant is written, mended, solved and graded", async (test) => {
  const page = await start(test, UNIQUE);
  await page.locator("#grade", { hasText: "easy" }).waitFor();
  const variant = (field) => `${SMALL}rule "The corner is large" r4c4.${field} > 4\n`;
  await write(page, variant("digt"));
  await says(page, /Line 8/);
  assert.match(await page.locator("#notes").textContent(), /digit/);
  await page.locator(".cm-lintRange-error").waitFor();
  await write(page, variant("digit"));
  await says(page, /No solution/);
  assert.match(await page.locator("#notes").textContent(), /The corner is large/);
  assert.match(await page.locator("#rules").textContent(), /The corner is large/);
});

test("a variant is invented, set, sent and solved from its link", async (test) => {
  const page = await start(test, "use sudoku\ngrid 4 x 4\n");
  await press(page, "Marks");
  await page.locator(".cm-content").click();
  await page.keyboard.press("ControlOrMeta+End");
  // The editor indents by itself.
  await page.keyboard.type('mark hill(line)\nrule "A hill is highest in the middle"\nline[2].digit > max(line[1].digit, line[3].digit)\n');
  await page.keyboard.type("draw line green");
  await page.locator('#palette [name="hill"][aria-pressed="true"] [stroke="#9fdca6"]').waitFor({ state: "attached" });
  await drag(page, [1, 1], [1, 3]);
  await sourceFits(page, /hill: r1c1 r1c2 r1c3/);
  await press(page, "Generate");
  await page.locator("#generate-keep").getByLabel("marks").check();
  await page.getByLabel("Seed").fill("1");
  await press(page, "Generate", "#generate");
  await says(page, /One solution/);
  await press(page, "Share");
  await page.waitForFunction(() => document.getElementById("solve-link").value);
  const other = await site.page(test, await page.locator("#solve-link").inputValue(), PHONE);
  await other.locator("#rules", { hasText: "highest in the middle" }).waitFor();
  const [{ digit }] = JSON.parse(await puz("solve - --format json", await source(page))).solutions;
  for (const [index, value] of digit.flat().entries()) {
    if (await other.locator("#status.good").count()) break;
    await tap(other, Math.floor(index / 4) + 1, (index % 4) + 1);
    await type(other, String(value));
  }
  await says(other, /Solved/);
});

test("Enter is a new line, Tab indents, and a brace isn't doubled", async (test) => {
  const page = await start(test, SMALL);
  await write(page, "use sudok");
  await page.keyboard.type("u");
  await page.locator(".cm-tooltip-autocomplete").waitFor();
  await page.waitForTimeout(200);
  await page.keyboard.type("\nclues {\n");
  await page.keyboard.press("Tab");
  await page.keyboard.type("1\n}");
  assert.match(await source(page), /^use sudoku\nclues \{\n {2}1\n *\}$/);
});

test("a statement that is typed under a condition steps out, and a pasted one is told to", async (test) => {
  const page = await start(test, SMALL);
  await write(page, SMALL);
  await page.keyboard.type('mark hop(line)\nrule "A"\ntrue\ndraw line orange\nhop: r1c1 r1c2\nrule "B"\ntrue\nrule "C" true');
  const text = `${SMALL}mark hop(line)\n  rule "A"\n    true\n  draw line orange\nhop: r1c1 r1c2\nrule "B"\n  true\nrule "C" true`;
  await sourceFits(page, /"C" true/);
  assert.equal(await source(page), text);
  await write(page, text.replace("  draw", "    draw"));
  await says(page, /Line 11: this `draw` is indented too far/);
});

test("all the reasons of a clash can be read, on a phone", async (test) => {
  const page = await start(test, `${SMALL}cage 3: r1c2 r1c3\n`, /No solution. These rules clash/, PHONE);
  const isWhole = () => page.locator("#verdict").evaluate((box) => box.scrollHeight <= box.clientHeight);
  assert.ok(!(await isWhole()));
  await press(page, "Show all");
  assert.ok(await isWhole());
  await press(page, "Show less");
  await write(page, UNIQUE);
  await says(page, /One solution/);
  assert.ok(await page.locator("#unfold").isHidden());
});

test("Generate explains its options, and the help has a route for the studio", async (test) => {
  const page = await start(test, SMALL);
  await press(page, "Generate");
  assert.match(await page.locator("#generate").innerText(), /What you tick stays[^]*same number gives the same puzzle/);
  await press(page, "Cancel", "#generate");
  await press(page, "How to invent a rule");
  await page.frameLocator("#help iframe").locator("#in-the-studio").waitFor();
});

test("advice is for the page", async (test) => {
  const page = await start(test, "use qqqqqq\n", /qqqqqq/);
  assert.match(await page.locator("#notes").textContent(), /^New lists/);
  await write(page, `${UNIQUE}unread "A red line"\n`);
  await says(page, /No verdict/);
  assert.doesNotMatch(await page.locator("#notes").textContent(), /--|`puz/);
  await page.locator("#ignore-unread").check();
  await says(page, /^One solution/);
  await press(page, "Open", "header");
  await page.locator("#link").fill("5x5:a3b2c1d4j");
  await press(page, "Open", "#open");
  await page.locator("#open .refusal", { hasText: "under “Its genre”" }).waitFor();
});

test("two tabs keep their own puzzles, and each has its history after a reload", async (test) => {
  const first = await start(test, SMALL);
  await tap(first, 1, 2);
  await first.keyboard.press("2");
  await sourceFits(first, /1 2/);
  const second = await first.context().newPage();
  await second.goto(site.address + fragment(UNIQUE));
  await says(second, /One solution/);
  for (const page of [first, second]) await page.reload();
  await says(second, /One solution/);
  await sourceFits(first, /1 2/);
  await press(first, "Undo");
  assert.equal(await source(first), SMALL);
  await press(first, "Redo");
  await sourceFits(first, /1 2/);
});

test("the gallery and the generator leave a way back", async (test) => {
  const page = await start(test, `${SMALL}title "Mine"\n`);
  await press(page, "Generate");
  await press(page, "Generate", "#generate");
  await sourceFits(page, /Made by puz/);
  await says(page, /One solution/);
  await press(page, "Gallery");
  await page.locator("#filter").fill("masyu pearl");
  await page.locator("#examples li:visible strong", { hasText: /^masyu$/ }).click();
  await sourceFits(page, /use masyu/);
  await page.reload();
  await says(page, /One solution/);
  await press(page, "My puzzles");
  assert.equal(await page.locator("#documents li").count(), 3);
  await page.locator("#documents li strong").last().click();
  assert.equal(await source(page), `${SMALL}title "Mine"\n`);
});

test("the generator keeps what is ticked, and makes several", async (test) => {
  const page = await start(test, "use sudoku\nclues {\n  1 2 3 4\n  . . . .\n  . . . .\n  . . . .\n}\n");
  await press(page, "Generate");
  for (const kept of ["nothing", "clues"]) await page.locator("#generate").getByLabel(kept).check();
  await page.getByLabel("How many").fill("3");
  await press(page, "Generate", "#generate");
  await page.locator("#mine-news", { hasText: "Made 3 of 3" }).waitFor();
  assert.equal(await page.locator("#documents li").count(), 4);
  await sourceFits(page, /Made by puz[^]*1 2 3 4/);
});

test("the first release's saved text and its links open whole", async (test) => {
  const page = await site.page(test, "examples.json");
  await page.evaluate((text) => localStorage.setItem("puz.text", text), `// é\n${UNIQUE}`);
  await page.goto(site.address);
  await says(page, /One solution/);
  assert.equal(await source(page), `// é\n${UNIQUE}`);
  await page.goto(`${site.address}#puz=eJwrLU5VKC5Nyc8u5UovykxRMFGoUDDhAgBb0gcD`);
  await sourceFits(page, /^use sudoku\ngrid 4 x 4\n$/);
});

test("Open refuses what is no puzzle, and takes links of puz and of others", async (test) => {
  const page = await start(test, SMALL);
  const refuses = async (give) => {
    await press(page, "Open", "header");
    await give();
    await press(page, "Open", "#open");
    await page.locator("#open .refusal:not(:empty)").waitFor();
    await press(page, "Cancel", "#open");
    assert.equal(await source(page), SMALL);
  };
  await refuses(() => {});
  await refuses(() => page.locator("#link").fill(`Try this one ${LINK} and tell me`));
  await refuses(() => page.locator("#file").setInputFiles({ name: "shopping.txt", mimeType: "text/plain", buffer: Buffer.from("eggs\nmilk and bread\n") }));
  for (const [link, text] of [[LINK, /use nurikabe/], [`${site.address}play.html${fragment(UNIQUE)}`, /\. 4 \./]]) {
    await press(page, "Open", "header");
    await page.locator("#link").fill(link);
    await page.keyboard.press("Enter");
    await sourceFits(page, text);
  }
});

test("a link that is pasted into a field stays there", async (test) => {
  const page = await start(test, `${SMALL}// `);
  await page.locator(".cm-content").click();
  await page.keyboard.press("ControlOrMeta+End");
  await paste(page.locator(".cm-content"), LINK);
  await sourceFits(page, /use sudoku[^]*\/\/ https/);
  await press(page, "Gallery");
  await paste(page.locator("#filter"), LINK);
  await press(page, "Close", "#gallery");
  assert.match(await source(page), /use sudoku/);
  await paste(page.locator("#board"), LINK);
  await sourceFits(page, /use nurikabe/);
});

test("a link that is cut short shows its error, and no other puzzle", async (test) => {
  const page = await start(test, UNIQUE);
  for (const path of ["", "play.html"]) {
    await page.goto("about:blank");
    await page.goto(site.address + path + fragment(SMALL).slice(0, -6));
    await page.locator("#damage", { hasText: "cut short" }).waitFor();
    await page.waitForTimeout(300);
    assert.ok(!(await page.locator("#board").isVisible()) && (await page.locator("#damage").isVisible()));
  }
});

test("full storage gives a warning and a download", async (test) => {
  const page = await start(test, SMALL);
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size > 0; key++) {
      try {
        localStorage.setItem(String(key), "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  const longer = `${SMALL}// ${"A long comment. ".repeat(20)}`;
  await write(page, longer);
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download it")]);
  assert.equal(await readFile(await download.path(), "utf8"), longer);
});

test("a picture is downloaded only of a sound puzzle", async (test) => {
  const page = await start(test, UNIQUE);
  const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#export").selectOption("svg")]);
  assert.equal((await readFile(await download.path(), "utf8")).match(/<text/g).length, 16);
  await page.locator("#export").selectOption("line");
  await page.locator("#exported[open]").waitFor();
  assert.equal(await page.locator("#exported-link").inputValue(), "1.....3..4.....2");
  await press(page, "Close", "#exported");
  await write(page, `${UNIQUE}rule "Half typed" (`);
  await says(page, /Line 8/);
  page.on("download", () => assert.fail("a download began"));
  await page.locator("#export").selectOption("png");
  await says(page, /Mend the puzzle first/);
});

test("a link to solve carries the setter's own rule file, and no solution, and its title stays text", async (test) => {
  const page = await start(test, 'use sudoku\nrule "Nothing odd in the corner" even(r1c2.digit + 1) or true\n');
  await press(page, "My puzzles");
  await page.locator("#documents input").fill("mine.puz");
  await press(page, "Close", "#mine");
  const text = `${UNIQUE.replace("sudoku", '"mine.puz"')}title "<img src=x><script>&"\nsolution {\n  1 3 2 4\n  4 2 3 1\n  2 4 1 3\n  3 1 4 2\n}\n`;
  await page.goto(site.address + fragment(text));
  await says(page, /One solution/);
  await press(page, "Share");
  await page.waitForFunction(() => document.getElementById("solve-link").value);
  const [toSolve, toEdit] = await Promise.all(["#solve-link", "#edit-link"].map((id) => page.locator(id).inputValue()));
  const other = await site.page(test, toSolve);
  await other.locator("#rules", { hasText: "Nothing odd in the corner" }).waitFor();
  assert.equal(await other.locator("h1").textContent(), "<img src=x><script>&");
  await other.goto(toSolve.replace("play.html", ""));
  await says(other, /One solution/);
  assert.doesNotMatch(await source(other), /solution/);
  await other.goto(toEdit);
  await sourceFits(other, /solution/);
  assert.equal(await source(other), text);
});

test("a long count is stopped, and the other questions are answered", async (test) => {
  const page = await start(test, "use sudoku\n");
  await press(page, "Count");
  await says(page, /Counting/);
  await press(page, "Stop");
  await says(page, /Stopped/);
  await write(page, SMALL);
  await says(page, /More than one/);
  await press(page, "Count");
  await says(page, /^\d solutions/);
  await press(page, "Count up to symmetry");
  await says(page, /symmetry/);
  await press(page, "Candidates");
  await says(page, /Each candidate/);
  await press(page, "Check");
  await page.locator("#status.bad").waitFor();
  await write(page, "use sudoku\nclues {\n  1 3 2 4\n  4 2 3 1\n  2 4 1 3\n  3 1 4 .\n}\n");
  await press(page, "Minimize");
  await sourceFits(page, /\. \. \./);
  await press(page, "Help");
  await page.frameLocator("#help iframe").locator("#search").fill("masyu");
  await page.frameLocator("#help iframe").locator("#found a").first().waitFor();
});

for (const [width, screen] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`a step and a clash are in sight beside a 9x9, on a ${width}`, async (test) => {
    const text = await readFile(new URL("../../examples/sudoku.puz", import.meta.url), "utf8");
    const page = await start(test, text, /One solution/, screen);
    await press(page, "Next step");
    await says(page, /^1\. /);
    assert.match(await page.locator("#notes").textContent(), /No digit repeats/);
    await assertInSight(page, "#board > svg", "#verdict");
    await page.goto(site.address + fragment(`${text}rule "Twins" r1c1.digit == r1c2.digit\n`));
    await says(page, /No solution/);
    await assertInSight(page, "#board > svg", "#verdict");
  });
}

test("every example has the answer that the command gives", async (test) => {
  const page = await start(test, SMALL);
  const examples = JSON.parse(await readFile(new URL("examples.json", dist), "utf8"));
  const ask = await library(page);
  assert.ok(examples.length > 200);
  for (const { name, text } of examples) {
    const [{ result }, printed] = await Promise.all([ask("solve", text), puz("solve - --format json --threads 1", text)]);
    assert.deepEqual(result, JSON.parse(printed), name);
  }
});
