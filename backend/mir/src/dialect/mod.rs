//! The spelling of MIR that one build of LLVM reads.
//!
//! The parser takes every spelling, and the printer keeps the one that was read. A compiler takes only its own. Its
//! version number does not say which that is, so a [`Dialect`] is learnt from MIR that the compiler has printed.

mod keys;
mod numbers;
mod waits;

pub(crate) use numbers::is_float_arithmetic;

use crate::asm::{FlagWord, flag_words};
use crate::spelling::Spelling;
use crate::{Function, Instr, Module, Operand, Pseudo};
use keys::Keys;
use lanefuzz_isa::Processor;

/// The directives of call-frame information that describe vector registers. They came with release 23.
const VECTOR_CFI: [&str; 2] = ["llvm_register_pair", "llvm_vector_"];
/// A flag of memory operands that came with release 23. It only allows an optimization.
const THREAD_PRIVATE: &str = "\"amdgpu-thread-private\"";

/// What a compiler reads. The default is the spelling of release 22, with any key.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dialect {
    spelling: Spelling,
    /// Whether generic types say what kind of number they hold, as `i32` and `f32` do.
    has_number_kinds: bool,
    keys: Keys,
}

impl Dialect {
    /// Learns from MIR that the compiler printed in full. What no sample shows is taken to be as in release 22.
    pub fn learn(&mut self, sample: &Module) {
        for function in &sample.functions {
            self.spelling.names_asm_words |= function.spelling.names_asm_words;
            self.spelling.says_poison |= function.spelling.says_poison;
            for (class, name) in &function.spelling.asm_classes {
                self.spelling.note_class(*class, name);
            }
            self.has_number_kinds |= numbers::has_kinds(function);
            self.keys.learn(function);
        }
    }

    /// Makes `module` print in this dialect, and says whether that has changed how it prints.
    pub fn respell(&self, module: &mut Module, processor: Processor) -> bool {
        let mut has_changed = false;
        for function in &mut module.functions {
            has_changed |= self.keys.drop_others(function);
            has_changed |= self.respell_assembly(function);
            has_changed |= self.rename_opcodes(function);
            has_changed |=
                if self.has_number_kinds { numbers::add_kinds(function) } else { numbers::drop_kinds(function) };

            // Every change of the other spellings came with the names of flag words, which a sample always shows.
            if !self.spelling.names_asm_words {
                has_changed |= waits::number(function, processor);
                has_changed |= drop_newer_hints(function);
            }
        }
        has_changed
    }

    fn rename_opcodes(&self, function: &mut Function) -> bool {
        let is_renamed =
            |instr: &Instr| crate::spelling::POISON_NAMES.iter().any(|&(old, _)| instr.opcode == old.into());
        let differs = function.spelling.says_poison != self.spelling.says_poison && function.instrs().any(is_renamed);
        function.spelling.says_poison = self.spelling.says_poison;
        differs
    }

    fn respell_assembly(&self, function: &mut Function) -> bool {
        let written = function.spelling.clone();
        if self.spelling.names_asm_words {
            // It reads plain numbers too, but would take those of another release for other classes.
            function.spelling.names_asm_words |= !written.asm_classes.is_empty();
            return function.spelling != written;
        }

        let is_renumbered = |(class, name): &(u32, String)| {
            *class >= FlagWord::FIRST_NAMED_CLASS
                || self.spelling.number_of_class(name).is_some_and(|own| own != *class)
        };
        if !written.names_asm_words && !written.asm_classes.iter().any(is_renumbered) {
            return false;
        }
        let instrs = function.blocks.iter_mut().flat_map(|block| &mut block.instrs);
        for instr in instrs.filter(|instr| instr.opcode == Pseudo::INLINEASM.into()) {
            let words: Vec<_> = flag_words(&instr.operands).collect();
            for (position, word) in words {
                let Some(class) = word.class() else { continue };
                // With no class in its word, an operand is still held to the class of its register.
                let own = written.name_of_class(class).and_then(|name| self.spelling.number_of_class(name));
                instr.operands[position] = Operand::Imm(word.with_class(own).0.into());
            }
        }
        function.spelling.names_asm_words = false;
        function.spelling.asm_classes = self.spelling.asm_classes.clone();
        true
    }
}

/// Removes what an older release cannot read, and emits no other instruction for. Says whether there was any.
fn drop_newer_hints(function: &mut Function) -> bool {
    let texts = &function.texts;
    let is_vector_cfi = |instr: &Instr| match instr.operands.first() {
        Some(Operand::Other(directive)) if instr.opcode == Pseudo::CFI_INSTRUCTION.into() => {
            VECTOR_CFI.iter().any(|start| texts[directive.0 as usize].starts_with(start))
        }
        _ => false,
    };

    let mut has_dropped = false;
    for block in &mut function.blocks {
        has_dropped |= block.instrs.extract_if(.., |instr| is_vector_cfi(instr)).count() > 0;
        for memory in block.instrs.iter_mut().flat_map(|instr| &mut instr.memory) {
            has_dropped |=
                memory.target_flags.take_if(|flags| texts[flags.0 as usize].contains(THREAD_PRIVATE)).is_some();
        }
    }
    has_dropped
}
