//! What each step needs. `rfc` and `rfc-gate` both ask here, so they cannot disagree.

use std::path::Path;

use shared::{Fault, text};

use super::records::Step;
use super::shelf::Shelf;
use super::slug::Slug;
use super::wording::{counted, listed};

pub struct Refusal {
    pub finding: String,
    pub remedy: String,
}

type Objection = Result<Option<Refusal>, Fault>;

fn refuse(finding: String, remedy: String) -> Objection {
    Ok(Some(Refusal { finding, remedy }))
}

pub fn plain_name(name: &str) -> Result<Slug, Refusal> {
    Slug::parse(name).ok_or_else(|| Refusal {
        finding: format!("The slug {:?} is not a plain name.", text::excerpt(name, 60)),
        remedy: format!(
            "Use at most {} ASCII letters, digits, `-` and `_`, such as `cache-keys`.",
            Slug::MAX_LENGTH
        ),
    })
}

/// Why `step` cannot be taken now, for a command line that starts in `start`.
pub fn objection(step: Step, slug: &Slug, shelf: &Shelf, start: &Path) -> Objection {
    match step {
        Step::Draft => to_draft(slug, shelf, start),
        _ if !shelf.has(slug)? => not_drafted(slug, shelf),
        Step::OpenRound => to_open_round(slug, shelf),
        Step::CompleteRound => to_complete_round(slug, shelf),
        Step::Submit => to_submit(slug, shelf),
    }
}

fn to_draft(slug: &Slug, shelf: &Shelf, start: &Path) -> Objection {
    let Shelf { tree, program, .. } = shelf;
    if !shelf.options().worktree || !tree.is_git() || tree.is_linked() {
        return Ok(None);
    }
    let worktree = format!(".claude/worktrees/rfc-{slug}");
    let path = tree.root.join(&worktree);
    let draft = format!("cd {} && {program} draft {slug}", text::shell_path(&path));
    let remedy = if path.join(".git").exists() {
        format!("Use the one that it has:\n{draft}")
    } else if start == tree.root {
        format!("Add one, and draft there:\ngit worktree add {worktree}\n{draft}")
    } else {
        let root = text::shell_path(&tree.root);
        format!("Add one, and draft there:\ncd {root}\ngit worktree add {worktree}\n{draft}")
    };
    let root = tree.root.display();
    refuse(
        format!("An RFC is drafted in a linked worktree, and {root} is a main checkout."),
        remedy,
    )
}

fn not_drafted(slug: &Slug, shelf: &Shelf) -> Objection {
    let Shelf { tree, program, .. } = shelf;
    let file = shelf.file(slug);
    let elsewhere = tree
        .with_siblings()
        .into_iter()
        .find(|other| other.locate(&file).is_ok_and(|found| found.is_some()));
    let slugs: Vec<_> = shelf.slugs()?.iter().map(Slug::to_string).collect();
    let meant = text::closest(&slug.to_string(), slugs.iter().map(String::as_str));
    let draft = format!("Start it with `{program} draft {slug}`.");
    let remedy = match (elsewhere, meant) {
        (Some(other), _) => {
            format!(
                "It is in another work tree. Go there first:\ncd {}",
                text::shell_path(&other.root)
            )
        }
        (None, Some(meant)) => format!("{draft} Or did you mean the slug `{meant}`?"),
        (None, None) => draft,
    };
    refuse(format!("There is no {file} in {}.", tree.root.display()), remedy)
}

fn to_open_round(slug: &Slug, shelf: &Shelf) -> Objection {
    let gaps = gaps(slug, shelf)?;
    if gaps.is_empty() {
        return Ok(None);
    }
    let (file, program) = (shelf.file(slug), &shelf.program);
    refuse(
        format!("{file} is not ready for review: {}.", gaps.join("; ")),
        format!(
            "Write what it lacks (headings, comments and the template's text do not count), then \
             run `{program} review {slug}` again."
        ),
    )
}

/// What keeps an RFC from review, as clauses.
pub fn gaps(slug: &Slug, shelf: &Shelf) -> Result<Vec<String>, Fault> {
    let (writing, needed) = (shelf.writing(slug)?, shelf.options().min_words);
    let headings = |titles: &[String]| listed(titles.iter().map(|title| format!("`## {title}`")));
    let mut gaps = Vec::new();
    if !writing.missing.is_empty() {
        gaps.push(format!("it is missing {}", headings(&writing.missing)));
    }
    if !writing.empty.is_empty() {
        gaps.push(format!("there is no text under {}", headings(&writing.empty)));
    }
    if writing.words < needed {
        gaps.push(format!("it has {} and needs {needed}", counted(writing.words, "word")));
    }
    Ok(gaps)
}

fn to_complete_round(slug: &Slug, shelf: &Shelf) -> Objection {
    let review = shelf.review(slug);
    // A subagent's end may have completed the round a moment ago.
    if review.open || review.complete > 0 {
        return Ok(None);
    }
    refuse(
        format!("No round of review is open for {}.", shelf.file(slug)),
        format!("Open one with `{} review {slug}`, and hear the critics first.", shelf.program),
    )
}

fn to_submit(slug: &Slug, shelf: &Shelf) -> Objection {
    let (review, needed) = (shelf.review(slug), shelf.options().min_rounds);
    if review.complete >= needed {
        return Ok(None);
    }
    let program = &shelf.program;
    let remedy = if review.open {
        format!(
            "A round is open, and is complete once a critic subagent has finished. Launch the \
             critics, or wait for them. If you have had their feedback, run \
             `{program} review {slug} --done`. Then submit."
        )
    } else {
        format!("Run `{program} review {slug}` and follow what it says. Then submit.")
    };
    let complete = counted(review.complete, "complete round");
    refuse(format!("{} has {complete} of review and needs {needed}.", shelf.file(slug)), remedy)
}
