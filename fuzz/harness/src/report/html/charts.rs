//! The campaign as a whole: findings over time, the paths that ran, and what strategies cost.

use super::{grouped, table};
use crate::campaign::{Cost, PathCounts, Tally};
use crate::quote::markup;
use crate::report::{Entry, Report};
use lanefuzz_codegen::Path;

/// The corners of the timeline's plot, in the units of its `viewBox`.
const LEFT: f64 = 30.0;
const RIGHT: f64 = 890.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 150.0;
const TICKS: u32 = 4;

/// The number of causes found, against time. Each step links to its finding.
pub(super) fn timeline(report: &Report) -> String {
    let mut entries: Vec<&Entry> = report.entries.iter().collect();
    entries.sort_by(|a, b| a.found.first_seconds.total_cmp(&b.found.first_seconds));
    let Some(last) = entries.last() else { return String::new() };
    let (count, seconds) = (entries.len(), report.summary.seconds.max(last.found.first_seconds).max(1e-3));
    let x = |time: f64| LEFT + (RIGHT - LEFT) * time / seconds;
    let (mut line, mut marks) = (String::new(), String::new());
    for (found, entry) in (1..).zip(entries) {
        let (x, y) = (x(entry.found.first_seconds), BOTTOM - (BOTTOM - TOP) * f64::from(found) / count as f64);
        let (id, signature) = (entry.finding.folder_name(), markup(&entry.found.signature));
        line += &format!("H{x:.1}V{y:.1}");
        marks += &format!(
            "<a href=\"#{id}\"><circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"4\"><title>{signature}</title></circle></a>"
        );
    }
    for time in (1..=TICKS).map(|tick| seconds * f64::from(tick) / f64::from(TICKS)) {
        let digits = usize::from(seconds < 20.0);
        marks += &format!("<text x=\"{:.1}\" y=\"{}\">{time:.digits$} s</text>", x(time), BOTTOM + 16.0);
    }
    for (label, y) in [(count, TOP), (0, BOTTOM)] {
        marks += &format!("<text x=\"{}\" y=\"{}\">{label}</text>", LEFT - 8.0, y + 4.0);
    }
    format!(
        "<svg id=\"timeline\" viewBox=\"0 0 900 172\" role=\"img\" aria-label=\"{count} findings in {seconds:.0} seconds\">\
         <path d=\"M{LEFT} {TOP}V{BOTTOM}H{RIGHT}\"/><path class=\"line\" d=\"M{LEFT} {BOTTOM}{line}H{RIGHT}\"/>{marks}</svg>"
    )
}

/// A row for each path of the built-in backend, even one that never ran, and a column for each processor.
pub(super) fn paths(tally: &Tally) -> String {
    if tally.paths.is_empty() {
        return String::new();
    }
    let mut processors: Vec<_> = tally.paths.iter().collect();
    processors.sort_by_key(|(name, _)| (name.len(), *name));
    let most = tally.paths.values().flat_map(|paths| paths.values()).map(|counts| counts.executed).max().unwrap_or(0);
    let row = |path: &Path| {
        let cells = processors.iter().map(|(_, paths)| heat(paths.get(path.name()).copied().unwrap_or_default(), most));
        format!("<th title=\"{}\">{path}{}", markup(path.description()), cells.collect::<String>())
    };
    let head: String = processors.iter().map(|(processor, _)| format!("<td>{}", markup(processor))).collect();
    let table = table("paths", &format!("<th>Path{head}"), Path::ALL.iter().map(row));
    format!("<p>How often each was executed. Not every processor has every path.</p>{table}")
}

/// A cell whose colour deepens with the logarithm of its count.
fn heat(PathCounts { emitted, executed, partial }: PathCounts, most: u64) -> String {
    let title =
        format!("emitted {} times, and executed {} times under partial EXEC", grouped(emitted), grouped(partial));
    match executed {
        0 => format!("<td class=\"never\" title=\"{title}\">0"),
        _ => {
            let heat = (executed as f64).ln_1p() / (most as f64).ln_1p();
            format!("<td class=\"heat\" style=\"--heat: {heat:.2}\" title=\"{title}\">{}", grouped(executed))
        }
    }
}

/// A bar for each setting, the dearest first.
pub(super) fn costs(tally: &Tally) -> String {
    let mut costs: Vec<(&String, &Cost)> = tally.costs.iter().collect();
    costs.sort_by(|(_, a), (_, b)| b.ratio().total_cmp(&a.ratio()));
    let Some(longest) = costs.first().map(|(_, cost)| cost.ratio().max(1.0)) else { return String::new() };
    let row = |(setting, cost): &(&String, &Cost)| {
        format!(
            "<th><code>{}</code><td>{}<td>{:.2}×<td class=\"bar\" style=\"--length: {:.3}; --default: {:.3}\">",
            markup(setting),
            grouped(cost.programs),
            cost.ratio(),
            cost.ratio() / longest,
            1.0 / longest,
        )
    };
    let table = table("costs", "<th>Setting<td>Programs<td>Cycles<td>", costs.iter().map(row));
    format!(
        "<p>Simulated cycles with one setting changed, over those of the default strategy on the same sampled programs. \
         The line marks the default.</p>{table}"
    )
}
