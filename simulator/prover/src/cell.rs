//! The places that hold values.

use lanefuzz_isa::{Half, Reg, RegFile, WaveSize};
use lanefuzz_mir::Function;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Home {
    Sgpr,
    Vgpr,
    Agpr,
    VirtualScalar,
    VirtualVector,
    /// A slot of the spill pseudos, by the position of its stack object.
    ScalarSlot,
    VectorSlot,
    /// A dword of a lowered frame that is no part of the program's own objects. `dword` is the number of its area.
    Stack,
    /// `$sp_reg` and its like, and what the lowering of one instruction needs between its steps.
    Unnamed,
    VectorTemporary,
    /// Stands for all memory that lanes share. Each effect gives it a new value.
    Memory,
    /// Stands for the program's stack objects, as one lane has them.
    PrivateMemory,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Part {
    Whole,
    Low,
    High,
    /// What `v_writelane` has put in each lane. The other parts of a vector cell are those of the lane that is followed.
    Lanes,
}

/// One dword, or a part of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cell {
    pub(crate) home: Home,
    pub(crate) number: u32,
    pub(crate) dword: u16,
    pub(crate) part: Part,
}

// Cells are looked up at every step, and one word is hashed four times as fast as four fields.
impl std::hash::Hash for Cell {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        let small = (self.home as u64) << 24 | (self.part as u64) << 16 | u64::from(self.dword);
        state.write_u64(small << 32 | u64::from(self.number));
    }
}

impl Cell {
    pub(crate) const MEMORY: Cell = Cell::new(Home::Memory, 0, 0);
    pub(crate) const PRIVATE_MEMORY: Cell = Cell::new(Home::PrivateMemory, 0, 0);
    pub(crate) const SCC: Cell = Cell::of(Reg::SCC);

    pub(crate) const fn new(home: Home, number: u32, dword: u32) -> Cell {
        Cell { home, number, dword: dword as u16, part: Part::Whole }
    }

    /// The first dword of `reg`, or its half.
    pub(crate) const fn of(reg: Reg) -> Cell {
        let home = match reg.file() {
            RegFile::Scalar => Home::Sgpr,
            RegFile::Vector => Home::Vgpr,
            RegFile::Accumulator => Home::Agpr,
        };
        let part = match reg.half() {
            None => Part::Whole,
            Some(half) => Part::of(half),
        };
        Cell { part, ..Cell::new(home, reg.index(), 0) }
    }

    pub(crate) fn all_of(reg: Reg) -> Vec<Cell> {
        if reg.half().is_some() { vec![Cell::of(reg)] } else { reg.units().map(Cell::of).collect() }
    }

    pub(crate) fn exec(wave: WaveSize) -> Vec<Cell> {
        Cell::all_of(Reg::exec(wave))
    }

    pub(crate) fn with(self, part: Part) -> Cell {
        Cell { part, ..self }
    }

    pub(crate) fn physical(self) -> Option<Reg> {
        match self.home {
            Home::Sgpr => Some(Reg::sgpr(self.number)),
            Home::Vgpr => Some(Reg::vgpr(self.number)),
            Home::Agpr => Some(Reg::agpr(self.number)),
            _ => None,
        }
    }

    /// Whether each lane has its own.
    pub(crate) fn is_vector(self) -> bool {
        matches!(
            self.home,
            Home::Vgpr
                | Home::Agpr
                | Home::VirtualVector
                | Home::VectorSlot
                | Home::Stack
                | Home::VectorTemporary
                | Home::PrivateMemory
        )
    }

    pub(crate) fn is_virtual(self) -> bool {
        matches!(self.home, Home::VirtualScalar | Home::VirtualVector)
    }

    pub(crate) fn is_exec(self) -> bool {
        self.home == Home::Sgpr && Reg::EXEC.indexes().contains(&self.number)
    }

    /// Its name in the MIR of `function`.
    pub(crate) fn name(self, function: &Function) -> String {
        match (self.physical(), self.home) {
            (Some(reg), _) => format!("${}", reg.mir_name()).replace("$$", "$"),
            (_, Home::VirtualScalar | Home::VirtualVector) => match &function.vregs[self.number as usize].name {
                lanefuzz_mir::VRegName::Number(number) => format!("%{number}"),
                lanefuzz_mir::VRegName::Named(name) => format!("%{name}"),
            },
            (_, Home::ScalarSlot | Home::VectorSlot) => {
                format!("%stack.{}", function.frame.objects[self.number as usize].id)
            }
            (_, Home::Stack) => format!("the slot at offset {}", 4 * self.number),
            (_, Home::Memory | Home::PrivateMemory) => "memory".to_owned(),
            _ => "a register".to_owned(),
        }
    }
}

impl Part {
    pub(crate) const fn of(half: Half) -> Part {
        match half {
            Half::Low => Part::Low,
            Half::High => Part::High,
        }
    }
}
