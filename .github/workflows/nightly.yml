# Fuzzes the built-in backend and LLVM 22 in shards, with a new seed each night, and merges each compiler's shards.
name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v5
      - run: cargo build --locked --release
      # Every shard of a night starts from the same working corpus.
      - uses: actions/cache/restore@v5
        with:
          path: working-corpus
          key: working-corpus-${{ github.run_id }}
          restore-keys: working-corpus-
      - run: mkdir -p working-corpus && tar -cf kit.tar working-corpus -C target/release lanefuzz
      - uses: actions/upload-artifact@v6
        with:
          name: kit
          path: kit.tar

  shard:
    needs: build
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 80
    strategy:
      fail-fast: false
      matrix:
        compiler: [builtin, llc-22]
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
      OPTIONS: ${{ matrix.compiler == 'builtin' && '--corpus=working-corpus' || '--llc=llc-22' }}
      KNOWN: ${{ matrix.compiler == 'builtin' && '.ci/known-findings.txt' || 'builtin' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          name: kit
      - run: tar -xf kit.tar
      - if: ${{ matrix.compiler == 'llc-22' }}
        run: apt-get update -q && apt-get install -qy --no-install-recommends llvm-22
      # With --known, every failure is traced. Any status but 2 is for the merge to judge.
      - run: |
          ./lanefuzz fuzz "$OPTIONS" --known "$KNOWN" --seed "$GITHUB_RUN_ID" --time 1h --shard "$SHARD/4" --out shard ||
            test $? != 2
      - uses: actions/upload-artifact@v6
        if: ${{ always() }}
        with:
          name: ${{ matrix.compiler }}-shard-${{ matrix.shard }}
          path: shard

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    permissions:
      contents: read
      security-events: write
    strategy:
      fail-fast: false
      matrix:
        include:
          - { compiler: builtin, known: .ci/known-findings.txt }
          - { compiler: llc-22, known: builtin }
    env:
      KNOWN: ${{ matrix.known }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          name: kit
      - uses: actions/download-artifact@v7
        with:
          pattern: ${{ matrix.compiler }}-shard-*
          path: shards
      - run: tar -xf kit.tar
      - run: ./lanefuzz report shards/* --known "$KNOWN" --out merged
      - name: Show the summary
        if: ${{ !cancelled() }}
        run: cat merged/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: ${{ matrix.compiler }}-report
          path: merged
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with:
          sarif_file: merged/findings.sarif
          category: ${{ matrix.compiler }}
      - if: ${{ !cancelled() && matrix.compiler == 'builtin' }}
        run: ./lanefuzz prune working-corpus --add merged/corpus
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && matrix.compiler == 'builtin' }}
        with:
          path: working-corpus
          key: working-corpus-${{ github.run_id }}
