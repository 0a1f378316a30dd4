//! The user's file is never lost, damaged or reformatted.

use std::fs;
use std::process::Stdio;
use std::time::Instant;

use hook_gates_tests::{Sandbox, fixture};

use super::*;

const THEIRS: &str = "{\n  \"model\": \"opus\"\n}\n";

fn fixtures(kind: &str) -> impl Iterator<Item = (String, Vec<u8>)> {
    let files = fs::read_dir(fixture(&format!("settings/{kind}"))).unwrap().flatten();
    files.map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap()))
}

#[test]
fn every_good_file_keeps_its_bytes_and_comes_back() {
    for (name, original) in fixtures("ok") {
        let sandbox = Sandbox::without_repo();
        let file = sandbox.write(user_settings(&sandbox), &original);
        install(&sandbox, "--gates all");
        let installed = fs::read(&file).unwrap();
        let mut rest = installed.iter();
        assert!(original.iter().all(|byte| rest.any(|kept| kept == byte)), "{name} lost bytes");
        assert!(!handlers(&read_json(&sandbox, &file), "PreToolUse").is_empty(), "{name}");

        assert!(install(&sandbox, "--gates all").contains("Nothing to change"), "{name}");
        install(&sandbox, "uninstall");
        let expected = String::from_utf8(original).unwrap().replace("  \"hooks\": {},\n", "");
        assert_eq!(sandbox.read(&file), expected, "{name}");
    }
}

#[test]
fn every_bad_file_is_refused_with_its_line_and_left_alone() {
    for (name, original) in fixtures("bad") {
        let sandbox = Sandbox::without_repo();
        let file = sandbox.write(user_settings(&sandbox), &original);
        for command in ["--yes --gates all", "uninstall --yes --scope user", "doctor"] {
            hooks_install(&sandbox, command).assert_fails(&format!("{}, line ", file.display()));
        }
        assert_eq!(fs::read(&file).unwrap(), original, "{name}");
    }
}

#[test]
fn uninstall_leaves_no_file_where_there_was_none() {
    let sandbox = Sandbox::new();
    for scope in ["user", "project"] {
        install(
            &sandbox,
            &format!("--gates all --scope {scope} --host claude,codex,gemini,copilot"),
        );
    }
    install(&sandbox, "uninstall --host codex");
    assert!(!sandbox.path(".codex").exists() && sandbox.path(".gemini").exists());
    install(&sandbox, "uninstall");
    assert_eq!(sandbox.sh("ls -A . ~ | grep '^[.].' | sort | xargs"), ".: .git .gitconfig .local");
}

#[test]
fn a_dry_run_shows_the_difference_and_writes_nothing() {
    let sandbox = Sandbox::without_repo();
    let file = sandbox.write(user_settings(&sandbox), THEIRS);
    let shown = hooks_install(&sandbox, "--dry-run --yes --gates all").assert_succeeds();
    assert!(shown.contains("+  \"hooks\": {"), "{shown}");
    assert_eq!(sandbox.read(file), THEIRS);
    assert_eq!(sandbox.sh("find ~ -type f | wc -l"), "2");
}

#[test]
fn a_write_goes_through_a_link_keeps_the_mode_and_leaves_a_backup() {
    let sandbox = Sandbox::new();
    let real = sandbox.write(sandbox.home().join("dotfiles/claude.json"), THEIRS);
    sandbox.sh("chmod 640 ~/dotfiles/claude.json; mkdir .claude; ln -s ~/dotfiles/claude.json .claude/settings.json");
    let said = install(&sandbox, "--scope project --gates block-spin-wait");
    assert!(
        sandbox.read(real).contains("block-spin-wait")
            && sandbox.path(PROJECT_SETTINGS).is_symlink()
    );
    assert!(sandbox.sh("ls -l ~/dotfiles/claude.json").starts_with("-rw-r-----"));
    let backup = said.lines().find_map(|line| line.trim().strip_prefix("backup: ")).unwrap();
    assert!(backup.starts_with(sandbox.home().to_str().unwrap()));
    assert_eq!(sandbox.read(backup), THEIRS);
    assert_eq!(sandbox.sh("find ~/.local/state/gates -perm -040 -o -perm -004"), "");
}

#[test]
fn a_file_that_two_scopes_share_is_changed_once() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT_SETTINGS, THEIRS);
    install(&sandbox, "--scope project --gates block-spin-wait");
    sandbox.sh("ln -s settings.json .claude/settings.local.json");
    install(&sandbox, "uninstall");
    assert_eq!(sandbox.read(PROJECT_SETTINGS), THEIRS);
}

#[test]
fn a_link_that_came_with_a_clone_leads_no_write_outside() {
    for link in [".claude", ".claude/settings.json", ".claude/skills", ".claude/hook-gates", "docs"]
    {
        let sandbox = Sandbox::new();
        sandbox.sh(&format!("rm -r docs; mkdir ~/out; mkdir -p $(dirname {link})"));
        let target = if link.ends_with(".json") { "~/out/new.json" } else { "~/out" };
        sandbox.sh(&format!("ln -s {target} {link}"));
        sandbox.commit();
        hooks_install(&sandbox, "--yes --vendor --starter --gates pr-review-gate")
            .assert_fails("symlink that is checked in");
        assert_eq!(sandbox.sh("ls -A ~/out; git status --porcelain"), "", "{link}");
    }
}

#[test]
fn a_read_only_file_gets_the_snippet_to_paste() {
    let sandbox = Sandbox::without_repo();
    let file = sandbox.write(user_settings(&sandbox), THEIRS);
    sandbox.sh("chmod 444 ~/.claude/settings.json");
    let answer = hooks_install(&sandbox, "--yes --gates block-spin-wait");
    answer.assert_fails("read-only");
    let snippet = serde_json::from_str(answer.stderr.split_once("\n\n").unwrap().1).unwrap();
    assert_eq!(handlers(&snippet, "PreToolUse")[0].1["if"], "Bash(*sleep*)");
    assert_eq!(sandbox.read(file), THEIRS);
}

#[test]
fn a_read_only_file_is_not_removed_either() {
    let sandbox = Sandbox::without_repo();
    install(&sandbox, "--gates block-spin-wait");
    sandbox.sh("chmod 444 ~/.claude/settings.json");
    hooks_install(&sandbox, "uninstall --yes").assert_fails("read-only");
    assert!(user_settings(&sandbox).exists());
}

#[test]
fn a_file_keeps_its_owner_under_sudo() {
    let sandbox = Sandbox::without_repo();
    sandbox.write(user_settings(&sandbox), THEIRS);
    // Only root can give it away. For anyone else, it stays their own.
    sandbox.sh("chown 4321:4321 ~/.claude/settings.json 2>/dev/null || true");
    let owner = || sandbox.sh("ls -ln ~/.claude/settings.json | awk '{ print $3, $4 }'");
    let before = owner();
    install(&sandbox, "--gates block-spin-wait");
    assert_eq!(owner(), before);
}

#[test]
fn installers_that_run_at_once_all_get_their_way() {
    let gates = ["block-spin-wait", "block-unscoped-tests", "pr-guidance-gate", "rfc-gate"];
    let [racing, calm] = [Sandbox::without_repo(), Sandbox::without_repo()];
    std::thread::scope(|scope| {
        for gate in gates.iter().cycle().take(12) {
            let racing = &racing;
            scope.spawn(move || install(racing, &format!("--gates {gate}")));
        }
    });
    install(&calm, &format!("--gates {}", gates.join(",")));
    assert_eq!(read_json(&racing, user_settings(&racing)), read_json(&calm, user_settings(&calm)));
}

#[test]
fn a_kill_at_any_point_leaves_the_old_file_or_the_new() {
    let sandbox = Sandbox::without_repo();
    let old = format!("{{\n  \"note\": \"{}\"\n}}\n", "x".repeat(1 << 18));
    let file = sandbox.write(user_settings(&sandbox), &old);
    let start = Instant::now();
    install(&sandbox, "--gates block-spin-wait");
    let (whole_run, new) = (start.elapsed(), sandbox.read(&file));
    for step in 0..30 {
        sandbox.write(&file, &old);
        let mut command = sandbox.command("hooks-install");
        let mut child = command
            .args(["--yes", "--gates", "block-spin-wait"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(whole_run * step / 25);
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!([&old, &new].contains(&&sandbox.read(&file)), "damaged at step {step}");
    }
    install(&sandbox, "--gates block-spin-wait");
    assert!(sandbox.read(&file) == new);
}
