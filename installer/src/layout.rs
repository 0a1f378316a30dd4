//! Where each host keeps its hooks, and what it calls things there. One row for each host.

use shared::host::Host;

/// When a handler runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Moment {
    BeforeTool,
    AfterTool,
    AfterFailedTool,
    Stop,
    SubagentStop,
    Prompt,
    TaskCompleted,
    Compaction,
    SessionStart,
    Notification,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tool {
    Shell,
    PowerShell,
    Edit,
    Read,
    PullRequest,
    Any,
}

/// How a subagent is defined.
#[derive(Clone, Copy, Debug)]
pub enum AgentFormat {
    /// The form in which ours are written.
    Claude,
    /// Front matter with no more than name and description, in a file with this ending.
    Markdown(&'static str),
    Toml,
}

#[derive(Debug)]
pub struct Layout {
    pub host: Host,
    /// The value of `--host`, and the client's program.
    pub name: &'static str,
    /// The user's folder, under the home.
    pub user_folder: &'static str,
    /// The variable that moves it, and what lies between its value and the folder.
    pub user_folder_variable: (&'static str, &'static str),
    pub project_folder: &'static str,
    /// Within either folder.
    pub settings: &'static str,
    pub local_settings: Option<&'static str>,
    pub allows_comments: bool,
    /// Beside the host's folder, for a host that does not read skills from its own.
    pub skills_folder: Option<&'static str>,
    pub agents: AgentFormat,
    pub events: &'static [(Moment, &'static str)],
    /// The matchers that narrow events other than a tool's.
    pub triggers: &'static [(Moment, &'static str)],
    pub tools: &'static [(Tool, &'static str)],
    /// It honours `if` and `args`, and lets a call through when a handler fails.
    pub filters: bool,
    /// One second, in the unit of `timeout`.
    pub second: u32,
    /// What the user must know or do before any hook runs.
    pub reminder: Option<&'static str>,
    /// The same, for a project's hooks.
    pub project_reminder: &'static str,
}

/// The user names an MCP server, so only the end of a tool's name is known.
const PULL_REQUEST_TOOLS: (Tool, &str) =
    (Tool::PullRequest, ".*(create|update|merge)_pull_request.*");

pub static LAYOUTS: [&Layout; 4] = [&CLAUDE, &CODEX, &GEMINI, &COPILOT];

pub static CLAUDE: Layout = Layout {
    host: Host::Claude,
    name: "claude",
    user_folder: ".claude",
    user_folder_variable: ("CLAUDE_CONFIG_DIR", ""),
    project_folder: ".claude",
    settings: "settings.json",
    local_settings: Some("settings.local.json"),
    allows_comments: false,
    skills_folder: None,
    agents: AgentFormat::Claude,
    events: &[
        (Moment::BeforeTool, "PreToolUse"),
        (Moment::AfterTool, "PostToolUse"),
        (Moment::AfterFailedTool, "PostToolUseFailure"),
        (Moment::Stop, "Stop"),
        (Moment::SubagentStop, "SubagentStop"),
        (Moment::Prompt, "UserPromptSubmit"),
        (Moment::TaskCompleted, "TaskCompleted"),
        (Moment::Compaction, "PreCompact"),
        (Moment::SessionStart, "SessionStart"),
        (Moment::Notification, "Notification"),
    ],
    triggers: &[(Moment::SessionStart, "startup")],
    tools: &[
        // Under `Bash` alone, a Monitor call arrives disguised as a foreground command.
        (Tool::Shell, "Bash|Monitor"),
        (Tool::PowerShell, "PowerShell"),
        (Tool::Edit, "Edit|Write|NotebookEdit"),
        (Tool::Read, "Read"),
        PULL_REQUEST_TOOLS,
    ],
    filters: true,
    second: 1,
    reminder: None,
    project_reminder: "Claude Code loads a project's hooks only when it starts at the root.",
};

static CODEX: Layout = Layout {
    host: Host::Codex,
    name: "codex",
    user_folder: ".codex",
    user_folder_variable: ("CODEX_HOME", ""),
    project_folder: ".codex",
    settings: "hooks.json",
    local_settings: None,
    allows_comments: false,
    skills_folder: Some(".agents"),
    agents: AgentFormat::Toml,
    events: &[
        (Moment::BeforeTool, "PreToolUse"),
        (Moment::AfterTool, "PostToolUse"),
        (Moment::Stop, "Stop"),
        (Moment::SubagentStop, "SubagentStop"),
        (Moment::Prompt, "UserPromptSubmit"),
        (Moment::Compaction, "PreCompact"),
        (Moment::SessionStart, "SessionStart"),
    ],
    triggers: &[(Moment::SessionStart, "startup")],
    tools: &[(Tool::Shell, "Bash"), (Tool::Edit, "apply_patch"), PULL_REQUEST_TOOLS],
    filters: false,
    second: 1,
    reminder: Some(
        "Codex skips a hook that is new, changed or moved until you approve it in /hooks.",
    ),
    project_reminder: "Codex loads a project's hooks only in a folder that you have trusted.",
};

static GEMINI: Layout = Layout {
    host: Host::Gemini,
    name: "gemini",
    user_folder: ".gemini",
    user_folder_variable: ("GEMINI_CLI_HOME", ".gemini"),
    project_folder: ".gemini",
    settings: "settings.json",
    local_settings: None,
    allows_comments: true,
    skills_folder: None,
    agents: AgentFormat::Markdown("md"),
    events: &[
        (Moment::BeforeTool, "BeforeTool"),
        (Moment::AfterTool, "AfterTool"),
        (Moment::Stop, "AfterAgent"),
        (Moment::Prompt, "BeforeAgent"),
        (Moment::Compaction, "PreCompress"),
        (Moment::SessionStart, "SessionStart"),
        (Moment::Notification, "Notification"),
    ],
    // Gemini announces an "auto" compression before every request, whether or not one follows.
    triggers: &[(Moment::SessionStart, "startup"), (Moment::Compaction, "manual")],
    tools: &[
        (Tool::Shell, "run_shell_command"),
        (Tool::Edit, "replace|write_file"),
        (Tool::Read, "read_file"),
        PULL_REQUEST_TOOLS,
    ],
    filters: false,
    second: 1000,
    reminder: None,
    project_reminder: "Gemini CLI loads a project's hooks only when it starts at the root of a \
        folder that you have trusted.",
};

static COPILOT: Layout = Layout {
    host: Host::Copilot,
    name: "copilot",
    user_folder: ".copilot",
    user_folder_variable: ("COPILOT_HOME", ""),
    project_folder: ".github",
    settings: "hooks/hook-gates.json",
    local_settings: None,
    allows_comments: false,
    skills_folder: None,
    agents: AgentFormat::Markdown("agent.md"),
    events: &[
        (Moment::BeforeTool, "PreToolUse"),
        (Moment::AfterTool, "PostToolUse"),
        (Moment::Stop, "Stop"),
        (Moment::SubagentStop, "Stop"),
        (Moment::Prompt, "UserPromptSubmit"),
        (Moment::Compaction, "PreCompact"),
        (Moment::SessionStart, "SessionStart"),
    ],
    triggers: &[],
    tools: &[
        (Tool::Shell, "Bash"),
        (Tool::Edit, "Edit|Write"),
        (Tool::Read, "Read"),
        PULL_REQUEST_TOOLS,
    ],
    filters: false,
    second: 1,
    reminder: None,
    project_reminder: "Copilot CLI loads a project's hooks only in a folder that you have trusted.",
};

impl Layout {
    pub fn named(name: &str) -> Option<&'static Self> {
        LAYOUTS.into_iter().find(|layout| layout.name == name)
    }

    pub fn event(&self, moment: Moment) -> Option<&'static str> {
        look_up(self.events, moment)
    }

    pub fn trigger(&self, moment: Moment) -> Option<&'static str> {
        look_up(self.triggers, moment)
    }

    pub fn tool(&self, tool: Tool) -> Option<&'static str> {
        look_up(self.tools, tool)
    }
}

impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        self.host == other.host
    }
}

fn look_up<K: PartialEq>(table: &[(K, &'static str)], key: K) -> Option<&'static str> {
    table.iter().find(|(known, _)| *known == key).map(|(_, name)| *name)
}
