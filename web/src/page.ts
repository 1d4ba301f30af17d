// The page's elements, and what it tells the user.
import { Cancelled } from "./engine";

export function element<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

export function onClick(id: string, act: () => unknown): void {
  element(id, HTMLButtonElement).addEventListener("click", () => void attempt(act));
}

export type Tone = "good" | "doubt" | "bad" | "busy" | "plain";

export function say(status: string, tone: Tone = "plain", notes: string[] = []): void {
  const line = element("status", HTMLElement);
  line.textContent = status;
  line.className = tone;
  element("notes", HTMLElement).textContent = notes.join("\n");
}

/** Does something, and shows why if it fails. */
export async function attempt(act: () => unknown): Promise<void> {
  try {
    await act();
  } catch (error) {
    if (!(error instanceof Cancelled)) say(error instanceof Error ? error.message : String(error), "bad");
  }
}

/** The library escapes a user's text, and parsing as XML runs nothing. */
export function parseSvg(svg: string): Element {
  return document.importNode(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement, true);
}

/** Replaces a menu's entries, each a value and a label, and keeps the choice if it can. */
export function offer(menu: HTMLSelectElement, entries: [string, string][]): void {
  const chosen = menu.value;
  menu.replaceChildren(...entries.map(([value, label]) => new Option(label, value, false, value === chosen)));
}
