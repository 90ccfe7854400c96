//! Tells whether a scratch address derives only from the stack, frame or base pointer and constants.
//!
//! An access below a function's incoming stack pointer is normal through a pointer that the caller passed, and a bug
//! through the function's own pointers. Such accesses are rare, so the question is answered only when one happens, by
//! a forward analysis of the function, rather than by tagging every value at run time.
//!
//! Proves: the address has no other source on any path. Cannot see: an address that passed through memory or a lane,
//! or a vector one that outlived a change of EXEC.

use lanefuzz_isa::{Inst, Op, Reg, RegFile, RegSet, Role, Space, Src, abi};
use rustc_hash::FxHashMap;

use crate::outcome::Position;
use crate::program::{Code, Control, Flow, Program};

/// What is known of the registers at one point, on every path there.
#[derive(Clone, Copy, PartialEq)]
struct Derived {
    /// The registers that derive only from the frame's pointers and constants.
    pure: RegSet,
    /// Those of them in which one of the pointers has a part.
    framed: RegSet,
}

/// The answers for the functions analysed so far.
#[derive(Debug, Default)]
pub(crate) struct FrameAccesses {
    by_offset: FxHashMap<u32, bool>,
}

impl FrameAccesses {
    pub(crate) fn is_own_frame(&mut self, program: &Program, code: &Code, position: Position) -> bool {
        let offset = code[position].offset;
        if !self.by_offset.contains_key(&offset) {
            self.analyse(program, code, position);
        }
        *self.by_offset.entry(offset).or_insert(false)
    }

    fn analyse(&mut self, program: &Program, code: &Code, position: Position) {
        let inst_at = |index: usize| program.inst(code, Position(index as u32)).ok();
        if inst_at(position.index())
            .is_none_or(|inst| inst.opcode.access().is_some_and(|access| access.space == Space::Flat))
        {
            return;
        }
        let Some(function) = program.function_at(program.address(code, position)) else { return };
        let range = code.within(program.offsets(function));
        let pointers = RegSet::from_iter([abi::STACK_POINTER, abi::FRAME_POINTER, abi::BASE_POINTER]);
        let mut known: FxHashMap<usize, Derived> = FxHashMap::default();
        let mut pending = vec![(range.start, Derived { pure: pointers, framed: pointers })];
        while let Some((index, mut state)) = pending.pop() {
            let Some(inst) = inst_at(index).filter(|_| range.contains(&index)) else { continue };
            if let Some(&old) = known.get(&index) {
                state = Derived { pure: old.pure & state.pure, framed: old.framed & state.framed };
                if state == old {
                    continue;
                }
            }
            known.insert(index, state);
            let instruction = &code.instructions[index];
            self.by_offset.insert(instruction.offset, state.addresses_frame(&inst));
            state.apply(&inst, code, pointers);
            pending.extend(successors(instruction.flow, index).map(|successor| (successor, state)));
        }
    }
}

fn successors(flow: Flow, index: usize) -> impl Iterator<Item = usize> {
    let (falls_through, target) = match flow {
        Flow::Branch { condition, target } => (condition.is_some(), Some(target.index())),
        Flow::Rare(Control::SetPc { .. } | Control::End | Control::Trap | Control::Outside) => (false, None),
        _ => (true, None),
    };
    target.into_iter().chain(falls_through.then_some(index + 1))
}

impl Derived {
    /// Whether the sources are pure, and whether one of them is framed.
    fn of(&self, sources: impl Iterator<Item = Src> + Clone) -> (bool, bool) {
        let mut registers = sources.filter_map(Src::reg).filter(|reg| !reg.is_null());
        (registers.clone().all(|reg| self.pure.contains(reg)), registers.any(|reg| self.framed.contains(reg)))
    }

    fn addresses_frame(&self, inst: &Inst) -> bool {
        let base = inst.base().filter(|base| base.dwords() == 1).map_or(Src::None, Src::Reg);
        inst.opcode.access().is_some()
            && self.of([inst.value(Role::ADDRESS), inst.scalar_offset(), base].into_iter()) == (true, true)
    }

    fn apply(&mut self, inst: &Inst, code: &Code, pointers: RegSet) {
        let (pure, framed) = self.of(inst.src.into_iter());
        let mut lost: RegSet = inst.writes(code.target.wave).collect();
        if lost.overlaps(Reg::EXEC) {
            lost.extend(self.pure.in_file(RegFile::Vector));
        }
        if matches!(inst.op(), Op::S_SWAPPC_B64 | Op::S_CALL_B64) {
            lost = self.pure - pointers;
        }
        (self.pure, self.framed) = (self.pure - lost, self.framed - lost);
        if let Some(result) = inst.dst.filter(|_| pure && is_address_arithmetic(inst.op())) {
            self.pure.insert(result);
            self.framed.extend(framed.then_some(result));
        }
    }
}

fn is_address_arithmetic(op: Op) -> bool {
    const STEMS: [&str; 13] =
        ["MOV", "MOVK", "ADD", "ADDK", "ADD3", "SUB", "SUBREV", "MUL", "MAD", "AND", "OR", "READFIRSTLANE", "ANDN2"];
    let stem = op.name().split('_').nth(1).unwrap_or_default();
    (STEMS.contains(&stem) || stem.starts_with("LSH")) && op.access().is_none() && !op.name().contains("EXEC")
}
