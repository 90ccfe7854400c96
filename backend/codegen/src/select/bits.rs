//! Moves bits around: extensions, fields, and the operations that only rearrange values.

use super::arithmetic::{Binary, Shift};
use super::words::{Words, number};
use super::{Selected, Selector, immediate, vreg};
use lanefuzz_isa::Op;
use lanefuzz_mir::{Generic, Instr, Operand, VReg};

/// The words of a value, and how many of their bits it is. Those above are garbage.
#[derive(Clone)]
pub(super) struct Value {
    pub(super) words: Words,
    pub(super) bits: u32,
}

impl Value {
    pub(super) fn word(word: Operand, bits: u32) -> Value {
        Value { words: Words::from_slice(&[word]), bits }
    }
}

impl Selector<'_> {
    pub(super) fn value(&mut self, vreg: VReg) -> Value {
        Value { words: self.words(vreg), bits: self.ty(vreg).bits() }
    }

    /// `value` extended to fill `dwords` words, or cut down to them.
    pub(super) fn extend(&mut self, value: &Value, signed: bool, dwords: u32) -> Words {
        let mut words: Words = value.words.iter().copied().take(dwords.min(value.bits.div_ceil(32)) as usize).collect();
        let last = words.len() - 1;
        if value.bits < 32 * words.len() as u32 {
            words[last] = self.word_field(words[last], 0, value.bits % 32, signed);
        }
        if words.len() < dwords as usize {
            let fill = if signed { self.shift_word(Shift::Arithmetic, words[last], number(31)) } else { number(0) };
            words.resize(dwords as usize, fill);
        }
        words
    }

    /// `value` with its own words filled.
    pub(super) fn normalize(&mut self, value: &Value, signed: bool) -> Words {
        self.extend(value, signed, value.bits.div_ceil(32))
    }

    /// A word that is all copies of the top bit of `value`.
    pub(super) fn sign_fill(&mut self, value: &Value) -> Operand {
        let top = (value.bits - 1) as usize / 32;
        self.word_field(value.words[top], (value.bits - 1) % 32, 1, true)
    }

    /// The `width` bits of `word` from `offset` up, extended. The width is from 1 to 31.
    pub(super) fn word_field(&mut self, word: Operand, offset: u32, width: u32, signed: bool) -> Operand {
        match word {
            Operand::Imm(value) if signed => Operand::Imm(value << (64 - offset - width) >> (64 - width)),
            Operand::Imm(value) => Operand::Imm(value >> offset & ((1 << width) - 1)),
            _ if !signed && offset == 0 => self.binary(Binary::AND, word, number((1 << width) - 1)),
            _ if self.is_vector(word) => self
                .alu(if signed { Op::V_BFE_I32 } else { Op::V_BFE_U32 }.e64(), &[word, number(offset), number(width)]),
            _ => self.alu(if signed { Op::S_BFE_I32 } else { Op::S_BFE_U32 }, &[word, number(offset | width << 16)]),
        }
    }

    /// The `bits` bits of `words` from `offset` up.
    pub(super) fn field(&mut self, words: &[Operand], offset: u32, bits: u32) -> Value {
        let (first, skip) = (offset as usize / 32, offset % 32);
        let word = |index: u32| {
            let low = self.shift_word(Shift::Logical, words[first + index as usize], number(skip));
            if skip + (bits - 32 * index).min(32) <= 32 {
                return low;
            }
            let high = self.shift_word(Shift::Left, words[first + index as usize + 1], number(32 - skip));
            self.binary(Binary::OR, low, high)
        };
        Value { words: (0..bits.div_ceil(32)).map(word).collect(), bits }
    }

    /// The bits of `parts` one after another, the first lowest.
    pub(super) fn concatenate(&mut self, parts: &[Value]) -> Words {
        let (mut words, mut filled) = (Words::new(), 0);
        for (word, bits) in parts.iter().flat_map(|part| {
            (0..part.bits).step_by(32).map(|done| (part.words[done as usize / 32], (part.bits - done).min(32)))
        }) {
            match (filled > 0).then(|| words.pop()).flatten() {
                Some(last) => {
                    let (kept, shifted) =
                        (self.word_field(last, 0, filled, false), self.shift_word(Shift::Left, word, number(filled)));
                    words.push(self.binary(Binary::OR, kept, shifted));
                    words.extend(
                        (filled + bits > 32).then(|| self.shift_word(Shift::Logical, word, number(32 - filled))),
                    );
                }
                None => words.push(word),
            }
            filled = (filled + bits) % 32;
        }
        words
    }

    /// `whole` with `part` in place of its bits from `offset` up.
    pub(super) fn replace_field(&mut self, whole: &Value, part: Value, offset: u32) -> Words {
        let end = offset + part.bits;
        let parts = [self.field(&whole.words, 0, offset), part, self.field(&whole.words, end, whole.bits - end)];
        self.concatenate(&parts)
    }

    pub(super) fn rearrange(&mut self, generic: Generic, instr: &Instr) -> Selected {
        let (result, last) = (vreg(instr, 0)?, instr.operands.len() - 1);
        let (bits, element_bits) = (self.ty(result).bits(), self.ty(result).element.bits());
        let words = match generic {
            Generic::G_UNMERGE_VALUES => {
                let source = self.words(vreg(instr, last)?);
                for position in 0..last {
                    let part = self.field(&source, position as u32 * bits, bits);
                    self.define(vreg(instr, position)?, &part.words);
                }
                return Ok(());
            }
            Generic::G_EXTRACT => {
                let (source, offset) = (self.value(vreg(instr, 1)?), immediate(instr, 2)? as u32);
                check_field(&source, offset, bits)?;
                self.field(&source.words, offset, bits).words
            }
            Generic::G_INSERT => {
                let (whole, part, offset) =
                    (self.value(vreg(instr, 1)?), self.value(vreg(instr, 2)?), immediate(instr, 3)? as u32);
                check_field(&whole, offset, part.bits)?;
                self.replace_field(&whole, part, offset)
            }
            Generic::G_SHUFFLE_VECTOR => self.shuffle(instr, element_bits)?,
            _ => {
                let part = |position| Ok(Value { words: self.words(vreg(instr, position)?), bits: bits / last as u32 });
                let parts: Vec<Value> = (1..=last).map(part).collect::<Selected<_>>()?;
                self.concatenate(&parts)
            }
        };
        self.define(result, &words);
        Ok(())
    }

    fn shuffle(&mut self, instr: &Instr, bits: u32) -> Selected<Words> {
        let Some(&Operand::ShuffleMask(mask)) = instr.operands.get(3) else { return Err("it needs a shuffle mask") };
        let (sources, count) =
            ([self.words(vreg(instr, 1)?), self.words(vreg(instr, 2)?)], u32::from(self.ty(vreg(instr, 1)?).count));
        let picks: Vec<u32> =
            self.function.shuffle_mask(mask).map(|pick| pick.filter(|&pick| pick < 2 * count).unwrap_or(0)).collect();
        let source = |pick: u32| (&sources[(pick / count) as usize], pick % count);
        if let (16, &[low, high]) = (bits, &picks[..]) {
            let [low, high] =
                [low, high].map(source).map(|(words, element)| (words[element as usize / 2], element % 2));
            return Ok(Words::from_slice(&[self.pack_halves(low, high)]));
        }
        let parts: Vec<Value> =
            picks.into_iter().map(source).map(|(words, element)| self.field(words, element * bits, bits)).collect();
        Ok(self.concatenate(&parts))
    }

    /// One word from a half of each of two. Each comes with 0 for its low half or 1 for its high half.
    fn pack_halves(&mut self, (low, low_half): (Operand, u32), (high, high_half): (Operand, u32)) -> Operand {
        if self.is_vector(low) || self.is_vector(high) || !Op::S_PACK_LL_B32_B16.is_on(self.context.processor()) {
            // Each byte of the selector numbers a byte of the second source, or with 4 added, of the first.
            let selector = (0x0100 + 0x0202 * low_half) | (0x0504 + 0x0202 * high_half) << 16;
            return self.alu(Op::V_PERM_B32.e64(), &[high, low, number(selector)]);
        }
        let low = self.shift_word(Shift::Logical, low, number(16 * low_half));
        self.alu(if high_half == 0 { Op::S_PACK_LL_B32_B16 } else { Op::S_PACK_LH_B32_B16 }, &[low, high])
    }
}

fn check_field(whole: &Value, offset: u32, bits: u32) -> Selected {
    if offset.saturating_add(bits) <= whole.bits { Ok(()) } else { Err("the field lies outside the value") }
}
