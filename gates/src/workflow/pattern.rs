//! Whether a command is the one that a rule names.

use std::cell::OnceCell;

use shared::config::{Config, Rule};
use shared::event::PullRequestAction;
use shared::shell::{self, Dialect, Invocation, Word};

use crate::pull_request;
use crate::target::Deed;
use crate::target::words::{Flag, Words, letters};

/// Spellings of one flag, for the flags that rules most often forbid.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("git commit", &["--no-verify", "-n"]),
    ("git commit", &["--all", "-a"]),
    ("git push", &["--delete", "-d"]),
    ("git", &["--force", "-f"]),
    ("rm", &["--force", "-f"]),
    ("rm", &["--recursive", "-r", "-R"]),
];

/// One entry of a rule's `command`, read by the same reader as the agent's commands.
pub struct Pattern {
    wanted: Invocation,
    /// Set if it names a change to a pull request, which has other spellings too.
    pull_request: Option<PullRequestAction>,
    is_spelled_in_line: OnceCell<bool>,
}

impl Pattern {
    pub fn read(words: &str, config: &Config) -> Result<Self, String> {
        let script = shell::read(words, Dialect::Posix, &config.wrappers).map(|s| s.invocations);
        let Ok(Ok([wanted])) = script.map(<[Invocation; 1]>::try_from) else {
            return Err(format!(
                "`{words}` is not one command; give a program and its first words"
            ));
        };
        let pull_request = match &wanted.args[..] {
            [pr, verb] if wanted.program == "gh" && pr.text == "pr" => {
                pull_request::action_of(&verb.text)
            }
            _ => None,
        };
        Ok(Self { wanted, pull_request, is_spelled_in_line: OnceCell::new() })
    }

    /// `line` is the whole command line, and the same at each call.
    pub fn matches(&self, deed: &Deed, line: &str) -> bool {
        if let Some(action) = self.pull_request {
            return deed.pull_request.as_ref().is_some_and(|change| change.action == action);
        }
        let Some(actual) = deed.invocation else { return false };
        let wanted = &self.wanted;
        if actual.program.eq_ignore_ascii_case(&wanted.program) {
            let is_there = |wrapper| actual.wrappers.contains(wrapper);
            return wanted.wrappers.iter().all(is_there) && self.fits(&Words::of(actual));
        }
        // The reader keeps only the name of a wrapper, such as `sudo` or `docker run`.
        let names_it = |wrapper: &String| wrapper.split(' ').next() == Some(&wanted.program);
        let is_typed = || match spells(&actual.text, &wanted.program) {
            true => spells(&actual.text, &wanted.text),
            false => *self.is_spelled_in_line.get_or_init(|| spells(line, &wanted.text)),
        };
        actual.wrappers.iter().any(names_it) && is_typed()
    }

    fn fits(&self, actual: &Words) -> bool {
        let wanted = Words::of(&self.wanted);
        let mut operands = actual.operands.iter();
        let same =
            |a: &Word, b: &Word| a.text.trim_start_matches("./") == b.text.trim_start_matches("./");
        let has_operands = wanted.operands.iter().all(|wanted| {
            let next = operands.find(|next| !next.is_skippable || same(next.word, wanted.word));
            next.is_some_and(|next| same(next.word, wanted.word))
        });
        let is_asked_for = |flag: &Flag| wanted.flags.iter().any(|wanted| wanted.name == flag.name);
        has_operands
            && wanted.flags.iter().all(|flag| self.has_flag(actual, flag))
            && !actual
                .flags
                .iter()
                .any(|flag| self.does_nothing(actual, flag) && !is_asked_for(flag))
    }

    /// `-rf` is also `-fr`, `-r -f` and `--recursive --force`.
    fn has_flag(&self, words: &Words, wanted: &Flag) -> bool {
        let command = [self.wanted.program.as_str(), words.subcommand()];
        let has = |name: &str| {
            let synonyms = SYNONYMS.iter().find(|(of, names)| {
                names.contains(&name) && of.split(' ').zip(command).all(|(a, b)| a == b)
            });
            let is_it = |flag: &Flag| match synonyms {
                Some((_, names)) => names.iter().any(|name| flag.is(name)),
                None => flag.is(name),
            };
            let has_value = |flag: &Flag| wanted.value.is_none() || flag.value == wanted.value;
            words.flags.iter().any(|flag| is_it(flag) && has_value(flag))
        };
        let has_each = |cluster: &str| cluster.chars().all(|letter| has(&format!("-{letter}")));
        has(wanted.name) || letters(wanted.name).is_some_and(has_each)
    }

    fn does_nothing(&self, words: &Words, flag: &Flag) -> bool {
        let program = self.wanted.program.as_str();
        match flag.name {
            // A command surface takes every argument as data, and runs.
            _ if program == "gates" && words.subcommand() == "do" => false,
            "--help" | "-help" | "--dryrun" | "-WhatIf" => true,
            "--dry-run" => !matches!(flag.value, Some("false" | "none")),
            // Elsewhere `-h` may name a host.
            "-h" => ["git", "gh", "cargo", "npm", "pnpm", "yarn", "kubectl"].contains(&program),
            _ => {
                let is_git_trial =
                    matches!(words.subcommand(), "push" | "clean" | "add" | "rm" | "mv");
                flag.is("-n") && (program == "make" || program == "git" && is_git_trial)
            }
        }
    }
}

/// Whether the rule's `args` and `unless_args` agree.
pub fn arguments_fit(rule: &Rule, deed: &Deed) -> Result<bool, String> {
    let text = || deed.invocation.map(|one| Word::joined(&one.args).text).unwrap_or_default();
    let wanted = rule.args.as_ref().map_or(Ok(true), |regex| regex.is_match(&text()))?;
    Ok(wanted && !rule.unless_args.as_ref().map_or(Ok(false), |regex| regex.is_match(&text()))?)
}

/// The cheap look that spares reading a command: could `line` hold these words of a rule?
pub fn is_mentioned(line: &str, words: &str) -> bool {
    let mut words = words.split_whitespace().skip_while(|word| word.contains('='));
    let program = words.next().and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or_default();
    let program = program.trim_matches(['"', '\'']).trim_end_matches(".exe").to_ascii_lowercase();
    let is_plain =
        |word: &&str| word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    // `gh pr create` is also `gh api`.
    let mut others = words.filter(is_plain).take_while(|word| *word != "pr");
    shell::mentions(line, &program) && others.all(|word| shell::mentions(line, word))
}

/// Whether `text` holds each of `words`, whole and in order, be it as code or as data.
pub fn spells(text: &str, words: &str) -> bool {
    let is_break = |c: char| !c.is_alphanumeric() && !"-_".contains(c);
    let mut typed = text.split(is_break);
    words.split(is_break).filter(|word| !word.is_empty()).all(|word| typed.any(|next| next == word))
}
