//! One page that needs no other file, no script and no network.

mod charts;
mod finding;

use super::Report;
use crate::quote::markup;

const STYLE: &str = include_str!("style.css");

pub(super) fn render(report: &Report) -> String {
    let summary = report.summary;
    let [old, earlier, unmet] = report.set_apart();
    let sections = [
        ("Not fully tested", list("gaps", &report.gaps)),
        ("Findings", finding::index(&report.entries)),
        ("Each finding", report.entries.iter().map(finding::section).collect()),
        (old.0, remarks("old", &old.1)),
        (earlier.0, remarks("earlier", &earlier.1)),
        (unmet.0, remarks("unmet", &unmet.1)),
        ("Warnings", list("warnings", &summary.warnings)),
        ("What this covers", coverage(report)),
        ("Findings over time", charts::timeline(report)),
        ("Spill and frame paths", charts::paths(&summary.tally)),
        ("Cycle cost of each strategy", charts::costs(&summary.tally)),
        ("Inconclusive runs", reasons(report)),
    ];
    let ending = if summary.is_finished() { "" } else { ", stopped early" };
    let about = format!("{}, seed {}, {:.0} s{ending}", markup(&summary.compiler), summary.seed, summary.seconds);
    page(&about, &figures(report), &sections)
}

/// All its parts are markup. A section with no body is left out.
pub(super) fn page(about: &str, figures: &str, sections: &[(&str, String)]) -> String {
    let section = |(title, body): &(&str, String)| format!("<h2>{title}</h2>\n{body}\n");
    format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>lanefuzz report</title><style>\n{STYLE}</style>\n<h1>lanefuzz</h1><p>{about}</p>\n{figures}\n{}</html>\n",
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
    counters(&figures)
}

pub(super) fn counters(counts: &[(u64, &str)]) -> String {
    let counter = |&(count, label): &(u64, &str)| format!("<div><b>{}</b>{label}</div>", grouped(count));
    format!("<div class=\"figures\">{}</div>", counts.iter().map(counter).collect::<String>())
}

/// Nothing, if there are no items.
pub(super) fn list(id: &str, items: &[String]) -> String {
    let items: String = items.iter().map(|item| format!("<li>{}\n", markup(item))).collect();
    if items.is_empty() { items } else { format!("<ul id=\"{id}\">{items}</ul>") }
}

fn remarks(id: &str, causes: &[(&str, String)]) -> String {
    let row = |(signature, remark): &(&str, String)| {
        format!("<th><code>{}</code><td class=\"text\">{}", markup(signature), markup(remark))
    };
    table(id, "<th>Signature<th>", causes.iter().map(row))
}

fn coverage(report: &Report) -> String {
    let item = |(label, text): (&str, String)| format!("<dt>{label}<dd>{}\n", markup(&text));
    let items: String = report.summary.coverage().into_iter().map(item).collect();
    if items.is_empty() { items } else { format!("<dl id=\"coverage\">{items}</dl>") }
}

fn reasons(report: &Report) -> String {
    let row = |(name, (count, example)): (&String, &(u64, String))| {
        let example = markup(example.lines().next().unwrap_or_default());
        format!("<th>{}<td>{}<td class=\"text\">{example}", markup(name), grouped(*count))
    };
    table("reasons", "<th>Reason<td>Runs<th>Example", report.summary.tally.reasons.iter().map(row))
}

/// Nothing, if there are no rows. `head` and each row are the cells of one `tr`.
pub(super) fn table(id: &str, head: &str, rows: impl Iterator<Item = String>) -> String {
    match rows.map(|row| format!("<tr>{row}\n")).collect::<String>() {
        rows if rows.is_empty() => rows,
        rows => format!("<div class=\"wide\"><table id=\"{id}\"><thead><tr>{head}<tbody>\n{rows}</table></div>"),
    }
}

/// `1,234,567`.
pub(super) fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}
