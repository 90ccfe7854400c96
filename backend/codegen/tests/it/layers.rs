//! Keeps the crate's top-level modules free of import cycles, so that each can be read knowing only those before it.

use lanefuzz_testing::upward_imports;
use std::path::Path;

/// The top-level modules. Each may import only those before it.
#[rustfmt::skip]
const ORDER: &[&str] = &[
    // The words that the rest is written in.
    "error", "path", "pass", "strategy", "registers", "round", "calls",
    // What the passes share.
    "query", "legal", "scratch_mode", "realign", "budget", "context", "build", "analysis",
    // The passes. Allocation comes last because it sets registers aside for `frame` and `finish`.
    "prepare", "select", "frame", "finish", "allocate",
    // The drivers, and what they make.
    "state", "compiled", "emit", "pipeline", "session",
];

#[test]
fn each_module_imports_only_those_before_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let faults = upward_imports(&src, ORDER);
    assert!(faults.is_empty(), "{faults:#?}");
}
