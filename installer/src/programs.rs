//! A choice of hook programs.

use std::collections::BTreeSet;
use std::fmt;

use shared::gate::Description;
use shared::text;

pub use hook_gates::chain::NAME as CHAIN;

/// Always in the order of the registry, so that the same choice gives the same entries.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Programs(BTreeSet<&'static str>);

impl Programs {
    pub fn all() -> Self {
        hook_gates::hook_programs().collect()
    }

    /// Reads `a,b`, or `all` for every gate. The audit hook records, so it must be named.
    pub fn parse(list: &str) -> Result<Self, String> {
        let mut chosen = Self::default();
        for name in list.split([',', ' ']).filter(|name| !name.is_empty()) {
            match named(&name.to_lowercase()) {
                Some(program) => _ = chosen.0.insert(program.name),
                None if name == "all" => chosen = chosen.with(&Self::gates()),
                None => return Err(unknown(name)),
            }
        }
        if chosen.is_empty() { Err(unknown("")) } else { Ok(chosen) }
    }

    /// For a first install: they need no configuration, and change no workflow.
    pub fn suggested() -> Self {
        Self(["block-spin-wait", "block-unscoped-tests", "pr-guidance-gate"].into())
    }

    /// Every program that can block.
    pub fn gates() -> Self {
        hook_gates::GATES.iter().map(|gate| &gate.about).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static Description> + '_ {
        hook_gates::hook_programs().filter(|program| self.has(program.name))
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.iter().map(|program| program.name).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn with(&self, others: &Self) -> Self {
        Self(&self.0 | &others.0)
    }

    pub fn without(&self, others: &Self) -> Self {
        Self(&self.0 - &others.0)
    }

    pub fn shared_with(&self, others: &Self) -> Self {
        Self(&self.0 & &others.0)
    }

    /// The binaries that their entries and their remedies name.
    pub fn binaries(&self) -> BTreeSet<&'static str> {
        let needed = self.iter().flat_map(|program| program.companions.iter().chain([&CHAIN]));
        needed.chain(&self.0).copied().collect()
    }
}

impl FromIterator<&'static Description> for Programs {
    fn from_iter<I: IntoIterator<Item = &'static Description>>(programs: I) -> Self {
        Self(programs.into_iter().map(|program| program.name).collect())
    }
}

impl fmt::Display for Programs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.names().join(", "))
    }
}

pub fn named(name: &str) -> Option<&'static Description> {
    hook_gates::hook_programs().find(|program| program.name == name)
}

fn unknown(name: &str) -> String {
    let all = Programs::all();
    match text::closest(name, all.names()) {
        Some(meant) => format!("there is no gate {name:?}; did you mean {meant}?"),
        None => format!("there is no gate {name:?}; choose from {all}"),
    }
}
