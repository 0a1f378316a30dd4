//! Takes a snapshot of the work tree.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use git2::{
    AttrCheckFlags, AttrValue, Delta, DiffDelta, DiffOptions, FileMode, Index, IndexEntry,
    IndexEntryExtendedFlag, ObjectType, Odb, Oid, Repository,
};

use super::snapshot::{File, SUBMODULE_MODE, SYMLINK_MODE, Source, path_text};
use super::{Repo, Snapshot, stat_cache};
use crate::state::WORK_TREE_FOLDER;
use crate::{Fault, WorkTree};

/// A larger file is known by its size and time, so that a data set is not read at every stop.
const MOST_HASHED: u64 = 32 << 20;
/// Attributes that have git convert a file in ways that libgit2 cannot follow.
const FOREIGN_FILTERS: [&str; 2] = ["filter", "working-tree-encoding"];

type Changes = BTreeMap<String, Option<File>>;

impl Repo {
    pub(super) fn scan(&self) -> Result<Snapshot, Fault> {
        let index = self.index()?;
        let entries: Vec<_> = index.iter().collect();
        self.refuse_links_out(&entries)?;
        let mut snapshot = self.head();
        self.add_staged(&mut snapshot)?;
        self.add_unstaged(&index, &entries, &mut snapshot.changes)?;
        for submodule in entries.iter().filter(|entry| entry.mode == SUBMODULE_MODE) {
            self.add_submodule(&path_text(&submodule.path), &mut snapshot.changes)?;
        }
        snapshot.changes.retain(|path, _| !Path::new(path).starts_with(WORK_TREE_FOLDER));
        Ok(snapshot)
    }

    pub(super) fn index(&self) -> Result<Index, Fault> {
        self.git.index().map_err(|error| match error.message() {
            cause if cause.contains("'link'") => Fault::new(
                "a split index cannot be read; run \
                 `git config core.splitIndex false && git update-index --no-split-index`",
            ),
            cause if cause.contains("'sdir'") => Fault::new(
                "a sparse index cannot be read; run `git sparse-checkout reapply --no-sparse-index`",
            ),
            _ => error.into(),
        })
    }

    /// Unlike git, libgit2 follows a symlink in the place of these files.
    fn refuse_links_out(&self, entries: &[IndexEntry]) -> Result<(), Fault> {
        let links = entries.iter().filter(|entry| entry.mode == SYMLINK_MODE);
        let mut followed = links.map(|link| path_text(&link.path)).filter(|path| {
            [".gitignore", ".gitattributes"].iter().any(|name| Path::new(path).ends_with(name))
        });
        followed.try_for_each(|path| WorkTree::containing(&self.root).locate(path).map(drop))
    }

    fn add_staged(&self, snapshot: &mut Snapshot) -> Result<(), Fault> {
        let mut index = self.index()?;
        // With nowhere to write, this succeeds only if git has noted the tree's id in the index.
        let nowhere = Repository::from_odb(Odb::new_ext(self.git.object_format())?)?;
        if index.write_tree_to(&nowhere).is_ok_and(|id| Some(id.to_string()) == snapshot.tree) {
            return Ok(());
        }
        let mut options = DiffOptions::new();
        options.include_typechange(true);
        let head = self.tree(snapshot)?;
        let staged =
            self.git.diff_tree_to_index(head.as_ref(), Some(&index), Some(&mut options))?;
        snapshot.changes.extend(staged.deltas().map(|delta| {
            let new = delta.new_file();
            (path_of(&delta), new.exists().then(|| File::stored(new.mode().into(), new.id())))
        }));
        Ok(())
    }

    fn add_unstaged(
        &self,
        index: &Index,
        entries: &[IndexEntry],
        changes: &mut Changes,
    ) -> Result<(), Fault> {
        let written = index.path().and_then(|file| file.metadata().ok()?.modified().ok());
        let suspects = stat_cache::suspects(&self.root, entries, written.unwrap_or(UNIX_EPOCH));
        if suspects.is_empty() {
            return Ok(());
        }
        let mut options = DiffOptions::new();
        options.update_index(false).ignore_submodules(true).include_typechange(true);
        options.include_untracked(true).recurse_untracked_dirs(true).disable_pathspec_match(true);
        for path in suspects {
            options.pathspec(path)?;
        }
        let keeps_modes = self.setting("core.filemode").unwrap_or(true);
        for delta in self.git.diff_index_to_workdir(Some(index), Some(&mut options))?.deltas() {
            let (path, new) = (path_of(&delta), delta.new_file());
            let Some(name) = new.path() else { continue };
            let source = match delta.status() {
                // Another repository, such as a worktree kept inside this one.
                Delta::Untracked if path.ends_with('/') => continue,
                Delta::Untracked => Source::Untracked,
                _ if self.only_seems_changed(index, name) => continue,
                _ => Source::Modified,
            };
            let mode = match (new.mode(), source, keeps_modes) {
                (FileMode::BlobExecutable, Source::Untracked, false) => FileMode::Blob,
                (mode, ..) => mode,
            };
            let id = self.id_on_disk(name).filter(|_| new.exists());
            changes.insert(path, id.map(|id| File { mode: mode.into(), id, source }));
        }
        Ok(())
    }

    /// Whether a sparse checkout leaves the file out, or a filter makes it differ from its blob.
    fn only_seems_changed(&self, index: &Index, name: &Path) -> bool {
        index.get_path(name, 0).is_some_and(|entry| {
            IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_skip_worktree()
                || self.is_untouched(&entry, name) && self.has_attribute(name, &FOREIGN_FILTERS)
        })
    }

    pub(super) fn is_untouched(&self, entry: &IndexEntry, name: &Path) -> bool {
        self.root.join(name).symlink_metadata().is_ok_and(|file| stat_cache::fits(entry, &file))
    }

    pub(super) fn has_attribute(&self, name: &Path, attributes: &[&str]) -> bool {
        attributes.iter().any(|attribute| {
            let value = self.git.get_attr_bytes(name, attribute, AttrCheckFlags::default());
            let value = AttrValue::from_bytes(value.ok().flatten());
            !matches!(value, AttrValue::Unspecified | AttrValue::False)
        })
    }

    /// The id that the file's bytes would have as a blob; `None` if there is no such file.
    pub(super) fn id_on_disk(&self, name: &Path) -> Option<String> {
        let path = self.root.join(name);
        let file = path.symlink_metadata().ok()?;
        if file.is_symlink() {
            return self.blob_id(fs::read_link(path).ok()?.as_os_str().as_encoded_bytes());
        }
        let hashed = (file.is_file() && file.len() <= MOST_HASHED)
            .then(|| Oid::hash_file_ext(ObjectType::Blob, &path, self.git.object_format()).ok());
        hashed.flatten().map(|id| id.to_string()).or_else(|| {
            let time = file.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
            Some(format!("{} bytes at {}", file.len(), time.as_nanos()))
        })
    }

    pub(super) fn blob_id(&self, bytes: &[u8]) -> Option<String> {
        let id = Oid::hash_object_ext(ObjectType::Blob, bytes, self.git.object_format());
        Some(id.ok()?.to_string())
    }

    /// Adds the commit that a submodule has checked out, and its own changes under their full paths.
    fn add_submodule(&self, path: &str, changes: &mut Changes) -> Result<(), Fault> {
        let root = self.root.join(path);
        let tree = WorkTree::containing(&root);
        if tree.root != root || root.is_symlink() {
            return Ok(());
        }
        let Some(inner) = Self::open(&tree)? else { return Ok(()) };
        let commit = inner.commit("HEAD").map(|commit| File::stored(SUBMODULE_MODE, commit.id()));
        changes.insert(path.to_owned(), commit);
        let files = inner.work_tree()?;
        for difference in inner.differences(&inner.head(), files)? {
            // This repository's trees hold none of these paths, so a deletion needs a mark.
            let deleted = File { mode: 0, id: String::new(), source: Source::Submodule };
            let mut file =
                files.changes.get(&difference.path).cloned().flatten().unwrap_or(deleted);
            if file.source != Source::Untracked {
                file.source = Source::Submodule;
            }
            changes.insert(format!("{path}/{}", difference.path), Some(file));
        }
        Ok(())
    }
}

fn path_of(delta: &DiffDelta) -> String {
    path_text(delta.new_file().path_bytes().unwrap_or_default())
}
