//! Small records that outlive one hook run. A damaged or missing record means "not done yet".

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::event::Session;
use crate::{Fault, WorkTree, files, text, user_dirs};

/// The name of the state folder at the root of a work tree.
pub const WORK_TREE_FOLDER: &str = ".gates";
const FORMAT: u32 = 1;
const MAX_RECORD: u64 = 256 << 20;
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

/// Where a group of records lives.
#[derive(Clone, Debug)]
pub enum Folder {
    /// `.gates/` under this root. The agent's own commands can write here, even in a sandbox.
    WorkTree(PathBuf),
    /// In the user's state directory.
    Private(String),
}

impl Folder {
    pub fn of_work_tree(tree: &WorkTree) -> Self {
        Self::WorkTree(tree.root.clone())
    }

    pub fn of_session(session: &Session) -> Self {
        Self::Private(format!("session-{}", session.id))
    }

    /// Private, and shared by every work tree of the repository.
    pub fn of_repository(tree: &WorkTree) -> Self {
        let path = tree.repository().unwrap_or_else(|| tree.root.clone());
        Self::Private(format!("repo-{}", text::fingerprint(path.as_os_str().as_encoded_bytes())))
    }

    /// `name` may be any text. Hooks run at the same time, so prefer one record for each fact to
    /// a record that is read, changed and written back.
    pub fn record(&self, name: impl AsRef<str>) -> Record {
        Record { folder: self.clone(), file: file_name(name.as_ref()) + ".json" }
    }

    fn path(&self) -> io::Result<PathBuf> {
        match self {
            Self::WorkTree(root) => Ok(root.join(WORK_TREE_FOLDER)),
            Self::Private(name) => {
                let state =
                    user_dirs::state().ok_or_else(|| io::Error::other("HOME is not set"))?;
                Ok(state.join("records").join(file_name(name)))
            }
        }
    }

    /// Its path, and a mark of this very folder that each record repeats. A record that came with
    /// a clone cannot know the mark, so it vouches for nothing.
    fn open(&self) -> io::Result<(PathBuf, String)> {
        let path = self.path()?;
        let found = path.symlink_metadata()?;
        if !found.is_dir() {
            return Err(io::Error::other("its folder is a file or a symlink; remove that"));
        }
        let born = found.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let seal = born.unwrap_or_default().as_nanos().to_string();
        #[cfg(unix)]
        let seal = format!("{seal}-{}", std::os::unix::fs::MetadataExt::ino(&found));
        Ok((path, seal))
    }

    fn create(&self) -> io::Result<(PathBuf, String)> {
        let path = self.path()?;
        if path.symlink_metadata().is_err() {
            files::create_private_folder(&path)?;
            if let (Self::Private(_), Some(all)) = (self, path.parent()) {
                sweep(all, |old| fs::remove_dir_all(old));
            }
        }
        let opened = self.open()?;
        if let Self::WorkTree(_) = self {
            match File::create_new(path.join(".gitignore")) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                created => created?.write_all(b"# Made by hook-gates. Safe to delete.\n*\n")?,
            }
        }
        Ok(opened)
    }
}

#[derive(Clone, Debug)]
pub struct Record {
    folder: Folder,
    file: String,
}

impl Record {
    pub fn write(self, value: &impl Serialize) -> Effect {
        // A value that cannot be written becomes a damaged record, which reads as none.
        Effect::Write(self, serde_json::to_string(value).unwrap_or_default())
    }

    pub fn remove(self) -> Effect {
        Effect::Remove(self)
    }
}

#[derive(Deserialize)]
struct Envelope<T> {
    format: u32,
    seal: String,
    data: T,
}

/// What a gate can see of the records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    OnDisk,
    /// Nothing has been done yet: for `test` and `replay`.
    Blank,
}

impl State {
    pub fn read<T: DeserializeOwned>(self, record: &Record) -> Option<T> {
        let (folder, seal) = self.open(&record.folder)?;
        unseal(&folder.join(&record.file), &seal)
    }

    /// Every record whose name starts with `prefix`, in no particular order.
    pub fn list<T: DeserializeOwned>(self, folder: &Folder, prefix: &str) -> Vec<(Record, T)> {
        let Some((path, seal)) = self.open(folder) else { return Vec::new() };
        let prefix: String = escape(prefix).chars().take(READABLE_NAME).collect();
        let names = entries(&path).filter_map(|entry| entry.file_name().into_string().ok());
        let found = names.filter(|file| file.starts_with(&prefix)).filter_map(|file| {
            let value = unseal(&path.join(&file), &seal)?;
            Some((Record { folder: folder.clone(), file }, value))
        });
        found.collect()
    }

    fn open(self, folder: &Folder) -> Option<(PathBuf, String)> {
        (self == Self::OnDisk).then(|| folder.open().ok())?
    }
}

fn unseal<T: DeserializeOwned>(file: &Path, seal: &str) -> Option<T> {
    file.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    let found: Envelope<T> = serde_json::from_slice(&files::read(file, MAX_RECORD).ok()??).ok()?;
    (found.format == FORMAT && found.seal == seal).then_some(found.data)
}

/// A change of state that a gate asks for.
#[derive(Clone, Debug)]
pub enum Effect {
    Write(Record, String),
    Remove(Record),
}

impl Effect {
    pub fn apply(&self) -> Result<(), Fault> {
        let (record, done) = match self {
            Self::Write(record, data) => (record, write(record, data)),
            Self::Remove(record) => (record, remove(record)),
        };
        let file = || record.folder.path().unwrap_or_default().join(&record.file);
        done.map_err(|error| Fault::new(format_args!("cannot save {}: {error}", file().display())))
    }
}

fn write(record: &Record, data: &str) -> io::Result<()> {
    let (folder, seal) = record.folder.create()?;
    let envelope = format!(r#"{{"format":{FORMAT},"seal":"{seal}","data":{data}}}"#);
    files::replace(&folder.join(&record.file), envelope.as_bytes())?;
    if let Folder::WorkTree(_) = record.folder {
        let is_record = |file: &Path| file.extension().is_some_and(|ending| ending == "json");
        sweep(&folder, |old| if is_record(old) { fs::remove_file(old) } else { Ok(()) });
    }
    Ok(())
}

fn remove(record: &Record) -> io::Result<()> {
    match record.folder.open().and_then(|(folder, _)| fs::remove_file(folder.join(&record.file))) {
        Err(error) if files::is_missing(&error) => Ok(()),
        done => done,
    }
}

fn sweep(folder: &Path, remove: impl Fn(&Path) -> io::Result<()>) {
    let age = |entry: &fs::DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
    for old in entries(folder).filter(|entry| age(entry).is_some_and(|age| age > KEPT_FOR)) {
        // What cannot go now is tried again on a later write.
        let _ = remove(&old.path());
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// How much of a long name stays in its file's name.
const READABLE_NAME: usize = 160;

/// A file name that stands for `name` alone, also where the disk ignores letter case.
pub fn file_name(name: &str) -> String {
    let mut escaped = escape(name);
    if escaped.len() > READABLE_NAME {
        escaped.truncate(READABLE_NAME);
        escaped += &text::fingerprint(name);
    }
    escaped
}

fn escape(name: &str) -> String {
    let escaped = name.bytes().map(|byte| match byte {
        b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' => char::from(byte).to_string(),
        _ => format!("%{byte:02x}"),
    });
    escaped.collect()
}
