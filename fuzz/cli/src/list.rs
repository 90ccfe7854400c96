//! `lanefuzz list`: what there is to choose from.

use crate::output::Status;
use lanefuzz_codegen::{Pass, Path, Strategy};
use lanefuzz_harness::{LLC_AXES, Plant, RULES};
use lanefuzz_isa::Target;

/// Lists targets, strategies, planted bugs and more: a line each, the name first.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  lanefuzz list targets
  lanefuzz list plants")]
pub(crate) struct Args {
    /// What to list
    topic: Topic,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Topic {
    /// Processors with their wave sizes
    Targets,
    /// The axes of the built-in backend's strategies
    Strategies,
    /// The flags that campaigns give llc
    LlcFlags,
    /// The bugs that --plant takes
    Plants,
    /// The built-in backend's passes, in order
    Passes,
    /// The spill and frame paths that campaigns count
    Paths,
    /// The rules by which an input is set aside as unfair
    Rules,
}

pub(crate) fn run(args: &Args) -> Status {
    let rows: Vec<(String, String)> = match args.topic {
        Topic::Targets => Target::all().map(|target| (target.to_string(), describe(target))).collect(),
        Topic::Strategies => Strategy::AXES
            .iter()
            .map(|axis| (axis.name.into(), format!("{} [{}]", axis.description, axis.values.join(", "))))
            .collect(),
        Topic::LlcFlags => LLC_AXES
            .iter()
            .flat_map(|axis| {
                let label = if axis.is_for_debugging { " For debugging." } else { "" };
                axis.values.iter().map(move |&flags| (flags.into(), format!("{}{label}", axis.description)))
            })
            .collect(),
        Topic::Plants => Plant::all().map(|plant| (plant.to_string(), plant.description().into())).collect(),
        Topic::Passes => Pass::ALL.iter().map(|pass| (pass.to_string(), String::new())).collect(),
        Topic::Paths => Path::ALL.iter().map(|path| (path.to_string(), path.description().into())).collect(),
        Topic::Rules => RULES.iter().map(|rule| (rule.name.into(), rule.reason.into())).collect(),
    };
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    rows.iter().for_each(|(name, description)| say!("{}", format!("{name:width$}  {description}").trim_end()));
    Status::Clean
}

fn describe(target: Target) -> String {
    let modes: Vec<String> = target.processor.scratch_modes().iter().map(ToString::to_string).collect();
    let sibling = Some(target.processor.base())
        .filter(|&base| base != target.processor)
        .map(|base| format!(", the instruction set of {base}"));
    format!("wave{}, {} scratch{}", target.wave.lanes(), modes.join(" or "), sibling.unwrap_or_default())
}
