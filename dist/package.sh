#!/bin/sh
# Makes this machine's release archive. See --help.
set -eu

usage() {
    cat <<'END'
Usage: dist/package.sh [--target TRIPLE | --binaries DIR] [--out DIR]

Builds static binaries, and writes the release archive, install.sh, install.ps1 and SHA256SUMS.

  --target TRIPLE   Build for this target, whose binaries must run on this machine
  --binaries DIR    Pack the binaries in DIR, and build nothing
  --out DIR         Write to DIR (default: target/dist)

HOOK_GATES_RELEASE_URL, if set, becomes the built-in release address.
END
}

fail() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
target='' binaries='' out=$root/target/dist
while [ $# -gt 0 ]; do
    case $1 in
    -h | --help) usage && exit ;;
    --target) target=${2:?needs a target triple} ;;
    --binaries) binaries=${2:?needs a folder} ;;
    --out) out=${2:?needs a folder} ;;
    *) fail "unknown argument $1; try --help" ;;
    esac
    shift 2
done

# The address goes between single quotes in two scripts, by way of sed.
address=${HOOK_GATES_RELEASE_URL:-}
case $address in
*[!A-Za-z0-9:/._~%+-]*) fail "HOOK_GATES_RELEASE_URL may hold only letters, digits and :/._~%+-" ;;
'') echo "note: HOOK_GATES_RELEASE_URL is not set, so this release has no built-in address" >&2 ;;
esac

[ -n "$binaries" ] || binaries=$(sh "$root/dist/build.sh" "$target")
mkdir -p -- "$out"
out=$(CDPATH='' cd -- "$out" && pwd)
tree=$(mktemp -d)
trap 'rm -rf -- "$tree"' EXIT

umask 022
name=$("$binaries/hooks-install" dist assemble "$tree")
cat "$root/LICENSE-MIT" >"$tree/$name/LICENSE-MIT"
cat "$root/LICENSE-APACHE" >"$tree/$name/LICENSE-APACHE"
# COPYFILE_DISABLE keeps macOS from adding a ._ file for each file.
(cd "$tree" && COPYFILE_DISABLE=1 tar -czf - "$name") >"$out/$name.tar.gz"

for script in install.sh install.ps1; do
    sed -e "s|^built_in_url=''|built_in_url='$address'|" \
        -e "s|BuiltInUrl = ''|BuiltInUrl = '$address'|" "$root/dist/$script" >"$out/$script"
done
chmod +x "$out/install.sh"

cd "$out"
set -- "$name.tar.gz" install.sh install.ps1
if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi >SHA256SUMS
printf '%s\n' "$out/$name.tar.gz"
