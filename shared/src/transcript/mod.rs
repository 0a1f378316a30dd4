//! The conversations that hosts keep on disk, one JSON record to a line. They can be huge, so
//! they are always streamed.

mod abridge;
mod final_message;
mod lines;
mod phrase;
mod proof;
mod record;
mod tags;

use std::fs::{self, File};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

pub use final_message::without_narration;
pub(crate) use final_message::{final_message, left_a_command_running};
use lines::Lines;
use phrase::Phrase;
pub use phrase::QUOTE_MARKS;
pub use proof::{Evidence, MIN_QUOTE, Quote, Reach, check_evidence, check_quote, unquote};
pub use record::{Entry, Record, Setting, ToolCall, Topic};
pub use tags::gates_named;

use crate::host::{Host, Reader};
use crate::json::{Object, lossy};
use crate::{Event, Fault};

/// A search reads back from the end in stretches that grow to this size.
const LONGEST_STRETCH: u64 = 1 << 20;
const FIRST_STRETCH: u64 = 16 << 10;
/// How far into a file the first word of its session is looked for.
const OPENING: u64 = 4 << 20;
const LONG_LINE: usize = 2 << 10;

pub struct Transcript {
    path: PathBuf,
    file: File,
    host: Host,
    /// The bytes that count.
    span: Range<u64>,
}

impl Transcript {
    pub fn open(path: &Path, host: Host) -> Result<Self, Fault> {
        let fault = |error| Fault::in_file(path, error);
        // Opening a FIFO would hang, so look first.
        let found = fs::metadata(path).map_err(fault)?;
        if !found.is_file() {
            return Err(Fault::in_file(path, "not a regular file"));
        }
        let file = File::open(path).map_err(fault)?;
        Ok(Self { path: path.to_owned(), file, host, span: 0..found.len() })
    }

    /// Opens a file that any host may have written. `None` if none did.
    pub fn recognise(path: &Path) -> Result<Option<Self>, Fault> {
        let transcript = Self::open(path, Host::Claude)?;
        let writer = transcript.first(|record| {
            Host::ALL.into_iter().find(|host| (host.transcripts().is_native)(record))
        })?;
        Ok(writer.map(|host| Self { host, ..transcript }))
    }

    /// The conversation that led up to `event`.
    pub fn of(event: &Event) -> Result<Self, Fault> {
        let path = event.session.transcript.as_deref();
        let path = path.ok_or_else(|| Fault::new("the event names no transcript"))?;
        let whole = Self::open(path, event.host)?;
        let span = event.session.transcript_span.clone().unwrap_or_else(|| whole.span.clone());
        Ok(Self { span, ..whole })
    }

    pub fn host(&self) -> Host {
        self.host
    }

    pub fn size(&self) -> u64 {
        self.span.end
    }

    /// The setting in which the conversation starts.
    pub fn opening(&self) -> Result<Setting, Fault> {
        let reader = self.reader();
        let first =
            self.first(|line| (reader.read)(line).filter(|it| it.setting.session.is_some()))?;
        let Record { mut setting, entries, .. } = first.unwrap_or_default();
        // Only a header speaks for the whole file.
        setting.agent = setting.agent.filter(|_| entries.is_empty());
        setting.cwd = setting.cwd.or_else(|| (reader.directory)(&self.path));
        Ok(setting)
    }

    /// Whether the host keeps this file with those of the project at `root`.
    pub fn is_filed_under(&self, root: &Path) -> bool {
        let name = (self.reader().project_folder)(root);
        name.is_some_and(|name| self.path.ancestors().any(|folder| folder.ends_with(&name)))
    }

    /// The [`Topic::Activity`] of the lines that start in `range`, and how many are damaged.
    pub fn activity(&self, range: Range<u64>) -> Result<(Vec<Record>, usize), Fault> {
        let (mut records, mut damaged) = (Vec::new(), 0);
        let read = Lines::new(&self.file, None).each(range, |offset, line| {
            let is_sound = if (self.reader().may_hold)(line, Topic::Activity) {
                self.decode(offset, line).map(|record| records.extend(record)).is_ok()
            } else {
                looks_sound(line)
            };
            damaged += usize::from(!is_sound);
        });
        read.map_err(|error| Fault::in_file(&self.path, error))?;
        Ok((records, damaged))
    }

    /// The records in `span` that may bear on `topic` and may hold `phrase`, the last one first.
    fn newest_first<'a>(
        &'a self,
        span: Range<u64>,
        topic: Topic,
        phrase: Option<&'a Phrase>,
    ) -> impl Iterator<Item = Result<Record, Fault>> + 'a {
        let mut lines = Lines::new(&self.file, phrase);
        let (mut end, mut stretch, mut found) = (span.end, FIRST_STRETCH, Vec::new());
        std::iter::from_fn(move || {
            while found.is_empty() && end > span.start {
                let range = end.saturating_sub(stretch).max(span.start)..end;
                (end, stretch) = (range.start, LONGEST_STRETCH.min(stretch * 2));
                let read = lines.each(range, |offset, line| {
                    if (self.reader().may_hold)(line, topic) {
                        found.extend(self.decode(offset, line).ok().flatten());
                    }
                });
                if let Err(error) = read {
                    return Some(Err(Fault::in_file(&self.path, error)));
                }
            }
            found.pop().map(Ok)
        })
    }

    /// What `pick` makes of the first record near the start that it has a use for.
    fn first<T>(&self, pick: impl Fn(&Object) -> Option<T>) -> Result<Option<T>, Fault> {
        let (mut lines, mut found) = (Lines::new(&self.file, None), None);
        for start in (0..self.span.end.min(OPENING)).step_by(FIRST_STRETCH as usize) {
            let read = lines.each(start..start + FIRST_STRETCH, |_, line| {
                if found.is_none() {
                    found = Object::parse(&lossy(line)).ok().and_then(|record| pick(&record));
                }
            });
            read.map_err(|error| Fault::in_file(&self.path, error))?;
            if found.is_some() {
                break;
            }
        }
        Ok(found)
    }

    fn decode(&self, offset: u64, line: &[u8]) -> serde_json::Result<Option<Record>> {
        let record = (self.reader().read)(&Object::parse(&lossy(line))?);
        Ok(record.map(|record| Record { offset, ..record }))
    }

    fn reader(&self) -> &'static Reader {
        self.host.transcripts()
    }
}

/// For a line that is of no other use. A line is damaged by being cut short, which the end of a
/// long one shows without a parse.
fn looks_sound(line: &[u8]) -> bool {
    let is_whole = line.starts_with(b"{") && line.ends_with(b"}");
    is_whole && (line.len() > LONG_LINE || serde_json::from_slice::<IgnoredAny>(line).is_ok())
}

/// Every `.jsonl` file under `folder`. Links to folders are not followed, so none leads in a circle.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(path);
            } else if is_jsonl(&path) {
                files.push(path);
            }
        }
    }
    files
}

pub fn is_jsonl(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jsonl"))
}
