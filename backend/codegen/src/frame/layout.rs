//! Gives each stack object its offset.
//!
//! The stack grows upward. From the incoming stack pointer, a frame holds the stack arguments, emergency slots, what
//! the prologue saves, and then the locals. In a realigned frame the locals start at the next aligned address, and
//! have emergency slots of their own, because the prologue and the body then reach the frame through different
//! registers.

use crate::query;
use lanefuzz_isa::abi;
use lanefuzz_mir::{FrameIndex, Function};
use std::ops::Range;

/// One for each source of an instruction that can be a frame index, and one for a spill while those are borrowed.
pub(super) const EMERGENCY_SLOTS: u32 = 4;

/// What an offset is counted from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Area {
    /// The incoming stack pointer.
    Incoming,
    /// The realigned frame pointer.
    Realigned,
}

/// Where a function's stack objects are. Offsets and sizes count the bytes of one lane.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FrameLayout {
    places: Vec<Option<(Area, i32)>>,
    /// The size of all that comes before the realigned part.
    pub(super) incoming_size: u32,
    pub(super) realignment: Option<u32>,
    /// The offset of the emergency slots in the incoming area.
    pub(super) emergency: i32,
    size: u32,
    is_dynamic: bool,
}

impl FrameLayout {
    /// The private address of `object` in a call that starts with its stack pointer at this private address, which
    /// for a kernel is 0. A spill slot that lives in registers has none, and neither has a dynamic alloca.
    ///
    /// The input's objects keep their indexes.
    pub fn address(&self, object: FrameIndex, stack_pointer: u32) -> Option<u32> {
        let (area, offset) = self.place(object)?;
        let base = match (area, self.realignment) {
            (Area::Realigned, Some(align)) => stack_pointer.wrapping_add(self.incoming_size + align - 1) & !(align - 1),
            _ => stack_pointer,
        };
        Some(base.wrapping_add_signed(offset))
    }

    /// How far the frame reaches above the incoming stack pointer, at most, without its dynamic allocas.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// Whether the function moves the stack pointer by amounts that are not known beforehand.
    pub(crate) fn is_dynamic(&self) -> bool {
        self.is_dynamic
    }

    /// Just enough of the layout to give the addresses of `objects`, so that layouts which agree on those are equal.
    pub fn restricted_to(&self, objects: &[FrameIndex]) -> FrameLayout {
        let count = objects.iter().map(|object| object.0 + 1).max().unwrap_or(0);
        let place = |object| self.place(object).filter(|_| objects.contains(&object));
        FrameLayout {
            places: (0..count).map(FrameIndex).map(place).collect(),
            incoming_size: self.realignment.map_or(0, |_| self.incoming_size.next_multiple_of(abi::STACK_ALIGNMENT)),
            realignment: self.realignment,
            ..FrameLayout::default()
        }
    }

    pub(super) fn place(&self, object: FrameIndex) -> Option<(Area, i32)> {
        *self.places.get(object.0 as usize)?
    }

    /// The layout that a function whose frame is lowered already says it has.
    pub(crate) fn of_lowered(function: &Function) -> FrameLayout {
        let places = function.frame.objects.iter().map(|object| Some((Area::Incoming, object.offset))).collect();
        FrameLayout {
            places,
            size: function.frame.size,
            is_dynamic: query::has_dynamic_allocas(function),
            ..FrameLayout::default()
        }
    }

    /// Places the objects that are `in_memory`. Those in `saves` are the prologue's. `None` if they are too large.
    pub(super) fn new(
        function: &Function,
        in_memory: &[bool],
        saves: Range<usize>,
        realignment: Option<u32>,
    ) -> Option<FrameLayout> {
        let objects = &function.frame.objects;
        let mut layout = FrameLayout { places: vec![None; objects.len()], realignment, ..FrameLayout::default() };
        layout.is_dynamic = query::has_dynamic_allocas(function);
        let declared = function.info.properties.scalar("bytesInStackArgArea").and_then(|bytes| bytes.parse().ok());
        // LLVM asks the hardware whether the queue needs this room. Always leaving it keeps an entry point's addresses constant.
        let reserved = function.reserved_for_vgprs();
        let mut end: u64 = declared.unwrap_or(0).max(reserved).into();
        for (place, object) in layout.places.iter_mut().zip(objects).filter(|(_, object)| object.fixed) {
            *place = Some((Area::Incoming, object.offset));
            end = end.max(u64::from(object.offset.max(0) as u32) + u64::from(object.size));
        }
        let keeps_room_below_callees = reserved > 0 && query::has_calls(function);
        if !in_memory.contains(&true) && realignment.is_none() && !keeps_room_below_callees {
            return Some(layout);
        }
        let reserve = |end: &mut u64, size: u32, align: u32| {
            let offset = end.next_multiple_of(align.max(1).into());
            *end = offset + u64::from(size);
            offset as i32
        };
        layout.emergency = reserve(&mut end, 4 * EMERGENCY_SLOTS, 4);
        let placed = |&index: &usize| in_memory[index] && !objects[index].fixed;
        for index in saves.clone().filter(placed) {
            layout.places[index] = Some((Area::Incoming, reserve(&mut end, objects[index].size, objects[index].align)));
        }
        let mut area = Area::Incoming;
        if realignment.is_some() {
            (area, layout.incoming_size, end) =
                (Area::Realigned, u32::try_from(end).ok()?, (4 * EMERGENCY_SLOTS).into());
        }
        for index in (0..saves.start).chain(saves.end..objects.len()).filter(placed) {
            layout.places[index] = Some((area, reserve(&mut end, objects[index].size, objects[index].align)));
        }
        let size = (end + u64::from(layout.incoming_size) + u64::from(realignment.unwrap_or(0)))
            .next_multiple_of(abi::STACK_ALIGNMENT.into());
        // With MUBUF the stack pointer counts up to 64 for each byte.
        layout.size = u32::try_from(size).ok().filter(|&size| size < 1 << 25)?;
        Some(layout)
    }
}
