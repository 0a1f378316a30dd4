//! From the programs' descriptions to the handlers that a host needs: no call that a gate would
//! block is skipped, and few processes start.

use std::collections::BTreeSet;

use shared::gate::{Commands, Description, Hook};

use crate::layout::{Layout, Moment, Tool};
use crate::programs::Programs;

/// `if` does not look into a quoted heredoc, but the shell that is fed one has this in its name.
const ANY_SHELL: &str = "sh";

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub moment: Moment,
    pub event: &'static str,
    pub tools: BTreeSet<Tool>,
    /// Only commands that hold this word start it.
    pub word: Option<&'static str>,
    pub run: Run,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Run {
    Alone(&'static str),
    Chain(Programs),
    /// At the start of a session: says if the binaries are missing, or too old for the project.
    Greeting,
}

pub fn of(layout: &Layout, programs: &Programs) -> Vec<Entry> {
    let mut list = List { layout, entries: Vec::new() };
    for program in programs.iter() {
        for &hook in program.hooks {
            list.register(program, hook);
        }
    }
    if !programs.is_empty() {
        list.add(Moment::SessionStart, None, None, Run::Greeting);
    }
    let is_chain = |entry: &Entry| matches!(entry.run, Run::Chain(_));
    list.entries.sort_by_key(|entry| (entry.moment, entry.tools.first().copied(), is_chain(entry)));
    list.entries
}

struct List<'a> {
    layout: &'a Layout,
    entries: Vec<Entry>,
}

impl List<'_> {
    fn register(&mut self, program: &'static Description, hook: Hook) {
        let (moment, tool, word) = place(hook);
        let alone = || Run::Alone(program.name);
        let chain = || Run::Chain([program].into_iter().collect());
        let is_gate = hook_gates::gate(program.name).is_some();
        match tool {
            // A host without `if` would start every gate on every call, and show one reason.
            _ if is_gate && !self.layout.filters => self.add(moment, tool, None, chain()),
            // Of two reasons the host shows one, and a gate on these tools gives its own only once.
            Some(Tool::PullRequest) if is_gate => self.add(moment, tool, None, chain()),
            Some(Tool::Shell) if is_gate => {
                self.add(moment, tool, word, alone());
                // Not afterwards, where `git push && gh pr create` would get its instruction twice.
                if word.is_some() && moment == Moment::BeforeTool {
                    self.add(moment, tool, Some(ANY_SHELL), chain());
                }
                // An `if` on this tool makes the host start PowerShell to parse the command.
                self.add(moment, Some(Tool::PowerShell), None, chain());
            }
            _ => self.add(moment, tool, None, alone()),
        }
        if hook == Hook::AfterAnyTool && !is_gate {
            self.add(Moment::AfterFailedTool, tool, None, alone());
        }
    }

    /// Adds an entry, or widens one that is there. What the host does not have is left out.
    fn add(&mut self, moment: Moment, tool: Option<Tool>, word: Option<&'static str>, run: Run) {
        let Some(event) = self.layout.event(moment) else { return };
        if tool.is_some_and(|tool| tool != Tool::Any && self.layout.tool(tool).is_none()) {
            return;
        }
        let tools = BTreeSet::from_iter(tool);
        let fits = |entry: &&mut Entry| {
            (entry.event, entry.word) == (event, word)
                && (entry.tools == tools || !self.layout.filters)
        };
        for entry in self.entries.iter_mut().filter(fits) {
            match (&mut entry.run, &run) {
                (Run::Chain(gates), Run::Chain(more)) => *gates = gates.with(more),
                (known, _) if *known == run => {}
                _ => continue,
            }
            return entry.tools.extend(tools);
        }
        self.entries.push(Entry { moment, event, tools, word, run });
    }
}

fn place(hook: Hook) -> (Moment, Option<Tool>, Option<&'static str>) {
    use Moment::{AfterTool, BeforeTool};
    let word = |commands| match commands {
        Commands::Mentioning(word) => Some(word),
        Commands::Any => None,
    };
    match hook {
        Hook::BeforeCommand(commands) => (BeforeTool, Some(Tool::Shell), word(commands)),
        Hook::AfterCommand(commands) => (AfterTool, Some(Tool::Shell), word(commands)),
        Hook::BeforeEdit => (BeforeTool, Some(Tool::Edit), None),
        Hook::AfterEdit => (AfterTool, Some(Tool::Edit), None),
        Hook::AfterRead => (AfterTool, Some(Tool::Read), None),
        Hook::BeforePullRequestTool => (BeforeTool, Some(Tool::PullRequest), None),
        Hook::AfterPullRequestTool => (AfterTool, Some(Tool::PullRequest), None),
        Hook::BeforeAnyTool => (BeforeTool, Some(Tool::Any), None),
        Hook::AfterAnyTool => (AfterTool, Some(Tool::Any), None),
        Hook::Stop => (Moment::Stop, None, None),
        Hook::SubagentStop => (Moment::SubagentStop, None, None),
        Hook::Prompt => (Moment::Prompt, None, None),
        Hook::TaskCompleted => (Moment::TaskCompleted, None, None),
        Hook::Compaction => (Moment::Compaction, None, None),
        Hook::SessionStart => (Moment::SessionStart, None, None),
        Hook::Notification => (Moment::Notification, None, None),
    }
}

impl Entry {
    pub fn serves(&self, hook: Hook) -> bool {
        let (moment, tool, _) = place(hook);
        let is_shell = tool == Some(Tool::Shell) && self.tools.contains(&Tool::PowerShell);
        moment == self.moment && (is_shell || tool.is_none_or(|tool| self.tools.contains(&tool)))
    }

    pub fn matcher(&self, layout: &Layout) -> Option<String> {
        if self.moment == Moment::SessionStart && self.run != Run::Greeting {
            return None;
        }
        if self.tools.is_empty() {
            return layout.trigger(self.moment).map(str::to_owned);
        }
        let names: Option<Vec<_>> = self.tools.iter().map(|&tool| layout.tool(tool)).collect();
        Some(names?.join("|"))
    }

    /// The value of `if`. Only a pattern with a star at each end sees `/usr/bin/gh` and `bash -c`.
    pub fn filter(&self) -> Option<String> {
        self.word.map(|word| format!("Bash(*{word}*)"))
    }
}

impl Run {
    /// The gates, or the audit hook, that it runs.
    pub fn names(&self) -> Vec<&'static str> {
        match self {
            Self::Alone(name) => vec![name],
            Self::Chain(gates) => gates.names(),
            Self::Greeting => Vec::new(),
        }
    }
}
