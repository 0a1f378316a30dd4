//! The stop that follows a submit, where asking the user for approval is the agent's job.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use shared::event::{FinalMessage, Kind, Session, Stop};
use shared::host::Host;
use shared::state::{Effect, Folder, Record};
use shared::{Context, Event, Outcome, text};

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

/// Whether this stop ends the turn in which an RFC was submitted.
pub fn awaits_approval(event: &Event, context: &Context) -> bool {
    approval_stop(event, context).is_some()
}

/// A pass, if this stop ends the turn in which an RFC was submitted. Its effects tie the submit to
/// this turn, so ask at every stop, however harmless its message.
pub fn approval_stop(event: &Event, context: &Context) -> Option<Outcome> {
    let (Kind::Stop(stop) | Kind::SubagentStop(stop)) = &event.kind else { return None };
    let session = &event.session;
    // Read in the reverse order of the writes, so that a twin of this hook misses nothing.
    let receipts = unclaimed_submits(event, context);
    let claimed = context.state().read::<Submission>(&record(session));
    if receipts.is_empty() && claimed.is_none() {
        return None;
    }
    let turn = session.prompt.clone().unwrap_or_else(|| stand_in_for_turn(stop));
    let is_due = !receipts.is_empty()
        || claimed.is_some_and(|claimed| claimed.turn.is_none_or(|earlier| earlier == turn));
    let mut effects = vec![record(session).write(&Submission { turn: Some(turn) })];
    effects.extend(receipts.into_iter().map(Record::remove));
    // A subagent leaves the pass to the agent that speaks to the user.
    let effects: Vec<Effect> = if let Kind::Stop(_) = event.kind { effects } else { Vec::new() };
    is_due.then(|| Outcome::pass().with(effects))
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
    let trees = shared::WorkTree::containing(&event.cwd).with_siblings();
    let receipts = trees.iter().flat_map(|tree| Receipt::all(context.state(), tree));
    receipts.filter(|(_, receipt)| is_ours(receipt)).map(|(record, _)| record).collect()
}

/// Tells a stop that fires twice from a later one.
fn stand_in_for_turn(stop: &Stop) -> String {
    match &stop.message {
        FinalMessage::Text(text) | FinalMessage::WholeTurn { text, .. } => text::fingerprint(text),
        FinalMessage::InTranscript { stopped_at } => stopped_at.clone().unwrap_or_default(),
    }
}
