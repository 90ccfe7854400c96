//! Gives every virtual register a place of its own, above the physical registers.

use crate::stop::{Outcome, unsupported};
use lanefuzz_isa::{Half, Processor, Reg, RegFile};
use lanefuzz_mir::{self as mir, Bank, FrameIndex, Function, Operand, Placeholder, RegFlags, RegOperand, VReg};
use rustc_hash::FxHashMap;
use std::ops::Range;

const SCALARS: u32 = RegFile::Scalar.physical_count();

// What the launch or the caller supplied, kept where no instruction can overwrite it.
pub(crate) const KERNARG_POINTER: Reg = Reg::sgprs(SCALARS, 2);
pub(crate) const IMPLICIT_ARGUMENT_POINTER: Reg = Reg::sgprs(SCALARS + 2, 2);
pub(crate) const DISPATCH_POINTER: Reg = Reg::sgprs(SCALARS + 4, 2);
pub(crate) const QUEUE_POINTER: Reg = Reg::sgprs(SCALARS + 6, 2);
pub(crate) const DISPATCH_ID: Reg = Reg::sgprs(SCALARS + 8, 2);
pub(crate) const WORKGROUP_IDS: Reg = Reg::sgprs(SCALARS + 10, 3);

/// A wave stores every VGPR up to the last in use, so this follows the processor's own as closely as it can.
pub(crate) fn work_item_ids(processor: Processor) -> Reg {
    Reg::vgpr(processor.vgpr_count())
}

/// The first scalar and vector index that functions may take.
pub(super) fn first_free(processor: Processor) -> (u32, u32) {
    (WORKGROUP_IDS.end(), work_item_ids(processor).end())
}

/// What else needs a register that the function does not name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Hidden {
    /// The value on its way into the phi that defines this register.
    Incoming(VReg),
    SgprSlot(FrameIndex),
    /// Nothing writes it.
    Undefined,
}

pub(super) struct Registers {
    places: Vec<Reg>,
    hidden: FxHashMap<(Hidden, RegFile, u32), Reg>,
    first: (u32, u32),
    next: (u32, u32),
    /// After frame lowering, `undef` also marks reads that do matter, such as the saves in a prologue.
    trusts_undef: bool,
    pub(super) stack_pointer: Reg,
}

impl Registers {
    pub(super) fn new(function: &Function, first: (u32, u32), is_lowered: bool) -> Registers {
        let (places, hidden) = Default::default();
        let mut registers =
            Registers { places, hidden, first, next: first, trusts_undef: !is_lowered, stack_pointer: Reg::NULL };
        registers.stack_pointer =
            function.info.stack_pointer.as_physical().unwrap_or_else(|| registers.fresh(RegFile::Scalar, 1));
        for info in &function.vregs {
            let is_scalar = info.class.is_some_and(|class| class.bank() == Bank::Sgpr);
            let place = registers
                .fresh(if is_scalar { RegFile::Scalar } else { RegFile::Vector }, info.dwords().min(u8::MAX.into()));
            registers.places.push(if info.class.is_some_and(|class| class.bits() == 16) {
                place.with_half(Half::Low)
            } else {
                place
            });
        }
        registers
    }

    pub(super) fn fresh(&mut self, file: RegFile, dwords: u32) -> Reg {
        let next = if file == RegFile::Scalar { &mut self.next.0 } else { &mut self.next.1 };
        *next += dwords;
        Reg::new(if file == RegFile::Scalar { file } else { RegFile::Vector }, *next - dwords, dwords)
    }

    /// A register of the same file and width as `like`, the same one each time.
    pub(super) fn hidden(&mut self, purpose: Hidden, like: Reg) -> Reg {
        let key = (purpose, like.file(), like.dwords());
        let reg = self.hidden.get(&key).copied().unwrap_or_else(|| self.fresh(like.file(), like.dwords()));
        self.hidden.insert(key, reg);
        like.half().map_or(reg, |half| reg.with_half(half))
    }

    pub(super) fn range(&self, file: RegFile) -> Range<u32> {
        if file == RegFile::Scalar { self.first.0..self.next.0 } else { self.first.1..self.next.1 }
    }

    pub(super) fn place(&self, vreg: VReg) -> Reg {
        self.places[vreg.0 as usize]
    }

    /// The register that an operand names.
    pub(super) fn named(&mut self, operand: &RegOperand) -> Reg {
        match operand.reg {
            mir::Reg::Physical(reg) => reg,
            mir::Reg::Placeholder(Placeholder::StackPointer) => self.stack_pointer,
            mir::Reg::Placeholder(Placeholder::ScratchDescriptor) => self.hidden(Hidden::Undefined, Reg::sgprs(0, 4)),
            mir::Reg::Placeholder(_) => self.hidden(Hidden::Undefined, Reg::sgpr(0)),
            mir::Reg::Virtual(vreg) => part(self.place(vreg), operand.sub),
        }
    }

    /// The register to read or write for an operand. An `undef` use reads nothing, whatever its register holds.
    pub(super) fn of(&mut self, operand: &Operand) -> Outcome<Reg> {
        let Operand::Reg(operand) = operand else { return unsupported("something else where a register belongs") };
        let reg = self.named(operand);
        let is_unread = self.trusts_undef && !operand.is_def() && operand.flags.contains(RegFlags::UNDEF);
        Ok(if is_unread { self.hidden(Hidden::Undefined, reg) } else { reg })
    }
}

pub(super) fn part(reg: Reg, sub: mir::SubReg) -> Reg {
    match sub.high_half() {
        _ if sub.is_none() => reg,
        Some(high) => reg.dword(sub.first()).with_half(if high { Half::High } else { Half::Low }),
        None => reg.slice(sub.first(), sub.dwords()),
    }
}
