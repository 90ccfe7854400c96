//! How the text of a function spelled what LLVM's releases spell differently. It is printed in the same way.

use crate::asm::FlagWord;
use crate::{Generic, Opcode};

/// The opcodes that release 23 renamed, with their new names.
pub(crate) const POISON_NAMES: [(Generic, &str); 2] =
    [(Generic::G_CTLZ_ZERO_UNDEF, "G_CTLZ_ZERO_POISON"), (Generic::G_CTTZ_ZERO_UNDEF, "G_CTTZ_ZERO_POISON")];

/// Later names of instructions that the opcode table has in an earlier form, with the same operands. Most name half of a
/// register, which the operand shows by itself.
const LATER_FORMS: [(&str, &str); 9] = [
    ("V_ASHR_PK_I8_I32_fake16_e64", "V_ASHR_PK_I8_I32_e64"),
    ("V_ASHR_PK_I8_I32_t16_e64", "V_ASHR_PK_I8_I32_e64"),
    ("V_ASHR_PK_U8_I32_fake16_e64", "V_ASHR_PK_U8_I32_e64"),
    ("V_ASHR_PK_U8_I32_t16_e64", "V_ASHR_PK_U8_I32_e64"),
    ("V_CVT_F32_BF16_fake16_e64", "V_CVT_F32_BF16_gfx1250_fake16_e64"),
    ("V_CVT_F32_BF16_t16_e64", "V_CVT_F32_BF16_gfx1250_t16_e64"),
    ("V_CVT_PK_BF8_F32_t16_e64", "V_CVT_PK_BF8_F32_fake16_e64"),
    ("V_CVT_PK_FP8_F32_gfx1250_t16_e64", "V_CVT_PK_FP8_F32_gfx1250_fake16_e64"),
    ("V_CVT_PK_FP8_F32_t16_e64", "V_CVT_PK_FP8_F32_fake16_e64"),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Spelling {
    /// Whether the flag words of inline assembly are names, and not numbers.
    pub(crate) names_asm_words: bool,
    /// Whether it has the [`POISON_NAMES`].
    pub(crate) says_poison: bool,
    /// The [`LATER_FORMS`] that it has.
    pub(crate) later_forms: Vec<(Opcode, &'static str)>,
    /// The name of each number that stands for a register class in those flag words.
    pub(crate) asm_classes: Vec<(u32, String)>,
}

impl Spelling {
    /// The opcode that `name` stands for. How it was spelled is noted.
    pub(crate) fn read_opcode(&mut self, name: &str) -> Option<Opcode> {
        self.says_poison |= name.ends_with("_POISON");
        Opcode::from_name(name).or_else(|| {
            let &(later, earlier) = LATER_FORMS.iter().find(|&&(later, _)| later == name)?;
            let opcode = Opcode::from_name(earlier).expect("a test reads each of the later forms");
            if self.name_of_opcode(opcode).is_none() {
                self.later_forms.push((opcode, later));
            }
            Some(opcode)
        })
    }

    /// The name that the text gave `opcode`, if that is not its own.
    pub(crate) fn name_of_opcode(&self, opcode: Opcode) -> Option<&'static str> {
        if self.says_poison
            && let Some(&(_, name)) = POISON_NAMES.iter().find(|&&(old, _)| opcode == old.into())
        {
            return Some(name);
        }
        self.later_forms.iter().find(|&&(earlier, _)| earlier == opcode).map(|&(_, name)| name)
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_form_is_printed_as_it_was_read() {
        for (later, earlier) in LATER_FORMS {
            let mut spelling = Spelling::default();
            let opcode = spelling.read_opcode(later).unwrap();
            assert_eq!(opcode.to_string(), earlier);
            assert_eq!(spelling.name_of_opcode(opcode), Some(later));
        }
    }
}
