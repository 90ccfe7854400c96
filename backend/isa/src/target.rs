//! Targets: a processor with a wave size.

use std::fmt;
use std::str::FromStr;

use crate::processor::unsupported_by_name;
use crate::{Feature, Generation, Processor};

/// How many lanes a wave has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum WaveSize {
    /// 32 lanes.
    W32,
    /// 64 lanes.
    W64,
}

impl WaveSize {
    /// The number of lanes.
    pub const fn lanes(self) -> u32 {
        1 << self.log2()
    }

    /// The base-2 logarithm of the number of lanes.
    pub const fn log2(self) -> u32 {
        match self {
            Self::W32 => 5,
            Self::W64 => 6,
        }
    }

    /// How many SGPRs a lane mask takes.
    pub const fn mask_dwords(self) -> u32 {
        self.lanes() / 32
    }

    /// The mask with every lane on.
    pub const fn full_mask(self) -> u64 {
        u64::MAX >> (64 - self.lanes())
    }
}

/// The instructions through which spills and private memory reach scratch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ScratchMode {
    /// `buffer_*` through a descriptor. The stack pointer counts bytes times the wave size.
    Mubuf,
    /// `scratch_*`. The stack pointer counts bytes.
    Flat,
}

impl fmt::Display for ScratchMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Mubuf => "mubuf",
            Self::Flat => "flat",
        })
    }
}

/// A processor and a wave size, spelled `gfx1030` with the default size and `gfx1030-w64` with the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    /// The processor.
    pub processor: Processor,
    /// The wave size.
    pub wave: WaveSize,
}

impl Target {
    /// Each instruction set with each of its wave sizes. Siblings are left out.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Processor::distinct().flat_map(|processor| processor.waves().map(move |wave| Self { processor, wave }))
    }

    /// The processor's family of encodings.
    #[inline]
    pub fn generation(self) -> Generation {
        self.processor.generation()
    }

    /// The unit in which a kernel descriptor counts VGPRs.
    pub(crate) fn vgpr_granule(self) -> u32 {
        match self.wave {
            _ if self.processor.has(Feature::VgprBanks) => 16,
            WaveSize::W64 if !self.processor.has_unified_agprs() => 4,
            _ => 8,
        }
    }
}

impl From<Processor> for Target {
    fn from(processor: Processor) -> Self {
        Self { processor, wave: processor.default_wave() }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.wave == self.processor.default_wave() {
            f.pad(self.processor.name())
        } else {
            f.pad(&format!("{}-w{}", self.processor, self.wave.lanes()))
        }
    }
}

/// Why a string does not name a target.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseTargetError {
    /// No processor has this name.
    #[error("unknown target `{0}`; the targets are {targets}", targets = target_names())]
    Unknown(String),
    /// The processor has only waves of 64 lanes.
    #[error("{0} has no wave32 mode")]
    NoWave32(Processor),
    /// The processor has only waves of 32 lanes.
    #[error("{0} has no wave64 mode")]
    NoWave64(Processor),
    /// LLVM has a processor of this name, but it is not modelled.
    #[error("the processor {0} is not supported; the targets are {targets}", targets = target_names())]
    Unsupported(String),
}

fn target_names() -> String {
    Target::all().map(|target| target.to_string()).collect::<Vec<_>>().join(", ")
}

impl FromStr for Target {
    type Err = ParseTargetError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, wave) = match text.rsplit_once('-') {
            Some((name, "w32")) => (name, Some(WaveSize::W32)),
            Some((name, "w64")) => (name, Some(WaveSize::W64)),
            _ => (text, None),
        };
        let processor = Processor::from_name(name).ok_or_else(|| match unsupported_by_name(name) {
            Some(number) if number == name => ParseTargetError::Unsupported(name.to_owned()),
            Some(number) => ParseTargetError::Unsupported(format!("{name} ({number})")),
            None => ParseTargetError::Unknown(text.to_owned()),
        })?;
        match wave.unwrap_or(processor.default_wave()) {
            wave if processor.runs(wave) => Ok(Self { processor, wave }),
            WaveSize::W32 => Err(ParseTargetError::NoWave32(processor)),
            WaveSize::W64 => Err(ParseTargetError::NoWave64(processor)),
        }
    }
}
