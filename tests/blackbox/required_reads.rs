//! `context-gate`: what counts as a read, and for whom.

use hook_gates_tests::{Answer, Sandbox, Value, fixture, json};

const GATE: &str = "context-gate";
const DOCUMENT: &str = "docs/db.md";
const CONFIG: &str = "[[reads]]\nbefore_editing = ['src/db/**']\nread = ['docs/db.md']\n";

fn rules(count: usize) -> String {
    (1..=count)
        .map(|number| format!("Rule {number} of the database is not for bending.\n"))
        .collect()
}

fn project() -> Sandbox {
    let project = Sandbox::new();
    project.write(".gates.toml", CONFIG);
    project.write(DOCUMENT, rules(50));
    project.write("src/db/mod.rs", "");
    project
}

fn edit_of(sandbox: &Sandbox, file: &str) -> Answer {
    sandbox.before_tool(GATE, "Edit", json!({ "file_path": sandbox.path(file) }))
}

fn edit(sandbox: &Sandbox) -> Answer {
    edit_of(sandbox, "src/db/mod.rs")
}

fn read_call(sandbox: &Sandbox, file: &str, first: usize, count: usize) -> Value {
    json!({
        "tool_name": "Read",
        "tool_input": { "file_path": sandbox.path(file) },
        "tool_response": { "type": "text", "file": { "startLine": first, "numLines": count } },
    })
}

fn read_lines(sandbox: &Sandbox, file: &str, first: usize, count: usize) {
    sandbox.event(GATE, "PostToolUse", read_call(sandbox, file, first, count)).assert_passes();
}

fn read(sandbox: &Sandbox, file: &str) {
    read_lines(sandbox, file, 1, 2000);
}

fn run(sandbox: &Sandbox, command: &str) {
    sandbox.after(GATE, command, &sandbox.sh(command)).assert_passes();
}

/// Shows the gate a captured payload of another host, moved into the sandbox.
fn from_host(sandbox: &Sandbox, name: &str, change: impl FnOnce(&mut Value)) -> Answer {
    let payload = sandbox.read(fixture(&format!("payloads/others/{name}.json")));
    let mut payload: Value = serde_json::from_str(&payload).unwrap();
    payload["cwd"] = json!(sandbox.cwd());
    payload["session_id"] = json!("session-1");
    change(&mut payload);
    sandbox.raw(GATE, payload.to_string())
}

#[test]
fn each_kind_of_edit_waits_for_the_read() {
    let project = project();
    let edits = [("Edit", "file_path"), ("Write", "file_path"), ("NotebookEdit", "notebook_path")];
    let attempts = || {
        edits.map(|(tool, key)| {
            project.before_tool(GATE, tool, json!({ key: "src/db/new/a.ipynb" }))
        })
    };
    for attempt in attempts() {
        let reason = attempt.assert_blocks("with the Read tool");
        assert!(reason.ends_with(project.path(DOCUMENT).to_str().unwrap()), "{reason}");
    }
    edit_of(&project, "src/dbx.rs").assert_passes();
    read(&project, DOCUMENT);
    attempts().iter().for_each(Answer::assert_passes);
}

#[test]
fn without_rules_nothing_is_blocked_or_stored() {
    let project = Sandbox::new();
    read(&project, "docs/pull-requests.md");
    run(&project, "cat docs/pull-requests.md");
    edit(&project).assert_passes();
    assert!(!project.home().join(".local").exists());
}

#[test]
fn parts_add_up_even_when_read_at_once() {
    let project = project();
    std::thread::scope(|scope| {
        for line in (1..=50).filter(|line| !(20..=22).contains(line)) {
            let project = &project;
            scope.spawn(move || read_lines(project, DOCUMENT, line, 1));
        }
    });
    edit(&project).assert_blocks("lines 20-22 are still unread");
    run(&project, "sed -n 20,22p docs/db.md");
    edit(&project).assert_passes();
}

#[test]
fn each_agent_and_session_reads_for_itself() {
    let project = project();
    let acting = |who: &Value, mut call: Value| {
        call.as_object_mut().unwrap().extend(who.as_object().unwrap().clone());
        call
    };
    read(&project, DOCUMENT);
    for who in
        [json!({ "agent_id": "a1" }), json!({ "agent_id": "a" }), json!({ "session_id": "2" })]
    {
        let call = json!({ "tool_name": "Write", "tool_input": { "file_path": "src/db/mod.rs" } });
        let edit = || project.event(GATE, "PreToolUse", acting(&who, call.clone()));
        edit().assert_blocks(DOCUMENT);
        project.event(GATE, "PostToolUse", acting(&who, read_call(&project, DOCUMENT, 1, 51)));
        edit().assert_passes();
        project.event(GATE, "PreCompact", who.clone()).assert_passes();
        edit().assert_blocks(DOCUMENT);
    }
    edit(&project).assert_passes();
}

#[test]
fn a_change_or_a_compaction_needs_a_new_read() {
    let project = project();
    read(&project, DOCUMENT);
    project.write(DOCUMENT, format!("\u{feff}{}", rules(50).replace('\n', "\r\n")));
    project.event(GATE, "SessionStart", json!({ "source": "resume" })).assert_passes();
    edit(&project).assert_passes();

    project.write(DOCUMENT, rules(50).replace("not", "now"));
    edit(&project).assert_blocks(DOCUMENT);
    read(&project, DOCUMENT);
    project.event(GATE, "SessionStart", json!({ "source": "compact" })).assert_passes();
    edit(&project).assert_blocks(DOCUMENT);
}

#[test]
fn a_cat_counts_when_all_of_it_reaches_the_agent() {
    let project = project();
    for (command, counts) in [
        ("cat docs/db.md", true),
        ("cat -n -- ./src/../docs/db.md 2>/dev/null", true),
        ("cd docs && cat pull-requests.md db.md", true),
        ("cat docs/*.md", true),
        ("cat < docs/db.md", true),
        ("cat docs/db.md | head -3", false),
        ("cat docs/db.md | wc -l", false),
        ("cat docs/db.md > /dev/null", false),
        ("{ cat docs/db.md; } > copy", false),
        ("text=$(cat docs/db.md)", false),
        ("true || cat docs/db.md", false),
        ("echo cat docs/db.md", false),
        ("cat docs/pull-requests.md", false),
        ("sed -n 1,49p docs/db.md", false),
    ] {
        project.event(GATE, "PreCompact", json!({}));
        run(&project, command);
        assert_eq!(edit(&project).blocks(), !counts, "{command}");
    }
}

#[test]
fn output_that_failed_or_was_cut_does_not_count() {
    let project = project();
    let input = json!({ "command": "cat docs/db.md" });
    for response in [
        json!({ "stdout": rules(20) }),
        json!({ "stdout": rules(50), "persistedOutputPath": "/tmp/output.txt" }),
        json!({ "stdout": "", "backgroundTaskId": "b1" }),
    ] {
        project.after_tool(GATE, "Bash", input.clone(), response).assert_passes();
    }
    let failure = json!({ "tool_name": "Bash", "tool_input": input, "error": "Exit code 1" });
    project.event(GATE, "PostToolUseFailure", failure).assert_passes();
    from_host(&project, "gemini-AfterTool", |payload| {
        payload["tool_input"] = input;
        payload["tool_response"]["llmContent"] = json!(rules(1000));
    });
    for name in ["gemini-AfterTool-read-missing", "copilot-PostToolUse-read-too-large"] {
        from_host(&project, name, |payload| payload["tool_input"] = json!({ "path": DOCUMENT }));
    }
    edit(&project).assert_blocks(DOCUMENT);
}

#[test]
fn get_content_is_the_cat_of_powershell() {
    let project = project();
    for (command, counts) in
        [("Get-Content docs/db.md | Out-Null", false), ("Get-Content -Raw docs/db.md", true)]
    {
        let input = json!({ "command": command });
        project
            .after_tool(GATE, "PowerShell", input, json!({ "stdout": rules(50) }))
            .assert_passes();
        assert_eq!(edit(&project).blocks(), !counts, "{command}");
    }
}

#[test]
fn a_document_in_utf16_can_be_read_with_cat() {
    let project = project();
    let text = format!("\u{feff}{}", rules(5));
    project.write(DOCUMENT, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    run(&project, "cat docs/db.md");
    edit(&project).assert_passes();
}

#[test]
fn codex_gets_through_on_the_commands_that_it_is_given() {
    let project = project();
    let patch = || {
        from_host(&project, "codex-PreToolUse-patch", |payload| {
            let patch = "*** Add File: a.txt\n+a\n*** Update File: src/db/mod.rs\n";
            payload["tool_input"]["command"] = json!(patch);
        })
    };
    for (text, program) in [(rules(50), "cat"), (rules(900) + &"x".repeat(50_000), "sed")] {
        project.write(DOCUMENT, text);
        for command in patch().assert_blocks(program).split_once("again:\n").unwrap().1.lines() {
            assert!(patch().blocks());
            let output: String = project.sh(command).chars().take(10_000).collect();
            from_host(&project, "codex-PostToolUse", |payload| {
                payload["tool_input"]["command"] = json!(command);
                payload["tool_response"] = json!(output);
            });
        }
        patch().assert_passes();
    }
}

#[test]
fn a_document_does_not_gate_its_own_edits() {
    let project = project();
    project.write(".gates.toml", CONFIG.replace("src/db/**", "**"));
    edit_of(&project, DOCUMENT).assert_passes();
    edit_of(&project, "docs/other.md").assert_blocks(DOCUMENT);
}

#[cfg(unix)]
#[test]
fn a_document_that_cannot_be_read_is_left_out_and_the_user_told_once() {
    for (spoil, cause) in [
        ("true", "no such file"),
        ("mkfifo docs/db.md", "not a regular file"),
        ("truncate -s 1G docs/db.md", "larger than"),
        ("ln -s ../../home/.gitconfig docs/db.md", "outside the repository"),
        ("ln -s ../.git/config docs/db.md", "into .git"),
    ] {
        let project = project();
        project.sh(&format!("rm docs/db.md; {spoil}"));
        edit(&project).assert_tells_user(cause);
        edit(&project).assert_passes();
    }
}

#[test]
fn where_no_read_can_be_noted_nothing_is_blocked() {
    let project = project();
    edit(&project.with_env("HOME", "")).assert_tells_user("HOME is not set");
    project.write(".gates.toml", "[[reads]]\nbefore_editing = ['**']\nread = ['../x']\n");
    edit(&project).assert_tells_user("leads outside the repository");
}

#[cfg(unix)]
#[test]
fn paths_are_followed_to_the_real_file() {
    let project = project();
    project.sh("ln -s src/db short; ln -s src/db/new.rs dangling; ln -s db.md docs/alias.md");
    project.sh("ln -s 'my project' ../link; mkdir lib; ln -s ../../lib src/db/lib");
    project.sh("git init -q --template= src/db/vendor");
    let gated = [
        "short/mod.rs",
        "dangling",
        "docs/../src/db/mod.rs",
        "new/../src/db/a.rs",
        "../link/src/db/mod.rs",
        "src/db/lib/a.rs",
        "src/db/vendor/a.rs",
    ];
    for file in gated {
        assert!(edit_of(&project, file).blocks(), "{file}");
    }
    edit_of(&project, "src/db/../main.rs").assert_passes();
    edit_of(&project.in_dir("src"), "db/mod.rs").assert_blocks(DOCUMENT);
    edit_of(&project.in_dir(project.home()), "../link/src/db/mod.rs").assert_blocks(DOCUMENT);
    read(&project.in_dir("src"), "../../link/docs/alias.md");
    gated.iter().for_each(|file| edit_of(&project, file).assert_passes());
}

#[test]
fn a_worktree_has_its_own_documents_and_another_repository_its_own_reads() {
    let project = project();
    project.commit();
    project.sh("git worktree add -q .claude/worktrees/side; git clone -q . ../clone");
    let file = ".claude/worktrees/side/src/db/mod.rs";
    read(&project, DOCUMENT);
    edit_of(&project, file).assert_passes();
    edit_of(&project, "../clone/src/db/mod.rs").assert_blocks("clone/docs/db.md");
    project.write(".claude/worktrees/side/docs/db.md", rules(3));
    edit_of(&project, file).assert_blocks("side/docs/db.md");
}

#[test]
fn outside_git_the_working_directory_is_the_project() {
    let plain = Sandbox::without_repo();
    plain.write(".gates.toml", CONFIG);
    plain.write(DOCUMENT, rules(3));
    edit(&plain).assert_blocks(DOCUMENT);
    read(&plain, DOCUMENT);
    edit(&plain).assert_passes();
}

#[test]
fn a_project_that_has_switched_the_gate_off_is_edited_freely_from_another() {
    let here = Sandbox::new();
    let there = here.new_repo("there");
    let reads = "[[reads]]\nbefore_editing = 'src'\nread = 'docs/pull-requests.md'\n";
    let edit = || here.before_tool(GATE, "Edit", json!({ "file_path": there.path("src/a.rs") }));
    there.write(".gates.toml", reads);
    edit().assert_blocks("docs/pull-requests.md");
    there.write(".gates.toml", format!("{reads}[context-gate]\nmode = 'off'"));
    edit().assert_passes();
}
