//! What the search needs to know of a function's control flow: an order, and which cells can still matter.

use crate::cell::{Cell, Part};
use crate::code::{Action, Code, End, Meaning, logic};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) struct Flow {
    /// Each block's position in reverse postorder.
    pub(crate) rank: Vec<u32>,
    /// For each block, the least rank that can be reached from its end.
    floor: Vec<u32>,
    /// For each virtual cell, the greatest rank of a block that reads it as it comes in. A write does not end a vector's
    /// life, since lanes that are off keep their values, so this is coarser than liveness.
    last_read: FxHashMap<Cell, u32>,
    /// For each block, the masks that are live at its end and may turn lanes on.
    pub(crate) masks: Vec<Vec<Cell>>,
}

impl Flow {
    pub(crate) fn new(code: &Code) -> Flow {
        let order = reverse_postorder(code);
        let mut rank = vec![u32::MAX; code.blocks.len()];
        order.iter().zip(0..).for_each(|(&block, position)| rank[block] = position);

        let mut floor = vec![u32::MAX; code.blocks.len()];
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &block in order.iter().rev() {
                let least = code.blocks[block].end.successors().iter().map(|&next| rank[next].min(floor[next])).min();
                let least = least.unwrap_or(u32::MAX);
                has_changed |= std::mem::replace(&mut floor[block], least) != least;
            }
        }

        let uses: Vec<Uses> = (0..code.blocks.len()).map(|block| Uses::of(code, block)).collect();
        let mut last_read = FxHashMap::default();
        for &block in &order {
            last_read
                .extend(uses[block].incoming.iter().filter(|cell| cell.is_virtual()).map(|&cell| (cell, rank[block])));
        }
        Flow { rank, floor, last_read, masks: live_masks(code, &uses) }
    }

    /// Whether `cell` may be read after the end of `block`.
    pub(crate) fn may_matter(&self, cell: Cell, block: usize) -> bool {
        !cell.is_virtual() || self.last_read.get(&cell.with(Part::Whole)).is_some_and(|&rank| rank >= self.floor[block])
    }
}

/// The cells that a block reads as they come in, and the scalars that it writes.
struct Uses {
    incoming: FxHashSet<Cell>,
    written: FxHashSet<Cell>,
}

impl Uses {
    fn of(code: &Code, block: usize) -> Uses {
        let mut uses = Uses { incoming: FxHashSet::default(), written: FxHashSet::default() };
        // These have been written under the present EXEC.
        let mut vectors = FxHashSet::default();
        for step in &code.blocks[block].steps {
            let (read, written) = step.action.cells();
            // The other lanes of a vector are not known to have been written with the one that is followed.
            let reads_inactive = !matches!(
                &step.action,
                Action::Compute(_) | Action::Access(_) | Action::Move { is_whole_wave: false, .. }
            );
            for cell in read.into_iter().map(|cell| cell.with(Part::Whole)) {
                if !uses.written.contains(&cell) && (reads_inactive && code.has_lanes || !vectors.contains(&cell)) {
                    uses.incoming.insert(cell);
                }
            }
            for cell in written.into_iter().filter(|cell| cell.part == Part::Whole) {
                if cell.is_exec() {
                    vectors.clear();
                }
                if cell.is_vector() {
                    vectors.insert(cell)
                } else {
                    uses.written.insert(cell)
                };
            }
        }
        uses
    }
}

fn reverse_postorder(code: &Code) -> Vec<usize> {
    let mut is_seen = vec![false; code.blocks.len()];
    let mut order = Vec::new();
    let mut path = vec![0];
    is_seen[0] = true;
    while let Some(&block) = path.last() {
        // Later blocks go first, so that the order follows the layout where it can.
        let unseen = code.blocks[block].end.successors().iter().copied().filter(|&next| !is_seen[next]);
        match unseen.max_by_key(|&next| code.blocks[next].site.block) {
            Some(next) => {
                is_seen[next] = true;
                path.push(next);
            }
            None => order.extend(path.pop()),
        }
    }
    order.reverse();
    order
}

/// The scalars whose bits can come into EXEC. One that is only a condition cannot turn a lane on, and is left out.
fn restoring_masks(code: &Code) -> FxHashSet<Cell> {
    let mut sources: FxHashMap<Cell, Vec<Cell>> = FxHashMap::default();
    let mut pending = Vec::new();
    for step in code.steps() {
        let (inputs, outputs) = match &step.action {
            Action::Move { from, to, .. } => (&from[..], &to[..]),
            Action::Compute(computation) if matches!(computation.meaning, Meaning::Logic(logic::OR | logic::XOR)) => {
                (&computation.inputs[..], &computation.outputs[..computation.outputs.len() - 1])
            }
            Action::Compute(computation) if computation.meaning == Meaning::Logic(logic::AND_NOT) => {
                let words = computation.outputs.len() - 1;
                (&computation.inputs[..words], &computation.outputs[..words])
            }
            _ => continue,
        };
        for (input, &output) in inputs.iter().zip(outputs.iter().cycle()).filter(|(_, output)| !output.is_vector()) {
            sources.entry(output).or_default().extend(input.cell());
            pending.extend(Some(output).filter(|output| output.is_exec()));
        }
    }

    let mut masks = FxHashSet::default();
    while let Some(mask) = pending.pop() {
        if masks.insert(mask) {
            pending.extend(sources.get(&mask).into_iter().flatten());
        }
    }
    masks
}

fn live_masks(code: &Code, uses: &[Uses]) -> Vec<Vec<Cell>> {
    let mut predecessors = vec![Vec::new(); code.blocks.len()];
    for (number, block) in code.blocks.iter().enumerate() {
        block.end.successors().iter().for_each(|&next| predecessors[next].push(number));
    }
    let masks = restoring_masks(code);
    let read = uses.iter().enumerate().flat_map(|(block, uses)| uses.incoming.iter().map(move |&cell| (block, cell)));
    let mut pending: Vec<(usize, Cell)> = read.filter(|(_, cell)| masks.contains(cell) && !cell.is_exec()).collect();

    let mut live = vec![Vec::new(); code.blocks.len()];
    while let Some((block, mask)) = pending.pop() {
        for &earlier in &predecessors[block] {
            if !live[earlier].contains(&mask) {
                live[earlier].push(mask);
                if !uses[earlier].written.contains(&mask) {
                    pending.push((earlier, mask));
                }
            }
        }
    }
    live.iter_mut().for_each(|masks| masks.sort_unstable());
    live
}

/// The blocks that end in a jump, and lead back to themselves by nothing but jumps.
pub(crate) fn endless_loops(code: &Code) -> FxHashSet<usize> {
    let mut heads = FxHashSet::default();
    let mut visitor = vec![usize::MAX; code.blocks.len()];
    for start in 0..code.blocks.len() {
        let mut block = start;
        while visitor[block] == usize::MAX {
            visitor[block] = start;
            let End::Jump(next) = code.blocks[block].end else { break };
            if visitor[next] == start {
                heads.insert(block);
            }
            block = next;
        }
    }
    heads
}
