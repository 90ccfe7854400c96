//! Runs an instruction in other VGPR banks than those that it was decoded in.
//!
//! Only wrong or hand-written code comes here, so this is exact and slow. Cannot see: a missing wait or a hazard that
//! spans such an instruction, since those checks know each instruction by its predicted registers.

use lanefuzz_isa::{Reg, VgprBanks};
use lanefuzz_wave::Step;

use super::{Active, Run};
use crate::outcome::{Checked, Position, Stop};

impl Run<'_> {
    /// The wave's banks, if they are not those that its next instruction was decoded in.
    #[inline(always)]
    pub(super) fn unpredicted_banks(&self, active: &Active<'_>) -> Option<VgprBanks> {
        if !self.code.has_banks {
            return None;
        }
        let banks = VgprBanks::from_mode(active.wave.scalar(Reg::MODE).bits);
        (banks != self.code[active.thread.position].banks).then_some(banks)
    }

    /// Runs the instruction at `position`, as a row of its own.
    #[cold]
    pub(super) fn run_in_banks(
        &mut self,
        active: &mut Active<'_>,
        position: Position,
        banks: VgprBanks,
        is_checked: bool,
    ) -> Checked {
        let decoded = self.program.decode(self.code[position].offset, banks, self.code.target).ok();
        let Some((inst, _)) = decoded.filter(|&(inst, _)| Some(inst) != self.inst(position)) else {
            return self.run_row(active, position..position.next(), is_checked);
        };
        if let Some(allocation) = self.allocation {
            allocation.check(&inst)?;
        }

        let state = active.thread.interlocks.state(&self.records.transitions);
        state.waits.wait_for_all();
        state.hazards.outlast();
        if self.watches_lds {
            self.records.lds.count(active.thread.number(), &self.code[position].footprint.class);
        }

        self.records.clock += 1;
        let step = self.program.step(&inst, self.code.target).map_err(|_| Box::new(Stop::Unsupported))?;
        let executed = Step::execute_row(&[step], active.wave, &mut active.memories);
        executed.or_else(|interruption| self.continue_row(active, *interruption, position.next()))
    }
}
