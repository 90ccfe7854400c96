//! What the tests of several crates share: doing without a program that is not installed, and holding modules to an order.

mod layers;

pub use layers::{sources, upward_imports};

use std::io::Write;
use std::process::Command;

/// Whether all of `tools` can be run. If not, this says that the caller is skipped.
///
/// # Panics
///
/// Where the variable `CI` is set and a tool is missing, so that CI never passes by skipping.
pub fn has(tools: &[&str]) -> bool {
    let missing = tools.iter().find(|tool| !is_installed(tool));
    if let Some(tool) = missing {
        assert!(std::env::var_os("CI").is_none(), "{tool} is not installed");
        note(&format!("skipped: {tool} is not installed"));
    }
    missing.is_none()
}

/// Whether `tool` can be run. This is for one that no package provides, and that CI therefore lacks.
pub fn is_installed(tool: &str) -> bool {
    Command::new(tool).arg("--version").output().is_ok()
}

/// Prints a line. Unlike `eprintln!`, this gets past the test runner's capture.
pub fn note(line: &str) {
    std::io::stderr().write_all(format!("{line}\n").as_bytes()).expect("standard error is open");
}
