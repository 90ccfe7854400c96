//! The optional work around each row of instructions: markers, counts, register counts, timing and tracing.

use lanefuzz_isa::Reg;

use super::{Active, Run};
use crate::counts::Coverage;
use crate::outcome::{Checked, Position};
use crate::program::{Footprint, scalars};

impl Run<'_> {
    /// Observes the start of a row, and cuts it short where something is to be observed or the step limit falls.
    pub(super) fn before(&mut self, active: &mut Active<'_>, first: Position, mut last: Position) -> Checked<Position> {
        last = last.min(Position(
            first.0.saturating_add((self.deadline - self.records.clock - 1).min(u32::MAX.into()) as u32),
        ));
        if self.records.is_marked.get(first.index()) == Some(&true) {
            self.visit_markers(active, first)?;
        }
        if self.setting.allocation.is_some() || self.options.timing || self.options.trace {
            last = first;
            self.inspect(active, first)?;
        }
        if let Some(marks) = self.records.is_marked.get(first.index() + 1..=last.index()) {
            last = marks
                .iter()
                .position(|&is_marked| is_marked)
                .map_or(last, |distance| Position(first.0 + distance as u32));
        }
        if self.options.counts {
            let coverage = Coverage::of(active.wave);
            for position in first.up_to(last.next()) {
                self.records.counts.record(self.code[position].offset, coverage);
                if self.code[position].footprint.scalar_writes & scalars(Reg::EXEC) != 0 {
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
                    active
                        .thread
                        .interlocks
                        .state(&self.records.transitions)
                        .waits
                        .check(&Footprint::of_register(reg, is_write), self.code)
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
