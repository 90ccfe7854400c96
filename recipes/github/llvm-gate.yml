# Copy this to .github/workflows in a fork of LLVM, and set the repository variable LANEFUZZ_URL to lanefuzz's Git URL.
# It builds llc with and without a pull request, and fails for the causes that only the first has.
name: AMDGPU spill and frame gate

on:
  pull_request:
    paths:
      - llvm/lib/Target/AMDGPU/**
      - llvm/lib/CodeGen/**

permissions:
  contents: read

concurrency:
  group: lanefuzz-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 300
    env:
      CCACHE_DIR: ${{ github.workspace }}/.ccache
      CCACHE_MAXSIZE: 2G
    steps:
      # This is the pull request merged into its base, which is its first parent.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
      - uses: actions/cache@v5
        with:
          path: .ccache
          key: lanefuzz-ccache-${{ github.event.pull_request.base.sha }}
          restore-keys: lanefuzz-ccache-
      - run: sudo apt-get update -q && sudo apt-get install -qy ccache ninja-build
      - name: Install lanefuzz
        env:
          LANEFUZZ_URL: ${{ vars.LANEFUZZ_URL }}
        run: rustup toolchain install 1.95 && cargo +1.95 install --locked --git "$LANEFUZZ_URL" lanefuzz
      - name: Build llc before and after
        run: |
          build() {
            git checkout -q "$1"
            cmake -S llvm -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DLLVM_ENABLE_ASSERTIONS=ON \
              -DLLVM_TARGETS_TO_BUILD=AMDGPU -DLLVM_CCACHE_BUILD=ON
            ninja -C build llc
            install -D build/bin/llc "$2/llc"
          }
          build "$GITHUB_SHA^" baseline
          build "$GITHUB_SHA" patched
      # A count, unlike a time, gives the same verdict on the author's machine. Status 3, not fully tested, fails too.
      - run: lanefuzz fuzz --llc patched/llc --baseline baseline/llc --cases 3000 --seed "$SEED" --out campaign
        env:
          SEED: ${{ github.event.pull_request.number }}
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('campaign/summary.md') != '' }}
        run: cat campaign/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ failure() }}
        with:
          name: campaign
          path: campaign
