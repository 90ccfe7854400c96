//! What earlier campaigns left in the folder. A finding there only ever gets better.

use super::search::Search;
use super::{Found, Summary};
use crate::compiler::Compilation;
use crate::error::Result;
use crate::finding::Finding;
use crate::oracle::Runner;
use crate::program::Unit;
use crate::stored;
use std::path::Path;

impl Summary {
    /// Lists every finding that is in `folder` as earlier. `previous` is the summary that was there, which has their counts.
    pub(crate) fn list_earlier(&mut self, folder: &Path, previous: Option<Summary>) -> Result<()> {
        let listed: Vec<Found> =
            previous.into_iter().flat_map(|old| [old.findings, old.old_causes, old.earlier]).flatten().collect();
        let findings = folder.join("findings");
        let paths = if findings.is_dir() { stored::list(&findings)? } else { Vec::new() };
        for path in paths.into_iter().filter(|path| path.is_dir()) {
            let (finding, source) = match Finding::load(&path) {
                Ok(loaded) => loaded,
                Err(error) => {
                    self.warnings.push(Finding::damage_report(&path, &error));
                    continue;
                }
            };
            let unlisted = Found { instructions: source.instructions() as u64, ..Found::new(&finding, path.clone()) };
            let found = listed.iter().find(|found| found.path == path).cloned().unwrap_or(unlisted);
            self.earlier.push(Found {
                is_reduced: found.is_reduced || finding.is_worked_on(&path),
                is_known: false,
                ..found
            });
        }
        Ok(())
    }

    /// Moves the findings whose folders cannot be read to `lost`, with a warning for each.
    pub(crate) fn skip_damaged(&mut self) {
        let mut warnings = Vec::new();
        let mut is_damaged = |found: &mut Found| {
            let error = Finding::load(&found.path).err();
            warnings.extend(error.iter().map(|error| Finding::damage_report(&found.path, error)));
            error.is_some()
        };
        self.lost.extend(self.findings.extract_if(.., &mut is_damaged));
        self.earlier.retain_mut(|found| !is_damaged(found));
        self.old_causes.retain_mut(|found| found.path.as_os_str().is_empty() || !is_damaged(found));

        warnings.retain(|warning| !self.warnings.contains(warning));
        self.warnings.extend(warnings);
        self.lost.retain(|lost| self.findings.iter().all(|found| found.signature != lost.signature));
    }

    /// Moves the earlier finding in this folder out of the way of another with the same name.
    pub(crate) fn set_aside(&mut self, folder: &Path) -> Result<()> {
        let moved = Finding::set_aside(folder)?;
        self.earlier.iter_mut().filter(|found| found.path == folder).for_each(|found| found.path = moved.clone());
        Ok(())
    }
}

impl Search<'_> {
    /// Frees the folder for a cause that has just been met. An earlier finding there becomes this campaign's if it shows
    /// the same as the new one does, so that only a better program replaces it.
    pub(super) fn take_over(&self, summary: &mut Summary, found: &Found) -> Result<()> {
        let is_own = summary.findings.iter().any(|own| own.signature == found.signature);
        let Some(position) = summary.earlier.iter().position(|earlier| !is_own && earlier.path == found.path) else {
            return Ok(());
        };
        if !self.still_shows(&found.path) {
            return summary.set_aside(&found.path);
        }
        let earlier = summary.earlier.remove(position);
        summary.merge(Found {
            count: 0,
            first_seconds: found.first_seconds,
            signature: found.signature.clone(),
            old_because: None,
            ..earlier
        });
        Ok(())
    }

    fn still_shows(&self, folder: &Path) -> bool {
        let campaign = self.campaign;
        let Ok((finding, source)) = Finding::load(folder) else { return false };
        let is_same_compiler = finding.record() == campaign.compiler.under_test().record();
        let is_same_baseline = finding.baseline == campaign.baseline.as_ref().map(|baseline| baseline.identify());
        if !is_same_compiler || !is_same_baseline || !finding.is_harmless() {
            return false;
        }
        let recurs = finding
            .replay(&source, campaign.compiler.clone())
            .is_ok_and(|run| run.names().contains(&finding.signature));
        let is_excused = |baseline| {
            Unit::parse(&source).is_ok_and(|unit| {
                let compilation = Compilation::new(&campaign.compiler, &unit, &finding.run.strategy);
                compilation
                    .excuse(baseline, &finding.run, (&finding.function, &finding.inputs), &mut Runner::default())
                    .is_some()
            })
        };
        recurs && !campaign.baseline.as_ref().is_some_and(is_excused)
    }
}
