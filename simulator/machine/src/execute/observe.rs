//! The optional work around each row of instructions: markers, counts, register counts, timing and tracing.

use super::{Active, Run};
use crate::counts::Coverage;
use crate::options::Marker;
use crate::outcome::{Checked, Position, Stop};

impl Run<'_> {
    /// Observes the start of a row, and cuts it short where something is to be observed or the step limit falls.
    pub(super) fn before(&mut self, active: &mut Active<'_>, first: Position, mut last: Position) -> Checked<Position> {
        last = last.min(Position(
            first.0.saturating_add((self.deadline - self.records.clock - 1).min(u32::MAX.into()) as u32),
        ));
        // A function that the shader calls may start at the same address.
        if let Some((epilog, _)) =
            self.setting.epilog.filter(|&(epilog, depth)| first <= epilog && active.thread.calls.depth() == depth)
        {
            if first == epilog {
                return Err(Box::new(Stop::Epilog));
            }
            last = last.min(Position(epilog.0 - 1));
        }
        if !self.options.markers.is_empty() {
            last = self.visit_markers(active, first, last)?;
        }
        if self.setting.allocation.is_some() || self.options.timing || self.options.trace {
            last = first;
            self.inspect(active, first)?;
        }
        if self.options.counts {
            let coverage = Coverage::of(active.wave);
            for position in first.up_to(last.next()) {
                self.records.counts.record(self.code[position].offset, coverage);
                if self.code[position].writes_exec {
                    return Ok(position);
                }
            }
        }
        Ok(last)
    }

    #[inline(always)]
    pub(super) fn after(&mut self, active: &mut Active<'_>, position: Position, next: Position) {
        active.thread.jumped = next != position.next() && self.code[position].is_jump();
        if self.options.trace || self.options.timing && next != position.next() {
            self.report(active, position, next);
        }
    }

    /// Visits the markers at `first`, and gives the end of the row as the next marker cuts it.
    fn visit_markers(&mut self, active: &mut Active<'_>, first: Position, last: Position) -> Checked<Position> {
        let (program, code, markers) = (self.program, self.code, self.options.markers);
        let (address, jumped) = (program.address(code, first), active.thread.jumped);
        let here = markers.partition_point(|marker| marker.address < address);
        let next = here + markers[here..].iter().take_while(|marker| marker.address == address).count();
        for (index, marker) in (here..).zip(&markers[here..next]).filter(|(_, marker)| !(marker.ends_block && jumped)) {
            let waits = &mut active.thread.interlocks.state(&self.records.transitions).waits;
            waits.check_registers(&marker.reads, false, self.code)?;
            waits.check_registers(&marker.writes, true, self.code)?;
            self.host.marker(index, active.wave);
        }
        let cut = markers.get(next).filter(|marker| marker.address <= program.address(code, last));
        let is_before = |marker: &Marker, position: Position| program.address(code, position.next()) >= marker.address;
        Ok(cut.and_then(|marker| first.up_to(last).find(|&position| is_before(marker, position))).unwrap_or(last))
    }

    fn inspect(&mut self, active: &mut Active<'_>, position: Position) -> Checked {
        let footprint = &self.code[position].footprint;
        let exceeds = self.setting.allocation.filter(|allocation| !allocation.covers(self.code[position].extents));
        if exceeds.is_none() && !self.options.timing {
            return Ok(());
        }
        let Some(inst) = self.inst(position) else { return Ok(()) };
        if let Some(pipeline) = &mut active.thread.pipeline {
            pipeline.issue(&inst, footprint, self.code.target, &mut self.records.timing);
            self.records.timing.count_traffic(&inst, active.wave);
        }
        exceeds.map_or(Ok(()), |allocation| allocation.check(&inst))
    }

    fn report(&mut self, active: &mut Active<'_>, position: Position, next: Position) {
        let Some(inst) = self.inst(position) else { return };
        if let Some(pipeline) = active.thread.pipeline.as_mut().filter(|_| next != position.next()) {
            pipeline.jump(&inst, self.code.target.processor, &mut self.records.timing);
        }
        if self.options.trace {
            self.host.trace(self.program.address(self.code, position), &inst, active.wave);
        }
    }
}
