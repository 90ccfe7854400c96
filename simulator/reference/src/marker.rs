//! Marker instructions: those that emit nothing useful, and exist to define, use or clobber registers.

use lanefuzz_isa::{Op, Reg, abi};
use lanefuzz_mir::{Function, Instr, Operand, Pseudo, RegFlags, RegOperand};

/// The registers of an `S_NOP`, an `S_ENDPGM`, or inline assembly that holds only labels, comments and `s_nop`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Marker {
    /// The registers whose values are observed.
    pub uses: Vec<Reg>,
    /// The registers that take a seeded value.
    pub defs: Vec<Reg>,
    /// The registers that become undefined.
    pub clobbers: Vec<Reg>,
}

impl Marker {
    /// Whether `instr` is a marker with some register to mark.
    pub fn is_marker(function: &Function, instr: &Instr) -> bool {
        Marker::is_inert(function, instr) && instr.regs().any(|operand| !is_fixed(operand))
    }

    /// Whether the register belongs to the machine or the frame. A marker neither changes nor observes such a one.
    pub fn is_fixed(reg: Reg) -> bool {
        [Reg::EXEC, Reg::MODE, Reg::FLAT_SCRATCH, abi::STACK_POINTER].iter().any(|fixed| fixed.contains(reg))
    }

    /// Whether `instr` is of a kind that can be a marker.
    pub(crate) fn is_inert(function: &Function, instr: &Instr) -> bool {
        if instr.opcode != Pseudo::INLINEASM.into() {
            return matches!(instr.opcode.op(), Some(Op::S_NOP | Op::S_ENDPGM));
        }
        // Without side effects it may be moved or dropped, and markers are told apart by their order.
        let has_side_effects = instr.operands.get(1).and_then(Operand::as_imm).is_some_and(|extra| extra & 1 != 0);
        has_side_effects && Marker::has_no_code(function, instr)
    }

    /// Whether inline assembly holds only labels, comments and `s_nop`.
    pub(crate) fn has_no_code(function: &Function, assembly: &Instr) -> bool {
        let does_nothing = |line: &str| {
            let code = line.split([';', '#']).next().and_then(|code| code.split("//").next());
            let first = code.and_then(|code| code.split_whitespace().next());
            first.is_none_or(|word| word == "s_nop" || word.ends_with(':') && line.trim() == word)
        };
        matches!(assembly.operands.first(), Some(&Operand::External(text)) if function[text].lines().all(does_nothing))
    }

    /// The marker that `written` is, with `register` giving the register of the operand at each position.
    ///
    /// What each operand does is read from `written`, since a compiler may add `dead` and `undef` on its way. Inline
    /// assembly has its constraints to say that, so there both flags are ignored.
    pub fn new(written: &Instr, mut register: impl FnMut(usize) -> Option<Reg>) -> Option<Marker> {
        let (mut marker, is_asm) = (Marker::default(), written.opcode == Pseudo::INLINEASM.into());
        for (position, operand) in written.operands.iter().enumerate() {
            let Some(operand) = operand.as_reg().filter(|operand| !is_fixed(operand)) else { continue };
            let is_asm_clobber = operand.flags.contains(RegFlags::EARLY_CLOBBER | RegFlags::IMPLICIT);
            // An operand of inline assembly follows its flag word or another register of its group. Compilers add others.
            if is_asm && operand.is_implicit() && written.operands[position - 1].as_imm().is_none() {
                continue;
            }
            let list = match operand.is_def() {
                true if is_asm_clobber || !is_asm && operand.flags.contains(RegFlags::DEAD) => &mut marker.clobbers,
                true => &mut marker.defs,
                false if is_asm || operand.is_read() => &mut marker.uses,
                false => continue,
            };
            list.push(register(position)?);
        }
        Some(marker)
    }
}

fn is_fixed(operand: &RegOperand) -> bool {
    match operand.reg {
        lanefuzz_mir::Reg::Physical(reg) => Marker::is_fixed(reg),
        lanefuzz_mir::Reg::Placeholder(_) => true,
        lanefuzz_mir::Reg::Virtual(_) => false,
    }
}
