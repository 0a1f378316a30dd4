fn main() -> std::process::ExitCode {
    hooks_install::cli::main()
}
