//! Merges campaigns, and writes their reports.

mod html;
mod junit;
mod markdown;
mod sarif;

use crate::campaign::{Found, Summary};
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::quote::markup as escaped;
use crate::source::Source;
use crate::stored;
use std::fs;
use std::path::{Path, PathBuf};

/// A campaign's summary, with its findings read from their folders.
struct Report<'a> {
    summary: &'a Summary,
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    found: &'a Found,
    finding: Finding,
    source: Source,
}

impl Entry<'_> {
    fn narrative(&self) -> String {
        format!(
            "{}, @{}\n{}",
            self.finding.run.strategy,
            self.finding.function,
            self.finding.run.narrative().unwrap_or_default()
        )
    }

    /// The reproducer, from the campaign's folder. Its name needs no quoting or escaping.
    fn reproducer(&self) -> String {
        format!("findings/{}/repro.{}", self.finding.folder_name(), self.source.language.extension())
    }
}

/// Writes `junit.xml`, `findings.sarif`, `summary.md` and `index.html` into `out`.
pub fn write_reports(summary: &Summary, out: &Path) -> Result<()> {
    let entries = summary
        .findings
        .iter()
        .map(|found| Finding::load(&found.path).map(|(finding, source)| Entry { found, finding, source }));
    let report = Report { summary, entries: entries.collect::<Result<_>>()? };
    stored::write(&out.join("junit.xml"), &junit::render(&report))?;
    stored::write(&out.join("findings.sarif"), &stored::text(&sarif::render(&report)))?;
    stored::write(&out.join("summary.md"), &markdown::render(&report))?;
    stored::write(&out.join("index.html"), &html::render(&report))
}

/// Merges the campaigns in `folders` into `out`. Each cause is kept once, with its smallest program.
pub fn merge(folders: &[PathBuf], out: &Path) -> Result<Summary> {
    let mut summaries = folders.iter().map(|folder| Summary::load(folder));
    let mut merged = summaries.next().ok_or_else(|| Error::Usage("there is no campaign to merge".into()))??;
    for summary in summaries {
        merged.absorb(summary?);
    }
    for found in &mut merged.findings {
        let to = out.join("findings").join(found.path.file_name().unwrap_or_default());
        Finding::copy(&found.path, &to)?;
        found.path = to;
    }
    fs::create_dir_all(out).map_err(Error::file(out))?;
    merged.save(out).map(|()| merged)
}
