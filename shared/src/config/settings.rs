//! Which file set each value.

use std::path::PathBuf;

use serde::Serialize;
use toml::Spanned;
use toml::de::DeValue;

use super::{Layer, Origin, layers};
use crate::WorkTree;

/// A value that is in force.
#[derive(Debug, Serialize)]
pub struct Setting {
    /// Such as `block-spin-wait.mode`, `steps.tests` or `rules[tests-before-push]`.
    pub key: String,
    pub value: String,
    pub file: PathBuf,
}

/// What the sound files set. Anything else has its default.
pub fn settings(tree: &WorkTree) -> Vec<Setting> {
    let mut in_force: Vec<Setting> = Vec::new();
    for layer in layers(tree).flatten().filter(|layer| layer.check().is_ok()) {
        let (whole, added) = layer.settings();
        for setting in whole {
            match in_force.iter_mut().find(|below| below.key == setting.key) {
                Some(_) if layer.origin == Origin::Project && setting.key.ends_with(".mode") => {}
                Some(below) => *below = setting,
                None => in_force.push(setting),
            }
        }
        in_force.extend(added);
    }
    in_force
}

impl Layer {
    /// The values that replace another file's, and the entries of lists that add up.
    fn settings(&self) -> (Vec<Setting>, Vec<Setting>) {
        let (mut whole, mut added) = (Vec::new(), Vec::new());
        let setting =
            |key, value| Setting { key, value: self.show(value), file: self.path.clone() };
        let Ok(table) = self.table() else { return (whole, added) };
        let values = table.get_ref().iter().flat_map(|(name, value)| match value.get_ref() {
            DeValue::Table(inner) => {
                inner.iter().map(|(key, value)| (format!("{name}.{key}"), value)).collect()
            }
            _ => vec![(name.to_string(), value)],
        });
        for (key, value) in values {
            let entries = value.get_ref().as_array().map_or(&[][..], |array| &array[..]);
            if entries.first().is_some_and(|entry| entry.get_ref().is_table()) {
                let named = |(index, entry)| setting(entry_key(&key, index, entry), entry);
                added.extend(entries.iter().enumerate().map(named));
            } else {
                whole.push(setting(key, value));
            }
        }
        (whole, added)
    }

    fn show(&self, value: &Spanned<DeValue>) -> String {
        let DeValue::Table(table) = value.get_ref() else {
            return self.text.get(value.span()).unwrap_or_default().to_owned();
        };
        let pairs = table.iter().filter(|(key, _)| key.get_ref() != "name");
        let pairs = pairs.map(|(key, value)| format!("{key} = {}", self.show(value)));
        pairs.collect::<Vec<_>>().join(", ")
    }
}

fn entry_key(list: &str, index: usize, entry: &Spanned<DeValue>) -> String {
    match entry.get_ref().get("name").and_then(|name| name.get_ref().as_str()) {
        Some(name) => format!("{list}[{name}]"),
        None => format!("{list}[{}]", index + 1),
    }
}
