//! Reads a project's own files for its package manager and its check commands.

use shared::WorkTree;
use shared::json::Object;

const MAX_MANIFEST: u64 = 4 << 20;

pub struct Manager {
    pub name: &'static str,
    language: &'static str,
    locks: &'static [&'static str],
    /// Its subcommands that install or remove packages.
    pub verbs: &'static str,
}

/// The first whose lock file is there is a language's manager.
static MANAGERS: &[Manager] = &[
    Manager {
        name: "pnpm",
        language: "js",
        locks: &["pnpm-lock.yaml"],
        verbs: "install i add remove update",
    },
    Manager {
        name: "yarn",
        language: "js",
        locks: &["yarn.lock"],
        verbs: "install add remove upgrade",
    },
    Manager {
        name: "bun",
        language: "js",
        locks: &["bun.lock", "bun.lockb"],
        verbs: "install i add remove update",
    },
    Manager {
        name: "npm",
        language: "js",
        locks: &["package-lock.json"],
        verbs: "install i ci add uninstall update",
    },
    Manager { name: "uv", language: "python", locks: &["uv.lock"], verbs: "add remove sync lock" },
    Manager {
        name: "poetry",
        language: "python",
        locks: &["poetry.lock"],
        verbs: "add install remove update",
    },
    Manager { name: "pip", language: "python", locks: &[], verbs: "install uninstall" },
    Manager { name: "pip3", language: "python", locks: &[], verbs: "install uninstall" },
];

/// A file, and the checks and the test command that it stands for.
const TOOLCHAINS: &[(&str, &[&str], &str)] = &[
    ("Cargo.toml", &["cargo fmt --check", "cargo clippy --all-targets"], "cargo test"),
    ("go.mod", &["go vet ./..."], "go test ./..."),
    ("gradlew", &[], "./gradlew test"),
    ("pom.xml", &[], "mvn test"),
    ("mix.exs", &[], "mix test"),
    (".rspec", &[], "bundle exec rspec"),
    ("deno.json", &["deno lint"], "deno test"),
    ("Package.swift", &[], "swift test"),
];
/// The names that scripts and make targets usually have.
const CHECK_TASKS: &[&str] = &["typecheck", "type-check", "check-types", "lint", "check"];

impl Manager {
    pub fn rivals(&self) -> impl Iterator<Item = &'static Self> {
        MANAGERS.iter().filter(|other| other.language == self.language && other.name != self.name)
    }
}

#[derive(Default)]
pub struct Project {
    pub(super) managers: Vec<&'static Manager>,
    pub(super) checks: Vec<String>,
    pub(super) tests: Vec<String>,
}

impl Project {
    pub fn at(tree: &WorkTree) -> Self {
        let read = |name: &str| tree.read(name, MAX_MANIFEST).ok().flatten();
        let has = |name: &str| tree.root.join(name).exists();
        let manifest = read("package.json").unwrap_or_default();
        let package = Object::parse(&manifest).ok();
        let declared = package.as_ref().and_then(|package| package.text("packageManager"));
        let declared = declared.as_deref().and_then(|pinned| pinned.split('@').next());
        let manager = |language| {
            let candidates = || MANAGERS.iter().filter(|manager| manager.language == language);
            let locked = || candidates().find(|manager| manager.locks.iter().any(|lock| has(lock)));
            candidates().find(|manager| Some(manager.name) == declared).or_else(locked)
        };
        let (js, python) = (manager("js"), manager("python"));
        let mut project =
            Self { managers: js.into_iter().chain(python).collect(), ..Self::default() };

        for (_, checks, test) in TOOLCHAINS.iter().filter(|(file, ..)| has(file)) {
            project.checks.extend(checks.iter().map(|&check| check.into()));
            project.tests.push((*test).into());
        }
        if let Some(scripts) = package.map(|package| package.object("scripts")) {
            let is_real = |name: &str| {
                scripts.text(name).is_some_and(|script| !script.contains("no test specified"))
            };
            project
                .add_tasks(&format!("{} run", js.map_or("npm", |manager| manager.name)), is_real);
        }
        let settings =
            ["pyproject.toml", "setup.cfg", "tox.ini", "requirements-dev.txt", "requirements.txt"];
        let settings: String = settings.into_iter().filter_map(read).collect();
        let uses = |tool: &str, file: &str| settings.contains(tool) || has(file);
        let run = |command| {
            python.map_or(String::new(), |manager| format!("{} run ", manager.name)) + command
        };
        project.checks.extend(uses("ruff", "ruff.toml").then(|| run("ruff check .")));
        project.checks.extend(uses("mypy", "mypy.ini").then(|| run("mypy .")));
        let has_tests = uses("pytest", "pytest.ini") || has("pyproject.toml") && has("tests");
        project.tests.extend(has_tests.then(|| run("pytest")));

        // A task runner mostly calls the same tools again.
        for (file, runner) in [("Makefile", "make"), ("justfile", "just"), ("Justfile", "just")] {
            if let (Some(tasks), true) = (read(file), project.tests.is_empty()) {
                let is_task = |name: &str| {
                    tasks.lines().any(|line| {
                        line.split_once(':').is_some_and(|(task, _)| task.trim_end() == name)
                    })
                };
                project.add_tasks(runner, is_task);
            }
        }
        project
    }

    fn add_tasks(&mut self, runner: &str, exists: impl Fn(&str) -> bool) {
        let checks = CHECK_TASKS.iter().filter(|task| exists(task));
        self.checks.extend(checks.map(|task| format!("{runner} {task}")));
        self.tests
            .extend(exists("test").then(|| format!("{} test", runner.replace("npm run", "npm"))));
    }
}
