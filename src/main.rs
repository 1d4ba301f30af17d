#[global_allocator]
static ALLOCATOR: puz::cli::Allocator = puz::cli::Allocator;

// With the unwinder linked in, there is one shared library less to load at every start.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
unsafe extern "C" {}

fn main() {
    puz::cli::main()
}
