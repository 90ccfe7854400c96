//! Proves some of the programs that passed. A lead gets a search for its input, which random inputs may have missed.

use super::Tally;
use super::search::Search;
use super::tally::add_example;
use super::tracing::Suspect;
use crate::check::{Depth, Question, proving};
use crate::compiler::{Compilation, Setting};
use crate::error::{Error, Result};
use crate::oracle::{Inputs, Runner};
use crate::program::Source;
use crate::verdict::{Proof, Strategy};
use crate::{proof, quote, stored};
use lanefuzz_mir::Module;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Instant;

/// The part of a timed campaign that goes to proofs and to the searches for their leads.
const PROVING_SHARE: f64 = 0.1;
/// A campaign of a number of cases must not depend on the clock, and proves one batch in this many. That is about the
/// same share, since a proof costs about what a compilation does.
const PERIOD: u64 = 8;

/// Which of the programs that pass are proved too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Proofs {
    /// None of them.
    None,
    /// As many as a tenth of the time allows.
    #[default]
    Some,
    /// All. Those that are not proved are kept in the folder `unproved`.
    All,
}

/// What became of the programs that passed, and were given to the prover.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ProofCounts {
    /// Those that were proved.
    pub proved: u64,
    /// Those with a lead that a search confirmed.
    pub confirmed: u64,
    /// The others, under `lead` or `not-proved`, with their count and one example.
    pub unproved: BTreeMap<String, (u64, String)>,
    /// Failures, of any program, that are blamed on a pass that is proved. Each is a bug in lanefuzz.
    pub contradicted: u64,
}

impl ProofCounts {
    /// How many programs that passed were given to the prover.
    pub fn tried(&self) -> u64 {
        self.proved + self.confirmed + self.unproved.values().map(|(count, _)| count).sum::<u64>()
    }

    pub(super) fn add(&mut self, other: ProofCounts) {
        self.proved += other.proved;
        self.confirmed += other.confirmed;
        self.contradicted += other.contradicted;
        other.unproved.into_iter().for_each(|(name, counted)| add_example(&mut self.unproved, name, counted));
    }
}

/// A program that passed.
pub(super) struct Passed<'a> {
    pub(super) case: u64,
    pub(super) module: &'a Module,
    pub(super) entry: &'a str,
    pub(super) inputs: &'a Inputs,
    pub(super) setting: Setting,
    pub(super) source: Box<dyn Fn() -> Source + 'a>,
}

impl Search<'_> {
    /// Whether the programs of the batch with this case are to be proved.
    pub(super) fn wants_proofs(&self, case: u64) -> bool {
        match self.campaign.proofs {
            _ if !self.campaign.profile().shows_stages || self.is_over() => false,
            Proofs::None => false,
            Proofs::All => true,
            Proofs::Some if self.campaign.time.is_some() => self.state().proving < self.budget(PROVING_SHARE),
            // The targets and the stages take turns by batch, so a fixed period would leave some out.
            Proofs::Some => crate::oracle::hash(self.campaign.seed, case / self.batch_size).is_multiple_of(PERIOD),
        }
    }

    /// Proves `programs`, which are all in the compilation, and gives those whose leads a run confirms.
    pub(super) fn prove(
        &self,
        compilation: Compilation,
        programs: &[Passed],
        runner: &mut Runner,
        tally: &mut Tally,
    ) -> Result<Vec<Suspect>> {
        let started = Instant::now();
        let functions = programs.iter().flat_map(|program| &program.module.functions);
        let names: Vec<&str> = functions.map(|function| function.name.as_str()).collect();
        let proofs = proving::proofs(compilation, &names)?;
        let mut proofs = proofs.into_iter().map(|proof| proof.unwrap_or_else(|why| Proof::NotProved(why.to_string())));

        let mut suspects = Vec::new();
        for program in programs.iter().take_while(|_| !self.is_over()) {
            let proof = proof::weakest(proofs.by_ref().take(program.module.functions.len()));
            match proof.expect("a program has a function") {
                Proof::Proved { .. } => tally.proofs.proved += 1,
                lead @ Proof::Lead { .. } => match program.search(compilation, runner)? {
                    Some(suspect) => suspects.push(suspect),
                    None => self.count_unproved(program, compilation.strategy, ("lead", lead), tally)?,
                },
                lack => self.count_unproved(program, compilation.strategy, ("not-proved", lack), tally)?,
            }
        }
        tally.proofs.confirmed += suspects.len() as u64;
        tally.failed += suspects.len() as u64;
        self.state().proving += started.elapsed();
        Ok(suspects)
    }

    fn count_unproved(
        &self,
        program: &Passed,
        strategy: &Strategy,
        (name, proof): (&str, Proof),
        tally: &mut Tally,
    ) -> Result<()> {
        add_example(&mut tally.proofs.unproved, name.to_owned(), (1, proof.to_string()));
        if self.campaign.proofs != Proofs::All {
            return Ok(());
        }
        let about = format!("@{} under {strategy}\n{proof}", program.entry);
        self.set_aside("unproved", program.case, &(program.source)(), &about)
    }

    /// Keeps a program that is no finding in a folder of the campaign's, under a comment.
    pub(super) fn set_aside(&self, folder: &str, case: u64, source: &Source, about: &str) -> Result<()> {
        let text = quote::comment(source.language.comment(), about) + &source.text;
        let folder = self.campaign.out.join(folder);
        std::fs::create_dir_all(&folder).map_err(Error::file(&folder))?;
        stored::write(&folder.join(format!("case{case}.{}", source.language.extension())), &text)
    }
}

impl Passed<'_> {
    fn search(&self, compilation: Compilation, runner: &mut Runner) -> Result<Option<Suspect>> {
        let question = Question::new(self.entry, self.inputs, Depth::Verdict);
        let run = proving::confirm(compilation, question, runner)?;
        Ok(run.as_ref().and_then(|run| run.failure()).map(|failure| Suspect {
            case: self.case,
            instructions: super::search::instruction_count(self.module),
            sources: vec![(self.source)()],
            function: self.entry.to_owned(),
            setting: self.setting,
            strategy: compilation.strategy.clone(),
            untried: Vec::new(),
            inputs: self.inputs.for_lead().meeting(failure),
            failure: failure.clone(),
            cause: None,
        }))
    }
}
