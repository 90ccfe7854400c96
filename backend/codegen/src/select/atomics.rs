//! Atomic operations of 32 and 64 bits, in global and flat memory and in LDS.
//!
//! One that is ordered more strongly than `monotonic` stands between two fences.

use super::memory::access_of;
use super::words::Words;
use super::{Selected, Selector, vreg};
use lanefuzz_isa::{Form, Op, RegFile, Role};
use lanefuzz_mir::{AddressSpace, Generic, Instr, IntPredicate, Operand, Pseudo};

/// The operands of a sequentially consistent fence for the whole system.
const STRONGEST_FENCE: [Operand; 2] = [Operand::Imm(7), Operand::Imm(1)];

/// The instructions for global memory, flat memory and LDS, each at 32 and at 64 bits.
#[rustfmt::skip]
pub(super) fn operations(generic: Generic) -> Option<[[Op; 2]; 3]> {
    use {Generic::*, Op::*};
    Some(match generic {
        G_ATOMICRMW_XCHG => [[GLOBAL_ATOMIC_SWAP, GLOBAL_ATOMIC_SWAP_X2], [FLAT_ATOMIC_SWAP, FLAT_ATOMIC_SWAP_X2], [DS_WRXCHG_RTN_B32, DS_WRXCHG_RTN_B64]],
        G_ATOMICRMW_ADD => [[GLOBAL_ATOMIC_ADD, GLOBAL_ATOMIC_ADD_X2], [FLAT_ATOMIC_ADD, FLAT_ATOMIC_ADD_X2], [DS_ADD_RTN_U32, DS_ADD_RTN_U64]],
        G_ATOMICRMW_SUB => [[GLOBAL_ATOMIC_SUB, GLOBAL_ATOMIC_SUB_X2], [FLAT_ATOMIC_SUB, FLAT_ATOMIC_SUB_X2], [DS_SUB_RTN_U32, DS_SUB_RTN_U64]],
        G_ATOMICRMW_AND => [[GLOBAL_ATOMIC_AND, GLOBAL_ATOMIC_AND_X2], [FLAT_ATOMIC_AND, FLAT_ATOMIC_AND_X2], [DS_AND_RTN_B32, DS_AND_RTN_B64]],
        G_ATOMICRMW_OR => [[GLOBAL_ATOMIC_OR, GLOBAL_ATOMIC_OR_X2], [FLAT_ATOMIC_OR, FLAT_ATOMIC_OR_X2], [DS_OR_RTN_B32, DS_OR_RTN_B64]],
        G_ATOMICRMW_XOR => [[GLOBAL_ATOMIC_XOR, GLOBAL_ATOMIC_XOR_X2], [FLAT_ATOMIC_XOR, FLAT_ATOMIC_XOR_X2], [DS_XOR_RTN_B32, DS_XOR_RTN_B64]],
        G_ATOMICRMW_MAX => [[GLOBAL_ATOMIC_SMAX, GLOBAL_ATOMIC_SMAX_X2], [FLAT_ATOMIC_SMAX, FLAT_ATOMIC_SMAX_X2], [DS_MAX_RTN_I32, DS_MAX_RTN_I64]],
        G_ATOMICRMW_MIN => [[GLOBAL_ATOMIC_SMIN, GLOBAL_ATOMIC_SMIN_X2], [FLAT_ATOMIC_SMIN, FLAT_ATOMIC_SMIN_X2], [DS_MIN_RTN_I32, DS_MIN_RTN_I64]],
        G_ATOMICRMW_UMAX => [[GLOBAL_ATOMIC_UMAX, GLOBAL_ATOMIC_UMAX_X2], [FLAT_ATOMIC_UMAX, FLAT_ATOMIC_UMAX_X2], [DS_MAX_RTN_U32, DS_MAX_RTN_U64]],
        G_ATOMICRMW_UMIN => [[GLOBAL_ATOMIC_UMIN, GLOBAL_ATOMIC_UMIN_X2], [FLAT_ATOMIC_UMIN, FLAT_ATOMIC_UMIN_X2], [DS_MIN_RTN_U32, DS_MIN_RTN_U64]],
        G_ATOMICRMW_UINC_WRAP => [[GLOBAL_ATOMIC_INC, GLOBAL_ATOMIC_INC_X2], [FLAT_ATOMIC_INC, FLAT_ATOMIC_INC_X2], [DS_INC_RTN_U32, DS_INC_RTN_U64]],
        G_ATOMICRMW_UDEC_WRAP => [[GLOBAL_ATOMIC_DEC, GLOBAL_ATOMIC_DEC_X2], [FLAT_ATOMIC_DEC, FLAT_ATOMIC_DEC_X2], [DS_DEC_RTN_U32, DS_DEC_RTN_U64]],
        G_ATOMICRMW_FADD => [[GLOBAL_ATOMIC_ADD_F32, GLOBAL_ATOMIC_ADD_F64], [FLAT_ATOMIC_ADD_F32, FLAT_ATOMIC_ADD_F64], [DS_ADD_RTN_F32, DS_ADD_RTN_F64]],
        G_ATOMICRMW_FMIN => [[GLOBAL_ATOMIC_FMIN, GLOBAL_ATOMIC_MIN_F64], [FLAT_ATOMIC_FMIN, FLAT_ATOMIC_MIN_F64], [DS_MIN_RTN_F32, DS_MIN_RTN_F64]],
        G_ATOMICRMW_FMAX => [[GLOBAL_ATOMIC_FMAX, GLOBAL_ATOMIC_MAX_F64], [FLAT_ATOMIC_FMAX, FLAT_ATOMIC_MAX_F64], [DS_MAX_RTN_F32, DS_MAX_RTN_F64]],
        G_ATOMIC_CMPXCHG | G_ATOMIC_CMPXCHG_WITH_SUCCESS =>
            [[GLOBAL_ATOMIC_CMPSWAP, GLOBAL_ATOMIC_CMPSWAP_X2], [FLAT_ATOMIC_CMPSWAP, FLAT_ATOMIC_CMPSWAP_X2], [DS_CMPST_RTN_B32, DS_CMPST_RTN_B64]],
        _ => return None,
    })
}

impl Selector<'_> {
    pub(super) fn atomic(&mut self, [global, flat, lds]: [[Op; 2]; 3], instr: &Instr) -> Selected {
        let (old, pointer) = (vreg(instr, 0)?, vreg(instr, instr.def_count())?);
        let (memory, bits) = access_of(instr, 0)?;
        let width = [32, 64].iter().position(|&width| width == bits).ok_or("an atomic must have 32 or 64 bits")?;
        let route = self.route(pointer, 0, bits / 8, memory, false)?;
        let opcode = match self.ty(pointer).address_space() {
            _ if route.is_flat() => flat[width].form(Form::RTN),
            Some(AddressSpace::GLOBAL) => global[width].form(route.form | Form::RTN),
            Some(AddressSpace::LOCAL) => self.lds_atomic(lds[width]).plain(),
            _ => return Err("the backend has no atomics in this address space"),
        };
        if self.ty(old).is_vector() || opcode.on(self.context.processor()).is_none() {
            return Err("the backend has no instruction for this atomic on this processor");
        }
        let sources = instr.operands[instr.def_count() + 1..].iter().filter_map(Operand::as_virtual);
        let sources: Vec<Words> = sources.map(|source| self.words(source)).collect();
        let (data, result) = (self.atomic_data(opcode.op, sources)?, self.new_reg(RegFile::Vector, bits / 32));
        let access = self.context.instr_by_role(opcode, |info| match info.role {
            Role::Dst => result,
            Role::DATA => data[0],
            Role::DATA1 => data[1],
            Role::ADDRESS => route.address.vector,
            Role::BASE => route.address.base,
            Role::Offset => Operand::Imm(route.address.offset),
            // The lowest cache bit makes it return the old value.
            Role::CachePolicy => Operand::Imm(1),
            _ => Operand::Imm(0),
        });
        let is_ordered = memory
            .ordering
            .is_some_and(|text| ["acq", "release", "seq_cst"].iter().any(|word| self.function[text].contains(word)));
        let fence = is_ordered.then(|| Instr::new(Pseudo::ATOMIC_FENCE, STRONGEST_FENCE));
        self.lift_lds_limit(opcode.op);
        self.out.extend(fence.clone().into_iter().chain([access.with_memory(memory)]).chain(fence));
        let words = self.split(result, bits / 32);
        self.define(old, &words);
        if instr.def_count() == 2 {
            let [found, expected] = [old, vreg(instr, 3)?].map(|value| self.value(value));
            let succeeded = self.compare(IntPredicate::Eq, &found, &expected);
            self.define_condition(vreg(instr, 1)?, succeeded);
        }
        Ok(())
    }

    /// From gfx11, LDS has another instruction for compare and exchange.
    fn lds_atomic(&self, op: Op) -> Op {
        match op {
            _ if op.is_on(self.context.processor()) => op,
            Op::DS_CMPST_RTN_B32 => Op::DS_CMPSTORE_RTN_B32,
            Op::DS_CMPST_RTN_B64 => Op::DS_CMPSTORE_RTN_B64,
            _ => op,
        }
    }

    /// The first data operand and the second. `sources` are one value, or the expected value and the new one.
    fn atomic_data(&mut self, op: Op, sources: Vec<Words>) -> Selected<[Operand; 2]> {
        let mut tuple = |words: &[Operand]| self.tuple(RegFile::Vector, words);
        Ok(match (op, &sources[..]) {
            (_, [value]) => [tuple(value); 2],
            (Op::DS_CMPST_RTN_B32 | Op::DS_CMPST_RTN_B64, [expected, new]) => [tuple(expected), tuple(new)],
            (Op::DS_CMPSTORE_RTN_B32 | Op::DS_CMPSTORE_RTN_B64, [expected, new]) => [tuple(new), tuple(expected)],
            (_, [expected, new]) => [tuple(&[&new[..], expected].concat()); 2],
            _ => return Err("it has the wrong number of operands"),
        })
    }
}
