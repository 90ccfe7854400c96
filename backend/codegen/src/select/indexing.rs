//! Reads and writes an element of a vector by a variable index.
//!
//! The hardware indexes registers by a uniform number, so a divergent one takes a waterfall loop. An index past the
//! end makes the result poison, and no more: it is clamped, so that no other register is reached.

use super::arithmetic::{Binary, Shift};
use super::bits::Value;
use super::words::{Words, number};
use super::{Selected, Selector, vreg};
use crate::Indexing;
use crate::build::{self, operands};

use lanefuzz_isa::{Op, Reg, RegFile};
use lanefuzz_mir::{Indirect, IndirectKind, Instr, IntPredicate, Operand, RegFlags, SubReg, VReg};

/// The widths of the tuples that the indexing pseudos take.
const WIDTHS: [u32; 11] = [2, 3, 4, 5, 8, 9, 10, 11, 12, 16, 32];

/// LLVM's number for `sub0`, as the indexing pseudos hold it.
const SUB0: i64 = 3;

/// A vector, and the index of one element.
struct Indexed {
    vector: Value,
    element_bits: u32,
    count: u32,
    index: Operand,
}

impl Selector<'_> {
    fn indexed(&mut self, vector: VReg, index: VReg) -> Indexed {
        let (ty, index) = (self.ty(vector), self.value(index));
        let (count, index) = (u32::from(ty.count), self.extend(&index, false, 1)[0]);
        let index = index.as_imm().map_or(index, |index| number((index as u32).min(count - 1)));
        Indexed { vector: self.value(vector), element_bits: ty.element.bits(), count, index }
    }

    fn uses_selects(&self, indexed: &Indexed) -> bool {
        self.context.strategy.indexing == Indexing::Selects || !indexed.element_bits.is_power_of_two()
    }

    pub(super) fn extract_element(&mut self, instr: &Instr) -> Selected {
        let indexed = self.indexed(vreg(instr, 1)?, vreg(instr, 2)?);
        let (words, bits) = (&indexed.vector.words, indexed.element_bits);
        let element = if let Some(index) = indexed.index.as_imm() {
            self.field(words, index as u32 * bits, bits).words
        } else if self.uses_selects(&indexed) {
            let first = self.field(words, 0, bits).words;
            (1..indexed.count).try_fold(first, |chosen, position| {
                let element = self.field(words, position * bits, bits).words;
                self.select_if_index(&indexed, position, &element, &chosen)
            })?
        } else {
            let (first, bit) = self.locate(&indexed);
            (0..bits.div_ceil(32))
                .map(|offset| {
                    let position = self.binary(Binary::ADD, first, number(offset));
                    let word = self.read_word(words, position);
                    self.shift_word(Shift::Logical, word, bit)
                })
                .collect()
        };
        self.define(vreg(instr, 0)?, &element);
        Ok(())
    }

    pub(super) fn insert_element(&mut self, instr: &Instr) -> Selected {
        let (indexed, element) = (self.indexed(vreg(instr, 1)?, vreg(instr, 3)?), self.value(vreg(instr, 2)?));
        let (mut words, bits) = (indexed.vector.words.clone(), indexed.element_bits);
        if let Some(index) = indexed.index.as_imm() {
            words = self.replace_field(&indexed.vector, element, index as u32 * bits);
        } else if self.uses_selects(&indexed) {
            let choose = |position| {
                let old = self.field(&words, position * bits, bits).words;
                Ok(Value { words: self.select_if_index(&indexed, position, &element.words, &old)?, bits })
            };
            let elements: Vec<Value> = (0..indexed.count).map(choose).collect::<Selected<_>>()?;
            words = self.concatenate(&elements);
        } else {
            let (first, bit) = self.locate(&indexed);
            for (mut word, offset) in self.normalize(&element, false).into_iter().zip(0..) {
                let position = self.binary(Binary::ADD, first, number(offset));
                if bits < 32 {
                    let old = self.read_word(&words, position);
                    word = self.merge_narrow(old, word, bits, bit);
                }
                words = self.write_word(&words, position, word);
            }
        }
        self.define(vreg(instr, 0)?, &words);
        Ok(())
    }

    fn select_if_index(
        &mut self,
        indexed: &Indexed,
        position: u32,
        if_so: &[Operand],
        if_not: &[Operand],
    ) -> Selected<Words> {
        let condition =
            self.compare(IntPredicate::Eq, &Value::word(indexed.index, 32), &Value::word(number(position), 32));
        Ok(self.select(condition, if_so, if_not))
    }

    /// The first word of the element, and its first bit in that word.
    fn locate(&mut self, indexed: &Indexed) -> (Operand, Operand) {
        let index = self.binary(Binary::UMIN, indexed.index, number(indexed.count - 1));
        if indexed.element_bits >= 32 {
            return (self.shift_word(Shift::Left, index, number(indexed.element_bits.ilog2() - 5)), number(0));
        }
        let bit = self.shift_word(Shift::Left, index, number(indexed.element_bits.ilog2()));
        (self.shift_word(Shift::Logical, bit, number(5)), self.binary(Binary::AND, bit, number(31)))
    }

    /// `old` with the zero-extended `new` in place of its `bits` bits from `bit` up.
    fn merge_narrow(&mut self, old: Operand, new: Operand, bits: u32, bit: Operand) -> Operand {
        let [hole, new] = [number((1 << bits) - 1), new].map(|word| self.shift_word(Shift::Left, word, bit));
        let others = self.binary(Binary::XOR, hole, Operand::Imm(-1));
        let kept = self.binary(Binary::AND, old, others);
        self.binary(Binary::OR, kept, new)
    }

    /// `words` in a tuple that can be indexed, and its width.
    fn indexable(&mut self, file: RegFile, words: &[Operand]) -> (Operand, u32) {
        let width =
            WIDTHS.into_iter().find(|&width| width as usize >= words.len()).expect("a value fits in a register");
        let tuple = self.new_reg(file, width);
        self.fill(tuple, words);
        (tuple, width)
    }

    fn read_word(&mut self, words: &[Operand], position: Operand) -> Operand {
        if let [word] = words {
            return *word;
        }
        let file = self.file_for(words.iter().chain([&position]));
        let ((tuple, width), word) = (self.indexable(file, words), self.new_reg(file, 1));
        self.for_each_uniform(&[position], |this, position| {
            if file == RegFile::Vector && !this.context.processor().has_movrel() {
                return this.emit_indirect(IndirectKind::ReadGprIndex, width, &[word, tuple, position]);
            }
            let opcode = if file == RegFile::Vector { Op::V_MOVRELS_B32.e32() } else { Op::S_MOVRELS_B32.plain() };
            let mut read = this.context.instr(opcode, operands![word, tuple.part(SubReg::new(0, 1))]);
            read.operands.push(tuple.with(RegFlags::IMPLICIT));
            this.out.extend([build::copy(Reg::M0, position), read]);
        });
        word
    }

    fn write_word(&mut self, words: &[Operand], position: Operand, word: Operand) -> Words {
        if words.len() == 1 {
            return Words::from_slice(&[word]);
        }
        let file = self.file_for(words.iter().chain([&position, &word]));
        let ((old, width), word) = (self.indexable(file, words), self.in_file(file, word));
        let new = self.new_reg(file, width);
        self.for_each_uniform(&[position], |this, position| {
            if file == RegFile::Vector && !this.context.processor().has_movrel() {
                return this.emit_indirect(IndirectKind::WriteGprIndex, width, &[new, old, word, position]);
            }
            this.out.push(build::copy(Reg::M0, position));
            let kind =
                if file == RegFile::Vector { IndirectKind::WriteMovrel } else { IndirectKind::ScalarWriteMovrel };
            this.emit_indirect(kind, width, &[new, old, word]);
        });
        self.split(new, words.len() as u32)
    }

    fn emit_indirect(&mut self, kind: IndirectKind, width: u32, values: &[Operand]) {
        let mut instr =
            Instr::new(Indirect { kind, elements: width as u8 }, values.iter().copied().chain([Operand::Imm(SUB0)]));
        instr.operands[0] = values[0].with(RegFlags::DEF);
        if matches!(kind, IndirectKind::ReadGprIndex | IndirectKind::WriteGprIndex) {
            // LLVM's pseudo claims to read M0 too, though it only overwrites it.
            instr.operands.extend([Operand::implicit_def(Reg::M0), Operand::implicit(Reg::M0).with(RegFlags::UNDEF)]);
        } else {
            instr.operands.push(Operand::implicit(Reg::M0));
        }
        instr.operands.extend((kind != IndirectKind::ScalarWriteMovrel).then(|| Operand::implicit(Reg::EXEC)));
        self.out.push(instr);
    }
}
