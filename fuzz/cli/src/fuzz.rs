//! `lanefuzz fuzz`: runs a campaign.

use crate::Result;
use crate::options::StageArg;
use crate::output::{Status, counted};
use crate::progress::Progress;
use crate::report::EndingArgs;
use lanefuzz_harness::{Campaign, CompilerArgs, Flags, Proofs, Shard, Summary, Tally, parse_time};
use lanefuzz_isa::Target;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// Compiles random programs under many strategies, runs them, and compares each with a reference.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  lanefuzz fuzz --time 10s
  lanefuzz fuzz --llc llc-22 --time 10m --target gfx942,gfx950 --known builtin
  lanefuzz fuzz --llc llc-22 --seeds kernels/ --flags supported
  lanefuzz fuzz --llc patched/bin/llc --baseline main/bin/llc --time 5m
  lanefuzz fuzz --command 'python3 recipes/triton/compile.py {input} {output} {target} {wave}'
  lanefuzz fuzz --seed 7 --time 1h --shard 3/8 --out shard-3

After Ctrl-C, a kill or a full disk, the same command resumes the campaign.
Exit status: 1 on any new finding, else 3 if it was not fully tested, else 0.")]
pub(crate) struct Args {
    /// Stops after this long, such as 90s or 10m [default: 60s, unless --cases is given]
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,
    /// Stops after this many programs, counted over all shards
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// The same seed gives the same programs
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The targets [default: all that the compiler knows]
    #[arg(long = "target", value_name = "T,..", value_delimiter = ',')]
    targets: Vec<Target>,
    /// The stages of the programs; LLVM gets generic ones as IR [default: all that the compiler takes]
    #[arg(long = "stage", value_name = "STAGE,..", value_delimiter = ',')]
    stages: Vec<StageArg>,
    #[command(flatten)]
    compiler: CompilerArgs,
    /// The number of threads [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
    /// Runs only part I of N
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The folder for the findings and the summary
    #[arg(long, value_name = "DIR", default_value = "reports/campaigns")]
    out: PathBuf,
    /// Which flags of LLVM's are tried
    #[arg(long, value_enum, default_value_t)]
    flags: Flags,
    /// Keeps findings as they were generated
    #[arg(long)]
    no_reduce: bool,
    /// Which of the programs that pass are proved too
    #[arg(long, value_enum, default_value_t)]
    proofs: Proofs,
    /// Varies the .ll, .bc and .mir files here, in place of generating programs
    #[arg(long, value_name = "DIR", conflicts_with_all = ["corpus", "stages"])]
    seeds: Vec<PathBuf>,
    /// A working corpus to mutate, which is not changed; new programs go to OUT/corpus
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// Neither keeps nor mutates programs in OUT/corpus
    #[arg(long)]
    no_corpus: bool,
    #[command(flatten)]
    ending: EndingArgs,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    conduct(campaign(args)?, &args.ending)
}

/// Runs a campaign under a progress line, and reports it.
pub(crate) fn conduct(mut campaign: Campaign, ending: &EndingArgs) -> Result<Status> {
    let arguments: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    campaign.command = Some(format!("lanefuzz {}", shlex::try_join(arguments.iter().map(String::as_str))?));
    campaign.traces_all = ending.has_known();
    let (out, compiler) = (campaign.out.clone(), campaign.compiler.clone());
    ending.conclude(&out, Some(&compiler), |known| {
        campaign.known = known.signatures(&compiler);
        search(&campaign)
    })
}

fn search(campaign: &Campaign) -> Result<Summary> {
    let stop = campaign.stop.clone();
    ctrlc::set_handler(move || stop.store(true, Ordering::Relaxed))?;
    let progress = Progress::new();
    progress.set("starting".to_owned());
    let summary = campaign.run(&|tally: &Tally, findings| {
        let counts = [counted(tally.cases, "program"), counted(tally.runs, "run"), counted(findings, "finding")];
        progress.set(counts.join(", "));
    });
    Ok(summary?)
}

fn campaign(args: &Args) -> Result<Campaign> {
    let mut campaign = Campaign::new(args.compiler.compiler()?, &args.out);
    (campaign.baseline, campaign.targets, campaign.seed) = (args.compiler.baseline()?, args.targets.clone(), args.seed);
    (campaign.cases, campaign.time) = (args.cases, args.time.or(args.cases.is_none().then_some(DEFAULT_TIME)));
    (campaign.shard, campaign.jobs, campaign.reduce) =
        (args.shard.unwrap_or(campaign.shard), args.jobs.unwrap_or(0).into(), !args.no_reduce);
    (campaign.corpus, campaign.keeps_corpus) = (args.corpus.clone(), !args.no_corpus);
    campaign.seeds.clone_from(&args.seeds);
    (campaign.proofs, campaign.flags) = (args.proofs, args.flags);
    if !args.stages.is_empty() {
        campaign.stages = args.stages.iter().map(|&stage| stage.into()).collect();
    }
    Ok(campaign)
}
