fn main() {
    // The examples are embedded by a macro, which Cargo can't see into.
    println!("cargo::rerun-if-changed=examples");
}
