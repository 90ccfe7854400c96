//! Brings MIR from any source into the one form that the later passes know.
//!
//! Leaves: no unreachable block, bundle, debug instruction, scheduling hint, placeholder register, `killed` flag or
//! 16-bit register class, and no subregister pseudo but `REG_SEQUENCE` and `INSERT_SUBREG`.

use crate::analysis::cfg::Cfg;
use crate::build::{self, operands};
use crate::context::Context;
use crate::query::{self, InstrExt};
use crate::{Error, registers};
use lanefuzz_isa::{Op, RegFile, abi};
use lanefuzz_mir::{Bank, Function, Instr, InstrFlags, Opcode, Operand, Pseudo, Reg, RegClass, RegFlags, SubReg};

/// Makes `v_perm_b32` put the low half of its first source above the low half of its second.
const PACK_LOW_HALVES: u32 = 0x0504_0100;

pub(crate) fn run(function: &mut Function, context: &Context) -> Result<(), Error> {
    remove_unreachable_blocks(function);
    isolate_entry(function);
    let descriptor = function.info.scratch_descriptor.as_physical().unwrap_or(abi::SCRATCH_DESCRIPTOR);
    for instr in function.blocks.iter_mut().flat_map(|block| &mut block.instrs) {
        instr.flags -= InstrFlags::BUNDLED | InstrFlags::FRAME_SETUP | InstrFlags::FRAME_DESTROY;
        instr.tag = 0;
        for operand in instr.regs_mut() {
            operand.flags -= RegFlags::KILLED | RegFlags::INTERNAL | RegFlags::RENAMABLE;
            if let Reg::Placeholder(placeholder) = operand.reg {
                operand.reg = registers::resolve(placeholder, descriptor).map_or(operand.reg, Reg::from);
            }
        }
    }
    if context.strategy.pair_halves {
        super::halves::run(function);
    }
    let has_narrow_classes = function.vregs.iter().any(|vreg| vreg.class.is_some_and(|class| class.bits() < 32));
    let may_change = |instr: &Instr| match instr.opcode {
        Opcode::Pseudo(Pseudo::COPY) => {
            has_narrow_classes || instr.regs().any(|operand| operand.sub.high_half().is_some())
        }
        opcode => has_narrow_classes || matches!(opcode, Opcode::Pseudo(_)),
    };
    query::expand_each(function, may_change, |function, instr, out| {
        if let Some(instr) = simplify(function, instr)? {
            out.push(widen_halves(function, context, instr));
        }
        Ok::<(), Error>(())
    })?;
    for vreg in function.vregs.iter_mut().filter(|vreg| vreg.class.is_some_and(|class| class.bits() == 16)) {
        vreg.class =
            vreg.class.map(|class| if class.bank() == Bank::Sgpr { RegClass::SREG_32 } else { RegClass::VGPR_32 });
    }
    if !function.is_kernel() || query::has_dynamic_allocas(function) {
        function.info.frame_pointer = abi::FRAME_POINTER.into();
    }
    let info = &mut function.info;
    (info.scratch_descriptor, info.stack_pointer) = (descriptor.into(), abi::STACK_POINTER.into());
    Ok(())
}

/// Makes sure that nothing branches to the entry block, where the prologue goes.
fn isolate_entry(function: &mut Function) {
    let entry = function.layout[0];
    if function.layout.iter().any(|&block| function[block].successors.contains(&entry)) {
        let new_entry = function.create_block();
        function[new_entry].successors.push(entry);
        function.layout.insert(0, new_entry);
    }
}

fn remove_unreachable_blocks(function: &mut Function) {
    let cfg = Cfg::new(function);
    if cfg.order.len() == function.layout.len() {
        return;
    }
    function.layout.retain(|&block| cfg.is_reachable(block));
    for phi in function.blocks.iter_mut().flat_map(|block| &mut block.instrs).filter(|instr| instr.opcode.is_phi()) {
        let reachable = phi.operands[1..]
            .chunks(2)
            .filter(|input| input[1].as_block().is_some_and(|block| cfg.is_reachable(block)));
        phi.operands = [phi.operands[0]].into_iter().chain(reachable.flatten().copied()).collect();
    }
}

/// Drops an instruction that has no effect, and spells a copy in disguise as one.
fn simplify(function: &Function, mut instr: Instr) -> Result<Option<Instr>, Error> {
    use Pseudo::*;
    if instr
        .regs()
        .filter_map(|operand| function.vregs.get(operand.reg.as_virtual()?.0 as usize)?.class)
        .any(|class| class.bank() == Bank::Bool)
    {
        return Err(query::unsupported(function, &instr, "`vreg_1` must be lowered to lane masks first"));
    }
    let Opcode::Pseudo(pseudo) = instr.opcode else { return Ok(Some(instr)) };
    match (pseudo, &instr.operands[..]) {
        _ if instr.opcode.is_debug() => return Ok(None),
        (KILL, &[destination, source, ..]) if destination.as_virtual().is_some() && instr.def_count() == 1 => {
            instr = build::copy(destination, source);
        }
        (KILL | BUNDLE | LIFETIME_START | LIFETIME_END | FAKE_USE | SI_MASKED_UNREACHABLE, _) => return Ok(None),
        (WAVE_BARRIER | SCHED_BARRIER | SCHED_GROUP_BARRIER | IGLP_OPT, _) => return Ok(None),
        (S_INVERSE_BALLOT_U32 | S_INVERSE_BALLOT_U64, &[_, Operand::Reg(_), ..]) => instr.opcode = COPY.into(),
        (EXTRACT_SUBREG, &[destination, source, Operand::SubReg(sub)]) => {
            instr = build::copy(destination, source.part(sub))
        }
        (SUBREG_TO_REG, &[destination, _, source, sub]) => instr = Instr::new(REG_SEQUENCE, [destination, source, sub]),
        _ => {}
    }
    Ok(Some(instr))
}

/// Gives a 16-bit value the low half of a register of its own, so that it is copied and spilled as 32 bits.
fn widen_halves(function: &Function, context: &Context, mut instr: Instr) -> Instr {
    let is_narrow =
        |reg: Reg| reg.as_virtual().and_then(|vreg| function[vreg].class).is_some_and(|class| class.bits() == 16);
    let low_half = SubReg::half(0, false);
    match (instr.opcode, &instr.operands[..]) {
        (Opcode::Target(_), _) => {
            for operand in instr.regs_mut().filter(|operand| is_narrow(operand.reg)) {
                operand.sub = low_half;
                operand.flags |= if operand.is_def() { RegFlags::UNDEF } else { RegFlags::empty() };
            }
        }
        (Opcode::Pseudo(Pseudo::COPY), &[destination @ Operand::Reg(written), Operand::Reg(mut source), ..])
            if written.sub.is_none() =>
        {
            let Some(high) = source.sub.high_half() else { return instr };
            source.sub = SubReg::NONE;
            if query::dwords_of(&function.vregs, &source) > 1 {
                source.sub = SubReg::new(instr.operands[1].as_reg().map_or(0, |half| half.sub.first()), 1);
            }
            let source = Operand::Reg(source);
            return match query::file_of(&function.vregs, &written) {
                _ if !high => build::copy(destination, source),
                RegFile::Scalar if Op::S_PACK_HH_B32_B16.is_on(context.processor()) => {
                    context.instr(Op::S_PACK_HH_B32_B16, [destination, source, source])
                }
                // A shift would write SCC, so this stays a copy, which is refused later.
                RegFile::Scalar => instr,
                _ => context.instr(Op::V_LSHRREV_B32.e64(), operands![destination, 16, source]),
            };
        }
        (_, &[destination, first, Operand::SubReg(place), second, _])
            if instr.is(Pseudo::REG_SEQUENCE) && place.high_half().is_some() =>
        {
            let (low, high) = if place == low_half { (first, second) } else { (second, first) };
            return context.instr(Op::V_PERM_B32.e64(), operands![destination, high, low, PACK_LOW_HALVES]);
        }
        _ => {}
    }
    instr
}
