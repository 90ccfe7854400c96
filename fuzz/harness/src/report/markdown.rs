//! Markdown for a CI job's summary. All that comes from a program or a compiler is set as code.

use super::{Entry, Report};
use crate::quote::{code_span, printable};

/// An indented block, which no text can end.
fn code(text: &str) -> String {
    printable(text).lines().map(|line| format!("    {line}\n")).collect()
}

pub(super) fn render(report: &Report) -> String {
    let summary = report.summary;
    let tally = &summary.tally;
    let known = report.known_count();
    let mut text = format!(
        "# lanefuzz\n\n{}\n| Programs | Runs | Inconclusive | Seconds | New findings | Known findings |\n|-:|-:|-:|-:|-:|-:|\n\
         | {} | {} | {} | {:.0} | {} | {known} |\n",
        code(&summary.compiler),
        tally.cases,
        tally.runs,
        tally.inconclusive,
        summary.seconds,
        report.entries.len() - known,
    );
    text += &list("Not fully tested", report.gaps.iter().map(|gap| code_span(gap)));
    text.extend(report.entries.iter().filter(|entry| !entry.found.is_known).map(section));
    for (title, causes) in report.set_apart() {
        text += &list(
            title,
            causes.iter().map(|(signature, remark)| format!("{} {}", code_span(signature), plain(remark))),
        );
    }
    text += &list("Warnings", summary.warnings.iter().map(|warning| code_span(warning)));
    text + &list(
        "What this covers",
        summary.coverage().iter().map(|(label, value)| format!("{label}: {}", code_span(value))),
    )
}

/// Our own words stay as they are. Others may hold a path or a flag.
fn plain(remark: &str) -> String {
    let is_words = remark.chars().all(|c| c.is_ascii_alphanumeric() || " ,'".contains(c));
    if is_words { remark.to_owned() } else { code_span(remark) }
}

fn section(entry: &Entry) -> String {
    let (signature, count) = (code_span(&entry.found.signature), entry.found.count);
    format!(
        "\n## {signature}\n\nPrograms: {count}. Reproducer: `{}`.\n\n{}",
        entry.reproducer(),
        code(&entry.narrative())
    )
}

/// Nothing, if there are no items.
fn list(title: &str, items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| format!("- {item}\n")).collect();
    if items.is_empty() { items } else { format!("\n## {title}\n\n{items}") }
}
