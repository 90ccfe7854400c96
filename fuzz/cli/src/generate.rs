//! `lanefuzz generate`: prints one random program.

use crate::Result;
use crate::options::StageArg;
use crate::output::{self, Status};
use lanefuzz_generate::{Config, generate_seeded};
use lanefuzz_isa::Target;
use std::path::PathBuf;

/// Prints one random program.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  lanefuzz generate --seed 7 --stage allocated --target gfx942
  lanefuzz generate --seed 7 --ir | llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900")]
pub(crate) struct Args {
    /// The same seed gives the same program
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The stage of the MIR
    #[arg(long, default_value = "generic")]
    stage: StageArg,
    /// The target
    #[arg(long, value_name = "T", default_value = "gfx900")]
    target: Target,
    /// Prints a generic program as LLVM IR
    #[arg(long)]
    ir: bool,
    /// Lets it have what only LLVM IR can say, as the programs of a campaign against LLVM do
    #[arg(long, requires = "ir")]
    idioms: bool,
    /// The output file, or - for standard output
    #[arg(short, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let mut config = Config::new(args.target, args.stage.into());
    config.has_idioms = args.idioms;
    let program = generate_seeded(args.seed, &config);
    let text = if args.ir {
        program.ir().ok_or("only a generic program can be printed as LLVM IR")?
    } else {
        lanefuzz_mir::print(&program.module)
    };
    output::write(&args.output, text.as_bytes()).map(|()| Status::Clean)
}
