//! Links with clues on edges, banks of pieces or words, figures, and bricks.

use super::*;

fn link(body: &str) -> String {
    format!("https://puzz.link/p?{body}")
}

#[test]
fn each_is_read_as_expected_and_written_as_it_was() {
    let cases = [
        ("kropki/2/2/a0", "clues between { . o . o + . . . . }"),
        ("kazunori/2/1/03", "clues between { . 3 . }"),
        ("kurarin/2/2/5g3h", "clues between { * * . . + o . . . }"),
        ("mejilink/2/1/g0", "clues between { + - + - + | . . . | + - + - + }"),
        ("statuepark/3/2/00//d", "bank = tetrominoes + tetrominoes"),
        ("statuepark/3/2/00/3/22s/11g/22s", "bank = [P1, P2, P1] shape P1 { # # # . }"),
        ("battleship/3/3/lo/1/22s", "use battleships/bent"),
        ("battleship/3/3/lo//c", "fleet = [3, 2, 2, 1, 1, 1]"),
        ("pentopia/2/1/9g//t", "clues { ^> . }"),
        ("scrabble/2/1/h/1/AB", "words = [\"AB\"]"),
        ("curvedata/2/2/0i/b80/2/2/31", "clues between { A . . . + . . | . }"),
        ("curvedata/2/2/0i/2/2/30", "shape A { + - + | . . + . . }"),
        ("cts/3/1/0h.1", "clues left { 1,? }"),
        ("lohkous/3/1/12a0b", "clues { 1,2 ? . }"),
        ("tawa/2/2/0/1a2", "grid bricks { # # # . } clues { 1 . 2 . }"),
        ("tawa/2/2/1/1b2", "grid bricks 2 x 2 clues { 1 . . 2 }"),
        ("tawa/2/2/2/1b2", "grid bricks { . # # # # . } clues { . 1 . . 2 . }"),
        ("tawa/2/2/3/1c2", "grid bricks { . # # # # # } clues { . 1 . . . 2 }"),
    ];
    for (body, expected) in cases {
        let text = text_of(&link(body));
        assert!(squeezed(&text).contains(&squeezed(expected)), "{body}\n{text}");
        assert_eq!(write(Target::Puzzlink, &text).unwrap(), link(body), "{text}");
        let file = write(Target::Pzprv3, &text).unwrap();
        assert_eq!(squeezed(&text_of(&file)), squeezed(&text), "{file}");
    }
}

#[test]
fn a_wall_or_a_dot_is_written_however_it_was_typed() {
    let pairs = [
        (
            "use kropki\ngrid 2 x 2\nwhite_dot: r1c2 r1c1",
            "use kropki\nclues between {\n. o .\n. + .\n. . .\n}",
        ),
        (
            "use fillomino/walls\ngrid 2 x 1\nwall: r1c1 r2c1",
            "use fillomino/walls\nclues between {\n.\n-\n.\n}",
        ),
        (
            "use mirror-block\ngrid 1 x 2\nwall: r1c2 r1c1",
            "use mirror-block\nclues between { . | . }",
        ),
    ];
    for (marked, typed) in pairs {
        assert_eq!(
            write(Target::Puzzlink, marked).unwrap(),
            write(Target::Puzzlink, typed).unwrap()
        );
    }
}

#[test]
fn a_damaged_bank_or_figure_is_refused() {
    let cases = [
        ("statuepark/3/2/00/2/22s", "cut short"),
        ("statuepark/3/2/00/1/220", "no cells"),
        ("statuepark/3/2/00//q", "can't stand here"),
        ("scrabble/2/1/h/1/a1", "can't stand here"),
        ("curvedata/2/2/0i/2/2/40", "within its size"),
        ("curvedata/2/2/0i/999999/999999/0", "this size"),
    ];
    for (body, expected) in cases {
        let error = first_error(read(&link(body)));
        assert!(error.message.contains(expected), "{body}: {error:?}");
    }
    let own = "use pentominous\ngrid 1 x 5\nshape I { # # }";
    assert!(first_error(write(Target::Puzzlink, own)).message.contains("the shape `I`"));
}
