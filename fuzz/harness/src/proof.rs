//! Proves the functions of one compilation, and names the pass at which a proof fails.

use crate::compiler::{Compilation, Refusal, Stage, Stages};
use crate::program::calls;
use crate::verdict::Proof;
use lanefuzz_isa::abi::Convention;
use lanefuzz_isa::{RegSet, Target};
use lanefuzz_mir::Function;
use lanefuzz_mir::ir::Linkage;
use lanefuzz_prover::{self as prover, Fact, Outcome, Setting, Span};
use rustc_hash::FxHashMap;

/// The stages of one compilation, ready for proofs.
pub(crate) struct Prover {
    stages: Stages,
    target: Target,
}

impl Prover {
    pub(crate) fn new(compilation: Compilation, wants_each_stage: bool) -> Result<Prover, Refusal> {
        let Compilation { compiler, unit, strategy } = compilation;
        let mut stages = compiler.stages(unit, strategy, wants_each_stage)?;

        // A function whose callers are all known owes them what they count on, whatever its convention says.
        let last = &stages.all.last().expect("there are at least two").module;
        let promises = prover::promises(last, &stages.masks);
        let used = unit.used_functions();
        let mut duties: FxHashMap<String, RegSet> = FxHashMap::default();
        for function in unit.module.functions.iter().filter(|function| function.signature.linkage == Linkage::Internal)
        {
            let name = function.name.as_str();
            let usual = if used.contains(name) { stages.masks.under(Convention::C) } else { RegSet::EMPTY };
            duties.insert(function.name.clone(), promises.get(name).copied().unwrap_or(usual));
        }
        stages.duties.extend(duties);
        Ok(Prover { stages, target: strategy.target })
    }

    pub(crate) fn stages(&self) -> &[Stage] {
        &self.stages.all
    }

    /// Whether a proof answers for all of these passes.
    pub(crate) fn spans(&self, passes: &[String]) -> bool {
        !passes.is_empty() && passes.iter().all(|pass| self.stages.passes.contains(pass))
    }

    /// The source of the function's proof, its last target, and what the prover needs beside them.
    #[cfg(test)]
    pub(crate) fn problem(&self, name: &str) -> Result<(&Function, &Function, Setting), String> {
        self.problem_up_to(self.stages.all.len() - 1, name)
    }

    fn problem_up_to(&self, stage: usize, name: &str) -> Result<(&Function, &Function, Setting), String> {
        let [first, last] = [&self.stages.all[0], &self.stages.all[stage]];
        let mut setting = Setting::new(self.target, self.stages.scratch, self.stages.masks);
        setting.duty = self.stages.duties.get(name).copied().unwrap_or(RegSet::EMPTY);
        setting.stack_alignment = self.stages.stack_alignment;
        setting.span = match (first.is_lowered, last.is_lowered) {
            (true, _) => Span::AfterFrame,
            (false, true) => Span::AcrossFrame,
            (false, false) => Span::BeforeFrame,
        };
        Ok((function_in(first, name)?, function_in(last, name)?, setting))
    }

    fn outcome_up_to(&self, stage: usize, name: &str) -> Outcome {
        match self.problem_up_to(stage, name) {
            Ok((source, target, setting)) => prover::prove(source, target, &setting),
            Err(why) => Outcome::NotUnderstood(why),
        }
    }

    /// The weakest proof of the function and of those that it may call.
    pub(crate) fn prove_with_callees(&self, name: &str) -> Option<Proof> {
        let module = &self.stages.all[0].module;
        let called = calls::called(module, name);
        let names = module.functions.iter().map(|function| function.name.as_str());
        let callees = names.filter(|&callee| callee != name && called.contains(callee));
        weakest([name].into_iter().chain(callees).map(|name| self.prove(name)))
    }

    /// A lead is put down to the first pass after the last stage that is proved. Its predecessors may have MIR that
    /// only looks wrong, such as a copy that a later pass makes whole-wave.
    pub(crate) fn prove(&self, name: &str) -> Proof {
        let all = &self.stages.all;
        let mut stage = all.len() - 1;
        let mut lead = match self.outcome_up_to(stage, name) {
            Outcome::Proved => {
                return Proof::Proved { first_pass: all[0].pass.clone(), last_pass: all[stage].pass.clone() };
            }
            Outcome::NotUnderstood(why) => return Proof::NotProved(why),
            Outcome::Lead(lead) => lead,
        };
        for earlier in (1..all.len() - 1).rev() {
            match self.outcome_up_to(earlier, name) {
                Outcome::Proved => break,
                Outcome::Lead(earlier_lead) => (stage, lead) = (earlier, earlier_lead),
                Outcome::NotUnderstood(_) => {}
            }
        }
        Proof::Lead {
            pass: all[stage].pass.clone(),
            fact: name_of(lead.fact).to_owned(),
            description: lead.to_string(),
        }
    }
}

/// That of a program is the worst of its functions'. A lead is worse than a lack of understanding.
pub(crate) fn weakest(proofs: impl IntoIterator<Item = Proof>) -> Option<Proof> {
    proofs.into_iter().min_by_key(|proof| match proof {
        Proof::Lead { .. } => 0,
        Proof::NotProved(_) => 1,
        Proof::Proved { .. } => 2,
    })
}

fn name_of(fact: Fact) -> &'static str {
    match fact {
        Fact::Address => "address",
        Fact::Scc => "scc",
        Fact::ActiveLane => "active-lane",
        Fact::Effect => "effect",
        Fact::Encoding => "encoding",
        Fact::FrameReserved => "frame-reserved",
        Fact::ObjectAligned => "object-aligned",
        Fact::ObjectsApart => "objects-apart",
        Fact::StackPointer => "stack-pointer",
        Fact::CalleeSaved => "callee-saved",
        Fact::InactiveLanes => "inactive-lanes",
        _ => "value",
    }
}

fn function_in<'a>(stage: &'a Stage, name: &str) -> Result<&'a Function, String> {
    stage.module.function(name).ok_or_else(|| match stage.unread.iter().find(|(unread, _)| unread == name) {
        Some((_, why)) => format!("its MIR at {} cannot be read: {why}", stage.pass),
        None => format!("the compiler shows no MIR of it at {}", stage.pass),
    })
}

/// `lead` with its guilty pass, which takes another compilation.
pub(crate) fn located(compilation: Compilation, function: &str, lead: Proof) -> Proof {
    let has_others = compilation.unit.module.functions.len() > 1;
    let alone = if has_others { compilation.unit.only(&[function]).ok() } else { None };
    let locate = |unit| Some(Prover::new(Compilation { unit, ..compilation }, true).ok()?.prove(function));
    // By itself it is compiled faster, but perhaps otherwise.
    let mut proofs = alone.iter().chain([compilation.unit]).filter_map(locate);
    proofs.find(|proof| matches!(proof, Proof::Lead { .. })).unwrap_or(lead)
}
