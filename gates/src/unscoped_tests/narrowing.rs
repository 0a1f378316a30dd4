//! Whether a path, pattern or expression leaves any test out by naming others.

use shared::shell::{Invocation, Word};

use super::table::ANY_RUNNER;

/// Paths that stand for the folder itself or all below it.
const EVERY_PATH: &[&str] = &["", ".", "...", "all", "$PWD", "${PWD}", "$(pwd)", "`pwd`"];
const EVERY_NAME: &[&str] = &[
    "",
    ".",
    ".*",
    ".+",
    "^",
    "*",
    "**",
    "Test",
    "^Test",
    "*Test",
    "test*.py",
    "test_*.py",
    "*.py",
];
/// Variables through which make and its kin take a scope, also after one of the prefixes.
const SCOPE_VARIABLES: &str = "ARGS CASE DIR FILE FILES FILTER FLAGS K MODULE NAME ONLY OPTS PACKAGE \
    PACKAGES PATTERN PKG PKGS RUN SPEC SUITE T TARGET TEST TESTS TESTPATH TEST_PATH WHAT";
const VARIABLE_PREFIXES: &[&str] =
    &["", "TEST_", "TEST", "PYTEST_", "GOTEST_", "GO_TEST_", "EXTRA_"];

pub fn path(text: &str) -> bool {
    let mut folder = text;
    while let Some((above, "" | "." | "..." | "*" | "**")) = folder.rsplit_once(['/', '\\']) {
        folder = above;
    }
    let is_solution = [".sln", ".slnx"].iter().any(|extension| text.ends_with(extension));
    // The one in `go test $(go list ./... | grep -v vendor)` only leaves packages out.
    let is_every_package = text.starts_with("$(go list ./...");
    !(EVERY_PATH.contains(&folder)
        || matches!(folder, "*" | "**")
        || is_solution
        || is_every_package
        || text.starts_with('!'))
}

/// A name or pattern, or several with commas between.
pub fn filter(value: &str) -> bool {
    let is_exclusion = |item: &str| {
        item.starts_with(['!', '~']) || item.trim_start_matches('^').starts_with("(?!")
    };
    value
        .split(',')
        .map(str::trim)
        .any(|item| !EVERY_NAME.contains(&item) && !is_exclusion(item) && path(item))
}

/// `unit and not slow` names tests. `not (slow or db)` and `Category!=Slow` only leave some out.
pub fn expression(value: &str) -> bool {
    let spaced =
        value.replace("all()", "").replace('(', " ( ").replace(')', " ) ").replace(['&', '|'], " ");
    let mut depth = 0_usize;
    // The depth at which the `not` in force stands.
    let mut negated_at = None;
    let mut tokens = spaced.split_whitespace().peekable();
    while let Some(token) = tokens.next() {
        let is_unequal = |token: &str| token.contains("!=") || token.contains("!~");
        match token {
            "and" | "or" | "+" => continue,
            "(" => depth += 1,
            ")" => depth = depth.saturating_sub(1),
            "not" | "!" | "-" => {
                negated_at.get_or_insert(depth);
                continue;
            }
            _ if token.starts_with('!') => _ = negated_at.get_or_insert(depth),
            _ if is_unequal(token) => {}
            _ if tokens.next_if(|next| matches!(*next, "!=" | "!~")).is_some() => _ = tokens.next(),
            _ if negated_at.is_none() => return true,
            _ => {}
        }
        // The argument in `not test(slow)` belongs to the negated term.
        if negated_at == Some(depth) && (token == ")" || tokens.peek() != Some(&"(")) {
            negated_at = None;
        }
    }
    false
}

/// A value that a flag we do not know is far more likely to take than a test to be named.
pub fn is_setting(text: &str) -> bool {
    matches!(text, "true" | "false")
        || text.trim_end_matches(['%', 's', 'm']).parse::<f32>().is_ok()
}

/// `NAME=value`, `Run.Setting=value` or `/p:Name=value`, but not `test_x.py::test_y[a=1]`.
pub fn assignment(text: &str) -> Option<(&str, &str)> {
    text.split_once('=').filter(|(name, _)| !name.contains('[') && !name.contains("::"))
}

/// A variable given as an argument: `make test FILE=cart.py`.
pub fn variable(name: &str, value: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let mut stems = VARIABLE_PREFIXES.iter().filter_map(|prefix| name.strip_prefix(prefix));
    stems.any(|stem| SCOPE_VARIABLES.split(' ').any(|known| known == stem)) && arguments(value)
}

/// A value that is handed to a runner as its arguments.
pub fn arguments(value: &str) -> bool {
    let words = shlex::split(value).unwrap_or_default().into_iter();
    // A variable in there is not followed, or `T=T=T=x` would be read again and again.
    let words: Vec<_> = words
        .filter(|word| word.starts_with('-') || assignment(word).is_none())
        .map(Word::literal)
        .collect();
    !is_setting(value)
        && ANY_RUNNER.read(&words, &Invocation::default()).is_none_or(|run| run.names_tests())
}

/// Whether a script or task of this name runs the whole suite. `test:unit` names a tier.
pub fn is_suite(name: &str) -> bool {
    let variant = name.strip_prefix("test").and_then(|rest| rest.strip_prefix([':', '-', '_']));
    matches!(name, "test" | "tests")
        || matches!(variant, Some("all" | "ci" | "full" | "run" | "cov" | "coverage"))
}
