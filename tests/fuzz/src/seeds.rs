//! First inputs, from the cases and fixtures that the tests use.

use std::fs;
use std::path::Path;

use shared::event::Kind;
use shared::shell::Dialect;
use shared::{Event, transcript};

/// A few records are enough for a call and its result, and small inputs mutate best.
const RECORDS: usize = 5;

pub fn workspace() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

pub fn fixture(name: &str) -> String {
    fs::read_to_string(workspace().join("tests/fixtures").join(name)).unwrap()
}

/// The files in one folder of the workspace that have this ending.
pub fn files(folder: &str, ending: &str) -> Vec<String> {
    let paths = workspace().join(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let chosen = paths.filter(|path| path.extension().is_some_and(|found| found == ending));
    chosen.filter_map(|path| fs::read_to_string(path).ok()).collect()
}

fn cases(wanted: impl Fn(&Event) -> bool) -> Vec<String> {
    let all = hook_gates::GATES.iter().flat_map(|gate| hook_gates::cases::of(gate).unwrap());
    all.filter(|case| wanted(&Event::imagined(case.kind.clone(), ""))).map(|it| it.text).collect()
}

/// The gates' cases in `dialect`, and all of the shell reader's own.
pub fn commands(dialect: Dialect) -> Vec<String> {
    let mut commands = cases(|event| event.command().is_some_and(|it| it.dialect == dialect));
    for table in files("shared/src/shell/tests", "txt") {
        let command = |case: &str| Some(case.split_once('\n')?.1.to_owned());
        commands.extend(table.split("\n=>").filter_map(command));
    }
    let waived = "# WAIVE careful: \"Please don't touch\"\nrm -rf src";
    commands.extend([waived, "git switch -c x && git push -f origin x:main"].map(String::from));
    commands
}

pub fn final_messages() -> Vec<String> {
    let mut messages = cases(|event| matches!(event.kind, Kind::Stop(_)));
    messages.push("BLOCKED-ON-USER[QUOTE: \"Please don't touch\"]".into());
    messages.push("BLOCKED-ON-USER[EVIDENCE: \"cat: nofile: No such file\"]".into());
    messages
}

/// Stretches of each host's transcripts, each after its file's first record.
pub fn transcripts() -> Vec<String> {
    let files = transcript::files_under(&workspace().join("tests/fixtures"));
    let stretches = |text: String| {
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        let stretches = lines.chunks(RECORDS).map(|some| [&lines[..1], some].concat().concat());
        stretches.collect::<Vec<_>>()
    };
    files.iter().flat_map(|file| stretches(fs::read_to_string(file).unwrap())).collect()
}
