//! The `[[reads]]` of `context-gate`.

use serde::Deserialize;

use super::{Globs, List, ProjectPath};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reads {
    pub before_editing: Globs,
    pub read: Documents,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "List")]
pub struct Documents(pub Vec<ProjectPath>);

impl TryFrom<List> for Documents {
    type Error = String;

    fn try_from(List(names): List) -> Result<Self, String> {
        names.into_iter().map(ProjectPath::try_from).collect::<Result<_, _>>().map(Self)
    }
}
