//! The files in which two snapshots differ. The work grows with their number, not with the tree.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use git2::{ObjectType, Oid, Tree, TreeEntry};

use super::snapshot::{File, Source, path_text};
use super::{Repo, Snapshot};
use crate::Fault;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub path: String,
    pub before: Presence,
    pub after: Presence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Absent,
    Untracked,
    Tracked,
    InSubmodule,
}

impl Difference {
    /// Git tracks the file on neither side, so no commit holds it.
    pub fn is_scratch(&self) -> bool {
        let is_loose = |side| matches!(side, Presence::Absent | Presence::Untracked);
        is_loose(self.before) && is_loose(self.after)
    }
}

/// A file before and after, by path.
type Pairs = BTreeMap<String, [Option<File>; 2]>;

impl Repo {
    /// In the order of their paths.
    pub fn differences(
        &self,
        before: &Snapshot,
        after: &Snapshot,
    ) -> Result<Vec<Difference>, Fault> {
        if before == after {
            return Ok(Vec::new());
        }
        let base = self.tree(after)?;
        let mut pairs = self.pairs([self.tree(before)?, base.clone()])?;
        let mut folders = BTreeMap::new();
        for (side, snapshot) in [before, after].into_iter().enumerate() {
            for (path, file) in &snapshot.changes {
                let pair = pairs.entry(path.clone()).or_insert_with(|| {
                    // The trees agree on a path that is not yet listed.
                    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
                    let tree = folders.entry(folder).or_insert_with(|| self.subtree(&base, folder));
                    let shared = tree.as_ref().and_then(|tree| file_of(&tree.get_name(name)?));
                    [shared.clone(), shared]
                });
                pair[side].clone_from(file);
            }
        }
        let differing = pairs.into_iter().filter(|(path, pair)| match pair {
            [Some(a), Some(b)] => {
                !a.equals(b) && !self.becomes(path, a, b) && !self.becomes(path, b, a)
            }
            [a, b] => a != b,
        });
        let described = differing.map(|(path, pair)| {
            let [before, after] = pair.map(|file| match file.map(|file| file.source) {
                None => Presence::Absent,
                Some(Source::Untracked) => Presence::Untracked,
                Some(Source::Stored | Source::Modified) => Presence::Tracked,
                Some(Source::Submodule) => Presence::InSubmodule,
            });
            Difference { path, before, after }
        });
        Ok(described.collect())
    }

    /// Whether git still has the tree that `snapshot` builds on.
    pub fn knows(&self, snapshot: &Snapshot) -> bool {
        self.tree(snapshot).is_ok()
    }

    pub(super) fn tree(&self, snapshot: &Snapshot) -> Result<Option<Tree<'_>>, Fault> {
        let find = |id| self.git.find_tree(Oid::from_str_ext(id, self.git.object_format())?);
        Ok(snapshot.tree.as_deref().map(find).transpose()?)
    }

    fn subtree<'a>(&'a self, root: &Option<Tree<'a>>, folder: &str) -> Option<Tree<'a>> {
        match folder {
            "" => root.clone(),
            _ => self.git.find_tree(root.as_ref()?.get_path(Path::new(folder)).ok()?.id()).ok(),
        }
    }

    /// libgit2's own diff also walks the folders that are the same on both sides.
    fn pairs(&self, roots: [Option<Tree>; 2]) -> Result<Pairs, Fault> {
        let mut pairs = Pairs::new();
        let mut waiting = vec![(String::new(), roots.map(|root| root.map(|tree| tree.id())))];
        while let Some((folder, ids)) = waiting.pop() {
            if ids[0] == ids[1] {
                continue;
            }
            let [before, after] = ids.map(|id| id.map(|id| self.git.find_tree(id)).transpose());
            let trees = [before?, after?];
            let entries = trees.iter().flatten().flat_map(Tree::iter);
            for name in entries.map(|entry| entry.name_bytes().to_owned()).collect::<BTreeSet<_>>()
            {
                let sides = trees.each_ref().map(|tree| tree.as_ref()?.get_name_bytes(&name));
                let path = format!("{folder}{}", path_text(&name));
                let subtrees = sides.each_ref().map(|entry| {
                    entry.as_ref().filter(|entry| is_folder(entry)).map(TreeEntry::id)
                });
                if subtrees[0] != subtrees[1] {
                    waiting.push((format!("{path}/"), subtrees));
                }
                let files = sides.each_ref().map(|entry| file_of(entry.as_ref()?));
                if files[0] != files[1] {
                    pairs.insert(path, files);
                }
            }
        }
        Ok(pairs)
    }

    /// Whether git turns the bytes `raw` into the blob `stored`, through line ends or a filter.
    fn becomes(&self, path: &str, raw: &File, stored: &File) -> bool {
        let name = Path::new(path);
        raw.is_from_disk()
            && stored.source == Source::Stored
            && (self.was_added_as(name, raw, stored) || self.is_with_crlf(name, raw, stored))
    }

    /// The index tells what git made of the file that is on disk now, without running a filter.
    fn was_added_as(&self, name: &Path, raw: &File, stored: &File) -> bool {
        let entry = self.index().ok().and_then(|index| index.get_path(name, 0));
        let added = entry.filter(|entry| File::stored(entry.mode, entry.id).equals(stored));
        added.is_some_and(|entry| raw.mode == stored.mode && self.is_untouched(&entry, name))
            && self.id_on_disk(name).as_ref() == Some(&raw.id)
    }

    fn is_with_crlf(&self, name: &Path, raw: &File, stored: &File) -> bool {
        let converts = || {
            self.setting("core.autocrlf") == Some(true)
                || self.has_attribute(name, &["text", "eol"])
        };
        let checked_out = || {
            let id = Oid::from_str_ext(&stored.id, self.git.object_format()).ok()?;
            let blob = self.git.find_blob(id).ok().filter(|blob| !blob.is_binary())?;
            let lines: Vec<_> = blob.content().split(|&byte| byte == b'\n').collect();
            self.blob_id(&lines.join(&b"\r\n"[..]))
        };
        raw.mode == stored.mode && converts() && checked_out().as_ref() == Some(&raw.id)
    }
}

fn is_folder(entry: &TreeEntry) -> bool {
    entry.kind() == Some(ObjectType::Tree)
}

fn file_of(entry: &TreeEntry) -> Option<File> {
    (!is_folder(entry)).then(|| File::stored(entry.filemode().cast_unsigned(), entry.id()))
}
