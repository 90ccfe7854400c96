//! Finds an access outside a variable, which is undefined.
//!
//! Memory appears a page at a time where it is touched. So the reference runs with the variables far apart, first at the
//! start of a page and then at the end of one, and any other page near one of them was reached out of bounds.

use super::input::Input;
use super::{Oracle, Recorder, Reference, Runner, Start};
use crate::compiler::{Build, fairness};
use crate::program::LDS_WINDOW;
use crate::verdict::Reason;
use lanefuzz_mir::ir::Global;
use lanefuzz_mir::{AddressSpace, Stage};
use lanefuzz_wave::address;
use std::ops::Range;

/// Each variable has a zone to itself, and lies in the middle. This is further than a 32-bit index reaches.
const GLOBAL_ZONE: u64 = 1 << 37;
const FIRST_GLOBAL_ZONE: u64 = 0x4000_0000_0000;
const LDS_ZONE: u64 = 1 << 24;
/// As many zones as LDS addresses have room for. A module with more variables is not watched.
const ZONES: usize = 127;

struct Watched<'a> {
    variable: &'a Global,
    /// As the program sees it.
    address: u64,
    /// Where its bytes are in memory, and the addresses that only it can be reached from.
    bytes: Range<u64>,
    zone: Range<u64>,
}

impl<'a> Watched<'a> {
    fn new(variable: &'a Global, position: u64, ends_at_page: bool, dynamic_lds: u32) -> Watched<'a> {
        let is_local = variable.space == AddressSpace::LOCAL;
        let size = u64::from(if is_local && variable.ty.size() == 0 { dynamic_lds } else { variable.ty.size() });
        let (first, length, base) =
            if is_local { (LDS_ZONE, LDS_ZONE, address::LDS_WINDOW) } else { (FIRST_GLOBAL_ZONE, GLOBAL_ZONE, 0) };
        let middle = first + position * length + length / 2;
        let padded = size.next_multiple_of(variable.align.max(1).into());
        let address = if ends_at_page { middle.saturating_sub(padded) } else { middle };

        let zone = if is_local { base..base + (1 << 32) } else { middle - length / 2..middle + length / 2 };
        Watched { variable, address, bytes: base + address..base + address + size, zone }
    }
}

impl Oracle {
    /// Fails if the program leaves a variable on `input`. Only generic MIR can tell, since selection may widen a load.
    pub(super) fn check_bounds(&self, runner: &mut Runner, build: &Build, input: &Input) -> Result<(), Reason> {
        let Reference::Mir(program) = &self.reference else { return Ok(()) };
        // Another module may define an array with no length.
        let has_bounds = |variable: &&Global| variable.space == AddressSpace::LOCAL || variable.ty.size() > 0;
        let variables: Vec<&Global> = program.module().globals.iter().filter(has_bounds).collect();
        if self.stage != Stage::Generic || variables.is_empty() || variables.len() > ZONES {
            return Ok(());
        }

        let input = input.with_all_lds_in_memory();
        let start = Start { function: &self.function().name, input: &input, build };
        for ends_at_page in [false, true] {
            let watch =
                |(position, variable)| Watched::new(variable, position, ends_at_page, input.dispatch.dynamic_lds);
            let watched: Vec<Watched> = (0..).zip(variables.iter().copied()).map(watch).collect();
            let mut placement = self.placement(build, &input, 0);
            let moved = watched.iter().map(|watched| (watched.variable.name.clone(), watched.address));
            placement.symbols = moved.chain(placement.symbols).collect();

            // A run that stops has had other contents in memory, and shows nothing about this input.
            let Ok(run) = runner.interpret(program, start, &placement, Recorder::new(start, None)) else { continue };
            let mut valid: Vec<Range<u64>> = watched.iter().map(|watched| watched.bytes.clone()).collect();
            valid.extend(self.numbered_lds(build, &input));
            let is_stray =
                |page: &Range<u64>| !valid.iter().any(|bytes| bytes.start < page.end && page.start < bytes.end);
            // What is stored is known to the byte.
            let stored = run.memory.written().map(|(address, _)| address..address.saturating_add(1));
            for page in run.memory.touched_pages().chain(stored).filter(is_stray) {
                let near = watched.iter().filter(|watched| watched.zone.contains(&page.start));
                if let Some(nearest) = near.min_by_key(|watched| watched.bytes.start.abs_diff(page.start)) {
                    let name = &nearest.variable.name;
                    return Err(fairness::OUT_OF_BOUNDS.broken(format!("the program reaches memory outside @{name}")));
                }
            }
        }
        Ok(())
    }

    /// Where the LDS is that a program may reach by a pointer from outside, or by a plain number.
    fn numbered_lds(&self, build: &Build, input: &Input) -> [Range<u64>; 2] {
        let size = match build.program.kernel(&self.function().name) {
            Some(kernel) => kernel.descriptor.lds_size.saturating_add(input.dispatch.dynamic_lds),
            None => build.target.processor.lds_bytes(),
        };
        [0..size, LDS_WINDOW]
            .map(|range| address::LDS_WINDOW + u64::from(range.start)..address::LDS_WINDOW + u64::from(range.end))
    }
}
