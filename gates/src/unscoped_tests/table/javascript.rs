//! The runners of JavaScript and TypeScript.

use super::{PLAIN, Runner, TASKS, Tasks};

#[rustfmt::skip]
pub static RUNNERS: &[Runner] = &[
    Runner {
        programs: "jest",
        idle: "-v --listTests --showConfig --clearCache --init",
        filter_flags: "-t --testNamePattern --testPathPattern --testPathPatterns --selectProjects \
            --projects --roots --testMatch --testRegex --changedSince",
        subset_flags: "-o -f --onlyChanged --onlyFailures --lastCommit --changedFilesWithAncestor \
            --watch",
        folder_flags: "--rootDir",
        value_flags: "-c -w --config --maxWorkers --maxConcurrency --testTimeout --shard --env \
            --testEnvironment --testEnvironmentOptions --outputFile --coverageDirectory \
            --coverageProvider --coverageThreshold --collectCoverageFrom --cacheDirectory --seed \
            --preset --runner --testRunner --testSequencer --filter --testResultsProcessor \
            --workerIdleMemoryLimit --openHandlesTimeout --globalSetup --globalTeardown --globals \
            --transform --moduleNameMapper --resolver --prettierPath --haste",
        list_flags: "--reporters --coverageReporters --testPathIgnorePatterns \
            --coveragePathIgnorePatterns --modulePathIgnorePatterns --transformIgnorePatterns \
            --ignoreProjects --setupFiles --setupFilesAfterEnv --modulePaths --moduleDirectories \
            --moduleFileExtensions --snapshotSerializers --watchPathIgnorePatterns",
        examples: &["path/to/file.test.ts", "-t 'test name'"],
        ..PLAIN
    },
    Runner {
        programs: "vitest",
        modes: "run watch dev",
        idle: "-v --clearCache --merge-reports --standalone list init bench typecheck complete",
        filter_flags: "-t --testNamePattern --project --dir",
        subset_flags: "--changed",
        folder_flags: "-r --root",
        value_flags: "-c --config --reporter --outputFile --exclude --mode --environment --pool \
            --shard --workspace --maxWorkers --minWorkers --maxConcurrency --testTimeout \
            --hookTimeout --teardownTimeout --bail --retry --browser --browser.name --configLoader \
            --coverage.provider --coverage.reporter --coverage.include --coverage.exclude \
            --coverage.reportsDirectory --outputFile.json --outputFile.junit --sequence.hooks \
            --diff --attachmentsDir",
        examples: &["run path/to/file.test.ts", "run -t 'test name'"],
        ..PLAIN
    },
    Runner {
        programs: "mocha _mocha",
        idle: "-V --dry-run --list-interfaces --list-reporters init",
        filter_flags: "-g -f --grep --fgrep --spec",
        invert_flags: "-i --invert",
        value_flags: "-j -n -O -r -R -s -t -u --jobs --node-option --reporter --reporter-option \
            --reporter-options --require --slow --timeout --ui --config --package --extension \
            --file --ignore --exclude --retries --global --globals --watch-files --watch-ignore \
            --loader --import",
        examples: &["path/to/file.test.js", "--grep 'test name'"],
        ..PLAIN
    },
    Runner {
        programs: "playwright @playwright/test",
        subcommands: "test",
        idle: "--list --ui",
        filter_flags: "-g --grep --test-list",
        subset_flags: "--last-failed --only-changed",
        value_flags: "-c -j -G --config --workers --browser --reporter --retries --repeat-each \
            --timeout --global-timeout --grep-invert --max-failures --output --shard --trace \
            --tsconfig --update-source-method --project --test-list-invert --add-reporter \
            --last-failed-file",
        examples: &["test path/to/file.spec.ts", "test -g 'test name'"],
        ..PLAIN
    },
    Runner {
        programs: "node tsx",
        subcommands: "--test",
        filter_flags: "--test-name-pattern",
        subset_flags: "--test-only",
        value_flags: "-C -r --conditions --require --import --loader --experimental-loader \
            --env-file --tsconfig --test-reporter --test-reporter-destination --test-concurrency \
            --test-timeout --test-shard --test-skip-pattern --test-isolation --test-global-setup \
            --test-coverage-include --test-coverage-exclude",
        examples: &["--test path/to/file.test.js"],
        ..PLAIN
    },
    Runner {
        programs: "bun",
        subcommands: "test",
        filter_flags: "-t -F --test-name-pattern --grep --filter",
        subset_flags: "--only --changed",
        folder_flags: "--cwd",
        value_flags: "-r --preload --timeout --rerun-each --reporter --reporter-outfile \
            --coverage-reporter --coverage-dir --env-file --max-concurrency --seed --retry \
            --conditions --path-ignore-patterns",
        examples: &["test path/to/file.test.ts", "test -t 'test name'"],
        ..PLAIN
    },
    Runner {
        programs: "deno",
        subcommands: "test",
        idle: "--no-run",
        filter_flags: "--filter",
        value_flags: "-c -L --config --import-map --reporter --junit-path --seed --cert --location \
            --ext --lock --log-level --ignore --preload",
        // What follows `--` goes to the tests themselves.
        forwards_to: Some(&Runner { tasks: Some(Tasks { runs_suite: |_| true, by_default: true, ..TASKS }), ..PLAIN }),
        examples: &["test path/to/file_test.ts", "test --filter 'test name'"],
        ..PLAIN
    },
];
