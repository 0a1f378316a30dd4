//! `hooks-install update` against a release server on loopback.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use hook_gates_tests::{Answer, ReleaseServer, Reply, Sandbox, release_name};

const CURRENT: &str = env!("CARGO_PKG_VERSION");
const NEWER: &str = "99.0.0";

struct Install {
    sandbox: Sandbox,
    server: ReleaseServer,
    folder: PathBuf,
}

impl Install {
    fn new() -> Self {
        Self::at("my tools/bin")
    }

    /// An install below the home folder, with a newer release on offer.
    fn at(folder: &str) -> Self {
        let (sandbox, server) = (Sandbox::new(), ReleaseServer::start());
        let folder = sandbox.home().join(folder);
        let install = Self { sandbox: sandbox.with_install(&folder, &server), server, folder };
        install.publish(NEWER, ":");
        install
    }

    fn publish(&self, version: &str, tamper: &str) {
        self.server.publish(version, &self.sandbox.small_release(version, tamper));
    }

    fn update(&self, args: &[&str]) -> Answer {
        self.sandbox.run_in(&self.folder, "hooks-install", &[&["update"], args].concat())
    }

    #[track_caller]
    fn assert_is(&self, version: &str) {
        self.sandbox.assert_installed(&self.folder, version);
    }

    /// What the folder holds besides our programs.
    fn others(&self) -> Vec<String> {
        let programs = self.sandbox.programs();
        let names = self.sandbox.in_dir(&self.folder).sh("LC_ALL=C ls -A");
        names.lines().map(str::to_owned).filter(|name| !programs.contains(name)).collect()
    }
}

#[test]
fn replaces_every_binary_and_lets_the_new_one_refresh_the_settings() {
    let install = Install::new();
    let said = install.update(&[]).assert_succeeds();
    assert!(said.contains(&format!("Installed hook-gates {NEWER}")), "{said}");
    assert!(said.contains(&format!("refreshed by {NEWER}")), "{said}");
    install.assert_is(NEWER);
    assert_eq!(install.others(), [".hook-gates.lock"]);
}

#[test]
fn check_downloads_no_archive_and_writes_nothing() {
    let install = Install::new();
    assert!(install.update(&["--check"]).assert_succeeds().contains("99.0.0 is available"));
    assert!(install.server.asked().iter().all(|path| path.ends_with("SHA256SUMS")));
    install.assert_is(CURRENT);
    assert_eq!(install.others(), [""; 0]);
}

#[test]
fn goes_back_only_to_a_version_that_is_named() {
    let install = Install::new();
    install.publish("0.0.1-rc.1", ":");
    assert!(install.update(&[]).assert_succeeds().contains("this is the newer"));
    install.update(&["--version", "0.0.2"]).assert_fails("cannot look up release 0.0.2");
    install.update(&["--version", "../x"]).assert_fails("invalid value");
    install.assert_is(CURRENT);
    install.update(&["--version", "v0.0.1-rc.1"]).assert_succeeds();
    install.assert_is("0.0.1-rc.1");
}

#[test]
fn downloads_the_same_version_only_to_mend_the_install() {
    let install = Install::new();
    install.publish(CURRENT, ":");
    assert!(install.update(&[]).assert_succeeds().contains("is up to date"));
    fs::remove_file(install.folder.join("gate-chain")).unwrap();
    assert!(install.update(&["--check"]).assert_succeeds().contains("gate-chain is missing"));
    install.update(&[]).assert_succeeds();
    install.assert_is(CURRENT);
}

#[test]
fn a_failed_download_touches_nothing() {
    let install = Install::new();
    install.server.with_each_fault(NEWER, |cause| {
        install.update(&[]).assert_fails(cause);
        assert_eq!(install.others(), [""; 0]);
    });
    install.assert_is(CURRENT);
}

#[test]
fn reads_checksums_as_windows_saves_them() {
    let install = Install::new();
    let release = install.sandbox.small_release(NEWER, ":");
    let sums = install.sandbox.read(release.join("SHA256SUMS"));
    let (digest, name) = sums.trim().split_once("  ").unwrap();
    let saved = format!("\u{feff}{} *{name}\r\n\r\n", digest.to_uppercase());
    install.sandbox.write(release.join("SHA256SUMS"), saved);
    install.server.publish(NEWER, &release);
    install.update(&[]).assert_succeeds();
    install.assert_is(NEWER);
}

#[test]
fn refuses_an_archive_that_is_not_a_whole_release() {
    let install = Install::new();
    for (tamper, cause) in [
        ("rm gate-chain", "lacks the program \"gate-chain\""),
        ("ln -sf \"$HOME/.gitconfig\" gates", "lacks the program \"gates\""),
        ("ln -sf gates hooks-install", "holds no file bin/hooks-install"),
        ("cd .. && mv bin real && ln -s real bin", "holds no file bin/hooks-install"),
        ("sed -i s/99.0.0/98.0.0/ hooks-install", "holds version 98.0.0"),
        ("chmod -x hooks-install", "does not run on this machine"),
        (
            "sed -i '2a dist) echo hooks-install; echo ../bin/gates ;;' hooks-install",
            "../bin/gates",
        ),
    ] {
        install.publish(NEWER, tamper);
        install.update(&[]).assert_fails(cause);
        assert_eq!(install.others(), [".hook-gates.lock"], "after `{tamper}`");
    }
    install.assert_is(CURRENT);
}

#[test]
fn takes_nothing_from_an_archive_but_the_programs_of_its_release() {
    let install = Install::new();
    let release = install.sandbox.small_release(NEWER, "cp gates git && chmod 4777 gates");
    let name = release_name(NEWER);
    install.sandbox.in_dir(&release).sh(&format!(
        r#"echo x > ../x && tar -C .. -czPf {name}.tar.gz {name} x --transform 's,^x$,../../x,' \
           && sha256sum *.gz > SHA256SUMS"#
    ));
    install.server.publish(NEWER, &release);
    install.update(&[]).assert_succeeds();
    assert_eq!(install.others(), [".hook-gates.lock"]);
    assert_eq!(
        install.sandbox.in_dir(&install.folder).sh("ls -l gates | cut -c -10"),
        "-rwxr-xr-x"
    );
}

#[test]
fn installs_a_program_that_only_the_new_release_has() {
    let install = Install::new();
    let listed = install.sandbox.programs().join(" ");
    let list = format!("2a dist) for p in {listed} new-gate; do echo $p; done ;;");
    install.publish(NEWER, &format!("cp gates new-gate && sed -i '{list}' hooks-install"));
    install.update(&[]).assert_succeeds();
    assert_eq!(install.others(), [".hook-gates.lock", "new-gate"]);
}

#[test]
fn replaces_none_when_one_cannot_be_replaced() {
    let install = Install::new();
    let folder = install.sandbox.in_dir(&install.folder);
    folder.sh("mv pr-guidance-gate .. && mkdir pr-guidance-gate");
    install.update(&[]).assert_fails("cannot replace");
    folder.sh("rmdir pr-guidance-gate && mv ../pr-guidance-gate .");
    install.assert_is(CURRENT);
}

#[test]
fn two_at_once_leave_one_whole_install_and_never_a_missing_gate() {
    let install = Install::new();
    let start = || {
        let installer = install.folder.join("hooks-install");
        let mut command = install.sandbox.command(installer.to_str().unwrap());
        command.arg("update").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for mut update in [start(), start()] {
        while update.try_wait().unwrap().is_none() {
            install.sandbox.assert_gates_work(&install.folder);
        }
        Answer::from(update.wait_with_output().unwrap()).assert_succeeds();
    }
    install.assert_is(NEWER);
    assert_eq!(install.others(), [".hook-gates.lock"]);
}

#[test]
fn says_so_when_there_is_no_usable_address() {
    let install = Install::new();
    for (address, cause) in [
        (install.server.url_off_loopback(), "loopback only"),
        ("not an address".into(), "not an https:// address"),
        (String::new(), "no release address. Set HOOK_GATES_RELEASE_URL"),
    ] {
        // A build for a release has an address of its own, which no test may ask.
        if !address.is_empty() || option_env!("HOOK_GATES_RELEASE_URL").is_none() {
            let sandbox = install.sandbox.with_env("HOOK_GATES_RELEASE_URL", address);
            sandbox.run_in(&install.folder, "hooks-install", &["update"]).assert_fails(cause);
        }
    }
    assert_eq!(install.server.asked(), [""; 0]);
}

#[test]
fn sends_no_loopback_request_through_a_proxy() {
    let (install, proxy) = (Install::new(), ReleaseServer::start());
    proxy.set("latest/download/SHA256SUMS", Reply::RateLimit);
    let sandbox = install.sandbox.with_env("ALL_PROXY", proxy.url().replace("/releases", ""));
    sandbox.run_in(&install.folder, "hooks-install", &["update", "--check"]).assert_succeeds();
    assert_eq!(proxy.asked(), [""; 0]);
}

#[test]
fn leaves_an_install_to_the_tool_that_owns_it() {
    for (folder, advice) in [
        (".cargo/bin", "cargo install"),
        ("brew/Cellar/hook-gates/0.1.0/bin", "brew upgrade"),
        ("nix/store/abc-hook-gates/bin", "Nix"),
    ] {
        let install = Install::at(folder);
        let receipt = "[v1]\n\"hooks-install 0.1.0 (path+file:///x)\" = [\"hooks-install\"]\n";
        install.sandbox.write(install.sandbox.home().join(".cargo/.crates.toml"), receipt);
        install.sandbox.with_env("BIN", &install.folder).sh(r#"ln -s "$BIN" linked"#);
        let linked = install.sandbox.path("linked");
        install.sandbox.run_in(&linked, "hooks-install", &["update"]).assert_fails(advice);
        assert!(install.update(&["--check"]).assert_succeeds().contains(advice));
        assert_eq!(install.others(), [""; 0]);
    }
}

#[test]
fn updates_an_install_that_only_shares_its_folder_with_cargo() {
    let install = Install::at(".local/bin");
    let receipt = "[v1]\n\"ripgrep 14.0.0 (path+file:///x)\" = [\"rg\"]\n";
    install.sandbox.write(install.sandbox.home().join(".local/.crates.toml"), receipt);
    install.update(&[]).assert_succeeds();
    install.assert_is(NEWER);
}
