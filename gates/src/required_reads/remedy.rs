//! What a block says: which documents are unread, and how to read them on this host.

use shared::host::Host;
use shared::text;

use super::document::{Document, Lines};
use super::shell_reads::NEVER_CUT;

/// The next block names the rest.
pub const MAX_STEPS: usize = 30;

type Unread = (Document, Vec<Lines>);

pub fn finding(file: &str, unread: &[Unread]) -> String {
    let names: Vec<_> = unread.iter().take(MAX_STEPS).map(|(it, _)| it.name.as_str()).collect();
    format!(
        "Before you edit {file}, you need to have read the current text of {}.",
        names.join(", ")
    )
}

pub fn for_host(host: Host, unread: &[Unread]) -> String {
    let (how, steps): (_, Vec<_>) = match host.read_tool() {
        Some(tool) => (
            format!("Read this with the {tool} tool, in parts if it is too long for one call"),
            unread.iter().map(whereabouts).collect(),
        ),
        None => (
            "Run each of these in a call of its own, with no pipe".to_owned(),
            unread.iter().flat_map(commands).collect(),
        ),
    };
    let steps: Vec<_> = steps.into_iter().take(MAX_STEPS).collect();
    format!("{how}, then make the edit again:\n{}", steps.join("\n"))
}

fn whereabouts((document, gaps): &Unread) -> String {
    let path = document.path.display();
    if *gaps == document.gaps(Vec::new()) {
        return path.to_string();
    }
    let gaps = gaps.iter().take(MAX_STEPS).map(|gap| format!("{}-{}", gap.start(), gap.end()));
    format!("{path} (lines {} are still unread)", gaps.collect::<Vec<_>>().join(", "))
}

fn commands((document, gaps): &Unread) -> Vec<String> {
    let path = text::shell_path(&document.path);
    if document.text.len() <= NEVER_CUT {
        return vec![format!("cat {path}")];
    }
    let parts = gaps.iter().flat_map(|gap| parts(document, gap)).take(MAX_STEPS);
    parts.map(|part| format!("sed -n '{},{}p' {path}", part.start(), part.end())).collect()
}

/// `gap` in pieces that no host cuts.
fn parts(document: &Document, gap: &Lines) -> Vec<Lines> {
    let mut parts: Vec<Lines> = Vec::new();
    let mut size = 0;
    for (number, line) in document.lines().filter(|(number, _)| gap.contains(number)) {
        size += line.len() + 2;
        match parts.last_mut() {
            Some(part) if size <= NEVER_CUT => *part = *part.start()..=number,
            _ => {
                parts.push(number..=number);
                size = line.len();
            }
        }
    }
    parts
}
