//! The YAML keys of a function. Nearly every release adds or removes one, and rejects a file that has any other.

use crate::{Function, Properties, Value};
use std::collections::BTreeSet;

/// Keys that a release without them works out for itself, or has no use for, whatever their values.
const DISPENSABLE: [&str; 16] = [
    "isSSA",
    "noPhis",
    "noVRegs",
    "isCalleeSavedInfoValid",
    "framePointerPolicy",
    "noSignedZerosFPMath",
    "returnsVoid",
    "bytesInStackArgArea",
    "numWaveDispatchSGPRs",
    "numWaveDispatchVGPRs",
    "maxMemoryClusterDWords",
    "minNumAGPRs",
    "vgprForAGPRCopy",
    "sgprForEXECCopy",
    "longBranchReservedReg",
    LDS_KERNEL_ID,
];
const LDS_KERNEL_ID: &str = "LDSKernelId";

/// The keys that a compiler prints. With none, nothing is known, and every key is kept.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Keys(BTreeSet<String>);

impl Keys {
    pub(super) fn learn(&mut self, function: &Function) {
        for properties in [&function.properties, &function.frame.properties, &function.info.properties] {
            self.0.extend(properties.0.iter().map(|(key, _)| key.clone()));
        }
        self.0.extend(function.info.preloaded.iter().map(|preloaded| preloaded.name.clone()));
    }

    /// Removes the keys that the compiler does not print, and says whether there were any. One that says something
    /// stays: either the compiler prints it only where it applies, or the function is beyond this compiler.
    pub(super) fn drop_others(&self, function: &mut Function) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let is_dropped = |(key, value): &mut (String, Value)| {
            !self.0.contains(key) && (DISPENSABLE.contains(&key.as_str()) || says_nothing(value))
        };

        let mut dropped = 0;
        for Properties(entries) in
            [&mut function.properties, &mut function.frame.properties, &mut function.info.properties]
        {
            dropped += entries.extract_if(.., is_dropped).count();
        }
        if !self.0.contains(LDS_KERNEL_ID) {
            dropped += function.info.preloaded.extract_if(.., |preloaded| preloaded.name == LDS_KERNEL_ID).count();
        }
        dropped > 0
    }
}

fn says_nothing(value: &Value) -> bool {
    match value {
        Value::Scalar(text) => ["", "0", "false", "none"].contains(&text.as_str()),
        Value::List(items) => items.is_empty(),
        Value::Map(entries) => entries.0.is_empty(),
    }
}
