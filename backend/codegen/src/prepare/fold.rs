//! Folds copies, constants and frame indexes into the instructions that use them.
//!
//! Only registers that are written once take part, so the function need not be in SSA form.

use super::SingleDefs;
use crate::analysis::cfg::Cfg;
use crate::build::operands;
use crate::context::Context;
use crate::query::{self, InstrExt};
use crate::round::Round;
use crate::{legal, registers};
use lanefuzz_isa::{Form, Op, RegFile, Role, Space};
use lanefuzz_mir::{BlockId, Function, Instr, Operand, Pseudo, RegFlags, RegOperand, SubReg, VReg};

pub(crate) fn run(function: &mut Function, context: &Context) {
    let defs = SingleDefs::new(function);
    for block in Cfg::new(function).order {
        for offset in 0..function[block].instrs.len() {
            // A tail call needs the class of its target, and a `movrel` names one tuple twice.
            let instr = &function[block].instrs[offset];
            if instr.opcode.is_tail_call() || instr.reads_reg(lanefuzz_isa::Reg::M0) && instr.op().is_some() {
                continue;
            }
            for position in 0..instr.operands.len() {
                let folder = Folder { function, context, defs: &defs, block };
                if let Some(operand) = folder.fold(&function[block].instrs[offset], position) {
                    function[block].instrs[offset].operands[position] = operand;
                }
            }
            let folder = Folder { function, context, defs: &defs, block };
            if let Some(simpler) = folder.copy_as_move(&function[block].instrs[offset]) {
                function[block].instrs[offset] = simpler;
            }
        }
    }
    super::dead_code::run(function);
}

struct Folder<'a> {
    function: &'a Function,
    context: &'a Context,
    defs: &'a SingleDefs,
    block: BlockId,
}

impl Folder<'_> {
    /// What to put in place of an operand.
    fn fold(&self, instr: &Instr, position: usize) -> Option<Operand> {
        let used = *instr.operands[position]
            .as_reg()
            .filter(|operand| operand.is_read() && operand.reg.as_virtual().is_some())?;
        let original = std::iter::successors(Some(used), |operand| self.source_in_same_file(operand)).last()?;
        let is_whole = original.sub.high_half().is_none() && !used.is_implicit();
        let cheaper = self.constant(&original).or_else(|| self.scalar_source(&original)).filter(|_| is_whole);
        let cheaper = cheaper.filter(|&cheaper| self.accepts(instr, position, cheaper));
        // A wider or narrower class than the operand's own may not suit the instruction, but a PHI takes whole
        // registers.
        let keeps_shape = !instr.opcode.is_phi() || original.sub.is_none();
        cheaper.or((original != used && keeps_shape).then_some(Operand::Reg(original)))
    }

    fn def(&self, vreg: VReg) -> Option<(BlockId, &Instr)> {
        self.defs.get(vreg).map(|(block, offset)| (block, &self.function[block].instrs[offset]))
    }

    /// The register that `operand` is a copy of, through a `COPY` or one input of a `REG_SEQUENCE`, and that copy's
    /// block.
    fn source(&self, operand: &RegOperand) -> Option<(BlockId, RegOperand)> {
        let (block, def) = self.def(operand.reg.as_virtual()?)?;
        let (source, sub) = match def.as_copy() {
            Some((_, source)) => (*source, operand.sub),
            None if def.is(Pseudo::REG_SEQUENCE) => {
                let input = def.operands[1..].chunks(2).find(|input| input[1] == Operand::SubReg(operand.sub))?;
                (*input[0].as_reg()?, SubReg::NONE)
            }
            None => return None,
        };
        self.defs.get(source.reg.as_virtual()?).filter(|_| source.is_read())?;
        Some((block, RegOperand { reg: source.reg, sub: source.sub.compose(sub), ..*operand }))
    }

    fn source_in_same_file(&self, operand: &RegOperand) -> Option<RegOperand> {
        let (_, source) = self.source(operand)?;
        let round = |operand: &RegOperand| operand.reg.as_virtual().map(|vreg| Round::of(&self.function[vreg]));
        let dwords = query::dwords_of(&self.function.vregs, operand);
        let alignment = registers::tuple_alignment(self.context.processor(), round(operand)?.file(), dwords);
        let is_alike = round(operand) == round(&source) && dwords == query::dwords_of(&self.function.vregs, &source);
        (is_alike && round(operand) != Some(Round::WholeWave) && source.sub.first().is_multiple_of(alignment))
            .then_some(source)
    }

    /// The SGPR that a VGPR is a copy of. Only in this block: after a divergent loop, each lane of the VGPR has the
    /// value from its own last trip, and the SGPR that from the wave's.
    fn scalar_source(&self, operand: &RegOperand) -> Option<Operand> {
        let (block, source) = self.source(operand)?;
        let is_scalar = |operand| query::file_of(&self.function.vregs, operand) == RegFile::Scalar;
        (block == self.block && is_scalar(&source) && !is_scalar(operand)).then_some(Operand::Reg(source))
    }

    fn constant(&self, operand: &RegOperand) -> Option<Operand> {
        let constant = self.def(operand.reg.as_virtual()?)?.1.moved_constant()?;
        let is_narrow = query::dwords_of(&self.function.vregs, operand) == 1;
        Some(if is_narrow { query::constant_dword(constant, operand.sub.first()) } else { constant })
    }

    fn accepts(&self, instr: &Instr, position: usize, candidate: Operand) -> bool {
        let Some(opcode) = instr.opcode.as_target() else { return false };
        let role = opcode.operands().get(position).map(|info| info.role);
        match opcode.access().map(|access| access.space) {
            Some(Space::Buffer) => {
                candidate.as_frame().is_some() && role == Some(Role::ADDRESS) && opcode.form.has(Form::OFFEN)
            }
            Some(Space::Scratch) => candidate.as_frame().is_some() && role == Some(Role::BASE),
            Some(_) => false,
            None if opcode.form.has_any(Form::SDWA | Form::DPP)
                || !instr.is_pure()
                || opcode.is(lanefuzz_isa::Flag::CrossLane) =>
            {
                false
            }

            None => legal::fits(self.context.processor(), &self.function.vregs, instr, position, candidate),
        }
    }

    /// What does the work of a copy without its source: a move of a constant, or a copy of the scratch descriptor.
    fn copy_as_move(&self, instr: &Instr) -> Option<Instr> {
        let (destination, source) = instr.as_copy().filter(|(_, source)| source.is_read())?;
        let original = source.reg.as_virtual().and_then(|source| self.def(source)?.1.as_copy()?.1.reg.as_physical());
        if let Some(descriptor) =
            self.context.registers.descriptor.filter(|&reg| Some(reg) == original && source.sub.is_none())
        {
            return Some(crate::build::copy(instr.operands[0], descriptor));
        }
        let constant = self.constant(source).filter(|_| query::dwords_of(&self.function.vregs, destination) == 1)?;
        let opcode = match query::file_of(&self.function.vregs, destination) {
            RegFile::Scalar => Op::S_MOV_B32.plain(),
            RegFile::Vector => Op::V_MOV_B32.e32(),
            RegFile::Accumulator => return None,
        };
        let destination = RegOperand { flags: destination.flags - RegFlags::DEF, ..*destination };
        Some(self.context.instr(opcode, operands![Operand::Reg(destination), constant]))
    }
}
