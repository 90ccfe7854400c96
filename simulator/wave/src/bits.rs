//! Integer operations that the scalar and the vector ALU share, and that Rust lacks.

/// `width` bits from `offset` up. A width past the end takes all that is there.
#[inline(always)]
pub(crate) fn extract(bits: u64, offset: u32, width: u32) -> u64 {
    bits >> offset & !u64::MAX.checked_shl(width).unwrap_or(0)
}

/// Like [`extract`], extended with the field's sign.
#[inline(always)]
pub(crate) fn extract_signed(bits: i64, offset: u32, width: u32) -> i64 {
    let spare = 64 - width.min(64);
    if width == 0 { 0 } else { bits >> offset << spare >> spare }
}

/// A bit's position, or all ones if the search ran through all `width` bits.
#[inline(always)]
pub(crate) fn found(position: u32, width: u32) -> u32 {
    if position == width { u32::MAX } else { position }
}

/// One bit for each group of four that has a bit set, at the group's lowest position.
#[inline(always)]
fn occupied_quads(bits: u64) -> u64 {
    (bits | bits >> 1 | bits >> 2 | bits >> 3) & 0x1111_1111_1111_1111
}

/// Sets all four bits of each group that has one set.
#[inline(always)]
pub(crate) fn whole_quads(bits: u64) -> u64 {
    occupied_quads(bits) * 15
}

/// Bit `i` says whether group `i` of four has a bit set.
pub(crate) fn quad_mask(bits: u64) -> u64 {
    (0..16).fold(0, |mask, quad| mask | (occupied_quads(bits) >> (4 * quad) & 1) << quad)
}

/// Repeats each bit twice.
pub(crate) fn replicate(bits: u32) -> u64 {
    (0..32).fold(0, |wide, bit| wide | (u64::from(bits >> bit & 1) * 3) << (2 * bit))
}

#[inline(always)]
pub(crate) fn add_with_carry(a: u32, b: u32, carry: bool) -> (u32, bool) {
    let sum = a.wrapping_add(b);
    let total = sum.wrapping_add(carry.into());
    (total, (sum < a) | (total < sum))
}

#[inline(always)]
pub(crate) fn subtract_with_borrow(a: u32, b: u32, borrow: bool) -> (u32, bool) {
    let difference = a.wrapping_sub(b);
    (difference.wrapping_sub(borrow.into()), (a < b) | (difference < u32::from(borrow)))
}

#[inline(always)]
pub(crate) fn high_product(a: u32, b: u32) -> u32 {
    ((u64::from(a) * u64::from(b)) >> 32) as u32
}

#[inline(always)]
pub(crate) fn signed_high_product(a: i32, b: i32) -> i32 {
    ((i64::from(a) * i64::from(b)) >> 32) as i32
}

/// Two low halves side by side.
#[inline(always)]
pub(crate) fn pack(low: u32, high: u32) -> u32 {
    low & 0xffff | high << 16
}

/// One step of the shift register of `v_prng_b32`.
pub(crate) fn next_random(bits: u32) -> u32 {
    bits << 1 ^ if bits >> 31 == 0 { 0 } else { 197 }
}
