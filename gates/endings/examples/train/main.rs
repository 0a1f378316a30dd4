//! Rebuilds the classifier's weights from the corpus, and measures it.

mod corpus;
mod fit;
mod tally;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use corpus::Row;
use fit::fit;
use hook_gates_endings::Model;
use tally::Tally;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

const USAGE: &str = "usage: train              rewrite weights.bin from corpus/*.tsv
       train validate     score each corpus file with weights fitted to the others
       train score FILE   score a labelled file with the shipped weights
       train errors FILE  list the rows of a labelled file that they get wrong";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => train(),
        ["validate"] => validate(),
        ["score", file] => score(file).map(|tally| println!("{tally}")),
        ["errors", file] => {
            score(file).map(|tally| tally.errors.iter().for_each(|error| println!("{error}")))
        }
        _ => Err(USAGE.to_owned()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

fn train() -> Result<(), String> {
    let path = Path::new(CRATE).join("weights.bin");
    let weights = fit(&rows(&corpus_files()?, None));
    fs::write(&path, weights).map_err(|error| format!("{}: {error}", path.display()))?;
    println!("wrote {}", path.display());
    Ok(())
}

fn validate() -> Result<(), String> {
    let files = corpus_files()?;
    for (path, left_out) in &files {
        let weights = fit(&rows(&files, Some(path)));
        let name = path.file_name().unwrap_or_default().display().to_string();
        println!("{name:18} {}", Tally::of(Model(&weights), left_out));
    }
    Ok(())
}

fn score(file: &str) -> Result<Tally, String> {
    Ok(Tally::of(Model::shipped(), &corpus::read(Path::new(file))?))
}

fn corpus_files() -> Result<Vec<(PathBuf, Vec<Row>)>, String> {
    corpus::read_folder(&Path::new(CRATE).join("corpus"))
}

fn rows<'a>(files: &'a [(PathBuf, Vec<Row>)], except: Option<&PathBuf>) -> Vec<&'a Row> {
    files.iter().filter(|(path, _)| Some(path) != except).flat_map(|(_, rows)| rows).collect()
}

#[cfg(test)]
mod tests {
    use hook_gates_endings::Label;

    use super::*;

    fn tally(file: &str) -> Tally {
        score(&format!("{CRATE}/{file}")).unwrap()
    }

    #[test]
    fn shipped_weights_are_those_that_the_corpus_gives() {
        let is_current = fit(&rows(&corpus_files().unwrap(), None)) == Model::shipped().0;
        assert!(is_current, "run: cargo run --release -p hook-gates-endings --example train");
    }

    #[test]
    fn every_case_gets_its_label() {
        assert_eq!(tally("tests/cases.tsv").errors, Vec::<String>::new());
    }

    #[test]
    fn held_out_paraphrases_meet_the_targets() {
        let tally = tally("held-out/paraphrases.tsv");
        assert!(Model::LABELS.iter().all(|label| tally.share_blocked(*label) >= 0.7), "{tally}");
        assert!(tally.share_blocked(Label::Finished) <= 0.1, "{tally}");
    }
}
