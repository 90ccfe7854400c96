//! Writes lines of LLVM IR, and takes values between them and the pool.

use std::fmt;

use lanefuzz_mir::Type;

use crate::portable::build::Builder;
use crate::portable::build::pool::Spread;
use crate::portable::{Statement, Value, ir_type};

/// An operand, which prints with its type.
#[derive(Clone)]
pub(super) struct Term {
    pub(super) ty: String,
    pub(super) name: String,
}

impl Term {
    pub(super) fn constant(ty: &str, value: impl ToString) -> Term {
        Term { ty: ty.to_owned(), name: value.to_string() }
    }

    pub(super) fn word(value: impl Into<i64>) -> Term {
        Term::constant("i32", value.into())
    }

    pub(super) fn flag(value: bool) -> Term {
        Term::constant("i1", value)
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

/// The sizes of a scalar or a vector, whether of integers or of floating-point numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Layout {
    pub(super) count: u32,
    pub(super) bits: u32,
}

impl Layout {
    pub(super) const fn new(count: u32, bits: u32) -> Layout {
        Layout { count, bits }
    }

    pub(super) fn with_bits(self, bits: u32) -> Layout {
        Layout { bits, ..self }
    }

    pub(super) fn total_bits(self) -> u32 {
        self.count * self.bits
    }

    pub(super) fn of(self, element: &str) -> String {
        if self.count == 1 { element.to_owned() } else { format!("<{} x {element}>", self.count) }
    }

    pub(super) fn integers(self) -> String {
        self.of(&format!("i{}", self.bits))
    }

    /// As the name of an intrinsic spells it, given how it spells the element.
    pub(super) fn suffix(self, element: &str) -> String {
        if self.count == 1 { element.to_owned() } else { format!("v{}{element}", self.count) }
    }

    /// The integer constant that has the low bits of `value` in every element.
    pub(super) fn splat(self, value: i64) -> Term {
        let unused = 64 - self.bits;
        let value = value << unused >> unused;
        if self.count == 1 {
            return Term::constant(&self.integers(), value);
        }
        let elements = vec![format!("i{} {value}", self.bits); self.count as usize];
        Term::constant(&self.integers(), format!("<{}>", elements.join(", ")))
    }

    /// The smallest type of the pool that holds it.
    fn container(self) -> Type {
        match self.total_bits().div_ceil(32) {
            1 => Type::S32,
            2 => Type::S64,
            dwords => Type::vector(dwords as u16, 32),
        }
    }
}

impl Builder<'_, '_, '_> {
    pub(super) fn term(&self, value: Value) -> Term {
        Term { ty: ir_type(self.ty(value)).to_string(), name: value.to_string() }
    }

    /// A name for a block, or for a value that a later line defines.
    pub(super) fn new_name(&mut self) -> Value {
        self.new_value(Type::S32, true)
    }

    pub(super) fn label(&mut self, block: Value) {
        self.statements.push(Statement::Label(block));
    }

    /// A line with no result.
    pub(super) fn effect(&mut self, text: String) {
        self.statements.push(Statement::Line { result: None, idiom: self.idiom, text });
    }

    pub(super) fn define(&mut self, result: Value, text: String) {
        self.statements.push(Statement::Line { result: Some(result), idiom: self.idiom, text });
    }

    pub(super) fn line(&mut self, ty: &str, text: String) -> Term {
        let result = self.new_name();
        self.define(result, text);
        Term { ty: ty.to_owned(), name: result.to_string() }
    }

    /// `operation` may have flags after its name.
    pub(super) fn apply(&mut self, operation: &str, left: &Term, right: &Term) -> Term {
        self.line(&left.ty, format!("{operation} {left}, {}", right.name))
    }

    /// `comparison` is such as `icmp ult`.
    pub(super) fn test(&mut self, comparison: &str, layout: Layout, left: &Term, right: &Term) -> Term {
        self.line(&layout.of("i1"), format!("{comparison} {left}, {}", right.name))
    }

    pub(super) fn choose(&mut self, condition: &Term, then: &Term, otherwise: &Term) -> Term {
        self.line(&then.ty, format!("select {condition}, {then}, {otherwise}"))
    }

    pub(super) fn cast(&mut self, operation: &str, from: &Term, to: &str) -> Term {
        if from.ty == to { from.clone() } else { self.line(to, format!("{operation} {from} to {to}")) }
    }

    /// Calls the intrinsic whose name has this after `llvm.`.
    pub(super) fn invoke(&mut self, result: &str, name: &str, arguments: &[&Term]) -> Term {
        let types: Vec<&str> = arguments.iter().map(|argument| argument.ty.as_str()).collect();
        self.routine.declarations.push(format!("declare {result} @llvm.{name}({})\n", types.join(", ")));
        let arguments: Vec<String> = arguments.iter().map(ToString::to_string).collect();
        let call = format!("call {result} @llvm.{name}({})", arguments.join(", "));
        if result == "void" {
            self.effect(call);
            return Term::constant(result, "");
        }
        self.line(result, call)
    }

    /// A pointer to bytes, as one to `pointee`.
    pub(super) fn pointing_to(&mut self, pointee: &str, pointer: &Term) -> Term {
        let space = pointer.ty.strip_prefix("i8").expect("the pointer is to bytes");
        self.cast("bitcast", pointer, &format!("{pointee}{space}"))
    }

    /// `promise` is `inbounds`, or empty.
    pub(super) fn advance(&mut self, promise: &str, pointer: &Term, bytes: &Term) -> Term {
        self.line(&pointer.ty, format!("getelementptr {promise} i8, {pointer}, {bytes}"))
    }

    /// Integers of this layout, from values of the pool. Narrow ones are often from the high part of a register.
    pub(super) fn bits_from_pool(&mut self, layout: Layout, spread: Spread) -> Term {
        let container = layout.container();
        let value = self.operand(container, spread);
        let mut bits = self.term(value);
        let spare_bytes = (container.bits() - layout.total_bits()) / 8;
        if spare_bytes > 0 && self.choices.flip() {
            let shift = Term::constant(&bits.ty, 8 * self.choices.within(1..=spare_bytes));
            bits = self.apply("lshr", &bits, &shift);
        }
        if container.bits() > layout.total_bits() {
            bits = self.cast("trunc", &bits, &format!("i{}", layout.total_bits()));
        }
        self.cast("bitcast", &bits, &layout.integers())
    }

    /// `term` as an ordinary value, of the same type.
    pub(super) fn adopt(&mut self, term: &Term, ty: Type, is_divergent: bool) -> Value {
        let value = self.new_value(ty, is_divergent);
        self.define(value, format!("bitcast {term} to {}", ir_type(ty)));
        value
    }

    /// Puts the bits of `term` in the pool. It is uniform only if it was made of values that were asked to be.
    pub(super) fn offer_bits(&mut self, term: &Term, layout: Layout, spread: Spread) {
        let container = layout.container();
        let mut bits = term.clone();
        if container.bits() > layout.total_bits() {
            bits = self.cast("bitcast", &bits, &format!("i{}", layout.total_bits()));
            let extension = self.choices.pick(&["zext", "sext"]);
            bits = self.cast(extension, &bits, &format!("i{}", container.bits()));
        }
        let value = self.adopt(&bits, container, spread != Spread::Uniform);
        self.offer(value);
    }
}
