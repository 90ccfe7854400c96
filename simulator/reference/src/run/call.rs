//! Calls and returns.
//!
//! Until its frame is lowered, a function saves nothing. So a return puts back every register that the callee wrote,
//! results apart, and the caller then loses those that the call's mask does not preserve.

use super::{Exit, ExternalCall, Run, Thread};
use crate::StopKind;
use crate::action::{Call, RoutineId};
use crate::generic::Field;
use crate::stop::{Outcome, undefined};
use lanefuzz_isa::{Reg, ScratchMode, abi};
use lanefuzz_mir::BlockId;
use lanefuzz_wave::{Demand, Vector, Wave, Wide, Word, lanes_of};
use std::ops::Range;

const MAX_DEPTH: usize = 256;
/// The bytes above the stack pointer that a call in lowered MIR is taken to pass at most.
const MAX_STACK_ARGUMENTS: u32 = 1024;
/// Far more than any frame has, and little enough that scaling by the wave size cannot overflow.
pub(super) const MAX_STACK: u32 = 1 << 25;

/// A function that has not returned.
pub(super) struct Activation {
    pub(super) routine: RoutineId,
    pub(super) block: BlockId,
    /// The position of the next action.
    pub(super) next: usize,
    pub(super) objects: Vec<Range<u32>>,
    /// The lanes that wait at each block for the others to get there.
    pub(super) waiting: Vec<(BlockId, u64)>,
    incoming: u32,
    /// The length of the stack's list of live objects on entry. The entry there is the top of this frame.
    pub(super) first_live: usize,
    floor: u32,
    saved_scalars: Vec<(Reg, Word)>,
    saved_vectors: Vec<(Reg, Vector)>,
    /// During a call through a divergent pointer: all lanes of the call, and those whose turn has not come.
    waterfall: Option<(u64, u64)>,
}

impl Run<'_> {
    /// With MUBUF, the stack pointer counts the bytes of the whole wave.
    pub(super) fn stack_scale(&self) -> u32 {
        if self.program.setting.scratch == ScratchMode::Mubuf { self.program.setting.target.wave.log2() } else { 0 }
    }

    /// The top of the current frame, in bytes for each lane.
    pub(super) fn stack_pointer(&self, routine: RoutineId, wave: &Wave) -> Outcome<u32> {
        let reg =
            if self.program.is_lowered() { abi::STACK_POINTER } else { self.program.routines[routine.0].stack_pointer };
        Ok(wave.demand(Demand::Address, reg)? as u32 >> self.stack_scale())
    }

    pub(super) fn enter(&mut self, id: RoutineId, incoming: u32, thread: &mut Thread, wave: &mut Wave) {
        let (routine, function) = (&self.program.routines[id.0], &self.program.module.functions[id.0]);
        let (is_outermost, is_lowered) = (thread.activations.is_empty(), self.program.is_lowered());
        let floor = thread.stack.live.iter().map(|object| object.end).fold(incoming, u32::max);
        let (objects, top) = self.placement.place_frame(&function.frame, incoming, floor, is_outermost);
        let is_recursive = thread.activations.iter().any(|activation| activation.routine == id);
        // Even the outermost whole-wave function must give back the lanes that did not call it.
        let restores = !is_lowered && (!is_outermost || function.is_whole_wave());
        let physical = if restores { &routine.writes[..] } else { &[] }.iter().copied();
        let own = routine.scalars.clone().map(Reg::sgpr).chain(routine.vectors.clone().map(Reg::vgpr));
        let (scalars, vectors): (Vec<Reg>, Vec<Reg>) =
            physical.chain(own.take_while(|_| is_recursive)).partition(|reg| reg.is_scalar());
        thread.activations.push(Activation {
            routine: id,
            block: function.layout[0],
            next: 0,
            waiting: Vec::new(),
            incoming,
            first_live: thread.stack.live.len(),
            floor,
            saved_scalars: scalars.into_iter().map(|reg| (reg, wave.scalar(reg))).collect(),
            saved_vectors: vectors.into_iter().map(|reg| (reg, wave.vector(reg).clone())).collect(),
            waterfall: None,
            objects: objects.clone(),
        });
        self.record.reached[id.0][function.layout[0].0 as usize] = true;
        thread.stack.live.push(top..top.saturating_add(routine.headroom));
        thread.stack.live.extend(objects);
        if !is_lowered {
            wave.set_scalar(routine.stack_pointer, Word::defined(top.min(MAX_STACK) << self.stack_scale()));
        }
    }

    /// Makes the call at which the current activation stands, or its next turn. Gives the results if it is over at once.
    pub(super) fn call<'c>(
        &mut self,
        call: &'c Call,
        thread: &mut Thread,
        wave: &mut Wave,
    ) -> Outcome<Option<&'c [Reg]>> {
        let (depth, caller) = (thread.activations.len(), thread.current());
        let address = choose_lanes(call, caller, wave)?;
        let is_own_frame = call.link.is_some() || self.program.is_lowered();
        let incoming = if is_own_frame { self.stack_pointer(caller.routine, wave)? } else { caller.incoming };
        if depth >= MAX_DEPTH || incoming >= MAX_STACK {
            return Err(StopKind::Limit("call depth"));
        }
        if let Some(link) = call.link {
            wave.set_wide(link, Wide::defined(self.placement.return_address() + depth as u64));
        }
        let name = match self.addresses.iter().position(|&known| known == address) {
            // A variable in LDS may have that address too.
            _ if address == 0 => return undefined("a call to null"),
            Some(symbol) if symbol < self.program.routines.len() => {
                self.enter(RoutineId(symbol), incoming, thread, wave);
                return Ok(None);
            }
            Some(symbol) => self.program.symbols[symbol].clone(),
            None => ExternalCall::name_of(address),
        };

        let dword = |offset| thread.stack.peek(offset).or(thread.scratch.peek(offset)).cloned().unwrap_or_default();
        let bytes = if self.program.is_lowered() { MAX_STACK_ARGUMENTS } else { 0 }.max(call.stack_bytes);
        let stack: Vec<_> = (incoming..incoming + bytes).step_by(4).map(dword).collect();
        let external = ExternalCall {
            name: &name,
            arguments: &call.arguments,
            stack_arguments: &stack[..call.stack_bytes.div_ceil(4) as usize],
            possible_stack_arguments: &stack,
            results: &call.results,
            convention: call.convention,
        };
        self.host.call_external(&external, wave);
        Ok(Some(&call.results))
    }

    /// Ends the current activation. Gives the exit, if it was the outermost.
    pub(super) fn leave(&mut self, results: &[Reg], thread: &mut Thread, wave: &mut Wave) -> Outcome<Option<Exit>> {
        let lanes = wave.active()?;
        if !thread.current().waiting.is_empty() {
            return crate::stop::unsupported("a return that only some lanes reach");
        } else if let [outermost] = &thread.activations[..] {
            let inactive = wave.all_lanes() & !lanes;
            outermost.saved_vectors.iter().for_each(|(reg, saved)| wave.vector_mut(*reg).copy_from(saved, inactive));
            return Ok(Some(Exit::Returned(results.to_vec())));
        }
        let callee = thread.activations.pop().expect("there are at least two activations");
        let is_result = |reg: Reg| results.iter().any(|result| result.overlaps(reg));
        callee
            .saved_scalars
            .iter()
            .filter(|(reg, _)| !is_result(*reg))
            .for_each(|&(reg, word)| wave.set_scalar(reg, word));
        for (reg, saved) in &callee.saved_vectors {
            let kept = if is_result(*reg) { lanes } else { 0 };
            let all = wave.all_lanes();
            wave.vector_mut(*reg).copy_from(saved, all & !kept);
        }
        thread.stack.live.truncate(callee.first_live);
        thread.stack.release(callee.floor);
        Ok(None)
    }

    /// Checks that a function goes back to where it came from. The usual register is saved when the frame is lowered.
    pub(super) fn check_link(&self, link: Reg, thread: &Thread, wave: &Wave) -> Outcome {
        let outermost = self.placement.return_address();
        let is_call = |address: u64| (outermost..outermost + thread.activations.len() as u64).contains(&address);
        let is_shader = thread.activations.len() == 1 && self.program.is_shader(thread.activations[0].routine);
        if is_shader
            || link == abi::RETURN_ADDRESS && !self.program.is_lowered()
            || wave.wide(link).get().is_some_and(is_call)
        {
            Ok(())
        } else {
            undefined("the return address is destroyed")
        }
    }
}

/// Turns on the lanes that go to the next callee, and gives its address.
fn choose_lanes(call: &Call, caller: &mut Activation, wave: &mut Wave) -> Outcome<u64> {
    if let Some(exec) = call.exec {
        wave.set_exec(wave.demand(Demand::Exec, exec.slice(0, wave.size().mask_dwords()))?);
    }
    let active = wave.active()?;
    let (all, remaining) = caller.waterfall.take().unwrap_or((active, active));
    let target = |lane| Field::Bits { reg: call.target.slice(0, 2), shift: 0, bits: 64 }.lane(wave, lane).get();
    let Some(address) = target(lanes_of(remaining).next().unwrap_or(0)) else {
        return undefined("a call's target is undefined");
    };
    let lanes =
        lanes_of(remaining).filter(|&lane| target(lane) == Some(address)).fold(0, |mask, lane| mask | 1 << lane);
    caller.waterfall = Some((all, remaining & !lanes));
    wave.set_exec(lanes);
    Ok(address)
}

impl Activation {
    /// After a callee returns: whether all lanes have had their turn. If so, they are on again.
    pub(super) fn ends_waterfall(&mut self, wave: &mut Wave) -> bool {
        self.waterfall.take_if(|(_, remaining)| *remaining == 0).map(|(all, _)| wave.set_exec(all)).is_some()
    }
}

impl Thread {
    pub(super) fn current(&mut self) -> &mut Activation {
        self.activations.last_mut().expect("a running wave is in some function")
    }
}
