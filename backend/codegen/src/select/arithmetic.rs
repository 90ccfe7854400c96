//! Integer arithmetic on words: single steps, and the carries, products and shifts that span several.

use super::Selector;
use super::conditions::Condition;
use super::words::{Words, number};
use lanefuzz_isa::{Feature, Op, RegFile};
use lanefuzz_mir::Operand;

/// An operation on two words: the scalar instruction, and the vector one.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Binary(Op, Op);

impl Binary {
    pub(super) const ADD: Binary = Binary(Op::S_ADD_I32, Op::V_ADD_U32);
    pub(super) const SUB: Binary = Binary(Op::S_SUB_I32, Op::V_SUB_U32);
    pub(super) const MUL: Binary = Binary(Op::S_MUL_I32, Op::V_MUL_LO_U32);
    pub(super) const MUL_HIGH: Binary = Binary(Op::S_MUL_HI_U32, Op::V_MUL_HI_U32);
    pub(super) const SIGNED_MUL_HIGH: Binary = Binary(Op::S_MUL_HI_I32, Op::V_MUL_HI_I32);
    pub(super) const AND: Binary = Binary(Op::S_AND_B32, Op::V_AND_B32);
    pub(super) const OR: Binary = Binary(Op::S_OR_B32, Op::V_OR_B32);
    pub(super) const XOR: Binary = Binary(Op::S_XOR_B32, Op::V_XOR_B32);
    pub(super) const UMIN: Binary = Binary(Op::S_MIN_U32, Op::V_MIN_U32);
    pub(super) const UMAX: Binary = Binary(Op::S_MAX_U32, Op::V_MAX_U32);
    pub(super) const SMIN: Binary = Binary(Op::S_MIN_I32, Op::V_MIN_I32);
    pub(super) const SMAX: Binary = Binary(Op::S_MAX_I32, Op::V_MAX_I32);
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shift {
    Left,
    Logical,
    Arithmetic,
}

impl Shift {
    /// The scalar instruction and the vector one, which takes the amount first.
    fn ops(self, dwords: usize) -> (Op, Op) {
        match (self, dwords) {
            (Shift::Left, 1) => (Op::S_LSHL_B32, Op::V_LSHLREV_B32),
            (Shift::Logical, 1) => (Op::S_LSHR_B32, Op::V_LSHRREV_B32),
            (Shift::Arithmetic, 1) => (Op::S_ASHR_I32, Op::V_ASHRREV_I32),
            (Shift::Left, _) => (Op::S_LSHL_B64, Op::V_LSHLREV_B64),
            (Shift::Logical, _) => (Op::S_LSHR_B64, Op::V_LSHRREV_B64),
            (Shift::Arithmetic, _) => (Op::S_ASHR_I64, Op::V_ASHRREV_I64),
        }
    }
}

impl Selector<'_> {
    pub(super) fn binary(&mut self, op: Binary, left: Operand, right: Operand) -> Operand {
        let processor = self.context.processor();
        let has_only_carries = !processor.has(Feature::AddWithoutCarry);
        match (op, left, right) {
            (Binary::AND, Operand::Imm(left), Operand::Imm(right)) => Operand::Imm(left & right),
            (Binary::OR, Operand::Imm(left), Operand::Imm(right)) => Operand::Imm(left | right),
            (Binary::OR | Binary::ADD, other, Operand::Imm(0)) | (Binary::OR | Binary::ADD, Operand::Imm(0), other) => {
                other
            }
            (Binary::MUL | Binary::MUL_HIGH, _, Operand::Imm(0))
            | (Binary::MUL | Binary::MUL_HIGH, Operand::Imm(0), _) => number(0),
            _ if self.file_for(&[left, right]) == RegFile::Scalar && op.0.is_on(processor) => {
                self.alu(op.0, &[left, right])
            }
            (Binary::ADD, ..) if has_only_carries => self.alu(Op::V_ADD_CO_U32.e64(), &[left, right]),
            (Binary::SUB, ..) if has_only_carries => self.alu(Op::V_SUB_CO_U32.e64(), &[left, right]),
            _ => self.alu(op.1.e64(), &[left, right]),
        }
    }

    /// `op` on each pair of words.
    pub(super) fn wordwise(&mut self, op: Binary, left: &[Operand], right: &[Operand]) -> Words {
        left.iter().zip(right).map(|(&left, &right)| self.binary(op, left, right)).collect()
    }

    pub(super) fn unary(&mut self, scalar: Op, vector: Op, word: Operand) -> Operand {
        if self.is_vector(word) { self.alu(vector.e64(), &[word, number(0)]) } else { self.alu(scalar, &[word]) }
    }

    pub(super) fn shift_word(&mut self, shift: Shift, word: Operand, amount: Operand) -> Operand {
        match (word, amount) {
            (_, Operand::Imm(0)) => word,
            (Operand::Imm(value), Operand::Imm(amount)) => number(match shift {
                Shift::Left => (value as u32) << (amount & 31),
                Shift::Logical => value as u32 >> (amount & 31),
                Shift::Arithmetic => (value as i32 >> (amount & 31)) as u32,
            }),
            _ if self.file_for(&[word, amount]) == RegFile::Scalar => self.alu(shift.ops(1).0, &[word, amount]),
            _ => self.alu(shift.ops(1).1.e64(), &[amount, word]),
        }
    }

    /// Shifts all the bits of `words`.
    pub(super) fn shift(&mut self, shift: Shift, words: &[Operand], amount: Operand) -> Words {
        match words {
            [word] => Words::from_slice(&[self.shift_word(shift, *word, amount)]),
            [_, _] => {
                let (file, (scalar, vector)) = (self.file_for(words.iter().chain([&amount])), shift.ops(2));
                let pair = self.tuple(file, words);
                let shifted = if file == RegFile::Scalar {
                    self.alu(scalar, &[pair, amount])
                } else {
                    self.alu(vector.e64(), &[amount, pair])
                };
                self.split(shifted, 2)
            }
            _ => self.long_shift(shift, words, amount),
        }
    }

    /// Moves whole words for each bit of the amount from the sixth up, and then the bits within and between words.
    fn long_shift(&mut self, shift: Shift, words: &[Operand], amount: Operand) -> Words {
        let top = words[words.len() - 1];
        let fill = if shift == Shift::Arithmetic { self.shift_word(shift, top, number(31)) } else { number(0) };
        let moved_by = |words: &[Operand], distance: usize| -> Words {
            let source = |to: usize| if shift == Shift::Left { to.wrapping_sub(distance) } else { to + distance };
            (0..words.len()).map(|to| words.get(source(to)).copied().unwrap_or(fill)).collect()
        };
        let mut words = Words::from_slice(words);
        for step in 0..words.len().next_power_of_two().ilog2() {
            let moved = moved_by(&words, 1 << step);
            words = match self.shift_word(Shift::Logical, amount, number(5 + step)) {
                Operand::Imm(bit) if bit & 1 == 0 => words,
                Operand::Imm(_) => moved,
                bit => {
                    let is_set = self.test_low_bit(bit);
                    self.select(is_set, &moved, &words)
                }
            };
        }

        // A neighbour's bits come in two steps, since a word cannot move by 32.
        let (along, back) =
            if shift == Shift::Left { (Shift::Left, Shift::Logical) } else { (Shift::Logical, Shift::Left) };
        let bits = self.binary(Binary::AND, amount, number(31));
        let rest = self.binary(Binary::XOR, bits, number(31));
        let neighbours = moved_by(&words, 1);
        let combine = |(&word, neighbour)| {
            let kept = self.shift_word(along, word, bits);
            let nudged = self.shift_word(back, neighbour, number(1));
            let gained = self.shift_word(back, nudged, rest);
            self.binary(Binary::OR, kept, gained)
        };
        words.iter().zip(neighbours).map(combine).collect()
    }

    /// A word that is zero only if `left` and `right` are equal.
    pub(super) fn difference_bits(&mut self, left: &[Operand], right: &[Operand]) -> Operand {
        let differences = self.wordwise(Binary::XOR, left, right);
        differences.into_iter().fold(number(0), |all, word| self.binary(Binary::OR, all, word))
    }

    pub(super) fn add(&mut self, left: &[Operand], right: &[Operand]) -> Words {
        if left.len() == 1 {
            self.wordwise(Binary::ADD, left, right)
        } else {
            self.carry_chain(false, left, right, None).0
        }
    }

    pub(super) fn subtract(&mut self, left: &[Operand], right: &[Operand]) -> Words {
        if left.len() == 1 {
            self.wordwise(Binary::SUB, left, right)
        } else {
            self.carry_chain(true, left, right, None).0
        }
    }

    /// Adds or subtracts a word at a time, and gives the carry out too. The moves between the steps leave SCC alone.
    pub(super) fn carry_chain(
        &mut self,
        subtracts: bool,
        left: &[Operand],
        right: &[Operand],
        mut carry: Option<Condition>,
    ) -> (Words, Condition) {
        let is_scalar =
            self.file_for(left.iter().chain(right)) == RegFile::Scalar && !matches!(carry, Some(Condition::Mask(_)));
        let ops = match (is_scalar, subtracts) {
            (true, false) => [Op::S_ADD_U32, Op::S_ADDC_U32].map(Op::plain),
            (true, true) => [Op::S_SUB_U32, Op::S_SUBB_U32].map(Op::plain),
            (false, false) => [Op::V_ADD_CO_U32, Op::V_ADDC_U32].map(Op::e64),
            (false, true) => [Op::V_SUB_CO_U32, Op::V_SUBB_U32].map(Op::e64),
        };
        let mut sum = Words::new();
        for (&left, &right) in left.iter().zip(right) {
            let mask = carry.filter(|_| !is_scalar).map_or(number(0), |carry| self.mask(carry));
            let results = self.alu_results(ops[usize::from(carry.is_some())], &[left, right, mask]);
            sum.push(results[0]);
            carry = Some(results.get(1).map_or(Condition::Scc, |&mask| Condition::Mask(mask)));
        }
        (sum, carry.expect("a value has a word"))
    }

    /// The low words of the product, as many as each factor has.
    pub(super) fn multiply(&mut self, left: &[Operand], right: &[Operand]) -> Words {
        let mut product: Words = right.iter().map(|&word| self.binary(Binary::MUL, left[0], word)).collect();
        for (row, &factor) in left.iter().enumerate() {
            for (op, shift) in [(Binary::MUL, row), (Binary::MUL_HIGH, row + 1)]
                .into_iter()
                .filter(|&(_, shift)| (1..left.len()).contains(&shift))
            {
                let partial: Words =
                    right[..left.len() - shift].iter().map(|&word| self.binary(op, factor, word)).collect();
                let upper = self.add(&product[shift..], &partial);
                product[shift..].copy_from_slice(&upper);
            }
        }
        product
    }
}
