//! `lanefuzz run`: simulates one kernel.

mod observer;
mod report;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, thread};

use lanefuzz_harness::{
    self as harness, ArgumentSpec, Assembler, KernelFile, Launch, LaunchFile, SourceArgs, parse_shape,
};
use lanefuzz_isa::object::KernelMetadata;
use lanefuzz_isa::{Reg, Target};
use lanefuzz_machine::{Arguments, Checks, Kernel, Machine, Options, Outcome};
use lanefuzz_wave::{Dispatch, Memory};

use observer::{Abi, Observer, TraceFilter};
use report::Report;

/// The most bytes in all buffers together.
const MAX_BUFFER_BYTES: u64 = 1 << 30;
/// The most threads. Each has a copy of the buffers.
const MAX_JOBS: usize = 256;

/// Simulates a kernel, with checks for undefined values, the calling convention, scratch, waits and hazards.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  lanefuzz run saxpy.o --grid 1024 --block 256 --arg f32:2.5 --arg file:x.bin --arg file:y.bin --dump 2=y.out
  lanefuzz run spill.s --target gfx1100 --grid 32 --block 32 --arg zeros:128 --trace --lane 5
  lanefuzz run libkernels.so --target gfx942 --launch launch.toml

Exit status: 0 clean, 1 a check failed or an output is not as expected, 2 bad usage or input, 3 unsupported instruction or a limit reached.")]
pub(crate) struct Args {
    /// A code object, bundle or library; a kernel's folder in Triton's cache; assembly (.s); or HIP, OpenCL or C source
    file: PathBuf,
    /// Work-items in all: X, X,Y or X,Y,Z
    #[arg(long, value_name = "N", value_parser = parse_shape, required_unless_present = "launch")]
    grid: Option<[u32; 3]>,
    /// Work-items in a workgroup: X, X,Y or X,Y,Z [default: what the compiler requires]
    #[arg(long, value_name = "N", value_parser = parse_shape)]
    block: Option<[u32; 3]>,
    /// A file that describes the launch; `lanefuzz launch` writes one to start from
    #[arg(long, value_name = "FILE", conflicts_with_all = ["grid", "block", "arguments"])]
    launch: Option<PathBuf>,
    /// The kernel, if the file has several
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// The next argument: file:PATH, zeros:BYTES, lds:BYTES, hex:DIGITS, or a number such as u32:7, i64:-1, f32:0.5
    #[arg(long = "arg", value_name = "SPEC")]
    arguments: Vec<ArgumentSpec>,
    /// Writes buffer argument I, counting from 0, or the launch file's buffer of that name, to PATH after the run
    #[arg(long, value_name = "I=PATH", value_parser = parse_dump)]
    dump: Vec<(String, PathBuf)>,
    /// Bytes of dynamic LDS for each workgroup [default: 0, or what the launch file or Triton says]
    #[arg(long, value_name = "BYTES")]
    lds: Option<u32>,
    /// Turns the checks off
    #[arg(long)]
    no_checks: bool,
    /// The callee-saved registers of global functions: `common` to all LLVM releases, a release such as `22`, either
    /// after `gfx-` for amdgpu_gfx, or `none`
    #[arg(long, default_value = "common")]
    abi: Abi,
    /// Bytes of stack for each lane of a kernel with the dynamic-stack bit
    #[arg(long, value_name = "BYTES", default_value_t = Options::STACK_SIZE)]
    stack_size: u32,
    /// The most wave-instructions to execute
    #[arg(long, value_name = "N", default_value_t = Options::STEP_LIMIT)]
    max_steps: u64,
    /// The number of threads for workgroups that do not depend on each other [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Reports cycles, stalls, scratch traffic and occupancy
    #[arg(long)]
    cycles: bool,
    /// Prints each instruction with EXEC, SCC and what it changed
    #[arg(long)]
    trace: bool,
    /// Narrows the trace to one lane of each wave
    #[arg(long, value_name = "N", requires = "trace", value_parser = clap::value_parser!(u8).range(..64))]
    lane: Option<u8>,
    /// Narrows the trace to the instructions that write a register, such as `v7`, `s[4:5]` or `exec`
    #[arg(long, alias = "reg", value_name = "REG", requires = "trace", value_parser = observer::parse_register)]
    register: Option<Reg>,
    /// The target of source, of a file with code for several, or of assembly that has no `.amdgcn_target` line
    #[arg(long, value_name = "T")]
    target: Option<Target>,
    /// The assembler: an llvm-mc or a clang [default: the newest on the PATH]
    #[arg(long, value_name = "PATH")]
    llvm_mc: Option<PathBuf>,
    /// Prints the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sources: SourceArgs,
}

/// Bad usage or input.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: std::io::Error },
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Harness(#[from] harness::Error),
}

impl Error {
    fn io(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }
}

pub(crate) fn run(args: &Args) -> Result<ExitCode, Error> {
    let described = args.launch.as_deref().map(|path| LaunchFile::read(path, MAX_BUFFER_BYTES)).transpose()?;
    let file = open(args, described.as_ref())?;
    let KernelFile { program, kernel, metadata, .. } = &file;
    let lds = args.lds.or(described.as_ref().and_then(|described| described.lds)).or(file.lds);
    let (launch, names) = match described {
        Some(described) => (described.launch, described.buffers),
        None => (launch_of_flags(args, &file)?, Vec::new()),
    };
    check_shape(args, &launch, kernel, metadata.as_ref())?;

    let mut memory = Memory::strict();
    let arguments = place_arguments(&launch, kernel, metadata.as_ref(), &mut memory)?;
    let dumps = args
        .dump
        .iter()
        .map(|(buffer, path)| Ok((buffer_address(&arguments, &names, buffer)?, path)))
        .collect::<Result<Vec<_>, Error>>()?;
    let shortfall = if metadata.is_none() { arguments.shortfall(kernel) } else { None };
    let mut dispatch = Dispatch::new(launch.grid, launch.block, arguments.kernarg);
    dispatch.dynamic_lds = arguments.dynamic_lds.saturating_add(lds.unwrap_or(0));

    let filter = TraceFilter { lane: args.lane.map(usize::from), register: args.register };
    let jobs = args.jobs.or(thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get).min(MAX_JOBS);
    let observer = |_| Observer::new(program, kernel.target, args.abi, filter, args.json);
    let mut observers = Vec::from_iter((0..=jobs).map(observer));
    let mut machine = Machine::new();
    let ending = machine.dispatch_in_parallel(program, kernel, &dispatch, &mut memory, &options(args), &mut observers);
    // Other threads may have run workgroups beyond the one that ended the run.
    if ending != Ok(Outcome::Ended) {
        observers.truncate(1);
    }
    let unchecked = BTreeSet::from_iter(observers.into_iter().flat_map(Observer::finish)).into_iter().collect();
    match (&ending, shortfall) {
        (Err(lanefuzz_machine::Error::Launch(why)), _) => return Err(Error::Usage(why.clone())),
        // A missing pointer reads as null, which is the caller's mistake and not the kernel's.
        (Ok(Outcome::Fault(fault)), Some(why)) if fault.kind.name() == "memory" => return Err(Error::Usage(why)),
        (_, Some(why)) => warn!("warning: {why}"),
        _ => {}
    }
    for (address, path) in dumps {
        fs::write(path, memory.buffer(address).unwrap_or_default()).map_err(Error::io(path))?;
    }
    let timing = args.cycles.then(|| machine.timing());
    let has_ended = ending.as_ref().is_ok_and(|outcome| !matches!(outcome, Outcome::Fault(_)));
    let miss = if has_ended { launch.first_miss(&memory) } else { None };
    Ok(Report { kernel, dispatch: &dispatch, ending, miss, steps: machine.steps(), timing, unchecked }.print(args.json))
}

fn open(args: &Args, described: Option<&LaunchFile>) -> Result<KernelFile, Error> {
    let mut assembler = Assembler::default();
    assembler.program = args.llvm_mc.clone();
    assembler.target = args.target;
    let name = args.kernel.as_deref().or_else(|| described?.kernel.as_deref());
    Ok(args.sources.kernel(&args.file, &assembler, name)?)
}

fn launch_of_flags(args: &Args, file: &KernelFile) -> Result<Launch, Error> {
    let grid = args.grid.expect("it is required where there is no launch file");
    let lack =
        || Error::Usage(format!("--block is required, since {} has no fixed size of workgroup", file.kernel.name));
    let mut launch = Launch::new(grid, args.block.or(file.block).ok_or_else(lack)?);
    launch.arguments = ArgumentSpec::load_all(&args.arguments, MAX_BUFFER_BYTES)?;
    Ok(launch)
}

/// Places the arguments, and maps the buffers.
fn place_arguments(
    launch: &Launch,
    kernel: &Kernel,
    metadata: Option<&KernelMetadata>,
    memory: &mut Memory,
) -> Result<Arguments, Error> {
    if let Some(metadata) = metadata {
        let declared = metadata.arguments.iter().filter(|argument| !argument.is_hidden());
        launch.check_fit(&kernel.name, &declared.map(|argument| argument.size).collect::<Vec<_>>())?;
    }
    let to_place: Vec<_> = launch.arguments.iter().map(harness::Argument::to_place).collect();
    let placed = Arguments::place(&to_place, kernel, metadata).map_err(|error| Error::Usage(error.to_string()))?;

    let contents = launch.arguments.iter().filter_map(harness::Argument::contents);
    for (&address, contents) in placed.buffers.iter().flatten().zip(contents) {
        memory.map(address, contents, true);
    }
    for (address, contents) in &launch.buffers {
        memory.map(*address, contents, true);
    }
    Ok(placed)
}

/// `buffer` is the number of an argument, or one of the `names` of a launch file.
fn buffer_address(arguments: &Arguments, names: &[(String, u64)], buffer: &str) -> Result<u64, Error> {
    if let Some(&(_, address)) = names.iter().find(|(name, _)| name == buffer) {
        return Ok(address);
    }
    let why = match buffer.parse().ok().map(|index: usize| arguments.buffers.get(index)) {
        Some(Some(&Some(address))) => return Ok(address),
        _ if !names.is_empty() => {
            let names: Vec<&str> = names.iter().map(|(name, _)| name.as_str()).collect();
            format!("the launch file's buffers are {}", names.join(", "))
        }
        Some(Some(None)) => "that argument is not a buffer".to_owned(),
        _ => format!("there are {} arguments, counted from 0", arguments.buffers.len()),
    };
    Err(Error::Usage(format!("--dump {buffer}: {why}")))
}

fn options(args: &Args) -> Options<'static> {
    let mut options = Options::default();
    options.checks = if args.no_checks { Checks::NONE } else { Checks::ALL };
    (options.step_limit, options.stack_size) = (args.max_steps, args.stack_size);
    (options.trace, options.timing) = (args.trace, args.cycles);
    options
}

fn check_shape(args: &Args, launch: &Launch, kernel: &Kernel, metadata: Option<&KernelMetadata>) -> Result<(), Error> {
    let work_items = launch.block.iter().fold(1u32, |product, &size| product.saturating_mul(size));
    let lanes = kernel.target.wave.lanes();
    match (metadata.map_or(0, |metadata| metadata.max_workgroup_size), args.lane) {
        (most @ 1.., _) if work_items > most => Err(Error::Usage(format!(
            "the block has {work_items} work-items, but {} was compiled for at most {most}",
            kernel.name
        ))),
        (_, Some(lane)) if u32::from(lane) >= lanes => {
            Err(Error::Usage(format!("--lane {lane} is outside a wave of {lanes}")))
        }
        _ => Ok(()),
    }
}

fn parse_dump(text: &str) -> Result<(String, PathBuf), String> {
    let parsed = text
        .split_once('=')
        .filter(|(_, path)| !path.is_empty())
        .map(|(buffer, path)| (buffer.to_owned(), path.into()));
    parsed.ok_or("expected an argument's number and a path, such as 1=out.bin".to_owned())
}
