//! Shrinks how a program is compiled and run: to the flags that matter, then to one input and the lanes that matter.

use super::test::Test;
use super::{Reducer, parts};
use crate::compiler::Compilation;
use crate::finding::Finding;
use crate::program::Unit;

impl Reducer<'_> {
    /// `finding` with the change, if `unit` still fails then. The test is brief, so the result has no proof.
    fn attempt(&self, finding: Finding, unit: &Unit, change: impl FnOnce(&mut Finding) -> Option<()>) -> Finding {
        let mut changed = finding.clone();
        if (self.should_stop)() || change(&mut changed).is_none() {
            return finding;
        }
        match (Test { is_brief: true, ..Test::strict(self.compiler, &changed) }).run(unit) {
            Some(run) => changed.with_run(run),
            None => finding,
        }
    }

    pub(crate) fn shrink_strategy(&self, finding: Finding, unit: &Unit) -> Finding {
        let flags = finding.run.strategy.flags.clone();
        parts(&flags).fold(finding, |finding, dropped| {
            self.attempt(finding, unit, |finding| {
                let strategy = &mut finding.run.strategy;
                let before = strategy.flags.len();
                for flag in &dropped {
                    let position = strategy.flags.iter().position(|kept| kept == flag);
                    let compilation = Compilation::new(self.compiler, unit, strategy);
                    if let Some(without) = position.and_then(|position| compilation.without_flag(position)) {
                        *strategy = without;
                    }
                }
                (strategy.flags.len() < before).then_some(())
            })
        })
    }

    pub(super) fn shrink_inputs(&self, finding: Finding, unit: &Unit) -> Finding {
        let Some(input) = finding.run.failure().and_then(|failure| failure.input) else { return finding };
        if finding.inputs.launch.is_some() {
            return finding;
        }
        let mut narrowed = finding.clone();
        narrowed.inputs.only = Some(input);
        narrowed.inputs.lanes = Test::strict(self.compiler, &narrowed).fewest_lanes(unit);
        self.attempt(finding, unit, |finding| {
            finding.inputs = narrowed.inputs;
            Some(())
        })
    }
}
