//! Programs that run a project's `test` script, or an installed runner by its name.

use std::path::Path;

use shared::config::UserRunner;
use shared::shell::{Argument, Arguments, Invocation, Word, program_name};

use super::narrowing;
use super::run::{Reach, Run};
use super::runner::lists;
use super::table::ANY_RUNNER;

/// Lists are separated by spaces.
struct Manager {
    program: &'static str,
    /// The words and flags that may stand before the script's name.
    run_words: &'static str,
    /// Without a run word, `test` is a file or a command of its own.
    needs_run_word: bool,
    /// Its own names for the `test` script.
    aliases: &'static str,
    separator: Separator,
    package_flags: &'static str,
    workspace_flags: &'static str,
    folder_flags: &'static str,
    value_flags: &'static str,
}

/// What `--` does between the script's name and its arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Separator {
    /// Without it the manager keeps the flags for itself.
    Needed,
    /// Some versions hand it on, and some runners then ignore all that follows.
    Harmful,
    Harmless,
}

const PLAIN: Manager = Manager {
    program: "",
    run_words: "",
    needs_run_word: true,
    aliases: "",
    separator: Separator::Harmless,
    package_flags: "",
    workspace_flags: "",
    folder_flags: "",
    value_flags: "",
};

#[rustfmt::skip]
static MANAGERS: &[Manager] = &[
    Manager {
        program: "npm", run_words: "run run-script rum urn", needs_run_word: false, aliases: "t tst",
        separator: Separator::Needed, package_flags: "-w --workspace", workspace_flags: "-ws --workspaces",
        folder_flags: "-C --prefix", value_flags: "--loglevel --script-shell --node-options --registry --cache --userconfig",
    },
    Manager {
        program: "pnpm", run_words: "run run-script recursive", needs_run_word: false, aliases: "t tst",
        separator: Separator::Harmful, package_flags: "-F --filter --filter-prod",
        workspace_flags: "-r -w --recursive --workspace-root recursive", folder_flags: "-C --dir --prefix",
        value_flags: "--loglevel --reporter --workspace-concurrency --resume-from --test-pattern",
    },
    Manager {
        program: "yarn", run_words: "run workspaces foreach", needs_run_word: false,
        separator: Separator::Harmful, package_flags: "workspace --include --from",
        workspace_flags: "-T --top-level workspaces", folder_flags: "--cwd", value_flags: "-j --jobs --exclude",
        ..PLAIN
    },
    Manager {
        program: "bun", run_words: "run", needs_run_word: false, package_flags: "-F --filter",
        workspace_flags: "--workspaces", folder_flags: "--cwd", value_flags: "--env-file --elide-lines --shell",
        ..PLAIN
    },
    Manager {
        program: "deno", run_words: "task", package_flags: "-f --filter", workspace_flags: "-r --recursive",
        folder_flags: "--cwd", value_flags: "-c --config", ..PLAIN
    },
    Manager { program: "node", run_words: "--run", value_flags: "-r --require --import --loader", ..PLAIN },
    Manager { program: "composer", run_words: "run run-script", needs_run_word: false, folder_flags: "-d --working-dir", ..PLAIN },
    Manager { program: "php", value_flags: "-c -d", ..PLAIN },
    Manager { program: "ruby", value_flags: "-I -r", ..PLAIN },
    Manager { program: "python", ..PLAIN },
    Manager { program: "python3", ..PLAIN },
];

pub fn run(invocation: &Invocation, users: &[UserRunner]) -> Option<Run> {
    let manager = MANAGERS.iter().find(|manager| manager.program == invocation.program)?;
    let mut own = OwnFlags::default();
    let mut has_run_word = false;
    let mut arguments =
        invocation.arguments(|flag| manager.takes_value(flag)).with_switches(NPM_SWITCHES);
    let name = loop {
        let (word, value) = match arguments.next()? {
            Argument::Flag { name, value } => (name, value),
            Argument::Separator => continue,
            Argument::Operand(word) if has(manager.package_flags, &word.text) => {
                match arguments.next()? {
                    Argument::Operand(package) => (&*word.text, Some(&*package.text)),
                    _ => return None,
                }
            }
            Argument::Operand(word) if has(manager.run_words, &word.text) => (&*word.text, None),
            Argument::Operand(word) => break &word.text,
        };
        has_run_word |= has(manager.run_words, word);
        own.note(manager, word, value)?;
    };
    let rest = arguments.rest();
    let head = &invocation.args[..invocation.args.len() - rest.len()];
    let is_script = has_run_word || !manager.needs_run_word;
    // `bun test` is the runner of that name.
    let is_own_runner = manager.program == "bun" && !has_run_word && name == "test";
    let mut run =
        if is_script && !is_own_runner && (narrowing::is_suite(name) || has(manager.aliases, name))
        {
            manager.script(head, rest, &mut own, invocation)?
        } else if manager.separator == Separator::Needed && !has_run_word {
            return None;
        } else {
            let program = Path::new(program_name(name));
            let is_javascript =
                program.extension().is_some_and(|end| end == "js" || end == "mjs" || end == "cjs");
            let program = if is_javascript { program.file_stem()? } else { program.as_os_str() };
            Run::of_program(program.to_str()?, rest, invocation, users)?
        };
    let typed = super::reason::spell(head);
    run.examples.iter_mut().for_each(|example| *example = format!("{typed} {example}"));
    run.folder = run.folder.or(own.folder);
    if own.names_package {
        run.choose();
    } else if own.reaches_workspace {
        run.widen();
    }
    Some(run)
}

/// What the manager's own flags say.
#[derive(Default)]
struct OwnFlags {
    names_package: bool,
    reaches_workspace: bool,
    folder: Option<String>,
}

impl OwnFlags {
    /// `None` if the flag makes the manager run nothing.
    fn note(&mut self, manager: &Manager, flag: &str, value: Option<&str>) -> Option<()> {
        if has(manager.package_flags, flag) {
            self.names_package |= value.is_some_and(narrowing::filter);
            self.reaches_workspace = true;
        } else if has(manager.folder_flags, flag) {
            self.folder = value.map(str::to_owned);
        }
        // `yarn workspaces foreach --since` runs the changed packages.
        self.names_package |= flag == "--since";
        self.reaches_workspace |= has(manager.workspace_flags, flag);
        (!lists("--help -h --version", flag)).then_some(())
    }
}

impl Manager {
    fn takes_value(&self, flag: &str) -> bool {
        [self.package_flags, self.folder_flags, self.value_flags]
            .iter()
            .any(|flags| has(flags, flag))
    }

    /// The run of the test script, whose name ends `head`.
    fn script(
        &self,
        head: &[Word],
        rest: &[Word],
        own: &mut OwnFlags,
        invocation: &Invocation,
    ) -> Option<Run> {
        let is_separator = |word: &Word| word.text == "--";
        let (before, after) =
            rest.split_at(rest.iter().position(is_separator).unwrap_or(rest.len()));
        let after: Vec<_> = after.iter().filter(|word| !is_separator(word)).cloned().collect();
        let read = |words: &[Word]| ANY_RUNNER.read(words, invocation);
        let (mut run, corrected) = match self.separator {
            Separator::Needed => {
                let Sorted { kept, meant, arriving } = self.sort(before, own)?;
                let run = read(&[&arriving[..], &after].concat())?;
                let flags: Vec<_> =
                    meant.iter().filter(|word| !arriving.contains(word)).cloned().collect();
                let is_dropped = read(&flags).is_none_or(|meant| meant.reach == Reach::Chosen);
                (
                    run,
                    is_dropped
                        .then(|| [head, &kept, &[Word::literal("--")], &meant, &after].concat()),
                )
            }
            Separator::Harmful | Separator::Harmless => {
                let is_dropped =
                    self.separator == Separator::Harmful && read(&after)?.names_tests();
                (
                    read(&[before, &after].concat())?,
                    is_dropped.then(|| [head, before, &after].concat()),
                )
            }
        };
        if let Some(corrected) = corrected {
            run.reach = Reach::Dropped(corrected);
        }
        if self.separator != Separator::Harmful {
            run.examples.iter_mut().for_each(|example| example.insert_str(0, "-- "));
        }
        Some(run)
    }

    /// Sorts the words between the script's name and `--`.
    fn sort(&self, words: &[Word], own: &mut OwnFlags) -> Option<Sorted> {
        let mut sorted = Sorted::default();
        let is_own = |flag: &str| {
            self.takes_value(flag) || has(self.workspace_flags, flag) || has(NPM_SWITCHES, flag)
        };
        let takes_value = |flag: &str| {
            if is_own(flag) { self.takes_value(flag) } else { ANY_RUNNER.takes_value(flag) }
        };
        let mut arguments =
            Arguments::new(words, takes_value).with_optional_values().with_switches(NPM_SWITCHES);
        let mut unread = words;
        while let Some(argument) = arguments.next() {
            let (used, rest) = unread.split_at(unread.len() - arguments.rest().len());
            unread = rest;
            match argument {
                Argument::Flag { name, value } if is_own(name) => {
                    own.note(self, name, value)?;
                    sorted.kept.extend_from_slice(used);
                }
                Argument::Flag { .. } => sorted.meant.extend_from_slice(used),
                _ => [&mut sorted.meant, &mut sorted.arriving]
                    .into_iter()
                    .for_each(|list| list.extend_from_slice(used)),
            }
        }
        Some(sorted)
    }
}

const NPM_SWITCHES: &str = "-s -q -h -ws --silent --quiet --if-present --ignore-scripts --include-workspace-root --help --version";

#[derive(Default)]
struct Sorted {
    /// The manager's own flags.
    kept: Vec<Word>,
    /// All that is meant for the runner.
    meant: Vec<Word>,
    /// The part of that which reaches it.
    arriving: Vec<Word>,
}

fn has(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == word)
}
