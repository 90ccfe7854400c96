//! Finds vector code above the instruction that gives a join block its lanes back.
//!
//! A branch on an empty EXEC goes to such a block. What comes before the restore runs for the lanes of one arm, or for none.

use crate::body::Body;
use crate::decode::{Action, Condition, Decoded, logic};
use crate::graph::Block;
use crate::rule::{Certainty, Flaw, Position, Rule};
use lanefuzz_isa::Reg;

pub(crate) fn check(body: &Body) -> Vec<Flaw> {
    let blocks = &body.graph.blocks;
    let mut joins = Vec::new();
    for block in blocks.iter().filter(|block| block.is_reached && turns_lanes_off(body, block)) {
        match body.at(block.end - 1).action {
            Action::Branch(Condition::NoLaneOn) => joins.extend(block.taken),
            Action::Branch(Condition::SomeLaneOn) => joins.extend(block.next),
            _ => {}
        }
    }
    joins.sort_unstable();
    joins.dedup();
    joins.into_iter().filter_map(|join| check_from(body, blocks[join].start)).collect()
}

/// LLVM also turns a uniform branch that is never taken into one on an empty EXEC. That goes to no join.
fn turns_lanes_off(body: &Body, block: &Block) -> bool {
    let last_write =
        (block.start..block.end).map(|position| body.at(position)).rfind(|decoded| decoded.writes(Reg::EXEC));
    last_write.is_some_and(|decoded| decoded.action != Action::Logic(logic::OR))
}

fn check_from(body: &Body, start: Position) -> Option<Flaw> {
    let mut first = None;
    let mut is_whole_wave = false;
    for position in start..body.code.len() as Position {
        let decoded = body.at(position);
        if matches!(decoded.action, Action::Branch(_) | Action::Call | Action::Jump | Action::End) {
            return None;
        }
        if !decoded.writes(Reg::EXEC) {
            if decoded.is_masked && !is_whole_wave {
                first.get_or_insert(position);
            }
        } else if is_restore(decoded) && !is_whole_wave {
            let message = "this runs before the block has its lanes back".to_owned();
            return Some(Flaw::new(Rule::AboveRestore, Certainty::Suspect, first?, message));
        } else if decoded.inst.src[0].constant().is_some() {
            // Spill code sets EXEC for itself, and then moves it back.
            is_whole_wave = true;
        } else if is_whole_wave && decoded.action == Action::Move {
            is_whole_wave = false;
        } else {
            return None;
        }
    }
    None
}

fn is_restore(decoded: &Decoded) -> bool {
    let has_constant = decoded.inst.src.iter().any(|src| src.constant().is_some());
    let adds_lanes = matches!(
        decoded.action,
        Action::Logic(logic::OR) | Action::SaveExec { table: logic::OR | logic::AND_NOT, gives_old: true }
    );
    adds_lanes && !has_constant
}
