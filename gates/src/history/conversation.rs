//! Follows a conversation, and rebuilds the events that its hooks were, or would have been, shown.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::mem::{Discriminant, discriminant, take};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use shared::Event;
use shared::event::{Call, Kind, Session, Stop};
use shared::transcript::{Entry, Record, Setting, ToolCall, gates_named};

use super::repeats::Repeats;
use super::selection::{Selection, Source};

/// How far back a replayed proof or waiver is looked for. Without a bound, the time would grow
/// with the square of a transcript's size.
const PROOF_REACH: u64 = 8 << 20;
/// How many calls of one agent may be waiting for their results.
const OPEN_CALLS: usize = 64;

type Gates = BTreeSet<&'static str>;

/// A call, a stop or a prompt, as a hook gets it.
pub struct Attempt {
    pub event: Event,
    /// The gates that blocked the agent's last attempt of this kind.
    pub follows: Gates,
    /// For a stop: a gate's name for each time it has refused one since the prompt.
    pub refusals: Vec<&'static str>,
}

pub struct Step {
    pub time: Timestamp,
    pub session: Arc<str>,
    pub kind: StepKind,
}

pub enum StepKind {
    Tried(Arc<Attempt>),
    /// The attempt is unknown if its record is missing or damaged.
    Blocked(Option<Arc<Attempt>>, Gates),
}

/// Takes the records of one file after another, in order.
pub struct Follower<'a> {
    selection: &'a Selection,
    repeats: Repeats,
    /// What [`Selection::folder_for`] has said so far.
    folders: HashMap<PathBuf, Option<PathBuf>>,
    conversation: Conversation,
    steps: Vec<Step>,
}

#[derive(Default)]
struct Conversation {
    /// The host's name for it, or else its file's.
    session: Arc<str>,
    cwd: PathBuf,
    /// What `folders` says of `cwd`.
    folder: Option<PathBuf>,
    plan_mode: bool,
    /// Where it starts in its file.
    offset: u64,
    running_tasks: BTreeSet<String>,
    actors: BTreeMap<Option<String>, Actor>,
}

/// The main agent, or a subagent.
#[derive(Default)]
struct Actor {
    /// What it said last, which is a final message unless a call follows.
    last_words: Option<(Moment, String)>,
    last_stop: Option<Arc<Attempt>>,
    calls: VecDeque<(String, Arc<Attempt>)>,
    /// The blocks that no attempt has followed yet, by the kind of call. `None` is a stop.
    unanswered: HashMap<Option<Discriminant<Call>>, Gates>,
    was_refused: bool,
    refusals: Vec<&'static str>,
}

/// Who acts, when, and at which place in the file.
#[derive(Clone)]
struct Moment {
    agent: Option<String>,
    plan_mode: bool,
    time: Timestamp,
    offset: u64,
}

impl<'a> Follower<'a> {
    pub fn new(selection: &'a Selection) -> Self {
        let (repeats, folders, conversation, steps) = Default::default();
        Self { selection, repeats, folders, conversation, steps }
    }

    pub fn follow(
        &mut self,
        source: &Source,
        range: &Range<u64>,
        records: Vec<Record>,
    ) -> Vec<Step> {
        if range.start == 0 {
            let Setting { session, cwd, .. } = source.opening.clone();
            let session = session.unwrap_or_else(|| source.path.to_string_lossy().into_owned());
            self.conversation = Conversation { session: session.into(), ..Conversation::default() };
            self.enter(cwd.unwrap_or_else(|| self.selection.here.clone()));
        }
        for Record { offset, id, time, mut setting, entries } in records {
            let agent = setting.agent.take().or_else(|| source.opening.agent.clone());
            self.move_to(source, setting, offset);
            let plan_mode = self.conversation.plan_mode;
            let moment = Moment { agent, plan_mode, time: time.unwrap_or(source.modified), offset };
            for entry in entries {
                if !id.as_ref().is_some_and(|id| self.repeats.is_repeat(id, time, &entry)) {
                    self.take_in(source, &moment, entry);
                } else if let Entry::Call(_) = entry {
                    self.actor(&moment).last_words = None;
                }
            }
        }
        if range.end == source.size {
            self.stop_all(source);
        }
        take(&mut self.steps)
    }

    fn move_to(&mut self, source: &Source, new: Setting, offset: u64) {
        if let Some(session) = new.session.filter(|named| **named != *self.conversation.session) {
            self.stop_all(source);
            let Conversation { cwd, folder, .. } = take(&mut self.conversation);
            let session = session.into();
            self.conversation =
                Conversation { session, cwd, folder, offset, ..Conversation::default() };
        }
        if let Some(cwd) = new.cwd.filter(|cwd| *cwd != self.conversation.cwd) {
            self.enter(cwd);
        }
        self.conversation.plan_mode = new.plan_mode.unwrap_or(self.conversation.plan_mode);
    }

    fn enter(&mut self, cwd: PathBuf) {
        let folder =
            self.folders.entry(cwd.clone()).or_insert_with(|| self.selection.folder_for(&cwd));
        (self.conversation.cwd, self.conversation.folder) = (cwd, folder.clone());
    }

    fn take_in(&mut self, source: &Source, moment: &Moment, entry: Entry) {
        match entry {
            Entry::TurnStarted => {
                self.stop(source, &moment.agent);
                let actor = self.actor(moment);
                (actor.was_refused, actor.refusals) = (false, Vec::new());
                actor.unanswered.remove(&None);
            }
            Entry::Human(words) if moment.agent.is_none() => {
                self.attempt(source, moment, Kind::Prompt(words), None);
            }
            Entry::Assistant(words) => {
                self.actor(moment).last_words = Some((moment.clone(), words))
            }
            Entry::Call(made) => self.call(source, moment, made),
            Entry::CallBlocked { call, reason } => {
                let actor = self.actor(moment);
                let attempt =
                    actor.calls.iter().rfind(|(id, _)| *id == call).map(|(_, it)| Arc::clone(it));
                let gates = gates_named(&reason);
                if let Some(call) = attempt.as_ref().and_then(|attempt| attempt.event.call()) {
                    actor.unanswered.entry(Some(discriminant(call))).or_default().extend(&gates);
                }
                self.push(moment, StepKind::Blocked(attempt, gates));
            }
            Entry::Stopped => self.stop(source, &moment.agent),
            Entry::StopRefused(reason) => {
                self.stop(source, &moment.agent);
                let (actor, gates) = (self.actor(moment), gates_named(&reason));
                actor.was_refused = true;
                actor.refusals.extend(&gates);
                actor.unanswered.entry(None).or_default().extend(&gates);
                let blocked = StepKind::Blocked(actor.last_stop.clone(), gates);
                self.push(moment, blocked);
            }
            Entry::Interrupted => self.actor(moment).last_words = None,
            Entry::TaskStarted(call) => drop(self.conversation.running_tasks.insert(call)),
            Entry::TaskEnded(call) => drop(self.conversation.running_tasks.remove(&call)),
            Entry::Human(_) | Entry::Output { .. } => {}
        }
    }

    fn call(&mut self, source: &Source, moment: &Moment, made: ToolCall) {
        self.actor(moment).last_words = None;
        if matches!(made.call, Call::Read(_) | Call::Other) {
            return;
        }
        let attempt = self.attempt(source, moment, Kind::Before(made.call), made.directory);
        let calls = &mut self.actor(moment).calls;
        calls.push_back((made.id, attempt));
        if calls.len() > OPEN_CALLS {
            calls.pop_front();
        }
    }

    /// No call has followed the agent's last words, so it tried to stop on them.
    fn stop(&mut self, source: &Source, agent: &Option<String>) {
        let Some(actor) = self.conversation.actors.get_mut(agent) else { return };
        let Some((moment, words)) = actor.last_words.take() else { return };
        let background_work = !self.conversation.running_tasks.is_empty();
        let stop = Stop { retry: actor.was_refused, background_work, ..Stop::saying(words) };
        let kind = if agent.is_some() { Kind::SubagentStop(stop) } else { Kind::Stop(stop) };
        self.actor(&moment).last_stop = Some(self.attempt(source, &moment, kind, None));
    }

    fn stop_all(&mut self, source: &Source) {
        for agent in self.conversation.actors.keys().cloned().collect::<Vec<_>>() {
            self.stop(source, &agent);
        }
    }

    fn attempt(
        &mut self,
        source: &Source,
        moment: &Moment,
        kind: Kind,
        directory: Option<PathBuf>,
    ) -> Arc<Attempt> {
        let actor = self.actor(moment);
        let (follows, refusals) = match &kind {
            Kind::Before(call) => (actor.unanswered.remove(&Some(discriminant(call))), Vec::new()),
            Kind::Prompt(_) => (None, Vec::new()),
            _ => (actor.unanswered.remove(&None), actor.refusals.clone()),
        };
        let start = self.conversation.offset.max(moment.offset.saturating_sub(PROOF_REACH));
        let session = Session {
            id: self.conversation.session.to_string(),
            agent: moment.agent.clone(),
            transcript: Some(source.path.clone()),
            transcript_span: Some(start..moment.offset),
            plan_mode: moment.plan_mode,
            ..Session::default()
        };
        let mut cwd = self.conversation.folder.clone().unwrap_or_default();
        cwd.extend(directory);
        let event = Event { host: source.host, session, cwd, kind };
        let attempt = Arc::new(Attempt { event, follows: follows.unwrap_or_default(), refusals });
        self.push(moment, StepKind::Tried(Arc::clone(&attempt)));
        attempt
    }

    fn push(&mut self, moment: &Moment, kind: StepKind) {
        let Conversation { session, folder, .. } = &self.conversation;
        if folder.is_some() && self.selection.since.is_none_or(|since| moment.time >= since) {
            self.steps.push(Step { time: moment.time, session: Arc::clone(session), kind });
        }
    }

    fn actor(&mut self, moment: &Moment) -> &mut Actor {
        self.conversation.actors.entry(moment.agent.clone()).or_default()
    }
}
