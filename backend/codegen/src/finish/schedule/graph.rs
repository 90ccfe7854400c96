//! Which instructions of a region must come before which, and by how many cycles.
//!
//! Memory counts as a few more registers. The program's own accesses keep their order. A spill or a reload may pass
//! them, and may pass another one that has the same base and a different offset.

use crate::Path;
use crate::query::InstrExt;
use lanefuzz_isa::{AccessKind, Flag, Form, Op, Opcode, Processor, Reg, Role, Space};
use lanefuzz_mir::{Instr, Operand};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(super) struct Edge {
    from: usize,
    pub(super) to: usize,
    pub(super) latency: u32,
    /// The edge before it from the same node.
    sibling: Option<usize>,
}

/// Something that instructions read and write.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Resource {
    Register(Reg),
    ProgramMemory,
    /// All spill slots. An access to one of them reads this, and an access that might be to any writes it.
    Slots,
    /// The dword at this offset from the current base.
    Slot(i64),
    /// The order among the instructions of an operation that [`spans_lanes`].
    Turn(Op),
}

#[derive(Default)]
struct History {
    writer: Option<usize>,
    readers: SmallVec<[usize; 4]>,
    /// The nodes since the writer that have put a value there which nothing reads. They need no order among them.
    spoilers: Vec<usize>,
}

/// The registers that a spill's address is made of, each with the node that wrote it.
type Base = SmallVec<[(Reg, Option<usize>); 3]>;

pub(super) struct Graph {
    processor: Processor,
    has_own_slots: bool,
    latencies: Vec<u32>,
    /// In the order of the nodes that they lead to.
    edges: Vec<Edge>,
    last_edges: Vec<Option<usize>>,
    histories: FxHashMap<Resource, History>,
    base: Option<Base>,
}

impl Graph {
    pub(super) fn new(processor: Processor, has_own_slots: bool) -> Graph {
        let (latencies, edges, last_edges, histories) = Default::default();
        Graph { processor, has_own_slots, latencies, edges, last_edges, histories, base: None }
    }

    /// Makes this the graph of `region`, whose positions are the nodes.
    pub(super) fn build(&mut self, region: &[Instr]) {
        self.latencies.clear();
        self.edges.clear();
        self.last_edges.clear();
        self.histories.clear();
        self.base = None;

        let is_scc_read_after = scc_liveness(region);
        for (node, instr) in region.iter().enumerate() {
            let opcode = instr.opcode.as_target().expect("only machine instructions move");
            self.latencies.push(opcode.latency(self.processor));
            self.last_edges.push(None);
            self.order_in_memory(node, instr);
            if spans_lanes(instr, opcode) {
                self.write(node, Resource::Turn(opcode.op));
            }
            for unit in units(instr, false) {
                self.read(node, Resource::Register(unit));
            }
            for unit in units(instr, true) {
                match unit {
                    Reg::SCC if !is_scc_read_after[node] => self.spoil(node, Resource::Register(unit)),
                    _ => self.write(node, Resource::Register(unit)),
                }
            }
        }
    }

    fn order_in_memory(&mut self, node: usize, instr: &Instr) {
        let Some(access) = instr.opcode.as_target().and_then(|opcode| opcode.access()) else { return };
        let is_spill = Path::of(instr)
            .any(|path| matches!(path, Path::MubufSpill | Path::MubufReload | Path::FlatSpill | Path::FlatReload));
        if !is_spill {
            self.write(node, Resource::ProgramMemory);
            // Frame code has no memory operands, so an access without one may be frame code of another kind.
            let is_the_programs = self.has_own_slots && !instr.memory.is_empty();
            if matches!(access.space, Space::Buffer | Space::Flat | Space::Scratch) && !is_the_programs {
                self.write(node, Resource::Slots);
            }
            return;
        }

        let base = Some(self.base_of(instr));
        if base != self.base {
            self.base = base;
            self.write(node, Resource::Slots);
        } else {
            self.read(node, Resource::Slots);
        }
        let offset = instr.operand(Role::Offset).and_then(Operand::as_imm).expect("a spill has an offset");
        for slot in (offset..offset + i64::from(access.bytes)).step_by(4).map(Resource::Slot) {
            if access.kind == AccessKind::Load { self.read(node, slot) } else { self.write(node, slot) }
        }
    }

    fn base_of(&self, spill: &Instr) -> Base {
        let opcode = spill.opcode.as_target().expect("a spill is a machine instruction");
        let operands = opcode.operands().iter().zip(&spill.operands);
        let addresses = operands.filter(|(info, _)| !info.is_def && info.role != Role::DATA);
        let with_writer = |reg: Reg| (reg, self.histories.get(&Resource::Register(reg)).and_then(|known| known.writer));
        addresses.filter_map(|(_, operand)| operand.as_physical()).map(|reg| with_writer(reg.dword(0))).collect()
    }

    fn read(&mut self, node: usize, resource: Resource) {
        let history = self.histories.entry(resource).or_default();
        history.readers.push(node);
        if let Some(writer) = history.writer {
            let latency = if matches!(resource, Resource::Register(_)) { self.latencies[writer] } else { 0 };
            self.connect(writer, node, latency);
        }
    }

    fn write(&mut self, node: usize, resource: Resource) {
        let fresh = History { writer: Some(node), ..History::default() };
        let Some(history) = self.histories.insert(resource, fresh) else { return };
        for earlier in history.writer.into_iter().chain(history.readers).chain(history.spoilers) {
            self.connect(earlier, node, 0);
        }
    }

    fn spoil(&mut self, node: usize, resource: Resource) {
        let history = self.histories.entry(resource).or_default();
        history.spoilers.push(node);
        for earlier in history.writer.into_iter().chain(history.readers.clone()) {
            self.connect(earlier, node, 0);
        }
    }

    fn connect(&mut self, from: usize, to: usize, latency: u32) {
        if from != to {
            let sibling = self.last_edges[from].replace(self.edges.len());
            self.edges.push(Edge { from, to, latency, sibling });
        }
    }

    pub(super) fn edges_from(&self, node: usize) -> impl Iterator<Item = &Edge> {
        let edge = |index: Option<usize>| index.map(|index| &self.edges[index]);
        std::iter::successors(edge(self.last_edges[node]), move |previous| edge(previous.sibling))
    }

    pub(super) fn predecessor_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.latencies.len()];
        self.edges.iter().for_each(|edge| counts[edge.to] += 1);
        counts
    }

    /// For each node, the fewest cycles from its issue until all that depends on it has finished.
    pub(super) fn heights(&self) -> Vec<u32> {
        let mut heights = self.latencies.clone();
        for edge in self.edges.iter().rev() {
            heights[edge.from] = heights[edge.from].max(heights[edge.to] + edge.latency.max(1));
        }
        heights
    }
}

/// Whether a result depends on more than one lane, as a mask does. The prover pairs such instructions of two programs by
/// their order where their operands are equal, and they gain little by passing one of their own kind.
fn spans_lanes(instr: &Instr, opcode: Opcode) -> bool {
    let is_spill = Path::of(instr).any(Path::is_spill);
    let gives_scalar = opcode.encoding().is_vector_alu() && units(instr, true).any(Reg::is_scalar);
    !is_spill && (gives_scalar || opcode.is(Flag::CrossLane) || opcode.form.has(Form::DPP))
}

/// The 32-bit registers that `instr` writes, or else reads, but for those that only fixed instructions write.
fn units(instr: &Instr, is_def: bool) -> impl Iterator<Item = Reg> {
    let operands = instr.regs().filter(move |operand| operand.is_def() == is_def);
    let registers = operands.filter_map(|operand| operand.reg.as_physical());
    registers.filter(|&reg| crate::registers::is_tracked(reg)).flat_map(|reg| reg.whole().units())
}

/// Whether SCC may be read after each instruction, before it is written again.
fn scc_liveness(region: &[Instr]) -> Vec<bool> {
    let mut after = vec![true; region.len()];
    for (node, instr) in region.iter().enumerate().skip(1).rev() {
        after[node - 1] = instr.reads_reg(Reg::SCC) || after[node] && !instr.writes_reg(Reg::SCC);
    }
    after
}
