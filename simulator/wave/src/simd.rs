//! Chooses between the AVX2 and the portable build of a handler. All `unsafe` of the crate is here.
//!
//! The lane loops are plain Rust, compiled twice. Eight lanes an instruction, with multiplies, variable shifts and
//! fused multiply-add that baseline x86-64 lacks, make the simulator several times faster (`benches/speed.rs` of
//! `lanefuzz-machine` runs both).

/// The host instructions that a step may use.
///
/// Invariant: `avx2` is true only if the host has every feature that [`avx2_handler`] enables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd {
    avx2: bool,
}

impl Simd {
    /// What every host has. The results are the same, bit for bit.
    pub const PORTABLE: Self = Self { avx2: false };

    /// The best that this host has.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            Self {
                avx2: has!("avx2") && has!("fma") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt"),
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        Self::PORTABLE
    }

    pub(crate) fn has_avx2(self) -> bool {
        self.avx2
    }
}

impl Default for Simd {
    fn default() -> Self {
        Self::detect()
    }
}

/// The handler with this body compiled for AVX2, if `$simd` allows that. The body's callees must be inlined to gain.
macro_rules! avx2_handler {
    ($simd:expr, |$step:pat_param, $wave:pat_param, $memories:pat_param| $body:expr) => {{
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt"))]
        fn avx2(
            $step: &$crate::Step,
            $wave: &mut $crate::Wave,
            $memories: &mut $crate::Memories<'_>,
        ) -> $crate::Executed {
            $body
        }
        #[allow(unsafe_code, unused_unsafe)]
        // SAFETY: the closure is handed out only if the `Simd` says that the host has these features.
        let handler: $crate::step::Handler = |step, wave, memories| unsafe { avx2(step, wave, memories) };
        $crate::Simd::has_avx2($simd).then_some(handler)
    }};
}
pub(crate) use avx2_handler;

/// The best build of an `#[inline(always)]` handler that `$simd` allows.
macro_rules! best_handler {
    ($simd:expr, $handler:expr) => {
        $crate::simd::avx2_handler!($simd, |step, wave, memories| $handler(step, wave, memories)).unwrap_or($handler)
    };
}
pub(crate) use best_handler;
