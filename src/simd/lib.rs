//! The choice of vector instructions at run time.
//!
//! The compiler fuses no product unless the code says `mul_add`, so every path gives the same bits.

/// A set of vector instructions. A value exists only if this CPU has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VectorPath(Instructions);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
enum Instructions {
    /// What the compiler may always use: SSE2, or NEON on 64-bit Arm.
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl VectorPath {
    pub fn fastest() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("fma") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
                let is_wide = has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
                return Self(if is_wide { Instructions::Avx512 } else { Instructions::Avx2 });
            }
        }
        Self(Instructions::Portable)
    }

    /// Slowest first.
    pub fn available() -> Vec<Self> {
        let all = [
            Instructions::Portable,
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2,
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512,
        ];
        all.into_iter().filter(|&instructions| instructions <= Self::fastest().0).map(Self).collect()
    }

    /// Runs `work`, which must be inlined to be compiled for these instructions. Each set of them
    /// costs build time, so only with `WIDEST` does it go beyond AVX2.
    #[inline(always)]
    pub fn run<const WIDEST: bool, T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            Instructions::Portable => work(),
            // SAFETY: a `VectorPath` is made only after its instructions have been detected.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 if const { WIDEST } => unsafe { with_avx512(work) },
            // SAFETY: as above, and AVX-512 is chosen only beside AVX2.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 | Instructions::Avx512 => unsafe { with_avx2(work) },
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt")]
fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
    work()
}

impl std::fmt::Display for VectorPath {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:?}", self.0)
    }
}
