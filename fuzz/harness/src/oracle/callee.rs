//! What a declaration promises of a function that the file does not define.

use super::hash;
use super::input::{keep_promises, scalars};
use lanefuzz_isa::Reg;
use lanefuzz_mir::ir::{IrType, Param, Signature};
use lanefuzz_wave::{Wave, Word, lanes_of};

/// The VGPRs that take arguments under every convention.
const ARGUMENT_VGPRS: usize = 31;

/// Whether a compiler may merge two calls, move one, or drop one whose result is not used.
pub(super) fn is_pure(signature: &Signature) -> bool {
    let never_writes = |keyword: &String| {
        ["readnone", "readonly"].contains(&keyword.as_str())
            || keyword.starts_with("memory(") && !keyword.contains("write")
    };
    signature.keywords.iter().any(never_writes)
}

/// For each register that a value of this type takes, the bits that belong to the value.
pub(super) fn used_bits(ty: &IrType) -> Vec<u32> {
    let of_scalar =
        |ty: IrType| (0..ty.bits()).step_by(32).map(move |start| u32::MAX >> (start + 32).saturating_sub(ty.bits()));
    let mut masks: Vec<u32> = scalars(ty).into_iter().flat_map(of_scalar).collect();
    // An odd number of halves leaves the last register half empty.
    if let (IrType::Vector(count, element), Some(last)) = (ty, masks.last_mut())
        && element.bits() == 16
        && count % 2 == 1
    {
        *last = 0xffff;
    }
    masks
}

/// The registers in which a function of this signature returns its result.
pub(super) fn result_registers(signature: &Signature) -> Vec<Reg> {
    let dwords = used_bits(&signature.result.ty).len() as u32;
    (0..if dwords <= 32 { dwords } else { 0 }).map(Reg::vgpr).collect()
}

/// For each lane, a number that depends only on the arguments that it passes in VGPRs, if those are defined.
pub(super) fn digests(signature: &Signature, seed: u64, wave: &Wave) -> Vec<(usize, Option<u64>)> {
    let in_vgprs = signature.params.iter().filter(|param| !param.in_reg && param.by_value.is_none());
    let masks: Vec<u32> = in_vgprs.flat_map(|param| used_bits(&param.ty)).take(ARGUMENT_VGPRS).collect();
    let digest = |lane: usize| {
        (0..).zip(&masks).try_fold(seed, |digest, (index, mask)| {
            let word = wave.lane(Reg::vgpr(index), lane);
            (word.undefined & mask == 0).then(|| hash(digest, (word.bits & mask).into()))
        })
    };
    lanes_of(wave.exec().bits).map(|lane| (lane, digest(lane))).collect()
}

/// Gives the results of a pure function their values, from its [`digests`].
pub(super) fn set_pure_results(signature: &Signature, digests: &[(usize, Option<u64>)], wave: &mut Wave) {
    for reg in result_registers(signature) {
        for &(lane, digest) in digests {
            let word = digest.map_or(Word::UNDEFINED, |digest| Word::defined(hash(digest, reg.index().into()) as u32));
            wave.vector_mut(reg).set_lane(lane, word);
        }
    }
}

/// Changes a scalar result so that it is as its attributes promise.
pub(super) fn constrain_result(result: &Param, wave: &mut Wave) {
    let promises = result.zero_extended || result.sign_extended || result.range.is_some() || result.excludes_floats;
    if !promises || scalars(&result.ty) != [result.ty.clone()] {
        return;
    }
    let regs = Reg::vgprs(0, result.ty.bits().div_ceil(32));
    for lane in lanes_of(wave.exec().bits) {
        let dwords: Option<Vec<u32>> = regs.units().map(|reg| wave.lane(reg, lane).get()).collect();
        let Some(dwords) = dwords else { continue };
        let drawn = dwords.iter().rev().fold(0, |value, &dword| value << 32 | u64::from(dword));
        let kept = keep_promises(result, &result.ty, drawn);
        for (reg, dword) in regs.units().zip([kept as u32, (kept >> 32) as u32]) {
            wave.vector_mut(reg).set_lane(lane, Word::defined(dword));
        }
    }
}
