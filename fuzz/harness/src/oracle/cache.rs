//! Keeps the reference's results from one build of a function to the next.
//!
//! A program can see where the compiler has put its stack objects and its symbols. So a result serves every build that
//! lays those out alike, and no other.

use super::comparison::Expected;
use super::input::{Input, LdsPlan, Pick, Pool};
use crate::verdict::Reason;
use rustc_hash::FxHashMap;

/// How many layouts keep their trials. A case's strategies come back to only a few.
const LAYOUTS: usize = 7;
/// How many register values the trials may keep from one build to the next, at about 500 bytes each. An allocator holds
/// on to its peak, so without a bound a campaign's memory would grow with the worst program so far.
const KEPT_VALUES: usize = 8000;

/// All that a compiler decides and a program can see.
#[derive(PartialEq)]
pub(super) struct Layout {
    /// The values that inputs are drawn from, among them the addresses of stack objects.
    pub(super) pool: Pool,
    pub(super) symbols: Vec<(String, u64)>,
    pub(super) lds: LdsPlan,
}

/// An input, and what the reference made of it.
pub(super) struct Trial {
    pub(super) input: Input,
    pub(super) expected: Result<Expected, Reason>,
}

#[derive(Default)]
pub(super) struct TrialCache {
    /// Each layout with its trials, by their inputs. The current one is last.
    layouts: Vec<(Layout, FxHashMap<Pick, Trial>)>,
}

impl TrialCache {
    /// Makes `layout` the current one. The other methods need that there is one.
    pub(super) fn switch_to(&mut self, layout: Layout) {
        if self.kept_values() > KEPT_VALUES {
            self.layouts.clear();
        }

        let entry = match self.layouts.iter().position(|(known, _)| *known == layout) {
            Some(position) => self.layouts.remove(position),
            None => (layout, FxHashMap::default()),
        };
        self.layouts.push(entry);

        if self.layouts.len() > LAYOUTS {
            self.layouts.remove(0);
        }
        debug_assert!((1..=LAYOUTS).contains(&self.layouts.len()));
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.layouts.last().expect("there is a current layout").0
    }

    pub(super) fn get(&self, pick: &Pick) -> Option<&Trial> {
        self.layouts.last()?.1.get(pick)
    }

    pub(super) fn insert(&mut self, pick: &Pick, trial: Trial) {
        self.current_trials().insert(pick.clone(), trial);
    }

    pub(super) fn take(&mut self, pick: &Pick) -> Trial {
        self.current_trials().remove(pick).expect("the input has been tried")
    }

    fn current_trials(&mut self) -> &mut FxHashMap<Pick, Trial> {
        &mut self.layouts.last_mut().expect("there is a current layout").1
    }

    fn kept_values(&self) -> usize {
        let trials = self.layouts.iter().flat_map(|(_, trials)| trials.values());
        let results = trials.filter_map(|trial| trial.expected.as_ref().ok());
        results.flat_map(|expected| &expected.observation.events).map(|event| event.values.len()).sum()
    }
}
