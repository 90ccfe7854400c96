//! The optional work around each instruction: markers, counts, register counts, timing and tracing.

use super::{Active, Run};
use crate::outcome::{Checked, Position};
use crate::program::Footprint;

impl Run<'_> {
    #[inline(always)]
    pub(super) fn before(&mut self, active: &mut Active<'_>, position: Position) -> Checked {
        if self.records.is_marked.get(position.index()) == Some(&true) {
            self.visit_markers(active, position)?;
        }
        if self.options.counts {
            self.records.counts.record(self.code[position].offset, active.wave);
        }
        if self.setting.allocation.is_some() || self.options.timing { self.inspect(active, position) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn after(&mut self, active: &mut Active<'_>, position: Position, next: Position) {
        active.thread.jumped = next != position.next() && self.code[position].is_jump();
        if self.options.trace || self.options.timing && next != position.next() {
            self.report(active, position, next);
        }
    }

    fn visit_markers(&mut self, active: &mut Active<'_>, position: Position) -> Checked {
        let (address, jumped) = (self.program.address(self.code, position), active.thread.jumped);
        let here = self
            .options
            .markers
            .iter()
            .enumerate()
            .filter(|(_, marker)| marker.address == address && !(marker.ends_block && jumped));
        for (index, marker) in here {
            for (registers, is_write) in [(&marker.reads, false), (&marker.writes, true)] {
                registers.iter().try_for_each(|&reg| {
                    active.thread.waits.check(&Footprint::of_register(reg, is_write), self.code)
                })?;
            }
            self.host.marker(index, active.wave);
        }
        Ok(())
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
