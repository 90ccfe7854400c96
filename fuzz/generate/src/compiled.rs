//! Selected and allocated programs that the built-in backend makes of generic ones.
//!
//! They have what is too intricate to write directly: calls of every kind, with their arguments and results.

use lanefuzz_codegen::{Compilation, Pass, Strategy};
use lanefuzz_isa::{Reg, ScratchMode, abi};
use lanefuzz_mir::{Function, Placeholder, Stage};

use crate::{Choices, Config, Program, portable};

/// The first SGPR in which llc keeps EXEC around a whole-wave spill. Every processor has it and the next.
const EXEC_COPY: u32 = 88;

pub(crate) fn build(choices: &mut Choices<'_, '_>, config: &Config, entry: String) -> Program {
    // The backend would take a budget for its own, and may not get by with one that is meant for llc.
    let generic = Config { has_idioms: false, has_chains: false, has_budgets: false, ..config.clone() };
    let module = portable::to_generic(&portable::build(choices, &generic, &entry), config.target);

    let mut strategy = Strategy::default();
    strategy.sgprs = Some(EXEC_COPY);
    // llc's frame lowering goes by the calling convention, whatever mask a call has, and by its own spills.
    strategy.interprocedural = false;
    strategy.wide_spills = false;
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
    for function in &mut module.functions {
        reserve_registers(function, config);
        // llc's selection sets no `WWM_REG`, and its verifier dies of one that comes from a file. The flag is idle
        // here, since a generated program writes only to a lane that is active.
        function.vregs.iter_mut().for_each(|vreg| vreg.whole_wave = false);
    }
    Program { module, entry, start_flags, source: None }
}

/// Names the registers that llc sets aside at the end of selection, and takes for granted from then on.
fn reserve_registers(function: &mut Function, config: &Config) {
    let info = &mut function.info;
    // Under `-frame-pointer=all`, a kernel has one too.
    info.frame_pointer = abi::FRAME_POINTER.into();

    let exec_copy = Reg::sgprs(EXEC_COPY, config.target.wave.mask_dwords());
    info.properties.set("sgprForEXECCopy", exec_copy.mir_name());

    // llc would hold the descriptor's registers for constants, though arguments arrive in them and calls clobber them.
    if config.scratch != ScratchMode::Mubuf {
        info.scratch_descriptor = Placeholder::ScratchDescriptor.into();
    }
}
