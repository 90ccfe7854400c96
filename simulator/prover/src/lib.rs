//! Proves that MIR after allocation and frame lowering, the *target*, does what the MIR before them, the *source*, does.
//!
//! Both are run on symbols, side by side from branch to branch, for one arbitrary lane. docs/prover.md says what that
//! proves, what it assumes, and what it cannot see.

mod cell;
mod code;
mod convention;
mod fact;
mod flow;
mod frame;
mod lane;
mod lead;
mod lower;
mod merge;
mod queue;
mod run;
mod search;
mod state;
mod term;

pub use fact::Fact;
pub use lead::{Lead, Visit};

use lanefuzz_isa::abi::{CalleeSaved, STACK_ALIGNMENT};
use lanefuzz_isa::{RegSet, ScratchMode, Target};
use lanefuzz_mir::{Function, Module, Operand};
use std::collections::BTreeMap;

/// Where frame lowering lies, beside the two functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    /// Both have frame indexes, and the convention is not yet the target's to keep.
    BeforeFrame,
    /// Only the target is lowered.
    AcrossFrame,
    /// Both are.
    AfterFrame,
}

/// What MIR does not say about itself.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Setting {
    /// The processor and the wave size.
    pub target: Target,
    /// How scratch is reached.
    pub scratch: ScratchMode,
    /// The registers that the named masks of calls hold.
    pub masks: CalleeSaved,
    /// The registers whose active lanes the function must preserve.
    pub duty: RegSet,
    /// What the stack pointer is aligned to at each call, in bytes for each lane.
    pub stack_alignment: u32,
    /// The passes between the two.
    pub span: Span,
    /// The bytes at the bottom of an entry point's stack that are not its own.
    pub(crate) reserved: u32,
}

impl Setting {
    /// For a function that preserves no register, from before frame lowering to after it.
    pub fn new(target: Target, scratch: ScratchMode, masks: CalleeSaved) -> Setting {
        Setting {
            target,
            scratch,
            masks,
            duty: RegSet::EMPTY,
            stack_alignment: STACK_ALIGNMENT,
            span: Span::AcrossFrame,
            reserved: 0,
        }
    }
}

/// What is known of a target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It does what the source does, on every path, for every input and under every EXEC mask.
    Proved,
    /// It does not on some path, which no input may take.
    Lead(Box<Lead>),
    /// It is not proved, for this reason.
    NotUnderstood(String),
}

/// Decides whether `target` does what `source` does.
pub fn prove(source: &Function, target: &Function, setting: &Setting) -> Outcome {
    let on_compute_queue = Setting { reserved: source.reserved_for_vgprs(), ..*setting };
    let asks_queue = on_compute_queue.reserved > 0 && setting.span == Span::AcrossFrame;
    match [false, true].map(|is_compute| if asks_queue { queue::answered(target, is_compute) } else { None }) {
        [Some(graphics), Some(compute)] => match prove_once(source, &graphics, setting) {
            Outcome::Proved => prove_once(source, &compute, &on_compute_queue),
            outcome => outcome,
        },
        _ => prove_once(source, target, &on_compute_queue),
    }
}

fn prove_once(source: &Function, target: &Function, setting: &Setting) -> Outcome {
    match search::search(source, target, setting, false) {
        Outcome::Lead(_) if let Some(reg) = convention::reserved_by_assembly(source, setting) => {
            Outcome::NotUnderstood(format!("inline assembly writes {reg}, which is reserved"))
        }
        // To say who lost a value takes a record of every write, which a proof has no use for.
        Outcome::Lead(_) => search::search(source, target, setting, true),
        outcome => outcome,
    }
}

/// For each function that `module` calls by name, the registers that some call counts on it to preserve. That is the
/// [`Setting::duty`] of one whose callers are all known, since they may have learnt what it writes.
pub fn promises<'m>(module: &'m Module, masks: &CalleeSaved) -> BTreeMap<&'m str, RegSet> {
    let mut promises = BTreeMap::new();
    for caller in &module.functions {
        for call in caller.instrs().filter(|instr| instr.opcode.is_call()) {
            let name = |operand: &Operand| {
                if let Operand::Global { name, .. } = *operand { Some(&caller[name]) } else { None }
            };
            let Some(callee) = call.operands.iter().find_map(name) else { continue };
            let mut counted_on = lower::mask_of(caller, call, masks);
            call.physical_defs().for_each(|reg| counted_on.remove(reg.whole()));
            let general = counted_on.iter().filter(|reg| reg.is_sgpr() || !reg.is_scalar());
            promises.entry(module.resolved(callee)).or_insert(RegSet::EMPTY).extend(general);
        }
    }
    promises
}
