//! Lowers one instruction at a time, and lends it registers: dead ones while there are any, then live ones by way of
//! the emergency slots.

use super::Plan;
use super::layout::EMERGENCY_SLOTS;
use crate::build::{MaskOp, operands};
use crate::context::Context;
use crate::query::{self, InstrExt};
use crate::{Error, Path, registers};
use lanefuzz_isa::{Op, Reg, RegFile, RegSet, abi};
use lanefuzz_mir::{Function, Instr, InstrFlags, Opcode, Pseudo};

/// Why an instruction cannot be lowered.
pub(super) enum Stuck {
    NoRegister(RegFile),
    Unsupported(&'static str),
}

pub(super) type Step = Result<(), Stuck>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Load,
    Store,
}

/// Which lanes of the wave code runs in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lanes {
    /// Those of the program's EXEC.
    Active,
    /// All of them, with EXEC in a spare SGPR.
    All,
    /// Those that EXEC left out.
    Inactive,
}

pub(super) struct Lowering<'a> {
    pub(super) context: &'a Context,
    pub(super) plan: &'a Plan,
    pub(super) out: Vec<Instr>,
    /// The registers that are dead on both sides of the instruction, and not lent.
    free: RegSet,
    /// The registers that cannot be borrowed: the instruction's own, and those lent already.
    busy: RegSet,
    /// Whether VCC, which is never allocated, is free in the same way.
    pub(super) is_vcc_dead: bool,
    /// Whether SCC is live where code is now being added.
    pub(super) keep_scc: bool,
    pub(super) keep_scc_after: bool,
    /// Whether the instruction is in the prologue or an epilogue, where only the stack pointer reaches the frame.
    pub(super) is_outside_body: bool,
    /// Whether the function itself has switched on lanes that it was not called with, for a whole-wave computation.
    pub(super) is_whole_wave: bool,
    /// Whether a VGPR that liveness finds dead is dead in every active lane.
    pub(super) trusts_dead_vgprs: bool,
    pub(super) lanes: Lanes,
    pub(super) emergency_slots_used: u32,
}

impl<'a> Lowering<'a> {
    pub(super) fn new(context: &'a Context, plan: &'a Plan) -> Lowering<'a> {
        Lowering {
            context,
            plan,
            out: Vec::new(),
            free: RegSet::EMPTY,
            busy: RegSet::EMPTY,
            is_vcc_dead: false,
            keep_scc: false,
            keep_scc_after: false,
            is_outside_body: false,
            is_whole_wave: false,
            trusts_dead_vgprs: true,
            lanes: Lanes::Active,
            emergency_slots_used: 0,
        }
    }

    /// Appends the code for `instr`, around which `before` and `after` are live.
    pub(super) fn lower(
        &mut self,
        function: &Function,
        instr: &Instr,
        before: RegSet,
        after: RegSet,
    ) -> Result<(), Error> {
        let frame_flags = instr.flags & (InstrFlags::FRAME_SETUP | InstrFlags::FRAME_DESTROY);
        self.busy = query::named_by(instr);
        let (in_use, scavenges) = (before | after | self.busy, self.context.strategy.scavenge);
        self.free = if scavenges { self.context.registers.allocatable - in_use } else { RegSet::EMPTY };
        self.is_vcc_dead = scavenges && !in_use.overlaps(Reg::VCC);
        (self.keep_scc, self.keep_scc_after) = (before.overlaps(Reg::SCC), after.overlaps(Reg::SCC));
        self.is_outside_body = !frame_flags.is_empty();
        let first = self.out.len();
        let is_replaced = matches!(instr.opcode, Opcode::Spill(_)) || instr.is(Pseudo::WWM_COPY);
        match if is_replaced { self.lower_spill(instr) } else { self.lower_frame_indexes(instr.clone()) } {
            Ok(()) => {}
            Err(Stuck::NoRegister(file)) => return Err(super::out_of_registers(function, instr, file)),
            Err(Stuck::Unsupported(reason)) => return Err(query::unsupported(function, instr, reason)),
        }
        self.out[first..]
            .iter_mut()
            .for_each(|added| (added.flags, added.line) = (added.flags | frame_flags, instr.line));
        if is_replaced {
            self.out[first].symbol = instr.symbol;
            let carriers = Path::of(instr)
                .filter(|&path| path != Path::WholeWaveInactiveLanes)
                .zip((first..self.out.len()).cycle());
            carriers.for_each(|(path, carrier)| path.mark(&mut self.out[carrier]));
        }
        Ok(())
    }

    pub(super) fn emit(
        &mut self,
        op: impl Into<lanefuzz_isa::Opcode>,
        values: impl IntoIterator<Item = lanefuzz_mir::Operand>,
    ) {
        self.out.push(self.context.instr(op, values));
    }

    /// Marks the latest instruction.
    pub(super) fn mark(&mut self, path: Path) {
        path.mark(self.out.last_mut().expect("an instruction was emitted"));
    }

    /// A dead tuple. A dead VGPR is dead only in the active lanes, so there is none while others are on.
    pub(super) fn find_dead(&self, file: RegFile, dwords: u32) -> Option<Reg> {
        let is_usable =
            file == RegFile::Scalar || self.lanes == Lanes::Active && !self.is_whole_wave && self.trusts_dead_vgprs;
        registers::find_tuple(self.context.processor(), self.free, file, dwords).filter(|_| is_usable)
    }

    /// Runs `body` with `reg` kept from any other use.
    pub(super) fn holding(&mut self, reg: Reg, body: impl FnOnce(&mut Self) -> Step) -> Step {
        let (free, busy) = (self.free, self.busy);
        self.free.remove(reg);
        self.busy.insert(reg);
        body(self)?;
        (self.free, self.busy) = (free, busy);
        Ok(())
    }

    /// A register to borrow. Any will do, as all that it holds is put back.
    fn victim(&self, file: RegFile) -> Result<Reg, Stuck> {
        if self.emergency_slots_used == EMERGENCY_SLOTS {
            return Err(Stuck::NoRegister(file));
        }
        (self.context.registers.allocatable - self.busy).in_file(file).next().ok_or(Stuck::NoRegister(file))
    }

    /// Lends `body` the active lanes of a live VGPR, or with `whole_wave` all its lanes.
    pub(super) fn borrow_vgpr(&mut self, whole_wave: bool, body: impl FnOnce(&mut Self, Reg) -> Step) -> Step {
        let (victim, slot) = (self.victim(RegFile::Vector)?, self.emergency_slot());
        let transfer = |this: &mut Self, direction| match whole_wave {
            true => this.access_all_lanes(direction, victim, slot),
            false => this.access(direction, victim, slot),
        };
        self.emergency_slots_used += 1;
        self.holding(victim, |this| {
            transfer(this, Direction::Store)?;
            body(this, victim)?;
            transfer(this, Direction::Load)
        })?;
        self.emergency_slots_used -= 1;
        Ok(())
    }

    /// Lends `body` a live SGPR, whose value waits in a lane of a borrowed VGPR.
    pub(super) fn borrow_sgpr(&mut self, body: impl FnOnce(&mut Self, Reg) -> Step) -> Step {
        let victim = self.victim(RegFile::Scalar)?;
        self.holding(victim, |this| {
            this.borrow_vgpr(true, |this, vgpr| {
                this.out.push(Path::EmergencySgpr.on(this.context.write_lane(vgpr, victim, 0)));
                body(this, victim)?;
                this.out.push(this.context.read_lane(victim, vgpr, 0));
                Ok(())
            })
        })
    }

    /// Runs `body` with all lanes on, if an SGPR is spare for EXEC. If not, `body` runs as things are.
    pub(super) fn try_all_lanes(&mut self, body: impl FnOnce(&mut Self) -> Step) -> Step {
        let Some(saved) =
            self.find_dead(RegFile::Scalar, self.context.mask_dwords()).filter(|_| self.lanes == Lanes::Active)
        else {
            return body(self);
        };
        let (exec, mov) = (self.context.exec(), self.context.mask_op(MaskOp::MOV));
        if self.keep_scc {
            self.emit(mov, operands![saved, exec]);
            self.emit(mov, operands![exec, -1]);
        } else {
            self.emit(self.context.mask_op(MaskOp::OR_SAVE_EXEC), operands![saved, -1]);
        }
        self.with_exec_in(saved, Lanes::All, body)
    }

    /// Runs `body` in all lanes: once if they can be on together, and otherwise once for each side of EXEC.
    pub(super) fn in_all_lanes(&mut self, body: impl Fn(&mut Self) -> Step) -> Step {
        self.try_all_lanes(|this| {
            body(this)?;
            if this.lanes == Lanes::All { Ok(()) } else { this.in_inactive_lanes(&body) }
        })
    }

    pub(super) fn in_inactive_lanes(&mut self, body: impl FnOnce(&mut Self) -> Step) -> Step {
        if let Some(saved) = self.find_dead(RegFile::Scalar, self.context.mask_dwords()).filter(|_| !self.keep_scc) {
            self.emit(self.context.mask_op(MaskOp::XOR_SAVE_EXEC), operands![saved, -1]);
            return self.with_exec_in(saved, Lanes::Inactive, body);
        }
        self.flip_exec(Lanes::Inactive)?;
        body(self)?;
        self.flip_exec(Lanes::Active)
    }

    /// Runs `body` after the instruction that has put EXEC in `saved` and switched to `lanes`, and switches back.
    fn with_exec_in(&mut self, saved: Reg, lanes: Lanes, body: impl FnOnce(&mut Self) -> Step) -> Step {
        self.mark(Path::ExecSaved);
        self.lanes = lanes;
        self.holding(saved, body)?;
        self.lanes = Lanes::Active;
        self.emit(self.context.mask_op(MaskOp::MOV), operands![self.context.exec(), saved]);
        Ok(())
    }

    /// `s_not` writes SCC, so a live SCC waits in bit 0 of a stack register, which alignment keeps clear.
    fn flip_exec(&mut self, lanes: Lanes) -> Step {
        let aligned = if self.plan.is_kernel { self.plan.frame_register } else { Some(abi::STACK_POINTER) };
        let stash = self.keep_scc.then(|| aligned.ok_or(Stuck::NoRegister(RegFile::Scalar))).transpose()?;
        stash.into_iter().for_each(|stash| self.emit(Op::S_ADDC_U32, operands![stash, stash, 0]));
        self.emit(self.context.mask_op(MaskOp::NOT), operands![self.context.exec(), self.context.exec()]);
        self.mark(Path::ExecFlipped);
        stash.into_iter().for_each(|stash| recover_scc(self.context, stash, &mut self.out));
        self.lanes = lanes;
        Ok(())
    }
}

/// Moves bit 0 of `reg` to SCC, and clears it.
pub(crate) fn recover_scc(context: &Context, reg: Reg, out: &mut Vec<Instr>) {
    out.push(Path::SccPreserved.on(context.instr(Op::S_BITCMP1_B32, operands![reg, 0])));
    out.push(context.instr(Op::S_BITSET0_B32, operands![reg, 0, reg]));
}
