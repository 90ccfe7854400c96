//! Loops over lanes, in the shapes that the compiler turns into host vector instructions.
//!
//! All work is done on halves of 32 lanes, and a half with no selected lane is skipped. So wave32 costs half of
//! wave64, and nothing here needs to know the wave size.

/// The most lanes that a wave has.
pub const MAX_LANES: usize = 64;

/// One dword for each lane. Wave32 uses the first 32.
pub type Row = [u32; MAX_LANES];

pub(crate) const HALF: usize = 32;
pub(crate) type Half = [u32; HALF];

pub(crate) static ZEROS: Row = [0; MAX_LANES];

static LANE_BIT: Half = {
    let mut bits = [0; HALF];
    let mut lane = 0;
    while lane < HALF {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

/// The lanes of a mask, lowest first.
#[inline]
pub fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % MAX_LANES)?;
        mask &= mask - 1;
        Some(lane)
    })
}

/// The lowest lane of a mask, or lane 0 if it is empty.
#[inline(always)]
pub(crate) fn first_lane(mask: u64) -> usize {
    mask.trailing_zeros() as usize % MAX_LANES
}

/// Runs `$body` for each half that has a lane in `$mask`, with the half's number and its 32 bits of the mask.
///
/// This is a macro because a closure would not be compiled for the caller's target features unless it is inlined.
macro_rules! for_halves {
    (($half:ident, $selected:ident) in $mask:expr => $body:block) => {{
        let mut remaining: u64 = $mask;
        let mut next = 0usize;
        while remaining != 0 {
            let ($half, $selected) = (next & 1, remaining as u32);
            if $selected != 0 $body
            remaining >>= 32;
            next += 1;
        }
    }};
}
pub(crate) use for_halves;

#[inline(always)]
pub(crate) fn half(row: &Row, index: usize) -> &Half {
    &row.as_chunks().0[index & 1]
}

#[inline(always)]
pub(crate) fn half_mut(row: &mut Row, index: usize) -> &mut Half {
    &mut row.as_chunks_mut().0[index & 1]
}

/// Whether `lane` of a half is in that half's mask.
#[inline(always)]
pub(crate) fn has_lane(mask: u32, lane: usize) -> bool {
    mask & LANE_BIT[lane] != 0
}

/// The lane's bit of a half's mask if `set`, else 0.
#[inline(always)]
pub(crate) fn lane_bit(set: bool, lane: usize) -> u32 {
    LANE_BIT[lane] & u32::from(set).wrapping_neg()
}

#[inline(always)]
pub(crate) fn blend_half(into: &mut Half, from: &Half, selected: u32) {
    if selected == u32::MAX {
        *into = *from;
    } else {
        mix_half(into, from, selected);
    }
}

#[inline(always)]
pub(crate) fn mix_half(into: &mut Half, from: &Half, selected: u32) {
    for lane in 0..HALF {
        let take = u32::from(has_lane(selected, lane)).wrapping_neg();
        into[lane] ^= (from[lane] ^ into[lane]) & take;
    }
}

/// Copies the selected lanes.
#[inline(always)]
pub(crate) fn blend(into: &mut Row, from: &Row, lanes: u64) {
    for_halves!((index, selected) in lanes => {
        blend_half(half_mut(into, index), half(from, index), selected);
    });
}

/// The selected lanes whose dword passes `test`, which also gets the lane's number.
#[inline(always)]
pub(crate) fn lanes_where(row: &Row, lanes: u64, test: impl Fn(u32, u32) -> bool) -> u64 {
    let mut found = 0;
    for_halves!((index, selected) in lanes => {
        let mut mask = 0;
        for (lane, &bits) in half(row, index).iter().enumerate() {
            mask |= lane_bit(test(bits, (index * HALF + lane) as u32), lane);
        }
        found |= u64::from(mask & selected) << (index * HALF);
    });
    found
}
