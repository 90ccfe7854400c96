//! The `RUN` lines of a lit test, as ways to compile it to the end.

use crate::compiler::Unit;
use lanefuzz_isa::{Processor, Target, WaveSize};

/// Options that only say where text goes, or when to stop. The bool is for those that may take the next word.
const DROPPED: [(&str, bool); 14] = [
    ("o", true),
    ("mtriple", true),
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
const VALUED: [&str; 6] = ["mcpu", "mattr", "run-pass", "passes", "start-before", "start-after"];

/// What a command line of llc says.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Spelled {
    pub(super) processor: Option<String>,
    pub(super) wave: Option<WaveSize>,
    /// The rest, each option as one word with one dash, and `-run-pass` turned into `-start-before`.
    pub(super) flags: Vec<String>,
}

impl Spelled {
    pub(super) fn parse<'a>(words: impl IntoIterator<Item = &'a str>) -> Spelled {
        let (mut spelled, mut words) = (Spelled::default(), words.into_iter());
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
                spelled.add(name, value);
            }
        }
        spelled
    }

    fn add(&mut self, name: &str, value: Option<&str>) {
        match (name, value) {
            ("mcpu", Some(processor)) => self.processor = Some(processor.to_owned()),
            ("mattr", Some(features)) => features.split(',').for_each(|feature| match feature {
                "+wavefrontsize64" | "wavefrontsize64" | "-wavefrontsize32" => self.wave = Some(WaveSize::W64),
                "+wavefrontsize32" | "wavefrontsize32" | "-wavefrontsize64" => self.wave = Some(WaveSize::W32),
                "" => {}
                _ => self.flags.push(format!("-mattr={feature}")),
            }),
            ("run-pass" | "passes", Some(passes)) => {
                let first = passes.split([',', '<']).next().unwrap_or_default();
                let is_first = !self.flags.iter().any(|flag| super::strategy::is_start(flag))
                    && !["none", "require", "machineverifier"].contains(&first);
                self.flags.extend(
                    is_first.then(|| format!("-start-before={}", first.replace("prolog-epilog", "prologepilog"))),
                );
            }
            (_, Some(value)) => self.flags.push(format!("-{name}={value}")),
            (_, None) => self.flags.push(format!("-{name}")),
        }
    }

    /// The target, if the processor is named and known.
    pub(super) fn target(&self) -> Option<Target> {
        let processor = Processor::from_name(self.processor.as_deref()?)?;
        Some(Target {
            processor,
            wave: self.wave.filter(|_| processor.has_wave32()).unwrap_or(processor.default_wave()),
        })
    }
}

/// Each distinct run of llc that the file asks for, apart from those that it expects to fail.
pub(super) fn parse(unit: &Unit) -> Vec<Spelled> {
    let lines = unit.comments.iter().filter_map(|comment| comment.trim_start().strip_prefix("RUN:"));
    let script: String =
        lines.map(|line| line.trim_end().strip_suffix('\\').map_or(format!("{line}\n"), str::to_owned)).collect();
    let mut runs = Vec::new();
    for command in script.split(['\n', '|']) {
        let mut words = command.split_whitespace();
        if words.next().is_some_and(|program| program == "llc" || program.starts_with("llc-")) {
            let spelled = Spelled::parse(words);
            runs.extend((!runs.contains(&spelled)).then_some(spelled));
        }
    }
    runs
}

/// The first target that a `RUN` line names and the simulator has.
pub(crate) fn target(unit: &Unit) -> Option<Target> {
    parse(unit).iter().find_map(Spelled::target)
}
