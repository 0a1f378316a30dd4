//! Recognises a test run, and says how much of the suite it reaches.

use shared::config::UserRunner;
use shared::shell::{Invocation, Word, program_name};

use super::runner::Runner;
use super::{managers, table};

#[derive(Debug, Default)]
pub struct Run {
    pub reach: Reach,
    /// The paths that it names. They are a scope unless they lead to the root.
    pub paths: Vec<Word>,
    /// The folder that one of its own flags sends it to.
    pub folder: Option<String>,
    /// Files besides the usual manifests that mark a package for this runner.
    pub manifests: &'static str,
    /// Scoped forms: what follows the program's name in each.
    pub examples: Vec<String>,
    pub caveat: &'static str,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub enum Reach {
    /// The package that it runs in.
    #[default]
    Package,
    /// Every package of the workspace, wherever it runs.
    Workspace,
    /// The tests that its arguments choose.
    Chosen,
    /// Its filter may never reach the runner. It would with these arguments.
    Dropped(Vec<Word>),
}

impl Run {
    /// `None` if `invocation` runs no tests.
    pub fn of(invocation: &Invocation, users: &[UserRunner]) -> Option<Self> {
        let mut run = Self::of_program(&invocation.program, &invocation.args, invocation, users)
            .or_else(|| managers::run(invocation, users))?;
        if invocation.package.as_deref().is_some_and(super::narrowing::filter) {
            run.choose();
        }
        Some(run)
    }

    /// A runner that `invocation` starts, by itself or through a package manager.
    pub fn of_program(
        program: &str,
        args: &[Word],
        invocation: &Invocation,
        users: &[UserRunner],
    ) -> Option<Self> {
        let own = users.iter().filter(|user| program_of(user) == program).find_map(|user| {
            let subcommands = user.command.split_whitespace().skip(1).collect::<Vec<_>>().join(" ");
            let example = user.example.as_deref().unwrap_or("path/to/test");
            let example = format!("{subcommands} {example}");
            let runner = Runner {
                subcommands: &subcommands,
                filter_flags: &user.filter_flags.join(" "),
                value_flags: &user.value_flags.join(" "),
                examples: &[example.trim()],
                ..Runner::PLAIN
            };
            runner.read(args, invocation)
        });
        let mut built_in = table::runners().filter(|runner| runner.is_started_by(program));
        own.or_else(|| built_in.find_map(|runner| runner.read(args, invocation)))
    }

    /// Notes that something on the command line chooses among the tests.
    pub fn choose(&mut self) {
        if !matches!(self.reach, Reach::Dropped(_)) {
            self.reach = Reach::Chosen;
        }
    }

    pub fn widen(&mut self) {
        if self.reach == Reach::Package {
            self.reach = Reach::Workspace;
        }
    }

    pub fn names_tests(&self) -> bool {
        self.reach == Reach::Chosen || !self.paths.is_empty()
    }
}

pub fn program_of(runner: &UserRunner) -> &str {
    program_name(runner.command.split_whitespace().next().unwrap_or_default())
}
