//! The gates, one module each, and the commands that go with them.

pub mod audit;
pub mod cases;
pub mod chain;
pub mod cli;
pub mod history;
pub mod pr_guidance;
pub mod pr_review;
pub mod presets;
mod pull_request;
pub mod report;
pub mod required_reads;
pub mod rfc;
pub mod spin_wait;
mod steps;
mod success;
pub mod sweep;
mod target;
pub mod unscoped_tests;
pub mod workflow;

use shared::Gate;
use shared::gate::Description;

/// Every gate, in the order in which the wizard offers them.
#[rustfmt::skip]
pub static GATES: &[&Gate] = &[
    &spin_wait::GATE,
    &unscoped_tests::GATE,
    &pr_guidance::GATE,
    &sweep::GATE,
    &pr_review::GATE,
    &rfc::GATE,
    &required_reads::GATE,
    &workflow::GATE,
];

pub fn gate(name: &str) -> Option<&'static Gate> {
    GATES.iter().copied().find(|gate| gate.about.name == name)
}

/// Every program that can be installed as a hook.
pub fn hook_programs() -> impl Iterator<Item = &'static Description> {
    GATES.iter().map(|gate| &gate.about).chain([&audit::ABOUT])
}
