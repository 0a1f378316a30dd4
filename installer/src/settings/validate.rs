//! What makes a host ignore a whole file, with every hook in it.

use std::collections::BTreeSet;

use jsonc_parser::ast::{Object, Value};
use serde::de::IgnoredAny;
use shared::host::Host;

use super::splice::is_comment;
use super::{Flaw, Tree};
use crate::layout::Layout;

#[derive(Clone, Copy)]
enum Shape {
    Text,
    Flag,
    Number,
    Positive,
    List,
    Texts,
    OneOf(&'static [&'static str]),
    Table(&'static [(&'static str, Shape)]),
}
use Shape::{Flag, List, Number, OneOf, Positive, Table, Text, Texts};

/// The keys of Claude Code that people edit by hand. It checks more, and the values of some, which
/// change too often to refuse a file for.
const CLAUDE_SETTINGS: Shape = Table(&[
    ("$schema", Text),
    ("agent", Text),
    ("allowManagedHooksOnly", Flag),
    ("alwaysThinkingEnabled", Flag),
    ("apiKeyHelper", Text),
    ("autoUpdatesChannel", Text),
    ("cleanupPeriodDays", Number),
    ("disableAllHooks", Flag),
    ("disabledMcpjsonServers", Texts),
    ("enableAllProjectMcpServers", Flag),
    ("enabledMcpjsonServers", Texts),
    ("enabledPlugins", Table(&[])),
    ("env", Table(&[])),
    ("includeCoAuthoredBy", Flag),
    ("language", Text),
    ("model", Text),
    ("outputStyle", Text),
    (
        "permissions",
        Table(&[
            ("additionalDirectories", Texts),
            ("allow", List),
            ("ask", List),
            ("defaultMode", Text),
            ("deny", List),
        ]),
    ),
    ("plansDirectory", Text),
    ("respectGitignore", Flag),
    ("sandbox", Table(&[])),
    ("spinnerTipsEnabled", Flag),
    ("statusLine", Table(&[("type", Text), ("command", Text)])),
]);

/// Under Claude Code's other events, a bad handler is skipped by itself.
const STRICT_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];

const GROUP: Shape = Table(&[("matcher", Text), ("hooks", List)]);
const HANDLER: Shape = Table(&[
    ("type", OneOf(&["command", "prompt", "agent", "http", "mcp_tool"])),
    ("command", Text),
    ("prompt", Text),
    ("url", Text),
    ("args", Texts),
    ("if", Text),
    ("timeout", Positive),
    ("statusMessage", Text),
    ("async", Flag),
    ("once", Flag),
    ("shell", OneOf(&["bash", "powershell"])),
    ("onFailure", OneOf(&["block", "continue"])),
]);
/// The key that each type of handler needs.
const NEEDED: [(&str, &str); 5] = [
    ("command", "command"),
    ("prompt", "prompt"),
    ("agent", "prompt"),
    ("http", "url"),
    ("mcp_tool", "tool"),
];

pub fn check(tree: &Tree, layout: &Layout) -> Result<(), Flaw> {
    if !layout.allows_comments {
        strict_json(tree, layout)?;
    }
    let Some(root) = &tree.root else { return Ok(()) };
    hooks(root, layout)?;
    match layout.host {
        Host::Claude => claude(root),
        Host::Codex => codex(root),
        _ => Ok(()),
    }
}

fn strict_json(tree: &Tree, layout: &Layout) -> Result<(), Flaw> {
    if let Some(comment) = tree.tokens.iter().find(|token| is_comment(token)) {
        return Err(Flaw::of(comment, format!("{} allows no comments", layout.host.name())));
    }
    // The parser with places lets odd spaces and raw control characters through.
    match serde_json::from_str::<IgnoredAny>(tree.text.trim_start_matches('\u{feff}')) {
        Err(error) if tree.root.is_some() => {
            let at = tree.text.split_inclusive('\n').take(error.line().max(1) - 1).map(str::len);
            Err(Flaw { at: at.sum(), cause: format!("not valid JSON: {error}") })
        }
        _ => Ok(()),
    }
}

/// What we need of `hooks` on any host, to add to it.
fn hooks(root: &Object, layout: &Layout) -> Result<(), Flaw> {
    no_repeats(root, |key| key == "hooks")?;
    let Some(hooks) = root.get("hooks") else { return Ok(()) };
    let events = table("`hooks`", &hooks.value)?;
    no_repeats(events, |_| true)?;
    let mut present = layout.events.iter().filter_map(|(_, event)| events.get(event));
    present.try_for_each(|event| List.check(&format!("`{}`", event.name.as_str()), &event.value))
}

fn claude(root: &Object) -> Result<(), Flaw> {
    CLAUDE_SETTINGS.check_members(root)?;
    for event in STRICT_EVENTS {
        let is_empty = root.get_array(event).is_some_and(|groups| groups.elements.is_empty());
        if let Some(misplaced) = root.get(event).filter(|_| !is_empty) {
            return Err(Flaw::of(misplaced, format!("`{event}` belongs inside `hooks`")));
        }
        if let Some(groups) = root.get_object("hooks").and_then(|hooks| hooks.get(event)) {
            List.check(&format!("`{event}`"), &groups.value)?;
            groups
                .value
                .as_array()
                .into_iter()
                .flat_map(|list| &list.elements)
                .try_for_each(group)?;
        }
    }
    Ok(())
}

fn codex(root: &Object) -> Result<(), Flaw> {
    let is_known = |key| ["hooks", "description"].contains(&key);
    if let Some(unknown) = root.properties.iter().find(|key| !is_known(key.name.as_str())) {
        let cause = format!("Codex allows no `{}` at the top level", unknown.name.as_str());
        return Err(Flaw::of(unknown, cause));
    }
    let events = root.get_object("hooks").into_iter().flat_map(|hooks| &hooks.properties);
    let mut groups =
        events.filter_map(|event| event.value.as_array()).flat_map(|all| &all.elements);
    groups.try_for_each(|group| GROUP.check("a matcher group", group))
}

fn group(group: &Value) -> Result<(), Flaw> {
    let members = table("a matcher group", group)?;
    GROUP.check_members(members)?;
    let Some(handlers) = members.get_array("hooks") else {
        let cause = r#"a handler must sit in a matcher group: {"matcher": ..., "hooks": [...]}"#;
        return Err(Flaw::of(group, cause));
    };
    handlers.elements.iter().try_for_each(handler)
}

fn handler(handler: &Value) -> Result<(), Flaw> {
    let members = table("a handler", handler)?;
    HANDLER.check_members(members)?;
    let kind = members.get_string("type").map(|kind| &*kind.value);
    let needed = NEEDED.iter().find(|(known, _)| Some(*known) == kind).map_or("type", |row| row.1);
    match members.get(needed) {
        Some(_) => Ok(()),
        None => Err(Flaw::of(handler, format!("this handler has no `{needed}`"))),
    }
}

fn table<'t>(what: &str, value: &'t Value) -> Result<&'t Object<'t>, Flaw> {
    value.as_object().ok_or_else(|| Flaw::of(value, format!("{what} must be an object")))
}

fn no_repeats(object: &Object, matters: impl Fn(&str) -> bool) -> Result<(), Flaw> {
    let mut seen = BTreeSet::new();
    let mut keys = object.properties.iter().filter(|key| matters(key.name.as_str()));
    keys.find(|key| !seen.insert(key.name.as_str())).map_or(Ok(()), |again| {
        let key = again.name.as_str();
        Err(Flaw::of(again, format!("duplicate key `{key}`: it hides the first, so merge the two")))
    })
}

impl Shape {
    fn check(self, what: &str, value: &Value) -> Result<(), Flaw> {
        let text = |value: &Value| value.as_string_lit().map(|text| text.value.to_string());
        let number = value.as_number_lit().and_then(|number| number.value.parse::<f64>().ok());
        let list = value.as_array().map(|list| &list.elements);
        let (fits, expected) = match self {
            Table(_) => return self.check_members(table(what, value)?),
            Text => (text(value).is_some(), "a string".into()),
            Flag => (value.as_boolean_lit().is_some(), "true or false".into()),
            Number => (number.is_some(), "a number".into()),
            Positive => (number > Some(0.0), "a number above 0".into()),
            List => (list.is_some(), "an array".into()),
            Texts => (
                list.is_some_and(|list| list.iter().all(|item| text(item).is_some())),
                "an array of strings".into(),
            ),
            OneOf(words) => (
                text(value).is_some_and(|word| words.contains(&word.as_str())),
                format!("one of {}", words.join(", ")),
            ),
        };
        if fits { Ok(()) } else { Err(Flaw::of(value, format!("{what} must be {expected}"))) }
    }

    fn check_members(self, object: &Object) -> Result<(), Flaw> {
        let Table(shapes) = self else { return Ok(()) };
        let mut present =
            shapes.iter().filter_map(|(key, shape)| Some((key, shape, object.get(key)?)));
        present.try_for_each(|(key, shape, member)| shape.check(&format!("`{key}`"), &member.value))
    }
}
