//! The rules that a compiler may rely on. What it makes of an input that breaks one is inconclusive, and no finding.

use super::{Build, Refusal};
use crate::program::{System, written, written_by_assembly};
use crate::verdict::{Failure, Kind, PassRole, Reason, Strategy};
use lanefuzz_isa::object::UserSgpr;
use lanefuzz_isa::{Encoding, Op, Reg, RegFile, RegSet, ScratchMode, WaveSize, abi};
use lanefuzz_mir::ir::Convention;
use lanefuzz_mir::{Function, Instr, Module, Operand, Preloaded, Pseudo, RegOperand, Stage};

/// A reason to set an input aside as unfair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rule {
    /// What summaries count it under.
    pub name: &'static str,
    /// Why no compiler is to blame.
    pub reason: &'static str,
}

macro_rules! rules {
    ($($rule:ident = $name:literal: $reason:literal,)*) => {
        $(pub(crate) const $rule: Rule = Rule { name: $name, reason: $reason };)*

        /// Every rule.
        pub const RULES: &[Rule] = &[$($rule),*];
    };
}

rules! {
    NO_STARTING_PASS = "no-starting-pass":
        "llc cannot start at the pass that the MIR is ready for, and MIR that no pass has run on cannot be emitted.",
    SHORT_BRANCHES = "short-branches":
        "A test's range for branches is too short for even the code of a long branch, so relaxation has no end.",
    AGPR_COPY_VGPR = "agpr-copy-vgpr":
        "On gfx908, llc takes a function's last VGPR for copies between AGPRs, without looking whether MIR uses it.",
    BASE_POINTER = "base-pointer":
        "llc takes `s34` for the base pointer of a realigned frame, without looking whether allocated MIR uses it.",
    RESULT_IN_SAVED = "result-in-callee-saved":
        "A callee-saved register is restored before the function ends, even if the last instruction lists it.",
    DESTROYED_DESCRIPTOR = "destroyed-descriptor":
        "Inline assembly destroys the scratch descriptor, whose registers are reserved.",
    DESTROYED_RETURN_ADDRESS = "destroyed-return-address":
        "Allocated MIR destroys its return address, and comes after the pass that would have saved it.",
    BRANCH_FOR_RETURN = "branch-for-return":
        "MIR leaves by `S_SETPC_B64`, which is a branch and no return, so no epilogue is put before it.",
    NO_SCRATCH_INPUTS = "no-scratch-inputs":
        "An entry function has a frame, and its `argumentInfo` lacks what a prologue needs to reach scratch.",
    OTHER_LAUNCH = "other-launch":
        "A kernel's `argumentInfo` has an input in other SGPRs than its descriptor, which llc makes from its attributes.",
    NO_FRAME_REGISTERS = "no-frame-registers":
        "MIR needs a stack or frame pointer, and its `machineFunctionInfo` names none, so llc uses a placeholder.",
    NOT_AS_WRITTEN = "not-as-written":
        "The compiler fails only after what lanefuzz changed to get code that runs: the start, the end, the processor or the text.",
    EXPECTED_FAILURE = "expected-failure":
        "The test runs the compiler under `not`, so it is meant to fail.",
    UNCHECKED_PROMISE = "unchecked-promise":
        "The code is wrong only with a promise such as `!tbaa`, which the input may have broken.",
    FROZEN_VALUE = "frozen-value":
        "The code uses an undefined value that `freeze` has fixed, and which any register's contents may stand for.",
    MUBUF_UNDER_FLAT = "mubuf-under-flat-scratch":
        "MIR reaches a stack object by MUBUF, and is compiled for flat scratch, which has no descriptor.",
    CALLED_ENTRY = "called-entry-function":
        "The program calls a kernel or a shader, which only the hardware can start.",
    WIDE_ADDRESS = "wide-address":
        "A global address has more than the hardware's 48 bits, and a compiler may use the others for something else.",
    UNDEFINED_FLAG = "undefined-flag":
        "MIR branches on an `undef` SCC or VCC, so a compiler may make it go either way.",
    NO_REFERENCE = "no-reference":
        "Only other code can be the reference, which cannot tell whether a program is defined on a wild input.",
    RACE = "race":
        "Lanes race for a byte of global memory, so its value depends on an order that a compiler may change.",
    OUT_OF_BOUNDS = "out-of-bounds":
        "The program reaches memory outside the variable that its pointer is based on.",
    FLOAT_CHOICE = "float-choice":
        "The results differ only in the sign or payload of a NaN, in when a denormal is flushed, or between two objects, by a little.",
    DESTROYED_STACK_POINTER = "destroyed-stack-pointer":
        "Inline assembly or a marker writes the stack or frame pointer of a function that has a frame or makes calls.",
    OTHER_CONVENTION = "other-convention":
        "A call has another calling convention than its callee.",
    OLD_ADDENDS = "old-addends":
        "MIR from before release 18 has the distance from the program counter in its addends, and llc adds it again.",
    UNKNOWN_INTRINSIC = "unknown-intrinsic":
        "The compiler does not know an intrinsic, and calls it like a function.",
    OTHER_WAVE_SIZE = "other-wave-size":
        "MIR ends with all of VCC as its result, and is compiled for wave32, where llc narrows that operand.",
    NO_WORK_ITEM_IDS = "no-work-item-ids":
        "MIR asks for a work-item's number, and has no `argumentInfo` to say where that is.",
    ADDRESS_AS_NUMBER = "address-as-number":
        "The path that the program takes depends on where a stack object or a function is, which is the compiler's choice.",
}

impl Rule {
    /// The reason for an input that breaks it. `detail` says how.
    pub(crate) fn broken(self, detail: impl Into<String>) -> Reason {
        Reason::Unfair { rule: self.name.to_owned(), detail: detail.into() }
    }
}

/// [`SHORT_BRANCHES`].
pub(super) fn excuse_short_branches(refusal: Refusal, strategy: &Strategy) -> Refusal {
    let is_shortened = strategy.flags.iter().any(|flag| flag.contains("s-branch-bits"));
    // A stack dump has the pass's description, which starts like its name.
    let is_relaxing = |pass: &String| pass.starts_with(PassRole::BranchRelaxation.name());
    match refusal.failure() {
        Some(Failure { kind: Kind::Timeout, pass: Some(pass), message, .. }) if is_shortened && is_relaxing(pass) => {
            let reason = SHORT_BRANCHES.broken(format!("no long branch fits in -amdgpu-s-branch-bits: {message}"));
            Refusal::from(reason).in_function(refusal.function)
        }
        _ => refusal,
    }
}

/// [`NO_FRAME_REGISTERS`], for MIR.
pub(super) fn excuse_placeholders(refusal: Refusal) -> Refusal {
    let Some(Failure { kind: Kind::Verifier, message, .. }) = refusal.failure() else { return refusal };
    let Some(placeholder) = ["$fp_reg", "$sp_reg"].into_iter().find(|&name| message.contains(name)) else {
        return refusal;
    };
    let reason = NO_FRAME_REGISTERS.broken(format!("the frame needs a register in place of {placeholder}"));
    Refusal::from(reason).in_function(refusal.function)
}

/// [`AGPR_COPY_VGPR`]. Only the final MIR says which register llc took.
pub(super) fn keeps_off_agpr_copy_vgpr(input: &Function, final_mir: &Module) -> Result<(), Reason> {
    let stated = |function: &Function| Reg::from_mir_name(function.info.properties.scalar("vgprForAGPRCopy")?);
    let (None, Some(reserved)) = (stated(input), final_mir.function(&input.name).and_then(stated)) else {
        return Ok(());
    };

    let named = || input.instrs().flat_map(Instr::regs).filter_map(|operand| operand.reg.as_physical());
    if named().any(|reg| reg.overlaps(reserved)) && named().any(|reg| reg.file() == RegFile::Accumulator) {
        let name = &input.name;
        return Err(AGPR_COPY_VGPR.broken(format!(
            "@{name} uses {reserved}, which llc reserves for copies between AGPRs; name another in `vgprForAGPRCopy`"
        )));
    }
    Ok(())
}

/// [`BASE_POINTER`]. Only the final MIR says whether llc has one.
pub(super) fn keeps_off_base_pointer(input: &Function, final_mir: &Module) -> Result<(), Reason> {
    let sets_it_up = |instr: &Instr| {
        let regs = [0, 1].map(|position| instr.operands.get(position).and_then(Operand::as_physical));
        instr.opcode.op() == Some(Op::S_MOV_B32) && regs == [Some(abi::BASE_POINTER), Some(abi::STACK_POINTER)]
    };
    let is_realigned = input.frame.objects.iter().any(|object| object.align > abi::STACK_ALIGNMENT);
    let has_one = is_realigned && final_mir.function(&input.name).is_some_and(|last| last.instrs().any(sets_it_up));
    if has_one && input.stage() == Stage::Allocated && written(input).contains(abi::BASE_POINTER) {
        return Err(BASE_POINTER.broken(format!("@{} writes s34, which llc reserves for its base pointer", input.name)));
    }
    Ok(())
}

/// [`RESULT_IN_SAVED`]. Only `SI_RETURN` keeps llc from restoring what it lists.
pub(super) fn ends_outside_saved(input: &Function, saved: RegSet) -> Result<(), Reason> {
    let is_end =
        |instr: &&Instr| instr.opcode.op() == Some(Op::S_ENDPGM) || instr.opcode == Pseudo::S_SETPC_B64_return.into();
    let listed = input.instrs().filter(is_end).flat_map(Instr::reads).filter(|operand| operand.is_implicit());
    let mut listed = listed.filter_map(|operand| operand.reg.as_physical()).flat_map(|reg| reg.whole().units());

    let restored = saved & written(input);
    match listed.find(|&reg| restored.contains(reg)) {
        Some(reg) => Err(RESULT_IN_SAVED.broken(format!(
            "@{} ends with a result in {reg}, which is callee-saved, so llc puts the caller's value back first",
            input.name
        ))),
        None => Ok(()),
    }
}

/// [`DESTROYED_DESCRIPTOR`], for a kernel. llc reserves the last four SGPRs of its budget, and only its final MIR says
/// which they are.
pub(super) fn keeps_moved_descriptor(final_kernel: &Function) -> Result<(), Reason> {
    match final_kernel.info.scratch_descriptor.as_physical() {
        Some(descriptor) if written_by_assembly(final_kernel).any(|reg| reg.overlaps(descriptor)) => {
            let detail = format!("inline assembly destroys {descriptor}, which is reserved for the scratch descriptor");
            Err(DESTROYED_DESCRIPTOR.broken(detail))
        }
        _ => Ok(()),
    }
}

/// [`DESTROYED_DESCRIPTOR`], where the convention fixes it. A kernel with no stack object may have it anywhere, and the
/// compiler then keeps clear of the assembly.
pub(crate) fn keeps_descriptor(function: &Function, build: &Build) -> Result<(), Reason> {
    let is_fixed = !function.is_kernel() || !function.frame.objects.is_empty();
    let has_descriptor = build.scratch == ScratchMode::Mubuf && build.is_from_ir() && is_fixed;
    if has_descriptor && written_by_assembly(function).any(|reg| reg.overlaps(abi::SCRATCH_DESCRIPTOR)) {
        return Err(DESTROYED_DESCRIPTOR.broken("inline assembly destroys the scratch descriptor, which is reserved"));
    }
    Ok(())
}

/// [`DESTROYED_RETURN_ADDRESS`], for an allocated function that the reference has seen to end with another.
pub(crate) fn may_lose_return_address(function: &Function, build: &Build) -> Result<(), Reason> {
    // Where the return address is not callee-saved, a return names its own copy of it.
    let is_callee_saved = build.masks.under(abi::Convention::C).contains(abi::RETURN_ADDRESS);
    let will_be_saved =
        build.facts(&function.name).is_some_and(|facts| facts.callee_saved.contains(abi::RETURN_ADDRESS));
    if is_callee_saved && !will_be_saved && function.instrs().any(|instr| instr.opcode.is_return()) {
        let detail = "the function destroys its return address, and no later pass would save it";
        return Err(DESTROYED_RETURN_ADDRESS.broken(detail));
    }
    Ok(())
}

/// [`BRANCH_FOR_RETURN`], for a function that has been seen to break the convention.
pub(crate) fn ends_in_returns(function: &Function) -> Result<(), Reason> {
    let ends = function.layout.iter().map(|&block| &function[block]).filter(|block| block.successors.is_empty());
    let mut last = ends.filter_map(|block| block.instrs.last());
    if last.any(|instr| instr.opcode.op() == Some(Op::S_SETPC_B64)) {
        return Err(BRANCH_FOR_RETURN.broken("the function leaves by `S_SETPC_B64`, and so gets no epilogue"));
    }
    Ok(())
}

/// [`NO_SCRATCH_INPUTS`]. `has_frame` says whether the function uses scratch at all.
pub(crate) fn can_reach_scratch(function: &Function, has_frame: bool, build: &Build) -> Result<(), Reason> {
    let needs_inputs = function.is_kernel() && has_frame && !build.target.processor.has_architected_flat_scratch();
    let base = match (build.scratch, build.system) {
        (ScratchMode::Mubuf, System::Hsa) => Some("privateSegmentBuffer"),
        // The prologue makes the descriptor, or loads it from a table.
        (ScratchMode::Mubuf, _) | (_, System::Pal) => None,
        _ => Some("flatScratchInit"),
    };
    let mut needed = base.into_iter().chain(["privateSegmentWaveByteOffset"]);
    if needs_inputs && needed.any(|name| function.info.preloaded(name).is_none()) {
        return Err(
            NO_SCRATCH_INPUTS.broken("an entry function with a frame needs its scratch inputs in `argumentInfo`")
        );
    }
    Ok(())
}

/// [`OTHER_LAUNCH`], for a kernel in MIR that is launched by its descriptor.
pub(crate) fn has_inputs_where_launched(function: &Function, build: &Build) -> Result<(), Reason> {
    let Some(kernel) = build.program.kernel(&function.name) else { return Ok(()) };
    let descriptor = &kernel.descriptor;

    let mut launched = Vec::new();
    let mut next = 0;
    for (name, input) in
        Preloaded::USER_SGPRS.into_iter().zip(UserSgpr::ALL).filter(|&(_, input)| descriptor.has(input))
    {
        launched.push((name, next));
        next += input.dwords();
    }
    let ids = ["workGroupIDX", "workGroupIDY", "workGroupIDZ"].into_iter().zip(descriptor.workgroup_ids);
    let others = [
        ("workGroupInfo", descriptor.has_workgroup_info),
        ("privateSegmentWaveByteOffset", descriptor.has_private_segment),
    ];
    let system = ids.chain(others).filter(|&(_, is_given)| is_given).map(|(name, _)| name);
    launched.extend(system.zip(descriptor.user_sgpr_count..));

    for (name, index) in launched {
        let stated = function.info.preloaded(name).map(|input| input.reg);
        if let Some(stated) = stated.filter(|reg| reg.is_sgpr() && reg.index() != index) {
            return Err(OTHER_LAUNCH.broken(format!("it has {name} in {stated}, and a launch puts that in s{index}")));
        }
    }
    Ok(())
}

/// [`MUBUF_UNDER_FLAT`].
pub(super) fn keeps_to_scratch_mode(input: &Function, scratch: ScratchMode) -> Result<(), Reason> {
    let is_mubuf =
        |instr: &&Instr| instr.opcode.as_target().is_some_and(|opcode| opcode.encoding() == Encoding::Buffer);
    let names_object = |instr: &Instr| instr.operands.iter().any(|operand| operand.as_frame().is_some());
    if scratch == ScratchMode::Flat && input.instrs().filter(is_mubuf).any(names_object) {
        return Err(MUBUF_UNDER_FLAT.broken("it reaches a stack object by MUBUF, and the strategy has flat scratch"));
    }
    Ok(())
}

/// [`DESTROYED_STACK_POINTER`]. A function with no call and no frame needs neither register, and saves them like any other.
pub(crate) fn keeps_stack_registers(function: &Function) -> Result<(), Reason> {
    let is_reserved = |reg: &Reg| reg.overlaps(abi::STACK_POINTER) || reg.overlaps(abi::FRAME_POINTER);
    let has_call = || function.instrs().any(|instr| call_mask(function, instr).is_some());
    // LLVM's tests leave no SGPR free with an `S_NOP` that defines them all, and the marker then gives them values.
    let markers = function.instrs().filter(|instr| instr.opcode.op() == Some(Op::S_NOP));
    let by_markers = markers.flat_map(Instr::defs).filter_map(|def| def.reg.as_physical());
    let by_markers = by_markers.filter(|reg| reg.overlaps(abi::STACK_POINTER));
    match written_by_assembly(function).find(is_reserved).into_iter().chain(by_markers).next() {
        Some(reg) if !function.is_kernel() && (has_call() || !function.frame.objects.is_empty()) => {
            Err(DESTROYED_STACK_POINTER
                .broken(format!("inline assembly or a marker in @{} writes {reg}", function.name)))
        }
        _ => Ok(()),
    }
}

/// [`ADDRESS_AS_NUMBER`], for the base of flat scratch. A prologue sets that up only if it has a use for it.
pub(crate) fn leaves_scratch_base_alone(function: &Function) -> Result<(), Reason> {
    let is_base = |operand: &RegOperand| operand.reg.as_physical().is_some_and(|reg| reg.overlaps(Reg::FLAT_SCRATCH));
    let mut copies = function.instrs().filter(|instr| instr.opcode == Pseudo::COPY.into());
    if copies.any(|copy| copy.reads().any(is_base)) {
        return Err(ADDRESS_AS_NUMBER.broken("the program reads the base of flat scratch as a number"));
    }
    Ok(())
}

/// [`UNKNOWN_INTRINSIC`].
pub(crate) fn has_known_intrinsics(build: &Build) -> Result<(), Reason> {
    match build.program.undefined_symbols().find(|name| name.starts_with("llvm.amdgcn.")) {
        Some(name) => Err(UNKNOWN_INTRINSIC.broken(format!("the compiler does not know @{name}"))),
        None => Ok(()),
    }
}

/// [`OTHER_WAVE_SIZE`].
pub(crate) fn fits_wave_size(function: &Function, build: &Build) -> Result<(), Reason> {
    let ends = function.instrs().filter(|instr| instr.opcode.op() == Some(Op::S_ENDPGM));
    let has_whole_vcc = ends.flat_map(Instr::reads).any(|operand| operand.reg.as_physical() == Some(Reg::VCC));
    if has_whole_vcc && build.target.wave == WaveSize::W32 {
        return Err(OTHER_WAVE_SIZE.broken("its result is in all of VCC, and the wave has 32 lanes"));
    }
    Ok(())
}

/// [`NO_WORK_ITEM_IDS`].
pub(super) fn places_work_item_ids(function: &Function) -> Result<(), Reason> {
    let asks =
        |instr: &Instr| function.intrinsic(instr).is_some_and(|name| name.starts_with("llvm.amdgcn.workitem.id."));
    if function.info.preloaded.is_empty() && function.instrs().any(asks) {
        return Err(NO_WORK_ITEM_IDS.broken("it asks for a work-item's number, and has no `argumentInfo`"));
    }
    Ok(())
}

/// [`OLD_ADDENDS`], for a release from 18 on.
pub(super) fn has_plain_addends(function: &Function) -> Result<(), Reason> {
    let is_old = |instr: &Instr| match instr.operands.get(1..3) {
        Some(&[Operand::Global { offset: low, .. }, Operand::Global { offset: high, .. }]) => {
            high == low.wrapping_add(8)
        }
        _ => false,
    };
    if function.instrs().filter(|instr| instr.opcode == Pseudo::SI_PC_ADD_REL_OFFSET.into()).any(is_old) {
        return Err(OLD_ADDENDS.broken("SI_PC_ADD_REL_OFFSET has the addends of a release before 18"));
    }
    Ok(())
}

/// [`OTHER_CONVENTION`] and [`CALLED_ENTRY`]. A call's mask says whether it is by `amdgpu_gfx`.
pub(crate) fn calls_by_their_conventions(function: &Function, module: &Module) -> Result<(), Reason> {
    for instr in function.instrs() {
        let Some(mask) = call_mask(function, instr).filter(|mask| mask.starts_with("csr_amdgpu")) else { continue };
        let named = instr.operands.iter().find_map(|operand| match *operand {
            Operand::Global { name, .. } => module.function(&function[name]),
            _ => None,
        });
        if let Some(callee) = named.filter(|callee| callee.is_kernel()) {
            return Err(CALLED_ENTRY.broken(format!("@{} calls the entry function @{}", function.name, callee.name)));
        }
        let is_other = |callee: &&Function| match callee.signature.convention {
            Convention::C => mask.contains("si_gfx"),
            Convention::Gfx => !mask.contains("si_gfx"),
            _ => false,
        };
        if let Some(callee) = named.filter(is_other) {
            return Err(
                OTHER_CONVENTION.broken(format!("@{} calls @{} by another convention", function.name, callee.name))
            );
        }
    }
    Ok(())
}

fn call_mask<'a>(function: &'a Function, instr: &Instr) -> Option<&'a str> {
    instr
        .operands
        .iter()
        .find_map(|operand| if let Operand::RegMask(mask) = *operand { Some(&function[mask]) } else { None })
}
