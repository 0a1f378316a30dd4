//! Claude Code's transcripts: `projects/<project>/<session>.jsonl`, and a file for each subagent.

use std::path::PathBuf;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::host::Host;
use crate::host::reader::{self, Reader, has};
use crate::json::Object;
use crate::transcript::{Entry, Record, Setting, Topic};
use crate::user_dirs;

pub(super) const READER: Reader = Reader {
    folder: || Some(user_dirs::base("CLAUDE_CONFIG_DIR", ".claude")?.join("projects")),
    project_folder: |root| Some(root.to_str()?.replace(|c: char| !c.is_ascii_alphanumeric(), "-")),
    is_native: |record| record.has("type") && (record.has("sessionId") || record.has("message")),
    may_hold,
    read,
    has_outputs: true,
    directory: |_| None,
    subagents: |file, _| Some(file.with_extension("").join("subagents")),
    delegating_tools: &["Agent", "Task"],
};

/// What the client puts into a message of the user's, or into a tool's result.
const INSERTS: [&str; 4] =
    ["system-reminder", "ide_selection", "ide_opened_file", "user-prompt-submit-hook"];
/// How the user records start that nobody typed, and that carry no flag to say so.
const UNTYPED: [&str; 4] = ["<local-command-", "<bash-std", "<task-notification", "<teammate-"];
const STOP_FEEDBACK: [&str; 2] = ["Stop hook feedback:", "SubagentStop hook feedback:"];
// Built once: for a short line, building a finder costs more than using it.
static RESULT: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#""tool_result""#));
/// An error, or work that goes on in the background.
static NOTABLE_RESULTS: LazyLock<[Finder; 4]> = LazyLock::new(|| {
    [r#"_error":true"#, r#"_error": true"#, r#"askId""#, r#""async_launched""#].map(Finder::new)
});
const ACTIVITY: [&str; 3] = [r#""message""#, "queued_command", "stop_hook_summary"];

fn may_hold(line: &[u8], topic: Topic) -> bool {
    let is_result = RESULT.find(line).is_some();
    match topic {
        Topic::Outputs => is_result,
        Topic::HumanWords => !is_result && (has(line, r#""user""#) || has(line, "queued_command")),
        Topic::Activity if is_result => NOTABLE_RESULTS.iter().any(|it| it.find(line).is_some()),
        Topic::Activity => ACTIVITY.iter().any(|sign| has(line, sign)),
    }
}

fn read(line: &Object) -> Option<Record> {
    let mut plan_mode = line.borrowed_text("permissionMode").map(|mode| mode == "plan");
    // Bookkeeping records repeat whole messages, so only the top-level type tells.
    let mut entries = match &*line.borrowed_text("type")? {
        "user" => from_user(line),
        "assistant" => from_assistant(line),
        "attachment" => sent_mid_turn(&line.object("attachment"))?,
        "system" if line.is("subtype", "stop_hook_summary") => vec![Entry::Stopped],
        _ => return None,
    };
    let is_subagent = line.flag("isSidechain");
    entries.retain(|entry| !(is_subagent && matches!(entry, Entry::Human(_))));
    if entries.iter().any(|entry| matches!(entry, Entry::Call(it) if it.tool == "ExitPlanMode")) {
        plan_mode = Some(false);
    }
    let setting = Setting {
        session: line.text("sessionId"),
        agent: is_subagent.then(|| line.text("agentId").unwrap_or_default()),
        cwd: line.text("cwd").map(PathBuf::from),
        plan_mode,
        continues: None,
    };
    Some(Record { setting, ..reader::stamped(line, "uuid", entries) })
}

fn from_assistant(line: &Object) -> Vec<Entry> {
    let message = line.object("message");
    let goes_on = message.is("stop_reason", "tool_use") || message.is("stop_reason", "max_tokens");
    let may_end = !goes_on && !line.flag("isApiErrorMessage");
    let entry = |block: &Object| match &*block.borrowed_text("type")? {
        "text" if may_end => block.text("text").map(Entry::Assistant),
        "tool_use" => {
            Some(Entry::Call(reader::tool_call(Host::Claude, block, ["id", "name", "input"])))
        }
        _ => None,
    };
    let plain = message.text("content").filter(|_| may_end).map(Entry::Assistant);
    message.objects("content").iter().filter_map(entry).chain(plain).collect()
}

fn from_user(line: &Object) -> Vec<Entry> {
    let message = line.object("message");
    let blocks = message.objects("content");
    let results = blocks.iter().filter(|block| block.is("type", "tool_result"));
    let entries: Vec<_> = results.flat_map(|result| from_tool(result, line)).collect();
    if !entries.is_empty() {
        return entries;
    }
    let text = reader::texts(&message, "content").join("\n");
    let feedback = STOP_FEEDBACK.iter().find_map(|lead| text.strip_prefix(lead));
    if let Some(reason) = feedback.filter(|_| !line.has("promptSource")) {
        vec![Entry::StopRefused(reason.trim_start().to_owned())]
    } else if text.starts_with("[Request interrupted by user") {
        vec![Entry::Interrupted]
    } else if line.flag("isMeta") || line.flag("isCompactSummary") {
        vec![Entry::Stopped]
    } else {
        let ended = task_ended(&text);
        reader::prompt(&typed(line, text)).into_iter().chain(ended).collect()
    }
}

fn sent_mid_turn(attachment: &Object) -> Option<Vec<Entry>> {
    if !attachment.is("type", "queued_command") {
        return None;
    }
    let text = reader::texts(attachment, "prompt").join("\n");
    let is_prompt = attachment.is("commandMode", "prompt") && !attachment.flag("isMeta");
    let entry =
        if is_prompt { Some(Entry::Human(typed(attachment, text))) } else { task_ended(&text) };
    Some(vec![entry?])
}

/// The part of a message's `text` that the human typed.
fn typed(message: &Object, text: String) -> String {
    let is_from_host = message.is("promptSource", "system")
        || message.object("origin").text("kind").is_some_and(|kind| kind != "human");
    let text = reader::without(&INSERTS, text);
    match text.trim() {
        text if is_from_host || UNTYPED.iter().any(|start| text.starts_with(start)) => "",
        text if text.starts_with("<command-") => reader::inside("command-args", text).unwrap_or(""),
        text => text,
    }
    .to_owned()
}

fn task_ended(text: &str) -> Option<Entry> {
    let news = text.strip_prefix("<task-notification>").filter(|news| news.contains("<status>"))?;
    Some(Entry::TaskEnded(reader::inside("tool-use-id", news)?.to_owned()))
}

fn from_tool(result: &Object, line: &Object) -> Vec<Entry> {
    let call = result.text("tool_use_id").unwrap_or_default();
    let text = reader::texts(result, "content").join("\n");
    if result.flag("is_error")
        && let Some(reason) = hook_reason(&text, line)
    {
        return vec![Entry::CallBlocked { call, reason: reason.to_owned() }];
    }
    let details = line.object("toolUseResult");
    let is_monitor = details.has("taskId") && details.has("timeoutMs");
    let goes_on =
        details.has("backgroundTaskId") || details.is("status", "async_launched") || is_monitor;
    let started = goes_on.then(|| Entry::TaskStarted(call.clone()));
    let output = Entry::Output { call, text: reader::without(&INSERTS, text) };
    [output].into_iter().chain(started).collect()
}

fn hook_reason<'a>(error: &'a str, line: &Object) -> Option<&'a str> {
    let framed =
        error.strip_prefix("PreToolUse:").and_then(|rest| rest.split_once(" hook error: "));
    // The reason for an `ask` that nobody answers comes bare. A failed command never does: its
    // output follows its exit code.
    let is_bare = || {
        let ruling = line.object("permissionDecision");
        ruling.is("source", "hook") && ruling.is("decision", "reject")
            || reader::is_our_refusal(error)
    };
    framed.map(|(_, reason)| reason).or_else(|| is_bare().then_some(error))
}
