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

/// The bytes of a file, or of standard input for `-`, unless there are more than `limit`. A pipe or a device is read no
/// further than that.
pub fn read_at_most(path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
    let read = || {
        let reader: Box<dyn Read> = if path == Path::new("-") {
            Box::new(std::io::stdin())
        } else if path.metadata()?.len() <= limit {
            Box::new(std::fs::File::open(path)?)
        } else {
            return Ok(None);
        };
        let mut bytes = Vec::new();
        let fits = reader.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit;
        Ok(fits.then_some(bytes))
    };
    read().map_err(Error::file(path))
}
