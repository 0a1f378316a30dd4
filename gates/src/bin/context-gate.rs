#![cfg_attr(all(unix, target_env = "gnu", not(test)), no_main)]

shared::hook_main!(shared::runner::main(&hook_gates::required_reads::GATE));
