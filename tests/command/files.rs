//! What is written to files, and what is never lost.

use std::fs;

use crate::boards::*;
use crate::harness::{Folder, puz};

#[test]
fn the_extension_picks_the_format() {
    let folder = Folder::with(&[("a.puz", UNIQUE)]);
    for (file, start) in
        [("a.txt", &b"+---"[..]), ("a.json", b"{"), ("a.SVG", b"<svg"), ("a.png", b"\x89PNG")]
    {
        assert_eq!(folder.puz(&format!("solve a.puz -o {file}")).expect(0), "");
        assert!(fs::read(folder.path(file)).unwrap().starts_with(start), "{file}");
    }
}

#[test]
fn a_failed_run_leaves_the_old_file_and_no_other() {
    let files =
        [("bad.puz", MISSPELT), ("none.puz", IMPOSSIBLE), ("a.puz", UNIQUE), ("out.svg", "old")];
    let folder = Folder::with(&files);
    for (arguments, status) in [
        ("bad.puz -o out.svg", 2),
        ("none.puz -o out.svg", 1),
        ("a.puz --timeout 0 -o out.svg", 3),
        ("bad.puz -o new.svg", 2),
        ("a.puz -o nowhere/new.svg", 2),
        ("a.puz -o ./a.puz", 2),
    ] {
        folder.puz(&format!("solve {arguments}")).expect(status);
        files.iter().for_each(|(name, text)| assert_eq!(folder.read(name), *text, "{arguments}"));
        assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), files.len(), "{arguments}");
    }
}

#[cfg(unix)]
#[test]
fn replacing_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with(&[("a.puz", UNIQUE), ("real.txt", "old")]);
    fs::set_permissions(folder.path("real.txt"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.txt", folder.path("link.txt")).unwrap();
    folder.puz("solve a.puz -o link.txt").expect(0);
    assert!(folder.path("link.txt").is_symlink());
    assert!(folder.read("real.txt").ends_with("One solution.\n"));
    assert_eq!(fs::metadata(folder.path("real.txt")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let folder = Folder::with(&[("a.puz", UNIQUE)]);
    let mut command = crate::harness::command(&folder.path(""));
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let output = command.args(["solve", "a.puz"]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("no space left on device"));
}

#[test]
fn a_used_file_is_found_beside_its_user_and_included_once() {
    let folder = Folder::with(&[
        ("set/a.puz", "use \"rules/b.puz\"\nuse \"./c.puz\"\n"),
        ("set/rules/b.puz", "use \"../c.puz\"\n"),
        ("set/c.puz", UNIQUE),
    ]);
    assert_eq!(folder.puz("count set/a.puz").expect(0), "1 solution.\n");
}

#[test]
fn new_writes_a_starter_and_never_overwrites() {
    let folder = Folder::with(&[("mine.puz", "old")]);
    folder.puz("new sudoku").expect(0);
    folder.puz("check sudoku.puz").expect(0);
    for arguments in ["new sudoku", "new sudoku mine.puz", "new sudoku -o mine.puz"] {
        assert!(folder.puz(arguments).stderr.contains("already exists"), "{arguments}");
    }
    assert_eq!(folder.read("mine.puz"), "old");
    assert_eq!(folder.puz("new sudoku -").expect(0), folder.read("sudoku.puz"));
}

#[test]
fn completions_and_the_manual_name_the_options() {
    for target in ["bash", "elvish", "fish", "powershell", "zsh", "man"] {
        let text = puz(&format!("completions {target}")).expect(0).replace('\\', "");
        assert!(text.contains("up-to-symmetry") && text.contains("timeout"), "{target}");
    }
}
