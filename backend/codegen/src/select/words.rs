//! Words, the copies between banks, and the single instructions that everything else is built from.

use super::Selector;
use super::bank::Bank;
use crate::build::{self, operands};
use crate::{legal, query, registers};
use lanefuzz_isa::{self as isa, Accepts, Op, RegFile};
use lanefuzz_mir::{Instr, Operand, Pseudo, RegFlags, SubReg, VReg};
use smallvec::SmallVec;

/// A value, from its lowest 32 bits up. Each word is a 32-bit register or an immediate.
pub(super) type Words = SmallVec<[Operand; 4]>;

/// An immediate word.
pub(super) fn number(bits: u32) -> Operand {
    Operand::Imm(i64::from(bits as i32))
}

impl Selector<'_> {
    pub(super) fn emit(&mut self, opcode: impl Into<isa::Opcode>, values: impl IntoIterator<Item = Operand>) {
        self.out.push(self.context.instr(opcode, values));
    }

    pub(super) fn new_reg(&mut self, file: RegFile, dwords: u32) -> Operand {
        Operand::read(self.function.add_vreg(registers::class(self.context.processor(), file, dwords)))
    }

    pub(super) fn copy_to_new(&mut self, file: RegFile, source: Operand) -> Operand {
        let copy =
            self.new_reg(file, source.as_reg().map_or(1, |source| query::dwords_of(&self.function.vregs, source)));
        self.out.push(build::copy(copy, source));
        copy
    }

    pub(super) fn is_vector(&self, word: Operand) -> bool {
        word.as_reg().is_some_and(|reg| query::file_of(&self.function.vregs, reg) != RegFile::Scalar)
    }

    /// The file of the ALU that can work on all of `words`.
    pub(super) fn file_for<'w>(&self, words: impl IntoIterator<Item = &'w Operand>) -> RegFile {
        if words.into_iter().any(|&word| self.is_vector(word)) { RegFile::Vector } else { RegFile::Scalar }
    }

    /// The words of a register of the input.
    pub(super) fn words(&mut self, vreg: VReg) -> Words {
        let dwords = self.ty(vreg).dwords();
        if let Some(value) = self.constant(vreg) {
            return (0..dwords).map(|word| number((value >> (32 * word).min(63)) as u32)).collect();
        }
        if self.bank(vreg) == Bank::Mask {
            let condition = self.condition(vreg);
            return Words::from_slice(&[self.condition_word(condition)]);
        }
        self.split(Operand::read(vreg), dwords)
    }

    /// The first `dwords` words of a register.
    pub(super) fn split(&self, tuple: Operand, dwords: u32) -> Words {
        let is_single = tuple.as_reg().is_none_or(|reg| query::dwords_of(&self.function.vregs, reg) == 1);
        (0..dwords).map(|word| if is_single { tuple } else { tuple.part(SubReg::new(word, 1)) }).collect()
    }

    /// `word` in a register of `file`. A VGPR goes to an SGPR through its first active lane, so it must be uniform.
    pub(super) fn in_file(&mut self, file: RegFile, word: Operand) -> Operand {
        if word.as_reg().is_some() && self.file_for([&word]) == file {
            return word;
        }
        let reg = self.new_reg(file, 1);
        self.move_word(reg, word);
        reg
    }

    fn move_word(&mut self, reg: Operand, word: Operand) {
        match (self.is_vector(reg), word.as_reg()) {
            (false, None) => self.emit(Op::S_MOV_B32, [reg, word]),
            (true, None) => self.emit(Op::V_MOV_B32.e32(), [reg, word]),
            (false, Some(_)) if self.is_vector(word) => self.emit(Op::V_READFIRSTLANE_B32, [reg, word]),
            (_, Some(_)) => self.out.push(build::copy(reg, word)),
        }
    }

    /// The register that `words` are the whole of, if there is one.
    fn whole_register(&self, words: &[Operand]) -> Option<Operand> {
        let vreg = words[0].as_virtual().filter(|&vreg| self.function[vreg].dwords() as usize == words.len())?;
        Some(Operand::read(vreg)).filter(|&tuple| self.split(tuple, words.len() as u32)[..] == *words)
    }

    /// `words` in one register of `file`, which is wider than they are if no tuple has their width.
    pub(super) fn tuple(&mut self, file: RegFile, words: &[Operand]) -> Operand {
        if let [word] = words {
            return self.in_file(file, *word);
        }
        if let Some(tuple) = self.whole_register(words).filter(|tuple| self.file_for([tuple]) == file) {
            return tuple;
        }
        let tuple = self.new_reg(file, registers::tuple_width(words.len() as u32).expect("a value fits in a register"));
        self.fill(tuple, words);
        tuple
    }

    /// Writes `words` to the register `tuple`.
    pub(super) fn fill(&mut self, tuple: Operand, words: &[Operand]) {
        let (file, dwords) =
            (self.file_for([&tuple]), tuple.as_reg().map_or(1, |reg| query::dwords_of(&self.function.vregs, reg)));
        if dwords == 1 {
            return self.move_word(tuple, words[0]);
        }
        let is_copyable =
            |source: &Operand| words.len() as u32 == dwords && (file == RegFile::Vector || !self.is_vector(*source));
        if let Some(source) = self.whole_register(words).filter(is_copyable) {
            return self.out.push(build::copy(tuple, source));
        }
        if let (RegFile::Scalar, 2, &[Operand::Imm(low), Operand::Imm(high)]) = (file, dwords, words) {
            let value = high << 32 | i64::from(low as u32);
            let mov = if legal::is_inline(value) {
                Op::S_MOV_B64.into()
            } else {
                lanefuzz_mir::Opcode::from(Pseudo::S_MOV_B64_IMM_PSEUDO)
            };
            return self.out.push(Instr::new(mov, [tuple.with(RegFlags::DEF), Operand::Imm(value)]));
        }
        let mut sequence = Instr::new(Pseudo::REG_SEQUENCE, [tuple.with(RegFlags::DEF)]);
        for (&word, place) in words.iter().zip(0..dwords) {
            sequence.operands.extend([self.in_file(file, word), Operand::SubReg(SubReg::new(place, 1))]);
        }
        self.out.push(sequence);
    }

    /// Makes `words` the value of a register of the input.
    pub(super) fn define(&mut self, result: VReg, words: &[Operand]) {
        if self.bank(result) == Bank::Mask {
            let condition = self.test_low_bit(words[0]);
            return self.define_condition(result, condition);
        }
        self.fill(Operand::read(result), &words[..words.len().min(self.ty(result).dwords() as usize)]);
    }

    /// Emits an ALU instruction, and gives its first result.
    pub(super) fn alu(&mut self, opcode: impl Into<isa::Opcode>, sources: &[Operand]) -> Operand {
        self.alu_results(opcode, sources)[0]
    }

    /// Emits an ALU instruction with new registers for its results. A source that does not fit is moved to a register.
    pub(super) fn alu_results(
        &mut self,
        opcode: impl Into<isa::Opcode>,
        sources: &[Operand],
    ) -> SmallVec<[Operand; 2]> {
        let opcode = self.context.revision(opcode.into());
        let file_of = |accepts: Accepts| if accepts.file(RegFile::Vector) { RegFile::Vector } else { RegFile::Scalar };
        let infos = opcode.operands();
        let results = infos
            .iter()
            .filter(|info| info.is_def)
            .map(|info| self.new_reg(file_of(info.accepts), info.ty.dwords(self.context.target.wave)));
        let results: SmallVec<[Operand; 2]> = results.collect();
        let mut instr = self.context.instr(opcode, results.iter().copied());
        let positions: SmallVec<[usize; 4]> =
            (results.len()..infos.len()).filter(|&position| infos[position].accepts != Accepts::FIELD).collect();
        // A lane mask comes last and has nowhere else to go, so it gets the constant bus first.
        for (&position, &source) in positions.iter().zip(sources).rev() {
            let fits = legal::fits(self.context.processor(), &self.function.vregs, &instr, position, source);
            instr.operands[position] =
                if fits { source } else { self.in_file(file_of(infos[position].accepts), source) };
        }
        self.out.push(instr);
        results
    }

    /// A physical register as it is when the function starts.
    pub(super) fn live_in(&mut self, reg: isa::Reg) -> Words {
        let known = self.live_ins.iter().find(|known| known.0 == reg).map(|known| known.1);
        let vreg = known.unwrap_or_else(|| {
            let vreg = self.function.add_vreg(registers::class(self.context.processor(), reg.file(), reg.dwords()));
            self.live_ins.push((reg, vreg));
            vreg
        });
        let [tuple] = operands![vreg];
        self.split(tuple, reg.dwords())
    }
}
