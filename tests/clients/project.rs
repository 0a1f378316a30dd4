//! The project that the clients work in.

use hook_gates_tests::{Host, Sandbox};

pub const ALL_GATES: &str = "block-spin-wait,block-unscoped-tests,pr-guidance-gate,\
    require-outstanding-sweep,pr-review-gate,rfc-gate,context-gate,workflow-gate";

/// What every stub prints, and no reason does.
pub const RAN: &str = "the stub ran";
pub const GUIDANCE: &str = "Attach a screenshot and a risk map.";
pub const TOKEN: &str = "# PR_GUIDANCE_HASH=";
/// Ends by itself if a gate lets it through.
pub const LOOP: &str = "for n in 1 2; do sleep 1; done";

/// A repository with stubs for the programs that tests name, and `gates` installed for the user.
pub fn with_gates(host: Host, gates: &str) -> Sandbox {
    let sandbox = with_stubs();
    install(&sandbox, host, "user", gates);
    sandbox
}

pub fn with_stubs() -> Sandbox {
    let sandbox = Sandbox::new();
    for program in ["npm", "pnpm", "pytest", "rspec", "jest", "deploy"] {
        sandbox.stub(program, &format!("echo {RAN}"));
    }
    let create =
        "case $* in *--fail*) exit 1 ;; *create*) echo https://github.com/acme/app/pull/7 ;; esac";
    sandbox.stub("gh", &format!("echo {RAN}\n{create}"));
    sandbox
}

#[track_caller]
pub fn install(sandbox: &Sandbox, host: Host, scope: &str, gates: &str) {
    let args = ["--yes", "--host", host.name(), "--scope", scope, "--gates", gates];
    sandbox.run("hooks-install", &args).assert_succeeds();
}
