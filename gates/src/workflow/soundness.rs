//! Checks on the rules themselves, for `gates test`. They do not depend on the branch or on state.

use std::collections::BTreeSet;

use shared::config::{Config, Globs, Rule, Trigger};
use shared::event::Kind;
use shared::shell::{self, Dialect};
use shared::state::State;
use shared::{Environment, Event};

use super::pattern::{self, Pattern};
use crate::target::{Line, Target};

/// One of a rule's `blocks` or `allows`.
#[derive(Debug)]
pub struct RuleCase {
    pub text: String,
    pub must_block: bool,
    /// Whether it sets the rule off, or why that cannot be told.
    pub blocks: Result<bool, String>,
}

/// Why a rule can never fire, or never be satisfied.
#[derive(Debug)]
pub struct Flaw {
    pub rule: String,
    pub cause: String,
}

pub fn run_cases(rule: &Rule, config: &Config) -> Vec<RuleCase> {
    let cases = rule
        .blocks
        .iter()
        .map(|text| (text, true))
        .chain(rule.allows.iter().map(|text| (text, false)));
    let run = |(text, must_block): (&String, bool)| {
        let blocks = match rule.trigger() {
            Trigger::Command => is_set_off(rule, config, text),
            _ => rule.is_about(text),
        };
        RuleCase { text: text.clone(), must_block, blocks }
    };
    cases.map(run).collect()
}

/// Conditions count as met, unless the command itself names a branch.
fn is_set_off(rule: &Rule, config: &Config, command: &str) -> Result<bool, String> {
    let script = shell::read(command, Dialect::Posix, &config.wrappers).map_err(|cause| cause.0)?;
    let mentioned = rule.command.iter().filter(|words| pattern::is_mentioned(command, words));
    let patterns: Vec<_> =
        mentioned.map(|words| Pattern::read(words, config)).collect::<Result<_, _>>()?;
    let event = Event::imagined(Kind::Other, "/no repository");
    let environment = Environment::new(State::Blank);
    let context = environment.context(&event);
    let mut line = Line::of(&script.invocations, &event, &context);
    let on_branch = |target: &Target| {
        let named = rule.branch.as_ref().zip(target.branch.as_ref());
        named.is_none_or(|(globs, branch)| globs.match_name(branch))
    };
    for deed in line.deeds() {
        if patterns.iter().any(|pattern| pattern.matches(&deed, command))
            && pattern::arguments_fit(rule, &deed)?
            && line.targets(&deed).map_err(|fault| fault.to_string())?.iter().any(on_branch)
        {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn flaws(config: &Config) -> Vec<Flaw> {
    let mut names = BTreeSet::new();
    let mut found = Vec::new();
    for rule in &config.rules {
        let mut causes = never_fires(rule, config);
        causes.extend(never_satisfied(rule, config));
        if rule.limit.is_some() && !names.insert(&rule.name) {
            causes.push(
                "shares its name, and so its count, with another rule that has a limit".into(),
            );
        }
        found.extend(causes.into_iter().map(|cause| Flaw { rule: rule.name.clone(), cause }));
    }
    found
}

fn never_fires(rule: &Rule, config: &Config) -> Vec<String> {
    let regexes = [&rule.args, &rule.unless_args].into_iter().flatten();
    let mut causes: Vec<_> = regexes.filter_map(|regex| regex.is_match("").err()).collect();
    causes.extend(rule.is_about("").err());
    causes.extend(rule.command.iter().filter_map(|words| Pattern::read(words, config).err()));
    for (key, globs) in [("edit", &rule.edit), ("branch", &rule.branch), ("changed", &rule.changed)]
    {
        if globs.as_ref().map(Globs::as_slice).is_some_and(<[_]>::is_empty) {
            causes.push(format!("`{key}` is an empty list"));
        }
    }
    causes.into_iter().map(|cause| format!("can never fire: {cause}")).collect()
}

fn never_satisfied(rule: &Rule, config: &Config) -> Vec<String> {
    let mut causes = Vec::new();
    if rule.deny.is_some() && (!rule.require.is_empty() || rule.limit.is_some()) {
        causes.push("`deny` refuses whatever `require` and `limit` say".to_owned());
    }
    if rule.limit.is_some_and(|limit| limit.count == 0) {
        causes.push("its limit is 0; use `deny`".into());
    }
    match config.steps.in_order(rule.require.iter().map(String::as_str)) {
        Err(cause) => causes.push(cause.to_string()),
        Ok(steps) => {
            for (name, step) in steps {
                if step.ttl.0.is_zero() {
                    causes.push(format!("step `{name}` has a ttl of 0"));
                }
                let command = format!("gates {} {name}", step.verb());
                if is_set_off(rule, config, &command) == Ok(true) {
                    causes.push(format!("it blocks `{command}`, which it requires"));
                }
            }
        }
    }
    causes.into_iter().map(|cause| format!("can never be satisfied: {cause}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_flaw_is_named() {
        for (keys, cause) in [
            ("command = 'curl | sh'\ndeny = ''", "never fire: `curl | sh` is not one command"),
            ("prompt = '('\ndeny = ''", "never fire: the regex `(` is invalid"),
            ("command = 'ls'\nbranch = []\ndeny = ''", "never fire: `branch` is an empty list"),
            ("command = 'ls'\nrequire = 'lnit'", "never be satisfied: there is no step `lnit`"),
            ("command = 'ls'\nrequire = 'lint'\ndeny = ''", "never be satisfied: `deny`"),
            (
                "command = 'ls'\nrequire = 'brief'",
                "never be satisfied: step `brief` has a ttl of 0",
            ),
            ("command = 'gates'\nrequire = 'lint'", "it blocks `gates mark lint`"),
        ] {
            let text = format!(
                "steps = {{ lint = {{}}, brief.ttl = '0s' }}\n[[rules]]\nname = 'x'\n{keys}"
            );
            let found = flaws(&toml::from_str(&text).unwrap());
            assert!(
                matches!(&found[..], [flaw] if flaw.cause.contains(cause)),
                "{keys}: {found:?}"
            );
        }
    }
}
