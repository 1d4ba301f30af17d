// The setter's puzzles in the browser's storage. Each is a document of its own, with its history.
import type { Shared } from "./links";

const PREFIX = "puz.document.";
/** The one text that the first release kept. */
const FIRST_RELEASE = "puz.text";
/** Which document this tab has open. */
const OPEN = "puz.open";
const MOST_STEPS = 200;
const MOST_HISTORY_CHARACTERS = 150_000;
/** Typing is one step to undo until it pauses for this long. */
const PAUSE_MILLISECONDS = 1000;

export interface Saved {
  id: string;
  /** The name that the setter or a file gave it. One that ends in `.puz` can be used by other documents. */
  name: string;
  /** What the list calls it if it has no name. */
  caption: string;
  history: string[];
  /** Which text of the history it has now. */
  at: number;
  /** The files that came with it in a link. */
  files: Shared["files"];
  changed: number;
}

export const textOf = ({ history, at }: Saved): string => history[at] ?? "";

function read(key: string): Saved | undefined {
  try {
    const saved = JSON.parse(localStorage.getItem(key) ?? "") as Saved;
    return Array.isArray(saved.history) ? saved : undefined;
  } catch {
    return undefined;
  }
}

function blank(text: string, name = "", files: Shared["files"] = []): Saved {
  const id = Date.now().toString(36) + Math.random().toString(36).slice(2, 8);
  return { id, name, caption: "", history: [text], at: 0, files, changed: Date.now() };
}

export class Documents {
  current = blank("");
  /** Those that the storage has refused, which live as long as the page. */
  private readonly unsaved = new Map<string, Saved>();
  private typed = 0;
  private ruleFiles: Shared["files"] | undefined;

  /** `changed` is told when the text is no longer the one that was last written. */
  constructor(private readonly changed: () => void, private readonly warn: (isUnsaved: boolean) => void) {
    addEventListener("storage", ({ key }) => {
      const other = key?.startsWith(PREFIX) ? read(key) : undefined;
      this.ruleFiles = undefined;
      if (other?.id === this.current.id && !this.unsaved.has(other.id)) this.current = other;
      if (other?.id === this.current.id || other?.name.endsWith(".puz")) changed();
    });
    addEventListener("beforeunload", (event) => this.unsaved.size > 0 && event.preventDefault());
    this.storing(() => {
      const text = localStorage.getItem(FIRST_RELEASE);
      if (text === null) return;
      const moved = blank(text);
      // Moving it must not need room for both.
      localStorage.removeItem(FIRST_RELEASE);
      if (!this.save(moved)) localStorage.setItem(FIRST_RELEASE, text);
    });
  }

  get text(): string {
    return textOf(this.current);
  }

  /** The newest first. */
  all(): Saved[] {
    const keys = this.storing(() => Object.keys(localStorage)) ?? [];
    const stored = keys.filter((key) => key.startsWith(PREFIX)).flatMap((key) => read(key) ?? []);
    return [...stored.filter(({ id }) => !this.unsaved.has(id)), ...this.unsaved.values()].sort((one, other) => other.changed - one.changed);
  }

  /** What `use "…"` can name. The files that came with the document come first, and so win. */
  files(): Shared["files"] {
    this.ruleFiles ??= this.all().filter(({ name }) => name.endsWith(".puz")).map((saved) => [saved.name, textOf(saved)]);
    return [...this.current.files, ...this.ruleFiles];
  }

  /** Opens the document that this tab had, or else the newest. Says whether there is one. */
  resume(): boolean {
    const [all, id] = [this.all(), this.storing(() => sessionStorage.getItem(OPEN))];
    const last = all.find((saved) => saved.id === id) ?? all[0];
    if (last) this.open(last);
    return last !== undefined;
  }

  open(saved: Saved): void {
    [this.current, this.typed, this.ruleFiles] = [saved, 0, undefined];
    this.storing(() => sessionStorage.setItem(OPEN, saved.id));
    this.changed();
  }

  /** A copy that was never changed is opened again, and not doubled. */
  create(text: string, name = "", files: Shared["files"] = []): void {
    const isCopy = (saved: Saved): boolean => JSON.stringify([saved.history, saved.name, saved.files]) === JSON.stringify([[text], name, files]);
    const saved = { ...(this.all().find(isCopy) ?? blank(text, name, files)), changed: Date.now() };
    this.save(saved);
    this.open(saved);
  }

  write(text: string, isTyped = false): void {
    if (text === this.text) return;
    const { history, at } = this.current;
    const kept = history.slice(0, isTyped && Date.now() - this.typed < PAUSE_MILLISECONDS ? at : at + 1);
    const steps = Math.max(1, Math.min(MOST_STEPS, Math.floor(MOST_HISTORY_CHARACTERS / Math.max(text.length, this.text.length))));
    const next = [...kept.slice(-steps), text];
    this.typed = isTyped ? Date.now() : 0;
    this.update({ history: next, at: next.length - 1, changed: Date.now() });
    this.changed();
  }

  canGo(steps: number): boolean {
    return this.current.history[this.current.at + steps] !== undefined;
  }

  /** Undoes or redoes. */
  go(steps: number): void {
    if (!this.canGo(steps)) return;
    this.typed = 0;
    this.update({ at: this.current.at + steps });
    this.changed();
  }

  update(changes: Partial<Saved>, saved = this.current): void {
    const updated = { ...saved, ...changes };
    if (saved.id === this.current.id) this.current = updated;
    if (`${saved.name} ${updated.name} `.includes(".puz ")) this.ruleFiles = undefined;
    this.save(updated);
  }

  remove({ id }: Saved): void {
    this.storing(() => localStorage.removeItem(PREFIX + id));
    this.unsaved.delete(id);
    this.ruleFiles = undefined;
    for (const waiting of this.unsaved.values()) this.save(waiting);
  }

  private save(saved: Saved): boolean {
    const put = (it: Saved): boolean =>
      this.storing(() => {
        localStorage.setItem(PREFIX + it.id, JSON.stringify(it));
        return true;
      }) ?? false;
    // The text matters more than its history.
    const isSaved = put(saved) || put({ ...saved, history: [textOf(saved)], at: 0 });
    if (isSaved) this.unsaved.delete(saved.id);
    else this.unsaved.set(saved.id, saved);
    this.warn(this.unsaved.size > 0);
    return isSaved;
  }

  /** The storage may be full, or switched off. */
  private storing<T>(act: () => T): T | undefined {
    try {
      return act();
    } catch {
      return undefined;
    }
  }
}
