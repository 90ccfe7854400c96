//! Facts about registers: which a calling convention preserves, and which runs of them form a tuple.

use lanefuzz_isa::{Processor, Reg, RegFile, RegSet, abi};
use lanefuzz_mir::ir::Convention;
use lanefuzz_mir::{Function, Instr, Opcode, Operand, Placeholder, Pseudo, RegClass};
use std::sync::OnceLock;

/// The widths of tuples, in registers.
const TUPLE_WIDTHS: [u32; 14] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32];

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
        _ if function.is_whole_wave() => abi::Convention::Gfx,
        Convention::Gfx => abi::Convention::Gfx,
        Convention::Chain => abi::Convention::Chain,
        Convention::ChainPreserve => abi::Convention::ChainPreserve,
        _ => abi::Convention::C,
    }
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
        Opcode::Pseudo(Pseudo::SI_TCRETURN_GFX | Pseudo::SI_TCRETURN_GFX_WholeWave) => Some(Reg::sgprs(36, 28)),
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
