//! What each pass does, and the drivers that run the passes in order.

use crate::allocate::usage;
use crate::context::Context;
use crate::frame::FrameLayout;
use crate::state::State;
use crate::{Compiled, Error, Pass, Strategy, VectorFile, allocate, emit, finish, frame, prepare, select};
use lanefuzz_isa::{RegFile, RegSet, ScratchMode, Target};
use lanefuzz_mir::{Function, Module, Stage};
use std::sync::Arc;

impl Pass {
    fn run(self, function: &mut Function, state: &mut State, symbols: &select::Symbols) -> Result<(), Error> {
        let context = &mut state.context;
        match self {
            Pass::Normalize => prepare::normalize::run(function, context)?,
            Pass::BankSelect => select::banks::run(function, context.processor())?,
            Pass::InstructionSelect => select::run(function, context, symbols)?,
            Pass::FoldOperands if !context.strategy.fold => {}
            Pass::FoldOperands => prepare::fold::run(function, context),
            Pass::WholeWave => prepare::whole_wave::run(function, context)?,
            Pass::LowerControlFlow => prepare::control_flow::run(function, context)?,
            Pass::EliminatePhis => prepare::phis::run(function)?,
            Pass::TwoAddress => prepare::two_address::run(function, context)?,
            Pass::ChooseVectorFiles if context.strategy.either_file == VectorFile::Vgpr => {}
            Pass::ChooseVectorFiles => prepare::vector_files::run(function, context),
            Pass::Coalesce => allocate::coalesce::run(function, context),
            Pass::AllocateSgprs => allocate::allocate_sgprs(function, context)?,
            Pass::AllocateWholeWave => allocate::allocate_whole_wave(function, context)?,
            Pass::AllocateVectors => allocate::allocate_vectors(function, context)?,
            Pass::CheckAllocation => {
                state.unallocated.take().map_or(Ok(()), |input| allocate::check::check(&input, function, context))?
            }
            Pass::LowerFrame => state.frame = frame::run(function, context)?,
            Pass::ExpandPseudos => finish::pseudos::run(function, context)?,
            Pass::Schedule if !context.strategy.schedule => {}
            Pass::Schedule => finish::schedule::run(function, context, state.input_stage <= Stage::Selected),
            Pass::CreateDuals => finish::duals::run(function, context),
            Pass::InsertWaits => finish::waits::run(function, context),
            Pass::AvoidHazards => finish::hazards::run(function, context),
            Pass::InsertClauses => finish::clauses::run(function, context),
            Pass::RelaxBranches => finish::branches::run(function, context)?,
        }
        if self == Pass::ChooseVectorFiles {
            state.unallocated = Some(Arc::new(allocate::check::Input::new(function, &state.context)));
        }
        Ok(())
    }
}

/// Compiles `module`, whose functions may be at any stage. It must pass [`lanefuzz_mir::verify`].
pub fn compile(module: &Module, target: Target, strategy: &Strategy) -> Result<Compiled, Error> {
    Compilation::new(module, target, strategy)?.finish()
}

/// A compilation in progress, which runs a pass at a time and shows the MIR between them.
#[derive(Clone)]
pub struct Compilation {
    module: Module,
    target: Target,
    scratch: ScratchMode,
    states: Vec<State>,
    symbols: Arc<select::Symbols>,
    remaining: &'static [Pass],
}

impl Compilation {
    /// A compilation that has run no pass. See [`compile`].
    pub fn new(module: &Module, target: Target, strategy: &Strategy) -> Result<Compilation, Error> {
        let scratch = strategy.scratch_mode(module, target)?;
        let start = |function: &Function| {
            if function.layout.is_empty() {
                return Err(Error::UnsupportedFunction {
                    function: function.name.clone(),
                    reason: "it has no blocks".into(),
                });
            }
            let context = Context::new(function, target, *strategy, scratch);
            Ok(State {
                context,
                frame: FrameLayout::of_lowered(function),
                input_stage: function.stage(),
                unallocated: None,
                promised: RegSet::EMPTY,
            })
        };
        let states = module.functions.iter().map(start).collect::<Result<_, _>>()?;
        let symbols = Arc::new(select::Symbols::new(module));
        Ok(Compilation { module: module.clone(), target, scratch, states, symbols, remaining: Pass::ALL })
    }

    /// Runs the next pass on every function that needs it, and says which it was. After the last it gives `None`.
    pub fn step(&mut self) -> Result<Option<Pass>, Error> {
        let Some((&pass, remaining)) = self.remaining.split_first() else { return Ok(None) };
        let is_interprocedural = self.states.iter().any(|state| state.context.strategy.interprocedural);
        match pass {
            Pass::AllocateSgprs if is_interprocedural => self.allocate_callees_first(pass, &[RegFile::Scalar])?,
            Pass::AllocateVectors if is_interprocedural => {
                self.allocate_callees_first(pass, &[RegFile::Vector, RegFile::Accumulator])?
            }
            _ => {
                for (function, state) in self.module.functions.iter_mut().zip(&mut self.states) {
                    if state.input_stage <= pass.stage() {
                        pass.run(function, state, &self.symbols)?;
                    }
                }
            }
        }
        self.remaining = remaining;
        Ok(Some(pass))
    }

    /// Runs the pass that allocates `files`, and lets each function know what its callees leave alone.
    fn allocate_callees_first(&mut self, pass: Pass, files: &[RegFile]) -> Result<(), Error> {
        let calls = usage::Calls::new(&self.module);
        for index in calls.callees_first() {
            if self.states[index].input_stage > pass.stage() {
                continue;
            }
            let promises = calls.callees_of(index).map(|(name, callee)| (name, self.states[callee].promised));
            let promises: Vec<_> = promises.collect();
            let (function, state) = (&mut self.module.functions[index], &mut self.states[index]);
            usage::narrow_calls(function, &mut state.context, &promises);
            pass.run(function, state, &self.symbols)?;
            if calls.is_called(index) {
                state.promised |= usage::promise(function, &mut state.context, files);
            }
        }
        Ok(())
    }

    /// Runs the passes that remain, up to and including `last`.
    pub fn run_through(&mut self, last: Pass) -> Result<(), Error> {
        while self.remaining.first().is_some_and(|&next| next <= last) {
            self.step()?;
        }
        Ok(())
    }

    /// The MIR as the passes so far left it, with the live-in registers of each block brought up to date.
    pub fn module(&mut self) -> &Module {
        for (function, state) in self.module.functions.iter_mut().zip(&self.states) {
            crate::analysis::physical::update_live_ins(function, &state.context);
        }
        &self.module
    }

    /// The MIR, to change before the next pass. Live-in lists may be stale; no pass reads them. No function may be
    /// added or removed.
    pub fn module_mut(&mut self) -> &mut Module {
        &mut self.module
    }

    /// The scratch mode of the code.
    pub fn scratch_mode(&self) -> ScratchMode {
        self.scratch
    }

    /// Runs the passes that remain, and makes the code object.
    pub fn finish(self) -> Result<Compiled, Error> {
        self.finish_with(&mut emit::Memo::default())
    }

    pub(crate) fn finish_with(mut self, memo: &mut emit::Memo) -> Result<Compiled, Error> {
        while self.step()?.is_some() {}
        emit::run(self.module, self.target, self.scratch, self.states, memo)
    }

    /// Whether two compilations of one module, both past frame lowering, must give the same result.
    ///
    /// Invariant: these are the only axes that the later passes read.
    pub(crate) fn ends_like(&self, other: &Compilation) -> bool {
        let late_axes = |state: &State| {
            let Strategy { branch_bits, schedule, dual_issue, clauses, .. } = state.context.strategy;
            let has_clauses = clauses && finish::clauses::exist_on(self.target);
            (branch_bits, schedule, dual_issue && finish::duals::exist_on(self.target), has_clauses)
        };
        let is_alike = |(one, other): (&State, &State)| {
            late_axes(one) == late_axes(other)
                && one.frame == other.frame
                && one.context.registers == other.context.registers
        };
        self.scratch == other.scratch
            && self.states.iter().zip(&other.states).all(is_alike)
            && self.module.functions == other.module.functions
    }

    /// Goes on under `strategy`, which must agree with this one's on the passes that have run.
    pub(crate) fn under(mut self, input: &Module, strategy: &Strategy) -> Compilation {
        // The budgets take effect with the first round of allocation, which then adds reservations of its own.
        let has_allocated = self.remaining.first().is_none_or(|&next| next > Pass::AllocateSgprs);
        for (function, state) in input.functions.iter().zip(&mut self.states) {
            match has_allocated {
                true => state.context.strategy = *strategy,
                false => state.context = Context::new(function, self.target, *strategy, self.scratch),
            }
        }
        self
    }
}
