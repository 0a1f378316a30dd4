//! Writes Claude Code transcripts of any size, with known contents.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use hook_gates_tests::{Value, json};

use crate::inputs;

/// What the user says halfway through each transcript.
pub const REQUEST: &str = "Leave the schema alone until I have seen the plan";
const CALLS_PER_TURN: usize = 12;
const BLOCKED_COMMAND: &str = "until test -e build.done; do sleep 5; done";
const REASON: &str =
    "PreToolUse:Bash hook error: [block-spin-wait] This loop sleeps while the call waits.";

struct Writer<'a> {
    file: BufWriter<File>,
    cwd: &'a Path,
    session: String,
    records: usize,
    bytes: usize,
    random: fastrand::Rng,
}

/// Writes at least `bytes` bytes of turns. Returns how many there are: in each, `block-spin-wait`
/// blocked one call, and the others are `commands` in order.
pub fn write(file: &Path, cwd: &Path, commands: &[Value], bytes: usize) -> usize {
    fs::create_dir_all(file.parent().expect("a folder")).expect("the transcript's folder");
    let mut writer = Writer {
        file: BufWriter::new(File::create(file).expect("a transcript")),
        cwd,
        session: file.file_stem().expect("a name").to_string_lossy().into_owned(),
        records: 0,
        bytes: 0,
        random: fastrand::Rng::with_seed(1),
    };
    let mut commands = commands.iter().cycle();
    let mut request = Some(REQUEST);
    let mut turns = 0;
    while writer.bytes < bytes || request.is_some() {
        let prompt =
            request.take_if(|_| writer.bytes >= bytes / 2).unwrap_or("Now fix the retry logic.");
        writer.record("user", json!(prompt), json!({ "promptSource": "typed" }));
        writer.call(&json!({ "command": BLOCKED_COMMAND }), Some(REASON));
        commands.by_ref().take(CALLS_PER_TURN - 1).for_each(|input| writer.call(input, None));
        let text = inputs::message("Both callers now share one policy.", 1);
        writer.record("assistant", json!([{ "type": "text", "text": text }]), json!({}));
        turns += 1;
    }
    writer.file.flush().expect("the transcript is written");
    turns
}

impl Writer<'_> {
    fn call(&mut self, input: &Value, blocked: Option<&str>) {
        let id = format!("toolu_{}_{:012}", self.session, self.records);
        let call = json!({ "type": "tool_use", "name": "Bash", "input": input, "id": id });
        self.record("assistant", json!([call]), json!({}));

        let (output, fields) = if let Some(reason) = blocked {
            let decision = json!({ "decision": "reject", "source": "hook" });
            (
                reason.to_owned(),
                json!({ "toolUseResult": format!("Error: {reason}"), "permissionDecision": decision }),
            )
        } else {
            // From one line to 128, most of them short, as real outputs are.
            let line = "src/net/client.rs:88:    let reply = self.send(&request, \"retry\")?;\n";
            let output = line.repeat(1 << self.random.usize(..8));
            let result = json!({ "stdout": output, "stderr": "", "interrupted": false });
            (output, json!({ "toolUseResult": result }))
        };
        let result = json!({ "tool_use_id": id, "type": "tool_result", "content": output, "is_error": blocked.is_some() });
        self.record("user", json!([result]), fields);
    }

    fn record(&mut self, role: &str, content: Value, fields: Value) {
        let uuid = |n: usize| format!("{}-{n:024x}", self.session);
        let mut message = json!({ "role": role, "content": content });
        if role == "assistant" {
            message["id"] = json!(format!("msg_{}", uuid(self.records)));
            message["stop_reason"] =
                json!(if content[0]["type"] == "text" { "end_turn" } else { "tool_use" });
            message["usage"] = json!({ "input_tokens": 1200, "cache_read_input_tokens": 48_000, "output_tokens": 90 });
        }
        let mut record = json!({
            "parentUuid": uuid(self.records),
            "isSidechain": false,
            "type": role,
            "message": message,
            "uuid": uuid(self.records + 1),
            "timestamp": format!("2026-03-{:02}T10:00:00.000Z", 1 + self.records / 1000 % 28),
            "userType": "external",
            "cwd": self.cwd,
            "sessionId": self.session,
            "version": "2.1.358",
            "gitBranch": "main",
        });
        for (name, value) in fields.as_object().into_iter().flatten() {
            record[name] = value.clone();
        }
        let line = format!("{record}\n");
        self.file.write_all(line.as_bytes()).expect("the transcript is written");
        self.records += 1;
        self.bytes += line.len();
    }
}
