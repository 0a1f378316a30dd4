//! What one agent has read since its context was last compacted.

use shared::event::Session;
use shared::state::{Effect, Folder, State};
use shared::text;

use super::document::{Document, Lines};

/// Each read is a record of its own, so reads that run at once cannot lose each other.
pub struct Memory<'a> {
    session: &'a Session,
    state: State,
}

impl<'a> Memory<'a> {
    pub fn of(session: &'a Session, state: State) -> Self {
        Self { session, state }
    }

    pub fn note(&self, document: &Document, lines: &Lines) -> Effect {
        let name =
            format!("{}{}-{}-{}", self.prefix(), document.version, lines.start(), lines.end());
        self.folder().record(name).write(lines)
    }

    pub fn lines_read(&self, document: &Document) -> Vec<Lines> {
        let reads = self.state.list(&self.folder(), &(self.prefix() + &document.version));
        reads.into_iter().map(|(_, lines)| lines).collect()
    }

    pub fn forget(&self) -> Vec<Effect> {
        let reads = self.state.list::<Lines>(&self.folder(), &self.prefix());
        reads.into_iter().map(|(record, _)| record.remove()).collect()
    }

    /// A write that goes with a block. Where it fails, no read could be noted either, and the
    /// runner lifts the block.
    pub fn try_out(&self) -> Effect {
        self.folder().record("reads-asked-for").write(&true)
    }

    /// Notes `message`, unless the user has had it in this session.
    pub fn first_mention(&self, message: &str) -> Option<Effect> {
        let record = self.folder().record(format!("told-{}", text::fingerprint(message)));
        self.state.read::<bool>(&record).is_none().then(|| record.write(&true))
    }

    fn folder(&self) -> Folder {
        Folder::of_session(self.session)
    }

    fn prefix(&self) -> String {
        format!("read-{}-", text::fingerprint(self.session.actor()))
    }
}
