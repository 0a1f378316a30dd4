#!/bin/sh
# Installs hook-gates, then runs hooks-install. See --help.
# All work starts on the last line, so a download that is cut short does nothing.
set -eu

# dist/package.sh fills this in.
built_in_url=''

usage() {
    cat <<'END'
Usage: install.sh [--prefix DIR] [--release VERSION] [ARGUMENTS FOR hooks-install]

In a checkout, builds static binaries. Anywhere else, downloads and verifies a release.
Installs the binaries, then runs hooks-install: a wizard, unless you pass --yes.

  --prefix DIR        Put the binaries in DIR itself (default: ~/.local/bin)
  --release VERSION   Download this release, or "latest", even in a checkout

HOOK_GATES_RELEASE_URL names another address to take releases from.

Example: install.sh --yes --scope user --gates block-spin-wait,block-unscoped-tests
END
}

fail() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

is_piped() {
    [ ! -f "$0" ] || ! grep -q '^built_in_url=' -- "$0"
}

in_checkout() {
    ! is_piped && grep -qs '^name = "hooks-install"' -- "$(dirname -- "$0")/../installer/Cargo.toml"
}

platform() {
    case $(uname -s) in
    Linux) os=linux ;;
    Darwin) os=macos ;;
    MINGW* | MSYS* | CYGWIN*) os=windows ;;
    *) fail "there is no release for $(uname -s). Run dist/install.sh in a checkout." ;;
    esac
    case $(uname -m) in
    x86_64 | amd64) echo "$os-x86_64" ;;
    aarch64 | arm64) echo "$os-aarch64" ;;
    *) fail "there is no release for $(uname -m). Run dist/install.sh in a checkout." ;;
    esac
}

is_loopback() {
    case $1 in http://*) host=${1#http://} ;; *) return 1 ;; esac
    case ${host%%/*} in
    *@*) return 1 ;;
    127.0.0.1 | 127.0.0.1:* | localhost | localhost:* | '[::1]' | '[::1]':*) return 0 ;;
    *) return 1 ;;
    esac
}

# Follows redirects itself, so that each address is checked before it is asked.
fetch() {
    url=$1 file=$2 progress=$3
    for _ in 1 2 3 4 5 6 7 8 9 10; do
        if is_loopback "$url"; then
            set -- --noproxy '*'
        elif [ "${url#https://}" != "$url" ]; then
            set -- --proto =https
        else
            fail "$url is not an https:// address. Plain HTTP is allowed on loopback only."
        fi
        answer=$(curl -q -g "$@" "$progress" --connect-timeout 30 \
            --speed-limit 1 --speed-time 30 -w '%{http_code} %{redirect_url}' -o "$file" "$url") ||
            fail "the download of $url failed or was cut short"
        case ${answer%% *} in
        200) return ;;
        30[12378]) url=${answer#* } ;;
        404) fail "$url: not found (HTTP 404)" ;;
        429) fail "$url: the server's rate limit is reached (HTTP 429). Try again later." ;;
        *) fail "$url: the server answered HTTP ${answer%% *}" ;;
        esac
    done
    fail "$url: too many redirects"
}

sha256() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

# Sets `binaries` to a folder of verified binaries.
download() {
    address=${HOOK_GATES_RELEASE_URL:-$built_in_url}
    address=${address%/}
    [ -n "$address" ] || fail "this script has no release address." \
        "Set HOOK_GATES_RELEASE_URL to one, or run dist/install.sh in a checkout."
    command -v curl >/dev/null || fail "curl is needed to download a release"
    platform=$(platform)
    downloads=$(mktemp -d)

    case ${release:=latest} in
    latest) fetch "$address/latest/download/SHA256SUMS" "$downloads/sums" -sS ;;
    *) fetch "$address/download/v${release#v}/SHA256SUMS" "$downloads/sums" -sS ;;
    esac
    entry="\([0-9a-fA-F]\{64\}\) [ *]hook-gates-\([0-9][0-9A-Za-z.+-]*\)-$platform\.tar\.gz"
    entry=$(LC_ALL=C sed -n "s/^[^0-9a-fA-F]*${entry}[[:space:]]*\$/\1 \2/p" "$downloads/sums" | head -n 1)
    [ -n "$entry" ] || fail "SHA256SUMS of release $release lists no archive for $platform"
    expected=$(echo "${entry% *}" | tr A-F a-f) version=${entry#* }
    name=hook-gates-$version-$platform

    echo "Downloading hook-gates $version"
    if [ -t 2 ]; then progress=--progress-bar; else progress=-sS; fi
    fetch "$address/download/v$version/$name.tar.gz" "$downloads/archive" "$progress"
    found=$(sha256 <"$downloads/archive")
    [ "$found" = "$expected" ] ||
        fail "the checksum of $name.tar.gz is $found, but SHA256SUMS says $expected"

    # Not in the temporary folder, where programs may be forbidden to run.
    mkdir -p "$prefix"
    unpacked=$(mktemp -d "$prefix/.hook-gates.download-XXXXXX")
    (cd "$unpacked" && tar -xzof - "$name/bin") <"$downloads/archive" ||
        fail "cannot unpack $name.tar.gz"
    binaries=$unpacked/$name/bin
}

clean_up() {
    for folder in "$downloads" "$unpacked"; do
        [ -z "$folder" ] || rm -rf -- "$folder"
    done
}

main() {
    prefix=${HOME:+$HOME/.local/bin} release='' downloads='' unpacked=''
    # Takes our options out of the arguments, and moves each other one to the end.
    left=$#
    while [ "$left" -gt 0 ]; do
        argument=$1 left=$((left - 1))
        shift
        case $argument in --prefix | --release)
            if [ "$left" = 0 ] || [ "${1#--}" != "$1" ]; then fail "$argument needs a value"; fi
            argument=$argument=$1 left=$((left - 1))
            shift
            ;;
        esac
        case $argument in
        -h | --help) usage && return ;;
        --prefix=*) prefix=${argument#*=} ;;
        --release=*) release=${argument#*=} ;;
        *) set -- "$@" "$argument" ;;
        esac
    done
    case $prefix in
    '') fail "name a folder for the binaries with --prefix" ;;
    \~ | \~/*) prefix=$HOME${prefix#?} ;;
    /* | [A-Za-z]:*) ;;
    *) prefix=$PWD/$prefix ;;
    esac

    trap clean_up EXIT
    trap 'exit 1' HUP INT TERM
    if [ -z "$release" ] && in_checkout; then
        binaries=$(sh "$(dirname -- "$0")/build.sh")
    else
        download
    fi
    "$binaries/hooks-install" dist place "$prefix"
    clean_up

    # A pipe holds this script, so the wizard needs the terminal itself.
    if is_piped && (: </dev/tty) 2>/dev/null; then
        exec "$prefix/hooks-install" "$@" </dev/tty
    fi
    exec "$prefix/hooks-install" "$@"
}

{ main "$@"; }
