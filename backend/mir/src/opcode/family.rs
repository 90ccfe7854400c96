//! Pseudo-instructions that come in one opcode for each register width.

use std::fmt;

named! {
    /// The registers that a spill pseudo takes.
    pub enum SpillBank {
        Sgpr = "S", Vgpr = "V", Agpr = "A", VgprOrAgpr = "AV", WholeWave = "WWM_V", WholeWaveVgprOrAgpr = "WWM_AV",
    }
}

/// `SI_SPILL_V64_SAVE` and its like.
///
/// The operands are the register and the slot; for vector registers, then the stack pointer and a byte offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spill {
    /// The register file.
    pub bank: SpillBank,
    /// The width of the register.
    pub bits: u16,
    /// `SAVE`, as against `RESTORE`.
    pub save: bool,
}

impl Spill {
    pub(super) fn from_name(name: &str) -> Option<Spill> {
        let (register, direction) = name.strip_prefix("SI_SPILL_")?.rsplit_once('_')?;
        // From release 23, the save of a callee-saved register has a name of its own, to get unwind information.
        let register = register.trim_end_matches("_CFI");
        let (bank, bits) = register.split_at(register.find(|c: char| c.is_ascii_digit())?);
        let bits = bits
            .parse()
            .ok()
            .filter(|&bits: &u16| bits == 16 || bits.is_multiple_of(32) && (32..=1024).contains(&bits))?;
        let spill = Spill { bank: SpillBank::from_name(bank)?, bits, save: direction == "SAVE" };
        (spill.save || direction == "RESTORE").then_some(spill)
    }
}

impl fmt::Display for Spill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SI_SPILL_{}{}_{}", self.bank.name(), self.bits, if self.save { "SAVE" } else { "RESTORE" })
    }
}

named! {
    /// The ways to reach an element of a tuple by a variable index.
    pub enum IndirectKind {
        Read = "SI_INDIRECT_SRC_V",
        Write = "SI_INDIRECT_DST_V",
        ScalarWriteMovrel = "S_INDIRECT_REG_WRITE_MOVREL_B32_V",
        ScalarWriteMovrel64 = "S_INDIRECT_REG_WRITE_MOVREL_B64_V",
        WriteMovrel = "V_INDIRECT_REG_WRITE_MOVREL_B32_V",
        ReadGprIndex = "V_INDIRECT_REG_READ_GPR_IDX_B32_V",
        WriteGprIndex = "V_INDIRECT_REG_WRITE_GPR_IDX_B32_V",
    }
}

/// `V_INDIRECT_REG_WRITE_MOVREL_B32_V8` and its like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Indirect {
    /// The way.
    pub kind: IndirectKind,
    /// The number of elements in the tuple.
    pub elements: u8,
}

impl Indirect {
    pub(super) fn from_name(name: &str) -> Option<Indirect> {
        let (kind, elements) = name.split_at(name.rfind('V')? + 1);
        Some(Indirect { kind: IndirectKind::from_name(kind)?, elements: elements.parse().ok()? })
    }
}

impl fmt::Display for Indirect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.kind.name(), self.elements)
    }
}
