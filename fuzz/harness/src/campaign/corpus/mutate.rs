//! Makes a new case of a kept program.
//!
//! It is the generator's choices that are changed, so a mutant is as valid and as defined as any generated program.
//! It shares with its parent all that was chosen before the first change, such as the frame and the register budget.

use super::Recipe;
use super::entry::Entry;
use lanefuzz_generate::{Config, choices_of_seed};
use rand::Rng;
use std::sync::Arc;

/// One mutant in this many keeps its parent's text, and changes only the strategies and the inputs.
const UNCHANGED_ODDS: u32 = 4;
/// A large program reaches much by its size alone, and its mutants would take most of the time.
const MAX_SIZE: u32 = 240;
const MAX_EDITS: usize = 3;
/// About the choices of a few statements.
const MAX_SPAN: usize = 48;

/// `parents` is not empty. The mutant has its parent's target, stage and scratch mode, and the rest of `config`.
pub(super) fn mutant(parents: &[Arc<Entry>], mut config: Config, random: &mut impl Rng) -> Recipe {
    let [parent, donor] = [(); 2].map(|()| &parents[random.random_range(..parents.len())]);
    (config.target, config.stage, config.scratch) = (parent.target, parent.stage, parent.scratch);
    if random.random_ratio(1, UNCHANGED_ODDS) {
        return Recipe::of_entry(config, parent.clone());
    }
    edited(parent, donor, config, random)
}

/// The same for a batch, whose programs all have the target and the scratch mode of `config`.
pub(super) fn mutant_in_batch(parents: &[&Entry], mut config: Config, random: &mut impl Rng) -> Recipe {
    let [parent, donor] = [(); 2].map(|()| parents[random.random_range(..parents.len())]);
    config.size = parent.batched.as_ref().map_or(config.size, |batched| batched.size.min(MAX_SIZE));
    edited(parent, donor, config, random)
}

fn edited(parent: &Entry, donor: &Entry, config: Config, random: &mut impl Rng) -> Recipe {
    let mut choices = parent.choices.clone();
    for _ in 0..random.random_range(1..=MAX_EDITS) {
        edit(&mut choices, &donor.choices, random);
    }
    // An edit may call for more choices than the parent took.
    choices.extend(choices_of_seed(random.random(), &config));
    Recipe::of_choices(config, choices)
}

/// Redraws, removes or repeats a span of `choices`, or puts one of `donor`'s in its place.
fn edit(choices: &mut Vec<u8>, donor: &[u8], random: &mut impl Rng) {
    let (span, donated) = (span_in(choices, random), span_in(donor, random));
    match random.random_range(0..4) {
        0 => random.fill(&mut choices[span]),
        1 => drop(choices.drain(span)),
        2 => drop(choices.splice(span.clone(), choices[span].repeat(2))),
        _ => drop(choices.splice(span, donor[donated].iter().copied())),
    }
}

fn span_in(choices: &[u8], random: &mut impl Rng) -> std::ops::Range<usize> {
    let start = random.random_range(..choices.len().max(1));
    start..choices.len().min(start + random.random_range(1..=MAX_SPAN))
}
