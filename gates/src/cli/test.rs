//! `gates test`: the cases of the built-in gates and of the user's rules, under this configuration.

use std::collections::BTreeMap;
use std::iter;
use std::path::Path;
use std::process::ExitCode;

use serde::Serialize;
use shared::config::{Config, Mode};
use shared::event::{Call, Kind};
use shared::shell::Dialect;
use shared::state::State;
use shared::{Context, Environment, Event, Gate, WorkTree, runner, text};

use crate::cases::{self, Case};
use crate::report::{self, BAD, GOOD, QUIET, styled};
use crate::{GATES, workflow};

const BUILT_IN: &str = "Built-in gates";
const RULES: &str = "Your rules";
const FAILURES: &str = "Failures";

#[derive(clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Report {
    gates: BTreeMap<&'static str, Vec<Line>>,
    passed: usize,
    failed: usize,
    skipped: usize,
}

#[derive(Serialize)]
struct Line {
    /// The user's rule that it belongs to.
    rule: Option<String>,
    /// `block` or `pass`; none for a flaw of the rule itself.
    must: Option<&'static str>,
    text: String,
    /// How a command is run, if not in the foreground of a POSIX shell.
    run_in: Option<&'static str>,
    #[serde(flatten)]
    result: Finding,
}

#[derive(Serialize)]
#[serde(tag = "result", content = "why", rename_all = "lowercase")]
enum Finding {
    Passed,
    Failed(String),
    Skipped(String),
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    super::here(|context: &Context, tree: &WorkTree| {
        let config = context.config_at(&tree.root)?;
        let mut report = Report::default();
        let bench = Bench::new(&tree.root);
        for gate in GATES {
            for case in cases::of(gate)? {
                let result = match config.mode(gate.about.name) {
                    Mode::Off => Finding::Skipped("the gate is off".into()),
                    _ => bench.run(gate, &case),
                };
                let must = Some(verdict(case.must_block));
                let run_in = run_in(&case.kind);
                report.add(gate, Line { rule: None, must, text: case.text, run_in, result });
            }
        }
        rule_lines(&config).for_each(|line| report.add(&workflow::GATE, line));
        if args.json {
            report::json(&report)?;
        } else {
            report.print();
        }
        Ok(if report.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    })
}

fn verdict(blocks: bool) -> &'static str {
    if blocks { "block" } else { "pass" }
}

fn run_in(kind: &Kind) -> Option<&'static str> {
    let Kind::Before(Call::Shell(command)) = kind else { return None };
    let dialect = matches!(command.dialect, Dialect::PowerShell).then_some("PowerShell");
    dialect.or(command.background.then_some("background"))
}

/// The project as configured, and with less and less of its configuration, to tell why a case
/// came out otherwise.
struct Bench<'a> {
    root: &'a Path,
    configured: Environment,
    wrappers_only: Environment,
    defaults: Environment,
}

impl<'a> Bench<'a> {
    fn new(root: &'a Path) -> Self {
        let blank = || Environment::new(State::Blank);
        let wrappers_only = blank().amending_config(|config| {
            *config =
                Config { wrappers: std::mem::take(&mut config.wrappers), ..Config::default() };
        });
        let defaults = blank().amending_config(|config| *config = Config::default());
        Self { root, configured: blank(), wrappers_only, defaults }
    }

    fn run(&self, gate: &Gate, case: &Case) -> Finding {
        let event = Event::imagined(case.kind.clone(), self.root);
        let holds = |environment: &Environment| {
            runner::judge(gate, &environment.context(&event)).culprit.is_some() == case.must_block
        };
        if holds(&self.configured) {
            Finding::Passed
        } else if !holds(&self.defaults) {
            Finding::Skipped("it needs a main checkout of git with docs/pull-requests.md".into())
        } else if !holds(&self.wrappers_only) {
            Finding::Failed("your [[wrappers]] change its verdict".into())
        } else if case.must_block {
            Finding::Skipped(format!("your [{}] options allow it", gate.about.name))
        } else {
            Finding::Failed("your configuration blocks it".into())
        }
    }
}

fn rule_lines(config: &Config) -> impl Iterator<Item = Line> {
    let cases = config.rules.iter().flat_map(|rule| {
        workflow::run_cases(rule, config).into_iter().map(|case| Line {
            rule: Some(rule.name.clone()),
            must: Some(verdict(case.must_block)),
            text: case.text,
            run_in: None,
            result: match case.blocks {
                Ok(blocks) if blocks == case.must_block => Finding::Passed,
                Ok(true) => Finding::Failed("it sets the rule off".into()),
                Ok(false) => Finding::Failed("it does not set the rule off".into()),
                Err(cause) => Finding::Failed(cause),
            },
        })
    });
    let flaws = workflow::flaws(config).into_iter().map(|flaw| Line {
        rule: Some(flaw.rule),
        must: None,
        text: String::new(),
        run_in: None,
        result: Finding::Failed(flaw.cause),
    });
    cases.chain(flaws)
}

impl Report {
    fn add(&mut self, gate: &Gate, line: Line) {
        *match line.result {
            Finding::Passed => &mut self.passed,
            Finding::Failed(_) => &mut self.failed,
            Finding::Skipped(_) => &mut self.skipped,
        } += 1;
        self.gates.entry(gate.about.name).or_default().push(line);
    }

    /// What the user has written or must mend comes last, where it is seen.
    fn print(&self) {
        for section in [BUILT_IN, RULES, FAILURES] {
            let all = self.gates.iter().flat_map(|(gate, lines)| iter::repeat(gate).zip(lines));
            let mut lines = all.filter(|(_, line)| line.section() == section).peekable();
            if lines.peek().is_some() {
                report::heading(section);
            }
            lines.for_each(|(gate, line)| line.print(gate));
        }
        let Self { passed, failed, skipped, .. } = self;
        report::heading(format_args!("{passed} passed, {failed} failed, {skipped} skipped"));
    }
}

impl Line {
    fn section(&self) -> &'static str {
        match (&self.result, &self.rule) {
            (Finding::Failed(_), _) => FAILURES,
            (_, Some(_)) => RULES,
            (_, None) => BUILT_IN,
        }
    }

    fn print(&self, gate: &str) {
        let Self { rule, must, text, run_in, result } = self;
        let (mark, why) = match result {
            Finding::Passed => (styled(GOOD, "ok  "), None),
            Finding::Failed(why) => (styled(BAD, "FAIL"), Some(why)),
            Finding::Skipped(why) => (styled(QUIET, "skip"), Some(why)),
        };
        let owner = text::excerpt(rule.as_deref().unwrap_or(gate), 60);
        let case = must.map(|must| format!(" must {must:5}  {}", text::excerpt(text, 80)));
        let run_in = run_in.map(|how| styled(QUIET, format_args!(" [{how}]")));
        let why = why.map(|why| format!(" ({})", text::excerpt(why, 300)));
        let rest: String = [case, run_in, why].into_iter().flatten().collect();
        report::line(format_args!("{mark} {owner:26}{rest}"));
    }
}
