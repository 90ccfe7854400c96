//! Selected and allocated programs that the built-in backend makes of generic ones.
//!
//! They have what is too intricate to write directly: calls of every kind, with their arguments and results.

use lanefuzz_codegen::{Compilation, Pass, Scratch, Strategy};
use lanefuzz_isa::ScratchMode;
use lanefuzz_mir::Stage;

use crate::{Choices, Config, Program, portable};

pub(crate) fn build(choices: &mut Choices<'_, '_>, config: &Config, entry: String) -> Program {
    // The backend would take a budget for its own, and may not get by with one that is meant for llc.
    let generic = Config { has_idioms: false, has_chains: false, has_budgets: false, ..config.clone() };
    let module = portable::to_generic(&portable::build(choices, &generic, &entry), config.target);

    let mut strategy = Strategy::default();
    strategy.scratch = if config.scratch == ScratchMode::Flat { Scratch::Flat } else { Scratch::Mubuf };
    let (last, start_flags): (_, &[&str]) = match config.stage {
        Stage::Selected => (Pass::FoldOperands, &["-start-after=finalize-isel"]),
        // That is the pass which saves the return address.
        _ => (Pass::CheckAllocation, &["-start-before=si-lower-sgpr-spills"]),
    };
    let compiled = Compilation::new(&module, config.target, &strategy).and_then(|mut compilation| {
        compilation.run_through(last)?;
        Ok(compilation.module().clone())
    });
    let module = compiled.expect("the backend compiles every generic program when it has all its registers");
    Program { module, entry, start_flags, source: None }
}
