//! One page that needs no other file, no script and no network.

use super::{Entry, Report, escaped};
use crate::{Finding, WrongValue};
use std::collections::BTreeSet;

const STYLE: &str = include_str!("style.css");

pub(super) fn render(report: &Report) -> String {
    let (summary, tally) = (report.summary, &report.summary.tally);
    let figures = [
        (tally.cases, "programs"),
        (tally.runs, "runs"),
        (tally.inconclusive, "inconclusive"),
        (report.entries.len() as u64, "findings"),
    ];
    format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>lanefuzz report</title><style>\n{STYLE}</style>\n<h1>lanefuzz</h1><p>{}, seed {}, {:.0} s</p>\n\
         <div class=\"figures\">{}</div>\n{}{}{}</html>\n",
        escaped(&summary.compiler),
        summary.seed,
        summary.seconds,
        figures.map(|(count, label)| format!("<div><b>{count}</b>{label}</div>")).concat(),
        timeline(report),
        report.entries.iter().map(finding).collect::<String>(),
        paths(report),
    )
}

/// The number of causes found, against time.
fn timeline(report: &Report) -> String {
    let mut times: Vec<f64> = report.entries.iter().map(|entry| entry.found.first_seconds).collect();
    times.sort_by(f64::total_cmp);
    let (count, seconds) = (times.len(), report.summary.seconds.max(1e-3));
    let step = |(index, time): (usize, &f64)| {
        format!("H{:.1}V{:.1}", 30.0 + 560.0 * time / seconds, 100.0 - 90.0 * (index + 1) as f64 / count as f64)
    };
    if times.is_empty() {
        return String::new();
    }
    format!(
        "<h2>Findings over time</h2><svg viewBox=\"0 0 600 120\" role=\"img\" aria-label=\"{count} findings in {seconds:.0} seconds\">\
         <path class=\"axis\" d=\"M30 10V100H590\"/><path class=\"line\" d=\"M30 100{}H590\"/>\
         <text x=\"24\" y=\"14\">{count}</text><text x=\"24\" y=\"104\">0</text><text x=\"590\" y=\"115\">{seconds:.0} s</text></svg>\n\
         <h2>Findings</h2>\n",
        times.iter().enumerate().map(step).collect::<String>(),
    )
}

fn finding(entry: &Entry) -> String {
    let explanation = entry.finding.run.blame.as_ref().and_then(|blame| blame.explanation.as_ref());
    let at_failure = entry.finding.run.failure().and_then(|failure| Some((failure.exec?, &failure.values)));
    let seen = explanation.map(|explanation| (explanation.exec, &explanation.values)).or(at_failure);
    let diff = Finding::diff_in(&entry.found.path);
    format!(
        "<section><h3>{}</h3><p>Programs: {}{} · {}</p><pre>{}</pre>{}{}<details><summary>Reproducer</summary><pre>{}</pre></details></section>\n",
        escaped(&entry.found.signature),
        entry.found.count,
        if entry.found.is_known { " · known" } else { "" },
        entry.reproducer(),
        escaped(&entry.narrative()),
        seen.map(|(exec, values)| lanes(entry.finding.run.strategy.target.wave.lanes(), exec, values))
            .unwrap_or_default(),
        diff.as_deref().map(assembly_diff).unwrap_or_default(),
        escaped(&entry.source.text),
    )
}

fn lanes(count: u32, exec: u64, values: &[WrongValue]) -> String {
    let cell = |lane: u32| match values.iter().find(|value| value.lane == Some(lane)) {
        Some(value) => format!("<span class=\"wrong\" title=\"{}\">{lane}</span>", escaped(&value.to_string())),
        None => format!("<span class=\"{}\">{lane}</span>", if exec >> lane & 1 != 0 { "on" } else { "off" }),
    };
    format!(
        "<div class=\"lanes\">{}</div><p>EXEC {exec:#x}. Red lanes are wrong, and faint ones are off.</p>",
        (0..count).map(cell).collect::<String>()
    )
}

fn assembly_diff(diff: &str) -> String {
    let line = |line: &str| match line.chars().next() {
        Some('+') => format!("<ins>{}</ins>\n", escaped(line)),
        Some('-') => format!("<del>{}</del>\n", escaped(line)),
        _ => escaped(line) + "\n",
    };
    format!(
        "<details><summary>Assembly, against the nearest strategy that passes</summary><pre>{}</pre></details>",
        diff.lines().map(line).collect::<String>()
    )
}

fn paths(report: &Report) -> String {
    let processors = &report.summary.tally.paths;
    let names: BTreeSet<&String> = processors.values().flat_map(|paths| paths.keys()).collect();
    let row = |name: &&String| {
        let executed = processors.values().map(|paths| paths.get(*name).map_or(0, |counts| counts.executed));
        let cells = executed
            .map(|count| if count == 0 { "<td class=\"off\">0</td>".to_owned() } else { format!("<td>{count}</td>") });
        format!("<tr><th>{}</th>{}</tr>\n", escaped(name), cells.collect::<String>())
    };
    if names.is_empty() {
        return String::new();
    }
    let heads: String = processors.keys().map(|processor| format!("<td>{}</td>", escaped(processor))).collect();
    format!(
        "<h2>Executions of each spill and frame path</h2><div class=\"wide\"><table><tr><th></th>{heads}</tr>\n{}</table></div>\n",
        names.iter().map(row).collect::<String>()
    )
}
