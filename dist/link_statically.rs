//! The build script of both packages: makes `cargo install --git` link statically on Linux.
//!
//! That command ignores `.cargo/config.toml`, and a build script cannot turn on `crt-static`. It
//! can add a folder to the linker's search path, though. In ours, each shared library that `std`
//! asks for is a one-line linker script that names the static ones.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const ASKED_BY_STD: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];
const STATIC: [&str; 7] =
    ["libc.a", "libdl.a", "libgcc_eh.a", "libm.a", "libpthread.a", "librt.a", "libutil.a"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../dist/link_statically.rs");
    let variable = |name| env::var(name).unwrap_or_default();
    let is_native_glibc =
        variable("TARGET").ends_with("-linux-gnu") && variable("TARGET") == variable("HOST");
    // Whoever passes flags has chosen how to link, as our own configuration has.
    if !is_native_glibc || !variable("CARGO_ENCODED_RUSTFLAGS").is_empty() {
        return Ok(());
    }
    if !STATIC.into_iter().all(is_installed) {
        println!("cargo::warning=no static C library: the binaries are dynamic, and start slower");
        return Ok(());
    }

    let folder = PathBuf::from(variable("OUT_DIR"));
    let script = format!("GROUP(-l:{} -lgcc)\n", STATIC.join(" -l:"));
    for library in ASKED_BY_STD {
        fs::write(folder.join(format!("lib{library}.so")), &script)?;
    }
    for argument in [&format!("-L{}", folder.display()), "-static", "-no-pie"] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}

/// The compiler prints a bare name for a file that it does not find.
fn is_installed(library: &str) -> bool {
    let found = Command::new("cc").arg(format!("-print-file-name={library}")).output();
    found.is_ok_and(|found| Path::new(String::from_utf8_lossy(&found.stdout).trim()).is_absolute())
}
