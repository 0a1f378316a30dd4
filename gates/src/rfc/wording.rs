//! What the agent is told after each step, by `rfc` itself and by the gate.

use std::fmt::Display;

use shared::text;

use super::records::Step;
use super::shelf::Shelf;
use super::slug::Slug;

const MAX_LISTED: usize = 12;

pub fn after(step: Step, slug: &Slug, shelf: &Shelf) -> String {
    let (options, program, review) = (shelf.options(), &shelf.program, shelf.review(slug));
    let path = shelf.tree.root.join(shelf.file(slug));
    let path = path.display();
    let rounds = options.rounds.max(options.min_rounds);
    let next = |complete: u32| {
        if complete < rounds {
            format!(
                "run `{program} review {slug}` for the next round. After {}, run \
                 `{program} submit {slug}`",
                counted(rounds, "round")
            )
        } else {
            format!("run `{program} submit {slug}`")
        }
    };
    match step {
        Step::Draft => format!(
            "Drafted {path}.\nWrite every section, with at least {} in all. Then run \
             `{program} review {slug}`.",
            counted(options.min_words, "word")
        ),
        Step::OpenRound => {
            let round = review.complete.saturating_add(1);
            let critics = match options.critics.as_slice() {
                [] => "a critic subagent".to_owned(),
                names => format!("these critic subagents in parallel: {}", listed(names.iter())),
            };
            format!(
                "Round {round} of review is open for {path}.\nLaunch {critics}. Give each that \
                 path, wait for their feedback and revise the RFC. The round is complete when a \
                 subagent finishes; if that goes unseen, run `{program} review {slug} --done`. \
                 Then {}.",
                next(round)
            )
        }
        Step::CompleteRound => format!(
            "Round {} of review is complete for {path}.\nTake in the feedback, then {}.",
            review.complete,
            next(review.complete)
        ),
        Step::Submit => format!(
            "Submitted {path}.\nPresent the RFC to the user, and ask for their approval. Do not \
             commit it or implement any of it without their explicit approval."
        ),
    }
}

pub fn counted(count: impl Display, noun: &str) -> String {
    match count.to_string().as_str() {
        "1" => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// A short list of names that come from a project's files.
pub fn listed(names: impl ExactSizeIterator<Item = impl AsRef<str>>) -> String {
    let more = names.len().saturating_sub(MAX_LISTED);
    let shown: Vec<_> =
        names.take(MAX_LISTED).map(|name| text::excerpt(name.as_ref(), 80)).collect();
    if more == 0 { shown.join(", ") } else { format!("{} and {more} more", shown.join(", ")) }
}
