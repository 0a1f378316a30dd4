//! The RFCs of one work tree: their files, and how far each has come.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::rc::Rc;

use shared::config::{Config, RfcOptions};
use shared::state::State;
use shared::{Context, Fault, WorkTree, files};

use super::records::Review;
use super::slug::Slug;
use super::template::{Template, Writing};

const MAX_DOCUMENT: u64 = 2 << 20;

pub struct Shelf {
    pub tree: WorkTree,
    /// How the agent can call `rfc`.
    pub program: String,
    config: Rc<Config>,
    state: State,
}

impl Shelf {
    pub fn at(folder: &Path, context: &Context) -> Result<Self, Fault> {
        Ok(Self {
            tree: context.work_tree_at(folder),
            program: context.program(super::COMMAND),
            config: context.config_at(folder)?,
            state: context.state(),
        })
    }

    pub fn options(&self) -> &RfcOptions {
        &self.config.rfc
    }

    /// The RFC's path from the root.
    pub fn file(&self, slug: &Slug) -> String {
        self.options().folder.join(&slug.file_name())
    }

    pub fn has(&self, slug: &Slug) -> Result<bool, Fault> {
        Ok(self.tree.locate(self.file(slug))?.is_some())
    }

    pub fn slugs(&self) -> Result<Vec<Slug>, Fault> {
        let Some(folder) = self.tree.locate(&self.options().folder)? else { return Ok(Vec::new()) };
        let entries = folder.read_dir().map_err(|error| Fault::in_file(&folder, error))?;
        let mut slugs: Vec<_> = entries
            .flatten()
            .filter_map(|file| Slug::of_file(file.file_name().to_str()?))
            .collect();
        slugs.sort();
        Ok(slugs)
    }

    pub fn review(&self, slug: &Slug) -> Review {
        Review::of(self.state, &self.tree, slug)
    }

    pub fn writing(&self, slug: &Slug) -> Result<Writing, Fault> {
        let document = self.tree.read(self.file(slug), MAX_DOCUMENT)?.unwrap_or_default();
        Ok(self.template()?.compare(&document))
    }

    pub fn template(&self) -> Result<Template, Fault> {
        let Some(name) = &self.options().template else { return Ok(Template::default()) };
        let missing = || Fault::new(format_args!("the RFC template {name} is missing"));
        let path = self.tree.locate_markdown(name)?.ok_or_else(missing)?;
        Ok(Template(files::read_text(&path, MAX_DOCUMENT)?.unwrap_or_default()))
    }

    /// Writes a new RFC, never over a file and never through a symlink.
    pub fn create(&self, slug: &Slug, text: &str) -> Result<(), Fault> {
        let folder = self.tree.root.join(&self.options().folder);
        let mut below_root = folder.ancestors().take_while(|path| *path != self.tree.root);
        if let Some(link) = below_root.find(|path| path.is_symlink()) {
            let cause =
                "is a symlink; name a real folder as `folder` under [rfc-gate] in .gates.toml";
            return Err(Fault::in_file(link, cause));
        }
        fs::create_dir_all(&folder).map_err(|error| Fault::in_file(&folder, error))?;
        let path = folder.join(slug.file_name());
        let written = File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
        written.map_err(|error| Fault::in_file(&path, error))
    }
}
