//! The findings: a table of them all, and a section for each.

use super::{grouped, table};
use crate::finding::Finding;
use crate::quote::markup;
use crate::report::Entry;
use crate::stored;
use crate::verdict::WrongValue;

/// A longer diff starts folded.
const OPEN_DIFF_LINES: usize = 40;

pub(super) fn index(entries: &[Entry]) -> String {
    let row = |entry: &Entry| {
        format!(
            "<th><a href=\"#{}\"><code>{}</code></a>{}<td class=\"text\">{}<td>{}<td>{:.1} s",
            entry.finding.folder_name(),
            markup(&entry.found.signature),
            badge(entry),
            entry.finding.run.strategy.target,
            grouped(entry.found.count),
            entry.found.first_seconds,
        )
    };
    table("findings", "<th>Signature<th>Target<td>Programs<td>First after", entries.iter().map(row))
}

fn badge(entry: &Entry) -> String {
    let novelty = if entry.found.is_known {
        "<span class=\"badge\">known</span>"
    } else {
        "<span class=\"badge new\">new</span>"
    };
    let size = if entry.finding.has_original(&entry.found.path) { "reduced" } else { "not reduced" };
    format!(" {novelty} <span class=\"badge\">{size}</span>")
}

/// The files of its folder, apart from links and hidden ones.
fn files(entry: &Entry) -> String {
    let paths = stored::list(&entry.found.path).unwrap_or_default();
    let names = paths.iter().filter(|path| !path.is_symlink()).filter_map(|path| path.file_name()?.to_str());
    // A name with other characters would need escaping in two ways, and is none of ours.
    let is_plain =
        |name: &&str| !name.starts_with('.') && name.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c));
    let link = |name| format!("<a href=\"{}/{name}\">{name}</a>", entry.folder());
    format!("<p class=\"files\">{}</p>", names.filter(is_plain).map(link).collect::<Vec<_>>().join(" "))
}

fn legend(entry: &Entry) -> String {
    let mut values = entry.finding.wrong_values().into_iter().flat_map(|(_, values)| values);
    let is_needed = entry.narrative().contains("??") || values.any(|value| value.to_string().contains('?'));
    let text = "<p class=\"legend\">A <code>?</code> is a digit with an undefined bit: nothing wrote it, or it was destroyed. \
                The reference's are not compared, and the code's are wrong where the reference has a value.</p>";
    if is_needed { text.to_owned() } else { String::new() }
}

pub(super) fn section(entry: &Entry) -> String {
    let parts = [
        format!("<h3>{}{}</h3>", markup(&entry.found.signature), badge(entry)),
        files(entry),
        format!("<pre>{}</pre>", markup(&entry.narrative())),
        legend(entry),
        lanes(&entry.finding).unwrap_or_default(),
        Finding::diff_in(&entry.found.path).map(|diff| assembly_diff(&diff)).unwrap_or_default(),
        folded("Reproducer", false, &format!("<pre>{}</pre>", markup(&entry.source.text))),
        format!("<p>Rerun it with <code>lanefuzz replay {}</code></p>", entry.folder()),
    ];
    format!("<section id=\"{}\">{}</section>\n", entry.finding.folder_name(), parts.join("\n"))
}

fn folded(title: &str, is_open: bool, body: &str) -> String {
    format!("<details{}><summary>{title}</summary>{body}</details>", if is_open { " open" } else { "" })
}

/// A cell for each lane, under its bit of EXEC, and the values of those that are wrong.
fn lanes(finding: &Finding) -> Option<String> {
    let (exec, values) = finding.wrong_values()?;
    // A scalar register and a word of memory have no lanes.
    let grid = exec.filter(|_| values.iter().any(|value| value.lane.is_some())).map(|exec| {
        let cells: String = (0..finding.run.strategy.target.wave.lanes()).map(|lane| cell(lane, exec, values)).collect();
        format!(
            "<figure><div class=\"lanes\">{cells}</div><figcaption>Each lane under its bit of EXEC, <code>{exec:#x}</code>: \
             <i class=\"on\">on</i> <i class=\"off\">off</i> <i class=\"wrong\">wrong</i></figcaption></figure>"
        )
    });
    let rows = values.iter().map(|value| {
        let lane = value.lane.map(|lane| format!("lane {lane}"));
        let place = lane.or(value.address.map(|address| format!("{address:#x}"))).unwrap_or("the wave".to_owned());
        format!("<th>{place}<td><code>{}</code><td><code>{}</code>", markup(&value.expected), markup(&value.actual))
    });
    let values = Some(table(&format!("{}-values", finding.folder_name()), "<th>Where<td>Expected<td>Actual", rows));
    let values =
        values.filter(|table| !table.is_empty()).map(|table| folded("Expected and actual values", false, &table));
    Some(grid.into_iter().chain(values).collect())
}

fn cell(lane: u32, exec: u64, values: &[WrongValue]) -> String {
    let bit = exec >> lane & 1;
    let (class, title) = match values.iter().find(|value| value.lane == Some(lane)) {
        Some(value) => ("wrong", format!(" title=\"{}\"", markup(&value.to_string()))),
        None => (if bit == 1 { "on" } else { "off" }, String::new()),
    };
    format!("<span class=\"{class}\"{title}><small>{bit}</small>{lane}</span>")
}

fn assembly_diff(diff: &str) -> String {
    let line = |line: &str| match line.chars().next() {
        Some('+') => format!("<ins>{}</ins>\n", markup(line)),
        Some('-') => format!("<del>{}</del>\n", markup(line)),
        _ => markup(line) + "\n",
    };
    let body = format!("<pre>{}</pre>", diff.lines().map(line).collect::<String>());
    folded("Assembly, against the nearest strategy that passes", diff.lines().count() <= OPEN_DIFF_LINES, &body)
}
