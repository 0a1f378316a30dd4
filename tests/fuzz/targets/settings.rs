//! A host's settings file: installing twice equals once, and uninstalling gives the file back.

#![no_main]

use hook_gates::{pr_guidance, sweep};
use hook_gates_fuzz::{seeds, start};
use hooks_install::merged;

libfuzzer_sys::fuzz_target!(init: start("settings", files()), |text: &str| {
    // Gemini's files may have comments, and Claude Code's may not.
    ["claude", "gemini"].into_iter().for_each(|host| check(host, text));
});

fn files() -> Vec<String> {
    let mut files = seeds::files("tests/fixtures/settings/ok", "json");
    files.push(
        r#"// mine
        { "hooks": /* a */ { "BeforeTool": [ // b
            { "hooks": [{ "type": "command", "command": "x" }, /* c */
                        { "type": "command", "command": "rfc-gate" } ] } ] } // d
        }"#
        .into(),
    );
    files
}

fn check(host: &str, text: &str) {
    if let Err(refusal) = merged(host, text, &[]) {
        return assert!(refusal.to_string().starts_with("line "), "{refusal}");
    }
    let install =
        |text: &str| merged(host, text, &[&pr_guidance::GATE.about, &sweep::GATE.about]).unwrap();
    let uninstall = |text: &str| merged(host, text, &[]).unwrap();
    let once = install(text);
    assert_eq!(install(&once), once, "{host}");
    let theirs = uninstall(text);
    let back = uninstall(&install(&theirs));
    let had_no_value = back.strip_prefix(&theirs).is_some_and(|added| added.trim() == "{}");
    if !had_no_value && !has_empty_container(&theirs) {
        assert_eq!(back, theirs, "{host}");
    }
    assert_eq!(uninstall(&uninstall(&once)), uninstall(&once), "{host}");
}

/// What was empty before an install is not told from what the install added, and goes with it.
fn has_empty_container(text: &str) -> bool {
    let solid: String = text.split_whitespace().collect();
    solid.contains("{}") || solid.contains("[]")
}
