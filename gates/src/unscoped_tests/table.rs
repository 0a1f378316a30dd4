//! The built-in runners. A new one is a row here, and a case on each side in `cases.toml`.

use super::narrowing::is_suite;
use super::runner::{Runner, Tasks};

const PLAIN: Runner = Runner::PLAIN;
const TASKS: Tasks =
    Tasks { runs_suite: is_suite, flags: "", skip_flags: "", arguments: None, by_default: false };

const TASK_RUNNER: Runner = Runner {
    variables: "TEST TESTS TESTARGS FILTER PKG",
    caveat: "If the task takes no such argument, call the test runner that it starts.",
    ..PLAIN
};

/// Whatever runner a script or task starts: the flags that the usual ones agree on.
#[rustfmt::skip]
pub static ANY_RUNNER: Runner = Runner {
    modes: "run watch",
    idle: "--list --listTests --collect-only --no-run --showConfig --clearCache --dry-run",
    filter_flags: "-t -g -f -F --testNamePattern --testPathPattern --testPathPatterns --grep --fgrep --filter -run \
        --name --project --projects --selectProjects --dir --include --spec --scope --package --test-name-pattern",
    expression_flags: "-k -m",
    subset_flags: "-o --onlyChanged --onlyFailures --changed --changedSince --lastCommit --affected --last-failed \
        --only-changed --lf",
    invert_flags: "--invert",
    value_flags: "-c -r -R -j -n -w --config --reporter --maxWorkers --minWorkers --workers --timeout --testTimeout \
        --shard --env --environment --testEnvironment --pool --mode --exclude --ignore --grep-invert --retries --retry \
        --require --outputFile --coverageDirectory --coverageProvider --collectCoverageFrom --coverage.reporter \
        --coverage.provider --coverage.include --coverage.exclude --browser --browsers --concurrency --tb --skip \
        --deselect --test-reporter --root --rootDir --configuration --output-logs --log-order",
    list_flags: "--reporters --coverageReporters --testPathIgnorePatterns --modulePathIgnorePatterns --ignoreProjects",
    examples: &["path/to/file.test.ts"],
    ..PLAIN
};

#[rustfmt::skip]
const PYTEST: Runner = Runner {
    programs: "pytest py.test",
    idle: "-V --co --collect-only --fixtures --funcargs --fixtures-per-test --markers --setup-plan --setup-only --cache-show",
    expression_flags: "-k -m",
    subset_flags: "--lf --last-failed --testmon --picked",
    value_flags: "-c -n -o -p -r -W --tb --maxfail --durations --durations-min --ignore --ignore-glob --deselect \
        --rootdir --confcutdir --config-file --basetemp --override-ini --import-mode --capture --show-capture --color \
        --code-highlight --assert --verbosity --pythonwarnings --pdbcls --junitxml --junit-prefix --html --log-level \
        --log-format --log-date-format --log-cli-level --log-cli-format --log-file --log-file-level --log-disable \
        --cov --cov-report --cov-config --cov-fail-under --cov-context --numprocesses --maxprocesses --dist --tx \
        --timeout --timeout-method --reruns --reruns-delay --only-rerun --count --asyncio-mode --ds --dc --browser \
        --base-url --alluredir --json-report-file --report-log --randomly-seed --record-mode --hypothesis-profile \
        --doctest-glob --splits --group --lfnf --last-failed-no-failures --benchmark-json --debug",
    variables: "PYTEST_ADDOPTS",
    examples: &["path/to/test_file.py", "-k test_name"],
    ..PLAIN
};

#[rustfmt::skip]
const CARGO: Runner = Runner {
    programs: "cargo",
    subcommands: "test|t",
    idle: "--no-run --list",
    filter_flags: "-p --package --test --bin --example --bench",
    subset_flags: "--lib --doc",
    workspace_flags: "--workspace --all",
    folder_flags: "-C --manifest-path",
    value_flags: "-F -j -Z --features --jobs --exclude --profile --target --target-dir --color --config \
        --message-format --lockfile-path --skip --test-threads --format --logfile --shuffle-seed",
    examples: &["test test_name", "test -p package_name"],
    ..PLAIN
};

#[rustfmt::skip]
pub static RUNNERS: &[Runner] = &[
    // JavaScript
    Runner {
        programs: "jest",
        idle: "-v --listTests --showConfig --clearCache --init",
        filter_flags: "-t --testNamePattern --testPathPattern --testPathPatterns --selectProjects --projects --roots \
            --testMatch --testRegex --changedSince",
        subset_flags: "-o -f --onlyChanged --onlyFailures --lastCommit --changedFilesWithAncestor --watch",
        folder_flags: "--rootDir",
        value_flags: "-c -w --config --maxWorkers --maxConcurrency --testTimeout --shard --env --testEnvironment \
            --testEnvironmentOptions --outputFile --coverageDirectory --coverageProvider --coverageThreshold \
            --collectCoverageFrom --cacheDirectory --seed --preset --runner --testRunner --testSequencer --filter \
            --testResultsProcessor --workerIdleMemoryLimit --openHandlesTimeout --globalSetup --globalTeardown \
            --globals --transform --moduleNameMapper --resolver",
        list_flags: "--reporters --coverageReporters --testPathIgnorePatterns --coveragePathIgnorePatterns \
            --modulePathIgnorePatterns --transformIgnorePatterns --ignoreProjects --setupFiles --setupFilesAfterEnv",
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
        value_flags: "-c --config --reporter --outputFile --exclude --mode --environment --pool --shard --workspace \
            --maxWorkers --minWorkers --maxConcurrency --testTimeout --hookTimeout --teardownTimeout --bail --retry \
            --browser --browser.name --configLoader --coverage.provider --coverage.reporter --coverage.include \
            --coverage.exclude --coverage.reportsDirectory --outputFile.json --outputFile.junit --sequence.hooks",
        examples: &["run path/to/file.test.ts", "run -t 'test name'"],
        ..PLAIN
    },
    Runner {
        programs: "mocha _mocha",
        idle: "-V --dry-run --list-interfaces --list-reporters init",
        filter_flags: "-g -f --grep --fgrep --spec",
        invert_flags: "-i --invert",
        value_flags: "-j -n -O -r -R -s -t -u --jobs --node-option --reporter --reporter-option --reporter-options \
            --require --slow --timeout --ui --config --package --extension --file --ignore --exclude --retries \
            --global --globals --watch-files --watch-ignore --loader --import",
        examples: &["path/to/file.test.js", "--grep 'test name'"],
        ..PLAIN
    },
    Runner {
        programs: "playwright @playwright/test",
        subcommands: "test",
        idle: "--list --ui",
        filter_flags: "-g --grep --test-list",
        subset_flags: "--last-failed --only-changed",
        value_flags: "-c -j -G --config --workers --browser --reporter --retries --repeat-each --timeout \
            --global-timeout --grep-invert --max-failures --output --shard --trace --tsconfig --update-source-method \
            --project --test-list-invert",
        examples: &["test path/to/file.spec.ts", "test -g 'test name'"],
        ..PLAIN
    },
    Runner {
        programs: "node tsx",
        subcommands: "--test",
        filter_flags: "--test-name-pattern",
        subset_flags: "--test-only",
        value_flags: "-C -r --conditions --require --import --loader --experimental-loader --env-file --tsconfig \
            --test-reporter --test-reporter-destination --test-concurrency --test-timeout --test-shard \
            --test-skip-pattern --test-isolation --test-global-setup --test-coverage-include --test-coverage-exclude",
        examples: &["--test path/to/file.test.js"],
        ..PLAIN
    },
    Runner {
        programs: "bun",
        subcommands: "test",
        filter_flags: "-t -F --test-name-pattern --grep --filter",
        subset_flags: "--only --changed",
        folder_flags: "--cwd",
        value_flags: "-r --preload --timeout --rerun-each --reporter --reporter-outfile --coverage-reporter \
            --coverage-dir --env-file --max-concurrency --seed --retry --conditions --path-ignore-patterns",
        examples: &["test path/to/file.test.ts", "test -t 'test name'"],
        ..PLAIN
    },
    Runner {
        programs: "deno",
        subcommands: "test",
        idle: "--no-run",
        filter_flags: "--filter",
        value_flags: "-c -L --config --import-map --reporter --junit-path --seed --cert --location --ext --lock \
            --log-level --ignore --preload",
        // What follows `--` goes to the tests themselves.
        forwards_to: Some(&Runner { tasks: Some(Tasks { runs_suite: |_| true, by_default: true, ..TASKS }), ..PLAIN }),
        examples: &["test path/to/file_test.ts", "test --filter 'test name'"],
        ..PLAIN
    },

    // Python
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
        value_flags: "-c -p -x -i --conf --parallel --override --workdir --result-json --installpkg --skip-env --colored",
        forwards_to: Some(&PYTEST),
        examples: &["-e py -- path/to/test_file.py"],
        ..PLAIN
    },
    Runner {
        programs: "manage.py django-admin django",
        subcommands: "test",
        filter_flags: "-k -p --pattern --tag",
        value_flags: "-t -v --settings --pythonpath --verbosity --exclude-tag --testrunner --parallel",
        examples: &["test app.tests.test_module"],
        ..PLAIN
    },

    // Rust, Go and Swift
    CARGO,
    Runner {
        subcommands: "nextest run|r",
        expression_flags: "-E --filterset --filter-expr",
        value_flags: "-F -j -P -Z --features --jobs --test-threads --build-jobs --exclude --profile --cargo-profile \
            --target --target-dir --color --config --config-file --tool-config-file --retries --max-fail --partition \
            --run-ignored --no-tests --failure-output --success-output --status-level --final-status-level \
            --show-progress --message-format --cargo-message-format --archive-file --workspace-remap --skip",
        examples: &["nextest run test_name", "nextest run -p package_name"],
        ..CARGO
    },
    Runner {
        programs: "go",
        subcommands: "test",
        idle: "-c -n -list",
        filter_flags: "-run -test.run -bench -fuzz -testify.m -ginkgo.focus",
        folder_flags: "-C",
        value_flags: "-o -p -count -cpu -parallel -timeout -tags -skip -shuffle -vet -exec -benchtime -fuzztime \
            -covermode -coverpkg -coverprofile -cpuprofile -memprofile -blockprofile -mutexprofile -trace -outputdir \
            -ldflags -gcflags -asmflags -mod -modfile -overlay -pgo -buildmode -toolexec",
        // Each folder of Go files is a package.
        manifests: "*.go",
        examples: &["test ./path/to/package", "test ./... -run TestName"],
        ..PLAIN
    },
    Runner {
        programs: "swift",
        subcommands: "test",
        idle: "-l --list-tests --show-codecov-path --show-code-coverage-path list last",
        filter_flags: "-s --filter --specifier --test-product",
        folder_flags: "--package-path",
        value_flags: "-c -j --configuration --jobs --skip --num-workers --xunit-output --scratch-path --build-path \
            --cache-path --sanitize --arch --triple --sdk --traits --build-system -Xswiftc -Xcc -Xlinker -Xcxx",
        examples: &["test --filter SuiteName"],
        ..PLAIN
    },

    // .NET and the JVM
    Runner {
        programs: "dotnet",
        subcommands: "test",
        idle: "-t -? --list-tests",
        filter_flags: "--project --test-modules --filter-class --filter-method --filter-namespace --filter-trait",
        expression_flags: "--filter",
        value_flags: "-a -c -d -e -f -l -o -p -r -s -v --arch --configuration --diag --environment --framework --logger \
            --output --property --runtime --settings --verbosity --collect --results-directory --os --solution \
            --test-adapter-path --artifacts-path --blame-hang-timeout --blame-hang-dump-type --blame-crash-dump-type",
        manifests: "*.sln *.slnx *.csproj *.fsproj *.vbproj",
        examples: &["test path/to/Project.Tests", "test --filter FullyQualifiedName~ClassName"],
        ..PLAIN
    },
    Runner {
        programs: "mvn mvnw mvnd",
        tasks: Some(Tasks { runs_suite: |goal| matches!(goal, "test" | "verify" | "surefire:test"), ..TASKS }),
        idle: "-v -DskipTests -Dmaven.test.skip",
        filter_flags: "-pl --projects -Dtest -Dit.test -Dgroups -Dsuites -Dcucumber.filter.tags",
        folder_flags: "-f --file",
        switches: "-fae -ff -fn",
        value_flags: "-l -P -s -t -T -gs -rf --log-file --activate-profiles --settings --threads --resume-from",
        examples: &["test -Dtest=ClassName", "test -pl module-name"],
        ..PLAIN
    },
    Runner {
        programs: "gradle gradlew",
        tasks: Some(Tasks {
            runs_suite: |task| matches!(task, "test" | ":test" | "check"),
            skip_flags: "-x --exclude-task",
            ..TASKS
        }),
        idle: "-m -v --dry-run --test-dry-run help",
        filter_flags: "--tests",
        folder_flags: "-p --project-dir",
        value_flags: "-b -c -g -D -I -P --console --max-workers --warning-mode --init-script --gradle-user-home --task",
        examples: &["test --tests ClassName", "':module-name:test'"],
        ..PLAIN
    },

    // Ruby, PHP and Elixir
    Runner {
        programs: "rspec",
        idle: "-v --dry-run --init",
        filter_flags: "-e -E -t -P --example --example-matches --tag --pattern",
        subset_flags: "-n --only-failures --next-failure",
        value_flags: "-f -I -o -O -p -r --format --out --options --profile --require --order --seed --exclude-pattern \
            --default-path --deprecation-out --failure-exit-code --error-exit-code",
        examples: &["path/to/file_spec.rb", "-e 'example name'"],
        ..PLAIN
    },
    Runner {
        programs: "rails",
        subcommands: "test|t|test:all",
        filter_flags: "-n -i --name --include",
        value_flags: "-e -s --environment --exclude --seed --profile",
        variables: "TEST TESTOPTS",
        examples: &["test path/to/file_test.rb", "test -n test_name"],
        ..PLAIN
    },
    Runner {
        programs: "rake",
        tasks: Some(Tasks { runs_suite: |task| is_suite(task) || task == "spec", ..TASKS }),
        idle: "-n -D -T -W --dry-run --describe --tasks --where",
        folder_flags: "-C --directory",
        variables: "TEST TESTOPTS SPEC SPEC_OPTS",
        examples: &["test TEST=path/to/file_test.rb"],
        ..PLAIN
    },
    PHPUNIT,
    Runner { programs: "artisan", subcommands: "test", examples: &["test --filter testName"], ..PHPUNIT },
    Runner {
        programs: "mix",
        subcommands: "test",
        idle: "--dry-run",
        filter_flags: "-n --only --name-pattern",
        subset_flags: "--failed --stale",
        value_flags: "--exclude --include --seed --timeout --max-cases --max-failures --max-requires --formatter \
            --slowest --slowest-modules --partitions --export-coverage --exit-status --repeat-until-failure",
        examples: &["test path/to/file_test.exs"],
        ..PLAIN
    },

    // Task runners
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
        idle: "-n --dry-run tasks task t help install use watch",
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
        value_flags: "--concurrency --cache --cache-dir --env-mode --log-order --output-logs --ui --team --token",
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

#[rustfmt::skip]
const PHPUNIT: Runner = Runner {
    programs: "phpunit phpunit.phar pest paratest",
    idle: "--list-tests --list-tests-xml --list-test-files --list-suites --list-groups --check-version \
        --generate-configuration --migrate-configuration --warm-coverage-cache --init",
    filter_flags: "--filter --testsuite --group --covers --uses",
    subset_flags: "--dirty",
    value_flags: "-c -d --configuration --bootstrap --include-path --cache-directory --exclude-group --exclude-filter \
        --exclude-testsuite --test-suffix --coverage-html --coverage-clover --coverage-cobertura --coverage-xml \
        --coverage-php --coverage-filter --log-junit --log-teamcity --testdox-html --testdox-text --order-by \
        --random-order-seed --columns --printer --extension --processes",
    examples: &["path/to/FileTest.php", "--filter testName"],
    ..PLAIN
};

/// `py312` and `ALL` run the suite. `lint`, `docs` and `unit` do not.
fn is_tox_suite(environment: &str) -> bool {
    let version = environment.trim_start_matches("py");
    is_suite(environment) || environment == "ALL" || !version.starts_with(char::is_alphabetic)
}
