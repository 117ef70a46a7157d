# Tests and builds sot on each system, and tries what was built. A tag also drafts a release.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions: {}
defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: &runners
          - ubuntu-24.04
          - ubuntu-24.04-arm
          - macos-15-intel
          - macos-15
          - windows-2025
          - windows-11-arm
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - &checkout
        uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - &python
        uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: "3.13"
      - name: Install Rust and maturin
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          python -m pip install -r packaging/requirements.txt
      - name: Install the GNU tools that the tests call
        if: runner.os == 'macOS'
        run: |
          brew install coreutils gnu-sed
          for tools in coreutils gnu-sed; do
            echo "$(brew --prefix "$tools")/libexec/gnubin" >> "$GITHUB_PATH"
          done
      - name: Put clang on PATH, for the crate ring
        if: runner.os == 'Windows' && runner.arch == 'ARM64'
        run: |
          "/c/Program Files/LLVM/bin/clang" --version
          printf '%s\n' 'C:\Program Files\LLVM\bin' >> "$GITHUB_PATH"
      - name: Test
        run: cargo test --locked --no-fail-fast
      - name: Build the wheel
        if: ${{ !cancelled() }} # so that one run shows every fault
        run: packaging/build-wheel dist
      - uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        with:
          name: wheel-${{ matrix.runner }}
          path: dist/*.whl
          if-no-files-found: error

  assemble:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    steps:
      - *checkout
      - *python
      - uses: actions/download-artifact@37930b1c2abaa49bbe596cd826c3c89aef350131 # v7.0.0
        with:
          pattern: wheel-*
          merge-multiple: true
          path: dist
      - name: Make the archives and checksums
        run: |
          python -m pip install dist/*manylinux*x86_64.whl
          tag="v$(sot --version | cut -d' ' -f2)"
          if [ "$GITHUB_REF_TYPE" = tag ] && [ "$GITHUB_REF_NAME" != "$tag" ]; then
            echo "The version in Cargo.toml calls for the tag $tag." >&2
            exit 1
          fi
          python packaging/assemble.py dist \
            --url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$tag"
      - uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        with:
          name: release
          path: dist/

  try:
    needs: assemble
    strategy:
      fail-fast: false
      matrix:
        runner: *runners
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    steps:
      - *checkout
      - *python
      - &release
        uses: actions/download-artifact@37930b1c2abaa49bbe596cd826c3c89aef350131 # v7.0.0
        with:
          name: release
          path: dist
      - run: python packaging/try_release.py dist

  draft:
    needs: try
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions:
      contents: write # to create the release
    steps:
      - *release
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sum=$(sha256sum dist/SHA256SUMS | cut -d' ' -f1)
          gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag \
            --notes "Pin the action to $GITHUB_SHA. The SHA-256 of SHA256SUMS is $sum."
