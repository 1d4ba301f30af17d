//! What `editor` says, in the protocol's types.

use std::ops::Range;

use ls_types::{
    self as lsp, CompletionItem, CompletionItemKind, CompletionOptions, Diagnostic,
    DiagnosticRelatedInformation, DiagnosticSeverity, Documentation, Hover, HoverContents,
    InitializeResult, MarkupContent, MarkupKind, OneOf, Position, ServerCapabilities, ServerInfo,
    TextDocumentSyncKind, TextDocumentSyncOptions, TextEdit,
};
use puz_formats::{self as formats, Format};
use puz_language::syntax;

use super::workspace::{Buffer, Workspace};
use crate::editor::{CompletionKind, Document, Location, position};

pub fn greeting() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    let trigger_characters = Some(vec![".".into()]);
    let capabilities = ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions { trigger_characters, ..Default::default() }),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        ..Default::default()
    };
    let server = ServerInfo { name: "puz".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
    InitializeResult { capabilities, server_info: Some(server), ..Default::default() }
}

pub fn diagnostics(document: Document, workspace: &Workspace) -> Vec<Diagnostic> {
    // Like the command, take what stands in a Markdown fence, and accept another format.
    let text = match formats::recognise_text(document.name, None, document.text) {
        Ok((Format::Puz, text)) => text,
        Ok((format, text)) if formats::import(format, &text, document.budget).is_ok() => {
            return Vec::new();
        }
        _ => document.text.into(),
    };
    let related = |(place, message): (Location, String)| {
        Some(DiagnosticRelatedInformation { location: location(&place, workspace)?, message })
    };
    let problems = Document { text: &text, ..document }.problems().into_iter().map(|problem| {
        let hint = problem.hint.map(|hint| format!("\nhint: {hint}")).unwrap_or_default();
        Diagnostic {
            range: range(&text, problem.range),
            severity: Some(DiagnosticSeverity::ERROR),
            source: Some("puz".into()),
            message: problem.message + &hint,
            related_information: Some(problem.related.into_iter().filter_map(related).collect()),
            ..Default::default()
        }
    });
    problems.collect()
}

pub fn completions(document: Document, offset: usize) -> Vec<CompletionItem> {
    let (word, completions) = document.completions(offset);
    let word = range(document.text, word);
    let items = completions.into_iter().map(|completion| CompletionItem {
        kind: Some(match completion.kind {
            CompletionKind::Function => CompletionItemKind::FUNCTION,
            CompletionKind::Field => CompletionItemKind::FIELD,
            CompletionKind::Value => CompletionItemKind::VARIABLE,
            CompletionKind::Genre => CompletionItemKind::MODULE,
            CompletionKind::Keyword => CompletionItemKind::KEYWORD,
            CompletionKind::Symbol => CompletionItemKind::ENUM_MEMBER,
            CompletionKind::Mark => CompletionItemKind::STRUCT,
        }),
        documentation: Some(Documentation::MarkupContent(markdown(completion.documentation))),
        text_edit: Some(TextEdit::new(word, completion.word.clone()).into()),
        label: completion.word,
        ..Default::default()
    });
    items.collect()
}

pub fn hover(document: Document, offset: usize) -> Option<Hover> {
    let (word, text) = document.hover(offset)?;
    let contents = HoverContents::Markup(markdown(text));
    Some(Hover { contents, range: Some(range(document.text, word)) })
}

/// The formatted text, with the line ends that the document has.
pub fn formatting(Buffer { text, line_end, .. }: &Buffer) -> Vec<TextEdit> {
    let formatted = syntax::format(text).ok().filter(|formatted| formatted != text);
    let edit = |new: String| TextEdit::new(range(text, 0..text.len()), new.replace('\n', line_end));
    formatted.into_iter().map(edit).collect()
}

pub fn location(place: &Location, workspace: &Workspace) -> Option<lsp::Location> {
    let uri = workspace.uri_of(&place.file)?;
    Some(lsp::Location::new(uri, range(&place.file.text, place.range.clone())))
}

pub fn offset(text: &str, Position { line, character }: Position) -> usize {
    position::offset(text, line as usize, character as usize)
}

pub fn bytes(text: &str, range: lsp::Range) -> Range<usize> {
    let start = offset(text, range.start);
    start..offset(text, range.end).max(start)
}

fn range(text: &str, bytes: Range<usize>) -> lsp::Range {
    let [start, end] = [bytes.start, bytes.end].map(|offset| {
        let (line, column) = position::line_and_column(text, offset);
        Position::new(line as u32, column as u32)
    });
    lsp::Range::new(start, end)
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}
