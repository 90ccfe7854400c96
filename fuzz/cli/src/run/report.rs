//! What `run` prints when the kernel has ended.

use std::io::{self, Write};
use std::process::ExitCode;

use lanefuzz_machine::{Error, Kernel, Outcome, Timing, occupancy};
use lanefuzz_wave::Dispatch;
use serde_json::{Value, json};

pub(super) struct Report<'a> {
    pub(super) kernel: &'a Kernel,
    pub(super) dispatch: &'a Dispatch,
    pub(super) ending: Result<Outcome, Error>,
    /// How the output differs from what the launch expects.
    pub(super) miss: Option<String>,
    pub(super) steps: u64,
    pub(super) timing: Option<Timing>,
    /// The functions whose callee-saved registers went unchecked.
    pub(super) unchecked: Vec<String>,
}

impl Report<'_> {
    /// Prints the report, and gives the exit status.
    pub(super) fn print(&self, as_json: bool) -> ExitCode {
        let text = if as_json { format!("{:#}", self.json()) } else { self.summary().join("\n") };
        // A reader that has gone away, as `head` does, changes nothing about the verdict.
        writeln!(io::stdout(), "{text}").ok();
        match &self.ending {
            Ok(Outcome::Fault(fault)) => {
                warn!("{} check failed: {fault}", fault.kind.name());
                ExitCode::from(1)
            }
            Ok(_) => self.miss.as_ref().map_or(ExitCode::SUCCESS, |miss| {
                warn!("the output is not as expected: {miss}");
                ExitCode::from(1)
            }),
            Err(error) => {
                let hint = match error {
                    Error::StepLimit { .. } => "; --max-steps raises the limit",
                    Error::StackOverflow { .. } => "; --stack-size gives it more",
                    _ => "",
                };
                warn!("inconclusive: {error}{hint}");
                ExitCode::from(3)
            }
        }
    }

    fn verdict(&self) -> &'static str {
        match self.ending {
            Ok(Outcome::Fault(_)) => "finding",
            Ok(_) if self.miss.is_some() => "finding",
            Ok(_) => "clean",
            Err(_) => "inconclusive",
        }
    }

    fn occupancy(&self) -> u32 {
        occupancy(self.kernel, self.dispatch.block.iter().product(), self.dispatch.dynamic_lds)
    }

    fn summary(&self) -> Vec<String> {
        let Kernel { name, target, .. } = self.kernel;
        let mut lines = vec![format!("{name} on {target}: {} after {} wave-instructions", self.verdict(), self.steps)];
        if !self.unchecked.is_empty() {
            lines.push(format!(
                "skipped the callee-saved check for local functions, or by --abi: {}",
                self.unchecked.join(", ")
            ));
        }
        if let Some(timing) = self.timing {
            let unit = if target.processor.is_gcn() { ", of 4 clocks each" } else { "" };
            let (dependency, memory) = (timing.dependency_stalls, timing.memory_stalls);
            lines.extend([
                format!("cycles: {} over all waves, {} in the longest{unit}", timing.cycles, timing.longest_wave),
                format!(
                    "stall cycles: {} ({dependency} on results and jumps, {memory} on memory waits)",
                    dependency + memory
                ),
                format!(
                    "scratch traffic: {} bytes loaded, {} bytes stored",
                    timing.scratch_bytes_loaded, timing.scratch_bytes_stored
                ),
                format!("occupancy: {} waves a SIMD", self.occupancy()),
            ]);
        }
        lines
    }

    fn json(&self) -> Value {
        let mut report = json!({
            "version": 1,
            "kernel": self.kernel.name,
            "target": self.kernel.target.to_string(),
            "verdict": self.verdict(),
            "instructions": self.steps,
            "unchecked_functions": self.unchecked,
        });
        match &self.ending {
            Ok(Outcome::Fault(fault)) => {
                let location = &fault.location;
                report["finding"] = json!({
                    "kind": fault.kind.name(),
                    "message": fault.to_string(),
                    "function": location.function,
                    "address": location.file_address,
                    "instruction": location.text,
                });
            }
            Ok(_) => {}
            Err(error) => report["reason"] = error.to_string().into(),
        }
        if let Some(miss) = &self.miss {
            report["finding"] = json!({ "kind": "output", "message": miss });
        }
        if let Some(timing) = self.timing {
            report["cycles"] = timing.cycles.into();
            report["longest_wave_cycles"] = timing.longest_wave.into();
            report["stall_cycles"] = (timing.dependency_stalls + timing.memory_stalls).into();
            report["scratch_bytes_loaded"] = timing.scratch_bytes_loaded.into();
            report["scratch_bytes_stored"] = timing.scratch_bytes_stored.into();
            report["occupancy"] = self.occupancy().into();
        }
        report
    }
}
