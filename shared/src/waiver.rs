//! A one-off waiver: the agent quotes the user, who asked for the very thing that a gate blocks.

use std::thread::sleep;
use std::time::Duration;

use crate::state::State;
use crate::transcript::{self, MIN_QUOTE, Quote, Reach};
use crate::{Context, Event, Fault};

pub const KEYWORD: &str = "WAIVE";
/// Claude Code may call a hook before the prompt is in the transcript.
const TRANSCRIPT_LAG: Duration = Duration::from_millis(150);

pub type Check = fn(name: &str, &Event, &Context) -> Result<(), String>;

/// Whether the event's command carries a sound waiver of the gate or rule `name`. The error is a
/// line for the reason: why the waiver fails, or else how to write one.
pub fn check(name: &str, event: &Event, context: &Context) -> Result<(), String> {
    let Some((_, quoted)) = claims(context).filter(|(waived, _)| *waived == name).last() else {
        let form = form(name);
        return Err(format!(
            "Only if the user has just asked for exactly this, add the comment {form}"
        ));
    };
    let flaw = match transcript::unquote(quoted).map(|words| look_up(&words, event, context)) {
        Some(Ok(Quote::Typed)) => return Ok(()),
        Some(Ok(Quote::TooShort)) => format!("it must quote {MIN_QUOTE} characters or more"),
        Some(Ok(Quote::NotFound)) => "those words are not in the user's latest messages".to_owned(),
        Some(Err(fault)) => format!("the conversation cannot be read ({fault})"),
        None => format!("its form is {}", form(name)),
    };
    Err(format!("The waiver does not hold: {flaw}."))
}

/// Each name that the command's comments waive, and what follows it. Where two gates object, one
/// comment may hold two waivers.
pub fn claims<'a>(context: &'a Context) -> impl Iterator<Item = (&'a str, &'a str)> {
    let comments = context.script().into_iter().flat_map(|script| &script.comments);
    comments.flat_map(|comment| comment.split(KEYWORD).skip(1)).filter_map(parse)
}

fn parse(claim: &str) -> Option<(&str, &str)> {
    let claim = claim.strip_prefix([' ', '\t'])?;
    // A rule's name may hold a colon too.
    let (head, _) = claim.split_once(['"', '“']).unwrap_or((claim, ""));
    let name = head.trim_end().strip_suffix(':').or(head.split(':').next())?;
    Some((name.trim(), claim[name.len()..].trim_start_matches(':')))
}

fn form(name: &str) -> String {
    format!("# {KEYWORD} {name}: \"<the user's words>\"")
}

fn look_up(words: &str, event: &Event, context: &Context) -> Result<Quote, Fault> {
    let look = || transcript::check_quote(words, Reach::LatestMessages, event);
    let may_lag = context.state() == State::OnDisk && event.session.transcript.is_some();
    match look() {
        Ok(Quote::NotFound) | Err(_) if may_lag => {
            sleep(TRANSCRIPT_LAG);
            look()
        }
        found => found,
    }
}
