//! What is known of a runner's arguments, and the reading of them.

use shared::shell::{Argument, Arguments, Invocation, Word};

use super::narrowing;
use super::run::{Reach, Run};

/// Lists are separated by spaces.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub programs: &'a str,
    /// The words that must follow, each with `|` between its spellings.
    pub subcommands: &'a str,
    /// As the first operand, these only say how to run.
    pub modes: &'a str,
    /// Set if operands name tasks and not tests.
    pub tasks: Option<Tasks>,
    /// With one of these flags, or as the first operand, no test runs.
    pub idle: &'a str,
    /// Their value chooses tests: a name, a pattern or a package.
    pub filter_flags: &'a str,
    /// Their value is an expression with `and`, `or` and `not`.
    pub expression_flags: &'a str,
    /// They choose tests without a value, such as those that failed last time.
    pub subset_flags: &'a str,
    /// They turn the filters into exclusions.
    pub invert_flags: &'a str,
    /// They reach every package from inside one.
    pub workspace_flags: &'a str,
    /// Their value is the folder to run in, or a file there.
    pub folder_flags: &'a str,
    /// They use up the next word, which is no scope.
    pub value_flags: &'a str,
    /// They use up all words until the next flag.
    pub list_flags: &'a str,
    /// Reads what follows `--`, if that is another program.
    pub forwards_to: Option<&'static Runner<'static>>,
    /// Flags that only look like a short flag with its value attached.
    pub switches: &'a str,
    /// The environment variables that it takes a scope from.
    pub variables: &'a str,
    /// Said after the examples.
    pub caveat: &'static str,
    pub manifests: &'static str,
    pub examples: &'a [&'a str],
}

#[derive(Clone, Copy)]
pub struct Tasks {
    pub runs_suite: fn(&str) -> bool,
    /// Their values are tasks too.
    pub flags: &'static str,
    /// Their value is a task to leave out.
    pub skip_flags: &'static str,
    /// Reads the words after the task, if they are its arguments and not more tasks.
    pub arguments: Option<&'static Runner<'static>>,
    /// With no task named, it runs the suite.
    pub by_default: bool,
}

impl Runner<'_> {
    pub const PLAIN: Runner<'static> = Runner {
        programs: "",
        subcommands: "",
        modes: "",
        tasks: None,
        idle: "",
        filter_flags: "",
        expression_flags: "",
        subset_flags: "",
        invert_flags: "",
        workspace_flags: "",
        folder_flags: "",
        value_flags: "",
        list_flags: "",
        forwards_to: None,
        switches: "",
        variables: "",
        caveat: "",
        manifests: "",
        examples: &[],
    };

    pub fn is_started_by(&self, program: &str) -> bool {
        self.programs.contains(program) && self.programs.split(' ').any(|name| name == program)
    }

    /// `None` if these arguments run no tests.
    pub fn read(&self, args: &[Word], invocation: &Invocation) -> Option<Run> {
        let mut reading = Reading::default();
        let mut subcommands = self.subcommands.split_whitespace().peekable();
        let mut arguments = Arguments::new(args, |flag| self.takes_value(flag))
            .with_optional_values()
            .with_switches(self.switches);
        let mut last_flag = "";
        while let Some(argument) = arguments.next() {
            let wanted = subcommands.peek().copied();
            let spells =
                |word: &str| wanted.is_some_and(|all| all.split('|').any(|one| one == word));
            let mut receiver = None;
            match argument {
                Argument::Flag { name, .. } if spells(name) => _ = subcommands.next(),
                Argument::Flag { name, value } => {
                    self.flag(name, value, &mut reading)?;
                    last_flag = if value.is_none() || self.takes_list(name) { name } else { "" };
                }
                Argument::Separator => (receiver, last_flag) = (self.forwards_to, ""),
                Argument::Operand(word) if spells(&word.text) => _ = subcommands.next(),
                // `cargo +nightly test`
                Argument::Operand(word) if word.text.starts_with('+') => {}
                Argument::Operand(_) if wanted.is_some() => return None,
                Argument::Operand(word) if self.takes_list(last_flag) => {
                    self.flag(last_flag, Some(&word.text), &mut reading)?;
                }
                Argument::Operand(word) => {
                    let follows_flag = !std::mem::take(&mut last_flag).is_empty();
                    if !(follows_flag && narrowing::is_setting(&word.text)) {
                        self.operand(word, &mut reading)?;
                    }
                    let tasks = self.tasks.filter(|_| reading.suite_is_named == Some(true));
                    receiver = tasks.and_then(|tasks| tasks.arguments);
                }
            }
            if let Some(receiver) = receiver {
                let inner = receiver.read(arguments.rest(), invocation)?;
                reading.is_subset |= inner.reach == Reach::Chosen;
                reading.run.paths.extend(inner.paths);
                break;
            }
        }
        let runs_suite =
            self.tasks.is_none_or(|tasks| reading.suite_is_named.unwrap_or(tasks.by_default));
        (subcommands.next().is_none() && runs_suite).then(|| self.conclude(reading, invocation))
    }

    fn flag(&self, name: &str, value: Option<&str>, reading: &mut Reading) -> Option<()> {
        let is_in = |flags| lists(flags, name);
        if (is_in(self.idle) || is_in("--help -h --version")) && value != Some("false") {
            return None;
        }
        reading.is_subset |= is_in(self.subset_flags);
        reading.is_inverted |= is_in(self.invert_flags);
        if is_in(self.workspace_flags) {
            reading.run.widen();
        }
        let Some(value) = value else { return Some(()) };
        reading.is_filtered |= is_in(self.filter_flags) && narrowing::filter(value);
        reading.is_filtered |= is_in(self.expression_flags) && narrowing::expression(value);
        if is_in(self.folder_flags) {
            reading.run.folder = Some(value.to_owned());
        }
        match self.tasks {
            Some(tasks) if is_in(tasks.skip_flags) && value == "test" => return None,
            Some(tasks) if is_in(tasks.flags) => {
                reading.note_task(value.split(',').any(tasks.runs_suite))
            }
            _ => {}
        }
        Some(())
    }

    fn operand(&self, word: &Word, reading: &mut Reading) -> Option<()> {
        let is_first = !std::mem::replace(&mut reading.has_operand, true);
        let is_in = |words: &str| is_first && words.split(' ').any(|known| known == word.text);
        if is_in(self.idle) && !word.text.is_empty() {
            return None;
        }
        match (narrowing::assignment(&word.text), self.tasks) {
            _ if is_in(self.modes) => {}
            (Some((name, value)), _) => reading.is_subset |= narrowing::variable(name, value),
            (None, Some(tasks)) => reading.note_task((tasks.runs_suite)(&word.text)),
            (None, None) if narrowing::path(&word.text) => reading.run.paths.push(word.clone()),
            (None, None) => {}
        }
        Some(())
    }

    fn conclude(&self, reading: Reading, invocation: &Invocation) -> Run {
        let mut run = Run {
            manifests: self.manifests,
            caveat: self.caveat,
            examples: self.examples.iter().map(|example| (*example).to_owned()).collect(),
            ..reading.run
        };
        let mut values =
            self.variables.split_whitespace().filter_map(|name| invocation.variable(name));
        let is_set_outside = values.any(|value| narrowing::arguments(&value.text));
        if reading.is_subset || reading.is_filtered && !reading.is_inverted || is_set_outside {
            run.choose();
        }
        run
    }

    fn takes_list(&self, flag: &str) -> bool {
        lists(self.list_flags, flag)
    }

    pub fn takes_value(&self, flag: &str) -> bool {
        let own = [
            self.value_flags,
            self.filter_flags,
            self.expression_flags,
            self.folder_flags,
            self.list_flags,
        ];
        let for_tasks = self.tasks.iter().flat_map(|tasks| [tasks.flags, tasks.skip_flags]);
        own.into_iter().chain(for_tasks).any(|flags| lists(flags, flag))
    }
}

/// What the arguments so far have said.
#[derive(Default)]
struct Reading {
    run: Run,
    has_operand: bool,
    /// `None` until a task is named.
    suite_is_named: Option<bool>,
    is_filtered: bool,
    is_inverted: bool,
    is_subset: bool,
}

impl Reading {
    fn note_task(&mut self, runs_suite: bool) {
        *self.suite_is_named.get_or_insert(false) |= runs_suite;
    }
}

/// Whether `flags` holds `flag`. Long flags match in any spelling, since runners take `--run` for
/// `-run` and `--max-workers` for `--maxWorkers`.
pub fn lists(flags: &str, flag: &str) -> bool {
    fn letters(flag: &str) -> impl Iterator<Item = u8> {
        flag.bytes().filter(|byte| *byte != b'-').map(|byte| byte.to_ascii_lowercase())
    }
    let mut known = flags.split_ascii_whitespace().filter(|known| known.starts_with('-'));
    known.any(|known| {
        known == flag || known.len().min(flag.len()) > 3 && letters(known).eq(letters(flag))
    })
}
