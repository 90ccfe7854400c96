//! Separates the pairs of instructions that the hardware does not interlock.
//!
//! gfx9 needs a number of wait states between them, which `s_nop` supplies. gfx11 and gfx12 need a wait on a counter of
//! outstanding SGPR writes. Running the pass again adds nothing.

use super::{Tracker, insert_tracked};
use crate::build::operands;
use crate::context::Context;
use crate::query::{self, InstrExt};
use lanefuzz_isa::{Encoding, Flag, Form, Generation, Op, Opcode, Reg, RegFile, RegSet, Role, Type, Unit, WaveSize};
use lanefuzz_mir::{Function, Instr, Operand};
use smallvec::SmallVec;

pub(crate) fn run(function: &mut Function, context: &Context) {
    match (context.target.generation(), context.target.wave) {
        (Generation::Gfx9, _) => insert_tracked(function, WaitStates { context, recent: SmallVec::new() }),
        (Generation::Gfx11, WaveSize::W64) | (Generation::Gfx12, _) => {
            let watched = watched_sgprs(function, context);
            // The call that entered the function has just written the return address.
            let by_scalar = (!function.is_kernel()).then_some(lanefuzz_isa::abi::RETURN_ADDRESS).into_iter().collect();
            insert_tracked(function, SgprWrites { context, watched: &watched, by_scalar, by_vector: RegSet::EMPTY });
        }
        _ => {}
    }
}

fn is_vector_alu(instr: &Instr) -> bool {
    instr.opcode.as_target().is_some_and(|opcode| opcode.encoding().is_vector_alu())
}

fn is_lane_access(opcode: Opcode) -> bool {
    matches!(opcode.op, Op::V_READLANE_B32 | Op::V_WRITELANE_B32 | Op::V_READFIRSTLANE_B32)
}

/// Whether control goes to code that this pass cannot see.
fn is_opaque_jump(instr: &Instr) -> bool {
    instr.opcode.is_call() || instr.leaves_function()
}

/// The first of a pair.
#[derive(Clone, Copy, PartialEq)]
enum Event {
    VectorAluWrite,
    /// A write by a transcendental, or of part of a register, which CDNA 3 forwards late.
    LateWrite,
    MatrixWrite,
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
            Event::VectorAluWrite => 3,
            Event::MatrixWrite => 20,
            Event::WideStore | Event::SetRegister => 2,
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
                if reg.overlaps(Reg::EXEC) && (is_lane_access(opcode) || encoding == Encoding::Mfma) =>
            {
                4
            }
            Event::MatrixWrite if instr.reads_reg(reg) || instr.writes_reg(reg) => event.reach(reg),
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
                if encoding == Encoding::Mfma
                    && (opcode.unit() == Unit::Matrix || !self.context.processor().has_unified_agprs()) =>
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
            Event::MatrixWrite | Event::WideStore | Event::SetRegister => 0,
        }
    }

    fn pass(&mut self, wait_states: u8) {
        self.recent.retain(|(event, reg, since)| {
            *since += wait_states;
            *since < event.reach(*reg)
        });
    }

    fn record(&mut self, instr: &Instr, (opcode, encoding): (Opcode, Encoding)) {
        let written = instr.defs().filter_map(|def| def.reg.as_physical());
        if opcode.unit() == Unit::Matrix {
            self.recent.extend(written.map(|reg| (Event::MatrixWrite, reg, 0)));
        } else if encoding.is_vector_alu() {
            let is_late = self.context.processor().is_gfx94x()
                && (opcode.unit() == Unit::Transcendental || opcode.form.has_any(Form::SDWA | Form::OPSEL));
            for reg in written {
                self.recent.push((Event::VectorAluWrite, reg, 0));
                self.recent.extend(is_late.then_some((Event::LateWrite, reg, 0)));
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

/// The fields of `s_waitcnt_depctr` that count SGPR writes by the scalar ALU, and SGPR and VCC writes by the vector
/// ALU.
const SCALAR_WRITES: i64 = 0x0001;
const VECTOR_WRITES: i64 = 0x0e02;

/// The SGPRs whose writes need a wait: on gfx12 the pairs that the vector ALU reads, and on gfx11 those that it reads
/// as lane masks. Other functions may have read any.
fn watched_sgprs(function: &Function, context: &Context) -> RegSet {
    let all: RegSet = (0..Reg::VCC.end()).step_by(2).map(|first| Reg::sgprs(first, 2)).collect();
    if !function.is_kernel() || query::has_calls(function) {
        return all;
    }
    let mut watched = RegSet::EMPTY;
    for (instr, opcode) in function
        .instrs()
        .filter(|instr| is_vector_alu(instr))
        .filter_map(|instr| Some((instr, instr.opcode.as_target()?)))
    {
        for (position, read) in
            instr.operands.iter().enumerate().filter_map(|(position, operand)| Some((position, operand.as_reg()?)))
        {
            let counts = context.target.generation() == Generation::Gfx12
                || opcode.operands().get(position).is_none_or(|info| info.ty == Type::Mask);
            let sgprs = read.reg.as_physical().filter(|reg| counts && reg.is_scalar() && !read.is_def());
            watched.extend(sgprs.into_iter().flat_map(Reg::units).map(|sgpr| Reg::sgprs(sgpr.index() & !1, 2)));
        }
    }
    watched & all
}

#[derive(Clone)]
struct SgprWrites<'a> {
    context: &'a Context,
    watched: &'a RegSet,
    by_scalar: RegSet,
    by_vector: RegSet,
}

impl SgprWrites<'_> {
    fn complete(&mut self, fields: i64) {
        if fields & SCALAR_WRITES != 0 {
            self.by_scalar = RegSet::EMPTY;
        }
        if fields & VECTOR_WRITES == VECTOR_WRITES {
            self.by_vector = RegSet::EMPTY;
        }
    }
}

impl Tracker for SgprWrites<'_> {
    fn advance(&mut self, instr: &Instr, needed: &mut Vec<Instr>) {
        if instr.op() == Some(Op::S_WAITCNT_DEPCTR) {
            return self.complete(!instr.operands[0].as_imm().unwrap_or(-1));
        }
        let is_vector = is_vector_alu(instr);
        let reads = |written: &RegSet| match is_opaque_jump(instr) {
            _ if written.is_empty() => false,
            true => true,
            false => instr
                .reads()
                .filter_map(|read| read.reg.as_physical())
                .any(|reg| reg.is_scalar() && written.overlaps(reg)),
        };
        let after_vector = (is_vector || is_opaque_jump(instr)) && reads(&self.by_vector);
        let fields =
            if reads(&self.by_scalar) { SCALAR_WRITES } else { 0 } | if after_vector { VECTOR_WRITES } else { 0 };
        needed.extend((fields != 0).then(|| self.context.instr(Op::S_WAITCNT_DEPCTR, operands![0xffff & !fields])));
        self.complete(fields);

        let written = instr
            .defs()
            .filter_map(|def| def.reg.as_physical())
            .filter(|&reg| reg.is_scalar() && self.watched.overlaps(reg));
        if is_vector && self.context.target.generation() == Generation::Gfx12 {
            self.by_vector.extend(written);
        } else if instr.opcode.is_call()
            || instr.opcode.as_target().is_some_and(|opcode| opcode.encoding().is_scalar_alu())
        {
            self.by_scalar.extend(written);
        }
    }

    fn merge(&mut self, other: &Self) -> bool {
        let merged = (self.by_scalar | other.by_scalar, self.by_vector | other.by_vector);
        let changed = merged != (self.by_scalar, self.by_vector);
        (self.by_scalar, self.by_vector) = merged;
        changed
    }
}
