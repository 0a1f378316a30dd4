//! Recognises the commands and tool calls that create, edit or merge a pull request.

mod api;

use std::path::PathBuf;

use shared::event::{Call, PullRequestAction as Action, PullRequestTool};
use shared::shell::{self, Argument, Invocation, Unreadable};
use shared::{Context, Event};

/// One change to a pull request.
pub struct Change<'a> {
    pub action: Action,
    /// The branch that a new pull request ships, if the call names one. Without `owner:`.
    pub head: Option<String>,
    /// Where it runs.
    pub directory: PathBuf,
    /// The command as typed, or the tool's name.
    pub text: &'a str,
    /// `None` for an MCP tool.
    pub invocation: Option<&'a Invocation>,
}

/// The changes that the event's call makes. An unreadable command is an error only if its text
/// holds the words of one of `actions`.
pub fn changes<'a>(
    event: &'a Event,
    context: &'a Context,
    actions: &[Action],
) -> Result<Vec<Change<'a>>, &'a Unreadable> {
    let mut found = match event.call() {
        Some(Call::PullRequestTool(tool)) => vec![tool_change(tool, event)],
        Some(Call::Shell(command)) if could_change(&command.text) => match context.script() {
            Ok(script) => script.invocations.iter().filter_map(|gh| change(gh, context)).collect(),
            Err(unreadable) if spells_out(&command.text, actions) => return Err(unreadable),
            Err(_) => Vec::new(),
        },
        _ => Vec::new(),
    };
    found.retain(|change| actions.contains(&change.action));
    Ok(found)
}

const VERBS: &[(&str, Action)] = &[
    ("create", Action::Create),
    ("new", Action::Create),
    ("edit", Action::Edit),
    ("merge", Action::Merge),
];

/// The flags of `gh pr create`, `edit` and `merge` that take a value. `merge` has short flags of
/// its own.
const VALUE_FLAGS: &str = "-R --repo -b --body -F --body-file -t --title --subject -B --base \
    -H --head -a --assignee -l --label --milestone -p --project --reviewer -T --template \
    --recover -A --author-email --match-head-commit --add-assignee --add-label --add-project \
    --add-reviewer --remove-assignee --remove-label --remove-project --remove-reviewer";

/// The action of `gh pr VERB`.
pub fn action_of(verb: &str) -> Option<Action> {
    VERBS.iter().find(|(known, _)| *known == verb).map(|(_, action)| *action)
}

fn could_change(command: &str) -> bool {
    let has = |word| shell::mentions_ending(command, word);
    has("gh") && (has("pr") || has("api"))
}

pub fn tool_change<'a>(tool: &'a PullRequestTool, event: &Event) -> Change<'a> {
    let (head, directory) = (tool.head.as_deref().map(branch), event.cwd.clone());
    Change { action: tool.action, head, directory, text: &tool.name, invocation: None }
}

pub fn change<'a>(gh: &'a Invocation, context: &Context) -> Option<Change<'a>> {
    if gh.program != "gh" {
        return None;
    }
    let (action, head) = subcommand(gh).or_else(|| api::request(gh))?;
    let (head, directory) = (head.map(branch), context.directory_of(gh));
    Some(Change { action, head, directory, text: &gh.text, invocation: Some(gh) })
}

fn subcommand(gh: &Invocation) -> Option<(Action, Option<&str>)> {
    let merges = gh.args.iter().any(|word| word.text == "merge");
    let takes_value = |flag: &str| {
        VALUE_FLAGS.split(' ').any(|known| known == flag) || !merges && matches!(flag, "-m" | "-r")
    };
    let (mut operands, mut head) = (Vec::new(), None);
    for argument in gh.arguments(takes_value) {
        match argument {
            Argument::Flag { name: "--help" | "-h" | "--dry-run", value: None | Some("true") } => {
                return None;
            }
            Argument::Flag { name: "--head" | "-H", value } => head = value,
            Argument::Operand(word) => operands.push(word.text.as_str()),
            _ => {}
        }
    }
    let ["pr", verb, ..] = operands[..] else { return None };
    Some((action_of(verb)?, head))
}

fn branch(head: &str) -> String {
    head.rsplit(':').next().unwrap_or(head).to_owned()
}

/// Whether text that could not be parsed has `gh`, and after it `pr` and a verb or an API write.
fn spells_out(command: &str, actions: &[Action]) -> bool {
    let words = command.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let is_gated = |verb| action_of(verb).is_some_and(|action| actions.contains(&action));
    let (mut previous, mut request) = ("", api::Signs::default());
    words.skip_while(|word| *word != "gh").any(|word| {
        std::mem::replace(&mut previous, word) == "pr" && is_gated(word) || request.add(word)
    })
}
