//! Keeps a client away from the network, and from outliving its test.

use std::process::Command;

use nix::sched::{CloneFlags, unshare};

use crate::Sandbox;

/// Far longer than any conversation takes, even on a busy machine.
const LIFETIME: &str = "10m";

/// Runs `work` on a thread whose network is a loopback of its own. The sockets and processes
/// that it makes stay on that network.
pub fn offline<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let isolated = || {
        unshare(CloneFlags::CLONE_NEWNET)
            .expect("a network namespace: run as root, or as `unshare -r cargo test ...`");
        let up = Command::new("ip").args(["link", "set", "lo", "up"]).status();
        assert!(up.expect("`ip`, from iproute2").success(), "loopback does not come up");
        work()
    };
    std::thread::scope(|scope| scope.spawn(isolated).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// A command to which a program and its arguments are still to be added. When it ends, is
/// killed or runs out of time, so does everything that it started.
pub fn contained(sandbox: &Sandbox) -> Command {
    let mut command = sandbox.command("unshare");
    command.args(["--pid", "--kill-child", "--mount-proc", "timeout", "--signal=KILL", LIFETIME]);
    command
}
