//! `lanefuzz launch`: writes a launch file to start from.

use crate::Result;
use crate::output::{self, Status};
use lanefuzz_harness::{Assembler, LaunchFile, SourceArgs};
use lanefuzz_isa::Target;
use std::path::PathBuf;

/// Writes a launch file to start from, with the arguments that a kernel's metadata lists.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  lanefuzz launch kernel.hsaco -o launch.toml
  lanefuzz launch libkernels.so --target gfx942 --kernel 'scale<float>'")]
pub(crate) struct Args {
    /// Anything that `run` takes
    file: PathBuf,
    /// The kernel, if the file has several
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// The processor, for source and for a file with code for several
    #[arg(long, value_name = "T")]
    target: Option<Target>,
    /// The file to write, which must not exist yet
    #[arg(short, long, value_name = "PATH", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    sources: SourceArgs,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    // It is meant to be edited, and those edits would be lost.
    if args.output.is_file() {
        return Err(format!("{}: this file exists already", args.output.display()).into());
    }
    let mut assembler = Assembler::default();
    assembler.target = args.target;
    let file = args.sources.kernel(&args.file, &assembler, args.kernel.as_deref())?;

    let lack = || format!("{}: no metadata says what arguments {} takes", args.file.display(), file.kernel.name);
    output::write(&args.output, LaunchFile::starter(&file).ok_or_else(lack)?.as_bytes())?;
    Ok(Status::Clean)
}
