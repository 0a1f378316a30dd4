//! From the words of one command to what it starts, through wrappers and shells.

use super::reader::{Reader, Setting, Step};
use super::shells::{self, Commands};
use super::state::State;
use super::wrappers::{self, Payload, Wrapped};
use super::{Dialect, Directory, Word};

const WINDOWS_EXTENSIONS: &[&str] = &["exe", "cmd", "bat"];
/// What `find` and `xargs` replace with each name.
const PLACEHOLDER: &str = "{}";

impl Reader<'_> {
    /// Follows the command `words`, which was typed as `text`.
    pub fn launch(&mut self, words: &[Word], text: &str, setting: &Setting) -> Step {
        let Some((name, args)) = words.split_first() else { return Ok(()) };
        let program = program_name(&name.text);
        match program {
            "eval" => {
                self.evaluate(&Word::joined(args).text, Dialect::Posix, &setting.behind("eval"))
            }
            "trap" if args.len() > 1 && !args[0].text.starts_with('-') => {
                self.child(&args[0].text, Dialect::Posix, &setting.behind(program))
            }
            "find" => self.find(args, text, setting),
            _ if let Some(walked) = self.shell(program, args, text, setting) => walked,
            _ => match wrappers::unwrap(program, args, self.user_wrappers) {
                Some(wrapped) if wrapped.wrapper.is_builtin() => self.enter(wrapped, text, setting),
                Some(wrapped)
                    if setting.input.is_some() || !matches!(wrapped.payload, Payload::Input) =>
                {
                    self.subshell(|reader| reader.enter(wrapped, text, setting))
                }
                _ => {
                    self.record(program, args, text, setting)?;
                    self.apply_builtin(program, args, setting);
                    Ok(())
                }
            },
        }
    }

    pub fn evaluate(&mut self, script: &str, dialect: Dialect, setting: &Setting) -> Step {
        self.nested(|reader| reader.source(script, dialect, setting))
    }

    /// Reads `script` as a shell of its own would.
    pub fn child(&mut self, script: &str, dialect: Dialect, setting: &Setting) -> Step {
        self.subshell(|reader| reader.evaluate(script, dialect, setting))
    }

    /// Reads the input as a script, if it is known.
    fn child_on_input(&mut self, dialect: Dialect, setting: &Setting) -> Option<Step> {
        let script = &setting.input.as_ref()?.text;
        Some(self.child(script, dialect, &Setting { input: None, ..setting.clone() }))
    }

    fn enter(&mut self, wrapped: Wrapped, text: &str, outer: &Setting) -> Step {
        let Wrapped { wrapper, payload, directory, variables, package, detached } = wrapped;
        let mut setting = outer.behind(wrapper.command);
        setting.in_loop |= wrapper.repeats;
        setting.detached |= detached;
        setting.remote |= wrapper.remote;
        if wrapper.remote {
            self.state = State::elsewhere();
        }
        if let Some(package) = package {
            setting.package = Some(package.into());
            self.state.directory = Directory::Unknown;
        }
        if let Some(directory) = directory {
            self.state.directory = self.state.directory.enter(&directory);
        }
        for (name, value) in variables {
            self.state.set(name, value);
        }
        match payload {
            Payload::Command(words) => {
                self.spend(size_of_val(&*words))?;
                self.nested(|reader| reader.launch(&words, text, &setting))
            }
            Payload::Script(script) => self.child(&script, Dialect::Posix, &setting),
            Payload::Input => self.child_on_input(Dialect::Posix, &setting).unwrap_or(Ok(())),
        }
    }

    /// Follows `program` if it is a shell whose commands are known.
    fn shell(&mut self, program: &str, args: &[Word], text: &str, outer: &Setting) -> Option<Step> {
        let (dialect, commands) = shells::commands_of(program, args)?;
        let setting = outer.behind(program);
        match commands {
            Commands::Inline(script, parameters) => Some(self.subshell(|reader| {
                reader.state.parameters = Some(parameters.into());
                reader.evaluate(&script, dialect, &setting)
            })),
            Commands::File(words) => {
                Some(self.subshell(|reader| {
                    reader.nested(|reader| reader.launch(words, text, &setting))
                }))
            }
            Commands::Input => self.child_on_input(dialect, &setting),
        }
    }

    fn find(&mut self, args: &[Word], text: &str, outer: &Setting) -> Step {
        self.record("find", args, text, outer)?;
        let setting = outer.behind("find").looping();
        for action in args.split(|word| word.text == ";" || word.text == "+") {
            let runs = |word: &Word| matches!(&*word.text, "-exec" | "-execdir" | "-ok" | "-okdir");
            let Some(flag) = action.iter().position(runs) else { continue };
            let words = wrappers::with_unknown(&action[flag + 1..], PLACEHOLDER);
            self.subshell(|reader| {
                if action[flag].text.ends_with("dir") {
                    reader.state.directory = Directory::Unknown;
                }
                reader.nested(|reader| reader.launch(&words, text, &setting))
            })?;
        }
        Ok(())
    }
}

/// `path` without its folder and its Windows extension.
pub fn program_name(path: &str) -> &str {
    let is_scoped_package = path.starts_with('@');
    let name = path.rsplit(['/', '\\']).next().filter(|_| !is_scoped_package).unwrap_or(path);
    let is_windows = |extension: &str| {
        WINDOWS_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
    };
    name.rsplit_once('.')
        .filter(|(_, extension)| is_windows(extension))
        .map_or(name, |(stem, _)| stem)
}
