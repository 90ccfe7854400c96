//! What a program says of the processor, the wave size and the scratch mode that it is for.

use super::Unit;
use crate::error::{Error, Result};
use lanefuzz_isa::{Encoding, Feature, Processor, Reg, ScratchMode, Target, WaveSize, abi};
use lanefuzz_mir::{self as mir, Function, Instr, Operand};

/// The name of the processor that a triple such as `amdgpu9.42-amd-amdhsa` is for. `amdgcn` names none.
pub(crate) fn processor_in_triple(triple: &str) -> Option<String> {
    let version = triple.split('-').next()?.strip_prefix("amdgpu").filter(|version| !version.is_empty())?;
    Some(match version.split_once('.') {
        Some((major, rest)) if rest.len() >= 2 => format!("gfx{major}{rest}"),
        // With no stepping, it stands for a family.
        _ => format!("gfx{}-generic", version.replace('.', "-")),
    })
}

/// The error for a processor that a file or a flag names, and that the simulator lacks.
pub(crate) fn unknown_processor(name: &str) -> Error {
    Error::Usage(format!("the simulator has no processor `{name}`; `lanefuzz list targets` shows those it has"))
}

impl Unit {
    /// The target that the attributes or the triple name, or else the first on which all the MIR verifies.
    pub(crate) fn inferred_target(&self) -> Result<Target> {
        let Some(name) = self.stated_processor() else { return Ok(self.fitting_target()) };
        let unknown = || Error::Usage(format!("{}: {}", self.name, unknown_processor(&name)));
        Ok(with_wave(Processor::from_name(&name).ok_or_else(unknown)?, self.stated_wave()))
    }

    /// The name that the attributes or the triple give.
    pub(crate) fn stated_processor(&self) -> Option<String> {
        let in_attribute = self.attribute("target-cpu").filter(|name| !name.is_empty()).map(str::to_owned);
        in_attribute.or_else(|| processor_in_triple(&self.triple()?))
    }

    /// The first target on which all the MIR verifies.
    pub(crate) fn fitting_target(&self) -> Target {
        let wave = self.stated_wave();
        let fits = |target: &Target| {
            let verifies = |function| self.ir.is_some() || mir::verify(function, *target).is_empty();
            wave.is_none_or(|wave| wave == target.wave) && self.module.functions.iter().all(verifies)
        };
        // MIR that fits several was seldom written for the oldest of a family, whose errata would count against it.
        let is_early =
            |target: &Target| target.processor == Processor::GFX803 || target.processor.has(Feature::Rdna1Hazards);
        let (early, usual): (Vec<Target>, Vec<Target>) = Target::all().partition(is_early);
        usual.into_iter().chain(early).find(fits).unwrap_or(Processor::GFX900.into())
    }

    /// The wave size that the attributes name, or else that the MIR's own EXEC has.
    pub(crate) fn stated_wave(&self) -> Option<WaveSize> {
        let names = |reg: Reg| {
            self.instrs().flat_map(Instr::explicit).filter_map(Operand::as_physical).any(|named| named == reg)
        };
        if self.has_feature("+wavefrontsize64") {
            Some(WaveSize::W64)
        } else if self.has_feature("+wavefrontsize32") {
            Some(WaveSize::W32)
        } else if names(Reg::EXEC) {
            Some(WaveSize::W64)
        } else {
            names(Reg::EXEC_LO).then_some(WaveSize::W32)
        }
    }

    pub(crate) fn attribute(&self, key: &str) -> Option<&str> {
        self.module.functions.iter().find_map(|function| function.signature.attribute(key))
    }

    pub(crate) fn has_feature(&self, feature: &str) -> bool {
        self.attribute("target-features").is_some_and(|features| features.split(',').any(|named| named == feature))
    }

    fn instrs(&self) -> impl Iterator<Item = &Instr> {
        self.module.functions.iter().flat_map(Function::instrs)
    }

    /// The scratch mode that the program is already committed to.
    pub(crate) fn scratch_mode(&self) -> Option<ScratchMode> {
        if self.has_encoding(Encoding::Scratch) || self.has_feature("+enable-flat-scratch") {
            return Some(ScratchMode::Flat);
        }

        // A call or a launch passes the scratch descriptor under MUBUF. MIR with no IR section is written by hand, and
        // may just have left it out.
        let functions = &self.module.functions;
        let calls = || self.instrs().filter(|instr| instr.opcode.is_call() || instr.opcode.is_tail_call());
        let kernels =
            || functions.iter().filter(|function| function.is_kernel() && !function.info.preloaded.is_empty());
        if calls().flat_map(Instr::reads).any(|operand| operand.reg == abi::SCRATCH_DESCRIPTOR.into())
            || kernels().any(|kernel| kernel.info.preloaded("privateSegmentBuffer").is_some())
        {
            return Some(ScratchMode::Mubuf);
        }
        if calls().next().is_some() || kernels().next().is_some() {
            return self.module.ir.is_some().then_some(ScratchMode::Flat);
        }

        if self.has_encoding(Encoding::Buffer) {
            return Some(ScratchMode::Mubuf);
        }
        self.takes_argument_in_descriptor().then_some(ScratchMode::Flat)
    }

    fn has_encoding(&self, encoding: Encoding) -> bool {
        let has_it = |instr: &Instr| instr.opcode.as_target().is_some_and(|opcode| opcode.encoding() == encoding);
        self.instrs().any(|instr| has_it(instr) && !instr.explicit().is_empty())
    }

    /// Whether a function receives a value in the registers that MUBUF would need.
    fn takes_argument_in_descriptor(&self) -> bool {
        let functions = &self.module.functions;
        let entries = functions.iter().filter_map(|function| Some(&function[*function.layout.first()?]));
        let is_part = |reg: Reg| reg != abi::SCRATCH_DESCRIPTOR && abi::SCRATCH_DESCRIPTOR.contains(reg);
        functions.iter().all(|function| function.scratch_descriptor() == abi::SCRATCH_DESCRIPTOR)
            && entries.flat_map(|entry| &entry.live_ins).any(|&(reg, _)| is_part(reg))
    }
}

/// The processor at this wave size, if it has a choice.
pub(crate) fn with_wave(processor: Processor, wave: Option<WaveSize>) -> Target {
    match wave {
        Some(wave) if processor.runs(wave) => Target { processor, wave },
        _ => processor.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::processor_in_triple;

    #[test]
    fn a_triple_names_a_processor_or_a_family() {
        let triples = ["amdgpu9.0a-amd-amdhsa", "amdgpu11.00--", "amdgpu9.4-amd-amdhsa", "amdgpu-amd", "amdgcn-amd"];
        let names = triples.map(|triple| processor_in_triple(triple).unwrap_or_default());
        assert_eq!(names, ["gfx90a", "gfx1100", "gfx9-4-generic", "", ""]);
    }
}
