//! The questions: agents, scope, a look at the history, gates. Flags answer them in advance.

use std::{io, process};

use anyhow::{Context, Result};
use dialoguer::console::{Term, truncate_str};
use dialoguer::theme::ColorfulTheme;
use dialoguer::{Confirm, MultiSelect, Select};
use hook_gates::report::{self, Table};
use hook_gates::{history, pr_guidance};
use shared::gate::Description;
use shared::{VERSION, WorkTree};

use crate::cli::Install;
use crate::layout::{CLAUDE, LAYOUTS, Layout};
use crate::programs::Programs;
use crate::settings::Settings;
use crate::target::{Scope, Target};
use crate::{advice, binaries, commands, doctor};

pub fn run(mut request: Install, project: &WorkTree) -> Result<()> {
    report::heading(format_args!("hook-gates {VERSION}"));
    report::line("Nothing is written until you have seen the changes. Esc cancels.\n");
    let selection = &mut request.selection;
    if selection.host.is_empty() {
        let needs_claude = request.vendor || selection.scope == Some(Scope::Local);
        selection.host = if needs_claude { vec![&CLAUDE] } else { ask_hosts(project)? };
    }
    let hosts = selection.host.clone();
    let scope = match selection.scope {
        Some(scope) => scope,
        None if request.vendor => Scope::Project,
        None => ask_scope(&hosts, project)?,
    };
    selection.scope = Some(scope);

    let mut present = Programs::default();
    for layout in &hosts {
        present = present.with(&Settings::read(&Target::new(layout, scope, project)?)?.programs());
    }
    let mut unticked = Programs::default();
    let chosen = match selection.programs() {
        Some(named) => named,
        None => {
            offer_replay(project)?;
            let chosen = ask_gates(&present)?;
            unticked = present.without(&chosen);
            chosen
        }
    };
    if chosen.has(pr_guidance::GATE.about.name) && !request.starter {
        request.starter = offer_starter(project)?;
    }
    selection.gates = vec![chosen];

    report::line("");
    if commands::install(&request, &unticked, project)? {
        report::heading("Checking the setup, as `hooks-install doctor` does");
        doctor::run(&hosts, project)?;
    }
    Ok(())
}

/// Asks only if an agent other than Claude Code is on this machine.
fn ask_hosts(project: &WorkTree) -> Result<Vec<&'static Layout>> {
    let is_here = |layout: &&'static Layout| {
        binaries::on_path(layout.name).is_some()
            || Target::new(layout, Scope::User, project).is_ok_and(|target| target.folder.is_dir())
    };
    let found: Vec<_> = LAYOUTS.into_iter().filter(is_here).collect();
    if found.iter().all(|layout| *layout == &CLAUDE) {
        return Ok(vec![&CLAUDE]);
    }
    let items: Vec<_> = found.iter().map(|layout| (layout.host.name().to_owned(), true)).collect();
    Ok(tick("Which agents?", &items, true)?.into_iter().map(|index| found[index]).collect())
}

fn ask_scope(hosts: &[&'static Layout], project: &WorkTree) -> Result<Scope> {
    let mut scopes = vec![
        (Scope::User, "you, in every project"),
        (Scope::Project, "everyone in this project, through a checked-in file"),
        (Scope::Local, "you, in this project"),
    ];
    scopes.retain(|(scope, _)| {
        hosts.iter().all(|layout| Target::new(layout, *scope, project).is_ok())
    });
    let items = scopes.iter().map(|(scope, whose)| fitted(&format!("{scope:9}{whose}")));
    let theme = theme();
    let question = Select::with_theme(&theme).with_prompt("For whom?").items(items).default(0);
    Ok(scopes[answer(question.interact_opt())?].0)
}

fn offer_replay(project: &WorkTree) -> Result<()> {
    if !confirm("See what the gates would have stopped here in the last 30 days?")? {
        return Ok(());
    }
    let blocks = history::recent_blocks(&project.root);
    if blocks.values().all(|&count| count == 0) {
        report::line("  Nothing, or this project has no conversations from that time.\n");
        return Ok(());
    }
    let mut table = Table::new(["gate", "would have stopped"]);
    for (name, count) in blocks.into_iter().filter(|(_, count)| *count > 0) {
        table.row([name.into(), count.into()]);
    }
    table.print();
    report::line("`gates replay` shows examples.\n");
    Ok(())
}

fn ask_gates(present: &Programs) -> Result<Programs> {
    let ticked = if present.is_empty() { &Programs::suggested() } else { present };
    let all: Vec<_> = hook_gates::hook_programs().collect();
    let (rows, columns) = Term::stderr().size();
    // Where the purposes would be cut, each gets a line of its own, if there is room for that.
    let stacked = columns < 120 && usize::from(rows) > 2 * all.len() + 2;
    let gap = if stacked { "\n    " } else { "  " };
    let item =
        |one: &&Description| (format!("{:25}{gap}{}", one.name, one.purpose), ticked.has(one.name));
    let items: Vec<_> = all.iter().map(item).collect();
    let chosen = tick("Which gates?", &items, present.is_empty())?;
    Ok(chosen.into_iter().map(|index| all[index]).collect())
}

fn offer_starter(project: &WorkTree) -> Result<bool> {
    let missing = advice::missing_guidelines(project).filter(|_| project.is_git());
    match missing.filter(|name| name == pr_guidance::DEFAULT_DOCUMENT) {
        Some(name) => confirm(&format!("This project has no {name}. Write a starter?")),
        None => Ok(false),
    }
}

/// The positions of the ticked items.
fn tick(question: &str, items: &[(String, bool)], needs_one: bool) -> Result<Vec<usize>> {
    let theme = theme();
    loop {
        let list = MultiSelect::with_theme(&theme)
            .with_prompt(format!("{question} Space ticks, Enter goes on"))
            .items_checked(items.iter().map(|(line, ticked)| (fitted(line), *ticked)))
            .report(false);
        let ticked = answer(list.interact_opt())?;
        if needs_one && ticked.is_empty() {
            report::line("Tick at least one with Space.");
            continue;
        }
        let names: Vec<_> = ticked
            .iter()
            .filter_map(|&index| items[index].0.split("  ").next())
            .map(str::trim)
            .collect();
        report::line(format_args!(
            "{} {question} {}",
            report::styled(report::GOOD, "✔"),
            names.join(", ")
        ));
        return Ok(ticked);
    }
}

pub fn confirm(question: &str) -> Result<bool> {
    let theme = theme();
    // Without the wait, the Enter after a "y" would answer the next question.
    let prompt = Confirm::with_theme(&theme).wait_for_newline(true).with_prompt(question);
    answer(prompt.default(true).interact_opt())
}

/// Esc gives no answer, and Ctrl-C an interrupted read.
fn answer<T>(given: dialoguer::Result<Option<T>>) -> Result<T> {
    let given = match given.map_err(io::Error::from) {
        Err(error) if error.kind() == io::ErrorKind::Interrupted => None,
        other => other?,
    };
    given.context("cancelled; nothing was changed")
}

/// A line that wraps spoils the redrawing of a list.
fn fitted(item: &str) -> String {
    // The list counts bytes: two for the mark, and two more for the ellipsis.
    let width = usize::from(Term::stderr().size().1).saturating_sub(4);
    item.lines().map(|line| truncate_str(line, width, "…")).collect::<Vec<_>>().join("\n")
}

fn theme() -> ColorfulTheme {
    // A prompt hides the cursor, and Ctrl-C would leave it so. Only the first handler is taken.
    let _ = ctrlc::set_handler(|| {
        let terminal = Term::stderr();
        let _ = terminal.show_cursor().and_then(|()| terminal.write_line(""));
        process::exit(130);
    });
    ColorfulTheme::default()
}
