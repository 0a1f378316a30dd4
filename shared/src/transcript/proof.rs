//! Checks what an agent says the user typed, or a tool printed.

use super::phrase::{Phrase, QUOTE_MARKS};
use super::{Entry, Record, Topic, Transcript, files_under};
use crate::event::Call;
use crate::{Event, Fault};

/// The fewest characters that a quote must have.
pub const MIN_QUOTE: usize = 12;
/// How many of the human's messages are the latest.
const LATEST: usize = 3;
/// How far before a record its cause is looked for: a result's call, or a hook's refusal.
const NEARBY: u64 = 256 << 10;
/// How many files one conversation may be spread over.
const MAX_FORKS: usize = 16;
/// After so many outputs that only repeat the agent, the search gives up.
const MAX_ECHOES: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Conversation,
    LatestMessages,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quote {
    Typed,
    TooShort,
    NotFound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    Printed,
    /// It is only in outputs that repeat what the agent gave the tool, or what a subagent said.
    Echoed,
    NotFound,
}

/// The quotation that `text` starts with, on one line. A remark may follow it.
pub fn unquote(text: &str) -> Option<String> {
    let is_double = |mark: char| "\"“”„«»".contains(mark);
    let mut rest = text.trim_start().chars();
    let open = rest.next().filter(|mark| QUOTE_MARKS.contains(mark))?;
    let closes = |mark| QUOTE_MARKS.contains(&mark) && is_double(mark) == is_double(open);
    let (inside, _) = rest.as_str().rsplit_once(closes)?;
    Some(inside.replace("\\\"", "\"").split_whitespace().collect::<Vec<_>>().join(" "))
}

/// Whether the human typed `words` in the conversation that led up to `event`.
pub fn check_quote(words: &str, reach: Reach, event: &Event) -> Result<Quote, Fault> {
    if words.chars().count() < MIN_QUOTE {
        return Ok(Quote::TooShort);
    }
    let (transcript, phrase) = (Transcript::of(event)?, phrase_of(words));
    for part in
        transcript.with_forebears().take(if reach == Reach::Conversation { MAX_FORKS } else { 1 })
    {
        if part.has_quote(&phrase, reach)? {
            return Ok(Quote::Typed);
        }
    }
    Ok(Quote::NotFound)
}

/// Whether a tool printed `words` in the conversation that led up to `event`, subagents included.
pub fn check_evidence(words: &str, event: &Event) -> Result<Evidence, Fault> {
    let (transcript, phrase) = (Transcript::of(event)?, phrase_of(words));
    if !transcript.reader().has_outputs {
        return Err(Fault::new(
            "this host's transcript shows no tool output to check evidence against",
        ));
    }
    let folder = (transcript.reader().subagents)(&transcript.path, &event.session.id);
    let files = folder.iter().flat_map(|folder| files_under(folder));
    let subagents = files.filter_map(|file| Transcript::open(&file, event.host).ok());
    let mut best = Evidence::NotFound;
    for part in transcript.with_forebears().take(MAX_FORKS).chain(subagents) {
        match part.evidence(&phrase)? {
            Evidence::Printed => return Ok(Evidence::Printed),
            Evidence::Echoed => best = Evidence::Echoed,
            Evidence::NotFound => {}
        }
    }
    Ok(best)
}

/// A writer may close the quotation with a full stop of their own.
fn phrase_of(words: &str) -> Phrase {
    Phrase::new(words.strip_suffix(['.', ',']).unwrap_or(words))
}

impl Transcript {
    /// This file, then those that it continues: Codex starts a fork without a copy of the past.
    fn with_forebears(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |fork| {
            let name = format!("{}.jsonl", fork.opening().ok()?.continues?);
            let files = files_under(&fork.host.transcript_folder()?);
            let parent = files.iter().find(|file| file.to_string_lossy().ends_with(&name))?;
            Self::open(parent, fork.host).ok()
        })
    }

    fn has_quote(&self, phrase: &Phrase, reach: Reach) -> Result<bool, Fault> {
        let (filter, mut left) = match reach {
            Reach::Conversation => (Some(phrase), usize::MAX),
            Reach::LatestMessages => (None, LATEST),
        };
        for record in self.newest_first(self.span.clone(), Topic::HumanWords, filter) {
            let record = record?;
            for entry in &record.entries {
                let Entry::Human(typed) = entry else { continue };
                if phrase.is_in(typed) && self.is_from_human(&record, typed)? {
                    return Ok(true);
                }
                left -= 1;
                if left == 0 {
                    return Ok(false);
                }
            }
        }
        Ok(false)
    }

    /// A subagent's prompt, and on Copilot a hook's refusal, are recorded as the user's messages.
    fn is_from_human(&self, record: &Record, typed: &str) -> Result<bool, Fault> {
        let before = self.entry_before(record, None, |entry| match entry {
            Entry::StopRefused(reason) => Some(reason.trim() != typed.trim()),
            Entry::Human(_) | Entry::Assistant(_) | Entry::Call(_) => Some(true),
            _ => None,
        })?;
        Ok(before.unwrap_or(true) && self.opening()?.agent.is_none())
    }

    fn evidence(&self, phrase: &Phrase) -> Result<Evidence, Fault> {
        let mut echoes = 0;
        for record in self.newest_first(self.span.clone(), Topic::Outputs, Some(phrase)) {
            let record = record?;
            for entry in &record.entries {
                match entry {
                    Entry::Output { call, text } if phrase.is_in(text) => {
                        if !self.is_echo(&record, call, phrase)? {
                            return Ok(Evidence::Printed);
                        }
                        echoes += 1;
                    }
                    _ => {}
                }
            }
            if echoes >= MAX_ECHOES {
                break;
            }
        }
        Ok(if echoes > 0 { Evidence::Echoed } else { Evidence::NotFound })
    }

    /// Whether `phrase` in the output of the call `id` is a model's own words.
    fn is_echo(&self, output: &Record, id: &str, phrase: &Phrase) -> Result<bool, Fault> {
        let echoes = self.entry_before(output, Some(&Phrase::new(id)), |entry| match entry {
            Entry::Call(made) if made.id == id => Some(match &made.call {
                Call::Shell(command) => phrase.is_in(&command.text),
                _ => {
                    self.reader().delegating_tools.contains(&&*made.tool)
                        || phrase.is_in(&made.input)
                }
            }),
            _ => None,
        })?;
        Ok(echoes.unwrap_or(false))
    }

    /// What `pick` makes of the nearest entry before `record` that it has a use for.
    fn entry_before<T>(
        &self,
        record: &Record,
        filter: Option<&Phrase>,
        pick: impl Fn(&Entry) -> Option<T>,
    ) -> Result<Option<T>, Fault> {
        let nearby = record.offset.saturating_sub(NEARBY)..record.offset;
        let mut earlier = self.newest_first(nearby, Topic::Activity, filter);
        let picked = |record: Record| record.entries.iter().rev().find_map(&pick);
        earlier.find_map(|record| record.map(picked).transpose()).transpose()
    }
}
