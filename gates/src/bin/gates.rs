/// The workers of `stats` and `replay` wait for each other's locks in glibc's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    hook_gates::cli::main()
}
