//! Call lowering: builds the generic MIR that LLVM's IR translator gives arguments, returns and calls.
//!
//! A value of the IR is one virtual register for each scalar or vector in its type (see [`value_types`]), so a
//! struct result is several. A `byval` argument is the private pointer to the bytes.
//!
//! The MIR suits the processor's default scratch mode. The backend also compiles it with flat scratch.

mod convention;
mod inputs;
mod parts;

pub use convention::value_types;
pub use inputs::Input;

use convention::{Assignment, Place, Slot};
use lanefuzz_isa::{self as isa, ScratchMode, Target, WaveSize, abi};
use lanefuzz_mir::ir::{Convention, Signature};
use lanefuzz_mir::{
    AddressSpace, BlockId, FrameIndex, Function, Generic, Instr, MemFlags, MemOperand, MemTarget, ObjectKind, Opcode,
    Operand, Pseudo, RegClass, StackObject, Type, VReg,
};
use std::sync::Arc;

const PRIVATE_POINTER: Type = Type::pointer(AddressSpace::PRIVATE);
const CODE_POINTER: Type = Type::pointer(AddressSpace::FLAT);
/// Where a chain function has the scratch descriptor.
const CHAIN_DESCRIPTOR: isa::Reg = isa::Reg::sgprs(48, 4);

/// What a call jumps to.
#[derive(Clone, Copy, Debug)]
pub enum Callee<'a> {
    /// The function of this name.
    Direct(&'a str),
    /// The function at this `p0`, which may differ between lanes.
    Indirect(VReg),
}

/// The values that a function receives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Arguments {
    /// The parameters, in order.
    pub values: Vec<VReg>,
    /// Where the result goes, if it is too large for registers.
    result_pointer: Option<VReg>,
}

/// Appends to one block of a function whose [`Signature`] is set.
pub struct Builder<'a> {
    function: &'a mut Function,
    block: BlockId,
    target: Target,
}

impl<'a> Builder<'a> {
    /// A builder that appends to `block`.
    pub fn new(function: &'a mut Function, block: BlockId, target: Target) -> Builder<'a> {
        Builder { function, block, target }
    }

    /// Fills in `machineFunctionInfo` and receives the arguments. The block must be the entry, and still empty.
    pub fn receive_arguments(&mut self) -> Arguments {
        let signature = Arc::clone(&self.function.signature);
        if signature.convention.is_entry() {
            self.describe_kernel(&signature);
            return Arguments { values: self.load_kernel_arguments(&signature), result_pointer: None };
        }
        let assignment = Assignment::of_parameters(&signature, self.target);
        self.describe_function(&signature, assignment.stack_bytes);
        let mut values: Vec<VReg> = assignment.slots.iter().map(|slot| self.receive(slot)).collect();
        let result_pointer = assignment.has_result_pointer.then(|| values.remove(0));
        Arguments { values, result_pointer }
    }

    /// Returns `values`, or ends a kernel or a chain function.
    pub fn ret(&mut self, arguments: &Arguments, values: &[VReg]) {
        let signature = Arc::clone(&self.function.signature);
        if signature.convention.is_entry() || is_chain(signature.convention) {
            return self.push(Instr::new(isa::Op::S_ENDPGM.plain(), [Operand::Imm(0)]));
        }
        let mut copies = Vec::new();
        if let Some(pointer) = arguments.result_pointer {
            for (&value, (offset, ty)) in values.iter().zip(convention::leaves(&signature.result.ty)) {
                let address = self.offset_pointer(pointer, offset);
                self.store(value, address, private_access(MemFlags::STORE, ty, offset));
            }
        } else {
            for (slot, &value) in Assignment::of_result(&signature).slots.iter().zip(values) {
                self.pass(slot, value, Stack::Outgoing, &mut copies);
            }
        }
        let uses = self.copy_to_registers(&copies);
        self.push(Instr::new(Pseudo::SI_RETURN, uses));
    }

    /// Calls a function that has `signature`, and gives its results.
    pub fn call(&mut self, callee: Callee<'_>, signature: &Signature, values: &[VReg]) -> Vec<VReg> {
        let assignment = Assignment::of_parameters(signature, self.target);
        let result = &signature.result.ty;
        let result_pointer = assignment.has_result_pointer.then(|| {
            let object = StackObject::new(ObjectKind::Default, result.size(), result.align().max(4));
            let object = self.function.frame.add(object);
            self.frame_address(object)
        });
        let values: Vec<VReg> = result_pointer.iter().chain(values).copied().collect();
        let result_slots = if result_pointer.is_some() { Vec::new() } else { Assignment::of_result(signature).slots };

        self.adjust_stack(Pseudo::ADJCALLSTACKUP, 0);
        let mut operands = vec![Operand::def(abi::RETURN_ADDRESS)];
        operands.extend(self.callee_operands(callee, None));
        operands.push(self.preserved_mask(signature.convention));
        operands.extend(self.pass_all(&assignment, signature, &values, Stack::Outgoing));
        operands.extend(result_slots.iter().flat_map(Slot::registers).map(Operand::implicit_def));
        self.push(Instr::new(Generic::G_SI_CALL, operands));
        let mut results: Vec<VReg> = result_slots.iter().map(|slot| self.collect(slot)).collect();
        self.adjust_stack(Pseudo::ADJCALLSTACKDOWN, assignment.stack_bytes);

        if let Some(pointer) = result_pointer {
            for (offset, ty) in convention::leaves(result) {
                let address = self.offset_pointer(pointer, offset);
                results.push(self.load(ty, address, private_access(MemFlags::LOAD, ty, offset)));
            }
        }
        results
    }

    /// Whether this function can end in a jump to one that has `signature`, which then returns for it.
    pub fn can_tail_call(&self, signature: &Signature) -> bool {
        let own = &*self.function.signature;
        let [incoming, outgoing] = [own, signature].map(|signature| Assignment::of_parameters(signature, self.target));
        let by_value = own.params.iter().chain(&signature.params).any(|param| param.by_value.is_some());
        // `amdgpu_gfx` preserves the SGPRs that carry its arguments, so the epilogue would overwrite them.
        let in_preserved = own.convention == Convention::Gfx && signature.params.iter().any(|param| param.in_reg);
        !(own.convention.is_entry() || is_chain(own.convention) || by_value || in_preserved)
            && own.convention == signature.convention
            && own.result == signature.result
            && !outgoing.has_result_pointer
            && outgoing.stack_bytes <= incoming.stack_bytes
    }

    /// Ends the block with a tail call. [`Builder::can_tail_call`] must hold, an indirect callee must be uniform,
    /// and no argument may point into this function's frame.
    pub fn tail_call(&mut self, callee: Callee<'_>, signature: &Signature, values: &[VReg]) {
        assert!(self.can_tail_call(signature), "@{} cannot end in this tail call", self.function.name);
        let (opcode, class) = match signature.convention {
            Convention::Gfx => (Pseudo::SI_TCRETURN_GFX, "gfx_ccr_sgpr_64"),
            _ => (Pseudo::SI_TCRETURN, "ccr_sgpr_64"),
        };
        let mut operands = self.callee_operands(callee, RegClass::from_name(class)).to_vec();
        operands.extend([Operand::Imm(0), self.preserved_mask(signature.convention)]);
        let assignment = Assignment::of_parameters(signature, self.target);
        operands.extend(self.pass_all(&assignment, signature, values, Stack::Incoming));
        self.function.frame.properties.set("hasTailCall", true);
        self.push(Instr::new(opcode, operands));
    }

    /// Ends a block of a chain function with a jump to another, which starts with `exec`.
    pub fn chain_call(&mut self, callee: Callee<'_>, signature: &Signature, values: &[VReg], exec: i32) {
        let opcode = match self.target.wave {
            WaveSize::W32 => Pseudo::SI_CS_CHAIN_TC_W32,
            WaveSize::W64 => Pseudo::SI_CS_CHAIN_TC_W64,
        };
        let mut operands = self.callee_operands(callee, Some(RegClass::sgpr(2))).to_vec();
        operands.extend([Operand::Imm(0), Operand::Imm(exec.into()), self.preserved_mask(signature.convention)]);
        let assignment = Assignment::of_parameters(signature, self.target);
        operands.extend(self.pass_all(&assignment, signature, values, Stack::Incoming));
        self.function.frame.properties.set("hasTailCall", true);
        self.push(Instr::new(opcode, operands));
    }

    fn load_kernel_arguments(&mut self, signature: &Signature) -> Vec<VReg> {
        if signature.params.is_empty() {
            return Vec::new();
        }
        let segment = self.intrinsic("llvm.amdgcn.kernarg.segment.ptr", Type::pointer(AddressSpace::CONSTANT));
        let flags = MemFlags::LOAD | MemFlags::DEREFERENCEABLE | MemFlags::INVARIANT;
        let mut values = Vec::new();
        for (param, start) in signature.params.iter().zip(signature.kernarg_layout().0) {
            for (offset, ty) in convention::leaves(&param.ty) {
                let address = self.offset_pointer(segment, start + offset);
                let memory = MemOperand::new(flags, ty, alignment_at(start + offset), AddressSpace::CONSTANT);
                values.push(if param.by_reference.is_some() { address } else { self.load(ty, address, memory) });
            }
        }
        values
    }

    fn receive(&mut self, slot: &Slot) -> VReg {
        slot.registers().for_each(|reg| self.function[self.block].live_ins.push((reg, None)));
        self.collect(slot)
    }

    /// Reads a value from where the convention has it.
    fn collect(&mut self, slot: &Slot) -> VReg {
        let mut parts = Vec::new();
        for &place in &slot.places {
            parts.push(match place {
                Place::Register(reg) => self.build(Pseudo::COPY, Type::S32, [Operand::read(reg)]),
                Place::Stack(offset) => {
                    let (address, memory) = self.incoming_slot(offset, MemFlags::LOAD);
                    self.load(Type::S32, address, memory)
                }
                Place::ByValue { offset, size, .. } => {
                    let object = self.function.frame.add(StackObject::fixed(offset as i32, size, alignment_at(offset)));
                    return self.frame_address(object);
                }
            });
        }
        self.join(slot, &parts)
    }

    /// Passes every argument, and gives the implicit uses of the call.
    fn pass_all(
        &mut self,
        assignment: &Assignment,
        signature: &Signature,
        values: &[VReg],
        stack: Stack,
    ) -> Vec<Operand> {
        assert_eq!(values.len(), assignment.slots.len(), "a call needs one register for each value of its parameters");
        let mut copies = Vec::new();
        for (slot, &value) in assignment.slots.iter().zip(values) {
            self.pass(slot, value, stack, &mut copies);
        }
        if self.uses_mubuf() {
            let descriptor = Operand::read(self.function.info.scratch_descriptor);
            let descriptor = self.build(Pseudo::COPY, Type::vector(4, 32), [descriptor]);
            copies.push((descriptor_of(signature.convention), descriptor));
        }
        self.forward_inputs(signature, &mut copies);
        self.copy_to_registers(&copies)
    }

    /// Stores the parts of a value that go on the stack, and lists in `copies` those that go in registers.
    fn pass(&mut self, slot: &Slot, value: VReg, stack: Stack, copies: &mut Vec<(isa::Reg, VReg)>) {
        if let [Place::ByValue { offset, size, align }] = slot.places[..] {
            return self.copy_by_value(value, offset, size, align);
        }
        for (&place, part) in slot.places.iter().zip(self.split(slot, value)) {
            match place {
                Place::Register(reg) if reg.is_scalar() => copies.push((reg, self.read_first_lane(part))),
                Place::Register(reg) => copies.push((reg, part)),
                Place::Stack(offset) | Place::ByValue { offset, .. } => {
                    let (address, memory) = match stack {
                        Stack::Incoming => self.incoming_slot(offset, MemFlags::STORE),
                        Stack::Outgoing => self.outgoing_slot(offset, Type::S32),
                    };
                    self.store(part, address, memory);
                }
            }
        }
    }

    fn copy_by_value(&mut self, source: VReg, offset: u32, size: u32, align: u32) {
        let bytes = Type::vector(size as u16, 8);
        let (destination, written) = self.outgoing_slot(offset, bytes);
        let length = self.constant(Type::S32, size.into());
        let operands = [destination, source, length].map(Operand::read).into_iter().chain([Operand::Imm(0)]);
        let read = MemOperand::new(MemFlags::LOAD, bytes, align, AddressSpace::PRIVATE);
        self.push(Instr::new(Generic::G_MEMCPY, operands).with_memory(written).with_memory(read));
    }

    fn incoming_slot(&mut self, offset: u32, flags: MemFlags) -> (VReg, MemOperand) {
        let known = self.function.frame.iter().find(|(_, object)| object.fixed && object.offset == offset as i32);
        let known = known.map(|(index, _)| index);
        let slot = StackObject::fixed(offset as i32, 4, alignment_at(offset));
        let object = known.unwrap_or_else(|| self.function.frame.add(slot));
        (self.frame_address(object), private_access(flags, Type::S32, offset).at(MemTarget::Object(object), 0))
    }

    fn outgoing_slot(&mut self, offset: u32, ty: Type) -> (VReg, MemOperand) {
        let opcode: Opcode =
            if self.uses_mubuf() { Generic::G_AMDGPU_WAVE_ADDRESS.into() } else { Pseudo::COPY.into() };
        let base = self.build(opcode, PRIVATE_POINTER, [Operand::read(self.function.info.stack_pointer)]);
        let memory = private_access(MemFlags::STORE, ty, offset).at(MemTarget::Stack, offset as i32);
        (self.offset_pointer(base, offset), memory)
    }

    fn copy_to_registers(&mut self, copies: &[(isa::Reg, VReg)]) -> Vec<Operand> {
        for &(reg, value) in copies {
            self.push(Instr::new(Pseudo::COPY, [Operand::def(reg), Operand::read(value)]));
        }
        copies.iter().map(|&(reg, _)| Operand::implicit(reg)).collect()
    }

    /// The address and the name of the callee. A jump needs the address in `class`.
    fn callee_operands(&mut self, callee: Callee<'_>, class: Option<RegClass>) -> [Operand; 2] {
        let (address, name) = match callee {
            Callee::Direct(name) => {
                let name = Operand::Global { name: self.function.intern(name), offset: 0, relocation: None };
                (self.build(Generic::G_GLOBAL_VALUE, CODE_POINTER, [name]), name)
            }
            Callee::Indirect(address) => {
                (self.build(Pseudo::COPY, CODE_POINTER, [Operand::read(address)]), Operand::Imm(0))
            }
        };
        self.function[address].class = class;
        [Operand::read(address), name]
    }

    fn preserved_mask(&mut self, convention: Convention) -> Operand {
        let name = match (convention, self.target.processor.has_unified_agprs()) {
            (Convention::Chain | Convention::ChainPreserve, _) => "amdgpu_allvgprs",
            (Convention::Gfx, false) => "csr_amdgpu_si_gfx",
            (Convention::Gfx, true) => "csr_amdgpu_si_gfx_gfx90ainsts",
            (_, false) => "csr_amdgpu",
            (_, true) => "csr_amdgpu_gfx90ainsts",
        };
        Operand::RegMask(self.function.intern(name))
    }

    fn adjust_stack(&mut self, opcode: Pseudo, bytes: u32) {
        self.push(Instr::new(
            opcode,
            [Operand::Imm(0), Operand::Imm(bytes.into()), Operand::implicit_def(isa::Reg::SCC)],
        ));
    }

    fn uses_mubuf(&self) -> bool {
        self.target.processor.default_scratch_mode() == ScratchMode::Mubuf
    }

    fn read_first_lane(&mut self, value: VReg) -> VReg {
        let name = Operand::Intrinsic(self.function.intern("llvm.amdgcn.readfirstlane"));
        self.build(Generic::G_INTRINSIC_CONVERGENT, Type::S32, [name, Operand::read(value)])
    }

    fn intrinsic(&mut self, name: &str, ty: Type) -> VReg {
        let name = Operand::Intrinsic(self.function.intern(name));
        self.build(Generic::G_INTRINSIC, ty, [name])
    }

    fn frame_address(&mut self, object: FrameIndex) -> VReg {
        self.build(Generic::G_FRAME_INDEX, PRIVATE_POINTER, [Operand::Frame(object)])
    }

    fn offset_pointer(&mut self, pointer: VReg, offset: u32) -> VReg {
        let Some(ty) = self.function[pointer].ty.filter(|_| offset != 0) else { return pointer };
        let offset = self.constant(Type::scalar(ty.bits() as u16), offset.into());
        self.build(Generic::G_PTR_ADD, ty, [pointer, offset].map(Operand::read))
    }

    fn constant(&mut self, ty: Type, value: i64) -> VReg {
        self.build(Generic::G_CONSTANT, ty, [Operand::Int { bits: ty.bits() as u16, value }])
    }

    fn load(&mut self, ty: Type, address: VReg, memory: MemOperand) -> VReg {
        let value = self.function.add_generic_vreg(ty);
        self.push(Instr::new(Generic::G_LOAD, [Operand::def(value), Operand::read(address)]).with_memory(memory));
        value
    }

    fn store(&mut self, value: VReg, address: VReg, memory: MemOperand) {
        self.push(Instr::new(Generic::G_STORE, [value, address].map(Operand::read)).with_memory(memory));
    }

    fn build(&mut self, opcode: impl Into<Opcode>, ty: Type, sources: impl IntoIterator<Item = Operand>) -> VReg {
        let result = self.function.add_generic_vreg(ty);
        self.push(Instr::new(opcode, std::iter::once(Operand::def(result)).chain(sources)));
        result
    }

    fn push(&mut self, instr: Instr) {
        self.function[self.block].instrs.push(instr);
    }
}

/// Which stack arguments a call writes.
#[derive(Clone, Copy)]
enum Stack {
    /// Those above the stack pointer.
    Outgoing,
    /// The function's own, which a tail call reuses.
    Incoming,
}

fn is_chain(convention: Convention) -> bool {
    matches!(convention, Convention::Chain | Convention::ChainPreserve)
}

fn descriptor_of(convention: Convention) -> isa::Reg {
    if is_chain(convention) { CHAIN_DESCRIPTOR } else { abi::SCRATCH_DESCRIPTOR }
}

/// The alignment of an offset from the stack pointer or the kernel argument segment.
fn alignment_at(offset: u32) -> u32 {
    1 << (offset | abi::STACK_ALIGNMENT).trailing_zeros()
}

fn private_access(flags: MemFlags, ty: Type, offset: u32) -> MemOperand {
    MemOperand::new(flags, ty, alignment_at(offset).min(4), AddressSpace::PRIVATE)
}
