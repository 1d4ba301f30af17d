//! What best play makes of a match, as sentences, sheets and bare lines.

use puz_base::budget::Budget;
use puz_base::ordering::Order;
use puz_base::source::Failure;
use puz_language::program::{Colour, Pick};
use puz_render::{self as render, Medium, Pen, Sheet};

use super::{Analysis, Fate, Match, Move, Values};

impl Match<'_> {
    /// `With best play X wins after 5 moves.`
    fn forecast(&self, analysis: &Analysis) -> String {
        let mover = self.state.mover();
        let winner = match analysis.fate {
            Fate::Draw => return "With best play it is a draw.".into(),
            Fate::Win => self.player_name(mover),
            Fate::Loss => self.player_name(1 - mover),
        };
        match analysis.plies {
            Some(1) => format!("With best play {winner} wins after 1 move."),
            Some(plies) => format!("With best play {winner} wins after {plies} moves."),
            None => format!("With best play {winner} wins."),
        }
    }

    /// The sheet with the forecast and the best line. A picture numbers its moves, or if stones
    /// don't stay it marks the first.
    pub fn solved_sheet(&mut self, analysis: &Analysis, budget: &Budget) -> Result<Sheet, Failure> {
        let mut sheet = self.plain_sheet(budget)?;
        let (scene, pen) = (&mut sheet.scenes[0], Pen::found().only_in(Medium::Picture));
        if self.only_places() {
            for (index, play) in analysis.line.iter().enumerate() {
                let only = (self.state.mover() + index) % self.state.kinds().len().min(2);
                let stone = self.symbol_name(play.stone().unwrap_or(self.state.kinds()[only]));
                scene.write(play.places(self.rules)[0][0], format!("{stone}{}", index + 1), pen);
            }
        } else {
            let places = analysis.line[0].places(self.rules).concat();
            places.into_iter().for_each(|place| scene.tint(place, Colour::Blue));
            self.draw_slide(&analysis.line[0], Colour::Blue, scene);
        }
        sheet.notes[0] = format!("{} {}", self.state(), self.forecast(analysis));
        let what = if analysis.plies.is_some() { "line" } else { "move" };
        sheet.notes.push(format!("A best {what}: {}", self.names(&analysis.line).join(" ")));
        Ok(sheet)
    }

    /// The sheet with each legal move's value: on its place if it has just one, and else below.
    pub fn values_sheet(&mut self, values: &Values, budget: &Budget) -> Result<Sheet, Failure> {
        let mut sheet = self.plain_sheet(budget)?;
        let (mut on_board, mut below) = (Vec::new(), Vec::new());
        for (play, analysis) in &values.moves {
            let value = short_value(analysis.as_ref());
            match (&play.places(self.rules).concat()[..], play.first_pick(self.rules)) {
                ([place], Some(Pick::Onto)) => {
                    let stone = play.stone().map(|stone| format!("{}:", self.symbol_name(stone)));
                    on_board.push((*place, stone.unwrap_or_default() + &value));
                }
                _ => {
                    let rank = analysis.as_ref().map_or(i64::MAX, rank);
                    below.push(((rank, value), self.move_name(play)));
                }
            }
        }
        for (place, words) in grouped(on_board) {
            match &words[..] {
                [word] => sheet.scenes[0].write(place, word, Pen::found()),
                _ => sheet.scenes[0].candidates(place, words),
            }
        }
        let line = |((_, value), moves): (_, Vec<String>)| format!("{value}: {}", moves.join(" "));
        sheet.notes.extend(grouped(below).into_iter().map(line));
        if !values.moves.is_empty() {
            let counts = values.moves.iter().flat_map(|(_, it)| it).any(|it| it.plies.is_some());
            let numbers = if counts { "; a number counts the moves to the end" } else { "" };
            sheet.notes.push(format!("W wins, D draws and L loses{numbers}."));
        }
        let stopped =
            |stop| format!("{} before the moves marked ? were solved.", render::stop_words(stop));
        sheet.notes.extend(values.stop.map(stopped));
        Ok(sheet)
    }

    /// `win 5 r2c2`, or `over X` or `over tie`.
    pub fn solved_line(&self, analysis: Option<&Analysis>) -> String {
        let Some(analysis) = analysis else {
            return format!("over {}", self.winner().map_or("tie", |it| self.player_name(it)));
        };
        let plies = analysis.plies.map_or(String::new(), |plies| format!(" {plies}"));
        format!("{}{plies} {}", fate_name(analysis.fate), self.move_name(&analysis.line[0]))
    }

    /// `r1c1:D r1c2:W5`.
    pub fn values_line(&self, values: &Values) -> String {
        let entry = |(play, analysis): &(Move, Option<Analysis>)| {
            format!("{}:{}", self.move_name(play), short_value(analysis.as_ref()))
        };
        values.moves.iter().map(entry).collect::<Vec<_>>().join(" ")
    }
}

pub(super) fn fate_name(fate: Fate) -> &'static str {
    match fate {
        Fate::Win => "win",
        Fate::Draw => "draw",
        Fate::Loss => "loss",
    }
}

/// The words of each key, in the order of the keys.
fn grouped<K: Ord>(mut entries: Vec<(K, String)>) -> Vec<(K, Vec<String>)> {
    entries.order_by(|one, other| one.0.cmp(&other.0));
    let mut groups: Vec<(K, Vec<String>)> = Vec::new();
    for (key, word) in entries {
        match groups.last_mut() {
            Some((last, words)) if *last == key => words.push(word),
            _ => groups.push((key, vec![word])),
        }
    }
    groups
}

/// The better a move is, the lower.
fn rank(analysis: &Analysis) -> i64 {
    let speed = i64::from(u32::MAX) - analysis.plies.unwrap_or(0) as i64;
    (Fate::Draw as i64 - analysis.fate as i64) * speed
}

fn short_value(analysis: Option<&Analysis>) -> String {
    let Some(analysis) = analysis else { return "?".into() };
    let plies = analysis.plies.map_or(String::new(), |plies| plies.to_string());
    match analysis.fate {
        Fate::Win => format!("W{plies}"),
        Fate::Draw => "D".into(),
        Fate::Loss => format!("L{plies}"),
    }
}
