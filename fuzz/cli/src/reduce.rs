//! `lanefuzz reduce`, and `lanefuzz interesting`, its test as a command for other reducers.

use crate::Result;
use crate::options::CheckArgs;
use crate::output::{self, Status, counted, indented};
use indicatif::{ProgressBar, ProgressStyle};
use lanefuzz_harness::{self as harness, Compiler, Finding, Reducer, Source};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Shrinks a failing file or a saved finding, while it fails for the same cause.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  lanefuzz reduce big.mir --llc llc-22 -o small.mir -- -start-before=greedy
  lanefuzz reduce reports/campaigns/findings/miscompile_greedy-vgpr_vgpr_copy -o small.mir

The best so far is always in OUT, so Ctrl-C loses nothing.
Exit status: 0 when OUT is written, 2 if the input does not fail.")]
pub(crate) struct Args {
    /// A .mir, .ll or .bc file, or a finding's folder
    file: PathBuf,
    /// The file for the reduced program
    #[arg(short, value_name = "OUT")]
    output: PathBuf,
    /// Also saves the result as a finding, in this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    check: CheckArgs,
}

/// Exits 0 if FILE fails for the same cause as a saved finding, and 1 if not: a test for llvm-reduce, cvise and shrinkray.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  llvm-reduce --test=$(which lanefuzz) --test-arg=interesting --test-arg=FINDING FINDING/repro.ll")]
pub(crate) struct InterestingArgs {
    /// A finding's folder
    finding: PathBuf,
    /// A candidate
    file: PathBuf,
}

pub(crate) fn interesting(args: &InterestingArgs) -> Result<ExitCode> {
    let (finding, _) = Finding::load(&args.finding)?;
    let compiler = finding.compiler()?;
    let run = Source::read(&args.file, compiler.llc()).and_then(|source| finding.replay(&source, compiler));
    Ok(ExitCode::from(u8::from(!run.is_ok_and(|run| run.names().contains(&finding.signature)))))
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    if args.output.canonicalize().is_ok_and(|output| args.file.canonicalize().is_ok_and(|input| input == output)) {
        return Err(format!("{}: this is the input; choose another OUT", args.output.display()).into());
    }
    let (compiler, finding, source) = starting_point(args)?;
    let (stop, line) = (Arc::new(AtomicBool::new(false)), ProgressBar::new_spinner());
    let handler = stop.clone();
    ctrlc::set_handler(move || handler.store(true, Ordering::Relaxed))?;
    line.set_style(ProgressStyle::with_template("{spinner} {elapsed_precise} {msg}")?);
    let on_progress = |finding: &Finding, source: &Source| {
        line.set_message(counted(source.text.lines().count(), "line"));
        finding.write_reproducer(&args.output, source)
    };
    on_progress(&finding, &source)?;
    let should_stop = || stop.load(Ordering::Relaxed);
    let mut reducer = Reducer::new(&compiler);
    (reducer.on_progress, reducer.should_stop, reducer.lanefuzz) =
        (&on_progress, &should_stop, std::env::current_exe().ok());
    let reduced = reducer.reduce(finding, &source);
    line.finish_and_clear();
    let (finding, reduced) = reduced?;
    on_progress(&finding, &reduced)?;
    args.save.iter().try_for_each(|folder| finding.save(folder, &reduced, Some(&source), &compiler))?;
    let [before, after] = [&source, &reduced].map(|source| output::counted(source.text.lines().count(), "line"));
    say!("{}: {} under {}, from {before} to {after}", args.output.display(), finding.signature, finding.run.strategy);
    say!("{}", indented(&finding.run.narrative().unwrap_or_default(), 2));
    Ok(Status::Clean)
}

fn starting_point(args: &Args) -> Result<(Compiler, Finding, Source)> {
    let options = args.check.options()?;
    if args.file.is_dir() {
        let (finding, source) = Finding::load(&args.file)?;
        let compiler = if options.compiler.llc().is_some() { options.compiler } else { finding.compiler()? };
        return Ok((compiler, finding, source));
    }
    let source = Source::read(&args.file, options.compiler.llc())?;
    let reports = harness::check(&source, &options)?;
    let found = reports.iter().find_map(|report| {
        Finding::new(&options.compiler, &source, &report.name, &options.inputs, report.finding()?.clone())
    });
    Ok((options.compiler, found.ok_or_else(|| does_not_fail(&args.file))?, source))
}

fn does_not_fail(path: &Path) -> String {
    format!("{}: `check` finds nothing wrong with these options, so there is nothing to reduce", path.display())
}
