//! Sets up the position that a file gives, and refuses one that plainly can't arise.

mod order;

use puz_base::budget::Budget;
use puz_base::ordering::Order;
use puz_base::source::{Diagnostic, Failure};
use puz_engine::game::Move;
use puz_language::board::Stone;
use puz_language::eval::Evaluator;
use puz_language::program::{
    Builtin, Expression, ExpressionKind as Kind, Game, Literal, Placing, Program, SymbolId, Type,
};
use puz_language::puzzle::Puzzle;
use rustc_hash::FxHashSet;

use super::Position;
use super::compiler::Compiler;
use super::placement::Placement;
use super::stones::Stones;
use super::term::{self, EMPTY, States, admits};

impl<'a> Position<'a> {
    /// The position of the picture, before any `moves`.
    pub fn pictured(
        puzzle: &'a Puzzle,
        rules: &'a Game,
        rule: Placing<'a>,
        budget: &Budget,
    ) -> Result<Self, Failure> {
        let mut position = Position::empty(puzzle, rules, rule, budget)?;
        position.pictured = puzzle.board.stones.len();
        position.set_up(&puzzle.board.stones)?;
        Ok(position)
    }

    fn empty(
        puzzle: &'a Puzzle,
        rules: &'a Game,
        rule: Placing<'a>,
        budget: &Budget,
    ) -> Result<Self, Failure> {
        let Puzzle { program, board, .. } = puzzle;
        let stones = Stones::new(board);
        let nobody = vec![rules.nobody; stones.size()];
        let mut position = Position {
            puzzle,
            rules,
            rule,
            budget: budget.clone(),
            owners: [vec![rules.nobody], kinds_of_stone(program, rules, rule)?].concat(),
            placements: [Placement::Other; 2],
            outcomes: Default::default(),
            evaluator: Evaluator::new(program, board, budget)
                .with_position(nobody, rules.players[0]),
            pictured: 0,
            ending: None,
            playable: stones.size() as u32 - 1,
            stones,
        };
        for (player, &symbol) in rules.players.iter().enumerate() {
            position.placements[player] = position.compiler_for(player).placement(rule);
            for rule in &rules.outcomes {
                let outcome = position.compiler_for(player).outcome(rule, symbol);
                position.outcomes[player].push(outcome);
            }
        }
        Ok(position)
    }

    fn set_up(&mut self, picture: &[Stone]) -> Result<(), Failure> {
        for stone in picture {
            let kind = self.kinds().iter().position(|&kind| kind == stone.owner);
            let (Some(kind), Some(cell)) = (kind, self.stones.index(stone.cell)) else {
                let message = format!("no move of this game places {}", self.name(stone.owner));
                let problem = Diagnostic::at(stone.span, message);
                return Err(problem.related(self.rule.span, "the rule for moves").into());
            };
            self.put(Move { cell, stone: kind as u8 });
        }
        self.check_counts(picture)?;
        self.check_placements(picture)?;
        self.check_last_move(picture)?;
        self.ending = self.judge()?;
        Ok(())
    }

    fn check_counts(&self, picture: &[Stone]) -> Result<(), Diagnostic> {
        let of =
            |player: usize| picture.iter().filter(move |it| it.owner == self.rules.players[player]);
        let [firsts, seconds] = [0, 1].map(|player| of(player).count());
        let extra = of(0).nth(seconds + 1).or(of(1).nth(firsts));
        let Some(extra) = extra.filter(|_| self.rule.choices.is_none()) else {
            return Ok(());
        };
        let [first, second] = self.rules.players.map(|player| self.name(player));
        let message = format!(
            "too many {}: the picture has {firsts} {first} and {seconds} {second}",
            self.name(extra.owner)
        );
        let hint =
            format!("{first} moves first, so it has as many stones as {second}, or one more");
        Err(Diagnostic::at(extra.span, message).hint(hint))
    }

    /// The players who could have placed a kind of stone.
    fn placers(&self, kind: u8) -> impl Iterator<Item = usize> + use<> {
        let either = self.rule.choices.is_some();
        (0..2).filter(move |&player| either || player == kind as usize)
    }

    /// Each stone must have been legal with some of the others on the board.
    fn check_placements(&mut self, picture: &[Stone]) -> Result<(), Failure> {
        let plays = self.stones.placed().to_vec();
        let mut possible = vec![false; plays.len()];
        for player in 0..2 {
            let placement = self.placements[player];
            self.evaluator_for(player);
            let Puzzle { program, board, .. } = self.puzzle;
            let mut compiler = Compiler::new(program, board, &self.evaluator, &self.owners);
            let earlier = |states: States, state| admits(states, state) || states & EMPTY != 0;
            for ((play, stone), possible) in plays.iter().zip(picture).zip(&mut possible) {
                if *possible || self.placers(play.stone).all(|placer| placer != player) {
                    continue;
                }
                *possible = match placement {
                    Placement::Other => compiler
                        .legality(self.rule, stone.cell, stone.owner)
                        .is_none_or(|terms| terms.iter().any(|it| self.stones.fit(it, earlier))),
                    _ => self.gap_under(play.cell, placement).is_none(),
                };
            }
        }
        let Some(index) = possible.iter().position(|&possible| !possible) else { return Ok(()) };
        let (stone, name) = (picture[index], self.name(picture[index].owner));
        let problem = match self.gap_under(plays[index].cell, self.placements[0]) {
            Some(gap) => {
                Diagnostic::at(stone.span, format!("the {name} on {} is in the air", stone.cell))
                    .hint(format!("stones fall, and {} is empty", self.stones.place(gap)))
            }
            None => {
                Diagnostic::at(stone.span, format!("no move can have put {name} on {}", stone.cell))
                    .related(self.rule.span, "the rule for moves")
            }
        };
        Err(problem.into())
    }

    /// Some stone must be able to have come last, with the game still going before it.
    fn check_last_move(&mut self, picture: &[Stone]) -> Result<(), Failure> {
        if picture.len() < 2 {
            return Ok(());
        }
        let (waiting, last) = (self.mover(), 1 - self.mover());
        let is_by = |this: &Self, player, cell| {
            this.placers(this.stones.state(cell) - 1).any(|placer| placer == player)
        };
        let mut lasts: Vec<u32> = self.stones.placed().iter().map(|play| play.cell).collect();
        lasts.retain(|&cell| is_by(self, last, cell));
        for rule in 0..self.rules.outcomes.len() {
            let mut culprit = None;
            for player in [waiting, last].into_iter().take(picture.len() - 1) {
                // A pattern was there at that player's turn before, unless it needs a later stone.
                self.occurrences(rule, player, |term| {
                    let needed = |cell| term::allowed(term, cell, EMPTY) & EMPTY == 0;
                    let mut cells = term.iter().map(|atom| atom.0).filter(|&cell| needed(cell));
                    if player == waiting || !cells.clone().any(|cell| is_by(self, waiting, cell)) {
                        lasts.retain(|&cell| needed(cell));
                        culprit = cells.next();
                    }
                    lasts.is_empty()
                });
                if lasts.is_empty() {
                    break;
                }
            }
            if !lasts.is_empty() && self.holds(rule, waiting)? {
                lasts = self.lifts_that_undo(rule, waiting, lasts)?;
            }
            if lasts.is_empty() {
                let at = |stone: &&Stone| self.stones.index(stone.cell) == culprit;
                let stone = picture.iter().find(at).unwrap_or(&picture[picture.len() - 1]);
                let outcome = &self.rules.outcomes[rule];
                let problem =
                    Diagnostic::at(stone.span, "play has gone on after the end of the game").hint(
                        format!("\"{}\" held before the last stone was placed", outcome.sentence),
                    );
                return Err(problem.related(outcome.span, "this rule ended it").into());
            }
        }
        Ok(())
    }

    /// Those of `cells` without whose stone a rule that isn't just patterns might not hold.
    fn lifts_that_undo(
        &mut self,
        rule: usize,
        mover: usize,
        mut cells: Vec<u32>,
    ) -> Result<Vec<u32>, Failure> {
        if let Some(test) = &self.outcomes[mover][rule].test {
            for chain in test.chains.iter().filter(|chain| chain.is_complete()) {
                let path: FxHashSet<u32> = chain.path().collect();
                cells.retain(|cell| path.contains(cell));
            }
            return Ok(cells);
        }
        for (index, &cell) in cells.iter().enumerate() {
            self.evaluator.set_owner(cell as usize, self.rules.nobody);
            let holds = self.holds(rule, mover);
            self.evaluator.set_owner(cell as usize, self.owners[self.stones.state(cell) as usize]);
            if !holds? {
                return Ok(cells.split_off(index));
            }
        }
        Ok(Vec::new())
    }
}

/// The players' own symbols, or else every symbol that the choice could offer.
fn kinds_of_stone(
    program: &Program,
    rules: &Game,
    rule: Placing,
) -> Result<Vec<SymbolId>, Diagnostic> {
    let Some(choices) = rule.choices else { return Ok(rules.players.to_vec()) };
    let (mut kinds, mut seen) = (Vec::new(), vec![false; program.definitions.len()]);
    let mut waiting: Vec<&Expression> = vec![choices];
    while let Some(expression) = waiting.pop() {
        match &expression.kind {
            // A condition picks among symbols, and offers none.
            _ if expression.is_condition() => continue,
            Kind::Literal(Literal::Symbol(symbol)) => kinds.push(*symbol),
            Kind::Builtin(Builtin::Mover | Builtin::Opponent, _) => kinds.extend(rules.players),
            Kind::Call(id, _) if !std::mem::replace(&mut seen[id.index()], true) => {
                waiting.push(&program.definitions[id.index()].body);
            }
            Kind::Field(..)
                if expression.value_type == Type::Symbol && !expression.reads_unknowns =>
            {
                kinds.extend((0..program.symbols.len() as u32).map(SymbolId));
            }
            _ => {}
        }
        expression.for_each_child(|child| waiting.push(child));
    }
    kinds.retain(|&kind| kind != rules.nobody);
    kinds.order_by(Ord::cmp);
    kinds.dedup();
    match kinds.len() {
        0 => {
            Err(Diagnostic::at(choices.span, "this offers no stone")
                .hint("list some, as in `[X, O]`"))
        }
        1..64 => Ok(kinds),
        _ => Err(Diagnostic::at(choices.span, "this is past the limit of 63 kinds of stone")),
    }
}
