//! From each way to install to a block in the real client. Some of these compile the product.

use std::path::{Path, PathBuf};
use std::process::Command;

use hook_gates_tests::{
    Answer, Client, Host, ReleaseServer, Sandbox, binaries, binary, powershell, release_name,
    workspace,
};

const CURRENT: &str = env!("CARGO_PKG_VERSION");
const NEWER: &str = "99.0.0";
const ONE_GATE: [&str; 5] = ["--yes", "--scope", "user", "--gates", "block-spin-wait"];

#[track_caller]
fn assert_client_is_blocked(sandbox: &Sandbox) {
    let mut agent = Client::new(Host::Claude, sandbox).start("Wait for the build.");
    agent.shell("for i in 1 2; do sleep 1; done").assert_has("[block-spin-wait]");
    agent.finish("The build is running.");
}

#[track_caller]
fn assert_static(sandbox: &Sandbox, folder: &Path) {
    let kinds = sandbox.in_dir(folder).sh("file *");
    assert!(kinds.lines().all(|kind| kind.contains("statically linked")), "{kinds}");
}

/// An empty home, with none of our binaries on PATH, and the folder that they will go to.
fn newcomer() -> (Sandbox, PathBuf) {
    let sandbox = Sandbox::new().with_binaries(None);
    let usual = sandbox.home().join(".local/bin");
    (sandbox, usual)
}

/// Packs and serves a release whose install scripts have the server's address built in.
fn publish(sandbox: &Sandbox, server: &ReleaseServer, version: &str, built: &Path) -> PathBuf {
    let out = sandbox.root().join(format!("release {version}"));
    let args = ["--binaries", built.to_str().unwrap(), "--out", out.to_str().unwrap()];
    let packager = sandbox.with_env("HOOK_GATES_RELEASE_URL", server.url());
    packager.run_in(&workspace().join("dist"), "package.sh", &args).assert_succeeds();
    server.publish(version, &out);
    out
}

/// Installs this source, under the version [`NEWER`], into the sandbox's `~/.cargo/bin`.
fn cargo_install_newer(sandbox: &Sandbox) -> PathBuf {
    // At fixed paths, so that the next run finds the dependencies built. Cargo would take our own
    // crates for fresh too, by the files of the commit before.
    let work = Path::new(env!("CARGO_TARGET_TMPDIR")).join("newer");
    sandbox.in_dir(&work).with_env("SOURCE", workspace()).sh(&format!(
        r#"rm -rf source target/debug/.fingerprint/hook* && mkdir source && cd source && git init -q
           (cd "$SOURCE" && git -c safe.directory='*' ls-files -z | xargs -0 tar -c) | tar -xo
           sed -i '/^version = "{CURRENT}"/s/{CURRENT}/{NEWER}/' Cargo.toml
           sed -i '/^name = "hooks*-/{{n;s/{CURRENT}/{NEWER}/}}' Cargo.lock
           git add -A && git commit -qm newer"#
    ));
    let root = sandbox.home().join(".cargo");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["install", "--locked", "--debug", "--git"]);
    cargo.arg(format!("file://{}/source", work.display())).args(["hook-gates", "hooks-install"]);
    cargo.arg("--root").arg(&root).arg("--target-dir").arg(work.join("target"));
    Answer::from(cargo.current_dir(sandbox.root()).output().unwrap()).assert_succeeds();
    root.join("bin")
}

#[test]
fn the_archive_installs_into_an_empty_home_and_survives_failed_updates() {
    let ((sandbox, usual), server) = (newcomer(), ReleaseServer::start());
    let out = sandbox.in_dir(publish(&sandbox, &server, CURRENT, binaries()));
    let listing = out.sh("sha256sum -c SHA256SUMS >&2 && tar -tzf *.tar.gz");
    for file in
        ["LICENSE-MIT", "LICENSE-APACHE", "share/man/man1/gates.1", "share/zsh/site-functions/_rfc"]
    {
        assert!(
            listing.contains(&format!("{}/{file}", release_name(CURRENT))),
            "{file}: {listing}"
        );
    }

    let script = format!("{}/latest/download/install.sh", server.url());
    sandbox.sh(&format!("curl -fsSL {script} | sh -s -- {}", ONE_GATE.join(" ")));
    sandbox.assert_installed(&usual, CURRENT);
    assert_client_is_blocked(&sandbox);

    let sandbox = sandbox.with_env("HOOK_GATES_RELEASE_URL", server.url());
    server.publish(NEWER, &sandbox.small_release(NEWER, ":"));
    server.with_each_fault(NEWER, |cause| {
        sandbox.run_in(&usual, "hooks-install", &["update"]).assert_fails(cause);
        sandbox.assert_installed(&usual, CURRENT);
    });
    assert_client_is_blocked(&sandbox);
}

/// One test, because both halves need the same second build.
#[test]
fn cargo_install_works_and_its_newer_build_can_be_updated_to() {
    let ((with_cargo, _), server) = (newcomer(), ReleaseServer::start());
    let newer = cargo_install_newer(&with_cargo);
    with_cargo.assert_installed(&newer, NEWER);
    assert_static(&with_cargo, &newer);
    with_cargo.run_in(&newer, "hooks-install", &ONE_GATE).assert_succeeds();
    assert_client_is_blocked(&with_cargo);
    with_cargo.run_in(&newer, "hooks-install", &["update"]).assert_fails("belongs to cargo");

    let (sandbox, usual) = newcomer();
    let sandbox = sandbox.with_env("HOOK_GATES_RELEASE_URL", server.url());
    sandbox.run("hooks-install", &["dist", "place", usual.to_str().unwrap()]).assert_succeeds();
    sandbox.run_in(&usual, "hooks-install", &ONE_GATE).assert_succeeds();
    // As if the old version had needed another matcher.
    let settings = sandbox.home().join(".claude/settings.json");
    let wanted = sandbox.read(&settings);
    sandbox.write(&settings, wanted.replace("\"Bash|", "\"Former|"));
    assert_ne!(sandbox.read(&settings), wanted);

    publish(&sandbox, &server, NEWER, &newer);
    sandbox.run_in(&usual, "hooks-install", &["update"]).assert_succeeds();
    sandbox.assert_installed(&usual, NEWER);
    assert_eq!(sandbox.read(&settings), wanted);
    assert_client_is_blocked(&sandbox);
}

#[test]
fn a_checkout_builds_and_installs_static_binaries() {
    let (mut sandbox, usual) = newcomer();
    let home = PathBuf::from(std::env::var_os("HOME").unwrap());
    for (name, folder) in [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")] {
        sandbox =
            sandbox.with_env(name, std::env::var_os(name).unwrap_or(home.join(folder).into()));
    }
    let toolchain = Path::new(env!("CARGO")).parent();
    let builder = sandbox.with_binaries(toolchain).with_env("RUSTFLAGS", "-C debuginfo=0");
    builder.run_in(&workspace().join("dist"), "install.sh", &ONE_GATE).assert_succeeds();
    sandbox.assert_installed(&usual, CURRENT);
    assert_static(&sandbox, &usual);
    assert_client_is_blocked(&sandbox);
}

/// `strace` stops the update at its first rename, then at its second, until one gets through.
#[test]
fn an_update_that_is_killed_or_fails_at_any_rename_is_undone() {
    let ((sandbox, usual), server) = (newcomer(), ReleaseServer::start());
    server.publish(NEWER, &sandbox.small_release(NEWER, ":"));
    let offline = ReleaseServer::start();
    for fault in ["signal=KILL", "error=EIO"] {
        let stopped = (1..).take_while(|nth| {
            let sandbox = sandbox.with_install(&usual, &server);
            let inject = format!("--inject=/^rename:{fault}:when={nth}");
            let args = ["-o", "/dev/null", &inject, "hooks-install", "update"];
            let got_through = sandbox.run("strace", &args).code == 0;
            if !got_through {
                sandbox.assert_gates_work(&usual);
                if fault == "signal=KILL" {
                    // `hooks-install` may be a stand-in by now, so a real one is put beside it.
                    let next = sandbox.with_env("HOOK_GATES_RELEASE_URL", offline.url());
                    next.with_env("REAL", binary("hooks-install"))
                        .sh(r#"cp "$REAL" ~/.local/bin/next"#);
                    next.run_in(&usual, "next", &["update"]).assert_fails("404");
                }
                sandbox.assert_installed(&usual, CURRENT);
            }
            !got_through
        });
        assert!(stopped.count() > sandbox.programs().len());
        sandbox.assert_installed(&usual, NEWER);
    }
}

#[test]
fn a_piped_script_gives_the_wizard_the_terminal() {
    let ((sandbox, _), server) = (newcomer(), ReleaseServer::start());
    server.publish(CURRENT, &sandbox.small_release(CURRENT, ":"));
    let sandbox = sandbox.with_env("HOOK_GATES_RELEASE_URL", server.url());
    sandbox.write("install.sh", sandbox.read(workspace().join("dist/install.sh")));
    // `script` makes a terminal, in which Enter takes each default.
    let shown = sandbox.sh(r#"while printf '\r'; do sleep 0.1; done |
           timeout 5m script -qec 'cat install.sh | sh' /dev/null"#);
    assert!(sandbox.read("../home/.claude/settings.json").contains("block-spin-wait"), "{shown}");
}

#[test]
fn the_powershell_script_verifies_and_installs() {
    let ((sandbox, usual), server) = (newcomer(), ReleaseServer::start());
    server.publish(CURRENT, &sandbox.small_release(CURRENT, ":"));
    let pwsh = powershell();
    let run = |address: String, command: &str| {
        let sandbox = sandbox
            .with_env("HOOK_GATES_RELEASE_URL", address)
            .with_env("SCRIPT", workspace().join("dist/install.ps1"))
            .with_env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
        // Plain text: PowerShell would wrap and colour an error.
        let command = format!("try {{ {command} }} catch {{ \"$_\"; exit 1 }}");
        sandbox.run(pwsh.to_str().unwrap(), &["-NoProfile", "-Command", &command])
    };
    let piped = "Get-Content -Raw $env:SCRIPT | iex";
    run(String::new(), piped).assert_fails("no release address");
    run(server.url_off_loopback(), piped).assert_fails("loopback only");
    server.with_each_fault(CURRENT, |cause| run(server.url(), piped).assert_fails(cause));
    assert!(!usual.exists());

    run(server.url(), piped).assert_fails("there is no terminal to ask in");
    sandbox.assert_installed(&usual, CURRENT);

    let flags = "--prefix 'my [bin]' --yes --gates pr-guidance-gate,block-spin-wait";
    run(server.url(), &format!("& $env:SCRIPT {flags}")).assert_succeeds();
    sandbox.assert_installed(&sandbox.path("my [bin]"), CURRENT);
    assert_client_is_blocked(&sandbox);
}
