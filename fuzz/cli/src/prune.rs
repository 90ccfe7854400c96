//! `lanefuzz prune`: cuts a working corpus down.

use crate::Result;
use crate::output::{Status, counted, print_json};
use std::path::PathBuf;

/// Cuts a working corpus down to few programs that reach the same spill and frame paths.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  lanefuzz prune reports/campaigns/corpus
  lanefuzz prune working-corpus --add merged/corpus")]
pub(crate) struct Args {
    /// A working corpus, or the campaign that holds it
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Other corpora to take programs from, which are not changed
    #[arg(long = "add", value_name = "DIR", num_args = 1..)]
    additions: Vec<PathBuf>,
    /// Prints the result as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let mut warnings = Vec::new();
    let pruned = lanefuzz_harness::prune_with_warnings(&args.folder, &args.additions, &mut warnings)?;
    warnings.iter().for_each(|warning| warn!("warning: {warning}"));
    if args.json {
        print_json(&pruned);
    } else {
        say!(
            "{}: kept {} of {}, which reach the same paths",
            args.folder.display(),
            pruned.after,
            counted(pruned.before, "program")
        );
    }
    Ok(Status::Clean)
}
