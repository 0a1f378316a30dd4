//! The guidelines of a work tree, and the token that stands for them.

use std::path::{Path, PathBuf};

use shared::config::Mode;
use shared::host::Host;
use shared::{Context, Fault, files, text};

pub const DEFAULT_PATH: &str = "docs/pull-requests.md";
pub const TOKEN: &str = "PR_GUIDANCE_HASH";
const MAX_DOCUMENT: u64 = 16 << 20;
/// Characters left for our own words, and for the reasons of other gates in a chain.
const ROOM_AROUND: usize = 3000;

pub enum Lookup {
    Found(Guidance),
    /// The configuration names this document, which does not exist.
    Missing(String),
    /// The project has no guidelines, or has switched the gate off.
    NotUsed,
}

pub struct Guidance {
    pub name: String,
    pub hash: String,
    path: PathBuf,
    text: String,
}

pub fn find(context: &Context, folder: &Path) -> Result<Lookup, Fault> {
    let options = &context.config_at(folder)?.pr_guidance;
    if options.mode == Mode::Off {
        return Ok(Lookup::NotUsed);
    }
    let configured = options.doc.as_ref().map(ToString::to_string);
    let name = configured.clone().unwrap_or_else(|| DEFAULT_PATH.to_owned());
    let Some(path) = context.work_tree_at(folder).locate_markdown(&name)? else {
        return Ok(configured.map_or(Lookup::NotUsed, Lookup::Missing));
    };
    let text = files::read_text(&path, MAX_DOCUMENT)?.unwrap_or_default().replace('\r', "\n");
    let mut hash = text::fingerprint(&text);
    hash.truncate(8);
    Ok(Lookup::Found(Guidance { name, hash, path, text }))
}

impl Lookup {
    pub fn has_hash(&self, hash: &str) -> bool {
        matches!(self, Self::Found(guidance) if guidance.hash.eq_ignore_ascii_case(hash))
    }
}

impl Guidance {
    /// The document, or its name if the host would cut it.
    pub fn shown_to(&self, host: Host) -> String {
        // Hosts written in JavaScript count UTF-16 units.
        if self.text.encode_utf16().count() + ROOM_AROUND <= host.reason_limit() {
            self.text.trim_end().to_owned()
        } else {
            format!("The guidelines are too long to show here. Read all of {}", self.path.display())
        }
    }
}

/// The hash after each `PR_GUIDANCE_HASH=` in a comment.
pub fn hashes_in(comment: &str) -> impl Iterator<Item = &str> {
    let values = comment.split(TOKEN).skip(1).filter_map(|rest| rest.strip_prefix('='));
    values.filter_map(|value| {
        value.split(|c: char| !c.is_ascii_alphanumeric()).find(|s| !s.is_empty())
    })
}
