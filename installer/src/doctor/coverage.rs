//! Whether every call that a gate must see starts one of its handlers.

use regex_lite::Regex;

use super::{Findings, Loaded};
use crate::entries::Entry;
use crate::layout::{CLAUDE, Layout, Moment, Tool};
use crate::settings::Handler;

const PULL_REQUEST_TOOLS: [&str; 3] = [
    "mcp__any__create_pull_request",
    "mcp__any__update_pull_request_body",
    "mcp__any__merge_pull_request",
];

pub fn check(file: &Loaded, findings: &mut Findings) {
    let layout = file.setup.target.layout;
    for entry in file.setup.entries() {
        for name in entry.run.names() {
            let runs_it = file.settings.ours().filter(|(handler, call)| {
                handler.event == entry.event && call.names.iter().any(|found| found == name)
            });
            let handlers: Vec<_> = runs_it.map(|(handler, _)| handler).collect();
            if let Some(gap) = gap(file, layout, &entry, &handlers) {
                findings.problem(format_args!("{name} {gap}"), file.reinstall());
            }
        }
    }
}

/// What `handlers` miss of the calls that `entry` stands for, and why.
fn gap(file: &Loaded, layout: &Layout, entry: &Entry, handlers: &[&Handler]) -> Option<String> {
    let (event, path) = (entry.event, file.setup.target.settings.display());
    if handlers.is_empty() {
        return Some(format!("has no {event} handler in {path}."));
    }
    let mut tools: Vec<_> =
        entry.tools.iter().flat_map(|&tool| tool_names(layout, tool)).map(Some).collect();
    if tools.is_empty() {
        tools.push(None);
    }
    tools.into_iter().find_map(|tool| {
        let is_matched =
            |handler: &&&Handler| tool.is_none_or(|tool| matches(handler.matcher.as_deref(), tool));
        let matched: Vec<_> = handlers.iter().filter(is_matched).collect();
        let Some(first) = matched.first() else {
            return Some(format!(
                "misses the tool {}: no matcher of its {event} handlers in {path} names it.",
                tool?
            ));
        };
        let hindrances: Option<Vec<_>> =
            matched.iter().map(|handler| hindrance(layout, entry, handler)).collect();
        Some(format!("misses calls. {}: {}.", file.place(first), hindrances?.first()?))
    })
}

/// What keeps a matched handler from doing the work of `entry`.
fn hindrance(layout: &Layout, entry: &Entry, handler: &Handler) -> Option<String> {
    if let Some(flaw) = handler.flaw.as_ref().filter(|_| layout == &CLAUDE) {
        return Some(format!("the handler is skipped, because {flaw}"));
    }
    let is_gate = entry.run.names().iter().any(|name| hook_gates::gate(name).is_some());
    let only_listens =
        matches!(entry.moment, Moment::Compaction | Moment::SessionStart | Moment::Notification);
    if handler.content["async"] == true && is_gate && !only_listens {
        return Some("an `async` handler cannot answer".into());
    }
    if handler.content["timeout"].as_f64().is_some_and(|timeout| timeout < layout.second.into()) {
        return Some("its `timeout` is under a second".into());
    }
    let found =
        handler.content["if"].as_str().filter(|found| layout.filters && !lets_in(found, entry))?;
    Some(match entry.filter() {
        Some(wanted) => format!("its `if` {found:?} hides commands that {wanted:?} lets in"),
        None => format!("its `if` {found:?} hides calls that it must see"),
    })
}

/// Whether the `if` pattern `found` fires for every call that `entry` is for.
fn lets_in(found: &str, entry: &Entry) -> bool {
    let part = found.strip_prefix("Bash(*").and_then(|rest| rest.strip_suffix("*)"));
    let is_wider = part.zip(entry.word).is_some_and(|(part, word)| word.contains(part));
    entry.tools.contains(&Tool::Shell) && (is_wider || matches!(found, "" | "Bash" | "Bash(*)"))
}

fn tool_names(layout: &Layout, tool: Tool) -> Vec<&'static str> {
    match tool {
        Tool::PullRequest => PULL_REQUEST_TOOLS.into(),
        Tool::Any => vec!["AnyOtherTool"],
        _ => layout.tool(tool).unwrap_or_default().split('|').collect(),
    }
}

/// A matcher is a list of whole names, or else a regular expression.
fn matches(matcher: Option<&str>, tool: &str) -> bool {
    let is_list =
        |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "_|, ".contains(c));
    match matcher {
        None | Some("" | "*") => true,
        Some(list) if is_list(list) => list.split(['|', ',']).any(|name| name.trim() == tool),
        Some(pattern) => Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(tool)),
    }
}
