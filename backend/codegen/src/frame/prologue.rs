//! The prologue and the epilogues of a function that is called.
//!
//! The prologue saves whole-wave registers first, since their lanes may hold what is saved next; then callee-saved
//! registers and the caller's pointers; and moves the pointers last. The epilogue undoes that in reverse. So all
//! saving and restoring happens while the stack pointer has its incoming value, and goes through it.

use super::blocks::Block;
use super::homes::{Home, Homes};
use super::scratch::add_constant;
use super::{Plan, shrink_wrap};
use crate::build::{self, operands};
use crate::context::Context;
use crate::query::{self, InstrExt};
use crate::realign::realignment;
use crate::{Path, PointerSave, SgprSpill};
use lanefuzz_isa::abi::{FRAME_POINTER, RETURN_ADDRESS, STACK_POINTER};
use lanefuzz_isa::{Op, Reg, RegFile, RegSet};
use lanefuzz_mir::{FrameIndex, Function, Instr, InstrFlags, ObjectKind, SpillBank, StackObject};

#[derive(Clone, Copy)]
enum Keeper {
    Slot(SpillBank, FrameIndex),
    Sgpr(Reg),
}

/// One register that the prologue saves.
struct Save {
    reg: Reg,
    keeper: Keeper,
    path: Option<Path>,
}

impl Save {
    fn instr(&self, is_save: bool) -> Instr {
        let mut instr = match self.keeper {
            Keeper::Slot(bank, slot) => build::spill(bank, is_save, self.reg, slot),
            Keeper::Sgpr(keeper) if is_save => build::copy(keeper, self.reg),
            Keeper::Sgpr(keeper) => build::copy(self.reg, keeper),
        };
        let is_marked = |&path: &Path| is_save || path == Path::WholeWaveInactiveLanes;
        self.path.into_iter().filter(is_marked).for_each(|path| path.mark(&mut instr));
        instr
    }
}

pub(super) struct Saves {
    /// In the order of the prologue.
    list: Vec<Save>,
    /// These are saved after the list.
    blocks: Vec<Block>,
    /// The registers of both.
    saved: RegSet,
    has_frame_pointer: bool,
    base_pointer: Option<Reg>,
}

impl Saves {
    /// Decides what to save and where, and adds the slots.
    pub(super) fn new(function: &mut Function, context: &Context, homes: &mut Homes, is_whole_wave: bool) -> Saves {
        let strategy = &context.strategy;
        let is_realigned = realignment(function, strategy).is_some();
        let has_frame_pointer = strategy.frame_pointer
            || is_realigned
            || query::has_dynamic_allocas(function)
            || query::has_calls(function);
        let base_pointer = context.registers.base_pointer;
        let pointers = has_frame_pointer.then_some(FRAME_POINTER).into_iter().chain(base_pointer);

        let mut written: RegSet =
            function.instrs().flat_map(Instr::defs).filter_map(|def| def.reg.as_physical()).collect();
        written.extend(context.registers.agpr_copy);
        // A callee of another convention may destroy what this function must preserve.
        written |= context.clobbered_in(function);
        let mut saved = (written | homes.stand_ins) & super::live_at_return(function, context);
        pointers.clone().chain([STACK_POINTER]).for_each(|reg| saved.remove(reg));

        saved = saved - (context.processor().sgpr_count()..Reg::VCC.index()).map(Reg::sgpr).collect();

        let results: RegSet = function
            .instrs()
            .filter(|instr| instr.leaves_function())
            .flat_map(|exit| results_of(exit).iter())
            .collect();
        let mut in_every_lane = RegSet::EMPTY;
        if is_whole_wave {
            in_every_lane.extend((written | homes.stand_ins).iter().filter(|&reg| is_vector_of(context, reg)));
        }
        let mut singles = saved - homes.whole_wave - in_every_lane;

        let mut blocks = Vec::new();
        if can_save_blocks(function, context) {
            // A result is not restored at every exit, and a block is.
            let mut unreturned = singles - results;
            blocks = Block::gather(function, &mut unreturned);
            singles = unreturned | singles & results;
        }

        let mut list = Vec::new();
        for reg in singles.iter() {
            let (keeper, _) = add_slot(function, homes, reg, strategy.sgpr_spill == SgprSpill::Lanes);
            list.push(Save {
                reg,
                keeper,
                path: Some(if reg.is_scalar() { Path::CalleeSavedSgpr } else { Path::CalleeSavedVector }),
            });
        }
        for reg in pointers {
            let spare = if strategy.pointer_save == PointerSave::Sgpr { homes.take_free_sgpr() } else { None };
            let (keeper, path) = match spare {
                Some(spare) => (Keeper::Sgpr(spare), Path::PointerInSgpr),
                None => match add_slot(function, homes, reg, strategy.pointer_save != PointerSave::Memory) {
                    (keeper, true) => (keeper, Path::PointerInLane),
                    (keeper, false) => (keeper, Path::PointerInMemory),
                },
            };
            list.push(Save { reg, keeper, path: Some(path) });
        }
        let whole_wave = (homes.whole_wave | in_every_lane).iter().map(|reg| {
            let keeper =
                Keeper::Slot(SpillBank::WholeWave, function.frame.add(StackObject::new(ObjectKind::SpillSlot, 4, 4)));
            let keeps_active_lanes = context.registers.callee_saved.overlaps(reg) && !results.overlaps(reg);
            Save { reg, keeper, path: (!keeps_active_lanes).then_some(Path::WholeWaveInactiveLanes) }
        });
        let list: Vec<Save> = whole_wave.chain(list).collect();
        saved.extend(list.iter().map(|save| save.reg));
        Saves { list, blocks, saved, has_frame_pointer, base_pointer }
    }

    /// Adds the prologue and the epilogues, and tells `plan` which registers reach the frame.
    pub(super) fn insert(self, function: &mut Function, context: &Context, plan: &mut Plan) {
        plan.frame_register = Some(if self.has_frame_pointer { FRAME_POINTER } else { STACK_POINTER });
        plan.incoming_register = self.base_pointer.or(plan.frame_register);

        if self.saved.is_empty() {
            return;
        }
        let region = shrink_wrap::find_region(function, context, self.saved);
        for block in region.exits {
            let instrs = &mut function[block].instrs;
            let end = query::first_terminator(instrs);
            let epilogue = self.epilogue(context, plan, instrs.last().filter(|last| last.leaves_function()));
            instrs.splice(end..end, flagged(epilogue, InstrFlags::FRAME_DESTROY));
        }
        let mut prologue = self.prologue(context, plan);
        if region.entry != function.layout[0] {
            Path::ShrinkWrapped.mark(&mut prologue[0]);
        }
        function[region.entry].instrs.splice(..0, flagged(prologue, InstrFlags::FRAME_SETUP));
    }

    fn prologue(&self, context: &Context, plan: &Plan) -> Vec<Instr> {
        let mut code: Vec<Instr> = self.list.iter().map(|save| save.instr(true)).collect();
        code.extend(self.blocks.iter().flat_map(|block| block.code(context, true)));
        let scaled = |bytes: u32| (bytes << context.stack_shift()) as i32;
        code.extend(self.base_pointer.map(|base| Path::BasePointer.on(build::copy(base, STACK_POINTER))));
        if let Some(align) = plan.layout.realignment {
            add_constant(
                context,
                FRAME_POINTER,
                STACK_POINTER,
                scaled(plan.layout.incoming_size + align - 1),
                false,
                &mut code,
            );
            code.push(
                Path::Realign.on(context.instr(Op::S_AND_B32, operands![FRAME_POINTER, FRAME_POINTER, -scaled(align)])),
            );
        } else if self.has_frame_pointer {
            code.push(build::copy(FRAME_POINTER, STACK_POINTER));
        }
        if self.has_frame_pointer {
            add_constant(context, STACK_POINTER, STACK_POINTER, scaled(plan.layout.size()), false, &mut code);
        }
        code
    }

    /// The epilogue before `exit`, or else before the function goes on outside the shrink-wrapped region.
    fn epilogue(&self, context: &Context, plan: &Plan, exit: Option<&Instr>) -> Vec<Instr> {
        let mut code = Vec::new();
        if plan.layout.realignment.is_some() && self.base_pointer.is_none() {
            let keep_scc = exit.is_none_or(|exit| exit.reads_reg(Reg::SCC));
            add_constant(
                context,
                STACK_POINTER,
                STACK_POINTER,
                -((plan.layout.size() << context.stack_shift()) as i32),
                keep_scc,
                &mut code,
            );
        } else if self.has_frame_pointer {
            code.push(build::copy(STACK_POINTER, self.base_pointer.unwrap_or(FRAME_POINTER)));
        }
        code.extend(self.blocks.iter().flat_map(|block| block.code(context, false)));
        let results = exit.map_or(RegSet::EMPTY, results_of);
        let is_restored = |save: &&Save| {
            !matches!(save.path, Some(Path::CalleeSavedSgpr | Path::CalleeSavedVector)) || !results.overlaps(save.reg)
        };
        code.extend(self.list.iter().rev().filter(is_restored).map(|save| save.instr(false)));
        code
    }
}

fn is_vector_of(context: &Context, reg: Reg) -> bool {
    match reg.file() {
        RegFile::Scalar => false,
        RegFile::Vector => reg.index() < context.processor().vgpr_count(),
        RegFile::Accumulator => reg.index() < context.processor().agpr_count(),
    }
}

/// A block's mask goes in M0, so the function must have no use of its own for that.
fn can_save_blocks(function: &Function, context: &Context) -> bool {
    context.strategy.block_saves
        && Op::SCRATCH_STORE_BLOCK.is_on(context.processor())
        && !query::mentioned(function).overlaps(Reg::M0)
}

/// The registers that a return or a jump hands on, which the epilogue must leave as they are.
fn results_of(exit: &Instr) -> RegSet {
    let mut results = query::named_by(exit);
    results.remove(RETURN_ADDRESS);
    results
}

/// Adds a slot for `reg`, and says whether it is in lanes.
fn add_slot(function: &mut Function, homes: &mut Homes, reg: Reg, prefer_lanes: bool) -> (Keeper, bool) {
    let (bank, kind) = match reg.file() {
        RegFile::Scalar => (SpillBank::Sgpr, ObjectKind::SgprSpillSlot),
        RegFile::Vector => (SpillBank::Vgpr, ObjectKind::SpillSlot),
        RegFile::Accumulator => (SpillBank::Agpr, ObjectKind::SpillSlot),
    };
    let slot = function.frame.add(StackObject::new(kind, 4, 4));
    if reg.is_scalar() && prefer_lanes {
        homes.try_lanes(slot, 1);
    }
    (Keeper::Slot(bank, slot), *homes.of(slot) != Home::Memory)
}

pub(super) fn flagged(code: Vec<Instr>, flag: InstrFlags) -> impl Iterator<Item = Instr> {
    code.into_iter().map(move |mut instr| {
        instr.flags |= flag;
        instr
    })
}
