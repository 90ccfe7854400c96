//! Lets a test or a benchmark do without a program that is not installed, such as one of LLVM's.

use std::io::Write;
use std::process::Command;

/// Whether all of `tools` can be run. If not, this says that the caller is skipped.
///
/// # Panics
///
/// Where the variable `CI` is set and a tool is missing, so that CI never passes by skipping.
pub fn has(tools: &[&str]) -> bool {
    let missing = tools.iter().find(|tool| Command::new(tool).arg("--version").output().is_err());
    if let Some(tool) = missing {
        assert!(std::env::var_os("CI").is_none(), "{tool} is not installed");
        note(&format!("skipped: {tool} is not installed"));
    }
    missing.is_none()
}

/// Prints a line. Unlike `eprintln!`, this gets past the test runner's capture.
pub fn note(line: &str) {
    std::io::stderr().write_all(format!("{line}\n").as_bytes()).expect("standard error is open");
}
