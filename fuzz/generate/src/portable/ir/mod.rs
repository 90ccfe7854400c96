//! Spells a program as LLVM IR.
//!
//! Pointers are typed, and all point to `i8`, because release 14 reads no other kind and later ones convert them.

mod operation;

use std::collections::BTreeSet;

use lanefuzz_isa::Reg;
use lanefuzz_mir::ir::{IrType, Param, Signature};
use lanefuzz_mir::{Module, Type, ir_header};

use super::{Call, Ending, If, Loop, Routine, Source, Statement, Value, ir_type};

/// The functions of a program. The declarations of its intrinsics go into a set, because a module may not repeat them.
pub(crate) fn print_ir(source: &Source, module: &Module, intrinsics: &mut BTreeSet<String>) -> String {
    let mut text = String::new();
    for routine in source.used() {
        let signature = module.function(&routine.name).map_or(&routine.signature, |function| &function.signature);
        let mut signature = Signature::clone(signature);
        signature.convention = routine.ir_convention;
        intrinsics.extend(routine.declarations.iter().cloned());
        let header = ir_header(&routine.name, &signature);
        text += &match &routine.ending {
            Some(ending) => {
                let constants = vec![None; routine.types.len()];
                // A label has the number of its value, so the printer's own come after those.
                let names = routine.types.len() as u32;
                let printer = Printer { source, routine, intrinsics, lines: Vec::new(), constants, block: 0, names };
                format!("define {header} {{\n{}\n}}\n\n", printer.body(ending))
            }
            None => format!("declare {header}\n\n"),
        };
    }
    text
}

struct Printer<'a> {
    source: &'a Source,
    routine: &'a Routine,
    intrinsics: &'a mut BTreeSet<String>,
    lines: Vec<String>,
    /// The values that are constants. They are written in place, since LLVM treats one that has a name as opaque.
    constants: Vec<Option<i64>>,
    /// The number of the block being printed.
    block: u32,
    /// How many numbers have gone to blocks and temporaries.
    names: u32,
}

impl Printer<'_> {
    fn body(mut self, ending: &Ending) -> String {
        let entry = self.fresh();
        self.enter(entry);
        for (index, param) in self.routine.signature.params.iter().enumerate() {
            let ty = &param.ty;
            self.define(Value(index as u32), format!("bitcast {} %{index} to {ty}", param_type(param)));
        }
        for (index, array) in self.routine.arrays.iter().enumerate() {
            self.line(format!(
                "%array{index} = alloca [{} x i32], align {}, addrspace(5)",
                array.bytes / 4,
                array.align
            ));
        }
        self.statements(&self.routine.body);
        let ty = &self.routine.signature.result.ty;
        let result = match ending {
            Ending::TailCall(call) => self.call(call, "tail call"),
            Ending::Return(values) if values.len() > 1 => self.aggregate(ty, values, "insertvalue", ""),
            Ending::Return(values) => values.first().map_or(String::new(), |&value| self.name(value)),
        };
        self.line(format!("ret {ty} {result}").trim_end().to_owned());
        self.lines.join("\n")
    }

    fn line(&mut self, text: String) {
        self.lines.push(format!("  {text}"));
    }

    fn define(&mut self, value: Value, text: String) {
        self.line(format!("{} = {text}", self.name(value)));
    }

    fn temporary(&mut self, text: String) -> String {
        let name = format!("%t{}", self.fresh());
        self.line(format!("{name} = {text}"));
        name
    }

    fn fresh(&mut self) -> u32 {
        self.names += 1;
        self.names
    }

    fn enter(&mut self, block: u32) {
        self.lines.push(format!("v{block}:"));
        self.block = block;
    }

    fn ty(&self, value: Value) -> Type {
        self.routine.types[value.index()]
    }

    fn name(&self, value: Value) -> String {
        self.constants[value.index()].map_or_else(|| format!("%v{}", value.0), |constant| constant.to_string())
    }

    fn typed(&self, value: Value) -> String {
        format!("{} {}", ir_type(self.ty(value)), self.name(value))
    }

    /// Builds a struct or a vector a member at a time.
    fn aggregate(&mut self, ty: &IrType, members: &[Value], insert: &str, index_type: &str) -> String {
        members.iter().enumerate().fold("undef".to_owned(), |partial, (index, &member)| {
            self.temporary(format!("{insert} {ty} {partial}, {}, {index_type}{index}", self.typed(member)))
        })
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Compute { results, operation, arguments } => self.compute(results, *operation, arguments),
                Statement::Call { results, call } => self.call_statement(results, call),
                Statement::Clobber(registers) => self.clobber(registers),
                Statement::If(branch) => self.branch(branch),
                Statement::Loop(repeat) => self.repeat(repeat),
                Statement::Line { result: Some(result), text, .. } => self.define(*result, self.with_names(text)),
                Statement::Line { text, .. } => self.line(self.with_names(text)),
                Statement::Label(block) => self.enter(block.0),
            }
        }
    }

    /// `text` with the name of each value in place of its `$` and its number.
    fn with_names(&self, text: &str) -> String {
        let mut pieces = text.split('$');
        let mut named = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (number, rest) = piece.split_at(piece.find(|c: char| !c.is_ascii_digit()).unwrap_or(piece.len()));
            named += &self.name(Value(number.parse().expect("a line has a `$` only before a value")));
            named += rest;
        }
        named
    }

    fn call_statement(&mut self, results: &[Value], call: &Call) {
        let returned = self.call(call, "call");
        let ty = &self.source.routines[call.routine.0].signature.result.ty;
        match results {
            &[result] => self.define(result, format!("bitcast {ty} {returned} to {ty}")),
            _ => (0..)
                .zip(results)
                .for_each(|(index, &result)| self.define(result, format!("extractvalue {ty} {returned}, {index}"))),
        }
    }

    /// Prints a call, and gives the name of its result if it has one.
    fn call(&mut self, call: &Call, keyword: &str) -> String {
        let Routine { name: callee, signature, ir_convention, .. } = &self.source.routines[call.routine.0];
        let callee = match call.address {
            Some(address) => {
                self.temporary(format!("bitcast {} to {}*", self.typed(address), function_type(signature)))
            }
            None => format!("@\"{callee}\""),
        };
        let arguments: Vec<String> =
            signature.params.iter().zip(&call.arguments).map(|(param, &value)| self.argument(param, value)).collect();
        let (convention, result) = (ir_convention.name(), &signature.result.ty);
        let mut text = format!("{keyword} {convention} {result} {callee}({})", arguments.join(", "));
        // LLVM cannot see what an indirect callee declines, and the caller does not have it to pass on.
        let declined = signature.attributes.iter().filter(|(key, _)| key.starts_with("amdgpu-no-"));
        text.extend(declined.filter(|_| call.address.is_some()).map(|(key, _)| format!(" \"{key}\"")));
        if *result == IrType::Void {
            self.line(text);
            return String::new();
        }
        self.temporary(text)
    }

    fn argument(&mut self, param: &Param, value: Value) -> String {
        let ty = param_type(param);
        if let Some(contents) = &param.by_value {
            let pointer = self.temporary(format!("bitcast {} to {ty}", self.typed(value)));
            return format!("{ty} byval({contents}) align 4 {pointer}");
        }
        let words = [(param.in_reg, " inreg"), (param.zero_extended, " zeroext"), (param.sign_extended, " signext")];
        let words: String = words.iter().filter(|word| word.0).map(|word| word.1).collect();
        format!("{ty}{words} {}", self.name(value))
    }

    fn clobber(&mut self, registers: &[Reg]) {
        let constraints: Vec<String> = registers.iter().map(|reg| format!("~{{{reg}}}")).collect();
        self.line(format!("call void asm sideeffect \"\", \"{}\"()", constraints.join(",")));
    }

    /// Prints an arm, and gives the block from which it jumps to `next`.
    fn arm(&mut self, first: u32, statements: &[Statement], next: u32) -> u32 {
        self.enter(first);
        self.statements(statements);
        self.line(format!("br label %v{next}"));
        self.block
    }

    fn phi(&self, result: Value, incoming: &[(Value, u32)]) -> String {
        let incoming: Vec<String> =
            incoming.iter().map(|&(value, block)| format!("[ {}, %v{block} ]", self.name(value))).collect();
        format!("  {} = phi {} {}", self.name(result), ir_type(self.ty(result)), incoming.join(", "))
    }

    fn branch(&mut self, branch: &If) {
        let (head, [then, join]) = (self.block, [(); 2].map(|()| self.fresh()));
        let otherwise = (!branch.otherwise.is_empty()).then(|| self.fresh());
        self.line(format!(
            "br {}, label %v{then}, label %v{}",
            self.typed(branch.condition),
            otherwise.unwrap_or(join)
        ));
        let from_then = self.arm(then, &branch.then, join);
        let from_otherwise = otherwise.map_or(head, |block| self.arm(block, &branch.otherwise, join));
        self.enter(join);
        for merge in &branch.merges {
            self.lines.push(self.phi(merge.result, &[(merge.then, from_then), (merge.otherwise, from_otherwise)]));
        }
    }

    fn repeat(&mut self, repeat: &Loop) {
        let (before, [header, exit]) = (self.block, [(); 2].map(|()| self.fresh()));
        self.line(format!("br label %v{header}"));
        self.enter(header);
        let top = self.lines.len();
        self.statements(&repeat.body);
        self.line(format!("br {}, label %v{exit}, label %v{header}", self.typed(repeat.is_done)));
        let latch = self.block;
        self.enter(exit);
        for carried in &repeat.carried {
            self.lines.insert(top, self.phi(carried.current, &[(carried.initial, before), (carried.next, latch)]));
            self.lines.push(self.phi(carried.result, &[(carried.next, latch)]));
        }
    }
}

fn param_type(param: &Param) -> String {
    param.by_value.as_ref().map_or_else(|| param.ty.to_string(), |contents| format!("{contents} addrspace(5)*"))
}

fn function_type(signature: &Signature) -> String {
    format!("{} ({})", signature.result.ty, signature.params.iter().map(param_type).collect::<Vec<_>>().join(", "))
}
