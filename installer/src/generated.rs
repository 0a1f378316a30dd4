//! The plugin and the page of entries, made from the gates' descriptions and checked for drift.
//! To write them anew: `UPDATE_GENERATED=1 cargo test --workspace --lib generated`.

use std::fs;
use std::path::Path;

use serde_json::json;
use shared::VERSION;

use crate::launch::Launch;
use crate::layout::{CLAUDE, LAYOUTS, Layout};
use crate::programs::Programs;
use crate::setup::Setup;
use crate::target::{Scope, Target};
use crate::{entries, extras};

/// In the page, all that follows this line is generated.
const MARK: &str = "<!-- The rest is generated: see installer/src/generated.rs. -->\n";

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn assert_holds(path: &Path, text: &str) {
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    assert!(
        fs::read_to_string(path).is_ok_and(|found| found.replace("\r\n", "\n") == text),
        "{} is out of date; run `UPDATE_GENERATED=1 cargo test --workspace --lib generated`",
        path.display()
    );
}

#[test]
fn the_plugin_is_up_to_date() {
    let folder = workspace().join("dist/plugin");
    let manifest = json!({
        "name": "hook-gates",
        "version": VERSION,
        "description": "Hooks that hold a coding agent to the rules it keeps forgetting",
        "author": { "name": "The hook-gates project" },
        "license": env!("CARGO_PKG_LICENSE"),
    });
    assert_holds(&folder.join(".claude-plugin/plugin.json"), &format!("{manifest:#}\n"));

    let programs = Programs::gates();
    let hooks = Launch::OnPath.hooks(&CLAUDE, &entries::of(&CLAUDE, &programs));
    let settings = folder.join("hooks/hooks.json");
    assert_holds(&settings, &format!("{:#}\n", json!({ "hooks": hooks })));

    let target =
        Target { layout: &CLAUDE, scope: Scope::Project, base: folder.clone(), folder, settings };
    for document in extras::documents(&Setup { target, programs, vendored: false }) {
        assert_holds(&document.path, &document.text);
    }
}

#[test]
fn the_page_of_entries_is_up_to_date() {
    let path = workspace().join("docs/by-hand.md");
    let old = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let mut page = format!("{}{MARK}\n## Claude Code\n", old.split(MARK).next().unwrap());
    for program in hook_gates::hook_programs() {
        let entries =
            block(&CLAUDE, &[program].into_iter().collect(), |entry| !entry.run.names().is_empty());
        page += &format!("\n### {}\n\n{}.\n\n{entries}", program.name, program.purpose);
    }
    let greeting = block(&CLAUDE, &Programs::gates(), |entry| entry.run.names().is_empty());
    page += &format!("\n### The notice at the start of a session\n\n{greeting}");
    for layout in LAYOUTS.into_iter().filter(|layout| *layout != &CLAUDE) {
        page += &format!(
            "\n## {}\n\nEvery gate, for `{}/{}`. Leave out the names that you do not want.\n\n{}",
            layout.host.name(),
            layout.project_folder,
            layout.settings,
            block(layout, &Programs::gates(), |_| true),
        );
    }
    assert_holds(&path, &page);
}

/// A settings file in a code block, with each handler on one line.
fn block(layout: &Layout, programs: &Programs, keep: fn(&entries::Entry) -> bool) -> String {
    let mut entries = entries::of(layout, programs);
    entries.retain(keep);
    let hooks = Launch::OnPath.hooks(layout, &entries);
    let events = hooks.iter().map(|(event, groups)| {
        let groups = groups.as_array().unwrap().iter().map(|group| {
            let matcher = group.get("matcher").map(|matcher| format!("\"matcher\": {matcher}, "));
            let handlers =
                group["hooks"].as_array().unwrap().iter().map(|one| format!("      {one}"));
            let handlers = handlers.collect::<Vec<_>>().join(",\n");
            format!("    {{{}\"hooks\": [\n{handlers}\n    ]}}", matcher.unwrap_or_default())
        });
        format!("  \"{event}\": [\n{}\n  ]", groups.collect::<Vec<_>>().join(",\n"))
    });
    let text = format!("{{\"hooks\": {{\n{}\n}}}}", events.collect::<Vec<_>>().join(",\n"));
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&text).unwrap(),
        json!({ "hooks": hooks })
    );
    format!("```json\n{text}\n```\n")
}
