//! Programs that run a project's `test` task.

use super::{ANY_RUNNER, PLAIN, Runner, TASKS, Tasks};

const TASK_RUNNER: Runner = Runner {
    variables: "TEST TESTS TESTARGS FILTER PKG",
    caveat: "If the task takes no such argument, call the test runner that it starts.",
    ..PLAIN
};

#[rustfmt::skip]
pub static RUNNERS: &[Runner] = &[
    Runner {
        programs: "make gmake",
        tasks: Some(TASKS),
        idle: "-n -q -v --dry-run --just-print --question",
        folder_flags: "-C --directory",
        value_flags: "-f -I -o -W --file --makefile",
        manifests: "Makefile makefile GNUmakefile",
        examples: &["test TEST=path/to/test"],
        ..TASK_RUNNER
    },
    Runner {
        programs: "just",
        tasks: Some(Tasks { arguments: Some(&ANY_RUNNER), ..TASKS }),
        idle: "-l -n -s --list --dry-run --show --summary --dump --evaluate",
        folder_flags: "-d --working-directory",
        value_flags: "-f --justfile --shell --color --dotenv-path --dotenv-filename",
        manifests: "justfile Justfile",
        examples: &["test path/to/test"],
        ..TASK_RUNNER
    },
    Runner {
        programs: "mise",
        modes: "run r",
        tasks: Some(Tasks { arguments: Some(&ANY_RUNNER), ..TASKS }),
        idle: "-n --dry-run tasks task t help install use watch ls which where set unset",
        folder_flags: "-C --cd",
        value_flags: "-E -j -o -s -t --env --jobs --output --shell --tool",
        manifests: "mise.toml .mise.toml",
        examples: &["run test path/to/test"],
        ..TASK_RUNNER
    },
    Runner {
        programs: "task go-task",
        tasks: Some(TASKS),
        idle: "-a -l -n --list --list-all --dry --summary --status",
        folder_flags: "-d --dir",
        value_flags: "-C -o -t --concurrency --output --taskfile",
        forwards_to: Some(&ANY_RUNNER),
        manifests: "Taskfile.yml Taskfile.yaml",
        examples: &["test -- path/to/test"],
        ..TASK_RUNNER
    },
    Runner {
        programs: "turbo",
        modes: "run",
        tasks: Some(TASKS),
        idle: "--dry --dry-run --graph ls query prune",
        filter_flags: "-F --filter --scope",
        subset_flags: "--affected",
        folder_flags: "--cwd",
        value_flags: "--concurrency --cache --cache-dir --env-mode --log-order --output-logs --ui \
            --team --token --log-prefix --global-deps",
        forwards_to: Some(&ANY_RUNNER),
        examples: &["run test --filter=package-name"],
        ..PLAIN
    },
    Runner {
        programs: "nx",
        subcommands: "run-many",
        tasks: Some(Tasks { flags: "-t --target --targets", ..TASKS }),
        idle: "--graph",
        filter_flags: "-p --projects --testFile --testNamePattern --testPathPattern",
        workspace_flags: "--all",
        value_flags: "-c --configuration --parallel --output-style",
        list_flags: "-t --target --targets --exclude",
        forwards_to: Some(&ANY_RUNNER),
        examples: &["test project-name"],
        ..PLAIN
    },
    Runner { programs: "nx", subcommands: "test", examples: &["test project-name"], ..ANY_RUNNER },
    Runner {
        programs: "lerna",
        subcommands: "run",
        tasks: Some(TASKS),
        filter_flags: "--scope",
        subset_flags: "--since",
        value_flags: "--concurrency --ignore",
        forwards_to: Some(&ANY_RUNNER),
        examples: &["run test --scope package-name"],
        ..PLAIN
    },
];
