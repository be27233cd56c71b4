name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # A newer clippy has new lints, so CI uses the workspace's rust-version.
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
      - name: Run .ci/run as root, for the network namespaces
        env:
          RUSTUP_TOOLCHAIN: "1.95"
        run: sudo --preserve-env env "PATH=$PATH" "HOME=$HOME" bash .ci/run
