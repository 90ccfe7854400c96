//! Copies of a memory that workgroups run in side by side, and how they are put together again.
//!
//! A fork marks each byte that it reads or writes. If no fork read a byte that another wrote, then each saw what it would
//! have seen in the one memory, in any order of the workgroups.

use super::Memory;

const READ: u8 = 1;
const WRITTEN: u8 = 2;

/// The marks are searched for writes this many at a time, which the host does at once.
const BLOCK: usize = 256;

impl Memory {
    /// A copy that remembers how it is used, unless this memory appears on first touch or is watched for races.
    pub fn fork(&self) -> Option<Memory> {
        if self.seed.is_some() || self.races.is_some() {
            return None;
        }
        let mut fork = self.clone();
        fork.uses = vec![0; self.bytes.len()];
        Some(fork)
    }

    /// Takes in what was written to its `forks`. If the result could depend on their order, or has new undefined bits, it
    /// changes nothing and says `false`.
    pub fn join(&mut self, forks: &[Memory]) -> bool {
        assert!(forks.iter().all(|fork| fork.uses.len() == self.bytes.len()), "a buffer was mapped since the fork");
        for (position, fork) in forks.iter().enumerate() {
            let others = || forks[..position].iter().chain(&forks[position + 1..]);
            let is_sound = |block| fork.wrote_defined(&block) && others().all(|other| !fork.disturbs(other, &block));
            if !fork.written_blocks().all(is_sound) {
                return false;
            }
        }

        for fork in forks {
            for block in fork.written_blocks() {
                let uses = &fork.uses[block.clone()];
                let written = uses.iter().zip(&fork.bytes[block.clone()]);
                for (byte, (marks, &new)) in self.bytes[block.clone()].iter_mut().zip(written) {
                    *byte = if marks & WRITTEN == 0 { *byte } else { new };
                }
                for (undefined, marks) in self.undefined.get_mut(block).into_iter().flatten().zip(uses) {
                    *undefined = if marks & WRITTEN == 0 { *undefined } else { 0 };
                }
            }
        }
        true
    }

    fn written_blocks(&self) -> impl Iterator<Item = Block> {
        let has_writes = |marks: &[u8]| marks.iter().fold(0, |any, marks| any | marks) & WRITTEN != 0;
        let written = self.uses.chunks(BLOCK).enumerate().filter(move |(_, marks)| has_writes(marks));
        written.map(|(index, marks)| index * BLOCK..index * BLOCK + marks.len())
    }

    fn wrote_defined(&self, block: &Block) -> bool {
        let undefined = self.undefined.get(block.clone()).unwrap_or_default();
        undefined.iter().zip(&self.uses[block.clone()]).all(|(&bits, marks)| bits == 0 || marks & WRITTEN == 0)
    }

    /// Whether this fork wrote a byte that `other` read, or left another value in.
    fn disturbs(&self, other: &Memory, block: &Block) -> bool {
        let [mine, theirs] = [self, other].map(|fork| fork.uses[block.clone()].iter().zip(&fork.bytes[block.clone()]));
        mine.zip(theirs).fold(false, |any, ((my_marks, my_byte), (their_marks, their_byte))| {
            let they_mind = (their_marks & READ != 0) | (their_marks & WRITTEN != 0) & (my_byte != their_byte);
            any | (my_marks & WRITTEN != 0) & they_mind
        })
    }

    /// Marks `size` bytes of the arena, if this is a fork.
    #[inline(always)]
    pub(super) fn mark(&mut self, at: usize, size: usize, storing: bool) {
        if let Some(uses) = self.uses.get_mut(at..at + size) {
            mark(uses, storing);
        }
    }
}

#[inline(always)]
pub(super) fn mark(uses: &mut [u8], storing: bool) {
    uses.iter_mut().for_each(|marks| *marks |= if storing { WRITTEN } else { READ });
}

/// Indices of the arena.
type Block = std::ops::Range<usize>;
