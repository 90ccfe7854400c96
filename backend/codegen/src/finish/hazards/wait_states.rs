//! The hazards of gfx8 and gfx9, which `s_nop` ends.

use super::is_opaque_jump;
use crate::build::operands;
use crate::context::Context;
use crate::finish::{Tracker, insert_tracked};
use crate::query::InstrExt;
use lanefuzz_isa::{Encoding, Flag, Form, Op, Opcode, Reg, RegFile, RegSet, Role, Unit};
use lanefuzz_mir::{Function, Instr, Operand};
use smallvec::SmallVec;

pub(super) fn run(function: &mut Function, context: &Context) {
    insert_tracked(function, WaitStates { context, recent: SmallVec::new() });
    insert_tracked(function, Clause { context, operands: RegSet::EMPTY, has_load: false, has_overwritten: false });
}

fn is_lane_access(opcode: Opcode) -> bool {
    matches!(opcode.op, Op::V_READLANE_B32 | Op::V_WRITELANE_B32 | Op::V_READFIRSTLANE_B32)
}

fn is_agpr_move(opcode: Opcode) -> bool {
    matches!(opcode.op, Op::V_ACCVGPR_READ_B32 | Op::V_ACCVGPR_WRITE_B32)
}

fn is_memory(encoding: Encoding) -> bool {
    encoding.is_vector_memory() || encoding == Encoding::Ds
}

/// The first of a pair.
#[derive(Clone, Copy, PartialEq)]
enum Event {
    VectorAluWrite,
    /// A write by a transcendental, or of part of a register, which CDNA 3 forwards late.
    LateWrite,
    MatrixWrite,
    /// A matrix instruction reads its addend over all its passes.
    MatrixRead,
    DotWrite,
    /// On gfx908, memory instructions get the result of `v_accvgpr_read` late.
    AccumulatorRead,
    /// A store of more than two dwords reads its data late.
    WideStore,
    ScalarWriteOfM0,
    SetRegister,
}

impl Event {
    /// The most wait states that any instruction needs after this event on `reg`.
    fn reach(self, reg: Reg) -> u8 {
        match self {
            Event::VectorAluWrite if reg.is_scalar() => 5,
            Event::VectorAluWrite | Event::DotWrite => 3,
            Event::MatrixWrite => 20,
            Event::MatrixRead => 15,
            Event::WideStore | Event::SetRegister | Event::AccumulatorRead => 2,
            Event::LateWrite | Event::ScalarWriteOfM0 => 1,
        }
    }
}

#[derive(Clone)]
struct WaitStates<'a> {
    context: &'a Context,
    /// Each event with its register and the wait states since, on the path with the fewest.
    recent: SmallVec<[(Event, Reg, u8); 8]>,
}

impl WaitStates<'_> {
    /// The wait states that `instr` needs after `event` on `reg`.
    fn required(&self, event: Event, reg: Reg, instr: &Instr, (opcode, encoding): (Opcode, Encoding)) -> u8 {
        let is_cdna3 = self.context.processor().is_gfx94x();
        match event {
            Event::VectorAluWrite if reg.overlaps(Reg::EXEC) && opcode.form.has(Form::DPP) => 5,
            Event::VectorAluWrite
                if reg.overlaps(Reg::EXEC)
                    && (is_lane_access(opcode)
                        || opcode.is(Flag::CrossLane) && encoding.is_vector_alu()
                        || opcode.unit() == Unit::Matrix
                        || is_agpr_move(opcode)) =>
            {
                4
            }
            Event::VectorAluWrite if reg.is_scalar() && (instr.reads_reg(Reg::VCCZ) || instr.reads_reg(Reg::EXECZ)) => {
                5
            }
            Event::MatrixWrite | Event::DotWrite if instr.reads_reg(reg) || instr.writes_reg(reg) => event.reach(reg),
            Event::MatrixWrite if matches!(opcode.op, Op::V_FMA_F64 | Op::V_FMAC_F64) => 2,
            Event::MatrixRead if instr.writes_reg(reg) => event.reach(reg),
            Event::LateWrite if encoding.is_vector_alu() && instr.writes_reg(reg) => 1,
            Event::WideStore if encoding.is_vector_alu() && instr.writes_reg(reg) => 1 + u8::from(is_cdna3),
            Event::SetRegister if matches!(opcode.op, Op::S_GETREG_B32 | Op::S_SETREG_B32 | Op::S_SETREG_IMM32_B32) => {
                2
            }
            _ => match self.required_by_read(event, reg, instr, (opcode, encoding)) {
                states @ 1.. if instr.reads_reg(reg) => states,
                _ => 0,
            },
        }
    }

    /// The wait states that `instr` needs if it reads `reg`.
    fn required_by_read(&self, event: Event, reg: Reg, instr: &Instr, (opcode, encoding): (Opcode, Encoding)) -> u8 {
        let (is_cdna3, is_lane_access) = (self.context.processor().is_gfx94x(), is_lane_access(opcode));
        let selects_lane = || {
            is_lane_access
                && instr.operand(Role::Src(1)).and_then(Operand::as_physical).is_some_and(|lane| lane.overlaps(reg))
        };
        match event {
            Event::VectorAluWrite if reg.is_scalar() => match encoding {
                _ if encoding.is_vector_memory() => 5,
                _ if selects_lane() || matches!(opcode.op, Op::V_DIV_FMAS_F32 | Op::V_DIV_FMAS_F64) => 4,
                _ if encoding.is_vector_alu() && is_cdna3 => 2,
                _ => 0,
            },
            Event::VectorAluWrite
                if reg.file() == RegFile::Accumulator && !self.context.processor().has_unified_agprs() =>
            {
                3
            }
            Event::VectorAluWrite
                if opcode.unit() == Unit::Matrix
                    || is_agpr_move(opcode) && !self.context.processor().has_unified_agprs() =>
            {
                2
            }
            Event::VectorAluWrite
                if opcode.form.has(Form::DPP)
                    || opcode.is(Flag::CrossLane) && encoding.is_vector_alu() && !is_lane_access =>
            {
                2
            }
            Event::VectorAluWrite => u8::from(is_cdna3 && is_lane_access && opcode.op != Op::V_WRITELANE_B32),
            Event::LateWrite => u8::from(encoding.is_vector_alu()),
            Event::ScalarWriteOfM0 => u8::from(!encoding.is_vector_alu()),
            Event::AccumulatorRead if is_memory(encoding) => 2,
            _ => 0,
        }
    }

    fn pass(&mut self, wait_states: u8) {
        self.recent.retain(|(event, reg, since)| {
            *since += wait_states;
            *since < event.reach(*reg)
        });
    }

    /// Before CDNA 3, an instruction of the matrix unit does not part the VALU before it from a memory instruction.
    fn expose_to_memory(&mut self) {
        let just_written = self
            .recent
            .iter()
            .filter(|&&(event, reg, since)| event == Event::VectorAluWrite && !reg.is_scalar() && since <= 1);
        let exposed: SmallVec<[_; 2]> =
            just_written.map(|&(_, reg, since)| (Event::AccumulatorRead, reg, since)).collect();
        self.recent.extend(exposed);
    }

    fn record(&mut self, instr: &Instr, (opcode, encoding): (Opcode, Encoding)) {
        let written = instr.physical_defs();
        let processor = self.context.processor();
        if (opcode.unit() == Unit::Matrix || is_agpr_move(opcode)) && !processor.is_gfx94x() {
            self.expose_to_memory();
        }
        if opcode.unit() == Unit::Matrix {
            self.recent.extend(written.map(|reg| (Event::MatrixWrite, reg, 0)));
            let addend = instr.operand(Role::Src(2)).and_then(Operand::as_physical);
            self.recent.extend(addend.map(|reg| (Event::MatrixRead, reg, 0)));
        } else if encoding.is_vector_alu() {
            let is_slow = opcode.op.is_transcendental();
            let is_partial = opcode.form.has_any(Form::SDWA | Form::OPSEL)
                || instr.operand(Role::OpSel).is_some() && encoding != Encoding::Vop3p
                || matches!(opcode.op, Op::V_FMA_MIXHI_F16 | Op::V_MAD_MIXHI_F16);
            let special = match opcode.op {
                Op::V_ACCVGPR_READ_B32 if !processor.has_unified_agprs() => Some(Event::AccumulatorRead),
                op if processor.has_unified_agprs() && op.name().starts_with("V_DOT") => Some(Event::DotWrite),
                _ => (processor.is_gfx94x() && (is_slow || is_partial)).then_some(Event::LateWrite),
            };
            for reg in written {
                self.recent.push((Event::VectorAluWrite, reg, 0));
                self.recent.extend(special.map(|event| (event, reg, 0)));
            }
        } else if encoding.is_vector_memory() {
            let data = instr.operand(Role::DATA).and_then(Operand::as_physical).filter(|data| data.dwords() > 2);
            self.recent.extend(data.map(|data| (Event::WideStore, data, 0)));
        } else if matches!(opcode.op, Op::S_SETREG_B32 | Op::S_SETREG_IMM32_B32) {
            self.recent.push((Event::SetRegister, Reg::MODE, 0));
        } else if instr.writes_reg(Reg::M0) {
            self.recent.push((Event::ScalarWriteOfM0, Reg::M0, 0));
        }
    }
}

impl Tracker for WaitStates<'_> {
    fn advance(&mut self, instr: &Instr, needed: &mut Vec<Instr>) {
        let opcode = instr.opcode.as_target().map(|opcode| (opcode, opcode.encoding()));
        let shortfall = |&(event, reg, since): &(Event, Reg, u8)| match opcode {
            Some(opcode) => self.required(event, reg, instr, opcode).saturating_sub(since),
            // The jump itself is one wait state.
            None if is_opaque_jump(instr) => event.reach(reg).saturating_sub(since + 1),
            None => 0,
        };
        let mut missing = self.recent.iter().map(shortfall).max().unwrap_or(0);
        let own = match instr.op() {
            Some(Op::S_NOP) => 1 + (instr.operands[0].as_imm().unwrap_or(0) & 7) as u8,
            // All successors get one state, and those that an earlier branch reaches do not pass this one.
            Some(_) if instr.opcode.is_terminator() => 0,
            _ => 1,
        };
        self.pass(missing + own);
        while missing > 0 {
            needed.push(self.context.instr(Op::S_NOP, operands![i32::from(missing.min(8) - 1)]));
            missing = missing.saturating_sub(8);
        }
        opcode.into_iter().for_each(|opcode| self.record(instr, opcode));
    }

    fn merge(&mut self, other: &Self) -> bool {
        let is_news = |&&(event, reg, since): &&(Event, Reg, u8)| {
            !self.recent.iter().any(|known| (known.0, known.1) == (event, reg) && known.2 <= since)
        };
        let news: SmallVec<[_; 8]> = other.recent.iter().filter(is_news).copied().collect();
        self.recent.extend_from_slice(&news);
        !news.is_empty()
    }
}

/// Under XNACK a run of accesses may be issued again, so its loads may not overwrite what it reads.
#[derive(Clone)]
struct Clause<'a> {
    context: &'a Context,
    /// What the accesses just before have read.
    operands: RegSet,
    has_load: bool,
    /// Whether the first load overwrote one of those, which is safe only if no other follows.
    has_overwritten: bool,
}

impl Clause<'_> {
    fn end(&mut self) {
        self.operands = RegSet::EMPTY;
        self.has_load = false;
        self.has_overwritten = false;
    }
}

impl Tracker for Clause<'_> {
    fn advance(&mut self, instr: &Instr, needed: &mut Vec<Instr>) {
        let encoding = instr.opcode.as_target().map(Opcode::encoding);
        if !encoding.is_some_and(|encoding| encoding.is_vector_memory() || encoding == Encoding::Smem) {
            // What emits no code does not end a run.
            if encoding.is_some() || is_opaque_jump(instr) {
                self.end();
            }
            return;
        }

        let own: RegSet =
            instr.reads().filter(|read| !read.is_implicit()).filter_map(|read| read.reg.as_physical()).collect();
        let result = instr.defs().filter(|def| !def.is_implicit()).find_map(|def| def.reg.as_physical());
        if let Some(result) = result {
            if self.has_load && (self.has_overwritten || (self.operands | own).overlaps(result)) {
                needed.push(self.context.instr(Op::S_NOP, operands![0]));
                self.end();
            }
            self.has_load = true;
            self.has_overwritten = (self.operands | own).overlaps(result);
        }
        self.operands |= own;
    }

    fn merge(&mut self, other: &Self) -> bool {
        let before = (self.operands, self.has_load, self.has_overwritten);
        self.operands |= other.operands;
        self.has_load |= other.has_load;
        self.has_overwritten |= other.has_overwritten;
        before != (self.operands, self.has_load, self.has_overwritten)
    }
}
