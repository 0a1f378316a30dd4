fn main() -> std::process::ExitCode {
    hook_gates::audit::main()
}
