//! Finds the legal move that is written, or says why there is none.

use puz_base::source::{Diagnostic, Failure, Span};
use puz_language::board::Place;
use puz_language::program::MoveUse;

use super::Position;
use super::referee::{Referee, Trail, Visitor};
use crate::lower::game::notation::{Fit, named_place};
use crate::lower::game::{Found, Move, place_name};

/// How many moves a hint lists.
const MOST_LISTED: usize = 6;
/// A longer condition is only pointed at.
const LONGEST_QUOTE: usize = 80;

impl Position<'_> {
    pub(super) fn read(&mut self, written: &MoveUse) -> Result<Found, Failure> {
        let Referee { puzzle, rules, .. } = self.referee;
        if let Some(ending) = self.ending {
            let refusal = Diagnostic::new("this move comes after the end of the game");
            return Ok(Err(refusal.hint(ending.sentence(puzzle, rules, self.turn))));
        }
        let kinds = &self.referee.sites.kinds;
        let places = written.places.iter().map(|name| named_place(&puzzle.board, kinds, name));
        let places = match places.collect::<Result<Vec<_>, _>>() {
            Ok(places) => places,
            Err(refusal) => return Ok(Err(refusal)),
        };
        if places.is_empty() && self.referee.must_pass(self.turn)? {
            return Ok(Ok(Move::pass()));
        }
        let (mut best, mut found) = (Fit::Loosely, Vec::new());
        let is_wanted = &|begun: &Move| begun.fit(rules, written, &places) != Fit::Not;
        let visit = &mut |trail: &Trail| {
            let fit = trail.play.fit(rules, written, &places);
            if fit > best {
                (best, found) = (fit, Vec::new());
            }
            found.extend((fit == best).then(|| trail.play.clone()));
            false
        };
        self.referee.refused = Some(Vec::new());
        let visitor = Visitor { is_wanted, visit };
        let searched = self.referee.each_move(self.turn, 0..rules.moves.len(), visitor);
        let mut refused = self.referee.refused.take().unwrap_or_default();
        searched?;
        // A condition tells nothing if its kind of move has fewer places than were written.
        refused.retain(|(play, _)| {
            let picks = play.kind.map_or(0, |kind| rules.moves[kind].picks().count());
            play.picks.len() < picks || play.fit(rules, written, &places) > Fit::SoFar
        });
        Ok(match found.len() {
            0 => Err(self.refusal(written, &places, refused.first().map(|it| it.1))?),
            1 => Ok(found.remove(0)),
            _ => Err(Diagnostic::new("this could be several moves")
                .hint(format!("write {}", self.listing(&found)))),
        })
    }

    fn refusal(
        &mut self,
        written: &MoveUse,
        places: &[Place],
        condition: Option<Span>,
    ) -> Result<Diagnostic, Failure> {
        let Referee { puzzle, rules, .. } = self.referee;
        let symbols = &puzzle.program.symbols;
        let mover = &symbols[rules.players[self.turn].index()];
        let mut what = String::new();
        for (index, (&place, name)) in places.iter().zip(&written.places).enumerate() {
            what.extend((index > 0).then(|| name.joiner.unwrap_or(' ')));
            what += &place_name(&puzzle.board, place);
        }
        written.stones.iter().for_each(|stone| what.extend(["=", &symbols[stone.index()]]));
        // The moves that share the most with what was written are the likeliest to be meant.
        let mut legal = self.referee.legal_moves(self.turn)?;
        let shared = |play: &Move| {
            let choices = play.places(rules);
            let own = choices.iter().flat_map(|choice| std::iter::repeat_n(choice, choice.len()));
            places.iter().zip(own).take_while(|(place, choice)| choice.contains(place)).count()
        };
        let most = legal.iter().map(shared).max().unwrap_or(0);
        legal.retain(|play| shared(play) == most);
        let mut hint = match &legal[..] {
            [Move { kind: None, .. }] => format!("{mover} has no move, so write `pass`"),
            _ => format!("{mover} can play {}", self.listing(&legal)),
        };
        let goes_on = |play: &Move| play.places(rules).concat().len() > places.len();
        let message = match places.len() {
            0 => format!("the rules don't let {mover} pass"),
            count if count == most && legal.iter().all(goes_on) => {
                format!("{what} is only the start of a move")
            }
            _ => format!("the rules don't let {mover} play {what}"),
        };
        let Some(condition) = condition.filter(|_| most < places.len()) else {
            let refusal = Diagnostic::new(message).hint(hint);
            return Ok(refusal.related(rules.moves[0].span, "the rule for moves"));
        };
        let words = Vec::from_iter(puzzle.sources.text(condition).split_whitespace()).join(" ");
        if words.len() <= LONGEST_QUOTE && !words.contains(char::is_control) {
            hint = format!("that needs `{words}`; {hint}");
        }
        Ok(Diagnostic::new(message).hint(hint).related(condition, "this doesn't hold"))
    }

    fn listing(&self, moves: &[Move]) -> String {
        let Referee { puzzle, rules, .. } = self.referee;
        let names =
            moves.iter().take(MOST_LISTED).map(|it| format!("`{}`", it.name(puzzle, rules)));
        let mut names = Vec::from_iter(names);
        let last = match moves.len() - names.len() {
            0 => names.pop().unwrap_or_default(),
            more => format!("{more} more"),
        };
        if names.is_empty() { last } else { format!("{} or {last}", names.join(", ")) }
    }
}
