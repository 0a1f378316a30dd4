fn main() -> std::process::ExitCode {
    hook_gates::chain::main()
}
