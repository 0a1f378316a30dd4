//! The tool calls in the JavaScript that Codex's default model writes. Only literal arguments
//! can be known without running it.

use serde_json::json;

/// Each `tools.NAME(...)` in `script`, with the input that a direct call would have had.
pub fn calls(script: &str) -> Vec<(&str, String)> {
    let (mut calls, mut rest) = (Vec::new(), script);
    while let Some((_, after)) = rest.split_once("tools.") {
        let length = after.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(after.len());
        let (tool, after) = after.split_at(length);
        rest = after;
        let Some(arguments) = after.strip_prefix('(') else { continue };
        let known = match tool {
            "exec_command" => command(arguments),
            _ => literal(arguments),
        };
        let input;
        (input, rest) = known.unwrap_or((String::new(), arguments));
        calls.push((tool, input));
    }
    calls
}

fn command(arguments: &str) -> Option<(String, &str)> {
    let start = arguments.find("cmd").filter(|start| !arguments[..*start].contains(')'))?;
    let value = arguments[start + 3..].trim_start_matches(['"', '\'', ' ']).strip_prefix(':')?;
    let (text, rest) = literal(value)?;
    Some((json!({ "cmd": text }).to_string(), rest))
}

/// The value of the string that `source` starts with, and what follows it.
fn literal(source: &str) -> Option<(String, &str)> {
    let mut characters = source.trim_start().chars();
    let quote = characters.next().filter(|mark| matches!(mark, '"' | '\'' | '`'))?;
    let mut value = String::new();
    loop {
        value.push(match characters.next()? {
            mark if mark == quote => return Some((value, characters.as_str())),
            '\\' => match characters.next()? {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                other => other,
            },
            other => other,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literal_arguments_are_read() {
        let script = r#"await tools.exec_command({ yield_time_ms: 9, "cmd": "grep \"tools.x(\" a\nls" });
            await tools.exec_command(other); await tools.exec_command({cmd: `pwd`});
            tools.apply_patch('*** Begin'); tools.length"#;
        let expected = [
            ("exec_command", r#"{"cmd":"grep \"tools.x(\" a\nls"}"#),
            ("exec_command", ""),
            ("exec_command", r#"{"cmd":"pwd"}"#),
            ("apply_patch", "*** Begin"),
        ];
        assert_eq!(calls(script), expected.map(|(tool, input)| (tool, input.to_owned())));
    }
}
