//! A campaign's summary, for the terminal.

use crate::output::{Status, counted, indented};
use indicatif::HumanCount;
use lanefuzz_harness::{Finding, Found, KnownCause, PathCounts, ProofCounts, Summary, Tally};
use std::path::Path;

const EXAMPLE_WIDTH: usize = 140;
/// The paths that the summary shows, in groups.
const GROUPS: [(&str, &[&str]); 3] = [
    ("SGPR spills and reloads", &["sgpr-to-lane", "sgpr-from-lane", "sgpr-to-memory", "sgpr-from-memory"]),
    ("VGPR spills and reloads", &["mubuf-spill", "mubuf-reload", "flat-spill", "flat-reload", "spill-to-other-file"]),
    ("calls", &["call", "tail-call", "chain-call"]),
];

pub(crate) fn status(summary: &Summary) -> Status {
    if summary.has_new_finding() {
        Status::Finding
    } else if summary.gaps().is_empty() {
        Status::Clean
    } else {
        Status::Inconclusive
    }
}

pub(crate) fn print(summary: &Summary, out: &Path) {
    say!("Tested {} for {:.1} s, with seed {}.", summary.compiler, summary.seconds, summary.seed);
    print_counts(&summary.tally, summary.seconds);
    print_paths(&summary.tally);
    say!("");
    summary.coverage().iter().for_each(|(label, text)| say!("  {label}: {text}"));

    let old = |found: &Found| found.old_because.clone().unwrap_or_default();
    print_list(
        "Old causes, which the baseline has too",
        summary.old_causes.iter().map(|found| format!("{}: {}", found.signature, old(found))),
    );
    print_list("Earlier findings in this folder", summary.earlier.iter().map(|found| found.path.display().to_string()));
    let met = KnownCause::all()
        .iter()
        .filter(|cause| summary.findings.iter().any(|found| found.known_as.as_ref() == Some(&cause.name)));
    print_list(
        "Known faults of LLVM",
        met.map(|cause| format!("{}: {cause}", cause.name)).collect::<Vec<_>>().into_iter(),
    );
    let mut new: Vec<&Found> = summary.findings.iter().filter(|found| !found.is_known).collect();
    new.sort_by_key(|found| found.priority());
    new.into_iter().for_each(|found| print_finding(found, summary));
    print_list("Not fully tested", summary.gaps().into_iter());

    say!("\n{}. The report is {}", verdict(summary), out.join("index.html").display());
    if !summary.is_finished() {
        say!("The campaign was stopped early. The same `lanefuzz fuzz` command resumes it.");
    }
}

fn print_list(title: &str, items: impl ExactSizeIterator<Item = String>) {
    if items.len() > 0 {
        say!("\n{title}:");
        items.for_each(|item| say!("  {item}"));
    }
}

fn print_counts(tally: &Tally, seconds: f64) {
    let (programs, runs) = (counted(tally.cases, "random program"), counted(tally.runs, "run"));
    say!("  {programs}, compiled and simulated in {runs} ({:.0} a second)", tally.runs as f64 / seconds.max(1e-3));
    let agreed = HumanCount(tally.runs.saturating_sub(tally.inconclusive + tally.failed));
    say!("  {agreed} agreed with the reference interpreter and passed every check");
    let share = 100.0 * tally.inconclusive as f64 / tally.runs.max(1) as f64;
    say!("  {} inconclusive ({share:.2}%)", HumanCount(tally.inconclusive));
    for (name, (count, example)) in &tally.reasons {
        say!("    {} {name}, such as: {}", HumanCount(*count), shortened(example));
    }
    for (what, (count, example)) in &tally.weaker_references {
        say!("  in {}, {what}, such as: {}", counted(*count, "run"), shortened(example));
    }
    print_proofs(&tally.proofs);
    if tally.untraced > 0 {
        let (untraced, failed) = (HumanCount(tally.untraced), counted(tally.failed, "failure"));
        say!("  {untraced} of {failed} looked like others, and were not traced to a cause");
    }
    if tally.mutants > 0 {
        say!("  {} came from the working corpus", counted(tally.mutants, "program"));
    }
}

fn print_proofs(proofs: &ProofCounts) {
    if proofs.tried() == 0 {
        return;
    }
    say!(
        "  of {} that passed and went to the prover, {} proved",
        counted(proofs.tried(), "program"),
        HumanCount(proofs.proved)
    );
    if proofs.confirmed > 0 {
        say!("    {} failed after all, on an input that a lead led to", HumanCount(proofs.confirmed));
    }
    for (name, (count, example)) in &proofs.unproved {
        say!("    {} {name}, such as: {}", HumanCount(*count), shortened(example));
    }
}

fn shortened(example: &str) -> String {
    example.lines().next().unwrap_or_default().chars().take(EXAMPLE_WIDTH).collect()
}

fn print_finding(found: &Found, summary: &Summary) {
    let programs = counted(found.count, "program");
    say!("\n{} ({programs}, first after {:.1} s)\n  {}", found.signature, found.first_seconds, found.path.display());
    summary.confidence(found).into_iter().chain(found.caveat()).for_each(|remark| say!("  {remark}"));
    let narrative = Finding::load(&found.path).ok().and_then(|(finding, _)| finding.run.narrative());
    narrative.inspect(|text| say!("{}", indented(text, 2)));
}

fn verdict(summary: &Summary) -> String {
    let (known, new) = (summary.known_causes(), summary.findings.iter().filter(|found| !found.is_known).count());
    match status(summary) {
        Status::Finding if known > 0 => format!("{known} known, {new} new; `lanefuzz replay FOLDER` reruns one"),
        Status::Finding => format!("{}; `lanefuzz replay FOLDER` reruns one", counted(new, "finding")),
        Status::Clean if known > 0 => format!("No new findings, and {known} known"),
        Status::Clean if !summary.old_causes.is_empty() => "No new findings".to_owned(),
        Status::Clean => "No findings".to_owned(),
        _ if summary.tally.runs <= summary.tally.inconclusive => "Nothing was compared".to_owned(),
        _ => "Inconclusive".to_owned(),
    }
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
