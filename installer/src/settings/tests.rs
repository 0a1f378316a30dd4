//! Random settings files, in random layouts.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::Settings;
use crate::entries;
use crate::launch::Launch;
use crate::layout::{CLAUDE, LAYOUTS, Layout};
use crate::programs::Programs;

fn hooks(layout: &Layout, programs: &Programs) -> Map<String, Value> {
    Launch::OnPath.hooks(layout, &entries::of(layout, programs))
}

fn content(random: &mut Rng, layout: &Layout) -> Value {
    let mut events = Map::new();
    for _ in 0..random.usize(..4) {
        let handler = json!({ "type": "command", "command": "echo \"é\" // }" });
        let group = json!({ "matcher": "Bash", "hooks": vec![handler; random.usize(..3)] });
        let (_, event) = random.choice(layout.events).unwrap();
        events.insert((*event).into(), vec![group; random.usize(1..3)].into());
    }
    let mut members = vec![("description", json!(["a", {}, 1.5]))];
    members.extend((!events.is_empty()).then(|| ("hooks", events.into())));
    random.shuffle(&mut members);
    members.into_iter().collect()
}

/// `value` with something from `gaps` between any two tokens.
fn scatter(value: &Value, gaps: &[&str], random: &mut Rng) -> String {
    let members = |all: Vec<String>| all.join(",");
    let text = match value {
        Value::Array(all) => {
            format!("[{}]", members(all.iter().map(|one| scatter(one, gaps, random)).collect()))
        }
        Value::Object(all) => {
            let all = all.iter().map(|(key, one)| {
                [json!(key), one.clone()].map(|part| scatter(&part, gaps, random)).join(":")
            });
            format!("{{{}}}", members(all.collect()))
        }
        plain => plain.to_string(),
    };
    format!("{}{text}{}", random.choice(gaps).unwrap(), random.choice(gaps).unwrap())
}

fn text(random: &mut Rng, layout: &Layout) -> String {
    let content = content(random, layout);
    let gaps = ["", "", " ", "\n", "\n\t", "\n\n   ", "/* } */", " // ],\n"];
    let text = match random.u8(..4) {
        0 => content.to_string(),
        1 => format!("{content:#}\n"),
        _ => scatter(&content, &gaps[..if layout.allows_comments { 8 } else { 6 }], random),
    };
    let text = if random.bool() { text.replace('\n', "\r\n") } else { text };
    if random.u8(..5) == 0 { format!("\u{feff}{text}") } else { text }
}

#[test]
fn installing_twice_equals_once_and_uninstalling_gives_back_the_file() {
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let layout = random.choice(LAYOUTS).unwrap();
        let original = text(&mut random, layout);
        let mut settings = Settings::parse(layout, Some(original.clone())).unwrap();
        for _ in 0..2 {
            let programs = hook_gates::hook_programs().filter(|_| random.u8(..4) == 0).collect();
            let wanted = hooks(layout, &programs);
            settings = settings.with_ours(&wanted).unwrap();
            assert_eq!(settings.programs(), programs, "seed {seed}");
            assert_eq!(settings.with_ours(&wanted).unwrap().text, settings.text, "seed {seed}");
        }
        assert_eq!(settings.with_ours(&Map::new()).unwrap().text.unwrap(), original, "seed {seed}");
    }
}

#[test]
fn a_damaged_file_is_refused_or_merged_but_never_a_crash() {
    let wanted = hooks(&CLAUDE, &Programs::parse("block-spin-wait").unwrap());
    for seed in 0..500 {
        let mut random = Rng::with_seed(seed);
        let layout = random.choice(LAYOUTS).unwrap();
        let mut letters: Vec<_> = text(&mut random, layout).chars().collect();
        let at = random.usize(..letters.len());
        letters[at] = random.choice("{}[],:\"/\\ \u{a0}\0x".chars().collect::<Vec<_>>()).unwrap();
        match Settings::parse(layout, Some(letters.into_iter().collect())) {
            Ok(settings) => {
                assert!(settings.with_ours(&wanted).unwrap().programs().has("block-spin-wait"))
            }
            Err(refusal) => assert!(refusal.to_string().starts_with("line "), "{refusal}"),
        }
    }
}

#[test]
fn a_blank_file_is_taken_unless_its_spaces_are_none_to_json() {
    assert!(Settings::parse(&CLAUDE, Some("\u{feff} \r\n\t".into())).is_ok());
    let refusal = Settings::parse(&CLAUDE, Some("\n\u{b}".into())).unwrap_err();
    assert!(refusal.to_string().starts_with("line 2: not valid JSON"), "{refusal}");
}

#[test]
fn what_is_added_takes_the_style_of_the_file() {
    let wanted = hooks(&CLAUDE, &Programs::gates());
    let expected = json!({ "model": "opus", "hooks": wanted });
    let styles: [fn(&Value) -> String; 3] = [
        Value::to_string,
        |value| format!("{value:#}"),
        |value| format!("{value:#}\n").replace("  ", "\t").replace('\n', "\r\n"),
    ];
    for style in styles {
        let settings = Settings::parse(&CLAUDE, Some(style(&json!({ "model": "opus" })))).unwrap();
        assert_eq!(settings.with_ours(&wanted).unwrap().text.unwrap(), style(&expected));
    }
}

#[test]
fn a_key_is_refused_only_where_claude_code_would_ignore_the_file() {
    let handler = |handler| json!({ "hooks": { "PreToolUse": [{ "hooks": [handler] }] } });
    let parse = |content: Value| Settings::parse(&CLAUDE, Some(content.to_string()));
    for (content, cause) in [
        (json!({ "cleanupPeriodDays": 0 }), "at least 1"),
        (json!({ "cleanupPeriodDays": 1.5 }), "whole number"),
        (json!({ "attribution": { "commit": false } }), "`commit` must be a string"),
        (json!({ "enabledPlugins": { "a@b": "yes" } }), "`a@b` must be true or false"),
        (json!({ "sandbox": { "network": { "allowedDomains": "x" } } }), "array of strings"),
        (json!({ "statusLine": { "command": "x" } }), "`statusLine` has no `type`"),
        (handler(json!({ "type": "http", "url": "nowhere" })), "must be a URL"),
        (handler(json!({ "type": "mcp_tool", "tool": "x" })), "has no `server`"),
    ] {
        let refusal = parse(content).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    let tolerated = json!({
        "attribution": false,
        "enabledPlugins": { "a@b": ["x"] },
        "env": { "A": 1 },
        "permissions": { "defaultMode": "manual", "allow": [1, "bash(x"] },
    });
    assert_eq!(parse(tolerated).unwrap().unknown_value, None);
}

#[test]
fn a_comment_among_our_entries_outlives_them() {
    let gemini = Layout::named("gemini").unwrap();
    let wanted = hooks(gemini, &Programs::gates());
    let text =
        format!("{:#}", json!({ "hooks": wanted })).replace("\"matcher\"", "// mine\n\"matcher\"");
    let emptied =
        Settings::parse(gemini, Some(text.clone())).unwrap().with_ours(&Map::new()).unwrap();
    assert!(emptied.handlers.is_empty());
    assert_eq!(emptied.text.unwrap().matches("// mine").count(), text.matches("// mine").count());
}
