//! LLVM's calling conventions for AMD GPUs: the registers with a fixed job, and those that a callee preserves.

use std::ops::RangeInclusive;

use crate::{Processor, Reg, RegSet};

/// The buffer descriptor for scratch, where MUBUF reaches it.
pub const SCRATCH_DESCRIPTOR: Reg = Reg::sgprs(0, 4);
/// The address of the dispatch packet, as a function receives it.
pub const DISPATCH_POINTER: Reg = Reg::sgprs(4, 2);
/// The address of the queue, as a function receives it.
pub const QUEUE_POINTER: Reg = Reg::sgprs(6, 2);
/// The address of the hidden kernel arguments, as a function receives it.
pub const IMPLICIT_ARGUMENT_POINTER: Reg = Reg::sgprs(8, 2);
/// The dispatch ID, as a function receives it.
pub const DISPATCH_ID: Reg = Reg::sgprs(10, 2);
/// The workgroup IDs in x, y and z, as a function receives them.
pub const WORKGROUP_IDS: [Reg; 3] = [Reg::sgpr(12), Reg::sgpr(13), Reg::sgpr(14)];
/// The number by which a function finds its kernel's LDS variables.
pub const LDS_KERNEL_ID: Reg = Reg::sgpr(15);
/// The work-item IDs, ten bits each, as a function receives them.
pub const WORK_ITEM_IDS: Reg = Reg::vgpr(31);
/// The return address.
pub const RETURN_ADDRESS: Reg = Reg::sgprs(30, 2);
/// The stack pointer. The stack grows upward.
pub const STACK_POINTER: Reg = Reg::sgpr(32);
/// The frame pointer.
pub const FRAME_POINTER: Reg = Reg::sgpr(33);
/// The incoming stack pointer of a function that realigns its frame.
pub const BASE_POINTER: Reg = Reg::sgpr(34);
/// The alignment of the stack pointer at a call, in bytes per lane.
pub const STACK_ALIGNMENT: u32 = 16;
/// Where among the hidden arguments the high half of the private aperture is, on a processor with no register for it.
pub const PRIVATE_APERTURE_OFFSET: u32 = 192;
/// The same for the aperture of LDS.
pub const SHARED_APERTURE_OFFSET: u32 = 196;
/// The most blocks that a wave with dynamic VGPRs can have.
pub const VGPR_BLOCKS: u32 = 8;

/// The newest LLVM release whose conventions are known here. Later ones are taken to be the same.
pub const LATEST_RELEASE: u32 = 22;

/// A calling convention.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Convention {
    /// An ordinary function: `ccc`, `fastcc` or `coldcc`.
    #[default]
    C,
    /// `amdgpu_gfx`.
    Gfx,
    /// `amdgpu_cs_chain`, which never returns.
    Chain,
    /// `amdgpu_cs_chain_preserve`, which never returns but hands on the VGPRs from `v8` up.
    ChainPreserve,
    /// `amdgpu_kernel`, or a shader: an entry point, which has no caller.
    Kernel,
}

impl Convention {
    /// The registers that a function compiled by this major release of LLVM preserves in its active lanes.
    ///
    /// Every convention also preserves EXEC and the inactive lanes of all VGPRs, which are not in the set.
    pub fn callee_saved(self, processor: Processor, release: u32) -> RegSet {
        let sgprs: &[RangeInclusive<u32>] = match (self, release) {
            (Self::Kernel | Self::Chain, _) => return RegSet::EMPTY,
            (Self::ChainPreserve, _) => return RegSet::from_iter([Reg::vgprs(8, 248)]),
            (Self::C, ..=14) | (Self::Gfx, ..=13) => &[32..=105],
            (Self::C, 15..=20) => &[30..=105],
            (Self::C, _) => &[30..=39, 48..=55, 64..=71, 80..=87, 96..=105],
            (Self::Gfx, 14) => &[4..=29, 64..=105],
            (Self::Gfx, _) => &[4..=31, 64..=105],
        };
        let mut saved: RegSet = sgprs.iter().cloned().flatten().map(Reg::sgpr).collect();
        saved.extend((40..256).step_by(16).map(|first| Reg::vgprs(first, 8)));
        if processor.has_unified_agprs() {
            saved.insert(Reg::agprs(32, 224));
        }
        saved
    }

    /// The registers that every release preserves.
    pub fn always_saved(self, processor: Processor) -> RegSet {
        let latest = self.callee_saved(processor, LATEST_RELEASE);
        (13..LATEST_RELEASE).fold(latest, |saved, release| saved & self.callee_saved(processor, release))
    }
}

/// The registers that one compiler has its callees preserve. Forks and development builds differ from every release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CalleeSaved {
    ordinary: RegSet,
    gfx: RegSet,
}

impl CalleeSaved {
    /// From the register masks of a call to an ordinary function, and of one to an `amdgpu_gfx` function.
    pub fn new(ordinary: RegSet, gfx: RegSet) -> Self {
        Self { ordinary, gfx }
    }

    /// Those of a major release of LLVM.
    pub fn of_release(processor: Processor, release: u32) -> Self {
        Self::new(Convention::C.callee_saved(processor, release), Convention::Gfx.callee_saved(processor, release))
    }

    /// The registers that every release preserves.
    pub fn by_every_release(processor: Processor) -> Self {
        Self::new(Convention::C.always_saved(processor), Convention::Gfx.always_saved(processor))
    }

    /// The registers that any release preserves.
    pub fn by_any_release(processor: Processor) -> Self {
        let any = |convention: Convention| {
            (13..=LATEST_RELEASE)
                .fold(RegSet::EMPTY, |saved, release| saved | convention.callee_saved(processor, release))
        };
        Self::new(any(Convention::C), any(Convention::Gfx))
    }

    /// What a function of this convention preserves in its active lanes.
    pub fn under(&self, convention: Convention) -> RegSet {
        match convention {
            Convention::C => self.ordinary,
            Convention::Gfx => self.gfx,
            // These depend on neither the processor nor the release.
            _ => convention.callee_saved(Processor::GFX900, LATEST_RELEASE),
        }
    }
}
