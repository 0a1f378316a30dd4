//! The examples in the manual do what it says.

use std::fs;
use std::path::{Path, PathBuf};

use hook_gates_tests::{Sandbox, workspace};

fn pages() -> Vec<PathBuf> {
    let folders = ["", "docs", "docs/gates"].map(|folder| workspace().join(folder));
    let files = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let paths = files.map(|file| file.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "md")).collect()
}

/// Each fenced block of a page: what follows the opening fence, and the text.
fn fences(page: &Path) -> Vec<(String, String)> {
    let text = fs::read_to_string(page).unwrap();
    let blocks = text.split("\n```").skip(1).step_by(2);
    let split = blocks.map(|block| block.split_once('\n').unwrap_or((block, "")));
    split.map(|(info, body)| (info.trim().to_owned(), body.to_owned())).collect()
}

#[test]
fn every_configuration_is_valid() {
    let sandbox = Sandbox::new();
    let mut checked = 0;
    for page in pages() {
        for (info, text) in fences(&page) {
            let file = match info.as_str() {
                "toml" => sandbox.path(".gates.toml"),
                "toml user" => sandbox.home().join(".config/gates/config.toml"),
                _ => continue,
            };
            sandbox.write(&file, text);
            let explanation = sandbox.run("gates", &["explain", "--json", "true"]).json();
            assert!(explanation["gates"].is_object(), "{page:?}");
            assert!(
                explanation["config_error"].is_null(),
                "{page:?}: {}",
                explanation["config_error"]
            );
            fs::remove_file(file).unwrap();
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn every_gate_has_a_page_whose_examples_hold() {
    for program in hook_gates::hook_programs() {
        let (gate, sandbox) = (program.name, Sandbox::new());
        for (info, text) in fences(&workspace().join(format!("docs/gates/{gate}.md"))) {
            let Some((language, expected @ ("blocks" | "passes"))) = info.split_once(' ') else {
                continue;
            };
            for example in text.lines().filter(|line| !line.is_empty()) {
                let answer = match language {
                    "sh" => sandbox.before(gate, example),
                    _ => Sandbox::without_repo().stop(gate, example),
                };
                assert_eq!(answer.blocks(), expected == "blocks", "{gate}: {example}\n{answer}");
            }
        }
    }
}

#[test]
fn the_block_in_the_readme_is_real() {
    let fences = fences(&workspace().join("README.md"));
    let (_, shown) = fences.iter().find(|(info, _)| info == "console").unwrap();
    let (command, reason) = shown.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
    let gate = reason.trim_start_matches('[').split(']').next().unwrap();
    let real = Sandbox::new().before(gate, command).assert_blocks(gate);
    assert!(real.split_whitespace().eq(reason.split_whitespace()), "{real}");
}

#[test]
fn every_link_leads_to_a_file() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            assert!(page.with_file_name(target).exists(), "{page:?} links to {target}");
        }
    }
}
