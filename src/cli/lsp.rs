//! `puz lsp`: `editor` over the Language Server Protocol, on standard input and output.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::files::{self, Disk};
use super::{Session, Status};
use crate::budget::Budget;
use crate::editor::{CompletionKind, Document, Location, position};
use crate::source::{Diagnostic, Files};
use crate::syntax;

/// How long one answer may take. An editor asks again at the next keystroke.
const PATIENCE: Duration = Duration::from_secs(2);
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(clap::Args)]
pub struct Arguments {
    /// Some editors pass this; there is no other way to talk
    #[arg(long, hide = true)]
    stdio: bool,
}

struct Buffer {
    /// As `use` would name its file.
    name: String,
    text: String,
}

#[derive(Default)]
struct Server {
    /// By URI.
    buffers: BTreeMap<String, Buffer>,
    /// Copies of library files, made when the editor is first sent to one.
    library: std::cell::OnceCell<Option<TempDir>>,
    is_shut_down: bool,
}

pub fn run(_: &Arguments, session: &mut Session) {
    let mut server = Server::default();
    match server.serve(&mut io::stdin().lock(), &mut io::stdout().lock()) {
        Ok(()) => session.record(if server.is_shut_down { Status::Done } else { Status::Failed }),
        Err(error) => {
            let diagnostic =
                Diagnostic::new(format!("the conversation with the editor broke: {error}"));
            session.refuse(diagnostic.hint("`puz lsp` is started by an editor, not by hand"));
        }
    }
}

/// What is being edited counts, even if it isn't saved.
impl Files for Server {
    fn read(&self, from: &str, path: &str) -> Result<(String, String), String> {
        let name = files::own_name(&Path::new(from).parent().unwrap_or(Path::new("")).join(path));
        match self.buffers.values().find(|buffer| buffer.name == name) {
            Some(buffer) => Ok((name, buffer.text.clone())),
            None => Disk::default().read(from, path),
        }
    }
}

impl Server {
    fn serve(
        &mut self,
        input: &mut impl io::BufRead,
        output: &mut impl io::Write,
    ) -> io::Result<()> {
        while let Some(message) = Message::read(input)? {
            match message {
                Message::Request(request) => Message::from(self.respond(request)).write(output)?,
                Message::Notification(notice) if notice.method == "exit" => break,
                Message::Notification(notice) => {
                    for (uri, diagnostics) in self.take_notice(&notice).unwrap_or_default() {
                        let parameters = json!({"uri": uri, "diagnostics": diagnostics});
                        Message::from(Notification::new(
                            "textDocument/publishDiagnostics".into(),
                            parameters,
                        ))
                        .write(output)?;
                    }
                }
                Message::Response(_) => {}
            }
        }
        Ok(())
    }

    /// The diagnostics of each file that a notification may have affected.
    fn take_notice(&mut self, notice: &Notification) -> Option<Vec<(String, Vec<Value>)>> {
        let document = &notice.params["textDocument"];
        let uri = document["uri"].as_str()?;
        let mut changed = Vec::new();
        match notice.method.strip_prefix("textDocument/")? {
            "didOpen" => {
                let name = path_of(uri).map_or(uri.into(), |path| files::own_name(&path));
                self.buffers
                    .insert(uri.into(), Buffer { name, text: document["text"].as_str()?.into() });
            }
            "didChange" => {
                let change = notice.params["contentChanges"].as_array()?.last()?;
                self.buffers.get_mut(uri)?.text = change["text"].as_str()?.into();
            }
            "didClose" => {
                self.buffers.remove(uri);
                changed.push((uri.into(), Vec::new()));
            }
            "didSave" => {}
            _ => return None,
        }
        let is_affected =
            |(own, buffer): &(&String, &Buffer)| *own == uri || buffer.text.contains("use \"");
        let affected = self.buffers.iter().filter(is_affected);
        changed.extend(affected.map(|(uri, buffer)| {
            (uri.clone(), self.ask(buffer, |document| self.diagnostics(document)))
        }));
        Some(changed)
    }

    fn ask<T>(&self, buffer: &Buffer, question: impl FnOnce(Document) -> T) -> T {
        let budget = Budget::default().within(PATIENCE);
        question(Document { name: &buffer.name, text: &buffer.text, files: self, budget: &budget })
    }

    fn diagnostics(&self, document: Document) -> Vec<Value> {
        let related = |(location, label): &(Location, String)| {
            Some(json!({"location": self.location(location)?, "message": label}))
        };
        let problems = document.problems().into_iter().map(|problem| {
            let hint = problem.hint.map(|hint| format!("\nhint: {hint}")).unwrap_or_default();
            json!({
                "range": range(document.text, problem.range),
                "severity": 1,
                "source": "puz",
                "message": problem.message + &hint,
                "relatedInformation": Vec::from_iter(problem.related.iter().filter_map(related)),
            })
        });
        problems.collect()
    }

    fn respond(&mut self, Request { id, method, params }: Request) -> Response {
        let refuse =
            |code: ErrorCode, words: &str| Response::new_err(id.clone(), code as i32, words.into());
        let question: fn(&Server, Document, usize) -> Value = match method.as_str() {
            _ if self.is_shut_down => {
                return refuse(ErrorCode::InvalidRequest, "the server is shut down");
            }
            "initialize" => return Response::new_ok(id, capabilities()),
            "shutdown" => {
                self.is_shut_down = true;
                return Response::new_ok(id, Value::Null);
            }
            "textDocument/completion" => |_, document, offset| completions(document, offset),
            "textDocument/hover" => |_, document, offset| hover(document, offset),
            "textDocument/definition" => |server, document, offset| {
                document.definition(offset).and_then(|location| server.location(&location)).into()
            },
            "textDocument/formatting" => |_, document, _| edits(document.text),
            _ => return refuse(ErrorCode::MethodNotFound, "puz doesn't answer this request"),
        };
        let Some(buffer) =
            params["textDocument"]["uri"].as_str().and_then(|uri| self.buffers.get(uri))
        else {
            return refuse(ErrorCode::InvalidParams, "this document isn't open");
        };
        let [line, column] =
            ["line", "character"].map(|key| params["position"][key].as_u64().unwrap_or(0) as usize);
        let offset = position::offset(&buffer.text, line, column);
        Response::new_ok(id, self.ask(buffer, |document| question(self, document, offset)))
    }

    fn location(&self, Location { file, range: bytes }: &Location) -> Option<Value> {
        let open =
            self.buffers.iter().find(|(_, buffer)| !file.built_in && buffer.name == file.name);
        let uri = match open {
            Some((uri, _)) => uri.clone(),
            None if file.built_in => {
                let folder =
                    self.library.get_or_init(|| TempDir::with_prefix("puz-").ok()).as_ref()?;
                let path = folder.path().join(&file.name);
                fs::create_dir_all(path.parent()?)
                    .and_then(|()| fs::write(&path, &*file.text))
                    .ok()?;
                uri_of(&path)?
            }
            None => uri_of(Path::new(&file.name))?,
        };
        Some(json!({"uri": uri, "range": range(&file.text, bytes.clone())}))
    }
}

fn capabilities() -> Value {
    json!({
        "capabilities": {
            // Each change brings the whole text.
            "textDocumentSync": {"openClose": true, "change": 1, "save": true},
            "completionProvider": {"triggerCharacters": ["."]},
            "hoverProvider": true,
            "definitionProvider": true,
            "documentFormattingProvider": true,
        },
        "serverInfo": {"name": "puz", "version": env!("CARGO_PKG_VERSION")},
    })
}

fn completions(document: Document, offset: usize) -> Value {
    let (word, completions) = document.completions(offset);
    let word = range(document.text, word);
    let items = completions.into_iter().map(|completion| {
        // The protocol's `CompletionItemKind`.
        let kind = match completion.kind {
            CompletionKind::Function => 3,
            CompletionKind::Field => 5,
            CompletionKind::Value => 6,
            CompletionKind::Genre => 9,
            CompletionKind::Keyword => 14,
            CompletionKind::Symbol => 20,
            CompletionKind::Mark => 22,
        };
        json!({
            "label": completion.word,
            "kind": kind,
            "documentation": markdown(completion.documentation),
            "textEdit": {"range": word, "newText": completion.word},
        })
    });
    items.collect()
}

fn hover(document: Document, offset: usize) -> Value {
    let hover = document.hover(offset);
    hover
        .map(
            |(word, text)| json!({"range": range(document.text, word), "contents": markdown(text)}),
        )
        .into()
}

fn edits(text: &str) -> Value {
    let formatted =
        syntax::format(text).ok().filter(|formatted| *formatted != text.replace("\r\n", "\n"));
    formatted
        .into_iter()
        .map(|new| json!({"range": range(text, 0..text.len()), "newText": new}))
        .collect()
}

fn markdown(text: String) -> Value {
    json!({"kind": "markdown", "value": text})
}

fn range(text: &str, bytes: Range<usize>) -> Value {
    let [start, end] = [bytes.start, bytes.end].map(|offset| {
        let (line, character) = position::line_and_column(text, offset);
        json!({"line": line, "character": character})
    });
    json!({"start": start, "end": end})
}

fn path_of(uri: &str) -> Option<PathBuf> {
    let path = percent_decode_str(uri.strip_prefix("file://")?).decode_utf8().ok()?;
    // On Windows a slash stands before the drive.
    Some(if cfg!(windows) { path.trim_start_matches('/') } else { &path }.into())
}

fn uri_of(path: &Path) -> Option<String> {
    let path = std::path::absolute(path).ok()?;
    let path = path.to_str()?.trim_start_matches(r"\\?\").replace(std::path::MAIN_SEPARATOR, "/");
    Some(format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)))
}
