//! Bad usage and bad input. None of these says anything about a compiler.

use std::io;
use std::path::{Path, PathBuf};

/// Why a job could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// A file is not what it should be. The message starts with its name, and its line and column where they are known.
    #[error("{0}")]
    Input(String),
    /// The compiler cannot be run, or is not one that can be tested.
    #[error("{0}")]
    Tool(String),
    /// The options contradict each other, the input or the compiler.
    #[error("{0}")]
    Usage(String),
}

impl Error {
    pub(crate) fn file(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |source| Error::File { path: path.to_owned(), source }
    }
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;
