//! Statements that read the input, write the output, and use private memory.
//!
//! Invariant: no two lanes write one byte, and private memory is read only through a [`Window`].

use lanefuzz_isa::abi;
use lanefuzz_mir::Generic::*;
use lanefuzz_mir::{AddressSpace, Type};

use super::Builder;
use super::pool::Spread;
use crate::portable::{Access, Array, ArrayId, Intrinsic, Operation, Value};

pub(super) const INPUT: Type = Type::pointer(AddressSpace::CONSTANT);
pub(super) const OUTPUT: Type = Type::pointer(AddressSpace::GLOBAL);
pub(super) const PRIVATE: Type = Type::pointer(AddressSpace::PRIVATE);

/// The bytes of output that each lane owns. The first dword is a running checksum.
const OUTPUT_BYTES: u32 = 128;
/// The dwords of a window.
pub(super) const WINDOW_DWORDS: u32 = 4;
pub(super) const WINDOW_BYTES: u32 = 4 * WINDOW_DWORDS;
const MAX_ARRAYS: usize = 4;
const DWORD: Access = Access { align: 4, is_volatile: false };

/// A pointer to [`WINDOW_DWORDS`] dwords of private memory, all of which have been written.
#[derive(Clone, Copy)]
pub(super) struct Window(pub(super) Value);

impl Builder<'_, '_, '_> {
    fn offset_by(&mut self, pointer: Value, bytes: u32) -> Value {
        if bytes == 0 {
            return pointer;
        }
        let offset = self.constant(Type::scalar(self.ty(pointer).bits() as u16), bytes.into());
        self.binary(G_PTR_ADD, pointer, offset)
    }

    fn indexed(&mut self, pointer: Value, index: Value, stride: u32) -> Value {
        let mut offset = self.with_constant(G_SHL, index, stride.ilog2().into());
        if self.ty(pointer).bits() == 64 {
            offset = self.generic(G_ZEXT, Type::S64, &[offset]);
        }
        self.binary(G_PTR_ADD, pointer, offset)
    }

    /// Takes the lane's own part of the buffer at `base` as the output.
    pub(super) fn open_output(&mut self, mut base: Value, is_kernel: bool) {
        const MAX_WORKGROUP_BITS: i64 = 10;
        self.output_buffer = Some(base);
        let lane = if is_kernel {
            let (item, group) =
                (self.intrinsic(Intrinsic::WorkItemId, &[]), self.intrinsic(Intrinsic::WorkgroupId, &[]));
            let first = self.with_constant(G_SHL, group, MAX_WORKGROUP_BITS);
            self.binary(G_ADD, item, first)
        } else {
            self.lane_number()
        };
        self.offer(lane);
        if self.choices.one_in(8) {
            let mask = self.constant(Type::S64, -16);
            base = self.binary(G_PTRMASK, base, mask);
        }
        self.output = Some(self.indexed(base, lane, OUTPUT_BYTES));
        self.output_used = 4;
    }

    /// Loads values that stay live to the end, to fill both register files.
    pub(super) fn add_pressure(&mut self) {
        for spread in [Spread::Uniform, Spread::Divergent] {
            let most = if self.own_interface().is_entry {
                self.choices.pick(&[4, 12, 24, 40])
            } else {
                self.choices.pick(&[0, 4, 12])
            };
            let mut dwords = if self.input.is_some() { self.choices.within(most / 2..=most) } else { 0 };
            while dwords > 0 {
                let widest = if spread == Spread::Uniform { 8 } else { 1 };
                let count = self.choices.pick(&[1, 1, 2, 3, 4, 4, 8, 8, 16]);
                let fits = self.features.budget.is_none_or(|budget| budget.holds_vector(count.into()));
                let count = if fits { count } else { count.min(widest) };
                let ty = if count == 1 { Type::S32 } else { Type::vector(count, 32) };
                let value = self.load_from_input(ty, spread, false);
                self.keep(value);
                dwords = dwords.saturating_sub(count.into());
            }
        }
    }

    pub(super) fn load_input(&mut self) {
        let (ty, spread) = (self.any_type(), self.any_spread());
        let value = self.load_from_input(if ty == Type::S1 { Type::S32 } else { ty }, spread, false);
        self.offer(value);
    }

    pub(super) fn load_from_input(&mut self, ty: Type, spread: Spread, is_volatile: bool) -> Value {
        let Some(mut pointer) = self.input else { return self.operand(ty, spread) };
        if spread != Spread::Uniform {
            let word = self.operand(Type::S32, spread);
            let index = self.with_constant(G_AND, word, 63);
            pointer = self.indexed(pointer, index, 4);
        }
        let offset = 4 * if self.choices.one_in(12) { self.choices.padding() / 4 } else { self.choices.within(0..=64) };
        let pointer = self.offset_by(pointer, offset);
        let value = self.emit(Operation::Load(Access { align: ty.bytes().min(4), is_volatile }), ty, &[pointer]);
        // A load of less than a dword goes through the vector unit on most processors.
        self.is_divergent[value.index()] |= ty.bits() < 32;
        value
    }

    pub(super) fn store_output(&mut self) {
        if let Some(value) = self.take_where(|ty, _| ty != Type::S1)
            && !self.try_store(value)
        {
            self.offer(value);
        }
    }

    /// Stores a value in a part of the output that nothing else writes, if there is room.
    pub(super) fn try_store(&mut self, value: Value) -> bool {
        let ty = self.ty(value);
        let Some(output) = self.output else { return false };
        let Some(offset) = self.claim_output(4 * ty.dwords()) else { return false };
        let pointer = self.offset_by(output, offset);
        self.emit_many(Operation::Store(Access { align: ty.bytes().min(4), ..DWORD }), &[], &[value, pointer]);
        true
    }

    /// The offset of this many bytes of each lane's output that nothing else writes, if there is room.
    pub(super) fn claim_output(&mut self, bytes: u32) -> Option<u32> {
        if !self.own_interface().is_entry || self.output_used + bytes > OUTPUT_BYTES {
            return None;
        }
        self.output_used += bytes;
        Some(self.output_used - bytes)
    }

    /// Adds a value to the checksum in the output.
    pub(super) fn add_to_output(&mut self, output: Value, value: Value) {
        let old = self.emit(Operation::Load(DWORD), Type::S32, &[output]);
        let new = self.binary(G_ADD, old, value);
        self.emit_many(Operation::Store(DWORD), &[], &[new, output]);
    }

    /// An array whose window is at its start or its end. A large one pushes the rest of the frame to an offset limit.
    pub(super) fn new_array(&mut self) {
        if self.routine.arrays.len() >= MAX_ARRAYS {
            return self.array_access();
        }
        let has_large = self.routine.arrays.iter().any(|array| array.bytes > 1024);
        let bytes =
            if !has_large && self.choices.one_in(3) { self.choices.padding().max(WINDOW_BYTES) } else { WINDOW_BYTES };
        let start = self.add_array(bytes);
        let offset = self.choices.pick(&[0, bytes - WINDOW_BYTES]);
        let pointer = self.offset_by(start, offset);
        let end = self.routine.arrays.iter().fold(0_u32, |end, array| end.next_multiple_of(array.align) + array.bytes);
        self.frame_offsets.push((pointer, end - bytes + offset));
        self.open_window(pointer);
    }

    /// The address of a new object.
    pub(super) fn add_array(&mut self, bytes: u32) -> Value {
        let align = self.choices.weighted(&[(6, 4), (2, 16), (1, 64)]);
        self.routine.arrays.push(Array { bytes, align });
        self.emit(Operation::ArrayAddress(ArrayId(self.routine.arrays.len() - 1)), PRIVATE, &[])
    }

    pub(super) fn dynamic_array(&mut self) {
        /// Earlier releases of LLVM take only a constant size.
        const FIRST_WITH_VARIABLE_SIZE: u32 = 20;
        if self.loop_depth > 0 {
            return self.array_access();
        }
        let mut bytes = self.constant(Type::S32, abi::STACK_ALIGNMENT.into());
        if self.config.release >= FIRST_WITH_VARIABLE_SIZE && self.choices.flip() {
            let word = self.operand(Type::S32, Spread::Uniform);
            let extra = self.with_constant(G_AND, word, 0x30);
            bytes = self.binary(G_ADD, bytes, extra);
        }
        let align = self.choices.pick(&[4, 4, 16, 64]);
        let pointer = self.emit(Operation::Allocate { align }, PRIVATE, &[bytes]);
        self.open_window(pointer);
        self.array_access();
        // What comes next takes its own room from the stack, and must not get this.
        match self.choices.within(0..=3) {
            1 => self.dynamic_array(),
            2 | 3 => self.call(),
            _ => {}
        }
    }

    pub(super) fn open_window(&mut self, pointer: Value) {
        let access = Access { align: 4, is_volatile: true };
        if self.choices.flip() {
            let contents = self.operand(Type::vector(WINDOW_DWORDS as u16, 32), Spread::Any);
            self.emit_many(Operation::Store(access), &[], &[contents, pointer]);
        } else {
            for index in 0..WINDOW_DWORDS {
                let (word, element) = (self.operand(Type::S32, Spread::Any), self.offset_by(pointer, 4 * index));
                self.emit_many(Operation::Store(access), &[], &[word, element]);
            }
        }
        self.windows.push(Window(pointer));
    }

    pub(super) fn window(&mut self) -> Window {
        if self.windows.is_empty() {
            // A window of an inner region is gone, but its array can be filled again.
            if self.routine.arrays.len() >= MAX_ARRAYS {
                let pointer = self.emit(Operation::ArrayAddress(ArrayId(0)), PRIVATE, &[]);
                self.open_window(pointer);
            } else {
                self.new_array();
            }
        }
        self.choices.pick(&self.windows)
    }

    pub(super) fn array_access(&mut self) {
        let Window(start) = if self.choices.flip() {
            self.windows.last().copied().unwrap_or_else(|| self.window())
        } else {
            self.window()
        };
        let ty = self.integer_type();
        let index = self.index_below(WINDOW_BYTES / ty.bytes());
        let pointer = self.indexed(start, index, ty.bytes());
        let access = Access { align: ty.bytes().min(4), is_volatile: !self.choices.one_in(4) };
        if self.choices.one_in(3) {
            let value = self.operand(ty, Spread::Any);
            self.emit_many(Operation::Store(access), &[], &[value, pointer]);
        } else {
            let value = self.emit(Operation::Load(access), ty, &[pointer]);
            self.offer(value);
        }
    }

    pub(super) fn read_window(&mut self, Window(pointer): Window) -> Value {
        self.emit(
            Operation::Load(Access { align: 4, is_volatile: true }),
            Type::vector(WINDOW_DWORDS as u16, 32),
            &[pointer],
        )
    }
}
