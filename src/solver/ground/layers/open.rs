//! Grounds a puzzle whose clues are unknowns too, so that one search finds a board and a solution
//! that fit each other.
//!
//! An `Opening` narrows that: to a solution that is known, or to a few clues for each place.
//!
//! Such a model only proposes boards. It bounds the numbers in clues, so it proves nothing.

use puz_base::budget::Budget;
use puz_base::ordering::Order;
use puz_base::source::{Failure, Span};
use puz_language::board::{Board, Clue, Domain, Filling, LayerLayout, Place, Solution, Value};
use puz_language::eval::Evaluator;
use puz_language::program::Program;
use puz_language::program::{
    Builtin, ClueFieldId, CluePattern, FieldContent, LayerContent, LayerId, PatternPart, PlaceKind,
    Type,
};
use puz_language::puzzle::Puzzle;
use rustc_hash::FxHashMap;

use crate::ground::circuit::{Circuit, Grounded, Halt};
use crate::ground::number::comparison;
use crate::ground::rules::Grounder;
use crate::ground::symbolic::{Item, Symbolic};
use crate::ground::{Options, choice, graph};
use crate::model::{Bit, Model};
use crate::optimise::rewrite::Plan;
use crate::optimise::{Optimiser, Preserves, simplify};

/// How much is left open.
pub struct Opening<'a> {
    /// What a place may have, given the patterns that are read there.
    pub choices: &'a dyn Fn(Place, Vec<usize>) -> Choices,
    /// The largest number in a field. With none, no rule reads its value, and one will do.
    pub largest: &'a dyn Fn(ClueFieldId) -> Option<i64>,
    /// Whether the clues must leave the layers of the answer where the board has them.
    pub keeps_layouts: bool,
    /// What those layers hold, if that is known. Helpers are always sought.
    pub solution: Option<&'a Solution>,
    /// Whether to make the rewrites that hold for any clues.
    pub optimises: bool,
}

pub struct Choices {
    pub may_be_blank: bool,
    /// Any clue of these patterns,
    pub patterns: Vec<usize>,
    /// and just these clues.
    pub clues: Vec<Clue>,
}

impl Opening<'_> {
    pub const ANY: Opening<'static> = Opening {
        choices: &|_, patterns| Choices { may_be_blank: true, patterns, clues: Vec::new() },
        largest: &|_| Some(i64::MAX),
        keeps_layouts: false,
        solution: None,
        optimises: false,
    };
}

/// Enough for an area of the board, or the sum of nine digits.
pub fn largest_number(board: &Board) -> i64 {
    ((board.height * board.width) as i64).clamp(45, 100)
}

/// A place that may get a clue.
#[derive(Debug)]
pub struct OpenClue {
    pub place: Place,
    /// An input that holds if it has none. Like the others, it is constant if there is no choice.
    pub blank: Bit,
    pub forms: Vec<OpenForm>,
}

/// A pattern that the clue may follow.
#[derive(Debug)]
pub struct OpenForm {
    pub pattern: usize,
    pub chosen: Bit,
    flag: Option<ClueFieldId>,
    /// Set if this is one particular clue.
    fixed: Option<Clue>,
    pub fields: Vec<OpenField>,
}

#[derive(Debug)]
pub struct OpenField {
    pub id: ClueFieldId,
    pub given: Bit,
    /// The inputs of each value: one slot, or one for each item of a list of numbers.
    pub slots: Vec<Vec<(Bit, Value)>>,
    is_list: bool,
    value: Symbolic,
}

#[derive(Default)]
pub struct Open {
    clues: Vec<OpenClue>,
    by_place: FxHashMap<Place, usize>,
    /// For each layer and each of its places, whether it lies there on the board that is found.
    presence: Vec<Vec<Bit>>,
    /// For each layer, what it is known to hold.
    known: Vec<Option<Filling>>,
}

pub struct OpenModel {
    pub model: Model,
    pub clues: Vec<OpenClue>,
    /// The places of the layers, which take in every place where they might lie.
    pub layouts: Vec<LayerLayout>,
    /// For each of those places, an input or a constant that says whether the layer does.
    pub presence: Vec<Vec<Bit>>,
}

impl OpenModel {
    pub fn decode_clues(&self, holds: &dyn Fn(Bit) -> bool) -> FxHashMap<Place, Clue> {
        self.clues.iter().filter_map(|site| Some((site.place, site.decode(holds)?))).collect()
    }
}

impl OpenClue {
    /// The inputs that make this place hold `clue`, as far as they can.
    pub fn inputs_of(&self, clue: &Clue) -> Vec<Bit> {
        let Some(form) = self.forms.iter().find(|form| form.pattern == clue.pattern) else {
            return Vec::new();
        };
        let mut inputs = vec![form.chosen];
        for field in &form.fields {
            let values = clue.field(field.id).map_or(&[][..], |value| {
                value
                    .as_list()
                    .filter(|_| field.is_list)
                    .map_or(std::slice::from_ref(value), |list| list)
            });
            let slots = field.slots.iter().zip(values);
            inputs.extend(slots.filter_map(|(slot, value)| {
                Some(slot.iter().find(|(_, option)| option == value)?.0)
            }));
        }
        inputs
    }

    /// The inputs that leave this place no clue but `clue`, unless it can't have that one.
    pub fn pinned_to(&self, clue: Option<&Clue>) -> Option<Vec<Bit>> {
        let Some(clue) = clue else { return Some(vec![self.blank]) };
        let mut inputs = self.inputs_of(clue);
        let form = self.forms.iter().find(|form| form.pattern == clue.pattern)?;
        for field in &form.fields {
            match clue.field(field.id) {
                None => inputs.push(!field.given),
                Some(_) if field.is_list => return None,
                Some(value) => _ = field.slots.iter().flatten().find(|it| it.1 == *value)?,
            }
        }
        Some(inputs)
    }

    pub fn decode(&self, holds: &dyn Fn(Bit) -> bool) -> Option<Clue> {
        let form = self.forms.iter().find(|form| holds(form.chosen))?;
        if form.fixed.is_some() {
            return form.fixed.clone();
        }
        let given = form.fields.iter().filter(|field| holds(field.given)).filter_map(|field| {
            let mut values = field
                .slots
                .iter()
                .flatten()
                .filter(|(bit, _)| holds(*bit))
                .map(|(_, value)| value.clone());
            Some((
                field.id,
                if field.is_list { Value::List(values.collect()) } else { values.next()? },
            ))
        });
        let fields = given.chain(form.flag.map(|flag| (flag, Value::Truth(true)))).collect();
        Some(Clue { pattern: form.pattern, fields, span: Span::default() })
    }
}

/// Requirements and conventions count as rules here. The board's own clues are passed over.
pub fn ground_with_open_clues(puzzle: &Puzzle, budget: &Budget) -> Result<OpenModel, Failure> {
    ground_open(&puzzle.program, &puzzle.board, &Opening::ANY, budget)
}

/// The same, as far as the `opening` goes.
pub fn ground_open(
    program: &Program,
    board: &Board,
    opening: &Opening,
    budget: &Budget,
) -> Result<OpenModel, Failure> {
    let mut wide = Board { clues: FxHashMap::default(), ..board.clone() };
    let mut is_widened = Vec::new();
    for (layer, layout) in program.layers.iter().zip(&mut wide.layers) {
        let stays = matches!(layer.content, LayerContent::Tiling { .. })
            || layer.in_answer && opening.keeps_layouts;
        is_widened.push(!stays);
        if let (Some(places), false) = (&layer.places, stays)
            && let Type::List(item) = &places.value_type
            && let Type::Place(kind) = **item
        {
            // Segments are no places of the board, so those that the layer has are kept too.
            let everywhere = board.places(kind).places().chain(layout.places.iter().copied());
            *layout = LayerLayout::new(
                everywhere.collect(),
                layout.domain.clone(),
                layout.elsewhere.clone(),
            );
        }
    }
    let mut optimiser = Optimiser::preserving(Preserves::ANY_CLUES).only_if(opening.optimises);
    let options = Options { lemmas: true };
    let plan = Plan::default();
    let mut grounder = Grounder::new(program, &plan, &wide, options, &mut optimiser, budget);
    // A rule is written for boards that make sense, and is simply false on the others.
    grounder.circuit.definedness.supposing = true;
    let mut model = grounder.run(|grounder| {
        open_clues(grounder, opening).and_then(|()| open_layers(grounder, &is_widened))
    })?;
    let Open { clues, presence, .. } = grounder.open.take().unwrap_or_default();
    drop(grounder);
    simplify(&mut model, program, &mut optimiser, budget)?;
    Ok(OpenModel { model, clues, presence, layouts: wide.layers })
}

fn open_clues(grounder: &mut Grounder, opening: &Opening) -> Grounded<()> {
    let (program, board) = (grounder.program, grounder.board);
    let mut open = Open::default();
    let kinds = [PlaceKind::Cell, PlaceKind::Edge, PlaceKind::Vertex, PlaceKind::Side];
    for place in kinds.into_iter().flat_map(|kind| board.places(kind).places()) {
        let Some(site) = board.site_of(place) else { continue };
        let patterns = program.clue_patterns.iter().enumerate();
        let patterns = patterns.filter(|(_, pattern)| pattern.sites.contains(&site));
        let choices = (opening.choices)(place, patterns.map(|(index, _)| index).collect());
        let count = choices.patterns.len() + choices.clues.len();
        if count == 0 {
            continue;
        }
        let mut bits = one_of(&mut grounder.circuit, count + usize::from(choices.may_be_blank));
        let blank = if choices.may_be_blank { bits.remove(0) } else { Bit::FALSE };
        let mut forms = Vec::new();
        for (&index, &chosen) in choices.patterns.iter().zip(&bits) {
            forms.push(open_form(grounder, opening, index, &program.clue_patterns[index], chosen)?);
        }
        for (clue, &chosen) in choices.clues.into_iter().zip(&bits[choices.patterns.len()..]) {
            forms.push(fixed_form(&mut grounder.circuit, program, clue, chosen));
        }
        open.by_place.insert(place, open.clues.len());
        open.clues.push(OpenClue { place, blank, forms });
    }
    let fillings = opening.solution.iter().flat_map(|solution| &solution.layers);
    let known =
        program.layers.iter().zip(fillings).map(|(layer, it)| layer.in_answer.then(|| it.clone()));
    open.known = known.collect();
    grounder.open = Some(open);
    Ok(())
}

/// Bits of which exactly one holds.
fn one_of(circuit: &mut Circuit, count: usize) -> Vec<Bit> {
    match count {
        1 => vec![Bit::TRUE],
        2 => [circuit.model.input()].into_iter().flat_map(|bit| [!bit, bit]).collect(),
        _ => {
            let choice = circuit.model.input_integer((0..count as i64).collect());
            circuit.model.integers[choice.index()].equals.clone()
        }
    }
}

fn fixed_form(circuit: &mut Circuit, program: &Program, clue: Clue, chosen: Bit) -> OpenForm {
    let flag = program.clue_patterns[clue.pattern].flag;
    let lists = clue.fields.iter().filter_map(|(_, value)| value.as_list());
    circuit.lists_have_absent_items |= lists.into_iter().any(|list| list.has_absent());
    let fields = clue.fields.iter().filter(|&&(id, _)| Some(id) != flag).map(|(id, value)| {
        let value = Symbolic::Known(value.clone());
        OpenField { id: *id, given: chosen, slots: Vec::new(), is_list: false, value }
    });
    OpenForm { pattern: clue.pattern, chosen, flag, fields: fields.collect(), fixed: Some(clue) }
}

fn open_form(
    grounder: &mut Grounder,
    opening: &Opening,
    index: usize,
    pattern: &CluePattern,
    chosen: Bit,
) -> Grounded<OpenForm> {
    let mut fields = Vec::new();
    for part in &pattern.parts {
        let PatternPart::Field { field, holds, optional } = part else { continue };
        let field = open_content(grounder, *field, holds, (opening.largest)(*field))?;
        grounder.circuit.assert(chosen, &[!field.given]);
        if !optional {
            grounder.circuit.assert(field.given, &[!chosen]);
        }
        fields.push(field);
    }
    Ok(OpenForm { pattern: index, chosen, flag: pattern.flag, fixed: None, fields })
}

fn open_content(
    grounder: &mut Grounder,
    id: ClueFieldId,
    holds: &FieldContent,
    largest: Option<i64>,
) -> Grounded<OpenField> {
    let side = grounder.board.height.max(grounder.board.width) as i64;
    let most_values = if largest.is_some() { usize::MAX } else { 1 };
    let largest = largest.unwrap_or(0).min(largest_number(grounder.board));
    let numbers = |low: i64, high: i64| Vec::from_iter((low..=high).map(Value::Number));
    let values = match holds {
        FieldContent::Numbers => return open_list(&mut grounder.circuit, id, side),
        FieldContent::Number => numbers(0, largest),
        FieldContent::Arrow => grounder.board.direction_list().to_vec(),
        FieldContent::Arrows => {
            let ways = [Value::List(grounder.board.direction_list().clone())];
            let choices = puz_language::eval::apply(
                Builtin::Subsets,
                &ways,
                grounder.board,
                Span::default(),
            )?;
            choices.as_list().map_or(Vec::new(), |it| it.to_vec())
        }
        FieldContent::Pattern => short_patterns(),
        // No word can be made up.
        FieldContent::Text => Vec::new(),
        FieldContent::OneOf(list) => {
            match Evaluator::new(grounder.program, grounder.board, grounder.circuit.meter.budget)
                .domain(list)?
            {
                Some(Domain::Range(low, high)) => numbers(low, high.min(low.saturating_add(1000))),
                Some(Domain::Listed(values)) => values.to_vec(),
                _ => Vec::new(),
            }
        }
    };
    let (item, slot) =
        open_slot(&mut grounder.circuit, values.into_iter().take(most_values).collect())?;
    Ok(OpenField { id, given: item.guard, slots: vec![slot], is_list: false, value: item.value })
}

/// Each clue of up to three small numbers and wild cards.
fn short_patterns() -> Vec<Value> {
    const ITEMS: [&str; 5] = ["1", "2", "3", "?", "*"];
    let longer = |clues: &Vec<String>| {
        Some(clues.iter().flat_map(|clue| ITEMS.map(|item| format!("{clue},{item}"))).collect())
    };
    let clues =
        std::iter::successors(Some(ITEMS.map(String::from).to_vec()), longer).take(3).flatten();
    clues
        .filter(|clue| clue != "*" && !clue.contains("*,*"))
        .map(|clue| Value::Text(clue.into()))
        .collect()
}

/// A lone 0, or as many positive numbers as a line has room for runs.
fn open_list(circuit: &mut Circuit, id: ClueFieldId, side: i64) -> Grounded<OpenField> {
    let (mut items, mut slots) = (Vec::<Item>::new(), Vec::new());
    for index in 0..(side + 1) / 2 {
        let (item, slot) = open_slot(circuit, (index.min(1)..=side).map(Value::Number).collect())?;
        if let Some(before) = items.last() {
            let positive = comparison::at_most(circuit, &Symbolic::number(1), &before.value, 0)?;
            circuit.assert(positive, &[!item.guard]);
        }
        items.push(item);
        slots.push(slot);
    }
    let given = items.first().map_or(Bit::FALSE, |item| item.guard);
    Ok(OpenField { id, given, slots, is_list: true, value: Symbolic::list(items, true) })
}

/// One of `values`, or none.
fn open_slot(circuit: &mut Circuit, mut values: Vec<Value>) -> Grounded<(Item, Vec<(Bit, Value)>)> {
    circuit.spend(values.len())?;
    let code = |value: &Value| Symbolic::Known(value.clone()).constant();
    values.order_by_key(code);
    let codes: Vec<_> =
        values.iter().zip(0..).map(|(value, index)| code(value).unwrap_or(index)).collect();
    let none = codes.first().map_or(0, |least| least.saturating_sub(1));
    let integer = circuit.model.input_integer([none].into_iter().chain(codes).collect());
    let bits = circuit.model.integers[integer.index()].equals.clone();
    let slot: Vec<_> = bits[1..].iter().copied().zip(values).collect();
    let value = match slot.first() {
        Some((_, Value::Direction(_) | Value::List(_) | Value::Text(_))) => {
            let case = |(guard, value): &(Bit, Value)| Item {
                guard: *guard,
                value: Symbolic::Known(value.clone()),
            };
            choice::merge_partial(circuit, slot.iter().map(case).collect())?
        }
        Some((_, Value::Symbol(_))) => Symbolic::Symbol(integer),
        _ => Symbolic::Integer(integer),
    };
    Ok((Item { guard: !bits[0], value }, slot))
}

fn open_layers(grounder: &mut Grounder, is_widened: &[bool]) -> Grounded<()> {
    let (program, board) = (grounder.program, grounder.board);
    let mut presence = Vec::new();
    for ((layer, layout), &is_widened) in program.layers.iter().zip(&board.layers).zip(is_widened) {
        let mut bits = vec![Bit::FALSE; layout.places.len()];
        if let Some(places) = &layer.places {
            let places = grounder.value(places)?;
            for (place, bit) in graph::possible_places(&mut grounder.circuit, &places)? {
                match layout.position(place) {
                    Some(at) => bits[at] = bit,
                    None if board.contains(place) => _ = grounder.circuit.assert(!bit, &[]),
                    None => {}
                }
            }
        }
        for bit in
            bits.iter_mut().filter(|bit| **bit != Bit::TRUE && (!is_widened || **bit != Bit::FALSE))
        {
            let lies = if is_widened { grounder.circuit.model.input() } else { Bit::TRUE };
            grounder.circuit.assert(*bit, &[!lies]);
            grounder.circuit.assert(!*bit, &[lies]);
            *bit = lies;
        }
        presence.push(bits);
    }
    grounder.open.get_or_insert_default().presence = presence;
    Ok(())
}

/// What a layer is known to hold, while its clues are sought.
pub fn known<'g>(grounder: &'g Grounder, layer: LayerId) -> Option<&'g Filling> {
    grounder.open.as_ref()?.known.get(layer.index())?.as_ref()
}

pub fn lies_at(grounder: &Grounder, layer: LayerId, position: usize) -> Bit {
    grounder.open.as_ref().map_or(Bit::TRUE, |open| open.presence[layer.index()][position])
}

/// The values that a field may have at a place, each with its condition.
fn open_cases(grounder: &Grounder, id: ClueFieldId, place: Place) -> Vec<Item> {
    let clue =
        grounder.open.as_ref().and_then(|open| Some(&open.clues[*open.by_place.get(&place)?]));
    let program = grounder.program;
    let (view, declared) =
        (program.clue_fields[id.index()].view.as_ref(), program.declared_field(id));
    let is_seen =
        |form: &&OpenForm| view.is_none_or(|view| view.sees(&program.clue_patterns[form.pattern]));
    let mut cases = Vec::new();
    for form in clue.iter().flat_map(|clue| &clue.forms).filter(is_seen) {
        let fields = form.fields.iter().filter(|field| Some(field.id) == declared);
        cases.extend(fields.map(|field| Item { guard: field.given, value: field.value.clone() }));
        cases.extend(
            (declared.is_none() || form.flag == declared)
                .then(|| Item { guard: form.chosen, value: Symbolic::truth(Bit::TRUE) }),
        );
    }
    cases
}

pub fn open_field(grounder: &mut Grounder, id: ClueFieldId, place: Place) -> Grounded<Symbolic> {
    if grounder.program.clue_fields[id.index()].is_flag {
        return Ok(Symbolic::truth(open_has(grounder, id, place)));
    }
    let cases = open_cases(grounder, id, place);
    if cases.is_empty() {
        Err(Halt::Never)
    } else {
        choice::merge_needing_one(&mut grounder.circuit, cases)
    }
}

pub fn open_has(grounder: &mut Grounder, id: ClueFieldId, place: Place) -> Bit {
    if id == ClueFieldId::CLUE {
        let clue =
            grounder.open.as_ref().and_then(|open| Some(&open.clues[*open.by_place.get(&place)?]));
        return clue.map_or(Bit::FALSE, |clue| !clue.blank);
    }
    let cases = open_cases(grounder, id, place);
    // Where every choice has the field, the rules that ask needn't be grounded both ways.
    let site =
        grounder.open.as_ref().and_then(|open| Some(&open.clues[*open.by_place.get(&place)?]));
    let has = |form: &OpenForm| cases.iter().any(|case| case.guard == form.chosen);
    if site.is_some_and(|site| site.blank == Bit::FALSE && site.forms.iter().all(has)) {
        return Bit::TRUE;
    }
    grounder.circuit.model.any(cases.iter().map(|case| case.guard))
}
