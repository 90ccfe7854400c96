//! Inputs whose arguments and memory are all of one kind.
//!
//! Random bits are seldom a valid index, an aligned pointer or two edge values at once. Nothing says which of these a
//! function wants, so each kind is tried, and the search draws more of those on which the function is defined.

use super::hash;
use lanefuzz_isa::{Feature, Generation, Target};
use lanefuzz_wave::Contents;

/// The inputs from this index on have a style. No count of plain inputs reaches it.
pub(in crate::oracle) const FIRST_STYLED: u32 = 1 << 20;
/// After this many, the styles come round again.
pub(in crate::oracle) const STYLES: u32 = (GENERAL.len() + EDGES.len() * EDGES.len() + WIDE_PAIRS.len()) as u32;

const EDGES: [i64; 5] = [0, 1, -1, i32::MIN as i64, i32::MAX as i64];
const WIDE_PAIRS: [[i64; 2]; 4] = [[i64::MIN, -1], [-1, i64::MIN], [i64::MAX, 1], [1 << 32, u32::MAX as i64]];
/// Sums, products and quotients of a few of these need no rounding, so they are defined however a compiler fuses them.
const EXACT: [f64; 8] = [1.0, 2.0, 0.5, -1.0, 4.0, -2.0, 3.0, 0.25];
/// Those that most often make a function defined come first, since the search may run out of time.
const GENERAL: [Style; 9] = [
    Style::Small,
    Style::Pointers,
    Style::Zeros,
    Style::Descriptors,
    Style::Floats(32),
    Style::Floats(16),
    Style::Floats(64),
    Style::Edges,
    Style::Edges,
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// Indexes into any array.
    Small,
    /// Memory holds pointers that are valid and aligned in global memory and in LDS alike.
    Pointers,
    Zeros,
    /// Memory holds descriptors of buffers.
    Descriptors,
    /// Memory holds exact numbers of this width.
    Floats(u16),
    Edges,
    /// Two values in turn.
    Pair([i64; 2]),
    WidePair([i64; 2]),
}

impl Style {
    pub(super) fn of_input(index: u32) -> Option<Style> {
        let pairs = EDGES.into_iter().flat_map(|first| EDGES.map(|second| Style::Pair([first, second])));
        let mut all = GENERAL.into_iter().chain(pairs).chain(WIDE_PAIRS.map(Style::WidePair));
        all.nth((index.checked_sub(FIRST_STYLED)? % STYLES) as usize)
    }

    /// Whether it is after what goes wrong at the edges, and not after a run that is defined.
    pub(super) fn is_extreme(self) -> bool {
        matches!(self, Style::Edges | Style::Pair(_) | Style::WidePair(_))
    }

    /// Whether each of its words is a valid index, shift and size.
    pub(super) fn is_tame(self) -> bool {
        matches!(self, Style::Small | Style::Zeros)
    }

    /// The value of the argument at this position.
    pub(super) fn argument(self, position: u32, noise: u64) -> u64 {
        match self {
            Style::Zeros => 0,
            Style::Pointers | Style::Descriptors => noise % 4 * 16,
            Style::Small | Style::Floats(_) => noise % 4,
            Style::Edges => EDGES[noise as usize % EDGES.len()] as u64,
            Style::Pair(pair) | Style::WidePair(pair) => pair[position as usize % 2] as u64,
        }
    }

    pub(super) fn contents(self, seed: u64, target: Target) -> Contents {
        let halves = |value: u64| [value as u32, (value >> 32) as u32];
        // A period that is odd in elements gives each lane of a strided load another value.
        let floats = |width| (0..61).map(move |position| exact_float(hash(seed, position), width));
        match self {
            Style::Small => Contents::Drawn(vec![0, 1, 2, 3]),
            Style::Pointers => Contents::Drawn((0x8000..0xc000).step_by(0x100).collect()),
            Style::Zeros => Contents::Repeating(vec![0]),
            Style::Descriptors => Contents::Repeating(descriptor(0, target).into()),
            Style::Floats(16) => Contents::Drawn(
                floats(16).zip(floats(16).skip(1)).map(|(low, high)| (low | high << 16) as u32).collect(),
            ),
            Style::Floats(32) => Contents::Drawn(floats(32).map(|bits| bits as u32).collect()),
            Style::Floats(_) => Contents::Repeating(floats(64).flat_map(halves).collect()),
            Style::Edges => Contents::Drawn(EDGES.map(|edge| edge as u32).into()),
            Style::Pair(pair) => Contents::Repeating(pair.map(|edge| edge as u32).into()),
            Style::WidePair(pair) => {
                Contents::Repeating(pair.into_iter().flat_map(|edge| halves(edge as u64)).collect())
            }
        }
    }
}

/// The bits of one of the exact numbers.
pub(super) fn exact_float(noise: u64, width: u16) -> u64 {
    let number = EXACT[noise as usize % EXACT.len()];
    match width {
        16 => half::f16::from_f64(number).to_bits().into(),
        32 => (number as f32).to_bits().into(),
        _ => number.to_bits(),
    }
}

/// A plain buffer of 2 GiB, in a region of its own.
pub(super) fn descriptor(region: u32, target: Target) -> [u32; 4] {
    // Each channel is itself and a 32-bit float. From gfx10 the top bits ask for a range check by bytes.
    let flags = match target.generation() {
        Generation::Gfx8 | Generation::Gfx9 => 0x0002_7fac,
        _ => 0x3101_6fac,
    };
    let high = 0x2000 + region % 0x1000;
    // The size in a wide descriptor starts at bit 57, and there is no format.
    if target.processor.has(Feature::WideBuffers) { [0, high, 1 << 24, 0] } else { [0, high, 1 << 31, flags] }
}
