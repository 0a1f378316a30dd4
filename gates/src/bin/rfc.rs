fn main() -> std::process::ExitCode {
    hook_gates::rfc::main()
}
