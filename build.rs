use std::env;
use std::path::Path;
use std::process::Command;

/// The functions that most solves run. Laid side by side, they take a third as many pages to load.
const LINK_ORDER: &str = "src/cli/link-order.txt";

fn main() {
    // The examples are embedded by a macro, which Cargo can't see into.
    println!("cargo::rerun-if-changed=examples");
    println!("cargo::rerun-if-changed={LINK_ORDER}");
    let order = Path::new(env!("CARGO_MANIFEST_DIR")).join(LINK_ORDER);
    let argument =
        format!("-Wl,--no-warn-symbol-ordering,--symbol-ordering-file={}", order.display());
    if variable("PROFILE") == "release" && linker_takes(&argument) {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// Only some linkers can be given an order, so an empty program is linked with it first.
fn linker_takes(argument: &str) -> bool {
    let source = Path::new(&variable("OUT_DIR")).join("empty.rs");
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(&source).args(["--out-dir", &variable("OUT_DIR"), "--target", &variable("TARGET")]);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.arg(format!("-Clink-arg={argument}"));
    variable("CARGO_CFG_TARGET_OS") == "linux"
        && std::fs::write(source, "fn main() {}").is_ok()
        && rustc.output().is_ok_and(|output| output.status.success())
}
