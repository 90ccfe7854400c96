//! Runs the workgroups of a kernel's grid, one at a time.

use lanefuzz_wave::{Dispatch, Lds, Memory, Scratch, Wave};

use crate::execute::{Pause, Records, Run, Thread};
use crate::host::Host;
use crate::launch::Launch;
use crate::options::Options;
use crate::outcome::{Error, Outcome, Position};
use crate::program::{Code, Kernel, Program};

/// The waves of a workgroup take turns of this many instructions, so that one may spin until another has written.
const TURN: u64 = 1 << 14;

/// The error is how the whole run ends.
pub(crate) type GoesOn = Result<(), Result<Outcome, Error>>;

/// What all workgroups of a dispatch share.
pub(crate) struct Grid<'a> {
    program: &'a Program,
    code: &'a Code,
    launch: Launch<'a>,
    entry: Position,
    pub(crate) options: &'a Options<'a>,
}

impl<'a> Grid<'a> {
    /// Maps the program's data and the launch's into `memory`.
    pub(crate) fn prepare(
        program: &'a Program,
        kernel: &'a Kernel,
        dispatch: &'a Dispatch,
        memory: &mut Memory,
        options: &'a Options<'a>,
    ) -> Result<Self, Error> {
        let code = program.code(kernel.target.wave);
        let launch = Launch::new(kernel, dispatch, options)?;
        let entry = code.position(program, kernel.entry()).ok_or_else(|| Error::no_entry(&kernel.name))?;
        program.map_data(memory);
        dispatch.write(memory, program.code_object_version());
        Ok(Self { program, code, launch, entry, options })
    }

    pub(crate) fn groups(&self) -> u32 {
        self.launch.groups()
    }

    pub(crate) fn start<'r>(&'r self, host: &'r mut dyn Host, records: &'r mut Records) -> Run<'r> {
        Run::new((self.program, self.code), self.options, self.launch.setting(), host, records)
    }
}

/// Room for the waves and the LDS of one workgroup.
#[derive(Debug, Default)]
pub(crate) struct Workgroup {
    residents: Vec<Resident>,
    pub(crate) lds: Lds,
}

#[derive(Debug)]
struct Resident {
    thread: Thread,
    wave: Wave,
    scratch: Scratch,
    state: Pause,
}

impl Workgroup {
    /// Runs the workgroup of this number to its end.
    pub(crate) fn run(&mut self, grid: &Grid<'_>, number: u32, run: &mut Run<'_>, memory: &mut Memory) -> GoesOn {
        let launch = &grid.launch;
        let target = launch.kernel.target;
        let group = launch.group(number);
        let count = launch.waves(group) as usize;
        let new = || Resident {
            thread: Thread::default(),
            wave: Wave::new(target.wave),
            scratch: Scratch::default(),
            state: Pause::Turn,
        };
        self.residents.resize_with(count.max(self.residents.len()), new);
        for (number, resident) in (0..).zip(&mut self.residents[..count]) {
            launch.start_wave(group, number, &mut resident.wave, &mut resident.scratch, memory);
            resident.thread.reset(grid.entry, (group, number), target, run);
            resident.state = Pause::Turn;
        }
        self.lds.reset(launch.lds_size);
        run.start_group(count, launch.lds_size);
        take_turns(run, &mut self.residents[..count], memory, &mut self.lds)
    }

    pub(crate) fn first_scratch(&self) -> Option<&Scratch> {
        self.residents.first().map(|resident| &resident.scratch)
    }
}

/// A barrier opens when every wave that has not ended has reached it. So the wave that has reached the fewest can
/// always run, and there is no deadlock.
fn take_turns(run: &mut Run<'_>, residents: &mut [Resident], memory: &mut Memory, lds: &mut Lds) -> GoesOn {
    let is_live = |resident: &Resident| matches!(resident.state, Pause::Turn | Pause::Barrier);
    while let Some(opened) =
        residents.iter().filter(|resident| is_live(resident)).map(|resident| resident.thread.signals).min()
    {
        for Resident { thread, wave, scratch, state } in residents.iter_mut() {
            if *state == Pause::Turn || *state == Pause::Barrier && thread.signals <= opened {
                *state = run.resume((thread, wave, scratch), (memory, lds), TURN)?;
            }
        }
    }
    Ok(())
}
