//! Markdown for a CI job's summary. All that comes from a program or a compiler goes into indented code blocks.

use super::{Entry, Report};

fn code(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

pub(super) fn render(report: &Report) -> String {
    let (summary, tally) = (report.summary, &report.summary.tally);
    let new = report.entries.iter().filter(|entry| !entry.found.is_known).count();
    format!(
        "# lanefuzz\n\n{}\n| Programs | Runs | Inconclusive | Seconds | New findings | Known findings |\n|-:|-:|-:|-:|-:|-:|\n\
         | {} | {} | {} | {:.0} | {new} | {} |\n{}",
        code(&summary.compiler),
        tally.cases,
        tally.runs,
        tally.inconclusive,
        summary.seconds,
        report.entries.len() - new,
        report.entries.iter().filter(|entry| !entry.found.is_known).map(section).collect::<String>(),
    )
}

fn section(entry: &Entry) -> String {
    format!("\n## `{}`\n\nPrograms: {}.\n\n{}", entry.reproducer(), entry.found.count, code(&entry.narrative()))
}
