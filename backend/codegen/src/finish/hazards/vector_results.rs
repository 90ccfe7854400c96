//! The hazards of RDNA on results of the vector ALU, which are counted in vector instructions.

use super::{awaits, is_opaque_jump, is_vector_alu, wait_for};
use crate::build::operands;
use crate::context::Context;
use crate::finish::{Tracker, insert_tracked};
use crate::query::InstrExt;
use lanefuzz_isa::{Feature, Generation, Op, Reg, Role, Unit, WaveSize};
use lanefuzz_mir::{Function, Instr, Operand};
use smallvec::SmallVec;

/// The field of `s_waitcnt_depctr` that counts the vector ALU's results.
const RESULTS: i64 = 0xf000;

pub(super) fn run(function: &mut Function, context: &Context) {
    insert_tracked(function, VectorResults { context, recent: SmallVec::new() });
}

#[derive(Clone, Copy, PartialEq)]
enum Event {
    Transcendental,
    /// In wave64 on gfx11, any result may be forwarded.
    Forwarded,
    /// The same, once the scalar ALU has written EXEC.
    ForwardedPastExec,
    Matrix,
    Compare,
}

impl Event {
    /// After this many other vector instructions it is over.
    fn reach(self) -> u8 {
        match self {
            Event::Transcendental => 6,
            Event::Forwarded | Event::ForwardedPastExec => 8,
            Event::Matrix | Event::Compare => 1,
        }
    }

    fn ends_with_wait(self) -> bool {
        !matches!(self, Event::Matrix | Event::Compare)
    }
}

#[derive(Clone)]
struct VectorResults<'a> {
    context: &'a Context,
    /// Each event with its register and the vector instructions since, on the path with the fewest.
    recent: SmallVec<[(Event, Reg, u8); 12]>,
}

impl VectorResults<'_> {
    fn count_read(&self, wanted: Event, instr: &Instr) -> usize {
        self.recent.iter().filter(|&&(event, reg, _)| event == wanted && instr.reads_reg(reg)).count()
    }

    fn has(&self, wanted: Event) -> bool {
        self.recent.iter().any(|&(event, ..)| event == wanted)
    }

    fn is_under_way(&self) -> bool {
        self.recent.iter().any(|(event, ..)| event.ends_with_wait())
    }

    /// A vector instruction that changes nothing, to stand before `instr`.
    fn spacer(&self, instr: &Instr) -> Instr {
        if instr.op().is_some_and(|op| op.unit() == Unit::Matrix) {
            return self.context.instr(Op::V_NOP.e32(), operands![]);
        }
        // A `v_nop` does not end a compare's hazard, since the sequencer drops it.
        let source = instr.operand(Role::Src(0)).and_then(Operand::as_physical).filter(|reg| !reg.is_scalar());
        let reg = source.unwrap_or(Reg::vgpr(0));
        self.context.instr(Op::V_MOV_B32.e32(), operands![Operand::def(reg), Operand::read(reg)])
    }

    fn needs_wait(&self, instr: &Instr) -> bool {
        if is_opaque_jump(instr) {
            return self.is_under_way();
        }
        let older = self.count_read(Event::ForwardedPastExec, instr);
        let mixes_masks = older > 0 && older + self.count_read(Event::Forwarded, instr) > 1;
        mixes_masks || self.count_read(Event::Transcendental, instr) > 0
    }

    fn needs_spacer(&self, instr: &Instr) -> bool {
        match instr.op() {
            Some(op) if op.unit() == Unit::Matrix => self.count_read(Event::Matrix, instr) > 0,
            Some(op) => self.has(Event::Compare) && op.name().starts_with("V_PERMLANE"),
            None => self.has(Event::Matrix) || self.has(Event::Compare),
        }
    }

    fn pass(&mut self) {
        self.recent.retain(|(event, _, since)| {
            *since += 1;
            *since < event.reach()
        });
    }

    fn record(&mut self, instr: &Instr) {
        let target = self.context.target;
        let is_gfx11 = target.generation() == Generation::Gfx11;
        let unit = instr.op().map(Op::unit);
        let has_late_transcendentals = target.processor.has(Feature::TranscendentalUseHazard);
        let is_transcendental = instr.op().is_some_and(Op::is_transcendental);
        for reg in instr.physical_defs() {
            let is_vector = !reg.is_scalar();
            let events = [
                (Event::Transcendental, is_vector && has_late_transcendentals && is_transcendental),
                (Event::Forwarded, is_vector && is_gfx11 && target.wave == WaveSize::W64),
                (Event::Matrix, unit == Some(Unit::Matrix)),
                (Event::Compare, reg.overlaps(Reg::EXEC)),
            ];
            self.recent.extend(events.into_iter().filter(|&(_, holds)| holds).map(|(event, _)| (event, reg, 0)));
        }
    }
}

impl Tracker for VectorResults<'_> {
    fn advance(&mut self, instr: &Instr, needed: &mut Vec<Instr>) {
        let is_vector = is_vector_alu(instr);
        let is_guarded = (is_vector || is_opaque_jump(instr)) && !self.recent.is_empty();
        let adds_spacer = is_guarded && self.needs_spacer(instr);
        // A spacer reads and writes a register too, so nothing may be under way.
        let adds_wait = if adds_spacer { self.is_under_way() } else { is_guarded && self.needs_wait(instr) };
        if adds_wait {
            needed.push(wait_for(self.context, RESULTS));
        }
        if adds_spacer {
            needed.push(self.spacer(instr));
            self.pass();
        }

        if adds_wait || awaits(instr, RESULTS) {
            self.recent.retain(|(event, ..)| !event.ends_with_wait());
        }
        if is_vector {
            if instr.op() != Some(Op::V_NOP) {
                self.pass();
            }
            self.record(instr);
        } else if !self.recent.is_empty() && instr.writes_reg(Reg::EXEC) {
            for (event, ..) in self.recent.iter_mut().filter(|(event, ..)| *event == Event::Forwarded) {
                *event = Event::ForwardedPastExec;
            }
        }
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
