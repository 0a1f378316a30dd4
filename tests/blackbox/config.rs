//! The two configuration files, and `mode`.

use hook_gates_tests::Sandbox;

const GATE: &str = "pr-guidance-gate";
const CREATE: &str = "gh pr create --fill";

fn write_user_config(sandbox: &Sandbox, text: &str) {
    sandbox.write(sandbox.home().join(".config/gates/config.toml"), text);
}

fn mode(mode: &str) -> String {
    format!("[{GATE}]\nmode = \"{mode}\"\n")
}

#[test]
fn each_mode_has_its_own_answer() {
    let sandbox = Sandbox::new();
    let in_mode = |name| {
        sandbox.write(".gates.toml", mode(name));
        sandbox.before(GATE, CREATE)
    };
    in_mode("block").assert_blocks("risk map");
    assert_eq!(in_mode("ask").json()["hookSpecificOutput"]["permissionDecision"], "ask");
    let warning = in_mode("warn");
    warning.assert_tells_user("[pr-guidance-gate] Warning");
    assert!(!warning.assert_instructs("risk map").contains("Nothing in this command ran"));
    assert!(!warning.stdout.contains("permissionDecision"));
    in_mode("off").assert_passes();
    in_mode("OFF").assert_passes();
}

#[test]
fn the_project_wins_except_over_a_mode_that_the_user_set() {
    let sandbox = Sandbox::new();
    sandbox.write("theirs.md", "The project's choice.");
    write_user_config(&sandbox, &(mode("block") + "doc = 'mine.md'"));
    sandbox.write(".gates.toml", mode("off") + "doc = 'theirs.md'");
    sandbox.before(GATE, CREATE).assert_blocks("The project's choice.");
}

#[test]
fn lists_of_tables_add_up() {
    let sandbox = Sandbox::new();
    write_user_config(&sandbox, "[[wrappers]]\ncommand = 'mine'");
    sandbox.write(".gates.toml", "[[wrappers]]\ncommand = 'theirs'");
    sandbox.before(GATE, &format!("mine theirs {CREATE}")).assert_blocks("risk map");
}

#[test]
fn it_is_found_from_subdirectories_worktrees_and_xdg_config_home() {
    let sandbox = Sandbox::new();
    sandbox.write(".gates.toml", mode("off"));
    sandbox.sh("git worktree add -q ../linked");
    sandbox.in_dir("a/b").before(GATE, CREATE).assert_passes();
    sandbox.in_dir("../linked").before(GATE, CREATE).assert_passes();
    let other = sandbox.new_repo("other").with_env("XDG_CONFIG_HOME", sandbox.root().join("xdg"));
    other.write("../xdg/gates/config.toml", mode("off"));
    other.before(GATE, CREATE).assert_passes();
}

#[test]
fn it_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let text = format!("\u{feff}\r\n\t{}", mode("off").replace('\n', "\r\n"));
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), utf16] {
        sandbox.write(".gates.toml", bytes);
        sandbox.before(GATE, CREATE).assert_passes();
    }
}

#[test]
fn an_error_names_file_line_and_fix() {
    let sandbox = Sandbox::new();
    for (text, cause) in [
        ("\n[pr-guidance-gate]\nmdoe = 'off'", "line 3: unknown key `mdoe`; did you mean `mode`?"),
        (
            "[block-spin-wiat]",
            "line 1: unknown key `block-spin-wiat`; did you mean `block-spin-wait`",
        ),
        ("[block-spin-wait]\nmode = 'of'", "line 2: unknown value `of`; did you mean `off`?"),
        ("\n\n[oops", "line 3: "),
        ("[block-spin-wait]\nmode =\u{a0}'off'", "line 2: U+00A0 is not a plain space"),
        ("[block-spin-wait]\nmode\u{a0}= 'off'", "line 2: U+00A0 is not a plain space"),
        ("[block-spin-wait]\nmode = “off”", "line 2: U+201C is not a plain space or quote"),
        ("min_version = '99.1'\nnew_key = 1", "needs hook-gates 99.1.0 or newer"),
        ("[require-outstanding-sweep]\nclassifier = ['x']", "only be set in the user's own"),
    ] {
        sandbox.write(".gates.toml", text);
        assert!(sandbox.before(GATE, CREATE).assert_blocks(cause).contains(".gates.toml"));
    }
}

#[test]
fn the_error_is_laid_at_the_file_that_has_it() {
    let sandbox = Sandbox::new();
    write_user_config(&sandbox, "\n\nwrapers = []");
    sandbox.write(".gates.toml", mode("block"));
    sandbox.before(GATE, CREATE).assert_blocks("config.toml, line 3");
}

#[test]
fn a_broken_file_blocks_only_what_is_gated_and_leaves_the_users_mode_standing() {
    let sandbox = Sandbox::new();
    sandbox.write(".gates.toml", "[oops");
    sandbox.before(GATE, "gh pr view 7").assert_tells_user(".gates.toml, line 1");
    write_user_config(&sandbox, &mode("off"));
    assert!(!sandbox.before(GATE, CREATE).blocks());
}

#[test]
fn a_session_starts_with_a_word_if_the_project_needs_a_newer_release() {
    let sandbox = Sandbox::new();
    let start = |version| {
        sandbox.write(".gates.toml", format!("min_version = '{version}'"));
        sandbox.event(
            "gate-chain",
            "SessionStart",
            hook_gates_tests::json!({ "source": "startup" }),
        )
    };
    start("0.1").assert_passes();
    start("99").assert_tells_user("hooks-install update");
}
