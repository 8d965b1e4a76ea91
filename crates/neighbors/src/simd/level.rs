//! The instruction sets, and the choice among them.

use std::sync::LazyLock;

#[cfg(target_arch = "aarch64")]
use super::arm;
#[cfg(target_arch = "x86_64")]
use super::x86;
use crate::{Error, Result};

/// The environment variable that caps the instruction set.
const CAP: &str = "CONEDIM_SIMD";

/// The names of each rank. One from another architecture caps this one at the same rank.
const NAMES: [&[&str]; 4] = [
    &["portable"],
    &["avx2", "neon"],
    &["avxvnni", "dotprod"],
    &["avx512"],
];

static BEST: LazyLock<Result<Level>> =
    LazyLock::new(|| Level::capped(&std::env::var_os(CAP).unwrap_or_default().to_string_lossy()));

/// An instruction set that this processor has.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "x86_64")]
    AvxVnni(x86::AvxVnni),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(pulp::aarch64::Neon),
    #[cfg(target_arch = "aarch64")]
    DotProd(arm::DotProd),
}

impl Level {
    /// All of them, the best last.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            Some(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::AvxVnni::try_new().map(Self::AvxVnni),
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::try_new().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            pulp::aarch64::Neon::try_new().map(Self::Neon),
            #[cfg(target_arch = "aarch64")]
            arm::DotProd::try_new().map(Self::DotProd),
        ]
        .into_iter()
        .flatten()
    }

    /// The best that the environment allows.
    #[inline]
    pub fn best() -> Self {
        *BEST.as_ref().unwrap_or(&Self::Portable)
    }

    /// Fails if the environment names no instruction set.
    pub fn check() -> Result<()> {
        BEST.clone().map(drop)
    }

    fn capped(name: &str) -> Result<Self> {
        let name = name.trim().to_lowercase();
        let most = NAMES.iter().position(|names| names.contains(&&*name));
        if most.is_none() && !name.is_empty() {
            return Err(Error::UnknownName {
                what: "instruction set in CONEDIM_SIMD",
                name,
                choices: "portable, avx2, avxvnni, avx512, neon, dotprod",
            });
        }
        let allowed = Self::available().filter(|it| most.is_none_or(|most| it.rank() <= most));
        Ok(allowed.last().unwrap_or(Self::Portable))
    }

    fn rank(self) -> usize {
        match self {
            Self::Portable => 0,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => 1,
            #[cfg(target_arch = "x86_64")]
            Self::AvxVnni(_) => 2,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => 3,
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => 1,
            #[cfg(target_arch = "aarch64")]
            Self::DotProd(_) => 2,
        }
    }

    /// The level whose [`Isa`](super::Isa) this one uses: some add only a product of bytes.
    #[inline(always)]
    pub fn base(self) -> Self {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::AvxVnni(vnni) => Self::Avx2(vnni.base),
            #[cfg(target_arch = "aarch64")]
            Self::DotProd(dot) => Self::Neon(dot.base),
            other => other,
        }
    }
}

/// Evaluates `$body` with `$isa` bound to the [`Isa`](super::Isa) of a [`Level`], compiled for its
/// instructions.
macro_rules! with_isa {
    ($level:expr, |$isa:ident| $body:expr) => {
        match $level.base() {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx2($isa) => $crate::simd::compiled_for!($isa, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx512($isa) => $crate::simd::compiled_for!($isa, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Level::Neon($isa) => $crate::simd::compiled_for!($isa, $body),
            _ => {
                let $isa = $crate::simd::Portable;
                $body
            }
        }
    };
}
pub(crate) use with_isa;

/// As [`with_isa`] for the [`ByteProduct`](super::ByteProduct) of a level, or `None` if it has none.
macro_rules! with_bytes {
    ($level:expr, |$bytes:ident| $body:expr) => {
        match $level {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx2($bytes) => Some($crate::simd::compiled_for!($bytes, $body)),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::AvxVnni($bytes) => {
                Some($crate::simd::compiled_for!($bytes, $body))
            }
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx512($bytes) => Some($crate::simd::compiled_for!($bytes, $body)),
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Level::DotProd($bytes) => {
                let base = $bytes.base;
                Some($crate::simd::compiled_for!(base, $body))
            }
            _ => None,
        }
    };
}
pub(crate) use with_bytes;

macro_rules! compiled_for {
    ($token:ident, $body:expr) => {
        $token.vectorize($crate::simd::once(
            #[inline(always)]
            || $body,
        ))
    };
}
pub(crate) use compiled_for;

/// Makes a closure `FnOnce`. Any other kind is called through a shim that is not inlined, which
/// leaves the body without the vector instructions.
#[inline(always)]
pub(crate) fn once<R, F: FnOnce() -> R>(body: F) -> F {
    body
}

/// Runs plain code compiled for the best instructions, for loops that the compiler vectorises.
#[inline(always)]
pub(crate) fn vectorized<R>(body: impl FnOnce() -> R) -> R {
    with_isa!(Level::best(), |_isa| body())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cap_gives_the_best_level_of_its_rank_or_below() {
        assert_eq!(Level::capped(" Portable").unwrap().rank(), 0);
        for level in Level::available() {
            for name in NAMES[level.rank()] {
                assert_eq!(Level::capped(name).unwrap().rank(), level.rank());
            }
        }
        let best = Level::available().last().unwrap();
        assert_eq!(Level::capped("").unwrap().rank(), best.rank());
        assert!(Level::capped("sse9").is_err());
    }
}
