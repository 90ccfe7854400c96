//! Checks at each return that the function preserved what it must.
//!
//! A call records the defined bits of everything to be preserved; bits that were undefined may come back as anything.
//! A tail call keeps the record of the call that it replaces. Cannot see: a register that is changed and restored.

use lanefuzz_isa::{Reg, RegFile, RegSet, ScratchMode, VgprBanks, abi};
use lanefuzz_wave::{Vector, Wave, Word, lanes_of};

use crate::outcome::{Duty, FaultKind};

/// A call that has not returned.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Activation {
    pub(crate) callee: u64,
    pub(crate) return_address: u64,
    /// The incoming stack pointer in bytes for each lane, or 0 if it is undefined.
    pub(crate) floor: u32,
    exec: u64,
    first_scalar: usize,
    first_vector: usize,
}

#[derive(Debug, Default)]
pub(crate) struct CallStack {
    activations: Vec<Activation>,
    scalars: Vec<(Reg, Duty, Word)>,
    /// Each recorded vector register, with the lanes to compare.
    vectors: Vec<(Reg, u64)>,
    /// Parallel to `vectors`, and perhaps longer, to save setting them up again.
    values: Vec<Vector>,
}

/// A register that a function failed to preserve.
pub(crate) struct Breach {
    pub(crate) reg: Reg,
    duty: Duty,
    lane: Option<usize>,
    before: Word,
    after: Word,
}

impl Breach {
    pub(crate) fn by(self, function: String) -> FaultKind {
        let Self { reg, duty, lane, before, after } = self;
        FaultKind::Convention { function, duty, reg, lane: lane.map(|lane| lane as u8), before, after }
    }
}

impl CallStack {
    /// Calls nested deeper than this count as a stack overflow.
    pub(crate) const MAX_DEPTH: usize = 4096;

    pub(crate) fn clear(&mut self) {
        self.activations.clear();
        self.scalars.clear();
        self.vectors.clear();
    }

    pub(crate) fn depth(&self) -> usize {
        self.activations.len()
    }

    pub(crate) fn top(&self) -> Option<&Activation> {
        self.activations.last()
    }

    pub(crate) fn push(&mut self, wave: &Wave, mode: ScratchMode, callee: u64, return_address: u64) {
        let floor = stack_pointer(wave, mode);
        let (first_scalar, first_vector) = (self.scalars.len(), self.vectors.len());
        self.activations.push(Activation {
            callee,
            return_address,
            floor,
            exec: wave.exec().bits,
            first_scalar,
            first_vector,
        });
    }

    /// Records what the newest call must preserve.
    pub(crate) fn record(&mut self, wave: &Wave, mode: ScratchMode, saved: &RegSet, inactive_agprs: bool) {
        let descriptor = if mode == ScratchMode::Mubuf { abi::SCRATCH_DESCRIPTOR } else { Reg::FLAT_SCRATCH };
        let fixed = [
            (abi::STACK_POINTER, Duty::StackPointer),
            (abi::FRAME_POINTER, Duty::FramePointer),
            (Reg::exec(wave.size()), Duty::Exec),
            (descriptor, Duty::ScratchBase),
            (Reg::FLAT_SCRATCH, Duty::ScratchBase),
        ];
        let listed = saved.in_file(RegFile::Scalar).map(|reg| (reg, Duty::CalleeSaved));
        for (reg, duty) in fixed.into_iter().chain(listed) {
            self.scalars.extend(reg.units().map(|unit| (unit, duty, wave.scalar(unit))));
        }
        let exec = wave.exec().bits;
        for file in [RegFile::Vector, RegFile::Accumulator] {
            let inactive = if file == RegFile::Vector || inactive_agprs { wave.all_lanes() & !exec } else { 0 };
            for reg in (0..wave.extent(file).min(file.physical_count())).map(|index| Reg::new(file, index, 1)) {
                let vector = wave.vector(reg);
                self.record_vector(
                    reg,
                    vector,
                    vector.lanes_with_defined_bits() & if saved.contains(reg) { exec | inactive } else { inactive },
                );
            }
        }
    }

    /// The same for a chain function, which answers for no scalar register, and not for the first eight VGPRs.
    pub(crate) fn record_for_chain(&mut self, wave: &Wave, saved: &RegSet) {
        const FIRST_PRESERVED: u32 = 8;
        let inactive = wave.all_lanes() & !wave.exec().bits;
        let end = wave.extent(RegFile::Vector).min(RegFile::Vector.physical_count());
        for reg in (FIRST_PRESERVED..end).map(Reg::vgpr) {
            let lanes = if saved.contains(reg) { wave.all_lanes() } else { inactive };
            self.record_vector(reg, wave.vector(reg), wave.vector(reg).lanes_with_defined_bits() & lanes);
        }
    }

    /// On a processor that has them, the newest call must return with the VGPR banks that it was given.
    pub(crate) fn record_banks(&mut self, wave: &Wave) {
        let banks = Word { bits: wave.scalar(Reg::MODE).bits, undefined: !VgprBanks::IN_MODE };
        self.scalars.push((Reg::MODE, Duty::VgprBanks, banks));
    }

    fn record_vector(&mut self, reg: Reg, vector: &Vector, lanes: u64) {
        if lanes != 0 {
            if self.values.len() == self.vectors.len() {
                self.values.push(Vector::UNDEFINED);
            }
            self.values[self.vectors.len()].copy_from(vector, lanes);
            self.vectors.push((reg, lanes));
        }
    }

    /// The first register that differs from the newest call's record.
    pub(crate) fn breach(&self, wave: &Wave) -> Option<Breach> {
        let activation = self.top()?;
        let scalar = self.scalars[activation.first_scalar..].iter().find_map(|&(reg, duty, before)| {
            let after = wave.scalar(reg);
            (!before.is_refined_by(after)).then_some(Breach { reg, duty, lane: None, before, after })
        });
        scalar.or_else(|| {
            self.vectors.iter().zip(&self.values).skip(activation.first_vector).find_map(|(&(reg, lanes), before)| {
                let lane = lanes_of(before.lanes_not_refined_by(wave.vector(reg), lanes)).next()?;
                let duty = if activation.exec >> lane & 1 == 1 { Duty::CalleeSaved } else { Duty::InactiveLane };
                Some(Breach { reg, duty, lane: Some(lane), before: before.lane(lane), after: wave.lane(reg, lane) })
            })
        })
    }

    pub(crate) fn pop(&mut self) {
        if let Some(activation) = self.activations.pop() {
            self.scalars.truncate(activation.first_scalar);
            self.vectors.truncate(activation.first_vector);
        }
    }
}

/// The stack pointer in bytes for each lane, or 0 if it is undefined.
pub(crate) fn stack_pointer(wave: &Wave, mode: ScratchMode) -> u32 {
    wave.scalar(abi::STACK_POINTER).get().unwrap_or(0)
        >> if mode == ScratchMode::Mubuf { wave.size().log2() } else { 0 }
}
