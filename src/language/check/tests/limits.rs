use puz_base::budget::{Budget, Stop};
use puz_base::limits;
use puz_base::source::{Failure, NoFiles, Sources};

use super::load_with;

/// Without optimisation, the deepest programs need more stack than a test has.
fn load(text: &str) -> Result<(), String> {
    puz_base::stack::deep(|| super::load(text).map(drop))
}

fn assert_refused(text: &str, words: &str) {
    let errors = load(text).err().unwrap_or_else(|| panic!("accepted: {:.60}", text));
    assert!(errors.contains(words), "{text:.60}\n{errors}");
}

fn rule(before: &str, middle: &str, after: &str, times: usize) -> String {
    format!("find p\nrule \"A\" {}{middle}{}", before.repeat(times), after.repeat(times))
}

/// Definitions of which each is `body`, with `@` for the one before.
fn chain(head: &str, body: &str, length: usize) -> String {
    let link = |at: usize| {
        format!(
            "let {} = {}\n",
            head.replace('@', &format!("f{}", at + 1)),
            body.replace('@', &format!("f{at}"))
        )
    };
    (0..length).map(link).collect()
}

#[test]
fn deep_nesting_is_refused() {
    for (before, after) in [
        ("(", ")"),
        ("[", "]"),
        ("not ", ""),
        ("- ", ""),
        ("in ", ""),
        ("not p == ", ""),
        ("if p: ", ""),
        ("if p then p else ", ""),
        ("let x = 1: ", ""),
        ("every a in if p: p, b in ", ""),
        ("not not not not if p: ", ""),
        ("p + ", ""),
        ("", ".row"),
        ("", " where p"),
    ] {
        assert_refused(&rule(before, "p", after, 5_000), "past the limit");
    }
    assert_refused(
        &format!("rule \"A\" every a in cells{}: true", ", a in cells".repeat(5_000)),
        "past the limit",
    );
}

#[test]
fn nesting_within_the_limits_is_accepted() {
    load(&rule("(not ", "p", ")", limits::BRACKET_DEPTH / 2)).unwrap();
    load(&rule("(p and ", "p", ")", limits::BRACKET_DEPTH)).unwrap();
    load(&rule("1 + ", "1 == 1", "", limits::EXPRESSION_DEPTH - 2)).unwrap();
    load(&rule("not p or ", "p", "", 20_000)).unwrap();
    let longest = limits::CALL_DEPTH - 1;
    load(&format!(
        "let f0(x) = x\n{}rule \"A\" f{longest}(1) == 1",
        chain("@(x)", "@(x) + 1", longest)
    ))
    .unwrap();
    let properties = chain("c.@", "count([c] where @ > 0)", 140);
    load(&format!("let c.f0 = 1\n{properties}rule \"A\" r1c1.f140 == 1")).unwrap();
}

#[test]
fn long_chains_of_calls_are_refused_in_either_order() {
    let lets = format!("let f0 = 1\n{}", chain("@", "@", 300));
    assert_refused(&lets, "limit of 256 calls");
    assert_refused(&format!("{lets}rule \"A\" f300 == 1"), "limit of 256 calls");
    assert_refused(&format!("let f0 = 1\n{}", chain("@", "@ + 1 + 1 + 1 + 1", 200)), "operations");
}

#[test]
fn work_that_doubles_is_refused() {
    assert_refused(&rule("0 < count([", "1", "]) < 2", 60), "steps");
    let wrapping = chain("@(x)", "@(@(x))", 40);
    assert_refused(
        &format!("let f0(x) = [x]\n{wrapping}rule \"A\" distinct(f40(1))"),
        "past the limit",
    );
}

#[test]
fn a_fault_deep_inside_is_found_at_once() {
    for before in [
        "some a in b: 1 + (",
        "b where 1 + (",
        "some a in b: b where (",
        "if p then p else f(",
        "f(a for a in b, c in ",
    ] {
        assert_refused(&rule(before, "1 +", ")", 60), "expected a value");
    }
}

#[test]
fn use_has_a_depth() {
    let files: Vec<_> =
        (0..100).map(|at| (at.to_string(), format!("use \"{}.puz\"", at + 1))).collect();
    let folder: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    assert!(load_with("use \"0.puz\"", &folder, &[]).unwrap_err().contains("limit of 64"));
}

#[test]
fn only_so_many_errors_are_given() {
    assert_eq!(load(&"1\n".repeat(100)).unwrap_err().matches("hint").count(), limits::ERRORS_SHOWN);
}

#[test]
fn checking_obeys_the_budget() {
    let budget = Budget::default().within(std::time::Duration::ZERO);
    let text = rule("p or ", "p", "", 10_000);
    let loaded = crate::check::load("main", text, &NoFiles, &[], &mut Sources::default(), &budget);
    assert_eq!(loaded.unwrap_err(), Failure::Stopped(Stop::Time));
}

#[test]
fn mangled_library_files_never_panic() {
    let mut random = fastrand::Rng::with_seed(7);
    let texts: Vec<_> = crate::check::library::names()
        .into_iter()
        .filter_map(crate::check::library::source)
        .collect();
    let signs = [
        "(", ")", "{", "}", "\"", "“", "\n", "\n  ", ":", "=", ".", ",", " x ", "×", "é", "//",
        " ", "r1c1",
    ];
    let mut refused = 0;
    for _ in 0..300 {
        let mut words: Vec<_> =
            random.choice(&texts).unwrap().split_inclusive([' ', '\n', '(', '.', '{']).collect();
        for _ in 0..random.usize(1..4) {
            let (at, other) = (random.usize(..words.len()), words[random.usize(..words.len())]);
            let sign = random.choice(signs).unwrap();
            words[at] = random.choice(["", other, sign]).unwrap();
        }
        refused += usize::from(super::load(&words.concat()).is_err());
    }
    assert!((30..300).contains(&refused));
}
