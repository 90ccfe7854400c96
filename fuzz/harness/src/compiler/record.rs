//! What a finding stores of its compiler: enough to open it again, and to say how to run it by hand.

use super::llvm::Driver;
use super::{Command, Compiler, Llc};
use crate::error::{Error, Result};
use crate::verdict::Strategy;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// With nothing in it, it is that of the built-in backend.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Record {
    pub(crate) llc: Option<PathBuf>,
    pub(crate) plant: Option<String>,
    pub(crate) details: Details,
}

/// The fields of a record that not every finding has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Details {
    /// Whether `llc` is a clang.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_clang: bool,
    /// Whether it wants a triple that names the processor.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) has_processor_in_triple: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) command: Option<String>,
    /// The llc that supplied the reference for `command`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) reference_llc: Option<PathBuf>,
}

impl Record {
    /// The compiler. `other_llc` replaces the llc that it is, or that supplies its reference.
    pub(crate) fn open(&self, other_llc: Option<&Llc>) -> Result<Compiler> {
        if let Some(path) = &self.llc {
            return other_llc.cloned().map_or_else(|| Llc::open(path), Ok).map(Compiler::Llc);
        }
        if let Some(line) = &self.details.command {
            // Any llc can supply the reference, and the one that did may not be on this machine.
            let recorded = || Llc::open(self.details.reference_llc.as_ref()?).ok();
            return Command::new(line, other_llc.cloned().or_else(recorded)).map(Compiler::Command);
        }
        let plant = self.plant.as_deref().map(str::parse).transpose();
        plant.map(Compiler::Builtin).map_err(|error| Error::Input(error.to_string()))
    }

    pub(crate) fn has_command(&self) -> bool {
        self.details.command.is_some()
    }

    /// Whether the other is of the same kind, so that it takes the same strategies.
    pub(crate) fn is_like(&self, other: &Record) -> bool {
        self.llc.is_some() == other.llc.is_some() && self.details.command.is_some() == other.details.command.is_some()
    }

    /// The flags that make llc do what the compiler does under `strategy`, if it is an LLVM that takes them.
    pub(crate) fn llc_flags(&self, strategy: &Strategy) -> Option<Vec<String>> {
        self.llc.as_ref()?;
        Some(Driver::Llc.arguments(strategy, self.details.has_processor_in_triple))
    }

    /// The command that prints the assembly of `file`, if the compiler is one of LLVM's.
    pub(crate) fn llvm_command(&self, strategy: &Strategy, file: &str) -> Option<Vec<String>> {
        self.llc.as_ref()?;
        let driver = if self.details.is_clang { Driver::Clang } else { Driver::Llc };
        let mut words = vec![driver.name().to_owned()];
        words.extend(driver.arguments(strategy, self.details.has_processor_in_triple));
        words.extend(driver.assembly_flags().iter().chain(&[file, "-o", "-"]).map(|&word| word.to_owned()));
        Some(words)
    }

    /// The options of `lanefuzz check` that choose a compiler which is not one of LLVM's.
    pub(crate) fn check_options(&self) -> Vec<String> {
        let plant = self.plant.iter().map(|plant| format!("--plant={plant}"));
        plant.chain(self.details.command.iter().map(|line| format!("--command={line}"))).collect()
    }

    /// The words after `--` that spell `strategy` alone.
    pub(crate) fn check_flags(&self, strategy: &Strategy) -> Vec<String> {
        // With no flags at all, the built-in backend would be tried under every strategy.
        let is_default = strategy.flags.is_empty() && self.details.command.is_none();
        if is_default { vec!["default".to_owned()] } else { strategy.flags.clone() }
    }
}
