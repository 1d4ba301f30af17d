// The ways to another document: New, My puzzles, Open, a pasted link and the page's own address.
import { button, make } from "../../assets/player/elements.js";
import { type Saved, textOf } from "./documents";
import { sharedIn } from "./links";
import { attempt, dialog, download, field, menu, messageOf, onClick, onSubmit, part, showDialog, summaryOf } from "./page";
import type { Studio } from "./studio";

async function openText(studio: Studio, name: string, text: string, bytes?: Uint8Array): Promise<void> {
  const shared = await sharedIn(text);
  if (shared) return studio.documents.create(shared.text, "", shared.files);
  const rules = field("open-rules").value.trim() || undefined;
  const { text: read, warnings } = await studio.reader.ask("import", text, { name, bytes, options: { rules } });
  // Warnings go into the text, where they stay in sight.
  const comments = warnings.map((warning) => `// Warning: ${warning.replace(/\s+/g, " ")}\n`).join("");
  studio.documents.create(comments + read.replaceAll("\r\n", "\n"), name.endsWith(".puz") ? name : "");
}

/** Says whether the page's address has a puzzle. The error of a damaged one stays, in place of any other puzzle. */
export async function openAddress(studio: Studio): Promise<boolean> {
  try {
    const shared = await sharedIn(location.href);
    document.body.classList.remove("damaged");
    if (!shared) return false;
    studio.documents.create(shared.text, "", shared.files);
    history.replaceState(null, "", location.pathname + location.search);
  } catch (error) {
    part("damage-words").textContent = messageOf(error);
    document.body.classList.add("damaged");
  }
  return true;
}

async function fillChoices(studio: Studio): Promise<void> {
  if (menu("new-grid").length > 0) return;
  const { genres, grids } = await studio.reader.ask("choices", "", {});
  part("genres").replaceChildren(...genres.map(({ name, description, aliases }) => new Option([description.split(/[:.]/)[0], ...aliases].join(", "), name)));
  menu("new-grid").replaceChildren(...grids.map((grid) => new Option(grid)));
  const describe = (): void => {
    part("new-words").textContent = summaryOf(genres.find(({ name }) => name === field("new-genre").value));
  };
  field("new-genre").addEventListener("input", describe);
}

function setUpNew(studio: Studio): void {
  onClick("show-new", async () => {
    await fillChoices(studio);
    showDialog("new");
  });
  onSubmit("new", async () => {
    const genres = ["new-genre", "new-second"].map((id) => field(id).value.trim().toLowerCase().replaceAll(" ", "-")).filter(Boolean);
    const [rows, columns] = [field("new-rows").valueAsNumber, field("new-columns").valueAsNumber];
    const { text } = await studio.reader.ask("new", "", { genres, grid: menu("new-grid").value, rows, columns });
    studio.setMode("show");
    studio.documents.create(text);
  });
}

function setUpOpen(studio: Studio): void {
  onClick("show-open", async () => {
    await fillChoices(studio);
    field("link").value = field("file").value = field("open-rules").value = "";
    showDialog("open");
  });
  onSubmit("open", async () => {
    const [file, link] = [field("file").files?.[0], field("link").value.trim()];
    if (link) return openText(studio, "", link);
    if (!file) throw new Error("Paste a link, or choose a file.");
    await openText(studio, file.name, "", new Uint8Array(await file.arrayBuffer()));
  });
  addEventListener("paste", (event) => {
    const pasted = event.clipboardData?.getData("text").trim() ?? "";
    const isInField = event.target instanceof Element && event.target.closest("input, textarea, .cm-editor, dialog");
    if (!isInField && /^https?:\/\/\S+$/.test(pasted)) void attempt(() => openText(studio, "", pasted));
  });
}

function setUpList(studio: Studio): void {
  const { documents } = studio;
  const row = (saved: Saved): HTMLElement => {
    const caption = saved.caption || textOf(saved).split("\n")[0] || "Empty";
    const open = (): void => {
      dialog("mine").close();
      documents.open(saved);
    };
    const name = make("input", { value: saved.name, placeholder: "Name", ariaLabel: `The name of ${caption}`, autocomplete: "off" });
    name.addEventListener("change", () => {
      documents.update({ name: name.value.trim() }, saved);
      saved = { ...saved, name: name.value.trim() };
      studio.refresh();
    });
    const remove = (): void => {
      if (!confirm(`Delete “${saved.name || caption}” for good?`)) return;
      documents.remove(saved);
      if (saved.id === documents.current.id && !documents.resume()) documents.create("");
      fill();
    };
    const label = make("span", {}, make("strong", {}, caption), make("small", {}, new Date(saved.changed).toLocaleString()));
    const save = (): void => download(saved.name.endsWith(".puz") ? saved.name : "puzzle.puz", new Blob([textOf(saved)]));
    return make("li", {}, button(label, open, { ariaPressed: String(saved.id === documents.current.id) }), name, button("Download", save), button("Delete", remove));
  };
  const fill = (): void => part("documents").replaceChildren(...documents.all().map(row));
  for (const id of ["show-mine", "make-room"]) {
    onClick(id, () => {
      fill();
      showDialog("mine");
    });
  }
}

export function setUpOpening(studio: Studio): void {
  setUpNew(studio);
  setUpOpen(studio);
  setUpList(studio);
  addEventListener("hashchange", () => void openAddress(studio));
}
