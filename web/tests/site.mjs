// Serves the built site on this machine, opens it in a headless browser, and works it as a person would.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { readFile, readdir } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { deflateSync, gzipSync } from "node:zlib";
import { chromium, firefox } from "playwright-core";
import { joined } from "../src/parts.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm", ".png": "image/png" };
export const dist = new URL("../dist/", import.meta.url);
export const SECOND_PART = (await readdir(dist)).find((name) => name.endsWith(".part"));
export const DESKTOP = { viewport: { width: 1360, height: 860 } };
/** Playwright can't touch in Firefox, which gets the width alone. */
export const PHONE = { viewport: { width: 390, height: 844 }, ...(!process.env.FIREFOX && { hasTouch: true, isMobile: true }) };
export const SMALL = "use sudoku\nclues {\n  1 . . .\n  . . 1 .\n  . 3 . .\n  . . . .\n}\n";
export const UNIQUE = "use sudoku\nclues {\n  1 . . .\n  . . 3 .\n  . 4 . .\n  . . . 2\n}\n";

/** FIREFOX names a Firefox to use in place of Chromium. Playwright 1.66 sends it a command that Firefox 153 lacks. */
function launch() {
  if (process.env.FIREFOX) return firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX });
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium-headless-shell || command -v chromium || command -v google-chrome"]).toString().trim(),
    args: ["--disable-background-networking", "--disable-component-update", "--no-first-run"],
  });
}

const built = (name) => readFile(new URL(name, dist));

export async function openSite() {
  const sent = [];
  const server = createServer(async (request, response) => {
    const name = new URL(request.url, address).pathname.slice(1) || "index.html";
    const body = name === "whole.wasm" ? joined(await built("puz.wasm"), await built(SECOND_PART)) : await built(name).catch(() => undefined);
    sent.push(name);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "application/json" }).end(body);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const address = `http://127.0.0.1:${server.address().port}/`;
  const browser = await launch();
  return {
    address,
    /** A page in a browser that has never seen the site. The test closes it, and fails if its script does. */
    async page(test, path = "", options = DESKTOP) {
      const context = await browser.newContext(options);
      const errors = [];
      context.setDefaultTimeout(Number(process.env.PATIENCE ?? 60_000));
      context.on("weberror", (error) => errors.push(error.error()));
      test?.after(async () => {
        await context.close();
        if (errors[0]) throw errors[0];
      });
      const page = Object.assign(await context.newPage(), { isTouched: options.hasTouch });
      if (path !== null) await page.goto(new URL(path, address).href);
      return page;
    },
    /** Opens the studio as a new visitor, until its puzzle is graded. Gives the gzipped size of each file that the server sent, as often as it did. */
    async firstLoad(test) {
      sent.length = 0;
      const page = await this.page(test);
      await page.locator("#grade:not(:empty)").waitFor();
      const files = await Promise.all(sent.map(async (name) => ({ name, bytes: gzipSync(await built(name)).length })));
      return { page, files, bytes: files.reduce((sum, { bytes }) => sum + bytes, 0) };
    },
    /** The names of the files that the server has sent since then. */
    sent,
    async close() {
      await browser.close();
      server.close();
    },
  };
}

/** What the command prints, whatever its verdict. PUZ names it. */
export function puz(words, input) {
  return new Promise((resolve, reject) => {
    const done = (error, printed) => (typeof error?.code === "string" ? reject(error) : resolve(printed));
    execFile(process.env.PUZ ?? "puz", words.split(" "), { maxBuffer: 1 << 28 }, done).stdin.end(input);
  });
}

/** A worker of the test's own in a page of the site, with both parts of the library, as `ask(action, text, details)`. */
export async function library(page) {
  await page.evaluate(async () => {
    window.worker = new Worker("worker.js", { type: "module" });
    window.modules = await Promise.all(["whole.wasm", "puz.wasm"].map((name) => WebAssembly.compileStreaming(fetch(name))));
    window.worker.postMessage(window.modules[0]);
  });
  const ask = (request) =>
    new Promise((resolve) => {
      window.worker.onmessage = ({ data }) => resolve(data);
      window.worker.postMessage(request);
    });
  return (action, text, details = {}) => page.evaluate(ask, { ...details, action, text });
}

export const fragment = (text) => `#puz=${deflateSync(text).toString("base64url")}`;

export const says = (page, pattern) => page.locator("#status", { hasText: pattern }).waitFor();
export const press = (page, name, within = "body") => page.locator(within).getByRole("button", { name, exact: true })[page.isTouched ? "tap" : "click"]();

const openText = () => {
  const { history, at } = JSON.parse(localStorage.getItem(`puz.document.${sessionStorage.getItem("puz.open")}`));
  return history[at];
};
export const source = (page) => page.evaluate(openText);

/** Waits until the stored text fits a pattern, or doesn't. */
export async function sourceFits(page, pattern, fits = true) {
  for (const end = Date.now() + Number(process.env.PATIENCE ?? 60_000); Date.now() < end; await page.waitForTimeout(25)) {
    if (pattern.test(await source(page).catch(() => "")) === fits) return;
  }
  throw new Error(`${pattern} against:\n${await source(page)}\n${await page.locator("#status").textContent()}`);
}

export async function assertInSight(page, ...selectors) {
  for (const selector of selectors) {
    const { y, height } = await page.locator(selector).boundingBox();
    assert.ok(y >= 0 && y + height <= page.viewportSize().height, selector);
  }
}

/** With real keys, as Playwright's own `fill` adds to what a field holds in Firefox. */
export async function fill(field, text) {
  await field.waitFor();
  await field.press("ControlOrMeta+a");
  await field.pressSequentially(text);
}

export async function write(page, text) {
  await page.locator(".cm-content").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** Where points of a square board are on the screen. A cell's centre is its row and column, and an edge lies halfway. */
async function onScreen(page, points) {
  await page.locator('#board:not([aria-busy="true"])').scrollIntoViewIfNeeded();
  return page.locator("#board > svg").evaluate((svg, points) => {
    const spots = points.map(([row, column]) => new DOMPoint((column - 0.5) * 40, (row - 0.5) * 40).matrixTransform(svg.getScreenCTM()));
    return spots.map(({ x, y }) => ({ x, y }));
  }, points);
}

export async function tap(page, row, column) {
  const [{ x, y }] = await onScreen(page, [[row, column]]);
  await (page.isTouched ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
}

/** Jumps from point to point, as a quick hand does. */
export async function drag(page, ...points) {
  const [first, ...others] = await onScreen(page, points);
  if (page.isTouched) {
    const device = await page.context().newCDPSession(page);
    await device.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [first] });
    for (const point of others) await device.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [point] });
    // After a fling, a browser takes the next tap for a brake.
    await page.waitForTimeout(150);
    return device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }
  await page.mouse.move(first.x, first.y);
  await page.mouse.down();
  for (const { x, y } of others) await page.mouse.move(x, y);
  await page.mouse.up();
}

/** With the keyboard, or on a phone with the keys on the screen. */
export async function type(page, keys) {
  for (const key of keys) await (page.isTouched ? press(page, key, ".keys") : page.keyboard.press(key));
}
