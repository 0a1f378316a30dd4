//! The build script of both packages: how their binaries are linked against glibc.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const ASKED_BY_STD: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];
const STATIC: [&str; 7] =
    ["libc.a", "libdl.a", "libgcc_eh.a", "libm.a", "libpthread.a", "librt.a", "libutil.a"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../dist/link.rs");
    if !variable("TARGET").ends_with("-linux-gnu") || variable("TARGET") != variable("HOST") {
        return Ok(());
    }
    let folder = PathBuf::from(variable("OUT_DIR"));
    let flags = variable("CARGO_ENCODED_RUSTFLAGS");
    if variable("PROFILE") == "release" {
        drop_unwind_tables(&folder, &flags)?;
    }
    // Whoever passes flags has chosen how to link, as our own configuration has.
    if flags.is_empty() {
        link_statically(&folder)?;
    }
    Ok(())
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// A release build never unwinds, but under LTO the compiler writes the tables whatever it is told.
/// Only some linkers can leave them out, so an empty program goes first.
fn drop_unwind_tables(folder: &Path, flags: &str) -> io::Result<()> {
    let (script, program) = (folder.join("no-unwinding.ld"), folder.join("empty.rs"));
    fs::write(&script, "SECTIONS { /DISCARD/ : { *(.eh_frame) } } INSERT AFTER .text;\n")?;
    fs::write(&program, "fn main() {}\n")?;
    let arguments = [&format!("-T{}", script.display()), "-Wl,--no-eh-frame-hdr"];
    let trial = Command::new(variable("RUSTC"))
        .args([&program, Path::new("--out-dir"), folder])
        .args(["-Ctarget-feature=+crt-static", "-Crelocation-model=static"])
        .args(flags.split_terminator('\x1f'))
        .args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")))
        .args(arguments.map(|argument| format!("-Clink-arg={argument}")))
        .output()?;
    if trial.status.success() {
        pass_to_linker(arguments);
    }
    Ok(())
}

/// For `cargo install --git`, which ignores `.cargo/config.toml`.
///
/// A build script cannot turn on `crt-static`, but it can add a folder to the linker's search path.
/// In ours, each shared library that `std` asks for is a linker script that names the static ones.
fn link_statically(folder: &Path) -> io::Result<()> {
    if !STATIC.into_iter().all(is_installed) {
        println!("cargo::warning=no static C library: the binaries are dynamic, and start slower");
        return Ok(());
    }
    let script = format!("GROUP(-l:{} -lgcc)\n", STATIC.join(" -l:"));
    for library in ASKED_BY_STD {
        fs::write(folder.join(format!("lib{library}.so")), &script)?;
    }
    pass_to_linker([&format!("-L{}", folder.display()), "-static", "-no-pie"]);
    Ok(())
}

fn pass_to_linker<const N: usize>(arguments: [&str; N]) {
    for argument in arguments {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
}

/// The compiler prints a bare name for a file that it does not find.
fn is_installed(library: &str) -> bool {
    let found = Command::new("cc").arg(format!("-print-file-name={library}")).output();
    found.is_ok_and(|found| Path::new(String::from_utf8_lossy(&found.stdout).trim()).is_absolute())
}
