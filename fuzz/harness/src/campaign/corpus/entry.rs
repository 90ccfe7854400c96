//! One program of the working corpus, as a JSON file.

use super::Recipe;
use crate::campaign::PathCounts;
use crate::error::{Error, Result};
use crate::stored;
use lanefuzz_codegen::Path as CodePath;
use lanefuzz_generate::Config;
use lanefuzz_isa::{ScratchMode, Target};
use lanefuzz_mir::Stage;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use std::hash::BuildHasher;
use std::path::Path;

pub(super) const FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Reach {
    /// A path of the built-in backend that was executed on a target. Executing it with some lanes off counts as another.
    Path { target: Target, path: CodePath, is_partial: bool },
    /// For another compiler, a shape of frame code in its output, or an edge of its own code.
    Shape(u64),
}

/// The switches of [`Config`] that a batch sets for all its programs. Choices mean the same only under the same.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Switches {
    has_chains: bool,
    has_idioms: bool,
    has_unmodelled: bool,
    is_compiled: bool,
}

impl Switches {
    pub(super) fn of(&Config { has_chains, has_idioms, has_unmodelled, is_compiled, .. }: &Config) -> Switches {
        Switches { has_chains, has_idioms, has_unmodelled, is_compiled }
    }
}

/// What an entry has that was made for a compiler which takes batches.
#[derive(Serialize, Deserialize)]
pub(super) struct Batched {
    pub(super) switches: Switches,
    pub(super) size: u32,
    /// Those that it was the first to reach.
    shapes: Vec<u64>,
}

impl Reach {
    pub(super) fn of_counts<'a>(
        target: Target,
        paths: impl Iterator<Item = (CodePath, &'a PathCounts)>,
    ) -> impl Iterator<Item = Reach> {
        paths.flat_map(move |(path, counts)| {
            let reach = |count: u64, is_partial| (count > 0).then_some(Reach::Path { target, path, is_partial });
            [reach(counts.executed, false), reach(counts.partial, true)].into_iter().flatten()
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    format: u32,
    #[serde(with = "crate::spelled")]
    pub(super) target: Target,
    #[serde(with = "StoredStage")]
    pub(super) stage: Stage,
    #[serde(with = "StoredScratch")]
    pub(super) scratch: ScratchMode,
    /// The names of the paths that it executed, and of those that it executed with some lanes off.
    executed: Vec<String>,
    partial: Vec<String>,
    pub(super) function: String,
    /// The MIR or the IR, which stays the same program whatever the generator becomes.
    pub(super) text: String,
    /// The generator's choices, which are what is mutated.
    #[serde(with = "hex")]
    pub(super) choices: Vec<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) batched: Option<Batched>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Stage", rename_all = "kebab-case")]
enum StoredStage {
    Generic,
    Selected,
    Allocated,
    Lowered,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "ScratchMode", rename_all = "kebab-case")]
enum StoredScratch {
    Mubuf,
    Flat,
}

impl Entry {
    pub(super) fn new(recipe: &Recipe, reach: impl Iterator<Item = Reach>) -> Entry {
        let (mut executed, mut partial, mut shapes) = (Vec::new(), Vec::new(), Vec::new());
        for reach in reach {
            match reach {
                Reach::Path { path, is_partial: false, .. } => executed.push(path.name().to_owned()),
                Reach::Path { path, .. } => partial.push(path.name().to_owned()),
                Reach::Shape(shape) => shapes.push(shape),
            }
        }
        let ((text, function), config) = (recipe.text(), &recipe.config);
        let batched =
            (!shapes.is_empty()).then(|| Batched { switches: Switches::of(config), size: config.size, shapes });
        Entry {
            format: FORMAT,
            target: config.target,
            stage: config.stage,
            scratch: config.scratch,
            executed,
            partial,
            function,
            text,
            batched,
            choices: recipe.choices(),
        }
    }

    pub(super) fn load(path: &Path) -> Result<Entry> {
        let entry: Entry = stored::read(path, FORMAT)?;
        if !entry.target.processor.scratch_modes().contains(&entry.scratch) {
            return Err(Error::Input(format!("{}: {} has no {} scratch", path.display(), entry.target, entry.scratch)));
        }
        Ok(entry)
    }

    pub(super) fn save(&self, folder: &Path) -> Result<()> {
        std::fs::create_dir_all(folder).map_err(Error::file(folder))?;
        stored::write(&folder.join(self.name()), &stored::json(self))
    }

    /// The name of its file, which comes from its contents so that corpora can be put together.
    pub(super) fn name(&self) -> String {
        format!("{}-{:016x}.json", self.target, FxBuildHasher.hash_one((&self.text, &self.executed, &self.partial)))
    }

    /// What it reached, less the paths that the backend no longer has.
    pub(super) fn reach(&self) -> impl Iterator<Item = Reach> {
        let paths =
            [(&self.executed, false), (&self.partial, true)].into_iter().flat_map(move |(names, is_partial)| {
                let paths = CodePath::ALL.iter().filter(|path| names.iter().any(|name| name == path.name()));
                paths.map(move |&path| Reach::Path { target: self.target, path, is_partial })
            });
        paths.chain(self.batched.iter().flat_map(|batched| &batched.shapes).copied().map(Reach::Shape))
    }
}
