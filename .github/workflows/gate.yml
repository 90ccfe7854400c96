# Fails a pull request on a corpus file that no longer does what its header says, or on a finding that is not known.
name: Gate

on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: gate-${{ github.ref }}
  cancel-in-progress: true

jobs:
  fuzz:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/cache@v5
        with:
          path: target
          key: release-${{ hashFiles('Cargo.lock') }}
      - run: cargo install --locked --path fuzz/cli --target-dir target
      - run: lanefuzz replay corpus/backend
      # A count, unlike a time, gives the same verdict on every runner and on the author's machine.
      - run: lanefuzz fuzz --cases 10000 --known .ci/known-findings.txt --out campaign
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('campaign/summary.md') != '' }}
        run: cat campaign/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ failure() }}
        with:
          name: campaign
          path: campaign
