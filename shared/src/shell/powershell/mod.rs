//! Walks PowerShell. The parser is our own: the crates that exist misread the arguments of native
//! programs (`rg x .`, `./gradlew`, a closing `&`), which are what gates judge.

mod cmdlets;
mod scanner;
mod statements;
mod tree;
mod values;

use std::rc::Rc;

use scanner::Scanner;
use tree::{Block, Part, Stage, Statement};

use super::Word;
use super::reader::{Reader, Setting, Step};

pub fn walk(reader: &mut Reader, text: &str, setting: &Setting) -> Step {
    let mut scanner = Scanner::new(text);
    let script = scanner.statements("")?;
    reader.script.comments.extend(scanner.comments.into_iter().map(str::to_owned));
    block(reader, &script, setting)
}

fn block(reader: &mut Reader, statements: &[Statement], setting: &Setting) -> Step {
    let Some((last, earlier)) = statements.split_last() else { return Ok(()) };
    let unheeded = setting.unheeded();
    earlier.iter().try_for_each(|each| statement(reader, each, &unheeded).map(drop))?;
    statement(reader, last, setting).map(drop)
}

/// Walks a statement, and returns its value if that is known.
fn statement(reader: &mut Reader, statement: &Statement, setting: &Setting) -> Step<Option<Word>> {
    reader.nested(|reader| {
        match statement {
            Statement::Pipeline(stages) => return pipeline(reader, stages, setting),
            Statement::Always(body) => block(reader, body, setting),
            Statement::Maybe(body) => reader.branch(|reader| block(reader, body, setting)),
            Statement::Loop(parts) => {
                parts.iter().try_for_each(|part| block(reader, part, &setting.looping()))
            }
            Statement::Background(job) => reader.background(|reader| block(reader, job, setting)),
            Statement::Assignment(variable, value) => {
                assign(reader, variable.as_deref(), value, setting)
            }
            Statement::Function(name, body) => {
                define(reader, name.clone(), body);
                Ok(())
            }
        }
        .map(|()| None)
    })
}

fn define(reader: &mut Reader, name: String, body: &Block) {
    let body = body.clone();
    reader.functions.insert(name, Rc::new(move |reader, setting| block(reader, &body, setting)));
}

fn assign(
    reader: &mut Reader,
    variable: Option<&str>,
    value: &Statement,
    setting: &Setting,
) -> Step {
    // A script block in a variable is a function that `& $name` calls.
    if let (Some(variable), Statement::Pipeline(stages)) = (variable, value)
        && let [Stage::Expression(parts)] = &stages[..]
        && let [Part::ScriptBlock(body, _)] = &parts[..]
    {
        define(reader, variable.to_lowercase(), body);
        return Ok(());
    }
    let latest_job = reader.jobs.latest();
    let value = statement(reader, value, &setting.captured())?;
    let new_job = Some(reader.jobs.latest()).filter(|job| *job != latest_job);
    let Some(variable) = variable else { return Ok(()) };
    // `$a += 1` and `$a.b = 1` change `$a` in ways that are not followed.
    let (whole, change) =
        variable.split_at(variable.find([' ', '+', '-', '.', '?']).unwrap_or(variable.len()));
    match new_job.or(value).filter(|_| change.is_empty()) {
        Some(value) => reader.state.set(&variable_name(whole), value),
        None => reader.state.forget(&variable_name(whole)),
    }
    Ok(())
}

/// `NAME` for `$env:NAME`, and `name` for `$Name` and `${name}`.
fn variable_name(typed: &str) -> String {
    let name = typed.trim_matches(['$', '{', '}']);
    match name.split_once(':') {
        Some((drive, name)) if drive.eq_ignore_ascii_case("env") => name.to_owned(),
        Some((_, name)) => name.to_lowercase(),
        None => name.to_lowercase(),
    }
}

fn pipeline(reader: &mut Reader, stages: &[Stage], outer: &Setting) -> Step<Option<Word>> {
    let mut output = None;
    for (index, stage) in stages.iter().enumerate() {
        let mut setting = outer.clone();
        setting.output_captured |= index + 1 < stages.len();
        if index > 0 {
            setting.input = output.map(Rc::new);
        }
        output = match stage {
            Stage::Expression(parts) => Some(expression(reader, parts, &setting)?),
            Stage::Command(command) => {
                setting.output_captured |= command.is_redirected;
                reader.output = None;
                cmdlets::run(reader, command, &setting)?;
                reader.output.take()
            }
        };
    }
    Ok(output)
}

/// Walks an expression, the script blocks in it too, and returns its value.
fn expression(reader: &mut Reader, parts: &[Part], setting: &Setting) -> Step<Word> {
    let mut value = Word::default();
    let mut member = "";
    for part in parts {
        let calls = |name: &str| {
            member
                .get(member.len().saturating_sub(name.len())..)
                .is_some_and(|end| end.eq_ignore_ascii_case(name))
        };
        let looping = (calls(".foreach") || calls(".where")).then(|| setting.looping());
        let setting = looping.as_ref().unwrap_or(setting);
        match part {
            Part::ScriptBlock(body, _) => block(reader, body, setting)?,
            // `[Threading.Thread]::Sleep(500)`
            Part::Group(_, typed) if calls("::sleep") => {
                reader.record("start-sleep", &[], &format!("[Thread]::Sleep{typed}"), setting)?;
            }
            _ => {}
        }
        value.append(&expand(reader, part, setting)?);
        member = if let Part::Unknown(typed) = part { typed } else { "" };
    }
    Ok(value)
}

/// The text of one part. Walks the commands in it, but not a script block, which is only a value.
fn expand(reader: &mut Reader, part: &Part, setting: &Setting) -> Step<Word> {
    let word = match part {
        Part::Text(text) => Word::literal(text),
        Part::Unknown(typed) | Part::ScriptBlock(_, typed) => Word::unknown(typed),
        Part::Variable(typed) => match variable_name(typed).as_str() {
            "home" | "HOME" | "USERPROFILE" => reader.home(setting),
            name => reader.state.get(name).cloned(),
        }
        .unwrap_or_else(|| Word::unknown(typed)),
        Part::Group(body, typed) => {
            block(reader, body, &Setting { input: None, ..setting.captured() })?;
            Word::unknown(typed)
        }
    };
    reader.spend(size_of::<Word>() + word.text.len())?;
    Ok(word)
}
