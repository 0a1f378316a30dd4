//! The hooks on every other event, and the check of a pass in a large repository.

use hook_gates_tests::{Answer, Sandbox, Value, json};

use super::{Case, Workload, before_tool, stops};
use crate::inputs;
use crate::job::Job;

const AUDIT: &str = "context-bundle-capture";
const CREATE: &str = "gh pr create --fill";
const READS: &str = "\n[[reads]]\nbefore_editing = [\"src/db/**\"]\nread = [\"docs/db.md\"]\n";
const STOP_RULE: &str = "\n[[rules]]\nname = \"checked\"\non = \"stop\"\nrequire = [\"checks\"]\n";

type Payload = fn(&Workload, &Sandbox) -> Value;

/// Events that the hook lets by in silence, in a project with twenty rules and a required read.
const QUIET: [(&str, &str, Payload); 11] = [
    ("after-command", "pr-review-gate", after_command),
    ("after-command", "rfc-gate", after_command),
    ("after-command", "context-gate", after_command),
    ("after-command", "workflow-gate", after_command),
    ("edit", "context-gate", |load, sandbox| edit(load, sandbox, "src/net/client.rs")),
    ("edit", "workflow-gate", |load, sandbox| edit(load, sandbox, "src/net/client.rs")),
    ("read", "context-gate", read),
    ("compaction", "context-gate", compaction),
    ("prompt", "workflow-gate", prompt),
    ("subagent-stop", "rfc-gate", subagent_stop),
    ("task-completed", "workflow-gate", |load, sandbox| {
        let fields = json!({ "task_id": "1", "task_subject": "Retry", "task_description": inputs::message("", load.scale) });
        sandbox.payload("TaskCompleted", fields)
    }),
];

pub fn cases() -> Vec<Case> {
    let mut cases: Vec<Case> = QUIET
        .into_iter()
        .map(|(event, gate, payload)| {
            Case::new(format!("{event}/{gate}"), move |load, sandbox| {
                configure(sandbox, READS);
                Job::new(sandbox, gate)
                    .payload(payload(load, sandbox))
                    .expecting(Answer::assert_passes)
            })
        })
        .collect();
    cases.extend([
        Case::new("blocks/context-gate", |load, sandbox| {
            configure(sandbox, READS);
            Job::new(sandbox, "context-gate")
                .payload(edit(load, sandbox, "src/db/pool.rs"))
                .expecting(|answer| answer.assert_blocks("docs/db.md"))
        }),
        Case::new("instructs/pr-review-gate", |load, sandbox| {
            Job::new(sandbox, "pr-review-gate")
                .payload(load.after(sandbox, CREATE, "https://github.com/acme/app/pull/7\n"))
                .expecting(|answer| answer.assert_instructs("[pr-review-gate]"))
        }),
        Case::new("stop/workflow-gate", |load, sandbox| {
            configure(sandbox, READS);
            let message = inputs::message("", load.scale);
            Job::new(sandbox, "workflow-gate")
                .input(stops(sandbox, &message))
                .expecting(Answer::assert_passes)
        }),
        Case::versus("pass/20000-files-before-a-pr", "git status", |load, sandbox| {
            inputs::commit_files(sandbox, load.size(20_000));
            sandbox.before("pr-review-gate", CREATE).assert_blocks("pre-pr-review");
            sandbox.sh("gates mark pre-pr-review");
            let job = Job::new(sandbox, "pr-review-gate").payload(load.before(sandbox, CREATE));
            [job.expecting(Answer::assert_passes), Job::new(sandbox, "git status")]
        })
        .within(2.0),
        Case::versus("pass/20000-files-before-a-stop", "git status", |load, sandbox| {
            configure(sandbox, STOP_RULE);
            inputs::commit_files(sandbox, load.size(20_000));
            sandbox.write("src/part0/module0/file0.rs", "pub fn changed() {}\n");
            sandbox
                .stop_with("workflow-gate", "Done.", json!({ "session_id": "other" }))
                .assert_blocks("checks");
            sandbox.sh("gates run checks");
            let job = Job::new(sandbox, "workflow-gate").input(stops(sandbox, "Done."));
            [job.expecting(Answer::assert_passes), Job::new(sandbox, "git status")]
        })
        .within(2.0),
    ]);

    let before_command: Payload =
        |load, sandbox| load.before(sandbox, "cargo build 2>&1 | tail -5");
    for (event, payload) in
        [("before-command", before_command), ("after-command", after_command), ("prompt", prompt)]
    {
        let job = move |load: &Workload, sandbox: &Sandbox| {
            let payload = payload(load, sandbox);
            sandbox.raw(AUDIT, payload.to_string()).assert_passes();
            sandbox.sh("grep -rq . ~/.local/state");
            Job::new(sandbox, AUDIT).payload(payload).expecting(Answer::assert_passes)
        };
        cases.push(Case::new(format!("audit/{event}"), job).within(1.5));
    }
    cases.push(Case::new("audit/compaction-of-2-MB", |load, sandbox| {
        crate::transcript::write(
            &sandbox.transcript(),
            sandbox.cwd(),
            load.commands,
            load.size(2_000_000),
        );
        Job::new(sandbox, AUDIT)
            .payload(compaction(load, sandbox))
            .after_script("rm -rf ~/.local/state")
            .expecting(Answer::assert_passes)
    }));
    cases
}

fn configure(sandbox: &Sandbox, more: &str) {
    sandbox.write(".gates.toml", inputs::rules(20) + more);
    sandbox.write("docs/db.md", inputs::message("", 3));
}

fn after_command(load: &Workload, sandbox: &Sandbox) -> Value {
    load.after(sandbox, "cargo build 2>&1 | tail -50", "Finished\n")
}

fn edit(load: &Workload, sandbox: &Sandbox, path: &str) -> Value {
    let content = "let reply = self.send(&request)?;\n".repeat(60 * load.scale);
    before_tool(sandbox, "Write", &json!({ "file_path": sandbox.path(path), "content": content }))
}

fn read(load: &Workload, sandbox: &Sandbox) -> Value {
    let content = inputs::message("", 3 * load.scale);
    let (path, lines) = (sandbox.write("docs/db.md", &content), content.split('\n').count());
    let file = json!({ "filePath": path, "content": content, "startLine": 1, "numLines": lines, "totalLines": lines });
    let fields = json!({ "tool_name": "Read", "tool_input": { "file_path": path }, "tool_response": { "type": "text", "file": file } });
    sandbox.payload("PostToolUse", fields)
}

fn compaction(_: &Workload, sandbox: &Sandbox) -> Value {
    sandbox.payload("PreCompact", json!({ "trigger": "auto", "custom_instructions": null }))
}

fn prompt(load: &Workload, sandbox: &Sandbox) -> Value {
    sandbox.payload(
        "UserPromptSubmit",
        json!({ "prompt": inputs::message("Review that.", load.scale) }),
    )
}

fn subagent_stop(load: &Workload, sandbox: &Sandbox) -> Value {
    let message = inputs::message("", load.scale);
    let fields = json!({ "agent_id": "a1", "agent_type": "Explore", "stop_hook_active": false, "last_assistant_message": message });
    sandbox.payload("SubagentStop", fields)
}
