//! Makes our part of a file's `hooks` what it should be, one edit at a time.
//!
//! Our handlers sit in groups of their own. A group is rewritten where it stands and a new one
//! goes last, because Codex ties the approval of every hook to its position.

use std::ops::Range;

use anyhow::{Result, ensure};
use jsonc_parser::ast::{self, Array};
use serde_json::{Map, Value};

use super::splice::{is_comment, span};
use super::{Call, Tree};

pub fn merge(mut text: String, wanted: &Map<String, Value>) -> Result<String> {
    // An entry that is not known again would be appended without end.
    let groups = wanted.values().filter_map(Value::as_array).flatten();
    for handler in groups.filter_map(|group| group["hooks"].as_array()).flatten() {
        ensure!(Call::of(handler).is_some(), "cannot use the command {}", handler["command"]);
    }
    loop {
        let tree = Tree::parse(&text).map_err(|flaw| flaw.in_text(&text))?;
        match tree.next_removal(wanted).or_else(|| tree.next_addition(wanted)) {
            Some(edited) => text = edited,
            None => return Ok(text),
        }
    }
}

impl Tree<'_> {
    fn next_removal(&self, wanted: &Map<String, Value>) -> Option<String> {
        self.events().find_map(|(event, groups)| {
            let mut shared = groups.elements.iter().filter(|group| !self.is_our_group(group));
            if let Some(stray) =
                shared.find_map(|group| handlers(group).iter().find(|one| is_ours(one)))
            {
                return Some(self.remove(span(stray)));
            }
            let needed = wanted.get(event).and_then(Value::as_array).map_or(0, Vec::len);
            let surplus = self.our_groups(groups).nth(needed)?;
            Some(self.remove(self.with_emptied_parents(event, groups, surplus)?))
        })
    }

    /// A group, or the outermost property that holds nothing else.
    fn with_emptied_parents(
        &self,
        event: &str,
        groups: &Array,
        group: &ast::Value,
    ) -> Option<Range<usize>> {
        let hooks = self.root.as_ref()?.get("hooks")?;
        let events = hooks.value.as_object()?;
        let event = events.get(event)?;
        let parents =
            [(span(event), groups.elements.len()), (span(hooks), events.properties.len())];
        let emptied = parents
            .into_iter()
            .take_while(|(all, members)| *members == 1 && !self.has_comment(all));
        Some(emptied.last().map_or_else(|| span(group), |(property, _)| property))
    }

    fn next_addition(&self, wanted: &Map<String, Value>) -> Option<String> {
        wanted.iter().find_map(|(event, groups)| {
            let Some(root) = &self.root else {
                let ends_in_comment = !self.tokens.is_empty() && !self.text.ends_with('\n');
                return Some(format!(
                    "{}{}{{}}\n",
                    self.text,
                    if ends_in_comment { "\n" } else { "" }
                ));
            };
            let Some(hooks) = self.hooks() else {
                return Some(self.append(span(root), Some("hooks"), &wanted.clone().into()));
            };
            let Some(present) = hooks.get_array(event) else {
                return Some(self.append(span(hooks), Some(event), groups));
            };
            let mut ours = self.our_groups(present);
            groups.as_array()?.iter().find_map(|group| match ours.next() {
                Some(old) if Value::from(old.clone()) == *group => None,
                Some(old) => Some(self.replace(span(old), group)),
                None => Some(self.append(span(present), None, group)),
            })
        })
    }

    fn our_groups<'t>(&'t self, groups: &'t Array) -> impl Iterator<Item = &'t ast::Value<'t>> {
        groups.elements.iter().filter(|group| self.is_our_group(group))
    }

    /// A comment in a group is the user's, so that group stays.
    fn is_our_group(&self, group: &ast::Value) -> bool {
        let handlers = handlers(group);
        !handlers.is_empty() && handlers.iter().all(is_ours) && !self.has_comment(&span(group))
    }

    fn has_comment(&self, node: &Range<usize>) -> bool {
        self.inside(node).iter().any(is_comment)
    }
}

fn handlers<'t>(group: &'t ast::Value) -> &'t [ast::Value<'t>] {
    group.as_object().and_then(|group| group.get_array("hooks")).map_or(&[], |list| &list.elements)
}

fn is_ours(handler: &ast::Value) -> bool {
    Call::of(&handler.clone().into()).is_some()
}
