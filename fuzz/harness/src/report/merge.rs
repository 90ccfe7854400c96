//! Puts campaigns or shards together.

use crate::campaign::{Summary, copy_corpus};
use crate::error::{Error, Result};
use crate::finding::Finding;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// Merges the campaigns in `folders` into `out`, with their working corpora. Each cause is kept once, with its smallest
/// program, and a folder that is named twice counts once.
pub fn merge(folders: &[PathBuf], out: &Path) -> Result<Summary> {
    let mut seen = BTreeSet::new();
    let folders: Vec<&PathBuf> = folders.iter().filter(|folder| seen.insert(canonical(folder))).collect();
    let mut summaries = folders.iter().map(|folder| Summary::load(folder));
    let mut merged = summaries.next().ok_or_else(|| Error::Usage("there is no campaign to merge".into()))??;
    for summary in summaries {
        merged.absorb(summary?);
    }
    fs::create_dir_all(out).map_err(Error::file(out))?;
    for found in &mut merged.findings {
        let to = out.join("findings").join(found.path.file_name().unwrap_or_default());
        if canonical(&found.path) != canonical(&to) {
            Finding::copy(&found.path, &to)?;
        }
        found.path = to;
    }
    let mut others = folders.iter().filter(|folder| canonical(folder) != canonical(out));
    others.try_for_each(|folder| copy_corpus(folder, out))?;
    merged.save(out).map(|()| merged)
}

fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
