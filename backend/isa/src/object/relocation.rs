//! The kinds of relocation, and the value that each one writes.

/// How a symbol's address goes into code or data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RelocationKind {
    /// The low half of the address.
    Abs32Lo = 1,
    /// The high half of the address.
    Abs32Hi = 2,
    /// The address.
    Abs64 = 3,
    /// The distance to the symbol, in 32 bits.
    Rel32 = 4,
    /// The distance to the symbol.
    Rel64 = 5,
    /// The address, in 32 bits.
    Abs32 = 6,
    /// The distance to the symbol's GOT entry, in 32 bits.
    GotPcRel = 7,
    /// The low half of the distance to the symbol's GOT entry.
    GotPcRel32Lo = 8,
    /// The high half of the distance to the symbol's GOT entry.
    GotPcRel32Hi = 9,
    /// The low half of the distance to the symbol.
    Rel32Lo = 10,
    /// The high half of the distance to the symbol.
    Rel32Hi = 11,
    /// An address within a linked object. It has no symbol: the load address stands for one.
    Relative64 = 13,
    /// The distance to the symbol as a branch counts it.
    Rel16 = 14,
}

impl RelocationKind {
    pub(super) fn from_elf(number: u32) -> Option<Self> {
        use RelocationKind::*;
        let absolute = [Abs32Lo, Abs32Hi, Abs64, Abs32, Relative64];
        let relative = [Rel32, Rel64, GotPcRel, GotPcRel32Lo, GotPcRel32Hi, Rel32Lo, Rel32Hi, Rel16];
        absolute.into_iter().chain(relative).find(|&kind| kind as u32 == number)
    }

    /// Whether it refers to the symbol's entry in the global offset table, rather than to the symbol.
    pub fn uses_got(self) -> bool {
        matches!(self, Self::GotPcRel | Self::GotPcRel32Lo | Self::GotPcRel32Hi)
    }

    /// How many bytes it writes.
    pub fn size(self) -> usize {
        match self {
            Self::Rel16 => 2,
            Self::Abs64 | Self::Rel64 | Self::Relative64 => 8,
            _ => 4,
        }
    }

    /// The value to write at the address `place`, of which the low [`size`](Self::size) bytes count. `target` is the
    /// address of the symbol, or of its GOT entry.
    pub fn value(self, target: u64, addend: i64, place: u64) -> u64 {
        let absolute = target.wrapping_add_signed(addend);
        let relative = absolute.wrapping_sub(place);
        match self {
            Self::Abs32Lo | Self::Abs32 | Self::Abs64 | Self::Relative64 => absolute,
            Self::Abs32Hi => absolute >> 32,
            Self::Rel32 | Self::Rel64 | Self::Rel32Lo | Self::GotPcRel | Self::GotPcRel32Lo => relative,
            Self::Rel32Hi | Self::GotPcRel32Hi => relative >> 32,
            Self::Rel16 => (relative.wrapping_sub(4) as i64 / 4) as u64,
        }
    }

    /// What follows the symbol's name in assembly.
    pub(super) fn specifier(self) -> &'static str {
        match self {
            Self::Abs32Lo => "@abs32@lo",
            Self::Abs32Hi => "@abs32@hi",
            Self::Rel64 => "@rel64",
            Self::GotPcRel => "@gotpcrel",
            Self::GotPcRel32Lo => "@gotpcrel32@lo",
            Self::GotPcRel32Hi => "@gotpcrel32@hi",
            Self::Rel32Lo => "@rel32@lo",
            Self::Rel32Hi => "@rel32@hi",
            Self::Abs32 | Self::Abs64 | Self::Rel32 | Self::Rel16 | Self::Relative64 => "",
        }
    }
}
