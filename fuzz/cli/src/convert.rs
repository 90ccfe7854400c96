//! `lanefuzz convert`: makes findings of the crashes of `cargo fuzz`.

use crate::Result;
use crate::output::Status;
use crate::report::EndingArgs;
use lanefuzz_harness::{Campaign, Compiler, Plant};
use std::fs;
use std::path::{Path, PathBuf};

/// Turns inputs of the libFuzzer target `backend` into ordinary findings: traced, reduced and reported.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  lanefuzz convert fuzz/artifacts/backend --out converted

The bytes are the generator's choices, so use a lanefuzz of the same commit as the target.
Exit status: as for `fuzz`.")]
pub(crate) struct Args {
    /// The inputs, or folders of them
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// The folder for the findings and the summary
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Plants a bug in the built-in backend's output; see `list plants`
    #[arg(long, value_name = "BUG")]
    plant: Option<Plant>,
    /// Keeps findings as they were generated
    #[arg(long)]
    no_reduce: bool,
    #[command(flatten)]
    ending: EndingArgs,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let mut campaign = Campaign::new(Compiler::Builtin(args.plant), &args.out);
    (campaign.reduce, campaign.keeps_corpus) = (!args.no_reduce, false);
    for path in &args.paths {
        campaign.artifacts.extend(read(path).map_err(|error| format!("{}: {error}", path.display()))?);
    }
    if campaign.artifacts.is_empty() {
        return Err("there is nothing to convert: these folders hold no file".into());
    }
    crate::fuzz::conduct(campaign, &args.ending)
}

/// A file, or the files of a folder in order.
fn read(path: &Path) -> std::io::Result<Vec<Vec<u8>>> {
    if !path.is_dir() {
        return Ok(vec![fs::read(path)?]);
    }
    let mut files = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.sort();
    files.iter().filter(|file| file.is_file()).map(fs::read).collect()
}
