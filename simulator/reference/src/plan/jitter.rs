//! Moves each rounded result by a unit in its last place, up or down as the placement's seed says.
//!
//! Two compilers may fuse, reorder and approximate the same operations otherwise. How far a few such runs scatter is an
//! estimate of how far their results may lie apart: this is Monte Carlo arithmetic (Parker, 1997).

use super::Planner;
use crate::action::Action;
use lanefuzz_isa::{Inst, Reg, Role, Type};
use lanefuzz_mir::{Function, Instr, Operand, VReg};
use rustc_hash::FxHashSet;

/// The operations that round, by the word after `V_`, `S_` or `V_PK_`. The first are those that fuse two.
const FUSING: [&str; 9] = ["FMA", "FMAC", "FMAAK", "FMAMK", "MAD", "MAC", "MADAK", "MADMK", "DOT2"];
const ROUNDING: [&str; 12] = ["ADD", "SUB", "SUBREV", "MUL", "DIV", "RCP", "RSQ", "SQRT", "EXP", "LOG", "SIN", "COS"];
/// The ends of the names of conversions to a narrower format.
const NARROWING: [&str; 3] = ["F16_F32", "BF16_F32", "F32_F64"];

/// Where the numbers of a register are.
#[derive(Clone, Copy)]
pub(crate) enum Numbers {
    /// One in the lower or the upper half, or both. Half precision and bfloat16 are moved alike.
    Halves {
        low: bool,
        high: bool,
    },
    /// One in each dword.
    Singles,
    Double,
}

impl Planner<'_> {
    /// Executes `inst`, and jitters what it rounds.
    pub(super) fn execute_with_jitter(&mut self, mut inst: Inst) -> crate::stop::Outcome {
        let name = inst.op().name();
        let word = name.split('_').skip(1).find(|word| !["PK", "S"].contains(word)).unwrap_or_default();
        let is_fusing = FUSING.contains(&word);
        let narrows = word == "CVT" && NARROWING.iter().any(|end| name.ends_with(end));
        // The steps of a division before its last scale by powers of two, and must agree with each other.
        let is_scaling = name.contains("DIV_SCALE") || name.contains("DIV_FMAS");
        let rounds = (is_fusing || narrows || ROUNDING.contains(&word)) && !is_scaling;
        if !rounds {
            return self.execute(&inst);
        }
        let Some(result) = numbers(&inst, Role::Dst) else { return self.execute(&inst) };

        // Unfused, the product is rounded too. Where the sum cancels, that error is far larger than the result's own.
        if is_fusing
            && let Some(slot) = (0..2).find(|&slot| inst.src[slot].reg().is_some_and(|reg| reg.half().is_none()))
            && let (Some(factor), Some(numbers)) = (inst.src[slot].reg(), numbers(&inst, Role::Src(slot as u8)))
            && !name.contains("MIX")
        {
            let copy = self.registers.fresh(factor.file(), factor.dwords());
            self.copy(copy, factor);
            self.emit(Action::Jitter { reg: copy, numbers });
            inst.src[slot] = copy.into();
        }
        self.execute(&inst)?;
        if let Some(reg) = inst.dst {
            self.emit(Action::Jitter { reg: reg.whole(), numbers: result });
        }
        Ok(())
    }
}

fn numbers(inst: &Inst, role: Role) -> Option<Numbers> {
    let is_high = match role {
        Role::Src(slot) => inst.op_sel >> slot & 1 != 0,
        _ => inst.op_sel & 8 != 0 || inst.op().name().contains("MIXHI") || inst.dst.is_some_and(is_high_half),
    };
    match inst.opcode.type_of(role)? {
        Type::F16 | Type::Bf16 => Some(Numbers::Halves { low: !is_high, high: is_high }),
        Type::PackedF16 | Type::PackedBf16 => Some(Numbers::Halves { low: true, high: true }),
        Type::F32 => Some(Numbers::Singles),
        Type::PackedB32 if inst.op().name().ends_with("F32") => Some(Numbers::Singles),
        Type::F64 => Some(Numbers::Double),
        _ => None,
    }
}

fn is_high_half(reg: Reg) -> bool {
    reg.half() == Some(lanefuzz_isa::Half::High)
}

/// The values by which an integer is divided through a floating-point reciprocal. Their rounding is no freedom: the
/// quotient is exact only with these very bits.
pub(super) fn integer_divisions(function: &Function) -> FxHashSet<VReg> {
    let name = |instr: &Instr| instr.opcode.op().map_or("", |op| op.name());
    let sources = |instr: &Instr| instr.reads().filter_map(|read| read.reg.as_virtual()).collect::<Vec<_>>();
    let is_reciprocal = |instr: &Instr| name(instr).contains("_RCP_");

    let mut constants = FxHashSet::default();
    let mut converted = FxHashSet::default();
    let mut divisions = FxHashSet::default();
    for instr in function.instrs() {
        let Some(result) = instr.operands.first().and_then(Operand::as_virtual) else { continue };
        let sources = sources(instr);
        if name(instr).contains("CVT_F32_U") || name(instr).contains("CVT_F32_I") {
            converted.insert(result);
        } else if instr.memory.is_empty() && instr.reads().all(|read| read.is_implicit()) {
            constants.insert(result);
        } else if sources.iter().any(|source| converted.contains(source))
            && sources.iter().all(|source| converted.contains(source) || constants.contains(source))
        {
            converted.insert(result);
            if is_reciprocal(instr) {
                divisions.extend(&sources);
            }
            if sources.iter().any(|source| divisions.contains(source)) {
                divisions.insert(result);
            }
        }
    }
    divisions
}
