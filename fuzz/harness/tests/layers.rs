//! The harness is a stack, and only its `compiler` layer knows what kinds of compiler there are.

use lanefuzz_testing::{sources, upward_imports};
use std::path::{Path, PathBuf};

/// The top-level modules. Each may import only those before it.
#[rustfmt::skip]
const ORDER: &[&str] = &[
    // What any program needs.
    "error", "text", "memo", "quote", "spelled", "stored", "workspace",
    // One run.
    "binary", "verdict", "program", "compiler", "oracle", "proof", "blame", "check",
    // What is done with runs.
    "options", "finding", "reduce", "campaign", "audit", "report",
];

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The files that have any of `words`.
fn files_with(words: &[&str]) -> Vec<PathBuf> {
    let sources = sources(&src()).into_iter();
    sources.filter(|(_, code)| words.iter().any(|word| code.contains(word))).map(|(file, _)| file).collect()
}

#[test]
fn each_layer_imports_only_those_before_it() {
    let faults = upward_imports(&src(), ORDER);
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn only_the_compiler_layer_tells_compilers_apart() {
    // `options` makes one of each kind, and libFuzzer's target makes the built-in backend.
    let mut files =
        files_with(&[".llc()", "Compiler::Llc", "Compiler::Builtin", "Compiler::Command", "Compiler::Object"]);
    files.retain(|file| !file.starts_with("compiler"));
    files.sort();
    assert_eq!(files, ["campaign/libfuzzer.rs", "options/mod.rs"].map(PathBuf::from));
}

#[test]
fn one_file_starts_processes_and_one_decodes_text() {
    assert_eq!(files_with(&[".spawn()", ".output()", ".status()"]), [PathBuf::from("compiler/children.rs")]);
    assert_eq!(files_with(&["encoding_rs", "from_utf8", "read_to_string(&"]), [PathBuf::from("text.rs")]);
}
