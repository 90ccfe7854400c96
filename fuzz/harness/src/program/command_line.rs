//! The arguments of llc, as a way to compile to the end.

use super::setting::processor_in_triple;
use super::{System, with_wave};
use lanefuzz_isa::{Processor, Target, WaveSize};

/// The starts of options that only say where text goes, what is reported, or when to stop.
const DROPPED: [&str; 14] = [
    "filetype",
    "stop-",
    "simplify-mir",
    "show-mc-",
    "asm-verbose",
    "debug-only",
    "debug-pass",
    "print-",
    "pass-remarks",
    "stats",
    "time-passes",
    "enable-new-pm",
    "amdgpu-dump-",
    "amdgpu-verify-hsa-metadata",
];

/// What a command line of llc says.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CommandLine {
    pub(crate) processor: Option<String>,
    pub(crate) wave: Option<WaveSize>,
    pub(crate) system: Option<System>,
    /// The architecture, if it is not AMD's GCN and its successors.
    pub(crate) other_architecture: Option<String>,
    /// Whether llc would stop before it had made code.
    pub(crate) stops_early: bool,
    /// The rest, each option as one word with one dash, and `-run-pass` turned into `-start-before`.
    pub(crate) flags: Vec<String>,
}

/// Each option with its value, which may be the next word. Files and options that name lit's are left out.
pub(super) fn options<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<(&'a str, Option<&'a str>)> {
    let mut words = words.into_iter().peekable();
    let mut options = Vec::new();
    while let Some(word) = words.next() {
        let option = word.trim_start_matches('-');
        if option.is_empty() || option == word {
            continue;
        }
        let is_file = |next: &str| next.contains('%') || next.ends_with(".ll") || next.ends_with(".mir");
        let (name, value) = match option.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None if ["o", "mattr"].contains(&option) => (option, words.next()),
            None => (option, words.next_if(|next| !next.starts_with('-') && !is_file(next))),
        };
        if !["o", "x"].contains(&name) && !value.is_some_and(|value| value.contains("%t")) {
            options.push((name, value.map(|value| value.trim_matches(['\'', '"']))));
        }
    }
    options
}

pub(super) fn spelled((name, value): (&str, Option<&str>)) -> String {
    value.map_or_else(|| format!("-{name}"), |value| format!("-{name}={value}"))
}

impl CommandLine {
    pub(crate) fn parse<'a>(words: impl IntoIterator<Item = &'a str>) -> CommandLine {
        let mut line = CommandLine::default();
        for (name, value) in options(words) {
            line.stops_early |= name.starts_with("stop-") || name == "run-pass" || name == "passes";
            if name != "debug" && !DROPPED.iter().any(|start| name.starts_with(start)) {
                line.add(name, value);
            }
        }
        line
    }

    fn add(&mut self, name: &str, value: Option<&str>) {
        match (name, value) {
            ("mcpu", Some(processor)) => self.processor = Some(processor.to_owned()),
            ("march", Some(architecture)) => {
                self.set_architecture(architecture);
                self.system.get_or_insert(System::Bare);
            }
            ("mtriple", Some(triple)) => {
                self.set_architecture(triple.split('-').next().unwrap_or_default());
                self.processor = self.processor.take().or(processor_in_triple(triple));
                self.system = Some(System::in_triple(triple));
            }
            ("mattr", Some(features)) => features.split(',').for_each(|feature| self.add_feature(feature)),
            ("run-pass" | "passes", Some(passes)) => {
                let first = passes.split([',', '<']).next().unwrap_or_default();
                let is_first = !self.flags.iter().any(|flag| is_start(flag))
                    && !["none", "require", "machineverifier"].contains(&first);
                if is_first {
                    self.flags.push(format!("-start-before={first}"));
                }
            }
            _ => self.flags.push(spelled((name, value))),
        }
    }

    fn set_architecture(&mut self, name: &str) {
        self.other_architecture = (!name.starts_with("amdg")).then(|| name.to_owned());
    }

    fn add_feature(&mut self, feature: &str) {
        match feature.to_ascii_lowercase().as_str() {
            "+wavefrontsize64" | "wavefrontsize64" | "-wavefrontsize32" => self.wave = Some(WaveSize::W64),
            "+wavefrontsize32" | "wavefrontsize32" | "-wavefrontsize64" => self.wave = Some(WaveSize::W32),
            "" => {}
            feature => self.flags.push(format!("-mattr={feature}")),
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
