//! The board's settings, its marks and moves, and the parameters' values.

use puz_base::source::{Diagnostic, FileId, closest};
use rustc_hash::FxHashSet;

use super::Checker;
use super::precedence::{Key, Said, key};
use crate::check::names::{Labels, Meaning, Names};
use crate::check::terms::types::{cells, list_of};
use crate::check::terms::wrong_count;
use crate::check::{Checked, Typer};
use crate::program::{
    Between, CluePicture, Connection, ExpressionKind, GridCells, GridExtent, GridSetting, MoveUse,
    PieceSetting, RegionSetting, Setting,
};
use crate::syntax::tree::{Definition, Name, Statement, Term, TermKind};

impl<'a> Checker<'a> {
    pub(super) fn settings(&mut self, standing: &[Said<'a>], board: Option<usize>) {
        let is_regions = |said: &&Said| key(said.statement) == Some(Key::Regions);
        for &said in standing.iter().filter(|said| !is_regions(said)) {
            let result = self.setting(said);
            self.errors.keep(result);
        }
        // These check terms, so every parameter must have its value first.
        if let Some(&said) = standing.iter().find(is_regions) {
            let checked = self.attempt(|typer| regions(typer, said));
            self.program.settings.regions = checked.map(|regions| self.placed(regions, said));
        }
        self.marks_and_moves(standing, board);
    }

    fn placed<T>(&self, value: T, said: Said) -> Setting<T> {
        Setting { value, depth: self.names.files[said.file].depth, span: said.span }
    }

    fn setting(&mut self, said: Said<'a>) -> Checked<()> {
        match said.statement {
            Statement::About(word, text) => {
                let settings = &mut self.program.settings;
                *match word.text.as_str() {
                    "title" => &mut settings.title,
                    "author" => &mut settings.author,
                    _ => &mut settings.source,
                } = Some(text.text.clone());
            }
            Statement::Grid(grid) => {
                let grid = self.connected(grid.clone())?;
                self.program.settings.grid = Some(self.placed(grid, said))
            }
            &Statement::Clues(site, picture, ref genre) => {
                let readers = genre.as_ref().map(|genre| readers(self.names, genre)).transpose()?;
                let clues = CluePicture { site, picture, readers };
                self.program.settings.clues.push(self.placed(clues, said));
            }
            &Statement::Piece(ref name, copies, picture) => {
                let piece = PieceSetting { name: name.text.clone(), copies, picture };
                self.program.settings.pieces.push(self.placed(piece, said));
            }
            Statement::Shape(name, picture) => {
                let symbol = self.names.symbols[name.text.as_str()];
                self.program.shapes.push(self.placed((symbol, *picture), said));
            }
            Statement::Solution(layer, picture) => {
                let layer = layer.as_ref().map(|name| name.text.clone());
                self.program.settings.solutions.push(self.placed((layer, *picture), said));
            }
            Statement::Work(layer, picture) => {
                let layer = layer.as_ref().map(|name| name.text.clone());
                self.program.settings.work.push(self.placed((layer, *picture), said));
            }
            Statement::Setting(setting) if setting.name.text == "alphabet" => {
                let TermKind::Text(letters) = &plain_value(setting)?.kind else {
                    return Err(Diagnostic::at(said.span, "an alphabet is written out in quotes")
                        .hint("write `alphabet = \"ABCD\"`"));
                };
                self.program.settings.alphabet = Some(self.placed(letters.clone(), said));
            }
            Statement::Setting(setting) => set_parameter(&mut self.typer, setting, said.file)?,
            _ => {}
        }
        Ok(())
    }

    /// Gives a grid of points what the files draw between them.
    fn connected(&mut self, mut grid: GridSetting) -> Checked<GridSetting> {
        let (GridCells::Points(connections), GridExtent::Picture(picture)) =
            (&mut grid.cells, grid.extent)
        else {
            return Ok(grid);
        };
        let labels = Labels::read(picture, self.names.sources)?;
        for (_, _, statement) in self.names.statements() {
            if let Statement::MarkUse(mark) = statement
                && let Some(what) = mark.between()
            {
                connections.push(Connection { what, groups: labels.cells(&mark.groups)? });
            }
        }
        // Between faces, the labels name vertices and not cells.
        if connections.iter().all(|connection| connection.what != Between::Face) {
            self.typer.labels = labels;
        }
        Ok(grid)
    }

    fn marks_and_moves(&mut self, standing: &[Said], board: Option<usize>) {
        // One unknown mark is one mistake, however often it is used.
        let is_of_points = |it: &Statement| matches!(it, Statement::Grid(it) if matches!(it.cells, GridCells::Points(_)));
        let has_points = standing.iter().any(|said| is_of_points(said.statement));
        let mut failed = FxHashSet::default();
        for (file, span, statement) in self.names.statements() {
            match statement {
                _ if self.names.files[file].board != board => {}
                Statement::MarkUse(mark) if has_points && mark.between().is_some() => {}
                Statement::MarkUse(mark) if !failed.contains(&mark.name.text) => {
                    match self.attempt(|typer| typer.mark_use(mark, file, span)) {
                        Some(mark) => self.program.settings.marks.push(mark),
                        None => _ = failed.insert(&mark.name.text),
                    }
                }
                Statement::Unread(part) => {
                    let part = self.placed(part.text.clone(), Said { file, span, statement });
                    self.program.settings.unread.push(part);
                }
                Statement::Moves(moves) => {
                    for played in moves {
                        let symbol = |name: &Name| {
                            self.attempt(|typer| typer.names.symbol(&name.text, name.span))
                        };
                        let stones = played.stones.iter().filter_map(symbol).collect();
                        let (places, span) = (played.places.clone(), played.span);
                        self.program.settings.moves.push(MoveUse { places, stones, span });
                    }
                }
                _ => {}
            }
        }
    }
}

fn set_parameter<'a>(typer: &mut Typer<'a>, setting: &'a Definition, file: usize) -> Checked<()> {
    let name = &setting.name;
    let names = typer.names;
    let mut declared =
        Vec::from_iter(names.values.all(&name.text).iter().filter_map(
            |known| match known.meaning {
                Meaning::Param(index) => Some((index, known.file)),
                _ => None,
            },
        ));
    // Two genres may each have a parameter of this name. A file sets those that it has brought in.
    let is_near = |&(_, other): &(_, usize)| other == file || names.files[file].includes(other);
    declared.retain(|&(_, other)| !names.files[file].is_cut_off_from(&names.files[other]));
    if declared.is_empty() {
        return Err(names.unknown_parameter(name));
    } else if declared.iter().any(is_near) {
        declared.retain(is_near);
    }
    for (index, _) in declared {
        let written = names.definition(index)?;
        if written.parameters.len() != setting.parameters.len() {
            return Err(wrong_count(written, setting.parameters.len(), name.span));
        }
        typer.definitions.set(index, (file, setting));
    }
    Ok(())
}

/// The files that read `clues GENRE { … }`: the genre's own, and those that it uses.
fn readers(names: &Names, genre: &Name) -> Checked<Vec<FileId>> {
    let (mut readers, mut known) = (Vec::new(), Vec::new());
    for (file, span, statement) in names.statements() {
        let (Statement::UseLibrary(name, _) | Statement::UseFile(name, _)) = statement else {
            continue;
        };
        known.extend((!names.files[file].built_in).then_some(name.text.as_str()));
        let uses = names.files[file].uses.iter();
        for &(used, _) in uses.filter(|&&(_, at)| at == span && name.text == genre.text) {
            let files = (0..=used).filter(|&it| it == used || names.files[used].includes(it));
            readers.extend(files.map(|it| names.files[it].id));
        }
    }
    if !readers.is_empty() {
        return Ok(readers);
    }
    let sites = ["top", "bottom", "left", "right", "vertices", "between"];
    let hint = match closest(&genre.text, known.iter().copied().chain(sites)) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "after `clues` may stand a genre that is in use, and `top`, `bottom`, `left`, \
                 `right`, `vertices` or `between`"
            .into(),
    };
    Err(Diagnostic::at(genre.span, format!("no genre `{}` is in use", genre.text)).hint(hint))
}

fn regions<'a>(typer: &mut Typer<'a>, said: Said<'a>) -> Checked<RegionSetting> {
    Ok(match said.statement {
        Statement::Boxes(size) => RegionSetting::Boxes(*size),
        Statement::Regions(picture) => RegionSetting::Picture(*picture),
        Statement::Setting(setting) => computed_regions(typer, plain_value(setting)?, said.file)?,
        _ => unreachable!("no other statement sets the regions"),
    })
}

fn computed_regions<'a>(
    typer: &mut Typer<'a>,
    value: &'a Term,
    file: usize,
) -> Checked<RegionSetting> {
    if let Some(name) = value.as_name()
        && let Some((_, Meaning::Layer(layer))) =
            typer.names.value(name, value.span, file, false)?
        && typer.names.is_tiling(layer)
    {
        typer.layers.regions = Some(layer);
        return Ok(RegionSetting::Tiling(layer));
    }
    let regions =
        typer.known_term(value, &list_of(cells()), file, "regions other than a tiling")?;
    match regions.find_inside(&typer.definitions.checked, ExpressionKind::reads_regions) {
        Some(read) => Err(Diagnostic::at(value.span, "the regions depend on themselves")
            .related(read, "they are read here")),
        None => Ok(RegionSetting::Computed(regions)),
    }
}

/// The value of `regions = …` or `alphabet = …`.
fn plain_value(setting: &Definition) -> Checked<&Term> {
    let name = &setting.name;
    let value = setting.body.as_ref().filter(|_| setting.parameters.is_empty());
    value.ok_or_else(|| Diagnostic::at(name.span, format!("`{}` is no function", name.text)))
}
