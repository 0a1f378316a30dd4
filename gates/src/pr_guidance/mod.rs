//! `pr-guidance-gate`: the guidelines reach the agent before it changes a pull request.

mod document;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use shared::event::PullRequestAction::{Create, Edit, Merge};
use shared::gate::{Commands, Description, Hook, OnFault};
use shared::host::Host;
use shared::state::Folder;
use shared::{Context, Event, Fault, Gate, Outcome, text};

pub use document::DEFAULT_PATH as DEFAULT_DOCUMENT;
use document::{Guidance, Lookup, TOKEN};

use crate::pull_request::{self, Change};

pub static GATE: Gate = Gate {
    about: Description {
        name: "pr-guidance-gate",
        purpose: "Shows your pull request guidelines before a PR is created, edited or merged",
        hooks: &[Hook::BeforeCommand(Commands::Mentioning("gh")), Hook::BeforePullRequestTool],
        companions: &[],
    },
    on_fault: OnFault::Block,
    waiver: None,
    cases: include_str!("cases.toml"),
    check,
};

fn check(event: &Event, context: &Context) -> Result<Outcome, Fault> {
    let changes = match pull_request::changes(event, context, &[Create, Edit, Merge]) {
        Ok(changes) if changes.is_empty() => return Ok(Outcome::pass()),
        Ok(changes) => changes,
        Err(unreadable) => {
            let is_gated = !matches!(document::find(context, &event.cwd)?, Lookup::NotUsed);
            return Ok(if is_gated { Outcome::unreadable(unreadable) } else { Outcome::pass() });
        }
    };
    let mut documents = BTreeMap::new();
    for change in &changes {
        if !documents.contains_key(&change.directory) {
            documents.insert(&change.directory, document::find(context, &change.directory)?);
        }
    }
    let comments = context.script().into_iter().flat_map(|script| &script.comments);
    let in_comments: BTreeSet<_> = comments.flat_map(|line| document::hashes_in(line)).collect();
    // With two projects in one command, the token of one is not a stale token of the other.
    let is_stale = |hash: &str| !documents.values().any(|found| found.has_hash(hash));
    let objection = changes.iter().find_map(|change| {
        let objection = match (&documents[&change.directory], change.invocation) {
            (Lookup::NotUsed, _) => None,
            (Lookup::Missing(name), _) => Some(missing(change, name)),
            (Lookup::Found(guidance), None) => unless_delivered(change, guidance, event, context),
            (found @ Lookup::Found(guidance), Some(gh)) => {
                let variable = gh.variable(TOKEN).map(|word| word.text.as_str());
                let carried = || in_comments.iter().copied().chain(variable);
                (!carried().any(|hash| found.has_hash(hash)))
                    .then(|| without_token(change, guidance, carried().any(is_stale), event.host))
            }
        };
        Some(objection?.in_project(&change.directory))
    });
    Ok(objection.unwrap_or_default())
}

fn without_token(change: &Change, guidance: &Guidance, stale: bool, host: Host) -> Outcome {
    let mut finding = needs_guidance(change, guidance);
    if stale {
        finding += " The token that it carries is stale.";
    }
    // A comment, since a variable prefix defeats permission rules such as `Bash(gh pr create *)`.
    let remedy = format!(
        "{}\n\nFollow these guidelines, then run the command again with this comment added as its \
         first line:\n# {TOKEN}={}",
        guidance.shown_to(host),
        guidance.hash,
    );
    Outcome::block(change.text, finding, remedy)
}

/// That the guidance was sent to an agent, in answer to which call.
#[derive(Deserialize, Serialize)]
struct Delivery {
    call: Option<String>,
}

/// A tool call has nowhere to carry a token but the pull request's own text, so it is remembered.
fn unless_delivered(
    change: &Change,
    guidance: &Guidance,
    event: &Event,
    context: &Context,
) -> Option<Outcome> {
    let session = &event.session;
    let name = format!("guidance-{}-{}", guidance.hash, session.actor());
    let record = Folder::of_session(session).record(name);
    // A host may run the gate twice for one call, and show either answer.
    let is_earlier = |sent: Delivery| sent.call.is_none() || sent.call != session.call;
    if context.state().read(&record).is_some_and(is_earlier) {
        return None;
    }
    let guidelines = guidance.shown_to(event.host);
    let remedy = format!("{guidelines}\n\nFollow these guidelines, then make the call again.");
    let block = Outcome::block(change.text, needs_guidance(change, guidance), remedy);
    Some(block.with([record.write(&Delivery { call: session.call.clone() })]))
}

fn needs_guidance(change: &Change, guidance: &Guidance) -> String {
    let call = text::excerpt(change.text, 60);
    format!("`{call}` changes a pull request, and {} has rules for that.", guidance.name)
}

fn missing(change: &Change, name: &str) -> Outcome {
    Outcome::block(
        change.text,
        format!(
            "The configuration names {name} as the pull request guidelines, but it is missing."
        ),
        "Restore that file, or correct `doc` under [pr-guidance-gate] in .gates.toml. \
         If neither is yours to do, tell the user.",
    )
}
