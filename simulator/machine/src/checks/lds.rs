//! Finds a read of LDS that may come before the write that it is meant to see.
//!
//! A load into LDS must be awaited before the same wave reads it. Any write must be awaited, and a barrier then passed,
//! before another wave does. Each dword remembers its last write as a number in its wave's queue, and each barrier how
//! much of each queue was known to be done.
//!
//! Cannot see: `flat_*` accesses, a write that comes before another wave's read is done, and writes that waves order by
//! atomics or flags in place of barriers.

use lanefuzz_isa::{AccessKind, Inst, Pattern, Reg, Space};
use lanefuzz_wave::{Wave, lanes_of};

use crate::options::Checks;
use crate::outcome::{Checked, FaultKind, Position, Unordered};
use crate::program::{Class, Code, Control, Counter, Flow};

/// Where an instruction reaches LDS.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LdsUse {
    /// Without a VGPR, the address is M0 plus the lane's part.
    address: Option<Reg>,
    offsets: [Option<u32>; 2],
    bytes: u32,
    pub(crate) reads: bool,
    /// The counter that says when its write is done.
    pub(crate) writes: Option<Counter>,
}

impl LdsUse {
    pub(crate) fn of(inst: &Inst) -> Option<Self> {
        let access = inst.opcode.access()?;
        let offsets = match access.pair_stride {
            Some(stride) => [Some(inst.imm as u32 * stride), Some(u32::from(inst.offset1) * stride)],
            None => [Some(inst.imm as u32), None],
        };
        if access.pattern == Pattern::ToLds {
            return Some(Self {
                address: None,
                offsets,
                bytes: access.bytes.max(4),
                reads: false,
                writes: Some(Counter::Load),
            });
        }
        if access.pattern == Pattern::Async {
            let is_load = access.kind == AccessKind::Load;
            let writes = is_load.then_some(Counter::Async);
            return Some(Self { address: inst.data(), offsets, bytes: access.bytes, reads: !is_load, writes });
        }
        let writes = (access.kind != AccessKind::Load).then_some(Counter::Lds);
        let reads = access.kind != AccessKind::Store;
        (access.space == Space::Lds).then_some(Self {
            address: inst.address(),
            offsets,
            bytes: access.bytes,
            reads,
            writes,
        })
    }

    /// Calls `visit` with the number of each dword that it reaches, and a bit for each of its bytes there.
    #[inline(always)]
    fn for_each_dword(&self, wave: &Wave, mut visit: impl FnMut(usize, u8) -> Checked) -> Checked {
        let by_lane = std::array::from_fn(|lane| {
            wave.scalar(Reg::M0).bits.wrapping_add(lane as u32 * self.bytes.next_power_of_two()) & M0_ADDRESS
        });
        let addresses = self.address.map_or(&by_lane, |reg| wave.vector(reg).bits());
        for offset in self.offsets.into_iter().flatten() {
            for lane in lanes_of(wave.exec().bits) {
                let start = addresses[lane].wrapping_add(offset) as usize;
                let bytes = ((1u32 << self.bytes) - 1) << (start % 4);
                for dword in 0..(start % 4 + self.bytes as usize).div_ceil(4) {
                    visit(start / 4 + dword, (bytes >> (4 * dword)) as u8 & 15)?;
                }
            }
        }
        Ok(())
    }
}

const M0_ADDRESS: u32 = (1 << 18) - 1;

/// The last write to a dword.
#[derive(Clone, Copy, Debug, Default)]
struct Write {
    /// Its number in its queue, from 1. Zero is for none.
    number: u32,
    position: Position,
    wave: u8,
    queue: u8,
    bytes: u8,
}

/// A number for each queue through which LDS is written: loads into it, its own instructions, and copies.
type Counts = [u32; QUEUES.len()];

const QUEUES: [Counter; 3] = [Counter::Load, Counter::Lds, Counter::Async];

/// A wave's state when it reached a barrier.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    barrier: u64,
    issued: Counts,
    done: Counts,
}

#[derive(Clone, Debug, Default)]
struct Queues {
    issued: Counts,
    done: Counts,
    last_write: Counts,
    /// Newest first. A wave signals at most two barriers more than another has passed, and its end is one more.
    marks: [Mark; 4],
    passed: u64,
}

/// The state of one workgroup.
#[derive(Debug, Default)]
pub(crate) struct LdsOrder {
    writes: Vec<Write>,
    waves: Vec<Queues>,
    checks_barriers: bool,
    checks_races: bool,
}

/// A loop this short that reads LDS and has no barrier is taken to wait for a flag.
const LONGEST_POLL: u32 = 16;

impl LdsOrder {
    pub(crate) fn reset(&mut self, waves: usize, lds_bytes: u32, checks: Checks) {
        self.writes.clear();
        self.writes.resize(lds_bytes.div_ceil(4) as usize, Write::default());
        self.waves.clear();
        self.waves.resize(waves, Queues::default());
        self.checks_barriers = checks.barriers;
        self.checks_races = checks.barriers && checks.races;
    }

    /// Counts an instruction of this class.
    #[inline(always)]
    pub(crate) fn count(&mut self, wave: usize, class: &Class) {
        let queues = &mut self.waves[wave];
        for (queue, counter) in QUEUES.into_iter().enumerate() {
            match class {
                Class::Memory { counters, .. } => queues.issued[queue] += u32::from(counters & counter.bit() != 0),
                _ => queues.wait(queue, class),
            }
        }
    }

    /// Checks and records an access that has been counted, and is about to run.
    pub(crate) fn access(
        &mut self,
        (number, wave): (usize, &Wave),
        access: &LdsUse,
        position: Position,
        code: &Code,
    ) -> Checked {
        // Atomics can order other accesses.
        self.checks_races &= !(access.reads && access.writes.is_some());
        if access.reads && (0..self.waves.len()).any(|writer| self.has_unseen_writes(number, writer)) {
            let checked = self.check_read((number, wave), access);
            if checked.is_err() && self.checks_races && is_poll(position, code) {
                self.checks_races = false;
                self.check_read((number, wave), access)?;
            } else {
                checked?;
            }
        }

        let Some(queue) = QUEUES.iter().position(|&counter| Some(counter) == access.writes) else { return Ok(()) };
        let queues = &mut self.waves[number];
        queues.last_write[queue] = queues.issued[queue];
        let write = Write { number: queues.issued[queue], position, wave: number as u8, queue: queue as u8, bytes: 0 };
        access.for_each_dword(wave, |dword, bytes| {
            if let Some(last) = self.writes.get_mut(dword) {
                *last = Write { bytes, ..write };
            }
            Ok(())
        })
    }

    /// How much of a writer's queues came before the reader's present, and how much of that is known to be done.
    fn seen(&self, reader: usize, writer: usize) -> Mark {
        let queues = &self.waves[writer];
        if reader == writer {
            // A wave's own LDS instructions run in order.
            return Mark {
                barrier: 0,
                issued: queues.issued,
                done: [queues.done[0], queues.issued[1], queues.done[2]],
            };
        }
        queues.marks.into_iter().find(|mark| mark.barrier <= self.waves[reader].passed).unwrap_or_default()
    }

    fn has_unseen_writes(&self, reader: usize, writer: usize) -> bool {
        let seen = self.seen(reader, writer);
        (0..QUEUES.len()).any(|queue| self.waves[writer].last_write[queue] > seen.done[queue])
    }

    fn check_read(&self, (reader, wave): (usize, &Wave), access: &LdsUse) -> Checked {
        let seen: Vec<Mark> = (0..self.waves.len()).map(|writer| self.seen(reader, writer)).collect();
        access.for_each_dword(wave, |dword, bytes| {
            let Some(write) = self.writes.get(dword) else { return Ok(()) };
            let (seen, queue) = (&seen[usize::from(write.wave)], usize::from(write.queue));
            if write.number <= seen.done[queue] || write.bytes & bytes == 0 {
                return Ok(());
            }
            let lack = match write.number <= seen.issued[queue] {
                _ if usize::from(write.wave) == reader => Unordered::Load,
                true if self.checks_barriers => Unordered::Unawaited { wave: write.wave.into() },
                false if self.checks_races => Unordered::NoBarrier { wave: write.wave.into() },
                _ => return Ok(()),
            };
            Err(FaultKind::LdsOrder { address: 4 * dword as u32, lack }.after(write.position))
        })
    }

    /// The wave has reached its barrier of this number.
    pub(crate) fn signal(&mut self, wave: usize, barrier: u64) {
        let queues = &mut self.waves[wave];
        queues.marks.rotate_right(1);
        queues.marks[0] = Mark { barrier, issued: queues.issued, done: queues.done };
    }

    /// The wave will go on only once all have reached this barrier.
    pub(crate) fn pass(&mut self, wave: usize, barrier: u64) {
        self.waves[wave].passed = barrier;
    }

    /// A wave's end waits for all that it began, and stands for every barrier from this one on.
    pub(crate) fn end(&mut self, wave: usize, barrier: u64) {
        self.wait_for_all(wave);
        self.signal(wave, barrier);
    }

    pub(crate) fn wait_for_all(&mut self, wave: usize) {
        self.waves[wave].done = self.waves[wave].issued;
    }
}

impl Queues {
    #[inline(always)]
    fn wait(&mut self, queue: usize, class: &Class) {
        if let Some(left) = QUEUES[queue].left_by(class) {
            self.done[queue] = self.done[queue].max(self.issued[queue].saturating_sub(left.into()));
        }
    }
}

fn is_poll(position: Position, code: &Code) -> bool {
    let following = code.instructions[position.index()..].iter().take(LONGEST_POLL as usize);
    let mut flows =
        following.map(|next| next.flow).take_while(|flow| !matches!(flow, Flow::Rare(Control::Barrier { .. })));
    flows.any(|flow| matches!(flow, Flow::Branch { target, .. } if target <= position && position.0 - target.0 < LONGEST_POLL))
}
