//! `.gates.toml` over the user's `config.toml`, as one typed value.

mod audit;
mod diagnose;
mod layers;
mod patterns;
mod project_path;
mod pull_requests;
mod reads;
mod rfc;
mod rules;
mod settings;
mod steps;
mod sweep;
mod test_runners;
mod values;
mod version;

use std::collections::BTreeMap;

use serde::Deserialize;

pub use audit::AuditOptions;
pub use layers::{Layer, Loaded, Origin, PROJECT_FILE, layers, load, load_for_user};
pub use patterns::{Globs, LazyRegex};
pub use project_path::ProjectPath;
pub use reads::Reads;
pub use rfc::RfcOptions;
pub use rules::{Limit, Rule, Trigger};
pub use settings::{Setting, settings};
pub use steps::{REVIEW_STEP, Step, Steps, Surface};
pub use sweep::{EndingPatterns, Score, SweepOptions};
pub use test_runners::UserRunner;
pub use values::{List, Period};
pub use version::Version;

use crate::shell::UserWrapper;

/// What happens when a gate would block.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase", remote = "Self")]
pub enum Mode {
    #[default]
    Block,
    Ask,
    Warn,
    Off,
}

values::in_any_case!(Mode);

/// The table of a gate that has no options of its own.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModeOnly {
    pub mode: Mode,
}

/// Declares [`Config`] with one table for each gate. Each table's type has a `mode`.
macro_rules! gate_tables {
    ($($name:literal => $field:ident: $options:ty,)*) => {
        #[derive(Debug, Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Config {
            /// The oldest release that the project's files are written for.
            pub min_version: Option<Version>,
            pub wrappers: Vec<UserWrapper>,
            pub steps: Steps,
            pub rules: Vec<Rule>,
            pub reads: Vec<Reads>,
            pub commands: BTreeMap<String, Surface>,
            $(#[serde(rename = $name)] pub $field: $options,)*
        }

        /// The tags that mark a hook's words as ours.
        pub const GATE_NAMES: &[&str] = &[$($name),*];

        impl Config {
            pub fn mode(&self, gate: &str) -> Mode {
                match gate {
                    $($name => self.$field.mode,)*
                    _ => Mode::default(),
                }
            }
        }
    };
}

gate_tables! {
    "block-spin-wait" => spin_wait: ModeOnly,
    "block-unscoped-tests" => unscoped_tests: test_runners::UnscopedTestsOptions,
    "pr-guidance-gate" => pr_guidance: pull_requests::GuidanceOptions,
    "pr-review-gate" => pr_review: ModeOnly,
    "require-outstanding-sweep" => sweep: SweepOptions,
    "rfc-gate" => rfc: RfcOptions,
    "context-gate" => context: ModeOnly,
    "workflow-gate" => workflow: ModeOnly,
    "context-bundle-capture" => audit: AuditOptions,
}

/// Keys that make a hook run a program, or that a cloned project has no business setting.
const USER_ONLY: &[&[&str]] = &[
    &["require-outstanding-sweep", "classifier"],
    &["require-outstanding-sweep", "classifier_timeout"],
    &["require-outstanding-sweep", "classifier_threshold"],
    &["context-bundle-capture"],
];
