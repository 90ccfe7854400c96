//! The flag words of an `INLINEASM`.

use super::Printer;
use crate::Instr;
use crate::asm::{EFFECTS, EFFECTS_POSITION, FlagWord, INTEL_DIALECT, flag_words};

impl Printer<'_> {
    /// The text of the operand at `position`, if it is a flag word that has more to it than its number.
    pub(super) fn asm_word(self, instr: &Instr, position: usize) -> Option<String> {
        let spelling = &self.function.spelling;
        if position == EFFECTS_POSITION && spelling.names_asm_words {
            return instr.operands[position].as_imm().map(effects);
        }
        let (_, word) = flag_words(&instr.operands).find(|&(at, _)| at == position)?;
        let name = self.name_of(word)?;
        if spelling.names_asm_words && word.operand_count() == 1 {
            return Some(name);
        }
        // The comment lets a later reader find the class's number in another release.
        word.class().map(|_| format!("{} /* {name} */", word.0))
    }

    fn name_of(self, word: FlagWord) -> Option<String> {
        let kind = word.kind()?;
        Some(match (word.class(), word.tied_to()) {
            (Some(class), _) => format!("{kind}:{}", self.function.spelling.name_of_class(class)?),
            (None, Some(group)) => format!("{kind} tiedto:${group}"),
            (None, None) => kind.to_owned(),
        })
    }
}

fn effects(bits: i64) -> String {
    let mut names: Vec<&str> = EFFECTS.iter().filter(|(bit, _)| bits & bit != 0).map(|&(_, name)| name).collect();
    if bits & INTEL_DIALECT == 0 {
        names.push("attdialect");
    }
    names.join(" ")
}
