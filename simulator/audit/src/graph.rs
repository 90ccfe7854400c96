//! The blocks of a function, and the paths through them.

use crate::body::Body;
use crate::decode::{Action, Condition};
use crate::rule::Position;
use std::collections::VecDeque;

pub(crate) struct Block {
    pub(crate) start: Position,
    pub(crate) end: Position,
    /// Where its last instruction jumps to, and where control goes on if it does not.
    pub(crate) taken: Option<usize>,
    pub(crate) next: Option<usize>,
    pub(crate) is_reached: bool,
}

/// A call ends its block, so that the callee can come between that and the next.
#[derive(Default)]
pub(crate) struct Graph {
    /// In the order of the code. The last is empty: code that cannot return may run into the end of its function.
    pub(crate) blocks: Vec<Block>,
    pub(crate) entry: usize,
    /// A branch that can be reached, and goes to no instruction of the function.
    pub(crate) wild_branch: Option<Position>,
}

impl Block {
    pub(crate) fn successors(&self) -> impl Iterator<Item = usize> + use<> {
        self.next.into_iter().chain(self.taken)
    }
}

impl Graph {
    pub(crate) fn new(body: &Body) -> Graph {
        let count = body.code.len() as Position;
        let destination = |position: Position| match body.at(position).action {
            Action::Branch(_) => Some(body.label(position)),
            Action::Jump => body.long_branches.get(&position).copied(),
            _ => None,
        };
        let entry = body.kernel.and_then(|kernel| body.position_of(kernel.entry())).unwrap_or(0);
        let mut starts = vec![0, entry, count];
        for position in 0..count {
            if matches!(body.at(position).action, Action::Branch(_) | Action::Call | Action::Jump | Action::End) {
                starts.push(position + 1);
                starts.extend(destination(position).and_then(|address| body.position_of(address)));
            }
        }
        starts.sort_unstable();
        starts.dedup();

        let block_at = |position: Position| starts.partition_point(|&start| start < position);
        let mut graph = Graph { entry: block_at(entry), ..Graph::default() };
        for (number, pair) in starts.windows(2).enumerate() {
            let last = pair[1] - 1;
            let stops = matches!(body.at(last).action, Action::Branch(Condition::Always) | Action::Jump | Action::End);
            let taken = destination(last).and_then(|address| body.position_of(address)).map(block_at);
            let next = (!stops).then_some(number + 1);
            graph.blocks.push(Block { start: pair[0], end: pair[1], taken, next, is_reached: false });
        }
        graph.blocks.push(Block { start: count, end: count, taken: None, next: None, is_reached: false });

        let reached = graph.predecessors_from(graph.entry, None);
        for (block, predecessor) in graph.blocks.iter_mut().zip(reached) {
            block.is_reached = predecessor.is_some();
            if block.is_reached
                && block.start < block.end
                && block.taken.is_none()
                && destination(block.end - 1).is_some()
            {
                graph.wild_branch.get_or_insert(block.end - 1);
            }
        }
        graph
    }

    pub(crate) fn block_of(&self, position: Position) -> usize {
        self.blocks.partition_point(|block| block.start <= position) - 1
    }

    /// For each block that `start` leads to without entering `avoided`, the one before it on a shortest way.
    fn predecessors_from(&self, start: usize, avoided: Option<usize>) -> Vec<Option<usize>> {
        let mut predecessors = vec![None; self.blocks.len()];
        predecessors[start] = Some(start);
        let mut pending = VecDeque::from([start]);
        while let Some(block) = pending.pop_front() {
            for next in self.blocks[block].successors() {
                if predecessors[next].is_none() && Some(next) != avoided {
                    predecessors[next] = Some(block);
                    pending.push_back(next);
                }
            }
        }
        predecessors
    }

    /// The blocks after `from` on a shortest way to `to`.
    pub(crate) fn path(&self, from: usize, to: usize) -> Vec<usize> {
        let predecessors = self.predecessors_from(from, None);
        let backward = std::iter::successors(Some(to), |&block| predecessors[block]);
        let mut path: Vec<usize> = backward.take_while(|&block| block != from).collect();
        path.reverse();
        path
    }

    /// Whether every way from the entry to an end goes through the block.
    pub(crate) fn is_unavoidable(&self, block: usize) -> bool {
        let others = self.predecessors_from(self.entry, Some(block));
        let is_end = |other: usize| others[other].is_some() && self.blocks[other].successors().next().is_none();
        block == self.entry || !(0..self.blocks.len()).any(is_end)
    }

    /// For each block, whether it lies between the two ends of a backward branch. Compilers keep a loop together, so
    /// that is nearly whether it is in one.
    pub(crate) fn loops(&self) -> Vec<bool> {
        let mut is_in_loop = vec![false; self.blocks.len()];
        for (number, block) in self.blocks.iter().enumerate().filter(|(_, block)| block.is_reached) {
            let Some(head) = block.taken.filter(|&head| head <= number) else { continue };
            // Layout also moves a block that seldom runs to the end, from where it branches back.
            if !is_in_loop[head..=number].iter().all(|&known| known)
                && self.predecessors_from(head, None)[number].is_some()
            {
                is_in_loop[head..=number].fill(true);
            }
        }
        is_in_loop
    }
}
