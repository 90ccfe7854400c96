//! Register classes and subregister indexes.

use std::fmt;

/// The register file that a class draws from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bank {
    /// `sreg_*` and `sgpr_*`.
    Sgpr,
    /// `vgpr_*` and `vreg_*`.
    Vgpr,
    /// `agpr_*` and `areg_*`.
    Agpr,
    /// `av_*`: either vector file.
    VgprOrAgpr,
    /// `vreg_1`: one boolean a lane, before it is lowered to a lane mask.
    Bool,
}

/// Every spelling, with `#` in place of the width.
const SPELLINGS: &[(&str, Bank)] = &[
    ("sreg_#", Bank::Sgpr),
    ("sgpr_#", Bank::Sgpr),
    ("vgpr_#", Bank::Vgpr),
    ("vreg_#", Bank::Vgpr),
    ("vreg_#_align2", Bank::Vgpr),
    ("agpr_#", Bank::Agpr),
    ("areg_#", Bank::Agpr),
    ("areg_#_align2", Bank::Agpr),
    ("av_#", Bank::VgprOrAgpr),
    ("av_#_align2", Bank::VgprOrAgpr),
    ("sreg_#_xm0", Bank::Sgpr),
    ("sreg_#_xexec", Bank::Sgpr),
    ("sreg_#_xexec_hi", Bank::Sgpr),
    ("sreg_#_xm0_xexec", Bank::Sgpr),
    ("sreg_#_xexec_xnull", Bank::Sgpr),
    ("sreg_#_xnull", Bank::Sgpr),
    ("ccr_sgpr_#", Bank::Sgpr),
    ("gfx_ccr_sgpr_#", Bank::Sgpr),
    ("vgpr_#_lo128", Bank::Vgpr),
    ("vgpr_#_lo256", Bank::Vgpr),
    ("vreg_#_lo256", Bank::Vgpr),
    ("vreg_#_lo256_align2", Bank::Vgpr),
];

/// A register class, such as `sreg_64_xexec` or `vreg_128_align2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegClass {
    spelling: u8,
    bits: u16,
}

impl RegClass {
    /// `sreg_32`.
    pub const SREG_32: RegClass = RegClass { spelling: 0, bits: 32 };
    /// `vgpr_32`.
    pub const VGPR_32: RegClass = RegClass::vgpr(1, false);

    /// `sgpr_N`: plain SGPRs, which every scalar operand of that width accepts.
    pub const fn sgpr(dwords: u32) -> RegClass {
        RegClass { spelling: 1, bits: dwords as u16 * 32 }
    }

    /// `vgpr_32`, `vreg_N` or `vreg_N_align2`.
    pub const fn vgpr(dwords: u32, aligned: bool) -> RegClass {
        RegClass { spelling: if dwords == 1 { 2 } else { 3 + aligned as u8 }, bits: dwords as u16 * 32 }
    }

    /// `agpr_32`, `areg_N` or `areg_N_align2`.
    pub const fn agpr(dwords: u32, aligned: bool) -> RegClass {
        RegClass { spelling: if dwords == 1 { 5 } else { 6 + aligned as u8 }, bits: dwords as u16 * 32 }
    }

    /// `av_32`, `av_N` or `av_N_align2`.
    pub const fn vgpr_or_agpr(dwords: u32, aligned: bool) -> RegClass {
        RegClass { spelling: 8 + (aligned && dwords > 1) as u8, bits: dwords as u16 * 32 }
    }

    /// The class of this name. One that TableGen derived (`_with_`, `_and_`) widens to the class it starts from.
    pub fn from_name(name: &str) -> Option<RegClass> {
        let name = name.split("_with_").next()?.split("_and_").next()?;
        SPELLINGS.iter().enumerate().find_map(|(index, (spelling, _))| {
            let (prefix, suffix) = spelling.split_once('#')?;
            let bits: u16 = name.strip_prefix(prefix)?.strip_suffix(suffix)?.parse().ok()?;
            let exists = match bits {
                1 => prefix == "vreg_",
                16 | 512 | 1024 => true,
                _ => bits.is_multiple_of(32) && (32..=384).contains(&bits),
            };
            exists.then_some(RegClass { spelling: index as u8, bits })
        })
    }

    /// The register file.
    #[inline]
    pub const fn bank(self) -> Bank {
        if self.bits == 1 { Bank::Bool } else { SPELLINGS[self.spelling as usize].1 }
    }

    /// The width in bits.
    pub const fn bits(self) -> u32 {
        self.bits as u32
    }

    /// The number of 32-bit registers in a member.
    pub const fn dwords(self) -> u32 {
        self.bits().div_ceil(32)
    }

    /// Whether the class is a vector tuple that must start at an even register.
    pub fn is_aligned(self) -> bool {
        SPELLINGS[self.spelling as usize].0.ends_with("_align2")
    }

    /// How many registers it has, from the first up, if it does not have them all.
    pub fn limit(self) -> Option<u32> {
        let (_, limit) = SPELLINGS[self.spelling as usize].0.split_once("_lo")?;
        limit.trim_end_matches("_align2").parse().ok()
    }
}

impl fmt::Display for RegClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&SPELLINGS[self.spelling as usize].0.replace('#', &self.bits.to_string()))
    }
}

/// A subregister index: a run of 16-bit halves within a register tuple.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SubReg {
    first_half: u8,
    halves: u8,
}

impl SubReg {
    /// The whole register.
    pub const NONE: SubReg = SubReg { first_half: 0, halves: 0 };

    /// `count` registers, starting at `sub{first}`.
    pub const fn new(first: u32, count: u32) -> SubReg {
        SubReg { first_half: first as u8 * 2, halves: count as u8 * 2 }
    }

    /// The low or high half of `sub{dword}`.
    pub const fn half(dword: u32, high: bool) -> SubReg {
        SubReg { first_half: dword as u8 * 2 + high as u8, halves: 1 }
    }

    /// Parses `sub1`, `sub2_sub3`, `lo16` or `sub1_hi16`.
    pub fn from_name(name: &str) -> Option<SubReg> {
        let dword = |part: &str| part.strip_prefix("sub")?.parse::<u32>().ok().filter(|&index| index < 32);
        // LLVM names a run of registers that has no index of its own by listing all their halves.
        if name.contains("lo16_") {
            let first = if name.starts_with("lo16") { 0 } else { dword(name.split('_').next()?)? };
            let count = name.matches("hi16").count() as u32;
            let halves = (first..first + count).flat_map(|dword| [false, true].map(|high| SubReg::half(dword, high)));
            let spelled = halves.map(|half| half.to_string()).collect::<Vec<_>>().join("_");
            return (spelled == name).then(|| SubReg::new(first, count));
        }
        if let Some((rest, high)) =
            name.strip_suffix("lo16").zip(Some(false)).or(name.strip_suffix("hi16").zip(Some(true)))
        {
            return Some(SubReg::half(if rest.is_empty() { 0 } else { dword(rest.strip_suffix('_')?)? }, high));
        }
        let first = dword(name.split('_').next()?)?;
        let consecutive = name.split('_').zip(first..).all(|(part, index)| dword(part) == Some(index));
        consecutive.then(|| SubReg::new(first, name.split('_').count() as u32))
    }

    /// The 32-bit index with this number in LLVM 22, which is how the indexing pseudos print theirs.
    pub fn from_number(number: i64) -> Option<SubReg> {
        const NUMBERS: [i64; 32] = [
            3, 11, 21, 31, 41, 51, 61, 71, 81, 91, 101, 111, 121, 131, 141, 151, 161, 171, 180, 189, 198, 207, 216,
            225, 234, 243, 251, 259, 266, 272, 277, 281,
        ];
        NUMBERS.iter().position(|&known| known == number).map(|first| SubReg::new(first as u32, 1))
    }

    /// Whether this is [`SubReg::NONE`].
    pub const fn is_none(self) -> bool {
        self.halves == 0
    }

    /// The first 32-bit register touched.
    pub const fn first(self) -> u32 {
        self.first_half as u32 / 2
    }

    /// The number of 32-bit registers touched: 0 for [`SubReg::NONE`].
    pub const fn dwords(self) -> u32 {
        (self.halves as u32).div_ceil(2)
    }

    /// For a 16-bit index, whether it is the high half.
    pub const fn high_half(self) -> Option<bool> {
        if self.halves == 1 { Some(self.first_half % 2 == 1) } else { None }
    }

    /// The index that reaches `inner` of the part that `self` selects.
    pub const fn compose(self, inner: SubReg) -> SubReg {
        if inner.is_none() { self } else { SubReg { first_half: self.first_half + inner.first_half, ..inner } }
    }
}

impl fmt::Display for SubReg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts: Vec<String> = (0..self.dwords()).map(|index| format!("sub{}", self.first() + index)).collect();
        if let Some(high) = self.high_half() {
            parts.truncate(usize::from(self.first() > 0));
            parts.push(if high { "hi16" } else { "lo16" }.to_owned());
        }
        f.write_str(&parts.join("_"))
    }
}
