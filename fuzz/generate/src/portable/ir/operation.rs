//! Spells one operation as LLVM IR. A generic opcode that the IR lacks becomes a few instructions.

use lanefuzz_mir::Generic::{self, *};
use lanefuzz_mir::Type;

use super::{Printer, function_type};
use crate::portable::{Access, Intrinsic, Operation, Value, ir_type};

impl Printer<'_> {
    pub(super) fn compute(&mut self, results: &[Value], operation: Operation, arguments: &[Value]) {
        let text = match operation {
            Operation::Constant(value) => {
                self.constants[results[0].index()] = Some(value);
                return;
            }
            Operation::Store(access) => {
                let pointer = self.pointer_to(self.ty(arguments[0]), arguments[1]);
                return self.line(format!(
                    "store {}{}, {pointer}, align {}",
                    volatile(access),
                    self.typed(arguments[0]),
                    access.align
                ));
            }
            Operation::Generic(G_UNMERGE_VALUES) => return self.unmerge(results, arguments[0]),
            Operation::Generic(opcode @ (G_UADDO | G_USUBO | G_UADDE | G_USUBE)) => {
                return self.with_carry(opcode, results, arguments);
            }
            _ => self.expression(self.ty(results[0]), operation, arguments),
        };
        self.define(results[0], text);
    }

    fn expression(&mut self, result: Type, operation: Operation, arguments: &[Value]) -> String {
        let ty = ir_type(result);
        match operation {
            Operation::Generic(opcode) => self.generic(result, opcode, arguments),
            Operation::Displace => format!("getelementptr i8, {}", self.list(arguments)),
            Operation::Compare(predicate) => {
                format!("icmp {} {}, {}", predicate.name(), self.typed(arguments[0]), self.name(arguments[1]))
            }
            Operation::Shuffle([first, second]) => {
                format!("shufflevector {}, <2 x i32> <i32 {first}, i32 {second}>", self.list(arguments))
            }
            Operation::Load(access) => {
                format!(
                    "load {}{ty}, {}, align {}",
                    volatile(access),
                    self.pointer_to(result, arguments[0]),
                    access.align
                )
            }
            Operation::Intrinsic(intrinsic) => {
                let is_overloaded =
                    matches!(intrinsic, Intrinsic::Ballot | Intrinsic::SetInactive | Intrinsic::WholeWave);
                self.intrinsic(
                    &if is_overloaded { format!("{}.{ty}", intrinsic.name()) } else { intrinsic.name().to_owned() },
                    result,
                    arguments,
                )
            }
            Operation::ArrayAddress(array) => {
                format!(
                    "bitcast [{} x i32] addrspace(5)* %array{} to {ty}",
                    self.routine.arrays[array.0].bytes / 4,
                    array.0
                )
            }
            Operation::RoutineAddress(routine) => {
                let routine = &self.source.routines[routine.0];
                format!("bitcast {}* @\"{}\" to {ty}", function_type(&routine.signature), routine.name)
            }
            Operation::Allocate { align } => {
                format!("alloca i8, {}, align {align}, addrspace(5)", self.typed(arguments[0]))
            }
            Operation::Store(_) | Operation::Constant(_) => unreachable!("`compute` spells these"),
        }
    }

    fn generic(&mut self, result: Type, opcode: Generic, arguments: &[Value]) -> String {
        let ty = ir_type(result);
        let word = opcode.name()[2..].to_lowercase();
        match opcode {
            G_IMPLICIT_DEF => format!("bitcast {ty} undef to {ty}"),
            G_TRUNC | G_ZEXT | G_SEXT | G_BITCAST => format!("{word} {} to {ty}", self.typed(arguments[0])),
            G_SELECT => format!("select {}", self.list(arguments)),
            G_PTR_ADD if self.source.promises_bounds => format!("getelementptr inbounds i8, {}", self.list(arguments)),
            G_PTR_ADD => self.expression(result, Operation::Displace, arguments),
            G_EXTRACT_VECTOR_ELT => format!("extractelement {}", self.list(arguments)),
            G_INSERT_VECTOR_ELT => format!("insertelement {}", self.list(arguments)),
            G_UMIN | G_UMAX | G_SMIN | G_SMAX => self.intrinsic(&format!("llvm.{word}.{ty}"), result, arguments),
            G_BUILD_VECTOR | G_MERGE_VALUES => {
                let vector = ir_type(Type::vector(arguments.len() as u16, self.ty(arguments[0]).bits() as u16));
                format!("bitcast {vector} {} to {ty}", self.aggregate(&vector, arguments, "insertelement", "i32 "))
            }
            G_PTRMASK => {
                let address = self.temporary(format!("ptrtoint {} to i64", self.typed(arguments[0])));
                format!(
                    "inttoptr i64 {} to {ty}",
                    self.temporary(format!("and i64 {address}, {}", self.name(arguments[1])))
                )
            }
            G_UBFX | G_SBFX => {
                let below = self.temporary(format!("sub i32 32, {}", self.name(arguments[2])));
                let above = self.temporary(format!("sub i32 {below}, {}", self.name(arguments[1])));
                let raised = self.temporary(format!("shl {}, {above}", self.typed(arguments[0])));
                format!("{} i32 {raised}, {below}", if opcode == G_UBFX { "lshr" } else { "ashr" })
            }
            G_UITOFP => format!(
                "bitcast float {} to i32",
                self.temporary(format!("uitofp {} to float", self.typed(arguments[0])))
            ),
            G_FADD | G_FSUB | G_FMUL => {
                let [left, right] =
                    [0, 1].map(|index| self.temporary(format!("bitcast {} to float", self.typed(arguments[index]))));
                format!("bitcast float {} to i32", self.temporary(format!("{word} float {left}, {right}")))
            }
            _ => format!("{word} {}, {}", self.typed(arguments[0]), self.name(arguments[1])),
        }
    }

    fn unmerge(&mut self, parts: &[Value], whole: Value) {
        let vector = ir_type(Type::vector(parts.len() as u16, self.ty(parts[0]).bits() as u16));
        let elements = self.temporary(format!("bitcast {} to {vector}", self.typed(whole)));
        (0..)
            .zip(parts)
            .for_each(|(index, &part)| self.define(part, format!("extractelement {vector} {elements}, i32 {index}")));
    }

    /// Computes at 64 bits, where bit 32 is the carry or the borrow.
    fn with_carry(&mut self, opcode: Generic, results: &[Value], arguments: &[Value]) {
        let word = if matches!(opcode, G_UADDO | G_UADDE) { "add" } else { "sub" };
        let wide: Vec<String> =
            arguments.iter().map(|&value| self.temporary(format!("zext {} to i64", self.typed(value)))).collect();
        let total =
            wide[1..].iter().fold(wide[0].clone(), |total, term| self.temporary(format!("{word} i64 {total}, {term}")));
        self.define(results[0], format!("trunc i64 {total} to i32"));
        self.define(results[1], format!("icmp ugt i64 {total}, {}", u32::MAX));
    }

    fn intrinsic(&mut self, intrinsic: &str, result: Type, arguments: &[Value]) -> String {
        let types: Vec<String> = arguments.iter().map(|&value| ir_type(self.ty(value)).to_string()).collect();
        self.intrinsics.insert(format!("declare {} @{intrinsic}({})\n", ir_type(result), types.join(", ")));
        format!("call {} @{intrinsic}({})", ir_type(result), self.list(arguments))
    }

    /// The pointer as an operand that points to this type.
    fn pointer_to(&mut self, pointee: Type, pointer: Value) -> String {
        let space = self.ty(pointer).address_space().map_or(0, |space| space.0);
        let ty = format!("{} addrspace({space})*", ir_type(pointee));
        format!("{ty} {}", self.temporary(format!("bitcast {} to {ty}", self.typed(pointer))))
    }

    fn list(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.typed(value)).collect::<Vec<_>>().join(", ")
    }
}

fn volatile(access: Access) -> &'static str {
    if access.is_volatile { "volatile " } else { "" }
}
