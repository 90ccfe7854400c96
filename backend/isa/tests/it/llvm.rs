//! Runs LLVM's tools.

use std::io::Write;
use std::process::{Command, Output};

use lanefuzz_isa::{Target, WaveSize};

/// Runs a tool on a file with this text.
pub(crate) fn run(tool: &str, arguments: &[String], input: &[u8]) -> Output {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(input).unwrap();
    Command::new(tool).args(arguments).arg(file.path()).output().unwrap()
}

/// Runs llvm-mc for a target.
pub(crate) fn assemble(target: Target, extra: &[&str], text: &str) -> Output {
    let wave = if target.wave == WaveSize::W32 { "-mattr=+wavefrontsize32" } else { "-mattr=+wavefrontsize64" };
    let mut arguments = vec!["-triple=amdgcn-amd-amdhsa".to_owned(), format!("-mcpu={}", target.processor)];
    arguments.extend([wave].iter().chain(extra).map(|&argument| argument.to_owned()));
    run("llvm-mc-22", &arguments, text.as_bytes())
}
