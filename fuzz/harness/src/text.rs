//! Reads files, and turns bytes into text in one way for every file and every program's output.

use crate::error::{Error, Result};
use std::io::Read;
use std::path::Path;

/// UTF-8, or UTF-16 where a byte order mark says so. The mark is dropped.
pub(crate) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub(crate) fn read(path: &Path) -> Result<String> {
    Ok(decode(&std::fs::read(path).map_err(Error::file(path))?))
}

/// The bytes of a file, unless it has more than `limit`. A pipe or a device is read no further than that.
pub fn read_at_most(path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
    let read = || {
        let file = std::fs::File::open(path)?;
        let mut bytes = Vec::new();
        let fits = file.metadata()?.len() <= limit && file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit;
        Ok(fits.then_some(bytes))
    };
    read().map_err(Error::file(path))
}
