//! A running client, waiting for the model's next move.

use std::fs::{self, File};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::NamedTempFile;

use super::isolation::offline;
use super::model::{Model, Turn};
use super::wire::{self, Move};
use super::{Client, Host};
use crate::Sandbox;

pub struct Agent {
    pub(super) host: Host,
    pub(super) sandbox: Sandbox,
    model: Model,
    process: Child,
    output: NamedTempFile,
    turn: Option<Turn>,
    latency: Duration,
}

/// All the text that reached the model after one move: the tool's result and what hooks added.
#[derive(Debug)]
pub struct Seen(String);

impl Agent {
    #[track_caller]
    pub(super) fn start(client: &Client, prompt: &str) -> Self {
        let Client { host, sandbox, .. } = client.clone();
        // A file, not a pipe: nothing has to drain it.
        let output = NamedTempFile::new_in(sandbox.root()).expect("a log file");
        let log = || File::try_clone(output.as_file()).expect("the log file");
        let (model, process) = offline(|| {
            let model = Model::listen(host);
            let mut command = client.command(&model.url(), prompt);
            command.stdin(Stdio::null()).stdout(log()).stderr(log());
            (model, command.spawn().expect("`unshare`, from util-linux"))
        });
        let latency = Duration::ZERO;
        let mut agent = Self { host, sandbox, model, process, output, turn: None, latency };
        agent.wait();
        assert!(agent.turn.is_some(), "{host:?} never asked the model:\n{}", agent.output());
        agent
    }

    /// Calls a tool by the name that this host gives it.
    #[track_caller]
    pub fn tool(&mut self, name: &str, input: Value) -> Seen {
        self.play(&Move::Call { name: name.into(), input });
        self.seen()
    }

    /// Ends the turn on `text`. Returns what the model is told if the client makes it go on.
    #[track_caller]
    pub fn say(&mut self, text: &str) -> Option<Seen> {
        self.play(&Move::Say(text.into()));
        self.turn.is_some().then(|| self.seen())
    }

    /// Ends the turn on `text`, and asserts that the client makes the model go on.
    #[track_caller]
    pub fn try_to_stop(&mut self, text: &str) -> Seen {
        self.say(text).unwrap_or_else(|| panic!("the turn ended on {text:?}:\n{}", self.output()))
    }

    /// Ends the turn on `text`, and asserts that the client exits with success.
    #[track_caller]
    pub fn finish(&mut self, text: &str) {
        let seen = self.say(text);
        assert!(seen.is_none(), "the turn went on after {text:?}: {seen:?}");
        let status = self.process.wait().expect("the client's status");
        assert!(status.success(), "the client ended with {status}:\n{}", self.output());
    }

    /// What reached the model since its last move, or at the start of the conversation.
    #[track_caller]
    pub fn seen(&self) -> Seen {
        Seen(wire::news(self.request()))
    }

    /// The whole request that the client is waiting on.
    #[track_caller]
    pub fn request(&self) -> &Value {
        match &self.turn {
            Some(turn) => &turn.body,
            None => panic!("the client has ended:\n{}", self.output()),
        }
    }

    /// The time from the last move to the client's next request.
    pub fn latency(&self) -> Duration {
        self.latency
    }

    /// What the client has printed, on both outputs.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.output).expect("the log file")).into_owned()
    }

    /// The transcript of the latest conversation in this sandbox.
    pub fn transcript(&self) -> PathBuf {
        let folder = match self.host {
            Host::Claude => ".claude/projects",
            Host::Codex => ".codex/sessions",
            Host::Gemini => ".gemini/tmp",
            Host::Copilot => ".copilot/session-state",
        };
        transcripts_in(&self.sandbox.home().join(folder))
            .into_iter()
            .max_by_key(|file| file.metadata().and_then(|about| about.modified()).ok())
            .expect("the client wrote a transcript")
    }

    #[track_caller]
    fn play(&mut self, next: &Move) {
        let Some(turn) = self.turn.take() else {
            panic!("the client ended before {next:?}:\n{}", self.output())
        };
        let sent = Instant::now();
        self.model.answer(turn, next);
        self.wait();
        self.latency = self.turn.as_ref().map_or_else(Instant::now, |turn| turn.arrived) - sent;
    }

    /// Waits for the client to ask again or to end, which its time limit guarantees.
    fn wait(&mut self) {
        while self.turn.is_none() && matches!(self.process.try_wait(), Ok(None)) {
            self.turn = self.model.poll();
        }
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

fn transcripts_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths
        .filter(|path| !path.ends_with("subagents"))
        .flat_map(|path| match path.extension() {
            Some(extension) if extension == "jsonl" => vec![path],
            _ => transcripts_in(&path),
        })
        .collect()
}

impl Seen {
    /// The first line, or part of a line in backticks, that starts with `start`.
    #[track_caller]
    pub fn remedy(&self, start: &str) -> String {
        let mut pieces = self.lines().flat_map(|line| line.split('`')).map(str::trim);
        let found = pieces.find(|piece| piece.starts_with(start));
        found.unwrap_or_else(|| panic!("no remedy starts with {start:?} in:\n{}", self.0)).into()
    }

    #[track_caller]
    pub fn assert_has(self, text: &str) -> Self {
        assert!(self.contains(text), "the model did not see {text:?}, but:\n{}", self.0);
        self
    }

    #[track_caller]
    pub fn assert_lacks(self, text: &str) -> Self {
        assert!(!self.contains(text), "the model saw {text:?} in:\n{}", self.0);
        self
    }
}

impl Deref for Seen {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}
