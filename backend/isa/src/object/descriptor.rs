//! The 64 bytes that tell the hardware how to launch a kernel.

use crate::{Feature, Processor, Target, WaveSize};

/// A value that the launch can put in the first SGPRs. Those enabled are packed from `s0`, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UserSgpr {
    /// The buffer descriptor for scratch.
    ScratchDescriptor,
    /// The address of the dispatch packet.
    DispatchPointer,
    /// The address of the queue.
    QueuePointer,
    /// The address of the kernel's arguments.
    KernargPointer,
    /// The dispatch ID.
    DispatchId,
    /// The address from which the prologue computes `FLAT_SCRATCH`.
    FlatScratchInit,
    /// The bytes of scratch for each lane.
    PrivateSize,
}

impl UserSgpr {
    /// All of them, in order.
    pub const ALL: [Self; 7] = [
        Self::ScratchDescriptor,
        Self::DispatchPointer,
        Self::QueuePointer,
        Self::KernargPointer,
        Self::DispatchId,
        Self::FlatScratchInit,
        Self::PrivateSize,
    ];

    /// How many SGPRs it takes.
    pub fn dwords(self) -> u32 {
        match self {
            Self::ScratchDescriptor => 4,
            Self::PrivateSize => 1,
            _ => 2,
        }
    }
}

/// A kernel descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelDescriptor {
    /// The bytes of LDS for each workgroup.
    pub lds_size: u32,
    /// The bytes of scratch for each lane.
    pub private_size: u32,
    /// The bytes of arguments, hidden ones included.
    pub kernarg_size: u32,
    /// The wave size.
    pub wave: WaveSize,
    /// The VGPRs, and the AGPRs too where they share one allocation. Stored rounded up to the granule.
    pub vgpr_count: u32,
    /// The SGPRs, with those set aside for VCC and `FLAT_SCRATCH`. Stored rounded up to eight, and only up to gfx9: later
    /// processors give every wave all of them.
    pub sgpr_count: u32,
    /// Where AGPRs share the VGPRs' allocation, the first register that is an AGPR: a multiple of four.
    pub accum_offset: u32,
    /// The low eight bits of the MODE register: rounding, then denormals.
    pub float_mode: u8,
    /// Whether `clamp` turns a NaN into zero. Before gfx12.
    pub dx10_clamp: bool,
    /// Whether signalling NaNs are quieted as IEEE 754 says. Before gfx12.
    pub ieee_mode: bool,
    /// Whether a result of 16 bits or fewer that overflows becomes the largest number, and not infinity.
    pub clamps_overflow: bool,
    /// Whether the kernel has scratch. Without architected flat scratch, the wave's offset then arrives in an SGPR.
    pub has_private_segment: bool,
    /// Whether the kernel needs more scratch than `private_size`.
    pub has_dynamic_stack: bool,
    /// Which values arrive in the first SGPRs, indexed by `UserSgpr as usize`.
    pub user_sgprs: [bool; 7],
    /// The number of the first SGPR after the user SGPRs, which may leave a gap.
    pub user_sgpr_count: u32,
    /// Which workgroup IDs arrive in the SGPRs after those.
    pub workgroup_ids: [bool; 3],
    /// Whether the workgroup information arrives after the IDs.
    pub has_workgroup_info: bool,
    /// How many work-item IDs arrive: 1 to 3.
    pub work_item_ids: u32,
    /// How many dwords of the arguments arrive in SGPRs, after the other user SGPRs.
    pub preload_length: u32,
    /// The first dword of the arguments to arrive so.
    pub preload_offset: u32,
}

const SGPR_GRANULE: u32 = 8;
const ACCUM_GRANULE: u32 = 4;

/// The offsets of the descriptor's words.
mod word {
    pub(super) const LDS: usize = 0;
    pub(super) const PRIVATE: usize = 4;
    pub(super) const KERNARG: usize = 8;
    pub(super) const RSRC3: usize = 44;
    pub(super) const RSRC1: usize = 48;
    pub(super) const RSRC2: usize = 52;
    pub(super) const PROPERTIES: usize = 56;
}

/// Ordered memory and forward progress, which LLVM turns on from gfx10.
const RDNA_DEFAULTS: u32 = 3 << 30;
/// Workgroup-processor mode, which it turns on too where there is one.
const WGP_MODE: u32 = 1 << 29;

impl KernelDescriptor {
    /// The size in bytes, which is also the alignment.
    pub const SIZE: usize = 64;
    /// The SGPRs that every kernel has with [`Feature::FixedSgprCount`].
    pub const FIXED_SGPRS: u32 = 96;
    /// The offset of the distance from the descriptor to the kernel's code.
    pub(super) const ENTRY_OFFSET: usize = 16;

    /// A descriptor with LLVM's default modes that asks for nothing but the first work-item ID.
    pub fn new(target: Target) -> Self {
        let has_legacy_modes = target.processor.has(Feature::LegacyFloatModes);
        Self {
            wave: target.wave,
            float_mode: 0xf0,
            dx10_clamp: has_legacy_modes,
            ieee_mode: has_legacy_modes,
            ..Self::from_bytes(&[0; Self::SIZE], target.processor)
        }
    }

    /// Whether this value arrives in SGPRs.
    pub fn has(&self, value: UserSgpr) -> bool {
        self.user_sgprs[value as usize]
    }

    /// Reads a descriptor.
    pub fn from_bytes(bytes: &[u8; Self::SIZE], processor: Processor) -> Self {
        let word = |offset: usize| u32::from_le_bytes(bytes.as_chunks().0[offset / 4]);
        let bits = |offset, low: usize, width: u32| word(offset) >> low & ((1 << width) - 1);
        let bit = |offset, position| bits(offset, position, 1) == 1;
        let named = if bit(word::PROPERTIES, 10) { WaveSize::W32 } else { WaveSize::W64 };
        let wave = if processor.runs(named) { named } else { processor.default_wave() };
        let has_legacy_modes = processor.has(Feature::LegacyFloatModes);
        Self {
            lds_size: word(word::LDS),
            private_size: word(word::PRIVATE),
            kernarg_size: word(word::KERNARG),
            wave,
            vgpr_count: (bits(word::RSRC1, 0, 6) + 1) * Target { processor, wave }.vgpr_granule(),
            sgpr_count: if processor.has_wave32() { 128 } else { (bits(word::RSRC1, 6, 4) + 1) * SGPR_GRANULE },
            accum_offset: if processor.has_unified_agprs() { (bits(word::RSRC3, 0, 6) + 1) * ACCUM_GRANULE } else { 0 },
            float_mode: bits(word::RSRC1, 12, 8) as u8,
            dx10_clamp: has_legacy_modes && bit(word::RSRC1, 21),
            ieee_mode: has_legacy_modes && bit(word::RSRC1, 23),
            clamps_overflow: bit(word::RSRC1, 26),
            has_private_segment: bit(word::RSRC2, 0),
            has_dynamic_stack: bit(word::PROPERTIES, 11),
            user_sgprs: std::array::from_fn(|index| bit(word::PROPERTIES, index)),
            user_sgpr_count: bits(word::RSRC2, 1, if processor.has(Feature::VgprBanks) { 6 } else { 5 }),
            workgroup_ids: std::array::from_fn(|axis| bit(word::RSRC2, 7 + axis)),
            has_workgroup_info: bit(word::RSRC2, 10),
            work_item_ids: (bits(word::RSRC2, 11, 2) + 1).min(3),
            preload_length: bits(word::PROPERTIES, 16, 7),
            preload_offset: bits(word::PROPERTIES, 23, 9),
        }
    }

    /// Writes the descriptor, with the distance to the code left at zero.
    pub fn to_bytes(&self, processor: Processor) -> [u8; Self::SIZE] {
        let blocks = |count: u32, granule| count.max(1).div_ceil(granule) - 1;
        let flags = |flags: &[bool]| flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u32::from(flag));
        let sgprs_or_modes = match processor.runs(WaveSize::W64) {
            _ if processor.has(Feature::FixedSgprCount) => blocks(Self::FIXED_SGPRS, SGPR_GRANULE) << 6,
            _ if processor.is_gcn() => blocks(self.sgpr_count, SGPR_GRANULE) << 6,
            true => RDNA_DEFAULTS | WGP_MODE,
            false => RDNA_DEFAULTS,
        };
        let rsrc1 = blocks(self.vgpr_count, Target { processor, wave: self.wave }.vgpr_granule())
            | sgprs_or_modes
            | u32::from(self.float_mode) << 12
            | flags(&[self.dx10_clamp, false, self.ieee_mode]) << 21
            | u32::from(self.clamps_overflow) << 26;
        let rsrc2 = u32::from(self.has_private_segment)
            | self.user_sgpr_count << 1
            | flags(&self.workgroup_ids) << 7
            | u32::from(self.has_workgroup_info) << 10
            | self.work_item_ids.saturating_sub(1) << 11;
        let properties = flags(&self.user_sgprs)
            | flags(&[self.wave == WaveSize::W32, self.has_dynamic_stack]) << 10
            | self.preload_length << 16
            | self.preload_offset << 23;
        let rsrc3 = if processor.has_unified_agprs() { blocks(self.accum_offset, ACCUM_GRANULE) } else { 0 };
        let mut bytes = [0; Self::SIZE];
        for (offset, value) in [
            (word::LDS, self.lds_size),
            (word::PRIVATE, self.private_size),
            (word::KERNARG, self.kernarg_size),
            (word::RSRC3, rsrc3),
            (word::RSRC1, rsrc1),
            (word::RSRC2, rsrc2),
            (word::PROPERTIES, properties),
        ] {
            bytes[offset..][..4].copy_from_slice(&value.to_le_bytes());
        }
        bytes
    }

    /// The `.amdhsa_*` directives, without that prefix, from which an assembler makes the same bytes.
    pub(super) fn directives(&self, processor: Processor) -> impl Iterator<Item = (&'static str, u32)> {
        /// The assembler adds these to `next_free_sgpr` up to gfx9, for VCC, `XNACK_MASK` and `FLAT_SCRATCH`.
        const EXTRA_SGPRS: u32 = 6;
        let is_architected = processor.has_architected_flat_scratch();
        let has_legacy_modes = processor.has(Feature::LegacyFloatModes);
        let has = |value| u32::from(self.has(value));
        let mode = |low: u32| u32::from(self.float_mode) >> low & 3;
        let private_segment =
            if is_architected { "enable_private_segment" } else { "system_sgpr_private_segment_wavefront_offset" };
        let directives = [
            (true, "group_segment_fixed_size", self.lds_size),
            (true, "private_segment_fixed_size", self.private_size),
            (true, "kernarg_size", self.kernarg_size),
            (true, "user_sgpr_count", self.user_sgpr_count),
            (!is_architected, "user_sgpr_private_segment_buffer", has(UserSgpr::ScratchDescriptor)),
            (true, "user_sgpr_dispatch_ptr", has(UserSgpr::DispatchPointer)),
            (true, "user_sgpr_queue_ptr", has(UserSgpr::QueuePointer)),
            (true, "user_sgpr_kernarg_segment_ptr", has(UserSgpr::KernargPointer)),
            (true, "user_sgpr_dispatch_id", has(UserSgpr::DispatchId)),
            (!is_architected, "user_sgpr_flat_scratch_init", has(UserSgpr::FlatScratchInit)),
            (self.preload_length > 0, "user_sgpr_kernarg_preload_length", self.preload_length),
            (self.preload_length > 0, "user_sgpr_kernarg_preload_offset", self.preload_offset),
            (true, "user_sgpr_private_segment_size", has(UserSgpr::PrivateSize)),
            (processor.has_wave32(), "wavefront_size32", (self.wave == WaveSize::W32).into()),
            (true, "uses_dynamic_stack", self.has_dynamic_stack.into()),
            (true, private_segment, self.has_private_segment.into()),
            (true, "system_sgpr_workgroup_id_x", self.workgroup_ids[0].into()),
            (true, "system_sgpr_workgroup_id_y", self.workgroup_ids[1].into()),
            (true, "system_sgpr_workgroup_id_z", self.workgroup_ids[2].into()),
            (true, "system_sgpr_workgroup_info", self.has_workgroup_info.into()),
            (true, "system_vgpr_workitem_id", self.work_item_ids.saturating_sub(1)),
            (true, "next_free_vgpr", self.vgpr_count.max(1)),
            (true, "next_free_sgpr", self.sgpr_count.saturating_sub(EXTRA_SGPRS).min(processor.sgpr_count())),
            (processor.has_unified_agprs(), "accum_offset", self.accum_offset.max(1).next_multiple_of(ACCUM_GRANULE)),
            (true, "float_round_mode_32", mode(0)),
            (true, "float_round_mode_16_64", mode(2)),
            (true, "float_denorm_mode_32", mode(4)),
            (true, "float_denorm_mode_16_64", mode(6)),
            (has_legacy_modes, "dx10_clamp", self.dx10_clamp.into()),
            (has_legacy_modes, "ieee_mode", self.ieee_mode.into()),
        ];
        directives.into_iter().filter(|directive| directive.0).map(|(_, name, value)| (name, value))
    }
}
