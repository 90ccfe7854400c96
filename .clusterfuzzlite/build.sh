#!/usr/bin/env bash
# Builds the libFuzzer targets into $OUT, with the regression programs as seeds for the parser.
set -euo pipefail

cargo fuzz build --release --debug-assertions --target-dir target
for target in $(cargo fuzz list); do
    cp "target/x86_64-unknown-linux-gnu/release/$target" "$OUT/"
done
find corpus -name '*.mir' | zip -q "$OUT/mir_parser_seed_corpus.zip" -@
