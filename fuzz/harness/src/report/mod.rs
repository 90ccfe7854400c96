//! Merges campaigns, and writes their reports.

mod html;
mod junit;
mod known;
mod markdown;
mod merge;
mod sarif;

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
    /// New findings come before known ones, and wrong code before other kinds.
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    found: &'a Found,
    finding: Finding,
    source: Source,
}

impl Report<'_> {
    fn known_count(&self) -> usize {
        self.entries.iter().filter(|entry| entry.found.is_known).count()
    }
}

impl Entry<'_> {
    fn load(found: &Found) -> Result<Entry<'_>> {
        Finding::load(&found.path).map(|(finding, source)| Entry { found, finding, source })
    }

    fn narrative(&self) -> String {
        format!("{}, @{}\n{}", self.finding.run.strategy, self.finding.function, self.finding.narrative())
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
    let mut report = Report { summary, entries: summary.findings.iter().map(Entry::load).collect::<Result<_>>()? };
    report.entries.sort_by_key(|entry| (entry.found.is_known, !entry.found.kind.is_wrong_code()));
    summary.save(out)?;
    stored::write(&out.join("junit.xml"), &junit::render(&report))?;
    stored::write(&out.join("findings.sarif"), &stored::json(&sarif::render(&report)))?;
    stored::write(&out.join("summary.md"), &markdown::render(&report))?;
    stored::write(&out.join("index.html"), &html::render(&report))
}
