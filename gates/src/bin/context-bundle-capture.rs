#![cfg_attr(all(target_env = "gnu", not(test)), no_main)]

shared::hook_main!(hook_gates::audit::main());
