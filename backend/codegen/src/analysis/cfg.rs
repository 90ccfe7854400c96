//! The control-flow graph, with its dominators and loops.
//!
//! Dominators follow Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". Loops are natural loops, so
//! an irreducible cycle is not one.

use lanefuzz_mir::{BlockId, Function};
use smallvec::SmallVec;
use std::ops::{Index, IndexMut};

/// A value for each block.
#[derive(Clone)]
pub(crate) struct PerBlock<T>(Vec<T>);

impl<T: Clone> PerBlock<T> {
    pub(crate) fn new(function: &Function, value: T) -> PerBlock<T> {
        PerBlock(vec![value; function.blocks.len()])
    }
}

impl<T> Index<BlockId> for PerBlock<T> {
    type Output = T;

    fn index(&self, block: BlockId) -> &T {
        &self.0[block.0 as usize]
    }
}

impl<T> IndexMut<BlockId> for PerBlock<T> {
    fn index_mut(&mut self, block: BlockId) -> &mut T {
        &mut self.0[block.0 as usize]
    }
}

pub(crate) struct Cfg {
    pub(crate) predecessors: PerBlock<SmallVec<[BlockId; 4]>>,
    /// The reachable blocks in reverse postorder.
    pub(crate) order: Vec<BlockId>,
    /// Each block's position in `order`, or `u32::MAX`.
    pub(crate) rank: PerBlock<u32>,
}

impl Cfg {
    pub(crate) fn new(function: &Function) -> Cfg {
        let mut predecessors = PerBlock::new(function, SmallVec::new());
        for &block in &function.layout {
            function[block].successors.iter().for_each(|&successor| predecessors[successor].push(block));
        }
        let order = reverse_postorder(function);
        let mut rank = PerBlock::new(function, u32::MAX);
        order.iter().zip(0..).for_each(|(&block, position)| rank[block] = position);
        Cfg { predecessors, order, rank }
    }

    pub(crate) fn is_reachable(&self, block: BlockId) -> bool {
        self.rank[block] != u32::MAX
    }

    /// Solves a forward problem. `visit` takes a block's state on entry to its state on exit; `merge` adds such a
    /// state to a successor's and says whether that changed. Gives the state on entry to each reachable block.
    pub(crate) fn solve_forward<State>(
        &self,
        function: &Function,
        entry: State,
        mut visit: impl FnMut(BlockId, &State) -> State,
        mut merge: impl FnMut(&mut State, &State) -> bool,
    ) -> PerBlock<Option<State>>
    where
        State: Clone,
    {
        let mut states = PerBlock::new(function, None);
        states[self.order[0]] = Some(entry);
        let mut pending = Worklist::starting_at_entry(self);
        while let Some(block) = pending.pop() {
            let exit = visit(block, states[block].as_ref().expect("a pending block has a state"));
            for &successor in &function[block].successors {
                let is_new = states[successor].is_none();
                let state = states[successor].get_or_insert_with(|| exit.clone());
                if is_new || merge(state, &exit) {
                    pending.push(successor);
                }
            }
        }
        states
    }
}

/// Blocks to visit, the earliest in reverse postorder first.
pub(crate) struct Worklist<'a> {
    cfg: &'a Cfg,
    is_pending: Vec<bool>,
    /// No block before this rank is pending.
    next: usize,
}

impl<'a> Worklist<'a> {
    pub(crate) fn starting_at_entry(cfg: &'a Cfg) -> Worklist<'a> {
        let mut worklist = Worklist { cfg, is_pending: vec![false; cfg.order.len()], next: 0 };
        worklist.push(cfg.order[0]);
        worklist
    }

    pub(crate) fn push(&mut self, block: BlockId) {
        let rank = self.cfg.rank[block] as usize;
        self.is_pending[rank] = true;
        self.next = self.next.min(rank);
    }

    pub(crate) fn pop(&mut self) -> Option<BlockId> {
        self.next += self.is_pending[self.next..].iter().position(|&pending| pending)?;
        self.is_pending[self.next] = false;
        Some(self.cfg.order[self.next])
    }
}

/// Visits later blocks of the layout first, so that the order follows the layout where it can.
fn reverse_postorder(function: &Function) -> Vec<BlockId> {
    let mut position = PerBlock::new(function, 0);
    function.layout.iter().zip(0u32..).for_each(|(&block, index)| position[block] = index);
    let mut seen = PerBlock::new(function, false);
    let mut order = Vec::with_capacity(function.layout.len());
    let mut path = vec![function.layout[0]];
    seen[function.layout[0]] = true;
    while let Some(&block) = path.last() {
        let unseen = function[block].successors.iter().copied().filter(|&successor| !seen[successor]);
        match unseen.max_by_key(|&successor| position[successor]) {
            Some(successor) => {
                seen[successor] = true;
                path.push(successor);
            }
            None => order.extend(path.pop()),
        }
    }
    order.reverse();
    order
}

pub(crate) struct Dominators<'a> {
    cfg: &'a Cfg,
    /// The immediate dominator. The entry is its own.
    parents: PerBlock<Option<BlockId>>,
}

impl<'a> Dominators<'a> {
    pub(crate) fn new(function: &Function, cfg: &'a Cfg) -> Dominators<'a> {
        let mut dominators = Dominators { cfg, parents: PerBlock::new(function, None) };
        dominators.parents[cfg.order[0]] = Some(cfg.order[0]);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &cfg.order[1..] {
                let known =
                    cfg.predecessors[block].iter().copied().filter(|&other| dominators.parents[other].is_some());
                let parent = known.reduce(|left, right| dominators.common(left, right));
                changed |= std::mem::replace(&mut dominators.parents[block], parent) != parent;
            }
        }
        dominators
    }

    pub(crate) fn parent(&self, block: BlockId) -> BlockId {
        self.parents[block].expect("the block is reachable")
    }

    /// The nearest block that dominates both.
    pub(crate) fn common(&self, mut left: BlockId, mut right: BlockId) -> BlockId {
        while left != right {
            let later = if self.cfg.rank[left] > self.cfg.rank[right] { &mut left } else { &mut right };
            *later = self.parent(*later);
        }
        left
    }

    pub(crate) fn dominates(&self, dominator: BlockId, mut block: BlockId) -> bool {
        while self.cfg.rank[block] > self.cfg.rank[dominator] {
            block = self.parent(block);
        }
        block == dominator
    }
}

/// The loops, each named by its header.
pub(crate) struct Loops {
    innermost: PerBlock<Option<BlockId>>,
    /// For a header, the loop around its own.
    parents: PerBlock<Option<BlockId>>,
}

impl Loops {
    pub(crate) fn new(function: &Function, cfg: &Cfg) -> Loops {
        let mut loops = Loops { innermost: PerBlock::new(function, None), parents: PerBlock::new(function, None) };
        let mut dominators = None;
        for &header in cfg.order.iter().rev() {
            let is_latch = |&block: &BlockId| {
                cfg.is_reachable(block)
                    && cfg.rank[block] >= cfg.rank[header]
                    && dominators.get_or_insert_with(|| Dominators::new(function, cfg)).dominates(header, block)
            };
            let latches = cfg.predecessors[header].iter().copied().filter(is_latch).collect();
            loops.collect(cfg, header, latches);
        }
        loops
    }

    /// Walks back from the latches. Inner loops are known already, and are stepped over.
    fn collect(&mut self, cfg: &Cfg, header: BlockId, mut pending: Vec<BlockId>) {
        if !pending.is_empty() {
            self.innermost[header] = Some(header);
        }
        while let Some(mut block) = pending.pop() {
            match self.around(block).last() {
                Some(outermost) if outermost == header => continue,
                Some(outermost) => (self.parents[outermost], block) = (Some(header), outermost),
                None => self.innermost[block] = Some(header),
            }
            pending.extend(cfg.predecessors[block].iter().filter(|&&block| cfg.is_reachable(block)));
        }
    }

    /// The loops that hold `block`, from the inside out.
    pub(crate) fn around(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(self.innermost[block], |&header| self.parents[header])
    }

    pub(crate) fn contains(&self, header: BlockId, block: BlockId) -> bool {
        self.around(block).any(|around| around == header)
    }
}
