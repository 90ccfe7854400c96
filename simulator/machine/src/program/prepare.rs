//! Prepares one instruction from its bytes, wherever it stands.
//!
//! A fuzzer loads thousands of small programs a second, and runs most instructions only a few times, so preparing
//! them costs more than running them. Its programs share most of their instructions, so each thread keeps those that
//! it has seen. The cache changes no result.

use std::cell::RefCell;
use std::sync::Arc;

use lanefuzz_isa::{Inst, Op, Pattern, Reg, RegFile, Target, VgprBanks, decode};
use lanefuzz_wave::{Condition, Site, Step, StepOptions};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::banks::{banks_after, in_banks, starts_afresh};
use super::code::{Callee, Control, Extents};
use super::export::Export;
use super::footprint::Footprint;

/// An instruction, apart from its place.
pub(super) struct Prepared {
    /// In bytes. What cannot be decoded counts as one dword.
    pub(super) size: u32,
    pub(super) control: Option<Control>,
    pub(super) extents: Extents,
    pub(super) footprint: Arc<Footprint>,
    pub(super) step: Step,
    /// The banks after it, unless it takes them from a register.
    pub(super) banks: Option<VgprBanks>,
}

impl Prepared {
    /// `inst` is in `banks` already.
    fn new(inst: &Inst, size: u32, banks: VgprBanks, target: Target, options: StepOptions) -> Self {
        let step = control(inst, target).map_or_else(
            || Step::with_options(inst, target, options, Site::default()).or(Err(Control::Unsupported)),
            Err,
        );
        let (control, step) = step.map_or_else(|control| (Some(control), nothing(target)), |step| (None, step));
        let footprint = Arc::new(Footprint::new(inst, target));
        Self { size, control, extents: extents(inst), footprint, step, banks: banks_after(inst, banks, target) }
    }

    /// The banks that the next instruction is decoded in, if this one was in `own`.
    pub(super) fn next_banks(&self, own: VgprBanks) -> VgprBanks {
        if starts_afresh(self.footprint.op) { VgprBanks::FIRST } else { self.banks.unwrap_or(own) }
    }

    fn of_export(export: Export, target: Target) -> Self {
        let footprint = Arc::new(Footprint::of_vector_reads(export.sources().map(|(_, reg)| reg)));
        Self { size: Export::SIZE, footprint, ..Self::inert(Control::Export(export), target) }
    }

    pub(super) fn inert(control: Control, target: Target) -> Self {
        Self {
            size: 4,
            control: Some(control),
            extents: [0; 3],
            footprint: Arc::new(Footprint::empty()),
            step: nothing(target),
            banks: Some(VgprBanks::FIRST),
        }
    }
}

fn nothing(target: Target) -> Step {
    Step::new(&Inst::new(Op::S_NOP), target).expect("every processor has `s_nop`")
}

/// The instructions prepared for one target.
pub(super) struct Preparer {
    target: Target,
    options: StepOptions,
    /// By an instruction's bytes, and then their number with the banks. No instruction's bytes begin those of another.
    known: FxHashMap<[u32; 4], u32>,
    /// The first stands for all that cannot be decoded.
    prepared: Vec<Prepared>,
}

/// How many instructions a thread keeps. More would be slower to fetch from memory than to prepare again.
const CAPACITY: usize = 4096;

thread_local! {
    static PREPARER: RefCell<Option<Preparer>> = const { RefCell::new(None) };
}

/// Only the latest target's instructions are kept, since successive programs are alike only while the target stays.
pub(super) fn with_preparer<T>(target: Target, options: StepOptions, work: impl FnOnce(&mut Preparer) -> T) -> T {
    PREPARER.with_borrow_mut(|kept| {
        kept.take_if(|kept| (kept.target, kept.options) != (target, options) || kept.prepared.len() > CAPACITY);
        work(kept.get_or_insert_with(|| {
            let mut prepared = Vec::with_capacity(CAPACITY);
            prepared.push(Prepared::inert(Control::Unsupported, target));
            Preparer {
                target,
                options,
                known: FxHashMap::with_capacity_and_hasher(CAPACITY / 2, FxBuildHasher),
                prepared,
            }
        }))
    })
}

impl Preparer {
    /// The instruction at the start of `code`, as an index for [`Preparer::get`], and its size.
    pub(super) fn prepare(&mut self, code: &[u8], banks: VgprBanks) -> (u32, u32) {
        let word = |index: usize| code.as_chunks().0.get(index).map(|&bytes| u32::from_le_bytes(bytes));
        let key = |size: usize| {
            let kept = |index: usize| if 4 * index < size { word(index) } else { Some(0) };
            if size <= 12 { Some([kept(0)?, kept(1)?, kept(2)?, size as u32 | banks.in_mode()]) } else { None }
        };
        // The encodings of two dwords or more start with two ones. Any may have one more dword after it.
        let least = if word(0).is_some_and(|word| word >> 30 == 3) { 8 } else { 4 };
        let known = [least, least + 4].into_iter().find_map(|size| Some((*self.known.get(&key(size)?)?, size as u32)));
        known.unwrap_or_else(|| {
            let prepared = match (decode(code, self.target, 0), Export::decode(code, self.target)) {
                (Ok((inst, size)), _) => {
                    Prepared::new(&in_banks(inst, banks), size as u32, banks, self.target, self.options)
                }
                (Err(_), Some(export)) => Prepared::of_export(export, self.target),
                (Err(_), None) => return (0, 4),
            };
            let (index, size) = (self.prepared.len() as u32, prepared.size);
            self.prepared.push(prepared);
            self.known.extend(key(size as usize).map(|key| (key, index)));
            (index, size)
        })
    }

    pub(super) fn get(&self, index: u32) -> &Prepared {
        &self.prepared[index as usize]
    }
}

/// A branch counts as wild until its target is found, and an address counts from the next instruction.
fn control(inst: &Inst, target: Target) -> Option<Control> {
    const DEBUG_TRAP: i32 = 3;
    let (source, label) = (inst.src[0].reg(), (4 * i64::from(inst.imm as i16)) as u64);
    Some(match (inst.op(), inst.dst, source) {
        (Op::S_BRANCH, ..) => Control::WildBranch { condition: None, target: label },
        (Op::S_ADD_PC_I64, _, None) => Control::WildBranch { condition: None, target: inst.src[0].constant()? },
        (Op::S_GETPC_B64, Some(result), _) => Control::GetPc(result),
        (Op::S_SETPC_B64, _, Some(target)) => Control::SetPc { target, is_relative: false },
        (Op::S_SWAPPC_B64, Some(link), Some(target)) => Control::Call { link, target: Callee::Register(target) },
        (Op::S_CALL_B64, Some(link), _) => Control::Call { link, target: Callee::Address(label) },
        (Op::S_BARRIER, ..) => Control::Barrier { signals: true, waits: true },
        (Op::S_BARRIER_SIGNAL_IMM, ..) => Control::Barrier { signals: true, waits: false },
        (Op::S_BARRIER_WAIT, ..) => Control::Barrier { signals: false, waits: true },
        (Op::S_ENDPGM, ..) => Control::End,
        (Op::S_TRAP, ..) if inst.imm == DEBUG_TRAP => Control::Barrier { signals: false, waits: false },
        (Op::S_SETHALT, ..) if inst.imm == 0 => Control::Barrier { signals: false, waits: false },
        (Op::S_TRAP | Op::S_SETHALT, ..) => Control::Trap,
        (Op::S_CODE_END, ..) => Control::Outside,
        (op, ..) => Control::WildBranch { condition: Some(Condition::of(op, target.wave)?), target: label },
    })
}

pub(crate) fn extents(inst: &Inst) -> Extents {
    let mut extents = Extents::default();
    for reg in allocated_registers(inst) {
        extents[reg.file() as usize] = extents[reg.file() as usize].max(reg.end() as u16);
    }
    extents
}

/// The operands that count against a kernel's allocation.
pub(crate) fn allocated_registers(inst: &Inst) -> impl Iterator<Item = Reg> + use<> {
    let named = inst.src.into_iter().filter_map(|src| src.reg()).chain(inst.dst).chain(inst.dst2);
    // Of a block, only the registers that M0 chooses need to exist.
    let is_block = inst.opcode.access().is_some_and(|access| access.pattern == Pattern::Block);
    let used = named.map(move |reg| if is_block && reg.dwords() == 32 { reg.dword(0) } else { reg });
    used.filter(|reg| reg.file() != RegFile::Scalar || reg.is_sgpr())
}
