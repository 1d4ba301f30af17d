//! Keeps the modules importing one way, in the order of the table in `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let rows = page
        .lines()
        .skip_while(|line| !line.starts_with("| Module"))
        .take_while(|line| line.starts_with('|'));
    let order: Vec<_> =
        rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2)).collect();
    let rank = |name: &str| order.iter().position(|module| *module == name);

    let (mut imports, mut faults) = (0, Vec::new());
    for path in sources(&root.join("src")) {
        let name = path.strip_prefix(root.join("src")).unwrap().to_str().unwrap();
        let inner = ["base", "language", "solver"].iter().find_map(|it| name.strip_prefix(it));
        let module = inner.map_or(name, |it| &it[1..]).split(['/', '\\', '.']).next().unwrap();
        let is_test = name.contains("test") || module == "properties";
        if is_test || !name.ends_with(".rs") || ["lib", "main"].contains(&module) {
            continue;
        }
        assert!(rank(module).is_some(), "`{module}` is not in the table");
        if root.join("src").join(module).join("Cargo.toml").exists() {
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        for rest in text.split("mod tests {").next().unwrap().split("crate::").skip(1) {
            let imported = rest.split(|letter: char| !letter.is_ascii_lowercase()).next().unwrap();
            let is_allowed = rank(imported) <= rank(module);
            imports += 1;
            faults.extend((!is_allowed).then(|| format!("{name} imports `{imported}`")));
        }
    }
    assert!(imports > 100 && faults.is_empty(), "{faults:#?}");
}
