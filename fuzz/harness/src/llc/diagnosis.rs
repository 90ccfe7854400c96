//! Reads what llc said when it gave no code, and decides whose fault that is.

use super::process::Finished;
use crate::compiler::Refusal;
use crate::error::Error;
use crate::verdict::{Failure, Kind, Reason};
use std::time::Duration;

const OUT_OF_REGISTERS: [&str; 7] = [
    "ran out of registers",
    "cannot find enough VGPRs",
    "requires more registers than available",
    "no registers from class available",
    "register allocation failed",
    "couldn't allocate",
    "exceeds limit",
];
const UNSUPPORTED: [&str; 7] = [
    "unsupported",
    "not supported",
    "Cannot select",
    "cannot select",
    "unable to legalize",
    "unable to translate",
    "unable to map instruction",
];
const BAD_FLAGS: [&str; 6] = [
    "Unknown command line argument",
    "for the --",
    "is not a recognized",
    "pass is not registered",
    "Cannot stop compilation after pass that is not run",
    "specified!",
];
const MESSAGE_LINES: usize = 12;

/// The output of a run that went well. `name` is what the user calls the input.
pub(super) fn output(finished: Finished, name: &str, timeout: Duration) -> Result<Vec<u8>, Refusal> {
    let stderr = finished.stderr.replace("<stdin>", name);
    let line_with = |phrases: &[&str]| {
        let is_diagnostic = |line: &&str| {
            !line.starts_with([' ', '\t']) && !line.starts_with("warning:") || line.contains("recognized")
        };
        stderr
            .lines()
            .filter(is_diagnostic)
            .find(|line| phrases.iter().any(|phrase| line.contains(phrase)))
            .map(|line| line.trim().to_owned())
    };
    if let Some(line) = line_with(&BAD_FLAGS) {
        Err(Error::Usage(format!("llc does not take these options: {line}")).into())
    } else if finished.succeeded() {
        Ok(finished.stdout)
    } else if finished.status.is_none() {
        let message = format!("llc did not end within {} s\n{}", timeout.as_secs(), gist(&stderr));
        let pass = running_pass(&stderr).map(slug);
        Err(Failure { pass, ..Failure::new(Kind::Timeout, message.trim_end()) }.into())
    } else if let Some(line) = line_with(&OUT_OF_REGISTERS) {
        Err(Reason::OutOfRegisters(line).into())
    } else if is_bad_input(&stderr, name) {
        Err(Error::Input(format!("{name}: llc rejects this input:\n{}", gist(&stderr))).into())
    } else if let Some(line) = line_with(&UNSUPPORTED) {
        Err(Reason::Unsupported(format!("llc declines: {line}")).into())
    } else if let Some(line) = line_with(&["*** Bad machine code"]) {
        let pass = stderr.lines().find_map(|line| line.strip_prefix("# After ")).map(slug);
        Err(Failure::of_compiler(Kind::Verifier, gist(&stderr), line.trim_start_matches("*** Bad machine code:"), pass)
            .into())
    } else {
        let cause =
            line_with(&["LLVM ERROR:", "Assertion", "UNREACHABLE", "error:"]).unwrap_or_else(|| "signal".into());
        let cause = cause.rsplit("error:").next().unwrap_or_default().trim_start_matches("LLVM ERROR:");
        // A diagnostic about a function starts with its name and type, which are no part of the cause.
        let cause =
            cause.split_once("in function ").and_then(|(_, rest)| rest.split_once("): ")).map_or(cause, |it| it.1);
        let message = format!(
            "llc failed ({})\n{}",
            finished.status.map(|status| status.to_string()).unwrap_or_default(),
            gist(&stderr)
        );
        Err(Failure::of_compiler(Kind::Crash, message.trim_end(), cause, running_pass(&stderr).map(slug)).into())
    }
}

/// llc parses and verifies its input before it runs any pass.
fn is_bad_input(stderr: &str, name: &str) -> bool {
    let is_rejected = stderr.contains("Bad machine code")
        || stderr.contains("input module cannot be verified")
        || stderr.contains("input module is broken");
    let names_input = stderr.lines().any(|line| line.contains("error:") && line.contains(&format!("{name}:")));
    !stderr.contains("Running pass") && (is_rejected || names_input)
}

fn running_pass(stderr: &str) -> Option<&str> {
    stderr.rsplit_once("Running pass '")?.1.split('\'').next()
}

fn slug(words: &str) -> String {
    let words = words.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_ascii_lowercase()
}

/// The lines that say what went wrong, without the function's dump and the stack trace.
fn gist(stderr: &str) -> String {
    let from_fault = stderr.find("*** Bad machine code").map_or(stderr, |start| &stderr[start..]);
    let is_noise = |line: &&str| {
        line.trim().is_empty()
            || ["PLEASE submit", "Stack dump", "Program arguments"].iter().any(|noise| line.contains(noise))
    };
    let lines =
        from_fault.lines().take_while(|line| !line.contains("without symbol names")).filter(|line| !is_noise(line));
    let mut lines: Vec<String> = lines.map(|line| line.chars().take(240).collect()).collect();
    lines.dedup();
    lines.truncate(MESSAGE_LINES);
    lines.join("\n")
}
