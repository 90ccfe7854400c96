//! Calls, and what a function owes its caller where it returns or makes a tail call.

use super::state::{Lane, State};
use super::value::{Kind, Value};
use super::{Destination, Facts, Need, Walk};
use crate::decode::{Action, Decoded};
use crate::rule::{Certainty, Flaw, Position, Rule};
use lanefuzz_isa::abi::{self, CalleeSaved, Convention};
use lanefuzz_isa::{Op, Reg, RegFile, RegSet, Src};
use std::rc::Rc;

impl Walk<'_> {
    fn destination(&self, decoded: &Decoded, state: &State) -> Destination {
        let address = match self.read(decoded.inst.src[0], 0, state).kind {
            _ if decoded.inst.op() == Op::S_CALL_B64 => self.body.label(self.position),
            Kind::Address(number) => self.tables.addresses[number as usize],
            _ => return Destination::Unknown,
        };
        Destination::Function(address)
    }

    /// The lane that is on knows most, and comes first.
    fn note_destination(&mut self, destination: Destination) {
        self.found.destinations.entry(self.position).or_insert(destination);
    }

    pub(super) fn call(&mut self, decoded: &Decoded, state: &mut State) {
        if let Some(target) = decoded.inst.src[0].reg() {
            self.consume(target, state.get(target), "a call", Certainty::Suspect);
        }
        let destination = self.destination(decoded, state);
        self.note_destination(destination);
        let overwritten = self.account_for(destination, state);

        // Which convention the callee has is not known, so a register that any of them preserves is not held against it.
        let masks = CalleeSaved::by_any_release(self.body.target.processor);
        let mut kept = masks.under(Convention::C);
        kept.extend([Reg::EXEC, Reg::FLAT_SCRATCH, Reg::ttmp(0).slice(0, 16)]);
        let maybe_kept = masks.under(Convention::Gfx);
        let is_on = state.is_on();
        for reg in state.registers().filter(|reg| reg.is_scalar() || is_on) {
            let old = state.get(reg);
            let value = match old.kind {
                _ if overwritten.contains(reg) => Value::of(Kind::Spoilt(Rule::Clobbered, self.position)),
                _ if kept.contains(reg) => continue,
                Kind::Descriptor(_) if abi::SCRATCH_DESCRIPTOR.contains(reg) => continue,
                Kind::Mask | Kind::Condition(_) if maybe_kept.contains(reg) => continue,
                // A caller that has learnt what its callee writes keeps values in any other register.
                Kind::Entry(_)
                | Kind::Lanes(_)
                | Kind::Mask
                | Kind::Condition(_)
                | Kind::Address(_)
                | Kind::Frame(_)
                    if self.is_spared(destination, reg) =>
                {
                    continue;
                }
                _ if maybe_kept.contains(reg) && (old.is_callers() || old.kind == Kind::Untracked) => Value::UNTRACKED,
                _ => Value::COMPUTED,
            };
            state.set(reg, value);
        }
        decoded.inst.dst.into_iter().flat_map(Reg::units).for_each(|link| state.set(link, Value::COMPUTED));
        state.has_wild_store = true;
        // The callee's frame lies there.
        self.stack_depth(state).into_iter().for_each(|depth| lose_slots_from(depth, Value::COMPUTED, state));
    }

    fn is_spared(&self, destination: Destination, reg: Reg) -> bool {
        let Destination::Function(address) = destination else { return false };
        self.callees.get(&address).is_some_and(|callee| !callee.changed.contains(reg))
    }

    /// The stack pointer, in bytes for each lane from the bottom of the frame.
    fn stack_depth(&self, state: &State) -> Option<i32> {
        let scaled = match state.get(abi::STACK_POINTER).kind {
            Kind::Constant(bits) if self.body.kernel.is_some() => bits as i32,
            Kind::Frame(address) if !address.is_realigned && !address.is_shifted => address.offset,
            _ => return None,
        };
        Some(scaled / self.scale as i32)
    }

    /// Adds what a callee needs to what this function does, and gives the callee-saved registers that it overwrites.
    fn account_for(&mut self, destination: Destination, state: &State) -> RegSet {
        let address = match destination {
            Destination::Function(address) => address,
            Destination::Caller => return RegSet::EMPTY,
            // The callee may be any function whose address this one takes.
            Destination::Unknown => {
                let named = self.body.addresses.values().filter_map(|(_, address)| self.callees.get(address));
                return named.fold(RegSet::EMPTY, |all, callee| all | callee.overwritten);
            }
        };
        let Some(callee) = self.callees.get(&address) else { return RegSet::EMPTY };
        let depth = self.stack_depth(state).unwrap_or(0).max(0) as u32;
        let (own, _) = callee.need.scratch;
        let scratch = if own > 0 { own.saturating_add(depth) } else { 0 };
        let registers = callee.need.registers.map(|(count, _)| (count, self.position));
        self.found.need.cover(Need { registers, scratch: (scratch, self.position) });
        callee.overwritten
    }

    /// An instruction that writes the stack pointer. If that is no longer known, a dynamic object lies where it pointed.
    pub(super) fn move_stack_pointer(&mut self, decoded: &Decoded, state: &mut State) {
        if decoded.inst.op() == Op::S_ADDC_U32 {
            self.consume(Reg::SCC, state.get(Reg::SCC), "the stack pointer", Certainty::Suspect);
        }
        let depth = self.stack_depth(state);
        self.compute(decoded, state);
        if let Some(depth) = depth
            && state.get(abi::STACK_POINTER).kind == Kind::Computed
        {
            lose_slots_from(depth, Value::of(Kind::Mixed), state);
        }
    }

    pub(super) fn jump(&mut self, decoded: &Decoded, state: &mut State) {
        if self.body.long_branches.contains_key(&self.position) {
            return;
        }
        let target = decoded.inst.src[0].reg();
        let value = self.read(decoded.inst.src[0], 0, state);
        let is_return = value.kind == Kind::Entry(abi::RETURN_ADDRESS.dword(0)) || target == Some(abi::RETURN_ADDRESS);
        let destination = match self.destination(decoded, state) {
            Destination::Function(address) if self.is_function(address) => Destination::Function(address),
            _ if is_return && self.body.kernel.is_none() => Destination::Caller,
            _ if value.kind == Kind::Untracked => return,
            _ => {
                let why = "a jump through a register cannot be followed".to_owned();
                self.found.gap.get_or_insert((self.position, why));
                return self.note_destination(Destination::Unknown);
            }
        };
        self.note_destination(destination);
        let overwritten = self.account_for(destination, state);
        self.found.overwritten |= overwritten;
        if self.body.kernel.is_none() {
            let link = match (destination, target) {
                (Destination::Caller, Some(target)) => target,
                _ => abi::RETURN_ADDRESS,
            };
            self.check_duties(link, state);
            self.note_changes(destination, state);
        }
    }

    /// Whether a function starts there, or one that the object only declares may.
    fn is_function(&self, address: u64) -> bool {
        self.program.function_at(address).is_none_or(|function| function.address == address)
    }

    fn note_changes(&mut self, destination: Destination, state: &State) {
        if matches!(state.lane, Lane::On | Lane::Leaving) {
            let is_changed = |&reg: &Reg| {
                let is_kept = state.get(reg).kind == self.called(reg).kind;
                !is_kept || destination != Destination::Caller && !self.is_spared(destination, reg)
            };
            let changed: RegSet = state.registers().filter(is_changed).collect();
            self.found.changed |= changed;
        }
    }

    fn check_duties(&mut self, link: Reg, state: &State) {
        let at = self.position;
        if state.is_on() != (state.lane != Lane::Inactive) || state.is_whole_wave() {
            let message = "EXEC is not as the caller left it".to_owned();
            let certainty = if state.is_whole_wave() { Certainty::Finding } else { Certainty::Suspect };
            self.report(Flaw::new(Rule::CalleeSaved, certainty, at, message).about("exec"));
        }
        match state.lane {
            Lane::On | Lane::Leaving => self.check_active(link, state),
            Lane::Inactive => {
                for reg in state.registers().filter(|reg| reg.file() == RegFile::Vector) {
                    let what = || format!("the lanes of {reg} that were off are not as the caller left them");
                    self.check_kept(Rule::InactiveLanes, (reg, reg), state, what);
                }
            }
            Lane::OffSince(_) => {}
        }
    }

    fn check_active(&mut self, link: Reg, state: &State) {
        for (reg, original) in link.units().zip(abi::RETURN_ADDRESS.units()) {
            self.check_kept(Rule::ReturnAddress, (reg, original), state, || format!("{reg} is not the return address"));
        }
        let pointer = abi::STACK_POINTER;
        self.check_kept(Rule::StackPointer, (pointer, pointer), state, || {
            "the stack pointer is not put back".to_owned()
        });

        let masks = CalleeSaved::by_every_release(self.body.target.processor);
        let is_lost = |&reg: &Reg| ![Kind::Untracked, self.called(reg).kind].contains(&state.get(reg).kind);
        let lost: RegSet = state.registers().filter(is_lost).filter(|&reg| reg != pointer).collect();
        let mut owed = lost & masks.under(Convention::C);
        owed.remove(abi::RETURN_ADDRESS);
        if !self.owes_convention {
            let frame_pointer = RegSet::from_iter([abi::FRAME_POINTER]);
            self.found.overwritten |= owed - frame_pointer;
            owed = owed & frame_pointer;
        }

        // An `amdgpu_gfx` function saves other SGPRs, and machine code does not say which convention it has.
        let mut under_gfx = lost & masks.under(Convention::Gfx);
        under_gfx.remove(abi::RETURN_ADDRESS);
        for reg in owed.iter().filter(|&reg| !under_gfx.is_empty() || reg == abi::FRAME_POINTER) {
            self.check_kept(Rule::CalleeSaved, (reg, reg), state, || format!("{reg} is not as the caller left it"));
        }
        let only_gfx = masks.under(Convention::Gfx) - masks.under(Convention::C);
        let looks_gfx = only_gfx.iter().any(|reg| reg.is_sgpr() && self.ends_by_restoring(reg));
        let (likely_owed, convention) = if looks_gfx { (under_gfx, "`amdgpu_gfx`") } else { (owed, "C") };
        let is_reported = !owed.is_empty() && !under_gfx.is_empty();
        if !is_reported && let Some(reg) = likely_owed.iter().next() {
            let message = format!("{reg} is not as the caller left it, if the convention is {convention}");
            self.report(Flaw::new(Rule::CalleeSaved, Certainty::Suspect, self.position, message).about(file_name(reg)));
        }
    }

    /// A callee-saved SGPR that goes into a lane is saved because something, if only a callee, overwrites it.
    pub(super) fn check_save(&mut self, src: Src, state: &State) {
        let Some(reg) = src.reg().filter(|&reg| state.get(reg).kind == Kind::Entry(reg)) else { return };
        let is_owed = CalleeSaved::by_every_release(self.body.target.processor).under(Convention::C).contains(reg);
        let returns = || self.body.code.iter().any(|decoded| decoded.action == Action::Jump);
        if is_owed && returns() && self.body.code.iter().all(|decoded| !decoded.writes(reg)) {
            let message = format!("{reg} is saved, and never restored");
            self.report(Flaw::new(Rule::CalleeSaved, Certainty::Suspect, self.position, message).about(file_name(reg)));
        }
    }

    /// Whether `reg` is reloaded from a lane, and then not named before this return.
    fn ends_by_restoring(&self, reg: Reg) -> bool {
        let mut above = (0..self.position).rev().map(|position| self.body.at(position));
        let last = above.find(|earlier| {
            let reads = earlier.inst.src.iter().filter_map(|src| src.reg()).any(|read| read.overlaps(reg));
            reads || earlier.writes(reg) || matches!(earlier.action, Action::Call | Action::Jump)
        });
        let is_return = self.found.destinations.get(&self.position) == Some(&Destination::Caller);
        is_return
            && last.is_some_and(|last| {
                last.action == Action::ReadLane && last.writes(reg) && !last.writes(abi::RETURN_ADDRESS)
            })
    }

    /// Reports unless `reg` has what `original` had on entry.
    fn check_kept(&mut self, rule: Rule, (reg, original): (Reg, Reg), state: &State, what: impl Fn() -> String) {
        let certainty = match state.get(reg).kind {
            kind if kind == self.called(original).kind || kind == Kind::Untracked => return,
            Kind::Mixed | Kind::Spoilt(Rule::NarrowSave, _) => Certainty::Suspect,
            // The program may have saved and restored it by arithmetic that is not followed.
            Kind::Computed if rule == Rule::StackPointer => Certainty::Suspect,
            // The lane that it names may be one that is on.
            Kind::Lanes(_) if !self.reads_lanes_of(reg) => Certainty::Suspect,
            _ => Certainty::Finding,
        };
        let flaw = Flaw::new(rule, certainty, self.position, what());
        if self.found.flaws.iter().all(|known| (known.rule, known.certainty) != (rule, certainty)) {
            let detail = if rule == Rule::CalleeSaved { file_name(reg) } else { "" };
            self.report(flaw.after(self.last_writer(reg)).about(detail));
        }
    }

    fn reads_lanes_of(&self, reg: Reg) -> bool {
        self.body
            .code
            .iter()
            .any(|decoded| decoded.action == Action::ReadLane && decoded.inst.src[0].reg() == Some(reg))
    }

    /// The nearest instruction above this one that writes `reg`.
    fn last_writer(&self, reg: Reg) -> Option<Position> {
        (0..self.position).rfind(|&position| self.body.at(position).writes(reg))
    }

    /// A function that only ever jumps to another may be a chain function, which owes next to nothing.
    pub(super) fn doubt_duties_of_chains(&self, facts: &mut Facts) {
        if facts.destinations.values().all(|&destination| destination != Destination::Caller) {
            let duties = [Rule::CalleeSaved, Rule::InactiveLanes, Rule::StackPointer, Rule::ReturnAddress];
            facts
                .flaws
                .iter_mut()
                .filter(|flaw| duties.contains(&flaw.rule))
                .for_each(|flaw| flaw.certainty = Certainty::Suspect);
        }
    }
}

/// Arguments and results lie above the stack pointer too, so this loses only what the function has saved there.
fn lose_slots_from(depth: i32, lost: Value, state: &mut State) {
    let is_saved = |value: &Value| value.is_callers() || matches!(value.kind, Kind::Lanes(_));
    if state.slots.iter().any(|(&(_, offset), value)| offset >= depth && is_saved(value)) {
        let slots = Rc::make_mut(&mut state.slots).iter_mut();
        slots.filter(|((_, offset), _)| *offset >= depth).for_each(|(_, value)| *value = lost);
    }
}

fn file_name(reg: Reg) -> &'static str {
    if reg.is_scalar() { "sgpr" } else { "vgpr" }
}
