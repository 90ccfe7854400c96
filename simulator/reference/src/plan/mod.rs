//! Translates MIR into actions, once for all runs.
//!
//! Needs: functions that verify. An instruction with no meaning here becomes an action that ends the run, so the
//! paths that avoid it are still checked.

mod block;
mod call;
mod cast;
mod generic;
mod intrinsic;
pub(crate) mod jitter;
mod machine;
mod memory;
mod pseudo;
pub(crate) mod registers;
mod whole_wave;

use crate::action::{Action, RoutineId, SymbolId};
use crate::{Interpreter, Place, Stop, StopKind};
use lanefuzz_isa::abi::CalleeSaved;
use lanefuzz_isa::{Reg, RegFile, RegSet, ScratchMode, Target};
use lanefuzz_mir::{BlockId, Function, Instr, Module, ObjectKind, Stage, VReg, instr_text};
use registers::Registers;
use rustc_hash::FxHashSet;
use std::ops::Range;
use std::sync::Arc;

/// A module that is ready to run.
pub struct Program {
    pub(crate) module: Arc<Module>,
    pub(crate) setting: Setting,
    pub(crate) routines: Vec<Routine>,
    pub(crate) symbols: Vec<String>,
}

/// What a module does not say about itself.
#[derive(Clone, Copy)]
pub(crate) struct Setting {
    pub(crate) target: Target,
    pub(crate) scratch: ScratchMode,
    pub(crate) callee_saved: CalleeSaved,
    pub(crate) is_lowered: bool,
    is_traced: bool,
    is_inexact: bool,
    is_jittered: bool,
}

/// The translation of one function.
pub(crate) struct Routine {
    /// For each block, its actions with the position of the instruction that each stands for. The last never falls through.
    pub(crate) blocks: Vec<Vec<(Action, u32)>>,
    /// The indexes of the scalar and of the vector registers that stand for its virtual ones.
    pub(crate) scalars: Range<u32>,
    pub(crate) vectors: Range<u32>,
    /// The physical registers that it writes.
    pub(crate) writes: Vec<Reg>,
    pub(crate) stack_pointer: Reg,
    /// How far above the stack pointer it may reach.
    pub(crate) headroom: u32,
    is_partial: bool,
}

impl Program {
    /// Prepares `module`. `release` is the major release of LLVM whose register masks its calls name.
    pub fn new(module: Arc<Module>, target: Target, scratch: ScratchMode, release: u32) -> Program {
        Program::with_masks(module, target, scratch, CalleeSaved::of_release(target.processor, release))
    }

    /// Prepares `module`, for a compiler whose register masks hold `callee_saved`.
    pub fn with_masks(module: Arc<Module>, target: Target, scratch: ScratchMode, callee_saved: CalleeSaved) -> Program {
        let is_lowered = module.functions.iter().any(|function| function.stage() == Stage::Lowered);
        Program::translate(
            module,
            Setting {
                target,
                scratch,
                callee_saved,
                is_lowered,
                is_traced: false,
                is_inexact: false,
                is_jittered: false,
            },
        )
    }

    /// The same program, calling [`Host::trace`](crate::Host::trace) before each instruction.
    pub fn traced(&self) -> Program {
        Program::translate(self.module.clone(), Setting { is_traced: true, ..self.setting })
    }

    /// The same program, known to be past frame lowering even though no function shows it.
    pub fn lowered(&self) -> Program {
        Program::translate(self.module.clone(), Setting { is_lowered: true, ..self.setting })
    }

    /// The same program, for a compiler that may fuse or approximate its generic floating-point operations. Only results
    /// that need no rounding are then defined.
    pub fn inexact(&self) -> Program {
        Program::translate(self.module.clone(), Setting { is_inexact: true, ..self.setting })
    }

    /// The same program, in which each floating-point result that a machine instruction rounds may be off by a unit in
    /// its last place. The seed of the placement chooses which are.
    pub fn jittered(&self) -> Program {
        Program::translate(self.module.clone(), Setting { is_jittered: true, ..self.setting })
    }

    /// Whether this function leaves results undefined that its compiled code gives a value: those of intrinsics that are
    /// not modelled, and those that are the compiler's choice.
    pub fn is_partial(&self, function: &str) -> bool {
        self.routine(function).is_some_and(|routine| self.routines[routine.0].is_partial)
    }

    fn translate(module: Arc<Module>, setting: Setting) -> Program {
        let mut symbols: Vec<String> = module.functions.iter().map(|function| function.name.clone()).collect();
        let mut next = registers::first_free(setting.target.processor);
        let translate = |function| {
            let routine = Planner::new((&module, function), setting, next, &mut symbols).finish();
            next = (routine.scalars.end, routine.vectors.end);
            routine
        };
        let routines = module.functions.iter().map(translate).collect();
        Program { module, setting, routines, symbols }
    }

    /// The module.
    pub fn module(&self) -> &Arc<Module> {
        &self.module
    }

    /// Whether the frames are lowered, so that the module runs on the simulator's scratch model.
    pub fn is_lowered(&self) -> bool {
        self.setting.is_lowered
    }

    /// The first instruction of this function that has no meaning here, whether or not any input reaches it.
    pub fn first_unsupported(&self, function: &str) -> Option<Stop> {
        let routine = self.routine(function)?;
        self.module.functions[routine.0].layout.iter().find_map(|&block| {
            self.routines[routine.0].blocks[block.0 as usize].iter().find_map(|(action, position)| match action {
                Action::Refuse(kind @ StopKind::Unsupported(_)) => {
                    Some(self.stop(kind.clone(), routine, block, *position))
                }
                _ => None,
            })
        })
    }

    /// Always false: the arithmetic of every instruction that runs is modelled.
    pub fn has_opaque_instructions(&self) -> bool {
        false
    }

    pub(crate) fn routine(&self, name: &str) -> Option<RoutineId> {
        self.module.functions.iter().position(|function| function.name == name).map(RoutineId)
    }

    pub(crate) fn is_shader(&self, routine: RoutineId) -> bool {
        self.module.functions[routine.0].signature.convention.is_shader()
    }

    pub(crate) fn stop(&self, kind: StopKind, routine: RoutineId, block: BlockId, position: u32) -> Stop {
        let function = &self.module.functions[routine.0];
        let instruction =
            function[block].instrs.get(position as usize).map_or("the end".into(), |instr| instr_text(function, instr));
        Stop { kind, place: Place { function: function.name.clone(), block: function[block].number, instruction } }
    }
}

/// The translation of one function, in progress.
struct Planner<'a> {
    module: &'a Module,
    function: &'a Function,
    setting: Setting,
    registers: Registers,
    symbols: &'a mut Vec<String>,
    /// The last instruction that defines each virtual register.
    definitions: Vec<Option<&'a Instr>>,
    /// The physical registers that the function names.
    named: RegSet,
    /// The current block's actions, and the position of the current instruction.
    actions: Vec<(Action, u32)>,
    position: u32,
    /// The bytes of code since the last `S_GETPC_B64`.
    since_getpc: i32,
    /// See [`Program::is_partial`].
    is_partial: bool,
    /// The floating-point values that are never jittered.
    exact: FxHashSet<VReg>,
}

impl<'a> Planner<'a> {
    fn new(
        (module, function): (&'a Module, &'a Function),
        setting: Setting,
        first: (u32, u32),
        symbols: &'a mut Vec<String>,
    ) -> Planner<'a> {
        let (mut definitions, mut named) = (vec![None; function.vregs.len()], RegSet::EMPTY);
        for (instr, operand) in function.instrs().flat_map(|instr| instr.regs().map(move |operand| (instr, operand))) {
            named.extend(operand.reg.as_physical().map(Reg::whole));
            if let Some(vreg) = operand.reg.as_virtual().filter(|_| operand.is_def()) {
                definitions[vreg.0 as usize] = Some(instr);
            }
        }
        let registers = Registers::new(function, first, setting.is_lowered);
        Planner {
            module,
            function,
            setting,
            registers,
            symbols,
            definitions,
            named,
            actions: Vec::new(),
            position: 0,
            since_getpc: 0,
            is_partial: false,
            exact: if setting.is_jittered { jitter::integer_divisions(function) } else { FxHashSet::default() },
        }
    }

    fn finish(mut self) -> Routine {
        let function = self.function;
        let whole_wave = whole_wave::registers(&self);
        let mut blocks: Vec<_> = function.blocks.iter().map(|_| Vec::new()).collect();
        for (position, &block) in function.layout.iter().enumerate() {
            self.block(block, function.layout.get(position + 1).copied(), &whole_wave);
            blocks[block.0 as usize] = std::mem::take(&mut self.actions);
        }
        let defs = function.instrs().flat_map(Instr::defs).filter_map(|def| def.reg.as_physical());
        let writes: RegSet = defs.map(Reg::whole).chain([lanefuzz_isa::abi::STACK_POINTER]).collect();
        Routine {
            blocks,
            scalars: self.registers.range(RegFile::Scalar),
            vectors: self.registers.range(RegFile::Vector),
            writes: writes.iter().collect(),
            stack_pointer: self.registers.stack_pointer,
            headroom: headroom(function),
            is_partial: self.is_partial,
        }
    }

    fn emit(&mut self, action: Action) {
        self.actions.push((action, self.position));
    }

    fn copy(&mut self, to: Reg, from: Reg) {
        self.emit(Action::Copy { to, from });
    }

    fn exec(&self) -> Reg {
        Reg::exec(self.setting.target.wave)
    }

    /// Runs what `body` emits with every lane on.
    fn in_all_lanes<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let (exec, saved) = (self.exec(), self.registers.fresh(RegFile::Scalar, 2));
        self.copy(saved, exec);
        self.emit(Action::Set { to: exec, bits: self.setting.target.wave.full_mask() });
        let result = body(self);
        self.copy(exec, saved);
        result
    }

    fn symbol(&mut self, name: &str) -> SymbolId {
        let name = self.module.resolved(name);
        SymbolId(self.symbols.iter().position(|known| known == name).unwrap_or_else(|| {
            self.symbols.push(name.to_owned());
            self.symbols.len() - 1
        }))
    }
}

/// Arguments are stored above the stack pointer. So may the contents of a dynamic alloca be, once a scheduler has moved
/// the add that takes its room: nothing else uses the stack until the next call.
fn headroom(function: &Function) -> u32 {
    let arguments = function.instrs().filter_map(call::stack_bytes).max().unwrap_or(0);
    let dynamic = function.frame.objects.iter().filter(|object| object.kind == ObjectKind::VariableSized).count();
    let early = if dynamic > 0 && function.stage() != Stage::Generic { dynamic.min(8) as u32 } else { 0 };
    arguments.saturating_add(early * Interpreter::MAX_ALLOCA)
}
