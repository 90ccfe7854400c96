//! Runs LLVM's tools.

use lanefuzz_isa::{Target, WaveSize};
use std::io::Write;
use std::process::Command;

/// Runs `tool` on a file that holds `input`. Gives the file that it writes, or what it complains of.
pub(crate) fn run(tool: &str, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    let (mut source, output) = (tempfile::NamedTempFile::new().unwrap(), tempfile::NamedTempFile::new().unwrap());
    source.write_all(input).unwrap();
    let done = Command::new(tool).args(arguments).arg(source.path()).arg("-o").arg(output.path()).output().unwrap();
    if done.status.success() {
        Ok(std::fs::read(output.path()).unwrap())
    } else {
        Err(String::from_utf8_lossy(&done.stderr).into_owned())
    }
}

fn run_for(tool: &str, triple: &str, target: Target, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    let (triple, processor) = (format!("{triple}=amdgcn-amd-amdhsa"), format!("-mcpu={}", target.processor));
    let wave = if target.wave == WaveSize::W64 { "-mattr=+wavefrontsize64" } else { "-mattr=+wavefrontsize32" };
    run(tool, &[&[&triple, &processor, wave], arguments].concat(), input)
}

pub(crate) fn llc(target: Target, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    run_for("llc-22", "-mtriple", target, arguments, input)
}

pub(crate) fn assemble(target: Target, assembly: &str) -> Result<Vec<u8>, String> {
    run_for("llvm-mc-22", "-triple", target, &["-filetype=obj"], assembly.as_bytes())
}
