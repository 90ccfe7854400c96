//! `lanefuzz report`, and the end of a campaign that it shares with `fuzz`.

use crate::Result;
use crate::output::{Status, print_json};
use crate::summary;
use lanefuzz_harness::{self as harness, Compiler, KnownFindings, Summary};
use std::path::{Path, PathBuf};

/// Merges campaigns, keeping each cause once, and writes JSON, JUnit, SARIF, Markdown and HTML reports.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  lanefuzz report shard-* --out merged --known known-findings.txt

Exit status: as for `fuzz`.")]
pub(crate) struct Args {
    /// The folders of campaigns or shards
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder for the merged campaign and its reports
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    ending: EndingArgs,
}

#[derive(Debug, clap::Args)]
pub(crate) struct EndingArgs {
    /// What does not count as a finding: `builtin` for LLVM's confirmed faults, a file of signatures, or a folder of findings
    #[arg(long, value_name = "PATH")]
    known: Vec<PathBuf>,
    /// Lets a known finding run a program that came with it, or a stored command
    #[arg(long, requires = "known")]
    trust: bool,
    /// Prints the summary as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    args.ending.conclude(&args.out, None, |_| Ok(harness::merge(&args.folders, &args.out)?))
}

impl EndingArgs {
    pub(crate) fn has_known(&self) -> bool {
        !self.known.is_empty()
    }

    /// Reads the known findings before `work`, so that a mistake in that file costs no campaign.
    pub(crate) fn conclude(
        &self,
        out: &Path,
        compiler: Option<&Compiler>,
        work: impl FnOnce(&KnownFindings) -> Result<Summary>,
    ) -> Result<Status> {
        let known = self
            .known
            .iter()
            .try_fold(KnownFindings::default(), |known, path| KnownFindings::read(path).map(|more| known.join(more)))?;
        let known = if self.trust { known.trusted() } else { known };
        let mut summary = work(&known)?;
        known.mark(&mut summary, compiler);
        harness::write_reports(&summary, out)?;
        summary.unmet.iter().for_each(|unmet| warn!("note: {unmet}"));
        summary.warnings.iter().for_each(|warning| warn!("warning: {warning}"));
        if self.json {
            summary.gaps().iter().for_each(|gap| warn!("not fully tested: {gap}"));
            print_json(&summary)
        } else {
            summary::print(&summary, out)
        }
        Ok(summary::status(&summary))
    }
}
