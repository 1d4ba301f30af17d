fn main() {
    puz::cli::main()
}
