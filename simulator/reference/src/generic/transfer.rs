//! Generic loads, stores, atomics and block moves.

use super::field::Column;
use super::{Field, atomic};
use crate::stop::{Outcome, undefined, unsupported};
use lanefuzz_isa::Reg;
use lanefuzz_mir::{AddressSpace, Generic};
use lanefuzz_wave::address::{FLAT_SCRATCH_BASE, FLAT_SCRATCH_LANE_SHIFT, PRIVATE_APERTURE, SHARED_APERTURE};
use lanefuzz_wave::{Access, Lds, MAX_LANES, Memory, Private, Row, Vector, Wave, Wide, accesses, lanes_of};

/// The longest block move that is run. Longer ones come from random inputs, and would only waste time.
const MAX_BLOCK: u64 = 1 << 14;

pub(crate) struct Transfer {
    pub(crate) kind: TransferKind,
    pub(crate) pointer: Reg,
    pub(crate) space: AddressSpace,
    pub(crate) align: u32,
    /// Bytes from the pointer to a load or a store.
    pub(crate) offset: u32,
    pub(crate) is_volatile: bool,
    pub(crate) is_atomic: bool,
}

pub(crate) enum TransferKind {
    Load {
        to: Reg,
        bytes: u32,
    },
    Store {
        from: Reg,
        bytes: u32,
    },
    Move {
        source: Reg,
        space: AddressSpace,
        align: u32,
        length: Field,
    },
    Fill {
        byte: Field,
        length: Field,
    },
    /// `expected` is for a compare and exchange.
    Atomic {
        opcode: Generic,
        old: Field,
        data: Field,
        expected: Field,
    },
}

/// The memories of a wave, as generic instructions see them.
pub(crate) struct Spaces<'a> {
    pub(crate) global: &'a mut Memory,
    pub(crate) lds: &'a mut Lds,
    pub(crate) private: &'a mut dyn Private,
}

/// A pointer in each active lane.
#[derive(Clone, Copy)]
struct Pointers {
    low: Row,
    high: Row,
    lanes: u64,
    space: AddressSpace,
}

impl Pointers {
    fn read(wave: &Wave, reg: Reg, space: AddressSpace, align: u32) -> Outcome<Pointers> {
        let lanes = wave.active()?;
        let (low, high) = (wave.vector(reg), (space.pointer_bits() == 64).then(|| wave.vector(reg.dword(1))));
        if (low.tainted() | high.map_or(0, Vector::tainted)) & lanes != 0 {
            return undefined("an address depends on undefined bits");
        } else if let Some(lane) = lanes_of(lanes).find(|&lane| low.bits()[lane] & (align - 1) != 0) {
            return undefined(format!("the address in lane {lane} is not aligned to {align} bytes"));
        }
        let mut pointers =
            Pointers { low: *low.bits(), high: high.map_or([0; MAX_LANES], |high| *high.bits()), lanes, space };
        if space == AddressSpace::FLAT {
            pointers.fold_scratch_of_lanes();
        }
        Ok(pointers)
    }

    /// Gives a flat address of the lane's own scratch, as gfx1250 has them, the form that the other processors use.
    fn fold_scratch_of_lanes(&mut self) {
        for lane in lanes_of(self.lanes) {
            let start = FLAT_SCRATCH_BASE + ((lane as u64) << FLAT_SCRATCH_LANE_SHIFT);
            let address = u64::from(self.high[lane]) << 32 | u64::from(self.low[lane]);
            if let Ok(offset) = u32::try_from(address.wrapping_sub(start)) {
                self.low[lane] = offset;
                self.high[lane] = (PRIVATE_APERTURE >> 32) as u32;
            }
        }
    }

    /// Moves `bytes` bytes, at `offset` from each pointer, between memory and `data`.
    fn access(&self, spaces: &mut Spaces, offset: u32, bytes: u32, data: &mut [Vector], store: bool) -> Outcome {
        for group in accesses(&self.low, &self.high, self.lanes, bytes) {
            let space = match (self.space, group.base) {
                (AddressSpace::FLAT, PRIVATE_APERTURE) => AddressSpace::PRIVATE,
                (AddressSpace::FLAT, SHARED_APERTURE) => AddressSpace::LOCAL,
                (space, _) => space,
            };
            let base = if space.pointer_bits() == 64 { group.base } else { 0 };
            let mut done = 0;
            while done < bytes {
                // An access is whole dwords, or one or two bytes.
                let (left, data) = (bytes - done, &mut data[done as usize / 4..]);
                let access = Access {
                    base: base + u64::from(offset + done),
                    bytes: if left >= 4 { left & !3 } else { left },
                    ..group
                };
                spaces.access(space, &access, data, store)?;
                done += access.bytes;
            }
        }
        Ok(())
    }
}

impl Pointers {
    /// Runs an atomic lane by lane, and gives what each found. Lanes that share an address take their turns in any order.
    fn update(&self, spaces: &mut Spaces, opcode: Generic, operands: [Field; 2], wave: &Wave) -> Outcome<Column> {
        let width = operands[0].width();
        let address = |lane: usize| (self.low[lane], self.high[lane]);
        let mut olds = Column::default();
        for lane in lanes_of(self.lanes) {
            let single = Pointers { lanes: 1 << lane, ..*self };
            let mut words = [Vector::defined([0; MAX_LANES]), Vector::defined([0; MAX_LANES])];
            single.access(spaces, 0, width / 8, &mut words, false)?;
            let old = Wide::from_words(words[0].lane(lane), words[1].lane(lane));

            let is_private =
                self.space == AddressSpace::PRIVATE || u64::from(self.high[lane]) << 32 == PRIVATE_APERTURE;
            let is_shared =
                !is_private && lanes_of(self.lanes).any(|other| other != lane && address(other) == address(lane));
            let new = match (old.get(), operands.map(|field| field.lane(wave, lane).get())) {
                _ if is_shared && !atomic::is_commutative(opcode) => None,
                (Some(old), [Some(data), Some(expected)]) => atomic::updated(opcode, width, old, data, expected),
                _ => None,
            };
            let new = new.map_or(Wide::UNDEFINED, Wide::defined);
            words[0].set_lane(lane, new.low());
            words[1].set_lane(lane, new.high());
            single.access(spaces, 0, width / 8, &mut words, true)?;
            olds.set_lane(lane, if is_shared { Wide::UNDEFINED } else { old });
        }
        Ok(olds)
    }
}

impl Spaces<'_> {
    fn access(&mut self, space: AddressSpace, access: &Access, data: &mut [Vector], store: bool) -> Outcome {
        let data = &mut data[..access.bytes.div_ceil(4) as usize];
        let access = &mut { *access };
        let memory = match space {
            AddressSpace::PRIVATE if store => return Ok(self.private.store(access, data)?),
            AddressSpace::PRIVATE => return Ok(self.private.load(access, data)?),
            AddressSpace::CONSTANT if store => return undefined("a store to constant memory"),
            AddressSpace::LOCAL if store => return Ok(self.lds.store(self.global, *access, data)?),
            AddressSpace::LOCAL => self.lds.or_window(self.global, access),
            AddressSpace::FLAT | AddressSpace::GLOBAL | AddressSpace::CONSTANT => &mut *self.global,
            _ => return unsupported(format!("address space {}", space.0)),
        };
        Ok(if store { memory.store(access, data) } else { memory.load(access, data) }?)
    }
}

impl Transfer {
    pub(crate) fn run(&self, wave: &mut Wave, spaces: &mut Spaces) -> Outcome {
        spaces.global.set_atomic(self.is_atomic);
        let outcome = self.move_data(wave, spaces);
        spaces.global.set_atomic(false);
        outcome
    }

    fn move_data(&self, wave: &mut Wave, spaces: &mut Spaces) -> Outcome {
        let pointers = Pointers::read(wave, self.pointer, self.space, self.align)?;
        let offset = self.offset;
        match self.kind {
            TransferKind::Load { to, bytes } => pointers.access(spaces, offset, bytes, wave.vectors_mut(to), false),
            TransferKind::Store { from, bytes } => pointers.access(spaces, offset, bytes, wave.vectors_mut(from), true),
            TransferKind::Atomic { opcode, old, data, expected } => {
                let olds = pointers.update(spaces, opcode, [data, expected], wave)?;
                old.write(wave, pointers.lanes, &olds);
                Ok(())
            }
            TransferKind::Move { source, space, align, length } => {
                // All is read before any is written, so the two may overlap.
                let (source, length) = (Pointers::read(wave, source, space, align)?, uniform_length(wave, length)?);
                let mut pieces: Vec<_> = pieces(length).map(|piece| (piece, [Vector::UNDEFINED])).collect();
                pieces
                    .iter_mut()
                    .try_for_each(|((offset, bytes), data)| source.access(spaces, *offset, *bytes, data, false))?;
                pieces
                    .iter_mut()
                    .try_for_each(|((offset, bytes), data)| pointers.access(spaces, *offset, *bytes, data, true))
            }
            TransferKind::Fill { byte, length } => {
                let mut data = [Vector::UNDEFINED];
                for lane in lanes_of(pointers.lanes) {
                    data[0].set_lane(lane, byte.lane(wave, lane).low().rearrange(|byte| (byte & 0xff) * 0x0101_0101));
                }
                pieces(uniform_length(wave, length)?)
                    .try_for_each(|(offset, bytes)| pointers.access(spaces, offset, bytes, &mut data, true))
            }
        }
    }
}

/// The offset and size of dwords, then of single bytes, that cover `length` bytes.
fn pieces(length: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..length & !3).step_by(4).map(|offset| (offset, 4)).chain((length & !3..length).map(|offset| (offset, 1)))
}

fn uniform_length(wave: &Wave, length: Field) -> Outcome<u32> {
    match length.uniform(wave)? {
        Some(length) if length <= MAX_BLOCK => Ok(length as u32),
        Some(_) => Err(crate::StopKind::Limit("block move")),
        None => unsupported("a block move whose length differs among lanes"),
    }
}

impl Field {
    /// The value, if the active lanes agree on it.
    pub(crate) fn uniform(self, wave: &Wave) -> Outcome<Option<u64>> {
        let mut values = lanes_of(wave.active()?).map(|lane| self.lane(wave, lane).get());
        match values.next().unwrap_or(Some(0)) {
            Some(first) => Ok(values.all(|value| value == Some(first)).then_some(first)),
            None => undefined("a size or target depends on undefined bits"),
        }
    }
}
