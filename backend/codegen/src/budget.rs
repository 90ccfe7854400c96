//! Which registers a function may use: those within its budget, less those that have a fixed job.

use crate::query::{self, InstrExt};
use crate::registers::{callee_saved, convention, convention_of_mask, is_tracked, jump_registers, mask_of};
use crate::{Strategy, realign};
use lanefuzz_isa::{Feature, Processor, Reg, RegFile, RegSet, ScratchMode, Target, abi};
use lanefuzz_mir::{Function, Instr};
use std::sync::OnceLock;

/// What every kernel asks for under [`Feature::FixedSgprCount`].
pub(crate) const FIXED_SGPR_COUNT: u32 = 96;

#[derive(Clone, PartialEq)]
pub(crate) struct Registers {
    /// Those within the budget that have no fixed job.
    pub(crate) allocatable: RegSet,
    /// Those that the function must leave as it found them.
    pub(crate) callee_saved: RegSet,
    /// The scratch descriptor, with MUBUF scratch.
    pub(crate) descriptor: Option<Reg>,
    /// The register for the incoming stack pointer, if the frame needs one.
    pub(crate) base_pointer: Option<Reg>,
    /// The SGPR pair kept for long branches.
    pub(crate) long_branch: Option<Reg>,
    /// The VGPR kept for moving AGPRs on gfx908.
    pub(crate) agpr_copy: Option<Reg>,
}

impl Registers {
    pub(crate) fn new(function: &Function, target: Target, strategy: &Strategy, scratch: ScratchMode) -> Registers {
        let processor = target.processor;
        let attribute = |key| {
            function.signature.attribute(key).and_then(|value| value.parse::<u32>().ok()).filter(|&count| count > 0)
        };
        let sgprs = attribute("amdgpu-num-sgpr").map(|count| count.saturating_sub(hidden_sgprs(processor)));
        let budget = |file, limits: [Option<u32>; 2], all: u32| {
            (0..limits.into_iter().flatten().fold(all, u32::min)).step_by(32).map(move |first| {
                Reg::new(file, first, (limits.into_iter().flatten().fold(all, u32::min) - first).min(32))
            })
        };
        let mut allocatable: RegSet = budget(RegFile::Scalar, [strategy.sgprs, sgprs], most_sgprs(processor)).collect();
        allocatable.extend(budget(
            RegFile::Vector,
            [strategy.vgprs, attribute("amdgpu-num-vgpr")],
            most_vgprs(function, processor),
        ));
        allocatable.extend(budget(
            RegFile::Accumulator,
            [strategy.agprs, attribute("amdgpu-num-vgpr")],
            processor.agpr_count(),
        ));

        // The convention may pass values in registers past the budget. Those are used anyway, so they are there to use.
        let copied = function.instrs().filter_map(Instr::as_copy).flat_map(|(to, from)| [to.reg, from.reg]);
        allocatable.extend(copied.filter_map(|reg| reg.as_physical()).filter(|reg| reg.is_sgpr() || !reg.is_scalar()));

        let exits = function.layout.iter().filter_map(|&block| function[block].instrs.last());
        // A whole-wave function needs room there for its caller's EXEC too.
        let jump_dwords = if function.is_whole_wave() { 4 } else { 2 };
        allocatable.extend(exits.filter_map(jump_registers).map(|allowed| allowed.slice(0, jump_dwords)));

        let descriptor = function.info.scratch_descriptor.as_physical().unwrap_or(abi::SCRATCH_DESCRIPTOR);
        let descriptor = (scratch == ScratchMode::Mubuf).then_some(descriptor);
        let return_address = (!function.is_kernel()).then_some(abi::RETURN_ADDRESS);
        let base_pointer =
            realign::needs_base_pointer(function, strategy).then(|| choose_base_pointer(function, processor));
        let reserved = [Some(abi::STACK_POINTER), Some(abi::FRAME_POINTER), descriptor, return_address, base_pointer];
        reserved
            .into_iter()
            .flatten()
            .chain(function.info.whole_wave_regs.iter().copied())
            .for_each(|reg| allocatable.remove(reg));
        let callee_saved = callee_saved(processor, convention(function));
        Registers { allocatable, callee_saved, descriptor, base_pointer, long_branch: None, agpr_copy: None }
    }

    /// What a callee of this convention may destroy.
    pub(crate) fn all_but_saved(&self, target: Target, convention: abi::Convention) -> RegSet {
        static ALL: OnceLock<RegSet> = OnceLock::new();
        let numbered = || {
            RegFile::ALL
                .into_iter()
                .flat_map(|file| (0..file.physical_count()).map(move |index| Reg::new(file, index, 1)))
        };
        let mut all = *ALL.get_or_init(|| numbered().filter(|&reg| is_tracked(reg)).collect());
        self.descriptor.into_iter().chain([abi::STACK_POINTER, abi::FRAME_POINTER]).for_each(|reg| all.remove(reg));
        all - callee_saved(target.processor, convention)
    }
}

/// The special registers that count among a wave's SGPRs: VCC, and up to gfx9 `FLAT_SCRATCH` and `XNACK_MASK`.
pub(crate) fn hidden_sgprs(processor: Processor) -> u32 {
    if processor.is_gcn() { 6 } else { 2 }
}

fn most_sgprs(processor: Processor) -> u32 {
    if processor.has(Feature::FixedSgprCount) {
        FIXED_SGPR_COUNT - hidden_sgprs(processor)
    } else {
        processor.sgpr_count()
    }
}

/// The allocators have one budget for all values, so the narrowest class sets it.
fn most_vgprs(function: &Function, processor: Processor) -> u32 {
    let of_classes = function.vregs.iter().filter_map(|vreg| vreg.class?.limit());
    let of_blocks = function.vgpr_block_size().map(|size| size.saturating_mul(abi::VGPR_BLOCKS));
    of_classes.chain(of_blocks).fold(processor.vgpr_count(), u32::min)
}

/// `s34`, unless the function names it, or calls one that does not preserve it. Then the next that is safe from both.
fn choose_base_pointer(function: &Function, processor: Processor) -> Reg {
    let masks = function
        .instrs()
        .filter(|instr| instr.opcode.is_call())
        .map(|call| convention_of_mask(mask_of(function, call)));
    let preserved =
        masks.fold(callee_saved(processor, abi::Convention::C), |all, callee| all & callee_saved(processor, callee));
    let safe = preserved - query::mentioned(function);
    (abi::BASE_POINTER.index()..processor.sgpr_count())
        .map(Reg::sgpr)
        .find(|&reg| safe.overlaps(reg))
        .unwrap_or(abi::BASE_POINTER)
}
