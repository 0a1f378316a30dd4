//! How an entry starts its binary. Everything is in `command`, because hosts that borrow Claude
//! Code's files drop `args`.

use std::path::{MAIN_SEPARATOR, PathBuf};

use serde_json::{Map, Value, json};
use shared::text;

use crate::entries::{Entry, Run};
use crate::layout::{Layout, Moment};
use crate::programs::CHAIN;
use crate::{binaries, update};

/// Where `--vendor` puts the binaries, under the root of the project.
pub const VENDOR_FOLDER: &str = ".claude/hook-gates";

/// Room for checking a pass in a large repository on a cold disk.
const TIMEOUT_SECONDS: u32 = 30;

/// Where releases are published. The generated plugin and manual must not depend on the build.
const RELEASES: Option<&str> = if cfg!(test) { None } else { update::BUILT_IN_ADDRESS };

#[derive(Clone, Debug, PartialEq)]
pub enum Launch {
    /// From this folder. If a binary goes missing, the host reports it.
    From(PathBuf),
    /// From this folder, in a file that Copilot reads too. There a missing binary would block.
    IfPresent(PathBuf),
    /// For a file that is checked in. Whoever lacks the binaries is told once.
    OnPath,
    Vendored,
}

impl Launch {
    /// The `hooks` object that holds `entries`.
    pub fn hooks(&self, layout: &Layout, entries: &[Entry]) -> Map<String, Value> {
        let mut hooks = Map::new();
        for of_event in entries.chunk_by(|a, b| a.event == b.event) {
            let groups = of_event.chunk_by(|a, b| a.matcher(layout) == b.matcher(layout));
            let groups = groups.map(|group| {
                let handlers: Value = group.iter().map(|one| self.handler(layout, one)).collect();
                match group[0].matcher(layout) {
                    Some(matcher) => json!({ "matcher": matcher, "hooks": handlers }),
                    None => json!({ "hooks": handlers }),
                }
            });
            hooks.insert(of_event[0].event.to_owned(), groups.collect());
        }
        hooks
    }

    pub fn handler(&self, layout: &Layout, entry: &Entry) -> Value {
        let command = self.command(layout, entry);
        let mut handler = json!({ "type": "command", "command": command });
        // With `args` the host starts no shell. A lone plain word means the same either way.
        if layout.filters && text::shell_word(&command) == command {
            handler["args"] = json!([]);
        }
        if let Some(filter) = entry.filter() {
            handler["if"] = filter.into();
        }
        handler["timeout"] = (TIMEOUT_SECONDS * layout.second).into();
        handler
    }

    fn command(&self, layout: &Layout, entry: &Entry) -> String {
        let (program, arguments) = match &entry.run {
            Run::Alone(name) => (self.word(name), Vec::new()),
            run => (self.word(CHAIN), run.names()),
        };
        let call = [&[program.as_str()], &*arguments].concat().join(" ");
        let found = format!("command -v {program} >/dev/null");
        match (self, &entry.run) {
            (Self::OnPath, Run::Greeting) => {
                format!(
                    "{found} && {call} || {}",
                    notice("hook-gates is not on your PATH", RELEASES)
                )
            }
            (Self::Vendored, Run::Greeting) => {
                let cause = format!(
                    "{VENDOR_FOLDER} is missing or was built for another platform, so you need \
                     an install at user scope"
                );
                format!("{call} 2>/dev/null || {}", notice(&cause, RELEASES))
            }
            // This event is refused by exit code 2, which a shell may give for a foreign binary.
            (Self::Vendored, _) if entry.moment == Moment::TaskCompleted => {
                format!("{program} --version >/dev/null 2>&1 || exit 0; exec {call}")
            }
            (Self::Vendored, _) => format!("{call} 2>/dev/null || true"),
            (Self::OnPath, _) if layout.filters => format!("{found} || exit 0; exec {call}"),
            (Self::IfPresent(_), _) => format!("test -x {program} || exit 0; exec {call}"),
            (Self::From(_), _) if layout.filters => call,
            // Gemini and Copilot take a failing hook for a block.
            (Self::OnPath, _) => format!("{found} && {call} || true"),
            (Self::From(_), _) => format!("{call} || true"),
        }
    }

    /// A binary as one word for the shell.
    fn word(&self, binary: &str) -> String {
        match self {
            Self::From(folder) | Self::IfPresent(folder) => {
                let path = binaries::in_folder(folder, binary);
                // Git Bash eats backslashes.
                text::shell_word(&path.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
            }
            Self::OnPath => binary.to_owned(),
            Self::Vendored => format!("\"$CLAUDE_PROJECT_DIR/{VENDOR_FOLDER}/{binary}\""),
        }
    }
}

/// A command that tells a team-mate why no gate runs, and how to get them.
fn notice(cause: &str, releases: Option<&str>) -> String {
    // It is checked in and goes between quotes, so an address with a password or a quote is left out.
    let is_plain = |address: &&str| {
        !address.is_empty()
            && address.chars().all(|c| c.is_alphanumeric() || ":/._~%+-".contains(c))
    };
    let remedy = match releases.map(|address| address.trim_end_matches('/')).filter(is_plain) {
        Some(address) => format!("curl -fsSL {address}/latest/download/install.sh | sh"),
        None => "dist/install.sh in a checkout of hook-gates".to_owned(),
    };
    let message = format!(
        "[hook-gates] The gates that are set up here are off: {cause}. To get them, run {remedy}"
    );
    format!("echo '{}'", json!({ "systemMessage": message }))
}

#[cfg(test)]
mod tests {
    use super::notice;

    #[test]
    fn the_notice_gives_a_release_address_that_is_fit_to_check_in() {
        let told = notice("x", Some("https://example.com/releases/"));
        assert!(told.contains(" https://example.com/releases/latest/download/install.sh | sh"));
        for unfit in ["", "https://me:secret@example.com", "https://example.com/'"] {
            assert_eq!(notice("x", Some(unfit)), notice("x", None));
        }
    }
}
