#![cfg_attr(all(unix, target_env = "gnu", not(test)), no_main)]

shared::hook_main!(hook_gates::chain::main());
