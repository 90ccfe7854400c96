//! Explains wrong code from its own run, for a compiler that shows no MIR.
//!
//! With no earlier form of the program, the right value of an instruction in the middle is not known. Two things can
//! still be said. A compare whose result is overwritten before anything reads it has been lost, since no compiler leaves
//! a dead one. And a wrong result can be followed back, through copies and spills, to the instruction that computed it.

use crate::oracle::{Limits, MachineTracer, Recorder, Runner, Start, Witness};
use crate::verdict::{Cause, Explanation, WrongValue};
use lanefuzz_isa::{AccessKind, Inst, Op, Reg, Space, Src};
use lanefuzz_machine::Checks;
use lanefuzz_wave::{Wave, lanes_of};

/// The most steps that are run. A fault is nearly always met early.
pub(super) const MAX_STEPS: u64 = 200_000;

/// One execution of an instruction, or a write by a marker or by a callee that is only declared.
struct Step {
    /// `None` for such a write.
    instruction: Option<(u64, Inst)>,
    wave: u32,
    writes: Vec<Reg>,
    /// EXEC after it.
    exec: u64,
    /// How many events were observed before it.
    events: usize,
    /// For a spill or a reload, which has no address of its own for each lane: the sum of its base and its offset.
    slot: Option<u32>,
    /// For a store to the dword of memory that is wrong: the register and the lane that it comes from.
    stored: Option<(Reg, usize)>,
}

#[derive(Default)]
struct CodeTrace {
    steps: Vec<Step>,
    wave: u32,
    /// The dword of global memory that is wrong.
    watched: Option<u64>,
}

pub(super) fn explain(start: Start, witness: &Witness, runner: &mut Runner) -> Option<Explanation> {
    // Only a first run can tell which store to look out for.
    let mut run = |trace: &mut CodeTrace| {
        let mut recorder = Recorder::checking(start, &witness.expected);
        recorder.machine_tracer = Some(trace);
        let checks = if witness.fault.is_some() { start.build.checks } else { Checks::NONE };
        let actual = runner.simulate(start, Limits { checks, steps: MAX_STEPS }, recorder, &[]).ok()?;
        witness.expected.difference(&actual)
    };
    let watched = run(&mut CodeTrace::default()).and_then(|difference| difference.values.first()?.address);
    let mut trace = CodeTrace { watched, ..CodeTrace::default() };
    let difference = run(&mut trace);

    trace.lost_compare(start).or_else(|| {
        let difference = difference?;
        trace.origin_of(start, difference.register, difference.values)
    })
}

impl MachineTracer for CodeTrace {
    fn switch_wave(&mut self, number: u32) {
        self.wave = number;
    }

    fn step(&mut self, address: u64, inst: &Inst, wave: &Wave, events: usize) {
        self.steps.push(Step {
            instruction: Some((address, *inst)),
            wave: self.wave,
            writes: inst.writes(wave.size()).collect(),
            exec: wave.exec().bits,
            events,
            slot: slot(inst, wave),
            stored: self.watched.and_then(|watched| stored_to(watched, inst, wave)),
        });
    }

    fn write_from_outside(&mut self, regs: &[Reg], events: usize) {
        let writes = regs.to_vec();
        self.steps.push(Step {
            instruction: None,
            wave: self.wave,
            writes,
            exec: u64::MAX,
            events,
            slot: None,
            stored: None,
        });
    }
}

impl CodeTrace {
    /// The first instruction to take for a condition an SCC that replaced the unread result of a compare.
    fn lost_compare(&self, start: Start) -> Option<Explanation> {
        let mut unread: Option<usize> = None;
        let mut overwriter: Option<usize> = None;
        for (time, step) in self.steps.iter().enumerate() {
            let Some((_, inst)) = &step.instruction else { continue };
            let name = inst.op().name();
            if inst.reads(start.build.target.wave).any(|reg| reg == Reg::SCC) {
                let is_condition = name.starts_with("S_CSELECT") || name.starts_with("S_CBRANCH");
                if let (true, Some(compare), Some(overwriter)) = (is_condition, unread, overwriter) {
                    return Some(self.tell_lost_compare(start, compare, overwriter, time));
                }
                unread = None;
            }
            if name.starts_with("S_CMP") || name.starts_with("S_BITCMP") {
                unread = Some(time);
                overwriter = None;
            } else if step.writes.contains(&Reg::SCC) {
                overwriter = Some(time);
            }
        }
        None
    }

    fn tell_lost_compare(&self, start: Start, compare: usize, overwriter: usize, reader: usize) -> Explanation {
        let [compare, culprit] = [compare, overwriter].map(|time| self.text(start, time));
        let account = format!("`{culprit}` lies between it and `{compare}`, whose result nothing reads");
        Explanation {
            register: "scc".to_owned(),
            destroyed: "scc".to_owned(),
            cause: Some(Cause { lost: "scc".to_owned(), role: "compare".to_owned(), account }),
            culprit: Some(culprit),
            overwritten: Some(compare),
            ..self.at(start, reader)
        }
    }

    /// Where the wrong `values` come from. They are in a register at an event, or else in the watched dword.
    fn origin_of(&self, start: Start, observed: Option<(usize, Reg)>, values: Vec<WrongValue>) -> Option<Explanation> {
        let (time, reg, lane) = match observed {
            Some((event, reg)) => {
                // An event is observed just before an instruction, or after the last.
                let last = self.steps.len().checked_sub(1)?;
                let time = self.steps.iter().position(|step| step.events > event).unwrap_or(last);
                (time, reg, values.first()?.lane.unwrap_or(0) as usize)
            }
            None => self
                .steps
                .iter()
                .enumerate()
                .rev()
                .find_map(|(time, step)| step.stored.map(|(reg, lane)| (time, reg, lane)))?,
        };
        let reader = (time..self.steps.len()).find(|&time| self.steps[time].instruction.is_some())?;
        let culprit = self.producer(time, reg, lane).map(|time| self.text(start, time));
        Some(Explanation { register: reg.to_string(), values, culprit, ..self.at(start, reader) })
    }

    /// The instruction that computed what `lane` of `reg` holds before `time`.
    fn producer(&self, mut time: usize, mut reg: Reg, mut lane: usize) -> Option<usize> {
        let wave = self.steps[time].wave;
        loop {
            let written =
                self.steps[..time].iter().rposition(|step| step.wave == wave && step.writes_lane(reg, lane))?;
            debug_assert!(written < time, "so the walk ends");
            let (_, inst) = self.steps[written].instruction.as_ref()?;
            let dword = reg.index() - inst.dst.map_or(reg.index(), Reg::index).min(reg.index());

            if let Some((source, source_lane)) = moved_from(inst, dword, lane) {
                time = written;
                reg = source;
                lane = source_lane;
            } else if let Some((spill, source)) = self.spill_of(written, dword, lane) {
                time = spill;
                reg = source;
            } else {
                return Some(written);
            }
        }
    }

    /// The spill whose value the reload at `time` fetches into its `dword`, and the register that it stored.
    fn spill_of(&self, time: usize, dword: u32, lane: usize) -> Option<(usize, Reg)> {
        let reload = &self.steps[time];
        let slot = reload.slot?.wrapping_add(4 * dword);
        self.steps[..time].iter().enumerate().rev().find_map(|(time, step)| {
            let data = step.instruction.as_ref()?.1.data()?;
            let dword = slot.wrapping_sub(step.slot?) / 4;
            (step.wave == reload.wave && dword < data.dwords() && step.exec >> lane & 1 != 0)
                .then(|| (time, data.dword(dword)))
        })
    }

    fn text(&self, start: Start, time: usize) -> String {
        let (_, inst) = self.steps[time].instruction.as_ref().expect("only instructions are spoken of");
        inst.display(start.build.target).to_string()
    }

    fn at(&self, start: Start, time: usize) -> Explanation {
        let step = &self.steps[time];
        let function = step.instruction.and_then(|(address, _)| start.build.program.function_at(address));
        Explanation {
            function: function.map_or(start.function, |symbol| &symbol.name).to_owned(),
            instruction: self.text(start, time),
            exec: step.exec,
            ..Explanation::default()
        }
    }
}

impl Step {
    fn writes_lane(&self, reg: Reg, lane: usize) -> bool {
        let is_lane_on = match &self.instruction {
            _ if reg.is_scalar() => true,
            Some((_, inst)) if inst.op() == Op::V_WRITELANE_B32 => {
                inst.src[1].constant().is_none_or(|only| only == lane as u64)
            }
            _ => self.exec >> lane & 1 != 0,
        };
        is_lane_on && self.writes.iter().any(|written| written.overlaps(reg))
    }
}

/// The register and the lane from which `inst` moves a value to `lane` of its result's `dword`, if it does no more.
fn moved_from(inst: &Inst, dword: u32, lane: usize) -> Option<(Reg, usize)> {
    use Op::*;
    let source =
        inst.src[0].reg().filter(|source| dword < source.dwords() && !Reg::EXEC.overlaps(*source))?.dword(dword);
    match inst.op() {
        S_MOV_B32 | S_MOV_B64 | V_MOV_B32 | V_MOV_B64 | V_WRITELANE_B32 => Some((source, lane)),
        V_ACCVGPR_READ_B32 | V_ACCVGPR_WRITE_B32 | V_ACCVGPR_MOV_B32 => Some((source, lane)),
        V_READLANE_B32 => Some((source, inst.src[1].constant()? as usize)),
        _ => None,
    }
}

fn slot(inst: &Inst, wave: &Wave) -> Option<u32> {
    let access = inst.opcode.access().filter(|access| access.bytes >= 4 && inst.address().is_none())?;
    let value = |source: Src| match source {
        Src::Reg(reg) if !reg.is_null() => wave.scalar(reg).get(),
        _ => Some(source.constant().unwrap_or(0) as u32),
    };
    let base = match access.space {
        Space::Scratch => value(inst.base().map_or(Src::None, Src::Reg))?,
        // Under MUBUF the base counts the bytes of the whole wave.
        Space::Buffer => value(inst.scalar_offset())? >> wave.size().log2(),
        _ => return None,
    };
    Some(base.wrapping_add_signed(inst.imm))
}

/// The register and the lane that `inst` has just stored over the dword of global memory at `watched`.
fn stored_to(watched: u64, inst: &Inst, wave: &Wave) -> Option<(Reg, usize)> {
    let is_global_store = |access: &lanefuzz_isa::Access| {
        access.kind == AccessKind::Store && matches!(access.space, Space::Global | Space::Flat)
    };
    let access = inst.opcode.access().filter(is_global_store)?;
    let address = inst.address()?;
    let base = inst.base().filter(|base| !base.is_null()).map_or(0, |base| wave.wide(base).bits);

    lanes_of(wave.exec().bits).find_map(|lane| {
        let own = address.units().rev().fold(0, |bits, unit| bits << 32 | u64::from(wave.lane(unit, lane).bits));
        let first = base.wrapping_add(own).wrapping_add_signed(inst.imm.into()) & !3;
        let offset = watched.checked_sub(first).filter(|&offset| offset < u64::from(access.bytes))?;
        Some((inst.data()?.dword(offset as u32 / 4), lane))
    })
}
