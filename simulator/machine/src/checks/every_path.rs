//! The rules on waits and hazards, for a caller that walks all paths of some code and runs none.

use lanefuzz_isa::{Inst, Target};

use super::{Hazards, Waits};
use crate::outcome::{Checked, FaultKind, Position, Shortfall, Stop};
use crate::program::{Extents, Footprint, Kernel, Listing, Program, extents};

/// What the rules need to know of one instruction.
#[derive(Debug)]
pub struct Usage {
    footprint: Footprint,
    extents: Extents,
}

impl Usage {
    /// That of `inst` on `target`.
    pub fn of(inst: &Inst, target: Target) -> Usage {
        Usage { footprint: Footprint::new(inst, target), extents: extents(inst) }
    }

    /// How many SGPRs, VGPRs and AGPRs a wave must have for it.
    pub fn register_counts(&self) -> [u32; 3] {
        self.extents.map(u32::from)
    }
}

/// A wait that is missing, or a hazard.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Breach {
    /// The rule.
    pub kind: FaultKind,
    /// The position of the earlier instruction, if the rule has one.
    pub cause: Option<usize>,
    /// For a hazard that a gap would end, how much of that there is.
    pub shortfall: Option<Shortfall>,
}

/// The loads and the results that may be outstanding at one place, over the paths that lead there.
///
/// Instructions are known by their positions in a slice, which must be the same in every call.
#[derive(Clone, Debug)]
pub struct InFlight {
    target: Target,
    waits: Waits,
    /// One for each way in which the last few instructions may have gone.
    hazards: Vec<Hazards>,
}

struct Usages<'a>(&'a [&'a Usage], Target);

impl Listing for Usages<'_> {
    fn target(&self) -> Target {
        self.1
    }

    fn footprint(&self, position: Position) -> &Footprint {
        &self.0[position.index()].footprint
    }
}

impl InFlight {
    /// Nothing, at the start of `kernel` or of a function of `program`.
    pub fn new(program: &Program, target: Target, kernel: Option<&Kernel>, flat_reaches_lds: bool) -> InFlight {
        let mut waits = Waits::default();
        waits.reset(target.processor, flat_reaches_lds);
        let mut hazards = Hazards::default();
        hazards.reset(target, program.allows_xnack, kernel.and_then(|kernel| kernel.allocation().last_vgpr()));
        InFlight { target, waits, hazards: vec![hazards] }
    }

    /// Takes it past an instruction. After a breach it goes on as if that had been mended.
    pub fn step(&mut self, code: &[&Usage], position: usize) -> Option<Breach> {
        let footprint = &code[position].footprint;
        let (code, position) = (&Usages(code, self.target), Position(position as u32));
        let mut first = breach(self.waits.step(footprint, position, code));
        if first.is_some() {
            self.waits.wait_for_all();
        }
        for hazards in &mut self.hazards {
            if let Some(hazard) = breach(hazards.step(footprint, position, code)) {
                hazards.outlast();
                first.get_or_insert(hazard);
            }
        }

        if self.hazards.len() > 1 {
            let mut all = std::mem::take(&mut self.hazards);
            all.iter_mut().for_each(|hazards| hazards.normalize(code));
            self.join_hazards(&all, code);
        }
        first
    }

    /// A load that a function leaves outstanding as it returns. Its caller takes every register to be ready.
    pub fn leave(&mut self, code: &[&Usage]) -> Option<Breach> {
        let checked = self.waits.check_all_registers(&Usages(code, self.target));
        self.waits.wait_for_all();
        breach(checked)
    }

    /// Control passes to another function, by a call or a return.
    pub fn cross_call(&mut self) {
        self.hazards.iter_mut().for_each(|hazards| hazards.cross_call(self.target.wave));
    }

    /// A function that is not known has run. It begins by waiting for everything, and outlasts any hazard.
    pub fn outlast(&mut self) {
        self.waits.wait_for_all();
        self.hazards.iter_mut().for_each(Hazards::outlast);
    }

    /// Makes it cover the paths of `other` too, and says whether it did not.
    pub fn join(&mut self, other: &mut InFlight, code: &[&Usage]) -> bool {
        self.waits.normalize();
        other.waits.normalize();
        self.waits.join(&other.waits) | self.join_hazards(&other.hazards, &Usages(code, self.target))
    }

    /// How many ways it keeps apart, each of which costs a step.
    pub fn ways(&self) -> usize {
        self.hazards.len()
    }

    fn join_hazards(&mut self, others: &[Hazards], code: &Usages) -> bool {
        let mut has_changed = false;
        for other in others {
            let joined = self.hazards.iter_mut().find_map(|known| known.join(other, code));
            if joined.is_none() {
                self.hazards.push(other.clone());
            }
            has_changed |= joined != Some(false);
        }
        has_changed
    }
}

fn breach(checked: Checked) -> Option<Breach> {
    match *checked.err()? {
        Stop::Fault { kind, cause, shortfall } => Some(Breach { kind, cause: cause.map(Position::index), shortfall }),
        other => unreachable!("waits and hazards give only faults, and not {other:?}"),
    }
}
