name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  compile:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with: { node-version: 20 }
      - if: github.ref_type == 'tag'
        name: Check the tag against the version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm run compile
      - run: npm pack --pack-destination dist/release
      - uses: actions/upload-artifact@v6
        with: { name: release, path: dist/release }

  linux:
    needs: compile
    runs-on: ubuntu-24.04
    # The suites install Debian's packages, and make mount and network namespaces.
    container: { image: "node:20-bookworm", options: --privileged --init --shm-size=2g }
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        suite: [test, "test:apps", "test:package", "test:wayland", "test:windows", "test:macos"]
    steps:
      - uses: actions/checkout@v6
      - run: git config --global --add safe.directory "$PWD"
      - if: matrix.suite == 'test:package'
        uses: mamba-org/setup-micromamba@v2
        with: { init-shell: none, generate-run-shell: false }
      - if: matrix.suite == 'test:package'
        uses: actions/download-artifact@v7
        with: { name: release, path: /tmp/release }
      - run: npm run ${{ matrix.suite }}
        env: { AGENT_DESKTOP_RELEASE: /tmp/release }

  # Each executable on its own system: it drives the calculator, and is archived with the C library.
  smoke:
    needs: compile
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x64, runner: ubuntu-24.04 }
          - { target: linux-arm64, runner: ubuntu-24.04-arm }
          - { target: macos-x64, runner: macos-15-intel }
          - { target: macos-arm64, runner: macos-15 }
          - { target: windows-x64, runner: windows-2025, suffix: .exe }
          - { target: windows-arm64, runner: windows-11-arm, suffix: .exe }
    env:
      NAME: agent-desktop-${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with: { node-version: 20 }
      - uses: actions/download-artifact@v7
        with: { name: release, path: release }
      - run: node scripts/deno.mjs task setup demo
      - name: Run the executable
        run: |
          mkdir "$NAME"
          cp LICENSE release/THIRD_PARTY_LICENSES "$NAME"
          install -m 755 "release/$NAME$SUFFIX" "$NAME/agent-desktop$SUFFIX"
          "$NAME/agent-desktop" skills get platform --output text
          "$NAME/agent-desktop" doctor --self-test --output text
          "$NAME/agent-desktop" daemon stop
      # The library is built with MinGW on Windows, and the runner has none for arm64.
      - if: matrix.target != 'windows-arm64'
        name: Build the C library
        run: node scripts/deno.mjs run -A ffi/build.ts "$NAME"
      - run: tar -czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v6
        with: { name: "archive-${{ matrix.target }}", path: "agent-desktop-${{ matrix.target }}.tar.gz" }

  conformance:
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        include:
          - { suite: "test:windows", runner: windows-2025 }
          - { suite: "test:macos", runner: macos-15 }
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with: { node-version: 20 }
      - run: npm run ${{ matrix.suite }}

  publish:
    if: github.ref_type == 'tag'
    needs: [linux, smoke, conformance]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/setup-node@v6
        with: { node-version: 20, registry-url: "https://registry.npmjs.org" }
      - uses: actions/download-artifact@v7
        with: { merge-multiple: true }
      - run: sha256sum agent-desktop-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes ./*
        env: { GH_TOKEN: "${{ github.token }}" }
      - run: npm publish ./agent-desktop-*.tgz
        env: { NODE_AUTH_TOKEN: "${{ secrets.NPM_TOKEN }}" }
