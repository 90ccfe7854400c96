//! The loop that runs actions.

use super::call::MAX_STACK;
use super::placement::aligned;
use super::{Exit, Interpreter, Run, Site, Thread};
use crate::action::{Action, Flow};
use crate::generic::{Field, Spaces};
use crate::stop::{Outcome, undefined, unsupported};
use crate::{Stop, StopKind};
use lanefuzz_isa::Reg;
use lanefuzz_mir::BlockId;
use lanefuzz_wave::{Access, Demand, Memories, Private, PrivateMemory, Wave, Wide, Word, lanes_of};

/// What a wave does after an action.
enum Next {
    Continue,
    Wait,
    Exit(Exit),
}

impl<'a> Run<'a> {
    /// Runs a wave to its end, or else to its next barrier.
    pub(super) fn resume(&mut self, thread: &mut Thread, wave: &mut Wave) -> Result<Option<Exit>, Stop> {
        let step_limit = self.record.step_limit.unwrap_or(Interpreter::STEP_LIMIT);
        loop {
            let activation = thread.current();
            let (routine, block) = (activation.routine, activation.block);
            let (action, position) = &self.program.routines[routine.0].blocks[block.0 as usize][activation.next];
            activation.next += 1;
            self.record.steps += 1;
            let next = match action {
                Action::Flow(_) if self.record.steps > step_limit => Err(StopKind::Limit("step")),
                Action::Flow(flow) => self.flow(flow, thread, wave),
                Action::Trace(registers) => {
                    self.host.trace(Site { function: routine.0, block, position: *position as usize }, registers, wave);
                    continue;
                }
                _ => self.act(action, thread, wave).map(|()| Next::Continue),
            };
            match next.map_err(|kind| self.program.stop(kind, routine, block, *position))? {
                Next::Continue => {}
                Next::Wait => return Ok(None),
                Next::Exit(exit) => return Ok(Some(exit)),
            }
        }
    }

    fn act(&mut self, action: &Action, thread: &mut Thread, wave: &mut Wave) -> Outcome {
        match *action {
            Action::Step(ref step) => {
                let private = if self.program.is_lowered() {
                    PrivateMemory::Swizzled(&mut thread.scratch)
                } else {
                    PrivateMemory::Ideal(&mut thread.stack)
                };
                step.execute(wave, &mut Memories { global: self.memory, lds: self.lds, private })?;
                if thread.scratch.take_below_floor().is_some() {
                    return undefined("an access below the incoming stack pointer");
                }
                self.follow_stack_pointer(thread, wave);
            }
            Action::Compute(ref operation) => thread.evaluator.run(operation, wave)?,
            Action::ComputeWide(ref operation) => thread.evaluator.has_poison |= operation.run(wave)?,
            Action::BufferAddress(ref address) => address.run(wave)?,
            Action::Export { target, channel, from } => {
                self.memory.export(target, channel, wave.vector(from), wave.active()?)?;
            }
            Action::Freeze { reg, bits } => self.freeze(reg, bits, wave)?,
            Action::Jitter { reg, numbers } => {
                super::jitter::apply(wave, reg, numbers, self.placement.noise(self.record.steps))?;
            }
            Action::Transfer(ref transfer) => {
                thread.stack.is_volatile = transfer.is_volatile && transfer.align >= 4;
                transfer.run(wave, &mut Spaces { global: self.memory, lds: self.lds, private: &mut thread.stack })?;
                thread.stack.is_volatile = false;
            }
            Action::Set { to, bits } => set(wave, to, bits)?,
            Action::Copy { to, from } => {
                wave.copy(to, from, wave.active()?);
                self.follow_stack_pointer(thread, wave);
            }
            Action::Undefine(reg) => wave.make_undefined(reg, wave.active()?),
            Action::FrameAddress { to, object } => {
                set(wave, to, thread.current().objects[object.0 as usize].start.into())?
            }
            Action::SymbolAddress { to, symbol, via_got, addend, shift } => {
                let address = if via_got { self.placement.got_entry(symbol.0) } else { self.addresses[symbol.0] };
                set(wave, to, address.wrapping_add_signed(addend.into()) >> shift)?;
            }
            Action::WaveAddress { to, from } => {
                set(wave, to, wave.demand(Demand::Address, from)? >> self.stack_scale())?
            }
            Action::Allocate { to, size, align } => self.allocate(to, (size, align), thread, wave)?,
            Action::Release { top } => self.release(top, thread, wave)?,
            Action::Spill { data, slot, offset, bytes, save } => {
                let address = thread.current().objects[slot.0 as usize].start.wrapping_add(offset);
                let access = Access::uniform(address.into(), wave.active()?, bytes);
                if save {
                    thread.stack.store(&access, wave.vectors_mut(data))
                } else {
                    thread.stack.load(&access, wave.vectors_mut(data))
                }?;
            }
            Action::Indexed { tuple, element, index, offset, write } => {
                indexed(wave, (tuple, element), (index, offset), write)?
            }
            Action::Marker(ref marker) => self.host.marker(marker, wave),
            Action::Refuse(ref kind) => return Err(kind.clone()),
            Action::Flow(_) | Action::Trace(_) => unreachable!("`resume` handles these"),
        }
        Ok(())
    }

    /// The value is one of the placement's choices, so whatever depends on it is seen to change with the placement.
    fn freeze(&mut self, reg: Reg, bits: u32, wave: &mut Wave) -> Outcome {
        let lanes = wave.active()?;
        for (dword, unit) in (0..bits.div_ceil(32)).zip(reg.units().filter(|unit| !unit.is_scalar())) {
            let used = u32::MAX >> (32 * (dword + 1)).saturating_sub(bits);
            let chosen = Word::defined(self.placement.frozen_bits(self.record.steps));
            let vector = wave.vector_mut(unit);
            for lane in lanes_of(vector.tainted() & lanes) {
                let word = vector.lane(lane);
                self.record.has_frozen |= word.undefined & used != 0;
                vector.set_lane(lane, word.merge(chosen, word.undefined));
            }
        }
        Ok(())
    }

    /// Turns off for good the lanes in which `lives` is false. If none is left, those that wait go on.
    fn kill(&mut self, lives: Field, thread: &mut Thread, wave: &mut Wave) -> Outcome<Next> {
        let [_, survivors] = lanes_by_value(lives, wave)?;
        wave.set_exec(survivors);
        if survivors != 0 {
            return Ok(Next::Continue);
        }
        match thread.current().waiting.last() {
            Some(&(block, _)) => self.jump(block, thread, wave),
            None => return Ok(Next::Exit(Exit::Ended)),
        }
        Ok(Next::Continue)
    }

    /// What lies between the fixed part of the frame and the stack pointer is live: dynamic allocas have taken it.
    fn follow_stack_pointer(&self, thread: &mut Thread, wave: &Wave) {
        let (routine, top) = (thread.current().routine, thread.current().first_live);
        let routine = &self.program.routines[routine.0];
        if let Some(pointer) = wave.scalar(routine.stack_pointer).get() {
            thread.stack.live[top].end = (pointer >> self.stack_scale()).saturating_add(routine.headroom);
        }
    }

    fn allocate(&self, to: Reg, (size, align): (Field, u32), thread: &mut Thread, wave: &mut Wave) -> Outcome {
        let sizes: Option<Vec<u64>> = lanes_of(wave.active()?).map(|lane| size.lane(wave, lane).get()).collect();
        let Some(size) = sizes.map(|sizes| sizes.into_iter().max().unwrap_or(0)) else {
            return undefined("the size of an alloca is undefined");
        };
        let routine = thread.current().routine;
        let start = aligned(self.stack_pointer(routine, wave)?, align);
        if size > Interpreter::MAX_ALLOCA.into() || start >= MAX_STACK {
            return Err(StopKind::Limit("alloca size"));
        }
        self.move_stack_top(aligned(start + size as u32, 16), thread, wave);
        set(wave, to, start.into())
    }

    fn release(&self, top: Field, thread: &mut Thread, wave: &mut Wave) -> Outcome {
        let tops: Vec<Option<u64>> = lanes_of(wave.active()?).map(|lane| top.lane(wave, lane).get()).collect();
        let current = self.stack_pointer(thread.current().routine, wave)?;
        let frame_top = thread.current().first_live;
        let dynamic = u64::from(thread.stack.live[frame_top].start)..=current.into();
        match tops[..] {
            [] => {}
            [Some(top), ..] if dynamic.contains(&top) && tops.iter().all(|&other| other == Some(top)) => {
                self.move_stack_top(top as u32, thread, wave)
            }
            _ => return undefined("the stack is restored to where it has not been"),
        }
        Ok(())
    }

    fn move_stack_top(&self, top: u32, thread: &mut Thread, wave: &mut Wave) {
        let stack_pointer = self.program.routines[thread.current().routine.0].stack_pointer;
        wave.set_scalar(stack_pointer, Word::defined(top << self.stack_scale()));
        self.follow_stack_pointer(thread, wave);
    }

    fn flow(&mut self, flow: &'a Flow, thread: &mut Thread, wave: &mut Wave) -> Outcome<Next> {
        match *flow {
            Flow::Jump(to) => self.jump(to, thread, wave),
            Flow::JumpIf(condition, to) if condition.holds(wave)? => self.jump(to, thread, wave),
            Flow::JumpIf(..) => {}
            Flow::Branch { condition, taken, other, join } => {
                let to = split(condition, [other, taken], join, thread, wave)?;
                self.jump(to, thread, wave);
            }
            Flow::Call(ref call) => {
                match self.call(call, thread, wave)? {
                    // Nothing comes back from a chain call.
                    Some(_) if call.exec.is_some() => return Ok(Next::Exit(Exit::Ended)),
                    Some(results) => return self.come_back(results, true, thread, wave),
                    None => {}
                }
            }
            Flow::Return { ref results, link } => {
                self.check_link(link, thread, wave)?;
                return match self.leave(results, thread, wave)? {
                    Some(exit) => Ok(Next::Exit(exit)),
                    // Lowered callees really run their saves and restores, and may rightly preserve more than the mask.
                    None => self.come_back(results, !self.program.is_lowered(), thread, wave),
                };
            }
            Flow::Kill(lives) => return self.kill(lives, thread, wave),
            Flow::Barrier => return Ok(Next::Wait),
            Flow::End => return Ok(Next::Exit(Exit::Ended)),
        }
        Ok(Next::Continue)
    }

    /// Carries on in the caller, whose callee has returned `results`. With `obeys_mask`, all that the call
    /// does not preserve is lost.
    fn come_back(&mut self, results: &[Reg], obeys_mask: bool, thread: &mut Thread, wave: &mut Wave) -> Outcome<Next> {
        loop {
            let caller = thread.current();
            let actions = &self.program.routines[caller.routine.0].blocks[caller.block.0 as usize];
            let (Action::Flow(Flow::Call(call)), _) = &actions[caller.next - 1] else {
                unreachable!("a caller stands after its call")
            };
            if !caller.ends_waterfall(wave) {
                caller.next -= 1;
                return Ok(Next::Continue);
            } else if call.link.is_some() {
                let lanes = wave.active()?;
                if obeys_mask {
                    call.clobbers.iter().for_each(|&reg| wave.make_undefined(reg, lanes));
                }
                return Ok(Next::Continue);
            } else if let Some(exit) = self.leave(results, thread, wave)? {
                return Ok(Next::Exit(exit));
            }
        }
    }

    fn jump(&mut self, to: BlockId, thread: &mut Thread, wave: &mut Wave) {
        let activation = thread.current();
        (activation.block, activation.next) = (to, 0);
        self.record.reached[activation.routine.0][to.0 as usize] = true;
        for (_, lanes) in activation.waiting.extract_if(.., |(block, _)| *block == to) {
            wave.set_exec(wave.exec().bits | lanes);
        }
    }
}

fn set(wave: &mut Wave, to: Reg, bits: u64) -> Outcome {
    let value = Wide::defined(bits);
    if to.is_scalar() {
        wave.set_wide(to, value);
        return Ok(());
    }
    let lanes = wave.active()?;
    to.units().zip([value.low(), value.high()]).for_each(|(unit, word)| wave.vector_mut(unit).fill(word, lanes));
    Ok(())
}

fn indexed(wave: &mut Wave, (tuple, element): (Reg, Reg), (index, offset): (Reg, i32), write: bool) -> Outcome {
    let lanes = wave.active()?;
    if !index.is_scalar() {
        return unsupported("an index in a vector register");
    }
    let index = (wave.demand(Demand::Index, index.dword(0))? as u32).wrapping_add_signed(offset);
    match write {
        _ if index >= tuple.dwords() => return undefined(format!("index {index} is outside its tuple")),
        true => wave.copy(tuple.dword(index), element, lanes),
        false => wave.copy(element, tuple.dword(index), lanes),
    }
    Ok(())
}

/// The active lanes in which `condition` is false, and those in which it is true.
fn lanes_by_value(condition: Field, wave: &Wave) -> Outcome<[u64; 2]> {
    let mut lanes = [0; 2];
    for lane in lanes_of(wave.active()?) {
        let Some(value) = condition.lane(wave, lane).get() else {
            return undefined(format!("a branch in lane {lane} depends on undefined bits"));
        };
        lanes[value as usize & 1] |= 1 << lane;
    }
    Ok(lanes)
}

/// The block that the wave goes to. `targets` are for a false and for a true condition.
fn split(
    condition: Field,
    targets: [BlockId; 2],
    join: Option<BlockId>,
    thread: &mut Thread,
    wave: &mut Wave,
) -> Outcome<BlockId> {
    let bound_for = lanes_by_value(condition, wave)?;
    let staying = match (bound_for, join) {
        ([_, 0], _) => return Ok(targets[0]),
        ([0, _], _) => return Ok(targets[1]),
        (_, Some(join)) => usize::from(join == targets[0]),
        (_, None) => return unsupported("a divergent branch that no `llvm.amdgcn.if`, `else` or `loop` marks"),
    };
    thread.current().waiting.push((targets[1 - staying], bound_for[1 - staying]));
    wave.set_exec(bound_for[staying]);
    Ok(targets[staying])
}
