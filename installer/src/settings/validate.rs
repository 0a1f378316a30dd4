//! What makes a host ignore a whole file, with every hook in it.

use std::collections::{BTreeMap, BTreeSet};

use jsonc_parser::ast::{Object, Value};
use serde::de::IgnoredAny;
use shared::host::Host;

use super::schema::{self, GROUP, Shape};
use super::splice::is_comment;
use super::{Flaw, Tree};
use crate::layout::Layout;

pub fn check(tree: &Tree, layout: &Layout) -> Result<(), Flaw> {
    if !layout.allows_comments {
        strict_json(tree, layout)?;
    }
    let Some(root) = &tree.root else { return Ok(()) };
    hooks(root, layout)?;
    match layout.host {
        Host::Claude => claude(root),
        Host::Codex => codex(tree, root),
        _ => Ok(()),
    }
}

pub fn unknown_value(tree: &Tree, layout: &Layout) -> Option<Flaw> {
    let root = tree.root.as_ref().filter(|_| layout.host == Host::Claude)?;
    schema::CHOICES.check_members(root).err()
}

fn strict_json(tree: &Tree, layout: &Layout) -> Result<(), Flaw> {
    if let Some(comment) = tree.tokens.iter().find(|token| is_comment(token)) {
        return Err(Flaw::of(comment, format!("{} allows no comments", layout.host.name())));
    }
    // The parser with places lets odd spaces and raw control characters through.
    match serde_json::from_str::<IgnoredAny>(tree.text.trim_start_matches('\u{feff}')) {
        Err(error) if tree.root.is_some() || !error.is_eof() => {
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
    present.try_for_each(|event| {
        Shape::List.check(&format!("`{}`", event.name.as_str()), &event.value)
    })
}

fn claude(root: &Object) -> Result<(), Flaw> {
    schema::SETTINGS.check_members(root)?;
    for key in schema::COMMANDS {
        root.get_object(key)
            .map_or(Ok(()), |one| has(&format!("`{key}`"), one, &["type", "command"]))?;
    }
    for event in schema::STRICT_EVENTS {
        let is_empty = root.get_array(event).is_some_and(|groups| groups.elements.is_empty());
        if let Some(misplaced) = root.get(event).filter(|_| !is_empty) {
            return Err(Flaw::of(misplaced, format!("`{event}` belongs inside `hooks`")));
        }
        if let Some(groups) = root.get_object("hooks").and_then(|hooks| hooks.get(event)) {
            Shape::List.check(&format!("`{event}`"), &groups.value)?;
            let mut groups = groups.value.as_array().into_iter().flat_map(|list| &list.elements);
            groups.try_for_each(group)?;
        }
    }
    Ok(())
}

fn codex(tree: &Tree, root: &Object) -> Result<(), Flaw> {
    let is_known = |key| ["hooks", "description"].contains(&key);
    if let Some(unknown) = root.properties.iter().find(|key| !is_known(key.name.as_str())) {
        let cause = format!("Codex allows no `{}` at the top level", unknown.name.as_str());
        return Err(Flaw::of(unknown, cause));
    }
    let mut groups = tree.events().flat_map(|(_, groups)| &groups.elements);
    groups.try_for_each(|group| GROUP.check("a matcher group", group))?;
    tree.handlers().try_for_each(|(_, handler)| {
        let members = table("a handler", handler)?;
        schema::CODEX_HANDLER.check_members(members)?;
        let is_command = members.get_string("type").is_some_and(|kind| kind.value == "command");
        has("this handler", members, if is_command { &["command"] } else { &["type"] })
    })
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

pub fn handler(handler: &Value) -> Result<(), Flaw> {
    let members = table("a handler", handler)?;
    schema::HANDLER.check_members(members)?;
    let kind = members.get_string("type").map(|kind| &*kind.value);
    has("this handler", members, schema::needed_keys(kind))
}

fn has(what: &str, object: &Object, keys: &[&str]) -> Result<(), Flaw> {
    let missing = keys.iter().find(|key| object.get(key).is_none());
    missing.map_or(Ok(()), |key| Err(Flaw::of(object, format!("{what} has no `{key}`"))))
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
        let text = value.as_string_lit().map(|text| &*text.value);
        let number = value.as_number_lit().and_then(|number| number.value.parse::<f64>().ok());
        let list = value.as_array().map(|list| &list.elements);
        let is_flag = value.as_boolean_lit().is_some();
        let (fits, expected) = match self {
            Self::Table(_) | Self::MapOf(_) => return self.check_members(table(what, value)?),
            Self::FlagOr(other) if !is_flag && text.is_none() => return other.check(what, value),
            Self::Flag | Self::FlagOr(_) => (is_flag, "true or false"),
            Self::Text => (text.is_some(), "a string"),
            Self::Url => (text.is_some_and(|text| text.contains(':')), "a URL"),
            Self::Number => (number.is_some(), "a number"),
            Self::Positive => (number > Some(0.0), "a number above 0"),
            Self::Whole { least } if number.is_some_and(|number| number < least.into()) => {
                return Err(Flaw::of(value, format!("{what} must be at least {least}")));
            }
            Self::Whole { .. } => {
                (number.is_some_and(|number| number.fract() == 0.0), "a whole number")
            }
            Self::List => (list.is_some(), "an array"),
            Self::Texts => (
                list.is_some_and(|list| list.iter().all(|item| item.as_string_lit().is_some())),
                "an array of strings",
            ),
            Self::OneOf(words) if text.is_some_and(|word| words.contains(&word)) => return Ok(()),
            Self::OneOf(words) => {
                return Err(Flaw::of(value, format!("{what} must be one of {}", words.join(", "))));
            }
        };
        if fits { Ok(()) } else { Err(Flaw::of(value, format!("{what} must be {expected}"))) }
    }

    fn check_members(self, object: &Object) -> Result<(), Flaw> {
        // Of two members with one key, the host takes the last.
        let members: BTreeMap<_, _> =
            object.properties.iter().map(|member| (member.name.as_str(), &member.value)).collect();
        members.into_iter().try_for_each(|(key, value)| {
            self.of_member(key).map_or(Ok(()), |shape| shape.check(&format!("`{key}`"), value))
        })
    }

    fn of_member(self, key: &str) -> Option<Self> {
        match self {
            Self::Table(shapes) => shapes.iter().find(|row| row.0 == key).map(|row| row.1),
            Self::MapOf(shape) => Some(*shape),
            _ => None,
        }
    }
}
