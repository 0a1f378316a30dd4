//! What a `git push` sends, and where to.

use shared::Fault;
use shared::shell::Word;

use super::checkout::Checkout;
use super::words::Words;

/// One reference that a push changes.
pub struct Update {
    /// `None` deletes it.
    pub source: Option<Word>,
    /// `None` for a tag, or anything else that is no branch.
    pub branch: Option<String>,
}

pub fn updates(words: &Words, checkout: &Checkout) -> Result<Vec<Update>, Fault> {
    let repo = checkout.now.repo.as_ref();
    let refspecs: Vec<_> = words.rest().skip(1).collect();
    let every_branch = words.has("--all --branches --mirror")
        || refspecs.iter().any(|spec| spec.text.contains("heads/*") || spec.text == ":");
    if every_branch {
        let remote = words.operand(1).map_or("origin", |word| &word.text);
        let mut names = repo.map_or(Ok(Vec::new()), |repo| repo.unpushed_branches(remote))?;
        names.extend(checkout.branch.clone().filter(|current| !names.contains(current)));
        return Ok(names
            .iter()
            .map(|name| update(&Word::literal(name), false, checkout))
            .collect());
    }
    if refspecs.is_empty() {
        // Which tags the remote lacks cannot be known here. Most often they are on `HEAD`.
        let current = checkout.branch.clone().filter(|_| !words.has("--tags"));
        let renamed =
            repo.zip(current.as_ref()).and_then(|(repo, name)| repo.push_destination(name));
        return Ok(vec![Update {
            source: Some(Word::literal("HEAD")),
            branch: renamed.or(current),
        }]);
    }
    // `tag NAME` is one refspec.
    let refspecs = refspecs.into_iter().filter(|spec| spec.text != "tag");
    Ok(refspecs.map(|spec| update(spec, words.has("-d --delete"), checkout)).collect())
}

fn update(refspec: &Word, deletes: bool, checkout: &Checkout) -> Update {
    let text = refspec.text.trim_start_matches('+');
    let (source, destination) = text.split_once(':').unwrap_or((text, text));
    let is_dynamic = |part: &str| refspec.dynamic && part.contains(['$', '`', '{']);
    let branch = match destination.strip_prefix("refs/heads/") {
        Some(name) if !is_dynamic(name) => Some(name.to_owned()),
        // `v$VERSION` is no guess at the current branch, but `$BRANCH` is.
        _ if is_dynamic(destination) => {
            let name = destination.trim_start_matches("refs/heads/").to_ascii_lowercase();
            let is_current = name.contains("branch") || name.contains("head");
            checkout.branch.clone().filter(|_| is_current && !deletes)
        }
        _ if checkout.is_head(destination) => checkout.branch.clone(),
        _ if destination.starts_with("refs/") || checkout.is_tag(destination) => None,
        _ => Some(destination.to_owned()),
    };
    let word = Word { text: source.to_owned(), dynamic: is_dynamic(source) };
    Update { source: (!deletes && !source.is_empty()).then_some(word), branch }
}
