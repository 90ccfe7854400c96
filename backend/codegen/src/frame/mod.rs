//! Frame lowering, like LLVM's `SILowerSGPRSpills` and `PrologEpilogInserter` together.
//!
//! Needs: physical registers.
//! Leaves: no frame index, spill pseudo or call-frame pseudo, and a prologue and epilogues that keep the convention.
//! Invariant: the code that is added changes nothing that is live: not SCC, VCC or EXEC, and no inactive lane. That
//! holds under any EXEC, the empty one included, and with no register free.
//!
//! The prologue and the epilogue are written with spill pseudos, so one lowering serves them and the body.

mod blocks;
mod frame_index;
mod homes;
mod kernel;
mod layout;
mod prologue;
mod scavenger;
mod scratch;
mod shrink_wrap;
mod spills;
mod whole_wave;

pub(crate) use homes::extra_offset;
pub use layout::FrameLayout;
pub(crate) use scavenger::recover_scc;

use crate::Error;
use crate::analysis::physical::Liveness;
use crate::context::Context;
use crate::query::{self, InstrExt};
use crate::realign::realignment;
use homes::Homes;
use lanefuzz_isa::{Op, Processor, Reg, RegFile, RegSet, abi};
use lanefuzz_mir::{Bank, Function, Instr, Opcode, Pseudo};
use prologue::Saves;
use scavenger::Lowering;

/// Everything that is settled about a frame before its instructions are lowered.
struct Plan {
    layout: FrameLayout,
    homes: Homes,
    /// The register that the body reaches the locals through. A kernel's holds 0, and it may have none.
    frame_register: Option<Reg>,
    /// The register that holds the incoming stack pointer in the body.
    incoming_register: Option<Reg>,
    is_kernel: bool,
    /// Whether the body runs in lanes that the caller has off.
    is_whole_wave: bool,
}

pub(crate) fn run(function: &mut Function, context: &mut Context) -> Result<FrameLayout, Error> {
    for block in &mut function.blocks {
        block.instrs.retain(|instr| !instr.is(Pseudo::ADJCALLSTACKUP) && !instr.is(Pseudo::ADJCALLSTACKDOWN));
    }
    let is_whole_wave = whole_wave::lower(function, context);
    let mentioned = query::mentioned(function);
    reserve_vgpr_for_agpr_copies(function, context, mentioned);
    let mut homes = Homes::new(function, mentioned, context);
    let first_save = function.frame.objects.len();
    let saves = (!function.is_kernel()).then(|| Saves::new(function, context, &mut homes, is_whole_wave));
    let save_slots = first_save..function.frame.objects.len();
    homes.protect_lanes_from_calls(function);
    let layout =
        FrameLayout::new(function, &homes.in_memory(function), save_slots, realignment(function, &context.strategy));
    let too_large =
        || Error::UnsupportedFunction { function: function.name.clone(), reason: "its frame is too large".into() };
    let mut plan = Plan {
        layout: layout.ok_or_else(too_large)?,
        homes,
        frame_register: None,
        incoming_register: None,
        is_kernel: saves.is_none(),
        is_whole_wave,
    };
    let hides_pointers = context.registers.descriptor.is_some_and(|descriptor| descriptor.overlaps(abi::STACK_POINTER));
    if hides_pointers && (plan.layout.size() > 0 || query::has_calls(function)) {
        let reason = "its scratch descriptor is in the registers of the stack and frame pointers".into();
        return Err(Error::UnsupportedFunction { function: function.name.clone(), reason });
    }
    match saves {
        Some(saves) => saves.insert(function, context, &mut plan),
        None => kernel::insert_prologue(function, context, &mut plan, mentioned),
    }
    context.registers.allocatable = context.registers.allocatable - plan.homes.taken();
    lower_instructions(function, context, &plan)?;
    record(function, &plan.layout);
    Ok(plan.layout)
}

fn needs_lowering(instr: &Instr) -> bool {
    matches!(instr.opcode, Opcode::Spill(_))
        || instr.is(Pseudo::WWM_COPY)
        || instr.operands.iter().any(|operand| operand.as_frame().is_some())
}

/// Walks each block backward to find what is dead around each instruction, then forward to lower it.
fn lower_instructions(function: &mut Function, context: &Context, plan: &Plan) -> Result<(), Error> {
    if !function.instrs().any(needs_lowering) {
        return Ok(());
    }
    let liveness = Liveness::new(function, context, live_at_return(function, context));
    let (mut lowering, mut live_around) = (Lowering::new(context, plan), Vec::new());
    let hides_paths = function.layout.iter().any(|&block| narrows_without_branch(&function[block].instrs));
    lowering.trusts_dead_vgprs = !hides_paths && !plan.is_whole_wave;
    for position in 0..function.layout.len() {
        let block = function.layout[position];
        let Some(first) = function[block].instrs.iter().position(needs_lowering) else { continue };
        let mut live = liveness.live_out(function, block);
        for instr in function[block].instrs[first..].iter().rev() {
            let after = live;
            liveness.step_over(function, instr, &mut live);
            live_around.extend(needs_lowering(instr).then_some((live, after)));
        }
        let mut instrs = std::mem::take(&mut function[block].instrs);
        lowering.out.reserve(instrs.len() + 3 * live_around.len());
        lowering.is_whole_wave = false;
        for instr in instrs.drain(..) {
            let whole_wave_after =
                if instr.writes_exec() { query::widens_exec(&instr) } else { lowering.is_whole_wave };
            match live_around.pop_if(|_| needs_lowering(&instr)) {
                Some((before, after)) => lowering.lower(function, &instr, before, after)?,
                None => lowering.out.push(instr),
            }
            lowering.is_whole_wave = whole_wave_after;
        }
        function[block].instrs = std::mem::replace(&mut lowering.out, instrs);
    }
    Ok(())
}

/// Whether a block switches lanes off and has no branch around what follows. The control-flow graph then lacks the
/// path that those lanes take, and a write that seems to end a VGPR's life leaves it alive in them.
fn narrows_without_branch(instrs: &[Instr]) -> bool {
    let last_write = instrs.iter().rfind(|instr| instr.writes_exec());
    let is_move = |instr: &Instr| matches!(instr.op(), Some(Op::S_MOV_B32 | Op::S_MOV_B64));
    let narrows = last_write.is_some_and(|write| !query::restores_exec(write) && !is_move(write));
    narrows && !instrs.iter().any(|instr| matches!(instr.op(), Some(Op::S_CBRANCH_EXECZ | Op::S_CBRANCH_EXECNZ)))
}

/// What the caller counts on, though no operand of the return says so.
pub(crate) fn live_at_return(function: &Function, context: &Context) -> RegSet {
    let mut live = context.registers.callee_saved;
    live.extend((!function.is_kernel()).then_some(abi::RETURN_ADDRESS));
    live
}

fn record(function: &mut Function, layout: &FrameLayout) {
    for (index, object) in (0..).zip(&mut function.frame.objects) {
        object.offset = layout.place(lanefuzz_mir::FrameIndex(index)).map_or(0, |(_, offset)| offset);
    }
    function.frame.size = layout.size();
    function.frame.properties.set("isCalleeSavedInfoValid", true);
}

/// On gfx908 an AGPR can be moved only to or from a VGPR, so a function with AGPRs keeps one VGPR for that.
pub(crate) fn reserve_vgpr_for_agpr_copies(function: &Function, context: &mut Context, mentioned: RegSet) {
    let has_agprs = || {
        let is_agpr = |vreg: &lanefuzz_mir::VRegInfo| vreg.class.is_some_and(|class| class.bank() == Bank::Agpr);
        mentioned.in_file(RegFile::Accumulator).next().is_some() || function.vregs.iter().any(is_agpr)
    };
    let registers = &mut context.registers;
    if context.target.processor.base() != Processor::GFX908 || registers.agpr_copy.is_some() || !has_agprs() {
        return;
    }
    let unused = |reg: &Reg| !mentioned.overlaps(*reg) && !function.info.whole_wave_regs.contains(reg);
    let cheap =
        (registers.allocatable - registers.callee_saved).in_file(RegFile::Vector).take_while(|reg| reg.index() <= 32);
    registers.agpr_copy =
        cheap.filter(unused).last().or_else(|| (0..context.target.processor.vgpr_count()).map(Reg::vgpr).find(unused));
    registers.agpr_copy.into_iter().for_each(|reg| registers.allocatable.remove(reg));
}

fn out_of_registers(function: &Function, instr: &Instr, file: RegFile) -> Error {
    Error::OutOfRegisters { file, site: query::site(function, instr) }
}
