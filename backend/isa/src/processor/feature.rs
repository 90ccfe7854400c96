//! What sets one processor apart from another.

/// A family of instruction encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Generation {
    /// Volcanic Islands and Polaris.
    Gfx8 = -1,
    /// Vega, and CDNA 1 to 4.
    Gfx9,
    /// RDNA 1 and 2.
    Gfx10,
    /// RDNA 3 and 3.5.
    Gfx11,
    /// RDNA 4 and CDNA 5.
    Gfx12,
}

/// Something that only some processors have, for better or worse. Whether one has an instruction is in the opcode table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// Waves of 32 lanes, and with them 106 SGPRs, the null register and literals in the long vector encodings.
    Wave32,
    /// Waves of 64 lanes.
    Wave64,
    /// Accumulator registers.
    Agprs,
    /// AGPRs and VGPRs share one allocation, and memory instructions take AGPRs as data.
    UnifiedAgprs,
    /// VGPR and AGPR tuples must start at an even register.
    AlignedTuples,
    /// The cache bits and the hazards of CDNA 3 and 4.
    Cdna3,
    /// Half as many VGPRs again in each SIMD, which lets more waves run at once.
    LargeRegisterFile,
    /// 1,024 VGPRs, in four banks that [`VgprBanks`](crate::VgprBanks) selects.
    VgprBanks,
    /// A wave can change its number of VGPRs with `s_alloc_vgpr`.
    DynamicVgprs,
    /// A wave can give up its VGPRs with a message before it ends.
    VgprRelease,
    /// 16-bit operands name half of a VGPR.
    True16,
    /// A vector add that writes no carry.
    AddWithoutCarry,
    /// SDWA takes SGPRs, constants and `omod`, and its compares write any SGPRs.
    ScalarSdwa,
    /// A short encoding can carry a literal of 64 bits.
    Literal64,
    /// A `bf16` source reads an inline constant in single precision, so that the number is in its high half.
    SingleBf16Constants,
    /// The modes `dx10_clamp` and `ieee`.
    LegacyFloatModes,
    /// Registers that give the apertures. Without them, code reads those from memory.
    ApertureRegisters,
    /// LDS instructions reach only the addresses below M0.
    LdsLimit,
    /// `scratch_*` and `global_*`. Without them, `FLAT_SCRATCH` holds a size and an offset, not an address.
    ScratchInstructions,
    /// `scratch_*` can go without any address register.
    ScratchSt,
    /// The hardware sets `FLAT_SCRATCH`, so that no prologue does and MUBUF scratch is not used.
    ArchitectedFlatScratch,
    /// Each lane's scratch has flat addresses of its own, from `src_flat_scratch_base` on.
    GlobalScratch,
    /// The offset in a VGPR or an SGPR can count elements, and that of a global access is signed.
    ScaledOffsets,
    /// A buffer descriptor has a base of 57 bits, and counts its size in 45.
    WideBuffers,
    /// Workgroup IDs arrive in `ttmp9` and `ttmp7` rather than in SGPRs.
    ArchitectedSgprs,
    /// The three work-item IDs arrive packed in `v0`.
    PackedWorkItemIds,
    /// Stores have a wait counter apart from loads.
    StoreCounter,
    /// So have LDS and scalar memory, and each counter has its own wait instruction.
    SplitCounters,
    /// `xcnt` counts the memory instructions that may yet be repeated, and so still need their sources.
    ReplayCounter,
    /// The hardware can be set to repeat memory instructions after a page fault.
    Xnack,
    /// The registers can have error correction.
    SramEcc,
    /// The name stands for several processors, and its code objects are of version 6.
    Generic,
    /// Erratum: a kernel must ask for exactly 96 SGPRs.
    FixedSgprCount,
    /// Erratum: `scratch_*` faults with an SGPR and a negative immediate offset.
    NegativeScratchOffset,
    /// Erratum: `scratch_*` goes astray with a VGPR and a negative immediate offset that is no multiple of four.
    NegativeUnalignedScratchOffset,
    /// Erratum: `scratch_*` goes astray when adding its SGPR and its VGPR carries out of their low two bits.
    ScratchSwizzleCarry,
    /// Erratum: `flat_*` ignores its immediate offset where it reaches global memory.
    FlatOffsetIgnored,
    /// Erratum: a branch over exactly 63 dwords goes astray.
    BranchOver63,
    /// Erratum: the hazards of RDNA 1, between memory instructions, the scalar ALU and EXEC.
    Rdna1Hazards,
    /// Erratum: a vector instruction can read a transcendental one's result too early.
    TranscendentalUseHazard,
    /// Erratum: writing an SGPR that a vector instruction has read can give later readers the old value.
    SgprReadHazard,
    /// Transcendental and matrix instructions run beside other vector ones, with no interlock between them.
    Coexecution,
    /// All its firmware preloads a kernel's arguments, so that a kernel needs no header that loads them.
    PreloadWithoutHeader,
}

/// A set of features.
#[derive(Clone, Copy)]
pub(super) struct Features(u64);

impl Features {
    pub(super) const NONE: Self = Self(0);

    pub(super) const fn with(self, features: &[Feature]) -> Self {
        match features {
            [] => self,
            [first, rest @ ..] => Self(self.0 | 1 << *first as u32).with(rest),
        }
    }

    pub(super) const fn without(self, features: &[Feature]) -> Self {
        Self(self.0 & !Self::NONE.with(features).0)
    }

    #[inline]
    pub(super) fn has(self, feature: Feature) -> bool {
        self.0 >> feature as u32 & 1 == 1
    }
}
