//! Makes up a program, a statement at a time.
//!
//! Invariants:
//! - Every value in the pool dominates the place being filled, and is defined in every active lane.
//! - A value counts as uniform only if any uniformity analysis can prove it so.
//! - No pointer is in the pool, so no address reaches a result.

mod addresses;
mod arithmetic;
mod calls;
mod control;
mod idioms;
mod memory;
mod observe;
mod pool;

use std::ops::Range;
use std::sync::Arc;

use lanefuzz_codegen::calls::Input;
use lanefuzz_isa::{Generation, RegFile};
use lanefuzz_mir::Type;
use lanefuzz_mir::ir::{Convention, Signature};

use super::{Routine, RoutineId, Source, Statement, Value};
use crate::clobber::Budget;
use crate::{Choices, Config};
use calls::Interface;
use idioms::{IDIOMS, Idiom, UNMODELLED_IDIOMS};
use memory::Window;
use pool::Pooled;

/// A kind of statement, or of a few that belong together.
#[derive(Clone, Copy, Debug)]
enum Shape {
    Arithmetic,
    Shift,
    Select,
    Convert,
    Carry,
    BitField,
    Float,
    Vector,
    PartialVector,
    CrossLane,
    WholeWave,
    LoadInput,
    StoreOutput,
    NewArray,
    DynamicArray,
    ArrayAccess,
    ChooseArray,
    EscapeAddress,
    IndexBackward,
    CompareAddresses,
    Clobber,
    If,
    Loop,
    Call,
    Idiom,
}

/// How common each shape is, before [`Choices::swarm`] varies that for a program.
const SHAPES: [(u32, Shape); 24] = [
    (12, Shape::Arithmetic),
    (2, Shape::Shift),
    (4, Shape::Select),
    (3, Shape::Convert),
    (2, Shape::Carry),
    (1, Shape::BitField),
    (1, Shape::Float),
    (3, Shape::Vector),
    (1, Shape::PartialVector),
    (2, Shape::CrossLane),
    (1, Shape::WholeWave),
    (3, Shape::LoadInput),
    (1, Shape::StoreOutput),
    (2, Shape::NewArray),
    (2, Shape::DynamicArray),
    (4, Shape::ArrayAccess),
    (2, Shape::ChooseArray),
    (1, Shape::EscapeAddress),
    (1, Shape::IndexBackward),
    (1, Shape::CompareAddresses),
    (3, Shape::Clobber),
    (8, Shape::If),
    (2, Shape::Loop),
    (3, Shape::Call),
];

/// The shapes of a program that is after spills of both register files inside divergent regions.
const SPILLING_SHAPES: [(u32, Shape); 6] = [
    (12, Shape::Arithmetic),
    (3, Shape::Vector),
    (1, Shape::StoreOutput),
    (3, Shape::Clobber),
    (10, Shape::If),
    (2, Shape::Loop),
];

/// The types that a program may use besides `s32`.
const EXTRA_TYPES: [Type; 9] = [
    Type::S1,
    Type::S8,
    Type::S16,
    Type::S64,
    Type::vector(2, 16),
    Type::vector(2, 32),
    Type::vector(3, 32),
    Type::vector(4, 32),
    Type::vector(8, 32),
];

/// What is settled once for a whole program.
struct Features {
    shapes: Vec<(u32, Shape)>,
    idioms: Vec<(u32, Idiom)>,
    types: Vec<Type>,
    /// The values that every routine receives besides its parameters.
    inputs: Vec<Input>,
    /// Whether both arms of a divergent `if` may give a uniform value.
    merges_uniform_values: bool,
    /// Whether callees may take arguments in SGPRs.
    passes_in_sgprs: bool,
    /// The registers that the entry is allowed. With a budget it is the only routine.
    budget: Option<Budget>,
    /// Whether its IR has the conventions of graphics.
    is_for_graphics: bool,
}

/// The idioms of a program, after their share has been added to its `shapes`.
fn choose_idioms(choices: &mut Choices<'_, '_>, config: &Config, shapes: &mut Vec<(u32, Shape)>) -> Vec<(u32, Idiom)> {
    let unmodelled: &[_] = if config.has_unmodelled { &UNMODELLED_IDIOMS } else { &[] };
    let all = [&IDIOMS, unmodelled].concat();
    // A fault that needs little else is likeliest to show, and quickest to reduce, in a program of one idiom.
    if choices.one_in(3) {
        *shapes = vec![(1, Shape::Idiom)];
        return vec![choices.pick(&all)];
    }
    shapes.push((choices.pick(&[0, 8, 20, 50]), Shape::Idiom));
    choices.swarm(&all)
}

pub(crate) fn build(choices: &mut Choices<'_, '_>, config: &Config, entry: &str) -> Source {
    let budget = (config.has_budgets && choices.flip())
        .then(|| Budget { sgprs: choices.pick(&[36, 40, 48]), vgprs: choices.pick(&[8, 10, 12, 16, 24]) });
    let fits = |ty: &Type| budget.is_none_or(|budget| budget.holds_vector(ty.dwords()));
    let mut shapes = if budget.is_some() && choices.flip() { SPILLING_SHAPES.to_vec() } else { choices.swarm(&SHAPES) };
    let idioms = if config.has_idioms { choose_idioms(choices, config, &mut shapes) } else { Vec::new() };
    let mut features = Features {
        budget,
        shapes,
        idioms,
        is_for_graphics: config.has_idioms && config.has_chains,
        types: [Type::S32; 3]
            .into_iter()
            .chain(EXTRA_TYPES.into_iter().filter(|ty| choices.one_in(3) && fits(ty)))
            .collect(),
        inputs: if choices.one_in(6) {
            vec![Input::WorkItemX, Input::WorkgroupX, Input::DispatchPointer]
        } else {
            Vec::new()
        },
        merges_uniform_values: choices.one_in(4),
        passes_in_sgprs: choices.one_in(6),
    };
    if features.is_for_graphics {
        features.inputs.clear();
    } else if config.has_idioms && config.target.generation() == Generation::Gfx8 {
        // gfx8 has no registers for the apertures, which a cast to a flat pointer then finds through one of these.
        features.inputs.extend([Input::QueuePointer, Input::ImplicitArguments]);
    }
    let makes_calls = features.shapes.iter().any(|&(weight, shape)| weight > 0 && matches!(shape, Shape::Call));
    let takes_chains = config.has_chains && !config.has_idioms && config.target.generation() >= Generation::Gfx11;
    let is_chain = takes_chains && choices.one_in(12);
    let callees =
        if makes_calls && !is_chain && budget.is_none() { choices.within(1..=3) } else { u32::from(is_chain) };
    let (mut routines, mut interfaces) = (Vec::new(), Vec::new());
    for number in 0..=callees {
        let is_entry = number == callees;
        let name = if is_entry { entry.to_owned() } else { format!("{}callee{number}", config.prefix) };
        let interface = if is_chain {
            Interface::of_chain(is_entry)
        } else if is_entry {
            Interface::of_entry(choices, config, &features)
        } else {
            Interface::of_callee(choices, config, &features, &interfaces)
        };
        let signature = Arc::new(interface.signature(&features));
        interfaces.push(interface);
        let budget = if is_entry {
            choices.within(config.size / 16..=config.size * 5 / 8)
        } else {
            choices.within(0..=config.size / 10)
        };
        routines.push(Builder::new(choices, config, &features, &interfaces, name, signature).routine(budget));
    }
    Source { routines, promises_bounds: config.has_idioms && choices.flip() }
}

/// Fills one routine.
struct Builder<'a, 'stream, 'data> {
    choices: &'a mut Choices<'stream, 'data>,
    config: &'a Config,
    features: &'a Features,
    /// Those of the routines so far. The last is this routine's own.
    interfaces: &'a [Interface],
    routine: Routine,
    /// Whether each value may differ between lanes.
    is_divergent: Vec<bool>,
    /// The values that later statements can use.
    pool: Vec<Pooled>,
    /// The private memory that later statements can use.
    windows: Vec<Window>,
    /// Where in the frame the first window of an array is, if the arrays are laid out in order.
    frame_offsets: Vec<(Value, u32)>,
    /// A uniform pointer to constant memory, if the routine has one.
    input: Option<Value>,
    /// A uniform pointer to the output of all lanes, if the routine has one.
    output_buffer: Option<Value>,
    /// A pointer to the lane's own part of the output, if the routine has one.
    output: Option<Value>,
    /// How many bytes of that have been handed out.
    output_used: u32,
    /// The statements of the innermost region so far.
    statements: Vec<Statement>,
    /// How many regions, and how many loops, enclose that one.
    depth: u32,
    loop_depth: u32,
    calls_made: u32,
    /// The name of the idiom that is being written.
    idiom: &'static str,
    uses_lds: bool,
}

impl<'a, 'stream, 'data> Builder<'a, 'stream, 'data> {
    fn new(
        choices: &'a mut Choices<'stream, 'data>,
        config: &'a Config,
        features: &'a Features,
        interfaces: &'a [Interface],
        name: String,
        signature: Arc<Signature>,
    ) -> Self {
        Self {
            choices,
            config,
            features,
            interfaces,
            routine: Routine {
                name,
                signature,
                ir_convention: interfaces.last().expect("the last is its own").ir_convention,
                declarations: Vec::new(),
                types: Vec::new(),
                arrays: Vec::new(),
                callees: Vec::new(),
                body: Vec::new(),
                ending: None,
            },
            is_divergent: Vec::new(),
            pool: Vec::new(),
            windows: Vec::new(),
            frame_offsets: Vec::new(),
            input: None,
            output_buffer: None,
            output: None,
            output_used: 0,
            statements: Vec::new(),
            depth: 0,
            loop_depth: 0,
            calls_made: 0,
            idiom: "",
            uses_lds: false,
        }
    }

    fn own_id(&self) -> RoutineId {
        RoutineId(self.interfaces.len() - 1)
    }

    fn own_interface(&self) -> &'a Interface {
        &self.interfaces[self.own_id().0]
    }

    fn routine(mut self, budget: u32) -> Routine {
        if !self.own_interface().is_external {
            let depth = self.receive_parameters();
            if self.features.shapes.len() > 1 {
                self.add_pressure();
            }
            self.fill(budget / 2);
            depth.into_iter().for_each(|depth| self.recurse(depth));
            self.fill(budget - budget / 2);
            self.routine.ending = Some(self.ending());
        }
        Routine { body: self.statements, ..self.routine }
    }

    /// Adds statements until they have made about `budget` values.
    fn fill(&mut self, budget: u32) {
        let end = self.routine.types.len() as u32 + budget;
        // Not every statement makes a value, so the count of statements bounds the loop too.
        for _ in 0..budget {
            let Some(left @ 1..) = end.checked_sub(self.routine.types.len() as u32) else { break };
            match self.choices.weighted(&self.features.shapes) {
                Shape::Arithmetic => self.arithmetic(),
                Shape::Shift => self.shift(),
                Shape::Select => self.select(),
                Shape::Convert => self.convert(),
                Shape::Carry => self.carry(),
                Shape::BitField => self.bit_field(),
                Shape::Float => self.float(),
                Shape::Vector => self.vector(),
                Shape::PartialVector => self.partial_vector(left),
                Shape::CrossLane => self.cross_lane(),
                Shape::WholeWave => self.whole_wave(),
                Shape::LoadInput => self.load_input(),
                Shape::StoreOutput => self.store_output(),
                Shape::NewArray => self.new_array(),
                Shape::DynamicArray => self.dynamic_array(),
                Shape::ArrayAccess => self.array_access(),
                Shape::ChooseArray => self.choose_array(),
                Shape::EscapeAddress => self.escape_address(),
                Shape::IndexBackward => self.index_backward(),
                Shape::CompareAddresses => self.compare_addresses(),
                Shape::Idiom => self.idiom(left),
                Shape::Clobber => self.clobber(),
                Shape::If => self.branch(left),
                Shape::Loop => self.repeat(left),
                Shape::Call => self.call(),
            }
        }
    }

    /// The numbers of the registers of a file that a clobber may name.
    fn destructible(&self, file: RegFile) -> Range<u32> {
        let budget = self.features.budget.map(Budget::below_descriptor);
        let mut all = crate::clobber::range(file, budget.unwrap_or(Budget { sgprs: u32::MAX, vgprs: 24 }));
        // A kernel's scratch descriptor is at the end of its budget.
        if self.own_interface().convention == Convention::Kernel && budget.is_some() {
            all.start = 0;
        }
        all
    }

    fn clobber(&mut self) {
        let budget = self.features.budget.map(Budget::below_descriptor);
        let registers = crate::clobber::registers(self.choices, self.config.target.processor, budget);
        self.statements.push(Statement::Clobber(registers));
    }
}
