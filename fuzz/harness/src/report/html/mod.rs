//! One page that needs no other file, no script and no network.

mod charts;
mod finding;

use super::Report;
use crate::campaign::Unmet;
use crate::quote::markup;

const STYLE: &str = include_str!("style.css");

pub(super) fn render(report: &Report) -> String {
    let summary = report.summary;
    let sections = [
        ("Findings", finding::index(&report.entries)),
        ("Known findings that were not met", unmet(&summary.unmet)),
        ("Findings over time", charts::timeline(report)),
        ("Each finding", report.entries.iter().map(finding::section).collect()),
        ("Spill and frame paths", charts::paths(&summary.tally)),
        ("Cycle cost of each strategy", charts::costs(&summary.tally)),
        ("Inconclusive runs", reasons(report)),
    ];
    let section = |(title, body): &(&str, String)| format!("<h2>{title}</h2>\n{body}\n");
    format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>lanefuzz report</title><style>\n{STYLE}</style>\n<h1>lanefuzz</h1><p>{}, seed {}, {:.0} s{}</p>\n{}\n{}</html>\n",
        markup(&summary.compiler),
        summary.seed,
        summary.seconds,
        if summary.is_finished() { "" } else { ", stopped early" },
        figures(report),
        sections.iter().filter(|(_, body)| !body.is_empty()).map(section).collect::<String>(),
    )
}

fn figures(report: &Report) -> String {
    let (tally, known) = (&report.summary.tally, report.known_count() as u64);
    let figures = [
        (report.entries.len() as u64 - known, "new findings"),
        (known, "known findings"),
        (tally.cases, "programs"),
        (tally.runs, "runs"),
        (tally.inconclusive, "inconclusive"),
    ];
    let figure = |(count, label)| format!("<div><b>{}</b>{label}</div>", grouped(count));
    format!("<div class=\"figures\">{}</div>", figures.map(figure).concat())
}

fn unmet(unmet: &[Unmet]) -> String {
    let row =
        |unmet: &Unmet| format!("<th><code>{}</code><td class=\"text\">{}", markup(&unmet.signature), unmet.state());
    table("unmet", "<th>Signature<th>State", unmet.iter().map(row))
}

fn reasons(report: &Report) -> String {
    let row = |(name, (count, example)): (&String, &(u64, String))| {
        let example = markup(example.lines().next().unwrap_or_default());
        format!("<th>{}<td>{}<td class=\"text\">{example}", markup(name), grouped(*count))
    };
    table("reasons", "<th>Reason<td>Runs<th>Example", report.summary.tally.reasons.iter().map(row))
}

/// Nothing, if there are no rows. `head` and each row are the cells of one `tr`.
fn table(id: &str, head: &str, rows: impl Iterator<Item = String>) -> String {
    match rows.map(|row| format!("<tr>{row}\n")).collect::<String>() {
        rows if rows.is_empty() => rows,
        rows => format!("<div class=\"wide\"><table id=\"{id}\"><thead><tr>{head}<tbody>\n{rows}</table></div>"),
    }
}

/// `1,234,567`.
fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}
