//! Holds compiled code against the reference, input by input.
//!
//! The reference's run of an input serves every strategy that lays the frame out alike. A disagreement is reported
//! only once the reference has run again under other placements of stack objects and functions: what changes with
//! the placement is not defined, and is not compared. Nor is a run whose lanes race.

mod comparison;
mod convention;
mod observation;
mod recorder;
mod runner;

pub(crate) use convention::{written, written_by_assembly};
pub use observation::WrongValue;
pub(crate) use observation::{Observation, Sample};
pub(crate) use recorder::Recorder;
pub(crate) use runner::{Runner, Start};

use crate::compiler::Build;
use crate::input::{Input, Interface, Launch, Pool, hash, result_registers};
use crate::verdict::{Reason, Verdict};
use comparison::{Expected, Found, compare};
use lanefuzz_machine::{self as machine, Checks};
use lanefuzz_mir::{Function, Module, Stage};
use lanefuzz_reference::{Interpreter, Placement, Program};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// Each placement has an even chance of showing that a bit depends on an address.
const PLACEMENTS: u64 = 24;
/// After this many inputs on which the reference runs too long, the rest are not tried.
const MAX_LIMITS: usize = 4;

/// Many of the reducer's candidates loop for ever, and a glance at them must be short.
const GLANCE_STEP_LIMIT: u64 = Interpreter::STEP_LIMIT / 100;
/// A launch that the user gave is meant to end, and may be long.
const LAUNCH_STEP_LIMIT: u64 = 100 * Interpreter::STEP_LIMIT;

/// How many earlier layouts keep their trials, for the strategies that come back to them.
const SHELVED_LAYOUTS: usize = 6;
/// How many register values the trials may keep from one strategy to the next, at about 500 bytes each. An allocator
/// holds on to its peak, so without a bound a campaign's memory would grow with the worst program so far.
const KEPT_VALUES: usize = 8000;

/// What compiled code is held against.
#[derive(Clone)]
pub(crate) enum Standard {
    Reference(Arc<Program>),
    /// Where no MIR can be run: the code of another strategy, and a module that has the signatures.
    Peer(Arc<Build>, Arc<Module>),
}

impl Standard {
    pub(crate) fn module(&self) -> &Arc<Module> {
        match self {
            Standard::Reference(program) => program.module(),
            Standard::Peer(_, module) => module,
        }
    }
}

/// Which inputs a function is run on.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Inputs {
    /// Seeds them all.
    pub seed: u64,
    /// How many are chosen.
    pub count: u32,
    /// Replaces the chosen ones, for a kernel.
    pub launch: Option<Launch>,
    /// Leaves only the chosen input of this index.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<u32>,
    /// Leaves only these lanes of a chosen input on. A kernel gets as many work-items as are left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lanes: Option<u64>,
}

impl fmt::Display for Inputs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.only {
            Some(index) => write!(f, "input {index} from the seed {}", self.seed)?,
            None => write!(f, "{} inputs from the seed {}", self.count, self.seed)?,
        }
        self.lanes.map_or(Ok(()), |lanes| write!(f, ", in the lanes {lanes:#x}"))
    }
}

impl Default for Inputs {
    fn default() -> Inputs {
        Inputs { seed: 0, count: 48, launch: None, only: None, lanes: None }
    }
}

/// One function under test, with the reference's results so far.
pub(crate) struct Subject {
    pub(crate) standard: Standard,
    /// Whether a disagreement is tried under other placements before it is reported.
    pub(crate) confirms: bool,
    index: usize,
    stage: Stage,
    inputs: Inputs,
    /// What `trials` were made for.
    layout: Option<Layout>,
    trials: Trials,
    /// The trials of other layouts, the latest last.
    shelved: Vec<(Layout, Trials)>,
    reached: Vec<bool>,
}

/// All that a compiler decides and a program can see: where its stack objects are, and its symbols.
type Layout = (Pool, Vec<(String, u64)>);

/// By the number of the input.
type Trials = BTreeMap<u32, Trial>;

struct Trial {
    input: Input,
    expected: Result<Expected, Reason>,
}

/// A failure, with the input that shows it.
pub(crate) struct Evidence {
    pub(crate) input: Input,
    pub(crate) expected: Observation,
    pub(crate) fault: Option<Box<machine::Fault>>,
}

impl Subject {
    /// The function at `index` in the standard's module.
    pub(crate) fn new(standard: Standard, index: usize, inputs: Inputs) -> Subject {
        let function = &standard.module().functions[index];
        let (stage, reached) = (function.stage(), vec![false; function.blocks.len()]);
        Subject {
            standard,
            confirms: true,
            index,
            stage,
            inputs,
            layout: None,
            trials: Trials::new(),
            shelved: Vec::new(),
            reached,
        }
    }

    pub(crate) fn function(&self) -> &Function {
        &self.standard.module().functions[self.index]
    }

    /// The numbers of the blocks that no input has reached in the reference.
    pub(crate) fn unreached_blocks(&self) -> Vec<u32> {
        let (function, has_run) = (self.function(), self.reached.contains(&true));
        function
            .layout
            .iter()
            .filter(|block| has_run && !self.reached[block.0 as usize])
            .map(|&block| function[block].number)
            .collect()
    }

    /// The verdict on `build`, and what blame needs if it is a finding.
    pub(crate) fn judge(&mut self, runner: &mut Runner, build: &Build) -> (Verdict, Option<Evidence>) {
        let is_given = self.inputs.launch.is_some() && self.is_dispatched(build);
        self.judge_on(runner, build, 0..if is_given || self.inputs.only.is_some() { 1 } else { self.inputs.count })
    }

    /// Like [`Subject::judge`], on the inputs with these numbers.
    pub(crate) fn judge_on(
        &mut self,
        runner: &mut Runner,
        build: &Build,
        inputs: Range<u32>,
    ) -> (Verdict, Option<Evidence>) {
        if let Some(failure) = build.facts(&self.function().name).and_then(|facts| facts.frame.fault(self.function())) {
            return (Verdict::Finding(Box::new(failure)), None);
        }
        self.follow_layout(build);
        self.forget_excess();
        let (mut compared, mut reasons) = (0, Vec::new());
        for index in inputs {
            if !self.trials.contains_key(&index) {
                self.add_trial(runner, build, index);
            }
            match self.try_input(runner, build, index) {
                Ok(None) => compared += 1,
                Ok(Some((failure, fault))) => {
                    let Trial { input, expected } = self.trials.remove(&index).expect("the input was just tried");
                    self.layout = None;
                    let evidence =
                        expected.ok().map(|expected| Evidence { input, expected: expected.observation, fault });
                    return (Verdict::Finding(Box::new(failure)), evidence);
                }
                Err(reason) => reasons.push(reason),
            }
            if reasons.iter().filter(|reason| matches!(reason, Reason::Limit(_))).count() >= MAX_LIMITS {
                break;
            }
        }
        // An input that meets something unknown leaves code unchecked, however many others were compared.
        let unknown = reasons.iter().position(|reason| matches!(reason, Reason::Unsupported(_)));
        match unknown.or((compared == 0).then_some(0)) {
            Some(position) => {
                (Verdict::Inconclusive(reasons.into_iter().nth(position).unwrap_or(Reason::NothingObserved)), None)
            }
            None => (Verdict::Clean { compared, dropped: reasons.len() as u32 }, None),
        }
    }

    fn is_dispatched(&self, build: &Build) -> bool {
        build.facts(&self.function().name).is_some_and(|facts| facts.is_dispatched)
    }

    /// Changes the trials if `build` puts something that the program can see at another address.
    fn follow_layout(&mut self, build: &Build) {
        let frame = build.facts(&self.function().name).map(|facts| facts.frame.clone()).unwrap_or_default();
        let layout = (Pool::new(self.function(), frame), self.symbols(build));
        if self.layout.as_ref() != Some(&layout) {
            let known = self.shelved.iter().position(|(known, _)| *known == layout);
            let trials = known.map(|known| self.shelved.remove(known).1).unwrap_or_default();
            self.shelved.extend(self.layout.replace(layout).zip(Some(std::mem::replace(&mut self.trials, trials))));
            self.shelved.drain(..self.shelved.len().saturating_sub(SHELVED_LAYOUTS));
        }
    }

    fn forget_excess(&mut self) {
        let all = self.shelved.iter().map(|(_, trials)| trials).chain([&self.trials]).flat_map(Trials::values);
        let events =
            all.filter_map(|trial| trial.expected.as_ref().ok()).flat_map(|expected| &expected.observation.events);
        if events.map(|event| event.values.len()).sum::<usize>() > KEPT_VALUES {
            self.shelved.clear();
            self.trials.clear();
        }
    }

    /// Variables are compared where the object has them, and may hold the addresses of functions.
    fn symbols(&self, build: &Build) -> Vec<(String, u64)> {
        if self.standard.module().globals.iter().any(|global| global.space != lanefuzz_mir::AddressSpace::LOCAL) {
            build.symbols()
        } else {
            Vec::new()
        }
    }

    /// The compiler's addresses for what survives one to one in `build`, with `seed` choosing all the others.
    pub(crate) fn placement(&self, build: &Build, input: &Input, seed: u64) -> Placement {
        let mut placement = Placement::default();
        (placement.seed, placement.symbols) = (hash(input.seed, seed), self.symbols(build));
        if let Some(facts) = build.facts(&self.function().name) {
            placement.objects = facts.frame.addresses(input.stack_pointer());
        }
        placement
    }

    fn add_trial(&mut self, runner: &mut Runner, build: &Build, number: u32) {
        let pool = &self.layout.as_ref().expect("`judge` has followed the layout").0;
        let interface = Interface {
            function: self.function(),
            is_dispatched: self.is_dispatched(build),
            target: build.target,
            scratch: build.scratch,
            pool,
            seed: self.inputs.seed,
            lanes: self.inputs.lanes,
        };
        let index = self.inputs.only.unwrap_or(number);
        let given = self.inputs.launch.as_ref().filter(|_| self.is_dispatched(build));
        let input = given.map_or_else(|| interface.input(index), |launch| launch.input(self.inputs.seed));
        let expected = self.expect(runner, build, &input, 0);
        if expected.is_ok() && matches!(self.standard, Standard::Reference(_)) {
            let index = self.index;
            (0..).zip(&mut self.reached).for_each(|(block, reached)| {
                *reached |= runner.interpreter.reached(index, lanefuzz_mir::BlockId(block))
            });
        }
        self.trials.insert(number, Trial { input, expected });
    }

    fn expect(&self, runner: &mut Runner, build: &Build, input: &Input, seed: u64) -> Result<Expected, Reason> {
        let (function, recorder) = (self.function(), Recorder::new(input.seed, None));
        let start = Start { function: &function.name, input, build };
        let (observation, steps, keeps_convention) = match &self.standard {
            Standard::Reference(program) => {
                let limit = match self.inputs.launch {
                    Some(_) => LAUNCH_STEP_LIMIT,
                    None if self.confirms => Interpreter::STEP_LIMIT,
                    None => GLANCE_STEP_LIMIT,
                };
                runner.interpreter.set_step_limit(limit);
                let placement = self.placement(build, input, seed);
                let observation = runner.interpret(program, start, &placement, recorder)?;
                (
                    observation,
                    runner.interpreter.steps(),
                    convention::is_kept_by_input((function, self.stage), (start, &placement), &runner.reference_wave)?,
                )
            }
            Standard::Peer(peer, _) => {
                let limits = (Checks::ALL, Interpreter::STEP_LIMIT);
                let ended = runner.simulate(
                    Start { build: peer, ..start },
                    limits,
                    recorder,
                    &result_registers(&function.signature),
                );
                (ended.map_err(|halt| halt.into_reason())?, runner.machine.steps(), true)
            }
        };
        Ok(Expected { has_values: observation.has_values(), observation, steps, keeps_convention, is_blurred: false })
    }

    /// `Ok(None)` if the input was compared and agrees.
    fn try_input(&mut self, runner: &mut Runner, build: &Build, index: u32) -> Result<Option<Found>, Reason> {
        let Trial { input, expected } = &self.trials[&index];
        let expected = expected.as_ref().map_err(Reason::clone)?;
        match compare(runner, Start { function: &self.function().name, input, build }, expected)? {
            None if expected.has_values => Ok(None),
            None => Err(Reason::NothingObserved),
            Some(found) if expected.is_blurred || !self.confirms => Ok(Some(found)),
            Some(_) => {
                let blurred = self.blurred(runner, build, input);
                self.trials.entry(index).and_modify(|trial| trial.expected = blurred);
                self.try_input(runner, build, index)
            }
        }
    }

    fn blurred(&self, runner: &mut Runner, build: &Build, input: &Input) -> Result<Expected, Reason> {
        runner.watches_races = true;
        let expected = self.expect(runner, build, input, 0);
        runner.watches_races = false;
        let mut expected = expected?;
        if let Some(address) = expected.observation.memory.first_race() {
            return Err(Reason::Undefined(format!("lanes race for the byte at {address:#x}")));
        }
        let is_reference = matches!(self.standard, Standard::Reference(_));
        for seed in (1..PLACEMENTS).filter(|_| is_reference) {
            if !expected.observation.blur(&self.expect(runner, build, input, seed)?.observation) {
                return Err(Reason::Undefined("what the program does depends on the number that an address is".into()));
            }
        }
        Ok(Expected { has_values: expected.observation.has_values(), is_blurred: true, ..expected })
    }
}
