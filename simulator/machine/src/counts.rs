//! How often each instruction ran, and under what EXEC.

use lanefuzz_wave::Wave;

/// The executions of one instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Executions {
    /// With every lane on.
    pub full: u64,
    /// With some lanes on.
    pub partial: u64,
    /// With no lane on.
    pub empty: u64,
}

impl Executions {
    /// Under any EXEC.
    pub fn total(self) -> u64 {
        self.full + self.partial + self.empty
    }
}

/// The executions of every instruction of one program, summed over runs until cleared.
#[derive(Clone, Debug, Default)]
pub struct Counts {
    code_address: u64,
    by_dword: Vec<Executions>,
}

impl Counts {
    /// The executions of the instruction at `address`.
    pub fn at(&self, address: u64) -> Executions {
        self.by_dword.get((address.wrapping_sub(self.code_address) / 4) as usize).copied().unwrap_or_default()
    }

    /// Forgets everything, as is needed before running another program.
    pub fn clear(&mut self) {
        self.by_dword.clear();
    }

    pub(crate) fn cover(&mut self, code_address: u64, bytes: usize) {
        self.code_address = code_address;
        self.by_dword.resize(bytes / 4 + 1, Executions::default());
    }

    #[inline]
    pub(crate) fn record(&mut self, offset: u32, coverage: Coverage) {
        let executions = &mut self.by_dword[offset as usize / 4];
        match coverage {
            Coverage::Full => executions.full += 1,
            Coverage::Partial => executions.partial += 1,
            Coverage::Empty => executions.empty += 1,
        }
    }
}

/// How many of a wave's lanes are on.
#[derive(Clone, Copy)]
pub(crate) enum Coverage {
    Full,
    Partial,
    Empty,
}

impl Coverage {
    pub(crate) fn of(wave: &Wave) -> Self {
        match wave.exec().bits {
            0 => Self::Empty,
            exec if exec == wave.all_lanes() => Self::Full,
            _ => Self::Partial,
        }
    }
}
