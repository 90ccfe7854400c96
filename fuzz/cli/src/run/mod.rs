//! `lanefuzz run`: simulates one kernel.

mod observer;
mod report;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use lanefuzz_harness::{self as harness, ArgumentSpec, Assembler, parse_shape, read_at_most};
use lanefuzz_isa::object::KernelMetadata;
use lanefuzz_isa::{Reg, Target};
use lanefuzz_machine::{Arguments, Checks, Kernel, Machine, Options, Outcome, Program};
use lanefuzz_wave::{Dispatch, Memory};

use observer::{Abi, Observer, TraceFilter};
use report::Report;

/// Room for a program's code and data, and for debug information.
const MAX_FILE_BYTES: u64 = 4 * Program::MAX_BYTES;
/// The most bytes in all buffers together.
const MAX_BUFFER_BYTES: u64 = 1 << 30;

/// Simulates a kernel, with checks for undefined values, the calling convention, scratch, waits and hazards.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  lanefuzz run saxpy.o --grid 1024 --block 256 --arg f32:2.5 --arg file:x.bin --arg file:y.bin --dump 2=y.out
  lanefuzz run spill.s --target gfx1100 --grid 32 --block 32 --arg zeros:128 --trace --lane 5

Exit status: 0 clean, 1 a check failed, 2 bad usage or input, 3 unsupported instruction or a limit reached.")]
pub(crate) struct Args {
    /// A code object (.o, .hsaco), or assembly (.s) for llvm-mc
    file: PathBuf,
    /// Work-items in all: X, X,Y or X,Y,Z
    #[arg(long, value_name = "N", value_parser = parse_shape)]
    grid: [u32; 3],
    /// Work-items in a workgroup: X, X,Y or X,Y,Z
    #[arg(long, value_name = "N", value_parser = parse_shape)]
    block: [u32; 3],
    /// The kernel, if the file has several
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// The next argument: file:PATH, zeros:BYTES, lds:BYTES, hex:DIGITS, or a number such as u32:7, i64:-1, f32:0.5
    #[arg(long = "arg", value_name = "SPEC")]
    arguments: Vec<ArgumentSpec>,
    /// Writes buffer argument I, counting from 0, to PATH after the run
    #[arg(long, value_name = "I=PATH", value_parser = parse_dump)]
    dump: Vec<(usize, PathBuf)>,
    /// Bytes of dynamic LDS for each workgroup
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    lds: u32,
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
    /// The target of assembly that has no `.amdgcn_target` line
    #[arg(long, value_name = "T")]
    target: Option<Target>,
    /// The assembler: an llvm-mc or a clang [default: the newest on the PATH]
    #[arg(long, value_name = "PATH")]
    llvm_mc: Option<PathBuf>,
    /// Prints the result as JSON
    #[arg(long)]
    json: bool,
}

/// Bad usage or input.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: std::io::Error },
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Harness(#[from] harness::Error),
}

impl Error {
    fn io(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }

    fn file(path: &Path, cause: impl ToString) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }
}

pub(crate) fn run(args: &Args) -> Result<ExitCode, Error> {
    let bytes = read_object(args)?;
    let program = Program::load(&bytes).map_err(|error| Error::file(&args.file, error))?;
    let kernel = choose_kernel(&program, args)?;
    let metadata = kernel.metadata_in(&bytes).map_err(|error| Error::file(&args.file, error))?;
    check_shape(args, kernel, metadata.as_ref())?;

    let mut memory = Memory::strict();
    let arguments = place_arguments(args, kernel, metadata.as_ref(), &mut memory)?;
    let dumps = args
        .dump
        .iter()
        .map(|(index, path)| Ok((buffer_address(&arguments, *index)?, path)))
        .collect::<Result<Vec<_>, Error>>()?;
    let shortfall = if metadata.is_none() { arguments.shortfall(kernel) } else { None };
    let mut dispatch = Dispatch::new(args.grid, args.block, arguments.kernarg);
    dispatch.dynamic_lds = arguments.dynamic_lds.saturating_add(args.lds);

    let filter = TraceFilter { lane: args.lane.map(usize::from), register: args.register };
    let mut observer = Observer::new(&program, kernel.target, args.abi, filter, args.json);
    let mut machine = Machine::new();
    let ending = machine.dispatch(&program, kernel, &dispatch, &mut memory, &options(args), &mut observer);
    let unchecked = observer.finish();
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
    Ok(Report { kernel, dispatch: &dispatch, ending, steps: machine.steps(), timing, unchecked }.print(args.json))
}

/// The file's bytes, or its object if it is assembly.
fn read_object(args: &Args) -> Result<Vec<u8>, Error> {
    let too_large =
        || Error::file(&args.file, format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20));
    let bytes = read_at_most(&args.file, MAX_FILE_BYTES)?.ok_or_else(too_large)?;
    if !args.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("s") || extension == "asm") {
        return Ok(bytes);
    }

    let mut assembler = Assembler::default();
    assembler.program = args.llvm_mc.clone();
    assembler.target = args.target;
    Ok(assembler.assemble(&bytes, &args.file)?)
}

/// Places the arguments, and maps their buffers.
fn place_arguments(
    args: &Args,
    kernel: &Kernel,
    metadata: Option<&KernelMetadata>,
    memory: &mut Memory,
) -> Result<Arguments, Error> {
    let given = ArgumentSpec::load_all(&args.arguments, MAX_BUFFER_BYTES)?;
    let to_place: Vec<_> = given.iter().map(harness::Argument::to_place).collect();
    let placed = Arguments::place(&to_place, kernel, metadata).map_err(|error| Error::Usage(error.to_string()))?;

    let contents = given.iter().filter_map(harness::Argument::contents);
    for (&address, contents) in placed.buffers.iter().flatten().zip(contents) {
        memory.map(address, contents, true);
    }
    Ok(placed)
}

fn buffer_address(arguments: &Arguments, index: usize) -> Result<u64, Error> {
    let why = match arguments.buffers.get(index) {
        Some(&Some(address)) => return Ok(address),
        Some(None) => "that argument is not a buffer".to_owned(),
        None => format!("there are {} arguments, counted from 0", arguments.buffers.len()),
    };
    Err(Error::Usage(format!("--dump {index}: {why}")))
}

fn options(args: &Args) -> Options<'static> {
    let mut options = Options::default();
    options.checks = if args.no_checks { Checks::NONE } else { Checks::ALL };
    (options.step_limit, options.stack_size) = (args.max_steps, args.stack_size);
    (options.trace, options.timing) = (args.trace, args.cycles);
    options
}

fn choose_kernel<'a>(program: &'a Program, args: &Args) -> Result<&'a Kernel, Error> {
    let names = program.kernels().iter().map(|kernel| kernel.name.as_str()).collect::<Vec<_>>().join(", ");
    let cause = match (program.kernels(), &args.kernel) {
        ([], _) => "there is no kernel: one needs a descriptor (`.amdhsa_kernel`, or the amdhsa triple)".to_owned(),
        ([only], None) => return Ok(only),
        (_, None) => format!("there are several kernels; choose one with --kernel: {names}"),
        (_, Some(name)) => match program.kernel(name) {
            Some(kernel) => return Ok(kernel),
            None => format!("there is no kernel `{name}`, only: {names}"),
        },
    };
    Err(Error::file(&args.file, cause))
}

fn check_shape(args: &Args, kernel: &Kernel, metadata: Option<&KernelMetadata>) -> Result<(), Error> {
    let work_items = args.block.iter().fold(1u32, |product, &size| product.saturating_mul(size));
    let lanes = kernel.target.wave.lanes();
    match (metadata.map_or(0, |metadata| metadata.max_workgroup_size), args.lane) {
        (most @ 1.., _) if work_items > most => Err(Error::Usage(format!(
            "--block has {work_items} work-items, but {} was compiled for at most {most}",
            kernel.name
        ))),
        (_, Some(lane)) if u32::from(lane) >= lanes => {
            Err(Error::Usage(format!("--lane {lane} is outside a wave of {lanes}")))
        }
        _ => Ok(()),
    }
}

fn parse_dump(text: &str) -> Result<(usize, PathBuf), String> {
    let parsed = text
        .split_once('=')
        .filter(|(_, path)| !path.is_empty())
        .and_then(|(index, path)| Some((index.parse().ok()?, path.into())));
    parsed.ok_or("expected an argument's number and a path, such as 1=out.bin".to_owned())
}
