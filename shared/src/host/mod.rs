//! The agents that run us. Only these modules know a wire format.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod reader;
mod wire;

use std::path::PathBuf;

pub(crate) use reader::Reader;

use crate::event::{Call, Kind, Session};
use crate::json::Object;
use crate::{Event, Fault, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Host {
    Claude,
    Codex,
    Gemini,
    Copilot,
    Cursor,
}

/// All that differs from one host to the next.
struct Protocol {
    name: &'static str,
    /// The longest block reason that reaches the model whole, in characters.
    reason_limit: usize,
    /// What to do instead of a loop that sleeps.
    waiting_advice: &'static str,
    /// The tool that reads a file, if there is one besides the shell.
    read_tool: Option<&'static str>,
    call: fn(tool: &str, input: &Object) -> Call,
    decode: fn(payload: &Object) -> Kind,
    encode: fn(&Kind, &Answer) -> Reply,
    transcripts: Reader,
}

/// What all the gates of one run have to say.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// Reasons to refuse.
    pub blocks: Vec<String>,
    /// Reasons to put the call to the user.
    pub asks: Vec<String>,
    pub for_agent: Vec<String>,
    pub for_user: Vec<String>,
}

impl Answer {
    pub fn is_silent(&self) -> bool {
        [&self.blocks, &self.asks, &self.for_agent, &self.for_user].iter().all(|all| all.is_empty())
    }

    pub fn add(&mut self, other: Self) {
        self.blocks.extend(other.blocks);
        self.asks.extend(other.asks);
        self.for_agent.extend(other.for_agent);
        self.for_user.extend(other.for_user);
    }

    /// It quotes a project's names and documents, and the host shows it on a terminal.
    fn printable(&self) -> Self {
        let [blocks, asks, for_agent, for_user] =
            [&self.blocks, &self.asks, &self.for_agent, &self.for_user]
                .map(|all| all.iter().map(|said| text::printable(said)).collect());
        Self { blocks, asks, for_agent, for_user }
    }
}

/// How the process answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Silence,
    /// On standard output, with exit code 0.
    Json(String),
    /// On standard error, with exit code 2.
    Refusal(String),
}

impl Host {
    pub const ALL: [Self; 5] =
        [Self::Claude, Self::Codex, Self::Gemini, Self::Copilot, Self::Cursor];

    fn protocol(self) -> &'static Protocol {
        match self {
            Self::Claude => &claude::PROTOCOL,
            Self::Codex => &codex::PROTOCOL,
            Self::Gemini => &gemini::PROTOCOL,
            Self::Copilot => &copilot::PROTOCOL,
            Self::Cursor => &cursor::PROTOCOL,
        }
    }

    /// Copilot and Cursor run entries that were written for Claude Code, so only the payload tells.
    fn sender_of(payload: &Object) -> Self {
        if payload.has("cursor_version") {
            Self::Cursor
        } else if gemini::sent(payload) {
            Self::Gemini
        } else if payload.has("turn_id") {
            Self::Codex
        } else if payload.has("timestamp") {
            Self::Copilot
        } else {
            Self::Claude
        }
    }

    pub fn name(self) -> &'static str {
        self.protocol().name
    }

    pub fn reason_limit(self) -> usize {
        self.protocol().reason_limit
    }

    pub fn waiting_advice(self) -> &'static str {
        self.protocol().waiting_advice
    }

    pub fn read_tool(self) -> Option<&'static str> {
        self.protocol().read_tool
    }

    /// Whether a stop's payload has all that the agent said in the turn, not only its last message.
    pub(crate) fn sends_whole_turn(self) -> bool {
        self == Self::Gemini
    }

    /// Where this host keeps the transcripts of all projects.
    pub fn transcript_folder(self) -> Option<PathBuf> {
        (self.transcripts().folder)()
    }

    pub(crate) fn transcripts(self) -> &'static Reader {
        &self.protocol().transcripts
    }

    /// What a call to one of this host's tools does.
    pub fn call(self, tool: &str, input: &Object) -> Call {
        (self.protocol().call)(tool, input)
    }

    pub fn encode(self, kind: &Kind, answer: &Answer) -> Reply {
        if answer.is_silent() {
            return Reply::Silence;
        }
        (self.protocol().encode)(kind, &answer.printable())
    }
}

/// The event in a payload from any host.
pub fn decode(payload: &Object) -> Result<Event, Fault> {
    let host = Host::sender_of(payload);
    if host == Host::Claude && payload.text("hook_event_name").is_none() {
        return Err(Fault::new("it names no event"));
    }
    let first = |keys: &[&str]| wire::first_text(payload, keys);
    let session = Session {
        id: first(&["session_id", "sessionId", "conversation_id"]).unwrap_or_default(),
        agent: first(&["agent_id"]),
        prompt: first(&["prompt_id", "turn_id"]),
        call: first(&["tool_use_id"]),
        transcript: first(&["transcript_path", "transcriptPath"])
            .map(PathBuf::from)
            .or_else(|| (host == Host::Copilot).then(|| copilot::transcript::locate(payload))?),
        transcript_span: None,
        plan_mode: payload.is("permission_mode", "plan"),
    };
    let cwd = match host {
        Host::Gemini => gemini::directory(payload),
        Host::Cursor => cursor::directory(payload),
        _ => first(&["cwd"]).map(PathBuf::from),
    };
    let cwd = cwd.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
    Ok(Event { host, session, cwd, kind: (host.protocol().decode)(payload) })
}
