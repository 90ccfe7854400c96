//! Finds the spills and reloads in a code object.

use super::Build;
use lanefuzz_isa::{AccessKind, Inst, Op, Space};
use rustc_hash::FxHashMap;

/// An instruction that puts a spilled or saved register away, or gets it back.
#[derive(Clone, Copy)]
pub(crate) struct SpillSite {
    pub(crate) address: u64,
    pub(crate) is_reload: bool,
}

/// What LLVM says beside such an instruction. It says nothing beside those that move an SGPR to or from a lane.
const REMARKS: [&str; 3] = ["Folded Spill", "Folded Reload", "Reload Reuse"];

/// The sites in `build`. `assembly` is asked for only if some instruction may be either a spill or the program's own.
pub(super) fn find(build: &Build, assembly: impl FnOnce() -> Option<String>) -> Vec<SpillSite> {
    let program = &build.program;
    let mut functions: Vec<_> = build.functions.iter().filter_map(|facts| program.symbol(&facts.name)).collect();
    functions.sort_by_key(|function| function.address);
    let code = functions.into_iter().flat_map(|function| program.instructions(function, build.target.wave));

    let mut sites = Vec::new();
    let mut doubtful = Vec::new();
    for (address, inst) in code {
        match inst.op() {
            Op::V_WRITELANE_B32 | Op::V_READLANE_B32 if inst.src[1].constant().is_some() => {
                sites.push(SpillSite { address, is_reload: inst.op() == Op::V_READLANE_B32 });
            }
            _ if may_be_spill(&inst) => doubtful.push((address, inst)),
            _ => {}
        }
    }

    let assembly = if doubtful.is_empty() { None } else { assembly() };
    let mut remarks = assembly.as_deref().map(remarks).unwrap_or_default();
    for (address, inst) in doubtful {
        let text = inst.display(build.target).to_string();
        let remark = remarks.get_mut(mnemonic(&text)).and_then(Vec::pop);
        // With no word from the compiler, an access to scratch that is the same in every lane counts.
        let is_in_frame = inst.opcode.access().is_some() && inst.address().is_none();
        if remark.unwrap_or(is_in_frame) {
            let is_load = inst.opcode.access().is_some_and(|access| access.kind == AccessKind::Load);
            sites.push(SpillSite { address, is_reload: is_load || text.contains("_read") });
        }
    }
    sites
}

fn may_be_spill(inst: &Inst) -> bool {
    may_reach_scratch(inst) || inst.op().name().starts_with("V_ACCVGPR")
}

pub(super) fn may_reach_scratch(inst: &Inst) -> bool {
    inst.opcode.access().is_some_and(|access| [Space::Scratch, Space::Buffer].contains(&access.space))
}

/// For each mnemonic, whether each of its uses is remarked on, from the last to the first. A listing with no comments
/// is ours, and tells nothing.
fn remarks(assembly: &str) -> FxHashMap<&str, Vec<bool>> {
    let mut remarks = FxHashMap::<&str, Vec<bool>>::default();
    if !assembly.contains(';') {
        return remarks;
    }
    for line in assembly.lines().rev() {
        remarks.entry(mnemonic(line)).or_default().push(REMARKS.iter().any(|remark| line.contains(remark)));
    }
    remarks
}

fn mnemonic(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or_default()
}
