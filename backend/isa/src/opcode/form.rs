//! The forms that an operation comes in.

use std::fmt;
use std::ops::BitOr;

/// How an operation is encoded and addressed: the set of suffixes on its MIR name.
///
/// `V_ADD_F16_fake16_e64` has the form `Form::FAKE16 | Form::E64`. Test for one suffix with [`Form::has`].
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(Rust, packed(2))] // So that an opcode fits in one machine word.
pub struct Form {
    /// For a `V_DUAL`, [`PAIR_MARK`], perhaps [`LONG_MARK`], and six bits of a byte for the number of each component.
    pair: u16,
    /// A bit for each suffix.
    bits: u32,
}

const PAIR_MARK: u16 = 1 << 15;
const LONG_MARK: u16 = 1 << 14;

macro_rules! suffixes {
    ($($(#[$doc:meta])* $name:ident = $bit:literal $text:literal;)*) => {
        impl Form {
            $($(#[$doc])* pub const $name: Self = Self { pair: 0, bits: 1 << $bit };)*
        }

        /// In the order in which they appear in a name.
        const SUFFIXES: &[(Form, &str)] = &[$((Form::$name, $text)),*];
    };
}

suffixes! {
    /// The revision from gfx9: an LDS instruction that does not read M0, or a 16-bit one that keeps the other half.
    GFX9 = 0 "gfx9";
    /// The revision for gfx11.
    GFX11 = 1 "gfx11";
    /// The revision for gfx12.
    GFX12 = 2 "gfx12";
    /// The revision for gfx1250.
    GFX1250 = 31 "gfx1250";
    /// The revision with `op_sel`.
    OPSEL = 3 "opsel";
    /// The revision that LLVM calls `_pseudo`, mostly gfx12's short encodings of 64-bit operations.
    PSEUDO = 4 "pseudo";
    /// A matrix instruction whose addend is tied to its result.
    MAC = 5 "mac";
    /// A matrix instruction whose addend and result are VGPRs.
    VGPRCD = 6 "vgprcd";
    /// A buffer instruction whose `soffset` must be a register, as on gfx12.
    VBUFFER = 7 "VBUFFER";
    /// A buffer access with no address VGPR.
    OFFSET = 8 "OFFSET";
    /// A buffer access with an offset in a VGPR.
    OFFEN = 9 "OFFEN";
    /// A buffer access with an index in a VGPR.
    IDXEN = 10 "IDXEN";
    /// A buffer access with an index and an offset in a VGPR pair.
    BOTHEN = 11 "BOTHEN";
    /// A global access with an SGPR base and a VGPR offset, or a scratch access with only an SGPR.
    SADDR = 12 "SADDR";
    /// A scratch access with no address register.
    ST = 13 "ST";
    /// A scratch access with both an SGPR and a VGPR.
    SVS = 14 "SVS";
    /// A scalar load with an offset in an SGPR.
    SGPR = 15 "SGPR";
    /// A scalar load with an immediate offset.
    IMM = 16 "IMM";
    /// An atomic that returns the old value.
    RTN = 17 "RTN";
    /// A buffer access that whole-quad mode must not widen.
    EXACT = 18 "exact";
    /// An atomic or LDS instruction whose data are AGPRs.
    AGPR = 19 "agpr";
    /// A scalar load whose result may not overlap its address.
    EARLY_CLOBBER = 20 "ec";
    /// From gfx11: 16-bit operands in the low halves of 32-bit registers.
    FAKE16 = 21 "fake16";
    /// From gfx11: 16-bit operands in either half of a register. The other half of the result is kept.
    T16 = 22 "t16";
    /// From gfx10: a `v_cmpx` that writes only EXEC.
    NO_SDST = 23 "nosdst";
    /// The 32-bit vector encodings.
    E32 = 24 "e32";
    /// The 64-bit vector encoding.
    E64 = 25 "e64";
    /// Sub-dword addressing.
    SDWA = 26 "sdwa";
    /// The first source comes from another lane.
    DPP = 27 "dpp";
    /// A WMMA whose addend is tied to its result.
    TWO_ADDRESS = 28 "twoaddr";
    /// A WMMA whose addend is free.
    THREE_ADDRESS = 29 "threeaddr";
    /// An `s_setreg` that changes only the floating-point modes.
    MODE = 30 "mode";
}

impl Form {
    /// No suffix.
    pub const PLAIN: Self = Self { pair: 0, bits: 0 };
    /// A scalar load with an offset in an SGPR and an immediate one.
    pub const SGPR_IMM: Self = Self::SGPR.with(Self::IMM);
    /// A `V_DUAL` in three dwords, which MIR calls `e96`.
    pub(crate) const LONG_PAIR: Self = Self { pair: LONG_MARK, bits: 0 };

    /// The suffixes that follow from the processor, and which [`crate::Opcode::on`] chooses.
    pub(crate) const REVISIONS: Self = Self::GFX9
        .with(Self::GFX11)
        .with(Self::GFX12)
        .with(Self::GFX1250)
        .with(Self::OPSEL)
        .with(Self::PSEUDO)
        .with(Self::VBUFFER)
        .with(Self::FAKE16)
        .with(Self::NO_SDST);

    /// This form with the suffixes of `other` too.
    pub const fn with(self, other: Self) -> Self {
        Self { pair: self.pair | other.pair, bits: self.bits | other.bits }
    }

    /// This form without the suffixes of `other`.
    pub const fn without(self, other: Self) -> Self {
        Self { bits: self.bits & !other.bits, ..self }
    }

    /// Whether this form has every suffix of `other`.
    pub const fn has(self, other: Self) -> bool {
        self.bits & other.bits == other.bits
    }

    /// Whether this form has any suffix of `other`.
    pub const fn has_any(self, other: Self) -> bool {
        self.bits & other.bits != 0
    }

    pub(crate) const fn with_pair(self, pair: [u8; 2]) -> Self {
        Self { pair: self.pair | PAIR_MARK | u16::from_be_bytes(pair), ..self }
    }

    pub(crate) const fn pair(self) -> Option<[u8; 2]> {
        if self.pair == 0 { None } else { Some((self.pair & !(PAIR_MARK | LONG_MARK)).to_be_bytes()) }
    }

    pub(crate) const fn is_long_pair(self) -> bool {
        self.pair & LONG_MARK != 0
    }

    /// The form with the suffixes in a text such as `fake16_e64`.
    pub(crate) fn from_suffixes(text: &str) -> Option<Self> {
        text.split('_').try_fold(Self::PLAIN, |form, word| {
            SUFFIXES.iter().find(|suffix| suffix.1 == word).map(|suffix| form | suffix.0)
        })
    }
}

impl BitOr for Form {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.with(other)
    }
}

/// The suffixes, each after an underscore.
impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_long_pair() { "_e96" } else { "" })?;
        SUFFIXES.iter().filter(|suffix| self.has(suffix.0)).try_for_each(|suffix| write!(f, "_{}", suffix.1))
    }
}

impl fmt::Debug for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Form({self})")
    }
}
