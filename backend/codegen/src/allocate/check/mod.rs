//! A symbolic checker for register allocation, after regalloc2's. It sees only the function before coalescing and
//! the function after allocation.
//!
//! Copies, spills and moves of constants are *moves*. Every other instruction must appear in both functions, in the
//! same order. The checker follows values through the moves of both, 32 bits at a time, and proves that on every path
//! each of those instructions reads in the second function what it read in the first. It also proves that no vector
//! move sits above a block's EXEC restore, and that tied and early-clobber operands are honoured.
//!
//! It cannot see lanes of the wave: a vector move counts as moving the whole register, whatever EXEC holds. It also
//! cannot see what frame lowering does later, such as which slots overlap in memory. The simulator covers both.

mod input;
mod state;

pub(crate) use input::Input;

use crate::analysis::cfg::{PerBlock, Worklist};
use crate::context::Context;
use crate::prepare::ties;
use crate::query::{self, InstrExt};
use crate::{Error, registers};
use lanefuzz_isa::{self as isa, RegFile, RegSet};
use lanefuzz_mir::{BlockId, FrameIndex, Function, Instr, Opcode, Operand, Pseudo, Reg, RegFlags, RegOperand, VReg};
use state::{Facts, Location, Name, State};
use std::ops::Range;

/// Physical registers come first, both among names and among locations. The VGPRs are the last of them, since their
/// number depends on the processor.
const FIRST_AGPR: u32 = RegFile::Scalar.physical_count();
const FIRST_VGPR: u32 = FIRST_AGPR + RegFile::Accumulator.physical_count();

pub(crate) fn check(input: &Input, after: &Function, context: &Context) -> Result<(), Error> {
    let Input { function: before, cfg, live_in, .. } = input;
    let mut checker = Checker::new(input, after, context);
    let mut facts: PerBlock<Option<Facts>> = PerBlock::new(before, None);
    let at_home = |&Name(name): &Name| (name < physical_units(context)).then_some(Location(name));
    facts[cfg.order[0]] = Some(Facts::at_entry(live_in[cfg.order[0]].iter().map(at_home)));
    // Facts only ever shrink, so a use that fails before they settle would fail afterwards too.
    let mut pending = Worklist::starting_at_entry(cfg);
    while let Some(block) = pending.pop() {
        checker.state.enter(&live_in[block], facts[block].as_ref().expect("a pending block has facts"));
        checker.run_block(block)?;
        checker.state.leave();
        for &successor in &before[block].successors {
            if checker.state.meet(&live_in[successor], &mut facts[successor]) {
                pending.push(successor);
            }
        }
    }
    Ok(())
}

struct Checker<'a> {
    before: &'a Function,
    after: &'a Function,
    context: &'a Context,
    /// The name of the first part of each virtual register.
    first_name: &'a [u32],
    /// The first location of each stack object that the allocator added.
    first_location: Vec<u32>,
    /// Where there are calls, the physical registers that either function names. No other can matter to them.
    mentioned: RegSet,
    state: State,
}

fn units(reg: isa::Reg) -> Range<u32> {
    let start = match reg.file() {
        RegFile::Scalar => 0,
        RegFile::Accumulator => FIRST_AGPR,
        RegFile::Vector => FIRST_VGPR,
    };
    start + reg.index()..start + reg.end()
}

fn physical_units(context: &Context) -> u32 {
    FIRST_VGPR + context.processor().vgpr_count()
}

/// Where each of `sizes` starts when they follow the physical registers, and then where they end.
fn starts(context: &Context, sizes: impl Iterator<Item = u32>) -> Vec<u32> {
    let ends = sizes.scan(physical_units(context), |end, size| {
        *end += size;
        Some(*end)
    });
    [physical_units(context)].into_iter().chain(ends).collect()
}

impl<'a> Checker<'a> {
    fn new(input: &'a Input, after: &'a Function, context: &'a Context) -> Checker<'a> {
        let Input { function: before, first_name, .. } = input;
        let first_location =
            starts(context, after.frame.objects[before.frame.objects.len()..].iter().map(|slot| slot.size / 4));
        let state = State::new(first_name[first_name.len() - 1], first_location[first_location.len() - 1]);
        let mentioned = if query::has_calls(after) { input.mentioned | query::mentioned(after) } else { RegSet::EMPTY };
        Checker { before, after, context, first_name, first_location, mentioned, state }
    }

    fn run_block(&mut self, block: BlockId) -> Result<(), Error> {
        let (before, after) = (self.before, self.after);
        let mut outputs = after[block].instrs.iter();
        let mut above_restore = query::prologue_length(before, &before[block].instrs);
        for input in &before[block].instrs {
            let is_in_prologue = above_restore > 0;
            above_restore = above_restore.saturating_sub(1);
            if self.move_names(input) {
                continue;
            }
            let output = loop {
                let output = outputs.next().ok_or_else(|| reject(before, input, "the allocator lost it"))?;
                if is_in_prologue && depends_on_exec(output) {
                    return Err(reject(after, output, "it is above the block's EXEC restore"));
                }
                if !self.move_locations(output) {
                    break output;
                }
            };
            self.run_pair(input, output).map_err(|reason| reject(after, output, reason))?;
        }
        outputs
            .find(|output| !self.move_locations(output))
            .map_or(Ok(()), |extra| Err(reject(after, extra, "the allocator added it")))
    }

    /// The names of an operand of the input. EXEC and the like have none.
    fn names(&self, operand: &RegOperand) -> Range<u32> {
        match operand.reg {
            Reg::Virtual(VReg(vreg)) => {
                let first = self.first_name[vreg as usize] + operand.sub.first();
                first..first + query::dwords_of(&self.before.vregs, operand)
            }
            _ => locations(operand),
        }
    }

    /// The locations of a slot that the allocator added.
    fn slot(&self, FrameIndex(object): FrameIndex) -> Option<Range<u32>> {
        let added = (object as usize).checked_sub(self.before.frame.objects.len())?;
        Some(self.first_location[added]..self.first_location[added + 1])
    }

    /// Runs an instruction of the input if it is a move, and says whether it was.
    fn move_names(&mut self, instr: &Instr) -> bool {
        let Some(Operand::Reg(destination)) = instr.operands.first() else { return false };
        if let Some((_, source)) = instr.as_copy() {
            let source = source.is_read().then(|| self.names(source));
            self.state.copy_names(self.names(destination), source);
        } else if let Some(constant) = instr.moved_constant() {
            for (name, offset) in self.names(destination).zip(0..) {
                self.state.name_constant(Name(name), query::constant_dword(constant, offset));
            }
        } else if instr.is(Pseudo::IMPLICIT_DEF) {
            self.state.copy_names(self.names(destination), None);
        } else {
            return false;
        }
        self.forget_other_parts(destination);
        true
    }

    /// An `undef` def leaves the parts that it does not write undefined.
    fn forget_other_parts(&mut self, def: &RegOperand) {
        if let (Reg::Virtual(VReg(vreg)), true) = (def.reg, def.flags.contains(RegFlags::UNDEF)) {
            let written = self.names(def);
            self.state.copy_names(self.first_name[vreg as usize]..written.start, None);
            self.state.copy_names(written.end..self.first_name[vreg as usize + 1], None);
        }
    }

    /// Runs an instruction of the output if it is a move, and says whether it was.
    fn move_locations(&mut self, instr: &Instr) -> bool {
        let Some(Operand::Reg(first)) = instr.operands.first() else { return false };
        if let Some((destination, source)) = instr.as_copy() {
            self.state.copy_locations(locations(destination), locations(source));
        } else if let Some(constant) = instr.moved_constant() {
            for (location, offset) in locations(first).zip(0..) {
                self.state.hold_constant(Location(location), query::constant_dword(constant, offset));
            }
        } else if instr.is(Pseudo::IMPLICIT_DEF) {
            locations(first).for_each(|location| self.state.overwrite(Location(location), None));
        } else if let Opcode::Spill(spill) = instr.opcode
            && let Some(slot) = instr.operands[1].as_frame().and_then(|object| self.slot(object))
        {
            let start = slot.start + crate::frame::extra_offset(instr) as u32 / 4;
            let slot = start..slot.end.min(start + locations(first).len() as u32);
            let (to, from) = if spill.save { (slot, locations(first)) } else { (locations(first), slot) };
            self.state.copy_locations(to, from);
        } else {
            return false;
        }
        true
    }

    /// Runs an instruction that both functions have.
    fn run_pair(&mut self, input: &Instr, output: &Instr) -> Result<(), String> {
        if input.opcode != output.opcode || input.operands.len() != output.operands.len() {
            return Err(format!("the input has {} here", input.opcode));
        }
        for (position, (old, new)) in input.operands.iter().zip(&output.operands).enumerate() {
            let is_right = match (old, new) {
                (Operand::Reg(old), Operand::Reg(new)) => self.is_in_place(old, new),
                // A call's mask may have grown by its callee's promise, which the prover holds the callee to.
                (Operand::RegMask(_), &Operand::RegMask(mask)) if self.context.is_own_mask(mask) => true,
                _ => old == new,
            };
            if !is_right {
                let register = new.as_physical().map(|reg| format!(", {},", reg.mir_name())).unwrap_or_default();
                return Err(format!("operand {position}{register} is not what the input has there"));
            }
        }
        check_constraints(output)?;
        if let Some(clobbered) = self.context.clobbered_by(self.after, output) {
            for unit in (clobbered & self.mentioned).iter().flat_map(units) {
                self.state.overwrite(Location(unit), None);
                self.state.copy_names(unit..unit + 1, None);
            }
        }
        for (old, new) in input.regs().zip(output.regs()).filter(|(old, _)| old.is_def()) {
            self.forget_other_parts(old);
            self.names(old)
                .zip(locations(new))
                .for_each(|(name, location)| self.state.overwrite(Location(location), Some(Name(name))));
        }
        Ok(())
    }

    /// Whether `new` is a register of the right kind for `old`, and holds its value if that is read.
    fn is_in_place(&self, old: &RegOperand, new: &RegOperand) -> bool {
        let (names, locations) = (self.names(old), locations(new));
        let is_same_kind = match (old.reg, new.reg) {
            (Reg::Virtual(_), Reg::Physical(reg)) => {
                reg.file() == query::file_of(&self.before.vregs, old) && names.len() == locations.len()
            }
            _ => old.reg == new.reg,
        };
        let keeps_half = old.sub.high_half().is_some() && !old.flags.contains(RegFlags::UNDEF);
        let holds = |(name, location)| self.state.holds(Location(location), Name(name));
        is_same_kind && (!(old.is_read() || keeps_half) || names.zip(locations).all(holds))
    }
}

fn locations(operand: &RegOperand) -> Range<u32> {
    operand.reg.as_physical().filter(|&reg| registers::is_tracked(reg)).map_or(0..0, units)
}

/// Checks that each tied use is in its def's register, and that no other source overlaps an early-clobber def.
fn check_constraints(instr: &Instr) -> Result<(), String> {
    let register = |position: usize| instr.operands[position].as_physical();
    if let Some((position, def)) = ties(instr).find(|&(position, def)| register(position) != register(def)) {
        return Err(format!("operand {position} is tied to operand {def}, but is in another register"));
    }
    let early = instr.defs().filter(|def| def.flags.contains(RegFlags::EARLY_CLOBBER));
    for def in early.filter_map(|def| def.reg.as_physical()) {
        let is_read = |position: usize| instr.operands[position].as_reg().is_some_and(RegOperand::is_read);
        let overlaps = |&position: &usize| is_read(position) && register(position).is_some_and(|reg| reg.overlaps(def));
        if let Some(position) =
            (0..instr.operands.len()).filter(overlaps).find(|&position| ties(instr).all(|tie| tie.0 != position))
        {
            return Err(format!("operand {position} overlaps an early-clobber result"));
        }
    }
    Ok(())
}

/// Whether an instruction moves only the active lanes of a vector register.
fn depends_on_exec(instr: &Instr) -> bool {
    !instr.is(Pseudo::IMPLICIT_DEF)
        && instr.regs().any(|operand| operand.reg.as_physical().is_some_and(|reg| !reg.is_scalar()))
}

fn reject(function: &Function, instr: &Instr, reason: impl Into<String>) -> Error {
    Error::Misallocated { reason: reason.into(), site: query::site(function, instr) }
}
