//! Proves the functions of a file under one strategy, and follows each lead with runs.

use super::{Depth, Question};
use crate::compiler::{Compilation, Refusal};
use crate::error::Result;
use crate::oracle::{Inputs, Runner};
use crate::proof::{self, Prover};
use crate::verdict::{Proof, Reason, Run, Verdict};

/// The proof of each function, or why the compiler gave no MIR for it. One that it fails on does not stop the others.
pub(super) fn proofs(compilation: Compilation, functions: &[&str]) -> Result<Vec<Result<Proof, Reason>>> {
    let refusal = match Prover::new(compilation, false) {
        Ok(prover) => return Ok(functions.iter().map(|function| Ok(prover.prove(function))).collect()),
        Err(Refusal { outcome: Err(error), function: None })
            if functions.len() == compilation.unit.module.functions.len() =>
        {
            return Err(error);
        }
        Err(refusal) => refusal,
    };

    let named = functions.iter().position(|&function| Some(function) == refusal.function.as_deref());
    let reason = refusal.into_reason();
    let of_some = |some: &[&str]| match compilation.unit.only(some) {
        _ if some.is_empty() => Vec::new(),
        Ok(unit)
            if unit.module.functions.len() < compilation.unit.module.functions.len()
                || some.len() < functions.len() =>
        {
            let failed = |error: crate::Error| vec![Err(Reason::Unsupported(error.to_string())); some.len()];
            proofs(Compilation { unit: &unit, ..compilation }, some).unwrap_or_else(failed)
        }
        _ => vec![Err(reason.clone()); some.len()],
    };
    Ok(match named {
        Some(position) => {
            let mut others = of_some(&[&functions[..position], &functions[position + 1..]].concat());
            others.insert(position, Err(reason));
            others
        }
        None => functions.chunks(functions.len().div_ceil(2)).flat_map(of_some).collect(),
    })
}

/// The verdict that a proof gives. A lead gets a long search for an input that shows it.
pub(super) fn verdict_of(
    compilation: Compilation,
    question: Question,
    proof: Result<Proof, Reason>,
    runner: &mut Runner,
) -> Result<Run> {
    let run = |verdict, proof| Run { proof, ..Run::new(compilation.strategy, verdict) };
    let lead = match proof {
        Err(reason) => return Ok(run(Verdict::Inconclusive(reason), None)),
        Ok(proof @ Proof::Proved { .. }) => return Ok(run(Verdict::Clean { compared: 0, dropped: 0 }, Some(proof))),
        Ok(proof @ Proof::NotProved(_)) => {
            return Ok(run(Verdict::Inconclusive(Reason::NotProved(proof.to_string())), Some(proof)));
        }
        Ok(lead @ Proof::Lead { .. }) => lead,
    };

    let inputs = Inputs { follows_lead: true, ..question.inputs.clone() };
    let searched = compilation.run_alone(Question { inputs: &inputs, depth: Depth::Verdict, ..question }, runner)?;
    if searched.failure().is_some_and(|failure| failure.kind.is_wrong_code()) {
        return Ok(Run { proof: Some(lead), ..searched });
    }
    let lead = proof::located(compilation, question.function, lead);
    Ok(run(Verdict::Inconclusive(Reason::Lead(lead.to_string())), Some(lead)))
}
