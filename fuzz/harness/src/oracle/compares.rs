//! Watches the compare instructions of compiled code: which ways each has gone, and on what values.

use super::MachineTracer;
use lanefuzz_isa::{Inst, Reg, Src};
use lanefuzz_wave::{Wave, lanes_of};
use std::collections::BTreeMap;

/// The outcomes that one compare has had. A branch on one that held in every lane, or in none, leaves an empty EXEC.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcomes {
    held_in_all: bool,
    held_in_none: bool,
    held_in_some: bool,
}

impl Outcomes {
    pub(super) fn went_both_ways(self) -> bool {
        self.held_in_some || self.is_complete()
    }

    pub(super) fn is_complete(self) -> bool {
        self.held_in_all && self.held_in_none
    }

    fn count(self) -> usize {
        usize::from(self.held_in_all) + usize::from(self.held_in_none) + usize::from(self.held_in_some)
    }
}

/// The two operands of a compare in one lane, a pair for each of their dwords.
pub(super) type Operands = Vec<[u32; 2]>;

/// All are known by their addresses.
#[derive(Default)]
pub(super) struct CompareLog {
    pub(super) outcomes: BTreeMap<u64, Outcomes>,
    /// Of the first execution in the current run.
    pub(super) operands: BTreeMap<u64, Operands>,
    /// EXEC before the instruction that is being reported, which may have changed it.
    exec: Option<u64>,
}

impl CompareLog {
    pub(super) fn start_run(&mut self) {
        self.operands.clear();
        self.exec = None;
    }

    /// How many outcomes have been seen, over all compares.
    pub(super) fn progress(&self) -> usize {
        self.outcomes.values().map(|outcomes| outcomes.count()).sum()
    }
}

impl MachineTracer for CompareLog {
    fn switch_wave(&mut self, _: u32) {
        self.exec = None;
    }

    fn step(&mut self, address: u64, inst: &Inst, wave: &Wave, _: usize) {
        let active = self.exec.replace(wave.exec().bits).unwrap_or(wave.exec().bits);
        let name = inst.op().name();
        let (lanes, held) = if name.starts_with("S_CMP") || name.starts_with("S_BITCMP") {
            (1, wave.scalar(Reg::SCC).bits.into())
        } else if name.starts_with("V_CMPX") {
            (active, wave.exec().bits)
        } else if let (true, Some(mask)) = (name.starts_with("V_CMP"), inst.dst) {
            (active, wave.wide(mask).bits)
        } else {
            return;
        };
        let Some(first_lane) = lanes_of(lanes).next() else { return };

        let outcomes = self.outcomes.entry(address).or_default();
        match held & lanes {
            0 => outcomes.held_in_none = true,
            held if held == lanes => outcomes.held_in_all = true,
            _ => outcomes.held_in_some = true,
        }
        if !outcomes.is_complete() {
            self.operands.entry(address).or_insert_with(|| operands(inst, wave, first_lane));
        }
    }

    fn write_from_outside(&mut self, _: &[Reg], _: usize) {}
}

fn operands(inst: &Inst, wave: &Wave, lane: usize) -> Operands {
    let sources = [inst.src[0], inst.src[1]];
    let dwords = sources.iter().filter_map(|source| source.reg()).map(Reg::dwords).max().unwrap_or(1);
    let dword = |source: Src, index: u32| match source {
        Src::Reg(reg) if index < reg.dwords() => wave.lane(reg.dword(index), lane).bits,
        Src::Reg(_) => 0,
        // `s_cmpk` has its constant in the instruction.
        _ => (source.constant().unwrap_or(inst.imm as u64) >> (32 * index)) as u32,
    };
    (0..dwords.min(2)).map(|index| sources.map(|source| dword(source, index))).collect()
}
