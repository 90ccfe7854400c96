//! `lanefuzz compile`: the built-in backend alone.

use crate::Result;
use crate::output::{self, Status};
use lanefuzz_codegen::{Compilation, Error, Pass, Strategy};
use lanefuzz_harness::Source;
use lanefuzz_isa::Target;
use lanefuzz_mir::Module;
use std::path::PathBuf;

/// Compiles MIR at any stage with the built-in backend.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  lanefuzz compile f.mir --target gfx1100 --strategy vgprs=16,sgpr-spill=memory --emit asm -o -
  lanefuzz compile f.mir --target gfx900 --stop-after vgpr-regalloc -o allocated.mir")]
pub(crate) struct Args {
    /// A .mir file
    file: PathBuf,
    /// The target
    #[arg(long, value_name = "T")]
    target: Target,
    /// Settings as axis=value,..; see `list strategies`
    #[arg(long, default_value = "default")]
    strategy: Strategy,
    /// What to write [default: by OUT's extension; for `-`, assembly]
    #[arg(long)]
    emit: Option<Emit>,
    /// Writes the MIR after this pass; see `list passes`
    #[arg(long, value_name = "PASS", value_parser = parse_pass)]
    stop_after: Option<Pass>,
    /// The output file, or - for standard output
    #[arg(short, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Emit {
    Mir,
    Asm,
    Obj,
}

fn parse_pass(name: &str) -> std::result::Result<Pass, String> {
    Pass::from_name(name).ok_or_else(|| {
        format!("the passes are {}", Pass::ALL.iter().map(|pass| pass.name()).collect::<Vec<_>>().join(", "))
    })
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    if args.stop_after.is_some() && args.emit.is_some_and(|emit| emit != Emit::Mir) {
        return Err("--stop-after gives MIR, so it cannot go with --emit asm or obj".into());
    }
    let module = Source::read(&args.file, None)?.parse_mir(args.target)?;
    match compile(&module, args) {
        Ok(bytes) => output::write(&args.output, &bytes).map(|()| Status::Clean),
        Err(error) => {
            warn!("error: {}: {error}", args.file.display());
            Ok(if error.is_bug() { Status::Finding } else { Status::BadInput })
        }
    }
}

fn compile(module: &Module, args: &Args) -> std::result::Result<Vec<u8>, Error> {
    let mut compilation = Compilation::new(module, args.target, &args.strategy)?;
    if let Some(pass) = args.stop_after {
        compilation.run_through(pass)?;
        return Ok(lanefuzz_mir::print(compilation.module()).into_bytes());
    }
    let by_name = match args.output.extension().and_then(|extension| extension.to_str()) {
        Some("mir") => Emit::Mir,
        extension if extension == Some("s") || args.output.as_os_str() == "-" => Emit::Asm,
        _ => Emit::Obj,
    };
    let compiled = compilation.finish()?;
    Ok(match args.emit.unwrap_or(by_name) {
        Emit::Mir => lanefuzz_mir::print(&compiled.module).into_bytes(),
        Emit::Asm => compiled.assembly().into_bytes(),
        Emit::Obj => compiled.object,
    })
}
