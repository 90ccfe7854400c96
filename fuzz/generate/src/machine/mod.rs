//! Selected and allocated MIR, written directly.
//!
//! A program has a fixed set of variables, which are virtual registers at the one stage and physical ones at the other.
//! All are defined on entry, changed in place, and observed at the end, apart from parts of virtual tuples that retire.
//! So in an allocated program the registers that are free are the same at every instruction.
//!
//! Invariants:
//! - While a flag is held, nothing writes it but the shape that holds it.
//! - In a region that is skipped when EXEC is empty, no variable's scalar value changes and no marker is observed,
//!   because LLVM may drop the branch that skips it.

mod addresses;
mod control;
mod emit;
mod flags;
mod frame;
mod registers;
mod tuples;
mod values;

use lanefuzz_isa::RegSet;
use lanefuzz_mir::{BlockId, FrameIndex, Function, Stage};

use crate::clobber::Budget;
use crate::{Choices, Config};
use emit::Variable;

/// A kind of instruction, or of a few that belong together.
#[derive(Clone, Copy, Debug)]
enum Shape {
    VectorArithmetic,
    ScalarArithmetic,
    Accumulator,
    Observe,
    Redefine,
    GlobalAccess,
    HoldScc,
    HoldVcc,
    VectorAddress,
    ScalarAddress,
    PrivateAccess,
    Spill,
    Clobber,
    PartialTuple,
    ObservePart,
    RedefinePart,
    RetirePart,
    CopyPart,
    IndexedAccess,
    DivergentIf,
    UniformIf,
    Loop,
}

/// How common each shape is in a selected and in an allocated program.
const SHAPES: [(u32, u32, Shape); 20] = [
    (8, 3, Shape::VectorArithmetic),
    (2, 1, Shape::ScalarArithmetic),
    (2, 1, Shape::Accumulator),
    (2, 1, Shape::Observe),
    (1, 1, Shape::Redefine),
    (1, 1, Shape::GlobalAccess),
    (2, 5, Shape::HoldScc),
    (1, 3, Shape::HoldVcc),
    (1, 4, Shape::VectorAddress),
    (1, 4, Shape::ScalarAddress),
    (1, 3, Shape::PrivateAccess),
    (0, 8, Shape::Spill),
    (6, 0, Shape::Clobber),
    (2, 0, Shape::PartialTuple),
    (1, 0, Shape::ObservePart),
    (1, 2, Shape::CopyPart),
    (1, 1, Shape::IndexedAccess),
    (7, 2, Shape::DivergentIf),
    (1, 1, Shape::UniformIf),
    (1, 1, Shape::Loop),
];

/// The shapes of a program that is after splitting alone. An allocator splits a live range, rather than spill it, only
/// where clobbers are few and far between.
const SPLITTING_SHAPES: [(u32, Shape); 3] =
    [(30, Shape::VectorArithmetic), (12, Shape::DivergentIf), (1, Shape::Clobber)];

/// The shapes of a program that is after tuples whose parts live and die apart.
const TUPLE_SHAPES: [(u32, Shape); 11] = [
    (10, Shape::ObservePart),
    (4, Shape::RedefinePart),
    (2, Shape::RetirePart),
    (2, Shape::CopyPart),
    (2, Shape::Observe),
    (2, Shape::ScalarArithmetic),
    (1, Shape::GlobalAccess),
    (2, Shape::Clobber),
    (3, Shape::Loop),
    (3, Shape::UniformIf),
    (1, Shape::DivergentIf),
];

pub(crate) fn build(choices: &mut Choices<'_, '_>, config: &Config, name: &str) -> Function {
    let is_allocated = config.stage != Stage::Selected;
    let shapes = SHAPES.map(|(selected, allocated, shape)| (if is_allocated { allocated } else { selected }, shape));
    let is_after_tuples = !is_allocated && choices.one_in(4);
    let mut shapes = match () {
        () if is_after_tuples => choices.swarm(&TUPLE_SHAPES),
        () if !is_allocated && choices.flip() => SPLITTING_SHAPES.to_vec(),
        () => choices.swarm(&shapes),
    };
    if is_allocated && choices.flip() {
        // One fault in a frame is apt to hide the next, so half of the programs have only a few shapes.
        shapes = choices.swarm(&shapes);
    }
    // Frame indexes in arithmetic trip LLVM so often that most selected programs, which are after other bugs, have none.
    let odds = if is_allocated { 2 } else { 10 };
    let (computes_scalar_addresses, computes_vector_addresses) = (choices.one_in(odds), choices.one_in(odds));
    let mut function = Function::new(name);
    let block = function.append_block();
    let mut builder = Builder {
        choices,
        config,
        is_allocated,
        is_after_tuples,
        shapes,
        function,
        block,
        emitted: 0,
        budget: None,
        uses_all_banks: false,
        callers_exec: None,
        variables: Vec::new(),
        helpers: Vec::new(),
        touched: RegSet::EMPTY,
        fillers: RegSet::EMPTY,
        objects: Vec::new(),
        busy_objects: Vec::new(),
        padding: None,
        computes_scalar_addresses,
        computes_vector_addresses,
        holds_scc: false,
        holds_vcc: false,
        is_skippable: false,
        may_run_empty: false,
        assigns_in_arms: false,
        depth: 0,
    };
    builder.begin();
    builder.add_objects();
    // A small allocated program shows one fault at a time, and a fault there needs no pressure.
    let size = builder.choices.within(config.size / 10..=if is_allocated { config.size } else { config.size * 3 / 2 });
    builder.fill(size);
    builder.straddle_limit();
    builder.end()
}

struct Builder<'a, 'stream, 'data> {
    choices: &'a mut Choices<'stream, 'data>,
    config: &'a Config,
    is_allocated: bool,
    is_after_tuples: bool,
    shapes: Vec<(u32, Shape)>,
    function: Function,
    block: BlockId,
    /// How many instructions there are so far.
    emitted: u32,
    /// The registers that a selected function is allowed, if it states a limit.
    budget: Option<Budget>,
    /// Whether it is after the VGPRs past the first 256, on a processor that has them.
    uses_all_banks: bool,
    /// In a whole-wave function, the lanes that called it.
    callers_exec: Option<Variable>,
    variables: Vec<Variable>,
    /// In an allocated function, the registers for masks, counters and addresses that are not in use.
    helpers: Vec<Variable>,
    /// In an allocated function, the registers of the variables and of all the helpers.
    touched: RegSet,
    /// In an allocated function, the registers that are live throughout and never touched.
    fillers: RegSet,
    /// The stack objects that instructions name.
    objects: Vec<FrameIndex>,
    /// Those of them that hold a value which is still to be loaded.
    busy_objects: Vec<FrameIndex>,
    /// An object that nothing names, and whose size is chosen last.
    padding: Option<FrameIndex>,
    /// Whether frame indexes appear in scalar arithmetic, and in vector arithmetic.
    computes_scalar_addresses: bool,
    computes_vector_addresses: bool,
    holds_scc: bool,
    holds_vcc: bool,
    /// Whether a branch skips the current region when EXEC is empty.
    is_skippable: bool,
    /// Whether some regions have no such branch.
    may_run_empty: bool,
    /// Whether divergent regions end by assigning variables that they do not read.
    assigns_in_arms: bool,
    depth: u32,
}

impl Builder<'_, '_, '_> {
    /// Adds about `count` instructions.
    fn fill(&mut self, count: u32) {
        let end = self.emitted + count;
        while self.emitted < end {
            let (before, left) = (self.emitted, end - self.emitted);
            let shape = self.choices.weighted(&self.shapes);
            self.add(shape, left);
            if self.emitted == before {
                self.vector_arithmetic();
            }
        }
    }

    /// Adds a shape, or nothing if it does not fit here.
    fn add(&mut self, shape: Shape, budget: u32) {
        let can_branch = !self.holds_scc && self.depth < control::MAX_DEPTH;
        match shape {
            Shape::VectorArithmetic => self.vector_arithmetic(),
            Shape::ScalarArithmetic => self.scalar_arithmetic(),
            Shape::Accumulator => self.accumulator(),
            Shape::Observe if !self.is_skippable => self.observe_one(),
            Shape::Redefine if !self.is_skippable => self.redefine(),
            Shape::GlobalAccess => self.global_access(budget),
            Shape::HoldScc if !self.holds_scc => self.hold_scc(budget),
            Shape::HoldVcc if !self.holds_vcc => self.hold_vcc(budget),
            Shape::VectorAddress => self.vector_address(),
            Shape::ScalarAddress => self.scalar_address(),
            Shape::PrivateAccess => self.private_access(budget),
            Shape::Spill => self.spill(budget),
            Shape::Clobber => self.clobber(),
            Shape::PartialTuple => self.partial_tuple(budget),
            Shape::ObservePart if !self.is_skippable => self.observe_part(),
            Shape::RedefinePart if !self.is_skippable => self.redefine_part(),
            Shape::RetirePart => self.retire_part(),
            Shape::CopyPart => self.copy_part(),
            Shape::IndexedAccess => self.indexed_access(),
            Shape::DivergentIf if can_branch => self.divergent_if(budget),
            Shape::UniformIf if can_branch => self.uniform_if(budget),
            Shape::Loop if can_branch => self.repeat(budget),
            _ => {}
        }
    }

    /// Adds up to `most` instructions between the two ends of a shape, and none where little of the budget is left.
    fn interlude(&mut self, budget: u32, most: u32) {
        let count = self.choices.within(0..=most.min(budget / 2));
        self.fill(count);
    }
}
