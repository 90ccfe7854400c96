//! Puts campaigns or shards together.

use crate::campaign::{Summary, copy_corpus};
use crate::error::{Error, Result};
use crate::finding::Finding;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// Merges the campaigns in `folders` into `out`, with their working corpora. Each cause is kept once, with its smallest
/// program, and a folder that is named twice counts once. What `out` holds already is only replaced by something better.
pub fn merge(folders: &[PathBuf], out: &Path) -> Result<Summary> {
    let mut seen = BTreeSet::new();
    let folders: Vec<&PathBuf> = folders.iter().filter(|folder| seen.insert(canonical(folder))).collect();
    let mut summaries = folders.iter().map(|folder| load(folder));
    let mut merged = summaries.next().ok_or_else(|| Error::Usage("there is no campaign to merge".into()))??;
    for summary in summaries {
        merged.absorb(summary?);
    }
    merged.is_merged = true;

    fs::create_dir_all(out).map_err(Error::file(out))?;
    let previous = Summary::is_in(out).then(|| Summary::load(out)).transpose()?;
    merged.earlier.clear();
    merged.list_earlier(out, previous)?;
    for position in 0..merged.findings.len() {
        bring(&mut merged, position, out)?;
    }
    merged.set_old_causes_apart();

    for folder in folders.iter().filter(|folder| canonical(folder) != canonical(out)) {
        copy_corpus(folder, out, &mut merged.warnings)?;
    }
    merged.settle();
    merged.save(out).map(|()| merged)
}

/// A damaged finding goes first, so that another shard's program for the same cause is kept in its place.
fn load(folder: &Path) -> Result<Summary> {
    let mut summary = Summary::load(folder)?;
    summary.earlier.clear();
    summary.rejoin_old_causes();
    summary.skip_damaged();
    Ok(summary)
}

/// Gives the finding at this position its folder in `out`.
fn bring(merged: &mut Summary, position: usize, out: &Path) -> Result<()> {
    let from = merged.findings[position].path.clone();
    let to = out.join("findings").join(from.file_name().unwrap_or_default());
    let (new, new_program) = Finding::load(&from)?;
    let is_better = match Finding::load(&to) {
        Ok(_) if canonical(&from) == canonical(&to) => false,
        Ok((old, _)) if old.record() != new.record() => merged.set_aside(&to).map(|()| true)?,
        Ok((old, old_program)) => {
            let loses_work = old.is_worked_on(&to) && !new.has_original(&from);
            !loses_work && new_program.instructions() < old_program.instructions()
        }
        Err(_) => true,
    };
    if is_better {
        Finding::copy(&from, &to)?;
    }

    merged.earlier.retain(|earlier| earlier.path != to);
    let found = &mut merged.findings[position];
    found.is_reduced |= new.has_original(&to);
    found.path = to;
    Ok(())
}

fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
