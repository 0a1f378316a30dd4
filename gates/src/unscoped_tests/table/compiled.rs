//! The runners of Rust, Go, Swift, .NET and the JVM.

use super::{PLAIN, Runner, TASKS, Tasks};

#[rustfmt::skip]
const CARGO: Runner = Runner {
    programs: "cargo",
    subcommands: "test|t",
    idle: "--no-run --list",
    filter_flags: "-p --package --test --bin --example --bench",
    subset_flags: "--lib --doc",
    workspace_flags: "--workspace --all",
    folder_flags: "-C --manifest-path",
    value_flags: "-F -j -Z --features --jobs --exclude --profile --target --target-dir --color \
        --config --message-format --lockfile-path --skip --test-threads --format --logfile \
        --shuffle-seed",
    examples: &["test test_name", "test -p package_name"],
    ..PLAIN
};

#[rustfmt::skip]
pub static RUNNERS: &[Runner] = &[
    CARGO,
    Runner {
        subcommands: "nextest run|r",
        expression_flags: "-E --filterset --filter-expr",
        value_flags: "-F -j -P -Z --features --jobs --test-threads --build-jobs --exclude \
            --profile --cargo-profile --target --target-dir --color --config --config-file \
            --tool-config-file --retries --max-fail --partition --run-ignored --no-tests \
            --failure-output --success-output --status-level --final-status-level --show-progress \
            --message-format --cargo-message-format --archive-file --workspace-remap --skip \
            --flaky-result --stress-count --stress-duration --debugger --tracer --extract-to \
            --cargo-metadata --binaries-metadata --target-dir-remap --user-config-file",
        examples: &["nextest run test_name", "nextest run -p package_name"],
        ..CARGO
    },
    Runner {
        programs: "go",
        subcommands: "test",
        idle: "-c -n -list",
        filter_flags: "-run -test.run -bench -fuzz -testify.m -ginkgo.focus",
        folder_flags: "-C",
        value_flags: "-o -p -count -cpu -parallel -timeout -tags -skip -shuffle -vet -exec \
            -benchtime -fuzztime -covermode -coverpkg -coverprofile -cpuprofile -memprofile \
            -blockprofile -mutexprofile -trace -outputdir -ldflags -gcflags -asmflags -mod \
            -modfile -overlay -pgo -buildmode -toolexec",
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
        value_flags: "-c -j --configuration --jobs --skip --num-workers --xunit-output \
            --scratch-path --build-path --cache-path --sanitize --arch --triple --sdk --traits \
            --build-system -Xswiftc -Xcc -Xlinker -Xcxx",
        examples: &["test --filter SuiteName"],
        ..PLAIN
    },

    Runner {
        programs: "dotnet",
        subcommands: "test",
        idle: "-t -? --list-tests",
        filter_flags: "--project --test-modules --filter-class --filter-method --filter-namespace \
            --filter-trait",
        expression_flags: "--filter",
        value_flags: "-a -c -d -e -f -l -o -p -r -s -v --arch --configuration --diag --environment \
            --framework --logger --output --property --runtime --settings --verbosity --collect \
            --results-directory --os --solution --test-adapter-path --artifacts-path \
            --blame-hang-timeout --blame-hang-dump-type --blame-crash-dump-type",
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
        value_flags: "-l -P -s -t -T -gs -rf --log-file --activate-profiles --settings --threads \
            --resume-from",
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
        value_flags: "-b -c -g -D -I -P --console --max-workers --warning-mode --init-script \
            --gradle-user-home --task",
        examples: &["test --tests ClassName", "':module-name:test'"],
        ..PLAIN
    },
];
