//! Input that is far too large or too deep is refused by name, and long plain input is read.

use super::*;

const DIALECTS: [Dialect; 2] = [Dialect::Posix, Dialect::PowerShell];

#[track_caller]
fn assert_refused(command: &str, dialect: Dialect, cause: &str) {
    let found = read(command, dialect, &[]).map(|script| script.invocations.len());
    assert!(found.as_ref().is_err_and(|found| found.0.contains(cause)), "{dialect:?}: {found:?}");
}

#[test]
fn deep_nesting_is_refused() {
    for dialect in DIALECTS {
        for (opener, closer) in [("$(", ")"), ("a \"$(", ")\""), ("( ", " )"), ("{", "")] {
            let command = opener.repeat(10_000) + "a" + &closer.repeat(10_000);
            assert_refused(&command, dialect, "nests deeper");
        }
    }
    assert_refused(&"{".repeat(100_000), Dialect::Posix, "nests deeper");
    assert_refused(
        &format!("a '{}{}'", "{".repeat(900), "x".repeat(100_000)),
        Dialect::Posix,
        "nests deeper",
    );
    assert_refused(&("env ".repeat(200) + "a"), Dialect::Posix, "nests deeper");
    assert_refused(&"$a = ".repeat(10_000), Dialect::PowerShell, "nests deeper");
    assert_refused(&"@{".repeat(10_000), Dialect::PowerShell, "nests deeper");
}

#[test]
fn a_run_of_prefixes_does_not_overflow_the_stack() {
    for prefix in ["time ", "time -p ! ", "coproc ", "f() ", "f ( )\n", "f()"] {
        assert_refused(&(prefix.repeat(40_000) + "a"), Dialect::Posix, "nests deeper");
    }
    assert_refused(&("time ".repeat(1000) + "a"), Dialect::Posix, "nests deeper");
    assert!(read(&("f() ".repeat(1000) + "{ a; }"), Dialect::Posix, &[]).is_err());
    let calls = format!("python <<'END'\n{}END\nlast", "check()\n".repeat(900));
    assert_eq!(outline(&posix(&calls)), "python; last");
}

#[test]
fn a_command_that_multiplies_is_refused() {
    let doubling = (0..40).map(|n| format!("function f{} {{ f{n}; f{n}; }}\n", n + 1));
    let functions = doubling.collect::<String>() + "f40";
    for dialect in DIALECTS {
        assert_refused(&functions, dialect, "too many commands");
    }
    assert_refused(&("eval ".repeat(5_000) + "a"), Dialect::Posix, "too many commands");
    assert_refused(&format!("a=x; {}", "a=$a$a; ".repeat(60)), Dialect::Posix, "too many commands");
}

#[test]
fn a_huge_command_is_refused() {
    for dialect in DIALECTS {
        assert_refused(&"a".repeat(5 << 20), dialect, "longer than 1 MiB");
        assert_refused(&"a;".repeat(500_000), dialect, "words");
        assert_refused(&"`a`".repeat(300_000), dialect, "words");
    }
}

#[test]
fn a_long_chain_is_read_to_its_end() {
    for (dialect, link) in
        DIALECTS.into_iter().flat_map(|each| [(each, " && "), (each, "|"), (each, "\n")])
    {
        let command = format!("a 'x && y'{link}").repeat(20_000) + "last";
        let script = read(&command, dialect, &[]).unwrap();
        let (last, others) = script.invocations.split_last().unwrap();
        assert_eq!((last.program.as_str(), others.len()), ("last", 20_000));
        assert!(others.iter().all(|other| other.args == [Word::literal("x && y")]));
    }
}

#[test]
fn a_long_document_is_read() {
    let command = format!("cat <<'END'\n{}END\nlast", "{ \"é\": [$(a), `b`] }\n".repeat(25_000));
    assert_eq!(outline(&posix(&command)), "cat; last");
}
