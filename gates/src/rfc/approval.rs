//! The stop that follows a submit, where asking the user for approval is the agent's job.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use shared::event::{FinalMessage, Kind, Session, Stop};
use shared::host::Host;
use shared::state::{Effect, Folder, Record, State};
use shared::{Context, Event, Outcome, WorkTree};

use super::records::{Receipt, Step};

/// A submit that no hook saw may be a person's, and must not excuse a stop much later.
const UNCLAIMED_FOR: Duration = Duration::from_secs(30 * 60);

/// That this session submitted an RFC.
#[derive(Deserialize, Serialize)]
struct Submission {
    /// On a host that names no prompts, known only from the first stop on.
    turn: Option<String>,
}

fn record(session: &Session) -> Record {
    Folder::of_session(session).record("rfc-submitted")
}

/// Notes that the session has just submitted an RFC.
pub fn expect_stop(session: &Session) -> Effect {
    record(session).write(&Submission { turn: session.prompt.clone() })
}

/// A pass, if this stop ends the turn in which an RFC was submitted. Its effects tie the submit to
/// this turn, so ask at every stop, however harmless its message.
pub fn approval_stop(event: &Event, context: &Context) -> Option<Outcome> {
    let (Kind::Stop(stop) | Kind::SubagentStop(stop)) = &event.kind else { return None };
    if context.state() == State::Blank {
        // Spares a replay the look at the disk for each stop.
        return None;
    }
    let session = &event.session;
    // Read in the reverse order of the writes, so that a twin of this hook misses nothing.
    let receipts = unclaimed_submits(event, context);
    let claimed = context.state().read::<Submission>(&record(session));
    let turn = turn_of(stop, session);
    let is_due = |claimed: Submission| claimed.turn.is_none() || claimed.turn == turn;
    if receipts.is_empty() && !claimed.is_some_and(is_due) {
        return None;
    }
    // A subagent leaves the pass to the agent that speaks to the user.
    if let Kind::SubagentStop(_) = event.kind {
        return Some(Outcome::pass());
    }
    let settled = match turn {
        Some(_) => record(session).write(&Submission { turn }),
        None => record(session).remove(),
    };
    Some(Outcome::pass().with([settled]).with(receipts.into_iter().map(Record::remove)))
}

fn unclaimed_submits(event: &Event, context: &Context) -> Vec<Record> {
    let is_ours = |receipt: &Receipt| {
        // Another host that Claude Code started inherits its session's name.
        let session = receipt.session.as_ref().filter(|_| event.host == Host::Claude);
        receipt.step == Step::Submit
            && receipt.claimed.is_none()
            && session.is_none_or(|session| *session == event.session.id)
            && context.now().duration_since(receipt.at).unwrap_or_default() < UNCLAIMED_FOR
    };
    let trees = WorkTree::containing(&event.cwd).with_siblings();
    let receipts = trees.iter().flat_map(|tree| Receipt::all(context.state(), tree));
    receipts.filter(|(_, receipt)| is_ours(receipt)).map(|(record, _)| record).collect()
}

/// Copilot names no prompts and may fire a stop three times, each with the same timestamp. Where
/// nothing names the turn, the first stop uses the submit up.
fn turn_of(stop: &Stop, session: &Session) -> Option<String> {
    session.prompt.clone().or_else(|| match &stop.message {
        FinalMessage::InTranscript { stopped_at } => stopped_at.clone(),
        _ => None,
    })
}
