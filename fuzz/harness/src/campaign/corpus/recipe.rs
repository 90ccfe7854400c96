//! Where the program of a case comes from. Few are kept, so only the recipe outlives the run.

use super::entry::Entry;
use crate::program::{Language, Source};
use arbitrary::Unstructured;
use lanefuzz_generate::{Config, Program, choices_of_seed, generate, generate_seeded};
use lanefuzz_mir::Module;
use std::sync::Arc;

pub(in crate::campaign) struct Recipe {
    pub(in crate::campaign) config: Config,
    origin: Origin,
}

enum Origin {
    Seed(u64),
    Choices(Vec<u8>),
    Kept(Arc<Entry>),
}

impl Recipe {
    pub(in crate::campaign) fn seeded(config: Config, seed: u64) -> Recipe {
        Recipe { config, origin: Origin::Seed(seed) }
    }

    pub(in crate::campaign) fn of_choices(config: Config, choices: Vec<u8>) -> Recipe {
        Recipe { config, origin: Origin::Choices(choices) }
    }

    pub(super) fn of_entry(config: Config, entry: Arc<Entry>) -> Recipe {
        Recipe { config, origin: Origin::Kept(entry) }
    }

    /// Whether the program comes from the corpus or from a file, and not from a seed.
    pub(in crate::campaign) fn is_derived(&self) -> bool {
        !matches!(self.origin, Origin::Seed(_))
    }

    /// The program, and the name of the function to run.
    pub(in crate::campaign) fn program(&self) -> (Module, String) {
        // Text that this release does not accept would only give false findings.
        if let Origin::Kept(entry) = &self.origin
            && let Ok(module) = Source::new("", Language::Mir, &entry.text).parse_mir(entry.target)
            && module.function(&entry.function).is_some()
        {
            return (module, entry.function.clone());
        }
        let program = self.generate();
        (program.module, program.entry)
    }

    /// What the generator makes of its choices today.
    pub(in crate::campaign) fn generate(&self) -> Program {
        let choices = match &self.origin {
            Origin::Seed(seed) => return generate_seeded(*seed, &self.config),
            Origin::Choices(choices) => choices,
            Origin::Kept(entry) => &entry.choices,
        };
        generate(&mut Unstructured::new(choices), &self.config)
    }

    /// The program as text, and the name of the function to run.
    pub(super) fn text(&self) -> (String, String) {
        if self.config.has_idioms {
            let program = self.generate();
            return (program.ir().expect("only a generic program has idioms"), program.entry);
        }
        let (module, function) = self.program();
        (lanefuzz_mir::print(&module), function)
    }

    /// The choices that the generator takes for it, and no more, so that no mutation falls on an unused one.
    pub(super) fn choices(&self) -> Vec<u8> {
        let mut choices = match &self.origin {
            Origin::Seed(seed) => choices_of_seed(*seed, &self.config),
            Origin::Choices(choices) => choices.clone(),
            Origin::Kept(entry) => return entry.choices.clone(),
        };
        let mut stream = Unstructured::new(&choices);
        generate(&mut stream, &self.config);
        choices.truncate(choices.len() - stream.len());
        choices
    }
}
