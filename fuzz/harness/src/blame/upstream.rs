//! Moves the blame from a pass that only carries out an earlier one's mistake.
//!
//! The MIR between the two still runs right, since the mistake is in what it says of itself, or in what it leaves for later.

use super::code::MAX_STEPS;
use super::inquiry::{Inquiry, Snapshot, State};
use super::shapes::{SHAPES, Shape};
use super::stranded;
use crate::compiler::Compilation;
use crate::oracle::{Limits, Recorder, Runner, Start};
use crate::proof::Prover;
use crate::verdict::{Blame, Cause, Explanation, Flaw, PassRole, Strategy};
use lanefuzz_isa::Reg;
use lanefuzz_machine::FaultKind;
use lanefuzz_mir::{Function, Instr, InstrFlags, Module, Opcode, Operand, Pseudo, RegFlags, instr_text};
use lanefuzz_wave::{Space, Trap};
use std::ops::Range;

const SHRINK_WRAPPING: &str = "-enable-shrink-wrap";

/// An earlier pass, and its mistake.
type Mistake = (String, Flaw);

impl Inquiry<'_> {
    /// `right` is the MIR that the first of the `suspects` was given, which are the passes that `blame` names.
    pub(super) fn followed_upstream(
        &self,
        compilation: Compilation,
        blame: Blame,
        (suspects, right): (Range<usize>, &Snapshot),
        runner: &mut Runner,
    ) -> Blame {
        let position = suspects.start;
        if let Some(upstream) = self.moved_above_restore(&blame, position, right) {
            return Blame { shown_by: Some(Box::new(blame)), ..upstream };
        }
        let lowering = self.frame_lowering().filter(|lowering| suspects.contains(lowering));
        let mistake = match lowering {
            Some(lowering) => self
                .moved_prologue(compilation, runner)
                .or_else(|| self.reload_in_whole_wave(self.preserved_lane()?.reg))
                .or_else(|| self.setup_out_of_place(lowering, right))
                .or_else(|| self.negative_base(compilation)),
            None => self
                .exec_restored_last(position, right)
                .or_else(|| self.reload_in_whole_wave(overwritten_by_reload(&blame)?)),
        };
        let mistake = mistake.or_else(|| self.known_shape(&suspects));
        let mistake = mistake.or_else(|| self.wrong_liveness(&blame, position, runner));
        self.moved_to(mistake, blame)
    }

    /// The same where no MIR is wrong, since only the simulator knows where the frame and its scratch are.
    pub(super) fn followed_upstream_from_code(
        &self,
        compilation: Compilation,
        blame: Blame,
        runner: &mut Runner,
    ) -> Blame {
        let is_blamed = |&lowering: &usize| blame.passes.contains(&self.snapshots.passes[lowering]);
        let Some(lowering) = self.frame_lowering().filter(is_blamed) else { return blame };
        let strategy = without_shrink_wrapping(compilation);
        let is_mended = strategy.is_some_and(|strategy| self.has_right_code(compilation, &strategy, runner));
        let mistake = is_mended.then(shrink_wrapping).or_else(|| self.known_shape(&(lowering..lowering + 1)));
        self.moved_to(mistake, blame)
    }

    fn has_right_code(&self, compilation: Compilation, strategy: &Strategy, runner: &mut Runner) -> bool {
        let Ok(build) = Compilation { strategy, ..compilation }.build() else { return false };
        let start = Start { build: &build, ..self.start };
        let limits = Limits { checks: build.checks, steps: MAX_STEPS };
        let actual = runner.simulate(start, limits, Recorder::checking(start, &self.witness.expected), &[]);
        actual.is_ok_and(|actual| self.witness.expected.difference(&actual).is_none())
    }

    fn moved_to(&self, mistake: Option<Mistake>, blame: Blame) -> Blame {
        let Some((pass, flaw)) = mistake else { return blame };
        let upstream = Blame::of_passes(vec![pass], self.start.build.scratch);
        Blame { flaw: Some(flaw), shown_by: Some(Box::new(blame)), ..upstream }
    }

    /// A reload above the restore of EXEC skips lanes, and is harmless while those still hold the value. But the register is
    /// dead until the reload, so frame lowering is free to scavenge it.
    fn moved_above_restore(&self, blame: &Blame, position: usize, right: &Snapshot) -> Option<Blame> {
        let shown = blame.explanation.as_ref()?;
        if Some(position) != self.frame_lowering() || shown.cause.as_ref()?.lost != "vgpr" {
            return None;
        }
        let stranded = |module: &Module| stranded::at_join(module.function(&shown.function)?);
        let culprit = stranded(right.program.module())?;

        let has_it =
            |position: usize| self.module(&self.snapshots, position).is_some_and(|module| stranded(&module).is_some());
        let first = Vec::from_iter(0..position).partition_point(|&earlier| !has_it(earlier));
        let account = format!("`{culprit}` should bring it, but runs before its block has its lanes back");
        let cause = Cause { lost: "lanes".to_owned(), role: "spill".to_owned(), account };
        let explanation = Explanation { culprit: Some(culprit), cause: Some(cause), ..shown.clone() };
        let upstream = Blame::of_passes(vec![self.snapshots.passes[first].clone()], self.start.build.scratch);
        Some(Blame { explanation: Some(explanation), ..upstream })
    }

    /// Shrink-wrapping changes no instruction. It only says where the prologue and the epilogue are to go.
    fn moved_prologue(&self, compilation: Compilation, runner: &mut Runner) -> Option<Mistake> {
        let strategy = without_shrink_wrapping(compilation)?;
        let snapshots = Compilation { strategy: &strategy, ..compilation }.snapshots()?;
        let lowered = self.module(&snapshots, snapshots.position(PassRole::FrameLowering)?)?;
        // The reference cannot run the set-up of a shader's scratch, and the code may have a later pass's bug too.
        let is_mended = matches!(self.state_of(lowered, true, runner), State::Right(_))
            || self.has_right_code(compilation, &strategy, runner);
        is_mended.then(shrink_wrapping)
    }

    /// An ordinary VGPR that is reloaded where all lanes are on loses its inactive lanes. Where those are the caller's, only
    /// a lowered frame can be seen not to save them.
    fn reload_in_whole_wave(&self, lost: Reg) -> Option<Mistake> {
        let reload = |function: &Function| {
            let mut is_inside = false;
            let is_culprit = |instr: &&Instr| {
                is_inside |= instr.opcode == Pseudo::ENTER_STRICT_WWM.into();
                is_inside &= instr.opcode != Pseudo::EXIT_STRICT_WWM.into();
                let writes_it = instr.physical_defs().any(|reg| reg.contains(lost));
                is_inside && writes_it && matches!(instr.opcode, Opcode::Spill(_))
            };
            function.instrs().find(is_culprit).map(|instr| instr_text(function, instr))
        };
        let lowering = self.frame_lowering()?;
        let allocated = self.module(&self.snapshots, lowering.checked_sub(1)?)?;
        let reload = allocated.functions.iter().find_map(reload)?;
        let allocator = self.snapshots.passes[..lowering].iter().rfind(|pass| pass.ends_with("(VGPR)"))?;
        let description = format!("it reloads an ordinary VGPR where all lanes are on:\n  {reload}");
        Some((allocator.clone(), Flaw { name: "reload-in-whole-wave".to_owned(), description }))
    }

    /// The prologue of a whole-wave function puts the caller's EXEC where its set-up does, and so before anything that the
    /// allocator has put above that.
    fn setup_out_of_place(&self, lowering: usize, right: &Snapshot) -> Option<Mistake> {
        let function = right.program.module().function(self.start.function)?;
        let entry = &function[*function.layout.first()?].instrs;
        let setup = entry.iter().position(|instr| instr.opcode == Pseudo::SI_WHOLE_WAVE_FUNC_SETUP.into())?;
        let mask = entry[setup].operands.first()?.as_physical()?;
        let names_mask =
            |instr: &&Instr| instr.regs().filter_map(|named| named.reg.as_physical()).any(|reg| reg.overlaps(mask));
        let earlier = instr_text(function, entry[..setup].iter().find(names_mask)?);
        let description =
            format!("its prologue keeps the caller's EXEC in {mask}, which this has yet to use:\n  {earlier}");
        Some((self.snapshots.passes[lowering].clone(), Flaw { name: "setup-out-of-place".to_owned(), description }))
    }

    /// Before gfx12 the parts of a scratch address are unsigned, which shows only once objects have their addresses. If
    /// frame lowering is proved, it is selection that left a negative part in a register.
    fn negative_base(&self, compilation: Compilation) -> Option<Mistake> {
        let FaultKind::Trap(Trap::OutOfBounds { space: Space::Private, address, .. }) =
            self.witness.fault.as_ref()?.kind
        else {
            return None;
        };
        if address <= u32::MAX.into() || !self.start.build.is_from_ir() {
            return None;
        }
        let proof = Prover::new(compilation, false).ok()?.prove_with_callees(self.start.function)?;
        let description =
            "it splits a scratch address into a negative register and an offset, which do not wrap".to_owned();
        let flaw = Flaw { name: "negative-base".to_owned(), description };
        proof.is_proved().then_some((self.snapshots.passes.first()?.clone(), flaw))
    }

    /// The first of the [`SHAPES`] that the lowered code has, and that may show after one of the `suspects`.
    fn known_shape(&self, suspects: &Range<usize>) -> Option<Mistake> {
        let lowering = self.frame_lowering().filter(|&lowering| suspects.start <= lowering)?;
        // A role that no pass has here was played before the input was written.
        let may_show = |shape: &&Shape| self.snapshots.position(shape.shows_from).unwrap_or(0) < suspects.end;
        let mut shapes = SHAPES.iter().filter(may_show).peekable();
        shapes.peek()?;

        let lowered = self.module(&self.snapshots, lowering)?;
        shapes.find_map(|shape| {
            let culprit = self.snapshots.position(shape.culprit)?;
            Some((self.snapshots.passes[culprit].clone(), shape.flaw_in(&lowered)?))
        })
    }

    /// If the block after a waterfall loop brings EXEC back by a terminator, any pass may put vector code above that, where
    /// no lane is on.
    fn exec_restored_last(&self, position: usize, right: &Snapshot) -> Option<Mistake> {
        let wrong = self.module(&self.snapshots, position)?;
        let stranded = |module: &Module| module.functions.iter().find_map(stranded::after_waterfall);
        if stranded(right.program.module()).is_some() {
            return None;
        }
        let description = format!(
            "it ends a waterfall loop by a terminator, and a later pass puts the work of this above it:\n  {}",
            stranded(&wrong)?
        );
        Some((self.snapshots.passes.first()?.clone(), Flaw { name: "exec-restored-last".to_owned(), description }))
    }

    /// A pass may rely on `dead` and `killed`. If the MIR that it was given goes wrong once they are taken at their word,
    /// the fault is with the pass that wrote them. Harmless wrong flags are common, so only the wrong register's count.
    fn wrong_liveness(&self, blame: &Blame, position: usize, runner: &mut Runner) -> Option<Mistake> {
        let name = blame.explanation.as_ref()?.register.as_str();
        let reg = if name == "scc" { Reg::SCC } else { Reg::from_assembly_name(name)? };
        let mut goes_wrong = |position: usize| {
            let is_lowered = self.frame_lowering().is_none_or(|lowering| position >= lowering);
            let module = self.module(&self.snapshots, position).map(|module| with_flags_obeyed(module, reg));
            module.is_some_and(|module| matches!(self.state_of(module, is_lowered, runner), State::Wrong(_)))
        };
        let last = position.checked_sub(1).filter(|&last| self.snapshots.are_printed && goes_wrong(last))?;
        let first = Vec::from_iter(0..last).partition_point(|&earlier| !goes_wrong(earlier));
        let description = format!("it calls {name} dead or killed where its value is still read");
        Some((self.snapshots.passes[first].clone(), Flaw { name: "liveness-flags".to_owned(), description }))
    }
}

/// The VGPR that `blame` says a reload has overwritten.
fn overwritten_by_reload(blame: &Blame) -> Option<Reg> {
    let explanation = blame.explanation.as_ref()?;
    let cause = explanation.cause.as_ref()?;
    if cause.lost == "vgpr" && cause.role == "spill" { Reg::from_assembly_name(&explanation.register) } else { None }
}

fn without_shrink_wrapping(compilation: Compilation) -> Option<Strategy> {
    compilation.without_flag(compilation.strategy.flags.iter().position(|flag| flag.starts_with(SHRINK_WRAPPING))?)
}

fn shrink_wrapping() -> Mistake {
    let description = "the frame is right if its prologue and its epilogue are left at the ends of the function";
    ("shrink-wrap".to_owned(), Flaw { name: "moved-prologue".to_owned(), description: description.to_owned() })
}

/// `module` with `reg` made undefined wherever a flag says that its value is not needed.
fn with_flags_obeyed(mut module: Module, reg: Reg) -> Module {
    // A copy leaves the inactive lanes of a VGPR alone, of which a flag says nothing.
    let forget = match reg.is_scalar() {
        true => Instr::new(Pseudo::IMPLICIT_DEF, [Operand::def(reg)]),
        false => Instr::new(Pseudo::COPY, [Operand::def(reg), Operand::read(reg).with(RegFlags::UNDEF)]),
    };
    for function in &mut module.functions {
        for block in function.layout.clone() {
            for instr in std::mem::take(&mut function[block].instrs) {
                let ends = ends_life(&instr, reg);
                function[block].instrs.push(instr);
                if ends {
                    function[block].instrs.push(forget.clone());
                }
            }
        }
    }
    module
}

fn ends_life(instr: &Instr, reg: Reg) -> bool {
    let operands = || instr.regs().filter(|operand| operand.reg.as_physical().is_some_and(|own| own.contains(reg)));
    let is_defined = operands().any(|operand| operand.is_def() && !operand.flags.contains(RegFlags::DEAD));
    let is_ended = operands().any(|operand| operand.flags.intersects(RegFlags::DEAD | RegFlags::KILLED));
    let is_bundled = instr.flags.contains(InstrFlags::BUNDLED) || instr.opcode == Pseudo::BUNDLE.into();
    is_ended && !is_defined && !is_bundled && !instr.opcode.is_terminator()
}
