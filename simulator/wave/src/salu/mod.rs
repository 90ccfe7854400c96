//! Integer instructions of the scalar ALU. Its floating-point ones run as one lane of the vector ALU's.

mod hardware;
mod table;

pub(crate) use hardware::HardwareField;

use std::sync::LazyLock;

use lanefuzz_isa::{Inst, Op, Reg, Role, Src};

use crate::chain::Quick;
use crate::memory::Memories;
use crate::number::{Arithmetic, Dwords, Kind, MAX_OPERANDS, Signature, join, split};
use crate::rule::{Rule, at_corner, corners};
use crate::scalars::Near;
use crate::shortcut::{DISCARDED, Lookup, Shortcut};
use crate::source::Source;
use crate::step::{Action, Builder, Built, Step};
use crate::trap::Executed;
use crate::valu::Predicate;
use crate::value::{Origin, Wide, Word};
use crate::wave::Wave;

#[derive(Clone, Copy, Debug)]
struct Semantics {
    signature: Signature,
    rule: Rule,
    evaluate: fn([Dwords; MAX_OPERANDS]) -> (Dwords, bool),
    /// For a result elsewhere, and for one in EXEC.
    quick: [Quick; 2],
}

static TABLE: LazyLock<Vec<Option<Semantics>>> =
    LazyLock::new(|| Op::ALL.iter().map(|&op| table::semantics(op)).collect());

/// A decoded instruction of this kind.
#[derive(Clone, Debug)]
pub(crate) struct ScalarAlu {
    operands: [[Source; 2]; MAX_OPERANDS],
    /// The index of the result, which for a `saveexec` is EXEC.
    result: u32,
    /// For a `saveexec`, the register that receives the old EXEC, and which operand that is.
    saved: Option<(Reg, usize)>,
    /// Whether SCC says that the result is not zero. An operation with a flag of its own puts that there.
    tests_result: bool,
    semantics: &'static Semantics,
}

pub(crate) fn build(builder: Builder, inst: &Inst) -> Option<Built> {
    // The clocks are read by instructions of scalar memory.
    if let Some(built) = hardware::build(builder, inst) {
        return Some(built);
    }
    if !inst.opcode.encoding().is_scalar_alu() {
        return None;
    }
    if let Some(op) = table::without_saving(inst.op()) {
        let exec = Reg::EXEC.slice(0, inst.dst?.dwords());
        let (mut write, mut copy) =
            (Inst::new(op), Inst::new(if exec.dwords() == 1 { Op::S_MOV_B32 } else { Op::S_MOV_B64 }));
        (write.dst, write.src, copy.dst, copy.src[0]) = (Some(Reg::NULL), inst.src, inst.dst, exec.into());
        return Some(Ok(builder.sequence([build(builder, &write)?.ok()?, build(builder, &copy)?.ok()?])));
    }
    let exec_op = table::applied_to_exec(inst.op());
    let semantics = TABLE[exec_op.map_or(inst.op(), |(op, _)| op) as usize].as_ref()?;
    let mut sources = sources(inst, &semantics.signature);
    // This clears a register, whatever it holds.
    if matches!(inst.op(), Op::S_XOR_B32 | Op::S_XOR_B64) && inst.src[0] == inst.src[1] {
        sources[..2].fill(Src::Const(0));
    }
    let (mut result, mut saved) = (inst.dst.filter(|reg| !reg.is_null()).unwrap_or(DISCARDED), None);
    if let Some((_, swapped)) = exec_op {
        result = Reg::EXEC.slice(0, semantics.signature.result.dwords() as u32);
        sources[1] = result.into();
        sources.swap(0, usize::from(swapped));
        saved = inst.dst.filter(|reg| !reg.is_null()).map(|reg| (reg, usize::from(!swapped)));
    }
    let tests_result = !semantics.signature.has_flag && inst.opcode.implicit_defs().contains(&Reg::SCC);
    let alu = ScalarAlu { operands: sources.map(Source::pair), result: result.index(), saved, tests_result, semantics };
    Some(Ok(alu.into_step(builder)))
}

/// The explicit sources, then the immediate, then whichever of the old result and SCC the arithmetic takes.
fn sources(inst: &Inst, signature: &Signature) -> [Src; MAX_OPERANDS] {
    let explicit = inst.src.into_iter().filter(|&src| src != Src::None);
    let extended =
        || if inst.op().name().ends_with("U32") { u32::from(inst.imm as u16) } else { inst.imm as i16 as u32 };
    let immediate = inst.opcode.position(Role::Imm).map(|_| Src::Const(extended().into()));
    let mut given = explicit.chain(immediate);
    let mut sources = signature.operands.map(|kind| match kind {
        Kind::Absent => Src::None,
        Kind::Flag => Reg::SCC.into(),
        _ => given.next().or(inst.dst.map(Src::Reg)).unwrap_or_default(),
    });
    if let Some(predicate) = Predicate::of(inst.op()) {
        sources[2] = Src::Const(predicate.outcomes.into());
    }
    sources
}

impl ScalarAlu {
    fn into_step(self, builder: Builder) -> Step {
        let Semantics { signature, quick, .. } = self.semantics;
        let operands =
            [0, 1, 2].map(|position| Lookup::new(self.operands[position], signature.operands[position].dwords()));
        let result = Reg::sgprs(self.result, signature.result.dwords() as u32);
        let shortcut = Shortcut::new(Lookup::NONE, operands)
            .writing([Some(result), self.saved.map(|(reg, _)| reg)], self.tests_result);
        let quick = quick[usize::from(signature.result != Kind::Absent && result.overlaps(Reg::EXEC))];
        builder.step(execute, Action::Scalar(self)).with_quick(Some(quick), shortcut)
    }
}

/// The quick handler's body, for defined operands.
#[inline(always)]
fn attempt<const WRITES_EXEC: bool, A, F: Arithmetic<A>>(step: &Step, wave: &mut Wave, arithmetic: F) -> Option<()> {
    let shortcut = &step.shortcut;
    let Signature { operands: kinds, result: kind, has_flag } = F::SIGNATURE;
    let mut operands = [[0; 2]; MAX_OPERANDS];
    for position in 0..F::SIGNATURE.arity() {
        operands[position] = shortcut.operands[position].uniform(wave, kinds[position].dwords())?;
    }
    let (result, flag) = arithmetic.apply(operands);
    if let (true, Action::Scalar(ScalarAlu { saved: Some((_, position)), .. })) = (WRITES_EXEC, &*step.action) {
        wave.scalars.define(
            shortcut.scalar_results[1],
            kind.dwords(),
            if *position == 0 { operands[0] } else { operands[1] },
        );
    }
    if !matches!(kind, Kind::Absent) {
        wave.scalars.define(shortcut.scalar_results[0], kind.dwords(), result);
    }
    if has_flag || shortcut.switch {
        wave.scalars.define(Near::of(Reg::SCC), 1, [(if has_flag { flag } else { join(result) != 0 }).into(), 0]);
    }
    if WRITES_EXEC {
        wave.refresh_quick_exec();
    }
    Some(())
}

fn fetch(alu: &ScalarAlu, wave: &Wave, position: usize, kind: Kind) -> Wide {
    let [low, high] = alu.operands[position];
    Wide::from_words(low.uniform(wave), high.uniform(wave)).rearrange(|bits| bits & kind.mask())
}

fn execute(step: &Step, wave: &mut Wave, _: &mut Memories<'_>) -> Executed {
    let Action::Scalar(alu) = &*step.action else { unreachable!() };
    let Semantics { signature, rule, evaluate, .. } = alu.semantics;
    let operands: [Wide; MAX_OPERANDS] =
        std::array::from_fn(|position| fetch(alu, wave, position, signature.operands[position]));
    let (bits, flag) = evaluate(operands.map(|operand| split(operand.bits)));
    let (mut result, mut scc, mut origin) = (Wide::defined(join(bits)), Word::defined(flag.into()), Origin::Unknown);
    if let Some(first) = operands.iter().position(|operand| operand.undefined != 0) {
        let tainted =
            (0..MAX_OPERANDS).fold(0, |mask, position| mask | u32::from(operands[position].undefined != 0) << position);
        let (mut differing, mut flag_differs) = (0, false);
        for corner in corners(tainted) {
            let (other, other_flag) =
                evaluate(std::array::from_fn(|position| split(at_corner(operands[position], position, corner))));
            differing |= join(other) ^ result.bits;
            flag_differs |= other_flag != flag;
        }
        let (undefined, flag_undefined) = rule.conclude(&operands, differing, flag_differs);
        (result.undefined, scc.undefined) = (undefined & signature.result.mask(), flag_undefined.into());
        origin = alu.operands[first][usize::from(operands[first].low().undefined == 0)].origin(wave);
    }
    if let Some((saved, position)) = alu.saved {
        wave.set_wide_from(saved, operands[position], origin);
    }
    if signature.result != Kind::Absent {
        wave.set_wide_from(Reg::sgprs(alu.result, signature.result.dwords() as u32), result, origin);
    }
    if alu.tests_result {
        scc = Word { bits: (result.bits != 0).into(), undefined: result.is_nonzero().is_none().into() };
    }
    if signature.has_flag || alu.tests_result {
        wave.set_scalar_from(Reg::SCC, scc, origin);
    }
    Ok(())
}
