//! Markdown for a CI job's summary. All that comes from a program or a compiler is set as code.

use super::{Entry, Report};
use crate::campaign::Unmet;
use crate::quote::{code_span, printable};

/// An indented block, which no text can end.
fn code(text: &str) -> String {
    printable(text).lines().map(|line| format!("    {line}\n")).collect()
}

pub(super) fn render(report: &Report) -> String {
    let (summary, tally, known) = (report.summary, &report.summary.tally, report.known_count());
    format!(
        "# lanefuzz\n\n{}\n| Programs | Runs | Inconclusive | Seconds | New findings | Known findings |\n|-:|-:|-:|-:|-:|-:|\n\
         | {} | {} | {} | {:.0} | {} | {known} |\n{}{}",
        code(&summary.compiler),
        tally.cases,
        tally.runs,
        tally.inconclusive,
        summary.seconds,
        report.entries.len() - known,
        report.entries.iter().filter(|entry| !entry.found.is_known).map(section).collect::<String>(),
        unmet(&summary.unmet),
    )
}

fn section(entry: &Entry) -> String {
    let (signature, count) = (code_span(&entry.found.signature), entry.found.count);
    format!(
        "\n## {signature}\n\nPrograms: {count}. Reproducer: `{}`.\n\n{}",
        entry.reproducer(),
        code(&entry.narrative())
    )
}

fn unmet(unmet: &[Unmet]) -> String {
    let item = |unmet: &Unmet| format!("- {} {}\n", code_span(&unmet.signature), unmet.state());
    match unmet {
        [] => String::new(),
        _ => format!("\n## Known findings that were not met\n\n{}", unmet.iter().map(item).collect::<String>()),
    }
}
