//! Encodes one function.

use super::memo::{Key, Memo};
use crate::analysis::cfg::PerBlock;
use crate::query::{self, InstrExt};
use crate::{Error, Path};
use lanefuzz_isa::object::{self, Label, Reference, RelocationKind};
use lanefuzz_isa::{self as isa, Arg, Inst, Op, Target, abi};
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
}

/// The code, and the offset of each counted path in it.
pub(super) fn encode(
    function: &Function,
    target: Target,
    memo: &mut Memo,
) -> Result<(object::Function, Vec<(Path, u32)>), Error> {
    let count: usize = function.blocks.iter().map(|block| block.instrs.len()).sum();
    let encoded =
        object::Function { name: function.name.clone(), code: Vec::with_capacity(8 * count), ..Default::default() };
    let mut encoder = Encoder { function, target, encoded, fixups: Vec::new(), program_counter: 0 };
    let (mut starts, mut paths) = (PerBlock::new(function, 0), Vec::with_capacity(count));
    for &block in &function.layout {
        starts[block] = encoder.encoded.code.len();
        for instr in &function[block].instrs {
            let offset = encoder.encoded.code.len() as u32;
            Path::of(instr).for_each(|path| paths.push((path, offset)));
            if let Some(name) = instr.symbol {
                encoder.encoded.labels.push(Label { name: function[name].to_owned(), offset });
            }
            encoder.add(instr, memo).map_err(|reason| unencodable(function, instr, reason))?;
        }
    }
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
    Ok((encoded, paths))
}

fn unencodable(function: &Function, instr: &Instr, reason: String) -> Error {
    Error::Unencodable { reason, site: query::site(function, instr) }
}

impl<'a> Encoder<'a> {
    fn add(&mut self, instr: &'a Instr, memo: &mut Memo) -> Result<(), String> {
        let start = self.encoded.code.len();
        match Key::of(instr) {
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
        isa::encode(inst, self.target, &mut self.encoded.code).map_err(|error| error.to_string())?;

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
                Operand::Global { name, offset, relocation } => {
                    self.refer(&self.function[name], offset, relocation, end - 4)
                }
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
        };
        let addend = i64::from(offset) + if is_relative { (literal - self.program_counter) as i64 } else { 0 };
        self.encoded.references.push(Reference { offset: literal as u32, kind, symbol: symbol.to_owned(), addend });
    }
}
