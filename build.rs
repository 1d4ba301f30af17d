//! Asks the linker for a command that starts quickly, since that is most of a small solve.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The functions that most solves run. Laid side by side, they take a third as many pages to load.
const LINK_ORDER: &str = "src/cli/link-order.txt";

/// Linker scripts that stand in for the shared libraries of the C runtime. `+crt-static` has the same
/// effect, but Cargo would give it to the procedural macros too, which can't be built so.
const STATIC_RUNTIME: [(&str, &str); 3] = [
    ("libc.so", "GROUP(libc.a -lgcc_eh -lgcc)"),
    ("libm.so", "INPUT(libm.a)"),
    ("libgcc_s.so", "INPUT(-lgcc_eh)"),
];

fn main() -> std::io::Result<()> {
    // The examples are embedded by a macro, which Cargo can't see into.
    println!("cargo::rerun-if-changed=examples");
    println!("cargo::rerun-if-changed={LINK_ORDER}");
    if variable("PROFILE") != "release" || !variable("TARGET").ends_with("linux-gnu") {
        return Ok(());
    }
    let folder = PathBuf::from(variable("OUT_DIR"));
    fs::create_dir_all(folder.join("runtime"))?;
    for (name, script) in STATIC_RUNTIME {
        fs::write(folder.join("runtime").join(name), script)?;
    }
    fs::write(folder.join("empty.rs"), "fn main() {}")?;
    let order = Path::new(&variable("CARGO_MANIFEST_DIR")).join(LINK_ORDER);
    let wishes = [
        [
            "-Wl,--no-warn-symbol-ordering".into(),
            format!("-Wl,--symbol-ordering-file={}", order.display()),
        ],
        ["-static-pie".into(), format!("-L{}", folder.join("runtime").display())],
    ];
    for argument in wishes.iter().filter(|arguments| works(*arguments, &folder)).flatten() {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// Whether an empty program links with these arguments, and then runs. Not every system has the
/// linker or the libraries for them.
fn works(arguments: &[String], folder: &Path) -> bool {
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(folder.join("empty.rs")).arg("--out-dir").arg(folder);
    rustc.args(["--target", &variable("TARGET")]);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|it| it.status.success());
    succeeds(&mut rustc) && succeeds(&mut Command::new(folder.join("empty")))
}
