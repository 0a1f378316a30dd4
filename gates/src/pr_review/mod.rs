//! `pr-review-gate`: no pull request before a review of this very content.

use shared::config::{Mode, REVIEW_STEP};
use shared::event::PullRequestAction::Create;
use shared::event::{Kind, Output};
use shared::gate::{Commands, Description, Hook, OnFault};
use shared::{Context, Event, Fault, Gate, Outcome, text};

use crate::success::{self, Success};
use crate::target::{Deed, Line, Target, memo};
use crate::{pull_request, steps};

/// The `/pre-pr-review` skill, which the installer adds.
pub const SKILL: &str = include_str!("SKILL.md");

const CHECKLIST: &str = "The pull request is open. Before you move on:\n\
    1. Verify its checklist: tick only what you have done, and do what is left.\n\
    2. Wait for the first CI results (`gh pr checks --watch`), and fix what fails.\n\
    3. On an open-source PR, read the bots' comments (`gh pr view --comments`) for CLA and triage \
    warnings.";

pub static GATE: Gate = Gate {
    about: Description {
        name: "pr-review-gate",
        purpose: "Requires a review of the very content that a new pull request ships",
        hooks: &[
            Hook::BeforeCommand(Commands::Mentioning("gh")),
            Hook::AfterCommand(Commands::Mentioning("gh")),
            Hook::BeforePullRequestTool,
            Hook::AfterPullRequestTool,
        ],
        companions: &["gates"],
    },
    on_fault: OnFault::Block,
    waiver: None,
    cases: include_str!("cases.toml"),
    check,
};

fn check(event: &Event, context: &Context) -> Result<Outcome, Fault> {
    match (pull_request::changes(event, context, &[Create]), &event.kind) {
        (Ok(creates), _) if creates.is_empty() => Ok(Outcome::pass()),
        (Ok(_), Kind::After(_, output)) => follow_up(Line::new(event, context), output),
        (Ok(_), _) => require_review(event, context),
        (Err(_), Kind::After(..)) => Ok(Outcome::pass()),
        (Err(unreadable), _) => Ok(Outcome::unreadable(unreadable)),
    }
}

fn require_review(event: &Event, context: &Context) -> Result<Outcome, Fault> {
    let mut line = Line::new(event, context);
    let mut reviewed: Vec<Target> = Vec::new();
    let mut outcome = Outcome::pass();
    for deed in line.deeds().filter(Deed::creates_pull_request) {
        let folder = line.folder(&deed);
        if context.config_at(&folder)?.pr_review.mode == Mode::Off {
            continue;
        }
        outcome = outcome.in_project(&folder);
        for target in line.targets(&deed)? {
            if reviewed.iter().any(|earlier| earlier.is_same(&target)) {
                continue;
            }
            if let Some(lacking) = steps::shortfall(event, context, &target, &[REVIEW_STEP])? {
                let (command, place) = (text::excerpt(deed.text, 60), target.place());
                let finding =
                    format!("`{command}` opens a pull request for {place}. {}", lacking.finding);
                return Ok(Outcome::block(deed.text, finding, lacking.remedy).in_project(folder));
            }
            reviewed.push(target);
        }
    }
    Ok(outcome.with(memo::of_start(event)))
}

/// One review is good for one pull request.
fn follow_up(mut line: Line, output: &Output) -> Result<Outcome, Fault> {
    let mut creates = line.deeds().filter(Deed::creates_pull_request).peekable();
    let Some(first) = creates.peek().filter(|deed| success::of(deed, output) == Success::Yes)
    else {
        return Ok(Outcome::pass());
    };
    let outcome = Outcome::instruct(CHECKLIST).in_project(line.folder(first));
    let mut trees = Vec::new();
    for deed in creates {
        trees.extend(line.targets(&deed)?.into_iter().map(|target| target.tree));
    }
    trees.dedup();
    Ok(outcome.with(trees.iter().map(|tree| steps::clear(tree, REVIEW_STEP))))
}
