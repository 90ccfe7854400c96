//! A function as the prover runs it: steps on cells, in blocks that have one branch at most.

use crate::cell::Cell;
use crate::term::{Name, Value};
use lanefuzz_isa::RegSet;
use lanefuzz_mir::{BlockId, Function, instr_text};

/// Functions of two bits: bit `a + 2 * b` is the result.
pub(crate) mod logic {
    pub(crate) const AND: u8 = 0b1000;
    pub(crate) const OR: u8 = 0b1110;
    pub(crate) const XOR: u8 = 0b0110;
    /// `a & !b`.
    pub(crate) const AND_NOT: u8 = 0b0010;
    /// `!a & b`.
    pub(crate) const NOT_AND: u8 = 0b0100;
    pub(crate) const OR_NOT: u8 = 0b1011;
    pub(crate) const NOT_OR: u8 = 0b1101;
    pub(crate) const NAND: u8 = 0b0111;
    pub(crate) const NOR: u8 = 0b0001;
    pub(crate) const XNOR: u8 = 0b1001;
}

pub(crate) struct Code<'a> {
    pub(crate) function: &'a Function,
    /// The first is the entry.
    pub(crate) blocks: Vec<Block>,
    /// The physical registers that it names.
    pub(crate) named: RegSet,
    /// Whether it names halves of vector registers, and whether it writes numbered lanes.
    pub(crate) has_halves: bool,
    pub(crate) has_lanes: bool,
}

pub(crate) struct Block {
    pub(crate) steps: Vec<Step>,
    pub(crate) end: End,
    /// The instruction that ends it, or else the end of the block of MIR that it is a part of.
    pub(crate) site: Site,
}

/// An instruction of the MIR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Site {
    pub(crate) block: BlockId,
    pub(crate) position: u32,
}

pub(crate) struct Step {
    pub(crate) action: Action,
    pub(crate) site: Site,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Cell(Cell),
    Known(Value),
}

/// A vector cell is written only if the lane is on, unless its action says otherwise.
pub(crate) enum Action {
    Move {
        from: Vec<Input>,
        to: Vec<Cell>,
        is_whole_wave: bool,
    },
    Compute(Computation),
    Pair(Box<Paired>),
    Access(Box<Access>),
    WriteLane {
        value: Input,
        lane: u32,
        old: Input,
        to: Cell,
    },
    /// Reads this lane, or the first that is on. Where its value is not known, `paired` says what the result is.
    ReadLane {
        lane: Option<u32>,
        paired: Box<Paired>,
    },
    /// Moves one value into the lanes that are on, and another into the rest.
    SetInactive {
        active: Vec<Input>,
        inactive: Vec<Input>,
        to: Vec<Cell>,
    },
    /// The instruction cannot be right, for this reason.
    Fault(String),
    Refuse(String),
}

/// A function of its inputs alone. With vector outputs, it is one of each lane's own.
pub(crate) struct Computation {
    pub(crate) name: Name,
    pub(crate) meaning: Meaning,
    pub(crate) inputs: Vec<Input>,
    pub(crate) outputs: Vec<Cell>,
}

/// What is known of a computation. Any output that this says nothing of is uninterpreted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    None,
    Add,
    AddWithCarry,
    /// In these three, `true` is for the operands the other way round.
    Subtract(bool),
    ShiftLeft(bool),
    ShiftRight(bool),
    Multiply,
    MultiplyHigh,
    MultiplyAdd24,
    /// Of one word or two, with SCC as the last output.
    Logic(u8),
    NonZero,
    Select,
    TestLowestBit,
    ClearLowestBit,
    SetLowestBit,
    /// Output `i` is the dword at the last input plus `4 i`, so a narrower load may take the place of a wider.
    LoadDwords,
}

/// An instruction whose results depend on more than one lane's inputs, or that has an effect. The source's is paired
/// with one of the target's. If their inputs agree in an arbitrary lane, then they do in all, and so do their results.
pub(crate) struct Paired {
    pub(crate) name: Name,
    /// Invariant: EXEC comes first.
    pub(crate) inputs: Vec<Input>,
    pub(crate) outputs: Vec<Cell>,
    /// Whether it is an effect, which the other side must have at the same place among its own.
    pub(crate) is_ordered: bool,
    /// Whether it does nothing where no lane is on. Even its scalar inputs then matter only to lanes that are.
    pub(crate) is_masked: bool,
    pub(crate) reads_inactive: bool,
    pub(crate) writes_inactive: bool,
    /// Whether its scalar outputs are masks, in which lanes that are off get zero.
    pub(crate) gives_masks: bool,
    pub(crate) commutes: bool,
    /// For a marker whose last operand is a part of a tuple: the inputs of that, and the dwords before and after it.
    pub(crate) last_part: Option<[usize; 3]>,
    /// For a call, the registers that survive it.
    pub(crate) preserved: Option<RegSet>,
}

/// A load or a store that may be of scratch.
pub(crate) struct Access {
    pub(crate) is_store: bool,
    /// That of an access to one dword, or less, of the program's objects.
    pub(crate) name: Name,
    /// Of each piece of `data`.
    pub(crate) bytes: u32,
    /// What is stored, or the cells that are loaded.
    pub(crate) data: Vec<Input>,
    /// For a load of a half, the rest of the register.
    pub(crate) kept: Option<Input>,
    /// For a block, a bit for each piece that is moved.
    pub(crate) mask: Option<Input>,
    pub(crate) vector_address: Input,
    pub(crate) scalar_address: Input,
    pub(crate) offset: u32,
    pub(crate) route: Route,
    /// Whether it says that it is the program's. On a path that no input takes, its address may yet be that of a slot.
    pub(crate) is_original: bool,
}

pub(crate) enum Route {
    /// A spill pseudo, which names its object.
    Direct,
    FlatScratch,
    /// The scalar address counts for the whole wave. If the descriptor is not that of scratch, it is the other action.
    Buffer {
        descriptor: Vec<Input>,
        otherwise: Action,
    },
}

pub(crate) enum End {
    Jump(usize),
    /// Goes to the second block if any input is not zero, else to the first.
    Branch {
        flag: Flag,
        inputs: Vec<Input>,
        to: [usize; 2],
    },
    /// Goes back to the caller at `link`, directly or by a tail call, or with none ends the program. A chain call has an
    /// empty one.
    Exit {
        link: Option<Vec<Cell>>,
    },
    /// Control cannot come here.
    Unreachable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flag {
    Scc,
    Vcc,
    Exec,
}

impl End {
    pub(crate) fn successors(&self) -> &[usize] {
        match self {
            End::Jump(to) => std::slice::from_ref(to),
            End::Branch { to, .. } => to,
            End::Exit { .. } | End::Unreachable => &[],
        }
    }
}

impl Input {
    pub(crate) fn cell(self) -> Option<Cell> {
        if let Input::Cell(cell) = self { Some(cell) } else { None }
    }

    pub(crate) fn is_vector(self) -> bool {
        self.cell().is_some_and(Cell::is_vector)
    }
}

impl Action {
    /// The cells that it may read, and those that it may write.
    pub(crate) fn cells(&self) -> (Vec<Cell>, Vec<Cell>) {
        let cells = |inputs: &[Input]| inputs.iter().filter_map(|input| input.cell()).collect::<Vec<_>>();
        match self {
            Action::Move { from, to, .. } => (cells(from), to.clone()),
            Action::Compute(computation) => (cells(&computation.inputs), computation.outputs.clone()),
            Action::Pair(paired) | Action::ReadLane { paired, .. } => (cells(&paired.inputs), paired.outputs.clone()),
            Action::Access(access) => {
                let mut read = cells(&[access.vector_address, access.scalar_address]);
                read.extend(access.kept.and_then(Input::cell));
                if let Route::Buffer { descriptor, .. } = &access.route {
                    read.extend(cells(descriptor));
                }
                read.extend(access.mask.and_then(Input::cell));
                if access.is_store {
                    ([read, cells(&access.data)].concat(), Vec::new())
                } else if access.mask.is_some() {
                    ([read, cells(&access.data)].concat(), cells(&access.data))
                } else {
                    (read, cells(&access.data))
                }
            }
            Action::WriteLane { value, old, to, .. } => (cells(&[*value, *old]), vec![*to]),
            Action::SetInactive { active, inactive, to } => ([cells(active), cells(inactive)].concat(), to.clone()),
            Action::Fault(_) | Action::Refuse(_) => Default::default(),
        }
    }
}

impl Code<'_> {
    pub(crate) fn steps(&self) -> impl Iterator<Item = &Step> {
        self.blocks.iter().flat_map(|block| &block.steps)
    }

    /// The instruction, without what it says of memory.
    pub(crate) fn text(&self, site: Site) -> String {
        let Some(instr) = self.function[site.block].instrs.get(site.position as usize) else {
            return format!("the end of bb.{}", self.function[site.block].number);
        };
        let mut bare = instr.clone();
        bare.memory.clear();
        bare.operands.retain(|operand| !matches!(operand, lanefuzz_mir::Operand::RegMask(_)));
        let text = instr_text(self.function, &bare);
        ["renamable ", "killed ", ", implicit $exec", ", implicit $mode"]
            .iter()
            .fold(text, |text, noise| text.replace(noise, ""))
    }
}
