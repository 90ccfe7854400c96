//! A kernel's prologue: it points the scratch descriptor and `FLAT_SCRATCH` at the wave's own scratch.
//!
//! That takes SGPRs from the launch which the input may not have asked for. They are added to `argumentInfo`, and
//! whatever they displace is moved back to where the body expects it.

use super::Plan;
use super::prologue::flagged;
use crate::Path;
use crate::build::{self, operands};
use crate::context::Context;
use crate::query::{self, InstrExt};
use lanefuzz_isa::{Feature, Op, Reg, RegFile, RegSet, ScratchMode, Space, abi};
use lanefuzz_mir::{Function, Info, Instr, InstrFlags, Preloaded};

const DESCRIPTOR: &str = "privateSegmentBuffer";
const FLAT_SCRATCH_INIT: &str = "flatScratchInit";
const WAVE_OFFSET: &str = "privateSegmentWaveByteOffset";
/// The user SGPRs that the launch puts before `flatScratchInit`.
const BEFORE_FLAT_SCRATCH_INIT: [&str; 5] = [DESCRIPTOR, "dispatchPtr", "queuePtr", "kernargSegmentPtr", "dispatchID"];
/// The operands of `s_setreg_b32` for all 32 bits of each half of `FLAT_SCRATCH`, on gfx10.
const FLAT_SCRATCH_HARDWARE_REGISTERS: [i32; 2] = [20 | 31 << 11, 21 | 31 << 11];

pub(super) fn insert_prologue(function: &mut Function, context: &mut Context, plan: &mut Plan, mentioned: RegSet) {
    let has_calls = query::has_calls(function);
    let needs_stack = has_calls || plan.layout.is_dynamic();
    if plan.layout.size() == 0 && !needs_stack {
        return;
    }
    let mut code = Vec::new();
    if !context.processor().has_architected_flat_scratch() {
        let uses_flat = function
            .instrs()
            .any(|instr| instr.op().and_then(Op::access).is_some_and(|access| access.space == Space::Flat));
        set_up_scratch(
            &mut function.info,
            context,
            context.scratch == ScratchMode::Flat || uses_flat || needs_stack,
            has_calls,
            &mut code,
        );
    }
    let mut unused = (context.registers.allocatable - mentioned).in_file(RegFile::Scalar);
    plan.frame_register = if mentioned.overlaps(abi::FRAME_POINTER) { unused.next() } else { Some(abi::FRAME_POINTER) };
    plan.incoming_register = plan.frame_register;
    if let Some(frame_register) = plan.frame_register {
        context.registers.allocatable.remove(frame_register);
        code.push(context.instr(Op::S_MOV_B32, operands![frame_register, 0]));
    }
    code.push(
        Path::KernelScratch
            .on(context
                .instr(Op::S_MOV_B32, operands![abi::STACK_POINTER, plan.layout.size() << context.stack_shift()])),
    );
    let entry = function.layout[0];
    function[entry].instrs.splice(..0, flagged(code, InstrFlags::FRAME_SETUP));
}

fn set_up_scratch(
    info: &mut Info,
    context: &Context,
    needs_flat_scratch: bool,
    has_calls: bool,
    code: &mut Vec<Instr>,
) {
    if info.preloaded.is_empty() {
        request(info, DESCRIPTOR, 4, 0);
    }
    info.preloaded.sort_by_key(|input| input.reg.index());
    let expected = info.preloaded.clone();
    // Its presence would tell a loader that the callees keep it, and with flat scratch they do not.
    if context.scratch == ScratchMode::Flat && has_calls && info.preloaded(DESCRIPTOR).is_some() {
        info.preloaded.retain(|input| input.name != DESCRIPTOR);
        shift(info, 0, -4);
    }
    let early_end = end_of_sgprs(info, |name| BEFORE_FLAT_SCRATCH_INIT.contains(&name));
    let init = needs_flat_scratch.then(|| request(info, FLAT_SCRATCH_INIT, 2, early_end));
    let wave_offset = request(info, WAVE_OFFSET, 1, end_of_sgprs(info, |_| true));
    let add_offset = |sum: Reg, base: Reg| {
        let low = context.instr(Op::S_ADD_U32, operands![sum.dword(0), base.dword(0), wave_offset]);
        [low, context.instr(Op::S_ADDC_U32, operands![sum.dword(1), base.dword(1), 0])]
    };
    match init {
        // gfx8 takes an offset, in units of 256 bytes, and the size of a lane's scratch.
        Some(init) if !context.processor().has(Feature::ScratchInstructions) => code.extend([
            context.instr(Op::S_ADD_I32, operands![init.dword(0), init.dword(0), wave_offset]),
            context.instr(Op::S_LSHR_B32, operands![Reg::FLAT_SCRATCH.dword(1), init.dword(0), 8]),
            context.instr(Op::S_MOV_B32, operands![Reg::FLAT_SCRATCH.dword(0), init.dword(1)]),
        ]),
        Some(init) if context.processor().is_gcn() => code.extend(add_offset(Reg::FLAT_SCRATCH, init)),
        Some(init) => {
            code.extend(add_offset(init, init));
            let halves = init.units().zip(FLAT_SCRATCH_HARDWARE_REGISTERS);
            code.extend(halves.map(|(half, hardware)| context.instr(Op::S_SETREG_B32, operands![half, hardware])));
        }
        None => {}
    }
    if let Some(descriptor) = context.registers.descriptor {
        code.extend((descriptor != abi::SCRATCH_DESCRIPTOR).then(|| build::copy(descriptor, abi::SCRATCH_DESCRIPTOR)));
        code.extend(add_offset(descriptor, descriptor));
    }
    let moved = expected.iter().filter_map(|input| Some((input.reg, info.preloaded(&input.name)?.reg)));
    let mut moved: Vec<(Reg, Reg)> = moved.filter(|(expected, actual)| expected != actual).collect();
    // All move the same way, so one order overwrites none before it is read.
    if moved.first().is_some_and(|(expected, actual)| expected.index() > actual.index()) {
        moved.reverse();
    }
    code.extend(moved.into_iter().map(|(expected, actual)| build::copy(expected, actual)));
}

fn end_of_sgprs(info: &Info, counts: impl Fn(&str) -> bool) -> u32 {
    info.preloaded
        .iter()
        .filter(|input| input.reg.is_sgpr() && counts(&input.name))
        .map(|input| input.reg.end())
        .max()
        .unwrap_or(0)
}

/// The register of a launch value. If the kernel lacks it, it is added at `index`, and later ones make way.
fn request(info: &mut Info, name: &str, dwords: u32, index: u32) -> Reg {
    info.preloaded(name).map(|known| known.reg).unwrap_or_else(|| {
        shift(info, index, dwords as i32);
        info.preloaded.push(Preloaded { name: name.to_owned(), reg: Reg::sgprs(index, dwords), mask: None });
        Reg::sgprs(index, dwords)
    })
}

/// Moves the SGPRs of the launch from `first` on.
fn shift(info: &mut Info, first: u32, distance: i32) {
    for input in info.preloaded.iter_mut().filter(|input| input.reg.is_sgpr() && input.reg.index() >= first) {
        input.reg = Reg::sgprs(input.reg.index().saturating_add_signed(distance), input.reg.dwords());
    }
}
