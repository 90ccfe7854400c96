//! The state in which the hardware starts each wave of a kernel.
//!
//! Only what the descriptor asks for is set. Every other register starts undefined.

use lanefuzz_isa::object::UserSgpr;
use lanefuzz_isa::{Feature, Reg, ScratchMode};
use lanefuzz_wave::{Dispatch, Memory, Row, Scratch, Wave, Wide, Word, address, flat_scratch_init, scratch_descriptor};

use crate::checks::Allocation;
use crate::execute::Setting;
use crate::machine::Machine;
use crate::options::Options;
use crate::outcome::Error;
use crate::program::Kernel;

/// Where the dispatch's scratch starts. Adding a wave's offset carries into the high dword, which tests the prologue.
pub(crate) const SCRATCH: u64 = 0x7c00_ffff_c000;
/// The distance between the scratch of one wave and the next. Not even the first has offset zero.
const WAVE_STRIDE: u64 = 64 * Machine::MAX_SCRATCH as u64;
const MAX_WORK_ITEMS: u64 = 1024;
/// A kernel with preloaded arguments begins with this many bytes that load them on firmware that does not.
const PRELOAD_HEADER: u64 = 256;

impl Kernel {
    /// The address of the first instruction that runs.
    pub fn entry(&self) -> u64 {
        let has_header =
            self.descriptor.preload_length > 0 && !self.target.processor.has(Feature::PreloadWithoutHeader);
        self.address + if has_header { PRELOAD_HEADER } else { 0 }
    }

    /// How many SGPRs, VGPRs and AGPRs its descriptor gives a wave.
    pub fn register_counts(&self) -> [u32; 3] {
        self.allocation().0
    }

    pub(crate) fn allocation(&self) -> Allocation {
        let descriptor = &self.descriptor;
        let (sgprs, total) = (descriptor.sgpr_count, descriptor.vgpr_count);
        Allocation(match self.target.processor.has_unified_agprs() {
            true => [sgprs, descriptor.accum_offset.min(total), total.saturating_sub(descriptor.accum_offset)],
            false => [sgprs, total, total],
        })
    }
}

pub(crate) fn scratch_size(bytes: u64) -> Result<u32, Error> {
    let limit = Machine::MAX_SCRATCH;
    let size = u32::try_from(bytes).ok().filter(|&size| size <= limit);
    size.map(|size| size.next_multiple_of(4))
        .ok_or_else(|| Error::Launch(format!("{bytes} bytes of scratch a lane is more than the limit of {limit}")))
}

pub(crate) struct Launch<'a> {
    pub(crate) kernel: &'a Kernel,
    dispatch: &'a Dispatch,
    scratch_size: u32,
    pub(crate) lds_size: u32,
}

impl<'a> Launch<'a> {
    pub(crate) fn new(kernel: &'a Kernel, dispatch: &'a Dispatch, options: &Options<'_>) -> Result<Self, Error> {
        let refuse = |why: String| Err(Error::Launch(why));
        let product =
            |sizes: [u32; 3]| sizes.into_iter().fold(1u64, |product, size| product.saturating_mul(size.into()));
        let (descriptor, processor) = (&kernel.descriptor, kernel.target.processor);
        let (work_items, lds_size) =
            (product(dispatch.block), descriptor.lds_size.saturating_add(dispatch.dynamic_lds));
        if work_items == 0 || product(dispatch.grid) == 0 {
            return refuse("the grid and the workgroup need at least one work-item in each dimension".to_owned());
        }
        if work_items > MAX_WORK_ITEMS {
            return refuse(format!(
                "a workgroup of {work_items} work-items is more than the hardware's {MAX_WORK_ITEMS}"
            ));
        }
        if product(dispatch.grid) > Machine::MAX_GRID {
            return refuse(format!(
                "a grid of {} work-items is more than the limit of {}",
                product(dispatch.grid),
                Machine::MAX_GRID
            ));
        }
        if lds_size > processor.lds_bytes() {
            return refuse(format!(
                "{lds_size} bytes of LDS is more than the {} that {processor} has",
                processor.lds_bytes()
            ));
        }
        let stack = if descriptor.has_dynamic_stack { options.stack_size } else { 0 };
        let bytes =
            if descriptor.has_private_segment { u64::from(descriptor.private_size) + u64::from(stack) } else { 0 };
        Ok(Self { kernel, dispatch, scratch_size: scratch_size(bytes)?, lds_size })
    }

    pub(crate) fn setting(&self) -> Setting {
        let descriptor = &self.kernel.descriptor;
        Setting {
            scratch_mode: if descriptor.has(UserSgpr::ScratchDescriptor) {
                ScratchMode::Mubuf
            } else {
                ScratchMode::Flat
            },
            has_dynamic_stack: descriptor.has_dynamic_stack,
            allocation: Some(self.kernel.allocation()),
            epilog: None,
            is_chain: false,
        }
    }

    pub(crate) fn groups(&self) -> u32 {
        self.dispatch.groups().iter().product()
    }

    /// The IDs of the workgroup of this number. X changes fastest.
    pub(crate) fn group(&self, number: u32) -> [u32; 3] {
        let [across, down, _] = self.dispatch.groups();
        [number % across, number / across % down, number / across / down]
    }

    pub(crate) fn waves(&self, group: [u32; 3]) -> u32 {
        self.dispatch.group_shape(group).iter().product::<u32>().div_ceil(self.kernel.target.wave.lanes())
    }

    pub(crate) fn start_wave(
        &self,
        group: [u32; 3],
        number: u32,
        wave: &mut Wave,
        scratch: &mut Scratch,
        memory: &mut Memory,
    ) {
        let (descriptor, wave_offset) = (&self.kernel.descriptor, WAVE_STRIDE * u64::from(number + 1));
        wave.reset(self.kernel.target.wave);
        scratch.reset(SCRATCH + wave_offset, self.scratch_size);
        let mode = u32::from(descriptor.float_mode)
            | u32::from(descriptor.dx10_clamp) << 8
            | u32::from(descriptor.ieee_mode) << 9
            | u32::from(descriptor.clamps_overflow) << 23;
        wave.set_scalar(Reg::MODE, Word::defined(mode));
        let user = UserSgpr::ALL.into_iter().filter(|&value| descriptor.has(value));
        let user =
            user.flat_map(|value| self.user_sgprs(value).into_iter().take(value.dwords() as usize).map(Word::defined));
        let preloaded = (descriptor.preload_offset..).take(descriptor.preload_length as usize);
        let preloaded =
            preloaded.map(|dword| memory.read(address::KERNARG + 4 * u64::from(dword), 4).unwrap_or(Word::UNDEFINED));
        for (index, word) in (0..descriptor.user_sgpr_count).zip(user.chain(preloaded)) {
            wave.set_scalar(Reg::sgpr(index), word);
        }
        self.set_system_sgprs(group, number, wave_offset, wave);
        self.set_work_items(group, number, wave);
    }

    fn user_sgprs(&self, value: UserSgpr) -> [u32; 4] {
        let bits = match value {
            UserSgpr::ScratchDescriptor => return scratch_descriptor(SCRATCH, self.kernel.target),
            UserSgpr::DispatchPointer => address::DISPATCH_PACKET,
            UserSgpr::QueuePointer => address::QUEUE,
            UserSgpr::KernargPointer => address::KERNARG,
            UserSgpr::DispatchId => Dispatch::ID,
            UserSgpr::FlatScratchInit => flat_scratch_init(SCRATCH, self.scratch_size, self.kernel.target),
            UserSgpr::PrivateSize => self.scratch_size.into(),
        };
        [bits as u32, (bits >> 32) as u32, 0, 0]
    }

    fn set_system_sgprs(&self, group: [u32; 3], number: u32, wave_offset: u64, wave: &mut Wave) {
        let (descriptor, processor) = (&self.kernel.descriptor, self.kernel.target.processor);
        let ids = (0..3).filter(|&axis| descriptor.workgroup_ids[axis]).map(|axis| group[axis]);
        let info = descriptor.has_workgroup_info.then(|| u32::from(number == 0) << 31 | self.waves(group));
        let offset =
            (descriptor.has_private_segment && !processor.has_architected_flat_scratch()).then_some(wave_offset as u32);
        for (index, bits) in (descriptor.user_sgpr_count..).zip(ids.chain(info).chain(offset)) {
            wave.set_scalar(Reg::sgpr(index), Word::defined(bits));
        }
        if processor.has_architected_flat_scratch() {
            wave.set_wide(Reg::FLAT_SCRATCH, Wide::defined(SCRATCH + wave_offset));
        }
        if processor.has_architected_sgprs() {
            const WAVE_NUMBER: u32 = 31 << 25;
            wave.set_scalar(Reg::ttmp(9), Word::defined(group[0]));
            wave.set_scalar(Reg::ttmp(7), Word::defined(group[1] & 0xffff | group[2] << 16));
            wave.set_scalar(Reg::ttmp(8), Word { bits: number << 25, undefined: !WAVE_NUMBER });
        }
    }

    fn set_work_items(&self, group: [u32; 3], number: u32, wave: &mut Wave) {
        let (shape, lanes) = (self.dispatch.group_shape(group), wave.size().lanes());
        let launched = (shape.iter().product::<u32>() - number * lanes).min(lanes);
        let exec = u64::MAX >> (64 - launched);
        wave.set_exec(exec);
        let ids: [[u32; 3]; 64] = std::array::from_fn(|lane| Dispatch::work_item(shape, number * lanes + lane as u32));
        let axes = self.kernel.descriptor.work_item_ids as usize;
        if self.kernel.target.processor.has_packed_work_item_ids() {
            let packed: Row = ids.map(|id| (0..axes).fold(0, |bits, axis| bits | id[axis] << (10 * axis)));
            wave.vector_mut(Reg::vgpr(0)).write(&packed, exec);
        } else {
            (0..axes).for_each(|axis| wave.vector_mut(Reg::vgpr(axis as u32)).write(&ids.map(|id| id[axis]), exec));
        }
    }
}
