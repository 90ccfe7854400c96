//! `G_MEMCPY`, `G_MEMMOVE` and `G_MEMSET` of a constant length, unrolled.

use super::arithmetic::Binary;
use super::words::{Words, number};
use super::{Selected, Selector, vreg};
use lanefuzz_mir::{Generic, Instr, Operand};

/// The longest block, in bytes.
const LONGEST: i64 = 1 << 16;
/// The most bytes that one instruction moves.
const CHUNK: u32 = 16;

impl Selector<'_> {
    pub(super) fn copy_memory(&mut self, instr: &Instr) -> Selected {
        self.chunks(instr)?.try_for_each(|chunk| {
            let words = self.read_chunk(instr, chunk)?;
            self.write_chunk(instr, chunk, &words)
        })
    }

    /// The blocks may overlap either way, so all is read before anything is written.
    pub(super) fn move_memory(&mut self, instr: &Instr) -> Selected {
        let contents = self.chunks(instr)?.map(|chunk| self.read_chunk(instr, chunk)).collect::<Selected<Vec<_>>>()?;
        self.chunks(instr)?.zip(contents).try_for_each(|(chunk, words)| self.write_chunk(instr, chunk, &words))
    }

    pub(super) fn fill_memory(&mut self, instr: &Instr) -> Selected {
        let byte = self.value(vreg(instr, 1)?);
        let byte = self.normalize(&byte, false)[0];
        let word = self.binary(Binary::MUL, byte, number(0x0101_0101));
        self.chunks(instr)?.try_for_each(|chunk| self.write_chunk(instr, chunk, &[word; CHUNK as usize / 4]))
    }

    /// The offset and the size of each chunk.
    fn chunks(&self, instr: &Instr) -> Selected<impl Iterator<Item = (u32, u32)> + use<>> {
        let length = vreg(instr, 2)?;
        let truncated =
            self.def(length).filter(|def| def.opcode == Generic::G_TRUNC.into()).and_then(|def| vreg(def, 1).ok());
        let length = self.constant(truncated.unwrap_or(length)).filter(|length| (0..=LONGEST).contains(length));
        let length = length.ok_or("its length must be a constant of at most 64 KiB")? as u32;
        Ok((0..length).step_by(CHUNK as usize).map(move |offset| (offset, CHUNK.min(length - offset))))
    }

    fn read_chunk(&mut self, instr: &Instr, (offset, bytes): (u32, u32)) -> Selected<Words> {
        let source = self.route(
            vreg(instr, 1)?,
            offset,
            bytes,
            *instr.memory.get(1).ok_or("it needs two memory operands")?,
            false,
        )?;
        Ok(self.read_memory(&source, bytes))
    }

    fn write_chunk(&mut self, instr: &Instr, (offset, bytes): (u32, u32), words: &[Operand]) -> Selected {
        let destination = self.route(
            vreg(instr, 0)?,
            offset,
            bytes,
            *instr.memory.first().ok_or("it needs a memory operand")?,
            false,
        )?;
        self.write_memory(&destination, words, bytes);
        Ok(())
    }
}
