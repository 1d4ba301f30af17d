// Measures the first load, and how soon a 9x9 is solved again after an edit. Saves screenshots.
import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { DESKTOP, PHONE, SECOND_PART, dist, fragment, openSite, press, says, tap, type } from "./site.mjs";

const example = (name) => readFile(new URL(`../../examples/${name}.puz`, import.meta.url), "utf8");
const site = await openSite();

const kilobytes = (bytes) => `${Math.round(bytes / 1000)} kB`;
const first = await site.firstLoad();
console.log(`first load: ${kilobytes(first.bytes)} gzipped, in ${first.files.map(({ name, bytes }) => `${name} (${kilobytes(bytes)})`).join(", ")}`);
console.log(`second part: ${kilobytes(gzipSync(await readFile(new URL(SECOND_PART, dist))).length)} gzipped`);
await first.page.context().close();

for (const [width, screen] of Object.entries({ wide: DESKTOP, phone: PHONE })) {
  for (const colorScheme of ["light", "dark"]) {
    const page = await site.page(undefined, fragment(await example("parity")), { ...screen, colorScheme });
    await says(page, /solution/);
    await press(page, "Marks");
    await page.locator("#palette svg").nth(screen === PHONE ? 9 : 11).waitFor({ state: "attached" });
    await page.locator("#grade").waitFor();
    await page.screenshot({ path: `screenshots/studio-${width}-${colorScheme}.png` });
    await page.goto(`${site.address}play.html${fragment(await example("killer"))}`);
    await page.locator("#rules").waitFor();
    for (const [column, pencil, keys] of [[1, "Value", "5"], [2, "Corner", "123"], [3, "Centre", "789"]]) {
      await tap(page, 5, column);
      await press(page, pencil);
      await type(page, keys);
    }
    await press(page, "Colour");
    for (const [row, colours] of [[7, ["red"]], [8, ["green", "blue"]], [9, ["yellow"]]]) {
      await tap(page, row, 5);
      for (const colour of colours) await press(page, colour);
    }
    await page.screenshot({ path: `screenshots/player-${width}-${colorScheme}.png` });
    await press(page, "Pause");
    await page.screenshot({ path: `screenshots/paused-${width}-${colorScheme}.png` });
    await page.context().close();
  }
}

const page = await site.page(undefined, fragment(`${await example("sudoku")}// `));
await says(page, /One solution/);
await page.locator(".cm-content").click();
await page.keyboard.press("ControlOrMeta+End");
const times = [];
for (let edit = 0; edit < 21; edit++) {
  await page.evaluate(() => {
    const status = document.getElementById("status");
    status.textContent = "";
    window.solved = new Promise((resolve) => {
      let pressed;
      addEventListener("keydown", () => (pressed = performance.now()), { once: true, capture: true });
      new MutationObserver(() => /One solution/.test(status.textContent) && resolve(performance.now() - pressed)).observe(status, { childList: true });
    });
  });
  await page.keyboard.press("1");
  times.push(await page.evaluate(() => window.solved));
}
times.sort((one, other) => one - other);
console.log(`from a key to the new solution: median ${times[10].toFixed(0)} ms, worst ${times[20].toFixed(0)} ms`);
console.log(`the second part was ${site.sent.includes(SECOND_PART) ? "" : "not "}fetched`);
await site.close();
