//! What a disagreement must survive to be the compiler's fault.
//!
//! The reference runs again under other placements of stack objects, variables and functions: what changes with the
//! placement is not defined, and is not compared. Nor is a run whose lanes race, or that leaves a variable.

use super::comparison::{Disagreement, Expected};
use super::input::Input;
use super::runner::STACK_SIZE;
use super::{Observation, Oracle, Purpose, Reference, Runner, freedom};
use crate::compiler::{Build, fairness};
use crate::program::calls;
use crate::verdict::Reason;
use lanefuzz_mir::ir::Global;
use lanefuzz_mir::{FrameIndex, Function, Stage};

/// Each placement has an even chance of showing that a bit depends on an address, so this many miss one in millions.
const PLACEMENTS: u64 = 24;
/// What a buffer's descriptor has room for.
const ADDRESS_BITS: u32 = 48;
/// What a 32-bit index into an array of vectors reaches.
const INDEX_BITS: u32 = 36;
/// What compilers leave below the first stack object: nothing, an emergency slot, or padding. A number that a program
/// compares with an object's address is seldom that of a random placement, but may well be one of these.
const GAPS_BELOW_FRAME: [u32; 4] = [0, 4, 8, 16];

impl Oracle {
    /// Fails with the reason, if the disagreement is one that right code may have.
    pub(super) fn excuse(&self, build: &Build, expected: &Expected, disagreement: &Disagreement) -> Result<(), Reason> {
        if expected.has_frozen && disagreement.is_of_undefined_bits() {
            return Err(fairness::FROZEN_VALUE.broken("the code uses an undefined value that `freeze` has fixed"));
        }
        if self.reads_undefined_flags && disagreement.is_of_undefined_bits() && disagreement.fault.is_some() {
            return Err(
                fairness::UNDEFINED_FLAG.broken("the code has overwritten the flag that an `undef` operand reads")
            );
        }
        if disagreement.is_outside_scratch() && self.outgrows_stack() {
            return Err(Reason::Limit(format!(
                "its frames need more than the simulator's {STACK_SIZE} bytes of stack"
            )));
        }
        if disagreement.is_outside_scratch() && self.is_dispatched(build) && self.may_recurse() {
            return Err(Reason::Limit("it recurses, and outgrows the stack that the compiler has guessed at".into()));
        }
        if disagreement.is_hang() && self.reachable().any(has_helper_lanes) {
            return Err(Reason::Limit("lanes that are demoted to helpers go on in a long loop".into()));
        }
        freedom::rule_out(self.function(), build, &disagreement.failure)
    }

    /// The function, and all that it may call.
    fn reachable(&self) -> impl Iterator<Item = &Function> {
        let module = self.reference.module();
        let names = calls::reachable(module, &[&self.function().name]);
        module.functions.iter().filter(move |function| names.contains(function.name.as_str()))
    }

    fn may_recurse(&self) -> bool {
        self.reachable().any(|function| calls::is_recursive(self.reference.module(), function))
    }

    /// Whether the stack objects of the function and its callees may not fit. A quarter is left for spills.
    fn outgrows_stack(&self) -> bool {
        let objects = self.reachable().flat_map(|function| &function.frame.objects);
        let bytes: u64 = objects.map(|object| u64::from(object.size) + u64::from(object.align)).sum();
        bytes > u64::from(STACK_SIZE / 4 * 3)
    }

    /// A variable that the run reached, and that the code has at another address than the reference. A constant may be
    /// anywhere, since only its contents count.
    fn unplaced_variable(&self, build: &Build, input: &Input, run: &Observation) -> Option<&str> {
        let symbols = self.placement(build, input, 0).symbols;
        let is_unplaced = |global: &&Global| {
            let is_unnamed = global.name.parse::<u32>().is_ok();
            let needs_symbol = if global.initializer.is_some() { !global.constant } else { is_unnamed };
            let address = symbols.iter().find(|(name, _)| *name == global.name).map(|&(_, address)| address);
            let is_reached = |address: u64| {
                run.memory.touched_pages().any(|page| {
                    // An index may be out of bounds, and what lies around the variable differs too.
                    is_unnamed && page.start.abs_diff(address) >> INDEX_BITS == 0
                        || page.contains(&address)
                        || (address..address + u64::from(global.ty.size())).contains(&page.start)
                })
            };
            needs_symbol && build.address(&global.name).is_none() && address.is_some_and(is_reached)
        };
        self.accessible_variables().find(is_unplaced).map(|global| global.name.as_str())
    }

    /// Not the likes of HIP's `__hip_cuid`, which no code names, and whose name changes with the compiler's flags.
    fn accessible_variables(&self) -> impl Iterator<Item = &Global> {
        let module = self.reference.module();
        let named = calls::called(module, &self.function().name);
        let is_named = move |global: &&Global| named.contains(global.name.as_str());
        let has_pointers = |global: &Global| global.initializer.iter().any(|contents| !contents.pointers.is_empty());
        let may_follow_pointers = module.globals.iter().filter(&is_named).any(has_pointers);
        module.globals.iter().filter(move |global| may_follow_pointers || is_named(global))
    }

    fn other_placements(&self, build: &Build, input: &Input) -> Vec<Purpose> {
        // A peer is code, whose addresses cannot be changed.
        if matches!(self.reference, Reference::Peer(..)) {
            return Vec::new();
        }
        let mut purposes: Vec<Purpose> = (1..PLACEMENTS).map(Purpose::OtherPlacement).collect();
        let is_placed_freely = self.placement(build, input, 0).objects.is_empty();
        if build.is_from_ir() && is_placed_freely && !self.function().frame.objects.is_empty() {
            purposes.extend(GAPS_BELOW_FRAME.map(Purpose::PackedFrame));
        }
        purposes
    }

    /// What the reference does on `input` in any order of the lanes, and wherever the compiler puts things.
    pub(super) fn confirmed(&self, runner: &mut Runner, build: &Build, input: &Input) -> Result<Expected, Reason> {
        let mut expected = self.expect(runner, build, input, Purpose::FindingRaces)?;
        if let Some(address) = expected.observation.memory.first_race() {
            return Err(fairness::RACE.broken(format!("lanes race for the byte at {address:#x}")));
        }
        // Only selection can put an address where the other bits mean something else, as in a descriptor.
        let is_selected = !build.is_from_ir() && self.function().stage() > Stage::Generic;
        let wide = expected.observation.memory.touched_pages().find(|page| page.start >> ADDRESS_BITS != 0);
        if let (Some(page), false) = (wide, is_selected) {
            return Err(fairness::WIDE_ADDRESS.broken(format!("the program reaches the address {:#x}", page.start)));
        }
        if let Some(name) = self.unplaced_variable(build, input, &expected.observation) {
            return Err(Reason::Unsupported(format!("the object does not say where the variable @{name} is")));
        }
        if !build.is_from_ir() && input.call.is_some() {
            // It may have got a frame only when it was allocated.
            fairness::can_reach_scratch(self.function(), build.has_scratch_access(&self.function().name), build)?;
        }
        if !build.is_from_ir() && input.call.is_none() {
            fairness::has_inputs_where_launched(self.function(), build)?;
        }
        if self.reads_undefined_flags {
            let other = self.expect(runner, build, &input.with_other_flags(), Purpose::First)?;
            if !expected.observation.keep_what_agrees(&other.observation) {
                return Err(fairness::UNDEFINED_FLAG.broken("what the program does depends on an `undef` SCC or VCC"));
            }
        }

        for function in self.reachable() {
            fairness::keeps_stack_registers(function)?;
            fairness::leaves_scratch_base_alone(function)?;
            fairness::calls_by_their_conventions(function, self.reference.module())?;
        }
        fairness::has_known_intrinsics(build)?;
        fairness::fits_wave_size(self.function(), build)?;
        self.check_bounds(runner, build, input)?;

        for purpose in self.other_placements(build, input) {
            let other = self.expect(runner, build, input, purpose)?;
            if !expected.observation.keep_what_agrees(&other.observation) {
                let detail = "what the program does depends on the number that an address is";
                return Err(fairness::ADDRESS_AS_NUMBER.broken(detail));
            }
        }
        Ok(Expected { has_values: expected.observation.has_values(), is_confirmed: true, ..expected })
    }
}

/// The reference takes a demoted lane for killed, where the hardware keeps it for the derivatives of its neighbours.
fn has_helper_lanes(function: &Function) -> bool {
    function.instrs().any(|instr| function.intrinsic(instr) == Some("llvm.amdgcn.wqm.demote"))
}

/// The addresses of the function's own stack objects, one after the other from `floor`.
pub(super) fn packed(function: &Function, floor: u32) -> Vec<(FrameIndex, u32)> {
    let mut top = floor;
    let mut addresses = Vec::new();
    for (index, object) in function.frame.iter().filter(|(_, object)| !object.fixed) {
        let address = top.checked_next_multiple_of(object.align.max(1)).unwrap_or(u32::MAX);
        addresses.push((index, address));
        top = address.saturating_add(object.size);
    }
    addresses
}
