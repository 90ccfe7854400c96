//! Where things are. The program cannot know, so a result that changes with the placement is not defined.

use crate::Program;
use crate::action::RoutineId;
use lanefuzz_mir::{AddressSpace, Frame, FrameIndex, StackObject, Stage};
use lanefuzz_wave::Memory;
use std::hash::BuildHasher;
use std::ops::Range;

const SYMBOLS: u64 = 0x6000_0000_0000;
const GOT: u64 = 0x5fff_0000_0000;
/// The largest variable whose contents are mapped in full.
const MAX_GLOBAL: u32 = 1 << 24;

/// The addresses of stack objects, functions and variables. The default lets the interpreter choose them all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// Varies every address that is not given here.
    pub seed: u64,
    /// The compiler's addresses for objects of the function that is run, in bytes for each lane.
    pub objects: Vec<(FrameIndex, u32)>,
    /// The compiler's addresses for symbols.
    pub symbols: Vec<(String, u64)>,
}

impl Placement {
    pub(super) fn noise(&self, key: impl std::hash::Hash) -> u32 {
        Memory::seeded_dword(self.seed, rustc_hash::FxBuildHasher.hash_one(key) << 2)
    }

    /// What `s[30:31]` holds on entry. Each deeper call gets the next number. Like any address, it varies with the seed.
    pub fn return_address(&self) -> u64 {
        u64::from(self.noise("caller") >> 1) << 32 | u64::from(self.noise("call"))
    }

    /// Only a linker knows where the GOT is, so that varies with the seed, in both halves of the address.
    pub(super) fn got_entry(&self, symbol: usize) -> u64 {
        GOT - (u64::from(self.noise("got")) << 8) + 8 * symbol as u64
    }

    /// What `freeze` makes of undefined bits at this step. Compilers favour 0 and all ones, so those are among them.
    pub(super) fn frozen_bits(&self, step: u64) -> u32 {
        [0, u32::MAX].get(self.noise("freeze") as usize % 4).copied().unwrap_or_else(|| self.noise(step))
    }

    /// The bytes of LDS that a kernel has for its variables.
    pub(super) fn lds_size(&self, program: &Program, kernel: RoutineId) -> u32 {
        let locals = program.module.globals.iter().filter(|global| global.space == AddressSpace::LOCAL);
        let ends = locals.map(|local| (self.address(program, &local.name) as u32).saturating_add(local.ty.size()));
        ends.fold(program.module.functions[kernel.0].info.lds_size, u32::max)
    }

    /// How far all LDS variables are moved up. Once MIR is selected, it has their addresses as numbers.
    pub(super) fn lds_shift(&self, program: &Program) -> u32 {
        let module = &program.module;
        let is_generic = || module.functions.iter().all(|function| function.stage() == Stage::Generic);
        let locals = module.globals.iter().filter(|global| global.space == AddressSpace::LOCAL);
        match locals.map(|local| local.align.max(16)).max() {
            Some(align) if is_generic() => (self.noise("lds") % 64).saturating_mul(align),
            _ => 0,
        }
    }

    /// Places a frame's objects from `floor` up, with gaps, and gives them and the stack pointer above them all.
    pub(super) fn place_frame(
        &self,
        frame: &Frame,
        incoming: u32,
        floor: u32,
        is_outermost: bool,
    ) -> (Vec<Range<u32>>, u32) {
        let given = if is_outermost { &self.objects[..] } else { &[] };
        let mut objects = vec![0..0; frame.objects.len()];
        for (index, object) in frame.iter() {
            let pinned = given.iter().find(|(given, _)| *given == index).map(|&(_, address)| address);
            if let Some(start) = object.fixed.then(|| incoming.wrapping_add_signed(object.offset)).or(pinned) {
                objects[index.0 as usize] = start..start.saturating_add(object.size);
            }
        }
        let mut top = objects.iter().map(|object| object.end).fold(floor, u32::max);
        let mut free: Vec<_> = frame.iter().filter(|(index, _)| objects[index.0 as usize] == (0..0)).collect();
        free.sort_by_key(|(index, _)| self.noise(index.0));
        top = top.saturating_add(if is_outermost { self.noise(()) % (1 << 18) } else { 0 });
        // Once LLVM has packed objects into a local block, it reaches one from the address of another.
        let (packed, loose): (Vec<_>, Vec<_>) =
            free.into_iter().partition(|(_, object)| local_offset(object).is_some());
        for group in loose.chunks(1).chain([&packed[..]]).filter(|group| !group.is_empty()) {
            let align = group.iter().map(|(_, object)| object.align).fold(4, u32::max);
            let base = aligned(top.saturating_add(64 + self.noise((group[0].0.0, floor)) % 512), align);
            for (index, object) in group {
                let start = base.saturating_add(local_offset(object).unwrap_or(0));
                objects[index.0 as usize] = start..start.saturating_add(object.size);
                top = top.max(start.saturating_add(object.size));
            }
        }
        (objects, aligned(top.saturating_add(64), 16))
    }

    /// Gives each symbol an address, and maps the variables' contents and the GOT.
    pub(super) fn place_symbols(&self, program: &Program, memory: &mut Memory) -> Vec<u64> {
        let addresses: Vec<u64> = program.symbols.iter().map(|name| self.address(program, name)).collect();
        let table: Vec<u8> = addresses.iter().flat_map(|address| address.to_le_bytes()).collect();
        memory.map(self.got_entry(0), &table, false);
        for global in program.module.globals.iter().filter(|global| global.space != AddressSpace::LOCAL) {
            let Some(initializer) = &global.initializer else { continue };
            let mut bytes = initializer.bytes.clone();
            bytes.resize(global.ty.size().min(MAX_GLOBAL) as usize, 0);
            for (offset, name) in &initializer.pointers {
                if let Some(field) = bytes.get_mut(*offset as usize..*offset as usize + 8) {
                    field.copy_from_slice(&self.address(program, name).to_le_bytes());
                }
            }
            memory.map(self.address(program, &global.name), &bytes, true);
        }
        addresses
    }

    fn address(&self, program: &Program, name: &str) -> u64 {
        let name = program.module.resolved(name);
        let mut locals = program.module.globals.iter().filter(|global| global.space == AddressSpace::LOCAL);
        if let Some(&(_, address)) = self.symbols.iter().find(|(given, _)| given == name) {
            address
        } else if let Some(local) = locals.clone().find(|global| global.name == name) {
            // Those of no size stand for dynamic LDS, which follows all the others.
            let is_before =
                |other: &&lanefuzz_mir::ir::Global| other.name != name && other.ty.size() > 0 || local.ty.size() == 0;
            let mut order: Vec<_> = locals.by_ref().collect();
            order.sort_by_key(|global| (global.address.is_none(), global.address, global.ty.size() == 0));
            let end = order
                .into_iter()
                .take_while(is_before)
                .fold(0, |end, global| aligned(end, global.align).saturating_add(global.ty.size()));
            local.address.unwrap_or(aligned(end, local.align)).saturating_add(self.lds_shift(program)).into()
        } else {
            SYMBOLS + (u64::from(self.noise(name)) << 12)
        }
    }
}

fn local_offset(object: &StackObject) -> Option<u32> {
    object.properties.scalar("local-offset")?.parse().ok()
}

pub(super) fn aligned(offset: u32, align: u32) -> u32 {
    offset.checked_next_multiple_of(align).unwrap_or(u32::MAX)
}
