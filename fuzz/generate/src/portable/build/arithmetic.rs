//! Statements that compute. None has an undefined result for any operands.

use lanefuzz_mir::Generic::*;
use lanefuzz_mir::Type;

use super::Builder;
use super::pool::Spread;
use crate::portable::{Intrinsic, Operation, Value};

impl Builder<'_, '_, '_> {
    /// Two operands of one type. The second is often a constant.
    fn pair(&mut self, ty: Type) -> [Value; 2] {
        let spread = self.any_spread();
        let left = self.operand(ty, spread);
        if !ty.is_vector() && self.choices.one_in(4) {
            return [left, self.random_constant(ty)];
        }
        [left, self.operand(ty, if spread == Spread::Uniform { spread } else { Spread::Any })]
    }

    pub(super) fn arithmetic(&mut self) {
        let ty = self.any_type();
        let opcode = match ty {
            Type::S1 => self.choices.pick(&[G_XOR, G_AND, G_OR]),
            _ if ty.is_vector() => self.choices.pick(&[G_XOR, G_ADD]),
            // Most of these lose no bits, so that a wrong operand shows in the result.
            _ => self.choices.weighted(&[
                (6, G_ADD),
                (4, G_SUB),
                (6, G_XOR),
                (2, G_MUL),
                (1, G_AND),
                (1, G_OR),
                (1, G_UMIN),
                (1, G_SMAX),
            ]),
        };
        let operands = self.pair(ty);
        let result = self.generic(opcode, ty, &operands);
        self.offer(result);
    }

    pub(super) fn shift(&mut self) {
        let ty = self.integer_type();
        let [value, amount] = self.pair(ty);
        let amount = self.with_constant(G_AND, amount, (ty.bits() - 1).into());
        let opcode = self.choices.pick(&[G_SHL, G_LSHR, G_ASHR]);
        let result = self.binary(opcode, value, amount);
        self.offer(result);
    }

    pub(super) fn select(&mut self) {
        let (ty, spread) = (self.any_type(), self.any_spread());
        let condition = self.operand(Type::S1, spread);
        let [then, otherwise] = self.pair(ty);
        let result = self.generic(G_SELECT, ty, &[condition, then, otherwise]);
        self.offer(result);
    }

    pub(super) fn convert(&mut self) {
        let (from, to, spread) = (self.any_type(), self.any_type(), self.any_spread());
        let opcode = match () {
            () if from != to && from.bits() == to.bits() => G_BITCAST,
            () if from == to || from.is_vector() || to.is_vector() => {
                let condition = self.condition(spread);
                return self.offer(condition);
            }
            () if from.bits() > to.bits() => G_TRUNC,
            () => self.choices.pick(&[G_ZEXT, G_SEXT]),
        };
        let value = self.operand(from, spread);
        let result = self.generic(opcode, to, &[value]);
        self.offer(result);
    }

    /// A chain of additions or subtractions. Its carry stays in the pool, so that SCC or VCC lives across other code.
    pub(super) fn carry(&mut self) {
        let [first, next] = self.choices.pick(&[[G_UADDO, G_UADDE], [G_USUBO, G_USUBE]]);
        let operands = self.pair(Type::S32);
        let mut results = self.emit_many(Operation::Generic(first), &[Type::S32, Type::S1], &operands);
        if self.choices.flip() {
            self.offer(results[0]);
            let [left, right] = self.pair(Type::S32);
            results = self.emit_many(Operation::Generic(next), &[Type::S32, Type::S1], &[left, right, results[1]]);
        }
        results.into_iter().for_each(|result| self.offer(result));
    }

    pub(super) fn bit_field(&mut self) {
        let value = self.operand(Type::S32, Spread::Any);
        let width = self.choices.within(1..=31);
        let [offset, width] =
            [self.choices.within(0..=32 - width), width].map(|bits| self.constant(Type::S32, bits.into()));
        let opcode = self.choices.pick(&[G_UBFX, G_SBFX]);
        let result = self.generic(opcode, Type::S32, &[value, offset, width]);
        self.offer(result);
    }

    /// One operation on converted integers, which can give neither a NaN nor a denormal.
    pub(super) fn float(&mut self) {
        let operands = self.pair(Type::S32).map(|integer| self.generic(G_UITOFP, Type::S32, &[integer]));
        let opcode = self.choices.pick(&[G_FADD, G_FSUB, G_FMUL]);
        let result = self.generic(opcode, Type::S32, &operands);
        self.offer(result);
    }

    pub(super) fn vector(&mut self) {
        let vector =
            self.take_where(|ty, _| ty.is_vector()).unwrap_or_else(|| self.operand(Type::vector(4, 32), Spread::Any));
        let ty = self.ty(vector);
        let result = if ty == Type::vector(2, 16) && self.choices.flip() {
            let (other, mask) = (self.operand(ty, Spread::Any), [(); 2].map(|()| self.choices.within(0..=3) as u8));
            self.emit(Operation::Shuffle(mask), ty, &[vector, other])
        } else if self.choices.one_in(3) {
            let (element, index) =
                (self.operand(ty.element_type(), Spread::Any), self.index_below(1 << ty.count.ilog2()));
            self.generic(G_INSERT_VECTOR_ELT, ty, &[vector, element, index])
        } else {
            let index = self.index_below(1 << ty.count.ilog2());
            self.generic(G_EXTRACT_VECTOR_ELT, ty.element_type(), &[vector, index])
        };
        self.offer(result);
    }

    /// A vector of which only some elements are ever set or read, with other statements in between.
    pub(super) fn partial_vector(&mut self, budget: u32) {
        let (ty, spread) = (Type::vector(self.choices.pick(&[4, 8]), 32), self.any_spread());
        let mut vector = self.generic(G_IMPLICIT_DEF, ty, &[]);
        let mut indexes = Vec::new();
        for _ in 0..self.choices.within(1..=3) {
            let (element, index) = (self.operand(Type::S32, spread), self.choices.index(ty.count.into()));
            let index = self.constant(Type::S32, index as i64);
            vector = self.generic(G_INSERT_VECTOR_ELT, ty, &[vector, element, index]);
            indexes.push(index);
            self.fill((budget / 4).min(6));
        }
        for index in indexes {
            let element = self.generic(G_EXTRACT_VECTOR_ELT, Type::S32, &[vector, index]);
            self.offer(element);
        }
    }

    /// Moves values between lanes. The only lane named is the first active one, because the others may hold nothing.
    pub(super) fn cross_lane(&mut self) {
        let value = self.operand(Type::S32, Spread::Divergent);
        let result = match self.choices.within(0..=4) {
            0 | 1 => self.intrinsic(Intrinsic::ReadFirstLane, &[value]),
            2 => {
                let condition = self.condition(Spread::Divergent);
                self.emit(
                    Operation::Intrinsic(Intrinsic::Ballot),
                    Type::scalar(self.config.target.wave.lanes() as u16),
                    &[condition],
                )
            }
            kind => {
                let lane = self.lane_number();
                let first = self.intrinsic(Intrinsic::ReadFirstLane, &[lane]);
                if kind == 3 {
                    self.intrinsic(Intrinsic::ReadLane, &[value, first])
                } else {
                    let scalar = self.operand(Type::S32, Spread::Uniform);
                    self.intrinsic(Intrinsic::WriteLane, &[scalar, first, value])
                }
            }
        };
        self.offer(result);
    }

    /// A computation in all lanes, which must disturb the inactive lanes of no other value.
    pub(super) fn whole_wave(&mut self) {
        let (value, filler) = (self.operand(Type::S32, Spread::Divergent), self.random_constant(Type::S32));
        let mut value = self.intrinsic(Intrinsic::SetInactive, &[value, filler]);
        for _ in 0..self.choices.within(1..=2) {
            let (opcode, constant) = (self.choices.pick(&[G_ADD, G_XOR]), self.random_constant(Type::S32));
            value = self.binary(opcode, value, constant);
        }
        let result = self.intrinsic(Intrinsic::WholeWave, &[value]);
        self.offer(result);
    }
}
