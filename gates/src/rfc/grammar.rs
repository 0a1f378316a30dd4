//! The arguments of `rfc`.

use clap::{Parser, Subcommand};

use super::records::Step;

#[derive(Debug, Parser)]
#[command(name = super::COMMAND, version, about = "Takes a design through draft, review and submit")]
pub struct Arguments {
    #[command(subcommand)]
    pub request: Request,
}

#[derive(Debug, Subcommand)]
pub enum Request {
    #[command(flatten)]
    Step(StepRequest),
    /// Show where each RFC of this work tree stands
    Status {
        /// Show only this RFC
        slug: Option<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Debug, Subcommand)]
pub enum StepRequest {
    /// Create an RFC from the template, in a linked worktree
    Draft {
        /// The RFC's name, such as cache-keys
        slug: String,
    },
    /// Open a round of review on a written RFC
    Review {
        /// The RFC's name
        slug: String,
        /// Complete the open round on your own word
        #[arg(long)]
        done: bool,
    },
    /// End the review, so that the RFC can go to the user
    Submit {
        /// The RFC's name
        slug: String,
    },
}

impl StepRequest {
    /// The step, and the slug as it was typed.
    pub fn parts(&self) -> (Step, &str) {
        match self {
            Self::Draft { slug } => (Step::Draft, slug),
            Self::Review { slug, done: false } => (Step::OpenRound, slug),
            Self::Review { slug, done: true } => (Step::CompleteRound, slug),
            Self::Submit { slug } => (Step::Submit, slug),
        }
    }
}
