//! Replaces each PHI with copies through a register of its own (Sreedhar's first method), so no edge is split.
//!
//! Needs: control flow lowered.
//! Invariant: a vector copy runs in every lane that passes it, so it goes below the block's EXEC restore and above its
//! terminators. A scalar copy goes to the very top, as the restore may read it.

use super::SingleDefs;
use crate::analysis::cfg::PerBlock;
use crate::query::{self, InstrExt};
use crate::{Error, build};
use lanefuzz_isa::RegFile;
use lanefuzz_mir::{Function, Instr, Operand, Pseudo};

pub(crate) fn run(function: &mut Function) -> Result<(), Error> {
    let defs = SingleDefs::new(function);
    let def_of = |input: Operand| defs.get(input.as_virtual()?);
    let mut at_ends = PerBlock::new(function, Vec::new());
    let mut at_starts = PerBlock::new(function, Vec::new());
    for block in function.layout.clone() {
        for offset in 0..function[block].instrs.iter().take_while(|instr| instr.opcode.is_phi()).count() {
            let phi = function[block].instrs[offset].clone();
            let class = phi.operands[0].as_virtual().and_then(|result| function[result].class);
            let carrier = function
                .add_vreg(class.ok_or_else(|| query::unsupported(function, &phi, "its result has no register class"))?);
            at_starts[block].push(build::copy(phi.operands[0], carrier));
            for input in phi.operands[1..].chunks_exact(2) {
                let (value, Some(from)) = (input[0], input[1].as_block()) else { continue };
                let def = def_of(value).map(|(block, offset)| (block, &function[block].instrs[offset]));
                if def.is_some_and(|(block, def)| block == from && def.opcode.is_terminator()) {
                    return Err(query::unsupported(function, &phi, "a terminator of the predecessor writes its input"));
                }
                let is_undefined = value.as_reg().is_none_or(|value| !value.is_read())
                    || def.is_some_and(|(_, def)| def.is(Pseudo::IMPLICIT_DEF));
                at_ends[from].push(if is_undefined {
                    build::implicit_def(carrier)
                } else {
                    build::copy(carrier, value)
                });
            }
        }
    }
    for block in function.layout.clone() {
        let mut instrs = std::mem::take(&mut function[block].instrs);
        let is_scalar =
            |copy: &Instr| copy.regs().all(|operand| query::file_of(&function.vregs, operand) == RegFile::Scalar);
        let phis = at_starts[block].len();
        let (scalar, vector): (Vec<_>, Vec<_>) = at_starts[block].drain(..).partition(is_scalar);
        let end = query::first_terminator(&instrs);
        instrs.splice(end..end, at_ends[block].drain(..));
        let below_restore = query::prologue_length(function, &instrs).max(phis);
        instrs.splice(below_restore..below_restore, vector);
        instrs.splice(..phis, scalar);
        function[block].instrs = instrs;
    }
    function.properties.set("isSSA", false);
    Ok(())
}
