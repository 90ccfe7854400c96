//! Temporary folders that the next run clears, if this one is killed before it can.

use crate::error::{Error, Result};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

const PREFIX: &str = "lanefuzz-work-";

/// A folder that is removed when this is dropped.
///
/// Invariant: its owner holds a lock on it for as long as it has its final name, so one with no lock is left over.
pub(crate) struct Workspace {
    folder: PathBuf,
    _lock: Option<File>,
}

impl Workspace {
    pub(crate) fn new() -> Result<Workspace> {
        let parent = std::env::temp_dir();
        let draft = TempDir::with_prefix(format!(".{PREFIX}")).map_err(Error::file(&parent))?;
        // Not every system can lock a folder. There, none is ever taken to be left over.
        let lock = File::open(draft.path()).ok().filter(|folder| folder.try_lock().is_ok());

        let name = draft.path().file_name().unwrap_or_default().to_string_lossy();
        let folder = parent.join(name.trim_start_matches('.'));
        fs::rename(draft.path(), &folder).map_err(Error::file(&folder))?;
        Ok(Workspace { folder, _lock: lock })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.folder
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        // What cannot be removed now is left to the next run.
        let _ = fs::remove_dir_all(&self.folder);
    }
}

/// Removes the temporary folders of runs that were killed.
pub fn clear_leftovers() {
    let entries = fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())) {
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_folder && File::open(entry.path()).is_ok_and(|folder| folder.try_lock().is_ok()) {
            // Another user's is not ours to remove.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
