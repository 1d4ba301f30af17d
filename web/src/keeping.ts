// Where a puzzle is kept: a link's fragment, the browser's storage, or a file.

const KEY = "puz.text";
const PREFIX = "#puz=";
const MOST_BYTES = 16 << 20;

export function remember(text: string): void {
  try {
    localStorage.setItem(KEY, text);
  } catch {
    // Storage may be full or switched off, and the page works without it.
  }
}

export function remembered(): string | null {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

export async function shareLink(text: string): Promise<string> {
  const packed = await new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return new URL(PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""), location.href).href;
}

/** The puzzle in the page's address, if there is one. */
export async function sharedText(): Promise<string | undefined> {
  if (!location.hash.startsWith(PREFIX)) return undefined;
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new RangeError();
      controller.enqueue(chunk);
    },
  });
  try {
    const binary = atob(location.hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]);
    return await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded)).text();
  } catch {
    throw new Error(size > MOST_BYTES ? "This link holds more than the limit of 16 MB." : "This link is cut short or damaged. Ask for it again.");
  }
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

export async function toPng(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/png" });
}
