//! Cases for a compiler that is slow to start: many programs share a module, under one strategy.

use super::Tally;
use super::corpus::Recipe;
use super::proving::Passed;
use super::search::{Search, instruction_count};
use super::steering::{self, Trait};
use super::tracing::Suspect;
use crate::check::{Batch, Depth, Member, Outcome};
use crate::compiler::{Compilation, Compiler, Setting, UnderTest};
use crate::error::Result;
use crate::oracle::{Inputs, Runner};
use crate::program::{Language, Source, Unit};
use crate::verdict::{Failure, Kind, Signature, Strategy, Verdict};
use lanefuzz_generate::{Config, Program as Generated, link, link_ir};
use rand::Rng;
use rustc_hash::FxHashSet;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

const INPUTS: u32 = 8;
/// LLVM's time grows faster than a program's size, and in a small program one bug seldom hides another.
const SIZES: [u32; 4] = [30, 60, 60, 120];
/// One program in this many has thousands of instructions, as a real kernel may. Those take a tenth of the time.
const LARGE_ODDS: u32 = 600;
const LARGE_SIZE: u32 = 5000;
/// A module gets this part of the compiler's time limit, which is several times what it needs. A program that seems to
/// hang is later given the whole limit by itself.
const IMPATIENCE: u32 = 4;
/// How many programs of a batch are compiled alone for their edges. That adds about a third to its time.
const COMPILED_ALONE: usize = 8;
/// A cause that this many programs have met is steered away from.
const FREQUENT: u64 = 3;

struct Case {
    number: u64,
    recipe: Recipe,
    generated: Generated,
    traits: FxHashSet<Trait>,
    inputs: Inputs,
}

/// A case that failed. Cases are known by their positions in [`Cases::cases`].
struct Failed {
    case: usize,
    failure: Failure,
    /// The cases that it was compiled with, itself among them.
    neighbours: Arc<[usize]>,
    cause: Option<String>,
}

/// The cases of one module.
struct Cases<'a> {
    search: &'a Search<'a>,
    compiler: Compiler,
    setting: Setting,
    language: Language,
    cases: Vec<Case>,
    /// All of them after `opt -O2`, if that is what is compiled.
    optimized: Option<Source>,
}

pub(super) fn run(
    search: &Search,
    numbers: Range<u64>,
    runner: &mut Runner,
    tally: &mut Tally,
) -> Result<Vec<Suspect>> {
    let campaign = search.campaign;
    let random = &mut campaign.random(!numbers.start);
    let mut cases = Cases::generate(search, numbers, random);
    let all: Vec<usize> = (0..cases.cases.len()).collect();
    let mut strategies = cases.compiler.under_test().random_strategies(&cases.unit(&all[..1])?, cases.setting, random);
    strategies.iter_mut().for_each(|strategy| campaign.restrict(strategy));
    let [strategy] = &strategies[..] else { unreachable!("a compiler that wants batches draws one strategy for each") };
    if cases.language == Language::Ir && random.random_ratio(1, 4) {
        cases.optimize(&all, strategy);
    }

    let mut outcomes = cases.judge(&cases.compiler, &all, strategy, Depth::Verdict, runner)?;
    tally.simulated += std::mem::take(&mut runner.simulated);
    let shared = match &campaign.baseline {
        Some(baseline) => cases.compare(baseline, &mut outcomes, strategy, runner, tally)?,
        None => FxHashSet::default(),
    };

    let confirmed = cases.prove(&outcomes, strategy, runner, tally)?;
    cases.offer_to_corpus(&outcomes, strategy)?;

    let mut failed = Vec::new();
    for Outcome { member, run, neighbours, .. } in outcomes {
        tally.cases += 1;
        tally.mutants += u64::from(cases.cases[member].recipe.is_derived());
        tally.count_program(cases.setting, &strategies);
        tally.count(&run, instruction_count(&cases.cases[member].generated.module));
        if let Some(failure) = run.failure()
            && !shared.contains(&member)
        {
            failed.push(Failed { case: member, failure: failure.clone(), neighbours, cause: None });
        }
    }

    // Without a baseline, a campaign of a number of cases traces each failure by itself.
    if campaign.time.is_some() || campaign.baseline.is_some() {
        cases.name_causes(&cases.compiler, &mut failed, strategy, runner)?;
    }
    if campaign.time.is_some() {
        cases.teach_steering(&failed);
    }
    // Wrong code is what users look for, and the time for tracing may run out.
    failed.sort_by_key(|failed| !failed.failure.kind.is_wrong_code());
    Ok(failed.into_iter().map(|failed| cases.suspect(failed, strategy)).chain(confirmed).collect())
}

fn impatient(compiler: &Compiler) -> Compiler {
    let limit = compiler.under_test().profile().time_limit.unwrap_or_default();
    compiler.under_test().with_time_limit(limit / IMPATIENCE)
}

fn prefix(number: u64) -> String {
    format!("case{number}_")
}

impl Case {
    /// The first program of the case's own sequence that steering lets through. Until it has learnt something, that is
    /// the first of all.
    fn generate(search: &Search, number: u64, mut config: Config) -> Case {
        let random = &mut search.campaign.random(number);
        config.prefix = prefix(number);
        if random.random_ratio(1, LARGE_ODDS) {
            config.size = LARGE_SIZE;
        }
        loop {
            let mutant = search.corpus.mutant_in_batch(number, &config, random);
            let recipe = mutant.unwrap_or_else(|| Recipe::seeded(config.clone(), random.random()));
            let generated = recipe.generate();
            let traits = steering::traits(&generated.module, &config);
            let inputs = Inputs::drawn(random.random(), INPUTS);
            if random.random_bool(search.steering.chance(&traits)) {
                return Case { number, recipe, generated, traits, inputs };
            }
        }
    }
}

impl<'a> Cases<'a> {
    fn generate(search: &'a Search<'a>, numbers: Range<u64>, random: &mut impl Rng) -> Cases<'a> {
        let campaign = search.campaign;
        let mut config = search.config(numbers.start / search.batch_size, random);
        config.size = SIZES[random.random_range(..SIZES.len())];
        config.has_budgets = true;
        config.release = campaign
            .compilers()
            .map(|compiler| compiler.under_test().profile().release)
            .min()
            .unwrap_or(config.release);
        let profile = campaign.profile();
        let language =
            profile.language_for(config.stage).expect("the campaign has only stages that the compiler takes");
        if language == Language::Ir {
            config.has_idioms = true;
            // These cost a second reference, and need a compiler that shows its MIR or that takes a triple.
            config.has_unmodelled = profile.shows_selection && random.random_ratio(1, 8);
            config.has_chains = campaign.compilers().all(|compiler| compiler.is_llvm()) && random.random_ratio(1, 8);
        } else {
            config.is_compiled = !config.has_chains && random.random_ratio(1, 8);
        }
        let cases: Vec<Case> = numbers.map(|number| Case::generate(search, number, config.clone())).collect();

        let start_flags = cases[0].generated.start_flags;
        Cases {
            search,
            compiler: impatient(&campaign.compiler),
            setting: Setting { target: config.target, stage: config.stage, scratch: config.scratch, start_flags },
            language,
            cases,
            optimized: None,
        }
    }

    /// Leaves the programs as they are if there is no optimizer. The reference is made from the result, so a fault of the
    /// optimizer's is not seen.
    fn optimize(&mut self, all: &[usize], strategy: &Strategy) {
        let compilers = self.search.campaign.compilers().filter_map(|compiler| compiler.under_test().llvm());
        let oldest = compilers.min_by_key(|llvm| llvm.profile().release);
        self.optimized = oldest.and_then(|llvm| llvm.optimized(&self.source(all), strategy));
    }

    fn programs(&self, cases: &[usize]) -> impl Iterator<Item = &Generated> {
        cases.iter().map(|&case| &self.cases[case].generated)
    }

    fn source(&self, cases: &[usize]) -> Source {
        match self.language {
            _ if let Some(whole) = &self.optimized => {
                let is_wanted = |name: &str| self.programs(cases).any(|program| program.entry == name);
                Source::new("generated.ll", Language::Ir, &lanefuzz_ir::Module::read(&whole.text).only(is_wanted))
            }
            Language::Mir => Source::of_module("generated.mir", &link(self.programs(cases))),
            Language::Ir => Source::new(
                "generated.ll",
                Language::Ir,
                &link_ir(self.programs(cases)).expect("the programs are generic"),
            ),
        }
    }

    fn unit(&self, cases: &[usize]) -> Result<Unit> {
        match self.language {
            Language::Mir => Ok(Unit::of_module("generated.mir", link(self.programs(cases)))),
            Language::Ir => Unit::parse(&self.source(cases)),
        }
    }

    /// The members of the outcomes are positions in `cases`.
    fn judge(
        &self,
        compiler: &Compiler,
        cases: &[usize],
        strategy: &Strategy,
        depth: Depth,
        runner: &mut Runner,
    ) -> Result<Vec<Outcome>> {
        let member = |&case: &usize| {
            let Case { number, generated, inputs, .. } = &self.cases[case];
            Member { function: &generated.entry, prefix: Some(prefix(*number)), inputs, is_internal: false }
        };
        let members: Vec<Member> = cases.iter().map(member).collect();
        let link = |members: &[usize]| {
            self.unit(&members.iter().map(|&member| cases[member]).collect::<Vec<_>>()).map(Arc::new)
        };
        // What has been judged once is seen through, so that no failure is left without a cause or a comparison.
        let is_first_look = depth == Depth::Verdict && std::ptr::eq(compiler, &self.compiler);
        let should_stop = || self.search.is_over() && (is_first_look || !self.search.campaign.must_trace_all());
        Batch { compiler, strategy, members: &members, link: &link, depth, should_stop: &should_stop }.run(runner)
    }

    /// Runs the same cases on the baseline, and counts its causes. Gives the cases that fail and on which it does no
    /// better. A decline in `outcomes` becomes a failure where the baseline compiles the program.
    fn compare(
        &self,
        baseline: &Compiler,
        outcomes: &mut [Outcome],
        strategy: &Strategy,
        runner: &mut Runner,
        tally: &mut Tally,
    ) -> Result<FxHashSet<usize>> {
        let baseline = &impatient(baseline);
        let cases: Vec<usize> = outcomes.iter().map(|outcome| outcome.member).collect();
        let mut shared = FxHashSet::default();
        let mut failed = Vec::new();
        let mut is_tested_right = Vec::new();
        for Outcome { member, run: theirs, neighbours, .. } in
            self.judge(baseline, &cases, strategy, Depth::Verdict, runner)?
        {
            let ours = &mut outcomes[member].run;
            tally.baseline_without_verdict += u64::from(!theirs.has_code());
            if theirs.has_code() {
                *ours = ours.clone().with_decline_as_failure();
            }
            if ours.failure().is_some_and(|failure| !theirs.improves_on(failure.kind)) {
                shared.insert(cases[member]);
            }
            if let Some(failure) = theirs.with_decline_as_failure().failure() {
                is_tested_right.push(ours.improves_on(failure.kind));
                failed.push(Failed { case: cases[member], failure: failure.clone(), neighbours, cause: None });
            }
        }

        self.name_causes(baseline, &mut failed, strategy, runner)?;
        for (Failed { failure, cause, .. }, is_tested_right) in failed.into_iter().zip(is_tested_right) {
            let cause = cause.unwrap_or_else(|| Signature::new(&failure, None).to_string());
            let comparison = tally.comparisons.entry(cause).or_default();
            *(if is_tested_right { &mut comparison.only_baseline } else { &mut comparison.both }) += 1;
        }
        Ok(shared)
    }

    /// Proves the cases that passed, if it is their turn, and gives those that a lead shows to fail after all.
    fn prove(
        &self,
        outcomes: &[Outcome],
        strategy: &Strategy,
        runner: &mut Runner,
        tally: &mut Tally,
    ) -> Result<Vec<Suspect>> {
        let passed = outcomes.iter().filter(|outcome| matches!(outcome.run.verdict, Verdict::Clean { .. }));
        let passed: Vec<usize> = passed.map(|outcome| outcome.member).collect();
        // The optimizer may have removed functions that the prover would be asked for.
        if passed.is_empty() || self.optimized.is_some() || !self.search.wants_proofs(self.cases[0].number) {
            return Ok(Vec::new());
        }

        let program = |&case: &usize| Passed {
            case: self.cases[case].number,
            module: &self.cases[case].generated.module,
            entry: &self.cases[case].generated.entry,
            inputs: &self.cases[case].inputs,
            setting: self.setting,
            source: Box::new(move || self.source(&[case])),
        };
        let programs: Vec<Passed> = passed.iter().map(program).collect();
        let unit = self.unit(&passed)?;
        self.search.prove(Compilation::new(&self.compiler, &unit, strategy), &programs, runner, tally)
    }

    /// Offers the programs that passed. Edges are known only of a whole run, so a few are compiled again by themselves.
    fn offer_to_corpus(&self, outcomes: &[Outcome], strategy: &Strategy) -> Result<()> {
        let corpus = &self.search.corpus;
        let passed =
            outcomes.iter().filter(|outcome| corpus.is_kept() && matches!(outcome.run.verdict, Verdict::Clean { .. }));
        for (position, outcome) in passed.enumerate() {
            let mut shapes = outcome.shapes.clone();
            if let Some(edges) = self.compiler.edges()
                && position < COMPILED_ALONE
            {
                shapes.extend(edges(&self.unit(&[outcome.member])?, strategy));
            }
            corpus.offer_shapes(&self.cases[outcome.member].recipe, &shapes)?;
        }
        Ok(())
    }

    /// Blames all the wrong code at once, in a module of its own, so that one compilation gives the MIR for all of it.
    fn name_causes(
        &self,
        compiler: &Compiler,
        failed: &mut [Failed],
        strategy: &Strategy,
        runner: &mut Runner,
    ) -> Result<()> {
        let mut wrong = Vec::new();
        for failed in failed {
            if failed.failure.kind.is_wrong_code() {
                wrong.push(failed);
            } else {
                failed.cause = Some(Signature::new(&failed.failure, None).to_string());
            }
        }
        if wrong.is_empty() || !(self.search.campaign.must_trace_all() || self.search.can_afford(Duration::ZERO)) {
            return Ok(());
        }

        let started = Instant::now();
        let cases: Vec<usize> = wrong.iter().map(|failed| failed.case).collect();
        for Outcome { member, run, .. } in self.judge(compiler, &cases, strategy, Depth::Blame, runner)? {
            wrong[member].cause = run.signature();
        }
        self.search.state().tracing += started.elapsed();
        Ok(())
    }

    /// A case is wasted if it taught nothing new. A hang is so dear that it counts from the first.
    fn teach_steering(&self, failed: &[Failed]) {
        let is_stale = |failed: &Failed| {
            failed.failure.kind == Kind::Timeout
                || failed.cause.as_ref().is_none_or(|cause| {
                    self.search.campaign.known.contains(cause) || self.search.count_of(cause) >= FREQUENT
                })
        };
        for (position, case) in self.cases.iter().enumerate() {
            let is_wasted = failed.iter().any(|failed| failed.case == position && is_stale(failed));
            self.search.steering.learn(&case.traits, is_wasted);
        }
    }

    fn suspect(&self, Failed { case, failure, neighbours, cause }: Failed, strategy: &Strategy) -> Suspect {
        let mut sources = vec![self.source(&[case])];
        // A crash or wrong code may depend on what came before.
        if neighbours.len() > 1 {
            sources.push(self.source(&neighbours));
        }

        let Case { number, generated, inputs, .. } = &self.cases[case];
        Suspect {
            case: *number,
            instructions: instruction_count(&generated.module),
            sources,
            function: generated.entry.clone(),
            setting: self.setting,
            strategy: strategy.clone(),
            untried: Vec::new(),
            inputs: inputs.clone(),
            failure,
            cause,
        }
    }
}
