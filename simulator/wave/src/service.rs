//! What the runtime does for a kernel on the host's side.
//!
//! A kernel finds each service through a hidden argument. Those point to where no memory is, so that the first use of a
//! service stops the run, and says which it was.

use crate::trap::{Space, Trap};

const FIRST_ADDRESS: u64 = 0x7f02_0000_0000;
/// More than any offset into a service's own structures.
const STRIDE: u64 = 1 << 28;

/// A service of the runtime. None is modelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Service {
    /// OpenCL's `printf`, and HIP's where it is buffered.
    #[error("printf")]
    Printf,
    /// HIP's `printf` and `assert`, and the sanitizers' reports.
    #[error("a host call (printf, assert or a sanitizer's report)")]
    HostCall,
    /// A barrier of all the workgroups of a cooperative launch.
    #[error("a barrier of the whole grid")]
    GridBarrier,
    /// `malloc` and `new`.
    #[error("malloc")]
    Heap,
    /// OpenCL's `enqueue_kernel`.
    #[error("enqueue_kernel")]
    Enqueue,
}

/// Each with the offsets of its hidden arguments before code object version 5, and from it on.
const SERVICES: [(Service, &[usize], &[usize]); 5] = [
    (Service::Printf, &[], &[72]),
    (Service::HostCall, &[24], &[80]),
    (Service::GridBarrier, &[48], &[88]),
    (Service::Heap, &[], &[96]),
    (Service::Enqueue, &[32, 40], &[104, 112]),
];

impl Service {
    /// The offset and the value of each hidden argument that points to one.
    pub(crate) fn pointers(code_object_version: u32) -> impl Iterator<Item = (usize, u64)> {
        (0..).zip(SERVICES).flat_map(move |(number, (_, earlier, later))| {
            let offsets = if code_object_version >= 5 { later } else { earlier };
            offsets.iter().map(move |&offset| (offset, FIRST_ADDRESS + number * STRIDE))
        })
    }

    /// The one that has this address.
    #[inline]
    pub(crate) fn at(address: u64) -> Option<Service> {
        let number = address.checked_sub(FIRST_ADDRESS)? / STRIDE;
        SERVICES.get(usize::try_from(number).ok()?).map(|&(service, ..)| service)
    }
}

impl Trap {
    /// The service that the access was meant for. Such a trap is no fault of the program's.
    pub fn service(&self) -> Option<Service> {
        match *self {
            Trap::OutOfBounds { space: Space::Global, address, .. } => Service::at(address),
            _ => None,
        }
    }
}
