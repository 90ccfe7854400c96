//! Addresses: of stack objects, the stack, globals and LDS variables.

use super::arithmetic::{Binary, Shift};
use super::words::{Words, number};
use super::{Selected, Selector, immediate, vreg};
use crate::Path;
use crate::build::{self, operands};
use lanefuzz_isa::{Form, Op, Reg, RegFile, abi};
use lanefuzz_mir::ir::Linkage;
use lanefuzz_mir::{
    AddressSpace, Generic, Instr, MemFlags, MemOperand, Module, Operand, Pseudo, RegFlags, Relocation, Type,
};
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Clone, Copy)]
enum Symbol {
    /// It is within reach of the program counter.
    Near,
    /// It is an LDS variable at this address.
    Local(u32),
}

/// What selection needs to know about the rest of the module. A symbol that is not listed is reached through the GOT.
pub(crate) struct Symbols {
    known: FxHashMap<String, Symbol>,
    lds_size: u32,
    ir: Option<Arc<str>>,
}

impl Symbols {
    pub(crate) fn new(module: &Module) -> Symbols {
        let functions = module.functions.iter().map(|function| (&function.name, function.signature.linkage));
        let defined = module.globals.iter().filter(|global| global.initializer.is_some());
        let all = functions.chain(defined.map(|global| (&global.name, global.linkage)));
        let mut known: FxHashMap<_, _> = all
            .filter(|&(_, linkage)| linkage != Linkage::External)
            .map(|(name, _)| (name.clone(), Symbol::Near))
            .collect();

        let variables = || module.globals.iter().filter(|global| global.space == AddressSpace::LOCAL);
        let placed_end =
            variables().filter_map(|global| Some(global.address?.saturating_add(global.ty.size()))).max().unwrap_or(0);
        let mut end = placed_end;
        for global in variables() {
            let address =
                global.address.unwrap_or_else(|| end.checked_next_multiple_of(global.align.max(1)).unwrap_or(end));
            end = end.max(address.saturating_add(global.ty.size()));
            known.insert(global.name.clone(), Symbol::Local(address));
        }
        Symbols { known, lds_size: if end > placed_end { end } else { 0 }, ir: module.ir.clone() }
    }

    /// The LDS that a kernel needs for the variables that had no address.
    pub(super) fn lds_size(&self) -> u32 {
        self.lds_size
    }

    /// The string in a metadata node, which is written out or is a reference such as `!0`.
    pub(super) fn metadata_string<'a>(&'a self, node: &'a str) -> Option<&'a str> {
        let definition = || {
            self.ir
                .as_deref()?
                .lines()
                .find(|line| line.trim_start().strip_prefix(node).is_some_and(|rest| rest.starts_with(" =")))
        };
        if node.contains('"') { node } else { definition()? }.split('"').nth(1)
    }
}

impl Selector<'_> {
    pub(super) fn address(&mut self, generic: Generic, instr: &Instr) -> Selected {
        let result = vreg(instr, 0)?;
        let words = match (generic, instr.operands[1]) {
            (Generic::G_FRAME_INDEX, object) => Words::from_slice(&[object]),
            (Generic::G_GLOBAL_VALUE, Operand::Global { name, offset, .. }) => self.global_address(name, offset),
            _ => self.cast_pointer(vreg(instr, 1)?, self.ty(result))?,
        };
        self.define(result, &words);
        Ok(())
    }

    fn global_address(&mut self, name: lanefuzz_mir::Text, offset: i32) -> Words {
        let (relocations, near_offset) = match self.symbols.known.get(&self.function[name]) {
            Some(&Symbol::Local(address)) => return Words::from_slice(&[number(address.wrapping_add_signed(offset))]),
            Some(Symbol::Near) => ([Relocation::Rel32Lo, Relocation::Rel32Hi], Some(offset)),
            None => ([Relocation::GotPcRel32Lo, Relocation::GotPcRel32Hi], None),
        };
        let [low, high] = relocations.map(|relocation| Operand::Global {
            name,
            offset: near_offset.unwrap_or(0),
            relocation: Some(relocation),
        });
        let near = self.new_reg(RegFile::Scalar, 2);
        self.out.push(Instr::new(
            Pseudo::SI_PC_ADD_REL_OFFSET,
            [near.with(RegFlags::DEF), low, high, Operand::implicit_def(Reg::SCC)],
        ));
        if near_offset.is_some() {
            return self.split(near, 2);
        }
        let (loaded, entry) = (self.new_reg(RegFile::Scalar, 2), build::Address { base: near, ..build::Address::ZERO });
        let memory = MemOperand::new(MemFlags::LOAD | MemFlags::INVARIANT, Type::S64, 8, AddressSpace::CONSTANT);
        self.out.push(self.context.memory_instr(Op::S_LOAD_DWORDX2.form(Form::IMM), loaded, entry).with_memory(memory));
        let words = self.split(loaded, 2);
        if offset == 0 { words } else { self.add(&words, &operands![offset, offset >> 31]) }
    }

    /// With MUBUF the stack pointer counts a byte for every lane, so it is scaled on the way to and from an address.
    pub(super) fn stack_operation(&mut self, generic: Generic, instr: &Instr) -> Selected {
        let scale = number(self.context.stack_shift());
        if generic == Generic::G_STACKRESTORE {
            let address = self.words(vreg(instr, 0)?)[0];
            let address = self.in_file(RegFile::Scalar, address);
            let scaled = self.shift_word(Shift::Left, address, scale);
            self.out.push(build::copy(abi::STACK_POINTER, scaled));
            return Ok(());
        }
        let mut top = self.copy_to_new(RegFile::Scalar, Operand::read(abi::STACK_POINTER));
        if generic == Generic::G_DYN_STACKALLOC {
            top = self.allocate_on_stack(top, vreg(instr, 1)?, immediate(instr, 2)? as u32);
        }
        let address = self.shift_word(Shift::Logical, top, scale);
        self.define(vreg(instr, 0)?, &[address]);
        Ok(())
    }

    /// Moves the stack pointer past the largest size that a lane asks for, and gives the scaled start of the room.
    fn allocate_on_stack(&mut self, mut start: Operand, size: lanefuzz_mir::VReg, align: u32) -> Operand {
        let shift = self.context.stack_shift();
        if align > abi::STACK_ALIGNMENT {
            let padded = self.binary(Binary::ADD, start, number((align << shift).wrapping_sub(1)));
            start = self.binary(Binary::AND, padded, number((align << shift).wrapping_neg()));
        }
        let size = self.words(size)[0];
        let size = self.binary(Binary::ADD, size, number(abi::STACK_ALIGNMENT - 1));
        let size = self.binary(Binary::AND, size, number(abi::STACK_ALIGNMENT.wrapping_neg()));
        self.for_each_uniform(&[size], |this, size| {
            let scaled = this.shift_word(Shift::Left, size, number(shift));
            let end = this.binary(Binary::ADD, start, scaled);
            let grow = this.context.instr(Op::S_MAX_U32, operands![abi::STACK_POINTER, abi::STACK_POINTER, end]);
            this.out.push(Path::DynamicAlloca.on(grow));
        });
        start
    }
}
