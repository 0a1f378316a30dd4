//! A throw-away home and repository, in which every gate has something to do.

use std::fs;
use std::path::PathBuf;

use hook_gates::GATES;
use shared::event::{Call, Command, Kind, Output, Session, Status};
use shared::host::{Answer, Reply};
use shared::shell::Dialect;
use shared::state::State;
use shared::{Environment, Event, WorkTree, config, runner, text};
use tempfile::TempDir;

use crate::seeds;

pub struct World {
    scratch: TempDir,
    /// Keeps the configuration from one input to the next.
    environment: Environment,
}

pub fn in_world<T>(act: impl FnOnce(&World) -> T) -> T {
    thread_local!(static WORLD: World = World::new());
    WORLD.with(act)
}

impl World {
    fn new() -> Self {
        let world =
            Self { scratch: TempDir::new().unwrap(), environment: Environment::new(State::Blank) };
        git2::Repository::init(world.project()).unwrap();
        fs::create_dir(world.project().join("docs")).unwrap();
        fs::write(world.project().join("docs/pull-requests.md"), "Attach a risk map.\n").unwrap();
        fs::write(world.project().join(config::PROJECT_FILE), include_str!("gates.toml")).unwrap();
        fs::write(world.transcript(), seeds::fixture("transcripts/claude/session.jsonl")).unwrap();
        world
    }

    pub fn home(&self) -> PathBuf {
        self.scratch.path().join("home")
    }

    pub fn project(&self) -> PathBuf {
        self.scratch.path().join("project")
    }

    pub fn work_tree(&self) -> WorkTree {
        WorkTree::containing(&self.project())
    }

    pub fn transcript(&self) -> PathBuf {
        self.scratch.path().join("transcript.jsonl")
    }

    pub fn event(&self, kind: Kind) -> Event {
        self.adopt(Event::imagined(kind, ""))
    }

    /// `event` as if it happened here, whichever paths it names.
    pub fn adopt(&self, event: Event) -> Event {
        let session = Session { transcript: Some(self.transcript()), ..event.session };
        Event { cwd: self.project(), session, ..event }
    }

    /// Shows a command to every gate, before it runs and after.
    pub fn show_command(&self, text: &str, dialect: Dialect) {
        let call = Call::Shell(Command { text: text.into(), dialect, background: false });
        let output = Output { status: Status::Succeeded, ..Output::default() };
        self.show(&self.event(Kind::Before(call.clone())));
        self.show(&self.event(Kind::After(call, output)));
    }

    pub fn show(&self, event: &Event) {
        self.show_in(&self.environment, event);
    }

    /// Shows `event` to every gate. No effect is applied, and the reply must be harmless JSON.
    pub fn show_in(&self, environment: &Environment, event: &Event) {
        let context = environment.context(event);
        let mut answer = Answer::default();
        GATES.iter().for_each(|gate| answer.add(runner::judge(gate, &context).answer));
        match event.host.encode(&event.kind, &answer) {
            Reply::Silence => {}
            Reply::Refusal(reason) => assert_eq!(reason, text::printable(&reason)),
            Reply::Json(json) => assert_printable(&serde_json::from_str(&json).unwrap()),
        }
    }
}

fn assert_printable(reply: &serde_json::Value) {
    reply.as_object().into_iter().flatten().for_each(|(_, field)| assert_printable(field));
    reply.as_str().into_iter().for_each(|said| assert_eq!(said, text::printable(said)));
}
