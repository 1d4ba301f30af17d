// The source, in CodeMirror. What the words mean comes from the library.
import { autocompletion, closeBrackets, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory, redo, undo } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorView, hoverTooltip, keymap, lineNumbers, type Tooltip } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Engine } from "./engine";
import type { Problem } from "./protocol";

const KEYWORDS = /^(?:every|some|no|in|not|and|or|if|then|else|for|where|while|with|without|is|given|has|on|as|tiling|packing|using|rule|lemma|require|convention|draw|let)$/;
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
  languageData: { commentTokens: { line: "//" } },
});

const classes = HighlightStyle.define((["keyword", "comment", "string", "number"] as const).map((name) => ({ tag: tags[name], class: name })));

function withoutFences(markdown: string): string {
  return markdown.replace(/^```.*\n?/gm, "").trim();
}

export class Editor {
  private readonly view: EditorView;

  constructor(parent: HTMLElement, text: string, private readonly engine: Engine, changed: () => void) {
    this.view = new EditorView({
      parent,
      doc: text,
      extensions: [
        lineNumbers(),
        lintGutter(),
        history(),
        closeBrackets(),
        colouring,
        syntaxHighlighting(classes),
        autocompletion({ override: [(context) => this.complete(context)], icons: false }),
        hoverTooltip((_, offset) => this.hover(offset)),
        keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
        EditorView.contentAttributes.of({ "aria-label": "The puzzle's source" }),
        EditorView.updateListener.of((update) => update.docChanged && changed()),
      ],
    });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Changes only what differs, as one step to undo. */
  set text(text: string) {
    const old = this.text;
    let from = 0;
    while (from < old.length && old[from] === text[from]) from++;
    let kept = 0;
    while (kept < Math.min(old.length, text.length) - from && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
    this.view.dispatch({
      changes: { from, to: old.length - kept, insert: text.slice(from, text.length - kept) },
      annotations: isolateHistory.of("full"),
    });
  }

  undo(): void {
    undo(this.view);
  }

  redo(): void {
    redo(this.view);
  }

  lineOf(offset: number): number {
    return this.view.state.doc.lineAt(offset).number;
  }

  showProblems(problems: Problem[]): void {
    const diagnostics = problems.map(({ from, to, message, hint }) => ({
      from,
      to,
      severity: "error" as const,
      message: hint === null ? message : `${message}\n${hint}`,
    }));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  private async complete(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/[a-z]\w*\.?/)) return null;
    const { from, options } = await this.engine.ask("complete", this.text, { offset: context.pos, ...PATIENCE });
    return { from, options: options.map(({ word, documentation }) => ({ label: word, info: withoutFences(documentation) })) };
  }

  private async hover(offset: number): Promise<Tooltip | null> {
    const { from, to, documentation } = await this.engine.ask("hover", this.text, { offset, ...PATIENCE });
    if (from === undefined || documentation === undefined) return null;
    const dom = Object.assign(document.createElement("div"), { className: "documentation", textContent: withoutFences(documentation) });
    return { pos: from, end: to, create: () => ({ dom }) };
  }
}
