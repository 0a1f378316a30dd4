//! The four model APIs, as far as the clients need them.

use serde_json::{Value, json};

use super::Host;

/// One message of the model's.
#[derive(Debug)]
pub enum Move {
    Say(String),
    Call { name: String, input: Value },
}

/// Whether a request continues the conversation. Others ask for a title, a route and the like.
pub fn is_turn(url: &str, request: &Value) -> bool {
    let has_tools = request["tools"].as_array().is_some_and(|tools| !tools.is_empty());
    url.contains(":streamGenerateContent")
        || url.ends_with("/responses")
        || has_tools && !url.contains("count") && !url.contains(":generateContent")
}

/// The text that the client added since the model last spoke.
pub fn news(request: &Value) -> String {
    let messages = ["messages", "input", "contents"].iter().find_map(|key| request[key].as_array());
    let is_models = |message: &Value| {
        matches!(message["role"].as_str(), Some("assistant" | "model"))
            || matches!(message["type"].as_str(), Some("function_call" | "custom_tool_call"))
    };
    let latest = messages.and_then(|all| all.rsplit(is_models).next()).unwrap_or_default();
    let mut texts = Vec::new();
    latest.iter().for_each(|message| collect_text(message, &mut texts));
    texts.join("\n")
}

fn collect_text<'a>(value: &'a Value, texts: &mut Vec<&'a str>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect_text(item, texts)),
        Value::Object(fields) => {
            for (name, field) in fields {
                match (name.as_str(), field.as_str()) {
                    ("text" | "content" | "output" | "error", Some(text)) => texts.push(text),
                    _ => collect_text(field, texts),
                }
            }
        }
        _ => {}
    }
}

/// The server-sent events that deliver a move. `id` is unique to it.
pub fn stream(host: Host, next: &Move, id: &str) -> String {
    let events = match host {
        Host::Claude => anthropic(next, id),
        Host::Codex => responses(next, id),
        Host::Gemini => vec![gemini(next)],
        Host::Copilot => vec![chat(next, id, "delta")],
    };
    let frame = |event: &Value| match event["type"].as_str() {
        Some(kind) => format!("event: {kind}\ndata: {event}\n\n"),
        None => format!("data: {event}\n\n"),
    };
    let end = if host == Host::Copilot { "data: [DONE]\n\n" } else { "" };
    events.iter().map(frame).collect::<String>() + end
}

/// The answer to a request that does not stream, where the host makes such requests.
pub fn whole(host: Host, next: &Move, id: &str) -> Option<Value> {
    match host {
        Host::Gemini => Some(gemini(next)),
        Host::Copilot => Some(chat(next, id, "message")),
        Host::Claude | Host::Codex => None,
    }
}

fn anthropic(next: &Move, id: &str) -> Vec<Value> {
    let (block, delta, stop_reason) = match next {
        Move::Say(text) => (
            json!({ "type": "text", "text": "" }),
            json!({ "type": "text_delta", "text": text }),
            "end_turn",
        ),
        Move::Call { name, input } => (
            json!({ "type": "tool_use", "id": format!("toolu_{id}"), "name": name, "input": {} }),
            json!({ "type": "input_json_delta", "partial_json": input.to_string() }),
            "tool_use",
        ),
    };
    let usage = json!({ "input_tokens": 1, "output_tokens": 1 });
    let message = json!({
        "id": format!("msg_{id}"),
        "type": "message",
        "role": "assistant",
        "model": "mock-model",
        "content": [],
        "usage": usage,
    });
    vec![
        json!({ "type": "message_start", "message": message }),
        json!({ "type": "content_block_start", "index": 0, "content_block": block }),
        json!({ "type": "content_block_delta", "index": 0, "delta": delta }),
        json!({ "type": "content_block_stop", "index": 0 }),
        json!({ "type": "message_delta", "delta": { "stop_reason": stop_reason }, "usage": usage }),
        json!({ "type": "message_stop" }),
    ]
}

fn responses(next: &Move, id: &str) -> Vec<Value> {
    let item = match next {
        Move::Say(text) => json!({
            "type": "message",
            "role": "assistant",
            "id": format!("msg_{id}"),
            "content": [{ "type": "output_text", "text": text }],
        }),
        Move::Call { name, input: Value::String(text) } => json!({
            "type": "custom_tool_call",
            "call_id": format!("call_{id}"),
            "name": name,
            "input": text,
        }),
        Move::Call { name, input } => {
            let (namespace, name) =
                name.split_once('.').map_or((None, &**name), |(a, b)| (Some(a), b));
            json!({
                "type": "function_call",
                "call_id": format!("call_{id}"),
                "namespace": namespace,
                "name": name,
                "arguments": input.to_string(),
            })
        }
    };
    let usage = json!({ "input_tokens": 1, "output_tokens": 1, "total_tokens": 2 });
    let response = json!({ "id": format!("resp_{id}"), "usage": usage });
    vec![
        json!({ "type": "response.created", "response": response }),
        json!({ "type": "response.output_item.done", "item": item }),
        json!({ "type": "response.completed", "response": response }),
    ]
}

fn gemini(next: &Move) -> Value {
    let part = match next {
        Move::Say(text) => json!({ "text": text }),
        Move::Call { name, input } => json!({ "functionCall": { "name": name, "args": input } }),
    };
    json!({
        "candidates": [{ "content": { "role": "model", "parts": [part] }, "finishReason": "STOP" }],
        "usageMetadata": { "promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2 },
    })
}

fn chat(next: &Move, id: &str, field: &str) -> Value {
    let (message, finish_reason) = match next {
        Move::Say(text) => (json!({ "role": "assistant", "content": text }), "stop"),
        Move::Call { name, input } => {
            let call = json!({
                "index": 0,
                "id": format!("call_{id}"),
                "type": "function",
                "function": { "name": name, "arguments": input.to_string() },
            });
            (json!({ "role": "assistant", "content": null, "tool_calls": [call] }), "tool_calls")
        }
    };
    json!({
        "id": format!("chat_{id}"),
        "object": if field == "delta" { "chat.completion.chunk" } else { "chat.completion" },
        "created": 1,
        "model": "mock-model",
        "choices": [{ "index": 0, field: message, "finish_reason": finish_reason }],
        "usage": { "prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2 },
    })
}
