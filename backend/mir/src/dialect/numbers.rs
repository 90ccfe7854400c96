//! Converts generic MIR between plain scalars such as `s32`, and the `i32` and `f32` of release 23.
//!
//! That release selects a floating-point instruction only if its operands are typed as floats, and earlier ones reject
//! a `G_BITCAST` that leaves the type as it is.

use crate::Generic::{self, *};
use crate::{Function, Instr, NumberKind, Opcode, Operand, Pseudo, RegFlags, VReg};

/// Which of the register operands of an opcode, counted from 0 with its results, are floating-point numbers.
fn float_operands(opcode: Generic) -> &'static [usize] {
    match opcode {
        G_FCONSTANT | G_SITOFP | G_UITOFP => &[0],
        G_FPTOSI | G_FPTOUI | G_FPTOSI_SAT | G_FPTOUI_SAT | G_IS_FPCLASS => &[1],
        G_FCMP => &[1, 2],
        G_FLDEXP => &[0, 1],
        G_FFREXP => &[0, 2],
        G_FADD
        | G_FSUB
        | G_FMUL
        | G_FDIV
        | G_FREM
        | G_FMA
        | G_FMAD
        | G_FNEG
        | G_FABS
        | G_FCOPYSIGN
        | G_FSQRT
        | G_FCANONICALIZE
        | G_FMINNUM
        | G_FMAXNUM
        | G_FMINNUM_IEEE
        | G_FMAXNUM_IEEE
        | G_FMINIMUM
        | G_FMAXIMUM
        | G_FMINIMUMNUM
        | G_FMAXIMUMNUM
        | G_FCEIL
        | G_FFLOOR
        | G_FRINT
        | G_FNEARBYINT
        | G_INTRINSIC_TRUNC
        | G_INTRINSIC_ROUND
        | G_INTRINSIC_ROUNDEVEN
        | G_FEXP
        | G_FEXP2
        | G_FEXP10
        | G_FLOG
        | G_FLOG2
        | G_FLOG10
        | G_FPOW
        | G_FSIN
        | G_FCOS
        | G_FPEXT
        | G_FPTRUNC
        | G_AMDGPU_RCP_IFLAG => &[0, 1, 2, 3],
        _ => &[],
    }
}

/// Whether what the opcode does depends on the format of its floating-point operands, and not only on their width.
pub(crate) fn is_float_arithmetic(opcode: Opcode) -> bool {
    match opcode {
        Opcode::Generic(G_FCONSTANT | G_FNEG | G_FABS) => false,
        Opcode::Generic(opcode) => !float_operands(opcode).is_empty(),
        _ => false,
    }
}

pub(super) fn has_kinds(function: &Function) -> bool {
    function.vregs.iter().any(|info| info.kind.is_some())
}

/// Says whether the function had any kinds.
pub(super) fn drop_kinds(function: &mut Function) -> bool {
    if !has_kinds(function) {
        return false;
    }
    for info in &mut function.vregs {
        info.kind = None;
    }

    let vregs = &function.vregs;
    let ty = |operand: &Operand| vregs[operand.as_virtual()?.0 as usize].ty;
    for instr in function.blocks.iter_mut().flat_map(|block| &mut block.instrs) {
        if instr.opcode == G_BITCAST.into() && matches!(&instr.operands[..], [to, from] if ty(to) == ty(from)) {
            instr.opcode = Pseudo::COPY.into();
        }
    }
    true
}

/// Makes every value an integer, which is cast for each floating-point instruction. Says whether that was needed.
pub(super) fn add_kinds(function: &mut Function) -> bool {
    let is_float =
        |instr: &Instr| matches!(instr.opcode, Opcode::Generic(opcode) if !float_operands(opcode).is_empty());
    if has_kinds(function) || !function.instrs().any(is_float) {
        return false;
    }
    for info in &mut function.vregs {
        if info.ty.is_some_and(|ty| ty.address_space().is_none()) {
            info.kind = Some(NumberKind::Integer);
        }
    }

    for block in function.layout.clone() {
        for instr in std::mem::take(&mut function[block].instrs) {
            let with_casts = cast_floats(function, instr);
            function[block].instrs.extend(with_casts);
        }
    }
    true
}

/// `instr` on floats, after the casts of its sources and before those of its results.
fn cast_floats(function: &mut Function, mut instr: Instr) -> Vec<Instr> {
    let Opcode::Generic(opcode) = instr.opcode else { return vec![instr] };
    let cast = |to: VReg, from: VReg| Instr::new(G_BITCAST, [Operand::def(to), Operand::read(from)]);

    let mut before = Vec::new();
    let mut after = Vec::new();
    for (_, operand) in instr.regs_mut().enumerate().filter(|(position, _)| float_operands(opcode).contains(position)) {
        let Some(integer) = operand.reg.as_virtual() else { continue };
        let float = function.push_vreg(None, function[integer].ty);
        function[float].kind = Some(NumberKind::Float);
        function[float].bank = function[integer].bank;

        operand.reg = float.into();
        operand.flags -= RegFlags::DEAD | RegFlags::KILLED;
        if operand.is_def() {
            after.push(cast(integer, float));
        } else {
            before.push(cast(float, integer));
        }
    }
    before.into_iter().chain([instr]).chain(after).collect()
}
