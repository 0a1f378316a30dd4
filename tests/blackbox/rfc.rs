//! `rfc` and `rfc-gate` through the life cycle.

use hook_gates_tests::{Answer, Sandbox, Value, fixture, json};

const GATE: &str = "rfc-gate";
const FILE: &str = "docs/rfc/rfc-cache.md";
const SECTIONS: [&str; 4] =
    ["Problem", "Proposed Solution", "Alternatives Considered", "Open Questions"];

fn rfc(sandbox: &Sandbox, arguments: &str) -> Answer {
    sandbox.run("rfc", &arguments.split(' ').collect::<Vec<_>>())
}

fn document(words_per_section: usize) -> String {
    let section = |title| format!("## {title}\n\n{}\n\n", "word ".repeat(words_per_section));
    format!("# Cache\n\n{}", SECTIONS.map(section).concat())
}

fn worktree_of(main: &Sandbox) -> Sandbox {
    main.sh("git worktree add -q ../side");
    main.in_dir("../side")
}

/// A linked worktree with an RFC that is ready for review.
fn written(main: &Sandbox) -> Sandbox {
    let side = worktree_of(main);
    side.write(FILE, document(40));
    side
}

/// Runs a command as a host does, and returns what the gate says after it.
fn run_gated(sandbox: &Sandbox, command: &str) -> Answer {
    sandbox.before(GATE, command).assert_passes();
    sandbox.after(GATE, command, &sandbox.sh(command))
}

/// Asserts that the gate and the command both refuse, in the same words.
#[track_caller]
fn assert_refused(sandbox: &Sandbox, arguments: &str, cause: &str) {
    sandbox.before(GATE, &format!("rfc {arguments}")).assert_blocks(cause);
    rfc(sandbox, arguments).assert_fails(cause);
}

fn subagent_stops(sandbox: &Sandbox, agent_type: &str) {
    let fields = json!({ "agent_id": "a1", "agent_type": agent_type });
    sandbox.event(GATE, "SubagentStop", fields).assert_passes();
}

fn standing(sandbox: &Sandbox) -> Value {
    rfc(sandbox, "status cache --json").json()["rfcs"][0].clone()
}

#[test]
fn the_life_cycle_runs_on_what_the_gate_says() {
    let main = Sandbox::new();
    let reason = main.before(GATE, "rfc draft cache").assert_blocks("Nothing in this command ran");
    assert!(reason.contains("\ngit worktree add .claude/worktrees/rfc-cache\n"), "{reason}");
    let remedy = reason.split_once("there:\n").unwrap().1;
    run_gated(&main, remedy).assert_instructs("Write every section");

    let side = main.in_dir(".claude/worktrees/rfc-cache");
    let draft = side.read(FILE);
    for part in ["# RFC: Cache\n", "Status: Draft\n", "Author: Dev\n", "Date: 20"] {
        assert!(draft.contains(part), "{draft}");
    }
    assert_eq!(draft.lines().filter_map(|l| l.strip_prefix("## ")).collect::<Vec<_>>(), SECTIONS);
    assert_refused(&side, "review cache", "no text under `## Problem`");

    side.write(FILE, document(40));
    assert_refused(&side, "submit cache", "0 complete rounds");
    run_gated(&side, "rfc review cache")
        .assert_instructs("boundary-critic, design-minimalist, delivery-pragmatist");
    subagent_stops(&main, "boundary-critic");
    side.write(FILE, document(50));
    run_gated(&side, "rfc submit cache").assert_instructs("without their explicit approval");
    assert_refused(&side, "submit cache", "0 complete rounds");
    assert_eq!(side.sh("git status --porcelain"), "?? docs/rfc/");
}

#[test]
fn rfc_works_without_hooks_git_or_a_home() {
    let plain = Sandbox::without_repo().with_env("HOME", "");
    assert!(rfc(&plain, "status").assert_succeeds().contains("No RFC"));
    assert!(rfc(&plain, "draft cache").assert_succeeds().contains("`rfc review cache`"));
    assert_eq!(standing(&plain)["stage"], "draft");
    plain.write(FILE, document(40));
    rfc(&plain, "review cache --done").assert_fails("No round of review is open");
    for round in 1..=3 {
        assert!(rfc(&plain, "review cache").assert_succeeds().contains(&format!("Round {round}")));
        rfc(&plain, "review cache --done").assert_succeeds();
    }
    assert!(rfc(&plain, "status").assert_succeeds().contains("next: rfc submit cache"));
    assert!(rfc(&plain, "submit cache").assert_succeeds().contains("Present the RFC"));
}

#[test]
fn the_worktree_remedy_works_from_a_subdirectory_off_path_and_twice() {
    let inside = Sandbox::new().in_dir("src/deep").with_binaries(None);
    let reason = inside.before(GATE, "rfc draft cache").assert_blocks("git worktree add");
    inside.sh(reason.split_once("there:\n").unwrap().1);
    assert!(inside.path("../../.claude/worktrees/rfc-cache").join(FILE).is_file());
    inside.before(GATE, "rfc draft cache").assert_blocks("Use the one that it has");
    inside.before(GATE, "rfc review cache").assert_blocks("another work tree");
}

#[test]
fn a_draft_goes_to_the_root_and_never_overwrites() {
    let side = worktree_of(&Sandbox::new());
    rfc(&side.in_dir("src"), "draft cache").assert_succeeds();
    side.write(FILE, "mine");
    rfc(&side, "draft cache").assert_fails("already exists");
    assert_eq!(side.read(FILE), "mine");
}

#[test]
fn a_new_draft_inherits_no_rounds() {
    let side = written(&Sandbox::new());
    side.sh(&format!("rfc review cache; rfc review cache --done; rm {FILE}; rfc draft cache"));
    assert_refused(&side, "submit cache", "0 complete rounds");
}

#[test]
fn the_gate_follows_cd() {
    let main = Sandbox::new();
    let side = written(&main);
    run_gated(&main, "cd ../side && rfc review cache").assert_instructs("Round 1");
    side.before(GATE, "cd '../my project' && rfc draft other").assert_blocks("main checkout");
    let elsewhere = written(&main.new_repo("far/other"));
    elsewhere.write(FILE, "");
    side.before(GATE, "cd ../far/side; rfc review cache").assert_blocks("it is missing");
}

#[test]
fn what_a_line_does_first_is_left_to_rfc() {
    let side = worktree_of(&Sandbox::new());
    let write =
        format!("mkdir docs/rfc; cat > {FILE} <<END\n{}END\nrfc review cache", document(40));
    run_gated(&side, &write).assert_instructs("Round 1");
    run_gated(&side, "rfc review cache --done && rfc submit cache").assert_instructs("Submitted");
}

#[test]
fn length_is_counted_in_words_not_lines() {
    let side = worktree_of(&Sandbox::new());
    side.sh("rfc draft cache");
    side.write(FILE, side.read(FILE) + &"\n".repeat(100));
    assert_refused(&side, "review cache", "0 words");
    side.write(FILE, document(37) + "one");
    assert_refused(&side, "review cache", "149 words and needs 150");
    for enough in [document(37) + "one two", document(210)] {
        side.write(FILE, enough);
        side.before(GATE, "rfc review cache").assert_passes();
    }
}

#[test]
fn an_rfc_counts_however_it_was_saved() {
    let side = worktree_of(&Sandbox::new());
    let text = document(40).replace("# Cache\n\n", "");
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.to_uppercase(),
    ];
    for saved in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        side.write(FILE, saved);
        rfc(&side, "review cache").assert_succeeds();
    }
}

#[test]
fn a_slug_is_a_plain_name() {
    let side = worktree_of(&Sandbox::new());
    for slug in ["../x", "a/b", "/tmp/x", "a\"b", "a b", "", ".x", "a\nb", "a;b", &"x".repeat(300)]
    {
        side.before(GATE, &format!("rfc draft '{slug}'")).assert_blocks("not a plain name");
        side.run("rfc", &["draft", slug]).assert_fails("not a plain name");
    }
    assert_eq!(side.sh("git status --porcelain --ignored"), "");
}

#[test]
fn a_round_is_complete_only_when_a_later_subagent_of_the_repository_ends() {
    let main = Sandbox::new();
    let side = written(&main);
    subagent_stops(&side, "early");
    side.sh("rfc review cache; rfc review cache");
    subagent_stops(&side, "");
    side.event(GATE, "PreCompact", json!({ "trigger": "auto" })).assert_passes();
    subagent_stops(&main.new_repo("other"), "stranger");
    assert_refused(&side, "submit cache", "0 complete rounds");

    main.sh("git worktree add -q ../third");
    let third = main.in_dir("../third/docs");
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| subagent_stops(&third, "critic"));
        }
    });
    rfc(&side, "review cache --done").assert_succeeds();
    assert_eq!(standing(&side)["complete_rounds"], 1);
    rfc(&side, "review cache").assert_succeeds();
    side.before(GATE, "rfc submit cache").assert_passes();
}

#[test]
fn only_a_real_success_is_followed_up() {
    let side = worktree_of(&Sandbox::new());
    side.sh("rfc draft cache");
    for command in ["rfc draft --help", "echo rfc draft cache", "rfc review cache", "rfc draft x"] {
        side.after(GATE, command, "Drafted").assert_passes();
    }
    run_gated(&side, "rfc draft cache 2>&1 | tail -1").assert_passes();
    run_gated(&side, "s=$(echo quiet); rfc draft $s >/dev/null").assert_instructs("rfc-quiet.md");

    // The same call again, and then a later one that never came to `rfc`.
    side.after(GATE, "rfc draft quiet", "").assert_instructs("rfc-quiet.md");
    let input = json!({ "command": "false && rfc draft quiet; true" });
    let later = json!({ "tool_name": "Bash", "tool_input": input, "tool_use_id": "toolu_2" });
    side.event(GATE, "PostToolUse", later).assert_passes();
}

#[test]
fn every_host_is_told_the_next_step() {
    let side = written(&Sandbox::new());
    for name in ["codex-PostToolUse", "gemini-AfterTool", "copilot-PostToolUse"] {
        let payload = side.read(fixture(&format!("payloads/others/{name}.json")));
        let mut payload: Value = serde_json::from_str(&payload).unwrap();
        payload["cwd"] = json!(side.cwd());
        payload["tool_input"]["command"] = json!("rfc review cache");
        side.sh("rfc review cache");
        let said = side.raw(GATE, payload.to_string()).assert_succeeds();
        assert!(said.contains("[rfc-gate] Round 1"), "{name}: {said}");
    }
}

const SWEEP: &str = "require-outstanding-sweep";
const ASKING: &str = "The RFC is ready. Want me to start on the implementation?";

fn reviewed(main: &Sandbox) -> Sandbox {
    let side = written(main);
    side.sh("rfc review cache; rfc review cache --done");
    side
}

#[test]
fn only_the_turn_of_a_submit_may_end_on_asking_for_approval() {
    for with_the_gate in [true, false] {
        let main = Sandbox::new();
        let side = reviewed(&main).with_env("CLAUDE_CODE_SESSION_ID", "session-1");
        let ask = |fields| main.stop_with(SWEEP, ASKING, fields);
        run_gated(&side, "rfc status").assert_passes();
        assert!(ask(json!({ "prompt_id": "earlier" })).blocks());
        let said = side.sh("rfc submit cache");
        if with_the_gate {
            side.after(GATE, "rfc submit cache", &said).assert_instructs("approval");
        }
        assert!(ask(json!({ "session_id": "another" })).blocks());
        ask(json!({})).assert_passes();
        ask(json!({})).assert_passes();
        assert!(ask(json!({ "prompt_id": "later" })).blocks());
    }
}

#[test]
fn a_refused_submit_excuses_no_stop() {
    let side = written(&Sandbox::new());
    let command = "rfc submit cache 2>&1 | tail -1";
    side.after(GATE, command, &side.sh(command)).assert_passes();
    assert!(side.stop(SWEEP, ASKING).blocks());
}

#[test]
fn where_prompts_have_no_names_the_first_stop_uses_the_submit_up() {
    let side = written(&Sandbox::new());
    for first in ["Here is the RFC.", ASKING] {
        let gemini_stops = |message: &str| {
            let fields = json!({ "prompt_id": null, "prompt": first, "prompt_response": message });
            side.event(SWEEP, "AfterAgent", fields)
        };
        side.sh("rfc review cache; rfc review cache --done; rfc submit cache");
        gemini_stops(first).assert_passes();
        assert!(gemini_stops(ASKING).blocks());
    }
}

#[test]
fn folder_template_critics_and_counts_are_configurable() {
    let project = Sandbox::new();
    project.write("design/template.md", "# {{slug}}\n\n## Why\n\nSay why it matters.\n");
    project.write(
        ".gates.toml",
        "[rfc-gate]\nfolder = './design/'\ntemplate = 'design/template.md'\ncritics = ['skeptic']\n\
         rounds = 2\nmin_rounds = 2\nmin_words = 3\nworktree = false\n",
    );
    run_gated(&project, "rfc draft cache").assert_instructs("3 words");
    assert_refused(&project, "review cache", "no text under `## Why`");
    project.sh("echo 'It is slow.' >> design/rfc-cache.md");
    run_gated(&project, "rfc review cache").assert_instructs("skeptic");
    subagent_stops(&project, "skeptic");
    assert_refused(&project, "submit cache", "1 complete round of review and needs 2");
}

#[test]
fn a_broken_configuration_or_command_blocks_only_the_gated_steps() {
    let side = written(&Sandbox::new());
    side.before(GATE, "rfc submit cache 'unclosed").assert_blocks("simpler form");
    side.before(GATE, "ls docs/rfc; echo 'review").assert_passes();
    side.write(".gates.toml", "[rfc-gate]\nmin_word = 1\n");
    assert_refused(&side, "review cache", "line 2: unknown key `min_word`");
    assert!(!side.before(GATE, "rfc review --help").blocks());
}

#[cfg(unix)]
#[test]
fn a_cloned_project_cannot_lead_rfc_astray() {
    for (trap, cause) in [
        ("ln -s ../../outside docs/rfc", "is a symlink"),
        ("ln -s ../../outside/new docs/rfc", "docs/rfc"),
        ("mkdir docs/rfc; ln -s ../../../outside/x.md docs/rfc/rfc-cache.md", "rfc-cache.md"),
        ("ln -s ../outside .gates", "symlink"),
        (r#"printf '[rfc-gate]\nfolder = "../outside"' > .gates.toml"#, "outside the repository"),
        (r#"printf '[rfc-gate]\nfolder = ".git/hooks"' > .gates.toml"#, "into .git"),
        (r#"touch .env; printf '[rfc-gate]\ntemplate = ".env"' > .gates.toml"#, "not a Markdown"),
    ] {
        let side = worktree_of(&Sandbox::new());
        side.sh(&format!("mkdir ../outside; {trap}"));
        rfc(&side, "draft cache").assert_fails(cause);
        assert_eq!(side.sh("ls -A ../outside"), "", "{trap}");
    }
}

#[cfg(unix)]
#[test]
fn a_fifo_or_a_huge_file_is_refused_by_name() {
    let side = written(&Sandbox::new());
    side.write(FILE, "word ".repeat(1 << 20));
    assert_refused(&side, "review cache", "larger than");
    side.sh(&format!("rm {FILE}; mkfifo {FILE}"));
    assert_refused(&side, "review cache", "not a regular file");
}

#[test]
fn rounds_that_were_checked_in_vouch_for_nothing() {
    let side = written(&Sandbox::new());
    side.sh("rfc review cache; rfc review cache --done; git add -f .gates");
    side.commit();
    side.sh("git clone -q . ../clone");
    assert_refused(&side.in_dir("../clone"), "submit cache", "0 complete rounds");
}
