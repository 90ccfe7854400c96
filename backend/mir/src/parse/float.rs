//! Floating-point constants, in the spellings of every release.

use super::Result;
use super::cursor::Cursor;
use crate::ir::IrType;

/// The encoding of a constant of type `ty`.
pub(super) fn parse(cursor: &mut Cursor, ty: &IrType) -> Result<u64> {
    let start = *cursor;
    let text = cursor.take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'+' | b'-'));
    let mut payload = None;
    if text.ends_with("nan") && cursor.eat("(") {
        payload = Some(cursor.number()?);
        cursor.expect(")")?;
    }
    encoding(text, payload, ty).ok_or_else(|| start.expected("a floating-point number"))
}

fn encoding(text: &str, payload: Option<u64>, ty: &IrType) -> Option<u64> {
    let hexadecimal = |prefix| u64::from_str_radix(text.strip_prefix(prefix)?, 16).ok();
    if let Some(bits) = ["0xH", "0xR", "f0x"].into_iter().find_map(hexadecimal) {
        return Some(bits);
    }
    // Plain hexadecimal is the `double` of equal value, whatever the type.
    if let Some(bits) = hexadecimal("0x") {
        return Some(narrowed(f64::from_bits(bits), ty));
    }

    let fraction_bits = fraction_bits(ty);
    let sign = u64::from(text.starts_with('-')) << (ty.bits() - 1);
    let infinity = narrowed(f64::INFINITY, ty);
    let quiet = 1 << (fraction_bits - 1);
    let payload = payload.unwrap_or(0) & (quiet - 1);
    match text.trim_start_matches(['+', '-']) {
        "qnan" | "nan" => Some(sign | infinity | quiet | payload),
        "snan" => Some(sign | infinity | payload),
        // Going through `f64` would round twice.
        _ if ty.bits() == 32 => Some(text.parse::<f32>().ok()?.to_bits().into()),
        _ => Some(narrowed(text.parse().ok()?, ty)),
    }
}

fn fraction_bits(ty: &IrType) -> u32 {
    match ty {
        IrType::BFloat => 7,
        IrType::Float(16) => 10,
        IrType::Float(32) => 23,
        _ => 52,
    }
}

fn narrowed(double: f64, ty: &IrType) -> u64 {
    match ty {
        IrType::BFloat => half::bf16::from_f64(double).to_bits().into(),
        IrType::Float(16) => half::f16::from_f64(double).to_bits().into(),
        // A cast may change a NaN's payload.
        IrType::Float(32) if double.is_nan() => {
            (double.to_bits() >> 63 << 31) | 0x7f80_0000 | (double.to_bits() >> 29 & 0x7f_ffff)
        }
        IrType::Float(32) => (double as f32).to_bits().into(),
        _ => double.to_bits(),
    }
}
