//! The JSON files that lanefuzz keeps. Each has a `format` number, and is written whole or not at all.

use crate::error::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

pub(crate) fn text(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every stored type has string keys") + "\n"
}

pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    // A device or a pipe is written to, not replaced.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, text).map_err(Error::file(path));
    }
    let draft = path.with_file_name(format!(".draft-{}", path.file_name().unwrap_or_default().to_string_lossy()));
    let written =
        File::create(&draft).and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.sync_all()));
    written
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| drop(fs::remove_file(&draft)))
        .map_err(Error::file(path))
}

/// Reads a file whose format is at most `latest`.
pub(crate) fn read<T: DeserializeOwned>(path: &Path, latest: u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let text = fs::read_to_string(path).map_err(Error::file(path))?;
    let text = text.trim_start_matches('\u{feff}');
    let malformed = |error: serde_json::Error| {
        Error::Input(format!("{}:{}:{}: {error}", path.display(), error.line(), error.column()))
    };
    match serde_json::from_str::<Version>(text).map_err(malformed)?.format {
        format if format > latest => {
            Err(Error::Input(format!("{}: this has format {format}, which needs a later lanefuzz", path.display())))
        }
        _ => serde_json::from_str(text).map_err(malformed),
    }
}
