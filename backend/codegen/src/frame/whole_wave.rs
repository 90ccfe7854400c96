//! Whole-wave functions, which run in every lane and leave their callers' inactive lanes as they were.
//!
//! Their entry and exits become plain moves of EXEC. The prologue then comes before the first and each epilogue after
//! one of the others, so both run under the caller's EXEC, like those of any function.

use crate::Path;
use crate::build::{MaskOp, operands};
use crate::context::Context;
use crate::query::{self, InstrExt};
use lanefuzz_mir::{Function, Instr, Pseudo};
use std::convert::Infallible;

/// Lowers the entry and the exits, and says whether there were any.
pub(super) fn lower(function: &mut Function, context: &Context) -> bool {
    let is_boundary = |instr: &Instr| instr.opcode.enters_whole_wave() || instr.opcode.leaves_whole_wave();
    let mut is_whole_wave = false;
    let Ok(()) = query::expand_each(function, is_boundary, |_, mut instr, out| {
        is_whole_wave = true;
        let callers = instr.operands.remove(0);
        if instr.opcode.enters_whole_wave() {
            out.push(context.mask_instr(MaskOp::MOV, operands![callers, context.exec()]));
            out.push(Path::WholeWaveFunction.on(context.mask_instr(MaskOp::MOV, operands![context.exec(), -1])));
        } else {
            out.push(context.mask_instr(MaskOp::MOV, operands![context.exec(), callers]));
            let is_jump = instr.is(Pseudo::SI_TCRETURN_GFX_WholeWave);
            instr.opcode = if is_jump { Pseudo::SI_TCRETURN_GFX } else { Pseudo::SI_RETURN }.into();
            out.push(instr);
        }
        Ok::<(), Infallible>(())
    });
    is_whole_wave
}
