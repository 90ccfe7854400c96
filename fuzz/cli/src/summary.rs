//! A campaign's summary, for the terminal.

use crate::output::{Status, counted, indented};
use indicatif::HumanCount;
use lanefuzz_harness::{Finding, PathCounts, Summary, Tally};
use std::path::Path;

/// The paths that the summary shows, in groups.
const GROUPS: [(&str, &[&str]); 3] = [
    ("SGPR spills and reloads", &["sgpr-to-lane", "sgpr-from-lane", "sgpr-to-memory", "sgpr-from-memory"]),
    ("VGPR spills and reloads", &["mubuf-spill", "mubuf-reload", "flat-spill", "flat-reload", "spill-to-other-file"]),
    ("calls", &["call", "tail-call", "chain-call"]),
];

pub(crate) fn status(summary: &Summary) -> Status {
    match summary.tally.runs - summary.tally.inconclusive {
        _ if summary.findings.iter().any(|found| !found.is_known) => Status::Finding,
        0 => Status::Inconclusive,
        _ => Status::Clean,
    }
}

pub(crate) fn print(summary: &Summary, out: &Path) {
    let tally = &summary.tally;
    say!("Tested {} for {:.1} s, with seed {}.", summary.compiler, summary.seconds, summary.seed);
    say!(
        "  {}, compiled and simulated in {} ({:.0} a second)",
        counted(tally.cases, "random program"),
        counted(tally.runs, "run"),
        tally.runs as f64 / summary.seconds.max(1e-3)
    );
    say!(
        "  {} agreed with the reference interpreter and passed every check",
        HumanCount(tally.runs - tally.inconclusive - tally.failed)
    );
    say!(
        "  {} inconclusive ({:.2}%)",
        HumanCount(tally.inconclusive),
        100.0 * tally.inconclusive as f64 / tally.runs.max(1) as f64
    );
    for (name, (count, example)) in &tally.reasons {
        say!(
            "    {} {name}, such as: {}",
            HumanCount(*count),
            example.lines().next().unwrap_or_default().chars().take(140).collect::<String>()
        );
    }
    if tally.untraced > 0 {
        say!(
            "  {} of {} looked like a known finding, and were not traced to a cause",
            HumanCount(tally.untraced),
            counted(tally.failed, "failure")
        );
    }
    print_paths(tally);
    for found in summary.findings.iter().filter(|found| !found.is_known) {
        say!(
            "\n{} ({}, first after {:.1} s)\n  {}",
            found.signature,
            counted(found.count, "program"),
            found.first_seconds,
            found.path.display()
        );
        let narrative = Finding::load(&found.path).ok().and_then(|(finding, _)| finding.run.narrative());
        narrative.inspect(|text| say!("{}", indented(text, 2)));
    }
    let known = summary.findings.iter().filter(|found| found.is_known).count();
    let verdict = match status(summary) {
        Status::Finding => {
            format!("{}; `lanefuzz replay FOLDER` reruns one", counted(summary.findings.len() - known, "finding"))
        }
        Status::Clean if known > 0 => format!("No new findings, and {known} known"),
        Status::Clean => "No findings".to_owned(),
        _ => "Nothing was compared".to_owned(),
    };
    say!("\n{verdict}. The report is {}", out.join("index.html").display());
}

fn print_paths(tally: &Tally) {
    let totals = tally.path_totals();
    if totals.is_empty() {
        return;
    }
    say!("\n  {:<26}{:>14}{:>22}", "", "executed", "under partial EXEC");
    for (label, paths) in GROUPS {
        let mut sum = PathCounts::default();
        paths.iter().filter_map(|path| totals.get(path)).for_each(|counts| sum.add(*counts));
        say!("  {label:<26}{:>14}{:>22}", HumanCount(sum.executed).to_string(), HumanCount(sum.partial).to_string());
    }
    let reached = totals.values().filter(|counts| counts.executed > 0).count();
    say!(
        "  {reached} of the backend's {} spill and frame paths ran; campaign.json has each.",
        lanefuzz_codegen::Path::ALL.len()
    );
}
