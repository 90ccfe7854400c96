//! Cases that are libFuzzer's inputs. The target and the conversion of its crashes read the bytes in the same way.

use super::corpus::Recipe;
use super::search::Search;
use super::single::run_case;
use super::tracing::Suspect;
use super::{STAGES, Tally};
use crate::compiler::Compiler;
use crate::error::Result;
use crate::oracle::Runner;
use arbitrary::Unstructured;
use lanefuzz_generate::Config;
use lanefuzz_isa::Target;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::ops::Range;

/// Generates one program from `bytes` and verifies the built-in backend on it, for a coverage-guided fuzzer.
///
/// A finding is the error. [`Campaign::artifacts`](crate::Campaign::artifacts) makes an ordinary one of the same bytes.
pub fn fuzz_one(bytes: &[u8]) -> Result<(), String> {
    match run_bytes(bytes, &Compiler::Builtin(None), &mut Runner::default(), &mut Tally::default()) {
        Ok(None) => Ok(()),
        Ok(Some(Suspect { failure, strategy, .. })) => {
            Err(format!("under {strategy}: {}\n`lanefuzz convert` makes a finding of this input", failure.message))
        }
        Err(error) => Err(error.to_string()),
    }
}

/// The cases are the campaign's artifacts of these numbers.
pub(super) fn run(search: &Search, cases: Range<u64>, runner: &mut Runner, tally: &mut Tally) -> Result<Vec<Suspect>> {
    let mut suspects = Vec::new();
    for case in cases {
        tally.cases += 1;
        let suspect = run_bytes(&search.campaign.artifacts[case as usize], &search.campaign.compiler, runner, tally)?;
        suspects.extend(suspect.map(|suspect| Suspect { case, ..suspect }));
    }
    Ok(suspects)
}

/// The first eight bytes choose the target, the strategies and the inputs. The rest are the generator's choices.
fn run_bytes(bytes: &[u8], compiler: &Compiler, runner: &mut Runner, tally: &mut Tally) -> Result<Option<Suspect>> {
    let mut bytes = Unstructured::new(bytes);
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(bytes.arbitrary().unwrap_or(0));
    let targets: Vec<Target> = Target::all().collect();
    let target = targets[random.random_range(..targets.len())];
    let mut config = Config::new(target, *STAGES.choose(random).unwrap_or(&STAGES[0]));
    config.scratch = *target.processor.scratch_modes().choose(random).unwrap_or(&config.scratch);
    let recipe = Recipe::of_choices(config, bytes.take_rest().to_vec());
    Ok(run_case(&recipe, compiler, random, runner, tally)?.suspect)
}
