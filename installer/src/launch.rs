//! How an entry starts its binary. Everything is in `command`, because hosts that borrow Claude
//! Code's files drop `args`.

use std::path::{MAIN_SEPARATOR, PathBuf};

use serde_json::{Map, Value, json};
use shared::text;

use crate::entries::{Entry, Run};
use crate::layout::{Layout, Moment};
use crate::programs::CHAIN;

/// Where `--vendor` puts the binaries, under the root of the project.
pub const VENDOR_FOLDER: &str = ".claude/hook-gates";

/// Room for checking a pass in a large repository on a cold disk.
const TIMEOUT_SECONDS: u32 = 30;

const NOT_INSTALLED: &str = "[hook-gates] The checks that are set up here are off, because \
    hook-gates is not on your PATH. To install it, run dist/install.sh in a checkout of \
    hook-gates, or the install.sh of a release.";
const OTHER_PLATFORM: &str = "[hook-gates] The binaries in .claude/hook-gates are missing or were \
    built for another platform, so the checks of this project are off. To have them, run \
    dist/install.sh in a checkout of hook-gates, and choose the user scope.";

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
        let tell = |notice| format!("echo '{}'", json!({ "systemMessage": notice }));
        match (self, &entry.run) {
            (Self::OnPath, Run::Greeting) => {
                format!("{found} && {call} || {}", tell(NOT_INSTALLED))
            }
            (Self::Vendored, Run::Greeting) => {
                format!("{call} 2>/dev/null || {}", tell(OTHER_PLATFORM))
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
                let path = crate::binaries::in_folder(folder, binary);
                // Git Bash eats backslashes.
                text::shell_word(&path.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
            }
            Self::OnPath => binary.to_owned(),
            Self::Vendored => format!("\"$CLAUDE_PROJECT_DIR/{VENDOR_FOLDER}/{binary}\""),
        }
    }
}
