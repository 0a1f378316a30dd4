//! Small releases and installs, and checks on a folder of binaries.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};

use crate::{Answer, ReleaseServer, Sandbox, binary};

/// The archive's name without its extension.
pub fn release_name(version: &str) -> String {
    format!("hook-gates-{version}-{OS}-{ARCH}")
}

impl Sandbox {
    /// The name of every binary in a release.
    pub fn programs(&self) -> Vec<String> {
        let listed = self.run("hooks-install", &["dist", "programs"]).assert_succeeds();
        listed.lines().map(str::to_owned).collect()
    }

    /// Fills `folder` with scripts that claim to be `version`, and otherwise run the binaries
    /// under test. They are small, so a release made of them is quick to pack and to hash.
    pub fn stand_ins(&self, version: &str, folder: &Path) {
        for name in self.programs() {
            let real = binary(&name);
            let real = shlex::try_quote(real.to_str().expect("a plain path")).expect("no NUL");
            let script = format!(
                "#!/bin/sh\ncase $1 in\n--version) echo {name} {version} ;;\n\
                 refresh) echo refreshed by {version} ;;\n*) exec {real} \"$@\" ;;\nesac\n"
            );
            self.write(folder.join(format!("{name}.draft")), script);
        }
        // Copied by another process: see `Sandbox::stub`.
        self.in_dir(folder).sh(r#"for f in *.draft; do install "$f" "${f%.*}" && rm "$f"; done"#);
    }

    /// Packs a release of stand-ins, after the script `tamper` has run in its `bin`. Returns the
    /// folder to publish.
    pub fn small_release(&self, version: &str, tamper: &str) -> PathBuf {
        let name = release_name(version);
        let folder = tempfile::tempdir_in(self.root()).expect("a folder").keep();
        self.stand_ins(version, &folder.join(&name).join("bin"));
        self.in_dir(&folder).sh(&format!(
            "(cd {name}/bin && {tamper}) && mkdir out && tar -czf out/{name}.tar.gz {name} \
             && cd out && sha256sum *.gz > SHA256SUMS"
        ));
        folder.join("out")
    }

    /// Asserts that the binaries in `folder` all run and are `version`, and that one blocks.
    #[track_caller]
    pub fn assert_installed(&self, folder: &Path, version: &str) {
        for name in self.programs() {
            let said = self.run_in(folder, &name, &["--version"]).assert_succeeds();
            assert_eq!(said.trim(), format!("{name} {version}"));
        }
        self.assert_gates_work(folder);
    }

    #[track_caller]
    pub fn assert_gates_work(&self, folder: &Path) {
        let input = serde_json::json!({ "command": "gh pr create --fill" });
        let fields = serde_json::json!({ "tool_name": "Bash", "tool_input": input });
        let gate = folder.join("pr-guidance-gate");
        let payload = self.payload("PreToolUse", fields).to_string();
        self.run_with_input(&gate.to_string_lossy(), &[], payload)
            .assert_blocks("PR_GUIDANCE_HASH");
    }

    /// Runs the program `name` of `folder`.
    #[track_caller]
    pub fn run_in(&self, folder: &Path, name: &str, args: &[&str]) -> Answer {
        self.run(&folder.join(name).to_string_lossy(), args)
    }

    /// A view with an install in `folder`: the real `hooks-install` among stand-ins. It takes
    /// releases from `server`.
    pub fn with_install(&self, folder: &Path, server: &ReleaseServer) -> Self {
        self.stand_ins(env!("CARGO_PKG_VERSION"), folder);
        self.in_dir(folder).with_env("REAL", binary("hooks-install")).sh(r#"cp "$REAL" ."#);
        self.with_binaries(Some(folder)).with_env("HOOK_GATES_RELEASE_URL", server.url())
    }
}
