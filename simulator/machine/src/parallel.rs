//! Runs workgroups side by side, where that gives what running them in order would.
//!
//! Each thread works in a fork of memory. The forks are joined only if every workgroup ended well and no thread read what
//! another wrote. Otherwise they are thrown away, and the same workgroups run in order. So every fault is found in order,
//! and is reported as it would be on one thread.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::thread;

use lanefuzz_wave::Memory;

use crate::execute::{Records, Run};
use crate::grid::{GoesOn, Grid, Workgroup};
use crate::host::Host;
use crate::options::Options;

/// Threads are started only for a run that is already longer than starting them takes.
const STEPS_FOR_THREADS: u64 = 1 << 16;
/// About this many bytes are forked and joined in the time of one step.
const BYTES_A_STEP: u64 = 16;
/// The most bytes in all forks together. A fork has a mark beside each of its bytes.
const MAX_FORKED_BYTES: usize = 4 << 30;
/// A workgroup that spins until another has written never ends in a fork. This is a few tenths of a second.
const MAX_GROUP_STEPS: u64 = 1 << 26;
/// A thread takes workgroups for about this many steps at a time. Neighbours write the same pages, and stay together.
const STEPS_A_CLAIM: u64 = 1 << 14;

/// Runs the whole grid. `run` and `workgroup` do what must be done in order.
pub(crate) fn run<H: Host + Send>(
    grid: &Grid<'_>,
    workgroup: &mut Workgroup,
    run: &mut Run<'_>,
    memory: &mut Memory,
    hosts: &mut [H],
) -> GoesOn {
    let Options { trace, markers, counts, timing, step_limit, .. } = *grid.options;
    let threads = hosts.len().min(MAX_FORKED_BYTES / (2 * memory.footprint()).max(1));
    let is_observed = trace || !markers.is_empty() || counts || timing;
    let groups = grid.groups();

    let mut next = 0;
    if threads > 1 && !is_observed {
        let overhead = STEPS_FOR_THREADS + memory.footprint() as u64 / BYTES_A_STEP;
        while next < groups && run.steps() < overhead {
            workgroup.run(grid, next, run, memory)?;
            next += 1;
        }

        // Workgroups that depend on each other, as through an atomic, show it in a short trial.
        let claim = (STEPS_A_CLAIM * u64::from(next) / run.steps()).max(1) as u32;
        let trial_end = groups.min(next.saturating_add(claim.saturating_mul(2 * threads as u32)));
        for end in [trial_end, groups] {
            let share = Share::new(next..end, claim, step_limit - run.steps());
            let Some(steps) = share.run(grid, memory, &mut hosts[..threads]) else { break };
            run.add_steps(steps);
            next = end;
        }
    }
    (next..groups).try_for_each(|group| workgroup.run(grid, group, run, memory))
}

/// Workgroups that threads take from.
struct Share {
    next: AtomicU32,
    end: u32,
    claim: u32,
    steps: AtomicU64,
    step_limit: u64,
}

impl Share {
    fn new(groups: Range<u32>, claim: u32, step_limit: u64) -> Share {
        Share { next: groups.start.into(), end: groups.end, claim, steps: 0.into(), step_limit }
    }

    /// The steps of all of them, if their results are now in `memory`.
    fn run<H: Host + Send>(self, grid: &Grid<'_>, memory: &mut Memory, hosts: &mut [H]) -> Option<u64> {
        let left = self.end - self.next.load(Ordering::Relaxed);
        if left < 2 {
            return None;
        }
        let forks: Vec<Option<Memory>> = thread::scope(|scope| {
            let (share, memory) = (&self, &*memory);
            let hosts = hosts.iter_mut().take(left.div_ceil(self.claim) as usize);
            let threads = Vec::from_iter(hosts.map(|host| scope.spawn(move || share.work(grid, memory, host))));
            let joined = threads.into_iter().map(thread::ScopedJoinHandle::join);
            joined.map(|fork| fork.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
        });
        let forks: Vec<Memory> = forks.into_iter().collect::<Option<_>>()?;
        memory.join(&forks).then(|| self.steps.into_inner())
    }

    /// The fork, if all that ran in it ended well.
    fn work(&self, grid: &Grid<'_>, memory: &Memory, host: &mut dyn Host) -> Option<Memory> {
        let mut fork = memory.fork()?;
        let mut records = Records::default();
        let mut run = grid.start(host, &mut records);
        let mut workgroup = Workgroup::default();
        loop {
            let first = self.next.fetch_add(self.claim, Ordering::Relaxed);
            if first >= self.end {
                return Some(fork);
            }

            let before = run.steps();
            run.allow_steps(MAX_GROUP_STEPS.min(self.step_limit));
            let mut claimed = first..self.end.min(first + self.claim);
            let ended = claimed.try_for_each(|group| workgroup.run(grid, group, &mut run, &mut fork));
            let steps = run.steps() - before;
            if ended.is_err() || self.steps.fetch_add(steps, Ordering::Relaxed) + steps >= self.step_limit {
                // This leaves nothing for the other threads.
                self.next.store(self.end, Ordering::Relaxed);
                return None;
            }
        }
    }
}
