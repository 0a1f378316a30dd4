fn main() -> std::process::ExitCode {
    hook_gates::cli::main()
}
