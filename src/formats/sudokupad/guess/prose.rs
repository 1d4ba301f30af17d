//! What the rules' prose and a figure's colour say for each meaning that it may have.

use crate::paint::Paint;
use crate::rules::Data;

/// No rules are longer, and each meaning searches them all.
const MOST_SENTENCES: usize = 400;
/// The words that setters have for each of the language's colours.
const COLOURS: [(&str, &str); 10] = [
    ("grey", "grey/gray"),
    ("red", "red"),
    ("orange", "orange/peach/beige"),
    ("yellow", "yellow/gold/golden"),
    ("green", "green"),
    ("teal", "teal/turquoise/cyan"),
    ("blue", "blue/cyan"),
    ("purple", "purple/pink/magenta/violet/lavender"),
    ("pink", "pink/magenta/purple"),
    ("brown", "brown"),
];

/// Sentences in small letters, with one space before and after each word.
pub struct Prose(Vec<String>);

/// A row of `sudoku.scl`.
pub struct Meaning {
    pub form: String,
    /// A mark's name and value, or a statement.
    pub source: String,
    colours: Vec<Paint>,
    /// Whether the form means this where nothing says otherwise.
    is_usual: bool,
    phrases: Vec<String>,
}

impl Prose {
    pub fn new(text: &str) -> Prose {
        let text = text[..text.floor_char_boundary(200 * MOST_SENTENCES)]
            .to_lowercase()
            .replace("\\n", "\n");
        let mut sentences: Vec<String> = Vec::new();
        for sentence in text.split(['.', '\n', '•', '!']).take(MOST_SENTENCES) {
            let words =
                sentence.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
            let mut sentence = format!(" {} ", Vec::from_iter(words).join(" "));
            // "All such pairs are given" speaks of the sentence before it.
            if let Some(last) =
                sentences.last().filter(|it| sentence.contains(" such ") && it.len() < 400)
            {
                sentence.insert_str(0, last);
            }
            sentences.push(sentence);
        }
        Prose(sentences)
    }

    pub fn says(&self, phrase: &str) -> bool {
        self.0.iter().any(|sentence| has(sentence, phrase, &[]))
    }
}

/// Whether a sentence has each term of a phrase. `/` parts choices, `_` is a space, `*` any ending,
/// `!` asks that a term be absent, and `@` looks among the `facts`.
fn has(sentence: &str, phrase: &str, facts: &[String]) -> bool {
    let has_choice = |choice: &str| match choice.strip_prefix('@') {
        Some(fact) => facts.iter().any(|it| it == fact),
        None => sentence.contains(format!(" {} ", choice.replace('_', " ")).trim_end_matches("* ")),
    };
    let has_term = |term: &str| {
        term.trim_start_matches('!').split('/').any(has_choice) != term.starts_with('!')
    };
    phrase.split_whitespace().all(has_term)
}

impl Meaning {
    pub fn all() -> Vec<Meaning> {
        let row = |statement: &String| {
            let [form, source, colours, phrases] =
                Vec::from_iter(statement.split('|').map(str::trim))[..]
            else {
                return None;
            };
            Some(Meaning {
                form: form.into(),
                source: source.into(),
                colours: colours
                    .split_whitespace()
                    .filter(|it| it.starts_with('#'))
                    .filter_map(Paint::new)
                    .collect(),
                is_usual: colours == "any",
                phrases: phrases
                    .split(';')
                    .map(str::trim)
                    .filter(|it| !it.is_empty())
                    .map(String::from)
                    .collect(),
            })
        };
        let statements = Data::of_library("sudoku", ".scl").map(|data| data.statements());
        statements.unwrap_or_default().iter().filter_map(row).collect()
    }

    /// How much speaks for it as the meaning of figures in some colour. `None` if nothing does.
    pub fn weight(&self, prose: &Prose, paint: Option<&Paint>) -> Option<u8> {
        let is_about =
            |sentence: &&String| self.phrases.iter().any(|phrase| has(sentence, phrase, &[]));
        let sentences = Vec::from_iter(prose.0.iter().filter(is_about));
        let own = COLOURS.iter().find(|(name, _)| paint.is_some_and(|paint| paint.name() == *name));
        let has_its_colour =
            paint.is_some_and(|paint| self.colours.iter().any(|it| it.is_near(paint)));
        let names_no_colour =
            |it: &&String| paint.is_none() || !COLOURS.iter().any(|(_, words)| has(it, words, &[]));
        let reasons = [
            self.is_usual,
            has_its_colour,
            sentences.iter().any(names_no_colour),
            has_its_colour && !sentences.is_empty(),
            own.is_some_and(|(_, words)| {
                sentences.iter().any(|sentence| has(sentence, words, &[]))
            }),
        ];
        reasons.iter().rposition(|&holds| holds).map(|rank| rank as u8)
    }

    /// Whether the prose or a switch states it as a rule.
    pub fn is_stated(&self, prose: &Prose, facts: &[String]) -> bool {
        prose
            .0
            .iter()
            .any(|sentence| self.phrases.iter().any(|phrase| has(sentence, phrase, facts)))
    }

    /// Whether it is what a switch of the link means.
    pub fn answers(&self, switch: &str) -> bool {
        self.phrases.iter().any(|phrase| phrase.strip_prefix('@') == Some(switch))
    }
}
