//! Questions that several passes ask about instructions, blocks and functions.

use crate::round::Round;
use crate::{Error, Site, registers};
use lanefuzz_isa::{self as isa, Flag, Op, RegFile, RegSet, Role};
use lanefuzz_mir::{BlockId, Function, Instr, ObjectKind, Opcode, Operand, Pseudo, Reg, RegOperand, VRegInfo};

pub(crate) trait InstrExt {
    /// The machine operation, if it is one.
    fn op(&self) -> Option<Op>;

    fn is(&self, pseudo: Pseudo) -> bool;

    /// The operand with this role, of a machine instruction.
    fn operand(&self, role: Role) -> Option<&Operand>;

    /// The destination and the source, if it only copies whole 32-bit registers that hold ordinary values.
    fn as_copy(&self) -> Option<(&RegOperand, &RegOperand)>;

    fn is_identity_copy(&self) -> bool;

    /// The number or frame index, if it only moves one into an ordinary register.
    fn moved_constant(&self) -> Option<Operand>;

    /// Whether it only computes its results from its operands.
    fn is_pure(&self) -> bool;

    fn reads_reg(&self, reg: isa::Reg) -> bool;

    fn writes_reg(&self, reg: isa::Reg) -> bool;

    /// Whether it can change EXEC. A `COPY` with an implicit def of EXEC only claims to, to stay in its place.
    fn writes_exec(&self) -> bool;

    /// Whether it returns, or jumps to another function for good.
    fn leaves_function(&self) -> bool;

    fn branch_target(&self) -> Option<BlockId>;
}

impl InstrExt for Instr {
    #[inline]
    fn op(&self) -> Option<Op> {
        self.opcode.op()
    }

    #[inline]
    fn is(&self, pseudo: Pseudo) -> bool {
        matches!(self.opcode, Opcode::Pseudo(own) if own == pseudo)
    }

    fn operand(&self, role: Role) -> Option<&Operand> {
        self.operands.get(self.opcode.as_target()?.position(role)?)
    }

    #[inline]
    fn as_copy(&self) -> Option<(&RegOperand, &RegOperand)> {
        let (true, [Operand::Reg(destination), Operand::Reg(source), rest @ ..]) =
            (self.is(Pseudo::COPY), &self.operands[..])
        else {
            return None;
        };
        (is_ordinary(destination) && is_ordinary(source) && only_read_exec(rest) && self.symbol.is_none())
            .then_some((destination, source))
    }

    #[inline]
    fn is_identity_copy(&self) -> bool {
        self.as_copy()
            .is_some_and(|(destination, source)| (destination.reg, destination.sub) == (source.reg, source.sub))
    }

    fn moved_constant(&self) -> Option<Operand> {
        let [Operand::Reg(destination), constant @ (Operand::Imm(_) | Operand::Frame(_)), rest @ ..] =
            &self.operands[..]
        else {
            return None;
        };
        let is_move = match self.opcode {
            Opcode::Target(opcode) => match opcode.op {
                Op::S_MOV_B32 | Op::V_MOV_B32 | Op::V_ACCVGPR_WRITE_B32 => true,
                // A 32-bit literal is extended by rules of its own.
                Op::S_MOV_B64 => constant.as_imm().is_some_and(|value| (-16..=i64::from(i32::MAX)).contains(&value)),
                _ => false,
            },
            Opcode::Pseudo(pseudo) => matches!(
                pseudo,
                Pseudo::S_MOV_B64_IMM_PSEUDO | Pseudo::V_MOV_B64_PSEUDO | Pseudo::AV_MOV_B32_IMM_PSEUDO
            ),
            _ => false,
        };
        (is_move && is_ordinary(destination) && only_read_exec(rest) && self.symbol.is_none()).then_some(*constant)
    }

    fn is_pure(&self) -> bool {
        use Pseudo::*;
        self.symbol.is_none()
            && match self.opcode {
                Opcode::Target(opcode) => {
                    let computes = opcode.def_count() > 0 || opcode.is(Flag::Compare);
                    computes
                        && opcode.access().is_none()
                        && !opcode.is(Flag::SideEffects)
                        && !opcode.is(Flag::Terminator)
                        && !opcode.is(Flag::Call)
                }
                Opcode::Pseudo(pseudo) => matches!(
                    pseudo,
                    COPY | IMPLICIT_DEF
                        | REG_SEQUENCE
                        | INSERT_SUBREG
                        | S_MOV_B64_IMM_PSEUDO
                        | V_MOV_B64_PSEUDO
                        | SI_PC_ADD_REL_OFFSET
                        | SI_PC_ADD_REL_OFFSET64
                ),
                _ => false,
            }
    }

    fn reads_reg(&self, reg: isa::Reg) -> bool {
        self.reads().any(|read| read.reg.as_physical().is_some_and(|read| read.overlaps(reg)))
    }

    fn writes_reg(&self, reg: isa::Reg) -> bool {
        self.physical_defs().any(|def| def.overlaps(reg))
    }

    fn writes_exec(&self) -> bool {
        let is_exec = |def: &RegOperand| def.reg.as_physical().is_some_and(|reg| reg.overlaps(isa::Reg::EXEC));
        self.defs().any(|def| is_exec(def) && !(def.is_implicit() && self.is(Pseudo::COPY)))
    }

    #[inline]
    fn leaves_function(&self) -> bool {
        self.opcode.is_return() || self.opcode.is_tail_call()
    }

    fn branch_target(&self) -> Option<BlockId> {
        self.operands.iter().find_map(Operand::as_block)
    }
}

fn is_ordinary(operand: &RegOperand) -> bool {
    match operand.reg {
        Reg::Virtual(_) => operand.sub.high_half().is_none(),
        Reg::Physical(reg) => registers::is_tracked(reg) && reg != isa::Reg::SCC && reg.half().is_none(),
        Reg::Placeholder(_) => false,
    }
}

fn only_read_exec(operands: &[Operand]) -> bool {
    let reads_exec = |operand: &RegOperand| {
        !operand.is_def() && operand.reg.as_physical().is_some_and(|reg| reg.overlaps(isa::Reg::EXEC))
    };
    operands.iter().all(|operand| operand.as_reg().is_some_and(reads_exec))
}

/// The 32 bits of a constant that go in the register `offset` into a tuple, sign-extended.
pub(crate) fn constant_dword(constant: Operand, offset: u32) -> Operand {
    constant.as_imm().map_or(constant, |value| Operand::Imm(i64::from((value >> (32 * offset.min(1))) as i32)))
}

/// The file that a register operand is, or will be, in.
pub(crate) fn file_of(vregs: &[VRegInfo], operand: &RegOperand) -> RegFile {
    match operand.reg {
        Reg::Virtual(vreg) => Round::of(&vregs[vreg.0 as usize]).file(),
        Reg::Physical(reg) => reg.file(),
        Reg::Placeholder(_) => RegFile::Scalar,
    }
}

/// The number of 32-bit registers that an operand names.
pub(crate) fn dwords_of(vregs: &[VRegInfo], operand: &RegOperand) -> u32 {
    match operand.reg {
        Reg::Virtual(vreg) if operand.sub.is_none() => vregs[vreg.0 as usize].dwords(),
        Reg::Physical(reg) => reg.dwords(),
        _ => operand.sub.dwords(),
    }
}

/// The position of the first of the terminators that end a block, or the length of the block.
pub(crate) fn first_terminator(instrs: &[Instr]) -> usize {
    instrs.iter().rposition(|instr| !instr.opcode.is_terminator()).map_or(0, |last| last + 1)
}

/// Whether `instr` switches lanes back on that a branch had switched off.
pub(crate) fn restores_exec(instr: &Instr) -> bool {
    let is_or = matches!(instr.op(), Some(Op::S_OR_B32 | Op::S_OR_B64 | Op::S_OR_SAVEEXEC_B32 | Op::S_OR_SAVEEXEC_B64));
    is_or && instr.writes_exec() && instr.operands.iter().all(|operand| operand.as_reg().is_some())
}

/// Whether `instr`, which writes EXEC, may switch on lanes that are not the program's: all of them, or the inactive ones.
pub(crate) fn widens_exec(instr: &Instr) -> bool {
    matches!(instr.op(), Some(Op::S_NOT_B32 | Op::S_NOT_B64))
        || instr.operands.iter().any(|operand| operand.as_imm().is_some())
}

/// The number of instructions at the start of a block up to its last EXEC restore, where only scalar code comes
/// before that. Vector code that is placed among them would miss the lanes that are still off.
pub(crate) fn prologue_length(function: &Function, instrs: &[Instr]) -> usize {
    let is_scalar = |instr: &&Instr| {
        let in_scalar_file = instr.regs().all(|operand| file_of(&function.vregs, operand) == RegFile::Scalar);
        instr.opcode.is_phi()
            || (in_scalar_file || instr.is(Pseudo::IMPLICIT_DEF)) && (restores_exec(instr) || !instr.writes_exec())
    };
    instrs
        .iter()
        .take_while(is_scalar)
        .zip(1..)
        .filter(|(instr, _)| restores_exec(instr))
        .last()
        .map_or(0, |(_, length)| length)
}

/// The short name of the intrinsic that `instr` calls: `if` for `llvm.amdgcn.if`.
pub(crate) fn intrinsic<'a>(function: &'a Function, instr: &Instr) -> Option<&'a str> {
    let name = function.intrinsic(instr)?;
    name.strip_prefix("llvm.amdgcn.").or(name.strip_prefix("llvm."))
}

pub(crate) fn has_calls(function: &Function) -> bool {
    function.instrs().any(|instr| instr.opcode.is_call())
}

pub(crate) fn has_dynamic_allocas(function: &Function) -> bool {
    function.frame.objects.iter().any(|object| object.kind == ObjectKind::VariableSized)
}

/// The physical registers that `instr` names.
pub(crate) fn named_by(instr: &Instr) -> RegSet {
    instr.operands.iter().filter_map(Operand::as_physical).collect()
}

/// The physical registers that any instruction names.
pub(crate) fn mentioned(function: &Function) -> RegSet {
    let mut all = RegSet::EMPTY;
    function.instrs().for_each(|instr| all.extend(instr.operands.iter().filter_map(Operand::as_physical)));
    all
}

/// Replaces each instruction that is `wanted` by what `expand` pushes for it.
pub(crate) fn expand_each<E>(
    function: &mut Function,
    wanted: impl Fn(&Instr) -> bool,
    mut expand: impl FnMut(&mut Function, Instr, &mut Vec<Instr>) -> Result<(), E>,
) -> Result<(), E> {
    let mut rest = Vec::new();
    for position in 0..function.layout.len() {
        let block = function.layout[position];
        let Some(first) = function[block].instrs.iter().position(&wanted) else { continue };
        let mut out = std::mem::take(&mut function[block].instrs);
        rest.extend(out.drain(first..));
        for instr in rest.drain(..) {
            if wanted(&instr) { expand(function, instr, &mut out)? } else { out.push(instr) }
        }
        function[block].instrs = out;
    }
    Ok(())
}

pub(crate) fn site(function: &Function, instr: &Instr) -> Box<Site> {
    let instruction = lanefuzz_mir::instr_text(function, instr).to_string();
    Box::new(Site { function: function.name.clone(), instruction, line: (instr.line != 0).then_some(instr.line) })
}

pub(crate) fn unsupported(function: &Function, instr: &Instr, reason: impl Into<String>) -> Error {
    Error::Unsupported { reason: reason.into(), site: site(function, instr) }
}

/// Whether the function names a VGPR past the first bank, so that the encoder has to select banks.
pub(crate) fn needs_banks(function: &Function, processor: isa::Processor) -> bool {
    processor.has(isa::Feature::VgprBanks)
        && mentioned(function).in_file(RegFile::Vector).any(|reg| reg.index() >= isa::VgprBanks::SIZE)
}
