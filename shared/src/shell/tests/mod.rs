mod limits;
mod properties;

use super::*;

/// One line for a script: each invocation's words, `?` before an unknown one, then its marks.
fn outline(script: &Script) -> String {
    let describe = |invocation: &Invocation| {
        let mut parts = vec![invocation.program.clone()];
        parts.extend(invocation.args.iter().map(|word| {
            let text = word.text.replace('\n', "⏎");
            let mark = if word.dynamic { "?" } else { "" };
            let is_plain = !text.is_empty() && !text.contains(' ');
            if is_plain { format!("{mark}{text}") } else { format!("{mark}«{text}»") }
        }));
        match &invocation.directory {
            Directory::At(path) if path.as_os_str().is_empty() => {}
            Directory::At(path) => parts.push(format!("@{}", path.display()).replace('\\', "/")),
            Directory::Unknown if invocation.remote => {}
            Directory::Unknown => parts.push("@?".into()),
        }
        let marks = [
            (invocation.in_loop, "+loop"),
            (invocation.detached, "+detached"),
            (invocation.remote, "+remote"),
        ];
        parts
            .extend(marks.iter().filter(|(is_set, _)| *is_set).map(|(_, mark)| (*mark).to_owned()));
        parts.join(" ")
    };
    script.invocations.iter().map(describe).collect::<Vec<_>>().join("; ")
}

/// Each case is a command, then `=>` and its outline on a line of their own.
fn check(cases: &str, dialect: Dialect) {
    let mut wrong = Vec::new();
    let mut command = Vec::new();
    for line in cases.lines().filter(|line| !line.is_empty() && !line.starts_with("## ")) {
        let Some(expected) = line.strip_prefix("=>") else {
            command.push(line);
            continue;
        };
        let command = std::mem::take(&mut command).join("\n");
        let found =
            read(&command, dialect, &[]).map_or("unreadable".into(), |script| outline(&script));
        if found != expected.trim() {
            wrong.push(format!("{command}\n  expected {}\n     found {found}", expected.trim()));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

fn posix(command: &str) -> Script {
    read(command, Dialect::Posix, &[]).unwrap()
}

#[test]
fn reads_shell_syntax() {
    check(include_str!("posix.txt"), Dialect::Posix);
}

#[test]
fn reads_powershell() {
    check(include_str!("powershell.txt"), Dialect::PowerShell);
}

#[test]
fn sees_through_wrappers() {
    check(include_str!("wrappers.txt"), Dialect::Posix);
}

#[test]
fn sees_through_a_users_wrapper() {
    let wrapper = UserWrapper {
        command: "vault with".into(),
        value_flags: vec!["--role".into()],
        operands: 1,
    };
    let script = read("vault with --role ci prod git push; vault list", Dialect::Posix, &[wrapper]);
    assert_eq!(outline(&script.unwrap()), "git push; vault list");
}

#[test]
fn keeps_what_surrounds_a_command() {
    let script = posix("export A=1; B='x y' env C=3 timeout 5 gh pr  create <<<body >log; ls");
    let [gh, ls] = &script.invocations[..] else { panic!("{script:?}") };
    assert_eq!(gh.text, "B='x y' env C=3 timeout 5 gh pr create");
    assert_eq!(gh.wrappers, ["env", "timeout"]);
    assert_eq!(["A", "B", "C"].map(|name| &*gh.variable(name).unwrap().text), ["1", "x y", "3"]);
    assert_eq!(gh.input.as_deref(), Some("body"));
    assert!(gh.output_captured && !ls.output_captured);
    assert_eq!(ls.variables, [("A".to_owned(), Word::literal("1"))]);
}

#[test]
fn finds_comments_wherever_they_stand() {
    let command = "#1\na && #2\nb | #3\nc #4\nfor x in $y; do #5\nd\n#6\ndone #7\nbash -c 'e #8'\nx=$(f #9\n)\necho '#no' a#no\n#10";
    let mut found: Vec<u8> =
        posix(command).comments.iter().map(|text| text.parse().unwrap()).collect();
    found.sort_unstable();
    assert_eq!(found, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
}

#[test]
fn a_mention_survives_quoting_and_case() {
    for command in
        ["sleep 1", "Start-Sleep", "s'le'\"ep\"", "s\\leep", "sle\\\nep", "ssleep", "sl`eep"]
    {
        assert!(mentions(command, "sleep"), "{command}");
    }
    for command in ["", "slee", "sle ep", "é sleép"] {
        assert!(!mentions(command, "sleep"), "{command}");
    }
}
