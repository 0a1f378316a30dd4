//! `gates explain`: what the gates see in a command or a final message, and what they would say.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde::Serialize;
use shared::config::{self, Setting};
use shared::event::{Call, Command, Kind, Stop};
use shared::runner::{self, Ruling};
use shared::shell::{Dialect, Directory, Invocation};
use shared::state::State;
use shared::{Context, Environment, Event, Gate, text};

use crate::GATES;
use crate::report::{self, BAD, DOUBTFUL, GOOD, PLAIN, Table, cell, styled};
use crate::sweep::{self, Ending, Judge};

#[derive(clap::Args)]
pub struct Args {
    /// The command line, in quotes. It is not run
    #[arg(required_unless_present = "stop", conflicts_with = "stop")]
    command: Vec<String>,
    /// Judge a final message instead
    #[arg(long, value_name = "MESSAGE", allow_hyphen_values = true)]
    stop: Option<String>,
    /// Read the command as PowerShell
    #[arg(long, conflicts_with = "stop")]
    powershell: bool,
    /// Judge it as a command that the agent runs in the background
    #[arg(long, conflicts_with = "stop")]
    background: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    fn event_kind(&self) -> anyhow::Result<Kind> {
        if let Some(message) = &self.stop {
            return Ok(Kind::Stop(Stop::saying(message)));
        }
        let text = match &self.command[..] {
            [line] => line.clone(),
            // The parser drops the `--` of `npm test -- cart`, and that changes the verdict.
            words if !is_as_typed(words) => anyhow::bail!("put the whole command in quotes"),
            words => words.iter().map(|word| text::shell_word(word)).collect::<Vec<_>>().join(" "),
        };
        let dialect = if self.powershell { Dialect::PowerShell } else { Dialect::Posix };
        Ok(Kind::Before(Call::Shell(Command { text, dialect, background: self.background })))
    }
}

fn is_as_typed(words: &[String]) -> bool {
    let typed: Vec<_> = std::env::args_os().collect();
    typed
        .windows(words.len())
        .any(|run| run.iter().zip(words).all(|(typed, word)| *typed == **word))
}

#[derive(Serialize)]
struct Explanation {
    invocations: Vec<Found>,
    /// Why the shell reader gave up.
    unreadable: Option<String>,
    gates: BTreeMap<&'static str, Opinion>,
    /// How a final message ends.
    classifier: Option<Ending>,
    config: Vec<Setting>,
    config_error: Option<String>,
}

#[derive(Serialize)]
struct Found {
    program: String,
    args: Vec<String>,
    /// `None` when only running the command would tell.
    directory: Option<PathBuf>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Opinion {
    /// `block` if the call or the stop would not go ahead by itself, else `pass`.
    verdict: &'static str,
    mode: String,
    culprit: Option<String>,
    /// As the agent would see it.
    reason: Option<String>,
    /// As the user would see it.
    notice: Option<String>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let event = Event::imagined(args.event_kind()?, std::env::current_dir()?);
    let environment = Environment::new(State::OnDisk);
    let context = environment.context(&event);
    let invocations = context.script().into_iter().flat_map(|script| &script.invocations);
    let folders: Vec<_> = GATES.iter().map(|gate| folder_for(gate, &event, &context)).collect();
    let opinions = GATES
        .iter()
        .zip(&folders)
        .map(|(gate, folder)| (gate.about.name, opinion(gate, folder, &context)));
    let explanation = Explanation {
        invocations: invocations.map(Found::from).collect(),
        unreadable: context.script().err().map(|unreadable| unreadable.0.clone()),
        gates: opinions.collect(),
        classifier: args.stop.as_ref().and_then(|said| sweep::ending(said, &context).ok()),
        config: settings([&event.cwd].into_iter().chain(&folders), &context),
        config_error: context.config_at(&event.cwd).err().map(|fault| fault.to_string()),
    };
    if args.json {
        report::json(&explanation)?;
    } else {
        explanation.print();
    }
    Ok(ExitCode::SUCCESS)
}

/// Where the gate's `mode` comes from: a command may act on another project than it starts in.
fn folder_for(gate: &Gate, event: &Event, context: &Context) -> PathBuf {
    let is_asked = event.command().is_some() && gate.about.listens_to(event);
    let project = is_asked.then(|| (gate.check)(event, context).ok()?.project).flatten();
    project.unwrap_or_else(|| event.cwd.clone())
}

fn settings<'a>(folders: impl Iterator<Item = &'a PathBuf>, context: &Context) -> Vec<Setting> {
    let mut seen = BTreeSet::new();
    let all = folders.flat_map(|folder| config::settings(&context.work_tree_at(folder)));
    all.filter(|it| seen.insert((it.file.clone(), it.key.clone(), it.value.clone()))).collect()
}

fn opinion(gate: &Gate, folder: &Path, context: &Context) -> Opinion {
    let Ruling { answer, culprit, .. } = runner::judge(gate, context);
    let objection = answer.blocks.iter().chain(&answer.asks).next();
    Opinion {
        verdict: if objection.is_some() { "block" } else { "pass" },
        mode: format!("{:?}", context.options_at(folder).mode(gate.about.name)).to_lowercase(),
        culprit,
        reason: objection.or(answer.for_agent.first()).cloned(),
        notice: answer.for_user.first().cloned(),
    }
}

impl From<&Invocation> for Found {
    fn from(invocation: &Invocation) -> Self {
        let traits = [
            (invocation.in_loop, "in a loop"),
            (invocation.detached, "detached"),
            (invocation.remote, "remote"),
        ];
        let traits = traits.iter().filter(|(holds, _)| *holds).map(|(_, note)| note.to_string());
        let wrappers = invocation.wrappers.iter().map(|wrapper| format!("under {wrapper}"));
        Self {
            program: invocation.program.clone(),
            args: invocation.args.iter().map(|word| word.text.clone()).collect(),
            directory: match &invocation.directory {
                Directory::At(path) if path.as_os_str().is_empty() => Some(".".into()),
                Directory::At(path) => Some(path.clone()),
                Directory::Unknown => None,
            },
            notes: traits.chain(wrappers).collect(),
        }
    }
}

impl Explanation {
    fn print(&self) {
        self.print_verdicts();
        self.print_invocations();
        self.classifier.iter().for_each(print_ending);
        self.print_config();
        for (name, opinion) in &self.gates {
            for (reader, said) in [("agent", &opinion.reason), ("user", &opinion.notice)] {
                if let Some(said) = said {
                    report::heading(format_args!("What {name} tells the {reader}"));
                    report::line(styled(PLAIN, said));
                }
            }
        }
    }

    fn print_verdicts(&self) {
        let mut table = Table::new(["gate", "verdict", "mode", "because of"]);
        for (name, Opinion { verdict, mode, culprit, .. }) in &self.gates {
            let colour = match (*verdict, culprit) {
                ("block", _) => BAD,
                (_, Some(_)) => DOUBTFUL,
                (_, None) => GOOD,
            };
            let culprit = culprit.as_deref().unwrap_or_default();
            table.row([name.into(), cell(colour, verdict), mode.into(), culprit.into()]);
        }
        table.print();
    }

    fn print_invocations(&self) {
        if let Some(cause) = &self.unreadable {
            report::heading(format_args!("The command cannot be read: {cause}"));
        }
        if self.invocations.is_empty() {
            return;
        }
        report::heading("Invocations");
        let mut table = Table::new(["program", "arguments", "directory", "notes"]);
        for Found { program, args, directory, notes } in &self.invocations {
            let args: Vec<_> = args.iter().map(|arg| text::shell_word(arg)).collect();
            let directory =
                directory.as_ref().map_or("unknown".into(), |path| path.to_string_lossy());
            table.row([
                program.into(),
                args.join(" ").into(),
                directory.into(),
                notes.join(", ").into(),
            ]);
        }
        table.print();
    }

    fn print_config(&self) {
        report::heading("Configuration");
        if let Some(error) = &self.config_error {
            report::line(styled(BAD, error));
        }
        if self.config.is_empty() {
            return report::line("Every value has its default.");
        }
        let mut table = Table::new(["key", "set by", "value"]);
        for Setting { key, value, file } in &self.config {
            table.row([key.into(), file.display().into(), value.into()]);
        }
        table.print();
    }
}

fn print_ending(Ending { label, score, sentence, decided_by }: &Ending) {
    let judge = match decided_by {
        Judge::UserPattern => "your pattern",
        Judge::Pattern => "a pattern",
        Judge::Model => "the model",
        Judge::ExternalClassifier => "your classifier",
    };
    report::heading("Classifier");
    let mut table = Table::new(["label", "score", "decided by", "sentence"]);
    table.row([label.into(), format!("{score:.2}").into(), judge.into(), sentence.into()]);
    table.print();
}
