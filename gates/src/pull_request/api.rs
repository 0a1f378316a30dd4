//! The same changes, made through `gh api`.

use shared::event::PullRequestAction as Action;
use shared::json::Object;
use shared::shell::{Argument, Invocation};

const VALUE_FLAGS: &str = "-X --method -f --raw-field -F --field -H --header -q --jq -t \
    --template -p --preview --input --hostname --cache -R --repo";

const MUTATIONS: &[(&str, Action)] = &[
    ("createPullRequest", Action::Create),
    ("updatePullRequest", Action::Edit),
    ("mergePullRequest", Action::Merge),
    ("enablePullRequestAutoMerge", Action::Merge),
    ("enqueuePullRequest", Action::Merge),
];

/// The change that `gh` asks for, and the head branch if it names one.
pub fn request(gh: &Invocation) -> Option<(Action, Option<&str>)> {
    let (mut operands, mut fields, mut method, mut has_body) =
        (Vec::new(), Vec::new(), None, false);
    for argument in gh.arguments(|flag| VALUE_FLAGS.split(' ').any(|known| known == flag)) {
        match argument {
            Argument::Flag { name: "--help" | "-h", .. } => return None,
            Argument::Flag { name: "-X" | "--method", value } => method = value,
            Argument::Flag { name: "-f" | "-F" | "--field" | "--raw-field", value } => {
                fields.extend(value.map(|field| field.split_once('=').unwrap_or((field, ""))));
            }
            Argument::Flag { name: "--input", .. } => has_body = true,
            Argument::Operand(word) => operands.push(word.text.as_str()),
            _ => {}
        }
    }
    let ["api", endpoint, ..] = operands[..] else { return None };
    let field = |key| fields.iter().find(|(name, _)| *name == key).map(|(_, value)| *value);
    let path = endpoint.split('?').next()?.trim_end_matches('/');
    let action = if path.rsplit('/').next() == Some("graphql") {
        [field("query"), gh.input.as_deref()].into_iter().flatten().find_map(mutation)?
    } else {
        // Any field turns gh's default method from GET to POST.
        let implied = if has_body || !fields.is_empty() { "POST" } else { "GET" };
        rest_action(&method.unwrap_or(implied).to_ascii_uppercase(), path)?
    };
    Some((action, field("head").or_else(|| field("headRefName"))))
}

fn rest_action(method: &str, path: &str) -> Option<Action> {
    let backwards: Vec<_> = path.rsplit('/').take(3).collect();
    match (method, &backwards[..]) {
        ("POST", ["pulls", ..]) => Some(Action::Create),
        // GitHub takes POST for PATCH.
        ("PATCH" | "POST", [number, "pulls", ..]) if is_number(number) => Some(Action::Edit),
        ("PUT", ["merge", _, "pulls"]) => Some(Action::Merge),
        _ => None,
    }
}

/// A number, or an expansion or placeholder that stands for one.
fn is_number(segment: &str) -> bool {
    !segment.starts_with(|first: char| first.is_ascii_lowercase())
}

/// The first mutation that `query` calls. A name within a string, as in a comment's body, is text.
fn mutation(query: &str) -> Option<Action> {
    let request = Object::parse(query).ok().and_then(|body| body.text("query"));
    let unescaped = request.as_deref().unwrap_or(query).replace("\\\"", "");
    let code: String = unescaped.split('"').step_by(2).collect();
    let (_, body) = code.split_once("mutation")?;
    let (_, selection) = body.split_once('{')?;
    let mut names = selection.split(|c: char| !c.is_ascii_alphanumeric());
    names.find_map(action_of_mutation)
}

fn action_of_mutation(name: &str) -> Option<Action> {
    MUTATIONS.iter().find(|(known, _)| *known == name).map(|(_, action)| *action)
}

/// What the words of an unreadable command have shown so far.
#[derive(Default)]
pub struct Signs {
    api: bool,
    pulls: bool,
    writes: bool,
    mutation: bool,
}

impl Signs {
    /// Takes in a word, and says whether they now spell an API write to a pull request.
    pub fn add(&mut self, word: &str) -> bool {
        let is = |wanted: &str| word.eq_ignore_ascii_case(wanted);
        self.api |= is("api");
        self.pulls |= is("pulls");
        self.writes |= is("POST") || is("PATCH") || is("PUT");
        self.mutation |= action_of_mutation(word).is_some();
        self.api && (self.pulls && self.writes || self.mutation)
    }
}
