//! The working corpus: programs that were the first to reach a spill or frame path of the built-in backend, or
//! with another compiler, a shape of frame code or an edge.
//!
//! A campaign keeps them in `OUT/corpus`, and makes one case in eight by mutating one. Which program is first depends
//! on the threads, so a campaign of a number of cases mutates only the corpus that it was given, which it never changes.

mod entry;
mod mutate;
mod prune;
mod recipe;

pub use prune::{Pruned, prune, prune_with_warnings};
pub(super) use recipe::Recipe;

use super::{Campaign, PathCounts, Summary};
use crate::error::{Error, Result};
use crate::stored;
use entry::{Entry, Reach, Switches};
use lanefuzz_codegen::Path as CodePath;
use lanefuzz_generate::Config;
use lanefuzz_isa::Target;
use rand::Rng;
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

/// The corpus of a campaign, below its folder.
const FOLDER: &str = "corpus";
const CASES_PER_MUTANT: u64 = 8;

pub(super) struct Corpus {
    /// Where new programs go, if they are kept at all.
    folder: Option<PathBuf>,
    /// Whether new programs are mutated too.
    learns: bool,
    /// The names of the programs that were given, which decide the cases as the seed does.
    pub(super) given: Vec<String>,
    /// One for each program that could not be read.
    pub(super) warnings: Vec<String>,
    shelf: RwLock<Shelf>,
}

/// Each program adds to `reached`, which is finite, so memory is bounded.
#[derive(Default)]
struct Shelf {
    reached: FxHashSet<Reach>,
    parents: Vec<Arc<Entry>>,
}

impl Corpus {
    pub(super) fn open(campaign: &Campaign, targets: &[Target]) -> Result<Corpus> {
        let folder = campaign.keeps_corpus.then(|| campaign.out.join(FOLDER));
        folder.as_deref().map_or(Ok(()), stored::recover)?;
        let mut warnings = Vec::new();
        let given = campaign
            .corpus
            .as_deref()
            .map(|folder| load(&corpus_in(folder), &mut warnings))
            .transpose()?
            .unwrap_or_default();
        let own = folder
            .as_deref()
            .filter(|folder| folder.is_dir())
            .map(|folder| load(folder, &mut warnings))
            .transpose()?
            .unwrap_or_default();
        let (names, learns) = (given.iter().map(|(_, entry)| entry.name()).collect(), campaign.cases.is_none());
        let reached = given.iter().chain(&own).flat_map(|(_, entry)| entry.reach()).collect();
        let parents = given.into_iter().chain(own.into_iter().filter(|_| learns)).map(|(_, entry)| Arc::new(entry));
        let is_batched = campaign.profile().is_batched();
        let fits = |entry: &Arc<Entry>| {
            let has_target = is_batched || targets.contains(&entry.target);
            has_target && campaign.stages.contains(&entry.stage) && entry.batched.is_some() == is_batched
        };
        let shelf = RwLock::new(Shelf { reached, parents: parents.filter(fits).collect() });
        Ok(Corpus { folder, learns, given: names, warnings, shelf })
    }

    fn shelf(&self) -> RwLockReadGuard<'_, Shelf> {
        self.shelf.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// The program of a case: a mutant if it is the turn of one, and else a new one for `config`.
    pub(super) fn recipe(&self, case: u64, config: Config, random: &mut impl Rng) -> Recipe {
        let shelf = (case % CASES_PER_MUTANT == CASES_PER_MUTANT - 1).then(|| self.shelf());
        match shelf.filter(|shelf| !shelf.parents.is_empty()) {
            Some(shelf) => mutate::mutant(&shelf.parents, config, random),
            None => Recipe::seeded(config, random.random()),
        }
    }

    /// For a case of a batch, a mutant if it is the turn of one and some program was made in the same way.
    pub(super) fn mutant_in_batch(&self, case: u64, config: &Config, random: &mut impl Rng) -> Option<Recipe> {
        let shelf = (case % CASES_PER_MUTANT == CASES_PER_MUTANT - 1).then(|| self.shelf())?;
        let is_alike = |entry: &&Entry| {
            entry.stage == config.stage
                && entry.batched.as_ref().is_some_and(|own| own.switches == Switches::of(config))
        };
        let parents: Vec<&Entry> = shelf.parents.iter().map(Arc::as_ref).filter(is_alike).collect();
        (!parents.is_empty()).then(|| mutate::mutant_in_batch(&parents, config.clone(), random))
    }

    /// Keeps the program if it is the first to have one of `shapes`.
    pub(super) fn offer_shapes(&self, recipe: &Recipe, shapes: &[u64]) -> Result<()> {
        let mut new: Vec<Reach> = shapes.iter().copied().map(Reach::Shape).collect();
        let shelf = self.shelf();
        new.retain(|reach| !shelf.reached.contains(reach));
        drop(shelf);
        self.keep_if_new(recipe, || new.iter().copied())
    }

    pub(super) fn is_kept(&self) -> bool {
        self.folder.is_some()
    }

    /// Keeps the program if it is the first to reach one of `paths`, which has the counts of each [`CodePath`].
    pub(super) fn offer(&self, recipe: &Recipe, paths: &[PathCounts]) -> Result<()> {
        self.keep_if_new(recipe, || Reach::of_counts(recipe.config.target, CodePath::ALL.iter().copied().zip(paths)))
    }

    fn keep_if_new<I: Iterator<Item = Reach>>(&self, recipe: &Recipe, reach: impl Fn() -> I) -> Result<()> {
        let is_new = |shelf: &Shelf| reach().any(|reach| !shelf.reached.contains(&reach));
        let Some(folder) = self.folder.as_ref().filter(|_| is_new(&self.shelf())) else { return Ok(()) };
        let entry = Arc::new(Entry::new(recipe, reach()));
        let mut shelf = self.shelf.write().unwrap_or_else(PoisonError::into_inner);
        if !is_new(&shelf) {
            return Ok(());
        }
        shelf.reached.extend(reach());
        shelf.parents.extend(self.learns.then(|| entry.clone()));
        drop(shelf);
        entry.save(folder)
    }
}

/// A campaign's folder stands for its corpus.
fn corpus_in(folder: &Path) -> PathBuf {
    if Summary::is_in(folder) { folder.join(FOLDER) } else { folder.to_owned() }
}

/// The programs in `folder`, in the order of their files. One that cannot be read is skipped, with a warning.
fn load(folder: &Path, warnings: &mut Vec<String>) -> Result<Vec<(PathBuf, Entry)>> {
    let (files, others): (Vec<PathBuf>, _) = stored::list(folder)?
        .into_iter()
        .partition(|path| path.extension().is_some_and(|extension| extension == "json"));
    if files.is_empty()
        && others.iter().any(|path| !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"."))
    {
        let advice = "this is not a working corpus, such as a campaign leaves in OUT/corpus";
        return Err(Error::Input(format!("{}: {advice}", folder.display())));
    }
    let mut entries = Vec::new();
    for path in files {
        match Entry::load(&path) {
            Ok(entry) => entries.push((path, entry)),
            Err(error) if stored::is_later(&path, entry::FORMAT) => return Err(error),
            Err(error) => {
                warnings.push(format!("a program of the working corpus is skipped: {error}. It is safe to delete"))
            }
        }
    }
    Ok(entries)
}

/// Adds the corpus of the campaign in `from`, if it has one, to that of the campaign in `to`.
pub(crate) fn copy_corpus(from: &Path, to: &Path, warnings: &mut Vec<String>) -> Result<()> {
    let folder = from.join(FOLDER);
    let entries = if folder.is_dir() { load(&folder, warnings)? } else { Vec::new() };
    entries.iter().try_for_each(|(_, entry)| entry.save(&to.join(FOLDER)))
}
