//! Encodes one function.

use super::banks::{Banks, with_immediate};
use super::memo::{Key, Memo};
use crate::analysis::cfg::PerBlock;
use crate::query::{self, InstrExt};
use crate::{Error, Path};
use lanefuzz_isa::object::{self, Label, Reference, RelocationKind};
use lanefuzz_isa::{self as isa, Arg, Feature, Inst, Op, Target, abi};
use lanefuzz_mir::{BlockId, Function, Instr, Opcode, Operand, Pseudo, Relocation};
use smallvec::SmallVec;

/// A place in the code that depends on the address of a block.
enum Fixup {
    /// The 16-bit offset of the branch that ends here.
    Branch,
    /// The literal that ends here: half of the distance from an earlier offset, by its shift.
    Distance { from: usize, shift: u32 },
}

struct Encoder<'a> {
    function: &'a Function,
    target: Target,
    encoded: object::Function,
    fixups: Vec<(usize, Fixup, BlockId, &'a Instr)>,
    /// The offset that the latest `s_getpc_b64` gave.
    program_counter: usize,
    paths: Vec<(Path, u32)>,
    /// Present if the function names a VGPR past the first bank.
    banks: Option<Banks>,
}

/// The code, and the offset of each counted path in it.
pub(super) fn encode(
    function: &Function,
    target: Target,
    memo: &mut Memo,
) -> Result<(object::Function, Vec<(Path, u32)>), Error> {
    // A branch that would go astray gets an `s_nop` to jump over too, which may bring another to that distance.
    let mut padded = Vec::new();
    let (encoder, starts) = loop {
        let mut encoder = Encoder::new(function, target);
        let starts = encoder.add_blocks(&padded, memo)?;
        match encoder.stray_branch(&starts) {
            Some(branch) => padded.push(branch),
            None => break (encoder, starts),
        }
    };
    let mut encoded = encoder.encoded;
    for (end, fixup, block, instr) in encoder.fixups {
        match fixup {
            Fixup::Branch => {
                let dwords = i16::try_from((starts[block] as i64 - end as i64) / 4);
                let dwords = dwords.map_err(|_| unencodable(function, instr, "its target is out of reach".into()))?;
                encoded.code[end - 4..end - 2].copy_from_slice(&dwords.to_le_bytes());
            }
            Fixup::Distance { from, shift } => {
                encoded.code[end - 4..end]
                    .copy_from_slice(&(((starts[block] as i64 - from as i64) >> shift) as u32).to_le_bytes());
            }
        }
    }
    Ok((encoded, encoder.paths))
}

/// The two relocations that make up one of 64 bits.
fn halves_of(relocation: Relocation) -> Option<[Relocation; 2]> {
    match relocation {
        Relocation::Abs64 => Some([Relocation::Abs32Lo, Relocation::Abs32Hi]),
        Relocation::Rel64 => Some([Relocation::Rel32Lo, Relocation::Rel32Hi]),
        Relocation::GotPcRel64 => Some([Relocation::GotPcRel32Lo, Relocation::GotPcRel32Hi]),
        _ => None,
    }
}

fn unencodable(function: &Function, instr: &Instr, reason: String) -> Error {
    Error::Unencodable { reason, site: query::site(function, instr) }
}

impl<'a> Encoder<'a> {
    fn new(function: &'a Function, target: Target) -> Self {
        let count: usize = function.blocks.iter().map(|block| block.instrs.len()).sum();
        let encoded =
            object::Function { name: function.name.clone(), code: Vec::with_capacity(8 * count), ..Default::default() };
        let banks = query::needs_banks(function, target.processor).then(Banks::default);
        Encoder {
            function,
            target,
            encoded,
            fixups: Vec::new(),
            program_counter: 0,
            paths: Vec::with_capacity(count),
            banks,
        }
    }

    /// Encodes every block, with an `s_nop` after each of the `padded` branches, and gives where each block starts.
    fn add_blocks(&mut self, padded: &[&Instr], memo: &mut Memo) -> Result<PerBlock<usize>, Error> {
        let function = self.function;
        let mut starts = PerBlock::new(function, 0);
        for &block in &function.layout {
            starts[block] = self.encoded.code.len();
            for instr in &function[block].instrs {
                let offset = self.encoded.code.len() as u32;
                self.paths.extend(Path::of(instr).map(|path| (path, offset)));
                if let Some(name) = instr.symbol {
                    self.encoded.labels.push(Label { name: function[name].to_owned(), offset });
                }
                self.add(instr, memo).map_err(|reason| unencodable(function, instr, reason))?;
                for _ in padded.iter().filter(|&&branch| std::ptr::eq(branch, instr)) {
                    self.append_own(&with_immediate(Op::S_NOP, 0, self.target));
                }
            }
            for inst in self.banks.as_mut().map(|banks| banks.reset(self.target)).unwrap_or_default() {
                self.append_own(&inst);
            }
        }
        Ok(starts)
    }

    fn stray_branch(&self, starts: &PerBlock<usize>) -> Option<&'a Instr> {
        if !self.target.processor.has(Feature::BranchOver63) {
            return None;
        }
        let mut branches = self.fixups.iter().filter(|(_, fixup, ..)| matches!(fixup, Fixup::Branch));
        branches.find(|&&(end, _, block, _)| starts[block] == end + 4 * 63).map(|&(.., branch)| branch)
    }

    fn append(&mut self, inst: &Inst) -> Result<(), String> {
        if inst.op() == Op::S_SET_VGPR_MSB {
            self.paths.push((Path::VgprBanks, self.encoded.code.len() as u32));
        }
        isa::encode(inst, self.target, &mut self.encoded.code).map_err(|error| error.to_string())?;
        Ok(())
    }

    /// Appends an instruction that the encoder made itself.
    fn append_own(&mut self, inst: &Inst) {
        self.append(inst).expect("a change of banks or an `s_nop` can be encoded");
    }

    fn add(&mut self, instr: &'a Instr, memo: &mut Memo) -> Result<(), String> {
        let start = self.encoded.code.len();
        match Key::of(instr) {
            // The code then depends on what came before.
            _ if self.banks.is_some() => self.encode(instr)?,
            Some(key) if memo.recall(&key, &mut self.encoded.code) => {}
            Some(key) => self.encode(instr).map(|()| memo.remember(key, &self.encoded.code[start..]))?,
            None => self.encode(instr)?,
        }
        if instr.op() == Some(Op::S_GETPC_B64) {
            self.program_counter = self.encoded.code.len();
        }
        Ok(())
    }

    fn encode(&mut self, instr: &'a Instr) -> Result<(), String> {
        let return_address = [Operand::read(abi::RETURN_ADDRESS)];
        let (opcode, operands): (isa::Opcode, &[Operand]) = match (instr.opcode, instr.explicit()) {
            (Opcode::Target(opcode), explicit) => (opcode, explicit),
            // It takes room, so that its label is not also that of the next instruction.
            (Opcode::Pseudo(Pseudo::INLINEASM), _) => (Op::S_NOP.plain(), &[]),
            (Opcode::Pseudo(Pseudo::SI_RETURN | Pseudo::SI_RETURN_TO_EPILOG), _) if self.function.is_kernel() => {
                (Op::S_ENDPGM.plain(), &[])
            }
            (Opcode::Pseudo(Pseudo::SI_RETURN), _) => (Op::S_SETPC_B64.plain(), &return_address),
            (Opcode::Pseudo(Pseudo::SI_CALL), explicit @ [_, _, ..]) => (Op::S_SWAPPC_B64.plain(), &explicit[..2]),
            (_, explicit @ [_, ..]) if instr.leaves_function() => (Op::S_SETPC_B64.plain(), &explicit[..1]),
            _ => return Err("it is not a machine instruction".into()),
        };
        let argument = |operand: &Operand| match *operand {
            Operand::Block(_) if instr.opcode.is_terminator() => Some(Arg::Imm(0)),
            // The relocations overwrite this number, which only has to need a literal of 64 bits.
            Operand::Global { relocation: Some(wide), .. } if halves_of(wide).is_some() => Some(Arg::Imm(1 << 32 | 1)),
            Operand::Block(_) | Operand::Global { .. } => Some(Arg::Literal(0)),
            // LLVM prints this 16-bit pattern as a signed number.
            Operand::Imm(pattern) if opcode.op == Op::DS_SWIZZLE_B32 => Some(Arg::Imm(pattern & 0xffff)),
            _ => operand.as_physical().map(Arg::Reg).or(operand.as_imm().map(Arg::Imm)),
        };
        let mut args = SmallVec::<[Arg; 12]>::new();
        for operand in operands.iter().filter(|operand| !matches!(operand, Operand::RegMask(_))) {
            args.push(argument(operand).ok_or("an operand is not a register or a number")?);
        }
        let inst = Inst::from_operands(opcode, self.target, &args);
        let inst = inst.as_ref().map_err(ToString::to_string)?;
        match &mut self.banks {
            Some(banks) => banks.prepare(inst, self.target)?.iter().try_for_each(|inst| self.append(inst))?,
            None => self.append(inst)?,
        }

        let end = self.encoded.code.len();
        for operand in operands {
            match *operand {
                Operand::Block(block) if instr.opcode.is_terminator() => {
                    self.fixups.push((end, Fixup::Branch, block, instr))
                }
                Operand::Block(block) => {
                    let is_high = operands[0].as_physical().is_some_and(|half| half.index() % 2 == 1);
                    self.fixups.push((
                        end,
                        Fixup::Distance { from: self.program_counter, shift: if is_high { 32 } else { 0 } },
                        block,
                        instr,
                    ));
                }
                Operand::Global { name, offset, relocation } => match relocation.and_then(halves_of) {
                    Some([low, high]) => {
                        self.refer(&self.function[name], offset, Some(low), end - 8);
                        self.refer(&self.function[name], offset, Some(high), end - 4);
                    }
                    None => self.refer(&self.function[name], offset, relocation, end - 4),
                },
                _ => {}
            }
        }
        Ok(())
    }

    /// A relative relocation counts from its literal, and the code wants the distance from the program counter it read.
    fn refer(&mut self, symbol: &str, offset: i32, relocation: Option<Relocation>, literal: usize) {
        let (kind, is_relative) = match relocation {
            None | Some(Relocation::Abs32Lo) => (RelocationKind::Abs32Lo, false),
            Some(Relocation::Abs32Hi) => (RelocationKind::Abs32Hi, false),
            Some(Relocation::Rel32Lo) => (RelocationKind::Rel32Lo, true),
            Some(Relocation::Rel32Hi) => (RelocationKind::Rel32Hi, true),
            Some(Relocation::GotPcRel) => (RelocationKind::GotPcRel, true),
            Some(Relocation::GotPcRel32Lo) => (RelocationKind::GotPcRel32Lo, true),
            Some(Relocation::GotPcRel32Hi) => (RelocationKind::GotPcRel32Hi, true),
            Some(wide) => unreachable!("{wide:?} is referred to by halves"),
        };
        let addend = i64::from(offset) + if is_relative { (literal - self.program_counter) as i64 } else { 0 };
        self.encoded.references.push(Reference { offset: literal as u32, kind, symbol: symbol.to_owned(), addend });
    }
}
