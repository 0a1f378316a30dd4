//! With a broken configuration no rule can be trusted, so only what helps to mend it gets through.

use std::path::Path;

use shared::config::PROJECT_FILE;
use shared::event::{Call, Kind};
use shared::shell::Invocation;
use shared::{Context, Event, Fault, Outcome, Verdict};

use crate::target::words::Words;

const FILES: [&str; 2] = [PROJECT_FILE, "gates/config.toml"];
/// These pass when they are given the file.
const EDITORS: &str = "awk chmod code cp dos2unix ed ex iconv mv nano node perl python python3 rm sd \
    sed taplo tee touch truncate unlink vi vim Set-Content Add-Content Remove-Item";
/// These change nothing but through a redirection, and pass on a line that names the file.
const VIEWERS: &str = "bat cat cut diff echo file grep head hexdump less ls more nl od printf rg stat \
    tail tr wc xxd Get-Content Select-String";
/// These only steer, and pass beside anything else that does.
const GLUE: &str = "cd pushd popd pwd true : cat echo grep head sort tail wc";
const GIT_INSPECTS_OR_UNDOES: &str = "blame cat-file check-ignore checkout describe diff grep log \
    ls-files ls-tree reflog reset restore rev-list rev-parse revert shortlog show stash status switch";

pub fn judge(event: &Event, context: &Context, fault: &Fault) -> Outcome {
    let is_config = |path: &Path| FILES.iter().any(|file| path.ends_with(file));
    match &event.kind {
        Kind::After(..) => Outcome::pass(),
        Kind::Before(Call::Edit(paths)) if paths.iter().all(|path| is_config(path)) => {
            Outcome::pass()
        }
        Kind::Before(Call::Shell(command)) if helps(&command.text, context) => Outcome::pass(),
        Kind::Before(Call::Shell(_) | Call::PullRequestTool(_)) => Outcome::block(
            fault.to_string(),
            format!("The configuration is broken, so no rule can be checked ({fault})."),
            "Mend that file first. Reading or editing it still works, and so do git commands that \
             inspect or undo, such as `git diff` and `git restore`. If it is not yours to mend, tell \
             the user.",
        ),
        _ => {
            Verdict::Notify(format!("The configuration is broken, so no rule was checked. {fault}"))
                .into()
        }
    }
}

fn helps(line: &str, context: &Context) -> bool {
    let Ok(script) = context.script() else { return false };
    let names_file = |text: &str| FILES.iter().any(|file| text.contains(file));
    let only_in_comment = script.comments.iter().any(|comment| names_file(comment));
    let is_about_file = names_file(line) && !only_in_comment;
    let is_in = |list: &str, one: &Invocation| list.split(' ').any(|name| name == one.program);
    let mends = |one: &Invocation| {
        let given =
            one.args.iter().map(|word| &word.text).chain(&one.input).any(|text| names_file(text));
        inspects_or_undoes(one)
            || is_in(EDITORS, one) && given
            || is_in(VIEWERS, one) && (given || is_about_file)
    };
    // `cat -n .gates.toml | sed -n 3p`
    let steers = |one: &Invocation| {
        is_in(GLUE, one)
            || one.program == "sed" && one.args.first().is_some_and(|flag| flag.text == "-n")
    };
    let all = &script.invocations;
    (is_about_file || all.iter().any(mends)) && all.iter().all(|one| mends(one) || steers(one))
}

fn inspects_or_undoes(one: &Invocation) -> bool {
    let words = Words::of(one);
    match (one.program.as_str(), words.subcommand()) {
        ("gates", "status" | "test" | "explain") | ("hooks-install", "doctor") => true,
        ("git", "branch" | "remote" | "tag") => words.operands.len() == 1,
        ("git", "worktree") => words.operand(1).is_some_and(|verb| verb.text == "list"),
        ("git", subcommand) => {
            words.has("--abort") || GIT_INSPECTS_OR_UNDOES.split(' ').any(|name| name == subcommand)
        }
        _ => false,
    }
}
