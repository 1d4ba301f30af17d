// Measures the first load, and how soon a 9x9 is solved again after an edit. Saves screenshots.
import { readFile, readdir } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { dist, openSite, says, write } from "./site.mjs";

const sizes = await Promise.all((await readdir(dist)).map(async (name) => gzipSync(await readFile(new URL(name, dist))).length));
console.log(`first load: ${Math.round(sizes.reduce((sum, size) => sum + size) / 1000)} kB gzipped`);

const site = await openSite();
for (const [name, width, height, colorScheme] of [["wide", 1280, 800, "light"], ["dark", 1280, 800, "dark"], ["phone", 390, 844, "light"]]) {
  const page = await site.page({ viewport: { width, height }, colorScheme });
  await says(page, /solution/);
  await page.screenshot({ path: `screenshots/${name}.png` });
  if (name === "wide") {
    await page.locator("#open-gallery").click();
    await page.locator("#examples li").nth(15).waitFor();
    await page.screenshot({ path: "screenshots/gallery.png" });
  }
  await page.context().close();
}

const page = await site.page();
await write(page, `${await readFile(new URL("../../examples/sudoku.puz", import.meta.url), "utf8")}// `);
await says(page, /One solution/);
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
times.sort((first, second) => first - second);
console.log(`from a key to the new solution: median ${times[10].toFixed(0)} ms, worst ${times[20].toFixed(0)} ms`);
await site.close();
