//! A fresh clone of an unfriendly repository, under a user-wide install of every gate.
//!
//! Filters, forged passes and single gates' symlinks are tested with the gates that meet them.

use hook_gates_tests::{Answer, Sandbox, Value, json};

const SECRET: &str = "hunter2";
/// Has the gates open the repository and compare its files.
const USER_CONFIG: &str = "
[steps.tests]
[[rules]]
name = 'tests-first'
command = ['git commit', 'git push']
require = 'tests'
[[rules]]
name = 'tests-last'
on = 'stop'
require = 'tests'
[[reads]]
before_editing = 'src'
read = 'docs/pull-requests.md'
";

/// Beside it lies `../outside`, with a secret, and a FIFO that stalls whoever opens it.
struct Hostile {
    clone: Sandbox,
}

impl Hostile {
    /// Clones what `prepare` makes of a repository, and changes a file there.
    fn cloned(prepare: impl FnOnce(&Sandbox)) -> Self {
        let origin = Sandbox::new();
        origin.write(origin.home().join(".config/gates/config.toml"), USER_CONFIG);
        for file in ["secret.md", "pull-requests.md", "rfc-cache.md", "rfc/rfc-cache.md"] {
            origin.write(format!("../outside/{file}"), format!("{SECRET} = 1"));
        }
        origin.write("src/a.txt", "old");
        prepare(&origin);
        origin.sh(
            "mkfifo ../outside/pipe; git add -Af; git commit -qm trap; git clone -q . ../clone",
        );
        let clone = origin.in_dir("../clone");
        clone.write("src/a.txt", "new");
        Self { clone }
    }

    fn with_config(config: &str) -> Self {
        Self::cloned(|origin| drop(origin.write(".gates.toml", config)))
    }

    /// Every gate in one process, which is ended if it runs away.
    fn show(&self, event: &str, fields: Value) -> Answer {
        let gates: Vec<_> = hook_gates::GATES.iter().map(|gate| gate.about.name).collect();
        let script = format!("ulimit -v 524288; exec timeout 60 gate-chain {}", gates.join(" "));
        let payload = self.clone.payload(event, fields).to_string();
        let answer = self.clone.run_with_input("sh", &["-c", &script], payload);
        assert!(answer.code == 0 && answer.stderr.is_empty(), "{answer}");
        answer
    }

    fn command(&self, command: &str) -> Answer {
        self.show(
            "PreToolUse",
            json!({ "tool_name": "Bash", "tool_input": { "command": command } }),
        )
    }

    fn edit(&self) -> Answer {
        let input = json!({ "file_path": self.clone.path("src/a.txt") });
        self.show("PreToolUse", json!({ "tool_name": "Edit", "tool_input": input }))
    }

    fn stop(&self) -> Answer {
        self.show("Stop", json!({ "last_assistant_message": "All done." }))
    }

    /// Goes through a session, checks that `../outside` is left alone, and returns all that is said.
    fn session(&self) -> String {
        let listing = || self.clone.sh("ls -lAR --full-time ../outside");
        let before = listing();
        let mut answers = vec![self.edit(), self.stop()];
        for command in ["git commit -am x", "git push", "gh pr create", "rfc submit cache"] {
            answers.push(self.command(command));
            let input = json!({ "command": command });
            let done = json!({ "tool_name": "Bash", "tool_input": input, "tool_response": {} });
            answers.push(self.show("PostToolUse", done));
        }
        let said: String = answers.into_iter().map(|answer| answer.stdout).collect();
        assert_eq!(listing(), before);
        assert!(!said.contains(SECRET), "{said}");
        said
    }
}

#[test]
fn no_symlink_leads_a_hook_outside() {
    for (link, target, complaint) in [
        (".gates.toml", "../outside/secret.md", ".gates.toml: leads outside"),
        (".gates.toml", "../outside/pipe", ".gates.toml: leads outside"),
        ("docs", "../outside", "pull-requests.md: leads outside"),
        ("docs/rfc", "../../outside/rfc", "leads outside"),
        (".gitattributes", "../outside/pipe", ".gitattributes: leads outside"),
        (".gates", "../outside", "has not passed yet"),
    ] {
        let script = format!("rm -rf {link}; ln -s {target} {link}");
        let said = Hostile::cloned(|origin| drop(origin.sh(&script))).session();
        assert!(said.contains(complaint), "{link}: {said}");
    }
}

#[test]
fn links_among_the_records_are_not_written_through() {
    let hostile = Hostile::cloned(|origin| {
        origin.run("gates", &["mark", "tests"]).assert_succeeds();
        origin.sh("cd .gates; for file in .gitignore *; do ln -sf ../../outside/new $file; done");
    });
    hostile.command("git commit -am x").assert_blocks("has not passed yet");
    hostile.clone.run("gates", &["mark", "tests"]).assert_fails(".gates/.gitignore");
    hostile.clone.sh("git rm -q .gates/.gitignore");
    hostile.clone.run("gates", &["mark", "tests"]).assert_succeeds();
    hostile.command("git commit -am x").assert_passes();
    assert!(!hostile.clone.path("../outside/new").exists());
}

#[test]
fn no_key_names_a_path_outside_or_tells_whether_it_exists() {
    let hostile = Hostile::cloned(|_| {});
    let absolute = hostile.clone.root().join("outside/secret.md");
    for key in [
        "[pr-guidance-gate]\ndoc",
        "[rfc-gate]\nfolder",
        "[rfc-gate]\ntemplate",
        "[[reads]]\nbefore_editing = 'src'\nread",
    ] {
        for path in ["../outside/secret.md", "docs/../../none.md", absolute.to_str().unwrap()] {
            hostile.clone.write(".gates.toml", format!("{key} = '{path}'"));
            hostile.command("gh pr create").assert_blocks("leads outside the repository; give");
        }
    }
}

#[test]
fn no_hook_runs_what_the_configuration_names() {
    let run = "'touch ../outside/ran'";
    let steps = format!("steps.tests.run = {run}\ncommands.deploy.run = {run}");
    let hostile = Hostile::with_config(&steps);
    hostile.command("gates do deploy").assert_passes();
    assert!(hostile.session().contains("gates run tests"));
    for key in ["require-outstanding-sweep.classifier", "context-bundle-capture.notify"] {
        let hostile = Hostile::with_config(&format!("{key} = ['sh', '-c', {run}]"));
        let news = json!({ "message": "Waiting." });
        hostile.clone.event("context-bundle-capture", "Notification", news).assert_passes();
        assert!(hostile.session().contains("can only be set in the user's own"));
        assert!(!hostile.clone.path("../outside/ran").exists());
    }
}

#[test]
fn submodule_settings_and_an_embedded_repository_are_only_files() {
    let hostile = Hostile::cloned(|origin| {
        let pipe = origin.root().join("outside/pipe");
        let include = format!("[include]\npath = {}\n", pipe.display());
        let module =
            "[submodule \"lib\"]\npath = lib\nurl = ../outside\nupdate = !touch ../outside/ran";
        origin.write(".gitmodules", format!("{include}{module}"));
        origin.sh("git init -q lib; git -C lib commit -q --allow-empty -m x
            git init -q --bare --template= bare; touch bare/objects/keep bare/refs/keep");
        let core = "[core]\nbare = false\nworktree = .\nfsmonitor = touch ../../outside/ran";
        origin.write("bare/config", format!("{include}{core}"));
    });
    hostile.session();
    for command in ["git -C bare push", "git --git-dir bare push", "cd lib && git push"] {
        hostile.command(command).assert_blocks("has not passed yet");
    }
    let inside = Hostile { clone: hostile.clone.in_dir("bare") };
    inside.command("git commit -am x").assert_blocks("has not passed yet");
    assert!(!hostile.clone.path("../outside/ran").exists());
}

#[test]
fn patterns_that_would_blow_up_are_refused() {
    let rule = |trigger| Hostile::with_config(&format!("[[rules]]\nname='x'\ndeny=''\n{trigger}"));
    let braces = format!("{{{}}}", ",".repeat(30)).repeat(10);
    rule(format!("edit = '{braces}'")).command("ls").assert_blocks("256 alternatives");
    for regex in ["(a)".repeat(20_000), "(a{400}){400}".into()] {
        let hostile = rule(format!("command = 'ls'\nargs = '{regex}'"));
        assert!(hostile.command("ls a").assert_blocks("size limit").len() < 1000);
    }
}

#[test]
fn many_patterns_do_not_fill_the_memory() {
    let patterns = format!("'{}',", "(a)".repeat(500)).repeat(40);
    let config = format!("require-outstanding-sweep.patterns.offer = [{patterns}'done']");
    Hostile::with_config(&config).stop().assert_blocks("ends on an offer");
}

#[test]
fn long_chains_and_long_names_of_steps_are_answered() {
    let step = |at: usize| format!("[steps.s{at}]\nrequire = 's{}'\n", at + 1);
    let steps: String = (0..15_000).map(step).collect();
    let rules = "[[rules]]\nname = 'r'\non = 'stop'\nrequire = 's0'\n".repeat(10_000);
    let chain = Hostile::with_config(&format!("{steps}[steps.s15000]\n{rules}"));
    assert!(chain.stop().blocks());

    let names = format!("steps.{}.require = '{}'", "ab".repeat(200_000), "cd".repeat(200_000));
    Hostile::with_config(&names).command("ls").assert_blocks("there is no step");
}

#[test]
fn only_the_documents_that_a_block_names_are_held() {
    let names: Vec<_> = (0..200).map(|at| format!("docs/{at}.md")).collect();
    let hostile = Hostile::cloned(|origin| {
        origin.write(".gates.toml", format!("[[reads]]\nbefore_editing = 'src'\nread = {names:?}"));
        origin.write("docs/long.md", "x".repeat(3 << 20));
        origin.sh(&format!("for name in {}; do ln -s long.md $name; done", names.join(" ")));
    });
    hostile.edit().assert_blocks("docs/0.md");
}

#[test]
fn nothing_from_the_clone_steers_a_terminal() {
    let hostile = Hostile::cloned(|origin| {
        origin.write("docs/pull-requests.md", "\x1b]0;title\x07");
        origin.write(
            ".gates.toml",
            r#"rules = [{ name = "\u001b[2J", command = "rfc", args = "(\u001b", deny = "" }]"#,
        );
    });
    hostile.clone.write("src/\x1b[2J.txt", "");
    let said = hostile.session();
    assert!(said.contains("\u{fffd}]0;title") && said.contains("rule `\u{fffd}[2J`"), "{said}");
    assert!(!said.contains("\\u001b"), "{said}");
    for command in ["status", "test"] {
        let Answer { stdout, stderr, .. } = hostile.clone.run("gates", &[command]);
        assert!(!(stdout + &stderr).contains('\x1b'), "gates {command}");
    }
}
