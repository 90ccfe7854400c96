//! `lanefuzz audit`: checks shipped binaries.

use crate::Result;
use crate::output::{Status, counted, indented, print_json};
use crate::progress::Progress;
use lanefuzz_harness::{self as harness, Audit, AuditOptions, KernelRow, KnownFindings};
use lanefuzz_isa::Target;
use std::path::PathBuf;

/// Checks every path of every kernel in objects and libraries, with no source and no launch.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  lanefuzz audit librocrand.so --target gfx90a,gfx1030
  lanefuzz audit ~/.triton/cache --strict
  lanefuzz audit libkernels.so --kernel gemm --list
  lanefuzz audit build/ --known known.txt --out audit

Exit status: 1 on any new finding, else 3 if some code was not understood, else 0.")]
pub(crate) struct Args {
    /// Objects, assembly, bundles, libraries, archives, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only the code for these targets [default: all]
    #[arg(long = "target", value_name = "T,..", value_delimiter = ',')]
    targets: Vec<Target>,
    /// Only this kernel or function, or the instances of this template
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Counts a suspect as a finding
    #[arg(long)]
    strict: bool,
    /// Prints a table of the kernels too: registers, spills, scratch and occupancy
    #[arg(long)]
    list: bool,
    /// What does not count: a file with a signature on each line
    #[arg(long, value_name = "FILE")]
    known: Option<PathBuf>,
    /// Writes index.html, audit.sarif and audit.json into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Prints the result as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let known = args.known.as_deref().map(KnownFindings::read).transpose()?.unwrap_or_default();
    let mut options = AuditOptions::default();
    options.targets.clone_from(&args.targets);
    options.kernel.clone_from(&args.kernel);
    options.lists = args.list;

    let progress = Progress::new();
    let mut audit = harness::audit(&args.paths, &options, &|audit| progress.set(format!("audited {}", extent(audit))));
    drop(progress);
    known.mark_audit(&mut audit);

    audit.errors.iter().for_each(|error| warn!("error: {error}"));
    let status = status(&audit, args.strict);
    if args.json {
        let mut json = serde_json::to_value(&audit)?;
        json["status"] = serde_json::to_value(status)?;
        print_json(&json);
    } else {
        print(&audit);
    }
    if let Some(out) = &args.out {
        harness::write_audit_reports(&audit, out)?;
    }
    Ok(status)
}

fn status(audit: &Audit, is_strict: bool) -> Status {
    if !audit.errors.is_empty() {
        Status::BadInput
    } else if audit.fails(is_strict) {
        Status::Finding
    } else if audit.doubts().is_empty() {
        Status::Clean
    } else {
        Status::Inconclusive
    }
}

fn extent(audit: &Audit) -> String {
    format!("{} in {}", counted(audit.functions, "function"), counted(audit.objects, "object"))
}

fn print(audit: &Audit) {
    print_kernels(&audit.kernels);
    for cause in &audit.causes {
        match (cause.is_known, cause.is_finding) {
            (true, _) => say!("known: {} ({})", cause.signature, counted(cause.count, "function")),
            (false, true) => say!("FINDING {}\n{}", cause.signature, indented(&cause.narrative(), 2)),
            (false, false) => say!("suspect {}\n{}", cause.signature, indented(&cause.narrative(), 2)),
        }
    }
    if audit.objects == 0 && audit.skipped.is_empty() {
        return;
    }
    audit.doubts().iter().for_each(|doubt| say!("inconclusive: {doubt}"));

    let count_new =
        |is_finding| audit.causes.iter().filter(|cause| !cause.is_known && cause.is_finding == is_finding).count();
    let verdict = format!("{}, {}", counted(count_new(true), "finding"), counted(count_new(false), "suspect"));
    say!("{}, with {}: {verdict}", extent(audit), counted(audit.instructions, "instruction"));
    let processors: Vec<String> = audit.processors.iter().map(|(name, count)| format!("{name} ({count})")).collect();
    if !processors.is_empty() {
        say!("  for {}", processors.join(", "));
    }
}

/// The name comes last, since that of a template may fill several lines.
fn print_kernels(kernels: &[KernelRow]) {
    const HEADS: [&str; 10] =
        ["SGPRs", "VGPRs", "AGPRs", "to lanes", "to scratch", "to AGPRs", "reloads", "in loops", "scratch", "waves"];
    if kernels.is_empty() {
        return;
    }
    say!("{:11}  {}  name", "target", HEADS.join("  "));
    for kernel in kernels {
        let cells = kernel.figures().into_iter().zip(HEADS).map(|(figure, head)| format!("{figure:>0$}", head.len()));
        say!("{:11}  {}  {}", kernel.target, cells.collect::<Vec<_>>().join("  "), kernel.name);
    }
}
