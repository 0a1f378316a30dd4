//! The gates before a shell command: on everyday traffic, and when they block.

use hook_gates_tests::{Answer, Sandbox, Value, json};

use super::{Case, Workload, before_tool};
use crate::inputs;
use crate::job::Job;

const CHAIN: &str = "gate-chain block-spin-wait block-unscoped-tests pr-guidance-gate \
    require-outstanding-sweep pr-review-gate rfc-gate context-gate workflow-gate";

/// Each command gate, with a command that it blocks.
const GATES: [(&str, &str); 5] = [
    ("block-spin-wait", "until curl -sf localhost:3000/health; do sleep 2; done"),
    ("block-unscoped-tests", "cargo test 2>&1 | tail -20"),
    ("pr-guidance-gate", "gh pr create --title 'Share the retry policy' --body-file notes.md"),
    ("pr-review-gate", "gh pr create --title 'Share the retry policy' --body-file notes.md"),
    ("rfc-gate", "rfc draft retry-policy"),
];

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for (gate, _) in GATES {
        let job = move |load: &Workload, sandbox: &Sandbox| on_traffic(load, sandbox, gate);
        cases.push(Case::new(format!("traffic/{gate}"), job).within(1.3).under_mib(6));
    }
    for (name, program, rules) in [
        ("context-gate", "context-gate", 0),
        ("workflow-gate", "workflow-gate", 0),
        ("workflow-gate-20-rules", "workflow-gate", 20),
        ("gate-chain", CHAIN, 0),
        ("gate-chain-20-rules", CHAIN, 20),
    ] {
        let job = move |load: &Workload, sandbox: &Sandbox| {
            on_traffic(load, &with_rules(sandbox, rules), program)
        };
        let ratio = if program == CHAIN || rules > 0 { 1.8 } else { 1.3 };
        cases.push(Case::new(format!("traffic/{name}"), job).within(ratio));
    }
    for rules in [100_u16, 1000] {
        let jobs = move |load: &Workload, sandbox: &Sandbox| {
            [(sandbox.clone(), rules.into()), (sandbox.new_repo("smaller"), 20)]
                .map(|(repo, rules)| on_traffic(load, &with_rules(&repo, rules), "workflow-gate"))
        };
        let case = Case::versus(format!("growth/workflow-gate-{rules}-rules"), "20 rules", jobs);
        cases.push(case.within(f64::from(rules) / 20.0).unscaled());
    }
    for (gate, _) in &GATES[..3] {
        let measure = move |load: &Workload| {
            let sandbox = Sandbox::new();
            let peer = Job::at(&sandbox, load.peer.as_ref()?).payloads(traffic(load, &sandbox));
            Some(on_traffic(load, &sandbox, gate).against(&peer, load.budget))
        };
        cases.push(
            Case::custom(format!("peer/{gate}"), "cc-toolgate", measure).within(0.5).unscaled(),
        );
    }

    let others = [("workflow-gate", "kubectl drain node-1"), (CHAIN, GATES[0].1)];
    for (program, command) in GATES.into_iter().chain(others) {
        let name = program.split(' ').next().unwrap_or(program);
        let job = move |load: &Workload, sandbox: &Sandbox| {
            sandbox.write("docs/pull-requests.md", inputs::message("", 3 * load.scale));
            sandbox.commit();
            with_rules(sandbox, if name == "workflow-gate" { 20 } else { 0 });
            let tag = format!("[{}]", if program == CHAIN { GATES[0].0 } else { name });
            Job::new(sandbox, program)
                .payload(load.before(sandbox, command))
                .expecting(move |answer| answer.assert_blocks(&tag))
        };
        cases.push(Case::new(format!("blocks/{name}"), job).within(2.2));
    }
    cases
}

fn with_rules(sandbox: &Sandbox, count: usize) -> Sandbox {
    if count > 0 {
        sandbox.write(".gates.toml", inputs::rules(count));
        // A broken file would be timed just as readily.
        sandbox.before("workflow-gate", "kubectl drain node-1").assert_blocks("platform team");
    }
    sandbox.clone()
}

fn on_traffic(load: &Workload, sandbox: &Sandbox, program: &str) -> Job {
    Job::new(sandbox, program).payloads(traffic(load, sandbox)).expecting(|answer: &Answer| {
        if answer.blocks() {
            answer.assert_blocks("[");
        } else {
            answer.assert_passes();
        }
    })
}

fn traffic(load: &Workload, sandbox: &Sandbox) -> Vec<Value> {
    let payload = |input: &Value| {
        let mut input = input.clone();
        input["command"] =
            json!(vec![input["command"].as_str().unwrap_or_default(); load.scale].join("\n"));
        before_tool(sandbox, "Bash", &input)
    };
    load.commands.iter().map(payload).collect()
}
