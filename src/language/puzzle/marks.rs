//! Binds the values and cells of each mark to the parameters of its kind.

use puz_base::source::{Diagnostic, Failure, Span};

use super::Reader;
use crate::board::{Board, List, Mark, Place, Value};
use crate::eval::Evaluator;
use crate::program::{CellName, MarkArgument, MarkKind, MarkParameter, MarkUse, MarkValue};

/// What is left of a mark as its parameters take their turns.
struct Binding<'a> {
    board: &'a Board,
    kind: &'a MarkKind,
    values: &'a [(MarkValue, Span)],
    group: &'a [CellName],
    later_groups: &'a [Vec<CellName>],
}

impl Reader<'_> {
    pub(super) fn marks(self, board: &Board) -> Result<Vec<Mark>, Failure> {
        let evaluator = Evaluator::new(self.program, board, self.budget);
        self.program.settings.marks.iter().map(|mark| self.mark(mark, &evaluator, board)).collect()
    }

    fn mark(self, mark: &MarkUse, evaluator: &Evaluator, board: &Board) -> Result<Mark, Failure> {
        let kind = &self.program.mark_kinds[mark.kind.index()];
        let mut rest =
            Binding { board, kind, values: &mark.values, group: &[], later_groups: &mark.groups };
        let mut arguments = Vec::new();
        for (index, parameter) in kind.parameters.iter().enumerate() {
            let later = kind.parameters[index + 1..].iter();
            let reserved = later.filter(|it| is_before_colon(it) && !may_be_left_out(it)).count();
            arguments.push(match (rest.take(parameter, reserved)?, &parameter.default) {
                (Some(value), _) => value,
                (None, Some(default)) => evaluator
                    .evaluate(default, &[])
                    .map_err(|it| it.failure(self.program, board))?,
                (None, None) if parameter.optional => Value::Absent,
                (None, None) => {
                    let message = format!("this `{}` lacks its `{}`", kind.name, parameter.name);
                    return Err(rest.refuse(mark.span, message).into());
                }
            });
        }
        if let Some(&(_, span)) = rest.values.first() {
            return Err(rest
                .refuse(span, format!("`{}` has no use for this value", kind.name))
                .into());
        }
        if let Some(cell) = rest.current_group().first() {
            return Err(rest
                .refuse(cell.span, format!("`{}` has no use for this cell", kind.name))
                .into());
        }
        Ok(Mark { kind: mark.kind, arguments, span: mark.span })
    }
}

fn is_before_colon(parameter: &MarkParameter) -> bool {
    matches!(parameter.takes, MarkArgument::Number | MarkArgument::Numbers | MarkArgument::Word)
}

fn may_be_left_out(parameter: &MarkParameter) -> bool {
    parameter.optional || parameter.default.is_some()
}

impl<'a> Binding<'a> {
    /// The parameter's value, if the mark gives one. Later parameters need `reserved` values.
    fn take(
        &mut self,
        parameter: &MarkParameter,
        reserved: usize,
    ) -> Result<Option<Value>, Diagnostic> {
        if is_before_colon(parameter) {
            return self.take_value(parameter, reserved);
        }
        let Some((first, others)) = self.current_group().split_first() else { return Ok(None) };
        Ok(Some(match parameter.takes {
            MarkArgument::Cells => Value::List(self.take_group()?),
            MarkArgument::Groups => {
                let mut groups = Vec::new();
                while !self.current_group().is_empty() {
                    groups.push(self.take_group()?);
                }
                Value::List(groups.into_iter().collect())
            }
            takes => {
                self.group = others;
                Value::Place(self.place(first, takes)?)
            }
        }))
    }

    fn take_value(
        &mut self,
        parameter: &MarkParameter,
        reserved: usize,
    ) -> Result<Option<Value>, Diagnostic> {
        let wants_word = parameter.takes == MarkArgument::Word;
        let suits = |(value, _): &&(MarkValue, Span)| match value {
            MarkValue::Number(_) => !wants_word,
            MarkValue::Symbol(_) => wants_word,
            MarkValue::Absent => true,
        };
        let spare =
            self.values.len().saturating_sub(reserved).max(!may_be_left_out(parameter) as usize);
        let most = if parameter.takes == MarkArgument::Numbers { spare } else { spare.min(1) };
        let (taken, rest) =
            self.values.split_at(self.values.iter().take(most).take_while(suits).count());
        self.values = rest;
        let value = |(value, _): &(MarkValue, Span)| match *value {
            MarkValue::Number(number) => Value::Number(number),
            MarkValue::Symbol(symbol) => Value::Symbol(symbol),
            MarkValue::Absent => Value::Absent,
        };
        match (taken, rest) {
            ([] | [(MarkValue::Absent, _)], _) if may_be_left_out(parameter) => Ok(None),
            ([], []) => Ok(None),
            ([_, ..], _) if parameter.takes == MarkArgument::Numbers => {
                Ok(Some(Value::List(taken.iter().map(value).collect())))
            }
            ([(MarkValue::Absent, span)], _) | ([], [(_, span), ..]) => {
                let wanted = if wants_word { "a word" } else { "a number" };
                Err(self.refuse(
                    *span,
                    format!("the `{}` of `{}` must be {wanted}", parameter.name, self.kind.name),
                ))
            }
            ([first, ..], _) => Ok(Some(value(first))),
        }
    }

    /// The cells that remain of the current group, or else the next group.
    fn current_group(&mut self) -> &'a [CellName] {
        while let ([], [next, later @ ..]) = (self.group, self.later_groups) {
            (self.group, self.later_groups) = (next, later);
        }
        self.group
    }

    fn take_group(&mut self) -> Result<List, Diagnostic> {
        let names = std::mem::take(&mut self.group);
        names.iter().map(|name| self.place(name, MarkArgument::Cell)).collect()
    }

    fn place(&self, name: &CellName, takes: MarkArgument) -> Result<Place, Diagnostic> {
        let (row, column) = (name.row, name.column);
        let (height, width) = (self.board.height as u64, self.board.width as u64);
        let is_inside = (1..=height).contains(&row)
            && (1..=self.board.row_length(row as usize - 1) as u64).contains(&column);
        let cell = (row <= height + 1 && column <= width + 1)
            .then(|| Place::numbered(row as i32, column as i32));
        let outside = format!("that is row 0 or {}, or column 0 or {}", height + 1, width + 1);
        let (place, problem, hint) = match takes {
            MarkArgument::Outside => {
                (cell.filter(|_| !is_inside), "is not just outside the grid", outside)
            }
            MarkArgument::Side => (
                cell.and_then(|it| self.board.side_at(it)),
                "is not just outside a row or column",
                outside,
            ),
            _ => (
                cell.filter(|&cell| self.board.contains(cell)),
                if is_inside { "is a hole in the grid" } else { "is off the board" },
                format!("the cells run from r1c1 at the top left to r{height}c{width}, row first"),
            ),
        };
        place.ok_or_else(|| {
            Diagnostic::at(name.span, format!("r{row}c{column} {problem}")).hint(hint)
        })
    }

    #[cold]
    fn refuse(&self, span: Span, message: String) -> Diagnostic {
        let form = |parameter: &MarkParameter| {
            let name = parameter.name.to_uppercase();
            let form = match parameter.takes {
                MarkArgument::Number | MarkArgument::Word => name,
                MarkArgument::Numbers => format!("{name}…"),
                MarkArgument::Cell => "r1c1".into(),
                MarkArgument::Outside | MarkArgument::Side => "r0c1".into(),
                MarkArgument::Cells => "r1c1 r1c2 …;".into(),
                MarkArgument::Groups => "r1c1 r1c2 …; r2c1 r2c2 …".into(),
            };
            if may_be_left_out(parameter) { format!(" [{form}]") } else { format!(" {form}") }
        };
        let half = |before| {
            String::from_iter(
                self.kind.parameters.iter().filter(|it| is_before_colon(it) == before).map(form),
            )
        };
        let (values, cells) = (half(true), half(false));
        let hint =
            format!("it is written `{}{values}:{}`", self.kind.name, cells.trim_end_matches(';'));
        Diagnostic::at(span, message).hint(hint)
    }
}
