//! Where a compiler put the input's stack objects.

use crate::verdict::{Failure, Kind, PassRole};
use lanefuzz_codegen::FrameLayout;
use lanefuzz_mir::{FrameIndex, Function, ObjectKind, Pseudo, StackObject, Stage};

/// The objects of the input that survive one to one, and how to find them. Spill slots are ideal, and never among them.
#[derive(Clone, Default, PartialEq)]
pub(crate) enum Frame {
    #[default]
    Unknown,
    Builtin(Vec<FrameIndex>, FrameLayout),
    /// Offsets from the incoming stack pointer, once that is rounded up to the alignment.
    Llvm(Vec<(FrameIndex, u32)>, u32),
}

fn is_placed(object: &StackObject) -> bool {
    !object.fixed && object.kind == ObjectKind::Default && object.size > 0
}

/// Generic MIR is left out: its objects may be promoted or merged, and one run of it then serves every strategy.
pub(super) fn has_placed_objects(function: &Function) -> bool {
    function.frame.objects.iter().any(is_placed) && matches!(function.stage(), Stage::Selected | Stage::Allocated)
}

impl Frame {
    pub(super) fn of_builtin(input: &Function, layout: &FrameLayout) -> Frame {
        let objects = input.frame.iter().filter(|(_, object)| is_placed(object)).map(|(index, _)| index);
        let objects: Vec<FrameIndex> = objects.collect();
        let layout = layout.restricted_to(&objects);
        if has_placed_objects(input) { Frame::Builtin(objects, layout) } else { Frame::Unknown }
    }

    /// llc numbers the objects in the order in which it reads them, and prints those that are left.
    pub(super) fn of_llvm(input: &Function, lowered: &Function) -> Frame {
        Frame::by_number(input, lowered, 0..)
    }

    /// For two prints of one compilation, in which an object keeps its number.
    pub(crate) fn of_printed_pass(before: &Function, lowered: &Function) -> Frame {
        let ids = before.frame.objects.iter().filter(|object| !object.fixed).map(|object| object.id);
        Frame::by_number(before, lowered, ids)
    }

    /// `ids` are the numbers in `lowered` of the objects of `input` that are not fixed.
    fn by_number(input: &Function, lowered: &Function, ids: impl Iterator<Item = u32>) -> Frame {
        let objects =
            input.frame.iter().filter(|(_, object)| !object.fixed).zip(ids).filter_map(|((index, object), id)| {
                let placed = lowered
                    .frame
                    .objects
                    .iter()
                    .find(|placed| !placed.fixed && placed.id == id && placed.size == object.size)?;
                is_placed(object).then_some((index, placed.offset as u32))
            });
        let align =
            lowered.frame.properties.scalar("maxAlignment").and_then(|align| align.parse().ok()).unwrap_or(1u32);
        if has_placed_objects(input) { Frame::Llvm(objects.collect(), align.max(1)) } else { Frame::Unknown }
    }

    /// The address of each object in a call with this incoming stack pointer.
    pub(crate) fn addresses(&self, stack_pointer: u32) -> Vec<(FrameIndex, u32)> {
        match self {
            Frame::Unknown => Vec::new(),
            Frame::Builtin(objects, layout) => {
                objects.iter().filter_map(|&index| Some((index, layout.address(index, stack_pointer)?))).collect()
            }
            Frame::Llvm(offsets, align) => offsets
                .iter()
                .map(|&(index, offset)| (index, stack_pointer.next_multiple_of(*align).wrapping_add(offset)))
                .collect(),
        }
    }

    /// A misaligned object, or two that overlap though nothing limits their lifetimes.
    pub(crate) fn fault(&self, input: &Function) -> Option<Failure> {
        let mut objects = self.addresses(if input.is_kernel() { 0 } else { 0x2010 });
        objects.sort_by_key(|&(_, address)| address);
        let name = |index: FrameIndex| format!("%stack.{}", input.frame[index].id);
        let may_ignore_alignment = input.signature.attribute("no-realign-stack").is_some();
        let misaligned = objects
            .iter()
            .find(|&&(index, address)| !may_ignore_alignment && !address.is_multiple_of(input.frame[index].align));
        let may_share = || input.instrs().any(|instr| instr.opcode == Pseudo::LIFETIME_START.into());
        let overlap =
            || objects.windows(2).find(|pair| pair[1].1 - pair[0].1 < input.frame[pair[0].0].size && !may_share());
        let message = misaligned
            .map(|&(index, address)| {
                format!("{} is at {address:#x}, which is not aligned to {}", name(index), input.frame[index].align)
            })
            .or_else(|| {
                overlap().map(|pair| format!("{} overlaps {} in the frame", name(pair[0].0), name(pair[1].0)))
            })?;
        Some(Failure {
            check: Some("layout".into()),
            pass: Some(PassRole::FrameLowering.name().into()),
            ..Failure::new(Kind::Check, message)
        })
    }
}
