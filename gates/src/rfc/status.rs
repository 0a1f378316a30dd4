//! `rfc status`: where each RFC stands, and its next step.

use serde::Serialize;
use shared::Fault;

use super::conditions;
use super::shelf::Shelf;
use super::slug::Slug;
use super::wording::counted;

#[derive(Serialize)]
struct Standing {
    slug: Slug,
    file: String,
    stage: Stage,
    complete_rounds: u32,
    /// What keeps it from review.
    gaps: Vec<String>,
    next: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Stage {
    Draft,
    /// No review is under way: none has begun, or it ended in a submit.
    Written,
    InReview,
    Reviewed,
}

pub fn report(shelf: &Shelf, only: Option<&Slug>, json: bool) -> Result<String, Fault> {
    let slugs = match only {
        None => shelf.slugs()?,
        Some(slug) if shelf.has(slug)? => vec![slug.clone()],
        Some(slug) => return Err(Fault::new(format_args!("there is no {}", shelf.file(slug)))),
    };
    let all: Vec<_> = slugs.into_iter().map(|slug| Standing::of(slug, shelf)).collect();
    if json {
        return serde_json::to_string_pretty(&serde_json::json!({ "rfcs": all }))
            .map_err(Fault::new);
    }
    if all.is_empty() {
        return Ok(format!("No RFC here. Start one with `{} draft SLUG`.", shelf.program));
    }
    Ok(all.iter().map(Standing::describe).collect::<Vec<_>>().join("\n\n"))
}

impl Standing {
    fn of(slug: Slug, shelf: &Shelf) -> Self {
        let (review, options) = (shelf.review(&slug), shelf.options());
        // One file that cannot be read must not hide the others.
        let gaps = conditions::gaps(&slug, shelf).unwrap_or_else(|fault| vec![fault.to_string()]);
        let command = |words: &str| Some(format!("{} {words}", shelf.program));
        let (stage, next) = match review.complete {
            _ if review.open => (Stage::InReview, command(&format!("review {slug} --done"))),
            0 if gaps.is_empty() => (Stage::Written, None),
            0 => (Stage::Draft, command(&format!("review {slug}"))),
            complete if complete < options.rounds.max(options.min_rounds) => {
                (Stage::Reviewed, command(&format!("review {slug}")))
            }
            _ => (Stage::Reviewed, command(&format!("submit {slug}"))),
        };
        Self { file: shelf.file(&slug), slug, stage, complete_rounds: review.complete, gaps, next }
    }

    fn describe(&self) -> String {
        let complete = counted(self.complete_rounds, "complete round");
        let stage = match self.stage {
            Stage::Draft => format!("draft: {}", self.gaps.join("; ")),
            Stage::Written => "written, with no review under way".to_owned(),
            Stage::InReview => format!("in review: {complete}, and one waits for its critics"),
            Stage::Reviewed => format!("reviewed: {complete}"),
        };
        let next = self.next.as_ref().map(|command| format!("\n  next: {command}"));
        format!("{} ({})\n  {stage}{}", self.slug, self.file, next.unwrap_or_default())
    }
}
