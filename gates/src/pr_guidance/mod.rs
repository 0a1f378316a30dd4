//! `pr-guidance-gate`: the guidelines reach the agent before it changes a pull request.

mod document;

use serde::{Deserialize, Serialize};
use shared::event::PullRequestAction::{Create, Edit, Merge};
use shared::gate::{Commands, Description, Hook, OnFault};
use shared::shell::Invocation;
use shared::state::Folder;
use shared::{Context, Event, Fault, Gate, Outcome, Verdict, text};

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
    cases: include_str!("cases.toml"),
    check,
};

fn check(event: &Event, context: &Context) -> Result<Outcome, Fault> {
    let changes = match pull_request::changes(event, context, &[Create, Edit, Merge]) {
        Ok(changes) => changes,
        Err(unreadable) => {
            let is_gated = !matches!(document::find(context, &event.cwd)?, Lookup::NotUsed);
            return Ok(if is_gated { Outcome::unreadable(unreadable) } else { Outcome::pass() });
        }
    };
    let mut cleared = None;
    for change in &changes {
        // One lookup serves a run of changes in one folder.
        let guidance = match cleared.take() {
            Some((folder, guidance)) if folder == &change.directory => guidance,
            _ => document::find(context, &change.directory)?,
        };
        let outcome = match (&guidance, change.invocation) {
            (Lookup::NotUsed, _) => Outcome::pass(),
            (Lookup::Missing(name), _) => missing(change, name),
            (Lookup::Found(guidance), Some(gh)) => judge_command(gh, guidance, event, context),
            (Lookup::Found(guidance), None) => judge_tool(change, guidance, event, context),
        };
        if let Verdict::Block(_) = outcome.verdict {
            return Ok(outcome);
        }
        cleared = Some((&change.directory, guidance));
    }
    Ok(Outcome::pass())
}

fn judge_command(
    gh: &Invocation,
    guidance: &Guidance,
    event: &Event,
    context: &Context,
) -> Outcome {
    let comments = context.script().into_iter().flat_map(|script| &script.comments);
    let in_comments = comments.flat_map(|comment| document::hashes_in(comment));
    let carried: Vec<_> = in_comments.chain(gh.variable(TOKEN).map(|word| &*word.text)).collect();
    if carried.iter().any(|hash| hash.eq_ignore_ascii_case(&guidance.hash)) {
        return Outcome::pass();
    }
    let (command, name) = (text::excerpt(&gh.text, 60), &guidance.name);
    let finding = if carried.is_empty() {
        format!("`{command}` changes a pull request, and {name} has rules for that.")
    } else {
        format!("`{command}` carries a stale token: it is not that of {name} as it is now.")
    };
    // A comment, since a variable prefix defeats permission rules such as `Bash(gh pr create *)`.
    let remedy = format!(
        "{}\n\nFollow these guidelines, then run the command again with this comment as its first \
         line:\n# {TOKEN}={}",
        guidance.shown_to(event.host),
        guidance.hash,
    );
    Outcome::block(&gh.text, finding, remedy)
}

/// That the guidance was sent to an agent, in answer to which call.
#[derive(Deserialize, Serialize)]
struct Delivery {
    call: Option<String>,
}

/// A tool call has nowhere to carry a token but the pull request's own text, so it is remembered.
fn judge_tool(change: &Change, guidance: &Guidance, event: &Event, context: &Context) -> Outcome {
    let session = &event.session;
    let name = format!("guidance-{}-{}", guidance.hash, session.actor());
    let record = Folder::of_session(session).record(name);
    // A host may run the gate twice for one call, and show either answer.
    let is_earlier = |sent: Delivery| sent.call.is_none() || sent.call != session.call;
    if context.state().read(&record).is_some_and(is_earlier) {
        return Outcome::pass();
    }
    let finding = format!(
        "`{}` changes a pull request, and {} has rules for that.",
        change.text, guidance.name
    );
    let remedy = format!(
        "{}\n\nFollow these guidelines, then make the call again.",
        guidance.shown_to(event.host)
    );
    let delivery = Delivery { call: session.call.clone() };
    Outcome::block(change.text, finding, remedy).with([record.write(&delivery)])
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
