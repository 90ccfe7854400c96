//! Drops the stores that no reload reads, and shares spill slots by colouring their live intervals.

use super::matrix::{Entry, Timeline};
use super::transfers::{Move, Slot, Transfers};
use crate::analysis::intervals::{Access, Accesses, Intervals, part_range};
use crate::analysis::numbering::Numbering;
use lanefuzz_isa::Reg;
use lanefuzz_mir::{Frame, FrameIndex, ObjectKind, StackObject};

/// Adds stack objects of `kind` to `frame`, and gives the one for each slot that is still used.
pub(super) fn color(
    transfers: &mut Transfers,
    numbering: &Numbering,
    frame: &mut Frame,
    kind: ObjectKind,
    share: bool,
) -> Vec<Option<FrameIndex>> {
    let parts = |reg: Reg, slot: Slot| part_range(slot.offset, reg.dwords());
    let mut accesses = Accesses::new(transfers.slot_dwords.len());
    for transfer in &transfers.list {
        match transfer.action {
            Move::Store(reg, slot) => {
                accesses.add(slot.number, Access::write(transfer.point.index(), parts(reg, slot)))
            }
            Move::Reload(reg, slot) => {
                accesses.add(slot.number, Access::read(transfer.point.index(), parts(reg, slot)))
            }
            Move::Copy { .. } | Move::Constant(..) => {}
        }
    }
    let intervals = Intervals::new(accesses, numbering);
    transfers.list.retain(|transfer| match transfer.action {
        Move::Store(reg, slot) => intervals.live_after(slot.number, transfer.point.index()) & parts(reg, slot) != 0,
        _ => true,
    });

    let mut slots: Vec<u32> = intervals.names().collect();
    slots.sort_by_key(|&slot| intervals.segments(slot)[0].start);
    let mut objects = vec![None; transfers.slot_dwords.len()];
    let mut colors: Vec<(FrameIndex, Timeline)> = Vec::new();
    for slot in slots {
        let (size, segments) = (4 * transfers.slot_dwords[slot as usize], intervals.segments(slot));
        let fits = |(object, timeline): &(FrameIndex, Timeline)| {
            frame[*object].size == size && segments.iter().all(|segment| timeline.is_free(segment.start, segment.end))
        };
        let color = share.then(|| colors.iter().position(fits)).flatten().unwrap_or_else(|| {
            colors.push((frame.add(StackObject::new(kind, size, 4)), Timeline::default()));
            colors.len() - 1
        });
        for segment in segments.iter().filter(|_| share) {
            colors[color].1.insert(Entry { start: segment.start, end: segment.end, holder: None });
        }
        objects[slot as usize] = Some(colors[color].0);
    }
    objects
}
