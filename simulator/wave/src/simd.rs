//! Chooses among the portable, the AVX2 and the AVX-512 build of a handler. All `unsafe` of the crate is here.
//!
//! The lane loops are plain Rust, compiled for each. Eight or sixteen lanes an instruction, with multiplies, variable shifts and
//! fused multiply-add that baseline x86-64 lacks, make the simulator several times faster (`benches/speed.rs` of
//! `lanefuzz-machine` runs both).

/// The host instructions that a step may use.
///
/// Invariant: each is true only if the host has every feature that `for_avx2` or `for_avx512` enables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Simd {
    avx2: bool,
    avx512: bool,
}

impl Simd {
    /// What every host has. The results are the same, bit for bit.
    pub const PORTABLE: Self = Self { avx2: false, avx512: false };

    /// The best that this host has.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            let avx2 = has!("avx2") && has!("fma") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt");
            let avx512 = has!("avx512f") && has!("avx512vl") && has!("avx512bw") && has!("avx512dq") && has!("f16c");
            Self { avx2, avx512: avx2 && avx512 }
        }
        #[cfg(not(target_arch = "x86_64"))]
        Self::PORTABLE
    }

    /// The same, but with nothing later than AVX2.
    pub fn without_avx512(self) -> Self {
        Self { avx512: false, ..self }
    }

    pub(crate) fn has_avx2(self) -> bool {
        self.avx2
    }

    pub(crate) fn has_avx512(self) -> bool {
        self.avx512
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

/// The same for AVX-512. It can also call those for AVX2.
macro_rules! for_avx512 {
    ($function:item) => {
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt"))]
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx512f,avx512vl,avx512bw,avx512dq"))]
        $function
    };
}
pub(crate) use for_avx512;

/// A pointer to the function with this body compiled for the widest vectors that `$simd` allows, if it allows any. Only
/// what is inlined into the body gains.
macro_rules! vectorized {
    ($simd:expr, fn($($name:ident: $type:ty),*) -> $result:ty $body:block) => {{
        $crate::simd::for_avx2! { fn avx2($($name: $type),*) -> $result $body }
        $crate::simd::for_avx512! { fn avx512($($name: $type),*) -> $result $body }
        #[allow(unsafe_code)]
        $crate::Simd::has_avx2($simd).then(|| {
            let best: unsafe fn($($type),*) -> $result = if $crate::Simd::has_avx512($simd) { avx512 } else { avx2 };
            // SAFETY: the two types differ only in `unsafe`, and all that calling the function needs is the features that
            // it was compiled for, which the `Simd` says that the host has.
            unsafe { std::mem::transmute::<unsafe fn($($type),*) -> $result, fn($($type),*) -> $result>(best) }
        })
    }};
}
pub(crate) use vectorized;

/// The best build of an `#[inline(always)]` complete handler that `$simd` allows.
macro_rules! best_handler {
    ($simd:expr, $handler:expr) => {
        $crate::simd::vectorized!($simd, fn(step: &$crate::Step, wave: &mut $crate::Wave, memories: &mut $crate::Memories<'_>) -> $crate::Executed {
            $handler(step, wave, memories)
        })
        .unwrap_or($handler)
    };
}
pub(crate) use best_handler;

/// A [`Quick`](crate::chain::Quick) handler for the host's vectors and the builder's wave size, which the body knows as `HALVES`.
macro_rules! vector_handler {
    ($builder:expr, |$steps:ident, $wave:ident, $memories:ident| $body:expr) => {
        match $builder.target.wave {
            lanefuzz_isa::WaveSize::W32 => $crate::simd::vector_handler!(@1, $builder, $steps, $wave, $memories, $body),
            lanefuzz_isa::WaveSize::W64 => $crate::simd::vector_handler!(@2, $builder, $steps, $wave, $memories, $body),
        }
    };
    (@$halves:literal, $builder:expr, $steps:ident, $wave:ident, $memories:ident, $body:expr) => {
        $crate::simd::vectorized!($builder.simd, fn(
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
