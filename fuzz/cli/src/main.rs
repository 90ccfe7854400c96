//! The `lanefuzz` command: arguments and terminal output.

#[macro_use]
mod output;

mod audit;
mod check;
mod compile;
mod convert;
mod fuzz;
mod generate;
mod launch;
mod list;
mod options;
mod progress;
mod prune;
mod reduce;
mod replay;
mod report;
mod run;
mod summary;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// A campaign makes and frees millions of small objects a second, which this does faster than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Finds, explains and shrinks spill and stack-frame miscompiles in AMD GPU compilers, without a GPU.
#[derive(Debug, Parser)]
#[command(
    name = "lanefuzz",
    version,
    after_help = "\
Examples:
  lanefuzz fuzz --time 10s                  fuzz the built-in backend
  lanefuzz fuzz --llc llc-22 --time 10m     fuzz LLVM
  lanefuzz check spill.mir --llc llc-22     verify one file, and name the guilty pass

Exit status: 0 clean, 1 finding, 2 bad usage or input, 3 inconclusive."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Fuzz(fuzz::Args),
    Check(check::Args),
    Prove(check::ProveArgs),
    Audit(audit::Args),
    Reduce(reduce::Args),
    Interesting(reduce::InterestingArgs),
    Replay(replay::Args),
    Report(report::Args),
    Convert(convert::Args),
    Prune(prune::Args),
    Run(run::Args),
    Launch(launch::Args),
    Compile(compile::Args),
    Generate(generate::Args),
    List(list::Args),
    /// Prints a completion script for a shell.
    #[command(
        after_help = "Examples:\n  source <(lanefuzz completions bash)\n  lanefuzz completions zsh > ~/.zfunc/_lanefuzz"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    // Another reducer starts this for every candidate.
    if !matches!(command, Command::Interesting(_)) {
        lanefuzz_harness::clear_leftovers();
    }
    let result = match command {
        Command::Fuzz(args) => fuzz::run(&args).map(ExitCode::from),
        Command::Check(args) => check::run(&args).map(ExitCode::from),
        Command::Prove(args) => check::prove(&args).map(ExitCode::from),
        Command::Audit(args) => audit::run(&args).map(ExitCode::from),
        Command::Reduce(args) => reduce::run(&args).map(ExitCode::from),
        Command::Interesting(args) => reduce::interesting(&args),
        Command::Replay(args) => replay::run(&args).map(ExitCode::from),
        Command::Report(args) => report::run(&args).map(ExitCode::from),
        Command::Convert(args) => convert::run(&args).map(ExitCode::from),
        Command::Prune(args) => prune::run(&args).map(ExitCode::from),
        Command::Run(args) => run::run(&args).map_err(Into::into),
        Command::Launch(args) => launch::run(&args).map(ExitCode::from),
        Command::Compile(args) => compile::run(&args).map(ExitCode::from),
        Command::Generate(args) => generate::run(&args).map(ExitCode::from),
        Command::List(args) => Ok(list::run(&args).into()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "lanefuzz", &mut script);
            say!("{}", String::from_utf8_lossy(&script));
            Ok(ExitCode::SUCCESS)
        }
    };
    result.and_then(|status| output::finish().map(|()| status)).unwrap_or_else(|error| {
        warn!("error: {error}");
        output::Status::BadInput.into()
    })
}
