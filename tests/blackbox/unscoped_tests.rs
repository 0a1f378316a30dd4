use hook_gates_tests::{Sandbox, workspace};

const GATE: &str = "block-unscoped-tests";
const WHOLE: &str = "runs the whole test suite";

/// The commands that a reason offers, each on an indented line.
fn remedies(reason: &str) -> Vec<&str> {
    reason.lines().filter_map(|line| line.strip_prefix("  ")).collect()
}

fn monorepo() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in ["package.json", "packages/web/package.json", "packages/web/src/a.ts", "src/a.ts"] {
        sandbox.write(file, "{}");
    }
    sandbox
}

#[test]
fn every_remedy_for_every_case_gets_through() {
    let sandbox = Sandbox::new();
    let cases = sandbox.read(workspace().join("gates/src/unscoped_tests/cases.toml"));
    let cases: toml::Table = cases.parse().unwrap();
    for case in cases["shell"]["blocks"].as_array().unwrap() {
        let case = case.as_str().unwrap();
        let answer = sandbox.before(GATE, case);
        let reason = answer.reason().unwrap_or_else(|| panic!("{case} is not blocked"));
        assert!(!remedies(&reason).is_empty(), "{reason}");
        for remedy in remedies(&reason) {
            assert!(!sandbox.before(GATE, remedy).blocks(), "{remedy} is blocked, after {case}");
        }
    }
}

#[test]
fn the_remedy_keeps_the_way_the_runner_was_started() {
    let sandbox = Sandbox::new();
    for (command, remedy) in [
        (
            "uv run --with pytest pytest -q | tail",
            "uv run --with pytest pytest path/to/test_file.py",
        ),
        ("./gradlew clean test", "./gradlew test --tests ClassName"),
        ("pnpm vitest", "pnpm vitest run path/to/file.test.ts"),
        ("npm run test:ci", "npm run test:ci -- path/to/file.test.ts"),
        ("CI=1 pnpm test -- -t 'adds up' \"$file\"", "CI=1 pnpm test -t 'adds up' \"$file\""),
        ("npm test --grep=a -w web -- --bail", "npm test -w web -- --grep=a --bail"),
    ] {
        assert_eq!(remedies(&sandbox.before(GATE, command).assert_blocks(""))[0], remedy);
    }
}

#[test]
fn a_run_in_a_sub_package_passes() {
    let sandbox = monorepo();
    for command in [
        "cd packages/web && npm test",
        "(cd packages/web/src; npx vitest run)",
        "pnpm -C packages/web test",
        "for p in web; do (cd packages/$p && npm test); done",
    ] {
        sandbox.before(GATE, command).assert_passes();
    }
    sandbox.in_dir("packages/web").before(GATE, "npm test").assert_passes();
}

#[test]
fn a_folder_that_is_not_shown_to_be_a_sub_package_is_no_scope() {
    let sandbox = monorepo();
    for command in [
        "cd src && npm test",
        "npm --prefix src test",
        "cd packages/missing && npm test",
        "cd $package && npm test",
        "(cd packages/web); npm test",
        "cd packages/web && cd ../.. && npm test",
        "cd packages/web && pnpm -r test",
        "cd src && npx jest ..",
        "cd packages/web && npx jest ../..",
        "ssh build 'cd packages/web && npm test'",
        &format!("npx jest '{}'", sandbox.cwd().display()),
    ] {
        sandbox.before(GATE, command).assert_blocks(WHOLE);
    }
}

#[test]
fn a_manifest_above_the_repository_does_not_count() {
    let sandbox = Sandbox::new();
    sandbox.write("../package.json", "{}");
    sandbox.write("app/package.json", "{}");
    sandbox.before(GATE, "cd app && npm test").assert_blocks(WHOLE);
}

#[test]
fn a_go_package_needs_no_manifest_of_its_own() {
    let sandbox = Sandbox::new();
    sandbox.write("src/go.mod", "");
    sandbox.write("src/cart/cart_test.go", "");
    sandbox.before(GATE, "cd src/cart && go test").assert_passes();
    sandbox.before(GATE, "cd src && go test ./...").assert_blocks(WHOLE);
}

#[test]
fn users_add_runners_and_exempt_commands() {
    let sandbox = Sandbox::new();
    sandbox.before(GATE, "scripts/check suite").assert_passes();
    let config = "
        [block-unscoped-tests]
        exempt = ['uv run pytest -m \"not slow\"', 'make test']
        [[block-unscoped-tests.runners]]
        command = './scripts/check suite'
        filter_flags = ['--only']
        value_flags = ['--format']
        example = '--only NAME'
    ";
    sandbox.write(".gates.toml", config);
    let reason = sandbox.before(GATE, "scripts/check suite --format tap").assert_blocks(WHOLE);
    assert_eq!(remedies(&reason), ["scripts/check suite --only NAME"]);
    for command in
        [remedies(&reason)[0], "scripts/check lint", "make -j4 test", "pytest -q -m 'not slow'"]
    {
        sandbox.before(GATE, command).assert_passes();
    }
    sandbox.before(GATE, "make test && pytest").assert_blocks("`pytest`");
}
