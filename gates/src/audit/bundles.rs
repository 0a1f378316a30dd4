//! The files of the audit hook: a bundle for each session, and archives of its transcript.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use shared::config::AuditOptions;
use shared::json::Object;
use shared::{files, state, user_dirs};

use super::scrub;
use super::secrets::Secrets;

/// A bundle sets off a sweep each time it has grown by this much.
const SWEEP_STEP: u64 = 1 << 20;
const MAX_TRANSCRIPT_LINE: u64 = 64 << 20;

pub struct Bundle {
    folder: PathBuf,
    name: String,
}

pub enum Growth {
    Slight,
    /// The bundle is new, or has passed another step.
    Notable,
}

impl Bundle {
    pub fn of(session: &str) -> Option<Self> {
        let name = state::file_name(if session.is_empty() { "unknown" } else { session });
        Some(Self { folder: user_dirs::state()?.join("bundles"), name })
    }

    /// Adds the whole line or, if the disk is full, none of it.
    pub fn append(&self, line: &str) -> io::Result<Growth> {
        let path = self.folder.join(format!("{}.jsonl", self.name));
        match path.symlink_metadata() {
            Ok(found) if found.is_file() => {}
            Ok(_) => return Err(io::Error::other("not a regular file")),
            Err(_) => files::create_private_folder(&self.folder)?,
        }
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        // Windows locks only a file that is open for reading or for plain writing.
        let mut file = options.create(true).read(true).append(true).open(path)?;
        // Where the disk has no locks, one write in append mode still keeps lines apart.
        let is_alone = file.lock().is_ok();
        let before = file.metadata()?.len();
        if let Err(error) = file.write_all(line.as_bytes()) {
            return if is_alone { file.set_len(before).and(Err(error)) } else { Err(error) };
        }
        let is_notable = before == 0 || before % SWEEP_STEP + line.len() as u64 >= SWEEP_STEP;
        Ok(if is_notable { Growth::Notable } else { Growth::Slight })
    }

    /// Copies the transcript, masked but not cut. Named by its length, so that a hook which fires
    /// twice leaves one copy.
    pub fn archive(&self, transcript: &Path, secrets: &Secrets) -> io::Result<()> {
        let found = transcript.metadata()?;
        if !found.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let mut source = BufReader::new(File::open(transcript)?.take(found.len()));
        let draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        let mut copy = BufWriter::new(draft);
        let mut bytes = Vec::new();
        while source.by_ref().take(MAX_TRANSCRIPT_LINE).read_until(b'\n', &mut bytes)? > 0 {
            let line = String::from_utf8_lossy(&bytes);
            let json = Object::parse(&line).ok();
            match json.and_then(|_| scrub::json(&line, secrets, usize::MAX, usize::MAX)) {
                Some(clean) => writeln!(copy, "{clean}")?,
                None => write!(copy, "{}", secrets.mask(&line))?,
            }
            bytes.clear();
        }
        let name = format!("{}.transcript-{}.jsonl", self.name, found.len());
        copy.into_inner()?.persist(self.folder.join(name))?;
        Ok(())
    }

    /// Keeps the newest files that are young enough and fit, and removes the rest.
    pub fn sweep_folder(&self, options: &AuditOptions) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut newest_first: Vec<_> = entries
            .filter_map(|entry| {
                let found = entry.metadata().ok().filter(fs::Metadata::is_file)?;
                let age = found.modified().ok()?.elapsed().unwrap_or_default();
                Some((age, found.len(), entry.path()))
            })
            .collect();
        newest_first.sort();
        let mut room = options.max_megabytes.saturating_mul(1 << 20);
        for (age, size, path) in newest_first {
            match room.checked_sub(size) {
                Some(left) if age <= options.keep.0 => room = left,
                // What cannot go now is tried again in the next sweep.
                _ => _ = fs::remove_file(path),
            }
        }
    }
}
