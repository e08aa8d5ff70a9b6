# Attaches the archives, the wheels and the VS Code extension to a draft release. Nothing goes to a registry.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      tag: ${{ steps.read.outputs.tag }}
      maturin: ${{ steps.read.outputs.maturin }}
    steps:
      - uses: actions/checkout@v4
      - id: read
        run: |
          tag=v$(python3 -c 'import tomllib; print(tomllib.load(open("Cargo.toml", "rb"))["workspace"]["package"]["version"])')
          if [ "$GITHUB_REF_TYPE" = tag ] && [ "$GITHUB_REF_NAME" != "$tag" ]; then
            echo "error: the tag is $GITHUB_REF_NAME, but Cargo.toml says $tag" >&2
            exit 1
          fi
          echo "tag=$tag" >>"$GITHUB_OUTPUT"
          sed -n 's/^maturin==/maturin=v/p' packaging/requirements.txt >>"$GITHUB_OUTPUT"

  command:
    needs: version
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      # Windows does not come with Visual C++'s runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          maturin-version: ${{ needs.version.outputs.maturin }}
          rust-toolchain: stable
          target: ${{ matrix.target }}
          # On Linux it builds in a container whose glibc is old enough for most systems.
          manylinux: "2_28"
          args: --release --out wheel
      - name: Pack the wheel's binary, and try both
        env:
          TARGET: ${{ matrix.target }}
        run: |
          python -m zipfile -e wheel/*.whl unpacked
          archive=$(packaging/archive unpacked/*.data/scripts/lslvm* "$TARGET" dist)
          cp wheel/*.whl dist/
          packaging/try dist/*.whl "$archive"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  extension:
    needs: version
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup update stable && rustup default stable
      # The extension's tests run the command.
      - run: cargo build --locked --no-default-features
      - run: .ci/editor
      - uses: actions/upload-artifact@v4
        with:
          name: vscode
          path: target/dist/*.vsix
          if-no-files-found: error

  draft:
    needs: [version, command, extension]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Make the draft, or replace its files
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: ${{ needs.version.outputs.tag }}
        run: |
          sha256sum lslvm-* >SHA256SUMS
          case $(gh release view "$TAG" --json isDraft --jq .isDraft || true) in
            true) gh release edit "$TAG" --target "$GITHUB_SHA" ;;
            false) echo "error: $TAG is published already" >&2 && exit 1 ;;
            *) gh release create "$TAG" --draft --target "$GITHUB_SHA" --title "lslvm $TAG" --generate-notes ;;
          esac
          gh release upload "$TAG" --clobber ./*
