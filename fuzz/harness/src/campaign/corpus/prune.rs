//! Cuts a corpus down to few programs that reach all that it reached, by greedy set cover.

use super::entry::{Entry, Reach};
use super::{corpus_in, load};
use crate::error::{Error, Result};
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

/// What [`prune`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Pruned {
    /// The programs that there were to choose from.
    pub before: usize,
    /// The programs that are left.
    pub after: usize,
    /// The pairs of a target and a path that they reach, with partial EXEC counted apart.
    pub reached: usize,
}

/// Leaves in `folder` few programs that reach all that it and the corpora in `additions` reach. Those are not changed.
/// A campaign's folder stands for its corpus.
pub fn prune(folder: &Path, additions: &[PathBuf]) -> Result<Pruned> {
    prune_with_warnings(folder, additions, &mut Vec::new())
}

/// Does what [`prune`] does, and adds a warning for each program that it could not read and so left alone.
pub fn prune_with_warnings(folder: &Path, additions: &[PathBuf], warnings: &mut Vec<String>) -> Result<Pruned> {
    let folder = &corpus_in(folder);
    let own = if folder.exists() || additions.is_empty() { load(folder, warnings)? } else { Vec::new() };
    let added = additions.iter().map(|addition| load(&corpus_in(addition), warnings)).collect::<Result<Vec<_>>>()?;
    let entries: Vec<&Entry> = own.iter().chain(added.iter().flatten()).map(|(_, entry)| entry).collect();
    let (kept, reached) = cover(&entries);
    // Nothing is removed until all that replaces it is there.
    kept.iter().try_for_each(|entry| entry.save(folder))?;
    let paths: FxHashSet<PathBuf> = kept.iter().map(|entry| folder.join(entry.name())).collect();
    let mut spare = own.iter().map(|(path, _)| path).filter(|path| !paths.contains(*path));
    spare.try_for_each(|path| std::fs::remove_file(path).map_err(Error::file(path)))?;
    Ok(Pruned { before: entries.len(), after: kept.len(), reached })
}

/// Takes the program that adds most until none adds anything. Of equals it takes the shortest.
fn cover<'a>(entries: &[&'a Entry]) -> (Vec<&'a Entry>, usize) {
    let mut candidates: Vec<(&Entry, Vec<Reach>)> =
        entries.iter().map(|&entry| (entry, entry.reach().collect())).collect();
    let (mut kept, mut reached) = (Vec::new(), FxHashSet::default());
    loop {
        candidates.iter_mut().for_each(|(_, reach)| reach.retain(|reach| !reached.contains(reach)));
        candidates.retain(|(_, reach)| !reach.is_empty());
        let best = candidates.iter().min_by_key(|(entry, reach)| (Reverse(reach.len()), entry.text.len()));
        let Some((entry, reach)) = best else { return (kept, reached.len()) };
        kept.push(*entry);
        reached.extend(reach.iter().copied());
    }
}
