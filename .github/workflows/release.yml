# Attaches a binary for each system to a release when it is published.
name: Release

on:
  release:
    types: [published]

permissions:
  contents: read

jobs:
  binary:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    permissions:
      contents: write
    defaults:
      run:
        shell: bash
    env:
      TAG: ${{ github.event.release.tag_name }}
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
      # The theme is compiled in, and its bytes must be the same on every system.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Build
        run: |
          rustup toolchain install 1.95 --profile minimal --target "$TARGET"
          cargo +1.95 build --release --locked --target "$TARGET"
      - name: Attach
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          archive="sourcedive-$TAG-$TARGET.tar.gz"
          tar -czf "$archive" README.md LICENSE-* -C "target/$TARGET/release" "sourcedive$SUFFIX"
          gh release upload "$TAG" "$archive" --clobber
