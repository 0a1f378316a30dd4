//! The `rfc` command. It needs no hook: it checks each step itself, and says what comes next.

use std::env;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, ExitCode};

use clap::Parser;
use shared::event::Kind;
use shared::state::{Effect, State};
use shared::{Context, Environment, Event, Fault, runner, text};

use super::conditions::{self, Refusal};
use super::grammar::{Arguments, Request};
use super::records::{Receipt, Review, Step};
use super::shelf::Shelf;
use super::slug::Slug;
use super::{COMMAND, status, wording};

/// What `rfc` says on standard error.
struct Failure(String);

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self(fault.to_string())
    }
}

impl From<Refusal> for Failure {
    fn from(Refusal { finding, remedy }: Refusal) -> Self {
        Self(format!("{finding}\n\n{remedy}"))
    }
}

pub fn main() -> ExitCode {
    match run(&Arguments::parse().request) {
        Ok(said) => runner::print(&text::printable(&said)),
        Err(Failure(cause)) => {
            let _ = writeln!(io::stderr(), "{COMMAND}: {}", text::printable(&cause));
            ExitCode::FAILURE
        }
    }
}

fn run(request: &Request) -> Result<String, Failure> {
    let here = env::current_dir().map_err(|error| Fault::in_file(Path::new("."), error))?;
    let event = Event::imagined(Kind::Other, &here);
    let environment = Environment::new(State::OnDisk);
    let context = environment.context(&event);
    let shelf = Shelf::at(&here, &context)?;
    match request {
        Request::Status { slug, json } => {
            let only = slug.as_deref().map(conditions::plain_name).transpose()?;
            Ok(status::report(&shelf, only.as_ref(), *json)?)
        }
        Request::Step(request) => {
            let (step, name) = request.parts();
            let slug = conditions::plain_name(name)?;
            // From here on, an earlier success must not be taken for this attempt's.
            Receipt::record(&shelf.tree, &slug).remove().apply()?;
            if let Some(refusal) = conditions::objection(step, &slug, &shelf, &here)? {
                return Err(refusal.into());
            }
            take(step, &slug, &shelf)?.apply()?;
            receipt(step, &slug, &context).save(&shelf.tree).apply()?;
            Ok(wording::after(step, &slug, &shelf))
        }
    }
}

/// Takes the step, and returns what it does to the review.
fn take(step: Step, slug: &Slug, shelf: &Shelf) -> Result<Effect, Failure> {
    let (tree, review) = (&shelf.tree, shelf.review(slug));
    Ok(match step {
        Step::Draft => {
            draft(slug, shelf)?;
            Review::clear(tree, slug)
        }
        Step::OpenRound => review.opened().save(tree),
        Step::CompleteRound => review.completed().save(tree),
        Step::Submit => Review::clear(tree, slug),
    })
}

fn draft(slug: &Slug, shelf: &Shelf) -> Result<(), Failure> {
    if shelf.has(slug)? {
        return Err(Failure(format!(
            "{} already exists, and is left as it is.\n\nEdit it and run `{} review {slug}`, or \
             choose another slug.",
            shelf.file(slug),
            shelf.program
        )));
    }
    let date = jiff::Timestamp::now().strftime("%Y-%m-%d").to_string();
    Ok(shelf.create(slug, &shelf.template()?.fill(slug, &author(), &date))?)
}

fn author() -> String {
    let from_git = Command::new("git").args(["config", "user.name"]).output().ok();
    let from_git = from_git.map(|output| String::from_utf8_lossy(&output.stdout).into_owned());
    let variable = |name| env::var(name).ok();
    let names = [variable("GIT_AUTHOR_NAME"), from_git, variable("USER"), variable("USERNAME")];
    let name = names.into_iter().flatten().find(|name| !name.trim().is_empty());
    // A `<` could open a comment that hides the sections.
    text::excerpt(name.as_deref().unwrap_or("unknown"), 200).replace('<', "\\<")
}

fn receipt(step: Step, slug: &Slug, context: &Context) -> Receipt {
    let session = env::var("CLAUDE_CODE_SESSION_ID").ok().filter(|id| !id.is_empty());
    Receipt { slug: slug.clone(), step, at: context.now(), session, claimed: None }
}
