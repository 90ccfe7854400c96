//! Logic on masks, and the writes of EXEC that turn the lane off and on.

use super::state::{Lane, State};
use super::value::{FrameAddress, Kind, Value};
use super::{States, Walk};
use crate::decode::{Action, Decoded, logic};
use crate::rule::{Certainty, Flaw, Position, Rule};
use lanefuzz_isa::{Reg, Src};
use smallvec::{SmallVec, smallvec};

/// Bit `a + 2 * b` of `table`, if the bits that are not known do not matter to it.
fn apply(table: u8, left: Option<bool>, right: Option<bool>) -> Option<bool> {
    let fits = |bit: Option<bool>, row: u8| bit.is_none_or(|bit| u8::from(bit) == row);
    let mut results =
        (0..4).filter(|row| fits(left, row & 1) && fits(right, row >> 1)).map(|row| table >> row & 1 == 1);
    let first = results.next()?;
    results.all(|other| other == first).then_some(first)
}

fn combine(table: u8, left: Value, right: Value, position: Position) -> Value {
    const ALL: Kind = Kind::Constant(u32::MAX);
    let kind = match (table, left.kind, right.kind) {
        (logic::OR, ALL, _) | (logic::OR, _, ALL) => ALL,
        (logic::XOR, ALL, mask) | (logic::XOR, mask, ALL) | (logic::NOT, mask, _) => match mask {
            Kind::Mask => Kind::Flipped,
            Kind::Flipped => Kind::Mask,
            Kind::Condition(_) => Kind::Condition(Some(position)),
            Kind::Constant(bits) => Kind::Constant(!bits),
            _ => Kind::Computed,
        },
        (logic::AND, Kind::Frame(address @ FrameAddress { is_shifted: false, .. }), Kind::Constant(mask))
            if mask.wrapping_neg().is_power_of_two() =>
        {
            Kind::Frame(FrameAddress { is_realigned: true, offset: 0, ..address })
        }
        // A loop gathers the lanes that have left it.
        (logic::OR, ..) if left.may_be_mask() && right.may_be_mask() => Kind::Condition(Some(position)),
        (_, Kind::Mask, _) | (_, _, Kind::Mask) => Kind::Mask,
        (_, Kind::Condition(_), _) | (_, _, Kind::Condition(_)) => Kind::Condition(Some(position)),
        _ => Kind::Computed,
    };
    Value { kind, bit: apply(table, left.bit, right.bit) }
}

impl Walk<'_> {
    pub(super) fn logic(&mut self, table: u8, dst: Reg, sources: [Src; 2], state: &mut State) {
        let result = |dword: u32| {
            combine(table, self.read(sources[0], dword, state), self.read(sources[1], dword, state), self.position)
        };
        let results: SmallVec<[Value; 2]> = (0..dst.dwords()).map(result).collect();
        let was_whole_wave = state.is_whole_wave();
        dst.units().zip(results).for_each(|(reg, value)| state.set(reg, value));
        state.set(Reg::SCC, Value::COMPUTED);

        let is_spill_code = dst.overlaps(Reg::EXEC) && (was_whole_wave || state.is_whole_wave());
        self.spoil_flag_if(is_spill_code && table != logic::AND, self.body.at(self.position), state);
    }

    pub(super) fn save_exec(&mut self, table: u8, gives_old: bool, dst: Reg, src: Src, state: &mut State) {
        let exec = Reg::EXEC.slice(0, dst.dwords());
        let halves = |state: &State| [Reg::EXEC_LO, Reg::EXEC_HI].map(|half| state.get(half));
        let old = halves(state);
        self.logic(table, exec, [src, Src::Reg(exec)], state);
        let saved = if gives_old { old } else { halves(state) };
        dst.units().zip(saved).for_each(|(reg, value)| state.set(reg, value));
    }

    /// Where an `if` is not fused into one instruction, the mask of its `else` is computed and spilled before EXEC changes.
    /// So whether the lane stays on is decided as soon as the mask of the `if` is there.
    pub(super) fn decide_early(&mut self, decoded: &Decoded, states: &mut States) {
        let (Action::Logic(logic::AND), Some(mask), true) = (decoded.action, decoded.inst.dst, self.has_spills) else {
            return;
        };
        let is_open = |state: &&mut State| state.lane == Lane::On && state.get(mask).bit.is_none();
        let Some(state) = states.first_mut().filter(is_open) else { return };
        if !self.is_moved_to_exec(mask) {
            return;
        }
        let [staying, mut leaving] = self.with_each_bit(state, mask);
        *state = staying;
        leaving.lane = Lane::Leaving;
        self.arrive(states, &leaving);
    }

    fn is_moved_to_exec(&self, mask: Reg) -> bool {
        let graph = &self.body.graph;
        let rest =
            (self.position + 1..graph.blocks[graph.block_of(self.position)].end).map(|position| self.body.at(position));
        rest.take_while(|later| !later.writes(mask)).any(|later| {
            later.action == Action::Move && later.writes(Reg::EXEC_LO) && later.inst.src[0].reg() == Some(mask)
        })
    }

    /// The states after an instruction that writes EXEC. A lane that is on may stay on or go off.
    pub(super) fn write_exec(&mut self, decoded: &Decoded, before: State) -> SmallVec<[State; 2]> {
        let mut after = before.clone();
        self.step(decoded, &mut after);
        if after.is_whole_wave() {
            return smallvec![after];
        }
        self.check_mask(decoded, &before);

        if let (Lane::On, None) = (after.lane, after.get(Reg::EXEC_LO).bit) {
            let mut sources = decoded.inst.src.iter().filter_map(|src| src.reg());
            let open = sources.find(|&reg| reg.is_scalar() && before.get(reg).bit.is_none());
            let is_logic = matches!(decoded.action, Action::Move | Action::Logic(_) | Action::SaveExec { .. });
            // What decides is assumed before the instruction, so that the masks which it saves agree with EXEC.
            return match open {
                Some(open) if is_logic => self
                    .with_each_bit(&before, open)
                    .into_iter()
                    .flat_map(|state| self.write_exec(decoded, state))
                    .collect(),
                _ => self
                    .with_each_bit(&after, Reg::EXEC)
                    .into_iter()
                    .map(|state| self.classified(state, decoded))
                    .collect(),
            };
        }
        smallvec![self.classified(after, decoded)]
    }

    /// A mask that gives lanes back comes from EXEC, or from the conditions that ended a loop. Either has a known bit
    /// for a lane that is off. And any mask is one in both of its halves.
    fn check_mask(&mut self, decoded: &Decoded, state: &State) {
        let (Action::Logic(table) | Action::SaveExec { table, .. }) = decoded.action else { return };
        let mut sources = decoded.inst.src.iter().filter_map(|src| src.reg());
        let Some(mask) = sources.find(|reg| !reg.overlaps(Reg::EXEC)) else { return };
        let [low, high] = [0, mask.dwords() - 1].map(|half| state.get(mask.dword(half)));

        let is_torn = low.kind == Kind::Mask && !high.may_be_mask();
        let gives_lane_back = table == logic::OR && matches!(state.lane, Lane::OffSince(_));
        let is_saved = low.may_be_mask() && high.may_be_mask() && low.bit.is_some() && low.bit == high.bit;
        if is_torn || gives_lane_back && !is_saved && low.kind != Kind::Untracked {
            let message = format!("EXEC is made from {mask}, which is no mask that was saved");
            self.report(Flaw::new(Rule::ExecMask, Certainty::Suspect, self.position, message));
        }
    }

    fn classified(&self, mut state: State, decoded: &Decoded) -> State {
        let exec = state.get(Reg::EXEC_LO);
        // A lane whose bit has been lost comes on at the first chance, lest the code after that be left unchecked.
        let can_add_lanes = matches!(
            decoded.action,
            Action::Move | Action::Logic(logic::OR) | Action::SaveExec { table: logic::OR | logic::AND_NOT, .. }
        );
        let is_on = exec.bit.unwrap_or(can_add_lanes && state.lane != Lane::Inactive);
        let starts_else = matches!(decoded.action, Action::SaveExec { table: logic::OR, .. });
        state.set_exec(is_on);
        state.lane = match (state.lane, is_on) {
            (Lane::On | Lane::Leaving, false) => Lane::OffSince(self.position),
            // The lanes of the `then` arm stay on for a moment, beside those that come on for the `else`.
            (Lane::On, true) if starts_else => Lane::Leaving,
            (Lane::Leaving, true) if decoded.action != Action::Move => Lane::On,
            (Lane::OffSince(_), true) => Lane::On,
            (lane, _) => lane,
        };
        state
    }

    fn with_each_bit(&mut self, state: &State, mask: Reg) -> [State; 2] {
        [true, false].map(|bit| {
            let mut state = state.clone();
            state.decide(mask, bit, &mut self.tables);
            state
        })
    }
}
