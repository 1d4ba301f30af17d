//! The codes and blocks of genres whose lines have a direction, leave the grid or run at any angle.

use puz_tools::check::is_valid;

use super::*;

fn link(path: &str) -> String {
    format!("https://puzz.link/p?{path}")
}

fn validity(body: &str) -> Option<bool> {
    is_valid(&load(&text_of(&format!("pzprv3/{body}"))), &Budget::default()).unwrap()
}

#[test]
fn links_read_and_come_back() {
    let cases = [
        ("slalom/d/3/2/131641g/4", "clues { #1> - # . o . }"),
        ("firefly/3/1/4.910a", "clues { > 16> . }"),
        ("haisu/3/1/11310h1", "clues { S . G1 }"),
        (
            "icebarn/3/1/8011/6/7",
            "clues { . ~ . } clues left { in } clues right { out } arrow: r1c2 r1c1 arrow: r1c2 r1c3",
        ),
        ("yosenabe/3/1/c3i3j", "clues { o3 ~3 ~ }"),
        ("kinkonkan/1/1/AaAa11", "clues top { A1 } clues left { A1 }"),
    ];
    for (path, ending) in cases {
        let text = text_of(&link(path));
        assert!(squeezed(&text).ends_with(ending), "{text}");
        assert_eq!(write(Target::Puzzlink, &text).unwrap(), link(path));
    }
}

#[test]
fn a_damaged_link_is_refused() {
    let cases = [
        ("slalom/3/2/131641g/4", "old code"),
        ("slalom/d/3/2/131641g/6", "off its grid"),
        ("slalom/d/3/2/131641g/99999999999999999999999", "off its grid"),
        ("slalom/d/3/2/131641g", "cut short"),
        ("haisu/3/1/11410h1", "off its grid"),
        ("kinkonkan/1/1/A1Aa11", "can't stand here"),
    ];
    for (path, words) in cases {
        assert!(first_error(read(&link(path))).message.contains(words), "{path}");
    }
}

#[test]
fn an_answer_is_whole_only_if_it_crosses_the_frame_at_its_doors() {
    let file =
        |across: &str, top: &str| format!("icebarn/1/2/5/6/0 0/0 0 0/0 0/0 0/{across}/{top}/0 0");
    assert_eq!(validity(&file("1 1r 1", "0 0")), Some(true));
    assert_eq!(validity(&file("1 1 0", "0 0")), None);
    assert_eq!(validity(&file("1 1 1", "0 1")), None);
    let text = text_of(&format!("pzprv3/{}", file("1 1 1", "0 0")));
    assert!(write(Target::Pzprv3, &text).unwrap().ends_with("1 1 1 \n0 0 \n0 0 "));
}

#[test]
fn a_file_lists_its_segments() {
    let body = "angleloop/1/1/2 1 /1 . /3/0 0 2 0/0 0 0 2/2 0 0 2";
    let text = text_of(&format!("pzprv3/{body}"));
    assert!(squeezed(&text).ends_with("solution line { r1c1-r1c2 r1c1-r2c1 r1c2-r2c1 }"), "{text}");
    assert_eq!(validity(body), Some(true));
    assert_eq!(write(Target::Pzprv3, &text).unwrap(), format!("pzprv3/{body}").replace('/', "\n"));
    assert!(
        first_error(read("pzprv3/angleloop/1/1/2 1/1 ./1/0 0 1 1"))
            .message
            .contains("two vertices")
    );
}
