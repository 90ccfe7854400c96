//! Options that several commands share.

use crate::Result;
use crate::run::{ArgumentSpec, parse_shape};
use lanefuzz_harness::{CheckOptions, Compiler, Inputs, Launch, Llc, Plant};
use lanefuzz_isa::Target;
use lanefuzz_mir::Stage;
use std::path::PathBuf;
use std::time::Duration;

/// The most bytes in one buffer of a launch. The reference runs far slower than `run` does.
const MAX_BUFFER: u64 = 1 << 26;

#[derive(Debug, clap::Args)]
pub(crate) struct CompilerArgs {
    /// The llc to test, in place of the built-in backend
    #[arg(long, value_name = "PATH")]
    llc: Option<PathBuf>,
    /// Reports only what this other llc gets right
    #[arg(long, value_name = "PATH", requires = "llc")]
    baseline: Option<PathBuf>,
    /// The processor time that one run of llc may take [default: 30s]
    #[arg(long, value_name = "TIME", requires = "llc", value_parser = parse_time)]
    timeout: Option<Duration>,
    /// Plants a bug in the built-in backend's output; see `list plants`
    #[arg(long, value_name = "BUG", conflicts_with = "llc")]
    plant: Option<Plant>,
}

impl CompilerArgs {
    fn open(&self, path: Option<&PathBuf>) -> Result<Option<Compiler>> {
        let llc = path.map(Llc::open).transpose()?;
        Ok(llc.map(|llc| Compiler::Llc(llc.with_timeout(self.timeout.unwrap_or(Llc::TIMEOUT)))))
    }

    pub(crate) fn compiler(&self) -> Result<Compiler> {
        Ok(self.open(self.llc.as_ref())?.unwrap_or(Compiler::Builtin(self.plant)))
    }

    pub(crate) fn baseline(&self) -> Result<Option<Compiler>> {
        self.open(self.baseline.as_ref())
    }
}

/// How to verify a file.
#[derive(Debug, clap::Args)]
pub(crate) struct CheckArgs {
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
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = Inputs::default().count, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    inputs: u32,
    /// Launches kernels on this many work-items, in place of chosen inputs: X, X,Y or X,Y,Z
    #[arg(long, value_name = "N", value_parser = parse_shape, requires = "block")]
    grid: Option<[u32; 3]>,
    /// Work-items in a workgroup of that launch
    #[arg(long, value_name = "N", value_parser = parse_shape, requires = "grid")]
    block: Option<[u32; 3]>,
    /// The next argument of that launch: file:PATH, zeros:BYTES, or a number such as u32:7
    #[arg(long = "arg", value_name = "SPEC", requires = "grid")]
    arguments: Vec<ArgumentSpec>,
    /// The one strategy to try: flags of llc, or axis=value for the built-in backend
    #[arg(last = true, value_name = "FLAGS")]
    flags: Vec<String>,
}

impl CheckArgs {
    pub(crate) fn options(&self) -> Result<CheckOptions> {
        let mut options = CheckOptions::new(self.compiler.compiler()?);
        (options.baseline, options.target, options.function) =
            (self.compiler.baseline()?, self.target, self.function.clone());
        options.flags = (!self.flags.is_empty()).then(|| self.flags.clone());
        (options.inputs.seed, options.inputs.count) = (self.seed, self.inputs);
        options.inputs.launch = self.grid.zip(self.block).map(|(grid, block)| self.launch(grid, block)).transpose()?;
        Ok(options)
    }

    fn launch(&self, grid: [u32; 3], block: [u32; 3]) -> Result<Launch> {
        if block.iter().map(|&size| u128::from(size)).product::<u128>() > 1024 {
            return Err("a workgroup has at most 1024 work-items".into());
        }
        let mut launch = Launch::new(grid, block);
        for argument in &self.arguments {
            match argument {
                ArgumentSpec::File(path) => {
                    launch.push_buffer(std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?)
                }
                ArgumentSpec::Zeros(size @ ..=MAX_BUFFER) => launch.push_buffer(vec![0; *size as usize]),
                ArgumentSpec::Zeros(_) => {
                    return Err(format!("a buffer of `check` has at most {MAX_BUFFER} bytes").into());
                }
                ArgumentSpec::Value(bytes) => launch.push_value(bytes),
                ArgumentSpec::Lds(_) => return Err("`check` takes no lds: argument; give its address as a u32".into()),
            }
        }
        Ok(launch)
    }
}

/// A stage that programs are generated at.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(crate) enum StageArg {
    Generic,
    Selected,
    Allocated,
}

impl From<StageArg> for Stage {
    fn from(stage: StageArg) -> Stage {
        [Stage::Generic, Stage::Selected, Stage::Allocated][stage as usize]
    }
}

/// `90s`, `10m`, `1h30m`, or a bare number of seconds.
pub(crate) fn parse_time(text: &str) -> std::result::Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .ok_or_else(|| "expected a time such as 60s, 10m or 1h30m".to_owned())
}
