//! All that a gate may know besides the event. Each part is read only when it is asked for.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use crate::config::{self, Config, Loaded};
use crate::event::{FinalMessage, Kind, Stop};
use crate::shell::{self, Invocation, Script, Unreadable};
use crate::state::State;
use crate::{Event, Fault, WorkTree, text, transcript};

/// What stays the same from one event to the next.
pub struct Environment {
    state: State,
    amend_config: fn(&mut Config),
    projects: RefCell<BTreeMap<PathBuf, Rc<Project>>>,
}

struct Project {
    tree: WorkTree,
    config: Loaded,
}

impl Environment {
    pub fn new(state: State) -> Self {
        Self { state, amend_config: |_| {}, projects: RefCell::default() }
    }

    /// Shows the gates each project's configuration as `amend_config` leaves it.
    #[must_use]
    pub fn amending_config(self, amend_config: fn(&mut Config)) -> Self {
        Self { amend_config, ..self }
    }

    pub fn context<'a>(&'a self, event: &'a Event) -> Context<'a> {
        Context {
            event,
            environment: self,
            script: OnceCell::new(),
            final_message: OnceCell::new(),
            tolerated: OnceCell::new(),
        }
    }

    fn project(&self, folder: &Path) -> Rc<Project> {
        if let Some(known) = self.projects.borrow().get(folder) {
            return Rc::clone(known);
        }
        let tree = WorkTree::containing(folder);
        let mut projects = self.projects.borrow_mut();
        let same_tree = projects.values().find(|known| known.tree == tree).cloned();
        let project = same_tree.unwrap_or_else(|| {
            let mut loaded = config::load(&tree);
            Rc::get_mut(&mut loaded.config).into_iter().for_each(self.amend_config);
            Rc::new(Project { config: loaded, tree })
        });
        projects.insert(folder.to_owned(), Rc::clone(&project));
        project
    }
}

/// Shared by all gates that judge one event, so a chain reads the command and the config once.
pub struct Context<'a> {
    pub(crate) event: &'a Event,
    environment: &'a Environment,
    script: OnceCell<Result<Script, Unreadable>>,
    final_message: OnceCell<Result<String, Fault>>,
    tolerated: OnceCell<Fault>,
}

impl Context<'_> {
    /// What the event's shell command would run. Empty for any other event.
    pub fn script(&self) -> Result<&Script, &Unreadable> {
        let read = || match self.event.command() {
            Some(command) => shell::read(&command.text, command.dialect, &self.options().wrappers),
            None => Ok(Script::default()),
        };
        self.script.get_or_init(read).as_ref()
    }

    /// Whether something is running that will wake the agent after `stop`.
    pub fn awaits_background_work(&self, stop: &Stop) -> bool {
        // Copilot wakes the agent too, but only its transcript shows the work.
        stop.background_work
            || matches!(stop.message, FinalMessage::InTranscript { .. })
                && transcript::left_a_command_running(self.event).unwrap_or(false)
    }

    /// What the agent said as it stopped. Empty for any other event.
    pub fn final_message(&self) -> Result<&str, Fault> {
        let (Kind::Stop(stop) | Kind::SubagentStop(stop)) = &self.event.kind else { return Ok("") };
        match &stop.message {
            FinalMessage::Text(text) | FinalMessage::WholeTurn { text, .. } => Ok(text),
            FinalMessage::InTranscript { stopped_at } => {
                let read = || transcript::final_message(self.event, stopped_at.as_deref());
                self.final_message.get_or_init(read).as_deref().map_err(Fault::clone)
            }
        }
    }

    /// Where `invocation` runs or, if that is no folder on this disk, where the command starts.
    pub fn directory_of(&self, invocation: &Invocation) -> PathBuf {
        let found = invocation.directory.on_disk(&self.event.cwd).filter(|_| !invocation.remote);
        found.unwrap_or_else(|| self.event.cwd.clone())
    }

    pub fn work_tree_at(&self, folder: &Path) -> WorkTree {
        self.environment.project(folder).tree.clone()
    }

    /// The configuration that holds in `folder`, for a gate that must not go on without it.
    pub fn config_at(&self, folder: &Path) -> Result<Rc<Config>, Fault> {
        let loaded = &self.environment.project(folder).config;
        loaded.fault.clone().map_or_else(|| Ok(Rc::clone(&loaded.config)), Err)
    }

    /// The configuration in the event's directory, less any file that is broken. The runner tells
    /// the user of such a file.
    pub fn options(&self) -> Rc<Config> {
        self.options_at(&self.event.cwd)
    }

    /// As [`Self::options`], in another folder.
    pub fn options_at(&self, folder: &Path) -> Rc<Config> {
        let loaded = &self.environment.project(folder).config;
        if let Some(fault) = &loaded.fault {
            self.tolerated.get_or_init(|| fault.clone());
        }
        Rc::clone(&loaded.config)
    }

    /// What was wrong with the configuration, if a gate went on without it.
    pub(crate) fn tolerated_fault(&self) -> Option<&Fault> {
        self.tolerated.get()
    }

    pub fn state(&self) -> State {
        self.environment.state
    }

    pub fn now(&self) -> SystemTime {
        SystemTime::now()
    }

    /// How a remedy names one of our commands: bare if it is on PATH, else by its quoted path.
    pub fn program(&self, name: &str) -> String {
        let file = format!("{name}{}", env::consts::EXE_SUFFIX);
        let path = env::var_os("PATH").unwrap_or_default();
        if env::split_paths(&path).any(|folder| folder.join(&file).is_file()) {
            return name.to_owned();
        }
        text::shell_path(&env::current_exe().unwrap_or_default().with_file_name(file))
    }
}
