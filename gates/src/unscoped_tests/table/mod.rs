//! The built-in runners. A new one is a row in one of these tables,
//! and a case on each side in `cases.toml`.

mod compiled;
mod javascript;
mod python;
mod tasks;
mod web;

use super::narrowing::is_suite;
use super::runner::{Runner, Tasks};

const PLAIN: Runner = Runner::PLAIN;
const TASKS: Tasks =
    Tasks { runs_suite: is_suite, flags: "", skip_flags: "", arguments: None, by_default: false };

/// Whatever runner a script or task starts: the flags that the usual ones agree on.
#[rustfmt::skip]
pub static ANY_RUNNER: Runner = Runner {
    modes: "run watch",
    idle: "--list --listTests --collect-only --no-run --showConfig --clearCache --dry-run",
    filter_flags: "-t -g -f -F --testNamePattern --testPathPattern --testPathPatterns --grep \
        --fgrep --filter -run --name --project --projects --selectProjects --dir --include --spec \
        --scope --package --test-name-pattern",
    expression_flags: "-k -m",
    subset_flags: "-o --onlyChanged --onlyFailures --changed --changedSince --lastCommit \
        --affected --last-failed --only-changed --lf",
    invert_flags: "--invert",
    value_flags: "-c -r -R -j -n -w --config --reporter --maxWorkers --minWorkers --workers \
        --timeout --testTimeout --shard --env --environment --testEnvironment --pool --mode \
        --exclude --ignore --grep-invert --retries --retry --require --outputFile \
        --coverageDirectory --coverageProvider --collectCoverageFrom --coverage.reporter \
        --coverage.provider --coverage.include --coverage.exclude --browser --browsers \
        --concurrency --tb --skip --deselect --test-reporter --root --rootDir --configuration \
        --output-logs --log-order",
    list_flags: "--reporters --coverageReporters --testPathIgnorePatterns \
        --modulePathIgnorePatterns --ignoreProjects",
    examples: &["path/to/file.test.ts"],
    ..PLAIN
};

pub fn runners() -> impl Iterator<Item = &'static Runner<'static>> {
    [javascript::RUNNERS, python::RUNNERS, compiled::RUNNERS, web::RUNNERS, tasks::RUNNERS]
        .into_iter()
        .flatten()
}
