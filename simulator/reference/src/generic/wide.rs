//! Arithmetic on integers of 65 to 128 bits. One undefined bit in a source leaves all of the result undefined.

use super::Rule;
use crate::stop::{Outcome, undefined};
use lanefuzz_isa::Reg;
use lanefuzz_mir::Generic::{self, *};
use lanefuzz_mir::IntPredicate;
use lanefuzz_wave::{Wave, Word, lanes_of};

/// Each value is its vector registers and its width.
pub(crate) struct WideOperation {
    pub(crate) rule: Rule,
    pub(crate) to: (Reg, u32),
    pub(crate) from: Vec<(Reg, u32)>,
}

const MODELLED: [Generic; 25] = [
    G_ADD,
    G_SUB,
    G_MUL,
    G_UDIV,
    G_SDIV,
    G_UREM,
    G_SREM,
    G_AND,
    G_OR,
    G_XOR,
    G_SHL,
    G_LSHR,
    G_ASHR,
    G_UMIN,
    G_UMAX,
    G_SMIN,
    G_SMAX,
    G_ABS,
    G_CTLZ,
    G_CTTZ,
    G_CTPOP,
    G_BSWAP,
    G_BITREVERSE,
    G_SEXT,
    G_SELECT,
];

fn mask(bits: u32) -> u128 {
    u128::MAX >> (128 - bits)
}

impl WideOperation {
    pub(crate) fn is_modelled(rule: Rule) -> bool {
        matches!(rule, Rule::Compare(_)) || matches!(rule, Rule::Of(opcode) if MODELLED.contains(&opcode))
    }

    /// Says whether it made poison.
    pub(crate) fn run(&self, wave: &mut Wave) -> Outcome<bool> {
        let mut has_poison = false;
        for lane in lanes_of(wave.active()?) {
            let sources: Option<Vec<u128>> = self.from.iter().map(|&value| read(wave, value, lane)).collect();
            let result = sources.map(|sources| self.compute(&sources)).transpose()?;
            has_poison |= result == Some(None);

            for (dword, unit) in (0..).zip(self.to.0.units()) {
                let part = |value: u128| Word::defined(((value & mask(self.to.1)) >> (32 * dword)) as u32);
                wave.vector_mut(unit).set_lane(lane, result.flatten().map_or(Word::UNDEFINED, part));
            }
        }
        Ok(has_poison)
    }

    /// `None` is poison.
    fn compute(&self, sources: &[u128]) -> Outcome<Option<u128>> {
        let width = self.from[0].1;
        let unused = 128 - width;
        let [a, b, c] = [0, 1, 2].map(|position| sources.get(position).copied().unwrap_or(0));
        let [signed_a, signed_b] = [a, b].map(|value| (value << unused) as i128 >> unused);
        let opcode = match self.rule {
            Rule::Of(opcode) => opcode,
            Rule::Compare(predicate) => return Ok(Some(holds(predicate, a.cmp(&b), signed_a.cmp(&signed_b)).into())),
            _ => unreachable!("no other rule is modelled"),
        };

        let overflows = signed_b == -1 && a == 1 << (width - 1);
        Ok(Some(match opcode {
            G_UDIV | G_UREM | G_SDIV | G_SREM if b == 0 => return undefined("a division by zero"),
            G_SDIV | G_SREM if overflows => return undefined("a division that overflows"),
            G_SHL | G_LSHR | G_ASHR if b >= width.into() => return Ok(None),
            G_ADD => a.wrapping_add(b),
            G_SUB => a.wrapping_sub(b),
            G_MUL => a.wrapping_mul(b),
            G_UDIV => a / b,
            G_UREM => a % b,
            G_SDIV => (signed_a / signed_b) as u128,
            G_SREM => (signed_a % signed_b) as u128,
            G_AND => a & b,
            G_OR => a | b,
            G_XOR => a ^ b,
            G_SHL => a << b,
            G_LSHR => a >> b,
            G_ASHR => (signed_a >> b) as u128,
            G_UMIN => a.min(b),
            G_UMAX => a.max(b),
            G_SMIN => signed_a.min(signed_b) as u128,
            G_SMAX => signed_a.max(signed_b) as u128,
            G_ABS => signed_a.unsigned_abs(),
            G_CTLZ => (a.leading_zeros() - unused).into(),
            G_CTTZ => a.trailing_zeros().min(width).into(),
            G_CTPOP => a.count_ones().into(),
            G_BSWAP => a.swap_bytes() >> unused,
            G_BITREVERSE => a.reverse_bits() >> unused,
            G_SEXT => signed_a as u128,
            G_SELECT => [c, b][a as usize & 1],
            _ => unreachable!("no other opcode is modelled"),
        }))
    }
}

fn holds(predicate: IntPredicate, unsigned: std::cmp::Ordering, signed: std::cmp::Ordering) -> bool {
    use IntPredicate::*;
    match predicate {
        Eq => unsigned.is_eq(),
        Ne => unsigned.is_ne(),
        Ugt => unsigned.is_gt(),
        Uge => unsigned.is_ge(),
        Ult => unsigned.is_lt(),
        Ule => unsigned.is_le(),
        Sgt => signed.is_gt(),
        Sge => signed.is_ge(),
        Slt => signed.is_lt(),
        Sle => signed.is_le(),
    }
}

fn read(wave: &Wave, (reg, bits): (Reg, u32), lane: usize) -> Option<u128> {
    let (mut value, mut undefined) = (0, 0);
    for (dword, unit) in (0..).zip(reg.units()) {
        let word = wave.lane(unit, lane);
        value |= u128::from(word.bits) << (32 * dword);
        undefined |= u128::from(word.undefined) << (32 * dword);
    }
    (undefined & mask(bits) == 0).then_some(value & mask(bits))
}
