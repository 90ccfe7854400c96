//! Programs in a small structured language that has no registers, and its two spellings: generic MIR and LLVM IR.
//!
//! The language is in SSA form. Its control flow is a tree of `if`s and loops, each of which says whether its
//! condition may differ between lanes.

mod build;
mod generic;
mod ir;

pub(crate) use build::build;
pub(crate) use generic::to_generic;
pub(crate) use ir::print_ir;

use std::fmt;
use std::sync::Arc;

use lanefuzz_isa::Reg;
use lanefuzz_mir::ir::{Convention, IrType, Signature};
use lanefuzz_mir::{Generic, IntPredicate, Type};
use smallvec::SmallVec;

/// A whole program. A routine calls only itself and those before it, and the last one is the entry.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    routines: Vec<Routine>,
    /// Whether the IR says `inbounds` of the addresses that are.
    promises_bounds: bool,
}

impl Source {
    /// The routines that the entry can reach. The others would be compiled and never run.
    fn used(&self) -> impl Iterator<Item = &Routine> {
        let mut is_used = vec![false; self.routines.len()];
        for (index, routine) in self.routines.iter().enumerate().rev() {
            is_used[index] |= index + 1 == self.routines.len();
            if is_used[index] {
                routine.callees.iter().for_each(|callee| is_used[callee.0] = true);
            }
        }
        self.routines.iter().zip(is_used).filter_map(|(routine, is_used)| is_used.then_some(routine))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct RoutineId(usize);

#[derive(Clone, Debug)]
struct Routine {
    name: String,
    signature: Arc<Signature>,
    /// What its IR has in place of the signature's.
    ir_convention: Convention,
    /// The intrinsics and variables that its [lines](Statement::Line) name, as IR.
    declarations: Vec<String>,
    /// The type of each value. The first values are the parameters.
    types: Vec<Type>,
    arrays: Vec<Array>,
    /// The routines that it calls, or takes the address of.
    callees: Vec<RoutineId>,
    body: Vec<Statement>,
    /// A routine with no ending is only declared.
    ending: Option<Ending>,
}

/// An object in the frame.
#[derive(Clone, Copy, Debug)]
struct Array {
    bytes: u32,
    align: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct ArrayId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Value(u32);

impl Value {
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// As a [line](Statement::Line) names it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "${}", self.0)
    }
}

type Values = SmallVec<[Value; 4]>;

#[derive(Clone, Debug)]
enum Statement {
    Compute {
        results: Values,
        operation: Operation,
        arguments: Values,
    },
    Call {
        results: Values,
        call: Call,
    },
    /// Destroys registers, as inline assembly can.
    Clobber(Vec<Reg>),
    If(If),
    Loop(Loop),
    /// A line of LLVM IR, which generic MIR has no spelling for. `$7` in its text is the name of that value.
    Line {
        result: Option<Value>,
        idiom: &'static str,
        text: String,
    },
    /// Starts the block that lines call by the name of this value.
    Label(Value),
}

#[derive(Clone, Copy, Debug)]
enum Operation {
    Constant(i64),
    /// A generic opcode whose operands are all values.
    Generic(Generic),
    Compare(IntPredicate),
    /// Adds to a pointer, which may leave its object or be outside it. `G_PTR_ADD` does neither.
    Displace,
    /// Picks two elements from a pair of two-element vectors.
    Shuffle([u8; 2]),
    Load(Access),
    Store(Access),
    Intrinsic(Intrinsic),
    ArrayAddress(ArrayId),
    RoutineAddress(RoutineId),
    /// Takes the argument's number of bytes from the stack.
    Allocate {
        align: u32,
    },
}

#[derive(Clone, Copy, Debug)]
struct Access {
    align: u32,
    is_volatile: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Intrinsic {
    WorkItemId,
    WorkgroupId,
    CountLowLanes,
    CountHighLanes,
    ReadFirstLane,
    ReadLane,
    WriteLane,
    Ballot,
    SetInactive,
    WholeWave,
}

impl Intrinsic {
    fn name(self) -> &'static str {
        match self {
            Self::WorkItemId => "llvm.amdgcn.workitem.id.x",
            Self::WorkgroupId => "llvm.amdgcn.workgroup.id.x",
            Self::CountLowLanes => "llvm.amdgcn.mbcnt.lo",
            Self::CountHighLanes => "llvm.amdgcn.mbcnt.hi",
            Self::ReadFirstLane => "llvm.amdgcn.readfirstlane",
            Self::ReadLane => "llvm.amdgcn.readlane",
            Self::WriteLane => "llvm.amdgcn.writelane",
            Self::Ballot => "llvm.amdgcn.ballot",
            Self::SetInactive => "llvm.amdgcn.set.inactive",
            Self::WholeWave => "llvm.amdgcn.strict.wwm",
        }
    }

    fn is_convergent(self) -> bool {
        !matches!(self, Self::WorkItemId | Self::WorkgroupId | Self::CountLowLanes | Self::CountHighLanes)
    }
}

#[derive(Clone, Debug)]
struct Call {
    /// The callee, or for an indirect call a routine with the callee's signature.
    routine: RoutineId,
    address: Option<Value>,
    arguments: Values,
}

#[derive(Clone, Debug)]
struct If {
    condition: Value,
    is_divergent: bool,
    then: Vec<Statement>,
    /// Empty where there is no `else`.
    otherwise: Vec<Statement>,
    merges: Vec<Merge>,
}

/// A value that depends on the arm taken.
#[derive(Clone, Copy, Debug)]
struct Merge {
    result: Value,
    then: Value,
    otherwise: Value,
}

/// A loop that tests its condition after each trip.
#[derive(Clone, Debug)]
struct Loop {
    carried: Vec<Carried>,
    body: Vec<Statement>,
    is_done: Value,
    is_divergent: bool,
}

/// A value that is `initial` in the first trip and the last trip's `next` in the others. `result` is the final `next`.
#[derive(Clone, Copy, Debug)]
struct Carried {
    current: Value,
    initial: Value,
    next: Value,
    result: Value,
}

#[derive(Clone, Debug)]
enum Ending {
    Return(Values),
    TailCall(Call),
}

fn ir_type(ty: Type) -> IrType {
    let element = ty.address_space().map_or(IrType::Int(ty.element.bits() as u16), IrType::Pointer);
    if ty.is_vector() { IrType::Vector(ty.count.into(), Box::new(element)) } else { element }
}
