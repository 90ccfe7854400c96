//! Splits a live range around the regions of blocks where some register is free.
//!
//! EXEC is not to be trusted on an edge, so no code goes on one. Instead all edges that share an end form a *bundle*,
//! and a value is in its register on every edge of a bundle or on none. Each block says what it gains or loses from
//! the bundles at its two ends, and the bundles then settle as a Hopfield network does, as in LLVM's `SpillPlacement`.

use super::assignment::Assignment;
use super::matrix::{Extent, Matrix};
use super::piece::{Base, PieceId, Scope, Span, written_parts};
use super::problem::{AccessId, Problem};
use crate::analysis::intervals::{Parts, each_part, live_at};
use crate::analysis::numbering::{Point, Position};
use crate::analysis::union_find::UnionFind;
use lanefuzz_mir::VReg;
use smallvec::SmallVec;

/// How many different registers one range may get regions in.
const MOST_REGIONS: usize = 3;
/// How many registers are tried for each region, and at how many accesses all are first sampled to choose those.
const CANDIDATES: usize = 6;
const SAMPLES: usize = 8;
/// The bias of a bundle where the value cannot be in the register.
const FORBIDDEN: f32 = f32::NEG_INFINITY;

/// The first and last interference with each register in each block, kept until the register's timeline changes.
struct InterferenceCache {
    units: Vec<Vec<(u32, Option<Extent>)>>,
}

impl InterferenceCache {
    fn get(&mut self, problem: &Problem<'_>, matrix: &Matrix, unit: u32, position: Position) -> Option<Extent> {
        let blocks = &mut self.units[unit as usize];
        blocks.resize(problem.numbering.blocks.len(), (0, None));
        let (version, extent) = &mut blocks[position.0 as usize];
        if std::mem::replace(version, matrix.version(unit)) != *version {
            let block = problem.numbering.block(position);
            *extent = matrix.extent(unit, block.entry(), block.exit());
        }
        *extent
    }
}

/// A block in which the range is live.
struct LiveBlock<'a> {
    position: Position,
    /// Its accesses that no region has taken.
    accesses: &'a [AccessId],
    /// The nodes of the bundles that the range is live in, at the block's start and end.
    entry: Option<usize>,
    exit: Option<usize>,
}

impl LiveBlock<'_> {
    /// How many accesses come before the interference.
    fn head(&self, problem: &Problem<'_>, extent: Option<Extent>) -> usize {
        let is_clear = |&access: &AccessId| {
            let access = problem.access(access);
            extent.is_none_or(
                |extent| if access.writes == 0 { access.index.result() } else { access.index.after() } <= extent.first,
            )
        };
        self.accesses.partition_point(is_clear)
    }

    /// How many accesses do not come after the interference.
    fn before_tail(&self, problem: &Problem<'_>, extent: Option<Extent>) -> usize {
        let end = extent.map_or(Point(0), |extent| extent.last);
        self.accesses.partition_point(|&access| problem.reload_index(problem.access(access).index).before() < end)
    }
}

/// A bundle.
#[derive(Clone, Default)]
struct Node {
    /// What the blocks around it gain if the value is in the register here.
    bias: f32,
    /// The bundles on the far side of blocks that the value only passes through, and what it costs to differ from each.
    links: SmallVec<[(usize, f32); 2]>,
    /// 1 for the register, -1 for the slot, 0 while undecided.
    vote: f32,
    is_taken: bool,
}

pub(super) struct RegionSplitter {
    /// The bundle at the start (`2 * position`) and the end (`2 * position + 1`) of each block.
    bundles: UnionFind,
    cache: InterferenceCache,
    /// For each bundle, the piece for which it was last given a node, and that node.
    node_of: Vec<Option<(PieceId, usize)>>,
    nodes: Vec<Node>,
    unsettled: Vec<usize>,
}

impl RegionSplitter {
    pub(super) fn new(problem: &Problem<'_>) -> RegionSplitter {
        let ends = 2 * problem.numbering.blocks.len();
        let mut bundles = UnionFind::new(ends);
        for (position, block) in (0..).zip(&problem.numbering.blocks) {
            block.predecessors.iter().for_each(|from| bundles.join(2 * from.0 + 1, 2 * position));
        }
        let units = problem.allocatable.in_file(problem.file()).last().map_or(0, |last| last.end());
        let cache = InterferenceCache { units: vec![Vec::new(); units as usize] };
        RegionSplitter { bundles, cache, node_of: vec![None; ends], nodes: Vec::new(), unsettled: Vec::new() }
    }

    /// Gives registers to the best regions of a whole range, and returns the accesses that are left over.
    pub(super) fn split(
        &mut self,
        assignment: &mut Assignment<'_>,
        id: PieceId,
        accesses: &[AccessId],
    ) -> SmallVec<[AccessId; 4]> {
        let (vreg, parts) = (assignment.pieces[id].vreg, assignment.pieces[id].parts);
        let mut blocks = self.live_blocks(assignment, id, accesses);
        for _ in 0..MOST_REGIONS {
            let mut best = (0.0, None);
            for base in promising(assignment, &blocks, vreg, parts) {
                if self.weigh(assignment, &blocks, parts, base) > best.0 {
                    let gain = self.settle();
                    best = if gain > best.0 { (gain, Some(base)) } else { best };
                }
            }
            let (_, Some(base)) = best else { break };
            self.weigh(assignment, &blocks, parts, base);
            self.settle();
            self.take_region(assignment, &mut blocks, vreg, parts, base);
        }
        blocks.iter().flat_map(|block| block.accesses).copied().collect()
    }

    fn live_blocks<'a>(
        &mut self,
        assignment: &Assignment<'_>,
        id: PieceId,
        mut accesses: &'a [AccessId],
    ) -> Vec<LiveBlock<'a>> {
        let (problem, segments) = (assignment.problem, assignment.pieces.segments(id));
        let position = |point: Point| problem.numbering.position(point.index()).0;
        let mut positions: Vec<u32> =
            segments.iter().flat_map(|it| position(it.start)..=position(Point(it.end.0 - 1))).collect();
        positions.dedup();
        self.nodes.clear();
        let describe = |position: u32| {
            let block = problem.numbering.block(Position(position));
            let (own, later) =
                accesses.split_at(accesses.partition_point(|&access| problem.access(access).index < block.end));
            accesses = later;
            let entry = (live_at(segments, block.entry()) != 0).then(|| self.node(id, 2 * position));
            let exit = (live_at(segments, block.end.after()) != 0).then(|| self.node(id, 2 * position + 1));
            LiveBlock { position: Position(position), accesses: own, entry, exit }
        };
        positions.into_iter().map(describe).collect()
    }

    fn node(&mut self, id: PieceId, block_end: u32) -> usize {
        let known = &mut self.node_of[self.bundles.find(block_end) as usize];
        if known.is_none_or(|(owner, _)| owner != id) {
            *known = Some((id, self.nodes.len()));
            self.nodes.push(Node::default());
        }
        known.map_or(0, |(_, node)| node)
    }

    fn interference(
        &mut self,
        assignment: &Assignment<'_>,
        position: Position,
        parts: Parts,
        base: Base,
    ) -> Option<Extent> {
        let extent = |part| self.cache.get(assignment.problem, &assignment.matrix, base.unit(part), position);
        each_part(parts).filter_map(extent).reduce(Extent::union)
    }

    /// Sets the biases and links for the register at `base`. Gives the most that any region could gain.
    fn weigh(&mut self, assignment: &Assignment<'_>, blocks: &[LiveBlock<'_>], parts: Parts, base: Base) -> f32 {
        let problem = assignment.problem;
        for node in &mut self.nodes {
            node.bias = if node.is_taken { FORBIDDEN } else { 0.0 };
            node.links.clear();
        }
        for block in blocks {
            let (window, frequency) =
                (problem.window(block.position), problem.numbering.block(block.position).frequency);
            let extent = self.interference(assignment, block.position, parts, base);
            if let (Some(entry), Some(exit), None, [], true) =
                (block.entry, block.exit, extent, block.accesses, window.is_open)
            {
                self.nodes[entry].links.extend((entry != exit).then_some((exit, frequency)));
                self.nodes[exit].links.extend((entry != exit).then_some((entry, frequency)));
                continue;
            }
            if let Some(entry) = block.entry {
                let is_blocked = !window.is_open || extent.is_some_and(|extent| extent.first < window.first.before());
                let saves_reload = block.head(problem, extent) > 0 && problem.access(block.accesses[0]).reads != 0;
                self.nodes[entry].bias +=
                    if is_blocked { FORBIDDEN } else { frequency * f32::from(u8::from(saves_reload)) };
            }
            if let Some(exit) = block.exit {
                let tail = &block.accesses[block.before_tail(problem, extent)..];
                self.nodes[exit].bias += match tail {
                    _ if !window.is_open || extent.is_some_and(|extent| extent.last > window.last.before()) => {
                        FORBIDDEN
                    }
                    [] => -frequency,
                    _ => frequency * f32::from(u8::from(written_parts(problem, tail) != 0)),
                };
            }
        }
        self.nodes.iter().map(|node| node.bias.max(0.0)).sum()
    }

    /// Lets each bundle follow its bias and its neighbours until none changes. Gives what the region gains.
    fn settle(&mut self) -> f32 {
        self.nodes.iter_mut().for_each(|node| node.vote = if node.bias == FORBIDDEN { -1.0 } else { 0.0 });
        self.unsettled.extend((0..self.nodes.len()).rev());
        // Each change lowers the network's energy, because the links are symmetric and a tie changes nothing.
        while let Some(index) = self.unsettled.pop() {
            let node = &self.nodes[index];
            let pull = node.bias + node.links.iter().map(|&(other, cost)| self.nodes[other].vote * cost).sum::<f32>();
            if pull.abs() >= 0.5 && pull.signum() != node.vote {
                self.unsettled.extend(node.links.iter().map(|&(other, _)| other));
                self.nodes[index].vote = pull.signum();
            }
        }
        let border = |node: &Node| {
            node.links.iter().filter(|link| self.nodes[link.0].vote <= 0.0).map(|link| link.1).sum::<f32>()
        };
        self.nodes.iter().filter(|node| node.vote > 0.0).map(|node| node.bias - border(node)).sum()
    }

    /// Makes a piece of the bundles that voted for the register, with the accesses that they reach.
    fn take_region(
        &mut self,
        assignment: &mut Assignment<'_>,
        blocks: &mut [LiveBlock<'_>],
        vreg: VReg,
        parts: Parts,
        base: Base,
    ) {
        let problem = assignment.problem;
        let mut spans = Vec::new();
        for block in blocks {
            let [enters, exits] =
                [block.entry, block.exit].map(|node| node.is_some_and(|node| self.nodes[node].vote > 0.0));
            let span = |accesses, enters, exits| Span { block: block.position, accesses, enters, exits };
            match self.interference(assignment, block.position, parts, base) {
                None if enters || exits => spans.push(span(std::mem::take(&mut block.accesses), enters, exits)),
                extent => {
                    let head = if enters { block.head(problem, extent) } else { 0 };
                    let tail = if exits { block.before_tail(problem, extent) } else { block.accesses.len() };
                    spans.extend(enters.then(|| span(&block.accesses[..head], true, false)));
                    spans.extend(exits.then(|| span(&block.accesses[tail..], false, true)));
                    block.accesses = &block.accesses[head..tail];
                }
            }
        }
        self.nodes.iter_mut().for_each(|node| node.is_taken |= node.vote > 0.0);
        let region = assignment.pieces.add_spans(problem, vreg, &spans, Scope::Region);
        assignment.assign(region, base);
    }
}

/// The places that are free at the most of a few accesses, as weighing a place costs a visit to every block.
fn promising(
    assignment: &Assignment<'_>,
    blocks: &[LiveBlock<'_>],
    vreg: VReg,
    parts: Parts,
) -> SmallVec<[Base; CANDIDATES]> {
    let problem = assignment.problem;
    let sample = |block: &LiveBlock<'_>| {
        let (numbered, access) = (problem.numbering.block(block.position), problem.access(*block.accesses.first()?));
        let range = if block.entry.is_some() {
            (numbered.entry(), access.index.result())
        } else {
            (access.index.result(), numbered.exit())
        };
        Some((range, numbered.frequency))
    };
    let samples: SmallVec<[_; 16]> = blocks.iter().filter_map(sample).collect();
    let score = |base: Base| {
        let is_free = |&&((start, end), _): &&((Point, Point), f32)| {
            each_part(parts).all(|part| assignment.matrix.is_free(base.unit(part), start, end))
        };
        (
            samples
                .iter()
                .step_by(samples.len().div_ceil(SAMPLES).max(1))
                .filter(is_free)
                .map(|sample| sample.1)
                .sum::<f32>(),
            base,
        )
    };
    let mut scored: Vec<(f32, Base)> = assignment
        .candidates(vreg, parts, problem.allocatable - assignment.pool)
        .map(score)
        .filter(|scored| scored.0 > 0.0)
        .collect();
    scored.sort_by(|left, right| right.0.total_cmp(&left.0));
    scored.into_iter().take(CANDIDATES).map(|(_, base)| base).collect()
}
