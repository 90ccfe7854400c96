//! Memory operands.

use super::instr::addend;
use super::{Printer, flag_words};
use crate::{AddressSpace, MemFlags, MemOperand, MemTarget};

impl Printer<'_> {
    pub(super) fn memory(self, memory: &MemOperand) -> String {
        let word =
            |text: Option<_>| text.map_or(String::new(), |text: crate::Text| format!("{} ", &self.function[text]));
        let direction = memory.flags & (MemFlags::LOAD | MemFlags::STORE);
        let mut text = format!("({}{}", flag_words(memory.flags - direction), word(memory.target_flags));
        text += &(flag_words(direction) + &word(memory.ordering));
        text += &memory.ty.map_or("unknown-size".to_owned(), |ty| format!("({ty})"));
        if let Some(target) = self.memory_target(memory) {
            let preposition = match direction {
                MemFlags::LOAD => "from",
                MemFlags::STORE => "into",
                _ => "on",
            };
            text += &format!(" {preposition} {target}{}", addend(memory.offset));
        }
        if memory.ty.is_none_or(|ty| ty.bytes() != memory.align) {
            text += &format!(", align {}", memory.align);
        }
        text.extend(memory.metadata.filter(|_| self.has_ir).map(|metadata| format!(", {}", &self.function[metadata])));
        if memory.space != AddressSpace::FLAT {
            text += &format!(", addrspace {}", memory.space.0);
        }
        text + ")"
    }

    fn memory_target(self, memory: &MemOperand) -> Option<String> {
        match memory.target {
            MemTarget::Unknown => None,
            MemTarget::Object(index) => Some(self.object_name(index)),
            MemTarget::Stack => Some("stack".to_owned()),
            MemTarget::Other(text) => {
                Some(self.function[text].to_owned()).filter(|text| self.has_ir || !text.contains(['%', '@']))
            }
        }
    }
}
