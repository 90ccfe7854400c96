//! A kernel's descriptor and metadata, with what it and everything that it calls need.

use crate::{CompiledFunction, Path, budget, query};
use lanefuzz_isa::object::{Argument, KernelDescriptor, KernelMetadata, UserSgpr};
use lanefuzz_isa::{Feature, Op, Processor, Reg, RegFile, RegSet, Role, Target, abi};
use lanefuzz_mir::ir::IrType;
use lanefuzz_mir::{AddressSpace, Function, Instr, Module, Operand, Preloaded};

const SYSTEM_SGPRS: [&str; 5] =
    ["workGroupIDX", "workGroupIDY", "workGroupIDZ", "workGroupInfo", "privateSegmentWaveByteOffset"];
/// The size of the hidden arguments, in version 5 of the format.
const HIDDEN_ARGUMENT_BYTES: u32 = 256;
/// The hidden arguments that every launch fills in, each with its offset and size.
const HIDDEN_ARGUMENTS: [(&str, u32, u32); 13] = [
    ("hidden_block_count_x", 0, 4),
    ("hidden_block_count_y", 4, 4),
    ("hidden_block_count_z", 8, 4),
    ("hidden_group_size_x", 12, 2),
    ("hidden_group_size_y", 14, 2),
    ("hidden_group_size_z", 16, 2),
    ("hidden_remainder_x", 18, 2),
    ("hidden_remainder_y", 20, 2),
    ("hidden_remainder_z", 22, 2),
    ("hidden_global_offset_x", 40, 8),
    ("hidden_global_offset_y", 48, 8),
    ("hidden_global_offset_z", 56, 8),
    ("hidden_grid_dims", 64, 2),
];
/// Those that stand in for the aperture registers.
const APERTURE_ARGUMENTS: [(&str, u32, u32); 2] =
    [("hidden_private_base", abi::PRIVATE_APERTURE_OFFSET, 4), ("hidden_shared_base", abi::SHARED_APERTURE_OFFSET, 4)];

/// Walks the call graph.
struct Usage<'a> {
    module: &'a Module,
    compiled: &'a [CompiledFunction],
    registers: RegSet,
    /// The registers from which 64-bit vector shifts take their amounts.
    shift_amounts: RegSet,
    /// Whether the stack may grow past what is counted: by recursion, a dynamic alloca, or a function not seen.
    is_unbounded: bool,
    /// For each function that has been entered, its depth of stack once that is known.
    depths: Vec<Option<Option<u32>>>,
}

impl Usage<'_> {
    /// The bytes of stack that a call of the function takes.
    fn visit(&mut self, index: usize) -> u32 {
        if let Some(known) = self.depths[index] {
            self.is_unbounded |= known.is_none();
            return known.unwrap_or(0);
        }
        self.depths[index] = Some(None);
        let (module, frame) = (self.module, &self.compiled[index].frame);
        let function = &module.functions[index];
        self.registers |= query::mentioned(function);
        self.shift_amounts.extend(function.instrs().filter_map(amount_of_wide_shift));
        self.is_unbounded |= frame.is_dynamic();
        let mut deepest = 0;
        for call in function.instrs().filter(|instr| instr.opcode.is_call() || instr.opcode.is_tail_call()) {
            let known =
                callee_of(function, call).and_then(|name| module.functions.iter().position(|other| other.name == name));
            self.is_unbounded |= known.is_none();
            let is_possible =
                |&callee: &usize| known.map_or(!module.functions[callee].is_kernel(), |known| known == callee);
            deepest = (0..module.functions.len())
                .filter(is_possible)
                .map(|callee| self.visit(callee))
                .fold(deepest, u32::max);
        }
        // A function with no frame still has its stack arguments above its caller's.
        let arguments = function
            .frame
            .objects
            .iter()
            .filter(|object| object.fixed)
            .map(|object| object.size.saturating_add_signed(object.offset));
        let depth = arguments.fold(frame.size(), u32::max).saturating_add(deepest);
        self.depths[index] = Some(Some(depth));
        depth
    }

    fn count(&self, file: RegFile) -> u32 {
        self.registers.in_file(file).filter(|reg| !reg.is_scalar() || reg.is_sgpr()).last().map_or(0, Reg::end)
    }
}

fn amount_of_wide_shift(instr: &Instr) -> Option<Reg> {
    let opcode = instr.opcode.as_target()?;
    let is_wide_shift = matches!(opcode.op, Op::V_LSHLREV_B64 | Op::V_LSHRREV_B64 | Op::V_ASHRREV_I64);
    if is_wide_shift { instr.operands[opcode.position(Role::Src(0))?].as_physical() } else { None }
}

fn callee_of<'a>(function: &'a Function, call: &Instr) -> Option<&'a str> {
    call.operands
        .iter()
        .find_map(|operand| if let Operand::Global { name, .. } = operand { Some(&function[*name]) } else { None })
}

pub(super) fn describe(
    module: &Module,
    compiled: &[CompiledFunction],
    index: usize,
    target: Target,
) -> (KernelDescriptor, KernelMetadata) {
    let (kernel, processor) = (&module.functions[index], target.processor);
    let registers = kernel.info.preloaded.iter().map(|input| input.reg).chain([Reg::vgpr(0)]).collect();
    let depths = vec![None; module.functions.len()];
    let mut usage = Usage { module, compiled, registers, shift_amounts: RegSet::EMPTY, is_unbounded: false, depths };
    let mut descriptor = KernelDescriptor::new(target);
    descriptor.private_size = usage.visit(index);
    descriptor.has_dynamic_stack = usage.is_unbounded;
    descriptor.lds_size = kernel.info.lds_size;
    describe_launch(kernel, target, &mut descriptor);
    describe_modes(kernel, &mut descriptor);

    let (vgprs, agprs) = (usage.count(RegFile::Vector), usage.count(RegFile::Accumulator));
    descriptor.sgpr_count = usage.count(RegFile::Scalar) + budget::hidden_sgprs(processor);
    if processor.has(Feature::FixedSgprCount) {
        descriptor.sgpr_count = descriptor.sgpr_count.max(budget::FIXED_SGPR_COUNT);
    }
    descriptor.vgpr_count = vgprs.max(agprs);
    if processor.has_unified_agprs() {
        descriptor.accum_offset = vgprs.next_multiple_of(4);
        descriptor.vgpr_count = if agprs > 0 { descriptor.accum_offset + agprs } else { vgprs };
    }
    // On gfx90a a 64-bit shift misreads an amount in the wave's last register, so the wave gets one more.
    if processor.base() == Processor::GFX90A && agprs == 0 && usage.shift_amounts.overlaps(Reg::vgpr(vgprs - 1)) {
        descriptor.vgpr_count += 1;
    }

    let mut metadata = KernelMetadata::default();
    (metadata.arguments, descriptor.kernarg_size) = arguments(kernel, processor);
    (metadata.sgpr_count, metadata.vgpr_count, metadata.agpr_count) =
        (descriptor.sgpr_count, descriptor.vgpr_count, agprs);
    let count = |paths: &[Path]| compiled[index].paths.iter().filter(|(path, _)| paths.contains(path)).count() as u32;
    metadata.sgpr_spill_count = count(&[Path::SgprToLane, Path::SgprToMemory]);
    metadata.vgpr_spill_count = count(&[Path::MubufSpill, Path::FlatSpill]);
    metadata.kernarg_align = kernel.signature.params.iter().map(|param| param.ty.align()).fold(8, u32::max);
    let largest_group = kernel
        .signature
        .attribute("amdgpu-flat-work-group-size")
        .and_then(|sizes| sizes.rsplit(',').next()?.parse().ok());
    metadata.max_workgroup_size = largest_group.unwrap_or(1024);
    (descriptor, metadata)
}

/// Asks the launch for what `argumentInfo` lists.
fn describe_launch(kernel: &Function, target: Target, descriptor: &mut KernelDescriptor) {
    let (info, has) = (&kernel.info, |key: &str| kernel.info.preloaded(key).is_some());
    descriptor.user_sgprs = Preloaded::USER_SGPRS.map(has);
    let first_system = SYSTEM_SGPRS
        .iter()
        .filter_map(|key| info.preloaded(key))
        .filter(|input| input.reg.is_sgpr())
        .map(|input| input.reg.index())
        .min();
    descriptor.user_sgpr_count = first_system
        .unwrap_or(UserSgpr::ALL.into_iter().filter(|&value| descriptor.has(value)).map(UserSgpr::dwords).sum());
    descriptor.workgroup_ids =
        [0, 1, 2].map(|axis| has(SYSTEM_SGPRS[axis]) || target.processor.has_architected_sgprs());
    descriptor.has_workgroup_info = has("workGroupInfo");
    descriptor.work_item_ids = if has("workItemIDZ") { 3 } else { 1 + u32::from(has("workItemIDY")) };
    descriptor.has_private_segment = match target.processor.has_architected_flat_scratch() {
        true => descriptor.private_size > 0 || descriptor.has_dynamic_stack,
        false => has("privateSegmentWaveByteOffset"),
    };
}

/// Turns off the floating-point modes that the function's `mode` does.
fn describe_modes(kernel: &Function, descriptor: &mut KernelDescriptor) {
    let is_off = |key: &str| kernel.info.is_mode_off(key);
    descriptor.ieee_mode &= !is_off("ieee");
    descriptor.dx10_clamp &= !is_off("dx10-clamp");
    let denormals =
        ["fp32-input-denormals", "fp32-output-denormals", "fp64-fp16-input-denormals", "fp64-fp16-output-denormals"];
    for (bit, _) in (4..).zip(denormals).filter(|(_, key)| is_off(key)) {
        descriptor.float_mode &= !(1 << bit);
    }
}

/// The arguments, hidden ones included, and their size.
fn arguments(kernel: &Function, processor: Processor) -> (Vec<Argument>, u32) {
    let (offsets, size) = kernel.signature.kernarg_layout();
    let describe = |(param, offset): (&lanefuzz_mir::ir::Param, u32)| {
        let (ty, space) = match (&param.by_reference, &param.ty) {
            (Some(ty), _) => (ty, None),
            (None, IrType::Pointer(AddressSpace::GLOBAL)) => (&param.ty, Some("global")),
            (None, IrType::Pointer(AddressSpace::CONSTANT)) => (&param.ty, Some("constant")),
            (None, IrType::Pointer(AddressSpace::FLAT)) => (&param.ty, Some("generic")),
            (None, ty) => (ty, None),
        };
        let mut argument = Argument::new(if space.is_some() { "global_buffer" } else { "by_value" }, offset, ty.size());
        argument.address_space = space.map(str::to_owned);
        argument
    };
    let mut arguments: Vec<Argument> = kernel.signature.params.iter().zip(offsets).map(describe).collect();
    let size = size.max(kernel.info.kernarg_size);
    if kernel.signature.attribute("amdgpu-no-implicitarg-ptr").is_some()
        || kernel.info.preloaded("kernargSegmentPtr").is_none()
    {
        return (arguments, size);
    }
    let hidden = size.next_multiple_of(8);
    let argument = |(kind, offset, size)| Argument::new(kind, hidden + offset, size);
    arguments.extend(HIDDEN_ARGUMENTS.map(argument));
    if !processor.has(Feature::ApertureRegisters) {
        arguments.extend(APERTURE_ARGUMENTS.map(argument));
    }
    (arguments, hidden + HIDDEN_ARGUMENT_BYTES)
}
