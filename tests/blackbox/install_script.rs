//! `dist/install.sh`, with stand-ins for cargo and for releases.

use std::path::PathBuf;

use hook_gates_tests::{ReleaseServer, Sandbox, binaries, workspace};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PIPED: &str = r#"cat "$DIST/install.sh" | sh -s --"#;
const ONE_GATE: &str = "--yes --scope user --gates pr-guidance-gate";

fn newcomer() -> (Sandbox, PathBuf) {
    let sandbox = Sandbox::new().with_binaries(None).with_env("DIST", workspace().join("dist"));
    let usual = sandbox.home().join(".local/bin");
    (sandbox, usual)
}

fn served(sandbox: &Sandbox) -> (Sandbox, ReleaseServer) {
    let server = ReleaseServer::start();
    server.publish(VERSION, &sandbox.small_release(VERSION, ":"));
    (sandbox.with_env("HOOK_GATES_RELEASE_URL", server.url() + "/"), server)
}

#[test]
fn piped_it_downloads_installs_and_passes_the_other_arguments_on() {
    let (sandbox, usual) = newcomer();
    let (sandbox, _server) = served(&sandbox);
    sandbox.sh(&format!("{PIPED} {ONE_GATE}"));
    sandbox.assert_installed(&usual, VERSION);
    assert!(sandbox.read("../home/.claude/settings.json").contains(".local/bin/pr-guidance-gate"));
    assert_eq!(
        sandbox.sh("ls -A $TMPDIR; ls -d ~/.local/bin/.hook* | xargs -n1 basename"),
        ".hook-gates.lock"
    );
}

#[test]
fn takes_a_named_release_into_a_named_folder_and_keeps_a_stranger_there() {
    let (sandbox, usual) = newcomer();
    let (sandbox, server) = served(&sandbox);
    sandbox.write("../home/my bin/gates", "another program");
    sandbox.sh(&format!("{PIPED} --release v{VERSION} '--prefix=~/my bin' {ONE_GATE}"));
    sandbox.assert_installed(&sandbox.home().join("my bin"), VERSION);
    assert_eq!(sandbox.read("../home/my bin/gates.before-hook-gates"), "another program");
    assert!(!usual.exists() && !server.asked().concat().contains("latest"));
}

#[test]
fn a_failed_download_leaves_nothing() {
    let (sandbox, usual) = newcomer();
    let (sandbox, server) = served(&sandbox);
    server.with_each_fault(VERSION, |cause| {
        sandbox.run("sh", &["-c", &format!("{PIPED} {ONE_GATE}")]).assert_fails(cause);
        assert!(!usual.exists());
        assert_eq!(sandbox.sh("ls -A $TMPDIR"), "");
    });
}

#[test]
fn names_what_is_wrong_with_the_address_or_the_arguments() {
    let (sandbox, _) = newcomer();
    let server = ReleaseServer::start();
    let disguised = server.url_off_loopback().replace("//", "//127.0.0.1:80@");
    for (address, arguments, cause) in [
        (String::new(), "", "no release address"),
        (server.url_off_loopback(), "", "loopback only"),
        (disguised, "", "loopback only"),
        (server.url(), "--prefix", "--prefix needs a value"),
        (server.url(), "--prefix --yes", "--prefix needs a value"),
    ] {
        let sandbox = sandbox.with_env("HOOK_GATES_RELEASE_URL", address);
        sandbox.run("sh", &["-c", &format!("{PIPED} {arguments}")]).assert_fails(cause);
    }
    assert_eq!(server.asked(), [""; 0]);
}

#[test]
fn a_script_that_is_cut_short_does_nothing() {
    let (sandbox, _) = newcomer();
    let (sandbox, server) = served(&sandbox);
    let script = sandbox.read(workspace().join("dist/install.sh"));
    let script = script.trim_end();
    for end in (0..script.len()).step_by(211).chain(script.len() - 14..script.len()) {
        sandbox.run_with_input("sh", &[], &script[..end]);
    }
    assert_eq!(server.asked(), [""; 0]);
}

#[test]
fn in_a_checkout_it_builds_there_without_the_flags_that_undo_static_linking() {
    let (sandbox, _) = newcomer();
    sandbox.in_dir("../a checkout").sh(
        r#"mkdir installer && cp -R "$DIST" . && cp "$DIST/../installer/Cargo.toml" installer"#,
    );
    sandbox.stub("rustc", "echo some-target");
    sandbox.stub(
        "cargo",
        r#"echo "${PWD##*/}, flags: ${RUSTFLAGS-none}" > ~/cargo.log
           for output; do :; done
           mkdir -p "$output/some-target" && ln -s "$BUILT" "$output/some-target/release""#,
    );
    sandbox
        .with_env("BUILT", binaries())
        .with_env("RUSTFLAGS", "")
        .with_env("CARGO_TARGET_DIR", "my output")
        .sh(&format!("'../a checkout/dist/install.sh' {ONE_GATE} --prefix 'my bin'"));
    assert_eq!(sandbox.read("../home/cargo.log"), "a checkout, flags: none\n");
    assert!(sandbox.path("my output/some-target").exists());
    sandbox.assert_installed(&sandbox.path("my bin"), VERSION);
}

#[test]
fn a_release_lists_every_binary_of_the_product() {
    let mut built = vec!["hooks-install".to_owned()];
    for main in std::fs::read_dir(workspace().join("gates/src/bin")).unwrap().flatten() {
        built.push(main.path().file_stem().unwrap().to_str().unwrap().to_owned());
    }
    built.sort();
    assert_eq!(Sandbox::without_repo().programs(), built);
}

#[test]
fn every_binary_has_a_man_page_and_each_command_completes() {
    let sandbox = Sandbox::without_repo();
    sandbox.run("hooks-install", &["dist", "manuals", "share"]).assert_succeeds();
    for name in sandbox.programs() {
        assert!(sandbox.read(format!("share/man/man1/{name}.1")).contains(".SH SYNOPSIS"));
    }
    let complete = ". share/bash-completion/completions/hooks-install.bash; \
                    COMP_WORDS=(hooks-install upd) COMP_CWORD=1; \
                    $(complete -p hooks-install | grep -o '_[a-z_-]*') hooks-install upd; \
                    echo $COMPREPLY";
    assert_eq!(sandbox.run("bash", &["-c", complete]).assert_succeeds(), "update\n");
    assert!(sandbox.read("share/zsh/site-functions/_gates").contains("explain"));
    assert!(sandbox.read("share/fish/vendor_completions.d/rfc.fish").contains("complete -c rfc"));
}
