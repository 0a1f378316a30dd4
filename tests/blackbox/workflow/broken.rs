//! A broken `.gates.toml` blocks every command but those that help to mend it.

use hook_gates_tests::json;

use super::{GATE, project, with_rule};

#[test]
fn only_what_helps_to_mend_it_passes() {
    let repo = project("\n[[rules]\n");
    for command in [
        "ls",
        "git push",
        "git commit -m .gates.toml",
        "cat .gates.toml && git push",
        "npm publish .gates.toml",
        "cat src/main.rs # .gates.toml",
        "cat .gates.toml; rm -r src",
        "git branch -D old",
    ] {
        repo.before(GATE, command).assert_blocks(".gates.toml, line 2");
    }
    for command in [
        "cat .gates.toml",
        "cd .. && nl -ba 'my project/.gates.toml' | sed -n 1,5p",
        "sed -i 's/]$/]]/' .gates.toml",
        "cat > .gates.toml <<'END'\n[[rules]]\nEND",
        ": > .gates.toml",
        "git diff | head",
        "git -C . status --short",
        "git checkout -- .gates.toml",
        "git merge --abort",
        "gates test",
    ] {
        assert!(!repo.before(GATE, command).blocks(), "{command}");
    }
    let edit = |path| repo.before_tool(GATE, "Edit", json!({ "file_path": repo.path(path) }));
    edit(".gates.toml").assert_passes();
    assert_eq!(edit("src/main.rs").assert_tells_user("line 2").matches("line 2").count(), 1);
    repo.stop(GATE, "Done.").assert_tells_user("line 2");
}

#[test]
fn a_rule_that_makes_no_sense_is_named_with_its_line() {
    for (keys, cause) in [
        ("deny = \"No.\"", "line 3: rule `mine` has no trigger"),
        ("command = \"git push\"", "line 3: rule `mine` does nothing"),
        ("on = \"stop\"\nafter = \"Rest.\"", "line 3: rule `mine` has `after`"),
        ("edit = \"src/{a\"\ndeny = \"No.\"", "line 5: the glob `src/{a`"),
        ("comand = \"git push\"", "line 5: unknown key `comand`; did you mean `command`?"),
        ("limit = { count = 1, per = \"daily\" }", "line 5: \"daily\" is not a length of time"),
    ] {
        with_rule(keys).before(GATE, "ls").assert_blocks(cause);
    }
}
