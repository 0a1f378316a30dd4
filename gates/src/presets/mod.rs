//! Ready-made steps and rules, and the text that `gates init` makes of them.

mod project;

use std::collections::BTreeSet;

use shared::config::Config;

pub use project::Project;

pub struct Preset {
    pub name: &'static str,
    pub purpose: &'static str,
    /// TOML, with a blank line between one step, command or rule and the next.
    text: fn(&Project) -> String,
}

macro_rules! preset {
    ($name:literal, $purpose:literal) => {
        Preset {
            name: $name,
            purpose: $purpose,
            text: |_| include_str!(concat!($name, ".toml")).into(),
        }
    };
}

pub static PRESETS: &[Preset] = &[
    preset!("oss", "Four reviews and a rate limit before a pull request, then the bots' comments"),
    preset!("deploy", "The full suite before a deploy, then five minutes of watching"),
    preset!("feature", "An issue and a worktree before a feature, then a test first"),
    preset!("release", "A changelog and green tests before a release, then tag, push and publish"),
    preset!("protect-main", "No commit on main, and no push to it"),
    preset!("worktree-only", "No edit or commit outside a linked worktree"),
    preset!("checks-before-push", "Fresh checks before a push"),
    preset!("checks-before-stop", "Fresh checks before a turn ends with changes"),
    preset!("protected-files", "No edit of secrets, hook settings or .gates.toml"),
    Preset {
        name: "package-manager",
        purpose: "Only the project's own package manager",
        text: package_manager,
    },
];

/// What to write for `presets`: a whole file, or what the `existing` one lacks.
pub fn compose(presets: &[&Preset], project: &Project, existing: Option<&str>) -> String {
    let texts: Vec<_> = presets.iter().map(|preset| (preset.text)(project)).collect();
    let required = |step: &str| {
        let mut rules = texts.iter().flat_map(|text| read(text).rules);
        rules.any(|rule| rule.require.iter().any(|name| name == step))
    };
    let mut parts = Vec::new();
    if required("checks") || existing.is_none() && !required("tests") {
        let commands = [&project.checks[..], &project.tests].concat();
        parts.push(step("checks", "Run the project's type check, linter and tests.", &commands));
    }
    if required("tests") {
        parts.push(step("tests", "Run the whole test suite.", &project.tests));
    }
    parts.extend(texts);
    let mut defined = names(existing.unwrap_or_default());
    let sections = parts.iter().flat_map(|text| text.trim().split("\n\n"));
    let sections = sections.filter(|section| !existing.unwrap_or_default().contains(section));
    let new =
        sections.filter(|section| names(section).into_iter().all(|name| defined.insert(name)));
    let body: String = new.map(|section| format!("\n{section}\n")).collect();
    match existing {
        Some(text) if !body.is_empty() && !text.ends_with('\n') => format!("\n{body}"),
        Some(_) => body,
        None if presets.is_empty() => {
            [include_str!("header.txt"), &body, include_str!("examples.txt")].concat()
        }
        None => [include_str!("header.txt"), &body].concat(),
    }
}

fn read(text: &str) -> Config {
    toml::from_str(text).unwrap_or_default()
}

/// What `text` defines, by kind and name.
fn names(text: &str) -> BTreeSet<(&'static str, String)> {
    let Config { steps, commands, rules, .. } = read(text);
    let steps = steps.names().filter(|name| steps.defines(name)).map(|name| ("step", name.into()));
    let commands = commands.into_keys().map(|name| ("command", name));
    steps.chain(commands).chain(rules.into_iter().map(|rule| ("rule", rule.name))).collect()
}

fn step(name: &str, how: &str, commands: &[String]) -> String {
    let body = match commands {
        [] => format!(
            "# No commands were found. Until you give it `run`, `gates mark {name}` records the agent's word.\n\
             [steps.{name}]\nhow = \"{how}\"\n# run = [\"make {name}\"]"
        ),
        _ => format!(
            "# Proposed from the project's files. `gates run {name}` runs these and records a pass.\n\
             [steps.{name}]\nrun = {}",
            list(commands)
        ),
    };
    body + "\n# paths = [\"src/**\"]  # the pass holds while these are unchanged; default: every file\n\
            # ttl = \"1h\""
}

/// The strings are our own, and need no escapes.
fn list(items: &[String]) -> String {
    items.iter().fold(String::from("["), |text, item| format!("{text}\n    \"{item}\",")) + "\n]"
}

fn package_manager(project: &Project) -> String {
    let rules = project.managers.iter().map(|own| {
        let rivals = own
            .rivals()
            .flat_map(|rival| rival.verbs.split(' ').map(|verb| format!("{} {verb}", rival.name)));
        let commands: Vec<_> = rivals.collect();
        include_str!("package-manager.txt")
            .replace("{manager}", own.name)
            .replace("{own}", own.verbs.split(' ').next().unwrap_or_default())
            .replace("{rival}", commands.first().map_or("", String::as_str))
            .replace("{commands}", &list(&commands))
    });
    match rules.collect::<Vec<_>>().join("\n") {
        none if none.is_empty() => {
            "# package-manager: no lock file of npm, pnpm, yarn, bun, uv or poetry was found."
                .into()
        }
        rules => rules,
    }
}

#[cfg(test)]
mod tests {
    use shared::WorkTree;

    use super::*;
    use crate::workflow;

    #[test]
    fn every_preset_is_sound_and_passes_its_own_cases() {
        for lock in [
            "package-lock.json",
            "pnpm-lock.yaml",
            "yarn.lock",
            "bun.lock",
            "uv.lock",
            "poetry.lock",
        ] {
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join(lock), "").unwrap();
            let project = Project::at(&WorkTree::containing(folder.path()));
            for preset in PRESETS {
                let config: Config = toml::from_str(&compose(&[preset], &project, None)).unwrap();
                assert!(!config.rules.is_empty(), "{} has no rules", preset.name);
                assert!(workflow::flaws(&config).is_empty(), "{:?}", workflow::flaws(&config));
                for rule in &config.rules {
                    let cases = workflow::run_cases(rule, &config);
                    assert!(!cases.is_empty(), "{} has no cases", rule.name);
                    for case in cases {
                        assert_eq!(
                            case.blocks,
                            Ok(case.must_block),
                            "{}: {}",
                            rule.name,
                            case.text
                        );
                    }
                }
            }
        }
    }
}
