//! The payloads that an entry is tried on. A binary tells hosts apart by the payload alone, so
//! Claude Code's form tries the command line of any host.

use std::process::Output;

use anyhow::Result;
use hook_gates::cases;
use serde_json::{Value, json};
use shared::Gate;
use shared::event::{Call, Command, Kind};
use shared::gate::Hook;
use shared::shell::Dialect;

use crate::entries::Entry;
use crate::layout::CLAUDE;

/// Gives the gates that block nothing by default something to block.
pub const CONFIG: &str = r#"
rules = [
    { name = "command", command = ["guarded", "gh pr create"], deny = "No." },
    { name = "edit", edit = ["guarded"], deny = "No." },
    { name = "prompt", prompt = "guarded", deny = "No." },
    { name = "task", task = "guarded", deny = "No." },
]
reads = [{ before_editing = ["guarded"], read = ["docs/pull-requests.md"] }]
"#;
const BY_CONFIG: [&str; 2] = ["guarded", "free"];

pub struct Trial {
    /// Whose verdict counts. With none, the handler must say nothing at all.
    pub gate: Option<&'static str>,
    /// The command, file, tool or message.
    pub subject: String,
    pub payload: Value,
    pub must_block: bool,
}

pub fn of(entry: &Entry) -> Result<Vec<Trial>> {
    let event = CLAUDE.event(entry.moment).unwrap_or_default();
    let mut trials = Vec::new();
    for gate in entry.run.names().into_iter().filter_map(hook_gates::gate) {
        for &hook in gate.about.hooks.iter().filter(|&&hook| entry.serves(hook)) {
            let pair = subjects(gate, hook)?.into_iter().flatten().zip([true, false]);
            trials.extend(pair.map(|(subject, must_block)| Trial {
                gate: Some(gate.about.name),
                payload: payload(event, Some(hook), &subject),
                subject,
                must_block,
            }));
        }
    }
    if trials.is_empty() {
        let payload = payload(event, None, "true");
        trials.push(Trial { gate: None, subject: event.into(), payload, must_block: false });
    }
    Ok(trials)
}

/// What `gate` must block at `hook` and what it must pass, if it can block there.
fn subjects(gate: &Gate, hook: Hook) -> Result<Option<[String; 2]>> {
    let cases = cases::of(gate)?;
    let from_cases = |fits: fn(&Kind) -> bool| {
        let first =
            |blocks| cases.iter().find(|case| case.must_block == blocks && fits(&case.kind));
        Some([first(true)?.text.clone(), first(false)?.text.clone()])
    };
    let is_plain_command = |kind: &Kind| {
        matches!(
            kind,
            Kind::Before(Call::Shell(Command { dialect: Dialect::Posix, background: false, .. }))
        )
    };
    let by_config = Some(BY_CONFIG.map(String::from));
    Ok(match hook {
        Hook::BeforeCommand(_) => from_cases(is_plain_command).or(by_config),
        Hook::Stop => from_cases(|kind| matches!(kind, Kind::Stop(_))),
        Hook::BeforePullRequestTool => Some(
            ["mcp__github__create_pull_request", "mcp__github__list_pull_requests"]
                .map(String::from),
        ),
        Hook::BeforeEdit | Hook::Prompt | Hook::TaskCompleted => by_config,
        _ => None,
    })
}

fn payload(event: &str, hook: Option<Hook>, subject: &str) -> Value {
    let mut payload = match hook {
        Some(Hook::BeforeEdit) => {
            json!({ "tool_name": "Write", "tool_input": { "file_path": subject } })
        }
        Some(Hook::BeforePullRequestTool) => json!({ "tool_name": subject, "tool_input": {} }),
        Some(Hook::Stop) => json!({ "last_assistant_message": subject }),
        Some(Hook::Prompt) => json!({ "prompt": subject }),
        Some(Hook::TaskCompleted) => json!({ "task_subject": subject }),
        _ => json!({ "tool_name": "Bash", "tool_input": { "command": subject } }),
    };
    payload["hook_event_name"] = event.into();
    payload
}

impl Trial {
    pub fn is_met_by(&self, output: &Output) -> bool {
        let Some(gate) = self.gate else {
            return output.status.success() && output.stdout.is_empty();
        };
        let answer: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        let reason = match output.status.code() {
            Some(0) => format!(
                "{}{}",
                answer["reason"], answer["hookSpecificOutput"]["permissionDecisionReason"]
            ),
            Some(2) => String::from_utf8_lossy(&output.stderr).into_owned(),
            _ => return false,
        };
        reason.contains(&format!("[{gate}]")) == self.must_block
    }
}
