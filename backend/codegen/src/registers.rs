//! Which registers a function may use, and which runs of them form a tuple.

use crate::analysis::physical;
use crate::query::InstrExt;
use crate::{Strategy, frame};
use lanefuzz_isa::{Generation, Processor, Reg, RegFile, RegSet, ScratchMode, Target, abi};
use lanefuzz_mir::ir::Convention;
use lanefuzz_mir::{Function, Instr, Opcode, Operand, Placeholder, Pseudo, RegClass};
use std::sync::OnceLock;

/// The widths of tuples, in registers.
const TUPLE_WIDTHS: [u32; 14] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32];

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
        // LLVM's count of SGPRs includes VCC, and on gfx9 FLAT_SCRATCH and XNACK_MASK.
        let hidden_sgprs = if processor.generation() == Generation::Gfx9 { 6 } else { 2 };
        let sgprs = attribute("amdgpu-num-sgpr").map(|count| count.saturating_sub(hidden_sgprs));
        let budget = |file, limits: [Option<u32>; 2], all: u32| {
            (0..limits.into_iter().flatten().fold(all, u32::min)).step_by(32).map(move |first| {
                Reg::new(file, first, (limits.into_iter().flatten().fold(all, u32::min) - first).min(32))
            })
        };
        let mut allocatable: RegSet =
            budget(RegFile::Scalar, [strategy.sgprs, sgprs], processor.sgpr_count()).collect();
        allocatable.extend(budget(
            RegFile::Vector,
            [strategy.vgprs, attribute("amdgpu-num-vgpr")],
            processor.vgpr_count(),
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
        allocatable.extend(exits.filter_map(jump_registers).map(|allowed| allowed.slice(0, 2)));

        let descriptor = function.info.scratch_descriptor.as_physical().unwrap_or(abi::SCRATCH_DESCRIPTOR);
        let descriptor = (scratch == ScratchMode::Mubuf).then_some(descriptor);
        let return_address = (!function.is_kernel()).then_some(abi::RETURN_ADDRESS);
        let base_pointer =
            frame::needs_base_pointer(function, strategy).then(|| choose_base_pointer(function, processor));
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

/// What a function of this convention preserves, by the latest LLVM's rules.
pub(crate) fn callee_saved(processor: Processor, convention: abi::Convention) -> RegSet {
    // Only AGPRs make the sets differ among processors.
    static KNOWN: [[OnceLock<RegSet>; 2]; 2] = [const { [const { OnceLock::new() }; 2] }; 2];
    let compute = || convention.callee_saved(processor, abi::LATEST_RELEASE);
    let known = &KNOWN[usize::from(processor.has_unified_agprs())];
    match convention {
        abi::Convention::C => *known[0].get_or_init(compute),
        abi::Convention::Gfx => *known[1].get_or_init(compute),
        _ => compute(),
    }
}

pub(crate) fn convention(function: &Function) -> abi::Convention {
    match function.signature.convention {
        _ if function.is_kernel() => abi::Convention::Kernel,
        Convention::Gfx => abi::Convention::Gfx,
        Convention::Chain => abi::Convention::Chain,
        Convention::ChainPreserve => abi::Convention::ChainPreserve,
        _ => abi::Convention::C,
    }
}

/// `s34`, unless the function names it, or calls one that does not preserve it. Then the next that is safe from both.
fn choose_base_pointer(function: &Function, processor: Processor) -> Reg {
    let masks = function
        .instrs()
        .filter(|instr| instr.opcode.is_call())
        .map(|call| convention_of_mask(mask_of(function, call)));
    let preserved =
        masks.fold(callee_saved(processor, abi::Convention::C), |all, callee| all & callee_saved(processor, callee));
    let safe = preserved - physical::mentioned(function);
    (abi::BASE_POINTER.index()..processor.sgpr_count())
        .map(Reg::sgpr)
        .find(|&reg| safe.overlaps(reg))
        .unwrap_or(abi::BASE_POINTER)
}

/// The name of the set of registers that a call preserves.
pub(crate) fn mask_of<'a>(function: &'a Function, call: &Instr) -> &'a str {
    let mask =
        call.operands.iter().find_map(|operand| if let Operand::RegMask(mask) = operand { Some(*mask) } else { None });
    mask.map_or("", |mask| &function[mask])
}

pub(crate) fn convention_of_mask(mask: &str) -> abi::Convention {
    if mask.contains("si_gfx") { abi::Convention::Gfx } else { abi::Convention::C }
}

/// The SGPRs that LLVM lets hold the target of `instr`, if it is a tail call.
pub(crate) fn jump_registers(instr: &Instr) -> Option<Reg> {
    match instr.opcode {
        Opcode::Pseudo(Pseudo::SI_TCRETURN) => Some(Reg::sgprs(0, 30)),
        Opcode::Pseudo(Pseudo::SI_TCRETURN_GFX) => Some(Reg::sgprs(36, 28)),
        _ => None,
    }
}

/// The register that a placeholder stands for.
pub(crate) fn resolve(placeholder: Placeholder, descriptor: Reg) -> Option<Reg> {
    match placeholder {
        Placeholder::NoReg => None,
        Placeholder::StackPointer => Some(abi::STACK_POINTER),
        Placeholder::FramePointer => Some(abi::FRAME_POINTER),
        Placeholder::ScratchDescriptor => Some(descriptor),
    }
}

/// Whether `reg` holds an ordinary value, as against EXEC, a mode or an aperture, which are always live.
pub(crate) fn is_tracked(reg: Reg) -> bool {
    !reg.is_scalar() || reg.is_sgpr() || [Reg::VCC, Reg::M0, Reg::SCC].iter().any(|special| special.contains(reg))
}

/// What the first register of a tuple must be a multiple of.
pub(crate) fn tuple_alignment(processor: Processor, file: RegFile, dwords: u32) -> u32 {
    match file {
        RegFile::Scalar => dwords.next_power_of_two().min(4),
        _ if processor.needs_aligned_tuples() => dwords.min(2),
        _ => 1,
    }
}

/// The width of the widest tuple that starts at `first` and has at most `room` registers.
pub(crate) fn widest_tuple(processor: Processor, file: RegFile, first: u32, room: u32) -> u32 {
    let fits = |&dwords: &u32| dwords <= room && first.is_multiple_of(tuple_alignment(processor, file, dwords));
    TUPLE_WIDTHS.into_iter().rfind(fits).unwrap_or(1)
}

/// The width of the narrowest tuple that holds `dwords` registers.
pub(crate) fn tuple_width(dwords: u32) -> Option<u32> {
    TUPLE_WIDTHS.into_iter().find(|&width| width >= dwords)
}

/// The lowest tuple in `among`.
pub(crate) fn find_tuple(processor: Processor, among: RegSet, file: RegFile, dwords: u32) -> Option<Reg> {
    let alignment = tuple_alignment(processor, file, dwords);
    let aligned = among.in_file(file).filter(|first| first.index().is_multiple_of(alignment));
    aligned.map(|first| Reg::new(file, first.index(), dwords)).find(|&tuple| among.contains(tuple))
}

/// The plain class of a tuple in `file`.
pub(crate) fn class(processor: Processor, file: RegFile, dwords: u32) -> RegClass {
    match file {
        RegFile::Scalar => RegClass::sgpr(dwords),
        RegFile::Vector => RegClass::vgpr(dwords, processor.needs_aligned_tuples()),
        RegFile::Accumulator => RegClass::agpr(dwords, processor.needs_aligned_tuples()),
    }
}
