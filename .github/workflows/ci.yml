name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    env:
      # Ubuntu's browsers are snaps, and the runner has its own.
      SALTUS_BROWSER: /usr/bin/google-chrome
      SALTUS_FIREFOX: /usr/bin/firefox
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt
      - run: rustup default 1.95.0
      # .ci/install gets Lean through micromamba.
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95.0 --profile minimal
      - run: rustup default 1.95.0
      - run: cargo build --locked --all-targets
      - run: cargo run --locked -- census --backend cpu
