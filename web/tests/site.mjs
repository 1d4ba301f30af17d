// Serves the built site on this machine, and opens it in headless Chromium.
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname } from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };
export const dist = new URL("../dist/", import.meta.url);

export async function openSite() {
  const server = createServer(async (request, response) => {
    const name = basename(request.url) || "index.html";
    const body = await readFile(new URL(name, dist)).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "application/json" }).end(body);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium || command -v google-chrome"]).toString().trim(),
    args: ["--disable-background-networking", "--disable-component-update", "--no-first-run"],
  });
  const address = `http://127.0.0.1:${server.address().port}/`;
  return {
    async page(options = {}, url = address) {
      const page = await (await browser.newContext(options)).newPage();
      page.setDefaultTimeout(60_000);
      await page.goto(url);
      await page.locator("#board svg").waitFor();
      return page;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

export async function write(page, text) {
  await page.locator(".cm-content").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export const says = (page, pattern) => page.locator("#status", { hasText: pattern }).waitFor();
export const source = (page) => page.evaluate(() => localStorage.getItem("puz.text"));
export const sourceHas = (page, part) => page.waitForFunction((part) => localStorage.getItem("puz.text")?.includes(part), part);
export const cell = (page, row, column) => page.locator(`[data-cell="${row - 1},${column - 1}"]`);
