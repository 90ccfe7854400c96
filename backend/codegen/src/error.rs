//! Why a compilation ends without code.

use lanefuzz_isa::RegFile;
use std::fmt;

/// The instruction that an [`Error`] is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The name of the function.
    pub function: String,
    /// The instruction, as MIR.
    pub instruction: String,
    /// Its line in the input, if it was parsed from one.
    pub line: Option<u32>,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` in @{}", self.instruction, self.function)?;
        self.line.map_or(Ok(()), |line| write!(f, " (line {line})"))
    }
}

/// Why a compilation ends without code.
///
/// [`Error::is_bug`] tells the backend's own faults from its refusals.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The register budget cannot be met.
    #[error("too few {} for {site}", file_name(*.file))]
    OutOfRegisters {
        /// The file that ran out.
        file: RegFile,
        /// The instruction that needs more.
        site: Box<Site>,
    },
    /// The backend does not compile this instruction.
    #[error("cannot compile {site}: {reason}")]
    Unsupported {
        /// What about it is not supported.
        reason: String,
        /// The instruction.
        site: Box<Site>,
    },
    /// The backend does not compile something about a function as a whole.
    #[error("cannot compile @{function}: {reason}")]
    UnsupportedFunction {
        /// The name of the function.
        function: String,
        /// What about it is not supported.
        reason: String,
    },
    /// The strategy contradicts the input or the processor.
    #[error("the strategy does not fit: {0}")]
    StrategyMismatch(&'static str),
    /// The allocation checker could not prove that a use reads the right value.
    #[error("the allocation checker rejects {site}: {reason}")]
    Misallocated {
        /// What is wrong.
        reason: String,
        /// The instruction, after allocation.
        site: Box<Site>,
    },
    /// An instruction reached the encoder with operands that it cannot have.
    #[error("cannot encode {site}: {reason}")]
    Unencodable {
        /// What the encoder said.
        reason: String,
        /// The instruction.
        site: Box<Site>,
    },
}

impl Error {
    /// Whether this is a fault of the backend, given valid input, rather than a refusal.
    pub fn is_bug(&self) -> bool {
        matches!(self, Error::Misallocated { .. } | Error::Unencodable { .. })
    }
}

fn file_name(file: RegFile) -> &'static str {
    match file {
        RegFile::Scalar => "SGPRs",
        RegFile::Vector => "VGPRs",
        RegFile::Accumulator => "AGPRs",
    }
}
