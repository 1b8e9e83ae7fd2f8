# Attaches a binary for each system, and their checksums, to a release when it is published.
# action.yml and `cargo binstall` find them by these names.
name: Release

on:
  release:
    types: [published]

permissions:
  contents: read

env:
  TAG: ${{ github.event.release.tag_name }}

jobs:
  binary:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
      # A fresh Windows lacks Microsoft's C runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      # What `sourcedive init` writes into a wiki's workflow.
      SOURCEDIVE_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
      SOURCEDIVE_REVISION: ${{ github.event.release.tag_name }}
    steps:
      # The theme is compiled in, and its bytes must be the same on every system.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Check that the tag is the crate's version
        run: grep -qxF "version = \"${TAG#v}\"" Cargo.toml
      - name: Install a C compiler for static binaries
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install -y musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >> "$GITHUB_ENV"
      - name: Build
        run: |
          rustup toolchain install 1.95 --profile minimal --target "$TARGET"
          cargo +1.95 build --profile dist --locked --package sourcedive --target "$TARGET"
      - name: Try it
        if: matrix.target != 'x86_64-apple-darwin'
        run: target/"$TARGET"/dist/sourcedive check --strict starter
      - name: Check that it needs no C runtime
        if: runner.os == 'Windows'
        run: test "$(grep -aciE 'vcruntime[0-9_]*\.dll|api-ms-win-crt-' "target/$TARGET/dist/sourcedive.exe")" = 0
      - name: Pack
        run: tar -czf "sourcedive-$TAG-$TARGET.tar.gz" README.md LICENSE-* -C "target/$TARGET/dist" "sourcedive$SUFFIX"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: sourcedive-*.tar.gz

  attach:
    needs: binary
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      # The checksums go first, so that no binary is ever there without one.
      - name: Attach
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum sourcedive-*.tar.gz > SHA256SUMS
          gh release upload "$TAG" SHA256SUMS --clobber
          gh release upload "$TAG" sourcedive-*.tar.gz --clobber
