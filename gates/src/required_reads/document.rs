//! A document that must be read, as it is now.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use shared::config::ProjectPath;
use shared::{Context, Fault, Place, WorkTree, files, text};

const MAX_DOCUMENT: u64 = 4 << 20;

/// Counted from 1.
pub type Lines = RangeInclusive<usize>;

#[derive(PartialEq, Eq)]
pub struct Document {
    pub name: String,
    /// Its real path.
    pub path: PathBuf,
    /// Stands for this text in this repository, so a read holds in each work tree that has it.
    pub version: String,
    pub text: String,
}

impl Document {
    pub fn open(tree: &WorkTree, name: &ProjectPath) -> Result<Self, Fault> {
        let missing = || Fault::in_file(&tree.root.join(name), "no such file");
        let path = tree.locate(name)?.ok_or_else(missing)?;
        let text = files::read_text(&path, MAX_DOCUMENT)?.ok_or_else(missing)?;
        let project = tree.repository().or_else(|| tree.root.canonicalize().ok());
        let version = text::fingerprint(format!("{project:?}\0{name}\0{text}"));
        Ok(Self { name: name.to_string(), path, version, text })
    }

    pub fn is(&self, file: &Path) -> bool {
        file.canonicalize().is_ok_and(|real| real == self.path)
    }

    /// Each line that is not blank, with its number.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(self.text.lines()).filter(|(_, line)| !line.trim().is_empty())
    }

    /// The stretches of text that lie in none of `read`.
    pub fn gaps(&self, mut read: Vec<Lines>) -> Vec<Lines> {
        read.sort_by_key(|lines| *lines.start());
        let mut read = read.into_iter().peekable();
        let mut gaps: Vec<Lines> = Vec::new();
        let (mut read_up_to, mut previous) = (0, 0);
        for (number, _) in self.lines() {
            while let Some(lines) = read.next_if(|lines| *lines.start() <= number) {
                read_up_to = read_up_to.max(*lines.end());
            }
            match gaps.last_mut() {
                _ if number <= read_up_to => {}
                Some(gap) if *gap.end() == previous => *gap = *gap.start()..=number,
                _ => gaps.push(number..=number),
            }
            previous = number;
        }
        gaps
    }
}

/// The documents that `[[reads]]` names in `tree`, of those that `wanted` takes by their path.
pub fn listed_in(
    tree: &WorkTree,
    context: &Context,
    wanted: impl Fn(&Path) -> bool,
) -> Vec<Document> {
    let config = context.options_at(&tree.root);
    let names: BTreeSet<_> = config.reads.iter().flat_map(|rule| &rule.read.0).collect();
    let names = names.into_iter().filter(|name| wanted(&tree.root.join(name)));
    names.filter_map(|name| Document::open(tree, name).ok()).collect()
}

/// `file` as a listed document, under each name that it has.
pub fn listed_as(file: &Path, cwd: &Path, context: &Context) -> Vec<Document> {
    let file = cwd.join(file);
    let Ok(size) = file.metadata().map(|found| found.len()) else { return Vec::new() };
    // Most reads are of other files, and a size is the cheapest way to tell.
    let may_be = |path: &Path| path.metadata().is_ok_and(|found| found.len() == size);
    let places = Place::all(&file, cwd);
    let documents = places.iter().flat_map(|place| listed_in(&place.tree, context, may_be));
    documents.filter(|document| document.is(&file)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gaps_hold_exactly_the_lines_with_text_that_were_not_read() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..500 {
            let text = (0..20).map(|_| if random.bool() { "text\n" } else { " \n" }).collect();
            let document = Document {
                name: String::new(),
                path: PathBuf::new(),
                version: String::new(),
                text,
            };
            let read: Vec<_> = (0..4).map(|_| random.usize(0..22)..=random.usize(0..22)).collect();
            let gaps = document.gaps(read.clone());
            for (number, _) in document.lines() {
                let is_in = |ranges: &[Lines]| ranges.iter().any(|lines| lines.contains(&number));
                assert_ne!(is_in(&gaps), is_in(&read), "{number}: {read:?} leaves {gaps:?}");
            }
        }
    }
}
