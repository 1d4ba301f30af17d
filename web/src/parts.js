// The library's module comes in two parts. The first is the module with a stub in place of each function that is seldom
// needed, and the second has those functions. A stub ends the request, which is asked again of the two parts joined.

const HEADER_BYTES = 8;
const CODE_SECTION = 10;
/** The custom section of the first part that names the file of the second. */
export const SECOND_PART = "second-part";
/** What a stub leaves at address 0, which tells its trap from a crash. */
export const MISSING = 0x2a2a2a2a;

/**
 * In LEB128.
 * @type {(number: number) => number[]}
 */
export const encoded = (number) => (number < 128 ? [number] : [(number & 127) | 128, ...encoded(number >>> 7)]);

export class Reader {
  at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  /** @param {number} length */
  take(length) {
    if (this.at + length > this.bytes.length) throw new RangeError("the module is cut short");
    return this.bytes.subarray(this.at, (this.at += length));
  }

  /** @returns {number} */
  number() {
    const [byte = 0] = this.take(1);
    return byte < 128 ? byte : byte - 128 + 128 * this.number();
  }

  /** A length, and that many bytes. */
  sized() {
    return this.take(this.number());
  }
}

/** @param {ArrayLike<number>[]} pieces */
export function concatenated(pieces) {
  const bytes = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

/** @type {(id: number, content: Uint8Array) => Uint8Array} */
export const section = (id, content) => concatenated([[id], encoded(content.length), content]);

/** @type {(bodies: ArrayLike<number>[]) => Uint8Array} */
export const listOf = (bodies) => concatenated([encoded(bodies.length), ...bodies.flatMap((body) => [encoded(body.length), body])]);

/** @param {Uint8Array} list */
function bodiesIn(list) {
  const reader = new Reader(list);
  return Array.from({ length: reader.number() }, () => reader.sized());
}

/**
 * The bodies of a module's functions, and a way to make the module with others in their place.
 * @param {Uint8Array} module
 */
export function functionsOf(module) {
  const reader = new Reader(module);
  reader.take(HEADER_BYTES);
  while (reader.number() !== CODE_SECTION) reader.sized();
  const before = module.subarray(0, reader.at - 1);
  const bodies = bodiesIn(reader.sized());
  const replaced = (/** @type {ArrayLike<number>[]} */ others) => concatenated([before, section(CODE_SECTION, listOf(others)), module.subarray(reader.at)]);
  return { bodies, replaced };
}

/**
 * @param {Uint8Array} first
 * @param {Uint8Array} second It lists every body, and those that the first part has are empty.
 */
export function joined(first, second) {
  const [{ bodies, replaced }, others] = [functionsOf(first), bodiesIn(second)];
  if (others.length !== bodies.length) throw new RangeError("the parts are not of one module");
  return replaced(bodies.map((body, index) => (others[index]?.length ? others[index] : body)));
}
