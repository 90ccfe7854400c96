//! Values that are likely to expose a fault.

use super::Pick;
use super::style::{Style, descriptor, exact_float};
use crate::compiler::Frame;
use crate::program::LDS_WINDOW;
use crate::verdict::Steering;
use lanefuzz_isa::{Target, WaveSize};
use lanefuzz_mir::ir::{IrType, Param};
use lanefuzz_mir::{AddressSpace, Function, Operand};
use lanefuzz_wave::Row;
use std::cell::{Cell, RefCell};

/// The bytes of the synthetic caller's frame that each private pointer among the arguments may reach.
pub(super) const PRIVATE_REGION: u32 = 256;
const GLOBAL_REGIONS: u64 = 0x1000_0000_0000;
const EDGES: [u32; 8] = [0, 1, u32::MAX, 2, 0x8000_0000, 0x7fff_ffff, 0xffff_ff80, 64];

/// The inputs before this index are mixed at random. Those after it each give one special value to every register,
/// until there are no more, and then they are mixed again.
const FIRST_SWEEP: u32 = 8;

/// Mixes the bits of two numbers.
pub(crate) fn hash(seed: u64, key: u64) -> u64 {
    let mut bits = (seed ^ key.wrapping_mul(0x9e37_79b9_7f4a_7c15)).wrapping_add(0x632b_e59b_d9b4_e019);
    bits = (bits ^ bits >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    bits = (bits ^ bits >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    bits ^ bits >> 32
}

/// The numbers that mean something to one function.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Pool {
    frame: Frame,
    constants: Vec<u32>,
}

impl Pool {
    pub(crate) fn new(function: &Function, frame: Frame) -> Pool {
        let mut constants = Vec::new();
        for value in function.instrs().flat_map(|instr| &instr.operands).filter_map(Operand::as_imm) {
            if constants.len() == 16 {
                break;
            } else if !EDGES.contains(&(value as u32)) && !constants.contains(&(value as u32)) {
                constants.push(value as u32);
            }
        }
        Pool { frame, constants }
    }

    /// With `keeps_drawn`, it remembers what it gives.
    pub(super) fn values<'a>(&self, seed: u64, pick: &'a Pick, keeps_drawn: bool) -> Values<'a> {
        let index = pick.index;
        let seed = hash(seed, index.into());
        // At least 8 KiB, so that a negative offset lands in the caller's frame, and only 16-byte aligned.
        let stack_pointer = 0x2000 + (hash(seed, 0) % 512) as u32 * 16;
        let addresses = self.frame.addresses(stack_pointer).into_iter().take(6).map(|(_, address)| address);
        let special: Vec<u32> = addresses
            .flat_map(|address| [address, address.wrapping_neg()])
            .chain(EDGES)
            .chain(self.constants.iter().copied())
            .collect();
        let swept = index.checked_sub(FIRST_SWEEP).and_then(|position| special.get(position as usize)).copied();
        Values {
            seed,
            index,
            stack_pointer,
            special,
            swept,
            style: Style::of_input(index),
            steering: &pick.steering,
            position: Cell::new(0),
            drawn: keeps_drawn.then(RefCell::default),
        }
    }
}

/// The values of one input. A `place` is any number that tells arguments apart.
pub(super) struct Values<'a> {
    pub(super) seed: u64,
    index: u32,
    /// In bytes for each lane.
    pub(super) stack_pointer: u32,
    special: Vec<u32>,
    swept: Option<u32>,
    pub(super) style: Option<Style>,
    steering: &'a Steering,
    /// How many arguments have been given a value of the style.
    position: Cell<u32>,
    pub(super) drawn: Option<RefCell<Vec<(u64, Row)>>>,
}

impl Values<'_> {
    pub(super) fn random(&self, place: u64) -> u64 {
        hash(self.seed, place + 1)
    }

    /// The first inputs are full, sparse, without lane 0, and a single lane.
    pub(super) fn exec(&self, wave: WaveSize) -> u64 {
        let (bits, lane) = (self.random(0x7000), 1 << (self.random(0x7001) % u64::from(wave.lanes())));
        let mask = match self.index % 8 {
            0 | 5 => u64::MAX,
            1 | 4 => bits | lane,
            2 => !1 & (bits | bits << 1 | 2),
            3 => lane,
            6 => lane | (lane - 1),
            _ => bits & bits >> 7 | lane,
        };
        self.steering.exec.unwrap_or(mask) & wave.full_mask()
    }

    /// Forgets the arguments so far, which those that follow replace.
    pub(super) fn start_again(&self) {
        self.position.set(0);
        self.drawn.iter().for_each(|drawn| drawn.borrow_mut().clear());
    }

    pub(super) fn uniform(&self, place: u64) -> u32 {
        self.dword(place, true)[0]
    }

    pub(super) fn divergent(&self, place: u64) -> Row {
        self.dword(place, false)
    }

    fn dword(&self, place: u64, is_uniform: bool) -> Row {
        let row = match self.styled(place, is_uniform) {
            Some(values) => values.map(|value| value as u32),
            None => self.plain(place, is_uniform),
        };
        self.steered(place, row)
    }

    /// `row`, unless the search has chosen a value for its place.
    fn steered(&self, place: u64, row: Row) -> Row {
        let chosen = self.steering.arguments.iter().find(|(steered, _)| *steered == place);
        let row = chosen.map_or(row, |&(_, value)| [value; _]);
        self.drawn.iter().for_each(|drawn| drawn.borrow_mut().push((place, row)));
        row
    }

    fn styled(&self, place: u64, is_uniform: bool) -> Option<[u64; 64]> {
        let style = self.style?;
        let position = self.position.replace(self.position.get() + 1);
        let noise = self.random(place);
        Some(std::array::from_fn(|lane| {
            style.argument(position, hash(noise, if is_uniform { 0 } else { lane as u64 }))
        }))
    }

    /// A descriptor for an argument that may be one, unless the input is after random bits or edge values.
    pub(super) fn descriptor(&self, ty: &IrType, region: u32, target: Target) -> Option<[u32; 4]> {
        let is_wanted = match ty {
            IrType::Pointer(space) => space.pointer_bits() == 128,
            IrType::Vector(4, element) => {
                **element == IrType::Int(32) && self.style.is_some_and(|style| !style.is_extreme())
            }
            _ => false,
        };
        is_wanted.then(|| descriptor(region, target))
    }

    fn plain(&self, place: u64, is_uniform: bool) -> Row {
        if is_uniform { [self.plain_uniform(place); _] } else { self.plain_divergent(place) }
    }

    fn plain_uniform(&self, place: u64) -> u32 {
        self.swept.unwrap_or_else(|| self.draw(self.random(place)))
    }

    fn draw(&self, bits: u64) -> u32 {
        let special = self.special[(bits >> 8) as usize % self.special.len()];
        match bits % 8 {
            0 | 1 => special,
            2 => special.wrapping_add([1, u32::MAX, 4, 4u32.wrapping_neg()][(bits >> 40) as usize % 4]),
            3 | 4 => (bits >> 8) as u32 % 8,
            _ => (bits >> 32) as u32,
        }
    }

    fn plain_divergent(&self, place: u64) -> Row {
        let bits = self.random(place + 0x8000);
        let own = |lane: usize| hash(bits, lane as u64);
        match if self.index == 0 { 7 } else { bits % 8 } {
            kind if kind == 0 || self.swept.is_some() => [self.plain_uniform(place); _],
            1 => std::array::from_fn(|lane| lane as u32 * [1, 4, 8, 16][(bits >> 8) as usize % 4]),
            2 => std::array::from_fn(|lane| own(lane) as u32 % 4),
            3 => std::array::from_fn(|lane| self.draw(own(lane))),
            _ => std::array::from_fn(|lane| own(lane) as u32),
        }
    }

    /// The start of a region of `space` that no other `region` shares.
    pub(super) fn pointer(&self, space: AddressSpace, region: u32) -> u64 {
        match space {
            AddressSpace::PRIVATE => {
                (self.stack_pointer & !(PRIVATE_REGION - 1)).saturating_sub((region % 8 + 1) * PRIVATE_REGION).into()
            }
            AddressSpace::LOCAL | AddressSpace::REGION => u64::from(LDS_WINDOW.start + region % 8 * 0x1000),
            _ if space.pointer_bits() == 32 => u64::from(region % 8 + 1) << 28,
            _ => GLOBAL_REGIONS + (u64::from(region) << 36),
        }
    }

    /// A value for each lane of one scalar of a parameter, within what its attributes allow.
    pub(super) fn of_type(&self, (param, ty): (&Param, &IrType), place: u32, is_uniform: bool) -> [u64; 64] {
        if let IrType::Pointer(space) = *ty {
            let is_shared = is_uniform || space == AddressSpace::PRIVATE;
            let stride = param.align.unwrap_or(0).max(if space.pointer_bits() == 32 { 64 } else { 4096 });
            let stride = if is_shared { 0 } else { u64::from(stride) };
            return std::array::from_fn(|lane| self.pointer(space, place) + lane as u64 * stride);
        }

        let places = [0, 0x100].map(|half| u64::from(place) * 0x200 + half);
        let values = match (self.styled(places[0], is_uniform), ty) {
            (Some(small), &IrType::Float(bits)) if !self.style.is_some_and(Style::is_extreme) => {
                small.map(|small| exact_float(small.wrapping_add(self.random(places[1])), bits))
            }
            (Some(values), _) => values,
            (None, _) => self.plain_of_type(ty, place, places.map(|place| self.plain(place, is_uniform))),
        };

        let low = self.steered(places[0], values.map(|value| value as u32));
        let high = values.map(|value| (value >> 32) as u32);
        let high = if ty.bits() > 32 { self.steered(places[1], high) } else { high };
        std::array::from_fn(|lane| keep_promises(param, ty, u64::from(low[lane]) | u64::from(high[lane]) << 32))
    }

    fn plain_of_type(&self, ty: &IrType, place: u32, [low, high]: [Row; 2]) -> [u64; 64] {
        // Small numbers matter at 64 bits too.
        let is_narrow = self.random(place.into()).is_multiple_of(2);
        std::array::from_fn(|lane| match *ty {
            IrType::Float(bits) if !high[lane].is_multiple_of(4) => float(low[lane], bits),
            _ if is_narrow => low[lane] as i32 as u64,
            _ => u64::from(low[lane]) | u64::from(high[lane]) << 32,
        })
    }
}

/// An ordinary number: the sign and fraction of `bits`, with an exponent near zero.
fn float(bits: u32, width: u16) -> u64 {
    let (fraction, bias) = [(10, 15), (23, 127), (52, 1023)][usize::from(width / 32)];
    let bits = hash(bits.into(), 0);
    (bits >> 63) << (width - 1) | (bias - 2 + (bits >> 56) % 8) << fraction | bits & ((1 << fraction) - 1)
}

/// A value of one scalar of `param` that is made from `value`, and is as its attributes promise.
pub(in crate::oracle) fn keep_promises(param: &Param, ty: &IrType, value: u64) -> u64 {
    // `nofpclass` nearly always rules out only NaNs, infinities, zeros or denormal numbers.
    if let (&IrType::Float(bits), true) = (ty, param.excludes_floats) {
        return float(value as u32, bits);
    }
    let unused = 64 - ty.bits().clamp(1, 64);
    let value = match param.range {
        Some((low, high)) => {
            (low as u64).wrapping_add(value % (high.wrapping_sub(low) as u64 & u64::MAX >> unused).max(1))
        }
        None => value,
    };
    if param.sign_extended { ((value << unused) as i64 >> unused) as u64 } else { value << unused >> unused }
}
