// The studio's elements, and what it tells the user.
import { plain } from "../../assets/player/elements.js";
import { Cancelled } from "./engine";
import type { Genre } from "./protocol";

export function element<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

export const part = (id: string): HTMLElement => element(id, HTMLElement);
export const field = (id: string): HTMLInputElement => element(id, HTMLInputElement);
export const menu = (id: string): HTMLSelectElement => element(id, HTMLSelectElement);
export const dialog = (id: string): HTMLDialogElement => element(id, HTMLDialogElement);

export function onClick(id: string, act: () => unknown): void {
  part(id).addEventListener("click", () => void attempt(act));
}

/** The dialog stays open, with the reason in it, if the act fails. */
export function onSubmit(id: string, act: () => unknown): void {
  dialog(id).querySelector("form")?.addEventListener("submit", (event) => {
    event.preventDefault();
    void attempt(async () => {
      await act();
      dialog(id).close();
    });
  });
}

export function showDialog(id: string): void {
  for (const refusal of dialog(id).querySelectorAll(".refusal")) refusal.textContent = "";
  dialog(id).showModal();
}

export type Tone = "good" | "doubt" | "bad" | "busy" | "";

export function say(status: string, tone: Tone = "", notes: string[] = []): void {
  Object.assign(part("status"), { textContent: status, className: tone });
  part("notes").textContent = notes.join("\n");
  offerUnfolding();
}

/** The verdict's box grows only when it is asked to, and then stays as tall as its words until it is folded again. */
export function offerUnfolding(): void {
  const [box, offer] = [part("verdict"), part("unfold")];
  const isUnfolded = box.classList.contains("unfolded");
  offer.textContent = isUnfolded ? "Show less" : "Show all";
  // The button takes room of its own, which mustn't count.
  offer.hidden = !isUnfolded;
  if (box.scrollHeight > box.clientHeight + 4) offer.hidden = false;
}

export const summaryOf = (genre: Genre | undefined): string => plain(genre?.description.split("\n")[0] ?? "");

export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
}

/** Does something, and shows why if it fails. */
export async function attempt(act: () => unknown): Promise<void> {
  try {
    await act();
  } catch (error) {
    if (error instanceof Cancelled) return;
    const refusal = document.querySelector("dialog[open] .refusal");
    if (refusal) refusal.textContent = messageOf(error);
    else say(messageOf(error), "bad");
  }
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** Calls `show` when an element first comes into sight. */
export function whenSeen(target: Element, show: () => unknown): void {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
    observer.disconnect();
    void attempt(show);
  });
  observer.observe(target);
}
