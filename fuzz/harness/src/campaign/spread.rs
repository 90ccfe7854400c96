//! Shares a campaign's programs out among its targets and stages, so that even a short one has some for each.

use super::search::Search;
use super::{Flags, single};
use crate::oracle::hash;
use lanefuzz_generate::Config;
use lanefuzz_isa::Generation;
use lanefuzz_mir::Stage;
use rand::Rng;
use rand::seq::IndexedRandom;

/// Fewer than any compiler that wants batches gets through in a second, even on one core.
const PROGRAMS_PER_SECOND: u64 = 6;

impl Search<'_> {
    /// What the programs of this turn are generated for. Each pair of a target and a stage comes once in a round.
    pub(super) fn config(&self, turn: u64, random: &mut impl Rng) -> Config {
        let [targets, stages] = [self.targets.len(), self.stages.len()].map(|count| count as u64);
        // A campaign of less than a round still differs with its seed.
        let turn = turn + hash(self.campaign.seed, 0) % self.round() / targets * targets;
        let target = self.targets[((turn + self.campaign.seed % targets) % targets) as usize];
        // Neighbouring turns differ in both.
        let stage = self.stages[((turn / targets + turn % targets) % stages) as usize];

        let mut config = Config::new(target, stage);
        if self.campaign.flags != Flags::None {
            config.scratch = *target.processor.scratch_modes().choose(random).unwrap_or(&config.scratch);
        }
        // Only machine code for gfx12 has conventions of PAL's own. A batch has one system, so all its programs have them.
        let has_pal_conventions = stage != Stage::Generic && target.generation() >= Generation::Gfx12;
        config.has_chains = has_pal_conventions && random.random_ratio(1, 3);
        config
    }

    fn round(&self) -> u64 {
        (self.targets.len() * self.stages.len()) as u64
    }
}

/// How many cases a thread takes at a time. A batch of a compiler that wants them has one target and one stage, so it is
/// made small enough that there is a whole round of `round` batches.
pub(super) fn batch_size(campaign: &super::Campaign, round: usize) -> u64 {
    let profile = campaign.profile();
    if !campaign.seeds.is_empty() {
        return 1;
    } else if !profile.is_batched() {
        return single::BATCH;
    }
    let in_time = campaign.time.map(|time| time.as_secs().saturating_mul(PROGRAMS_PER_SECOND));
    let expected = campaign.cases.into_iter().chain(in_time).min().unwrap_or(u64::MAX);
    (expected / round.max(1) as u64).clamp(1, profile.batch_size)
}
