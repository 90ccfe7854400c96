//! One way to compile.

use lanefuzz_isa::Target;
use serde::{Deserialize, Serialize};

/// One way to compile: a target, and the flags of `llc` or the `axis=value` settings of the built-in backend.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Strategy {
    /// The processor and wave size.
    #[serde(with = "crate::spelled")]
    pub target: Target,
    /// The flags or settings.
    pub flags: Vec<String>,
}

impl Strategy {
    /// A strategy of these flags.
    pub fn new(target: Target, flags: Vec<String>) -> Strategy {
        Strategy { target, flags }
    }

    /// The same strategy with more flags at its end.
    pub(crate) fn with(&self, flags: impl IntoIterator<Item = impl Into<String>>) -> Strategy {
        let mut strategy = self.clone();
        strategy.flags.extend(flags.into_iter().map(Into::into));
        strategy
    }
}

impl std::fmt::Display for Strategy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.target)?;
        self.flags.iter().try_for_each(|flag| write!(f, " {flag}"))
    }
}
