//! Recognises a model that is only numbers in houses, and clues that only give those numbers.

use puz_engine::houses::{Houses, Values};
use puz_language::board::Place;
use puz_language::program::{
    Builtin, ClueFieldId, Expression, ExpressionKind as Kind, Field, Iteration, LayerContent,
    PlaceKind, Program, RegionSetting, Role, Shapes,
};
use puz_language::puzzle::Puzzle;

use crate::model::{
    Bit, Cause, Demand, Integer, IntegerId, LayerEncoding, Model, Node, ValueEncoding,
};

/// The integer of each cell in reading order, if the one layer is a number on every cell.
pub fn cell_integers(puzzle: &Puzzle, model: &Model) -> Option<Vec<IntegerId>> {
    let (board, [LayerEncoding::Values(values)]) = (&puzzle.board, &model.layers[..]) else {
        return None;
    };
    let places = &board.layers[0].places;
    let is_cell = |place: &Place| place.kind == PlaceKind::Cell;
    if !puzzle.program.layers[0].in_answer
        || places.len() != board.height * board.width
        || !places.iter().all(is_cell)
    {
        return None;
    }
    let integer = |value: &ValueEncoding| match value {
        ValueEncoding::Number(id) => Some(*id).filter(|id| model.integers[id.index()].is_input),
        _ => None,
    };
    values.iter().map(integer).collect()
}

/// Nothing unless each constraint says that some cells differ, or narrows one cell.
pub fn houses(puzzle: &Puzzle, model: &Model, cells: &[IntegerId]) -> Option<Houses> {
    let mut cell_of = vec![None; model.integers.len()];
    let mut value_of = vec![None; model.nodes.len()];
    let mut domains: Vec<Values> = vec![0; cells.len()];
    for (cell, id) in cells.iter().enumerate() {
        cell_of[id.index()] = Some(cell as u32);
        let Integer { values, equals, .. } = &model.integers[id.index()];
        for (&value, bit) in values.iter().zip(equals) {
            let value: Values =
                (1..=Values::BITS as i64).contains(&value).then(|| 1 << (value - 1))?;
            domains[cell] |= value;
            value_of[bit.node()] = Some((cell, value));
        }
    }
    let mut houses = Vec::new();
    for constraint in &model.constraints {
        if let Cause::Rule { rule, .. } = model.origins[constraint.origin.index()].cause
            && puzzle.program.rules[rule.index()].role == Role::Lemma
        {
            continue;
        }
        let house = |ids: &[IntegerId]| -> Option<Vec<u32>> {
            ids.iter().map(|id| cell_of[id.index()]).collect()
        };
        let bit = match &constraint.demand {
            Demand::Distinct(integers) => {
                houses.push(house(integers)?);
                continue;
            }
            Demand::Clause(bits) if bits.len() == 1 => bits[0],
            _ => return None,
        };
        let mut restrict = |input: Bit, is_allowed: bool| {
            let (cell, value) = value_of[input.node()]?;
            domains[cell] &= if is_allowed { Values::MAX } else { !value };
            Some(cell)
        };
        match &model.nodes[bit.node()] {
            Node::Relation(first, second, allowed) => {
                let [rows, columns] = [first, second].map(|id| &model.integers[id.index()].values);
                let differ =
                    rows.iter().flat_map(|one| columns.iter().map(move |other| one != other));
                differ.eq(allowed.iter().map(|&pair| pair != bit.is_negated())).then_some(())?;
                houses.push(house(&[*first, *second])?);
            }
            Node::Within(integer, marked) => {
                cell_of[integer.index()]?;
                for (&input, &marked) in model.integers[integer.index()].equals.iter().zip(marked) {
                    restrict(input, marked != bit.is_negated())?;
                }
            }
            _ if bit.is_negated() => drop(restrict(bit, false)?),
            _ => {
                let (cell, value) = value_of[bit.node()]?;
                domains[cell] &= value;
            }
        }
    }
    Some(Houses::new(domains, houses))
}

/// Whether a rule says `every c in cells with clue: c.LAYER == c.clue`, and nothing else that
/// bears on this board reads a clue.
pub fn clues_are_givens(puzzle: &Puzzle) -> bool {
    let Puzzle { program, board, .. } = puzzle;
    let in_force = program.rules.iter().filter(|rule| {
        matches!(rule.role, Role::Rule | Role::Requirement)
            && rule.mark.is_none_or(|kind| board.marks.iter().any(|mark| mark.kind == kind))
    });
    let (keeping, others): (Vec<_>, Vec<_>) = in_force.partition(|rule| {
        rule.role == Role::Rule && rule.mark.is_none() && keeps_clues(program, &rule.condition)
    });
    let mut pending: Vec<&Expression> = others.iter().map(|rule| &rule.condition).collect();
    for layer in &program.layers {
        pending.extend(layer.places.iter().chain(&layer.elsewhere));
        if let LayerContent::OneOf(list)
        | LayerContent::Tiling { shapes: Shapes::Listed(list), .. } = &layer.content
        {
            pending.push(list);
        }
    }
    if let Some(RegionSetting::Computed(regions)) =
        program.settings.regions.as_ref().map(|it| &it.value)
    {
        pending.push(regions);
    }
    let parameters = program.mark_kinds.iter().flat_map(|kind| &kind.parameters);
    pending.extend(parameters.filter_map(|parameter| parameter.default.as_ref()));

    let mut is_seen = vec![false; program.definitions.len()];
    while let Some(expression) = pending.pop() {
        match &expression.kind {
            Kind::Field(Field::Clue(_), _) | Kind::Has(Field::Clue(_), _) => return false,
            Kind::Call(id, _) if !std::mem::replace(&mut is_seen[id.index()], true) => {
                pending.push(&program.definitions[id.index()].body);
            }
            _ => {}
        }
        expression.for_each_child(|child| pending.push(child));
    }
    !keeping.is_empty()
}

fn keeps_clues(program: &Program, condition: &Expression) -> bool {
    const CLUE: Field = Field::Clue(ClueFieldId::CLUE);
    // What an expression is once the names that stand for it are looked through.
    fn plain<'a>(program: &'a Program, expression: &'a Expression) -> &'a Kind {
        match &expression.kind {
            Kind::Call(id, arguments) if arguments.is_empty() => {
                plain(program, &program.definitions[id.index()].body)
            }
            Kind::And(parts) if parts.len() == 1 => plain(program, &parts[0]),
            kind => kind,
        }
    }
    let kind = |expression| plain(program, expression);
    let is_item = |expression: &Expression| matches!(expression.kind, Kind::Local(0));
    let field = |expression| match kind(expression) {
        Kind::Field(field, subject) if is_item(subject) => Some(*field),
        _ => None,
    };
    let Kind::Iterate { how: Iteration::Every, list, body } = kind(condition) else { return false };
    let Kind::Iterate { how: Iteration::Where, list, body: test } = kind(list) else {
        return false;
    };
    let Kind::Builtin(Builtin::Equal, sides) = kind(body) else { return false };
    matches!(kind(list), Kind::Builtin(Builtin::Cells, _))
        && matches!(kind(test), Kind::Has(CLUE, subject) if is_item(subject))
        && matches!(
            [field(&sides[0]), field(&sides[1])],
            [Some(CLUE), Some(Field::Layer(_))] | [Some(Field::Layer(_)), Some(CLUE)]
        )
}
