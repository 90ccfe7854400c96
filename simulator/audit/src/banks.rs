//! The banks of VGPRs on gfx1250, which decide what registers an instruction names.
//!
//! Each instruction is taken to run under the banks that the one above it leaves. That is right if every branch keeps to
//! it, as compilers' do, and the rule here checks that they do.

use crate::body::Body;
use crate::decode::{Action, Decoded};
use crate::rule::{Certainty, Flaw, Position, Rule};
use lanefuzz_isa::{Target, VgprBanks};
use std::sync::Arc;

/// Gives each instruction its whole register numbers, and returns the banks before each one and after the last.
pub(crate) fn apply(code: &mut [Arc<Decoded>], target: Target) -> Vec<Option<VgprBanks>> {
    let mut all = vec![Some(VgprBanks::FIRST)];
    for decoded in code {
        let banks = all[all.len() - 1].unwrap_or(VgprBanks::FIRST);
        if banks != VgprBanks::FIRST {
            *decoded = Arc::new(Decoded::new(decoded.inst.in_banks(banks), decoded.size, target));
        }
        // No control falls through these, and a callee returns with the first banks.
        let is_left = matches!(decoded.action, Action::Call | Action::Jump | Action::End);
        all.push(if is_left { Some(VgprBanks::FIRST) } else { banks.after(&decoded.inst) });
    }
    all
}

/// The branches that bring other banks than their targets are taken to have.
fn stray_branches(body: &Body) -> impl Iterator<Item = Position> {
    let blocks = &body.graph.blocks;
    blocks.iter().filter(|block| block.is_reached).filter_map(|block| {
        let (branch, target) = (block.end.checked_sub(1)?, blocks[block.taken?].start);
        (body.banks.get(branch as usize)? != body.banks.get(target as usize)?).then_some(branch)
    })
}

pub(crate) fn gap(body: &Body) -> Option<(Position, String)> {
    let unknown = body.banks.iter().position(Option::is_none).map(|after| after as Position - 1);
    let unknown = unknown.map(|position| (position, "the banks of VGPRs come from a register".to_owned()));
    unknown.or_else(|| Some((stray_branches(body).next()?, "the banks of VGPRs depend on the path".to_owned())))
}

pub(crate) fn check(body: &Body) -> Vec<Flaw> {
    if body.banks.is_empty() {
        return Vec::new();
    }
    let mut flaws = Vec::new();
    for position in body.reached() {
        let is_transfer = matches!(body.at(position).action, Action::Call | Action::Jump);
        let stays_inside = body.long_branches.contains_key(&position);
        if let Some(banks) = body.banks[position as usize]
            && banks != VgprBanks::FIRST
            && is_transfer
            && !stays_inside
        {
            let message = format!("the banks of VGPRs are {banks:?}, where another function expects the first");
            flaws.push(Flaw::new(Rule::VgprBanks, Certainty::Finding, position, message).about("call"));
        }
    }
    for branch in stray_branches(body) {
        let message = "this brings other banks of VGPRs than the code above its target leaves".to_owned();
        flaws.push(Flaw::new(Rule::VgprBanks, Certainty::Suspect, branch, message).about("branch"));
    }
    flaws
}
