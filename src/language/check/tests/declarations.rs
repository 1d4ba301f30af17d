use puz_base::budget::Budget;
use puz_base::source::{FileId, Sources};

use super::Folder;
use crate::check::{load_with_marks, mark_signature};
use crate::program::{FileOrigin, MarkArgument, Program, documentation, headline};

const TEXT: &str = "use sudoku/chess\nuse \"mine.puz\"\nleap = [1, 3]\n\
                    // mark commented(area)\ndrop rule \"A clue stays as it is\"";
const MINE: &str = "/// Two lines\n/// of mine.\nmark thermo(step = 1, line)\n  draw line";

fn loaded(marks: &[String]) -> (Program, Sources) {
    let (folder, sets) = (Folder(&[("mine", MINE)]), [("digits".into(), "0..8".into())]);
    let (mut sources, budget) = (Sources::default(), Budget::default());
    let program =
        load_with_marks("main", TEXT.into(), &folder, &sets, marks, &mut sources, &budget);
    (program.unwrap(), sources)
}

#[test]
fn every_file_is_listed_with_what_it_uses() {
    let table = loaded(&[]).0.declarations;
    let used = Vec::from_iter(table.files[0].uses.iter().map(|&(file, _)| table.origin(file)));
    assert_eq!(used, [FileOrigin::Library("sudoku/chess"), FileOrigin::User]);
    let all = table.used_by(FileId(0));
    assert!(table.library_files().all(|(file, _)| all.contains(&file)));
    assert!(table.library_files().any(|(_, name)| name == "sudoku/lines"));
}

#[test]
fn every_mark_is_listed_though_nothing_uses_it() {
    let (Program { declarations: table, .. }, sources) = loaded(&[]);
    let offered = |name| table.offered_marks().find(|mark| mark.name == name);
    assert!(offered("commented").is_none());
    let [cage, thermo] = ["cage", "thermo"].map(|name| offered(name).unwrap());
    assert_eq!((cage.kind, headline(&sources, cage.statement)), (None, "cage(total?, area)"));
    assert!(table.is_users(thermo.statement));
    assert_eq!(documentation(&sources, thermo.statement), "Two lines\nof mine.");
    let signature = mark_signature(&sources, cage).into_iter();
    assert_eq!(
        Vec::from_iter(signature.map(|parameter| (parameter.takes, parameter.may_be_left_out))),
        [(MarkArgument::Number, true), (MarkArgument::Cells, false)]
    );
    assert!(loaded(&["cage".into()]).0.mark_kinds.iter().any(|kind| kind.name == "cage"));
}

#[test]
fn a_parameter_knows_who_set_it_and_a_dropped_rule_is_kept() {
    let (Program { declarations: table, .. }, sources) = loaded(&[]);
    let setting = |name| {
        let setting = table.parameters.iter().find(|it| it.name == name).unwrap().setting?;
        Some((table.origin(setting.statement.file), sources.text(setting.value)))
    };
    assert_eq!(setting("leap"), Some((FileOrigin::User, "[1, 3]")));
    assert_eq!(setting("digits"), Some((FileOrigin::Set, "0..8")));
    assert_eq!(setting("houses"), None);
    let [dropped] = &table.dropped_rules[..] else { panic!("{:?}", table.dropped_rules) };
    assert_eq!(table.origin(dropped.rule.file), FileOrigin::Library("sudoku"));
    assert!(table.is_users(dropped.statement));
}
