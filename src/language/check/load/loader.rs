//! Follows `use` from the user's file, and parses what is needed at once.

use std::cell::OnceCell;

use puz_base::budget::Budget;
use puz_base::limits;
use puz_base::source::{Diagnostic, Failure, FileId, Files, SourceFile, Sources, Span, closest};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{File, Item, Renamings, renaming};
use crate::check::{Checked, Errors, library};
use crate::program::FileOrigin;
use crate::syntax::tree::{Name, Statement};
use crate::syntax::{self, heading};

/// How many files may be loaded again, under other names for their layers.
const MOST_COPIES: usize = 1_000;
const MOST_BOARDS: usize = 64;

/// Whether a file is built in, and its name.
type Identity = (bool, String);

struct Loader<'a> {
    reader: &'a dyn Files,
    sources: &'a mut Sources,
    budget: &'a Budget,
    files: Vec<File>,
    /// For each file, the layers that it and those that it uses declare, as it calls them.
    layers: Vec<FxHashSet<String>>,
    seen: FxHashMap<(Identity, Renamings, Option<usize>), usize>,
    /// The linked board that is being loaded, and its statements.
    board: Option<(usize, FileId, Vec<Span>)>,
    /// The files that are still being loaded, the outermost first.
    open: Vec<Identity>,
    copies: usize,
    bytes: usize,
    errors: Errors,
}

/// The prelude, then each file after all that it uses, then one file for each of `sets`.
pub fn files(
    name: &str,
    mut text: String,
    reader: &dyn Files,
    sets: &[(String, String)],
    sources: &mut Sources,
    budget: &Budget,
) -> Result<(Vec<File>, Errors), Failure> {
    if let Some(genre) = library::whole_of(&text) {
        text += &format!("use {genre}\n");
    }
    let own = sources.add(SourceFile { name: name.into(), text: text.into(), built_in: false });
    let (files, layers, seen, board, open, copies, bytes, errors) = Default::default();
    let mut loader =
        Loader { reader, sources, budget, files, layers, seen, board, open, copies, bytes, errors };
    let prelude = loader.sources.add(library::file(library::PRELUDE).expect("it is embedded"));
    loader.file(prelude, Renamings::default())?;
    loader.file(own, Renamings::default())?;
    set_depths(&mut loader.files);
    for (name, value) in sets {
        loader.set(name, value)?;
    }
    Ok((loader.files, loader.errors))
}

fn set_depths(files: &mut [File]) {
    let mut deepest_of_user = 0;
    for built_in in [false, true] {
        for index in (0..files.len()).rev() {
            if files[index].built_in != built_in {
                continue;
            } else if built_in {
                files[index].depth = files[index].depth.max(deepest_of_user + 1);
            } else {
                deepest_of_user = deepest_of_user.max(files[index].depth);
            }
            for (used, _) in files[index].uses.clone() {
                files[used].depth = files[used].depth.max(files[index].depth + 1);
            }
        }
    }
}

impl Loader<'_> {
    fn items(&mut self, id: FileId) -> Result<Vec<Item>, Failure> {
        let file = self.sources.file(id);
        self.bytes += if file.built_in { 0 } else { file.text.len() };
        if self.bytes > limits::SOURCE_BYTES {
            let message =
                format!("the source is past the limit of {} MB", limits::SOURCE_BYTES >> 20);
            return Err(Diagnostic::at(Span::new(id, 0, 0), message).into());
        }
        let mut items = Vec::new();
        let spans = match &self.board {
            Some((_, own, spans)) if *own == id => spans.clone(),
            _ => syntax::outline(id, &file.text),
        };
        for span in spans {
            let item = Item { span, statement: OnceCell::new() };
            if !file.built_in || heading(self.sources.text(span)).is_none() {
                self.errors.keep(item.parse(self.sources));
            }
            items.push(item);
            if self.errors.is_full() {
                break;
            } else if items.len() % 1024 == 0 {
                self.budget.check()?;
            }
        }
        Ok(items)
    }

    fn file(&mut self, id: FileId, mut renamings: Renamings) -> Result<usize, Failure> {
        let built_in = self.sources.file(id).built_in;
        let identity = (built_in, self.sources.file(id).name.clone());
        self.open.push(identity.clone());
        let items = self.items(id)?;
        let (mut uses, mut layers, mut boards) = (Vec::new(), FxHashSet::default(), 0);
        for (span, statement) in items.iter().filter_map(|item| Some((item.span, item.parsed()?))) {
            let (found, name, written) = match statement {
                Statement::UseLibrary(genre, written) => (find_genre(genre), genre, written),
                Statement::UseFile(path, written) => (self.find_file(id, path), path, written),
                Statement::Board(_, inner) if id == FileId(0) => {
                    uses.push((self.linked_board(boards, inner)?, span));
                    boards += 1;
                    continue;
                }
                Statement::Board(name, _) => {
                    self.errors.add(syntax::nested_board(name.span));
                    continue;
                }
                Statement::Layer(layer) => {
                    layers.insert(layer.name.text.clone());
                    continue;
                }
                _ => continue,
            };
            let Some(found) = self.errors.keep(found) else { continue };
            let inner = renaming::composed(&renamings, written);
            let Some(used) = self.include(found, inner, name.span)? else { continue };
            uses.push((used, span));
            if self.errors.is_empty() {
                let renamed = renaming::applied(&self.layers[used], written, name);
                layers.extend(self.errors.keep(renamed).into_iter().flatten());
            }
        }
        self.open.pop();
        let used = uses.iter().map(|&(used, _)| &self.files[used]);
        renaming::keep_relevant(&mut renamings, &self.sources.file(id).text, used);
        let board = self.board.as_ref().map(|board| board.0);
        let key = (identity, renamings.clone(), board);
        let is_newest = self.sources.files.len() == id.0 as usize + 1;
        if let Some(&same) = self.seen.get(&key).filter(|_| is_newest && self.errors.is_empty()) {
            self.sources.files.pop();
            return Ok(same);
        }
        let mut reaches = vec![false; self.files.len()];
        for &(used, _) in &uses {
            reaches[used] = true;
            reaches.iter_mut().zip(&self.files[used].reaches).for_each(|(own, by)| *own |= by);
        }
        self.seen.insert(key, self.files.len());
        self.layers.push(layers);
        let origin = library::origin(self.sources.file(id));
        self.files.push(File {
            id,
            origin,
            built_in,
            items,
            depth: 0,
            uses,
            board,
            renamings,
            reaches,
        });
        Ok(self.files.len() - 1)
    }

    /// A board is a file of its own: a copy of the user's, of which only its statements are read.
    fn linked_board(&mut self, number: usize, statements: &[Span]) -> Result<usize, Failure> {
        if number >= MOST_BOARDS {
            let message = format!("the linked boards are past the limit of {MOST_BOARDS}");
            return Err(Diagnostic::at(statements[0], message).into());
        }
        let file = self.sources.add(self.sources.file(FileId(0)).clone());
        let statements = statements.iter().map(|&span| Span { file, ..span });
        self.board = Some((number, file, statements.collect()));
        let index = self.file(file, Renamings::default());
        self.board = None;
        index
    }

    fn include(
        &mut self,
        file: SourceFile,
        renamings: Renamings,
        at: Span,
    ) -> Result<Option<usize>, Failure> {
        self.budget.check()?;
        let key =
            ((file.built_in, file.name.clone()), renamings, self.board.as_ref().map(|it| it.0));
        let error = match self.seen.get(&key) {
            Some(&index) => return Ok(Some(index)),
            None if self.open.contains(&key.0) => {
                Diagnostic::at(at, "this `use` leads back to a file that is using it")
                    .hint("move what both files need into a third, and use that from each")
            }
            None if self.copies >= MOST_COPIES => {
                let message = format!("the copies of files are past the limit of {MOST_COPIES}");
                Diagnostic::at(at, message).hint("use fewer genres under other names")
            }
            None if self.open.len() > limits::USE_DEPTH => {
                let limit = limits::USE_DEPTH;
                Diagnostic::at(at, format!("`use` is nested past the limit of {limit}"))
            }
            None => {
                let id = self.sources.add(file);
                self.copies += usize::from(!key.1.is_empty() || key.2.is_some());
                return self.file(id, key.1).map(Some);
            }
        };
        self.errors.add(error);
        Ok(None)
    }

    /// An error quotes the file that it lies in, so a stranger's puzzle must not be able to name
    /// any file but another puzzle, even through a symbolic link.
    fn find_file(&self, from: FileId, path: &Name) -> Checked<SourceFile> {
        let is_puz = |name: &str| name.to_ascii_lowercase().ends_with(".puz");
        let from = &self.sources.file(from).name;
        let reason = match is_puz(&path.text).then(|| self.reader.read(from, &path.text)) {
            Some(Ok((name, text))) if is_puz(&name) => {
                return Ok(SourceFile { name, text: text.into(), built_in: false });
            }
            Some(Err(reason)) => reason,
            _ => "only a `.puz` file can be used".into(),
        };
        let genre = path.text.trim_end_matches(".puz");
        let hint = match library::source(genre) {
            Some(_) => Some(format!("the built-in genre is `use {genre}`, with no quotes")),
            None if is_puz(&path.text) => None,
            None => Some("give the file a name that ends in `.puz`".into()),
        };
        Err(Diagnostic {
            hint,
            ..Diagnostic::at(path.span, format!("can't use this file: {reason}"))
        })
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), Failure> {
        let text = format!("{name} = {value}").into();
        let id = self.sources.add(SourceFile { name: "--set".into(), text, built_in: false });
        let items = self.items(id)?;
        let is_setting = |item: &Item| matches!(item.parsed(), None | Some(Statement::Setting(_)));
        if items.len() != 1 || !is_setting(&items[0]) {
            let whole = Span::new(id, 0, self.sources.file(id).text.len());
            self.errors.add(Diagnostic::at(whole, "expected one `NAME=VALUE`"));
        }
        let reaches = vec![true; self.files.len()];
        let origin = FileOrigin::Set;
        self.files.push(File {
            id,
            origin,
            built_in: false,
            items,
            depth: 0,
            uses: Vec::new(),
            board: None,
            renamings: Renamings::default(),
            reaches,
        });
        Ok(())
    }
}

fn find_genre(genre: &Name) -> Checked<SourceFile> {
    let typed = genre.text.as_str();
    let name = library::resolve(typed).filter(|&name| name != library::PRELUDE);
    if let Some(file) = name.and_then(library::file) {
        return Ok(file);
    }
    let names = library::names();
    let in_folder = |name: &&str| name.rsplit('/').next() == Some(typed);
    let meant = names.iter().copied().find(in_folder).or_else(|| closest(typed, names.clone()));
    let hint = match meant {
        _ if typed.contains('.') => format!("a file of your own is in quotes: `use \"{typed}\"`"),
        _ if typed == library::PRELUDE => "the prelude is always in use".into(),
        Some(name) => format!("did you mean `{name}`?"),
        None => {
            "`puz genres` lists them; a file of your own is used as `use \"my-rules.puz\"`".into()
        }
    };
    Err(Diagnostic::at(genre.span, format!("the library has no genre `{typed}`")).hint(hint))
}
