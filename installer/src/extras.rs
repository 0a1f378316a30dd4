//! The files that come with gates: a skill, the critics, a starter document, vendored binaries.

use std::path::{Path, PathBuf};

use hook_gates::pr_guidance;
use hook_gates::pr_review::SKILL;
use hook_gates::rfc::CRITICS;
use serde_json::Value;
use shared::WorkTree;

use crate::binaries;
use crate::launch::VENDOR_FOLDER;
use crate::layout::AgentFormat;
use crate::setup::Setup;

pub const STARTER: &str = include_str!("starter.md");

/// Written where there is no file yet, and removed only while it is unchanged.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub path: PathBuf,
    pub text: String,
}

/// The skill and the critics that `setup` needs, where its host reads them.
pub fn documents(setup: &Setup) -> Vec<Document> {
    let target = &setup.target;
    let mut documents = Vec::new();
    if setup.programs.has("pr-review-gate") {
        let folder =
            target.layout.skills_folder.map_or(target.folder.clone(), |own| target.base.join(own));
        documents.push(Document {
            path: folder.join("skills/pre-pr-review/SKILL.md"),
            text: SKILL.into(),
        });
    }
    if setup.programs.has("rfc-gate") {
        documents.extend(CRITICS.iter().map(|(name, definition)| {
            let (ending, text) = agent(target.layout.agents, name, definition);
            Document { path: target.folder.join(format!("agents/{name}.{ending}")), text }
        }));
    }
    documents
}

pub fn starter(project: &WorkTree) -> Document {
    Document { path: project.root.join(pr_guidance::DEFAULT_DOCUMENT), text: STARTER.into() }
}

/// The name of each binary that `setup` keeps in the project, and its place there.
pub fn vendored(setup: &Setup) -> Vec<(&'static str, PathBuf)> {
    let folder = setup.target.base.join(Path::new(VENDOR_FOLDER));
    let names = setup.programs.binaries().into_iter().filter(|_| setup.vendored);
    names.map(|name| (name, binaries::in_folder(&folder, name))).collect()
}

/// The file ending and text of a subagent. Other hosts have other names for tools and models.
fn agent(format: AgentFormat, name: &str, definition: &str) -> (&'static str, String) {
    let (front, prompt) = definition.split_once("\n---\n").unwrap_or_default();
    let description = front.lines().find_map(|line| line.strip_prefix("description: "));
    // A JSON string is one in YAML and TOML too.
    let description = Value::from(description.unwrap_or_default().trim_matches('"'));
    match format {
        AgentFormat::Claude => ("md", definition.to_owned()),
        AgentFormat::Markdown(ending) => {
            (ending, format!("---\nname: {name}\ndescription: {description}\n---\n{prompt}"))
        }
        AgentFormat::Toml => (
            "toml",
            format!(
                "name = \"{name}\"\ndescription = {description}\n\
                 developer_instructions = '''{prompt}'''\n"
            ),
        ),
    }
}
