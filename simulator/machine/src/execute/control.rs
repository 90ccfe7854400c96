//! Calls, returns, computed jumps, barriers and the end of the program.

use lanefuzz_isa::{Reg, abi};
use lanefuzz_wave::{Demand, Scratch, Wave, Wide};

use super::{Active, Pause, Run, Thread, scratch};
use crate::checks::CallStack;
use crate::outcome::{Checked, FaultKind, Stop};
use crate::program::{Callee, Control, Program};

impl Run<'_> {
    /// Executes a control instruction, and moves the thread on unless it faults.
    #[inline(never)]
    pub(super) fn control(&mut self, control: Control, active: &mut Active<'_>) -> Checked<Option<Pause>> {
        let position = active.thread.position;
        let next_address = || self.program.address(self.code, position.next());
        let mut pause = None;
        match control {
            Control::GetPc(result) => active.wave.set_wide(result, Wide::defined(next_address())),
            Control::SetPc { target, is_relative } => {
                return self.jump(active.wave.demand(Demand::Branch, target)?, is_relative, active);
            }
            Control::Call { link, target } => return self.call(link, target, next_address(), active),
            Control::WildBranch { condition, target } => {
                if condition.map_or(Ok(true), |condition| condition.holds(active.wave))? {
                    return Err(FaultKind::WildJump(target).after(None));
                }
            }
            Control::Barrier { signals, waits } => {
                active.thread.signals += u64::from(signals);
                pause = waits.then_some(Pause::Barrier);
                if self.watches_lds && signals {
                    self.records.lds.signal(active.thread.number(), active.thread.signals);
                }
                if self.watches_lds && waits {
                    self.records.lds.pass(active.thread.number(), active.thread.signals);
                }
            }
            Control::Export(export) => export.send(active.wave, active.memories.global)?,
            Control::End => {
                self.host.end_program(active.wave);
                pause = Some(Pause::Ended);
                if self.watches_lds {
                    self.records.lds.end(active.thread.number(), active.thread.signals + 1);
                }
            }
            Control::Trap => return Err(FaultKind::Trapped.after(None)),
            Control::Unsupported => return Err(Box::new(Stop::Unsupported)),
            Control::Outside => return Err(FaultKind::WildJump(self.program.address(self.code, position)).after(None)),
        }
        active.thread.position = position.next();
        Ok(pause)
    }

    fn call(
        &mut self,
        link: Reg,
        target: Callee,
        return_address: u64,
        active: &mut Active<'_>,
    ) -> Checked<Option<Pause>> {
        let callee = match target {
            Callee::Register(reg) => active.wave.demand(Demand::Branch, reg)?,
            Callee::Address(address) => address,
        };
        if active.thread.calls.depth() >= CallStack::MAX_DEPTH {
            return Err(Box::new(Stop::StackOverflow));
        }
        active.wave.set_wide(link, Wide::defined(return_address));
        self.enter((active.thread, active.wave, scratch(&mut active.memories)), callee, return_address);
        self.go_to(callee, active)
    }

    /// Opens the activation of a function.
    pub(crate) fn enter(
        &mut self,
        (thread, wave, scratch): (&mut Thread, &Wave, &mut Scratch),
        callee: u64,
        return_address: u64,
    ) {
        thread.calls.push(wave, self.setting.scratch_mode, callee, return_address);
        if self.options.checks.convention && self.declared_at(callee).is_none() {
            let function = self.program.function_at(callee);
            let saved = function.map(|function| self.host.callee_saved(function)).unwrap_or_default();
            if self.is_in_chain_function(thread) {
                thread.calls.record_for_chain(wave, &saved);
            } else {
                thread.calls.record(wave, self.setting.scratch_mode, &saved, self.options.inactive_agprs);
            }
            if self.code.has_banks {
                thread.calls.record_banks(wave);
            }
        }
        self.cross_call(thread, scratch);
    }

    fn is_in_chain_function(&self, thread: &Thread) -> bool {
        self.setting.is_chain && thread.calls.depth() == 1
    }

    /// The name of the function at `address`, if the object does not define it.
    fn declared_at(&mut self, address: u64) -> Option<String> {
        self.program.undefined_at(address).map(str::to_owned).or_else(|| self.host.foreign_function(address))
    }

    /// Ends the newest activation, which must have preserved what it recorded.
    fn close_activation(&self, active: &mut Active<'_>) -> Checked {
        let calls = &mut active.thread.calls;
        if let (Some(breach), Some(activation)) = (calls.breach(active.wave), calls.top()) {
            let function =
                self.program.function_at(activation.callee).map_or("the function", |function| &function.name);
            return Err(breach.by(function.to_owned()).after(None));
        }
        calls.pop();
        self.cross_call(active.thread, scratch(&mut active.memories));
        Ok(())
    }

    fn cross_call(&self, thread: &mut Thread, scratch: &mut Scratch) {
        thread.interlocks.state(&self.records.transitions).hazards.cross_call(self.code.target.wave);
        scratch.set_floor(
            thread.calls.top().filter(|_| self.options.checks.scratch).map_or(0, |activation| activation.floor),
        );
    }

    /// `s_setpc_b64` is a long branch, a tail call or a return.
    fn jump(&mut self, target: u64, is_relative: bool, active: &mut Active<'_>) -> Checked<Option<Pause>> {
        let Some(expected) = active.thread.calls.top().map(|activation| activation.return_address) else {
            return self.go_to(target, active);
        };
        if target == expected && !is_relative {
            return self.leave(target, active);
        }
        let is_entry = self.program.function_at(target).is_some_and(|function| function.address == target);
        let is_call = is_entry || self.declared_at(target).is_some();
        if is_call && self.is_in_chain_function(active.thread) {
            // Nothing comes back from a chain call. What a later function does is not this one's to answer for.
            self.close_activation(active)?;
            self.setting.is_chain = false;
        } else if is_call {
            active.thread.interlocks.state(&self.records.transitions).hazards.cross_call(self.code.target.wave);
        } else if !is_relative && self.options.checks.convention {
            return Err(FaultKind::ReturnAddress { expected, actual: target }.after(None));
        }
        self.go_to(target, active)
    }

    fn leave(&mut self, return_address: u64, active: &mut Active<'_>) -> Checked<Option<Pause>> {
        self.close_activation(active)?;
        if return_address != Program::CALLER {
            return self.go_to(return_address, active);
        }
        // The synthetic caller takes every register to be ready.
        active.thread.interlocks.state(&self.records.transitions).waits.check_all_registers(self.code)?;
        Ok(Some(Pause::Returned))
    }

    fn go_to(&mut self, address: u64, active: &mut Active<'_>) -> Checked<Option<Pause>> {
        if let Some(position) = self.code.position(self.program, address) {
            active.thread.position = position;
            return Ok(None);
        }
        let name = self.declared_at(address).ok_or_else(|| FaultKind::WildJump(address).after(None))?;
        // A function begins by waiting for everything.
        let state = active.thread.interlocks.state(&self.records.transitions);
        state.waits.wait_for_all();
        state.hazards.outlast();
        if self.watches_lds {
            self.records.lds.wait_for_all(active.thread.number());
        }
        let link = active.wave.wide(abi::RETURN_ADDRESS);
        if !self.host.call_undefined(&name, active.wave, scratch(&mut active.memories)) {
            return Err(Box::new(Stop::UndefinedFunction(name)));
        }
        active.wave.set_wide(abi::RETURN_ADDRESS, link);
        match (active.thread.calls.top().map(|activation| activation.return_address), link.get()) {
            (None, _) => Ok(Some(Pause::Ended)),
            (Some(expected), Some(actual)) if actual == expected => self.leave(actual, active),
            (Some(expected), _) => Err(FaultKind::ReturnAddress { expected, actual: link.bits }.after(None)),
        }
    }
}
