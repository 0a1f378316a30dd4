//! Finds the few paths that may differ from the index, by the sizes and times that git keeps there.
//!
//! libgit2 would find them by itself, but on one thread and with a look-up of each full path.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::num::NonZero;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{panic, thread};

use git2::{IndexEntry, IndexTime};

/// Fewer files than this are not worth a thread.
const FILES_PER_THREAD: usize = 2000;

/// A folder's tracked files, and as `None` its folders that hold tracked files.
type Listing<'a> = HashMap<&'a [u8], Option<&'a IndexEntry>>;

/// Every file or folder that is new, gone or touched since the index was `written`.
pub fn suspects(root: &Path, entries: &[IndexEntry], written: SystemTime) -> Vec<Vec<u8>> {
    let folders: Vec<_> = by_folder(entries).into_iter().collect();
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let threads = (entries.len() / FILES_PER_THREAD).clamp(1, cores.min(8));
    let share = |first: usize| {
        let mine = folders.iter().skip(first).step_by(threads);
        let found = mine.flat_map(|(folder, known)| in_folder(root, folder, known, written));
        found.collect::<Vec<_>>()
    };
    thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads).map(|first| scope.spawn(move || share(first))).collect();
        let mut found = share(0);
        for helper in helpers {
            found.extend(helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        found
    })
}

/// Folders are named with their last slash, and the root by nothing.
fn by_folder(entries: &[IndexEntry]) -> HashMap<&[u8], Listing<'_>> {
    let mut folders = HashMap::from([(&b""[..], Listing::new())]);
    for siblings in entries.chunk_by(|a, b| split(&a.path).0 == split(&b.path).0) {
        let (mut folder, _) = split(&siblings[0].path);
        let files = siblings.iter().map(|entry| (split(&entry.path).1, Some(entry)));
        folders.entry(folder).or_default().extend(files);
        while let Some((parent, name)) = folder.strip_suffix(b"/").map(split)
            && folders.entry(parent).or_default().insert(name, None).is_none()
        {
            folder = parent;
        }
    }
    folders
}

fn split(path: &[u8]) -> (&[u8], &[u8]) {
    path.split_at(memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1))
}

fn in_folder(root: &Path, folder: &[u8], known: &Listing, written: SystemTime) -> Vec<Vec<u8>> {
    let mut unseen = known.clone();
    let mut found = Vec::new();
    let path = root.join(&*String::from_utf8_lossy(folder));
    for item in fs::read_dir(path).into_iter().flatten().flatten() {
        let name = item.file_name();
        let unchanged = match unseen.remove(name.as_encoded_bytes()) {
            // A file written in the same instant as the index may have changed unseen.
            Some(Some(entry)) => {
                moment(entry.mtime) < written && item.metadata().is_ok_and(|now| fits(entry, &now))
            }
            Some(None) => item.file_type().is_ok_and(|kind| kind.is_dir()),
            None => name == ".git",
        };
        if !unchanged {
            found.push([folder, name.as_encoded_bytes()].concat());
        }
    }
    found.extend(unseen.keys().map(|name| [folder, name].concat()));
    found
}

/// Whether the file is as it was when git last read it.
pub fn fits(entry: &IndexEntry, file: &Metadata) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let changed = (i64::from(entry.ctime.seconds()), i64::from(entry.ctime.nanoseconds()));
        // `git update-index --chmod` changes the entry and not the file.
        let same_mode = !file.is_file() || (file.mode() ^ entry.mode) & 0o100 == 0;
        if (file.ctime(), file.ctime_nsec()) != changed || !same_mode {
            return false;
        }
    }
    // The index keeps the low 32 bits of a size.
    file.len() as u32 == entry.file_size && file.modified().ok() == Some(moment(entry.mtime))
}

fn moment(time: IndexTime) -> SystemTime {
    UNIX_EPOCH + Duration::new(time.seconds().cast_unsigned().into(), time.nanoseconds())
}
