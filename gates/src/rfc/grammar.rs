//! The arguments of `rfc`, as the command and the gate both read them.

use clap::{Parser, Subcommand};

#[derive(Debug, Parser)]
#[command(name = "rfc", version, about = "Takes a design through draft, review and submit")]
pub struct Arguments {
    #[command(subcommand)]
    pub request: Request,
}

#[derive(Debug, Subcommand)]
pub enum Request {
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
    /// Show where each RFC of this work tree stands
    Status {
        /// Show only this RFC
        slug: Option<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}
