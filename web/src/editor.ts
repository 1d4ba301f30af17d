// The source, in CodeMirror. What the words mean comes from the library.
import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap, completionKeymap, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, indentService, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { Decoration, EditorView, hoverTooltip, keymap, lineNumbers, type Tooltip } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Engine } from "./engine";
import type { Problem } from "./protocol";

const KEYWORDS = /^(?:every|some|no|in|not|and|or|if|then|else|for|where|while|with|without|is|given|has|on|as|tiling|packing|using|rule|lemma|require|convention|prefer|draw|let)$/;
const PATIENCE = { milliseconds: 2000 };

const colouring = StreamLanguage.define({
  token(stream) {
    const opensLine = stream.sol();
    if (stream.match(/\/\/.*/)) return "comment";
    if (stream.match(/"[^"]*"?/)) return "string";
    if (stream.match(/(?:r\d+c\d+|\d+)\b/i)) return "number";
    if (stream.match(/[\w-]+/)) return opensLine || KEYWORDS.test(stream.current()) ? "keyword" : null;
    stream.next();
    return null;
  },
  // A picture's closing brace is typed lines later, where it would be doubled.
  languageData: { commentTokens: { line: "//" }, closeBrackets: { brackets: ["(", "[", '"'] } },
});

const classes = HighlightStyle.define((["keyword", "comment", "string", "number"] as const).map((name) => ({ tag: tags[name], class: name })));

/** Long lines wrap, except the rows of a picture, which must stay in line. */
const unwrappedPictures = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const row = Decoration.line({ class: "picture-row" });
  const rows = [];
  for (let number = 1, isInside = false; number <= doc.lines; number++) {
    const { text, from } = doc.line(number);
    if (isInside) rows.push(row.range(from));
    isInside = isInside ? !text.includes("}") : /\{\s*$/.test(text);
  }
  return Decoration.set(rows);
});

/** The lines that belong to a mark, a rule or a colon must stand further in. */
const indenting = indentService.of((context, at) => {
  const { text } = context.lineAt(at, -1);
  const opens = /^mark \w+\(.*\)\s*$|^\s*(?:rule|require|lemma) ".*"\s*$|^\s*(?:every|some|no) .*:\s*$/.test(text);
  return opens ? text.search(/\S/) + context.unit : null;
});

const OF_A_MARK = /^(?:draw|rule|require|lemma|convention|prefer) $/;
const OF_A_FILE = /^(?:use|title|author|grid|clues|find|helper|param|mark|show) $/;

/** A line steps out again as soon as its first word shows that it is no condition. */
const outdenting = EditorView.inputHandler.of((view, from, to, typed) => {
  const { doc } = view.state;
  const line = doc.lineAt(from);
  const [, spaces = "", start = ""] = /^( +)(\w+ |\w+(?: \d+)*:)$/.exec(doc.sliceString(line.from, from) + typed) ?? [];
  if (typed.length !== 1 || !start || view.composing) return false;
  const above = [...doc.iterLines(1, line.number)].filter((text) => !/^\s*(?:\/\/|$)/.test(text));
  const [head = "", member] = above.slice(above.findLastIndex((text) => /^\S/.test(text)));
  // The statements of a linked board are indented, and a picture may hold any words.
  if (/^puzzle |\{/.test(head)) return false;
  const placesMark = start.endsWith(":") && above.some((text) => /^mark (\w+)/.exec(text)?.[1] === start.split(/[ :]/)[0]);
  let wanted = OF_A_MARK.test(start) || OF_A_FILE.test(start) || placesMark ? 0 : spaces.length;
  if (OF_A_MARK.test(start) && head.startsWith("mark ")) wanted = member?.search(/\S/) ?? spaces.length;
  if (wanted >= spaces.length) return false;
  const changes = [{ from: line.from + wanted, to: line.from + spaces.length }, { from, to, insert: typed }];
  view.dispatch({ changes, selection: { anchor: from + 1 + wanted - spaces.length }, userEvent: "input.type", scrollIntoView: true });
  return true;
});

function withoutFences(markdown: string): string {
  return markdown.replace(/^```.*\n?/gm, "").trim();
}

export class Editor {
  private readonly view: EditorView;
  private isBeingSet = false;

  constructor(parent: HTMLElement, private readonly engine: Engine, typed: (text: string) => void) {
    this.view = new EditorView({
      parent,
      extensions: [
        lineNumbers(),
        lintGutter(),
        EditorView.lineWrapping,
        unwrappedPictures,
        indenting,
        outdenting,
        closeBrackets(),
        colouring,
        syntaxHighlighting(classes),
        autocompletion({ override: [(context) => this.complete(context)], icons: false, defaultKeymap: false }),
        hoverTooltip((_, offset) => this.hover(offset)),
        // Enter is always a new line, and Tab takes a completion.
        keymap.of([...completionKeymap.filter(({ key }) => key !== "Enter"), { key: "Tab", run: acceptCompletion }, indentWithTab]),
        keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...lintKeymap]),
        EditorView.contentAttributes.of({ "aria-label": "The puzzle's source" }),
        EditorView.updateListener.of((update) => update.docChanged && !this.isBeingSet && typed(this.text)),
      ],
    });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Changes only what differs, so that the cursor keeps its place. */
  set text(text: string) {
    const old = this.text;
    if (old === text) return;
    let from = 0;
    while (from < old.length && old[from] === text[from]) from++;
    let kept = 0;
    while (kept < Math.min(old.length, text.length) - from && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
    this.isBeingSet = true;
    this.view.dispatch({ changes: { from, to: old.length - kept, insert: text.slice(from, text.length - kept) } });
    this.isBeingSet = false;
  }

  lineOf(offset: number): number {
    return this.view.state.doc.lineAt(Math.min(offset, this.view.state.doc.length)).number;
  }

  showProblems(problems: Problem[]): void {
    const length = this.view.state.doc.length;
    const diagnostics = problems.map(({ from, to, message, hint }) => ({
      from: Math.min(from, length),
      to: Math.min(to, length),
      severity: "error" as const,
      message: hint === null ? message : `${message}\n${hint}`,
    }));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  private async complete(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/[a-z]\w*\.?/)) return null;
    const offered = await this.engine.ask("complete", this.text, { offset: context.pos, ...PATIENCE }, "newest").catch(() => undefined);
    if (!offered) return null;
    const { from, options } = offered;
    return { from, options: options.map(({ word, documentation }) => ({ label: word, info: withoutFences(documentation) })) };
  }

  private async hover(offset: number): Promise<Tooltip | null> {
    const found = await this.engine.ask("hover", this.text, { offset, ...PATIENCE }).catch(() => undefined);
    const { from, to, documentation } = found ?? {};
    if (from === undefined || documentation === undefined) return null;
    const dom = Object.assign(document.createElement("div"), { className: "documentation", textContent: withoutFences(documentation) });
    return { pos: from, end: to, create: () => ({ dom }) };
  }
}
