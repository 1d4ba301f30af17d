// Starts the studio, and gives each button its work.
import { button, onUndoKeys } from "../../assets/player/elements.js";
import first from "../../examples/parity.puz";
import { setUpGallery } from "./gallery";
import { Library } from "./library";
import { openAddress, setUpOpening } from "./opening";
import { attempt, dialog, field, menu, onClick, onSubmit, part, say, showDialog } from "./page";
import { setUpSending } from "./sending";
import { setUpSettings } from "./settings";
import { Studio } from "./studio";

function setUpQuestions(studio: Studio): void {
  const { solver } = studio;
  onClick("step", () => studio.nextStep());
  const count = async (up_to_symmetry: boolean): Promise<void> => {
    const answer = await studio.work("Counting…", (text) => solver.ask("count", text, { up_to_symmetry }));
    studio.present({ ...answer, drawings: [] });
    if (!up_to_symmetry && answer.is_done) part("alternatives").append(button("Count up to symmetry", () => attempt(() => count(true))));
  };
  onClick("count", () => count(false));
  onClick("check", async () => {
    const answer = await studio.work("Checking…", (text) => solver.ask("check", text, {}));
    studio.present(answer, answer.is_done ? "good" : answer.status === "unread" ? "doubt" : "bad");
  });
  onClick("minimize", async () => {
    const answer = await studio.work("Minimizing…", (text) => solver.ask("minimize", text, {}));
    if (answer.text === undefined || !answer.is_done) studio.present({ ...answer, drawings: [] });
    else if (answer.text === studio.text) say("Every clue and mark is needed.");
    else studio.documents.write(answer.text);
  });
  // On a phone these buttons are far below the board, where their answers show.
  for (const id of ["step", "count", "check", "minimize"]) {
    onClick(id, () => part("stage").getBoundingClientRect().top < 0 && part("stage").scrollIntoView());
  }
  onClick("stop", () => {
    solver.cancel();
    say("Stopped.");
  });
}

function setUpGenerate(studio: Studio): void {
  const keeps = [...part("generate-keep").querySelectorAll("input")];
  for (const keep of keeps) {
    // "Nothing" stands alone.
    keep.addEventListener("change", () => keeps.forEach((other) => (other.checked &&= (other.value === "nothing") === (keep.value === "nothing"))));
  }
  onClick("show-generate", () => {
    const { rows = 6, columns = 6, palette = [] } = studio.board ?? {};
    [field("generate-rows").valueAsNumber, field("generate-columns").valueAsNumber] = [rows, columns];
    const kinds = palette.toSorted((one, other) => Number(other.is_own) - Number(one.is_own) || one.name.localeCompare(other.name));
    menu("generate-marks").replaceChildren(...kinds.map(({ name }) => new Option(name.replaceAll("_", " "), name)));
    part("generate-marks-choice").hidden = palette.length < 2;
    showDialog("generate");
  });
  onSubmit("generate", async () => {
    const size: [number, number] = [field("generate-rows").valueAsNumber, field("generate-columns").valueAsNumber];
    const details = {
      seed: field("generate-seed").value === "" ? Math.floor(Math.random() * 1e9) : field("generate-seed").valueAsNumber,
      count: field("generate-count").valueAsNumber,
      milliseconds: 1000 * field("generate-seconds").valueAsNumber,
      keep: keeps.filter(({ checked }) => checked).map(({ value }) => value),
      size: size[0] === studio.board?.rows && size[1] === studio.board.columns ? undefined : size,
      difficulty: menu("generate-difficulty").value || undefined,
      symmetry: menu("generate-symmetry").value,
      marks: [...menu("generate-marks").selectedOptions].map(({ value }) => value),
    };
    dialog("generate").close();
    const answer = await studio.work("Generating…", (text) => studio.solver.ask("generate", text, details));
    const made = [...answer.earlier, answer.result].flatMap(({ puz }) => puz ?? []);
    if (made.length === 0) return studio.present({ ...answer, drawings: [] }, "bad");
    studio.setMode("show");
    for (const text of made) studio.documents.create(text, "", studio.documents.current.files);
    if (details.count === 1) return;
    // The list shows what was made, and says so if that is fewer than were asked for.
    part("show-mine").click();
    part("mine-news").textContent = `Made ${made.length} of ${details.count}. They are at the top.`;
  });
}

function setUpHistory({ documents }: Studio): void {
  onClick("undo", () => documents.go(-1));
  onClick("redo", () => documents.go(1));
  onUndoKeys(() => documents.go(-1), () => documents.go(1));
}

void attempt(async () => {
  const studio = new Studio(await Library.load());
  for (const setUp of [setUpQuestions, setUpGenerate, setUpHistory, setUpSettings, setUpOpening, setUpSending, setUpGallery]) setUp(studio);
  for (const close of document.querySelectorAll("dialog [data-closes]")) close.addEventListener("click", () => close.closest("dialog")?.close());
  for (const id of ["tools", "tool"]) studio.view.keepKeysFrom(part(id));
  for (const [id, page] of [["show-help", "help/playground.html"], ["show-inventing", "help/inventing.html"]] as const) {
    onClick(id, () => {
      // The same button again goes back to where the reader was.
      dialog("help").querySelector(`iframe:not([src="${page}"])`)?.setAttribute("src", page);
      showDialog("help");
    });
  }
  if (!(await openAddress(studio)) && !studio.documents.resume()) studio.documents.create(first);
});
