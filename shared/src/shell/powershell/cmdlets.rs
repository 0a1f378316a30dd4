//! Runs one PowerShell command: a cmdlet with a meaning for gates, a function or a program.

use super::tree::{Block, Command, Part};
use super::{block, expand};
use crate::shell::reader::{Reader, Setting, Step};
use crate::shell::state::State;
use crate::shell::{Dialect, Word, program_name};

/// Each name that gates see, and its other spellings. Where bash has a twin, that is the name.
const ALIASES: &[(&str, &[&str])] = &[
    ("cd", &["set-location", "sl", "chdir"]),
    ("echo", &["write-output", "write"]),
    ("foreach-object", &["%", "foreach"]),
    ("invoke-command", &["icm"]),
    ("invoke-expression", &["iex"]),
    ("popd", &["pop-location"]),
    ("pushd", &["push-location"]),
    ("receive-job", &["rcjb"]),
    ("start-job", &["sajb", "start-threadjob"]),
    ("start-sleep", &["sleep"]),
    ("stop-job", &["spjb", "remove-job", "rjb"]),
    ("wait-job", &["wjb"]),
    ("where-object", &["?", "where"]),
];

pub fn run(reader: &mut Reader, command: &Command, setting: &Setting) -> Step {
    for part in command.targets.iter().flatten() {
        expand(reader, part, setting)?;
    }
    let mut words = Vec::new();
    let mut blocks = Vec::new();
    for parts in &command.words {
        let mut word = Word::default();
        for part in parts {
            word.append(&expand(reader, part, setting)?);
            if let Part::ScriptBlock(body, _) = part {
                blocks.push(body);
            }
        }
        words.push(word);
    }
    let Some((first, args)) = words.split_first_mut() else { return Ok(()) };
    if first.dynamic && first.text.starts_with('{') {
        return run_blocks(reader, &blocks, &[], setting);
    }
    let typed = first.text.to_lowercase();
    if let Some(called) = reader.call(&typed, args, setting) {
        return called.and_then(|()| run_blocks(reader, &blocks, &[], setting));
    }
    let name = program_name(&typed);
    let name =
        ALIASES.iter().find(|(_, others)| others.contains(&name)).map_or(name, |(main, _)| main);
    first.text = name.to_owned();
    if matches!(name, "cd" | "pushd") {
        args.iter_mut().for_each(|arg| *arg = as_path(reader, arg, setting));
    }
    reader.launch(&words, &command.text, setting)?;
    follow_cmdlet(reader, name, &words[1..], &blocks, setting)
}

fn follow_cmdlet(
    reader: &mut Reader,
    name: &str,
    args: &[Word],
    blocks: &[&Block],
    setting: &Setting,
) -> Step {
    let has = |parameter: &str| args.iter().any(|arg| arg.text.eq_ignore_ascii_case(parameter));
    let jobs =
        || -> Vec<_> { args.iter().filter(|arg| arg.text.starts_with('%')).cloned().collect() };
    let walk = |reader: &mut Reader| match name {
        "foreach-object" | "where-object" => run_blocks(reader, blocks, args, &setting.looping()),
        "invoke-command" if has("-ComputerName") || has("-HostName") || has("-Session") => reader
            .subshell(|reader| {
                reader.state = State::elsewhere();
                run_blocks(reader, blocks, args, &Setting { remote: true, ..setting.behind(name) })
            }),
        "invoke-command" | "start-job" => run_blocks(reader, blocks, args, setting),
        _ => run_blocks(reader, blocks, &[], setting),
    };
    match name {
        "wait-job" => reader.jobs.wait(&jobs(), &mut reader.script.invocations),
        "receive-job" if has("-Wait") => reader.jobs.wait(&jobs(), &mut reader.script.invocations),
        "stop-job" => reader.jobs.release(&jobs()),
        "invoke-expression" => {
            let piped = setting.input.as_deref();
            if let Some(script) = args.last().or(piped) {
                let setting = Setting { input: None, ..setting.behind(name) };
                reader.evaluate(&script.text, Dialect::PowerShell, &setting)?;
            }
        }
        _ if name == "start-job" || has("-AsJob") => reader.background(walk)?,
        _ => walk(reader)?,
    }
    Ok(())
}

/// Walks script blocks: those typed in place, and those in the variables among `args`.
fn run_blocks(reader: &mut Reader, blocks: &[&Block], args: &[Word], outer: &Setting) -> Step {
    let setting = Setting { input: None, ..outer.clone() };
    blocks.iter().try_for_each(|body| block(reader, body, &setting))?;
    let mut variables = args.iter().filter(|arg| arg.dynamic && arg.text.starts_with('$'));
    variables.try_for_each(|variable| {
        reader.call(&variable.text.to_lowercase(), &[], &setting).unwrap_or(Ok(()))
    })
}

/// PowerShell takes either slash on every system, and expands `~` itself.
fn as_path(reader: &Reader, word: &Word, setting: &Setting) -> Word {
    let text = word.text.replace('\\', "/");
    match text.strip_prefix('~').zip(reader.home(setting)) {
        Some((rest, home)) => Word { text: home.text + rest, ..*word },
        None => Word { text, ..*word },
    }
}
