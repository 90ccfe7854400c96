//! The options of `lanefuzz check` as words, which a command line and the header of a corpus file share.

mod argument;
mod header;
mod launch_file;
mod sources;

pub use argument::{ArgumentSpec, parse_shape};
pub use header::Header;
pub use launch_file::LaunchFile;
pub(crate) use sources::is_assembly;
pub use sources::{KernelFile, SourceArgs};

use crate::check::CheckOptions;
use crate::compiler::{Command, Compiler, Llc, Plant};
use crate::error::{Error, Result};
use crate::oracle::{Inputs, Launch};
use lanefuzz_isa::Target;
use std::path::PathBuf;
use std::time::Duration;

/// The most bytes in the buffers of a launch. The reference runs far slower than the simulator alone.
const MAX_BUFFER_BYTES: u64 = 1 << 28;
const MAX_WORK_ITEMS: u128 = 1024;

/// Which compiler to test.
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("external").args(["llc", "command"]).multiple(true))]
pub struct CompilerArgs {
    /// The llc or clang to test, in place of the built-in backend; with --command, the one that supplies the reference
    #[arg(long, value_name = "PATH")]
    llc: Option<PathBuf>,
    /// Tests any program from LLVM IR to an object or assembly, as in 'PROGRAM {input} {output} {target}'
    #[arg(long, value_name = "LINE")]
    command: Option<String>,
    /// Reports only what this other llc gets right
    #[arg(long, value_name = "PATH", requires = "external")]
    baseline: Option<PathBuf>,
    /// The processor time that one run of the compiler may take [default: 30s]
    #[arg(long, value_name = "TIME", requires = "external", value_parser = parse_time)]
    timeout: Option<Duration>,
    /// Plants a bug in the built-in backend's output; see `list plants`
    #[arg(long, value_name = "BUG", conflicts_with = "external")]
    plant: Option<Plant>,
}

impl CompilerArgs {
    fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(Llc::TIMEOUT)
    }

    fn open(&self, path: Option<&PathBuf>) -> Result<Option<Llc>> {
        Ok(path.map(Llc::open).transpose()?.map(|llc| llc.with_timeout(self.timeout())))
    }

    /// The llc that `--llc` names.
    pub fn llc(&self) -> Result<Option<Llc>> {
        self.open(self.llc.as_ref())
    }

    /// Whether `--command` is given.
    pub fn has_command(&self) -> bool {
        self.command.is_some()
    }

    /// The compiler under test.
    pub fn compiler(&self) -> Result<Compiler> {
        Ok(match (&self.command, self.llc()?) {
            (Some(line), reference) => Compiler::Command(Command::new(line, reference)?.with_timeout(self.timeout())),
            (None, Some(llc)) => Compiler::Llc(llc),
            (None, None) => Compiler::Builtin(self.plant),
        })
    }

    /// The compiler that `--baseline` names.
    pub fn baseline(&self) -> Result<Option<Compiler>> {
        Ok(self.open(self.baseline.as_ref())?.map(Compiler::Llc))
    }
}

/// How to verify a file.
#[derive(Debug, clap::Args)]
pub struct CheckArgs {
    #[command(flatten)]
    compiler: CompilerArgs,
    /// The target [default: from the file's RUN lines and attributes, or the first on which it verifies]
    #[arg(long, value_name = "T")]
    target: Option<Target>,
    /// Runs only this function or kernel
    #[arg(long, alias = "kernel", value_name = "NAME")]
    function: Option<String>,
    /// Seeds the inputs
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// How many inputs to draw, before more are searched for
    #[arg(long, value_name = "N", default_value_t = Inputs::default().count, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    inputs: u32,
    /// The dynamic LDS of a launch [default: all that is left, for a kernel that declares some]
    #[arg(long, value_name = "BYTES", value_parser = clap::value_parser!(u32).range(..=1 << 20))]
    lds: Option<u32>,
    /// Launches kernels on this many work-items, in place of chosen inputs: X, X,Y or X,Y,Z
    #[arg(long, value_name = "N", value_parser = parse_shape, requires = "block")]
    grid: Option<[u32; 3]>,
    /// Work-items in a workgroup of that launch
    #[arg(long, value_name = "N", value_parser = parse_shape, requires = "grid")]
    block: Option<[u32; 3]>,
    /// The next argument of that launch: file:PATH, zeros:BYTES, lds:BYTES, hex:DIGITS, or a number such as u32:7
    #[arg(long = "arg", value_name = "SPEC", requires = "grid")]
    arguments: Vec<ArgumentSpec>,
    /// A file that describes the launch; `lanefuzz launch` writes one to start from
    #[arg(long, value_name = "FILE", conflicts_with_all = ["grid", "block", "arguments"])]
    launch: Option<PathBuf>,
    /// The one strategy to try: flags of llc or of the command, or axis=value for the built-in backend
    #[arg(last = true, value_name = "FLAGS")]
    flags: Vec<String>,
}

impl CheckArgs {
    /// The options that choose the compiler.
    pub fn compiler(&self) -> &CompilerArgs {
        &self.compiler
    }

    /// Opens the compilers and reads the files that they name.
    pub fn options(&self) -> Result<CheckOptions> {
        let mut inputs = Inputs { seed: self.seed, count: self.inputs, lds: self.lds, ..Inputs::default() };
        let mut function = self.function.clone();
        inputs.launch = self.launch()?;
        if let Some(path) = &self.launch {
            let file = LaunchFile::read(path, MAX_BUFFER_BYTES)?;
            inputs.launch = Some(file.launch);
            inputs.lds = inputs.lds.or(file.lds);
            function = function.or(file.kernel);
        }
        Ok(CheckOptions {
            compiler: self.compiler.compiler()?,
            baseline: self.compiler.baseline()?,
            target: self.target,
            flags: (!self.flags.is_empty()).then(|| self.flags.clone()),
            function,
            inputs,
        })
    }

    fn launch(&self) -> Result<Option<Launch>> {
        let (Some(grid), Some(block)) = (self.grid, self.block) else { return Ok(None) };
        if block.iter().map(|&size| u128::from(size)).product::<u128>() > MAX_WORK_ITEMS {
            return Err(Error::Usage(format!("a workgroup has at most {MAX_WORK_ITEMS} work-items")));
        }
        let arguments = ArgumentSpec::load_all(&self.arguments, MAX_BUFFER_BYTES)?;
        Ok(Some(Launch { arguments, ..Launch::new(grid, block) }))
    }
}

/// `90s`, `10m`, `1h30m`, or a bare number of seconds.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .ok_or_else(|| "expected a time such as 60s, 10m or 1h30m".to_owned())
}
