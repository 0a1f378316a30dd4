//! Follows a command line from its start, to tell what each of its commands will act on.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use shared::event::{Call, PullRequestAction};
use shared::shell::{Invocation, Word};
use shared::{Context, Event, Fault};

use super::checkout::Checkout;
use super::whereabouts::{Locator, Whereabouts};
use super::words::Words;
use super::{Content, Target, memo, push};
use crate::pull_request::{self, Change};

/// One command of a line, or a tool call on a pull request.
pub struct Deed<'a> {
    pub position: usize,
    /// The command as typed, or the tool's name.
    pub text: &'a str,
    pub invocation: Option<&'a Invocation>,
    pub pull_request: Option<Change<'a>>,
}

impl Deed<'_> {
    pub fn creates_pull_request(&self) -> bool {
        self.pull_request.as_ref().is_some_and(|change| change.action == PullRequestAction::Create)
    }
}

pub struct Line<'a> {
    event: &'a Event,
    context: &'a Context<'a>,
    invocations: &'a [Invocation],
    locator: Locator<'a>,
    /// How many invocations `checkouts` has taken in.
    replayed: usize,
    checkouts: BTreeMap<PathBuf, Checkout>,
}

impl<'a> Line<'a> {
    /// An unreadable command is an empty line.
    pub fn new(event: &'a Event, context: &'a Context<'a>) -> Self {
        let invocations = context.script().map_or(&[][..], |script| &script.invocations);
        Self::of(invocations, event, context)
    }

    pub fn of(invocations: &'a [Invocation], event: &'a Event, context: &'a Context<'a>) -> Self {
        let locator = Locator::new(invocations, memo::start(event, context));
        Self { event, context, invocations, locator, replayed: 0, checkouts: BTreeMap::new() }
    }

    pub fn deeds(&self) -> impl Iterator<Item = Deed<'a>> + use<'a> {
        let (event, context) = (self.event, self.context);
        let tool = match event.call() {
            Some(Call::PullRequestTool(tool)) => {
                let pull_request = Some(pull_request::tool_change(tool, event));
                Some(Deed { position: 0, text: &tool.name, invocation: None, pull_request })
            }
            _ => None,
        };
        let commands = self.invocations.iter().enumerate().map(move |(position, invocation)| {
            let pull_request = pull_request::change(invocation, context);
            Deed { position, text: &invocation.text, invocation: Some(invocation), pull_request }
        });
        tool.into_iter().chain(commands)
    }

    /// A folder of the repository that `deed` acts on.
    pub fn folder(&self, deed: &Deed) -> PathBuf {
        self.locator.find(deed.position).folder
    }

    /// A push can have several targets. Ask for deeds in their order.
    pub fn targets(&mut self, deed: &Deed) -> Result<Vec<Target>, Fault> {
        let Whereabouts { folder, made_by } = self.locator.find(deed.position);
        if let Some(maker) = made_by {
            return Ok(vec![yet_to_be_made(maker, self.checkout(&folder)?)]);
        }
        while self.replayed < deed.position {
            self.replay(self.replayed)?;
            self.replayed += 1;
        }
        let checkout = self.checkout(&folder)?;
        let git = deed.invocation.filter(|invocation| invocation.program == "git").map(Words::of);
        match (&deed.pull_request, git) {
            (Some(change), _) => Ok(vec![pull_request(change, checkout)?]),
            (_, Some(words)) if words.subcommand() == "push" => {
                let target = |push::Update { source, branch }| match source {
                    Some(source) => checkout.shipping(&source, branch),
                    None => Ok(Target { branch, ..checkout.now.with(Content::Nothing) }),
                };
                push::updates(&words, checkout)?.into_iter().map(target).collect()
            }
            (_, Some(words)) if words.subcommand() == "merge" && words.operands.len() > 1 => {
                words.rest().map(|name| checkout.shipping(name, checkout.branch.clone())).collect()
            }
            _ => Ok(vec![checkout.files()]),
        }
    }

    fn replay(&mut self, position: usize) -> Result<(), Fault> {
        let invocation = &self.invocations[position];
        if !["git", "gh"].contains(&&*invocation.program) || invocation.remote {
            return Ok(());
        }
        let Whereabouts { folder, made_by: None } = self.locator.find(position) else {
            return Ok(());
        };
        let checkout = self.checkout(&folder)?;
        let words = Words::of(invocation);
        checkout.replay(invocation, &words, &folder);
        // `git push origin HEAD:new` gives a later `--head new` its meaning.
        if words.subcommand() == "push" && words.rest().any(|word| word.text.contains(':')) {
            for update in push::updates(&words, checkout)? {
                if let (Some(branch), Some(source)) = (&update.branch, &update.source) {
                    checkout.note_pushed(branch, source);
                }
            }
        }
        Ok(())
    }

    fn checkout(&mut self, folder: &Path) -> Result<&mut Checkout, Fault> {
        let tree = self.context.work_tree_at(folder);
        Ok(match self.checkouts.entry(tree.root.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Checkout::new(Target::work_tree(tree)?)),
        })
    }
}

fn pull_request(change: &Change, checkout: &Checkout) -> Result<Target, Fault> {
    let current = || checkout.shipping(&Word::literal("HEAD"), checkout.branch.clone());
    let named = match change.action {
        PullRequestAction::Create => change.head.clone(),
        // `gh pr merge BRANCH`. A number says nothing about the branch.
        _ => {
            change.invocation.and_then(|gh| Words::of(gh).operand(2)).map(|word| word.text.clone())
        }
    };
    let Some(name) = named.filter(|name| !name.contains(['$', '`'])) else { return current() };
    let repo = checkout.now.repo.as_ref();
    let remote = || repo.and_then(|repo| repo.remote_branch(&name));
    let is_number = name.parse::<u64>().is_ok() && change.action != PullRequestAction::Create;
    match Some(name.clone()).filter(|name| checkout.knows(name)).or_else(remote) {
        Some(revision) if !is_number => checkout.shipping(&Word::literal(revision), Some(name)),
        _ if change.action != PullRequestAction::Create => current(),
        // A server's tools make their branches from the files here, and git never sees them.
        _ if change.invocation.is_none() => Ok(Target { branch: Some(name), ..checkout.files() }),
        _ => {
            Ok(Target { branch: Some(name.clone()), ..checkout.now.with(Content::Revision(name)) })
        }
    }
}

/// What can be said of a work tree before `maker` has made it.
fn yet_to_be_made(maker: &Invocation, from: &Checkout) -> Target {
    let words = Words::of(maker);
    let linked = words.subcommand() == "worktree";
    let by_operand = words.rest().last().and_then(|word| word.text.rsplit('/').next());
    let named = words.operand(3).map(|word| word.text.as_str());
    let branch = words.value("-b -B").or(named).or(by_operand).filter(|_| linked);
    let content = Content::ChangedBy(maker.text.clone());
    Target { branch: branch.map(str::to_owned), linked: Some(linked), ..from.now.with(content) }
}
