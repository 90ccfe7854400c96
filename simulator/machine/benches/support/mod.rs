//! Runs LLVM's tools for the benchmarks.

use std::process::Command;

/// What a tool writes for a file with these contents, or its complaint. Exits if the tool is missing.
pub(crate) fn tool(name: &str, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    let output = match Command::new(name).args(arguments).arg(file.path()).args(["-o", "-"]).output() {
        Err(_) if !lanefuzz_testing::has(&[name]) => std::process::exit(0),
        output => output.unwrap(),
    };
    if output.status.success() { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

/// Whether `cargo bench` started this, rather than `cargo test --all-targets`.
pub(crate) fn is_benchmarking() -> bool {
    std::env::args().any(|argument| argument == "--bench")
}
