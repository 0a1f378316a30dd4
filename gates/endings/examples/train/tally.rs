//! Counts how many messages of each label the classifier blocks.

use std::fmt;

use hook_gates_endings::{DEFAULT_THRESHOLD, Ending, Label, Model};

use crate::corpus::Row;

#[derive(Default)]
pub struct Tally {
    rows: [u32; Label::ALL.len()],
    blocked: [u32; Label::ALL.len()],
    /// Blocked, as they should be, but under another label.
    mislabelled: u32,
    /// One line for each row that got a wrong label.
    pub errors: Vec<String>,
}

impl Tally {
    pub fn of(model: Model<'_>, rows: &[Row]) -> Self {
        let mut tally = Self::default();
        for Row { label, message, .. } in rows {
            let found = Ending::of(message).judge(model, DEFAULT_THRESHOLD);
            tally.rows[*label as usize] += 1;
            tally.blocked[*label as usize] += u32::from(found.label.blocks());
            if found.label != *label {
                tally.mislabelled += u32::from(label.blocks() && found.label.blocks());
                tally.errors.push(format!(
                    "{label} read as {} ({:?}, {:.2}) at {:?}\t{message:?}",
                    found.label, found.decided_by, found.score, found.sentence
                ));
            }
        }
        tally
    }

    pub fn share_blocked(&self, label: Label) -> f64 {
        f64::from(self.blocked[label as usize]) / f64::from(self.rows[label as usize].max(1))
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "blocked:")?;
        for label in Label::ALL {
            let (blocked, rows) = (self.blocked[label as usize], self.rows[label as usize]);
            write!(f, " {label} {blocked}/{rows} ({:.1}%),", 100.0 * self.share_blocked(label))?;
        }
        write!(f, " {} under another label", self.mislabelled)
    }
}
