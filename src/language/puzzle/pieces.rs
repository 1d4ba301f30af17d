//! Reads the pictures of loose pieces.

use puz_base::limits;
use puz_base::source::{Diagnostic, Failure};

use super::grid::padded;
use super::lexicon::Lexicon;
use super::picture::Reading;
use super::{Reader, quoted};
use crate::board::{Board, Piece};
use crate::grid::{Feature, Grid, Kind, Orientation};
use crate::program::{ClueFieldId, ClueSite, Copies, PieceSetting, Setting, SymbolId};

impl Reader<'_> {
    pub(super) fn named_shapes(self, board: &Board) -> Result<Vec<(SymbolId, Piece)>, Failure> {
        let mut shapes: Vec<(SymbolId, Piece)> = Vec::new();
        // On a grid without directions there are no shapes, and a rule that names one is refused.
        for shape in self.program.shapes.iter().filter(|_| board.has(Feature::Directions)) {
            self.budget.check()?;
            let (symbol, picture) = shape.value;
            let name = self.program.symbols[symbol.index()].clone();
            let value = PieceSetting { name, copies: Copies::Exactly(1), picture };
            let setting = Setting { value, depth: shape.depth, span: shape.span };
            // Every token is one character, so words that are longer have run together.
            let readings = self.readings(picture, &is_shape_cell).0;
            let reading = readings.iter().find(|it| !it.spaced).unwrap_or(&readings[0]);
            let piece = read_piece(reading, &setting, None, board)?;
            match shapes.iter().find(|(other, _)| *other == symbol) {
                None => shapes.push((symbol, piece)),
                Some((_, other)) if other.cells == piece.cells => {}
                Some((_, other)) => {
                    let error =
                        Diagnostic::at(shape.span, "two boards give this name to different shapes");
                    return Err(error
                        .related(other.span, "the other is here")
                        .hint("rename one of them")
                        .into());
                }
            }
        }
        Ok(shapes)
    }

    pub(super) fn pieces(self, board: &Board) -> Result<Vec<Piece>, Failure> {
        if self.program.settings.pieces.is_empty() {
            return Ok(Vec::new());
        }
        let lexicon = Lexicon::new(self, board, ClueSite::Cells)?;
        let is_token = |word: &str| self.is_fixed_token(word, ClueSite::Cells, &board.alphabet);
        let piece = |setting: &Setting<PieceSetting>| {
            self.budget.check()?;
            let readings = self.readings(setting.value.picture, &is_token).0;
            let mut pieces =
                readings.iter().map(|reading| read_piece(reading, setting, Some(&lexicon), board));
            Ok(match (pieces.next(), pieces.next()) {
                (Some(Ok(_)), Some(Ok(_))) => {
                    let message = "this piece can be read with its tokens spaced, or run together";
                    let hint =
                        "put spaces between all its tokens; if they have them, add a column of `.`";
                    return Err(Diagnostic::at(setting.span, message).hint(hint).into());
                }
                (_, Some(Ok(piece))) => piece,
                (likelier, _) => likelier.unwrap_or_else(|| Err(empty(setting)))?,
            })
        };
        self.program.settings.pieces.iter().map(piece).collect()
    }
}

/// A shape that is a figure of lines reads better when its cells are drawn as lines.
fn is_shape_cell(token: &str) -> bool {
    matches!(token, "#" | "+" | "-" | "|")
}

fn empty(setting: &Setting<PieceSetting>) -> Diagnostic {
    Diagnostic::at(setting.span, "this piece has no cells").hint("draw each cell as `#`")
}

fn read_piece(
    reading: &Reading,
    setting: &Setting<PieceSetting>,
    lexicon: Option<&Lexicon>,
    grid: &Grid,
) -> Result<Piece, Diagnostic> {
    let (height, width) = reading.size();
    let is_square = matches!(grid.kind, Kind::Squares(_));
    if is_square {
        reading.is_evenly_indented()?;
        reading.has_size(height, width)?;
    }
    if height * width > limits::PUZZLE_CELLS {
        let message = format!("this piece is past the limit of {} cells", limits::PUZZLE_CELLS);
        return Err(Diagnostic::at(setting.span, message));
    }
    // A piece is drawn as a grid of its board's kind would be.
    let own = if is_square { Grid::default() } else { padded(grid.kind, reading, setting.span)? };
    let (mut cells, mut carried) = (Vec::new(), Vec::new());
    for (cell, token) in reading.numbered().filter(|(_, token)| token.text != ".") {
        let cell = own.point(cell);
        cells.push(cell);
        if token.text == "#" || grid.kind == Kind::Triangles && matches!(token.text, "A" | "V") {
            continue;
        }
        let Some(lexicon) = lexicon else {
            if is_shape_cell(token.text) {
                continue;
            }
            let message = format!("{} can't stand in a picture of a shape", quoted(token.text));
            return Err(Diagnostic::at(token.span, message).hint("`#` is a cell, and `.` is none"));
        };
        let clue = lexicon.read(token.text, token.span);
        let value = clue.as_ref().and_then(|clue| clue.field(ClueFieldId::CLUE)).ok_or_else(|| {
            let message = format!("{} is not a clue that a piece can carry", quoted(token.text));
            let hint = "`#` is a cell and `.` is none; any other token must be a plain clue of the rules";
            Diagnostic::at(token.span, message).hint(hint)
        })?;
        carried.push((cell, value.clone()));
    }
    if cells.is_empty() {
        return Err(empty(setting));
    }
    let PieceSetting { name, copies, .. } = setting.value.clone();
    Ok(Piece { name, copies, cells, carried, span: setting.span }
        .image(Orientation::default(), grid))
}
