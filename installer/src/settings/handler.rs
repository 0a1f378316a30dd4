//! A handler found in a file, and whether it is ours. Hosts drop unknown keys when they rewrite a
//! file, so only the command can tell.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde_json::Value;
use shared::shell::{self, Dialect, Invocation};

use super::{Place, Tree, line_at, validate};
use crate::launch::VENDOR_FOLDER;
use crate::programs::{self, CHAIN};

/// What may stand around our program in a command that is still wholly ours.
const GUARDS: [&str; 10] =
    ["command", "which", "type", "exec", "test", "[", "exit", "true", ":", "echo"];

#[derive(Debug)]
pub struct Handler {
    pub event: String,
    pub matcher: Option<String>,
    pub position: (usize, usize),
    pub line: usize,
    pub content: Value,
    pub call: Option<Call>,
    /// Why Claude Code would skip it.
    pub flaw: Option<String>,
}

/// The start of one of our programs.
#[derive(Debug, PartialEq)]
pub struct Call {
    /// As it is written, without quotes: a bare name or a path, perhaps with variables.
    pub path: String,
    pub binary: &'static str,
    /// The hook programs that it runs. A chain may name some that this version lacks.
    pub names: Vec<String>,
}

impl Handler {
    pub(super) fn new(tree: &Tree, place: &Place, node: &ast::Value) -> Self {
        let content = node.clone().into();
        Self {
            event: place.event.to_owned(),
            matcher: place.group.get_string("matcher").map(|text| text.value.to_string()),
            position: place.position,
            line: line_at(tree.text.as_bytes(), node.start()),
            call: Call::of(&content),
            flaw: validate::handler(node).err().map(|flaw| flaw.cause),
            content,
        }
    }

    pub fn command(&self) -> &str {
        self.content["command"].as_str().unwrap_or_default()
    }

    pub fn has_args(&self) -> bool {
        self.content["args"].is_array()
    }
}

impl Call {
    pub fn of(handler: &Value) -> Option<Self> {
        let command = handler["command"].as_str()?;
        if let Some(args) = handler["args"].as_array() {
            return Self::new(command, args.iter().filter_map(Value::as_str));
        }
        // A Windows path without quotes, which a POSIX shell would mangle.
        if command.chars().all(|c| c.is_alphanumeric() || r":\._-".contains(c)) {
            return Self::new(command, [].into_iter());
        }
        let script = shell::read(command, Dialect::Posix, &[]).ok()?;
        let is_guard = |name: &String| GUARDS.contains(&name.as_str());
        let others = script.invocations.iter().filter(|found| !is_guard(&found.program));
        let calls = others.map(|found| {
            let is_plain = found.variables.is_empty() && found.wrappers.iter().all(is_guard);
            Self::invoked(found).filter(|_| is_plain)
        });
        let mut calls: Vec<_> = calls.collect::<Option<_>>()?;
        let last = calls.pop()?;
        calls.iter().all(|call| call.binary == last.binary).then_some(last)
    }

    fn invoked(invocation: &Invocation) -> Option<Self> {
        let words = shlex::split(&invocation.text)?;
        let path = words.iter().find(|word| !GUARDS.contains(&word.as_str()))?;
        Self::new(path, invocation.args.iter().map(|word| word.text.as_str()))
    }

    fn new<'a>(path: &str, args: impl Iterator<Item = &'a str>) -> Option<Self> {
        let file = path.rsplit(['/', '\\']).next()?;
        let (binary, names) = match file.strip_suffix(".exe").unwrap_or(file) {
            CHAIN => (CHAIN, args.map(str::to_owned).collect()),
            name => (programs::named(name)?.name, vec![name.to_owned()]),
        };
        Some(Self { path: path.to_owned(), binary, names })
    }

    pub fn is_vendored(&self) -> bool {
        self.path.contains("CLAUDE_PROJECT_DIR") && self.path.contains(VENDOR_FOLDER)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn names(command: &str) -> Option<Vec<String>> {
        Some(Call::of(&json!({ "command": command }))?.names)
    }

    #[test]
    fn our_commands_are_known_at_any_path_and_behind_any_guard() {
        for command in [
            "pr-guidance-gate",
            "/opt/old/pr-guidance-gate || true",
            "'/my tools/gate-chain' pr-guidance-gate",
            r"C:\tools\pr-guidance-gate.exe",
            "~/bin/pr-guidance-gate.exe",
            r#""C:\Program Files\pr-guidance-gate.exe""#,
            r#""$CLAUDE_PROJECT_DIR"/tools/pr-guidance-gate 2>/dev/null"#,
            "command -v pr-guidance-gate >/dev/null || exit 0; exec pr-guidance-gate",
            "[ -x /x/pr-guidance-gate ] && /x/pr-guidance-gate",
        ] {
            assert_eq!(names(command).expect(command), ["pr-guidance-gate"], "{command}");
        }
        let exec_form = json!({ "command": "/my tools/gate-chain", "args": ["pr-guidance-gate"] });
        assert_eq!(Call::of(&exec_form).unwrap().names, ["pr-guidance-gate"]);
    }

    #[test]
    fn a_command_that_does_more_or_only_sounds_alike_is_the_users() {
        for command in [
            "bash hooks/pr-guidance-gate.sh",
            "my-pr-guidance-gate",
            "pr-guidance-gate/run",
            "echo pr-guidance-gate",
            "log-hook pr-guidance-gate",
            "tee /tmp/log | pr-guidance-gate",
            "pr-guidance-gate && notify-send done",
            "XDG_CONFIG_HOME=/x pr-guidance-gate",
            "timeout 3 pr-guidance-gate",
        ] {
            assert_eq!(names(command), None, "{command}");
        }
    }
}
