//! Options of `context-bundle-capture`, which only the user can set.

use std::time::Duration;

use serde::Deserialize;

use super::{Mode, Period};

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AuditOptions {
    /// Only `off` changes anything.
    pub mode: Mode,
    /// How long a bundle stays after its last event.
    pub keep: Period,
    /// Of all bundles and archives together.
    pub max_megabytes: u64,
    /// The longest text that a record holds whole, in bytes.
    pub max_text: usize,
    /// A program and its arguments, started for each notification.
    pub notify: Vec<String>,
}

impl Default for AuditOptions {
    fn default() -> Self {
        Self {
            mode: Mode::default(),
            keep: Period(Duration::from_secs(30 * 24 * 3600)),
            max_megabytes: 500,
            max_text: 8000,
            notify: Vec::new(),
        }
    }
}
