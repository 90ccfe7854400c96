//! The wait counters, and the instructions that wait on them in each generation.

use crate::{Feature, Generation, Inst, Op, Processor, Reg, Src};

/// How many operations of each kind a wait lets stay outstanding. `None` waits for none of that kind.
///
/// Before gfx12, `lds` and `scalar` are the one counter `lgkmcnt`. On gfx8 and gfx9, `load` and `store` are the one counter
/// `vmcnt`. A decoded wait then has both fields set, and an encoded one takes the smaller.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct WaitCounts {
    /// Vector memory loads: `vmcnt` or `loadcnt`.
    pub load: Option<u8>,
    /// Vector memory stores: `vmcnt`, `vscnt` or `storecnt`.
    pub store: Option<u8>,
    /// LDS operations: `lgkmcnt` or `dscnt`.
    pub lds: Option<u8>,
    /// Scalar loads and messages: `lgkmcnt` or `kmcnt`.
    pub scalar: Option<u8>,
    /// Exports: `expcnt`.
    pub export: Option<u8>,
}

const MAX_COUNT: u8 = 63;
const MAX_EXPORT: u8 = 7;

fn max_vector(processor: Processor) -> u8 {
    if processor.generation() == Generation::Gfx8 { 15 } else { MAX_COUNT }
}

fn max_lds(processor: Processor) -> u8 {
    if processor.is_gcn() { 15 } else { MAX_COUNT }
}

fn max_scalar(processor: Processor) -> u8 {
    if processor.has(Feature::SplitCounters) { 31 } else { max_lds(processor) }
}

/// A field of all ones waits for nothing.
fn count(field: i32, max: u8) -> Option<u8> {
    Some(field as u8 & max).filter(|&count| count != max)
}

fn field(count: Option<u8>, max: u8) -> i32 {
    count.map_or(max, |count| count.min(max)).into()
}

fn smaller(one: Option<u8>, other: Option<u8>) -> Option<u8> {
    one.into_iter().chain(other).min()
}

impl WaitCounts {
    /// Waits for everything.
    pub const ALL: Self = Self { load: Some(0), store: Some(0), lds: Some(0), scalar: Some(0), export: Some(0) };

    /// The largest value that each counter holds.
    pub fn limits(processor: Processor) -> Self {
        Self {
            load: Some(max_vector(processor)),
            store: Some(max_vector(processor)),
            lds: Some(max_lds(processor)),
            scalar: Some(max_scalar(processor)),
            export: Some(MAX_EXPORT),
        }
    }

    /// What an instruction waits for, if it is a wait on these counters.
    pub fn of(inst: &Inst, processor: Processor) -> Option<Self> {
        let none = Self::default();
        let (low, high) = (count(inst.imm, MAX_COUNT), count(inst.imm >> 8, MAX_COUNT));
        Some(match inst.op() {
            Op::S_WAITCNT => Self::unpack(inst.imm, processor),
            Op::S_WAITCNT_VMCNT | Op::S_WAIT_LOADCNT => Self { load: low, ..none },
            Op::S_WAITCNT_VSCNT | Op::S_WAIT_STORECNT => Self { store: low, ..none },
            Op::S_WAITCNT_LGKMCNT => Self { lds: low, scalar: low, ..none },
            Op::S_WAITCNT_EXPCNT | Op::S_WAIT_EXPCNT => Self { export: count(inst.imm, MAX_EXPORT), ..none },
            Op::S_WAIT_DSCNT => Self { lds: low, ..none },
            Op::S_WAIT_KMCNT => Self { scalar: count(inst.imm, max_scalar(processor)), ..none },
            Op::S_WAIT_LOADCNT_DSCNT => Self { load: high, lds: low, ..none },
            Op::S_WAIT_STORECNT_DSCNT => Self { store: high, lds: low, ..none },
            Op::S_WAIT_IDLE => Self::ALL,
            _ => return None,
        })
    }

    fn unpack(bits: i32, processor: Processor) -> Self {
        let (vector, lgkm, export) = match processor.generation() {
            Generation::Gfx8 | Generation::Gfx9 | Generation::Gfx10 => {
                (bits & 15 | (bits >> 14) << 4, bits >> 8, bits >> 4)
            }
            _ => (bits >> 10, bits >> 4, bits),
        };
        let (load, lds) = (count(vector, max_vector(processor)), count(lgkm, max_lds(processor)));
        let store = if processor.has(Feature::StoreCounter) { None } else { load };
        Self { load, store, lds, scalar: lds, export: count(export, MAX_EXPORT) }
    }

    /// The immediate of an `s_waitcnt` with these counts, unless it would wait for nothing.
    fn pack(self, processor: Processor) -> Option<i32> {
        let vector = if processor.has(Feature::StoreCounter) { self.load } else { smaller(self.load, self.store) };
        let lgkm = smaller(self.lds, self.scalar);
        vector.or(lgkm).or(self.export)?;
        let (vector, lgkm) = (field(vector, max_vector(processor)), field(lgkm, max_lds(processor)));
        let export = field(self.export, MAX_EXPORT);
        Some(match processor.generation() {
            Generation::Gfx8 | Generation::Gfx9 | Generation::Gfx10 => {
                vector & 15 | (vector >> 4) << 14 | lgkm << 8 | export << 4
            }
            _ => vector << 10 | lgkm << 4 | export,
        })
    }

    /// The instructions that wait for these counts.
    pub fn instructions(self, processor: Processor) -> Vec<Inst> {
        let instruction = |(op, imm)| {
            let mut inst = Inst::with_imm(op, imm);
            inst.src[0] = if op == Op::S_WAITCNT_VSCNT { Src::Reg(Reg::NULL) } else { Src::None };
            inst
        };
        self.operations(processor).map(instruction).collect()
    }

    /// The operation and the immediate of each of [`WaitCounts::instructions`]. A register operand is `null`.
    #[inline]
    pub fn operations(self, processor: Processor) -> impl Iterator<Item = (Op, i32)> {
        let wait = |op: Op, count: Option<u8>, max| count.map(|_| (op, field(count, max)));
        let waits = if processor.has(Feature::SplitCounters) {
            [
                wait(Op::S_WAIT_LOADCNT, self.load, MAX_COUNT),
                wait(Op::S_WAIT_STORECNT, self.store, MAX_COUNT),
                wait(Op::S_WAIT_DSCNT, self.lds, max_lds(processor)),
                wait(Op::S_WAIT_KMCNT, self.scalar, max_scalar(processor)),
                wait(Op::S_WAIT_EXPCNT, self.export, MAX_EXPORT),
            ]
        } else {
            let stores = wait(Op::S_WAITCNT_VSCNT, self.store, MAX_COUNT);
            [self.pack(processor).map(|bits| (Op::S_WAITCNT, bits)), stores, None, None, None]
        };
        waits.into_iter().flatten().filter(move |wait| wait.0.plain().is_on(processor))
    }
}
