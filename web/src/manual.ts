// Searches the manual's sections.
import { make } from "../../assets/player/elements.js";
import { fetched } from "./library";
import { field, part } from "./page";

interface Section {
  link: string;
  title: string;
  text: string;
}

let sections: Promise<Section[]> | undefined;

async function search(): Promise<void> {
  const all = await (sections ??= fetched("sections.json").then((response) => response.json() as Promise<Section[]>));
  const words = field("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (text: string): boolean => words.length > 0 && words.every((word) => text.toLowerCase().includes(word));
  const found = all.filter(({ title, text }) => has(title + text)).sort((one, other) => Number(has(other.title)) - Number(has(one.title)));
  const item = ({ link, title, text }: Section): HTMLElement => {
    const line = text.split("\n").slice(1).find((it) => it.toLowerCase().includes(words[0] ?? "")) ?? "";
    return make("li", {}, make("a", { href: link, onclick: () => part("found").replaceChildren() }, title), make("small", {}, line.replace(/[`|*]/g, " ").slice(0, 160)));
  };
  part("found").replaceChildren(...found.slice(0, 40).map(item), ...(words.length > 0 && found.length === 0 ? [make("li", {}, "Nothing was found.")] : []));
}

field("search").addEventListener("input", () => void search());
