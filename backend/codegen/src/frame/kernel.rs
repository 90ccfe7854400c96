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
use lanefuzz_isa::{Generation, Op, Reg, RegFile, RegSet, ScratchMode, Space, abi};
use lanefuzz_mir::{Function, Info, Instr, InstrFlags, Preloaded};

const DESCRIPTOR: &str = "privateSegmentBuffer";
const FLAT_SCRATCH_INIT: &str = "flatScratchInit";
const WAVE_OFFSET: &str = "privateSegmentWaveByteOffset";
/// The user SGPRs that the launch puts before `flatScratchInit`.
const BEFORE_FLAT_SCRATCH_INIT: [&str; 5] = [DESCRIPTOR, "dispatchPtr", "queuePtr", "kernargSegmentPtr", "dispatchID"];
/// The operands of `s_setreg_b32` for all 32 bits of each half of `FLAT_SCRATCH`, on gfx10.
const FLAT_SCRATCH_HARDWARE_REGISTERS: [i32; 2] = [20 | 31 << 11, 21 | 31 << 11];

pub(super) fn insert_prologue(function: &mut Function, context: &mut Context, plan: &mut Plan, mentioned: RegSet) {
    let needs_stack = query::has_calls(function) || plan.layout.is_dynamic();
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

fn set_up_scratch(info: &mut Info, context: &Context, needs_flat_scratch: bool, code: &mut Vec<Instr>) {
    if info.preloaded.is_empty() {
        request(info, DESCRIPTOR, 4, 0, &mut Vec::new());
    }
    let mut moves_back = Vec::new();
    let early_end = end_of_sgprs(info, |name| BEFORE_FLAT_SCRATCH_INIT.contains(&name));
    let init = needs_flat_scratch.then(|| request(info, FLAT_SCRATCH_INIT, 2, early_end, &mut moves_back));
    let wave_offset = request(info, WAVE_OFFSET, 1, end_of_sgprs(info, |_| true), &mut moves_back);
    let add_offset = |sum: Reg, base: Reg| {
        let low = context.instr(Op::S_ADD_U32, operands![sum.dword(0), base.dword(0), wave_offset]);
        [low, context.instr(Op::S_ADDC_U32, operands![sum.dword(1), base.dword(1), 0])]
    };
    match init {
        Some(init) if context.target.generation() == Generation::Gfx9 => {
            code.extend(add_offset(Reg::FLAT_SCRATCH, init))
        }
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
    code.append(&mut moves_back);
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
fn request(info: &mut Info, name: &str, dwords: u32, index: u32, moves_back: &mut Vec<Instr>) -> Reg {
    if let Some(known) = info.preloaded(name) {
        return known.reg;
    }
    info.preloaded.sort_by_key(|input| input.reg.index());
    for displaced in info.preloaded.iter_mut().filter(|input| input.reg.is_sgpr() && input.reg.index() >= index) {
        let arrives_in = Reg::sgprs(displaced.reg.index() + dwords, displaced.reg.dwords());
        moves_back.push(build::copy(std::mem::replace(&mut displaced.reg, arrives_in), arrives_in));
    }
    let reg = Reg::sgprs(index, dwords);
    info.preloaded.push(Preloaded { name: name.to_owned(), reg, mask: None });
    reg
}
