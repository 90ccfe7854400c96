//! Moves, lane moves and arithmetic. Only what spill and frame code does is followed.

use super::Walk;
use super::state::{Lane, State};
use super::value::{FrameAddress, Kind, Lanes, Value};
use crate::decode::{Action, Arithmetic, Decoded};
use crate::rule::{Certainty, Flaw, Rule};
use lanefuzz_isa::{Flag, Inst, Op, Reg, Src};
use smallvec::SmallVec;

impl Walk<'_> {
    pub(super) fn compute(&mut self, decoded: &Decoded, state: &mut State) {
        let inst = &decoded.inst;
        match (decoded.action, inst.dst) {
            (Action::Move, Some(dst)) => self.copy(inst, dst, state),
            (Action::Logic(table), Some(dst)) => self.logic(table, dst, [inst.src[0], inst.src[1]], state),
            (Action::SaveExec { table, gives_old }, Some(dst)) => {
                self.save_exec(table, gives_old, dst, inst.src[0], state)
            }
            (Action::Arithmetic(arithmetic), Some(dst)) => {
                let known = self.arithmetic(arithmetic, inst, state);
                self.opaque(decoded, true, state);
                if let Some(value) = known {
                    self.write(dst, value, state);
                    self.spoil_flag_if(matches!(value.kind, Kind::Frame(_)), decoded, state);
                }
            }
            (Action::WriteLane, Some(dst)) if inst.src[1].constant().is_some() => self.write_lane(inst, dst, state),
            (Action::ReadLane | Action::ReadFirstLane, Some(dst)) => {
                let value = self.read_lane(decoded, state);
                state.set(dst, value);
            }
            (Action::IndexedWrite, _) => {
                self.opaque(decoded, false, state);
                for reg in state.registers().filter(|reg| reg.is_sgpr() || !reg.is_scalar()) {
                    if state.get(reg).kind == Kind::Unwritten {
                        state.set(reg, Value::COMPUTED);
                    }
                }
            }
            (action, _) => self.opaque(decoded, action == Action::Other(true), state),
        }
    }

    fn copy(&mut self, inst: &Inst, dst: Reg, state: &mut State) {
        let src = match inst.op() {
            Op::S_MOVK_I32 => Src::Const(inst.imm as i16 as u32 as u64),
            Op::S_BITSET0_B32 => Src::Reg(dst),
            _ => inst.src[0],
        };
        let values: SmallVec<[Value; 2]> = (0..dst.dwords()).map(|dword| self.read(src, dword, state)).collect();
        for (reg, value) in dst.units().zip(values) {
            let is_lost = inst.op() == Op::S_BITSET0_B32 && !matches!(value.kind, Kind::Frame(_));
            self.write(reg, if is_lost { Value::COMPUTED } else { value }, state);
        }
    }

    /// An instruction whose results are not followed. With `spreads`, they depend on all of its sources.
    pub(super) fn opaque(&mut self, decoded: &Decoded, spreads: bool, state: &mut State) {
        let inst = &decoded.inst;
        let is_on = !decoded.is_masked || !self.has_spills || state.is_on();
        let mut is_unwritten = false;
        if spreads && is_on {
            for reg in inst.src.iter().filter_map(|src| src.reg()) {
                let value = state.get(reg);
                is_unwritten |= value.kind == Kind::Unwritten;
                if self.has_spills && (reg.is_scalar() || !state.is_whole_wave()) {
                    self.check_unspoilt(reg.dword(0), value);
                }
            }
        } else if matches!(inst.op(), Op::S_CSELECT_B32 | Op::S_CSELECT_B64) {
            self.check_unspoilt(Reg::SCC, state.get(Reg::SCC));
        }

        for &reg in &decoded.writes {
            let mut value = if is_unwritten { Value::UNWRITTEN } else { self.result(reg, state) };
            if reg.is_scalar() && !is_on {
                // A lane that is off gets a zero in any mask that the VALU makes.
                value.bit = Some(false);
            }
            if reg.overlaps(Reg::EXEC) {
                value.kind = Kind::Mask;
            } else if reg.is_scalar() && decoded.is_masked && !is_unwritten {
                value.kind = Kind::Condition(Some(self.position));
            }
            reg.whole().units().for_each(|reg| self.write(reg, value, state));
        }
        debug_assert!(!inst.opcode.is(Flag::Branch), "branches are followed apart");
    }

    /// LLVM has put such code between a compare and the use of its SCC. An add with carry is there to keep SCC.
    pub(super) fn spoil_flag_if(&self, is_frame_code: bool, decoded: &Decoded, state: &mut State) {
        if is_frame_code && decoded.writes(Reg::SCC) && decoded.inst.op() != Op::S_ADDC_U32 {
            state.set(Reg::SCC, Value::of(Kind::Spoilt(Rule::FrameFlag, self.position)));
        }
    }

    fn arithmetic(&mut self, arithmetic: Arithmetic, inst: &Inst, state: &State) -> Option<Value> {
        let second = if inst.op() == Op::S_ADDK_I32 { Src::Const(inst.imm as i16 as u32 as u64) } else { inst.src[1] };
        let [mut left, mut right] = [inst.src[0], second].map(|src| self.read(src, 0, state).kind);
        let is_commuted = matches!((arithmetic, left), (Arithmetic::Add | Arithmetic::Multiply, Kind::Constant(_)));
        if is_commuted || arithmetic == Arithmetic::ShiftRightReversed {
            std::mem::swap(&mut left, &mut right);
        }

        let is_shift = matches!(arithmetic, Arithmetic::ShiftRight | Arithmetic::ShiftRightReversed);
        let number = match (left, right) {
            // A kernel adds its wave's offset to the descriptor.
            (Kind::Descriptor(_), _) if arithmetic == Arithmetic::Add && self.body.kernel.is_some() => {
                return Some(Value::of(left));
            }
            (Kind::Constant(amount), Kind::Frame(_)) if is_shift && amount == self.scale.ilog2() => {
                let message = "the operands of the shift that makes a frame address are swapped".to_owned();
                self.report(Flaw::new(Rule::ShiftByPointer, Certainty::Suspect, self.position, message));
                return None;
            }
            (Kind::Untracked, _) => return Some(Value::UNTRACKED),
            (_, Kind::Constant(number)) => number,
            _ => return None,
        };
        match (left, arithmetic) {
            (Kind::Frame(address), _) => Some(Value::of(Kind::Frame(self.moved(address, arithmetic, number)?))),
            (Kind::Constant(bits), Arithmetic::Add) if inst.op() != Op::S_ADDC_U32 => {
                Some(Value::constant(bits.wrapping_add(number)))
            }
            (Kind::Constant(bits), Arithmetic::Subtract) => Some(Value::constant(bits.wrapping_sub(number))),
            (Kind::Constant(bits), Arithmetic::ShiftLeft) => Some(Value::constant(bits.wrapping_shl(number))),
            (Kind::Constant(bits), _) if is_shift => Some(Value::constant(bits.wrapping_shr(number))),
            _ => None,
        }
    }

    fn moved(&self, address: FrameAddress, arithmetic: Arithmetic, number: u32) -> Option<FrameAddress> {
        let FrameAddress { offset, is_shifted, .. } = address;
        let lanes = self.body.target.wave.lanes();
        let shifted = |is_shifted: bool, offset: i32| Some(FrameAddress { is_shifted, offset, ..address });
        match arithmetic {
            Arithmetic::Add => shifted(is_shifted, offset.wrapping_add_unsigned(number)),
            Arithmetic::Subtract => shifted(is_shifted, offset.wrapping_sub_unsigned(number)),
            Arithmetic::ShiftRight | Arithmetic::ShiftRightReversed if !is_shifted && number == lanes.ilog2() => {
                shifted(true, offset >> number)
            }
            Arithmetic::MultiplyHigh if !is_shifted && u64::from(number) * u64::from(lanes) == 1 << 32 => {
                shifted(true, offset >> lanes.ilog2())
            }
            Arithmetic::ShiftLeft if is_shifted && number == lanes.ilog2() => shifted(false, offset << number),
            Arithmetic::Multiply if is_shifted && number == lanes => shifted(false, offset << lanes.ilog2()),
            _ => None,
        }
    }

    fn lane_of(&self, inst: &Inst) -> Option<usize> {
        Some(inst.src[1].constant()? as usize % self.body.target.wave.lanes() as usize)
    }

    fn write_lane(&mut self, inst: &Inst, dst: Reg, state: &mut State) {
        let old = state.get(dst);
        let mut lanes = self.tables.lanes(old).cloned().unwrap_or_else(|| {
            // The program itself may put one lane into a vector that it has computed.
            let others =
                if matches!(old.kind, Kind::Unwritten | Kind::Entry(_)) { Value::UNWRITTEN } else { Value::UNTRACKED };
            Lanes { values: [others; 64], intruder: None }
        });
        lanes.values[self.lane_of(inst).expect("the caller has asked")] = self.read(inst.src[0], 0, state);
        self.check_save(inst.src[0], state);
        if matches!(state.lane, Lane::OffSince(_)) {
            lanes.intruder.get_or_insert(self.position);
        }
        state.set(dst, self.tables.with_lanes(lanes));
    }

    fn read_lane(&mut self, decoded: &Decoded, state: &State) -> Value {
        let vector = self.read(decoded.inst.src[0], 0, state);
        let is_first = decoded.action == Action::ReadFirstLane;
        match (vector.kind, self.lane_of(&decoded.inst)) {
            (Kind::Untracked | Kind::Mixed, _) => vector,
            (Kind::Lanes(_), Some(lane)) if !is_first => self.tables.lanes(vector).expect("it has lanes").values[lane],
            _ if is_first && !state.is_on() && self.has_spills => Value::UNTRACKED,
            // These are the same in every lane. A prologue saves the frame pointer so.
            (Kind::Entry(reg), _) if reg.is_scalar() => Value::of(vector.kind),
            (Kind::Frame(_) | Kind::Constant(_) | Kind::Descriptor(_), _) if is_first => vector,
            (Kind::Unwritten, _) if state.lane == Lane::On => vector,
            (Kind::Spoilt(Rule::NarrowSave | Rule::Clobbered, _), _) => vector,
            _ => Value::COMPUTED,
        }
    }
}
