// The examples, each with its picture and its rules.
import { button, make, thumbnail } from "../../assets/player/elements.js";
import { fetched } from "./library";
import { dialog, field, onClick, part, showDialog, summaryOf, whenSeen } from "./page";
import type { Genre } from "./protocol";
import type { Studio } from "./studio";

interface Example {
  name: string;
  text: string;
}

async function examples(): Promise<Example[]> {
  return (await fetched("examples.json")).json() as Promise<Example[]>;
}

export function setUpGallery(studio: Studio): void {
  const [list, filter] = [part("examples"), field("filter")];
  const card = ({ name, text }: Example, genre: Genre | undefined): HTMLElement => {
    const picture = make("span", { className: "picture" });
    const words = make("small", {}, summaryOf(genre));
    whenSeen(picture, async () => {
      const { board } = await studio.reader.ask("inspect", text, {}, "spare");
      picture.append(...(board?.view.drawings.slice(0, 1).map(thumbnail) ?? []));
      words.textContent ||= board?.rules.join(" ") ?? "";
    });
    const open = (): void => {
      dialog("gallery").close();
      studio.documents.create(text);
    };
    const item = make("li", {}, button(make("span", {}, picture, make("strong", {}, name), words), open));
    item.dataset.words = [name, genre?.description ?? text, genre?.family, ...(genre?.aliases ?? [])].join(" ").toLowerCase();
    return item;
  };
  const narrow = (): void => {
    const wanted = filter.value.toLowerCase().split(/\s+/);
    for (const item of list.querySelectorAll("li")) item.hidden = !wanted.every((word) => item.dataset.words?.includes(word));
  };
  onClick("show-gallery", async () => {
    showDialog("gallery");
    if (list.children.length > 0) return;
    const [all, { genres }] = await Promise.all([examples(), studio.reader.ask("choices", "", {})]);
    list.replaceChildren(...all.map((example) => card(example, genres.find(({ name }) => name === example.name))));
    narrow();
  });
  filter.addEventListener("input", narrow);
}
