fn main() {
    // The files are embedded by a macro, which Cargo can't see into.
    println!("cargo::rerun-if-changed=.");
}
