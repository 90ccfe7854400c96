//! A cycle-approximate model of one wave that has its SIMD to itself.
//!
//! The wave issues in order, one instruction a cycle, and stalls until an instruction's operands are ready or a
//! wait's operations have returned. Latencies are those of LLVM's scheduling models. No hardware calibrated this.

use std::collections::VecDeque;

use lanefuzz_isa::{Encoding, Feature, Inst, Processor, Reg, Space, Target, WaveSize};

use lanefuzz_wave::Wave;

use crate::program::{Class, Counter, Footprint, Kernel, Scalars, Span, scalars};

/// The cost of a run. Up to gfx9 a cycle is four clocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// The sum over all waves of the cycles from launch until the last result is in.
    pub cycles: u64,
    /// The cycles of the slowest wave.
    pub longest_wave: u64,
    /// Cycles in which an instruction waited for the result of an earlier one, or for a jump.
    pub dependency_stalls: u64,
    /// Cycles spent waiting on the memory counters.
    pub memory_stalls: u64,
    /// Bytes that active lanes loaded with `scratch_*`, or with `buffer_*` through a swizzled descriptor.
    pub scratch_bytes_loaded: u64,
    /// Bytes that they stored likewise.
    pub scratch_bytes_stored: u64,
}

/// One wave's pipeline.
#[derive(Debug)]
pub(crate) struct Pipeline {
    /// The first cycle in which the next instruction can issue.
    clock: u64,
    finish: u64,
    scalars: [u64; Scalars::BITS as usize],
    vectors: [u64; Span::REGISTERS],
    /// When each counted operation returns, oldest first.
    queues: [VecDeque<u64>; Counter::COUNT],
}

/// No counter holds more.
const QUEUE_LENGTH: usize = 64;

impl Default for Pipeline {
    fn default() -> Self {
        Self { clock: 0, finish: 0, scalars: [0; _], vectors: [0; _], queues: Default::default() }
    }
}

fn members(mut set: Scalars) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

impl Pipeline {
    pub(crate) fn issue(&mut self, inst: &Inst, footprint: &Footprint, target: Target, timing: &mut Timing) {
        let is_vector = !inst.opcode.encoding().is_scalar_alu() && inst.opcode.encoding() != Encoding::Smem;
        let reads = footprint.scalar_reads | if is_vector { scalars(Reg::exec(target.wave)) } else { 0 };
        let vectors =
            footprint.vector_reads.iter().flat_map(|span| span.registers()).map(|register| self.vectors[register]);
        self.stall_until(
            vectors.chain(members(reads).map(|register| self.scalars[register])).max().unwrap_or(0),
            &mut timing.dependency_stalls,
        );
        if let Class::Wait(counts) = &footprint.class {
            let returned =
                Counter::ALL.map(|counter| self.drain(counter, counter.of(counts).map_or(QUEUE_LENGTH, usize::from)));
            self.stall_until(returned.into_iter().max().unwrap_or(0), &mut timing.memory_stalls);
        }
        if let Class::AsyncWait(left) = footprint.class {
            let returned = self.drain(Counter::Async, left.into());
            self.stall_until(returned, &mut timing.memory_stalls);
        }
        let slots = issue_slots(footprint, target);
        let ready = self.clock + slots - 1 + u64::from(inst.opcode.latency(target.processor));
        members(footprint.scalar_writes).for_each(|register| self.scalars[register] = ready);
        footprint.vector_writes.iter().for_each(|span| self.vectors[span.registers()].fill(ready));
        if let Class::Memory { counters, .. } = footprint.class {
            for counter in
                Counter::ALL.into_iter().chain([Counter::Async]).filter(|counter| counters & counter.bit() != 0)
            {
                self.drain(counter, QUEUE_LENGTH - 1);
                self.queues[counter as usize].push_back(ready);
            }
        }
        self.clock += slots;
        self.finish = self.finish.max(ready);
    }

    /// A taken branch refills the pipeline.
    pub(crate) fn jump(&mut self, inst: &Inst, processor: Processor, timing: &mut Timing) {
        self.stall_until(self.clock + u64::from(inst.opcode.latency(processor)) - 1, &mut timing.dependency_stalls);
    }

    pub(crate) fn retire(&self, timing: &mut Timing) {
        timing.cycles += self.finish;
        timing.longest_wave = timing.longest_wave.max(self.finish);
    }

    fn stall_until(&mut self, cycle: u64, stalls: &mut u64) {
        *stalls += cycle.saturating_sub(self.clock);
        self.clock = self.clock.max(cycle);
    }

    /// Leaves the newest `left` operations, and says when the others have returned.
    fn drain(&mut self, counter: Counter, left: usize) -> u64 {
        let queue = &mut self.queues[counter as usize];
        queue.drain(..queue.len().saturating_sub(left)).max().unwrap_or(0)
    }
}

/// RDNA issues a wave64's vector instructions in two halves.
fn issue_slots(footprint: &Footprint, target: Target) -> u64 {
    let is_split = target.wave == WaveSize::W64 && target.processor.has_wave32();
    match footprint.class {
        Class::Nop(states) => states.into(),
        Class::VectorAlu | Class::Memory { is_vector: true, .. } if is_split => 2,
        _ => 1,
    }
}

impl Timing {
    /// The cost of one wave that executes these instructions in order, without running them.
    pub fn of_block(block: &[Inst], target: Target) -> Self {
        let (mut pipeline, mut timing) = (Pipeline::default(), Self::default());
        block.iter().for_each(|inst| pipeline.issue(inst, &Footprint::new(inst, target), target, &mut timing));
        pipeline.retire(&mut timing);
        timing
    }

    pub(crate) fn count_traffic(&mut self, inst: &Inst, wave: &Wave) {
        let Some(access) = inst.opcode.access() else { return };
        let is_swizzled = || inst.base().is_some_and(|descriptor| wave.scalar(descriptor.dword(1)).bits >> 31 == 1);
        if access.space == Space::Scratch || access.space == Space::Buffer && is_swizzled() {
            let total =
                if inst.dst.is_some() { &mut self.scratch_bytes_loaded } else { &mut self.scratch_bytes_stored };
            *total += u64::from(access.bytes * wave.exec().bits.count_ones());
        }
    }
}

/// How many waves of a kernel fit on one SIMD, by its registers and by its LDS at this workgroup size.
pub fn occupancy(kernel: &Kernel, work_items: u32, dynamic_lds: u32) -> u32 {
    let Target { processor, wave } = kernel.target;
    let [sgprs, vgprs] = [kernel.descriptor.sgpr_count, kernel.descriptor.vgpr_count];
    // Waves, registers for a wave32 or else a wave64, and the unit in which they are handed out.
    let (most, file, granule) = match () {
        () if processor.has_unified_agprs() => (8, 512, 8),
        () if processor.is_gcn() => (10, 256, 4),
        () if processor.has(Feature::Rdna1Hazards) => (20, 1024 / wave.mask_dwords(), 8 / wave.mask_dwords()),
        () if processor.has(Feature::LargeRegisterFile) => (16, 1536 / wave.mask_dwords(), 24 / wave.mask_dwords()),
        () => (16, 1024 / wave.mask_dwords(), 16 / wave.mask_dwords()),
    };
    let by_sgprs = if processor.has_wave32() { most } else { 800 / sgprs };
    // The two compute units of RDNA pool their LDS. That of gfx1250 is one whole already.
    let is_pooled = processor.has_wave32() && processor.base() != Processor::GFX1250;
    let lds = processor.lds_bytes() * if is_pooled { 2 } else { 1 };
    const SIMDS: u32 = 4;
    let groups = lds.checked_div(kernel.descriptor.lds_size.saturating_add(dynamic_lds));
    let by_lds = groups.map_or(most, |groups| (groups * work_items.div_ceil(wave.lanes())).div_ceil(SIMDS));
    most.min(file / vgprs.next_multiple_of(granule)).min(by_sgprs).min(by_lds).max(1)
}
