//! The values that every kernel and function may receive beside its parameters, and `argumentInfo`.

use super::{Builder, descriptor_of};
use lanefuzz_isa::{Reg, abi};
use lanefuzz_mir::ir::{Convention, Signature};
use lanefuzz_mir::{AddressSpace, Generic, Operand, Preloaded, Type, VReg};

/// The bits of one work-item ID where the three are packed.
const ID_BITS: u32 = 10;

/// A value that a launch supplies and calls hand on, unless an `"amdgpu-no-*"` attribute declines it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// The address of the dispatch packet.
    DispatchPointer,
    /// The address of the queue.
    QueuePointer,
    /// The address of the hidden kernel arguments.
    ImplicitArguments,
    /// The number of the dispatch.
    DispatchId,
    /// The workgroup's ID in x.
    WorkgroupX,
    /// The workgroup's ID in y.
    WorkgroupY,
    /// The workgroup's ID in z.
    WorkgroupZ,
    /// The number by which a function finds its kernel's LDS variables.
    LdsKernelId,
    /// The work-item's ID in x.
    WorkItemX,
    /// The work-item's ID in y.
    WorkItemY,
    /// The work-item's ID in z.
    WorkItemZ,
}

/// Each input with its key in `argumentInfo`, the attribute that declines it, its intrinsic, and its register in a
/// call.
const TABLE: [(Input, &str, &str, &str, Reg); 11] = [
    (
        Input::DispatchPointer,
        "dispatchPtr",
        "amdgpu-no-dispatch-ptr",
        "llvm.amdgcn.dispatch.ptr",
        abi::DISPATCH_POINTER,
    ),
    (Input::QueuePointer, "queuePtr", "amdgpu-no-queue-ptr", "llvm.amdgcn.queue.ptr", abi::QUEUE_POINTER),
    (
        Input::ImplicitArguments,
        "implicitArgPtr",
        "amdgpu-no-implicitarg-ptr",
        "llvm.amdgcn.implicitarg.ptr",
        abi::IMPLICIT_ARGUMENT_POINTER,
    ),
    (Input::DispatchId, "dispatchID", "amdgpu-no-dispatch-id", "llvm.amdgcn.dispatch.id", abi::DISPATCH_ID),
    (
        Input::WorkgroupX,
        "workGroupIDX",
        "amdgpu-no-workgroup-id-x",
        "llvm.amdgcn.workgroup.id.x",
        abi::WORKGROUP_IDS[0],
    ),
    (
        Input::WorkgroupY,
        "workGroupIDY",
        "amdgpu-no-workgroup-id-y",
        "llvm.amdgcn.workgroup.id.y",
        abi::WORKGROUP_IDS[1],
    ),
    (
        Input::WorkgroupZ,
        "workGroupIDZ",
        "amdgpu-no-workgroup-id-z",
        "llvm.amdgcn.workgroup.id.z",
        abi::WORKGROUP_IDS[2],
    ),
    (Input::LdsKernelId, "LDSKernelId", "amdgpu-no-lds-kernel-id", "llvm.amdgcn.lds.kernel.id", abi::LDS_KERNEL_ID),
    (Input::WorkItemX, "workItemIDX", "amdgpu-no-workitem-id-x", "llvm.amdgcn.workitem.id.x", abi::WORK_ITEM_IDS),
    (Input::WorkItemY, "workItemIDY", "amdgpu-no-workitem-id-y", "llvm.amdgcn.workitem.id.y", abi::WORK_ITEM_IDS),
    (Input::WorkItemZ, "workItemIDZ", "amdgpu-no-workitem-id-z", "llvm.amdgcn.workitem.id.z", abi::WORK_ITEM_IDS),
];

impl Input {
    /// Sets the attributes that decline every input but those in `kept`. A caller must keep all that its callees do.
    pub fn keep_only(signature: &mut Signature, kept: &[Input]) {
        for (_, _, attribute, ..) in TABLE.iter().filter(|row| !kept.contains(&row.0)) {
            signature.set_attribute(attribute, "");
        }
        // LLVM 22 passes a workgroup ID unless the matching cluster ID is declined too.
        for axis in ["x", "y", "z"] {
            signature.set_attribute(&format!("amdgpu-no-cluster-id-{axis}"), "");
        }
    }

    /// The intrinsic that reads it, such as `llvm.amdgcn.workitem.id.x`.
    pub fn intrinsic(self) -> &'static str {
        TABLE[self as usize].3
    }

    pub(crate) fn from_intrinsic(name: &str) -> Option<Input> {
        TABLE.iter().find(|row| row.3 == name).map(|row| row.0)
    }

    /// Its key in `argumentInfo`.
    pub(crate) fn key(self) -> &'static str {
        TABLE[self as usize].1
    }

    /// Where a function receives it.
    pub(crate) fn register(self) -> Reg {
        TABLE[self as usize].4
    }

    pub(crate) fn workgroup_axis(self) -> Option<u32> {
        (self as u32).checked_sub(Input::WorkgroupX as u32).filter(|&axis| axis < 3)
    }

    fn work_item_axis(self) -> Option<u32> {
        (self as u32).checked_sub(Input::WorkItemX as u32)
    }

    /// The bits of [`Input::register`] that hold it, if not all.
    pub(crate) fn mask(self) -> Option<u32> {
        self.work_item_axis().map(|axis| ((1 << ID_BITS) - 1) << (ID_BITS * axis))
    }

    fn is_kept_by(self, signature: &Signature) -> bool {
        signature.attribute(TABLE[self as usize].2).is_none()
    }

    pub(super) fn received_by(signature: &Signature) -> impl Iterator<Item = Input> {
        let receives = matches!(signature.convention, Convention::C | Convention::Fast | Convention::Cold);
        TABLE.iter().map(|row| row.0).filter(move |input| receives && input.is_kept_by(signature))
    }
}

impl Builder<'_> {
    pub(super) fn describe_function(&mut self, signature: &Signature, stack_bytes: u32) {
        let info = &mut self.function.info;
        info.scratch_descriptor = descriptor_of(signature.convention).into();
        info.frame_pointer = abi::FRAME_POINTER.into();
        info.stack_pointer = abi::STACK_POINTER.into();
        if stack_bytes > 0 {
            info.properties.set("bytesInStackArgArea", stack_bytes);
        }
        if self.uses_mubuf() {
            self.preload("privateSegmentBuffer", descriptor_of(signature.convention), None);
        }
        Input::received_by(signature).for_each(|input| self.preload(input.key(), input.register(), input.mask()));
    }

    /// Lays out the SGPRs and VGPRs that the launch sets, in the order of the kernel descriptor's bits.
    pub(super) fn describe_kernel(&mut self, signature: &Signature) {
        let processor = self.target.processor;
        let manual_scratch = !processor.has_architected_flat_scratch();
        let kept = |input: Input| input.is_kept_by(signature);
        let workgroup = |input: Input| (input.key(), 1, kept(input) && !processor.has_architected_sgprs());
        let sgprs = [
            ("privateSegmentBuffer", 4, self.uses_mubuf()),
            (Input::DispatchPointer.key(), 2, kept(Input::DispatchPointer)),
            (Input::QueuePointer.key(), 2, kept(Input::QueuePointer)),
            ("kernargSegmentPtr", 2, !signature.params.is_empty() || kept(Input::ImplicitArguments)),
            (Input::DispatchId.key(), 2, kept(Input::DispatchId)),
            ("flatScratchInit", 2, manual_scratch),
            (Input::WorkgroupX.key(), 1, !processor.has_architected_sgprs()),
            workgroup(Input::WorkgroupY),
            workgroup(Input::WorkgroupZ),
            ("privateSegmentWaveByteOffset", 1, manual_scratch),
        ];
        let mut next = 0;
        for (key, dwords, _) in sgprs.into_iter().filter(|row| row.2) {
            self.preload(key, Reg::sgprs(next, dwords), None);
            next += dwords;
        }
        let axes = if kept(Input::WorkItemZ) { 3 } else { 1 + u32::from(kept(Input::WorkItemY)) };
        for (axis, input) in (0..axes).zip([Input::WorkItemX, Input::WorkItemY, Input::WorkItemZ]) {
            match processor.has_packed_work_item_ids() && axes > 1 {
                true => self.preload(input.key(), Reg::vgpr(0), input.mask()),
                false => self.preload(input.key(), Reg::vgpr(axis), None),
            }
        }
        self.function.info.is_entry = true;
        self.function.info.kernarg_size = signature.kernarg_layout().1;
    }

    fn preload(&mut self, key: &str, reg: Reg, mask: Option<u32>) {
        self.function.info.preloaded.push(Preloaded { name: key.to_owned(), reg, mask });
    }

    /// Lists in `copies` the inputs that a callee with `signature` receives.
    pub(super) fn forward_inputs(&mut self, signature: &Signature, copies: &mut Vec<(Reg, VReg)>) {
        let mut packed_ids = None;
        for input in Input::received_by(signature) {
            let value = self.read_input(input);
            let Some(axis) = input.work_item_axis() else {
                copies.push((input.register(), value));
                continue;
            };
            let shift = self.constant(Type::S32, (ID_BITS * axis).into());
            let field = self.build(Generic::G_SHL, Type::S32, [value, shift].map(Operand::read));
            let merge = |others| self.build(Generic::G_OR, Type::S32, [others, field].map(Operand::read));
            packed_ids = Some(packed_ids.map_or(field, merge));
        }
        copies.extend(packed_ids.map(|ids| (abi::WORK_ITEM_IDS, ids)));
    }

    fn read_input(&mut self, input: Input) -> VReg {
        let ty = match input {
            Input::DispatchId => Type::S64,
            _ if input.register().dwords() == 2 => Type::pointer(AddressSpace::CONSTANT),
            _ => Type::S32,
        };
        let own = &self.function.signature;
        let has_it = match own.convention {
            Convention::Kernel => input != Input::LdsKernelId && input.is_kept_by(own),
            _ => Input::received_by(own).any(|received| received == input),
        };
        if has_it { self.intrinsic(input.intrinsic(), ty) } else { self.constant(ty, 0) }
    }
}
