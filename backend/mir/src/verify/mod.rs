//! Checks that a function is well formed.
//!
//! Proves: the blocks, their phis and their successors agree; every instruction has the operands that its opcode
//! takes, in the right register files and widths; generic types match; and every virtual register that is read has a
//! def, exactly one in generic MIR. Cannot see: whether a def reaches each use, the liveness of physical registers,
//! and limits of the encoding such as the constant bus. The reference interpreter and the encoder catch those.

mod generic;
mod target;

use crate::{BlockId, Function, Instr, Opcode, Operand, Pseudo, Stage, instr_text};
use lanefuzz_isa::{RegFile, Target};

/// One fault of a function.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("in `{function}`, bb.{block}: {message}")]
#[non_exhaustive]
pub struct VerifyError {
    /// The function's name.
    pub function: String,
    /// The block's number.
    pub block: u32,
    /// The line that the instruction was parsed from, or 0.
    pub line: u32,
    /// What is wrong, with the instruction.
    pub message: String,
}

/// The fault of one instruction.
type Check = Result<(), String>;

fn require(holds: bool, message: &str) -> Check {
    if holds { Ok(()) } else { Err(message.to_owned()) }
}

/// Every fault of `function`. It is well formed if there is none.
pub fn verify(function: &Function, target: Target) -> Vec<VerifyError> {
    let verifier = Verifier::new(function, target);
    let mut errors = Vec::new();
    for (position, &block) in function.layout.iter().enumerate() {
        let mut report = |line, message| {
            errors.push(VerifyError { function: function.name.clone(), block: function[block].number, line, message });
        };
        let instrs = &function[block].instrs;
        if let Err(message) = verifier.successors(position) {
            report(instrs.last().map_or(0, |instr| instr.line), message);
        }
        let mut previous = None;
        for instr in instrs.iter().filter(|instr| !instr.opcode.is_debug()) {
            if let Err(message) = order(previous.replace(instr), instr).and_then(|()| verifier.instr(block, instr)) {
                report(instr.line, format!("{message}: {}", instr_text(function, instr)));
            }
        }
    }
    errors
}

fn order(previous: Option<&Instr>, instr: &Instr) -> Check {
    let Some(previous) = previous else { return Ok(()) };
    require(!instr.opcode.is_phi() || previous.opcode.is_phi(), "a phi follows another instruction")?;
    let is_bundled = instr.flags.contains(crate::InstrFlags::BUNDLED);
    require(is_bundled || instr.opcode.is_terminator() || !previous.opcode.is_terminator(), "this follows a terminator")
}

struct Verifier<'a> {
    function: &'a Function,
    target: Target,
    predecessors: Vec<Vec<BlockId>>,
    def_counts: Vec<u32>,
    is_generic: bool,
}

impl Verifier<'_> {
    fn new(function: &Function, target: Target) -> Verifier<'_> {
        let mut def_counts = vec![0; function.vregs.len()];
        for vreg in function.instrs().flat_map(Instr::defs).filter_map(|def| def.reg.as_virtual()) {
            def_counts[vreg.0 as usize] += 1;
        }
        let is_generic = function.stage() == Stage::Generic;
        Verifier { function, target, predecessors: function.predecessors(), def_counts, is_generic }
    }

    fn successors(&self, position: usize) -> Check {
        let block = &self.function[self.function.layout[position]];
        let mut named = block.instrs.iter().filter(|instr| !instr.opcode.is_phi()).flat_map(|instr| &instr.operands);
        match named.find_map(|operand| operand.as_block().filter(|target| !block.successors.contains(target))) {
            Some(target) => {
                Err(format!("it branches to bb.{}, which is not among its successors", self.function[target].number))
            }
            None => Ok(()),
        }
    }

    fn instr(&self, block: BlockId, instr: &Instr) -> Check {
        self.virtual_registers(instr)?;
        let vgprs = self.target.processor.vgpr_count();
        let mut physical = instr.operands.iter().filter_map(Operand::as_physical);
        if physical.any(|reg| reg.file() == RegFile::Vector && reg.end() > vgprs) {
            return Err(format!("{} has only {vgprs} VGPRs", self.target.processor));
        }
        match instr.opcode {
            _ if instr.opcode.is_phi() => self.phi(block, instr),
            Opcode::Target(opcode) => target::check(self.function, self.target, opcode, instr),
            Opcode::Generic(opcode) => generic::check(self.function, opcode, instr),
            Opcode::Spill(spill) => target::check_spill(self.function, spill, instr),
            Opcode::Pseudo(Pseudo::COPY) => {
                let is_copy =
                    matches!(instr.explicit(), [Operand::Reg(to), Operand::Reg(from)] if to.is_def() && !from.is_def());
                require(is_copy, "a copy takes one register and defines one")
            }
            _ => Ok(()),
        }
    }

    fn virtual_registers(&self, instr: &Instr) -> Check {
        instr.regs().try_for_each(|operand| {
            let Some(vreg) = operand.reg.as_virtual() else { return Ok(()) };
            let (info, defs) = (&self.function[vreg], self.def_counts[vreg.0 as usize]);
            require(info.class.is_some() || info.ty.is_some(), "a virtual register has neither class nor type")?;
            require(
                operand.sub.first() + operand.sub.dwords() <= info.dwords(),
                "a subregister lies outside its register",
            )?;
            require(defs > 0 || !operand.is_read(), "this reads a virtual register that nothing defines")?;
            require(defs <= 1 || !self.is_generic || info.class.is_some(), "a generic register has more than one def")
        })
    }

    fn phi(&self, block: BlockId, instr: &Instr) -> Check {
        let shaped = |pair: &[Operand]| matches!(pair, [Operand::Reg(_), Operand::Block(_)]);
        require(
            instr.def_count() == 1 && instr.explicit()[1..].chunks(2).all(shaped),
            "a phi takes pairs of register and block",
        )?;
        let sources: Vec<_> = instr.operands.iter().filter_map(Operand::as_block).collect();
        let predecessors = &self.predecessors[block.0 as usize];
        require(predecessors.iter().all(|from| sources.contains(from)), "a predecessor has no value in this phi")?;
        require(sources.iter().all(|from| predecessors.contains(from)), "this phi names a block that is no predecessor")
    }
}
