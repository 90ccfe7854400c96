//! Chooses between the AVX2 and the portable build of a handler. All `unsafe` of the crate is here.
//!
//! The lane loops are plain Rust, compiled twice. Eight lanes an instruction, with multiplies, variable shifts and
//! fused multiply-add that baseline x86-64 lacks, make the simulator several times faster (`benches/speed.rs` of
//! `lanefuzz-machine` runs both).

/// The host instructions that a step may use.
///
/// Invariant: `avx2` is true only if the host has every feature that `for_avx2` enables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

/// Compiles a function for AVX2. Only others of its kind can call it.
macro_rules! for_avx2 {
    ($function:item) => {
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt"))]
        $function
    };
}
pub(crate) use for_avx2;

/// A pointer to the function with this body compiled for AVX2, if `$simd` allows that. Only what is inlined into
/// the body gains.
macro_rules! avx2 {
    ($simd:expr, fn($($name:ident: $type:ty),*) -> $result:ty $body:block) => {{
        $crate::simd::for_avx2! { fn avx2($($name: $type),*) -> $result $body }
        #[allow(unsafe_code)]
        $crate::Simd::has_avx2($simd).then(|| {
            // SAFETY: the two types differ only in `unsafe`, and all that calling the function needs is the features of
            // `for_avx2`, which the `Simd` says that the host has.
            unsafe { std::mem::transmute::<unsafe fn($($type),*) -> $result, fn($($type),*) -> $result>(avx2) }
        })
    }};
}
pub(crate) use avx2;

/// The best build of an `#[inline(always)]` complete handler that `$simd` allows.
macro_rules! best_handler {
    ($simd:expr, $handler:expr) => {
        $crate::simd::avx2!($simd, fn(step: &$crate::Step, wave: &mut $crate::Wave, memories: &mut $crate::Memories<'_>) -> $crate::Executed {
            $handler(step, wave, memories)
        })
        .unwrap_or($handler)
    };
}
pub(crate) use best_handler;

/// A [`Quick`](crate::chain::Quick) handler for AVX2 and the builder's wave size, which the body knows as `HALVES`.
macro_rules! vector_handler {
    ($builder:expr, |$steps:ident, $wave:ident, $memories:ident| $body:expr) => {
        match $builder.target.wave {
            lanefuzz_isa::WaveSize::W32 => $crate::simd::vector_handler!(@1, $builder, $steps, $wave, $memories, $body),
            lanefuzz_isa::WaveSize::W64 => $crate::simd::vector_handler!(@2, $builder, $steps, $wave, $memories, $body),
        }
    };
    (@$halves:literal, $builder:expr, $steps:ident, $wave:ident, $memories:ident, $body:expr) => {
        $crate::simd::avx2!($builder.simd, fn(
            $steps: &[$crate::Step],
            $wave: &mut $crate::Wave,
            $memories: &mut $crate::Memories<'_>
        ) -> $crate::chain::Chained {
            const HALVES: usize = $halves;
            $body
        })
    };
}
pub(crate) use vector_handler;

/// Like [`quick`](crate::chain::quick), but made by [`vector_handler`].
macro_rules! vector_quick {
    ($builder:expr, |$step:ident, $wave:ident, $memories:ident| $attempt:expr) => {
        $crate::simd::vector_handler!($builder, |steps, $wave, $memories| {
            $crate::chain::attempt!(steps, $step, $wave, $memories => $attempt)
        })
    };
}
pub(crate) use vector_quick;
