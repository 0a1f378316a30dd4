//! The must-block and must-pass cases that sit beside each gate, in `cases.toml`.

use serde::Deserialize;
use shared::event::{Call, Command, Kind, Stop};
use shared::shell::Dialect;
use shared::{Fault, Gate};

/// Each holds in a fresh repository that has a `docs/pull-requests.md` and no configuration.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Cases {
    shell: Group,
    background: Group,
    powershell: Group,
    stop: Group,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Group {
    blocks: Vec<String>,
    allows: Vec<String>,
}

pub struct Case {
    /// The command or the final message.
    pub text: String,
    pub kind: Kind,
    pub must_block: bool,
}

pub fn of(gate: &Gate) -> Result<Vec<Case>, Fault> {
    let cases: Cases = toml::from_str(gate.cases).map_err(Fault::new)?;
    let command = |dialect, background| {
        move |text| Kind::Before(Call::Shell(Command { text, dialect, background }))
    };
    let mut all = cases.shell.judged_as(command(Dialect::Posix, false));
    all.extend(cases.background.judged_as(command(Dialect::Posix, true)));
    all.extend(cases.powershell.judged_as(command(Dialect::PowerShell, false)));
    all.extend(cases.stop.judged_as(|text| Kind::Stop(Stop::saying(text))));
    Ok(all)
}

impl Group {
    fn judged_as(self, kind: impl Fn(String) -> Kind) -> Vec<Case> {
        let blocks = self.blocks.into_iter().map(|text| (text, true));
        let allows = self.allows.into_iter().map(|text| (text, false));
        let case =
            |(text, must_block): (String, _)| Case { kind: kind(text.clone()), text, must_block };
        blocks.chain(allows).map(case).collect()
    }
}
