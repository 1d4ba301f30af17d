#[global_allocator]
static ALLOCATOR: puz::cli::Allocator = puz::cli::Allocator;

fn main() {
    puz::cli::main()
}
