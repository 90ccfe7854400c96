//! Follows the values of one function along every path, to a fixed point.
//!
//! Like the prover, it follows one lane, so that a vector write happens or does not. With no source to hold the code
//! against, it knows only where a value came from: the caller, a spill, the frame, or nowhere.

mod alu;
mod calls;
mod masks;
mod memory;
mod state;
mod value;

use crate::body::Body;
use crate::decode::{Action, Condition, Decoded};
use crate::rule::{Certainty, Flaw, Position, Rule};
use lanefuzz_isa::object::UserSgpr;
use lanefuzz_isa::{Encoding, Reg, RegFile, RegSet, Src, abi};
use lanefuzz_machine::{Kernel, Program};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use state::{Lane, State};
use std::collections::{BTreeMap, BTreeSet};
use value::{Kind, Tables, Value};

/// Past this many kinds of lane at one place, those that went off last are no longer followed.
const MAX_STATES: usize = 24;
/// A walk visits each block a few times for each loop around it. Far more than that is given up.
const VISITS_PER_BLOCK: usize = 200;

/// What the walk of a function has found.
#[derive(Default)]
pub(crate) struct Facts {
    pub(crate) flaws: Vec<Flaw>,
    pub(crate) gap: Option<(Position, String)>,
    /// Of each call, and of each jump that leaves the function.
    pub(crate) destinations: BTreeMap<Position, Destination>,
    /// The instructions that reach a fixed place in scratch, in order.
    pub(crate) slot_accesses: Vec<Position>,
    /// The callee-saved registers that it leaves to its callers to save.
    pub(crate) overwritten: RegSet,
    /// Every register that it may return with another value.
    pub(crate) changed: RegSet,
    pub(crate) need: Need,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    Function(u64),
    Unknown,
    Caller,
}

/// What a function and its callees need of a kernel's descriptor, each with the first instruction that needs as much.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Need {
    pub(crate) registers: [(u32, Position); 3],
    pub(crate) scratch: (u32, Position),
}

#[derive(Clone, Copy)]
pub(crate) struct Callee {
    pub(crate) overwritten: RegSet,
    pub(crate) changed: RegSet,
    pub(crate) need: Need,
}

/// By their addresses.
pub(crate) type Callees = FxHashMap<u64, Callee>;

type States = SmallVec<[State; 1]>;

struct Walk<'a> {
    program: &'a Program,
    body: &'a Body<'a>,
    callees: &'a Callees,
    owes_convention: bool,
    /// Without spill code there is nothing to learn from lanes or constants, and a walk is several times faster.
    has_spills: bool,
    /// What the stack pointer counts for each byte of a lane.
    scale: u32,
    tables: Tables,
    /// The instruction that is being followed.
    position: Position,
    /// What this visit of its block has found. Only the last visit of each block counts, which had the whole state.
    found: Facts,
}

/// `owes_convention` is false for a function whose callers may know which callee-saved registers it overwrites.
pub(crate) fn follow(program: &Program, body: &Body, callees: &Callees, owes_convention: bool) -> Facts {
    let is_flat = match body.kernel {
        Some(kernel) => !kernel.descriptor.has(UserSgpr::ScratchDescriptor) || uses_flat_scratch(body),
        None => body.target.processor.has_architected_flat_scratch() || uses_flat_scratch(body),
    };
    let is_spill_like = |decoded: &Decoded| match decoded.action {
        Action::Memory => matches!(decoded.inst.opcode.encoding(), Encoding::Buffer | Encoding::Scratch),
        action => matches!(action, Action::WriteLane | Action::Call | Action::Jump),
    };
    let mut walk = Walk {
        program,
        body,
        callees,
        owes_convention,
        has_spills: body.kernel.is_none() || body.code.iter().any(|decoded| is_spill_like(decoded)),
        scale: if is_flat { 1 } else { body.target.wave.lanes() },
        tables: Tables::default(),
        position: 0,
        found: Facts::default(),
    };
    let registers = body.register_counts();
    let mut facts = walk.explore(registers.map(|(count, _)| count));
    facts.need.cover(Need { registers, scratch: (0, 0) });
    walk.doubt_duties_of_chains(&mut facts);
    facts
}

fn uses_flat_scratch(body: &Body) -> bool {
    body.code
        .iter()
        .any(|decoded| decoded.action == Action::Memory && decoded.inst.opcode.encoding() == Encoding::Scratch)
}

impl Need {
    fn cover(&mut self, other: Need) {
        let own = self.registers.iter_mut().chain([&mut self.scratch]);
        for (own, other) in own.zip(other.registers.into_iter().chain([other.scratch])) {
            if other.0 > own.0 {
                *own = other;
            }
        }
    }
}

impl Facts {
    fn absorb(&mut self, other: Facts) {
        self.flaws.extend(other.flaws);
        self.gap = self.gap.take().or(other.gap);
        self.destinations.extend(other.destinations);
        self.slot_accesses.extend(other.slot_accesses);
        self.overwritten |= other.overwritten;
        self.changed |= other.changed;
        self.need.cover(other.need);
    }
}

impl Walk<'_> {
    fn explore(&mut self, register_counts: [u32; 3]) -> Facts {
        let graph = &self.body.graph;
        let mut entries: Vec<States> = graph.blocks.iter().map(|_| States::new()).collect();
        let mut found: Vec<Facts> = graph.blocks.iter().map(|_| Facts::default()).collect();
        entries[graph.entry] = self.enter(register_counts);
        let mut pending = BTreeSet::from([graph.entry]);
        let mut visits = 0..VISITS_PER_BLOCK * graph.blocks.len();

        while let Some(number) = visits.next().and_then(|_| pending.pop_first()) {
            let block = &graph.blocks[number];
            let mut states = entries[number].clone();
            for position in block.start..block.end {
                self.position = position;
                self.step_all(&mut states);
            }
            found[number] = std::mem::take(&mut self.found);

            let ending = (block.start < block.end).then(|| self.body.at(block.end - 1).action);
            for (next, is_taken) in [(block.next, false), (block.taken, true)] {
                let Some(next) = next else { continue };
                for state in &states {
                    if self.may_go(state, ending, is_taken) && self.arrive(&mut entries[next], state) {
                        pending.insert(next);
                    }
                }
            }
        }

        let mut facts = Facts::default();
        found.into_iter().for_each(|found| facts.absorb(found));
        facts.slot_accesses.dedup();
        if let Some(&number) = pending.first() {
            facts.gap = Some((graph.blocks[number].start.saturating_sub(1), "its values do not settle".to_owned()));
        }
        facts
    }

    /// With the lane on, EXEC is not empty.
    fn may_go(&self, state: &State, ending: Option<Action>, is_taken: bool) -> bool {
        let needs_no_lane = Some(Action::Branch(if is_taken { Condition::NoLaneOn } else { Condition::SomeLaneOn }));
        ending != needs_no_lane || !self.has_spills || !state.is_on()
    }

    /// Says whether `states` did not cover `state`.
    fn arrive(&mut self, states: &mut States, state: &State) -> bool {
        match states.binary_search_by_key(&state.lane, |known| known.lane) {
            Ok(known) => states[known].join(state, &mut self.tables),
            Err(_) if states.len() >= MAX_STATES && matches!(state.lane, Lane::OffSince(_)) => false,
            Err(place) => {
                states.insert(place, state.clone());
                true
            }
        }
    }

    fn enter(&self, [_, mut vgprs, mut agprs]: [u32; 3]) -> States {
        // A callee may overwrite a register that this function does not name, and owes its own caller.
        let has_calls = self.body.code.iter().any(|decoded| decoded.action == Action::Call);
        if self.body.kernel.is_none() && (has_calls || !self.body.addresses.is_empty()) {
            vgprs = self.body.target.processor.vgpr_count();
            agprs = self.body.target.processor.agpr_count();
        }
        let mut state = match self.body.kernel {
            Some(kernel) => State::new(vgprs, agprs, |reg| launched(kernel, reg)),
            None => State::new(vgprs, agprs, |reg| self.called(reg)),
        };
        state.set_exec(true);

        let mut states = States::from([state.clone()]);
        if self.body.kernel.is_none() {
            state.lane = Lane::Inactive;
            state.set_exec(false);
            states.push(state);
        }
        states
    }

    /// What a function finds in a register.
    fn called(&self, reg: Reg) -> Value {
        match reg {
            abi::STACK_POINTER => Value::STACK_POINTER,
            _ if abi::SCRATCH_DESCRIPTOR.contains(reg) && self.scale > 1 => {
                Value::of(Kind::Descriptor(reg.index() as u8))
            }
            _ => Value::of(Kind::Entry(reg)),
        }
    }

    fn step_all(&mut self, states: &mut States) {
        let decoded = self.body.at(self.position);
        if !self.has_spills || !decoded.writes(Reg::EXEC_LO) {
            states.iter_mut().for_each(|state| self.step(decoded, state));
            return self.decide_early(decoded, states);
        }
        for state in std::mem::take(states) {
            for state in self.write_exec(decoded, state) {
                self.arrive(states, &state);
            }
        }
    }

    fn step(&mut self, decoded: &Decoded, state: &mut State) {
        match decoded.action {
            Action::Nothing
            | Action::End
            | Action::Branch(Condition::Always | Condition::NoLaneOn | Condition::SomeLaneOn) => {}
            Action::Branch(Condition::Scc) => self.branch_on(Reg::SCC, state),
            Action::Branch(Condition::Vcc) => self.branch_on(Reg::VCC_LO, state),
            Action::Memory => self.access(decoded, state),
            Action::Call => self.call(decoded, state),
            Action::Jump => self.jump(decoded, state),
            _ if self.body.kernel.is_none() && decoded.writes(abi::STACK_POINTER) => {
                self.move_stack_pointer(decoded, state)
            }
            _ => self.compute(decoded, state),
        }
        if let Some(&(pair, address)) = self.body.addresses.get(&self.position)
            && self.has_spills
        {
            state.set(pair, self.tables.with_address(address));
        }
    }

    fn branch_on(&mut self, flag: Reg, state: &State) {
        // Code that cannot be reached may branch on anything, so this is never certain.
        self.consume(flag, state.get(flag), "a branch", Certainty::Suspect);
    }

    /// Dword `dword` of an operand.
    #[inline]
    fn read(&self, src: Src, dword: u32, state: &State) -> Value {
        match src {
            Src::Reg(reg) if dword < reg.dwords() => state.get(reg.dword(dword)),
            Src::Const(bits) | Src::Literal(bits) if self.has_spills => {
                Value::constant((bits >> (32 * dword.min(1))) as u32)
            }
            _ => Value::COMPUTED,
        }
    }

    /// Gives one dword a value, in this lane if it is a vector.
    #[inline]
    fn write(&mut self, reg: Reg, mut value: Value, state: &mut State) {
        if !reg.is_scalar() && self.has_spills {
            if !state.is_on() {
                return;
            }
            value = self.as_written(value, state);
        }
        state.set(reg, value);
    }

    /// What becomes of a value that goes into a VGPR. Whole-wave code intrudes on a lane that the program has off.
    fn as_written(&mut self, value: Value, state: &State) -> Value {
        match (value.kind, state.is_whole_wave(), state.lane) {
            (Kind::WholeWave, false, _) => Value::COMPUTED,
            (Kind::WholeWave, true, Lane::OffSince(_)) => Value::of(Kind::Spoilt(Rule::WholeWave, self.position)),
            (Kind::Lanes(_), true, Lane::OffSince(_)) => {
                let mut lanes = self.tables.lanes(value).expect("it has lanes").clone();
                lanes.intruder = Some(self.position);
                self.tables.with_lanes(lanes)
            }
            _ => value,
        }
    }

    /// What an instruction gives, where nothing more is known.
    #[inline]
    fn result(&self, reg: Reg, state: &State) -> Value {
        if !reg.is_scalar() && self.has_spills && state.is_whole_wave() {
            Value::of(Kind::WholeWave)
        } else {
            Value::COMPUTED
        }
    }

    /// `value` decides something, so it should have been written.
    fn consume(&mut self, reg: Reg, value: Value, user: &str, certainty: Certainty) {
        if value.kind == Kind::Unwritten {
            let message =
                format!("{user} depends on {reg}, which comes from a register, lane or slot that nothing wrote");
            self.report(
                Flaw::new(Rule::Unwritten, certainty, self.position, message)
                    .about(user.rsplit(' ').next().unwrap_or(user)),
            );
        }
        self.check_unspoilt(reg, value);
    }

    #[inline]
    fn check_unspoilt(&mut self, reg: Reg, value: Value) {
        let (rule, cause) = match value.kind {
            Kind::Spoilt(rule, cause) => (rule, cause),
            _ if let Some(cause) = self.tables.lanes(value).and_then(|lanes| lanes.intruder) => {
                (Rule::WholeWave, cause)
            }
            _ => return,
        };
        let what = match rule {
            Rule::WholeWave => "was overwritten in lanes that were off",
            Rule::NarrowSave => "was not saved in the lanes that were off",
            Rule::FrameFlag => "is that of frame or spill code",
            _ => "was overwritten by a callee",
        };
        self.report(Flaw::new(rule, Certainty::Suspect, self.position, format!("{reg} {what}")).after(cause));
    }

    fn report(&mut self, flaw: Flaw) {
        let is_alike =
            |known: &Flaw| (known.rule, known.certainty) == (flaw.rule, flaw.certainty) && known.detail == flaw.detail;
        if !self.found.flaws.iter().any(is_alike) {
            self.found.flaws.push(flaw);
        }
    }
}

/// What a kernel finds in a register.
fn launched(kernel: &Kernel, reg: Reg) -> Value {
    let descriptor = &kernel.descriptor;
    let ids = descriptor.workgroup_ids.iter().filter(|&&has_id| has_id).count() as u32;
    let system = ids + u32::from(descriptor.has_workgroup_info) + u32::from(descriptor.has_private_segment);
    let is_given = match reg.file() {
        RegFile::Scalar if abi::SCRATCH_DESCRIPTOR.contains(reg) && descriptor.has(UserSgpr::ScratchDescriptor) => {
            return Value::of(Kind::Descriptor(reg.index() as u8));
        }
        RegFile::Scalar if reg.is_sgpr() => reg.index() < descriptor.user_sgpr_count + system,
        RegFile::Scalar => ![Reg::VCC, Reg::M0, Reg::SCC].iter().any(|unset| unset.contains(reg)),
        RegFile::Vector if kernel.target.processor.has_packed_work_item_ids() => reg.index() == 0,
        RegFile::Vector => reg.index() < descriptor.work_item_ids,
        RegFile::Accumulator => false,
    };
    if is_given { Value::COMPUTED } else { Value::UNWRITTEN }
}
