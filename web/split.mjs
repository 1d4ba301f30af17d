// Writes the library's module as the two parts that `src/parts.js` describes.
import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { answer, initSync } from "./generated/puz_wasm.js";
import { rehearse } from "./rehearsal.mjs";
import { MISSING, Reader, SECOND_PART, concatenated, encoded, functionsOf, listOf, section } from "./src/parts.js";

const [UNREACHABLE, END, STORE, STORE_BYTE, CONSTANT] = [0x00, 0x0b, 0x36, 0x3a, 0x41];
const CUSTOM_SECTION = 0;
/** A smaller function stays in the first part. Most are glue, such as a drop, which a path beside the rehearsed one may need. */
const SMALL_BYTES = 128;

/** An `i32.const`, whose number is signed. @param {number} number */
function constant(number) {
  const bytes = encoded(number);
  const last = bytes.pop() ?? 0;
  return [CONSTANT, ...bytes, ...(last < 64 ? [last] : [last | 128, 0])];
}

/** @type {(how: number, address: number, value: number) => number[]} */
const stored = (how, address, value) => [...constant(address), ...constant(value), how, 0, 0];

/** It has no locals, and fits any type. */
const STUB = [0, ...stored(STORE, 0, MISSING), UNREACHABLE, END];

/**
 * The function, made to set the byte whose address is its index. Memory starts with the far end of the stack, which is not in use.
 * @type {(body: Uint8Array, index: number) => Uint8Array}
 */
function traced(body, index) {
  const reader = new Reader(body);
  for (let locals = reader.number(); locals > 0; locals--) {
    reader.number();
    reader.take(1);
  }
  return concatenated([body.subarray(0, reader.at), stored(STORE_BYTE, index, 1), body.subarray(reader.at)]);
}

/**
 * @param {string} folder
 * @param {{ name: string, text: string }[]} examples
 */
export async function writeLibrary(folder, examples) {
  const { bodies, replaced } = functionsOf(await readFile("generated/puz_wasm_bg.wasm"));
  const { memory } = initSync({ module: replaced(bodies.map(traced)) });
  rehearse((request) => JSON.parse(answer(JSON.stringify(request))), examples);
  const hasRun = new Uint8Array(memory.buffer, 0, bodies.length);
  const isFirst = bodies.map((body, index) => hasRun[index] === 1 || body.length < SMALL_BYTES);

  const second = listOf(bodies.map((body, index) => (isFirst[index] ? [] : body)));
  // The name keeps a page that is open, or in a cache, from joining the parts of two builds.
  const name = `puz-${createHash("sha256").update(replaced(bodies)).update(second).digest("hex").slice(0, 12)}.part`;
  const naming = section(CUSTOM_SECTION, concatenated([encoded(SECOND_PART.length), Buffer.from(SECOND_PART + name)]));
  await writeFile(`${folder}/puz.wasm`, concatenated([replaced(bodies.map((body, index) => (isFirst[index] ? body : STUB))), naming]));
  await writeFile(`${folder}/${name}`, second);
}
