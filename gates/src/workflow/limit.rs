//! Rate limits. Each success is a record of its own, so that agents at work together lose none.

use std::time::{Duration, SystemTime};

use serde::de::IgnoredAny;
use shared::config::{Limit, Period};
use shared::event::{Call, Kind};
use shared::state::{Effect, Folder, Record, State};
use shared::{Context, Event, WorkTree, text};

use super::firing::Firing;

const PREFIX: &str = "success-";
/// Where the host does not name its calls, the same event within this time is the hook fired again.
const ECHO: Duration = Duration::from_secs(3);

/// The successes of one rule, in every work tree of a repository.
pub struct Tally {
    limit: Limit,
    folder: Folder,
    prefix: String,
    /// Each with its age, the oldest first.
    successes: Vec<(Record, Duration)>,
}

impl Tally {
    pub fn of(firing: &Firing, limit: Limit, context: &Context) -> Self {
        let folder = Folder::of_repository(&firing.tree);
        let prefix = format!("{PREFIX}{}-", text::fingerprint(&firing.rule().name));
        let found = context.state().list::<SystemTime>(&folder, &prefix).into_iter();
        let age = |time| context.now().duration_since(time).unwrap_or_default();
        let mut successes: Vec<_> = found.map(|(record, time)| (record, age(time))).collect();
        successes.sort_by_key(|(_, age)| std::cmp::Reverse(*age));
        Self { limit, folder, prefix, successes }
    }

    /// The ages of those that still count, the oldest first.
    fn recent(&self) -> impl Iterator<Item = Duration> {
        self.successes.iter().map(|(_, age)| *age).filter(|age| *age < self.limit.per.0)
    }

    pub fn used(&self) -> usize {
        self.recent().count()
    }

    /// How long it is until there is room for one more.
    pub fn wait(&self) -> Option<Period> {
        let oldest = self.recent().nth(self.used().checked_sub(self.limit.count)?)?;
        Some(Period(self.limit.per.0 - oldest + Duration::from_secs(1)))
    }

    /// Counts the event's `nth` success, once however often the host reports it.
    pub fn count(&self, event: &Event, context: &Context, nth: usize) -> Vec<Effect> {
        let Kind::After(call, output) = &event.kind else { return Vec::new() };
        let action = match call {
            Call::Shell(command) => &command.text,
            other => &format!("{other:?}"),
        };
        let session = &event.session;
        let identity = serde_json::json!([session.id, session.call, action, output.text, nth]);
        let name = format!("{}{}", self.prefix, text::fingerprint(identity.to_string()));
        let is_echo = |time: SystemTime| {
            session.call.is_some() || context.now().duration_since(time).unwrap_or_default() < ECHO
        };
        // A true repeat takes the next free name.
        let mut names =
            (0..=self.successes.len()).map(|n| self.folder.record(format!("{name}-{n}")));
        let record = names.find(|record| context.state().read(record).is_none_or(is_echo));
        let expired = self.successes.iter().filter(|(_, age)| *age >= self.limit.per.0);
        let swept = expired.map(|(record, _)| record.clone().remove());
        swept.chain(record.map(|record| record.write(&context.now()))).collect()
    }
}

pub fn all_successes(state: State, tree: &WorkTree) -> impl Iterator<Item = Record> {
    let found = state.list::<IgnoredAny>(&Folder::of_repository(tree), PREFIX);
    found.into_iter().map(|(record, _)| record)
}
