//! How the text of a function spelled what LLVM's releases spell differently. It is printed in the same way.

use crate::Generic;
use crate::asm::FlagWord;

/// The opcodes that release 23 renamed, with their new names.
pub(crate) const POISON_NAMES: [(Generic, &str); 2] =
    [(Generic::G_CTLZ_ZERO_UNDEF, "G_CTLZ_ZERO_POISON"), (Generic::G_CTTZ_ZERO_UNDEF, "G_CTTZ_ZERO_POISON")];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Spelling {
    /// Whether the flag words of inline assembly are names, and not numbers.
    pub(crate) names_asm_words: bool,
    /// Whether it has the [`POISON_NAMES`].
    pub(crate) says_poison: bool,
    /// The name of each number that stands for a register class in those flag words.
    pub(crate) asm_classes: Vec<(u32, String)>,
}

impl Spelling {
    pub(crate) fn name_of_class(&self, class: u32) -> Option<&str> {
        self.asm_classes.iter().find(|(known, _)| *known == class).map(|(_, name)| name.as_str())
    }

    pub(crate) fn number_of_class(&self, name: &str) -> Option<u32> {
        self.asm_classes.iter().find(|(_, known)| known == name).map(|&(class, _)| class)
    }

    pub(crate) fn note_class(&mut self, class: u32, name: &str) {
        if self.name_of_class(class).is_none() {
            self.asm_classes.push((class, name.to_owned()));
        }
    }

    /// The number for a class that the text gives only by name.
    pub(crate) fn class_named(&mut self, name: &str) -> u32 {
        let unused = FlagWord::FIRST_NAMED_CLASS + self.asm_classes.len() as u32;
        let class = self.number_of_class(name).unwrap_or(unused);
        self.note_class(class, name);
        class
    }
}
