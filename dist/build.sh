#!/bin/sh
# Builds static release binaries, and prints the folder that holds them.
# Usage: dist/build.sh [TARGET]
set -eu

fail() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

command -v cargo >/dev/null || fail "cargo is not on PATH. Install Rust with rustup, then try again."
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
output=${CARGO_TARGET_DIR:-$root/target}
mkdir -p -- "$output"
output=$(CDPATH='' cd -- "$output" && pwd)

# Cargo reads .cargo/config.toml, which links statically, from the working directory only, and
# drops its flags without a word when either variable is set.
cd -- "$root"
if [ -n "${RUSTFLAGS:-}${CARGO_ENCODED_RUSTFLAGS:-}" ]; then
    echo "note: building without your RUSTFLAGS, which would undo static linking" >&2
fi
unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS

target=${1:-$(rustc --print host-tuple)}
cargo build --release --locked --workspace --target "$target" --target-dir "$output" >&2 ||
    fail "the build failed. It needs a C compiler and, on Linux, a static C library" \
        "(Debian: build-essential; Fedora: gcc glibc-static)."
printf '%s\n' "$output/$target/release"
