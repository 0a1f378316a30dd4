//! Our PowerShell reader against the real parser. No script is run.

use hook_gates_tests::{Sandbox, fixture, json, powershell};
use shared::shell::{self, Dialect};

/// For each script, null if it does not parse, or else its commands as typed.
const LIST_COMMANDS: &str = r#"
using namespace System.Management.Automation.Language
foreach ($script in Get-Content scripts.json -Raw | ConvertFrom-Json) {
    $errors = $null
    $tree = [Parser]::ParseInput($script, [ref]$null, [ref]$errors)
    $commands = $tree.FindAll({ $args[0] -is [CommandAst] }, $true)
    $typed = @($commands | ForEach-Object { $_.CommandElements.Extent.Text -join ' ' })
    if ($errors) { 'null' } else { ConvertTo-Json $typed -Compress }
}
"#;

#[test]
fn finds_the_commands_that_the_real_parser_finds() {
    let sandbox = Sandbox::without_repo()
        .with_env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")
        .with_env("POWERSHELL_TELEMETRY_OPTOUT", "1");
    let text = sandbox.read(fixture("powershell.txt"));
    let scripts: Vec<_> = text
        .split("\n\n")
        .flat_map(|script| [script.to_owned(), script.replace('\n', "\r\n")])
        .collect();
    sandbox.write("scripts.json", json!(scripts).to_string());
    sandbox.write("list.ps1", LIST_COMMANDS);
    let pwsh = powershell();
    let listed = sandbox.run(pwsh.to_str().unwrap(), &["-NoProfile", "list.ps1"]).assert_succeeds();

    assert_eq!(listed.lines().count(), scripts.len(), "{listed}");
    for (script, real) in scripts.iter().zip(listed.lines()) {
        let ours = shell::read(script, Dialect::PowerShell, &[]).ok();
        let mut ours: Option<Vec<_>> =
            ours.map(|read| read.invocations.into_iter().map(|each| each.text).collect());
        let mut real: Option<Vec<String>> = serde_json::from_str(real).unwrap();
        for commands in [&mut ours, &mut real].into_iter().flatten() {
            commands.sort();
        }
        assert_eq!(ours, real, "{script}");
    }
}
