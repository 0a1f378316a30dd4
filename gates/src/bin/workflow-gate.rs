fn main() -> std::process::ExitCode {
    shared::runner::main(&hook_gates::workflow::GATE)
}
