//! Merges campaigns, and writes their reports.

mod audit;
mod causes;
mod html;
mod junit;
mod known;
mod markdown;
mod merge;
mod sarif;

pub use audit::write_audit_reports;
pub use causes::KnownCause;
pub use known::KnownFindings;
pub use merge::merge;

use crate::campaign::{Found, Summary};
use crate::error::Result;
use crate::finding::Finding;
use crate::program::Source;
use crate::stored;
use std::path::Path;

/// A campaign's summary, with its findings read from their folders.
struct Report<'a> {
    summary: &'a Summary,
    /// In the order of [`Found::priority`].
    entries: Vec<Entry<'a>>,
    /// Why it is inconclusive, unless it has a new finding.
    gaps: Vec<String>,
}

struct Entry<'a> {
    found: &'a Found,
    finding: Finding,
    source: Source,
    /// How sure it is that the baseline lacks the cause.
    confidence: Option<String>,
}

impl Report<'_> {
    /// The causes that do not count, under a title for each kind: each signature, with a remark.
    fn set_apart(&self) -> [(&'static str, Vec<(&str, String)>); 3] {
        let Summary { old_causes, earlier, unmet, .. } = self.summary;
        let folder = |found: &Found| format!("findings/{}", found.path.file_name().unwrap_or_default().display());
        [
            (
                "Old causes, which the baseline has too",
                old_causes
                    .iter()
                    .map(|found| (&*found.signature, found.old_because.clone().unwrap_or_default()))
                    .collect(),
            ),
            (
                "Earlier findings in this folder",
                earlier.iter().map(|found| (&*found.signature, folder(found))).collect(),
            ),
            (
                "Known findings that were not met",
                unmet.iter().map(|unmet| (&*unmet.signature, unmet.state().to_owned())).collect(),
            ),
        ]
    }

    fn known_count(&self) -> usize {
        self.entries.iter().filter(|entry| entry.found.is_known).count()
    }
}

impl<'a> Entry<'a> {
    fn load(found: &'a Found, summary: &Summary) -> Result<Entry<'a>> {
        let (finding, source) = Finding::load(&found.path)?;
        Ok(Entry { found, finding, source, confidence: summary.confidence(found) })
    }

    fn narrative(&self) -> String {
        let confidence: String =
            self.confidence.iter().chain(&self.found.caveat()).map(|text| format!("{text}\n")).collect();
        format!("{confidence}{}, @{}\n{}", self.finding.run.strategy, self.finding.function, self.finding.narrative())
    }

    /// The finding's folder, from the campaign's. Its name needs no quoting or escaping.
    fn folder(&self) -> String {
        format!("findings/{}", self.finding.folder_name())
    }

    fn reproducer(&self) -> String {
        format!("{}/{}", self.folder(), self.finding.reproducer_name())
    }
}

/// Writes `campaign.json`, `junit.xml`, `findings.sarif`, `summary.md` and `index.html` into `out`.
pub fn write_reports(summary: &Summary, out: &Path) -> Result<()> {
    let mut summary = summary.clone();
    summary.settle();
    let summary = &summary;
    let entries = summary.findings.iter().map(|found| Entry::load(found, summary)).collect::<Result<_>>()?;
    let mut report = Report { summary, entries, gaps: summary.gaps() };
    report.entries.sort_by_key(|entry| entry.found.priority());
    summary.save(out)?;
    stored::write(&out.join("junit.xml"), &junit::render(&report))?;
    stored::write(&out.join("findings.sarif"), &stored::json(&sarif::render(&report, out)))?;
    stored::write(&out.join("summary.md"), &markdown::render(&report))?;
    stored::write(&out.join("index.html"), &html::render(&report))
}
