//! `lanefuzz reduce`, and `lanefuzz interesting`, its test as a command for other reducers.

use crate::Result;
use crate::output::{Status, counted, indented};
use indicatif::{ProgressBar, ProgressStyle};
use lanefuzz_harness::{self as harness, CheckArgs, Compiler, Finding, Llc, Reducer, Source};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const TICK: Duration = Duration::from_millis(200);

/// Shrinks a failing file or a saved finding, while it fails for the same cause.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  lanefuzz reduce big.mir --llc llc-22 -o small.mir -- -start-before=greedy
  lanefuzz reduce reports/campaigns/findings/miscompile_greedy-vgpr_lanes_spill -o small.mir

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
Examples:
  llvm-reduce --test=$(which lanefuzz) --test-arg=interesting --test-arg=FINDING FINDING/repro.ll
  shrinkray \"lanefuzz interesting $PWD/FINDING\" repro.mir
  cvise --not-c --commands \"lanefuzz interesting $PWD/FINDING\" repro.mir

Exit status: 2 if the finding or its compiler cannot be opened. A FILE that cannot be parsed is just not interesting.")]
pub(crate) struct InterestingArgs {
    /// A finding's folder
    finding: PathBuf,
    /// A candidate [default: repro.mir or repro.ll in the current folder]
    file: Option<PathBuf>,
    /// The llc to run, in place of the one that the finding names
    #[arg(long, value_name = "PATH")]
    llc: Option<PathBuf>,
}

pub(crate) fn interesting(args: &InterestingArgs) -> Result<ExitCode> {
    let (finding, _) = Finding::load(&args.finding)?;
    let compiler = finding.compiler_with(args.llc.as_ref().map(Llc::open).transpose()?.as_ref())?;
    let file = args.file.clone().unwrap_or_else(|| Path::new("repro").with_extension(finding.language.extension()));
    let is_shown = compiler.read(&file).and_then(|source| finding.is_shown_by(&source, &compiler));
    Ok(ExitCode::from(u8::from(!is_shown.inspect_err(|error| eprintln!("{error}")).unwrap_or(false))))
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
    line.enable_steady_tick(TICK);
    let on_progress = |finding: &Finding, source: &Source| {
        line.set_message(format!("down to {}", size(source)));
        finding.write_reproducer(&args.output, source)
    };
    let should_stop = || stop.load(Ordering::Relaxed);
    let mut reducer = Reducer::new(&compiler);
    (reducer.on_progress, reducer.should_stop, reducer.lanefuzz) =
        (&on_progress, &should_stop, std::env::current_exe().ok());
    let reduced = reducer.reduce(finding, &source);
    line.finish_and_clear();
    let (finding, reduced) = reduced?;
    on_progress(&finding, &reduced)?;
    args.save.iter().try_for_each(|folder| finding.save(folder, &reduced, Some(&source), &compiler))?;
    let [before, after] = [&source, &reduced].map(size);
    say!("{}: {} under {}, from {before} to {after}", args.output.display(), finding.signature, finding.run.strategy);
    if finding.kind.is_wrong_code() && finding.inputs.launch.is_none() {
        say!("  on {}", finding.inputs);
    }
    say!("{}", indented(&finding.run.narrative().unwrap_or_default(), 2));
    Ok(Status::Clean)
}

fn size(source: &Source) -> String {
    counted(source.instructions(), "instruction")
}

fn starting_point(args: &Args) -> Result<(Compiler, Finding, Source)> {
    if args.file.is_dir() {
        let (finding, source) = Finding::load(&args.file)?;
        let chosen = args.check.compiler();
        let compiler =
            if chosen.has_command() { chosen.compiler()? } else { finding.compiler_with(chosen.llc()?.as_ref())? };
        return Ok((compiler, finding, source));
    }
    let options = args.check.options()?;
    let source = options.compiler.read(&args.file)?;
    let reports = harness::check(&source, &options)?;
    let found = reports.iter().find_map(|report| {
        Finding::new(&options.compiler, &source, &report.name, &options.inputs, report.finding()?.clone())
    });
    Ok((options.compiler, found.ok_or_else(|| does_not_fail(&args.file))?, source))
}

fn does_not_fail(path: &Path) -> String {
    format!("{}: `check` finds nothing wrong with these options, so there is nothing to reduce", path.display())
}
