//! A kernel launch, and the memory that the runtime prepares for it.
//!
//! Everything lies at fixed addresses, so that the reference interpreter and the simulator see the same pointers.

use crate::memory::Memory;
use crate::service::Service;

/// The fixed addresses of a launch.
pub mod address {
    /// The kernel's arguments, then its hidden arguments.
    pub const KERNARG: u64 = 0x7f00_0010_0000;
    /// The HSA dispatch packet.
    pub const DISPATCH_PACKET: u64 = 0x7f00_0000_1000;
    /// The HSA queue.
    pub const QUEUE: u64 = 0x7f00_0000_2000;
    /// The counters of `ds_ordered_count`, which stand for the global data share.
    pub(crate) const ORDERED_COUNTERS: u64 = 0x7f00_0000_3000;
    /// Where a shader's exports are kept: a dword for each lane, for each of the four channels of each target.
    pub const EXPORTS: u64 = 0x7f00_0001_0000;
    /// Where address 0 of LDS is, for the part of it that [`Memory::set_lds_window`](crate::Memory::set_lds_window) names.
    pub const LDS_WINDOW: u64 = 0x7f01_0000_0000;
    /// Flat addresses with this high dword are LDS.
    pub const SHARED_APERTURE: u64 = 0x0001_0000_0000_0000;
    /// Flat addresses with this high dword are scratch.
    pub const PRIVATE_APERTURE: u64 = 0x0002_0000_0000_0000;
    /// On gfx1250, the flat address of the first lane's scratch. Its low dword is not zero, so that a cast must add it.
    pub const FLAT_SCRATCH_BASE: u64 = 0x0400_0000_0010_0000;
    /// There, a flat address of scratch has the lane's number from this bit on.
    pub const FLAT_SCRATCH_LANE_SHIFT: u32 = 52;
    /// There, a flat address is of scratch if its bits from this one on are those of the base.
    pub const FLAT_SCRATCH_SHIFT: u32 = 58;
}

/// The shape and arguments of a kernel launch.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dispatch {
    /// Work-items in each dimension. The last workgroup of a dimension may be partial.
    pub grid: [u32; 3],
    /// Work-items of a workgroup in each dimension.
    pub block: [u32; 3],
    /// The explicit arguments. The hidden ones follow at the next multiple of 8 bytes.
    pub kernarg: Vec<u8>,
    /// Bytes of LDS on top of what the kernel declares.
    pub dynamic_lds: u32,
}

impl Dispatch {
    /// The dispatch ID that a kernel receives.
    pub const ID: u64 = 1;

    /// A launch with no dynamic LDS.
    pub fn new(grid: [u32; 3], block: [u32; 3], kernarg: Vec<u8>) -> Self {
        Self { grid, block, kernarg, dynamic_lds: 0 }
    }

    /// Workgroups in each dimension.
    pub fn groups(&self) -> [u32; 3] {
        [0, 1, 2].map(|axis| self.grid[axis].div_ceil(self.block[axis].max(1)))
    }

    /// Work-items in each dimension of one workgroup.
    pub fn group_shape(&self, group: [u32; 3]) -> [u32; 3] {
        [0, 1, 2].map(|axis| self.block[axis].min(self.grid[axis].saturating_sub(group[axis] * self.block[axis])))
    }

    /// The IDs within its workgroup of the work-item with this flat index. Waves take consecutive indexes.
    #[inline]
    pub fn work_item(shape: [u32; 3], index: u32) -> [u32; 3] {
        match shape {
            [_, 1, 1] => [index, 0, 0],
            [x, y, _] => [index % x, index / x % y, index / x / y],
        }
    }

    /// The address of the hidden arguments.
    pub fn implicit_arguments(&self) -> u64 {
        address::KERNARG + self.kernarg.len().next_multiple_of(8) as u64
    }

    /// Maps the arguments, the dispatch packet and the queue, all read-only, and zeroed ordered counters.
    pub fn write(&self, memory: &mut Memory, code_object_version: u32) {
        let mut kernarg = self.kernarg.clone();
        kernarg.resize(kernarg.len().next_multiple_of(8), 0);
        // Before version 5 the hidden arguments are only the grid's offset, which is zero, and the services.
        let mut hidden = if code_object_version >= 5 { self.hidden_arguments() } else { [0; 256] };
        for (offset, pointer) in Service::pointers(code_object_version) {
            put(&mut hidden, offset, pointer.to_le_bytes());
        }
        kernarg.extend(hidden);
        memory.map(address::KERNARG, &kernarg, false);
        memory.map(address::DISPATCH_PACKET, &self.packet(), false);
        memory.map(address::QUEUE, &queue(), false);
        memory.map(address::ORDERED_COUNTERS, &[0; 256], true);
    }

    fn dimensions(&self) -> u16 {
        self.grid.iter().rposition(|&size| size > 1).map_or(1, |axis| axis as u16 + 1)
    }

    fn hidden_arguments(&self) -> [u8; 256] {
        let mut bytes = [0; 256];
        for axis in 0..3 {
            let (grid, block) = (self.grid[axis], self.block[axis].max(1));
            put(&mut bytes, 4 * axis, (grid / block).to_le_bytes());
            put(&mut bytes, 12 + 2 * axis, (block as u16).to_le_bytes());
            put(&mut bytes, 18 + 2 * axis, ((grid % block) as u16).to_le_bytes());
        }
        put(&mut bytes, 64, self.dimensions().to_le_bytes());
        put(&mut bytes, 120, self.dynamic_lds.to_le_bytes());
        put(&mut bytes, 192, high_dword(address::PRIVATE_APERTURE));
        put(&mut bytes, 196, high_dword(address::SHARED_APERTURE));
        put(&mut bytes, 200, address::QUEUE.to_le_bytes());
        bytes
    }

    /// The segment sizes and the kernel's address stay zero: they differ from one compilation to the next.
    fn packet(&self) -> [u8; 64] {
        const KERNEL_DISPATCH: u16 = 2;
        let mut bytes = [0; 64];
        put(&mut bytes, 0, KERNEL_DISPATCH.to_le_bytes());
        put(&mut bytes, 2, self.dimensions().to_le_bytes());
        for axis in 0..3 {
            put(&mut bytes, 4 + 2 * axis, (self.block[axis] as u16).to_le_bytes());
            put(&mut bytes, 12 + 4 * axis, self.grid[axis].to_le_bytes());
        }
        put(&mut bytes, 40, address::KERNARG.to_le_bytes());
        bytes
    }
}

fn queue() -> [u8; 256] {
    let mut bytes = [0; 256];
    put(&mut bytes, 0x40, high_dword(address::SHARED_APERTURE));
    put(&mut bytes, 0x44, high_dword(address::PRIVATE_APERTURE));
    bytes
}

fn high_dword(address: u64) -> [u8; 4] {
    ((address >> 32) as u32).to_le_bytes()
}

fn put<const N: usize>(bytes: &mut [u8], at: usize, field: [u8; N]) {
    bytes[at..at + N].copy_from_slice(&field);
}
