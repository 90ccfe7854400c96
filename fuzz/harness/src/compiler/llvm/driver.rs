//! The two programs that run LLVM's code generator, and how each is told what llc's flags say.

use crate::program::{Language, System};
use crate::verdict::Strategy;
use lanefuzz_isa::{Processor, WaveSize};

/// llc, or the part of clang that its own driver starts. Both are given the same [`Strategy`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::compiler) enum Driver {
    Llc,
    Clang,
}

/// What a run is to write.
#[derive(Clone, Copy)]
pub(super) enum Output {
    Object,
    /// Assembly, or MIR if a flag stops it early.
    Text,
    Nothing,
}

impl Driver {
    pub(in crate::compiler) fn name(self) -> &'static str {
        match self {
            Driver::Llc => "llc",
            Driver::Clang => "clang",
        }
    }

    /// The arguments that spell a strategy.
    pub(in crate::compiler) fn arguments(self, strategy: &Strategy, has_processor_in_triple: bool) -> Vec<String> {
        let processor = strategy.target.processor;
        let triple = System::of(strategy).triple(&architecture(processor, has_processor_in_triple));
        let mut flags = strategy.flags.clone();
        flags.retain(|flag| !System::is_flag(flag));
        if processor.has_wave32() && strategy.target.wave == WaveSize::W64 {
            flags.insert(0, "-mattr=+wavefrontsize64".to_owned());
        }

        if self == Driver::Llc {
            return [format!("-mtriple={triple}"), format!("-mcpu={processor}")].into_iter().chain(flags).collect();
        }
        // llc's default level is 2, and it runs no optimizer first. A later level overrides this one.
        let start = ["-cc1", "-triple", &triple, "-target-cpu", processor.name(), "-O2", "-disable-llvm-passes"];
        let mut arguments: Vec<String> = start.map(str::to_owned).into();
        for flag in flags {
            if let Some(feature) = flag.strip_prefix("-mattr=") {
                let sign = if feature.starts_with(['+', '-']) { "" } else { "+" };
                arguments.extend(["-target-feature".to_owned(), format!("{sign}{feature}")]);
            } else if flag.starts_with("-O") {
                arguments.push(flag.replace('=', ""));
            } else {
                arguments.extend(["-mllvm".to_owned(), flag]);
            }
        }
        arguments
    }

    /// What makes it print assembly for a file of LLVM IR.
    pub(in crate::compiler) fn assembly_flags(self) -> &'static [&'static str] {
        if self == Driver::Clang { &["-S"] } else { &[] }
    }

    /// The arguments that make it read standard input and write standard output.
    pub(super) fn piped(self, language: Language, output: Output) -> Vec<&'static str> {
        let mut arguments = match (self, language) {
            (Driver::Llc, Language::Mir) => vec!["-x=mir", "-o", "-"],
            (Driver::Llc, Language::Ir) => vec!["-x=ir", "-o", "-"],
            (Driver::Clang, _) => vec!["-Wno-override-module", "-x", "ir", "-o", "-", "-"],
        };
        arguments.extend(match (self, output) {
            (Driver::Llc, Output::Object) => &["-filetype=obj"],
            (Driver::Llc, Output::Nothing) => &["-filetype=null"],
            (Driver::Clang, Output::Object) => &["-emit-obj"],
            (Driver::Clang, Output::Nothing) => &["-emit-codegen-only"],
            (_, Output::Text) => self.assembly_flags(),
        });
        arguments
    }
}

/// `amdgcn`, or the likes of `amdgpu9.0a`.
fn architecture(processor: Processor, has_processor: bool) -> String {
    if !has_processor {
        return "amdgcn".to_owned();
    }
    let version = processor.name().trim_start_matches("gfx");
    if let Some(family) = version.strip_suffix("-generic") {
        return format!("amdgpu{}", family.replace('-', "."));
    }
    // The last two characters are the minor version and the stepping.
    let (major, rest) = version.split_at(version.len() - 2);
    format!("amdgpu{major}.{rest}")
}
