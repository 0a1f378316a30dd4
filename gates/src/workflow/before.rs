//! What the rules say before an action: `deny`, then `limit`, then `require`.

use std::collections::{BTreeMap, BTreeSet};
use std::ptr;
use std::rc::Rc;

use shared::config::{Rule, Steps, Trigger};
use shared::event::Kind;
use shared::{Block, Context, Event, Fault, Outcome, Verdict, text, waiver};

use super::firing::{self, Firing};
use super::limit::Tally;
use crate::steps;
use crate::target::Target;

/// How far back a target is looked for, so that a line of thousands stays linear.
const RECENT_TARGETS: usize = 16;

pub fn judge(mut firings: Vec<Firing>, event: &Event, context: &Context) -> Result<Outcome, Fault> {
    if firings.iter().any(|firing| firing.rule().guards())
        && let Err(unreadable) = context.script()
    {
        return Ok(Outcome::unreadable(unreadable));
    }
    if let (Kind::Stop(_) | Kind::SubagentStop(_), Some(first)) = (&event.kind, firings.first()) {
        let changed = first.targets.first().map_or(Ok(Vec::new()), Target::changed_paths)?;
        let config = Rc::clone(&first.config);
        let idle = idle_steps(&config.steps, &changed)?;
        firings.retain(|firing| !changed.is_empty() && has_work(firing.rule(), &idle));
    }
    firings.retain_mut(|firing| !is_waived(firing, event, context));
    if let Some(refusal) = firings.iter().find_map(denial).or_else(|| over_limit(&firings, context))
    {
        return Ok(refusal);
    }
    let outcome = requirement(&firings, event, context)?.unwrap_or_default();
    if let Kind::Prompt(_) = event.kind {
        // A prompt that is refused never reaches the agent, who is the one to take the steps.
        let steps = match outcome.verdict {
            Verdict::Block(Block { finding, remedy, .. }) => Some(format!("{finding}\n{remedy}")),
            _ => None,
        };
        let after = firings.iter().filter_map(|firing| firing.rule().after.as_deref());
        let paragraphs: Vec<_> = steps.into_iter().chain(after.map(text::printable)).collect();
        return Ok(super::instruct(&paragraphs));
    }
    Ok(outcome)
}

/// If it is not, but could be, the firing keeps a line that says how.
fn is_waived(firing: &mut Firing, event: &Event, context: &Context) -> bool {
    let rule = firing.rule();
    // Only a command has room for the comment.
    if !rule.waivable || event.command().is_none() {
        return false;
    }
    firing.waiver_hint = waiver::check(&rule.name, event, context).err();
    firing.waiver_hint.is_none()
}

/// A stop is let be when nothing that the rule's steps look at has changed.
fn has_work(rule: &Rule, idle: &BTreeSet<&str>) -> bool {
    rule.deny.is_some() || rule.require.iter().any(|step| !idle.contains(step.as_str()))
}

/// The steps that look at none of the `changed` paths, and require none that does.
fn idle_steps<'a>(steps: &'a Steps, changed: &[String]) -> Result<BTreeSet<&'a str>, Fault> {
    let mut idle = BTreeSet::new();
    for (name, step) in steps.in_order(steps.names())? {
        let is_touched = !step.watches_files() || changed.iter().any(|path| step.covers(path));
        if !is_touched && step.require.iter().all(|required| idle.contains(required.as_str())) {
            idle.insert(name);
        }
    }
    Ok(idle)
}

fn denial(firing: &Firing) -> Option<Outcome> {
    let advice = firing.rule().deny.as_deref()?;
    let finding = format!(
        "Rule `{}` forbids {}.",
        name(firing.rule()),
        action(firing, firing.targets.first())
    );
    Some(block(firing, finding, text::printable(advice.trim())))
}

fn over_limit(firings: &[Firing], context: &Context) -> Option<Outcome> {
    let mut asked = BTreeMap::new();
    firings.iter().find_map(|firing| {
        let (rule, limit) = (firing.rule(), firing.rule().limit?);
        let (tally, wanted) = asked
            .entry((&rule.name, &firing.tree.root))
            .or_insert_with(|| (Tally::of(firing, limit, context), 0));
        *wanted += 1;
        let used = tally.used();
        (used + *wanted > limit.count).then(|| {
            let finding = format!(
                "Rule `{}` has a limit of {} in {}, with {used} used, so there is no room for {}.",
                name(rule),
                limit.count,
                limit.per,
                action(firing, None),
            );
            let remedy = match (tally.wait(), limit.count.saturating_sub(used)) {
                (Some(wait), _) => {
                    format!("The next is allowed in {wait}. Do not wait: tell the user.")
                }
                (None, 0) => "Tell the user.".to_owned(),
                (None, left) => {
                    format!("Do no more than {left}, and tell the user about the rest.")
                }
            };
            block(firing, finding, remedy)
        })
    })
}

/// All the rules on one content are answered together, so that a block costs one retry.
fn requirement(
    firings: &[Firing],
    event: &Event,
    context: &Context,
) -> Result<Option<Outcome>, Fault> {
    let mut demands: Vec<(&Target, Vec<&Firing>)> = Vec::new();
    for firing in firings.iter().filter(|firing| !firing.rule().require.is_empty()) {
        for target in &firing.targets {
            match demands
                .iter_mut()
                .rev()
                .take(RECENT_TARGETS)
                .find(|(known, _)| known.is_same(target))
            {
                Some((_, asking))
                    if asking.iter().any(|one| ptr::eq(one.rule(), firing.rule())) => {}
                Some((_, asking)) => asking.push(firing),
                None => demands.push((target, vec![firing])),
            }
        }
    }
    for (target, asking) in demands {
        if let Some(block) = unmet(&asking, target, event, context)? {
            return Ok(Some(block));
        }
    }
    Ok(None)
}

fn unmet(
    asking: &[&Firing],
    target: &Target,
    event: &Event,
    context: &Context,
) -> Result<Option<Outcome>, Fault> {
    let mut wanted = Vec::new();
    for firing in asking {
        for step in firing.rule().require.iter() {
            firing.config.steps.get(step).map_err(|cause| firing::fault(firing.rule(), cause))?;
            wanted.push(step.as_str());
        }
    }
    let Some(lacking) = steps::shortfall(event, context, target, &wanted)? else { return Ok(None) };
    let is_unmet =
        |firing: &&&Firing| firing.rule().require.iter().any(|step| lacking.steps.contains(step));
    let Some(firing) = asking.iter().find(is_unmet).or(asking.first()) else { return Ok(None) };
    let finding = format!(
        "Rule `{}` requires steps before {}. {}",
        name(firing.rule()),
        action(firing, Some(target)),
        lacking.finding
    );
    // One work tree holds one pass for a step, which cannot vouch for two contents.
    let is_rival = |other: &Target| other.tree == target.tree && other.content != target.content;
    let apart = match firing.targets.iter().any(is_rival) {
        true => {
            "\nThis ships several commits, and a pass vouches for one: ship them one at a time."
        }
        false => "",
    };
    Ok(Some(block(firing, finding, lacking.remedy + apart)))
}

fn block(firing: &Firing, finding: String, remedy: String) -> Outcome {
    let culprit = if firing.culprit.is_empty() { &firing.rule().name } else { &firing.culprit };
    let remedy = firing.waiver_hint.iter().fold(remedy, |text, hint| format!("{text}\n{hint}"));
    Outcome::block(culprit, finding, remedy).in_project(&firing.tree.root)
}

fn name(rule: &Rule) -> String {
    text::excerpt(&rule.name, 100)
}

/// As the object of a sentence.
fn action(firing: &Firing, target: Option<&Target>) -> String {
    let action = match firing.rule().trigger() {
        Trigger::Command => format!("`{}`", text::excerpt(&firing.culprit, 60)),
        Trigger::Edit => format!("editing {}", text::excerpt(&firing.culprit, 200)),
        Trigger::Prompt => "acting on this prompt".into(),
        Trigger::Stop | Trigger::SubagentStop => "stopping with these changes".into(),
        Trigger::TaskCompleted => "completing this task".into(),
    };
    target.map_or(action.clone(), |target| format!("{action} ({})", target.place()))
}
