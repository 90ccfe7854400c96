//! What each instruction of a run read.

use super::{Inquiry, Snapshot};
use crate::oracle::{Runner, Sample};
use lanefuzz_isa::Reg;
use lanefuzz_mir::{Function, Instr, Module};
use lanefuzz_reference::Site;
use lanefuzz_wave::Wave;

/// A fault is nearly always met early, and a trace is large.
const MAX_STEPS: usize = 30_000;

/// One execution of an instruction.
pub(super) struct Step {
    pub(super) site: Site,
    pub(super) exec: u64,
    /// For each operand, its register and, if it is read, the value of each dword.
    pub(super) operands: Vec<Option<(Reg, Vec<Sample>)>>,
}

pub(super) fn instr(module: &Module, site: Site) -> (&Function, &Instr) {
    let function = &module.functions[site.function];
    (function, &function[site.block].instrs[site.position])
}

/// The steps of a run of `snapshot`, as far as it goes.
pub(super) fn trace(inquiry: &Inquiry, snapshot: &Snapshot, runner: &mut Runner) -> Vec<Step> {
    let (program, mut steps) = (snapshot.program.traced(), Vec::new());
    let mut record = |site: Site, registers: &[Option<Reg>], wave: &Wave| {
        if steps.len() < MAX_STEPS {
            let operands = instr(program.module(), site).1.operands.iter().zip(registers).map(|(operand, &reg)| {
                let is_read = operand.as_reg()?.is_read();
                Some((reg?, Sample::of(wave, reg?).take_while(|_| is_read).collect()))
            });
            steps.push(Step { site, exec: wave.exec().bits, operands: operands.collect() });
        }
    };
    let mut recorder = inquiry.recorder();
    recorder.tracer = Some(&mut record);
    // A run that stops early has still shown what led up to that.
    drop(runner.interpret(&program, inquiry.start, &snapshot.placement, recorder));
    steps
}
