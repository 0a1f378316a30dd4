//! What the dialects share while they walk a command line: its state, its limits and the result.

use std::collections::BTreeMap;
use std::mem::take;
use std::rc::Rc;

use super::builtins::printed;
use super::jobs::Jobs;
use super::state::State;
use super::{Dialect, Directory, Invocation, MAX_NESTING, Script, Unreadable, UserWrapper, Word};

/// Work is counted in bytes copied, roughly. The allowance grows with the command and no faster,
/// which stops functions, variables and `eval`s that multiply it.
const BASE_ALLOWANCE: usize = 8 << 20;
const ALLOWANCE_PER_BYTE: usize = 128;
const COST_OF_PARSING_A_BYTE: usize = 32;
const COST_OF_A_STEP: usize = 64;

pub type Step<T = ()> = Result<T, Unreadable>;
/// Walks the body of a function, in whichever dialect it is written.
pub type Function = Rc<dyn Fn(&mut Reader, &Setting) -> Step>;

/// What a command takes on from the commands around it.
#[derive(Clone, Default)]
pub struct Setting {
    pub input: Option<Rc<Word>>,
    pub wrappers: Vec<Rc<str>>,
    pub package: Option<Rc<str>>,
    pub in_loop: bool,
    pub detached: bool,
    pub remote: bool,
    pub output_captured: bool,
    pub status_hidden: bool,
}

impl Setting {
    pub fn looping(&self) -> Self {
        Self { in_loop: true, ..self.clone() }
    }

    pub fn captured(&self) -> Self {
        Self { output_captured: true, ..self.unheeded() }
    }

    pub fn unheeded(&self) -> Self {
        Self { status_hidden: true, ..self.clone() }
    }

    pub fn behind(&self, wrapper: &str) -> Self {
        let mut inner = self.clone();
        inner.wrappers.push(wrapper.into());
        inner
    }
}

pub struct Reader<'a> {
    pub script: Script,
    pub state: State,
    pub jobs: Jobs,
    pub functions: BTreeMap<String, Function>,
    pub user_wrappers: &'a [UserWrapper],
    /// What the latest invocation prints, if that is captured and its text tells.
    pub output: Option<Word>,
    /// The functions being walked, and whether each has called itself.
    calls: Vec<(String, bool)>,
    depth: usize,
    allowance: usize,
}

impl<'a> Reader<'a> {
    pub fn read(command: &str, dialect: Dialect, user_wrappers: &'a [UserWrapper]) -> Step<Script> {
        let mut reader = Self {
            script: Script::default(),
            state: State::default(),
            jobs: Jobs::default(),
            functions: BTreeMap::new(),
            user_wrappers,
            output: None,
            calls: Vec::new(),
            depth: 0,
            allowance: BASE_ALLOWANCE + ALLOWANCE_PER_BYTE * command.len(),
        };
        reader.source(command, dialect, &Setting::default())?;
        Ok(reader.script)
    }

    /// Reads `text` as commands of the current shell.
    pub fn source(&mut self, text: &str, dialect: Dialect, setting: &Setting) -> Step {
        self.spend(COST_OF_PARSING_A_BYTE * text.len())?;
        match dialect {
            Dialect::Posix => super::posix::walk(self, text, setting),
            Dialect::PowerShell => super::powershell::walk(self, text, setting),
        }
    }

    pub fn spend(&mut self, work: usize) -> Step {
        let left = self.allowance.checked_sub(work);
        self.allowance =
            left.ok_or_else(|| Unreadable("it expands to too many commands".into()))?;
        Ok(())
    }

    pub fn nested<T>(&mut self, walk: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        if self.depth > MAX_NESTING {
            return Err(Unreadable::too_deep());
        }
        self.spend(COST_OF_A_STEP)?;
        self.depth += 1;
        let result = walk(self);
        self.depth -= 1;
        result
    }

    pub fn subshell<T>(&mut self, walk: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        let (state, jobs) = (self.state.clone(), take(&mut self.jobs));
        let result = walk(self);
        (self.state, self.jobs) = (state, jobs);
        result
    }

    pub fn background(&mut self, walk: impl FnOnce(&mut Self) -> Step) -> Step {
        let first = self.script.invocations.len();
        self.subshell(walk)?;
        self.jobs.start(&mut self.script.invocations, first);
        Ok(())
    }

    /// Walks commands that may not run. If they change directory, what follows could be in either.
    pub fn branch<T>(&mut self, walk: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        let before = self.state.directory.clone();
        let result = walk(self);
        if self.state.directory != before {
            self.state.directory = Directory::Unknown;
        }
        result
    }

    /// Walks the function `name`, if there is one. A function that calls itself is a loop.
    pub fn call(&mut self, name: &str, args: &[Word], setting: &Setting) -> Option<Step> {
        let function = self.functions.get(name)?.clone();
        if let Some((_, recursive)) = self.calls.iter_mut().find(|(called, _)| called == name) {
            *recursive = true;
            return Some(Ok(()));
        }
        let first = self.script.invocations.len();
        let parameters = self.state.parameters.replace(args.into());
        self.calls.push((name.to_owned(), false));
        let result = function(self, setting);
        self.state.parameters = parameters;
        if self.calls.pop().is_some_and(|(_, recursive)| recursive) {
            self.script.invocations[first..].iter_mut().for_each(|inner| inner.in_loop = true);
        }
        Some(result)
    }

    pub fn record(&mut self, program: &str, args: &[Word], text: &str, setting: &Setting) -> Step {
        let invocation = Invocation {
            program: program.to_owned(),
            args: args.to_vec(),
            variables: self.state.settings(),
            directory: self.state.directory.clone(),
            text: text.to_owned(),
            input: setting.input.as_ref().map(|input| input.text.clone()),
            wrappers: setting.wrappers.iter().map(|name| (**name).to_owned()).collect(),
            package: setting.package.as_deref().map(str::to_owned),
            in_loop: setting.in_loop,
            detached: setting.detached,
            remote: setting.remote,
            output_captured: setting.output_captured,
            status_hidden: setting.status_hidden,
        };
        self.spend(inherited_size(&invocation) + text.len())?;
        self.script.invocations.push(invocation);
        let input = setting.input.as_deref();
        self.output = setting.output_captured.then(|| printed(program, args, input)).flatten();
        Ok(())
    }

    /// The user's home folder, which `~` stands for.
    pub fn home(&self, setting: &Setting) -> Option<Word> {
        let own = || Some(Word::literal(crate::user_dirs::home()?.to_str()?));
        self.state.get("HOME").cloned().or_else(|| own().filter(|_| !setting.remote))
    }
}

/// The bytes that an invocation holds without their being typed for it.
fn inherited_size(invocation: &Invocation) -> usize {
    let variables = invocation.variables.iter().map(|(name, value)| name.len() + value.text.len());
    let texts = invocation.wrappers.iter().chain(&invocation.input).chain(&invocation.package);
    variables.chain(texts.map(String::len)).map(|length| length + size_of::<Word>()).sum()
}
