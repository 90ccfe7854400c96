//! Cases for llc. It is slow to start, so many programs share a module, which is split where llc fails on it.

use super::Tally;
use super::builtin::random_config;
use super::search::{Search, instruction_count};
use super::triage::Suspect;
use crate::check::{Depth, Job};
use crate::compiler::{Build, Refusal, Strategy, Unit};
use crate::error::Result;
use crate::llc::Llc;
use crate::oracle::{Inputs, Runner};
use crate::source::{Language, Source};
use crate::verdict::{Reason, Verdict};
use lanefuzz_generate::{Config, Program as Generated, generate_seeded, link, link_ir};
use lanefuzz_mir::Stage;
use rand::Rng;
use std::ops::Range;

/// Programs in a module.
pub(super) const BATCH: u64 = 48;
const INPUTS: u32 = 8;

struct Case {
    number: u64,
    generated: Generated,
    inputs: Inputs,
}

struct Batch<'a> {
    search: &'a Search<'a>,
    llc: &'a Llc,
    config: Config,
    strategy: Strategy,
    runner: &'a mut Runner,
    tally: &'a mut Tally,
    suspects: Vec<Suspect>,
}

pub(super) fn run(
    search: &Search,
    llc: &Llc,
    numbers: Range<u64>,
    runner: &mut Runner,
    tally: &mut Tally,
) -> Result<Vec<Suspect>> {
    let random = &mut search.campaign.random(!numbers.start);
    let mut config = random_config(&search.targets, &search.campaign.stages, random);
    // llc's time grows faster than a program's size, and in a small program one bug seldom hides another.
    config.size = [30, 60, 60, 120][random.random_range(..4usize)];
    // A baseline must take the program too.
    config.release =
        search.campaign.baseline.as_ref().map_or(llc.release(), |baseline| baseline.release().min(llc.release()));
    let case = |number| {
        let (random, mut config) = (&mut search.campaign.random(number), config.clone());
        config.prefix = prefix(number);
        Case {
            number,
            generated: generate_seeded(random.random(), &config),
            inputs: Inputs { seed: random.random(), count: INPUTS, launch: None },
        }
    };
    let cases: Vec<Case> = numbers.map(case).collect();
    let start = if config.stage == Stage::Generic { &[] } else { cases[0].generated.start_flags };
    let base = llc.in_scratch_mode(
        Strategy::new(config.target, start.iter().map(|&flag| flag.to_owned()).collect()),
        config.scratch,
    );
    let strategy = llc.random_strategy(&Unit::parse(&source(&[&cases[0]], config.stage))?, base, random);
    let mut batch = Batch { search, llc, config, strategy, runner, tally, suspects: Vec::new() };
    batch.run(cases.iter().collect())?;
    batch.tally.simulated += std::mem::take(&mut batch.runner.simulated);
    Ok(batch.suspects)
}

fn prefix(number: u64) -> String {
    format!("case{number}_")
}

fn source(cases: &[&Case], stage: Stage) -> Source {
    let programs = cases.iter().map(|case| &case.generated);
    match link_ir(programs.clone()).filter(|_| stage == Stage::Generic) {
        Some(text) => Source::new("generated.ll", Language::Ir, &text),
        None => Source::of_module("generated.mir", &link(programs)),
    }
}

impl Batch<'_> {
    fn run(&mut self, mut cases: Vec<&Case>) -> Result<()> {
        let unit = match self.config.stage {
            Stage::Generic => Unit::parse(&source(&cases, Stage::Generic))?,
            _ => Unit::of_module("generated.mir", link(cases.iter().map(|case| &case.generated))),
        };
        let verdict = match self.llc.compile(&unit, &self.strategy) {
            Ok(build) => {
                self.judge(&cases, &unit, &build);
                return Ok(());
            }
            Err(Refusal::Error(crate::Error::Input(message))) => Verdict::Inconclusive(Reason::Unsupported(message)),
            Err(refusal) => refusal.into_verdict()?,
        };
        if let [case] = cases[..] {
            self.record(case, verdict, &[]);
            return Ok(());
        }
        // llc stops at the first function that it fails on, so the programs on one side of that one are good.
        let message = format!("{verdict:?}");
        let named = cases.iter().position(|case| message.contains(&prefix(case.number)));
        let after = cases.split_off(named.map_or(cases.len() / 2, |position| position + 1));
        let culprit = cases.split_off(named.unwrap_or(cases.len()));
        let mut parts = [culprit, cases, after].into_iter().filter(|part| !part.is_empty());
        parts.try_for_each(|part| if self.search.is_over() { Ok(()) } else { self.run(part) })
    }

    fn judge(&mut self, cases: &[&Case], unit: &Unit, build: &Build) {
        let (compiler, strategy) = (&self.search.campaign.compiler, self.strategy.clone());
        let job = Job { compiler, unit, strategy: &strategy, inputs: &cases[0].inputs };
        let standard = job.standard(build);
        for case in cases {
            let run = Job { inputs: &case.inputs, ..job }.judge(
                &case.generated.entry,
                &standard,
                build,
                self.runner,
                Depth::Verdict,
            );
            self.record(case, run.verdict, cases);
        }
    }

    fn record(&mut self, case: &Case, verdict: Verdict, neighbours: &[&Case]) {
        let instructions = instruction_count(&case.generated.module);
        self.tally.cases += 1;
        self.tally.count(&verdict, instructions);
        if let Verdict::Finding(failure) = verdict {
            let together = (neighbours.len() > 1 && self.config.stage == Stage::Generic)
                .then(|| source(neighbours, self.config.stage));
            let sources = [source(&[case], self.config.stage)].into_iter().chain(together).collect();
            let (function, strategy, inputs) =
                (case.generated.entry.clone(), self.strategy.clone(), case.inputs.clone());
            self.suspects.push(Suspect {
                case: case.number,
                instructions,
                sources,
                function,
                strategy,
                inputs,
                failure: *failure,
            });
        }
    }
}
