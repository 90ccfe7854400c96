//! Machine code, decoded once into steps and control flow.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use lanefuzz_isa::{Feature, Reg, Target, VgprBanks};
use lanefuzz_wave::{Condition, Step, StepOptions};

use super::Program;
use super::export::Export;
use super::footprint::{Counter, Footprint, scalars};
use super::prepare::{Prepared, with_preparer};
use crate::checks::FrameAccesses;
use crate::outcome::Position;

/// Where control goes after an instruction.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum Flow {
    /// To the next, after the step.
    Next,
    Branch {
        condition: Option<Condition>,
        target: Position,
    },
    Rare(Control),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Control {
    GetPc(Reg),
    /// `is_relative` says that the target was computed from the program counter, and so is no return address.
    SetPc {
        target: Reg,
        is_relative: bool,
    },
    Call {
        link: Reg,
        target: Callee,
    },
    /// A branch to this address, where no instruction starts.
    WildBranch {
        condition: Option<Condition>,
        target: u64,
    },
    Barrier {
        signals: bool,
        waits: bool,
    },
    Export(Export),
    End,
    Trap,
    Unsupported,
    /// The end of the code, or the padding after it.
    Outside,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Callee {
    Register(Reg),
    Address(u64),
}

#[derive(Clone, Debug)]
pub(crate) struct Instruction {
    pub(crate) flow: Flow,
    /// Bytes from the start of the code.
    pub(crate) offset: u32,
    pub(crate) extents: Extents,
    /// The end of the row that runs from here at one go: the next control instruction, unless that is far.
    pub(crate) row_last: Position,
    pub(crate) writes_exec: bool,
    /// The banks that it was decoded in.
    pub(crate) banks: VgprBanks,
    /// Whether it takes the banks from a register, so that its row must end with it.
    loads_banks: bool,
    pub(crate) footprint: Arc<Footprint>,
}

/// All of a program's code, for one wave size.
#[derive(Debug)]
pub(crate) struct Code {
    pub(crate) target: Target,
    /// Invariant: sorted by offset, and the last is [`Control::Outside`].
    pub(crate) instructions: Vec<Instruction>,
    /// Parallel to `instructions`. That of a control instruction does nothing.
    pub(crate) steps: Vec<Step>,
    pub(crate) extents: Extents,
    /// Whether any instruction reads LDS, and whether any is a load into it.
    pub(crate) reads_lds: bool,
    pub(crate) loads_into_lds: bool,
    pub(crate) has_banks: bool,
    /// Whether a wave that has the predicted banks keeps them, until it calls, returns or jumps through a register.
    pub(crate) keeps_banks: bool,
    /// Worked out when a run first needs it, and kept for the next.
    pub(crate) frames: Mutex<FrameAccesses>,
}

/// For each file, one more than the highest register named.
pub(crate) type Extents = [u16; 3];

impl Instruction {
    /// Whether this can enter a block from elsewhere. A return does not: it continues the block of its call.
    pub(crate) fn is_jump(&self) -> bool {
        matches!(
            self.flow,
            Flow::Branch { .. } | Flow::Rare(Control::SetPc { is_relative: true, .. } | Control::Call { .. })
        )
    }
}

/// How many instructions may lie between an `s_getpc_b64` and the jump that uses it.
const RELATIVE_JUMP_WINDOW: usize = 10;

impl Code {
    pub(crate) fn new(program: &Program, target: Target, options: StepOptions) -> Self {
        let has_banks = target.processor.has(Feature::VgprBanks);
        let mut code = with_preparer(target, options, |preparer| {
            let mut found = Vec::with_capacity(program.bytes.len() / 4);
            let mut banks = VgprBanks::FIRST;
            for Range { start: mut offset, end } in program.stretches() {
                while offset < end {
                    let (index, size) = preparer.prepare(&program.bytes[offset as usize..end as usize], banks);
                    found.push((offset, index, banks));
                    offset += size;
                    if has_banks {
                        banks = preparer.get(index).next_banks(banks);
                    }
                }
            }
            let (instructions, steps) = (Vec::with_capacity(found.len() + 1), Vec::with_capacity(found.len() + 1));
            let mut code = Self {
                target,
                instructions,
                steps,
                extents: [0; 3],
                reads_lds: false,
                loads_into_lds: false,
                has_banks,
                keeps_banks: true,
                frames: Mutex::default(),
            };
            found.into_iter().for_each(|(offset, index, banks)| code.push(program, offset, banks, preparer.get(index)));
            code
        });
        code.push(program, program.bytes.len() as u32, VgprBanks::FIRST, &Prepared::inert(Control::Outside, target));
        (0..code.instructions.len()).for_each(|index| code.resolve_branch(program, index));
        code.mark_rows();
        code
    }

    /// Settles what depends on the instruction's place.
    fn push(&mut self, program: &Program, offset: u32, banks: VgprBanks, prepared: &Prepared) {
        let next = program.code_address + u64::from(offset + prepared.size);
        let flow = prepared.control.map_or(Flow::Next, |control| {
            Flow::Rare(match control {
                Control::WildBranch { condition, target } => {
                    Control::WildBranch { condition, target: next.wrapping_add(target) }
                }
                Control::Call { link, target: Callee::Address(target) } => {
                    Control::Call { link, target: Callee::Address(next.wrapping_add(target)) }
                }
                Control::SetPc { target, .. } => {
                    Control::SetPc { target, is_relative: self.was_just_read_from_pc(target) }
                }
                other => other,
            })
        });
        let Prepared { extents, ref footprint, ref step, .. } = *prepared;
        self.extents = std::array::from_fn(|file| self.extents[file].max(extents[file]));
        if let Some(access) = &footprint.lds {
            self.reads_lds |= access.reads;
            self.loads_into_lds |= matches!(access.writes, Some(Counter::Load | Counter::Async));
        }
        self.keeps_banks &= prepared.banks.is_some();
        self.instructions.push(Instruction {
            flow,
            offset,
            extents,
            row_last: Position::default(),
            writes_exec: footprint.scalar_writes & scalars(Reg::EXEC) != 0,
            banks,
            loads_banks: prepared.banks.is_none(),
            footprint: Arc::clone(footprint),
        });
        self.steps.push(step.clone());
    }

    fn mark_rows(&mut self) {
        let mut last = 0;
        for (index, instruction) in self.instructions.iter_mut().enumerate().rev() {
            if !matches!(instruction.flow, Flow::Next) || instruction.loads_banks || last - index == Step::MAX_ROW {
                last = index;
            }
            instruction.row_last = Position(last as u32);
        }
    }

    fn was_just_read_from_pc(&self, reg: Reg) -> bool {
        let recent = self.instructions.iter().rev().take(RELATIVE_JUMP_WINDOW);
        let mut not_arithmetic = recent.filter(|earlier| {
            let footprint = &earlier.footprint;
            let redefines = footprint.writes(reg) && footprint.scalar_reads & scalars(reg) == 0;
            redefines || !matches!(earlier.flow, Flow::Next)
        });
        not_arithmetic
            .next()
            .is_some_and(|earlier| matches!(earlier.flow, Flow::Rare(Control::GetPc(result)) if result == reg))
    }

    fn resolve_branch(&mut self, program: &Program, index: usize) {
        if let Flow::Rare(Control::WildBranch { condition, target }) = self.instructions[index].flow
            && let Some(target) = self.position(program, target)
        {
            self.instructions[index].flow = Flow::Branch { condition, target };
            self.keeps_banks &= self.instructions[index].banks == self[target].banks;
        }
    }

    /// The instruction that starts at `address`.
    pub(crate) fn position(&self, program: &Program, address: u64) -> Option<Position> {
        let offset = u32::try_from(address.checked_sub(program.code_address)?).ok()?;
        self.instructions
            .binary_search_by_key(&offset, |instruction| instruction.offset)
            .ok()
            .map(|index| Position(index as u32))
    }

    /// The indexes of the instructions at these offsets.
    pub(crate) fn within(&self, offsets: Range<u32>) -> Range<usize> {
        let first_from = |offset| self.instructions.partition_point(|instruction| instruction.offset < offset);
        first_from(offsets.start)..first_from(offsets.end)
    }
}

/// What the checks of waits and hazards need to know of the code that they look back at.
pub(crate) trait Listing {
    fn target(&self) -> Target;
    fn footprint(&self, position: Position) -> &Footprint;
}

impl Listing for Code {
    #[inline(always)]
    fn target(&self) -> Target {
        self.target
    }

    #[inline(always)]
    fn footprint(&self, position: Position) -> &Footprint {
        &self[position].footprint
    }
}

impl std::ops::Index<Position> for Code {
    type Output = Instruction;

    #[inline(always)]
    fn index(&self, position: Position) -> &Instruction {
        &self.instructions[position.index()]
    }
}
