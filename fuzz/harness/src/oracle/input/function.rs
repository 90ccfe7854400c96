//! The synthetic caller of a function.

use super::Interface;
use super::shader::INPUT_SGPRS;
use super::values::{PRIVATE_REGION, Values, hash};
use lanefuzz_isa::{Reg, RegFile, RegSet, ScratchMode, Target, abi};
use lanefuzz_mir::ir::{Convention, IrType, Param};
use lanefuzz_mir::{AddressSpace, Function, Instr, RegFlags};
use lanefuzz_reference::Caller;
use lanefuzz_wave::{Dispatch, Row, Vector, Wave, Wide, Word, address};
use std::ops::Range;

const MAX_STACK_ARGUMENTS: u32 = 1 << 14;

/// The registers that a function receives.
#[derive(Clone)]
pub(crate) struct Registers {
    pub(crate) exec: u64,
    scalars: Vec<(Reg, u32)>,
    vectors: Vec<(Reg, Row)>,
}

impl Registers {
    /// Sets the arguments, and leaves the other registers as they are.
    pub(crate) fn set(&self, wave: &mut Wave) {
        let lanes = wave.all_lanes();
        wave.set_exec(self.exec);
        self.scalars.iter().for_each(|&(reg, bits)| wave.set_scalar(reg, Word::defined(bits)));
        self.vectors.iter().for_each(|(reg, row)| wave.vector_mut(*reg).write(row, lanes));
    }

    /// Gives a distinct mark to all that the function must preserve: the `saved` registers, the frame pointer, and
    /// the inactive lanes of the vector registers in `touched`.
    pub(crate) fn mark(&self, wave: &mut Wave, saved: RegSet, touched: RegSet) {
        for reg in saved.in_file(RegFile::Scalar).chain([abi::FRAME_POINTER]) {
            wave.set_scalar(reg, Word::defined(0x5a00_0000 | reg.index() << 16));
        }
        let all = wave.all_lanes();
        for reg in touched.iter().filter(|reg| !reg.is_scalar()) {
            let mark = if reg.file() == RegFile::Vector { 0x7600_0000 } else { 0x6100_0000 } | reg.index() << 16;
            let lanes = if saved.contains(reg) { all } else { all & !self.exec };
            wave.vector_mut(reg).write(&std::array::from_fn(|lane| mark | lane as u32), lanes);
        }
    }

    /// The value of a vector register, if it is an argument.
    pub(crate) fn vector(&self, reg: Reg) -> Option<Vector> {
        self.vectors.iter().rfind(|(argument, _)| *argument == reg).map(|(_, row)| Vector::defined(*row))
    }

    fn set_flags(&mut self, scc: bool, vcc: bool) {
        self.scalars.push((Reg::SCC, scc.into()));
        self.set_wide(Reg::VCC, if vcc { self.exec } else { 0 });
    }

    pub(super) fn flip_flags(&mut self) {
        let is_clear = |reg: Reg| reg.units().all(|unit| self.scalar(unit) == Some(0));
        self.set_flags(is_clear(Reg::SCC), is_clear(Reg::VCC));
    }

    pub(super) fn scalar(&self, reg: Reg) -> Option<u32> {
        self.scalars.iter().rfind(|(argument, _)| *argument == reg).map(|&(_, bits)| bits)
    }

    pub(super) fn set_wide(&mut self, reg: Reg, bits: u64) {
        let value = Wide::defined(bits);
        self.scalars.extend(reg.units().zip([value.low().bits, value.high().bits]));
    }
}

pub(super) fn call(interface: &Interface, values: &Values, dispatch: &Dispatch) -> (Caller, Registers) {
    let function = interface.function;
    let mut registers = Registers { exec: interface.exec(values), scalars: Vec::new(), vectors: Vec::new() };
    let live_ins = live_ins(interface);
    let convention = interface.signature.convention;
    if interface.sets_flags {
        let bits = values.random(0x3001);
        registers.set_flags(bits & 1 == 1, bits & 2 == 2);
    }
    if convention.is_shader() {
        // Which of them has the offset of the wave's scratch is only settled when the frame is lowered.
        registers.scalars.extend((0..INPUT_SGPRS).map(|index| (Reg::sgpr(index), 0)));
    }
    live_ins.iter().for_each(|&reg| set_untyped(&mut registers, reg, values, interface.build.target));
    let end = function
        .frame
        .objects
        .iter()
        .filter(|object| object.fixed)
        .map(|object| object.size.saturating_add_signed(object.offset))
        .max();
    let dwords = 0..u64::from(end.unwrap_or(0).min(MAX_STACK_ARGUMENTS).div_ceil(4));
    let stack_arguments = dwords.map(|dword| Vector::defined(values.divergent(0x1000 + dword))).collect();
    let stack_pointer = if function.is_kernel() || convention.is_chain() { 0 } else { values.stack_pointer };
    let mut caller = Caller { stack_pointer, stack_arguments, frame: Vec::new() };
    if !function.is_kernel() || convention.is_shader() {
        set_typed(interface, values, &live_ins, (&mut caller, &mut registers));
    }
    set_implicit(function, values, dispatch, &mut registers);
    (caller, registers)
}

/// Whether a branch has SCC or VCC as an `undef` operand, as tests write to get a second block.
pub(in crate::oracle) fn reads_undefined_flags(function: &Function) -> bool {
    let is_flag = |reg: Reg| reg == Reg::SCC || Reg::VCC.contains(reg);
    let mut operands = function.instrs().filter(|instr| instr.opcode.is_terminator()).flat_map(Instr::regs);
    operands.any(|operand| operand.flags.contains(RegFlags::UNDEF) && operand.reg.as_physical().is_some_and(is_flag))
}

/// The registers that hold something on entry, apart from those that the machine sets.
fn live_ins(interface: &Interface) -> Vec<Reg> {
    let function = interface.function;
    let listed = function.layout.first().into_iter().flat_map(|&entry| &function[entry].live_ins).map(|&(reg, _)| reg);
    let mut regs: Vec<Reg> = listed.chain(function.live_ins.iter().map(|&(reg, _)| reg)).collect();
    if !function.tracks_liveness {
        regs.extend(function.instrs().flat_map(Instr::reads).filter_map(|operand| operand.reg.as_physical()));
    }
    // A shader makes its own descriptor and stack pointer, and has no return address.
    let is_shader = interface.signature.convention.is_shader();
    let descriptor = interface.build.facts(&function.name).filter(|facts| facts.convention != abi::Convention::C);
    let descriptor = descriptor.map_or(function.scratch_descriptor(), |facts| facts.scratch_descriptor);
    let is_descriptor = |reg: Reg| interface.build.scratch == ScratchMode::Mubuf && descriptor.overlaps(reg);
    let is_machine_s = |reg: Reg| is_descriptor(reg) || Reg::sgprs(30, 3).contains(reg);
    let is_general = |reg: Reg| {
        !reg.is_scalar() || reg.is_sgpr() || [Reg::VCC, Reg::SCC, Reg::M0].iter().any(|other| other.contains(reg))
    };
    regs.retain(|&reg| is_general(reg) && (is_shader || !is_machine_s(reg)));
    regs.sort_by_key(|reg| (reg.dwords(), *reg));
    regs.dedup();
    regs.into_iter().map(Reg::whole).collect()
}

/// With no type to go by, a pair of registers is most likely a pointer.
fn set_untyped(registers: &mut Registers, reg: Reg, values: &Values, target: Target) {
    let place = u64::from(reg.index()) + if reg.is_scalar() { 0 } else { 0x400 };
    let ty = IrType::Vector(reg.dwords(), Box::new(IrType::Int(32)));
    if let Some(descriptor) = values.descriptor(&ty, reg.index(), target)
        && reg.is_scalar()
    {
        return registers.scalars.extend(reg.units().zip(descriptor));
    }
    let is_pointer = reg.dwords() == 2 && reg != Reg::VCC && !values.random(place + 0x2000).is_multiple_of(8);
    let pointer = values.pointer(AddressSpace::GLOBAL, place as u32 % 0x3f0);
    for (dword, unit) in (0..).zip(reg.units()) {
        let part = |offset: u64| ((pointer + offset) >> (32 * dword)) as u32;
        match (unit.is_scalar(), is_pointer) {
            (true, true) => registers.scalars.push((unit, part(0))),
            (true, false) if unit == Reg::SCC => registers.scalars.push((unit, values.random(place) as u32 & 1)),
            (true, false) => registers.scalars.push((unit, values.uniform(place + dword))),
            (false, true) => registers.vectors.push((unit, std::array::from_fn(|lane| part(lane as u64 * 4096)))),
            (false, false) => registers.vectors.push((unit, values.divergent(place + dword))),
        }
    }
}

/// The scalars of a type, in the order of their registers. Vectors of 16-bit elements travel two to a register.
pub(in crate::oracle) fn scalars(ty: &IrType) -> Vec<IrType> {
    match ty {
        IrType::Void => Vec::new(),
        IrType::Vector(count, element) if element.bits() == 16 => {
            vec![IrType::Int(32); count.div_ceil(2).min(1024) as usize]
        }
        IrType::Vector(..) | IrType::Array(..) | IrType::Struct { .. } => {
            ty.members().take(1024).flat_map(|(_, member)| scalars(member)).collect()
        }
        _ if ty.bits() > 64 => vec![IrType::Int(32); ty.bits().div_ceil(32) as usize],
        _ => vec![ty.clone()],
    }
}

/// The VGPRs that take arguments. An ordinary function has the work-item IDs in the next.
fn argument_vgprs(convention: Convention) -> Range<u32> {
    match convention {
        _ if convention.is_shader() => 0..136,
        _ if convention.is_chain() => 8..256,
        Convention::Gfx | Convention::GfxWholeWave => 0..32,
        _ => 0..31,
    }
}

fn dwords(param: &Param, index: u32, values: &Values, target: Target) -> Vec<Row> {
    if let Some(descriptor) = values.descriptor(&param.ty, index, target) {
        // One that is not uniform differs in its base, which makes a compiler loop over the lanes.
        let step = |dword| if dword == 0 && !param.in_reg { 0x1000 } else { 0 };
        let row = |dword: usize| std::array::from_fn(|lane| descriptor[dword] + lane as u32 % 3 * step(dword));
        return (0..4).map(row).collect();
    }
    let split = |(part, ty): (u32, &IrType)| {
        let value = values.of_type((param, ty), index * 8 + part, param.in_reg);
        (0..ty.bits().div_ceil(32)).map(move |dword| value.map(|value| (value >> (32 * dword)) as u32))
    };
    (0..).zip(&scalars(&param.ty)).flat_map(split).collect()
}

/// The entries of `argumentInfo` that a function may lack, each with the attribute that declines it.
const DECLINED_BY: [(&str, &str); 8] = [
    ("dispatchPtr", "amdgpu-no-dispatch-ptr"),
    ("queuePtr", "amdgpu-no-queue-ptr"),
    ("implicitArgPtr", "amdgpu-no-implicitarg-ptr"),
    ("dispatchID", "amdgpu-no-dispatch-id"),
    ("workGroupIDX", "amdgpu-no-workgroup-id-x"),
    ("workGroupIDY", "amdgpu-no-workgroup-id-y"),
    ("workGroupIDZ", "amdgpu-no-workgroup-id-z"),
    ("LDSKernelId", "amdgpu-no-lds-kernel-id"),
];

/// The values that a function receives beside its arguments, apart from the scratch descriptor.
///
/// llc lists them all for any callee, even those that it declines and the descriptor under flat scratch. Their
/// registers then hold `inreg` arguments.
fn supplied(function: &Function) -> impl Iterator<Item = &lanefuzz_mir::Preloaded> {
    let is_declined = |name: &str| {
        !function.is_kernel()
            && DECLINED_BY
                .iter()
                .any(|&(key, attribute)| key == name && function.signature.attribute(attribute).is_some())
    };
    function
        .info
        .preloaded
        .iter()
        .filter(move |preloaded| preloaded.name != "privateSegmentBuffer" && !is_declined(&preloaded.name))
}

/// Replaces the arguments with values of their IR types, placed as LLVM's convention places them.
fn set_typed(
    interface: &Interface,
    values: &Values,
    live_ins: &[Reg],
    (caller, registers): (&mut Caller, &mut Registers),
) {
    let function = interface.function;
    if !function.signature.params.is_empty() {
        values.start_again();
    }
    let is_implicit = |reg: Reg| supplied(function).any(|preloaded| preloaded.reg.overlaps(reg));
    let free: RegSet = live_ins.iter().copied().filter(|&reg| reg.is_sgpr() && !is_implicit(reg)).collect();
    let (mut sgprs, mut vgprs, mut stack) =
        (free.iter(), argument_vgprs(function.signature.convention).map(Reg::vgpr), 0);
    let returns_by_pointer = returns_by_pointer(function);
    if returns_by_pointer {
        // The region that is furthest below the stack pointer has the most room.
        let pointer = values.pointer(AddressSpace::PRIVATE, 7) as u32;
        registers.vectors.extend(vgprs.next().map(|reg| (reg, [pointer; _])));
    }
    for (index, param) in (0..).zip(&function.signature.params) {
        if let Some(ty) = &param.by_value {
            stack = (stack * 4usize).next_multiple_of(param.align.unwrap_or(4) as usize) / 4
                + ty.size().div_ceil(4) as usize;
            continue;
        }
        for row in dwords(param, index, values, interface.build.target) {
            match param.in_reg.then(|| sgprs.next()).flatten().or_else(|| vgprs.next()) {
                Some(reg) if reg.is_scalar() => registers.scalars.push((reg, row[0])),
                Some(reg) => registers.vectors.push((reg, row)),
                None => {
                    caller.stack_arguments.get_mut(stack).into_iter().for_each(|slot| *slot = Vector::defined(row));
                    stack += 1;
                }
            }
        }
    }
    let is_private = |param: &Param| {
        param.by_value.is_none() && scalars(&param.ty).contains(&IrType::Pointer(AddressSpace::PRIVATE))
    };
    if caller.stack_pointer > 0 && (returns_by_pointer || function.signature.params.iter().any(is_private)) {
        let dword = |seed| Vector::defined(std::array::from_fn(|lane| hash(seed, lane as u64) as u32));
        caller.frame = (0..u64::from(9 * PRIVATE_REGION / 4)).map(|index| dword(values.random(index))).collect();
    }
}

/// Whether its result is too long for registers, and goes where a hidden first argument points.
fn returns_by_pointer(function: &Function) -> bool {
    let mut returned = function.instrs().filter(|instr| instr.opcode.is_return()).flat_map(Instr::reads);
    let has_registers = returned.any(|operand| operand.reg.as_physical().is_some_and(|reg| !reg.is_scalar()));
    let is_long = scalars(&function.signature.result.ty).iter().map(|ty| ty.bits().div_ceil(32)).sum::<u32>() > 32;
    is_long && !has_registers && !function.is_kernel()
}

/// What a kernel passes on to every function: its pointers and its IDs.
fn set_implicit(function: &Function, values: &Values, dispatch: &Dispatch, registers: &mut Registers) {
    let group = values.random(0x3000) % 4;
    registers.scalars.extend([(Reg::ttmp(9), group as u32), (Reg::ttmp(7), 0), (Reg::ttmp(8), 0)]);
    registers.scalars.push((Reg::MODE, function.float_mode()));
    for preloaded in supplied(function) {
        let value = match preloaded.name.as_str() {
            "dispatchPtr" => address::DISPATCH_PACKET,
            "queuePtr" => address::QUEUE,
            "implicitArgPtr" => dispatch.implicit_arguments(),
            "dispatchID" => Dispatch::ID,
            "workGroupIDX" => group,
            "kernargSegmentPtr" => address::KERNARG,
            "flatScratchInit" => lanefuzz_machine::Call::SCRATCH,
            "workGroupIDY" | "workGroupIDZ" | "LDSKernelId" | "privateSegmentWaveByteOffset" => 0,
            "workItemIDX" if !preloaded.reg.is_scalar() => {
                registers.vectors.push((preloaded.reg, std::array::from_fn(|lane| lane as u32)));
                continue;
            }
            // Where they are not packed with the first.
            "workItemIDY" | "workItemIDZ"
                if registers.vector(preloaded.reg).is_none() && !preloaded.reg.is_scalar() =>
            {
                registers.vectors.push((preloaded.reg, [0; _]));
                continue;
            }
            _ => continue,
        };
        if preloaded.reg.is_scalar() {
            registers.set_wide(preloaded.reg, value);
        }
    }
}
