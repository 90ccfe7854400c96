//! Registers, and their names in assembly and in MIR.
//!
//! The special registers sit in the scalar file at indexes that are the same on every processor. Only the encoder and
//! the decoder know their hardware numbers.

use std::fmt;
use std::ops::Range;

use crate::{VgprBanks, WaveSize};

/// A register file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RegFile {
    /// SGPRs and the special registers: one value for the wave.
    Scalar,
    /// VGPRs: one value for each lane.
    Vector,
    /// AGPRs: one value for each lane, on CDNA.
    Accumulator,
}

impl RegFile {
    /// Every file.
    pub const ALL: [Self; 3] = [Self::Scalar, Self::Vector, Self::Accumulator];

    /// One more than the highest index of a physical register in this file.
    pub const fn physical_count(self) -> u32 {
        match self {
            Self::Scalar => Reg::FLAT_SCRATCH_BASE.end(),
            Self::Vector => VgprBanks::COUNT * VgprBanks::SIZE,
            Self::Accumulator => 256,
        }
    }

    const fn letter(self) -> char {
        match self {
            Self::Scalar => 's',
            Self::Vector => 'v',
            Self::Accumulator => 'a',
        }
    }
}

/// Sixteen bits of a 32-bit register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Half {
    /// Bits 0 to 15.
    Low,
    /// Bits 16 to 31.
    High,
}

/// A run of consecutive 32-bit registers in one file, or half of one register.
///
/// The index may lie beyond [`RegFile::physical_count`], which lets an interpreter run virtual registers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg {
    file: RegFile,
    index: u32,
    dwords: u8,
    half: Option<Half>,
}

const SGPR_COUNT: u32 = 106;
const TTMPS: Range<u32> = 108..124;

/// Each special register with its name in MIR and in assembly.
const SPECIALS: [(Reg, &str, &str); 32] = [
    (Reg::VCC, "vcc", "vcc"),
    (Reg::VCC_LO, "vcc_lo", "vcc_lo"),
    (Reg::VCC_HI, "vcc_hi", "vcc_hi"),
    (Reg::EXEC, "exec", "exec"),
    (Reg::EXEC_LO, "exec_lo", "exec_lo"),
    (Reg::EXEC_HI, "exec_hi", "exec_hi"),
    (Reg::SCC, "scc", "src_scc"),
    (Reg::SCC, "src_scc", "src_scc"),
    (Reg::MODE, "mode", "mode"),
    (Reg::M0, "m0", "m0"),
    (Reg::NULL, "sgpr_null", "null"),
    (Reg::NULL64, "sgpr_null64", "null"),
    (Reg::FLAT_SCRATCH, "flat_scr", "flat_scratch"),
    (Reg::FLAT_SCRATCH_LO, "flat_scr_lo", "flat_scratch_lo"),
    (Reg::FLAT_SCRATCH_HI, "flat_scr_hi", "flat_scratch_hi"),
    (Reg::XNACK_MASK, "xnack_mask", "xnack_mask"),
    (Reg::XNACK_MASK.dword(0), "xnack_mask_lo", "xnack_mask_lo"),
    (Reg::XNACK_MASK.dword(1), "xnack_mask_hi", "xnack_mask_hi"),
    (Reg::VCCZ, "src_vccz", "src_vccz"),
    (Reg::EXECZ, "src_execz", "src_execz"),
    (Reg::SHARED_BASE, "src_shared_base", "src_shared_base"),
    (Reg::SHARED_BASE.dword(0), "src_shared_base_lo", "src_shared_base"),
    (Reg::SHARED_LIMIT, "src_shared_limit", "src_shared_limit"),
    (Reg::SHARED_LIMIT.dword(0), "src_shared_limit_lo", "src_shared_limit"),
    (Reg::PRIVATE_BASE, "src_private_base", "src_private_base"),
    (Reg::PRIVATE_BASE.dword(0), "src_private_base_lo", "src_private_base"),
    (Reg::PRIVATE_LIMIT, "src_private_limit", "src_private_limit"),
    (Reg::PRIVATE_LIMIT.dword(0), "src_private_limit_lo", "src_private_limit"),
    (Reg::FLAT_SCRATCH_BASE.dword(0), "src_flat_scratch_base_lo", "src_flat_scratch_base_lo"),
    (Reg::FLAT_SCRATCH_BASE.dword(1), "src_flat_scratch_base_hi", "src_flat_scratch_base_hi"),
    (Reg::FLAT_SCRATCH_BASE, "src_flat_scratch_base", "src_flat_scratch_base_lo"),
    (Reg::ASYNC_COUNT, "asynccnt", "asynccnt"),
];

impl Reg {
    /// The vector condition code, all 64 bits.
    pub const VCC: Self = Self::sgprs(106, 2);
    /// The low half of VCC, which is all of it in wave32.
    pub const VCC_LO: Self = Self::VCC.dword(0);
    /// The high half of VCC.
    pub const VCC_HI: Self = Self::VCC.dword(1);
    /// The index register for `movrel` and some LDS instructions.
    pub const M0: Self = Self::sgpr(124);
    /// The mask of active lanes, all 64 bits.
    pub const EXEC: Self = Self::sgprs(126, 2);
    /// The low half of EXEC, which is all of it in wave32.
    pub const EXEC_LO: Self = Self::EXEC.dword(0);
    /// The high half of EXEC.
    pub const EXEC_HI: Self = Self::EXEC.dword(1);
    /// The address of the wave's scratch, for `scratch_*` and `flat_*`.
    pub const FLAT_SCRATCH: Self = Self::sgprs(128, 2);
    /// The low half of `FLAT_SCRATCH`.
    pub const FLAT_SCRATCH_LO: Self = Self::FLAT_SCRATCH.dword(0);
    /// The high half of `FLAT_SCRATCH`.
    pub const FLAT_SCRATCH_HI: Self = Self::FLAT_SCRATCH.dword(1);
    /// The lanes whose memory access is to be replayed, on gfx9.
    pub const XNACK_MASK: Self = Self::sgprs(130, 2);
    /// The scalar condition code: 0 or 1.
    pub const SCC: Self = Self::sgpr(132);
    /// The rounding and denormal modes.
    pub const MODE: Self = Self::sgpr(133);
    /// Reads as 1 when VCC is zero.
    pub const VCCZ: Self = Self::sgpr(134);
    /// Reads as 1 when EXEC is zero.
    pub const EXECZ: Self = Self::sgpr(135);
    /// The first flat address of LDS.
    pub const SHARED_BASE: Self = Self::sgprs(136, 2);
    /// The last flat address of LDS.
    pub const SHARED_LIMIT: Self = Self::sgprs(138, 2);
    /// The first flat address of scratch.
    pub const PRIVATE_BASE: Self = Self::sgprs(140, 2);
    /// The last flat address of scratch.
    pub const PRIVATE_LIMIT: Self = Self::sgprs(142, 2);
    /// Reads as zero and ignores writes, from gfx10 on.
    pub const NULL: Self = Self::sgpr(144);
    /// [`Reg::NULL`] as a 64-bit operand.
    pub const NULL64: Self = Self::sgprs(144, 2);
    /// The flat address of the first lane's scratch, with [`Feature::GlobalScratch`](crate::Feature::GlobalScratch).
    pub const FLAT_SCRATCH_BASE: Self = Self::sgprs(146, 2);
    /// Exists only in MIR, where it keeps asynchronous transfers and their waits in order.
    pub const ASYNC_COUNT: Self = Self::sgpr(125);

    /// `dwords` registers of `file`, from `index` up.
    pub const fn new(file: RegFile, index: u32, dwords: u32) -> Self {
        Self { file, index, dwords: dwords as u8, half: None }
    }

    /// One SGPR.
    pub const fn sgpr(index: u32) -> Self {
        Self::sgprs(index, 1)
    }

    /// A tuple of SGPRs.
    pub const fn sgprs(index: u32, dwords: u32) -> Self {
        Self::new(RegFile::Scalar, index, dwords)
    }

    /// One VGPR.
    pub const fn vgpr(index: u32) -> Self {
        Self::vgprs(index, 1)
    }

    /// A tuple of VGPRs.
    pub const fn vgprs(index: u32, dwords: u32) -> Self {
        Self::new(RegFile::Vector, index, dwords)
    }

    /// One AGPR.
    pub const fn agpr(index: u32) -> Self {
        Self::agprs(index, 1)
    }

    /// A tuple of AGPRs.
    pub const fn agprs(index: u32, dwords: u32) -> Self {
        Self::new(RegFile::Accumulator, index, dwords)
    }

    /// One of the trap handler's 16 registers.
    pub const fn ttmp(number: u32) -> Self {
        Self::sgpr(TTMPS.start + number)
    }

    /// The part of VCC that a wave of this size uses.
    pub const fn vcc(wave: WaveSize) -> Self {
        Self::VCC.slice(0, wave.mask_dwords())
    }

    /// The part of EXEC that a wave of this size uses.
    pub const fn exec(wave: WaveSize) -> Self {
        Self::EXEC.slice(0, wave.mask_dwords())
    }

    /// The register file.
    pub const fn file(self) -> RegFile {
        self.file
    }

    /// The index of the first register.
    pub const fn index(self) -> u32 {
        self.index
    }

    /// The number of 32-bit registers. A half counts as one.
    pub const fn dwords(self) -> u32 {
        self.dwords as u32
    }

    /// One more than the index of the last register.
    pub const fn end(self) -> u32 {
        self.index + self.dwords()
    }

    /// The indexes of all the registers.
    pub const fn indexes(self) -> Range<u32> {
        self.index..self.end()
    }

    /// Which half this is, if it is one.
    pub const fn half(self) -> Option<Half> {
        self.half
    }

    /// Half of the first register.
    pub const fn with_half(self, half: Half) -> Self {
        Self { dwords: 1, half: Some(half), ..self }
    }

    /// The register that this is half of, or else itself.
    pub const fn whole(self) -> Self {
        Self { half: None, ..self }
    }

    /// `dwords` registers, starting `offset` registers into this one.
    pub const fn slice(self, offset: u32, dwords: u32) -> Self {
        Self::new(self.file, self.index + offset, dwords)
    }

    /// The single register `offset` registers into this one.
    pub const fn dword(self, offset: u32) -> Self {
        self.slice(offset, 1)
    }

    /// Each 32-bit register in turn.
    #[inline]
    pub fn units(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        (0..self.dwords()).map(move |offset| self.dword(offset))
    }

    /// Whether this is in the scalar file.
    pub const fn is_scalar(self) -> bool {
        matches!(self.file, RegFile::Scalar)
    }

    /// Whether this is a numbered SGPR, rather than a special or a vector register.
    pub const fn is_sgpr(self) -> bool {
        self.is_scalar() && self.index < SGPR_COUNT
    }

    /// Whether this is [`Reg::NULL`] at any width.
    pub const fn is_null(self) -> bool {
        self.is_scalar() && self.index == Self::NULL.index
    }

    pub(crate) fn is_ttmp(self) -> bool {
        self.is_scalar() && TTMPS.contains(&self.index)
    }

    /// Whether the two have any bit in common.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        let other_half = matches!((self.half, other.half), (Some(one), Some(two)) if one != two);
        self.file == other.file && self.index < other.end() && other.index < self.end() && !other_half
    }

    /// Whether every bit of `other` is in this register.
    #[inline]
    pub fn contains(self, other: Self) -> bool {
        let covers_half = self.half.is_none() || self.half == other.half;
        self.file == other.file && self.index <= other.index && other.end() <= self.end() && covers_half
    }

    /// The register that MIR spells so, with or without the `$`.
    pub fn from_mir_name(name: &str) -> Option<Self> {
        let name = name.strip_prefix('$').unwrap_or(name);
        for (suffix, half) in [("_lo16", Half::Low), ("_hi16", Half::High)] {
            if let Some(whole) = name.strip_suffix(suffix) {
                return Self::from_whole_name(whole).filter(|reg| reg.dwords == 1).map(|reg| reg.with_half(half));
            }
        }
        Self::from_whole_name(name)
    }

    /// The register that assembly spells so, such as `v7`, `s[4:5]`, `v1.h` or `vcc_lo`.
    pub fn from_assembly_name(name: &str) -> Option<Self> {
        if let Some(special) = SPECIALS.iter().find(|special| special.2 == name) {
            return Some(special.0);
        }
        for (suffix, half) in [(".l", Half::Low), (".h", Half::High)] {
            if let Some(whole) = name.strip_suffix(suffix) {
                return Self::from_assembly_name(whole).filter(|reg| reg.dwords == 1).map(|reg| reg.with_half(half));
            }
        }

        let (letter, indexes) = name.split_at_checked(1)?;
        let range = indexes.strip_prefix('[').and_then(|range| range.strip_suffix(']')).unwrap_or(indexes);
        let (first, last) = range.split_once(':').unwrap_or((range, range));
        let first = numbered_register(&format!("{letter}gpr{first}"))?;
        let last = numbered_register(&format!("{letter}gpr{last}"))?;
        let dwords = last.index().checked_sub(first.index())? + 1;
        (dwords <= 32).then(|| Self::new(first.file(), first.index(), dwords))
    }

    fn from_whole_name(name: &str) -> Option<Self> {
        let mut parts = name.split('_').map(numbered_register);
        let Some(mut tuple) = parts.next()? else {
            return SPECIALS.iter().find(|special| special.1 == name).map(|special| special.0);
        };
        for part in parts {
            if part? != tuple.dword(tuple.dwords()) || tuple.dwords == 32 {
                return None;
            }
            tuple.dwords += 1;
        }
        Some(tuple)
    }

    /// The name in MIR, with its `$`.
    pub fn mir_name(self) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            f.write_str("$")?;
            match self.special() {
                Some((_, name, _)) => f.write_str(name)?,
                None => self.write_mir_tuple(f)?,
            }
            f.write_str(self.half.map_or("", |half| if half == Half::Low { "_lo16" } else { "_hi16" }))
        })
    }

    fn write_mir_tuple(self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, unit) in self.units().enumerate() {
            let separator = if position == 0 { "" } else { "_" };
            if self.is_ttmp() {
                write!(f, "{separator}ttmp{}", unit.index - TTMPS.start)?;
            } else {
                write!(f, "{separator}{}gpr{}", self.file.letter(), unit.index)?;
            }
        }
        Ok(())
    }

    fn special(self) -> Option<&'static (Reg, &'static str, &'static str)> {
        if !self.is_scalar() || self.is_sgpr() {
            return None;
        }
        SPECIALS.iter().find(|special| special.0 == self.whole())
    }
}

fn numbered_register(name: &str) -> Option<Reg> {
    let (prefix, digits) = name.split_at_checked(4)?;
    let number: u32 = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
    match prefix {
        "sgpr" if number < SGPR_COUNT => Some(Reg::sgpr(number)),
        "vgpr" if number < RegFile::Vector.physical_count() => Some(Reg::vgpr(number)),
        "agpr" if number < RegFile::Accumulator.physical_count() => Some(Reg::agpr(number)),
        "ttmp" if (number as usize) < TTMPS.len() => Some(Reg::ttmp(number)),
        _ => None,
    }
}

/// The name in assembly.
impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((_, _, name)) = self.special() {
            return f.write_str(name);
        }
        let first = if self.is_ttmp() {
            f.write_str("ttmp")?;
            self.index - TTMPS.start
        } else {
            write!(f, "{}", self.file.letter())?;
            self.index
        };
        match self.half {
            Some(Half::Low) => write!(f, "{first}.l"),
            Some(Half::High) => write!(f, "{first}.h"),
            None if self.dwords == 1 => write!(f, "{first}"),
            None => write!(f, "[{first}:{}]", first + self.dwords() - 1),
        }
    }
}

impl fmt::Debug for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
