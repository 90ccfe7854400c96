//! Calls and returns.

use super::operands::{inputs_of, placeholder};
use super::{Lowered, Lowering};
use crate::code::{Action, End, Input, Paired};
use lanefuzz_isa::abi::{self, CalleeSaved, Convention};
use lanefuzz_isa::{Flag, Op, Reg, RegSet, ScratchMode};
use lanefuzz_mir::{self as mir, Function, Instr, Opcode, Operand, Pseudo, RegFlags};

/// No function allocates these.
const MACHINE_STATE: [Reg; 9] = [
    Reg::EXEC,
    Reg::MODE,
    Reg::FLAT_SCRATCH,
    Reg::XNACK_MASK,
    Reg::SHARED_BASE,
    Reg::SHARED_LIMIT,
    Reg::PRIVATE_BASE,
    Reg::PRIVATE_LIMIT,
    Reg::FLAT_SCRATCH_BASE,
];

/// The registers in the mask of a call.
pub(crate) fn mask_of(caller: &Function, call: &Instr, masks: &CalleeSaved) -> RegSet {
    let mask = |operand: &Operand| if let Operand::RegMask(mask) = *operand { Some(&caller[mask]) } else { None };
    match call.operands.iter().find_map(mask).unwrap_or_default() {
        "csr_amdgpu_noregs" => RegSet::EMPTY,
        mask if mask.starts_with("CustomRegMask") => {
            let regs = mask.split(['(', ',', ')']).filter_map(|name| Reg::from_mir_name(name.trim()));
            regs.filter(|reg| reg.half().is_none()).collect()
        }
        mask if mask.contains("si_gfx") => masks.under(Convention::Gfx),
        _ => masks.under(Convention::C),
    }
}

impl Lowering<'_, '_> {
    pub(super) fn call(&mut self, instr: &Instr) -> Lowered {
        let stack_pointer = match self.stack_pointer {
            mir::Reg::Placeholder(name) => placeholder(name),
            reg => self.physical(reg.as_physical().unwrap_or(abi::STACK_POINTER)),
        };
        let (arguments, mut outputs) = self.all_operands(instr, 0)?;
        outputs.retain(|cell| !stack_pointer.contains(cell));

        let name = self.names.plain("call");
        let call = self.effect(name, [inputs_of(&stack_pointer), arguments].concat(), outputs);
        self.emit(Action::Pair(Box::new(Paired { preserved: Some(self.preserved(instr)), ..call })));
        Ok(())
    }

    /// The registers in the call's mask, and those that no function may change.
    fn preserved(&self, call: &Instr) -> RegSet {
        let mut preserved = mask_of(self.function, call, &self.setting.masks);
        preserved.extend(MACHINE_STATE);
        preserved.extend([Reg::ttmp(0).slice(0, 16), abi::STACK_POINTER, abi::FRAME_POINTER]);
        if self.setting.scratch == ScratchMode::Mubuf {
            preserved.insert(abi::SCRATCH_DESCRIPTOR);
        }
        preserved
    }

    /// A return observes its results, and a tail call its callee and its arguments.
    pub(super) fn leave(&mut self, instr: &Instr) -> Lowered {
        match instr.opcode {
            Opcode::Pseudo(Pseudo::SI_CS_CHAIN_TC_W32 | Pseudo::SI_CS_CHAIN_TC_W64) => {
                return self.jump_under(instr, 3);
            }
            opcode if opcode.is_chain_call() => return self.chain_with_vgprs(instr),
            opcode if opcode.leaves_whole_wave() => return self.jump_under(instr, 0),
            _ => {}
        }
        let has_link = instr.opcode.is_return() && instr.opcode != Pseudo::SI_RETURN_TO_EPILOG.into();
        let first = if has_link { instr.explicit().len() } else { 0 };
        let (mut inputs, _) = self.all_operands(instr, first)?;
        // The convention is checked apart, and frame lowering names its registers here as it likes.
        let link = inputs_of(&self.physical(abi::RETURN_ADDRESS));
        inputs.retain(|input: &Input| !has_link || !link.contains(input));

        let name = self.names.plain(if instr.opcode.is_return() { "return" } else { "tail call" });
        self.emit(Action::Pair(Box::new(self.effect(name, inputs, Vec::new()))));
        Ok(())
    }

    /// A chain call, or an exit of a whole-wave function, sets EXEC to one of its operands and is then an ordinary exit.
    fn jump_under(&mut self, instr: &Instr, position: usize) -> Lowered {
        let exec = self.exec();
        let mask = self.input(instr, position, exec.len() as u32)?;
        if mask.len() != exec.len() {
            return Err(format!("the mask of {} is not as wide as the wave", instr.opcode));
        }
        self.copy(mask, exec);
        let mut jump = instr.clone();
        jump.opcode = if instr.opcode.is_return() { Pseudo::SI_RETURN } else { Pseudo::SI_TCRETURN }.into();
        jump.operands.remove(position);
        self.leave(&jump)
    }

    /// A chain call that asks for VGPRs goes to its fallback if it is refused them.
    fn chain_with_vgprs(&mut self, instr: &Instr) -> Lowered {
        let &[callee, _, _, mask, vgprs, fallback_mask, fallback, ..] = &instr.operands[..] else {
            return Err(format!("{} lacks an operand", instr.opcode));
        };
        let wave = self.setting.target.wave;
        let select_mask = if wave.mask_dwords() == 1 { Op::S_CSELECT_B32 } else { Op::S_CSELECT_B64 };
        for (op, operands) in [
            (Op::S_ALLOC_VGPR, &[vgprs][..]),
            (Op::S_CSELECT_B64, &[callee.with(RegFlags::DEF), callee, fallback]),
            (select_mask, &[Operand::def(Reg::exec(wave)), mask, fallback_mask]),
        ] {
            self.machine(op.plain(), &Instr::new(op, operands.iter().copied()))?;
        }
        self.leave(&Instr::new(Pseudo::SI_TCRETURN, instr.operands[..3].iter().chain(&instr.operands[7..]).copied()))
    }

    /// How the instruction leaves the function, if it does.
    pub(super) fn exit_of(&mut self, instr: &Instr) -> Option<End> {
        // Tests return by a plain jump, which gets no epilogue.
        let is_return = instr.opcode.is_return() || instr.opcode.op() == Some(Op::S_SETPC_B64);
        if !is_return && !instr.opcode.is_tail_call() {
            return instr
                .opcode
                .as_target()
                .filter(|opcode| opcode.is(Flag::NoFallthrough))
                .map(|_| End::Exit { link: None });
        }
        if self.function.is_kernel() || instr.opcode == Pseudo::SI_RETURN_TO_EPILOG.into() {
            return Some(End::Exit { link: None });
        }
        if self.function.signature.convention.is_chain() {
            return Some(End::Exit { link: instr.opcode.is_tail_call().then(Vec::new) });
        }
        let names_link = is_return && !instr.opcode.leaves_whole_wave();
        let named = if names_link { instr.explicit().first().and_then(Operand::as_reg) } else { None };
        Some(End::Exit {
            link: Some(named.map(|link| self.cells(link)).unwrap_or_else(|| self.physical(abi::RETURN_ADDRESS))),
        })
    }
}
