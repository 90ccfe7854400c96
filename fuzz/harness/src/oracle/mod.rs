//! Holds compiled code against the reference, input by input.

mod bounds;
mod cache;
mod callee;
mod compares;
mod comparison;
mod confirmation;
mod convention;
mod freedom;
mod input;
mod observation;
mod recorder;
mod reference;
mod rounding;
mod runner;
mod search;
mod steering;

pub(crate) use input::hash;
pub use input::{Argument, Expectation, Inputs, Launch};
pub(crate) use input::{Element, Tolerance};
pub(crate) use observation::{Difference, Observation, Sample};
pub(crate) use recorder::{MachineTracer, Recorder};
pub(crate) use reference::{Choice, Reference, References};
pub(crate) use runner::{Limits, Runner, Start};

use crate::compiler::{Build, SpillSite};
use crate::verdict::{Evidence, Reason, Steering, Verdict};
use cache::{Layout, Trial, TrialCache};
use compares::CompareLog;
use comparison::{Disagreement, Expected, compare};
use input::{Input, Interface, LdsPlan, Pick, Pool};
use lanefuzz_machine as machine;
use lanefuzz_mir::ir::Signature;
use lanefuzz_mir::{AddressSpace, BlockId, Function, Instr, Pseudo, Stage};
use lanefuzz_reference::{Interpreter, Placement};
use rounding::Rounding;
use search::Search;

/// After this many inputs on which the reference runs too long, the rest are not tried.
const MAX_LIMITS: usize = 4;

/// Many of the reducer's candidates loop for ever, and screening them must be quick.
const SCREENING_STEP_LIMIT: u64 = Interpreter::STEP_LIMIT / 100;
/// About half a second. Many tests loop for ever, and a loop that ends does so sooner on the small inputs of a search.
const SEARCH_STEP_LIMIT: u64 = Interpreter::STEP_LIMIT / 5;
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
    rounding: Rounding,
    stage: Stage,
    trials: TrialCache,
    /// For each block of the function, whether the reference has run it.
    is_reached: Vec<bool>,
    /// For each function of the module, whether the reference has run it. Only a search keeps this.
    is_called: Vec<bool>,
    /// Whether the reference leaves results open that the code gives a value.
    pub(crate) is_partial: bool,
    /// Whether what is stored to a stack object stays there. If not, the compiler may give its place to another.
    keeps_objects: bool,
    /// Whether it has the likes of `S_CBRANCH_SCC1 implicit undef $scc`. Inputs then give both flags a value.
    reads_undefined_flags: bool,
    /// Whether an input has met the limit on steps.
    has_run_long: bool,
}

pub(crate) struct Judgement {
    pub(crate) verdict: Verdict,
    /// For a finding that an input showed.
    pub(crate) witness: Option<Witness>,
    /// For a search that found nothing.
    pub(crate) evidence: Option<Evidence>,
}

/// How code did on an input on which the reference is defined.
enum Tried {
    Agreed,
    /// It passed every check, but there was no value to compare.
    ShowedNothing,
    Disagreed(Box<Disagreement>),
}

/// What blame needs to know of a finding.
pub(crate) struct Witness {
    pub(crate) input: Input,
    pub(crate) expected: Observation,
    pub(crate) fault: Option<Box<machine::Fault>>,
    /// The first thing that the code showed wrongly, if it came to its end.
    pub(crate) difference: Option<Difference>,
}

impl Oracle {
    pub(crate) fn new(choice: &Choice, inputs: Inputs, is_screening: bool) -> Oracle {
        let reference = choice.reference.clone();
        let function = choice.function;
        let tested = &reference.module().functions[function];
        let frees_objects =
            |instr: &Instr| instr.opcode == Pseudo::LIFETIME_START.into() || instr.opcode.is_tail_call();
        let keeps_objects = !choice.has_lifetimes && !tested.instrs().any(frees_objects);
        Oracle {
            is_called: vec![false; reference.module().functions.len()],
            is_partial: inputs.searches && reference.is_partial(&tested.name),
            keeps_objects,
            reads_undefined_flags: input::reads_undefined_flags(tested),
            has_run_long: false,
            rounding: choice.rounding.clone(),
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

    /// The verdict on `build`, whose spills are at `sites`. Plain inputs are numbered from `first`.
    pub(crate) fn judge(&mut self, runner: &mut Runner, build: &Build, first: u32, sites: &[SpillSite]) -> Judgement {
        let judgement = |verdict, witness| Judgement { verdict, witness, evidence: None };
        let facts = build.facts(&self.function().name);
        if let Some(failure) = facts.and_then(|facts| facts.frame.fault(self.function())) {
            return judgement(Verdict::Finding(Box::new(failure)), None);
        }
        self.trials.switch_to(self.layout(build));
        if self.inputs.searches {
            return Search::run(self, runner, build, sites);
        }

        let mut compared = 0;
        let mut dropped = Vec::new();
        for number in first..first + if self.has_one_input(build) { 1 } else { self.inputs.count } {
            let pick = self.pick(number);
            match self.try_input(runner, build, &pick, None) {
                Ok(Tried::Agreed) => compared += 1,
                Ok(Tried::ShowedNothing) => dropped.push(Reason::NothingObserved),
                Ok(Tried::Disagreed(disagreement)) => {
                    let (verdict, witness) = self.finding(disagreement, &pick);
                    return judgement(verdict, Some(witness));
                }
                Err(reason) => dropped.push(reason),
            }
            if are_too_long(&dropped) {
                break;
            }
        }
        judgement(verdict_without_finding(compared, dropped), None)
    }

    fn has_one_input(&self, build: &Build) -> bool {
        self.given_launch(build).is_some() || self.inputs.only.is_some()
    }

    fn has_caller(&self) -> bool {
        !self.function().is_kernel()
    }

    fn pick(&self, number: u32) -> Pick {
        Pick { index: self.inputs.only.unwrap_or(number), steering: self.inputs.steering.clone().unwrap_or_default() }
    }

    fn finding(&mut self, disagreement: Box<Disagreement>, pick: &Pick) -> (Verdict, Witness) {
        let Disagreement { mut failure, fault, actual } = *disagreement;
        let Trial { input, expected } = self.trials.take(pick);
        let expected = expected.expect("the code disagreed with a result of the reference");
        if pick.steering != Steering::default() {
            failure.steering = Some(pick.steering.clone());
        }
        let lane = failure.values.first().and_then(|value| value.lane);
        failure.arguments = input.arguments_text(self.function(), lane.unwrap_or(0) as usize);
        let difference = actual.and_then(|actual| expected.observation.difference(&actual));
        (Verdict::Finding(Box::new(failure)), Witness { input, expected: expected.observation, fault, difference })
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
        let lds = LdsPlan::new(build, &self.function().name, self.signature(build), self.inputs.lds);
        Layout { pool: Pool::new(self.function(), frame), symbols: self.symbols(build), lds }
    }

    fn signature<'a>(&'a self, build: &'a Build) -> &'a Signature {
        &build.input.function(&self.function().name).unwrap_or(self.function()).signature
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

    /// An error says why the input was dropped. Its trial is in the cache afterwards.
    fn try_input(
        &mut self,
        runner: &mut Runner,
        build: &Build,
        pick: &Pick,
        watcher: Option<&mut CompareLog>,
    ) -> Result<Tried, Reason> {
        if self.trials.get(pick).is_none() {
            let trial = self.new_trial(runner, build, pick);
            self.trials.insert(pick, trial);
        }
        let Trial { input, expected } = self.trials.get(pick).expect("it was just made");
        let expected = expected.as_ref().map_err(Reason::clone)?;

        let start = Start { function: &self.function().name, input, build };
        let mut disagreement = compare(runner, start, expected, watcher)?;
        if let Some(first) = disagreement.take() {
            disagreement = self.beyond_rounding(runner, build, (input, expected), first)?;
        }
        let Some(disagreement) = disagreement else {
            if let Some(miss) =
                self.given_launch(build).and_then(|launch| launch.first_miss(&expected.observation.memory))
            {
                return Err(Reason::Unexpected(miss));
            }
            return Ok(if expected.has_values { Tried::Agreed } else { Tried::ShowedNothing });
        };
        self.excuse(build, expected, &disagreement)?;
        if expected.is_confirmed || self.is_screening {
            return Ok(Tried::Disagreed(Box::new(disagreement)));
        }

        let trial = Trial { input: input.clone(), expected: self.confirmed(runner, build, input) };
        debug_assert!(trial.expected.iter().all(|expected| expected.is_confirmed), "so it is tried only once more");
        self.trials.insert(pick, trial);
        self.try_input(runner, build, pick, None)
    }

    fn new_trial(&mut self, runner: &mut Runner, build: &Build, pick: &Pick) -> Trial {
        let input = self.input(build, pick);
        let expected = self.expect(runner, build, &input, Purpose::First);
        self.has_run_long |= matches!(expected, Err(Reason::Limit(_)));
        if let (Ok(_), Reference::Mir(program)) = (&expected, &self.reference) {
            for (block, is_reached) in (0..).map(BlockId).zip(&mut self.is_reached) {
                *is_reached |= runner.interpreter.reached(self.function, block);
            }
            let functions = program.module().functions.iter().enumerate().filter(|_| self.inputs.searches);
            for (position, function) in functions {
                self.is_called[position] |=
                    function.layout.first().is_some_and(|&entry| runner.interpreter.reached(position, entry));
            }
        }
        Trial { input, expected }
    }

    fn input(&self, build: &Build, pick: &Pick) -> Input {
        let Layout { pool, lds, .. } = self.trials.layout();
        if let Some(launch) = self.given_launch(build) {
            return launch.input(self.inputs.seed, build, &self.function().name, *lds);
        }
        let interface = Interface {
            function: self.function(),
            signature: self.signature(build),
            is_dispatched: self.is_dispatched(build),
            build,
            lds: *lds,
            pool,
            inputs: &self.inputs,
            sets_flags: self.reads_undefined_flags,
        };
        interface.input(pick)
    }

    /// What the reference does on `input`.
    fn expect(&self, runner: &mut Runner, build: &Build, input: &Input, purpose: Purpose) -> Result<Expected, Reason> {
        let function = self.function();
        let start = Start { function: &function.name, input, build };
        let mut recorder = Recorder::new(start, None);
        match &self.reference {
            Reference::Mir(program) => {
                let (program, seed) = match (purpose, &self.rounding) {
                    (Purpose::Jittered(seed), Rounding::Free { jittered, .. }) => (jittered, seed),
                    (Purpose::OtherPlacement(seed), _) => (program, seed),
                    _ => (program, 0),
                };
                let mut placement = self.placement(build, input, seed);
                if let Purpose::PackedFrame(gap) = purpose {
                    placement.objects = confirmation::packed(function, input.stack_pointer() + gap);
                }
                recorder.watches_races = purpose == Purpose::FindingRaces;
                runner.interpreter.set_step_limit(self.step_limit());
                let mut observation = runner.interpret(program, start, &placement, recorder)?;
                if !self.keeps_objects {
                    observation.volatile.clear();
                }

                convention::check_fairness(function, self.stage, start, &placement, &runner.reference_wave)?;
                let keeps_convention =
                    convention::is_kept_by_input(function, self.stage, start, &runner.reference_wave);
                let expected = Expected::new(observation, runner.interpreter.steps(), keeps_convention);
                Ok(Expected { has_frozen: runner.interpreter.has_frozen(), ..expected })
            }
            Reference::Peer(peer, _) => {
                let steps = if self.inputs.launch.is_some() { LAUNCH_STEP_LIMIT } else { Interpreter::STEP_LIMIT };
                let limits = Limits { checks: peer.checks, steps };
                let results = callee::result_registers(&function.signature);
                // The counts are of the code under test.
                let was_counting = std::mem::replace(&mut runner.counts, false);
                let observation = runner.simulate(Start { build: peer, ..start }, limits, recorder, &results);
                runner.counts = was_counting;
                let mut observation = observation?;
                observation.forget_padding(&callee::used_bits(&function.signature.result.ty));
                Ok(Expected::new(observation, runner.machine.steps(), true))
            }
        }
    }

    fn step_limit(&self) -> u64 {
        match self.inputs.launch {
            Some(_) => LAUNCH_STEP_LIMIT,
            // What has once run for ever is likely to again, and a search has many more inputs to try.
            None if self.inputs.searches && self.has_run_long => SCREENING_STEP_LIMIT,
            None if self.inputs.searches => SEARCH_STEP_LIMIT,
            None if self.is_screening => SCREENING_STEP_LIMIT,
            None => Interpreter::STEP_LIMIT,
        }
    }
}

/// Why the reference is run.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    First,
    FindingRaces,
    /// With this seed for the addresses that the compiler does not fix.
    OtherPlacement(u64),
    /// With the stack objects packed, from this many bytes above the stack pointer.
    PackedFrame(u32),
    /// With its floating-point results jittered by this seed.
    Jittered(u64),
}

fn are_too_long(dropped: &[Reason]) -> bool {
    dropped.iter().filter(|reason| matches!(reason, Reason::Limit(_))).count() >= MAX_LIMITS
}

fn verdict_without_finding(compared: u32, dropped: Vec<Reason>) -> Verdict {
    // An input that meets something unknown leaves code unchecked, however many others were compared.
    if let Some(unknown) =
        dropped.iter().find(|reason| matches!(reason, Reason::Unsupported(_) | Reason::Unexpected(_)))
    {
        return Verdict::Inconclusive(unknown.clone());
    }
    if compared == 0 {
        return Verdict::Inconclusive(dropped.into_iter().next().unwrap_or(Reason::NothingObserved));
    }
    Verdict::Clean { compared, dropped: dropped.len() as u32 }
}
