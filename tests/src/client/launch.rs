//! Each client's configuration and command line for a headless run against the mock model.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::isolation::contained;
use super::{Client, Host, node_modules};
use crate::sandbox::system_program;

const CLAUDE_TOOLS: &str =
    "Bash,PowerShell,Monitor,Read,Edit,Write,NotebookEdit,Agent,Skill,EnterWorktree,mcp__github";

impl Client {
    /// Writes the client's configuration, keeping the hooks that are installed.
    pub(super) fn command(&self, url: &str, prompt: &str) -> Command {
        // Debian's /etc/profile resets PATH in the login shells that some clients start.
        let path = self.sandbox.sh(r#"echo "$PATH""#);
        let path = shlex::try_quote(&path).expect("a PATH without NUL");
        self.write_home(".profile", format!("export PATH={path}\n"));

        let mut command = self.base_command();
        match self.host {
            Host::Claude => self.claude(&mut command, url),
            Host::Codex => self.codex(&mut command, url),
            Host::Gemini => self.gemini(&mut command, url),
            Host::Copilot => self.copilot(&mut command, url),
        }
        command.args(&self.args);
        match self.host {
            Host::Claude => command.args(["-p", "--", prompt]),
            Host::Codex => command.arg(prompt),
            Host::Gemini | Host::Copilot => command.args(["-p", prompt]),
        };
        command
    }

    fn base_command(&self) -> Command {
        let mut command = contained(&self.sandbox);
        command.envs([("SHELL", "/bin/bash"), ("LANG", "C.UTF-8"), ("NO_COLOR", "1")]);
        if self.host != Host::Claude {
            command.arg(system_program("node").expect("node on PATH"));
        }
        command.arg(self.host.program());
        command
    }

    fn claude(&self, command: &mut Command, url: &str) {
        assert!(
            !std::path::Path::new("/etc/claude-code").exists(),
            "this machine's managed settings would apply to the test"
        );
        command.envs([
            ("ANTHROPIC_API_KEY", "dummy"),
            ("ANTHROPIC_BASE_URL", url),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
            ("DISABLE_AUTOUPDATER", "1"),
        ]);
        command.env("CLAUDE_CODE_TMPDIR", self.sandbox.root().join("tmp"));
        command.args(["--permission-mode", "default", "--allowedTools"]);
        command.args(self.permitted.clone().unwrap_or_else(|| vec![CLAUDE_TOOLS.into()]));
        if self.mcp {
            command.arg("--mcp-config").arg(mcp_servers(url).to_string());
        }
    }

    fn codex(&self, command: &mut Command, url: &str) {
        let project = json!(self.sandbox.cwd());
        // A model that Codex knows, or it offers no `apply_patch`.
        let mut config = format!(
            r#"model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
approval_policy = "never"
sandbox_mode = "workspace-write"
analytics.enabled = false
feedback.enabled = false
features = {{ plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false }}
model_providers.mock = {{ name = "mock", base_url = "{url}/v1", wire_api = "responses" }}
projects.{project}.trust_level = "trusted"
"#
        );
        if self.mcp {
            config += &format!(
                "[mcp_servers.github]\nurl = \"{url}/mcp\"\nrequired = true\n\
                 default_tools_approval_mode = \"approve\"\n"
            );
        }
        self.write_home(".codex/config.toml", &config);
        if self.approve_hooks {
            for hook in self.codex_hooks() {
                let (key, hash) = (&hook["key"], &hook["currentHash"]);
                config += &format!("[hooks.state.{key}]\ntrusted_hash = {hash}\n");
            }
            self.write_home(".codex/config.toml", &config);
        }
        command.args(["exec", "--skip-git-repo-check"]);
    }

    /// The hooks that Codex would list in `/hooks`.
    fn codex_hooks(&self) -> Vec<Value> {
        let mut command = self.base_command();
        command.arg("app-server").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.stderr(Stdio::null()).spawn().expect("Codex starts");
        let mut input = server.stdin.take().expect("a pipe");
        let client_info = json!({ "name": "tests", "version": "0" });
        for message in [
            json!({ "id": 1, "method": "initialize", "params": { "clientInfo": client_info } }),
            json!({ "method": "initialized" }),
            json!({ "id": 2, "method": "hooks/list", "params": { "cwds": [self.sandbox.cwd()] } }),
        ] {
            writeln!(input, "{message}").expect("Codex reads");
        }
        let mut output = BufReader::new(server.stdout.take().expect("a pipe")).lines();
        let reply = output
            .by_ref()
            .filter_map(|line| serde_json::from_str::<Value>(&line.ok()?).ok())
            .find(|message| message["id"] == 2)
            .expect("Codex lists its hooks");
        drop(input);
        server.wait().expect("Codex ends");
        reply["result"]["data"][0]["hooks"].as_array().expect("a list of hooks").clone()
    }

    fn gemini(&self, command: &mut Command, url: &str) {
        let saved = std::fs::read_to_string(self.sandbox.home().join(".gemini/settings.json"));
        let mut settings: Value = saved
            .map(|text| serde_json::from_str(&text).expect("Gemini settings without comments"))
            .unwrap_or_default();
        settings["security"]["auth"]["selectedType"] = json!("gemini-api-key");
        settings["privacy"]["usageStatisticsEnabled"] = json!(false);
        settings["general"]["enableAutoUpdate"] = json!(false);
        settings["general"]["enableAutoUpdateNotification"] = json!(false);
        if self.mcp {
            settings["mcpServers"] = mcp_servers(url)["mcpServers"].take();
        }
        self.write_home(".gemini/settings.json", format!("{settings:#}\n"));
        let trust = json!({ self.sandbox.root().to_string_lossy(): "TRUST_FOLDER" });
        self.write_home(".gemini/trustedFolders.json", trust.to_string());
        command.envs([
            ("GEMINI_API_KEY", "dummy"),
            ("GOOGLE_GEMINI_BASE_URL", url),
            ("GEMINI_CLI_NO_RELAUNCH", "true"),
        ]);
        command.args(["--model", "gemini-2.5-flash", "--approval-mode", "yolo"]);
    }

    fn copilot(&self, command: &mut Command, url: &str) {
        let trust = json!({ "trustedFolders": [self.sandbox.cwd()] });
        self.write_home(".copilot/config.json", trust.to_string());
        if self.mcp {
            self.write_home(".copilot/mcp-config.json", mcp_servers(url).to_string());
        }
        command.envs([
            ("COPILOT_OFFLINE", "true"),
            ("COPILOT_AUTO_UPDATE", "false"),
            ("COPILOT_MODEL", "mock-model"),
            ("COPILOT_PROVIDER_API_KEY", "dummy"),
            ("COPILOT_PROVIDER_BASE_URL", &format!("{url}/v1")),
        ]);
        // The client unpacks itself here, which is too slow to repeat for every test.
        command.env("XDG_CACHE_HOME", node_modules().join(".cache"));
        command.arg("--allow-all-tools");
    }

    fn write_home(&self, path: &str, content: impl AsRef<[u8]>) {
        self.sandbox.write(self.sandbox.home().join(path), content);
    }
}

fn mcp_servers(url: &str) -> Value {
    json!({ "mcpServers": { "github": { "type": "http", "url": format!("{url}/mcp") } } })
}
