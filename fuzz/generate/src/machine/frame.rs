//! Stack objects, and the shapes that reach them: loads, stores and spills.

use std::ops::RangeInclusive;

use lanefuzz_isa::{Form, Op, RegFile, ScratchMode, abi};
use lanefuzz_mir::{
    AddressSpace, FrameIndex, Instr, MemFlags, MemOperand, MemTarget, ObjectKind, Operand, RegFlags, Spill, SpillBank,
    StackObject, Type,
};

use super::Builder;
use super::emit::Variable;

const OBJECT_BYTES: u32 = 32;
const LOADS: [[Op; 4]; 2] = [
    [Op::BUFFER_LOAD_DWORD, Op::BUFFER_LOAD_DWORDX2, Op::BUFFER_LOAD_DWORDX3, Op::BUFFER_LOAD_DWORDX4],
    [Op::SCRATCH_LOAD_DWORD, Op::SCRATCH_LOAD_DWORDX2, Op::SCRATCH_LOAD_DWORDX3, Op::SCRATCH_LOAD_DWORDX4],
];
const STORES: [[Op; 4]; 2] = [
    [Op::BUFFER_STORE_DWORD, Op::BUFFER_STORE_DWORDX2, Op::BUFFER_STORE_DWORDX3, Op::BUFFER_STORE_DWORDX4],
    [Op::SCRATCH_STORE_DWORD, Op::SCRATCH_STORE_DWORDX2, Op::SCRATCH_STORE_DWORDX3, Op::SCRATCH_STORE_DWORDX4],
];

impl Builder<'_, '_, '_> {
    /// A few small objects, one of which may push the rest, and the spill slots, to the limit of an offset.
    pub(super) fn add_objects(&mut self) {
        let count = self.choices.within(1..=3);
        if self.is_allocated && self.choices.one_in(3) {
            self.padding = Some(self.function.frame.add(StackObject::new(ObjectKind::Default, 4, 4)));
        }
        let large = if self.padding.is_some() { count } else { self.choices.within(0..=count) };
        // A realigned frame needs a base pointer where it has other objects to reach, and an allocated one may have none.
        let aligns: &[u32] = if self.fillers.contains(abi::BASE_POINTER) { &[4, 4, 16] } else { &[4, 4, 4, 4, 16, 64] };
        for index in 0..count {
            let bytes = if index == large { self.choices.padding().max(OBJECT_BYTES) } else { OBJECT_BYTES };
            let object = StackObject::new(ObjectKind::Default, bytes, self.choices.pick(aligns));
            self.objects.push(self.function.frame.add(object));
        }
    }

    /// Sizes the padding so that one spill slot lies across the limit of an offset, if objects are laid out in order.
    pub(super) fn straddle_limit(&mut self) {
        let limit = (*self.offsets().end() as u32).min(4095) + 1;
        let frame = &mut self.function.frame;
        let starts = frame.objects.iter().scan(0u32, |end, object| {
            let start = end.next_multiple_of(object.align);
            *end = start + object.size;
            Some((start, object))
        });
        let wide = starts.filter(|(_, object)| object.kind != ObjectKind::Default && object.size > 4);
        let Some((padding, (start, slot))) = self.padding.zip(self.choices.among(wide)) else { return };
        // The compiler may put a slot or two of its own first.
        let inside = 4 * self.choices.within(1..=slot.size / 4 + 2);
        frame[padding].size += limit.saturating_sub(start + inside);
    }

    /// The immediate offsets that a private access takes.
    fn offsets(&self) -> RangeInclusive<i32> {
        let processor = self.config.target.processor;
        if self.config.scratch == ScratchMode::Mubuf { processor.buffer_offsets() } else { processor.scratch_offsets() }
    }

    /// Stores a variable in an object and, after other instructions, loads it into the same one.
    pub(super) fn private_access(&mut self, budget: u32) {
        let free = self.objects.iter().filter(|object| !self.busy_objects.contains(object));
        let Some(&object) = self.choices.among(free) else { return };
        let variable = self.variable(RegFile::Vector, |_| true).expect("every function has a vector variable");
        // One buffer access reaches only one element of swizzled scratch.
        let widest = if self.config.scratch == ScratchMode::Mubuf { 1 } else { variable.dwords.min(4) };
        let data = if self.choices.flip() { variable.part(0, widest) } else { self.any_dword(variable) };
        let last = (self.function.frame[object].size - 4 * data.dwords).min(*self.offsets().end() as u32) / 4;
        let offset = 4 * self.choices.pick(&[0, 1, last]);
        self.private(MemFlags::STORE, data, object, offset);
        self.busy_objects.push(object);
        self.interlude(budget, 6);
        self.busy_objects.pop();
        let first = data.part(0, 1);
        self.mix_in(first);
        self.private(MemFlags::LOAD, data, object, offset);
    }

    /// A store and a load whose address is an object plus an offset that differs between lanes.
    pub(super) fn indexed_access(&mut self) {
        let has_form = self.config.scratch == ScratchMode::Flat && self.config.target.processor.has_scratch_svs();
        let free = self.objects.iter().filter(|object| has_form && !self.busy_objects.contains(object));
        let Some(&object) = self.choices.among(free) else { return };
        let (index, data, offset) = (self.vector(), self.vector(), 4 * self.choices.within(0..=4));
        self.mix_in(index);
        self.emit(Op::V_AND_B32.e32(), &[index.def(), Operand::Imm(12), index.read()]);
        for (op, direction, value) in [
            (Op::SCRATCH_STORE_DWORD, MemFlags::STORE, data.read()),
            (Op::SCRATCH_LOAD_DWORD, MemFlags::LOAD, index.def()),
        ] {
            let operands = [value, index.read(), Operand::Frame(object), Operand::Imm(offset.into())];
            let memory = MemOperand::new(direction, Type::S32, 4, AddressSpace::PRIVATE);
            self.push(self.instr(op.form(Form::SVS), &operands).with_memory(memory));
        }
    }

    fn private(&mut self, direction: MemFlags, data: Variable, object: FrameIndex, offset: u32) {
        let is_flat = self.config.scratch == ScratchMode::Flat;
        let (ops, value) = if direction == MemFlags::LOAD { (LOADS, data.def()) } else { (STORES, data.read()) };
        let op = ops[usize::from(is_flat)][data.dwords as usize - 1];
        let (address, immediate) = (Operand::Frame(object), Operand::Imm(offset.into()));
        let instr = match is_flat {
            true => self.instr(op.form(Form::SADDR), &[value, address, immediate]),
            false => self.instr(
                op.form(Form::OFFEN),
                &[value, address, Operand::read(abi::SCRATCH_DESCRIPTOR), Operand::Imm(0), immediate],
            ),
        };
        self.push(instr.with_memory(access(direction, data.dwords, object, offset)));
    }

    /// Saves a variable, gives its registers another value for a while, and restores it.
    pub(super) fn spill(&mut self, budget: u32) {
        let variable = self.choices.pick(&self.variables);
        let is_scalar = variable.file == RegFile::Scalar;
        // LLVM declines to spill an SGPR to memory with SCC live and no SGPR free, so that case is kept rare.
        let is_hopeless = self.holds_scc && self.fillers.contains(abi::BASE_POINTER);
        if is_scalar && (self.is_skippable || is_hopeless && !self.choices.one_in(16)) {
            return;
        }
        let kind = if is_scalar { ObjectKind::SgprSpillSlot } else { ObjectKind::SpillSlot };
        let slot = self.function.frame.add(StackObject::new(kind, 4 * variable.dwords, 4));
        self.function.info.properties.set(if is_scalar { "hasSpilledSGPRs" } else { "hasSpilledVGPRs" }, true);
        let is_killed = !self.is_skippable && self.choices.flip();
        let bank = match variable.file {
            RegFile::Scalar => SpillBank::Sgpr,
            _ if self.config.target.processor.has_agprs() && self.choices.one_in(3) => SpillBank::VgprOrAgpr,
            RegFile::Vector => SpillBank::Vgpr,
            RegFile::Accumulator => SpillBank::Agpr,
        };
        self.spill_pseudo(
            (variable, bank),
            slot,
            variable.read().with(if is_killed { RegFlags::KILLED } else { RegFlags::empty() }),
        );
        if is_killed {
            self.marker([variable.def()]);
        } else if variable.file == RegFile::Vector {
            let part = self.any_dword(variable);
            self.emit(Op::V_NOT_B32.e32(), &[part.def(), part.read()]);
        }
        self.interlude(budget, 6);
        if !self.is_skippable {
            self.marker([variable.read()]);
        }
        self.spill_pseudo((variable, bank), slot, variable.def());
        if !self.is_skippable && self.choices.flip() {
            self.marker([variable.read()]);
        }
    }

    fn spill_pseudo(&mut self, (variable, bank): (Variable, SpillBank), slot: FrameIndex, value: Operand) {
        let save = value.as_reg().is_some_and(|operand| !operand.is_def());
        let exec = Operand::implicit(lanefuzz_isa::Reg::EXEC);
        let rest = match bank {
            SpillBank::Sgpr => vec![exec, Operand::implicit(abi::STACK_POINTER)],
            _ => vec![Operand::read(abi::STACK_POINTER), Operand::Imm(0), exec],
        };
        let instr = Instr::new(
            Spill { bank, bits: 32 * variable.dwords as u16, save },
            [value, Operand::Frame(slot)].into_iter().chain(rest),
        );
        self.push(instr.with_memory(access(
            if save { MemFlags::STORE } else { MemFlags::LOAD },
            variable.dwords,
            slot,
            0,
        )));
    }
}

fn access(direction: MemFlags, dwords: u32, object: FrameIndex, offset: u32) -> MemOperand {
    MemOperand::new(direction, Type::scalar(32 * dwords as u16), 4, AddressSpace::PRIVATE)
        .at(MemTarget::Object(object), offset as i32)
}
