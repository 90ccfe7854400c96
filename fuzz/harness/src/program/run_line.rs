//! The `RUN` lines of a lit test, as ways to compile it to the end.

use super::setting::processor_in_triple;
use super::{Unit, unknown_processor, with_wave};
use crate::error::Result;
use lanefuzz_isa::{Processor, Target, WaveSize};

/// Options that only say where text goes, or when to stop. The bool is for those that may take the next word.
const DROPPED: [(&str, bool); 13] = [
    ("o", true),
    ("march", true),
    ("x", true),
    ("filetype", true),
    ("stop-after", true),
    ("stop-before", true),
    ("simplify-mir", false),
    ("show-mc-encoding", false),
    ("asm-verbose", false),
    ("debug-only", true),
    ("debug", false),
    ("print-after", true),
    ("enable-new-pm", false),
];
const VALUED: [&str; 7] = ["mtriple", "mcpu", "mattr", "run-pass", "passes", "start-before", "start-after"];

/// What a command line of llc says.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CommandLine {
    pub(crate) processor: Option<String>,
    pub(crate) wave: Option<WaveSize>,
    /// The rest, each option as one word with one dash, and `-run-pass` turned into `-start-before`.
    pub(crate) flags: Vec<String>,
}

impl CommandLine {
    pub(crate) fn parse<'a>(words: impl IntoIterator<Item = &'a str>) -> CommandLine {
        let (mut line, mut words) = (CommandLine::default(), words.into_iter());
        while let Some(word) = words.next() {
            let Some(option) =
                word.strip_prefix('-').map(|option| option.trim_start_matches('-')).filter(|option| !option.is_empty())
            else {
                continue;
            };
            let (name, value) = option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)));
            let dropped = DROPPED.iter().find(|(dropped, _)| *dropped == name);
            let takes_next = VALUED.contains(&name) || dropped.is_some_and(|&(_, takes_value)| takes_value);
            let value =
                value.or_else(|| takes_next.then(|| words.next())?).map(|value| value.trim_matches(['\'', '"']));
            if dropped.is_none() {
                line.add(name, value);
            }
        }
        line
    }

    fn add(&mut self, name: &str, value: Option<&str>) {
        match (name, value) {
            ("mcpu", Some(processor)) => self.processor = Some(processor.to_owned()),
            ("mtriple", Some(triple)) => self.processor = self.processor.take().or(processor_in_triple(triple)),
            ("mattr", Some(features)) => features.split(',').for_each(|feature| match feature {
                "+wavefrontsize64" | "wavefrontsize64" | "-wavefrontsize32" => self.wave = Some(WaveSize::W64),
                "+wavefrontsize32" | "wavefrontsize32" | "-wavefrontsize64" => self.wave = Some(WaveSize::W32),
                "" => {}
                _ => self.flags.push(format!("-mattr={feature}")),
            }),
            ("run-pass" | "passes", Some(passes)) => {
                let first = passes.split([',', '<']).next().unwrap_or_default();
                let is_first = !self.flags.iter().any(|flag| is_start(flag))
                    && !["none", "require", "machineverifier"].contains(&first);
                if is_first {
                    self.flags.push(format!("-start-before={first}"));
                }
            }
            (_, Some(value)) => self.flags.push(format!("-{name}={value}")),
            (_, None) => self.flags.push(format!("-{name}")),
        }
    }

    /// The target, if the processor is named and known.
    pub(crate) fn target(&self) -> Option<Target> {
        Some(with_wave(Processor::from_name(self.processor.as_deref()?)?, self.wave))
    }
}

/// Whether the flag says at which pass llc starts.
pub(crate) fn is_start(flag: &str) -> bool {
    flag.starts_with("-start-")
}

/// Each distinct run of llc that the file asks for, apart from those that it expects to fail.
pub(crate) fn parse(unit: &Unit) -> Vec<CommandLine> {
    let lines = unit.comments.iter().filter_map(|comment| comment.strip_prefix("RUN:"));
    let script: String =
        lines.map(|line| line.trim_end().strip_suffix('\\').map_or(format!("{line}\n"), str::to_owned)).collect();
    let mut runs = Vec::new();
    for command in script.split(['\n', '|']) {
        let mut words = command.split_whitespace();
        if words.next().is_some_and(|program| program == "llc" || program.starts_with("llc-")) {
            let line = CommandLine::parse(words);
            if !runs.contains(&line) {
                runs.push(line);
            }
        }
    }
    runs
}

/// The first target that a `RUN` line names and the simulator has, or else the one that the program is for.
pub(crate) fn target(unit: &Unit) -> Result<Target> {
    let runs = parse(unit);
    if let Some(target) = runs.iter().find_map(CommandLine::target) {
        return Ok(target);
    }
    match runs.iter().find_map(|run| run.processor.as_ref()) {
        Some(name) => Err(unknown_processor(name)),
        None => unit.inferred_target(),
    }
}
