//! Joins two neighbouring vector instructions into one `v_dual`, which a wave32 issues in one cycle.
//!
//! Needs: no padding for hazards yet, since that is counted in instructions. The scheduler puts partners side by side.

use crate::context::Context;
use crate::legal;
use crate::query::{self, InstrExt};
use lanefuzz_isa::{self as isa, Op, Reg, RegFile, Role, Target, Type, WaveSize};
use lanefuzz_mir::{Function, Instr, Operand};

/// Each source slot reads the two halves' VGPRs at once, so they must be in different banks, of which there are this many.
const BANKS: u32 = 4;

pub(crate) fn exist_on(target: Target) -> bool {
    target.wave == WaveSize::W32 && isa::Opcode::dual([Op::V_MOV_B32; 2], target.processor).is_some()
}

/// Whether pairs are to be made in this function. One pair has one setting of the VGPR banks.
pub(crate) fn are_wanted(function: &Function, context: &Context) -> bool {
    context.strategy.dual_issue && exist_on(context.target) && !query::needs_banks(function, context.processor())
}

pub(crate) fn run(function: &mut Function, context: &Context) {
    if !are_wanted(function, context) {
        return;
    }
    for block in &mut function.blocks {
        block.instrs.dedup_by(|second, first| {
            let Some(pair) = Pair::of(first, second, context.target) else { return false };
            let joined = pair.instr(context);
            first.opcode = joined.opcode;
            first.operands = joined.operands;
            true
        });
    }
}

/// An instruction that could be half of a pair.
#[derive(Clone, Copy)]
struct Half {
    op: Op,
    result: Reg,
    /// Only the first may be other than a VGPR.
    sources: [Option<Operand>; 3],
}

impl Half {
    fn of(instr: &Instr) -> Option<Half> {
        use Op::*;
        let opcode = instr.opcode.as_target()?;
        let is_float = matches!(opcode.op, V_FMAC_F32 | V_MUL_F32 | V_ADD_F32 | V_SUB_F32 | V_MAX_F32 | V_MIN_F32);
        if !is_float && !matches!(opcode.op, V_MOV_B32 | V_ADD_U32 | V_LSHLREV_B32 | V_AND_B32) {
            return None;
        }

        // A pair has no modifiers, and no place for a label, a path or an operand that only informs liveness.
        let is_plain_form = opcode == opcode.op.e32() || opcode == opcode.op.e64();
        let mut controls = opcode.operands().iter().zip(&instr.operands).filter(|(info, _)| info.ty == Type::Control);
        let has_extras = instr.operands.len() > opcode.operands().len() + opcode.implicit_uses().len();
        if !is_plain_form
            || has_extras
            || instr.symbol.is_some()
            || instr.tag != 0
            || controls.any(|(_, &value)| value != Operand::Imm(0))
        {
            return None;
        }

        let sources = [0, 1, 2].map(|slot| instr.operand(Role::Src(slot)).copied());
        let is_value = |source: Operand| {
            source.as_imm().is_some() || source.as_physical().is_some_and(|reg| reg.is_sgpr() || vgpr(source).is_some())
        };
        let are_legal =
            sources[0].is_some_and(is_value) && sources[1..].iter().flatten().all(|&source| vgpr(source).is_some());
        are_legal.then_some(Half { op: opcode.op, result: vgpr(instr.operands[0])?, sources })
    }

    /// Its SGPR or its literal.
    fn scalar(&self) -> Option<Operand> {
        let source = self.sources[0]?;
        let is_free = vgpr(source).is_some() || source.as_imm().is_some_and(legal::is_inline);
        (!is_free).then_some(source)
    }
}

fn vgpr(operand: Operand) -> Option<Reg> {
    operand.as_physical().filter(|reg| reg.file() == RegFile::Vector && reg.half().is_none())
}

pub(crate) struct Pair {
    opcode: isa::Opcode,
    halves: [Half; 2],
}

impl Pair {
    /// Whether `instr` could be in any pair.
    pub(crate) fn may_hold(instr: &Instr) -> bool {
        Half::of(instr).is_some()
    }

    /// The pair that does what `first` and then `second` do.
    pub(crate) fn of(first: &Instr, second: &Instr, target: Target) -> Option<Pair> {
        let (one, other) = (Half::of(first)?, Half::of(second)?);
        let reads_result = |reader: &Half, writer: &Half| {
            reader.sources.iter().flatten().any(|&source| vgpr(source) == Some(writer.result))
        };
        let shares_bank = |slot: usize| {
            let [left, right] =
                [one, other].map(|half| half.sources[slot].and_then(vgpr).map(|reg| reg.index() % BANKS));
            left.is_some() && left == right
        };
        let has_two_scalars = one.scalar().is_some() && other.scalar().is_some();
        // One result goes to an even register and one to an odd one, which also keeps the addends apart.
        let shares_port = one.result.index() % 2 == other.result.index() % 2;
        if first.flags != second.flags
            || reads_result(&other, &one)
            || shares_port
            || shares_bank(0)
            || shares_bank(1)
            || has_two_scalars
        {
            return None;
        }

        let in_order = |halves: [Half; 2]| {
            Some(Pair { opcode: isa::Opcode::dual(halves.map(|half| half.op), target.processor)?, halves })
        };
        // Whichever is written first does not read the other's result, so a pair can also be read as a sequence.
        in_order([one, other]).or_else(|| if reads_result(&one, &other) { None } else { in_order([other, one]) })
    }

    fn instr(&self, context: &Context) -> Instr {
        let results = self.halves.iter().map(|half| Operand::read(half.result));
        let sources = self.halves.iter().flat_map(|half| half.sources).flatten();
        context.instr(self.opcode, results.chain(sources))
    }
}
