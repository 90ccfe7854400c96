//! The hazards of RDNA 1, where a unit may overwrite a scalar register that another has yet to read.

use super::{awaits, is_opaque_jump, is_vector_alu, registers_read, registers_written, wait_for};
use crate::build::operands;
use crate::context::Context;
use crate::finish::{Tracker, insert_tracked, waits};
use crate::query::InstrExt;
use lanefuzz_isa::{Encoding, Op, Opcode, Reg, RegSet, WaitCounts};
use lanefuzz_mir::{Function, Instr};

/// The fields of `s_waitcnt_depctr` for the sources of vector accesses, and for the scalar ALU's results.
const ACCESS_SOURCES: i64 = 0x001c;
const SCALAR_WRITES: i64 = 0x0001;

pub(super) fn run(function: &mut Function, context: &Context) {
    insert_tracked(function, LateReads { context, by_vector_access: RegSet::EMPTY, by_scalar_access: RegSet::EMPTY });
    insert_tracked(function, Segments { context, latest: 0, before_branch: 0 });
    insert_tracked(function, Fenced { context, follows_wait: false, follows_nop: false });
}

fn encoding_of(instr: &Instr) -> Option<Encoding> {
    instr.opcode.as_target().map(Opcode::encoding)
}

/// The scalar registers that memory instructions may still be reading.
#[derive(Clone)]
struct LateReads<'a> {
    context: &'a Context,
    by_vector_access: RegSet,
    by_scalar_access: RegSet,
}

fn may_overwrite(instr: &Instr, read: &RegSet) -> bool {
    !read.is_empty() && (is_opaque_jump(instr) || registers_written(instr).any(|reg| read.overlaps(reg)))
}

impl Tracker for LateReads<'_> {
    fn advance(&mut self, instr: &Instr, needed: &mut Vec<Instr>) {
        let encoding = encoding_of(instr);
        let scalar_sources = || registers_read(instr).filter(|reg| reg.is_scalar());

        if encoding.is_some_and(|encoding| encoding.is_vector_memory() || encoding == Encoding::Ds) {
            self.by_vector_access.extend(scalar_sources().chain([Reg::EXEC]));
        } else if is_vector_alu(instr) || awaits(instr, ACCESS_SOURCES) {
            self.by_vector_access = RegSet::EMPTY;
        } else if may_overwrite(instr, &self.by_vector_access) {
            needed.push(wait_for(self.context, ACCESS_SOURCES));
            self.by_vector_access = RegSet::EMPTY;
        }

        match encoding {
            Some(Encoding::Smem) => self.by_scalar_access.extend(scalar_sources()),
            Some(Encoding::Sop1 | Encoding::Sop2 | Encoding::Sopc) => self.by_scalar_access = RegSet::EMPTY,
            _ if (is_vector_alu(instr) || is_opaque_jump(instr)) && may_overwrite(instr, &self.by_scalar_access) => {
                needed.push(self.context.instr(Op::S_MOV_B32, operands![Reg::NULL, 0]));
                self.by_scalar_access = RegSet::EMPTY;
            }
            _ => {}
        }
    }

    fn merge(&mut self, other: &Self) -> bool {
        let before = (self.by_vector_access, self.by_scalar_access);
        self.by_vector_access |= other.by_vector_access;
        self.by_scalar_access |= other.by_scalar_access;
        before != (self.by_vector_access, self.by_scalar_access)
    }
}

/// An access to LDS and one to memory may not have a branch between them, unless the stores are awaited.
#[derive(Clone)]
struct Segments<'a> {
    context: &'a Context,
    /// Which of [`Segments::LDS`] and [`Segments::MEMORY`] the last access may have been to.
    latest: u8,
    /// The same, if a branch has followed it.
    before_branch: u8,
}

impl Segments<'_> {
    const LDS: u8 = 1;
    const MEMORY: u8 = 2;

    fn of(instr: &Instr) -> u8 {
        match encoding_of(instr) {
            Some(Encoding::Ds) => Self::LDS,
            Some(encoding) if encoding.is_vector_memory() && encoding != Encoding::Flat => Self::MEMORY,
            _ => 0,
        }
    }
}

impl Tracker for Segments<'_> {
    fn advance(&mut self, instr: &Instr, needed: &mut Vec<Instr>) {
        let segment = Self::of(instr);
        let is_exposed =
            if is_opaque_jump(instr) { self.latest != 0 } else { segment != 0 && self.before_branch & !segment != 0 };
        if is_exposed {
            let stores = WaitCounts { store: Some(0), ..WaitCounts::default() };
            needed.extend(waits::instructions(self.context, stores));
        }
        let awaits_stores = instr.op() == Some(Op::S_WAITCNT_VSCNT) && instr.operands[1].as_imm() == Some(0);
        if segment != 0 || is_exposed || awaits_stores {
            self.latest = segment;
            self.before_branch = 0;
        } else if instr.opcode.is_terminator() {
            self.before_branch |= self.latest;
        }
    }

    fn merge(&mut self, other: &Self) -> bool {
        let before = (self.latest, self.before_branch);
        self.latest |= other.latest;
        self.before_branch |= other.before_branch;
        before != (self.latest, self.before_branch)
    }
}

/// Two instructions that are too rare to be worth tracking what they follow, so each is always fenced.
#[derive(Clone)]
struct Fenced<'a> {
    context: &'a Context,
    follows_wait: bool,
    follows_nop: bool,
}

impl Tracker for Fenced<'_> {
    fn advance(&mut self, instr: &Instr, needed: &mut Vec<Instr>) {
        // Any other unit may still be reading EXEC.
        if is_vector_alu(instr) && instr.writes_exec() && !self.follows_wait {
            needed.push(wait_for(self.context, SCALAR_WRITES));
        }
        // A floating-point atomic reads the mode up to three wait states late.
        if instr.op() == Some(Op::S_DENORM_MODE) && !self.follows_nop {
            needed.push(self.context.instr(Op::S_NOP, operands![2]));
        }
        self.follows_wait = awaits(instr, SCALAR_WRITES);
        self.follows_nop = instr.op() == Some(Op::S_NOP) && instr.operands[0].as_imm() >= Some(2);
    }

    fn merge(&mut self, other: &Self) -> bool {
        let before = (self.follows_wait, self.follows_nop);
        self.follows_wait &= other.follows_wait;
        self.follows_nop &= other.follows_nop;
        before != (self.follows_wait, self.follows_nop)
    }
}
