//! A project's `.gates.toml`: loaded, examined as `gates test` does, and used by every gate.

#![no_main]

use hook_gates::workflow;
use hook_gates_fuzz::{World, in_world, seeds, start};
use shared::event::{Call, Command, Kind, Stop};
use shared::state::State;
use shared::{Environment, config};

const COMMAND: &str = "with-env pytest; rm -rf src; rfc draft cache; git push; gh pr create";

libfuzzer_sys::fuzz_target!(init: start("config", configs()), |bytes: &[u8]| {
    in_world(|world| check(world, bytes));
});

fn configs() -> Vec<String> {
    [seeds::files("gates/src/presets", "toml"), seeds::files("tests/fuzz/src", "toml")].concat()
}

fn check(world: &World, bytes: &[u8]) {
    std::fs::write(world.project().join(config::PROJECT_FILE), bytes).unwrap();
    let config = config::load(&world.work_tree()).config;
    assert!(config.sweep.classifier.is_empty() && config.audit.notify.is_empty());
    config::settings(&world.work_tree());
    workflow::flaws(&config);
    config.rules.iter().for_each(|rule| drop(workflow::run_cases(rule, &config)));

    let environment = Environment::new(State::Blank);
    for kind in [
        Kind::Before(Call::Shell(Command::posix(COMMAND))),
        Kind::Before(Call::Edit(vec!["src/db/schema.rs".into()])),
        Kind::Prompt("Deploy the cart.".into()),
        Kind::Stop(Stop::saying("I will do that in a moment.")),
    ] {
        world.show_in(&environment, &world.event(kind));
    }
}
