//! Holds compiled code against the reference, input by input.
//!
//! A disagreement is reported only once the reference has run again under other placements of stack objects and
//! functions: what changes with the placement is not defined, and is not compared. Nor is a run whose lanes race.

mod cache;
mod comparison;
mod convention;
mod input;
mod observation;
mod recorder;
mod reference;
mod runner;

pub(crate) use input::hash;
pub use input::{Argument, Inputs, Launch};
pub(crate) use observation::{Observation, Sample};
pub(crate) use recorder::{MachineTracer, Recorder};
pub(crate) use reference::{Reference, References};
pub(crate) use runner::{Limits, Runner, Start};

use crate::compiler::{Build, fairness};
use crate::verdict::{Reason, Verdict};
use cache::{Layout, Trial, TrialCache};
use comparison::{Disagreement, Expected, compare};
use input::{Input, Interface, Pool, result_registers};
use lanefuzz_machine::{self as machine, Checks};
use lanefuzz_mir::{AddressSpace, BlockId, Function, Stage};
use lanefuzz_reference::{Interpreter, Placement};

/// Each placement has an even chance of showing that a bit depends on an address, so this many miss one in millions.
const PLACEMENTS: u64 = 24;
/// After this many inputs on which the reference runs too long, the rest are not tried.
const MAX_LIMITS: usize = 4;

/// Many of the reducer's candidates loop for ever, and screening them must be quick.
const SCREENING_STEP_LIMIT: u64 = Interpreter::STEP_LIMIT / 100;
/// A launch that the user gave is meant to end, and may be long.
const LAUNCH_STEP_LIMIT: u64 = 100 * Interpreter::STEP_LIMIT;

/// Judges any number of builds of one function.
pub(crate) struct Oracle {
    pub(crate) reference: Reference,
    /// The position of the function in the reference's module.
    pub(crate) function: usize,
    pub(crate) inputs: Inputs,
    /// Whether the first disagreement is the verdict, though it may only be one of addresses.
    pub(crate) is_screening: bool,
    stage: Stage,
    trials: TrialCache,
    /// For each block of the function, whether the reference has run it.
    is_reached: Vec<bool>,
}

/// What blame needs to know of a finding.
pub(crate) struct Evidence {
    pub(crate) input: Input,
    pub(crate) expected: Observation,
    pub(crate) fault: Option<Box<machine::Fault>>,
}

impl Oracle {
    pub(crate) fn new(reference: Reference, function: usize, inputs: Inputs, is_screening: bool) -> Oracle {
        let tested = &reference.module().functions[function];
        Oracle {
            stage: tested.stage(),
            is_reached: vec![false; tested.blocks.len()],
            trials: TrialCache::default(),
            reference,
            function,
            inputs,
            is_screening,
        }
    }

    pub(crate) fn function(&self) -> &Function {
        &self.reference.module().functions[self.function]
    }

    /// The numbers of the blocks that no input has reached in the reference. If none ran, nothing is known of them.
    pub(crate) fn unreached_blocks(&self) -> Vec<u32> {
        if !self.is_reached.contains(&true) {
            return Vec::new();
        }
        let function = self.function();
        let unreached = function.layout.iter().filter(|block| !self.is_reached[block.0 as usize]);
        unreached.map(|&block| function[block].number).collect()
    }

    /// The verdict on `build`, and the evidence if it is a finding. The inputs are numbered from `first`.
    pub(crate) fn judge(&mut self, runner: &mut Runner, build: &Build, first: u32) -> (Verdict, Option<Evidence>) {
        let facts = build.facts(&self.function().name);
        if let Some(failure) = facts.and_then(|facts| facts.frame.fault(self.function())) {
            return (Verdict::Finding(Box::new(failure)), None);
        }
        self.trials.switch_to(self.layout(build));

        let is_single = self.given_launch(build).is_some() || self.inputs.only.is_some();
        let mut compared = 0;
        let mut dropped = Vec::new();
        for number in first..first + if is_single { 1 } else { self.inputs.count } {
            match self.try_input(runner, build, number) {
                Ok(None) => compared += 1,
                Ok(Some(disagreement)) => return self.finding(disagreement, number),
                Err(reason) => dropped.push(reason),
            }
            if dropped.iter().filter(|reason| matches!(reason, Reason::Limit(_))).count() >= MAX_LIMITS {
                break;
            }
        }
        (verdict_without_finding(compared, dropped), None)
    }

    fn finding(&mut self, Disagreement { failure, fault }: Disagreement, number: u32) -> (Verdict, Option<Evidence>) {
        let Trial { input, expected } = self.trials.take(number);
        let expected = expected.expect("the code disagreed with a result of the reference");
        (Verdict::Finding(Box::new(failure)), Some(Evidence { input, expected: expected.observation, fault }))
    }

    fn is_dispatched(&self, build: &Build) -> bool {
        build.facts(&self.function().name).is_some_and(|facts| facts.is_dispatched)
    }

    /// The user's launch, which is only for kernels.
    fn given_launch(&self, build: &Build) -> Option<&Launch> {
        if self.is_dispatched(build) { self.inputs.launch.as_ref() } else { None }
    }

    fn layout(&self, build: &Build) -> Layout {
        let frame = build.facts(&self.function().name).map(|facts| facts.frame.clone()).unwrap_or_default();
        Layout { pool: Pool::new(self.function(), frame), symbols: self.symbols(build) }
    }

    /// Variables are compared where the object has them, and may hold the addresses of functions.
    fn symbols(&self, build: &Build) -> Vec<(String, u64)> {
        let has_variables = self.reference.module().globals.iter().any(|global| global.space != AddressSpace::LOCAL);
        if has_variables { build.symbols() } else { Vec::new() }
    }

    /// The compiler's addresses for what survives one to one in `build`, with `seed` choosing all the others.
    pub(crate) fn placement(&self, build: &Build, input: &Input, seed: u64) -> Placement {
        let mut placement = Placement::default();
        placement.seed = hash(input.seed, seed);
        placement.symbols = self.symbols(build);
        if let Some(facts) = build.facts(&self.function().name) {
            placement.objects = facts.frame.addresses(input.stack_pointer());
        }
        placement
    }

    /// `Ok(None)` if the input was compared and agrees. An error says why it was dropped.
    fn try_input(&mut self, runner: &mut Runner, build: &Build, number: u32) -> Result<Option<Disagreement>, Reason> {
        if self.trials.get(number).is_none() {
            let trial = self.new_trial(runner, build, number);
            self.trials.insert(number, trial);
        }
        let Trial { input, expected } = self.trials.get(number).expect("it was just made");
        let expected = expected.as_ref().map_err(Reason::clone)?;

        let start = Start { function: &self.function().name, input, build };
        let Some(disagreement) = compare(runner, start, expected)? else {
            return if expected.has_values { Ok(None) } else { Err(Reason::NothingObserved) };
        };
        if expected.is_confirmed || self.is_screening {
            return Ok(Some(disagreement));
        }

        let trial = Trial { input: input.clone(), expected: self.confirmed(runner, build, input) };
        debug_assert!(trial.expected.iter().all(|expected| expected.is_confirmed), "so it is tried only once more");
        self.trials.insert(number, trial);
        self.try_input(runner, build, number)
    }

    fn new_trial(&mut self, runner: &mut Runner, build: &Build, number: u32) -> Trial {
        let input = self.input(build, number);
        let expected = self.expect(runner, build, &input, Purpose::First);
        if expected.is_ok() && matches!(self.reference, Reference::Mir(_)) {
            for (block, is_reached) in (0..).map(BlockId).zip(&mut self.is_reached) {
                *is_reached |= runner.interpreter.reached(self.function, block);
            }
        }
        Trial { input, expected }
    }

    fn input(&self, build: &Build, number: u32) -> Input {
        if let Some(launch) = self.given_launch(build) {
            return launch.input(self.inputs.seed, build, &self.function().name);
        }
        let interface = Interface {
            function: self.function(),
            is_dispatched: self.is_dispatched(build),
            target: build.target,
            scratch: build.scratch,
            pool: &self.trials.layout().pool,
            seed: self.inputs.seed,
            lanes: self.inputs.lanes,
        };
        interface.input(self.inputs.only.unwrap_or(number))
    }

    /// What the reference does on `input`.
    fn expect(&self, runner: &mut Runner, build: &Build, input: &Input, purpose: Purpose) -> Result<Expected, Reason> {
        let function = self.function();
        let start = Start { function: &function.name, input, build };
        let mut recorder = Recorder::new(input.seed, None);
        match &self.reference {
            Reference::Mir(program) => {
                let seed = if let Purpose::OtherPlacement(seed) = purpose { seed } else { 0 };
                let placement = self.placement(build, input, seed);
                recorder.watches_races = purpose == Purpose::FindingRaces;
                runner.interpreter.set_step_limit(self.step_limit());
                let observation = runner.interpret(program, start, &placement, recorder)?;

                convention::check_fairness(function, self.stage, start, &placement, &runner.reference_wave)?;
                let keeps_convention =
                    convention::is_kept_by_input(function, self.stage, start, &runner.reference_wave);
                Ok(Expected::new(observation, runner.interpreter.steps(), keeps_convention))
            }
            Reference::Peer(peer, _) => {
                let limits = Limits { checks: Checks::ALL, steps: Interpreter::STEP_LIMIT };
                let results = result_registers(&function.signature);
                let observation = runner.simulate(Start { build: peer, ..start }, limits, recorder, &results)?;
                Ok(Expected::new(observation, runner.machine.steps(), true))
            }
        }
    }

    fn step_limit(&self) -> u64 {
        match self.inputs.launch {
            Some(_) => LAUNCH_STEP_LIMIT,
            None if self.is_screening => SCREENING_STEP_LIMIT,
            None => Interpreter::STEP_LIMIT,
        }
    }

    /// What the reference does on `input` in any order of the lanes, and wherever the compiler puts things.
    fn confirmed(&self, runner: &mut Runner, build: &Build, input: &Input) -> Result<Expected, Reason> {
        let mut expected = self.expect(runner, build, input, Purpose::FindingRaces)?;
        if let Some(address) = expected.observation.memory.first_race() {
            return Err(fairness::RACE.broken(format!("lanes race for the byte at {address:#x}")));
        }

        // A peer is code, whose addresses cannot be changed.
        let placements = if matches!(self.reference, Reference::Mir(_)) { PLACEMENTS } else { 1 };
        for seed in 1..placements {
            let other = self.expect(runner, build, input, Purpose::OtherPlacement(seed))?;
            if !expected.observation.keep_what_agrees(&other.observation) {
                let detail = "what the program does depends on the number that an address is";
                return Err(fairness::ADDRESS_AS_NUMBER.broken(detail));
            }
        }
        Ok(Expected { has_values: expected.observation.has_values(), is_confirmed: true, ..expected })
    }
}

/// Why the reference is run.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    First,
    FindingRaces,
    /// With this seed for the addresses that the compiler does not fix.
    OtherPlacement(u64),
}

fn verdict_without_finding(compared: u32, dropped: Vec<Reason>) -> Verdict {
    // An input that meets something unknown leaves code unchecked, however many others were compared.
    if let Some(unknown) = dropped.iter().find(|reason| matches!(reason, Reason::Unsupported(_))) {
        return Verdict::Inconclusive(unknown.clone());
    }
    if compared == 0 {
        return Verdict::Inconclusive(dropped.into_iter().next().unwrap_or(Reason::NothingObserved));
    }
    Verdict::Clean { compared, dropped: dropped.len() as u32 }
}
