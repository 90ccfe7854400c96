//! `lanefuzz fuzz`: runs a campaign.

use crate::Result;
use crate::options::{CompilerArgs, StageArg, parse_time};
use crate::output::{Status, counted, indented, print_json};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use lanefuzz_harness::{Campaign, Finding, PathCounts, Shard, Summary, Tally};
use lanefuzz_isa::Target;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// The paths that the summary shows, in groups.
const GROUPS: [(&str, &[&str]); 3] = [
    ("SGPR spills and reloads", &["sgpr-to-lane", "sgpr-from-lane", "sgpr-to-memory", "sgpr-from-memory"]),
    ("VGPR spills and reloads", &["mubuf-spill", "mubuf-reload", "flat-spill", "flat-reload", "spill-to-other-file"]),
    ("calls", &["call", "tail-call", "chain-call"]),
];

/// Compiles random programs under many strategies, runs them, and compares each with a reference.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  lanefuzz fuzz --time 10s
  lanefuzz fuzz --llc llc-22 --time 10m --target gfx942,gfx950
  lanefuzz fuzz --llc patched/bin/llc --baseline main/bin/llc --time 5m

Exit status: 1 on any finding, else 3 if nothing was compared, else 0.")]
pub(crate) struct Args {
    /// Stops after this long, such as 90s or 10m [default: 60s, unless --cases is given]
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,
    /// Stops after this many programs, counted over all shards
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// The same seed gives the same programs
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The targets [default: all that the compiler knows]
    #[arg(long = "target", value_name = "T,..", value_delimiter = ',')]
    targets: Vec<Target>,
    /// The stages of the programs; llc gets generic ones as LLVM IR [default: all]
    #[arg(long = "stage", value_name = "STAGE,..", value_delimiter = ',')]
    stages: Vec<StageArg>,
    #[command(flatten)]
    compiler: CompilerArgs,
    /// The number of threads [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
    /// Runs only part I of N
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The folder for the findings and the summary
    #[arg(long, value_name = "DIR", default_value = "reports/campaigns")]
    out: PathBuf,
    /// Keeps findings as they were generated
    #[arg(long)]
    no_reduce: bool,
    /// Prints the summary as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let campaign = campaign(args)?;
    let stop = campaign.stop.clone();
    ctrlc::set_handler(move || stop.store(true, Ordering::Relaxed))?;
    let line =
        ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{spinner} {elapsed_precise} {msg}")?);
    line.enable_steady_tick(Duration::from_millis(200));
    let summary = campaign.run(&|tally: &Tally, findings| {
        line.set_message(format!(
            "{}, {}, {}",
            counted(tally.cases, "program"),
            counted(tally.runs, "run"),
            counted(findings, "finding")
        ));
    });
    line.finish_and_clear();
    let summary = summary?;
    if args.json {
        print_json(&summary)
    } else {
        print(&summary)
    }
    Ok(status(&summary))
}

fn campaign(args: &Args) -> Result<Campaign> {
    let mut campaign = Campaign::new(args.compiler.compiler()?, &args.out);
    (campaign.baseline, campaign.targets, campaign.seed) = (args.compiler.baseline()?, args.targets.clone(), args.seed);
    (campaign.cases, campaign.time) = (args.cases, args.time.or(args.cases.is_none().then_some(DEFAULT_TIME)));
    (campaign.shard, campaign.jobs, campaign.reduce) =
        (args.shard.unwrap_or(campaign.shard), args.jobs.unwrap_or(0).into(), !args.no_reduce);
    if !args.stages.is_empty() {
        campaign.stages = args.stages.iter().map(|&stage| stage.into()).collect();
    }
    Ok(campaign)
}

pub(crate) fn status(summary: &Summary) -> Status {
    match summary.tally.runs - summary.tally.inconclusive {
        _ if !summary.findings.is_empty() => Status::Finding,
        0 => Status::Inconclusive,
        _ => Status::Clean,
    }
}

pub(crate) fn print(summary: &Summary) {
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
    for found in &summary.findings {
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
    match status(summary) {
        Status::Finding => {
            say!("\n{}. `lanefuzz replay FOLDER` reruns one.", counted(summary.findings.len(), "finding"))
        }
        Status::Clean => say!("\nNo findings."),
        _ => say!("\nNothing was compared."),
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
