//! An MCP server with GitHub's pull request tools, which do nothing but report success.

use serde_json::{Value, json};

const TOOLS: [&str; 4] =
    ["create_pull_request", "update_pull_request", "merge_pull_request", "list_pull_requests"];

/// The reply to a JSON-RPC message, or none for a notification.
pub fn reply(message: &Value) -> Option<Value> {
    let id = message.get("id")?;
    let params = &message["params"];
    let result = match message["method"].as_str()? {
        "initialize" => json!({
            "protocolVersion": params["protocolVersion"],
            "capabilities": { "tools": {} },
            "serverInfo": { "name": "stub", "version": "0" },
        }),
        "ping" => json!({}),
        "tools/list" => json!({ "tools": TOOLS.map(describe) }),
        "tools/call" => {
            let url = "https://github.com/acme/app/pull/7";
            let text = json!({ "id": "7", "url": url, "received": params["arguments"] });
            json!({ "content": [{ "type": "text", "text": text.to_string() }] })
        }
        _ => {
            let error = json!({ "code": -32601, "message": "unknown method" });
            return Some(json!({ "jsonrpc": "2.0", "id": id, "error": error }));
        }
    };
    Some(json!({ "jsonrpc": "2.0", "id": id, "result": result }))
}

fn describe(name: &str) -> Value {
    let mut properties = json!({ "pullNumber": { "type": "number" } });
    for field in ["owner", "repo", "title", "head", "base", "body"] {
        properties[field] = json!({ "type": "string" });
    }
    let schema = json!({ "type": "object", "properties": properties });
    json!({ "name": name, "description": "A stub.", "inputSchema": schema })
}
