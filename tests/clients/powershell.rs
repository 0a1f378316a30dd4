//! Claude Code's PowerShell tool, with `pwsh` from the variable `PWSH` or from `PATH`.

use hook_gates_tests::{Client, Host, json, powershell};

use crate::project::{self, ALL_GATES, RAN, TOKEN};

#[test]
fn every_command_gate_judges_powershell() {
    let sandbox = project::with_gates(Host::Claude, ALL_GATES)
        .with_env("CLAUDE_CODE_USE_POWERSHELL_TOOL", "1")
        .with_env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
    sandbox.stub("pwsh", &format!(r#"exec '{}' "$@""#, powershell().display()));
    sandbox.write(
        ".gates.toml",
        "[[rules]]\nname = \"no-deploy\"\ncommand = \"deploy\"\ndeny = \"Ask first.\"\n",
    );
    let mut agent = Client::new(Host::Claude, &sandbox).start("Merge it.");
    let mut run = |command: &str| agent.tool("PowerShell", json!({ "command": command }));

    run("foreach ($n in 1..2) { Start-Sleep -Seconds 1 }").assert_has("[block-spin-wait]");
    run("& 'pytest' -q | Select-Object -Last 5").assert_has("[block-unscoped-tests]");
    run("rfc draft cache").assert_has("[rfc-gate]");
    run("if ($true) { deploy }").assert_has("[workflow-gate]");
    let token = run("gh pr merge 7").assert_has("[pr-guidance-gate]").remedy(TOKEN);
    run(&format!("{token}\ngh pr create --fill")).assert_has("[pr-review-gate]").assert_lacks(RAN);

    run(&format!("{token}\ngh pr merge 7")).assert_has(RAN);
    run("Write-Output @'\nwhile ($true) { Start-Sleep 1 }\n'@ # pytest")
        .assert_has("Start-Sleep")
        .assert_lacks("hook");
    agent.finish("It is merged.");
}
