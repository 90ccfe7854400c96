//! The shapes of the spill and frame code in an object, for a compiler that does not say which paths it took.

use super::Build;
use super::spills::may_reach_scratch;
use lanefuzz_isa::{Inst, Op, Reg, abi};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

impl Build {
    /// A hash for each pair of neighbours in the functions whose names start with `prefix`, if both may be frame code. It
    /// has their operations and the special registers that each names, so that one piece of the compiler has a few.
    pub(crate) fn frame_shapes(&self, prefix: &str) -> Vec<u64> {
        let functions = self.functions.iter().filter(|facts| facts.name.starts_with(prefix));
        let mut shapes = Vec::new();
        for symbol in functions.filter_map(|facts| self.program.symbol(&facts.name)) {
            let code = self.program.instructions(symbol, self.target.wave);
            let outlines: Vec<_> = code.map(|(_, inst)| self.outline(&inst)).collect();
            let pairs = outlines.windows(2).filter_map(|pair| pair[0].zip(pair[1]));
            shapes.extend(pairs.map(|pair| FxBuildHasher.hash_one((self.scratch, pair))));
        }
        shapes.sort_unstable();
        shapes.dedup();
        shapes
    }

    /// The mnemonic, and whether it reads and writes a frame register. `None` is for what is surely no frame code.
    fn outline(&self, inst: &Inst) -> Option<(&'static str, bool, bool)> {
        let is_frame_register = |reg: Reg| [abi::STACK_POINTER, abi::FRAME_POINTER].contains(&reg);
        let reads = inst.reads(self.target.wave).any(is_frame_register);
        let writes = inst.writes(self.target.wave).any(is_frame_register);
        let moves_value = may_reach_scratch(inst)
            || matches!(inst.op(), Op::V_WRITELANE_B32 | Op::V_READLANE_B32)
            || inst.op().name().starts_with("V_ACCVGPR");
        let switches_lanes = inst.writes(self.target.wave).any(|reg| Reg::EXEC.overlaps(reg));
        (reads || writes || moves_value || switches_lanes).then(|| (inst.op().name(), reads, writes))
    }
}
