//! The counts behind both reports. They come out the same in whatever order steps are added.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use jiff::civil::Date;
use jiff::tz::Offset;
use serde::Serialize;
use shared::event::{Call, Kind};
use shared::text;

use super::conversation::{Step, StepKind};
use crate::GATES;
use crate::audit::Secrets;

/// Past this many different texts for one gate, new ones are left out of its examples.
const MAX_TEXTS: usize = 20_000;
const TEXT_LENGTH: usize = 200;

/// What a step shows about one gate.
#[derive(Clone)]
pub struct Finding(pub &'static str, pub Fact);

#[derive(Clone)]
pub enum Fact {
    /// With the command, file or sentence, if that is known.
    Block(Option<String>),
    /// The attempt that follows a block.
    Retry,
    RetryBlocked,
    Waiver,
    WaiverRefused,
    /// The gate could not be replayed, for this cause.
    Unjudged(String),
}

pub struct Tally {
    pub gates: BTreeMap<&'static str, GateTally>,
    pub totals: Totals,
    sessions: BTreeSet<Arc<str>>,
}

#[derive(Default, Serialize)]
pub struct Totals {
    pub transcripts: usize,
    pub bytes: u64,
    pub sessions: usize,
    pub commands: usize,
    pub stops: usize,
    pub damaged_lines: usize,
    /// Why each file that was left out could not be read.
    pub unreadable: Vec<String>,
}

#[derive(Default)]
pub struct GateTally {
    pub blocks: usize,
    /// In UTC.
    pub by_day: BTreeMap<Date, usize>,
    pub retries: usize,
    /// The causes for which it could not be replayed, and how often.
    pub unjudged: BTreeMap<String, usize>,
    retries_blocked: usize,
    waivers_tried: usize,
    waivers_refused: usize,
    sessions: BTreeSet<Arc<str>>,
    texts: HashMap<String, usize>,
}

#[derive(Serialize)]
pub struct Example {
    pub text: String,
    pub count: usize,
}

impl Default for Tally {
    fn default() -> Self {
        let gates = GATES.iter().map(|gate| (gate.about.name, GateTally::default())).collect();
        Self { gates, totals: Totals::default(), sessions: BTreeSet::new() }
    }
}

impl Tally {
    pub(super) fn add(&mut self, step: &Step, findings: Vec<Finding>) {
        self.totals.sessions += usize::from(self.sessions.insert(Arc::clone(&step.session)));
        if let StepKind::Tried(attempt) = &step.kind {
            match attempt.event.kind {
                Kind::Before(Call::Shell(_)) => self.totals.commands += 1,
                Kind::Stop(_) => self.totals.stops += 1,
                _ => {}
            }
        }
        for Finding(gate, fact) in findings {
            if let Some(gate) = self.gates.get_mut(gate) {
                gate.add(step, fact);
            }
        }
    }
}

impl GateTally {
    fn add(&mut self, step: &Step, fact: Fact) {
        match fact {
            Fact::Block(culprit) => {
                self.blocks += 1;
                self.sessions.insert(Arc::clone(&step.session));
                *self.by_day.entry(Offset::UTC.to_datetime(step.time).date()).or_default() += 1;
                if let Some(text) = culprit.map(|culprit| text::excerpt(&culprit, TEXT_LENGTH))
                    && (self.texts.len() < MAX_TEXTS || self.texts.contains_key(&text))
                {
                    *self.texts.entry(text).or_default() += 1;
                }
            }
            Fact::Retry => self.retries += 1,
            Fact::RetryBlocked => self.retries_blocked += 1,
            Fact::Waiver => self.waivers_tried += 1,
            Fact::WaiverRefused => self.waivers_refused += 1,
            Fact::Unjudged(cause) => *self.unjudged.entry(cause).or_default() += 1,
        }
    }

    pub fn sessions(&self) -> usize {
        self.sessions.len()
    }

    /// The retries that this gate did not block again.
    pub fn got_through(&self) -> usize {
        self.retries.saturating_sub(self.retries_blocked)
    }

    pub fn waivers(&self) -> usize {
        self.waivers_tried.saturating_sub(self.waivers_refused)
    }

    /// With secrets masked, since reports get shared.
    pub fn most_blocked(&self, limit: usize) -> Vec<Example> {
        let mut texts: Vec<_> = self.texts.iter().collect();
        texts.sort_unstable_by_key(|(text, count)| (std::cmp::Reverse(*count), *text));
        let secrets = Secrets::of_environment();
        let example = |(text, count): (&String, &usize)| Example {
            text: secrets.mask(text).into(),
            count: *count,
        };
        texts.into_iter().take(limit).map(example).collect()
    }
}
