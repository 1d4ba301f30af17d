fn main() {
    // The library is embedded by a macro, which Cargo can't see into.
    println!("cargo::rerun-if-changed=library");
}
