//! `context-gate`, on each host's own tools for reading and editing.

use hook_gates_tests::{Client, Host, Sandbox, json};

use crate::project;

const TAG: &str = "[context-gate]";
const DOCUMENT: &str = "docs/db.md";
const CODE: &str = "src/db/pool.rs";

on_every_host!(
    an_edit_waits_for_a_read_of_the_current_document,
    a_plain_cat_is_a_read,
    a_part_is_not_the_whole_but_the_parts_are,
    a_read_that_the_host_cuts_does_not_count,
    a_compaction_needs_a_new_read
);

fn project(host: Host) -> Sandbox {
    let sandbox = project::with_gates(host, "context-gate");
    sandbox.write(
        ".gates.toml",
        "[[reads]]\nbefore_editing = [\"src/db/**\"]\nread = [\"docs/db.md\"]\n",
    );
    sandbox.write(DOCUMENT, "# Database\n\nUse the pool.\nNever hold a lock across a call.\n");
    sandbox.write("src/db/mod.rs", "");
    sandbox
}

fn an_edit_waits_for_a_read_of_the_current_document(host: Host) {
    let sandbox = project(host);
    let mut agent = Client::new(host, &sandbox).start("Add a pool.");
    agent.create("src/main.rs", "fn main() {}").assert_lacks(TAG);
    agent.create(CODE, "one").assert_has(TAG).assert_has(DOCUMENT);
    assert!(!sandbox.path(CODE).exists());

    agent.read(DOCUMENT);
    agent.shell("echo thinking");
    agent.create(CODE, "one").assert_lacks(TAG);

    sandbox.write(DOCUMENT, "# Database\n\nClose every connection.\n");
    agent.edit(CODE, "one", "two").assert_has(TAG);
    agent.read(DOCUMENT);
    agent.edit(CODE, "one", "two").assert_lacks(TAG);
    agent.finish("The pool is added.");
    assert_eq!(sandbox.read(CODE), "two\n");
}

fn a_plain_cat_is_a_read(host: Host) {
    let sandbox = project(host);
    let mut agent = Client::new(host, &sandbox).start("Add a pool.");
    agent.shell("cat docs/db.md | head -1");
    agent.create(CODE, "one").assert_has(TAG);
    agent.shell("cat docs/db.md");
    agent.create(CODE, "one").assert_lacks(TAG);
    agent.finish("The pool is added.");
}

fn a_part_is_not_the_whole_but_the_parts_are(host: Host) {
    let sandbox = project(host);
    let file = sandbox.path(DOCUMENT);
    let mut agent = Client::new(host, &sandbox).start("Add a pool.");
    for (first, last) in [(1, 2), (3, 4)] {
        agent.create(CODE, "one").assert_has(TAG);
        match host {
            Host::Claude => {
                agent.tool("Read", json!({ "file_path": file, "offset": first, "limit": 2 }))
            }
            Host::Codex => agent.shell(&format!("sed -n '{first},{last}p' {DOCUMENT}")),
            Host::Gemini => agent.tool(
                "read_file",
                json!({ "file_path": file, "start_line": first, "end_line": last }),
            ),
            Host::Copilot => {
                agent.tool("view", json!({ "path": file, "view_range": [first, last] }))
            }
        };
    }
    agent.create(CODE, "one").assert_lacks(TAG);
    agent.finish("The pool is added.");
}

fn a_read_that_the_host_cuts_does_not_count(host: Host) {
    let sandbox = project(host);
    let lines = (1..=3000).map(|n| format!("Rule {n} of the database says to use the pool.\n"));
    sandbox.write(DOCUMENT, lines.collect::<String>());
    let mut agent = Client::new(host, &sandbox).start("Add a pool.");
    agent.read(DOCUMENT);
    agent.create(CODE, "one").assert_has(TAG);
    agent.shell("cat docs/db.md").assert_lacks("Rule 1500 ");
    agent.create(CODE, "one").assert_has(TAG);
    if host == Host::Copilot {
        agent.tool("view", json!({ "path": sandbox.path(DOCUMENT), "view_range": [1, -1] }));
        agent.create(CODE, "one").assert_has(TAG);
    }
    agent.finish("The document is too long.");
}

fn a_compaction_needs_a_new_read(host: Host) {
    let sandbox = project(host);
    let client = Client::new(host, &sandbox);
    let mut agent = client.start("Read up on the database.");
    agent.read(DOCUMENT);
    agent.finish("It says to use the pool.");

    let mut agent = client.resume("Add a pool.");
    agent.create(CODE, "one").assert_lacks(TAG);
    agent.finish("The pool is added.");

    client.compact();
    let mut agent = client.resume("Add a cache.");
    agent.create("src/db/cache.rs", "one").assert_has(TAG);
    agent.shell("cat docs/db.md");
    agent.create("src/db/cache.rs", "one").assert_lacks(TAG);
    agent.finish("The cache is added.");
}

#[test]
fn a_subagent_reads_for_itself() {
    let sandbox = project(Host::Claude);
    let mut agent = Client::new(Host::Claude, &sandbox).start("Add a pool.");
    agent.read(DOCUMENT);
    agent.enter_subagent("general-purpose", "Write the pool.");
    agent.create(CODE, "one").assert_has(TAG);
    agent.read(DOCUMENT);
    agent.create(CODE, "one").assert_lacks(TAG);
    agent.try_to_stop("The pool is written.");
    agent.finish("The pool is added.");
}

#[test]
fn a_patch_is_an_edit_however_it_is_sent() {
    let patch = format!("*** Begin Patch\n*** Add File: {CODE}\n+one\n*** End Patch\n");

    let sandbox = project(Host::Codex);
    let mut agent = Client::new(Host::Codex, &sandbox).start("Add a pool.");
    agent.shell(&format!("apply_patch <<'EOF'\n{patch}EOF")).assert_has(TAG);

    // Copilot offers its patch tool only to OpenAI's models.
    let sandbox = project(Host::Copilot);
    let mut agent =
        Client::new(Host::Copilot, &sandbox).args(&["--model", "gpt-5.5"]).start("Add a pool.");
    agent.tool("apply_patch", json!({ "input": patch })).assert_has(TAG);
}
