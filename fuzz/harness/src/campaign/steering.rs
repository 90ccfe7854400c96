//! Steers a timed campaign away from programs that would only meet a known bug again.
//!
//! Generating a program costs a hundredth of what llc takes for it, so a campaign can afford to pass over many. It
//! counts, for each trait of a program, how often programs with that trait were wasted on a frequent cause. A program is
//! then kept with a chance that falls with the rate of its worst trait, and never reaches zero.

use lanefuzz_generate::Config;
use lanefuzz_isa::ScratchMode;
use lanefuzz_mir::{Module, Opcode, Operand, Stage};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::BuildHasher;
use std::sync::{Mutex, PoisonError};

/// New bugs live next to known ones, so even the worst trait keeps this chance.
const LEAST_CHANCE: f64 = 0.08;
/// A trait starts as if this many programs with it had gone well, so that a few failures do not condemn it.
const BENEFIT_OF_DOUBT: f64 = 8.0;

/// An opcode in its setting. Most bugs need one instruction, and show at one stage or in one scratch mode.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Trait {
    stage: Stage,
    scratch: ScratchMode,
    opcode: Opcode,
    /// A hash of the name of the intrinsic, or of the idiom.
    intrinsic: u64,
    names_frame: bool,
}

pub(super) fn traits(module: &Module, config: &Config) -> FxHashSet<Trait> {
    let instrs = module.functions.iter().flat_map(|function| function.instrs().map(move |instr| (function, instr)));
    instrs
        .map(|(function, instr)| Trait {
            intrinsic: FxBuildHasher.hash_one(function.intrinsic(instr)),
            stage: config.stage,
            scratch: config.scratch,
            opcode: instr.opcode,
            names_frame: instr.operands.iter().any(|operand| matches!(operand, Operand::Frame(_))),
        })
        .collect()
}

#[derive(Clone, Copy, Default)]
struct Record {
    tried: u32,
    wasted: u32,
}

#[derive(Default)]
pub(super) struct Steering {
    records: Mutex<FxHashMap<Trait, Record>>,
}

impl Steering {
    /// The chance with which a program of these traits should be kept.
    pub(super) fn chance(&self, traits: &FxHashSet<Trait>) -> f64 {
        let records = self.records.lock().unwrap_or_else(PoisonError::into_inner);
        let rate = |record: &Record| f64::from(record.wasted) / (f64::from(record.tried) + BENEFIT_OF_DOUBT);
        let worst = traits.iter().filter_map(|key| records.get(key)).map(rate).fold(0.0, f64::max);
        // A failure costs several times what a clean program does.
        (1.0 - worst).powi(3).max(LEAST_CHANCE)
    }

    pub(super) fn learn(&self, traits: &FxHashSet<Trait>, is_wasted: bool) {
        let mut records = self.records.lock().unwrap_or_else(PoisonError::into_inner);
        for &key in traits {
            let record = records.entry(key).or_default();
            record.tried += 1;
            record.wasted += u32::from(is_wasted);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use lanefuzz_isa::Op;

    fn of(ops: &[Op]) -> FxHashSet<Trait> {
        let key = |&op: &Op| Trait {
            stage: Stage::Allocated,
            scratch: ScratchMode::Flat,
            opcode: op.into(),
            intrinsic: 0,
            names_frame: true,
        };
        ops.iter().map(key).collect()
    }

    #[test]
    fn only_the_trait_that_goes_with_a_known_bug_is_avoided() {
        let (guilty, innocent) = (of(&[Op::S_MOV_B32, Op::S_CSELECT_B32]), of(&[Op::S_MOV_B32]));
        let steering = Steering::default();
        assert_eq!(steering.chance(&guilty), 1.0);
        for round in 0..1000 {
            steering.learn(if round % 20 == 0 { &guilty } else { &innocent }, round % 20 == 0);
        }
        assert_eq!(steering.chance(&guilty), LEAST_CHANCE);
        assert!(steering.chance(&innocent) > 0.8);
    }
}
