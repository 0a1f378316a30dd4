//! Asks the disk whether a run covers only a part of the repository.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shared::shell::{Directory, Invocation, Word};
use shared::{Event, WorkTree};

use super::narrowing;
use super::run::{Reach, Run};

const MANIFESTS: &str = "package.json deno.json deno.jsonc Cargo.toml go.mod go.work pyproject.toml setup.py \
    setup.cfg pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts Gemfile \
    composer.json mix.exs Package.swift pnpm-workspace.yaml";

pub struct Finder<'a> {
    start: &'a Path,
    /// By folder and the runner's own manifests, so that a long chain asks the disk once.
    known: BTreeMap<(PathBuf, &'static str), bool>,
}

impl<'a> Finder<'a> {
    pub fn new(event: &'a Event) -> Self {
        Self { start: &event.cwd, known: BTreeMap::new() }
    }

    pub fn covers_only_part(&mut self, invocation: &Invocation, run: &Run) -> bool {
        let here = if invocation.remote { &Directory::Unknown } else { &invocation.directory };
        if run.reach == Reach::Chosen || run.paths.iter().any(|path| !self.is_root(here, path)) {
            return true;
        }
        if !run.paths.is_empty() || run.reach == Reach::Workspace {
            return false;
        }
        let named = run.folder.as_deref().map(folder_of);
        let directory =
            named.map_or_else(|| here.clone(), |named| here.enter(&Word::literal(named)));
        match directory.on_disk(self.start).filter(|_| !invocation.remote) {
            Some(folder) => *self
                .known
                .entry((folder, run.manifests))
                .or_insert_with_key(|(folder, _)| is_sub_package(folder, run)),
            // `--prefix web` names a part, as a path would.
            None => {
                named.is_some_and(|named| Path::new(named).is_relative() && narrowing::path(named))
            }
        }
    }

    /// Whether `path` leads to the root of the work tree, as `/home/me/app` and `../..` may.
    fn is_root(&self, here: &Directory, path: &Word) -> bool {
        let text = path.text.trim_end_matches("/...");
        let folder = || here.enter(&Word { text: text.to_owned(), ..*path }).on_disk(self.start);
        (Path::new(text).has_root() || text.starts_with(".."))
            && folder().is_some_and(|folder| {
                let tree = WorkTree::containing(&folder);
                tree.is_git() && tree.root == folder
            })
    }
}

/// `path` less its last part, if that is a build file.
fn folder_of(path: &str) -> &str {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let is_file = MANIFESTS.split(' ').any(|manifest| manifest == name);
    if is_file { folder } else { path }
}

/// Whether the package that `folder` lies in has another above it in the repository.
fn is_sub_package(folder: &Path, run: &Run) -> bool {
    let root = WorkTree::containing(folder).root;
    let inside = folder.ancestors().take_while(|above| above.starts_with(&root));
    inside.filter(|candidate| has_manifest(candidate, run)).nth(1).is_some()
}

fn has_manifest(folder: &Path, run: &Run) -> bool {
    MANIFESTS.split(' ').chain(run.manifests.split_whitespace()).any(|name| {
        match name.strip_prefix('*') {
            None => folder.join(name).is_file(),
            Some(ending) => {
                let mut entries = folder.read_dir().into_iter().flatten().flatten();
                entries.any(|entry| entry.file_name().to_string_lossy().ends_with(ending))
            }
        }
    })
}
