//! The game IDs of Simon Tatham's puzzles, bare or in links.
//!
//! An ID such as `8x6de:aWWaB…` is a size, some settings, a colon and a description. A genre's
//! `.sgt` file lists the parts of the description (`layout`), `codes` cuts each into values, and
//! `read` puts those into a draft. Loopy's IDs also choose a grid, and so have a reader of their own.

mod codes;
mod layout;
mod loopy;
mod read;

use layout::Layout;
use percent_encoding::percent_decode_str;
use puz_base::budget::Budget;
use puz_base::source::{Diagnostic, Failure};
use puz_language::check::library;
use read::Misfit;

use super::link::{COPY_AGAIN, bare};
use super::rules::{Data, Rules};
use super::{quoted, span_of};

const ENDING: &str = ".sgt";
const LOOPY: &str = "loopy";

/// The game, if the text names it, and the ID.
fn split(text: &str) -> (Option<&str>, &str) {
    let text = bare(text);
    if let Some((address, id)) = text.split_once(".html#") {
        return (address.rsplit('/').next(), id);
    }
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|it| it.is_ascii_alphabetic());
    let named = text.split_once(':').filter(|(name, _)| is_name(name));
    named.map_or((None, text), |(name, id)| (Some(name), id))
}

/// Whether a line is a game ID or a random seed: bare, after its game's name, or in a link.
pub fn is_game_id(line: &str) -> bool {
    let (game, id) = split(line);
    let is_known = |game: &str| {
        let game = game.to_lowercase();
        game == LOOPY || library::games().any(|(known, _)| known == game)
    };
    if let Some(game) = game {
        return line.contains("sgtatham")
            || id.starts_with(|it: char| it.is_ascii_digit()) && is_known(game);
    }
    let Some((settings, description)) = id.split_once([':', '#']) else { return false };
    let is_time = description.chars().all(|it| it.is_ascii_digit() || it == ':');
    // Dominosa's description is all digits too, but is never as short as a time or a 9 x 9's size.
    let is_dominoes = settings.parse().is_ok_and(|n: u8| {
        description.len() > 8 && description.len() == (usize::from(n) + 1) * (usize::from(n) + 2)
    });
    settings.starts_with(|it: char| it.is_ascii_digit())
        && settings.chars().all(|it| it.is_ascii_alphanumeric() || it == '.')
        && (settings.contains('x') || is_dominoes || !is_time && description.len() >= 8)
        && !description.is_empty()
        && !description.contains([' ', '\t', '|'])
}

pub fn read(text: &str, rules: Option<&Rules>, budget: &Budget) -> Result<String, Failure> {
    let (game, typed) = split(text);
    let refuse = |message: &str, hint: &str| -> Failure {
        Diagnostic::at(span_of(typed, text), message).hint(hint).into()
    };
    // A mail program may have wrapped it.
    let id = String::from_iter(percent_decode_str(typed).decode_utf8_lossy().split_whitespace());
    let Some((settings, description)) = id.split_once(':') else {
        let message = "this holds a game's settings or a random seed, and not a puzzle";
        return Err(refuse(message, "copy the link or the ID that the game offers \"by game ID\""));
    };
    let game = game.map(str::to_lowercase);
    let is_slitherlink = rules.is_some_and(|rules| rules.genre() == Some("slitherlink"));
    if game.as_deref().map_or(is_slitherlink, |game| game == LOOPY) {
        let genre = rules.map_or("slitherlink".into(), Rules::spelt);
        return Ok(loopy::read(&genre, typed, text)?);
    }

    let own = rules.and_then(|rules| Some((rules.spelt(), rules.data(ENDING)?)));
    let is_named = game.is_some() || own.is_some();
    let files = own.map_or_else(|| library_files(game.as_deref()), |own| vec![own]);
    let (mut fits, mut misfit) = (Vec::new(), None);
    for (genre, data) in &files {
        let layouts = Layout::parse(data)?.into_iter();
        for layout in layouts.filter(|it| game.as_ref().is_none_or(|game| *game == it.game)) {
            budget.check()?;
            let genre = rules.map_or(genre.clone(), Rules::spelt);
            match read::read(&layout, &genre, settings, description) {
                Ok(draft) => fits.push((layout, draft)),
                Err(why) => misfit = misfit.max(Some(why)),
            }
        }
    }
    let fits_loopy = || loopy::read("slitherlink", typed, text).ok();
    match (&fits[..], misfit) {
        ([(_, draft), ..], _) if is_named => Ok(draft.to_puz()?),
        ([(layout, draft)], _) if !layout.is_unmarked && fits_loopy().is_none() => {
            Ok(draft.to_puz()?)
        }
        (_, Some(Misfit::TooLarge(message))) => Err(refuse(&message, "use a smaller puzzle")),
        (_, Some(Misfit::Setting(rest))) if is_named && rest.is_empty() => {
            Err(refuse("this game ID lacks a setting that its game needs", COPY_AGAIN))
        }
        (_, Some(Misfit::Setting(rest))) if is_named => {
            let message = format!("the setting {} of this game can't be read", quoted(&rest));
            Err(refuse(&message, "`puz genres` lists the rules that puz has"))
        }
        (_, Some(Misfit::Damaged)) if is_named => {
            Err(refuse("this game ID is damaged or cut short", COPY_AGAIN))
        }
        _ if is_named => {
            let message =
                format!("puz has no genre for the game {}", quoted(&game.unwrap_or_default()));
            Err(refuse(&message, "give `--rules` a file of your own, with a .sgt file beside it"))
        }
        // Only Loopy numbers its grids.
        _ if settings.contains('t')
            && let Some(text) = fits_loopy() =>
        {
            Ok(text)
        }
        _ => {
            let games =
                Vec::from_iter(fits.iter().map(|(layout, _)| format!("`--rules {}`", layout.game)));
            let hint = match games.is_empty() {
                true => "name the game with `--rules`, or give the whole link".into(),
                false => format!("name the game, as with {}", games.join(" or ")),
            };
            Err(refuse(
                "this game ID of Simon Tatham's puzzles doesn't say which game it is for",
                &hint,
            ))
        }
    }
}

/// The library's layouts for a game, or for all games, each with its genre.
fn library_files(game: Option<&str>) -> Vec<(String, Data)> {
    let games = library::games().filter(|(known, _)| game.is_none_or(|game| game == *known));
    let mut genres = Vec::from_iter(games.map(|(_, genre)| genre));
    genres.dedup();
    let with_data = |genre: &str| Some((genre.into(), Data::of_library(genre, ENDING)?));
    genres.into_iter().filter_map(with_data).collect()
}
