# Fails a pull request that would break a program written against the released libraries.
name: Compatibility

on:
  pull_request:

permissions:
  contents: read

jobs:
  released:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: tests/released/build-cli
      - uses: actions/cache@v5
        id: cache
        with:
          path: /usr/local/cargo/bin/cargo-semver-checks
          key: cargo-semver-checks-0.51.0
      - if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install --locked cargo-semver-checks@0.51.0
      - run: cargo semver-checks --baseline-rev 04b45c5 --release-type patch
