//! Selected and allocated programs that the built-in backend makes of generic ones.
//!
//! They have what is too intricate to write directly: calls of every kind, with their arguments and results.

use lanefuzz_codegen::{Compilation, Pass, Strategy};
use lanefuzz_isa::abi;
use lanefuzz_mir::Stage;

use crate::{Choices, Config, Program, portable};

pub(crate) fn build(choices: &mut Choices<'_, '_>, config: &Config, entry: String) -> Program {
    // The backend would take a budget for its own, and may not get by with one that is meant for llc.
    let generic = Config { has_idioms: false, has_chains: false, has_budgets: false, ..config.clone() };
    let module = portable::to_generic(&portable::build(choices, &generic, &entry), config.target);

    let mut strategy = Strategy::default();
    // llc takes a base pointer for any realigned frame, so the allocator must stay below that.
    let mut objects = module.functions.iter().flat_map(|function| &function.frame.objects);
    if objects.any(|object| object.align > abi::STACK_ALIGNMENT) {
        strategy.sgprs = Some(abi::BASE_POINTER.index());
    }
    let (last, start_flags): (_, &[&str]) = match config.stage {
        Stage::Selected => (Pass::FoldOperands, &["-start-after=finalize-isel"]),
        // That is the pass which saves the return address.
        _ => (Pass::CheckAllocation, &["-start-before=si-lower-sgpr-spills"]),
    };
    let compiled = Compilation::new(&module, config.target, &strategy).and_then(|mut compilation| {
        compilation.run_through(last)?;
        Ok(compilation.module().clone())
    });
    let mut module = compiled.expect("the backend compiles every generic program with that many registers");
    // Under `-frame-pointer=all`, llc needs one for a kernel too.
    for function in &mut module.functions {
        function.info.frame_pointer = abi::FRAME_POINTER.into();
    }
    Program { module, entry, start_flags, source: None }
}
