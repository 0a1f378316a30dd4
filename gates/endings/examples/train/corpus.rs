//! Reads labelled messages: one to a line, as label, tag and text with `\n` for a line break.

use std::path::{Path, PathBuf};
use std::{fs, io};

use hook_gates_endings::Label;

pub struct Row {
    pub label: Label,
    pub tag: String,
    pub message: String,
}

/// The `.tsv` files of a folder, by name, since the order of the rows shapes the weights.
pub fn read_folder(folder: &Path) -> Result<Vec<(PathBuf, Vec<Row>)>, String> {
    let list =
        || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
    let mut paths = list().map_err(|error| format!("{}: {error}", folder.display()))?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "tsv"));
    paths.sort();
    paths.into_iter().map(|path| read(&path).map(|rows| (path, rows))).collect()
}

pub fn read(path: &Path) -> Result<Vec<Row>, String> {
    let name = path.display();
    let text = fs::read_to_string(path).map_err(|error| format!("{name}: {error}"))?;
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
    let rows = lines.filter(|(line, _)| !line.trim().is_empty());
    rows.map(|(line, number)| row(line).map_err(|cause| format!("{name}:{number}: {cause}")))
        .collect()
}

fn row(line: &str) -> Result<Row, String> {
    let [label, tag, text] = line.splitn(3, '\t').collect::<Vec<_>>()[..] else {
        return Err("expected a label, a tag and a text, separated by tabs".to_owned());
    };
    let label = label.parse().map_err(|error| format!("{error}"))?;
    Ok(Row { label, tag: tag.to_owned(), message: text.replace("\\n", "\n") })
}
