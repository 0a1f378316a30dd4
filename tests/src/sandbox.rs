//! A throw-away home and git repository in which to run the binaries.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use tempfile::TempDir;

use crate::{Answer, binaries};

const GIT_CONFIG: &str = "\
[user]
name = Dev
email = dev@example.com
[init]
defaultBranch = main
[maintenance]
auto = false
";
const GUIDANCE: &str = "# Pull requests\n\nAttach a screenshot and a risk map.\n";

/// Processes see nothing of the real environment. Clones share the files, so that
/// `sandbox.in_dir("src").with_env("TZ", "UTC")` is another view of the same place.
#[derive(Clone)]
pub struct Sandbox {
    _scratch: Arc<TempDir>,
    root: PathBuf,
    cwd: PathBuf,
    env: BTreeMap<OsString, OsString>,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}

impl Sandbox {
    /// Starts in a repository on `main` whose one commit holds `docs/pull-requests.md`.
    pub fn new() -> Self {
        Self::without_repo().new_repo("my project")
    }

    /// Starts in an empty folder outside any repository.
    pub fn without_repo() -> Self {
        let scratch = TempDir::new().expect("a temporary folder");
        let root = scratch.path().canonicalize().expect("its real path");
        for folder in ["home", "stubs", "tmp", "my project"] {
            fs::create_dir(root.join(folder)).expect("a folder in the sandbox");
        }
        let sandbox = Self {
            _scratch: Arc::new(scratch),
            cwd: root.join("my project"),
            root,
            env: BTreeMap::new(),
        };
        sandbox.write(sandbox.home().join(".gitconfig"), GIT_CONFIG);
        sandbox
            .with_env("HOME", sandbox.home())
            .with_env("TMPDIR", sandbox.root.join("tmp"))
            .with_env("GIT_CONFIG_NOSYSTEM", "1")
            .with_binaries(Some(binaries()))
    }

    /// Makes a repository like the first one beside it, and returns a view from inside.
    pub fn new_repo(&self, name: &str) -> Self {
        let repo = self.in_dir(self.root.join(name));
        repo.write("docs/pull-requests.md", GUIDANCE);
        repo.sh("git init -q --template= && git add . && git commit -qm start");
        repo
    }

    /// A view from another working directory, which is made if it is missing.
    pub fn in_dir(&self, path: impl AsRef<Path>) -> Self {
        let cwd = self.path(path);
        fs::create_dir_all(&cwd).expect("a working directory");
        let cwd = cwd.canonicalize().expect("its real path");
        Self { cwd, ..self.clone() }
    }

    /// A view with one more environment variable.
    pub fn with_env(&self, name: &str, value: impl AsRef<OsStr>) -> Self {
        let mut view = self.clone();
        view.env.insert(name.into(), value.as_ref().to_owned());
        view
    }

    /// A view whose `PATH` is the stubs, `folder` if there is one, and the system's tools.
    pub fn with_binaries(&self, folder: Option<&Path>) -> Self {
        let folders = [self.root.join("stubs")]
            .into_iter()
            .chain(folder.map(Path::to_owned))
            .chain(["/usr/bin".into(), "/bin".into()])
            .chain(system_program("git").and_then(|git| Some(git.parent()?.to_owned())));
        self.with_env("PATH", std::env::join_paths(folders).expect("a valid PATH"))
    }

    /// The folder that holds the home, the stubs and the repositories.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn home(&self) -> PathBuf {
        self.root.join("home")
    }

    pub fn cwd(&self) -> &Path {
        &self.cwd
    }

    /// Resolves a path against the working directory, as every method here does.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.cwd.join(path)
    }

    /// Writes a file and the folders above it, and returns its full path.
    #[track_caller]
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let file = self.path(path);
        fs::create_dir_all(file.parent().expect("a parent folder")).expect("the file's folder");
        fs::write(&file, content).expect("the file is written");
        file
    }

    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        let file = self.path(path);
        fs::read_to_string(&file).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
    }

    /// Puts a shell script first on `PATH`, and returns its full path.
    pub fn stub(&self, name: &str, script: &str) -> PathBuf {
        let file = self.root.join("stubs").join(name);
        // A file that this process writes can stay open in a child that another test is
        // starting, and running it then fails with "text file busy".
        let write = r#"printf '#!/bin/sh\n%s\n' "$2" > "$1" && chmod +x "$1""#;
        let status = self.command("sh").args(["-c", write, "sh"]).arg(&file).arg(script).status();
        assert!(status.expect("sh starts").success(), "cannot write the stub {name}");
        file
    }

    /// Commits everything in the work tree.
    #[track_caller]
    pub fn commit(&self) {
        self.sh("git add -A && git commit -q --allow-empty -m change");
    }

    /// Runs a script that must succeed, and returns its trimmed output.
    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        let answer = self.run("sh", &["-ec", script]);
        assert!(answer.code == 0, "`{script}` failed with {answer}");
        answer.stdout.trim().to_owned()
    }

    /// Runs one of our binaries, or any other program, with empty standard input.
    #[track_caller]
    pub fn run(&self, program: &str, args: &[&str]) -> Answer {
        self.run_with_input(program, args, "")
    }

    #[track_caller]
    pub fn run_with_input(&self, program: &str, args: &[&str], input: impl AsRef<[u8]>) -> Answer {
        let mut child = self
            .command(program)
            .args(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap_or_else(|error| panic!("cannot start {program}: {error}"));
        let mut stdin = child.stdin.take().expect("a pipe");
        let input = input.as_ref();
        std::thread::scope(|scope| {
            // A program may exit without reading all of its input.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().expect("the program ends").into()
        })
    }

    /// A command with the sandbox's directory and environment. Our binaries are found by name
    /// even when they are not on its `PATH`.
    pub fn command(&self, program: &str) -> Command {
        let ours = crate::binary(program);
        let mut command = Command::new(if ours.is_file() { ours } else { program.into() });
        command.current_dir(&self.cwd).env_clear().envs(&self.env);
        command
    }
}

/// The real PowerShell.
pub fn powershell() -> PathBuf {
    let named = std::env::var_os("PWSH").map(PathBuf::from);
    named.or_else(|| system_program("pwsh")).expect("PowerShell: put pwsh on PATH, or set PWSH")
}

/// Finds a program on the real `PATH`.
pub fn system_program(name: &str) -> Option<PathBuf> {
    let name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(&name))
        .find(|file| file.is_file())
}
