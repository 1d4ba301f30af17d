use super::*;
use crate::link::payload::Damage;

#[test]
fn a_payload_is_found_wherever_a_link_keeps_it() {
    let json = fpuzzles_json(r#","title":"Any site, any path: ???>>>""#);
    let payload = payload::compress(&json);
    let escaped: String = form_urlencoded::byte_serialize(payload.as_bytes()).collect();
    for link in [
        format!("https://example.org/games/sudoku/fpuzzles{payload}"),
        format!("https://example.org/a/{payload}?b=c"),
        format!("https://example.org/solver?mode=1&data={payload}&b=c"),
        format!("https://example.org/solver#/fpuz{payload}"),
        format!("https://sudokupad.app/sudoku/?puzzleid=fpuzzles{escaped}"),
        format!("https://example.org/out?to=https%3A%2F%2Ff-puzzles.com%2F%3Fload%3D{escaped}"),
        format!("<www.f-puzzles.com/?load={payload}>"),
        payload.clone(),
    ] {
        assert_eq!(text_of(&link), text_of(&json), "{link}");
    }
}

#[test]
fn a_link_may_simply_hold_the_cells_of_a_sudoku() {
    let cells = format!("120.5{}9", "0".repeat(75));
    let parts = |link: &str| unread(&link.replace("CELLS", &cells));
    for link in [
        "https://example.org/sudoku.htm?bd=CELLS",
        "https://example.org/en/solver/CELLS",
        "https://example.org/play/?s=CELLS&d=3&utm_source=mail",
        "https://example.org/#CELLS",
        "https://sudokupad.app/CELLS",
    ] {
        let text = squeezed(&text_of(&link.replace("CELLS", &cells)));
        assert!(text.starts_with("use sudoku grid 9 x 9 clues { 1 2 . . 5 ."), "{text}");
        assert!(text.ends_with(". 9 }"), "{text}");
    }
    let page = "the page example.org/sudokux.htm, which may be for a variant of sudoku";
    assert_eq!(parts("https://example.org/sudokux.htm?bd=CELLS"), [page]);
    assert_eq!(parts("https://example.org/?shape=3&bd=CELLS"), ["the link's setting shape=3"]);
}

#[test]
fn payloads_inflate_as_lz_string_made_them() {
    let mut random = fastrand::Rng::with_seed(1);
    for length in 0..300 {
        let text: String =
            (0..length).map(|_| random.choice(['a', 'a', 'b', 'ä', '数', '🧩']).unwrap()).collect();
        let payload = lz_str::compress_to_base64(&text);
        assert_eq!(payload::decompress(&payload.replace('+', " "), 1000), Ok(text));
    }
}

#[test]
fn a_payload_that_inflates_without_end_is_stopped() {
    // A first letter, and then always the phrase that is just being defined.
    let codes =
        [(0, 2), (97, 8)].into_iter().chain((4..9000_u32).map(|code| (code, code.ilog2() + 1)));
    let bits: Vec<_> =
        codes.flat_map(|(code, width)| (0..width).map(move |place| code >> place & 1)).collect();
    let alphabet: Vec<_> =
        ('A'..='Z').chain('a'..='z').chain('0'..='9').chain(['+', '/']).collect();
    let payload: String = bits
        .chunks(6)
        .map(|six| alphabet[six.iter().fold(0, |all, bit| all * 2 + bit) as usize])
        .collect();
    assert_eq!(payload::decompress(&payload, 1000), Err(Damage::TooLarge));
    let error = first_error(read(&format!("https://f-puzzles.com/?load={payload}")));
    assert_eq!(error.message, "this link inflates past the limit of 16 MB");
}

#[test]
fn a_collapsed_double_slash_is_restored() {
    let json = |number: u32| fpuzzles_json(&format!(r#","title":"{number}{}""#, '\u{ffff}'));
    let json =
        (0..100).map(json).find(|json| lz_str::compress_to_base64(json).contains("//")).unwrap();
    let collapsed = lz_str::compress_to_base64(&json).replacen("//", "/", 1);
    let link = format!("https://sudokupad.app/fpuzzles{collapsed}");
    assert_eq!(read(&link).unwrap().text, read(&json).unwrap().text);
}

#[test]
fn an_error_points_into_the_users_own_text() {
    let payload = payload::compress(&fpuzzles_json(""));
    let cases = [
        ("https://puzz.link/p?nurikabe/3/2/1h".into(), "h", "cut short"),
        ("https://puzz.link/p?nurikabe/3/2/1!j".into(), "!", "can't stand here"),
        ("https://puzz.link/p?nurikobe/3/2/l".into(), "nurikobe", "no genre"),
        ("https://puzz.link/p?nurikabe/9999/9999/l".into(), "9999", "past the limit"),
        ("https://puzz.link/p?lits/d/3/2/00".into(), "d", "the flag"),
        ("https://sudokupad.app/abcDEF".into(), "abcDEF", "on a server"),
        (format!("https://f-puzzles.com/?load={}", &payload[..40]), &payload[..12], "cut short"),
        (fpuzzles_json(r#","magicsquare":[1]"#), "\"magicsquare\"", "`magicsquare` can't be read"),
        (fpuzzles_json(r#","negative":["quad"]"#), "\"negative\"", "`negative quad` can't be read"),
        (fpuzzles_json(r#","odd":[{"cell":"R5C1"}]"#), "\"odd\"", "not a cell of the grid"),
        (fpuzzles_json(r#","killercage":[{"cells":[],"value":"<5"}]"#), "\"killercage\"", "`<5`"),
        (r#"{"grid":[[1,0],[0,0]]}"#.into(), "\"grid\"", "not those of f-puzzles"),
        ("https://sudokumaker.app/?puzzle=N4Ig-".into(), "puzzle=", "cut short"),
        ("{\"size\": 4,\n !}".into(), "!", "JSON can't be read"),
    ];
    for (text, marked, message) in cases {
        let text: String = text;
        let error = first_error(read(&text));
        assert!(error.message.contains(message), "{text}: {error:?}");
        assert_eq!(&text[error.span.unwrap().range()], marked);
    }
}

#[test]
fn no_damage_to_an_input_makes_a_reader_panic() {
    let inputs = [
        "https://puzz.link/p?battleship/3/2/k3k/2/11g/21o".into(),
        "https://puzz.link/p?kakuro/2/2/n4334".into(),
        "https://puzz.link/p?heyawake/3/2/k0g1".into(),
        "https://puzz.link/p?castle/v:/3/2/c103b".into(),
        r#"{"cells":[[{},{}],[{},{"value":1}]],"regions":[[[0,0],[0,1]]],"cages":[{"cells":[[1,1]],"sum":1}]}"#.into(),
        fpuzzles_json(r#","arrow":[{"cells":["R1C2"],"lines":[["R1C2","R2C2"]]}]"#),
        format!("https://sudokupad.app/fpuzzles{}", payload::compress(&fpuzzles_json(""))),
    ];
    let spare: Vec<_> = "0129agz./-,|[]{}\":%\n\t ä数".chars().collect();
    let mut random = fastrand::Rng::with_seed(2);
    for input in inputs.iter().flat_map(|input| [input; 150]) {
        let mut characters: Vec<_> = input.chars().collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..characters.len());
            characters.splice(
                at..at + random.usize(..2),
                random.bool().then(|| spare[random.usize(..spare.len())]),
            );
        }
        let text = String::from_iter(characters);
        if let Err(failure) = read(&text) {
            let span = first_error::<()>(Err(failure)).span;
            assert!(span.is_none_or(|span| text.get(span.range()).is_some()), "{text}");
        }
    }
}
