//! Making values, and choosing among those made.

use lanefuzz_mir::{Generic, IntPredicate, Type};

use super::Builder;
use crate::portable::{Intrinsic, Operation, Statement, Value, Values};

#[derive(Clone, Copy)]
pub(super) struct Pooled {
    pub(super) value: Value,
    /// Whether it must still be folded into a result when its region ends.
    pub(super) is_owed: bool,
    /// Whether it is owed however often it is used, which keeps it live to the end.
    is_kept: bool,
}

/// What a use demands of a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spread {
    Uniform,
    Divergent,
    Any,
}

impl Builder<'_, '_, '_> {
    pub(super) fn ty(&self, value: Value) -> Type {
        self.routine.types[value.index()]
    }

    pub(super) fn diverges(&self, value: Value) -> bool {
        self.is_divergent[value.index()]
    }

    pub(super) fn new_value(&mut self, ty: Type, is_divergent: bool) -> Value {
        self.routine.types.push(ty);
        self.is_divergent.push(is_divergent);
        Value(self.is_divergent.len() as u32 - 1)
    }

    pub(super) fn emit_many(&mut self, operation: Operation, types: &[Type], arguments: &[Value]) -> Values {
        let is_divergent = match operation {
            Operation::Intrinsic(
                Intrinsic::ReadFirstLane | Intrinsic::ReadLane | Intrinsic::Ballot | Intrinsic::WorkgroupId,
            ) => false,
            Operation::Intrinsic(_) => true,
            // Only a load from constant memory is sure to become a scalar one.
            Operation::Load(_) if self.ty(arguments[0]) != super::memory::INPUT => true,
            _ => arguments.iter().any(|&argument| self.diverges(argument)),
        };
        let results: Values = types.iter().map(|&ty| self.new_value(ty, is_divergent)).collect();
        self.statements.push(Statement::Compute { results: results.clone(), operation, arguments: arguments.into() });
        results
    }

    pub(super) fn emit(&mut self, operation: Operation, ty: Type, arguments: &[Value]) -> Value {
        self.emit_many(operation, &[ty], arguments)[0]
    }

    pub(super) fn generic(&mut self, opcode: Generic, ty: Type, arguments: &[Value]) -> Value {
        self.emit(Operation::Generic(opcode), ty, arguments)
    }

    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[Value]) -> Value {
        self.emit(Operation::Intrinsic(intrinsic), Type::S32, arguments)
    }

    pub(super) fn binary(&mut self, opcode: Generic, left: Value, right: Value) -> Value {
        self.generic(opcode, self.ty(left), &[left, right])
    }

    pub(super) fn constant(&mut self, ty: Type, value: i64) -> Value {
        let unused = 64 - ty.bits();
        self.emit(Operation::Constant(value << unused >> unused), ty, &[])
    }

    pub(super) fn with_constant(&mut self, opcode: Generic, left: Value, right: i64) -> Value {
        let right = self.constant(self.ty(left), right);
        self.binary(opcode, left, right)
    }

    pub(super) fn compare(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.emit(Operation::Compare(predicate), Type::S1, &[left, right])
    }

    /// Lets later statements use a value.
    pub(super) fn offer(&mut self, value: Value) {
        let is_kept = self.choices.one_in(5);
        self.pool.push(Pooled { value, is_owed: true, is_kept });
    }

    /// Lets later statements use a value, and keeps it live to the end of its region.
    pub(super) fn keep(&mut self, value: Value) {
        self.pool.push(Pooled { value, is_owed: true, is_kept: true });
    }

    pub(super) fn any_type(&mut self) -> Type {
        self.choices.pick(&self.features.types)
    }

    /// A type that is one integer of eight bits or more.
    pub(super) fn integer_type(&mut self) -> Type {
        Some(self.any_type()).filter(|ty| !ty.is_vector() && ty.bits() > 1).unwrap_or(Type::S32)
    }

    pub(super) fn any_spread(&mut self) -> Spread {
        self.choices.pick(&[Spread::Any, Spread::Uniform, Spread::Divergent])
    }

    /// A value from the pool that passes a test, preferably one that nothing has used yet.
    pub(super) fn take_where(&mut self, test: impl Fn(Type, bool) -> bool) -> Option<Value> {
        let (types, is_divergent) = (&self.routine.types, &self.is_divergent);
        let fits = |pooled: &Pooled| test(types[pooled.value.index()], is_divergent[pooled.value.index()]);
        let positions = self.pool.iter().enumerate().filter(|(_, pooled)| fits(pooled));
        let unused = positions.clone().rfind(|(_, pooled)| pooled.is_owed && !pooled.is_kept);
        let (position, _) = unused.filter(|_| self.choices.flip()).or_else(|| self.choices.among(positions))?;
        let pooled = &mut self.pool[position];
        pooled.is_owed &= pooled.is_kept;
        Some(pooled.value)
    }

    /// A value of this type: one from the pool, or else one made from others.
    pub(super) fn operand(&mut self, ty: Type, spread: Spread) -> Value {
        let fits = |found, is_divergent| {
            found == ty && (spread == Spread::Any || is_divergent == (spread == Spread::Divergent))
        };
        self.take_where(fits).unwrap_or_else(|| self.derive(ty, spread))
    }

    fn derive(&mut self, ty: Type, spread: Spread) -> Value {
        match ty {
            Type::S1 => self.condition(spread),
            Type::S32 if spread == Spread::Divergent => self.lane_number(),
            Type::S32 => self.random_constant(ty),
            _ if ty.is_vector() || ty == Type::S64 => {
                let (opcode, part) = if ty.is_vector() {
                    (Generic::G_BUILD_VECTOR, ty.element_type())
                } else {
                    (Generic::G_MERGE_VALUES, Type::S32)
                };
                let parts: Values = (0..ty.bits() / part.bits()).map(|_| self.operand(part, spread)).collect();
                self.generic(opcode, ty, &parts)
            }
            _ => {
                let word = self.operand(Type::S32, spread);
                self.generic(Generic::G_TRUNC, ty, &[word])
            }
        }
    }

    pub(super) fn random_constant(&mut self, ty: Type) -> Value {
        let high = if ty == Type::S64 && self.choices.flip() { i64::from(self.choices.constant()) << 32 } else { 0 };
        let value = high ^ i64::from(self.choices.constant());
        self.constant(ty, value)
    }

    /// A new condition that holds about half of the time.
    pub(super) fn condition(&mut self, spread: Spread) -> Value {
        use IntPredicate::*;
        let ty = self.integer_type();
        let left = self.operand(ty, spread);
        if self.choices.flip() {
            let right = self.operand(ty, if spread == Spread::Uniform { spread } else { Spread::Any });
            let predicate = self.choices.pick(&[Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge]);
            return self.compare(predicate, left, right);
        }
        let bit = 1 << self.choices.within(0..=6);
        let (masked, zero) = (self.with_constant(Generic::G_AND, left, bit), self.constant(ty, 0));
        let predicate = self.choices.pick(&[Eq, Ne]);
        self.compare(predicate, masked, zero)
    }

    /// A 32-bit value below `count`, which is a power of two.
    pub(super) fn index_below(&mut self, count: u32) -> Value {
        if self.choices.one_in(3) {
            let index = self.choices.within(0..=count - 1);
            return self.constant(Type::S32, index.into());
        }
        let spread = self.any_spread();
        let word = self.operand(Type::S32, spread);
        self.with_constant(Generic::G_AND, word, (count - 1).into())
    }

    pub(super) fn lane_number(&mut self) -> Value {
        let (all, zero) = (self.constant(Type::S32, -1), self.constant(Type::S32, 0));
        let low = self.intrinsic(Intrinsic::CountLowLanes, &[all, zero]);
        if self.config.target.wave.lanes() > 32 { self.intrinsic(Intrinsic::CountHighLanes, &[all, low]) } else { low }
    }
}
