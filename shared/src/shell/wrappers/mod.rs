//! Programs that start another program.

mod table;

use std::borrow::Cow;

use serde::Deserialize;
use shuck_ast::is_shell_variable_name;

use super::{Argument, Arguments, Word};

/// A `[[wrappers]]` entry of the configuration.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UserWrapper {
    /// Its words, such as `"doppler run"`.
    pub command: String,
    /// Its flags that use up the next word.
    #[serde(default)]
    pub value_flags: Vec<String>,
    /// How many operands of its own come before the wrapped command.
    #[serde(default)]
    pub operands: usize,
}

/// How one wrapper's own arguments are told from the command that it starts. Lists of flags are
/// separated by spaces.
#[derive(Clone, Copy)]
pub struct Wrapper<'a> {
    /// Its words. `|` separates spellings of a word after the first.
    pub command: &'a str,
    value_flags: &'a str,
    user_value_flags: &'a [String],
    /// How many operands of its own come before the wrapped command.
    operands: usize,
    /// If there are any, the wrapped command starts only after one of these.
    command_flags: &'a str,
    /// Their value is a shell script.
    script_flags: &'a str,
    directory_flags: &'a str,
    /// Their value is a package of the workspace.
    package_flags: &'a str,
    detach_flags: &'a str,
    /// With one of these it starts nothing.
    idle_flags: &'a str,
    /// Their value stands for each item of the input. Without one, the items are appended.
    placeholder_flags: &'a str,
    /// It joins the words and hands them to a shell.
    joins: bool,
    /// With no command it starts a shell, which reads the input.
    opens_shell: bool,
    /// The program may be named with a version: `jest@29`.
    versioned: bool,
    detaches: bool,
    pub repeats: bool,
    pub remote: bool,
}

/// One use of a wrapper.
pub struct Wrapped<'a> {
    pub wrapper: Wrapper<'a>,
    pub payload: Payload<'a>,
    pub directory: Option<Word>,
    pub variables: Vec<(&'a str, Word)>,
    pub package: Option<&'a str>,
    pub detached: bool,
}

pub enum Payload<'a> {
    Command(Cow<'a, [Word]>),
    Script(String),
    /// A shell that reads the input.
    Input,
}

/// What `program` starts, if it is a wrapper and these arguments make it start something.
pub fn unwrap<'a>(
    program: &str,
    args: &'a [Word],
    users: &'a [UserWrapper],
) -> Option<Wrapped<'a>> {
    let name = if is_python(program) { "python" } else { program };
    let is_named = |wrapper: &Wrapper| {
        wrapper
            .command
            .strip_prefix(name)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    };
    let users = users.iter().map(|user| Wrapper {
        user_value_flags: &user.value_flags,
        operands: user.operands,
        ..table::wrapper(&user.command, "")
    });
    let built_in = table::WRAPPERS.iter().filter(|wrapper| is_named(wrapper)).copied();
    users.filter(is_named).chain(built_in).find_map(|wrapper| wrapper.read(args))
}

fn is_python(program: &str) -> bool {
    let unversioned =
        program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    matches!(unversioned, "python" | "pypy" | "py")
}

impl<'a> Wrapper<'a> {
    /// It runs inside the shell, so a `cd` behind it lasts.
    pub fn is_builtin(&self) -> bool {
        matches!(self.command, "command" | "builtin" | "noglob" | "nocorrect")
    }

    fn read(self, args: &'a [Word]) -> Option<Wrapped<'a>> {
        let mut subcommands = self.command.split_whitespace().skip(1).peekable();
        let mut own_operands = self.operands;
        let mut placeholder = None;
        let mut wrapped = Wrapped {
            wrapper: self,
            payload: Payload::Input,
            directory: None,
            variables: Vec::new(),
            package: None,
            detached: self.detaches,
        };
        let mut arguments = Arguments::new(args, |flag| flag != "--" && self.takes_value(flag));
        while let Some(argument) = arguments.next() {
            let from_here = &args[args.len() - arguments.rest().len() - 1..];
            let dynamic = from_here[0].dynamic;
            let is_named = subcommands.peek().is_none();
            let payload = match argument {
                Argument::Separator if is_named && lists(self.command_flags, "--") => {
                    self.payload(arguments.rest(), placeholder)
                }
                Argument::Separator => continue,
                Argument::Flag { name: "--help" | "--version", .. } => return None,
                Argument::Flag { name, .. } if lists(self.idle_flags, name) => return None,
                Argument::Flag { name, value: Some(value) }
                    if is_named && lists(self.command_flags, name) =>
                {
                    let program = Word { text: value.to_owned(), dynamic };
                    Payload::Command([&[program], arguments.rest()].concat().into())
                }
                Argument::Flag { name, value: Some(value) }
                    if is_named && lists(self.script_flags, name) =>
                {
                    Payload::Script(value.to_owned())
                }
                Argument::Flag { name, value } => {
                    wrapped.detached |= lists(self.detach_flags, name);
                    if lists(self.directory_flags, name) {
                        wrapped.directory =
                            value.map(|text| Word { text: text.to_owned(), dynamic });
                    } else if lists(self.package_flags, name) {
                        wrapped.package = value;
                    } else if lists(self.placeholder_flags, name) {
                        placeholder = value;
                    }
                    continue;
                }
                Argument::Operand(word) => {
                    if let Some(spellings) = subcommands.next() {
                        spellings.split('|').find(|spelling| *spelling == word.text)?;
                    } else if own_operands > 0 {
                        own_operands -= 1;
                    } else if !self.command_flags.is_empty() {
                        return None;
                    } else if let Some((name, text)) = assignment(&word.text) {
                        wrapped.variables.push((name, Word { text: text.to_owned(), dynamic }));
                    } else if word.text != "-" {
                        return Some(Wrapped {
                            payload: self.payload(from_here, placeholder),
                            ..wrapped
                        });
                    }
                    continue;
                }
            };
            return Some(Wrapped { payload, ..wrapped });
        }
        (self.opens_shell && subcommands.next().is_none()).then_some(wrapped)
    }

    fn payload(&self, words: &'a [Word], placeholder: Option<&str>) -> Payload<'a> {
        // Several words reach `tmux` as a command, and one as a script.
        if self.joins && (words.len() == 1 || !self.detaches) {
            return Payload::Script(Word::joined(words).text);
        }
        Payload::Command(match (words, placeholder) {
            (_, Some(placeholder)) => with_unknown(words, placeholder).into(),
            _ if !self.placeholder_flags.is_empty() => {
                [words, &[Word::unknown("{}")]].concat().into()
            }
            ([program, args @ ..], _) if self.versioned => {
                let version = program
                    .text
                    .rfind('@')
                    .filter(|at| *at > 0 && !program.text[*at..].contains('/'));
                let text = program.text[..version.unwrap_or(program.text.len())].to_owned();
                [&[Word { text, ..*program }], args].concat().into()
            }
            _ => words.into(),
        })
    }

    /// Whether the next word is the value of `flag`, which may be a cluster such as `-iu`.
    fn takes_value(&self, flag: &str) -> bool {
        let valued = [
            self.value_flags,
            self.command_flags,
            self.script_flags,
            self.directory_flags,
            self.package_flags,
            self.placeholder_flags,
        ];
        let any_lists = |flag: &str| valued.iter().any(|flags| lists(flags, flag));
        let value_is_attached =
            || !flag.starts_with("--") && flag.get(..flag.len() - 1).is_some_and(any_lists);
        self.user_value_flags.iter().any(|known| known == flag)
            || any_lists(flag) && !value_is_attached()
    }
}

/// Whether `flags` holds `flag`, or one of its letters if it is a cluster of short flags.
fn lists(flags: &str, flag: &str) -> bool {
    let letters = flag
        .strip_prefix('-')
        .filter(|rest| rest.bytes().all(|letter| letter.is_ascii_alphanumeric()));
    flags.split_ascii_whitespace().any(|known| {
        known == flag
            || known.len() == 2 && letters.is_some_and(|letters| letters.contains(&known[1..]))
    })
}

fn assignment(text: &str) -> Option<(&str, &str)> {
    text.split_once('=').filter(|(name, _)| is_shell_variable_name(name))
}

/// `words`, with those that hold `placeholder` marked as unknown.
pub fn with_unknown(words: &[Word], placeholder: &str) -> Vec<Word> {
    let mark = |word: &Word| Word {
        dynamic: word.dynamic || word.text.contains(placeholder),
        ..word.clone()
    };
    words.iter().map(mark).collect()
}
