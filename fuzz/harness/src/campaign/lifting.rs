//! Lifts a finding in MIR to LLVM IR at default flags, which is what a maintainer wants to see.
//!
//! MIR cannot be turned back into IR: selection would make other instructions of it. So IR is searched for, by a short
//! campaign for the same processor and scratch mode that stops at the same signature.

use super::{Campaign, Flags, Proofs};
use crate::compiler::Compiler;
use crate::error::Result;
use crate::finding::Finding;
use crate::program::{Language, Source};
use crate::workspace::Workspace;
use lanefuzz_isa::Target;
use lanefuzz_mir::Stage;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

impl Finding {
    /// Whether [`Finding::lift`] has anything to try.
    pub(super) fn may_lift(&self, compiler: &Compiler) -> bool {
        self.language == Language::Mir && self.kind.is_wrong_code() && compiler.is_llvm()
    }

    /// An unreduced finding in LLVM IR with the same signature and no flag, if `time` is enough to find one and `stop`
    /// is not set first.
    pub fn lift(&self, compiler: &Compiler, time: Duration, stop: &AtomicBool) -> Result<Option<(Finding, Source)>> {
        if !self.may_lift(compiler) {
            return Ok(None);
        }
        let folder = Workspace::new()?;
        let campaign = Campaign {
            targets: Vec::from_iter(self.target_without_flags(compiler)),
            stages: vec![Stage::Generic],
            time: Some(time),
            jobs: rayon::current_num_threads(),
            flags: Flags::None,
            reduce: false,
            proofs: Proofs::None,
            keeps_corpus: false,
            traces_all: true,
            sought: Some(self.signature.clone()),
            // The workspace itself is locked, as a campaign's folder must not be.
            ..Campaign::new(compiler.clone(), folder.path().join("campaign"))
        };
        let summary = campaign.run(&|_, _| {
            campaign.stop.fetch_or(stop.load(Ordering::Relaxed), Ordering::Relaxed);
        })?;
        let found = summary.findings.iter().find(|found| found.signature == self.signature);
        found.map(|found| Finding::load(&found.path)).transpose()
    }

    /// Its own target, or if a flag chose its scratch mode, the first that has that mode by default.
    fn target_without_flags(&self, compiler: &Compiler) -> Option<Target> {
        let scratch = &self.run.blame.as_ref()?.scratch;
        let fits = |target: &Target| {
            target.processor.default_scratch_mode().to_string() == *scratch
                && compiler.under_test().check_target(*target).is_ok()
        };
        [self.run.strategy.target].into_iter().chain(Target::all()).find(fits)
    }
}
