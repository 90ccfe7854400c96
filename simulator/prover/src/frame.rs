//! Where the target has put the source's stack objects, and what room that leaves for its slots.

use crate::cell::{Cell, Home};
use crate::term::{Head, Terms, Value};
use crate::{Fact, Lead, Setting, Span};
use lanefuzz_isa::abi::{FRAME_POINTER, STACK_ALIGNMENT, STACK_POINTER};
use lanefuzz_isa::{Op, Reg, ScratchMode};
use lanefuzz_mir::{self as mir, Function, Instr, InstrFlags, ObjectKind, Opcode, Operand, StackObject};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

pub(crate) struct Frame {
    /// What the stack pointer counts for each byte of a lane.
    pub(crate) scale: u32,
    /// The bottom of the frame, and that of its objects, which is higher if it is realigned.
    bottom: Value,
    base: Value,
    /// The most bytes between the two.
    slack: u32,
    /// The address of each of the program's objects that is not fixed, by its id. Any other object is a spill slot.
    objects: FxHashMap<u32, Value>,
    /// The offsets that those take, in order, and the end of the arguments.
    taken: Vec<Range<u32>>,
    arguments_end: u32,
    /// The bytes above the base that slots may take.
    size: u32,
    /// What the prologue adds to the stack pointer, in bytes for each lane.
    growth: Option<u32>,
    has_frame_pointer: bool,
}

/// Whether the function has the stack to itself, from offset zero. Some compilers give a chain function that, and others
/// hand it a stack pointer.
fn starts_stack(target: &Function) -> bool {
    let pointer = stack_pointer(target);
    let first = target.instrs().find(|instr| instr.regs().any(|operand| operand.reg == pointer));
    let is_handed = first.is_some_and(|instr| instr.reads().any(|operand| operand.reg == pointer));
    target.is_kernel() || target.signature.convention.is_chain() && !is_handed
}

pub(crate) fn stack_pointer(function: &Function) -> mir::Reg {
    or_usual(function.info.stack_pointer, STACK_POINTER, function)
}

pub(crate) fn frame_pointer(function: &Function) -> mir::Reg {
    or_usual(function.info.frame_pointer, FRAME_POINTER, function)
}

/// A function that states no register has a placeholder, or the usual one.
fn or_usual(stated: mir::Reg, usual: Reg, function: &Function) -> mir::Reg {
    let is_used = || function.instrs().flat_map(Instr::regs).any(|operand| operand.reg == stated);
    if stated.as_physical().is_some() || is_used() { stated } else { usual.into() }
}

impl Frame {
    /// Fails with the fault, if the objects overlap or are not aligned.
    pub(crate) fn new(
        source: &Function,
        target: &Function,
        setting: &Setting,
        terms: &mut Terms,
    ) -> Result<Frame, Box<Lead>> {
        let is_lowered = setting.span == Span::AcrossFrame;
        let bottom = if starts_stack(target) { Value::ZERO } else { Value::STACK };
        let mut frame = Frame {
            scale: if setting.scratch == ScratchMode::Mubuf { setting.target.wave.lanes() } else { 1 },
            bottom,
            base: bottom,
            slack: 0,
            objects: FxHashMap::default(),
            taken: Vec::new(),
            arguments_end: source
                .frame
                .objects
                .iter()
                .filter(|object| object.fixed)
                .map(end)
                .fold(setting.reserved, u32::max),
            size: 0,
            growth: None,
            has_frame_pointer: false,
        };
        if !is_lowered {
            frame.objects =
                program_objects(source).map(|object| (object.id, terms.make(Head::Object(object.id), &[]))).collect();
            return Ok(frame);
        }

        frame.read_prologue(target, terms);
        if let Head::Aligned { align, add } = terms[frame.base].head
            && add + terms.stack_alignment < align
        {
            return Err(Lead::of_frame(
                Fact::FrameReserved,
                "the realigned frame may start below the stack pointer".into(),
            ));
        }
        frame.place_objects(source, target, terms)?;
        frame.size = target.frame.objects.iter().map(end).fold(target.frame.size, u32::max);

        // A callee, or a dynamic alloca, takes the stack from the pointer up.
        let is_dynamic = source.frame.objects.iter().any(|object| object.kind == ObjectKind::VariableSized);
        if is_dynamic || source.instrs().any(|instr| instr.opcode.is_call()) {
            frame.end_at_stack_pointer(target, terms)?;
        }
        Ok(frame)
    }

    /// Leaves the frame only what lies below the stack pointer, and fails if that is too little.
    fn end_at_stack_pointer(&mut self, target: &Function, terms: &Terms) -> Result<(), Box<Lead>> {
        let growth = self.growth.unwrap_or(0);
        let align = target.frame.objects.iter().map(|object| object.align).fold(STACK_ALIGNMENT, u32::max);
        let top = self.size.checked_next_multiple_of(align).unwrap_or(u32::MAX).saturating_add(self.slack);
        self.size = self.size.min(growth.saturating_sub(self.slack));
        let holds_frame = growth >= self.slack && self.taken.last().is_none_or(|last| last.end <= self.size);
        // A kernel has no stack pointer until it sets one, and its descriptor leaves room for its callees above its frame.
        let fits_kernel = !target.is_kernel() || self.growth.is_some() && (self.arguments_end..=top).contains(&growth);
        if holds_frame && fits_kernel && growth.is_multiple_of(terms.stack_alignment) {
            return Ok(());
        }
        let what =
            format!("the stack pointer goes up by {growth} bytes, which is not aligned or does not hold the frame");
        Err(Lead::of_frame(Fact::FrameReserved, what))
    }

    /// These are only guesses at what the source's pointers and frame indexes stand for. A wrong one fails the proof.
    fn read_prologue(&mut self, target: &Function, terms: &mut Terms) {
        let [stack_pointer, frame_pointer] = [stack_pointer(target), frame_pointer(target)];
        let is_entry = self.bottom == Value::ZERO;
        let mut last_sum = 0;
        // Such an entry point may move its frame up, and set its stack pointer twice.
        let leaves_room = target.reserved_for_vgprs() > 0;
        for instr in target.instrs().filter(|instr| is_entry || instr.flags.contains(InstrFlags::FRAME_SETUP)) {
            let Some(result) = instr.defs().next().map(|def| def.reg) else { continue };
            self.has_frame_pointer |= result == frame_pointer && !is_entry;
            let Some(number) = instr.explicit().iter().rev().find_map(Operand::as_imm).map(|number| number as u32)
            else {
                continue;
            };
            let is_move = instr.opcode.op() == Some(Op::S_MOV_B32);
            match instr.opcode.op() {
                Some(Op::S_MOV_B32) if leaves_room && result == frame_pointer => {
                    self.base = terms.constant(number);
                    self.slack = number;
                }
                Some(Op::S_MOV_B32 | Op::S_ADD_I32 | Op::S_ADD_U32)
                    if result == stack_pointer && (self.growth.is_none() || leaves_room && is_move) =>
                {
                    self.growth = number.is_multiple_of(self.scale).then_some(number / self.scale);
                }
                Some(Op::S_ADD_I32 | Op::S_ADD_U32) => last_sum = number,
                Some(Op::S_AND_B32) if !is_entry => {
                    let scaled = terms.multiply(Value::STACK, self.scale).expect("the stack pointer is fixed");
                    let sum = terms.add_constant(scaled, last_sum);
                    let aligned = terms
                        .align_down(sum, number)
                        .and_then(|aligned| terms.shift_right(aligned, self.scale.ilog2()));
                    self.base = aligned.unwrap_or(self.base);
                    self.slack = match terms[self.base].head {
                        Head::Aligned { add, .. } => add,
                        _ => terms.linear(self.base).offset,
                    };
                }
                _ => {}
            }
        }
    }

    fn place_objects(&mut self, source: &Function, target: &Function, terms: &mut Terms) -> Result<(), Box<Lead>> {
        let placed: FxHashMap<u32, &StackObject> =
            target.frame.objects.iter().filter(|object| !object.fixed).map(|object| (object.id, object)).collect();
        let base_align = match terms[self.base].head {
            Head::Aligned { align, .. } => align,
            _ if self.bottom == Value::ZERO || source.signature.attribute("no-realign-stack").is_some() => 1 << 31,
            _ => terms.stack_alignment,
        };
        let mut taken = Vec::new();
        for object in program_objects(source) {
            let Some(placed) = placed.get(&object.id) else { continue };
            let offset = placed.offset as u32;
            self.objects.insert(object.id, terms.add_constant(self.base, offset));
            if object.size == 0 {
                continue;
            }
            if object.align > base_align
                || !offset.wrapping_add(terms.linear(self.base).offset).is_multiple_of(object.align.max(1))
            {
                let what = format!("%stack.{} is not aligned to {}", object.id, object.align);
                return Err(Lead::of_frame(Fact::ObjectAligned, what));
            }
            taken.push((offset..offset.saturating_add(object.size), object.id));
        }

        taken.sort_by_key(|(range, _)| range.start);
        if let Some(pair) = taken.windows(2).find(|pair| pair[0].0.end > pair[1].0.start) {
            let what = format!("%stack.{} overlaps %stack.{} in the frame", pair[0].1, pair[1].1);
            return Err(Lead::of_frame(Fact::ObjectsApart, what));
        }
        if let Some((_, id)) =
            taken.first().filter(|(first, _)| first.start + self.least_slack(terms) < self.arguments_end)
        {
            let what = format!("%stack.{id} overlaps the arguments on the stack");
            return Err(Lead::of_frame(Fact::ObjectsApart, what));
        }
        self.taken = taken.into_iter().map(|(range, _)| range).collect();
        Ok(())
    }

    /// The fewest bytes between the bottom and the base.
    fn least_slack(&self, terms: &Terms) -> u32 {
        match terms[self.base].head {
            Head::Aligned { align, add } => (add + terms.stack_alignment).saturating_sub(align),
            _ => self.slack,
        }
    }

    /// The address of an object of the program's, or `None` for a spill slot.
    pub(crate) fn address(&self, object: &StackObject, terms: &mut Terms) -> Option<Value> {
        if object.fixed {
            return Some(terms.add_constant(self.bottom, object.offset as u32));
        }
        self.objects.get(&object.id).copied()
    }

    /// Whether these bytes are at a fixed place in the frame, or among the arguments.
    pub(crate) fn holds(&self, address: Value, bytes: u32, terms: &Terms) -> bool {
        let [address, base] = [address, self.base].map(|value| terms.linear(value));
        let ends_by = |start: u32, end: u32| start.checked_add(bytes).is_some_and(|last| last <= end);
        let is_in_frame = address.base == base.base && ends_by(address.offset.wrapping_sub(base.offset), self.size);
        let is_argument = address.base == self.bottom && ends_by(address.offset, self.arguments_end);
        address.is_fixed() && address.scale <= 1 && (is_in_frame || is_argument)
    }

    /// The dword of the frame in which these bytes lie, if only the target has it, and their offset in that.
    pub(crate) fn slot(&self, address: Value, bytes: u32, terms: &Terms) -> Option<(Cell, u32)> {
        let address = Some(terms.linear(address)).filter(|address| address.is_fixed() && address.scale <= 1)?;
        let start = Some(address.offset).filter(|start| start.is_multiple_of(bytes) && *start < 1 << 30)?;
        let cell = |area| (Cell::new(Home::Stack, start / 4, area), start % 4);

        let least_slack = self.least_slack(terms);
        if address.base == self.bottom && start + bytes <= least_slack {
            return (start >= self.arguments_end).then(|| cell(1));
        }
        let base = terms.linear(self.base);
        if address.base != base.base {
            return None;
        }
        let offset = start.checked_sub(base.offset)?;
        let next = self.taken.partition_point(|range| range.end <= offset);
        let is_free = self.taken.get(next).is_none_or(|range| range.start >= offset + bytes);
        (is_free && offset + least_slack >= self.arguments_end && offset + bytes <= self.size).then(|| cell(0))
    }

    /// The stack pointer on entry, and in the body. A kernel has none until its prologue sets one.
    pub(crate) fn stack_pointers(&self, terms: &mut Terms) -> [Option<Value>; 2] {
        let mut scaled = |growth: u32| {
            let top = terms.add_constant(self.bottom, growth);
            terms.multiply(top, self.scale)
        };
        let incoming = if self.bottom == Value::ZERO { None } else { scaled(0) };
        [incoming, self.growth.map_or(incoming, scaled)]
    }

    /// The frame pointer in the body, if the prologue sets one.
    pub(crate) fn frame_pointer(&self, terms: &mut Terms) -> Option<Value> {
        if !self.has_frame_pointer {
            return None;
        }
        terms.multiply(self.base, self.scale)
    }
}

fn end(object: &StackObject) -> u32 {
    (object.offset.max(0) as u32).saturating_add(object.size)
}

/// All that are not fixed, but for those that only spill pseudos name.
fn program_objects(function: &Function) -> impl Iterator<Item = &StackObject> {
    let named = |by_spill: bool| -> FxHashSet<_> {
        let instrs = function
            .instrs()
            .filter(|instr| matches!(instr.opcode, Opcode::Spill(_)) == by_spill && !instr.opcode.is_debug());
        instrs.flat_map(|instr| &instr.operands).filter_map(Operand::as_frame).collect()
    };
    let (spilled_to, addressed) = (named(true), named(false));
    let is_slot = move |index, object: &StackObject| {
        let is_for_spills =
            spilled_to.contains(&index) || matches!(object.kind, ObjectKind::SpillSlot | ObjectKind::SgprSpillSlot);
        is_for_spills && !addressed.contains(&index)
    };
    function
        .frame
        .iter()
        .filter(move |&(index, object)| !object.fixed && !is_slot(index, object))
        .map(|(_, object)| object)
}
