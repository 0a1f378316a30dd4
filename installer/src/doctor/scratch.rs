//! A throw-away home and repository, so that a trial reads and leaves nothing of the user's.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use git2::{IndexAddOption, Repository, Signature};
use hook_gates::pr_guidance;
use serde_json::Value;
use shared::{WorkTree, config};
use tempfile::TempDir;

use super::trial;
use crate::binaries;
use crate::settings::Handler;

pub struct Scratch {
    home: TempDir,
    repository: PathBuf,
    project: PathBuf,
    runs: usize,
}

impl Scratch {
    pub fn new(project: &WorkTree) -> Result<Self> {
        let home = TempDir::new().context("cannot make a scratch folder")?;
        let repository = home.path().join("repository");
        fs::create_dir_all(repository.join("docs"))?;
        fs::write(repository.join(pr_guidance::DEFAULT_DOCUMENT), crate::extras::STARTER)?;
        fs::write(repository.join(config::PROJECT_FILE), trial::CONFIG)?;
        commit_all(&repository).context("cannot make a scratch repository")?;
        Ok(Self { home, repository, project: project.root.clone(), runs: 0 })
    }

    /// Starts `handler` as its host would, in a session of its own.
    pub fn run(
        &mut self,
        handler: &Handler,
        binary: &Path,
        payload: &Value,
    ) -> Result<(Output, Duration)> {
        self.runs += 1;
        let mut payload = payload.clone();
        payload["session_id"] = format!("doctor-{}", self.runs).into();
        payload["cwd"] = self.repository.to_string_lossy().into();
        let input = self.home.path().join("payload.json");
        fs::write(&input, payload.to_string())?;

        let mut command =
            Command::new(if handler.has_args() { binary.to_owned() } else { shell()? });
        if !handler.has_args() {
            command.args(["-c", handler.command()]);
        }
        command.current_dir(&self.repository).stdin(File::open(input)?);
        command
            .env_remove("XDG_CONFIG_HOME")
            .env_remove("XDG_STATE_HOME")
            .env("HOME", self.home.path());
        // So that a bare name finds no other file than the one that was vetted.
        command.env("PATH", binary.with_file_name("")).env("CLAUDE_PROJECT_DIR", &self.project);
        let start = Instant::now();
        let output =
            command.output().with_context(|| format!("cannot run {}", handler.command()))?;
        Ok((output, start.elapsed()))
    }
}

fn shell() -> Result<PathBuf> {
    if cfg!(unix) {
        Ok("/bin/sh".into())
    } else {
        binaries::on_path("sh").context("no `sh` on PATH; run this in Git Bash")
    }
}

fn commit_all(folder: &Path) -> Result<(), git2::Error> {
    let repository =
        Repository::init_opts(folder, git2::RepositoryInitOptions::new().external_template(false))?;
    let mut index = repository.index()?;
    index.add_all(["*"], IndexAddOption::FORCE, None)?;
    index.write()?;
    let tree = repository.find_tree(index.write_tree()?)?;
    let author = Signature::now("doctor", "doctor@example.com")?;
    repository.commit(Some("HEAD"), &author, &author, "Start", &tree, &[]).map(drop)
}
