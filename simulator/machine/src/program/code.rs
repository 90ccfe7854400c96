//! Machine code, decoded once into steps and control flow.

use std::ops::Range;

use lanefuzz_isa::{Inst, Op, Reg, RegFile, Target};
use lanefuzz_wave::{Condition, Site, Step, StepOptions};

use super::Program;
use super::footprint::{Footprint, scalars};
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
#[repr(C)]
pub(crate) struct Instruction {
    pub(crate) flow: Flow,
    /// Bytes from the start of the code.
    pub(crate) offset: u32,
    pub(crate) extents: Extents,
    /// The end of the row that runs from here at one go: the next control instruction, unless that is far.
    pub(crate) row_last: Position,
    pub(crate) footprint: Footprint,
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
}

/// For each file, one more than the highest register named.
pub(crate) type Extents = [u16; 3];

impl Instruction {
    fn new(offset: u32, flow: Flow, inst: &Inst, target: Target) -> Self {
        let mut extents = Extents::default();
        for reg in allocated_registers(inst) {
            extents[reg.file() as usize] = extents[reg.file() as usize].max(reg.end() as u16);
        }
        Self { flow, offset, extents, row_last: Position::default(), footprint: Footprint::new(inst, target) }
    }

    fn inert(offset: u32, control: Control) -> Self {
        Self {
            flow: Flow::Rare(control),
            offset,
            extents: [0; 3],
            row_last: Position::default(),
            footprint: Footprint::empty(),
        }
    }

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
        let expected = program.bytes.len() / 5;
        let mut code = Self {
            target,
            instructions: Vec::with_capacity(expected),
            steps: Vec::with_capacity(expected),
            extents: [0; 3],
        };
        let nothing = Step::new(&Inst::new(Op::S_NOP), target).expect("every processor has `s_nop`");
        for (offset, decoded) in program.sweep(0..program.bytes.len() as u32, target) {
            let Some((inst, size)) = decoded else {
                code.push(Instruction::inert(offset, Control::Unsupported), nothing.clone());
                continue;
            };
            let address = program.code_address + u64::from(offset);
            let label = (address + u64::from(size)).wrapping_add_signed(4 * i64::from(inst.imm as i16));
            let site = Site(program.file_address(address) as u32);
            let step = code
                .control(&inst, label)
                .map_or_else(|| Step::with_options(&inst, target, options, site).or(Err(Control::Unsupported)), Err);
            let (flow, step) =
                step.map_or_else(|control| (Flow::Rare(control), nothing.clone()), |step| (Flow::Next, step));
            code.push(Instruction::new(offset, flow, &inst, target), step);
        }
        code.push(Instruction::inert(program.bytes.len() as u32, Control::Outside), nothing);
        (0..code.instructions.len()).for_each(|index| code.resolve_branch(program, index));
        code.mark_rows();
        code
    }

    fn push(&mut self, instruction: Instruction, step: Step) {
        self.extents = std::array::from_fn(|file| self.extents[file].max(instruction.extents[file]));
        self.instructions.push(instruction);
        self.steps.push(step);
    }

    fn mark_rows(&mut self) {
        let mut last = 0;
        for (index, instruction) in self.instructions.iter_mut().enumerate().rev() {
            if !matches!(instruction.flow, Flow::Next) || last - index == Step::MAX_ROW {
                last = index;
            }
            instruction.row_last = Position(last as u32);
        }
    }

    /// A branch counts as wild until its target is found.
    fn control(&self, inst: &Inst, label: u64) -> Option<Control> {
        const DEBUG_TRAP: i32 = 3;
        let source = inst.src[0].reg();
        Some(match (inst.op(), inst.dst, source) {
            (Op::S_BRANCH, ..) => Control::WildBranch { condition: None, target: label },
            (Op::S_GETPC_B64, Some(result), _) => Control::GetPc(result),
            (Op::S_SETPC_B64, _, Some(target)) => {
                Control::SetPc { target, is_relative: self.was_just_read_from_pc(target) }
            }
            (Op::S_SWAPPC_B64, Some(link), Some(target)) => Control::Call { link, target: Callee::Register(target) },
            (Op::S_CALL_B64, Some(link), _) => Control::Call { link, target: Callee::Address(label) },
            (Op::S_BARRIER, ..) => Control::Barrier { signals: true, waits: true },
            (Op::S_BARRIER_SIGNAL_IMM, ..) => Control::Barrier { signals: true, waits: false },
            (Op::S_BARRIER_WAIT, ..) => Control::Barrier { signals: false, waits: true },
            (Op::S_ENDPGM, ..) => Control::End,
            (Op::S_TRAP, ..) if inst.imm == DEBUG_TRAP => Control::Barrier { signals: false, waits: false },
            (Op::S_TRAP, ..) => Control::Trap,
            (Op::S_CODE_END, ..) => Control::Outside,
            (op, ..) => Control::WildBranch { condition: Some(Condition::of(op, self.target.wave)?), target: label },
        })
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

impl std::ops::Index<Position> for Code {
    type Output = Instruction;

    #[inline(always)]
    fn index(&self, position: Position) -> &Instruction {
        &self.instructions[position.index()]
    }
}

/// The operands that count against a kernel's allocation.
pub(crate) fn allocated_registers(inst: &Inst) -> impl Iterator<Item = Reg> + use<> {
    let named = inst.src.into_iter().filter_map(|src| src.reg()).chain(inst.dst).chain(inst.dst2);
    named.filter(|reg| reg.file() != RegFile::Scalar || reg.is_sgpr())
}
