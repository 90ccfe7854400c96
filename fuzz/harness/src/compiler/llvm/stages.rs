//! Gets the MIR for a proof out of one whole run of llc.
//!
//! A run that `-stop-after` ends early allocates callers without knowing their callees, and so is another compilation.

use super::compile::still_saved;
use super::driver::Output;
use super::passes::display_name;
use super::strategy::scratch_mode;
use super::{Llc, dump};
use crate::compiler::build::Facts;
use crate::compiler::{Frame, Refusal, Stage, Stages};
use crate::program::Unit;
use crate::verdict::{PassRole, Reason, Strategy};
use lanefuzz_isa::abi::STACK_ALIGNMENT;
use lanefuzz_mir::Module;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// A mask is printed register by register. This many reach past the last of 32 bits, and leave out the tuples.
const MASK_REGISTERS: u32 = 1800;

impl Llc {
    pub(super) fn dumped_stages(&self, unit: &Unit, strategy: &Strategy, wants_each: bool) -> Result<Stages, Refusal> {
        let passes = self.passes(unit, strategy).unwrap_or_default();
        let position = |role: PassRole| passes.iter().position(|pass| role.is(&pass.name));
        let last = position(PassRole::Expansion)
            .ok_or_else(|| Reason::Unsupported("llc starts after all the passes that are proved".into()))?;
        // Input that has its SGPRs may still come before an allocator.
        let first = position(PassRole::Allocation).filter(|&first| position(PassRole::SgprSpillLowering) > Some(first));
        let first = first.unwrap_or(0);
        let wanted: Vec<usize> = (first..=last).filter(|&position| wants_each || position == last).collect();

        let after: BTreeSet<&str> = wanted.iter().map(|&position| passes[position].name.as_str()).collect();
        let mut flags =
            vec![format!("-print-before={}", passes[first].name), format!("-print-regmask-num-regs={MASK_REGISTERS}")];
        flags.extend(after.iter().map(|name| format!("-print-after={name}")));
        // Releases 14 and 15 crash if they are to write nothing.
        let printed = self.run_to_end(unit, &strategy.with(flags), Output::Text)?.stderr;

        // A pass that runs several times is printed each time.
        let mut dumps: FxHashMap<(bool, &str), Vec<Vec<dump::Dump>>> = FxHashMap::default();
        for dump in dump::all_in(&printed) {
            let runs = dumps.entry((dump.is_after, dump.pass)).or_default();
            let run =
                runs.iter().take_while(|run| run.last().is_some_and(|last| last.function == dump.function)).count();
            runs.resize_with(runs.len().max(run + 1), Vec::new);
            runs[run].push(dump);
        }

        let files = self.register_files(strategy);
        let lowering = position(PassRole::FrameLowering);
        let stage = |position: usize, is_after: bool| {
            let name = passes[position].name.as_str();
            let run = passes[..position].iter().filter(|earlier| earlier.name == name).count();
            let dumps = dumps.get(&(is_after, name)).and_then(|runs| runs.get(run)).map_or(&[][..], Vec::as_slice);
            let (module, unread) = read(dumps, &unit.module);
            let is_lowered = lowering.is_none_or(|lowering| is_after && position >= lowering);
            Stage { pass: display_name(&passes[..=position], files), is_lowered, module, unread }
        };
        let all =
            [stage(first, false)].into_iter().chain(wanted.iter().map(|&position| stage(position, true))).collect();

        let processor = strategy.target.processor;
        let conventions = self.conventions(processor);
        let duties = unit.module.functions.iter().map(|input| {
            let saved = still_saved(input, conventions.duty_of(input, processor), strategy);
            (input.name.clone(), Facts::new(input, Frame::Unknown, saved).callee_saved)
        });
        let passes = (first..=last).map(|position| display_name(&passes[..=position], files)).collect();
        // Where every function realigns the stack to what it needs, llc does not keep it aligned for callees.
        let is_realigned = strategy.flags.iter().any(|flag| flag.trim_start_matches('-') == "stackrealign");
        let stack_alignment = if is_realigned { 4 } else { STACK_ALIGNMENT };
        Ok(Stages {
            all,
            passes,
            stack_alignment,
            scratch: scratch_mode(unit, strategy),
            masks: conventions.masks,
            duties: duties.collect(),
        })
    }
}

/// The functions of `dumps`, with what only their `input` says of them, and those that cannot be read.
fn read(dumps: &[dump::Dump], input: &Module) -> (Module, Vec<(String, String)>) {
    let inputs: FxHashMap<&str, _> =
        input.functions.iter().map(|function| (function.name.as_str(), function)).collect();
    let mut module = Module::default();
    module.aliases = input.aliases.clone();
    let mut unread = Vec::new();
    for dump in dumps {
        let Some(input) = inputs.get(dump.function) else { continue };
        match dump.parse() {
            Ok(mut function) => {
                function.name = input.name.clone();
                function.signature = input.signature.clone();
                function.info = input.info.clone();
                module.functions.push(function);
            }
            Err(why) => unread.push((input.name.clone(), why)),
        }
    }
    (module, unread)
}
