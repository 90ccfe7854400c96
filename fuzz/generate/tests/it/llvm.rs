//! Runs LLVM's tools.

use std::io::Write;
use std::process::Command;

use lanefuzz_isa::Target;

/// Runs a tool on a file with these contents. It gives the tool's output, or its complaint.
pub(crate) fn run(tool: &str, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(input).unwrap();
    let output = Command::new(tool)
        .args(arguments)
        .args(["-o", "-"])
        .arg(file.path())
        .env("LLVM_DISABLE_SYMBOLIZATION", "1")
        .output()
        .unwrap();
    if output.status.success() { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).into_owned()) }
}

/// Runs llc or llvm-mc for a target.
pub(crate) fn run_for(tool: &str, target: Target, arguments: &[&str], input: &str) -> Result<Vec<u8>, String> {
    let triple = if tool.starts_with("llc") { "-mtriple=amdgcn-amd-amdhsa" } else { "-triple=amdgcn-amd-amdhsa" };
    let (processor, wave) =
        (format!("-mcpu={}", target.processor), format!("-mattr=+wavefrontsize{}", target.wave.lanes()));
    run(tool, &[&[triple, &processor, &wave], arguments].concat(), input.as_bytes())
}
