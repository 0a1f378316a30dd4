//! What is measured, against what, and to which target.

mod commands;
mod events;
mod history;
mod tools;

use std::path::{Path, PathBuf};
use std::time::Duration;

use hook_gates_tests::{Sandbox, Value, json};

use crate::inputs;
use crate::job::{Figures, Job};

pub const EMPTY: &str = "empty program";

/// Gives nothing when the case needs something that this run lacks.
type Measure = Box<dyn Fn(&Workload) -> Option<Figures>>;

pub struct Case {
    pub name: String,
    pub baseline: &'static str,
    pub max_ratio: Option<f64>,
    pub max_mib: Option<u64>,
    /// Whether the case has a size to multiply.
    pub scales: bool,
    pub measure: Measure,
}

#[derive(Clone, Copy)]
pub struct Workload<'a> {
    /// The inputs of shell tool calls.
    pub commands: &'a [Value],
    pub empty: &'a Path,
    pub peer: &'a Option<PathBuf>,
    pub budget: Duration,
    pub small: bool,
    /// How many times the usual size the case's input is.
    pub scale: usize,
}

pub fn all() -> Vec<Case> {
    let mut cases = commands::cases();
    cases.extend(events::cases());
    cases.extend(history::cases());
    cases.extend(tools::cases());
    #[cfg(target_os = "linux")]
    cases.push(
        Case::custom("client/five-gates", "one empty hook", crate::felt::measure)
            .within(2.0)
            .unscaled(),
    );
    cases
}

impl Case {
    /// A job against the empty program.
    fn new(name: impl Into<String>, job: impl Fn(&Workload, &Sandbox) -> Job + 'static) -> Self {
        Self::versus(name, EMPTY, move |load, sandbox| {
            [job(load, sandbox), Job::at(sandbox, load.empty)]
        })
    }

    /// A job against a baseline of its own.
    fn versus(
        name: impl Into<String>,
        baseline: &'static str,
        jobs: impl Fn(&Workload, &Sandbox) -> [Job; 2] + 'static,
    ) -> Self {
        Self::custom(name, baseline, move |load| {
            let [job, baseline] = jobs(load, &Sandbox::new());
            Some(job.against(&baseline, load.budget))
        })
    }

    fn custom(
        name: impl Into<String>,
        baseline: &'static str,
        measure: impl Fn(&Workload) -> Option<Figures> + 'static,
    ) -> Self {
        let measure = Box::new(measure);
        Self { name: name.into(), baseline, max_ratio: None, max_mib: None, scales: true, measure }
    }

    fn within(self, ratio: f64) -> Self {
        Self { max_ratio: Some(ratio), ..self }
    }

    fn under_mib(self, mib: u64) -> Self {
        Self { max_mib: Some(mib), ..self }
    }

    fn unscaled(self) -> Self {
        Self { scales: false, ..self }
    }
}

impl Workload<'_> {
    /// A large input's size, given its usual one.
    fn size(&self, usual: usize) -> usize {
        usual * self.scale / if self.small { 100 } else { 1 }
    }

    /// The payload before a script that ends in `command`.
    fn before(&self, sandbox: &Sandbox, command: &str) -> Value {
        let input = json!({ "command": inputs::script_ending_in(command, self.scale) });
        before_tool(sandbox, "Bash", &input)
    }

    /// The payload after that script, whose output ends in `last_line`.
    fn after(&self, sandbox: &Sandbox, command: &str, last_line: &str) -> Value {
        let stdout = " M src/net/client.rs\n".repeat(50 * self.scale) + last_line;
        let mut payload = self.before(sandbox, command);
        payload["hook_event_name"] = json!("PostToolUse");
        payload["tool_response"] = json!({ "stdout": stdout, "stderr": "", "interrupted": false });
        payload
    }
}

fn before_tool(sandbox: &Sandbox, tool: &str, input: &Value) -> Value {
    sandbox.payload(
        "PreToolUse",
        json!({ "tool_name": tool, "tool_input": input, "tool_use_id": "toolu_1" }),
    )
}

/// A stop on `message`. Each round has a prompt of its own, or the loop guard would pass it.
fn stops(sandbox: &Sandbox, message: &str) -> impl Fn(usize) -> String + use<> {
    let fields = json!({ "last_assistant_message": message, "stop_hook_active": false, "background_tasks": [] });
    let payload = sandbox.payload("Stop", fields);
    move |round| {
        let mut payload = payload.clone();
        payload["prompt_id"] = json!(format!("prompt-{round}"));
        payload.to_string()
    }
}
