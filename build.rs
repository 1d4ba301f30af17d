fn main() {
    // The library and the examples are embedded by a macro, which Cargo can't see into.
    println!("cargo::rerun-if-changed=library");
    println!("cargo::rerun-if-changed=examples");

    // Relocating a movable executable takes longer than solving a small puzzle.
    let target = std::env::var("TARGET").unwrap_or_default();
    let flags = std::env::var("CARGO_CFG_TARGET_FEATURE").unwrap_or_default();
    if target.ends_with("-linux-gnu") && !flags.contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
