//! `context-gate`: named documents are read before named files are edited.

mod document;
mod memory;
mod remedy;
mod shell_reads;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use shared::config::Mode;
use shared::event::{Call, Kind, Output, Status};
use shared::gate::{Commands, Description, Hook, OnFault};
use shared::{Context, Event, Fault, Gate, Outcome, Place, Verdict, text};

use document::Document;
use memory::Memory;

pub static GATE: Gate = Gate {
    about: Description {
        name: "context-gate",
        purpose: "Has the agent read the documents you name before it edits the files you name",
        hooks: &[
            Hook::BeforeEdit,
            Hook::AfterRead,
            Hook::AfterCommand(Commands::Mentioning("cat")),
            // Codex has no other way to read a document that is too long for one `cat`.
            Hook::AfterCommand(Commands::Mentioning("sed")),
            Hook::AfterCommand(Commands::Mentioning("get-content")),
            Hook::Compaction,
        ],
        companions: &[],
    },
    on_fault: OnFault::Pass,
    waiver: None,
    cases: include_str!("cases.toml"),
    check,
};

fn check(event: &Event, context: &Context) -> Result<Outcome, Fault> {
    let memory = Memory::of(&event.session, context.state());
    let is_delivered = |output: &Output| {
        matches!(output.status, Status::Succeeded | Status::Unknown) && !output.cut
    };
    let effects = match &event.kind {
        Kind::Before(Call::Edit(files)) => return Ok(before_edit(files, &memory, event, context)),
        Kind::After(Call::Read(file), output) if is_delivered(output) => {
            let documents = document::listed_as(file, &event.cwd, context);
            let lines = output.lines.iter();
            lines.flat_map(|lines| documents.iter().map(|read| memory.note(read, lines))).collect()
        }
        Kind::After(Call::Shell(command), output) if is_delivered(output) => {
            let shown = shell_reads::shown_by(command, output, context);
            shown.iter().map(|(document, lines)| memory.note(document, lines)).collect()
        }
        Kind::Compaction => memory.forget(),
        _ => Vec::new(),
    };
    Ok(Outcome::pass().with(effects))
}

fn before_edit(files: &[PathBuf], memory: &Memory, event: &Event, context: &Context) -> Outcome {
    let mut unread = Vec::new();
    let mut culprit = None;
    let mut unusable = None;
    let mut seen = BTreeSet::new();
    for Place { tree, path } in files.iter().flat_map(|file| Place::all(file, &event.cwd)) {
        let config = context.options_at(&tree.root);
        if config.mode(GATE.about.name) == Mode::Off {
            continue;
        }
        let rules = config.reads.iter().filter(|rule| rule.before_editing.match_path(&path));
        for name in rules.flat_map(|rule| &rule.read.0) {
            if unread.len() == remedy::MAX_STEPS {
                break;
            }
            // Each edit of a document changes it, and would call for another read.
            if Path::new(&path) == name.as_ref() || !seen.insert(tree.root.join(name)) {
                continue;
            }
            match Document::open(&tree, name) {
                Ok(document) if document.is(&tree.root.join(&path)) => {}
                Ok(document) => {
                    let gaps = document.gaps(memory.lines_read(&document));
                    if !gaps.is_empty() && unread.iter().all(|(known, _)| *known != document) {
                        culprit.get_or_insert_with(|| path.clone());
                        unread.push((document, gaps));
                    }
                }
                Err(fault) => unusable = Some(fault),
            }
        }
    }
    match (culprit, unusable) {
        (Some(file), _) => {
            let finding = remedy::finding(&text::excerpt(&file, 200), &unread);
            Outcome::block(file, finding, remedy::for_host(event.host, &unread))
                .with([memory.try_out()])
        }
        (None, Some(fault)) => {
            let message = format!("A document under [[reads]] is left out. {fault}");
            let first_time = memory.first_mention(&message);
            first_time.map_or_else(Outcome::pass, |noted| {
                Outcome::from(Verdict::Notify(message)).with([noted])
            })
        }
        (None, None) => Outcome::pass(),
    }
}
