//! The runners of Python.

use super::{PLAIN, Runner, TASKS, Tasks, is_suite};

#[rustfmt::skip]
const PYTEST: Runner = Runner {
    programs: "pytest pytest-3 py.test",
    idle: "-V --co --collect-only --fixtures --funcargs --fixtures-per-test --markers --setup-plan \
        --setup-only --cache-show",
    expression_flags: "-k -m",
    subset_flags: "--lf --last-failed --testmon --picked",
    value_flags: "-c -n -o -p -r -W --tb --maxfail --durations --durations-min --ignore \
        --ignore-glob --deselect --rootdir --confcutdir --config-file --basetemp --override-ini \
        --import-mode --capture --show-capture --color --code-highlight --assert --verbosity \
        --pythonwarnings --pdbcls --junitxml --junit-prefix --html --log-level --log-format \
        --log-date-format --log-cli-level --log-cli-format --log-file --log-file-level \
        --log-disable --cov --cov-report --cov-config --cov-fail-under --cov-context \
        --numprocesses --maxprocesses --dist --tx --timeout --timeout-method --reruns \
        --reruns-delay --only-rerun --count --asyncio-mode --ds --dc --browser --base-url \
        --alluredir --json-report-file --report-log --randomly-seed --record-mode \
        --hypothesis-profile --doctest-glob --splits --group --lfnf --last-failed-no-failures \
        --benchmark-json --debug --report-chars --pastebin --doctest-report --log-cli-date-format \
        --log-file-mode --log-file-format --log-file-date-format --rsyncdir --rsyncignore",
    variables: "PYTEST_ADDOPTS",
    examples: &["path/to/test_file.py", "-k test_name"],
    ..PLAIN
};

#[rustfmt::skip]
pub static RUNNERS: &[Runner] = &[
    PYTEST,
    Runner {
        programs: "unittest",
        modes: "discover",
        filter_flags: "-k -p -s --pattern --start-directory",
        value_flags: "-t --top-level-directory --durations",
        examples: &["tests.test_module", "-k test_name"],
        ..PLAIN
    },
    Runner {
        programs: "tox",
        modes: "run r run-parallel p",
        tasks: Some(Tasks { runs_suite: is_tox_suite, flags: "-e", by_default: true, ..TASKS }),
        idle: "-l -a --listenvs --listenvs-all --showconfig --notest -n --devenv",
        filter_flags: "-m -f",
        folder_flags: "--root",
        value_flags: "-c -p -x -i --conf --parallel --override --workdir --result-json \
            --installpkg --skip-env --colored --runner --hashseed --stderr-color",
        forwards_to: Some(&PYTEST),
        examples: &["-e py -- path/to/test_file.py"],
        ..PLAIN
    },
    Runner {
        programs: "manage.py django-admin django",
        subcommands: "test",
        filter_flags: "-k -p --pattern --tag",
        value_flags: "-t -v --settings --pythonpath --verbosity --exclude-tag --testrunner \
            --parallel",
        examples: &["test app.tests.test_module"],
        ..PLAIN
    },
];

/// `py312` and `ALL` run the suite. `lint`, `docs` and `unit` do not.
fn is_tox_suite(environment: &str) -> bool {
    let version = environment.trim_start_matches("py");
    is_suite(environment) || environment == "ALL" || !version.starts_with(char::is_alphabetic)
}
