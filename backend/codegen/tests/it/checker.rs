//! The allocation checker must reject each kind of wrong allocation.

use lanefuzz_codegen::{Compilation, Error, Pass};
use lanefuzz_isa::{Op, Reg};
use lanefuzz_mir::{Function, Instr, Opcode, Operand, Pseudo};

/// Two values that live across a divergent `if`, which clobbers every register that they could be in.
const DIAMOND: &str = "
---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $vgpr0, $sgpr4_sgpr5
    %in:vgpr_32 = COPY $vgpr0
    %mask:sreg_64 = COPY $sgpr4_sgpr5
    %a:vgpr_32 = V_ADD_U32_e32 1, %in, implicit $exec
    %b:vgpr_32 = V_ADD_U32_e32 2, %in, implicit $exec
    %k:sreg_32 = S_MOV_B32 1234
    %saved:sreg_64 = SI_IF %mask, %bb.2, implicit-def $exec, implicit-def $scc, implicit $exec
    S_BRANCH %bb.1
  bb.1:
    %a:vgpr_32 = V_ADD_U32_e32 %k, %a, implicit $exec
    S_NOP 0, implicit-def dead $vgpr0_vgpr1_vgpr2_vgpr3
  bb.2:
    SI_END_CF %saved, implicit-def $exec, implicit-def $scc, implicit $exec
    %sum:vgpr_32 = V_SUB_U32_e32 %a, %b, implicit $exec
    $vgpr0 = COPY %sum
    SI_RETURN implicit $vgpr0
...
";

/// What the checker says once `damage` is done to the allocated function.
fn verdict(damage: impl FnOnce(&mut Function)) -> Result<(), String> {
    let strategy = "vgpr-allocator=spill-all,sgpr-allocator=spill-all,vgprs=4,fold=off".parse().unwrap();
    let mut compilation =
        Compilation::new(&lanefuzz_mir::parse(DIAMOND).unwrap(), "gfx900".parse().unwrap(), &strategy).unwrap();
    compilation.run_through(Pass::AllocateVectors).unwrap();
    damage(&mut compilation.module_mut().functions[0]);
    compilation.run_through(Pass::CheckAllocation).map_err(|error| match error {
        Error::Misallocated { reason, site } => format!(
            "{}: {reason}",
            site.instruction.split(' ').find(|word| word.contains("_") && !word.starts_with('$')).unwrap()
        ),
        other => panic!("{other}"),
    })
}

fn position(function: &Function, block: usize, wanted: impl Fn(&Instr) -> bool) -> usize {
    function.blocks[block].instrs.iter().position(wanted).unwrap()
}

fn is_vector_spill(instr: &Instr, save: bool) -> bool {
    matches!(instr.opcode, Opcode::Spill(spill) if spill.save == save)
        && !instr.operands[0].as_physical().unwrap().is_scalar()
}

#[test]
fn a_right_allocation_passes() {
    assert_eq!(verdict(|_| {}), Ok(()));
}

#[test]
fn a_store_that_is_missing_on_one_path_is_found() {
    let damage = |function: &mut Function| function.blocks[1].instrs.retain(|instr| !is_vector_spill(instr, true));
    assert_eq!(verdict(damage), Err("V_SUB_U32_e32: operand 1, $vgpr0, is not what the input has there".into()));
}

#[test]
fn a_reload_from_the_wrong_slot_is_found() {
    let damage = |function: &mut Function| {
        let first = position(function, 2, |instr| is_vector_spill(instr, false));
        let instrs = &mut function.blocks[2].instrs;
        instrs[first + 1].operands[1] = instrs[first].operands[1];
    };
    assert_eq!(verdict(damage), Err("V_SUB_U32_e32: operand 2, $vgpr1, is not what the input has there".into()));
}

#[test]
fn a_reload_above_the_exec_restore_is_found() {
    let damage = |function: &mut Function| {
        let reload = position(function, 2, |instr| is_vector_spill(instr, false));
        function.blocks[2].instrs[..=reload].rotate_right(1);
    };
    assert_eq!(verdict(damage), Err("SI_SPILL_V32_RESTORE: it is above the block's EXEC restore".into()));
}

#[test]
fn a_wrong_rematerialized_constant_is_found() {
    let damage = |function: &mut Function| {
        let constant = position(function, 1, |instr| instr.opcode.op() == Some(Op::S_MOV_B32));
        function.blocks[1].instrs[constant].operands[1] = Operand::Imm(1235);
    };
    assert!(verdict(damage).unwrap_err().starts_with("V_ADD_U32_e32: operand 1, $sgpr"));
}

#[test]
fn a_copy_over_a_live_physical_register_is_found() {
    let damage = |function: &mut Function| {
        let instrs = &mut function.blocks[2].instrs;
        instrs.insert(
            instrs.len() - 1,
            Instr::new(Pseudo::COPY, [Operand::def(Reg::vgpr(0)), Operand::read(Reg::vgpr(1))]),
        );
    };
    assert_eq!(verdict(damage), Err("SI_RETURN: operand 0, $vgpr0, is not what the input has there".into()));
}

#[test]
fn a_lost_instruction_is_found() {
    let damage =
        |function: &mut Function| function.blocks[1].instrs.retain(|instr| instr.opcode.op() != Some(Op::S_NOP));
    assert_eq!(verdict(damage), Err("S_NOP: the allocator lost it".into()));
}
