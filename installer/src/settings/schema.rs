//! What Claude Code demands of a settings file, as measured on 2.1.358. It checks more keys than
//! these, which are the ones that people edit by hand.

use Shape::{Flag, FlagOr, List, MapOf, Number, OneOf, Positive, Table, Text, Texts, Url, Whole};

#[derive(Clone, Copy)]
pub enum Shape {
    Text,
    Url,
    Flag,
    FlagOr(&'static Shape),
    Number,
    Positive,
    Whole {
        least: u8,
    },
    List,
    Texts,
    OneOf(&'static [&'static str]),
    /// An object, with the shapes of the keys that it may have.
    Table(&'static [(&'static str, Shape)]),
    MapOf(&'static Shape),
}

pub const SETTINGS: Shape = Table(&[
    ("$schema", Text),
    ("agent", Text),
    ("allowManagedHooksOnly", Flag),
    ("alwaysThinkingEnabled", Flag),
    ("apiKeyHelper", Text),
    ("attribution", FlagOr(&Table(&[("commit", Text), ("pr", Text)]))),
    ("autoCompactEnabled", Flag),
    ("autoMemoryEnabled", Flag),
    ("autoUpdatesChannel", Text),
    ("availableModels", Texts),
    ("awsAuthRefresh", Text),
    ("awsCredentialExport", Text),
    ("claudeMdExcludes", Texts),
    ("cleanupPeriodDays", Whole { least: 1 }),
    ("companyAnnouncements", Texts),
    ("disableAllHooks", Flag),
    ("disabledMcpjsonServers", Texts),
    ("enableAllProjectMcpServers", Flag),
    ("enabledMcpjsonServers", Texts),
    ("enabledPlugins", MapOf(&FlagOr(&Texts))),
    ("env", Table(&[])),
    ("fastMode", Flag),
    ("feedbackSurveyRate", Number),
    ("fileSuggestion", COMMAND),
    ("includeCoAuthoredBy", Flag),
    ("includeGitInstructions", Flag),
    ("language", Text),
    ("minimumVersion", Text),
    ("model", Text),
    ("otelHeadersHelper", Text),
    ("outputStyle", Text),
    ("permissions", PERMISSIONS),
    ("plansDirectory", Text),
    ("prefersReducedMotion", Flag),
    ("promptSuggestionEnabled", Flag),
    ("respectGitignore", Flag),
    ("sandbox", SANDBOX),
    ("showThinkingSummaries", Flag),
    ("showTurnDuration", Flag),
    ("spinnerTipsEnabled", Flag),
    ("spinnerVerbs", Table(&[])),
    ("statusLine", COMMAND),
    ("syntaxHighlightingDisabled", Flag),
    ("verbose", Flag),
    ("voiceEnabled", Flag),
    ("worktree", Table(&[])),
]);

const COMMAND: Shape = Table(&[("type", Text), ("command", Text)]);

/// A bad rule is skipped by itself.
const PERMISSIONS: Shape = Table(&[
    ("additionalDirectories", Texts),
    ("allow", List),
    ("ask", List),
    ("defaultMode", Text),
    ("deny", List),
]);

const SANDBOX: Shape = Table(&[
    ("allowUnsandboxedCommands", Flag),
    ("autoAllowBashIfSandboxed", Flag),
    ("enabled", Flag),
    ("excludedCommands", Texts),
    ("filesystem", Table(&[("allowWrite", Texts), ("denyRead", Texts), ("denyWrite", Texts)])),
    ("network", Table(&[("allowedDomains", Texts)])),
]);

/// A later client may know more values, so these are reported, but no file is refused for them.
pub const CHOICES: Shape = Table(&[
    ("autoUpdatesChannel", OneOf(&["latest", "stable", "rc"])),
    ("defaultShell", SHELL),
    (
        "permissions",
        Table(&[("defaultMode", MODE), ("disableBypassPermissionsMode", OneOf(&["disable"]))]),
    ),
    ("spinnerVerbs", Table(&[("mode", OneOf(&["append", "replace"]))])),
    ("statusLine", Table(&[("type", OneOf(&["command"]))])),
    ("tui", OneOf(&["default", "fullscreen"])),
]);

const MODE: Shape =
    OneOf(&["acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"]);
const SHELL: Shape = OneOf(&["bash", "powershell"]);

/// The objects at the top level that need a `type` and a `command`.
pub const COMMANDS: [&str; 2] = ["statusLine", "fileSuggestion"];

/// Under the other events, a bad handler is skipped by itself.
pub const STRICT_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];

pub const GROUP: Shape = Table(&[("matcher", Text), ("hooks", List)]);

pub const HANDLER: Shape = Table(&[
    ("type", OneOf(&["command", "prompt", "agent", "http", "mcp_tool"])),
    ("command", Text),
    ("prompt", Text),
    ("url", Url),
    ("args", Texts),
    ("if", Text),
    ("timeout", Positive),
    ("statusMessage", Text),
    ("async", Flag),
    ("asyncRewake", Flag),
    ("once", Flag),
    ("shell", SHELL),
    ("onFailure", OneOf(&["block", "continue"])),
]);

/// Codex 0.177.4 drops the whole file for a bad handler under any event.
pub const CODEX_HANDLER: Shape = Table(&[
    ("type", OneOf(&["command", "prompt", "agent", "mcp_tool"])),
    ("command", Text),
    ("timeout", Whole { least: 0 }),
    ("async", Flag),
]);

/// The keys that a handler of this type needs.
pub fn needed_keys(kind: Option<&str>) -> &'static [&'static str] {
    match kind {
        Some("command") => &["command"],
        Some("prompt" | "agent") => &["prompt"],
        Some("http") => &["url"],
        Some("mcp_tool") => &["server", "tool"],
        _ => &["type"],
    }
}
