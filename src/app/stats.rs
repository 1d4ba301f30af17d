//! The lines that say how an engine went about its work.

use puz_language::program::Rule;
use puz_solver::lower::Stats;
use puz_solver::optimise::Applied;
use web_time::Instant;

use super::Options;

/// Times a piece of work, if the options ask for its statistics.
pub(super) struct Stopwatch(Option<Instant>);

impl Stopwatch {
    pub fn start(options: &Options) -> Stopwatch {
        Stopwatch(options.stats.then(Instant::now))
    }

    /// `rules` are those of the program that was solved.
    pub fn lines(&self, stats: &Stats, rules: &[Rule]) -> Vec<String> {
        self.after(&mut || {
            let because = if stats.reason.is_empty() { "" } else { ", because " };
            let mut lines =
                vec![format!("engine: {}{because}{}", stats.engine.name(), stats.reason)];
            lines.extend(stats.sizes.iter().map(|(name, size)| format!("{name}: {size}")));
            let unencoded = |sentence| format!("checked but not propagated: \"{sentence}\"");
            lines.extend(stats.unencoded.iter().map(unencoded));
            lines.extend(stats.rewrites.iter().map(|applied| rewrite_line(applied, rules)));
            let cost = |(sentence, share): &(_, _)| format!("{share}% of the work: \"{sentence}\"");
            lines.extend(stats.costliest.iter().map(cost));
            let cost = |(rule, share): &(_, _)| format!("{share}% of the setting up: \"{rule}\"");
            lines.extend(stats.costliest_to_ground.iter().map(cost));
            lines
        })
    }

    /// Some lines, and then the time.
    pub fn after(&self, lines: &mut dyn FnMut() -> Vec<String>) -> Vec<String> {
        let Some(time) = self.0.map(|started| started.elapsed()) else { return Vec::new() };
        let mut lines = lines();
        lines.push(format!("time: {time:.1?}"));
        lines
    }
}

fn rewrite_line(applied: &Applied, rules: &[Rule]) -> String {
    let mut line = format!("rewrite {}: {}", applied.rewrite.name, applied.rewrite.summary);
    if applied.times > 1 {
        line += &format!(", {} times", applied.times);
    }
    let sources = applied.rules.iter().filter_map(|rule| rules.get(rule.index()));
    let sentences = Vec::from_iter(sources.map(|rule| format!("\"{}\"", rule.sentence)));
    if sentences.is_empty() { line } else { format!("{line}, in {}", sentences.join(" and ")) }
}
