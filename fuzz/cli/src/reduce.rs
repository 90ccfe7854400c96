//! `lanefuzz reduce`, and `lanefuzz interesting`, its test as a command for other reducers.

use crate::Result;
use crate::output::{self, Status, counted, indented};
use crate::progress::Progress;
use lanefuzz_harness::{self as harness, CheckArgs, Compiler, Finding, Language, Llc, Reducer, Source, Trust};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How long after a signal it may take to save the result. The best so far is in OUT in any case.
const GRACE: Duration = Duration::from_millis(800);

/// Shrinks a failing file or a saved finding, while it fails for the same cause.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  lanefuzz reduce big.mir --llc llc-22 -o small.mir -- -start-before=greedy
  lanefuzz reduce reports/campaigns/findings/miscompile_greedy-vgpr_lanes_spill -o small.mir

The best so far is always in OUT, so Ctrl-C loses nothing.
Exit status: 0 when OUT is written, 2 if the input does not fail.")]
pub(crate) struct Args {
    /// A .mir, .ll or .bc file, - for standard input, or a finding's folder
    file: PathBuf,
    /// The file for the reduced program, or - for standard output
    #[arg(short, value_name = "OUT")]
    output: PathBuf,
    /// Also saves the result as a finding, in this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// For LLVM IR, goes on with llvm-reduce, which is slow and may find a little more
    #[arg(long)]
    llvm_reduce: bool,
    /// For MIR, first searches this long for LLVM IR that fails for the same cause with no flag, and reduces that instead
    #[arg(long, value_name = "TIME", value_parser = harness::parse_time)]
    lift: Option<Duration>,
    /// Lets a finding run a program that came with it or a stored command, and keep flags that write files or load code
    #[arg(long)]
    trust: bool,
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
    /// As for `reduce`
    #[arg(long)]
    trust: bool,
}

fn trust(is_full: bool, folder: &Path) -> Trust {
    if is_full { Trust::FULL } else { Trust::limited(folder, folder) }
}

/// The finding in `folder`, if all that it names may be run.
fn admitted(folder: &Path, trust: &Trust, has_own_llc: bool) -> Result<(Finding, Source)> {
    let (mut finding, source) = Finding::load(folder)?;
    let note = finding.admit(trust, has_own_llc).map_err(|error| format!("{}: {error}", folder.display()))?;
    note.inspect(|note| warn!("note: {}: {note}", folder.display()));
    Ok((finding, source))
}

pub(crate) fn interesting(args: &InterestingArgs) -> Result<ExitCode> {
    let (finding, _) = admitted(&args.finding, &trust(args.trust, &args.finding), args.llc.is_some())?;
    let compiler = finding.compiler_with(args.llc.as_ref().map(Llc::open).transpose()?.as_ref())?;
    let file = args.file.clone().unwrap_or_else(|| Path::new("repro").with_extension(finding.language.extension()));
    let is_shown = compiler.read(&file).and_then(|source| finding.is_shown_by(&source, &compiler));
    Ok(ExitCode::from(u8::from(!is_shown.inspect_err(|error| warn!("{error}")).unwrap_or(false))))
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    if args.output.canonicalize().is_ok_and(|output| args.file.canonicalize().is_ok_and(|input| input == output)) {
        return Err(format!("{}: this is the input; choose another OUT", args.output.display()).into());
    }
    let progress = Progress::new();
    progress.set(format!("checking {}", args.file.display()));
    let (compiler, mut finding, mut source) = starting_point(args)?;

    let is_piped = args.output == Path::new("-");
    let stop = stop_on_signal()?;
    if let Some(time) = args.lift
        && source.language == Language::Mir
    {
        progress.set("searching for LLVM IR".to_owned());
        match finding.lift(&compiler, time, &stop)? {
            Some(lifted) => (finding, source) = lifted,
            None => progress.suspend(|| warn!("note: no LLVM IR was found that fails for this cause")),
        }
    }
    let should_stop = || stop.load(Ordering::Relaxed);
    let on_progress = |finding: &Finding, source: &Source| {
        progress.set(format!("down to {}", size(source)));
        if is_piped { Ok(()) } else { finding.write_reproducer(&args.output, source) }
    };
    let mut reducer = Reducer::new(&compiler);
    reducer.on_progress = &on_progress;
    reducer.should_stop = &should_stop;
    reducer.lanefuzz = args.llvm_reduce.then(std::env::current_exe).transpose()?;
    let (mut finding, reduced) = reducer.reduce(finding, &source)?;
    on_progress(&finding, &reduced)?;
    drop(progress);

    if is_piped {
        output::write(&args.output, finding.reproducer(&reduced).as_bytes())?;
    }
    if let Some(folder) = &args.save {
        // A finding that is reduced a second time keeps the program that it began with.
        let first = args.file.join("original").with_extension(source.language.extension());
        let original =
            if first.is_file() && !first.is_symlink() { Source::read(&first, None)? } else { source.clone() };
        if !should_stop() {
            finding.try_releases(&reduced);
        }
        finding.save(folder, &reduced, Some(&original), &compiler)?;
    }
    let account = account(&args.output, &finding, [&source, &reduced]);
    if is_piped {
        warn!("{account}");
    } else {
        say!("{account}");
    }
    Ok(Status::Clean)
}

/// The flag that a signal sets. It also ends the compilers that are running, which may else take their whole time limit.
fn stop_on_signal() -> Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    let flag = stop.clone();
    ctrlc::set_handler(move || {
        flag.store(true, Ordering::Relaxed);
        harness::interrupt_compilers();
        std::thread::sleep(GRACE);
        warn!("stopped in the middle of a step; OUT has the best so far");
        std::process::exit(3);
    })?;
    Ok(stop)
}

fn account(output: &Path, finding: &Finding, programs: [&Source; 2]) -> String {
    let [before, after] = programs.map(size);
    let mut text = format!(
        "{}: {} under {}, from {before} to {after}\n",
        output.display(),
        finding.signature,
        finding.run.strategy
    );
    if finding.kind.is_wrong_code() && finding.inputs.launch.is_none() {
        text += &format!("  on {}\n", finding.inputs);
    }
    text + &indented(&finding.run.narrative().unwrap_or_default(), 2)
}

fn size(source: &Source) -> String {
    counted(source.instructions(), "instruction")
}

fn starting_point(args: &Args) -> Result<(Compiler, Finding, Source)> {
    if args.file.is_dir() {
        let trust = trust(args.trust, &args.file);
        let chosen = args.check.compiler();
        if chosen.has_command() {
            let (mut finding, source) = Finding::load(&args.file)?;
            finding.disarm(&trust).inspect(|note| warn!("note: {}: {note}", args.file.display()));
            return Ok((chosen.compiler()?, finding, source));
        }
        let llc = chosen.llc()?;
        let (finding, source) = admitted(&args.file, &trust, llc.is_some())?;
        return Ok((finding.compiler_with(llc.as_ref())?, finding, source));
    }
    let options = args.check.options()?;
    let source = options.compiler.read(&args.file)?;
    let report = harness::check_file(&source, &options)?;
    report.notes.iter().for_each(|note| warn!("note: {note}"));
    let found = report.functions.iter().find_map(|report| {
        Finding::new(&options.compiler, &source, &report.name, &options.inputs, report.finding()?.clone())
    });
    Ok((options.compiler, found.ok_or_else(|| does_not_fail(&args.file))?, source))
}

fn does_not_fail(path: &Path) -> String {
    format!("{}: `check` finds nothing wrong with these options, so there is nothing to reduce", path.display())
}
