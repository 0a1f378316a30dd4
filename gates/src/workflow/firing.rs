//! Finds the rules that an event sets off.

use std::rc::Rc;

use shared::config::{Config, Mode, Rule, Trigger};
use shared::event::{Call, Kind, Status};
use shared::{Context, Event, Fault, Place, WorkTree, shell};

use super::pattern::{self, Pattern};
use crate::success::{self, Success};
use crate::target::{Deed, Line, Target};

/// Words with which a command may act on another repository, which has other rules.
const WAYS_OUT: &[&str] =
    &["cd", "-c", "pushd", "dir", "--prefix", "-location", "work-tree", "work_tree"];

/// A rule whose trigger has matched.
pub struct Firing {
    pub config: Rc<Config>,
    index: usize,
    /// The command or the path. Empty for a stop, a prompt or a task.
    pub culprit: String,
    /// Whose configuration holds the rule.
    pub tree: WorkTree,
    /// What it acts on. Empty if the rule has no use for that.
    pub targets: Vec<Target>,
    /// `No` before the action.
    pub success: Success,
    pub waiver_hint: Option<String>,
}

impl Firing {
    pub fn rule(&self) -> &Rule {
        &self.config.rules[self.index]
    }
}

pub enum Failure {
    BrokenConfig(Fault),
    Other(Fault),
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Other(fault)
    }
}

pub fn fault(rule: &Rule, cause: impl std::fmt::Display) -> Fault {
    Fault::new(format_args!("rule `{}`: {cause}", rule.name))
}

/// The rules of `config` that have something to do with `trigger` at this event.
fn rules<'c>(
    config: &'c Config,
    trigger: Trigger,
    event: &Event,
) -> impl Iterator<Item = (usize, &'c Rule)> + use<'c> {
    let is_after = matches!(event.kind, Kind::After(..));
    let is_on = config.workflow.mode != Mode::Off;
    config.rules.iter().enumerate().filter(move |(_, rule)| {
        is_on && rule.trigger() == trigger && (!is_after || rule.follows_up())
    })
}

pub fn of_command(event: &Event, context: &Context) -> Result<Vec<Firing>, Failure> {
    // A tool call on a pull request stands for `gh pr`.
    let text = event.command().map_or("gh", |command| &command.text);
    let mut config = context.config_at(&event.cwd).map_err(Failure::BrokenConfig)?;
    let mut patterns = mentioned(&config, text, event)?;
    if patterns.is_empty() && !WAYS_OUT.iter().any(|word| shell::mentions(text, word)) {
        return Ok(Vec::new());
    }
    if context.script().is_err() {
        let spelled =
            |rule: &Rule| Ok(rule.command.iter().any(|words| pattern::spells(text, words)));
        return in_work_tree(
            event,
            context,
            &context.work_tree_at(&event.cwd),
            Trigger::Command,
            spelled,
        );
    }
    let mut line = Line::new(event, context);
    let mut firings: Vec<Firing> = Vec::new();
    for deed in line.deeds() {
        let folder = line.folder(&deed);
        let local = context.config_at(&folder).map_err(Failure::BrokenConfig)?;
        if !Rc::ptr_eq(&local, &config) {
            (patterns, config) = (mentioned(&local, text, event)?, local);
        }
        let mut known = None;
        for index in matching(&config, &patterns, &deed, text)? {
            let targets = match (needs_target(&config.rules[index]), &known) {
                (false, _) => Vec::new(),
                (true, Some(targets)) => Vec::clone(targets),
                (true, None) => known.insert(line.targets(&deed)?).clone(),
            };
            let success = match &event.kind {
                Kind::After(_, output) => success::of(&deed, output),
                _ => Success::No,
            };
            let (config, tree) = (Rc::clone(&config), context.work_tree_at(&folder));
            firings.push(Firing {
                config,
                index,
                culprit: deed.text.into(),
                tree,
                targets,
                success,
                waiver_hint: None,
            });
        }
    }
    Ok(firings)
}

/// The commands of rules that `text` could hold, each with its rule's index.
fn mentioned(config: &Config, text: &str, event: &Event) -> Result<Vec<(usize, Pattern)>, Fault> {
    let mut patterns = Vec::new();
    for (index, rule) in rules(config, Trigger::Command, event) {
        for words in rule.command.iter().filter(|words| pattern::is_mentioned(text, words)) {
            patterns
                .push((index, Pattern::read(words, config).map_err(|cause| fault(rule, cause))?));
        }
    }
    Ok(patterns)
}

fn matching(
    config: &Config,
    patterns: &[(usize, Pattern)],
    deed: &Deed,
    line: &str,
) -> Result<Vec<usize>, Fault> {
    let mut found = Vec::new();
    for (index, pattern) in patterns {
        let rule = &config.rules[*index];
        if found.last() != Some(index)
            && pattern.matches(deed, line)
            && pattern::arguments_fit(rule, deed).map_err(|cause| fault(rule, cause))?
        {
            found.push(*index);
        }
    }
    Ok(found)
}

pub fn of_edit(event: &Event, context: &Context) -> Result<Vec<Firing>, Failure> {
    let Some(Call::Edit(paths)) = event.call() else { return Ok(Vec::new()) };
    let mut firings = Vec::new();
    for file in paths {
        let mut fired = Vec::new();
        // A file behind a symlink has two names, and sets a rule off once.
        for Place { tree, path } in Place::all(file, &event.cwd) {
            let covers = |rule: &Rule| Ok(!fired.contains(&rule.name) && rule.is_about(&path)?);
            let found = in_work_tree(event, context, &tree, Trigger::Edit, covers)?;
            fired.extend(found.iter().map(|firing| firing.rule().name.clone()));
            firings
                .extend(found.into_iter().map(|firing| Firing { culprit: path.clone(), ..firing }));
        }
    }
    Ok(firings)
}

/// For a stop, a prompt or a task, which has `text`.
pub fn of_moment(
    event: &Event,
    context: &Context,
    trigger: Trigger,
    text: &str,
) -> Result<Vec<Firing>, Failure> {
    in_work_tree(event, context, &context.work_tree_at(&event.cwd), trigger, |rule| {
        rule.is_about(text)
    })
}

fn in_work_tree(
    event: &Event,
    context: &Context,
    tree: &WorkTree,
    trigger: Trigger,
    matches: impl Fn(&Rule) -> Result<bool, String>,
) -> Result<Vec<Firing>, Failure> {
    let config = context.config_at(&tree.root).map_err(Failure::BrokenConfig)?;
    let success = match &event.kind {
        Kind::After(Call::Edit(_), output) if output.status != Status::Failed => Success::Yes,
        _ => Success::No,
    };
    let (mut firings, mut known) = (Vec::new(), None);
    for (index, rule) in rules(&config, trigger, event) {
        if !matches(rule).map_err(|cause| fault(rule, cause))? {
            continue;
        }
        if needs_target(rule) && known.is_none() {
            known = Some(Target::work_tree(tree.clone())?);
        }
        let (config, targets) = (Rc::clone(&config), known.iter().cloned().collect());
        let (culprit, tree) = (String::new(), tree.clone());
        firings.push(Firing { config, index, culprit, tree, targets, success, waiver_hint: None });
    }
    Ok(firings)
}

/// Whether the repository must be opened for it.
fn needs_target(rule: &Rule) -> bool {
    rule.has_conditions()
        || !rule.require.is_empty()
        || matches!(rule.trigger(), Trigger::Stop | Trigger::SubagentStop)
}
