//! The flag words of an `INLINEASM`.
//!
//! Its operands are the text, a word of effects, and then groups, each of a flag word and the operands that it describes.
//! Up to release 22 the words are printed as numbers, and from 23 by name. Either way they are held as numbers.

/// The name of each bit of the word of effects.
pub(crate) const EFFECTS: [(i64, &str); 7] = [
    (1, "sideeffect"),
    (8, "mayload"),
    (16, "maystore"),
    (32, "isconvergent"),
    (2, "alignstack"),
    (64, "unwind"),
    (INTEL_DIALECT, "inteldialect"),
];
pub(crate) const INTEL_DIALECT: i64 = 4;
/// The position of the word of effects, and of the first group.
pub(crate) const EFFECTS_POSITION: usize = 1;
const FIRST_GROUP: usize = 2;

/// The kinds of group, from 1. Those for memory and functions have more to say, and are held only as numbers.
const KINDS: [&str; 5] = ["reguse", "regdef", "regdef-ec", "clobber", "imm"];

/// Says what the operands of one group are.
#[derive(Clone, Copy)]
pub(crate) struct FlagWord(pub(crate) u32);

impl FlagWord {
    const TIED: u32 = 1 << 31;
    const CLASS_MASK: u32 = 0x3fff << 16;
    /// A class that was read by name gets a number from here up, where no release has one.
    pub(crate) const FIRST_NAMED_CLASS: u32 = 0x3000;

    /// The word for one operand of the kind with this name.
    pub(crate) fn of_kind(name: &str) -> Option<FlagWord> {
        let position = KINDS.iter().position(|&kind| kind == name)?;
        Some(FlagWord((position as u32 + 1) | 1 << 3))
    }

    pub(crate) fn kind(self) -> Option<&'static str> {
        KINDS.get((self.0 & 7).checked_sub(1)? as usize).copied()
    }

    pub(crate) fn operand_count(self) -> usize {
        (self.0 >> 3 & 0x1fff) as usize
    }

    /// The number of the group whose register this one must share.
    pub(crate) fn tied_to(self) -> Option<u32> {
        (self.0 & FlagWord::TIED != 0).then_some((self.0 & !FlagWord::TIED) >> 16)
    }

    pub(crate) fn with_tie(self, group: u8) -> FlagWord {
        FlagWord(self.0 | FlagWord::TIED | u32::from(group) << 16)
    }

    /// The number of the register class, which differs from release to release.
    pub(crate) fn class(self) -> Option<u32> {
        let has_class = self.kind().is_some() && self.tied_to().is_none();
        if has_class { Some((self.0 & FlagWord::CLASS_MASK) >> 16).filter(|&class| class != 0) } else { None }
    }

    pub(crate) fn with_class(self, class: Option<u32>) -> FlagWord {
        FlagWord(self.0 & !FlagWord::CLASS_MASK | class.unwrap_or(0) << 16 & FlagWord::CLASS_MASK)
    }
}

/// The flag words of an `INLINEASM` with these operands, each with its position.
pub(crate) fn flag_words(operands: &[crate::Operand]) -> impl Iterator<Item = (usize, FlagWord)> {
    let word_at = |position: usize| Some((position, FlagWord(operands.get(position)?.as_imm()? as u32)));
    std::iter::successors(word_at(FIRST_GROUP), move |&(position, word)| word_at(position + 1 + word.operand_count()))
}
