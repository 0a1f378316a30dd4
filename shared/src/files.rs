//! Reading files that may be anything, and writing files that are never half written.

use std::fs::{self, DirBuilder};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::Fault;

/// The content of a regular file of at most `limit` bytes; `None` if there is no such path.
pub fn read(path: &Path, limit: u64) -> Result<Option<Vec<u8>>, Fault> {
    // Opening a FIFO would hang, so look first.
    match fs::metadata(path) {
        Err(error) if is_missing(&error) => Ok(None),
        Err(error) => Err(Fault::in_file(path, error)),
        Ok(found) if !found.is_file() => Err(Fault::in_file(path, "not a regular file")),
        Ok(found) if found.len() > limit => {
            Err(Fault::in_file(path, format_args!("larger than {} MiB", limit >> 20)))
        }
        Ok(_) => fs::read(path).map(Some).map_err(|error| Fault::in_file(path, error)),
    }
}

/// As [`read`], as text without a byte order mark and with LF line ends.
pub fn read_text(path: &Path, limit: u64) -> Result<Option<String>, Fault> {
    Ok(read(path, limit)?.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n")))
}

pub fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Replaces `path`, or a symlink in its place, in one step. Only the user can read the new file.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    draft.write_all(content)?;
    draft.persist(path)?;
    Ok(())
}

/// Creates `path` and its parents, each open to the user alone.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
