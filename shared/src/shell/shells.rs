//! The options of shells, which say where each finds its script.

use super::{Dialect, Word};

const POSIX_SHELLS: &[&str] = &["sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "$SHELL"];
const POWERSHELL_VALUE_OPTIONS: &[&str] = &[
    "-ep",
    "-ex",
    "-executionpolicy",
    "-w",
    "-windowstyle",
    "-inputformat",
    "-outputformat",
    "-version",
    "-configurationname",
    "-settingsfile",
    "-wd",
    "-workingdirectory",
];

/// Where a shell finds its commands.
pub enum Commands<'a> {
    /// In this text, with these as `$1` and on.
    Inline(String, &'a [Word]),
    /// In a file, which is the first of these words.
    File(&'a [Word]),
    Input,
}

/// `None` if `program` is no shell, or is started so that it runs nothing we can read.
pub fn commands_of<'a>(program: &str, args: &'a [Word]) -> Option<(Dialect, Commands<'a>)> {
    match program {
        "pwsh" | "powershell" => Some((Dialect::PowerShell, powershell(program, args)?)),
        // Close enough for a line of programs, `&&` and `|`, and backslashes stay as they are.
        "cmd" => Some((Dialect::PowerShell, cmd(args)?)),
        _ if POSIX_SHELLS.contains(&program) => Some((Dialect::Posix, posix(args)?)),
        _ => None,
    }
}

fn posix(mut args: &[Word]) -> Option<Commands<'_>> {
    let mut letters = String::new();
    while let [option, rest @ ..] = args
        && option.text.starts_with(['-', '+'])
    {
        let takes_value = if option.text.starts_with("--") {
            matches!(&*option.text, "--rcfile" | "--init-file")
        } else {
            letters.push_str(&option.text);
            option.text.ends_with(['o', 'O'])
        };
        args = rest.get(usize::from(takes_value)..).unwrap_or_default();
    }
    Some(match args {
        _ if letters.contains('n') => return None,
        [script, rest @ ..] if letters.contains('c') => {
            Commands::Inline(script.text.clone(), rest.get(1..).unwrap_or_default())
        }
        [file, ..] if !letters.contains('s') && file.text != "/dev/stdin" => Commands::File(args),
        _ => Commands::Input,
    })
}

fn powershell<'a>(program: &str, mut args: &'a [Word]) -> Option<Commands<'a>> {
    // Where no option says, `pwsh` takes a file and Windows PowerShell a command.
    let mut is_file = program == "pwsh";
    while let [option, rest @ ..] = args
        && option.text.len() > 1
        && option.text.starts_with('-')
    {
        let option = option.text.to_lowercase();
        args = rest;
        if POWERSHELL_VALUE_OPTIONS.contains(&&*option) {
            args = args.get(1..)?;
        } else if "-encodedcommand".starts_with(&option) {
            return None;
        } else if "-command".starts_with(&option) || "-file".starts_with(&option) {
            is_file = option.starts_with("-f");
            break;
        }
    }
    Some(match args {
        [] => Commands::Input,
        [only] if only.text == "-" => Commands::Input,
        // A script block, which has been walked where it stands.
        [only] if only.dynamic && only.text.starts_with('{') => return None,
        _ if is_file => Commands::File(args),
        _ => Commands::Inline(Word::joined(args).text, &[]),
    })
}

fn cmd(args: &[Word]) -> Option<Commands<'_>> {
    // Git Bash needs the slash doubled.
    let runs = |word: &Word| matches!(&*word.text, "/c" | "/C" | "//c" | "//C" | "/k" | "/K");
    let line = &args[args.iter().position(runs)? + 1..];
    Some(Commands::Inline(Word::joined(line).text, &[]))
}
