//! The `lanefuzz` command.

mod run;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Finds, explains and shrinks spill and stack-frame miscompiles in AMD GPU compilers, without a GPU.
#[derive(Debug, Parser)]
#[command(name = "lanefuzz", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Run(run::Args),
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Run(args) => run::run(&args),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}
