# A tag such as v1.2.3 builds, attests and publishes a release.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # Built into hooks-install and the install scripts.
  HOOK_GATES_RELEASE_URL: ${{ vars.HOOK_GATES_RELEASE_URL || format('{0}/{1}/releases', github.server_url, github.repository) }}

jobs:
  build:
    strategy:
      matrix:
        # Each target is built where it runs: packaging runs hooks-install.
        include:
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - name: Keep LF line ends
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Install Rust
        run: |
          rustup toolchain install stable --profile minimal --no-self-update --target "$TARGET"
          rustup default stable
      - name: Install the musl C compiler
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >> "$GITHUB_ENV"
      - name: Build and package
        run: sh dist/package.sh --target "$TARGET"
      - name: Check that each binary runs and has the tag's version
        run: |
          tar -xzf target/dist/*.tar.gz -C target
          for binary in target/hook-gates-*/bin/*; do
            test "$("$binary" --version)" = "$(basename "$binary" .exe) ${GITHUB_REF_NAME#v}"
          done
      - name: Check that each binary is static
        if: runner.os == 'Linux'
        run: |
          for binary in target/hook-gates-*/bin/*; do
            file "$binary" | grep 'statically linked'
          done
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: target/dist/
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      attestations: write
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: built
      - name: Gather the archives under one SHA256SUMS
        run: |
          mkdir release
          cp built/*/*.tar.gz built/x86_64-unknown-linux-musl/install.* release
          cd release
          sha256sum -- *.tar.gz install.* > SHA256SUMS
      - uses: actions/attest-build-provenance@v4
        with:
          subject-checksums: release/SHA256SUMS
      - name: Publish
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
          # A pre-release never becomes "latest", so only `update --version` takes it.
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: gh release create "$GITHUB_REF_NAME" release/* --verify-tag --generate-notes --prerelease="$PRERELEASE"
