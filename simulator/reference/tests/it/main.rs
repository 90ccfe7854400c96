//! Small functions whose results are worked out by hand. Each takes its lane's number in `v0`, and returns `v0`.

use lanefuzz_isa::{Processor, Reg, ScratchMode, WaveSize};
use lanefuzz_reference::{Caller, ExternalCall, Host, Interpreter, Marker, Placement, Program};
use lanefuzz_wave::{Memory, Wave};
use std::sync::Arc;

struct NoHost;

impl Host for NoHost {
    fn marker(&mut self, _: &Marker, _: &mut Wave) {}

    fn call_external(&mut self, _: &ExternalCall, _: &mut Wave) {}
}

/// The result in the first four lanes, of which all are on, or why there is none.
fn run(body: &str) -> Result<Vec<String>, String> {
    run_with_stack("[{ id: 0, size: 16, alignment: 4 }]", body)
}

fn run_with_stack(stack: &str, body: &str) -> Result<Vec<String>, String> {
    let indented: String =
        format!("{body}\nSI_RETURN implicit $vgpr0").lines().map(|line| format!("    {}\n", line.trim())).collect();
    let text = format!("name: f\nstack: {stack}\nbody: |\n  bb.0:\n{indented}");
    let program =
        Program::new(Arc::new(lanefuzz_mir::parse(&text).unwrap()), Processor::GFX900.into(), ScratchMode::Mubuf, 22);
    let mut wave = Wave::new(WaveSize::W64);
    wave.set_exec(0b1111);
    wave.vector_mut(Reg::vgpr(0)).write(&std::array::from_fn(|lane| lane as u32), u64::MAX);
    let caller = Caller { stack_pointer: 0x2000, ..Caller::default() };
    let ended = Interpreter::new().call(
        (&program, "f"),
        (&caller, &mut wave),
        &Placement::default(),
        &mut Memory::first_touch(0),
        &mut NoHost,
    );
    ended.map_err(|stop| stop.kind.to_string())?;
    Ok((0..4).map(|lane| wave.lane(Reg::vgpr(0), lane).to_string()[2..].trim_start_matches('0').to_owned()).collect())
}

/// `body` computes `%r` from `%x`, the lane's number, and the constants `%one`, `%two` and `%four`.
fn generic(body: &str) -> Result<Vec<String>, String> {
    let constants = "%one:_(s32) = G_CONSTANT i32 1\n%two:_(s32) = G_CONSTANT i32 2\n%four:_(s32) = G_CONSTANT i32 4";
    run(&format!("%x:_(s32) = COPY $vgpr0\n{constants}\n{body}\n$vgpr0 = COPY %r"))
}

const UNDEFINED: &str = "????????";

#[test]
fn undefined_bits_spread_no_further_than_they_must() {
    let masked = "%u:_(s32) = G_IMPLICIT_DEF\n%m:_(s32) = G_CONSTANT i32 3840\n%a:_(s32) = G_AND %u, %m\n";
    assert_eq!(generic(&format!("{masked}%r:_(s32) = G_OR %a, %x")).unwrap()[3], "?03");
    assert_eq!(generic(&format!("{masked}%r:_(s32) = G_ADD %a, %x")).unwrap()[3], "??????03");
    assert_eq!(generic(&format!("{masked}%r:_(s32) = G_LSHR %a, %four")).unwrap()[3], "?0");
}

#[test]
fn no_mask_cures_poison_but_a_select_passes_it_by() {
    let poison = "%p:_(s32) = nuw G_SUB %x, %two\n";
    assert_eq!(generic(&format!("{poison}%r:_(s32) = G_AND %p, %one")).unwrap(), [UNDEFINED, UNDEFINED, "", "1"]);
    let select = "%c:_(s1) = G_ICMP intpred(ult), %x, %two\n%r:_(s32) = G_SELECT %c, %four, %p";
    assert_eq!(generic(&format!("{poison}{select}")).unwrap(), ["4", "4", "", "1"]);
}

#[test]
fn each_lane_leaves_a_loop_in_its_own_time() {
    let body = "%zero:_(s64) = G_CONSTANT i64 0
        bb.1:
        %i:_(s32) = G_PHI %x, %bb.0, %next, %bb.1
        %p:_(s32) = G_PHI %one, %bb.0, %r, %bb.1
        %done:_(s64) = G_PHI %zero, %bb.0, %mask, %bb.1
        %r:_(s32) = G_MUL %p, %two
        %next:_(s32) = G_ADD %i, %one
        %c:_(s1) = G_ICMP intpred(uge), %next, %four
        %mask:_(s64) = G_INTRINSIC intrinsic(@llvm.amdgcn.if.break), %c, %done
        %exit:_(s1) = G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.amdgcn.loop), %mask
        G_BRCOND %exit, %bb.2
        G_BR %bb.1
        bb.2:";
    assert_eq!(generic(body).unwrap(), ["10", "8", "4", "2"]);
}

#[test]
fn an_unmarked_divergent_branch_is_refused_by_name() {
    let body = "%c:_(s1) = G_ICMP intpred(ult), %x, %two\nG_BRCOND %c, %bb.2\nbb.1:\nbb.2:\n%r:_(s32) = COPY %x";
    assert!(generic(body).unwrap_err().contains("divergent branch that no `llvm.amdgcn.if`"));
}

#[test]
fn a_frame_object_has_bounds_and_starts_undefined() {
    let access = |stride: &str| {
        format!(
            "%base:_(p5) = G_FRAME_INDEX %stack.0
            G_STORE %four, %base :: (store (s32), addrspace 5)
            %offset:_(s32) = G_MUL %x, {stride}
            %at:_(p5) = G_PTR_ADD %base, %offset
            %r:_(s32) = G_LOAD %at :: (load (s32), addrspace 5)"
        )
    };
    assert_eq!(generic(&access("%four")).unwrap(), ["4", UNDEFINED, UNDEFINED, UNDEFINED]);
    assert!(generic(&access("%two")).unwrap_err().contains("not aligned"));
    assert!(
        generic(&format!("%eight:_(s32) = G_CONSTANT i32 8\n{}", access("%eight")))
            .unwrap_err()
            .contains("out of bounds")
    );
}

#[test]
fn recursion_keeps_each_activations_registers() {
    let body = "%c:_(s1) = G_ICMP intpred(uge), %x, %one
        %go:_(s1), %mask:_(s64) = G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.amdgcn.if), %c
        G_BRCOND %go, %bb.1
        G_BR %bb.2
        bb.1:
        %less:_(s32) = G_SUB %x, %one
        %f:_(p0) = G_GLOBAL_VALUE @f
        $vgpr0 = COPY %less
        $sgpr30_sgpr31 = G_SI_CALL %f, @f, csr_amdgpu, implicit $vgpr0, implicit-def $vgpr0
        %inner:_(s32) = COPY $vgpr0
        %product:_(s32) = G_MUL %inner, %x
        bb.2:
        %r:_(s32) = G_PHI %one, %bb.0, %product, %bb.1";
    assert_eq!(generic(body).unwrap(), ["1", "1", "2", "6"]);
}

#[test]
fn selected_control_flow_moves_exec() {
    let body = "%x:vgpr_32 = COPY $vgpr0
        %c:sreg_64 = V_CMP_GT_U32_e64 2, %x, implicit $exec
        %else:sreg_64 = SI_IF %c, %bb.2, implicit-def $exec, implicit-def $scc, implicit $exec
        bb.1:
        %a:vgpr_32 = V_ADD_U32_e32 16, %x, implicit $exec
        bb.2:
        %p:vgpr_32 = PHI %x, %bb.0, %a, %bb.1
        %then:sreg_64 = SI_ELSE %else, %bb.4, implicit-def $exec, implicit-def $scc, implicit $exec
        bb.3:
        %b:vgpr_32 = V_ADD_U32_e32 32, %p, implicit $exec
        bb.4:
        %r:vgpr_32 = PHI %p, %bb.2, %b, %bb.3
        SI_END_CF %then, implicit-def $exec, implicit-def $scc, implicit $exec
        $vgpr0 = COPY %r";
    assert_eq!(run(body).unwrap(), ["10", "11", "22", "23"]);
}

#[test]
fn a_spill_obeys_exec_unless_it_is_whole_wave() {
    let body = |bank: &str| {
        format!(
            "$exec = S_MOV_B64 5
            SI_SPILL_{bank}32_SAVE $vgpr0, %stack.0, $sgpr32, 0, implicit $exec
            $exec = S_MOV_B64 15
            $vgpr0 = SI_SPILL_V32_RESTORE %stack.0, $sgpr32, 0, implicit $exec"
        )
    };
    assert_eq!(run(&body("V")).unwrap(), ["", UNDEFINED, "2", UNDEFINED]);
    assert_eq!(run(&body("WWM_V")).unwrap(), ["", "1", "2", "3"]);
}

#[test]
fn only_in_a_local_block_does_one_object_lie_next_to_another() {
    let body = "SCRATCH_STORE_DWORD_SADDR $vgpr0, %stack.0, 16, 0, implicit $exec, implicit $flat_scr
        $vgpr0 = SCRATCH_LOAD_DWORD_SADDR %stack.1, 0, 0, implicit $exec, implicit $flat_scr";
    let packed = "[{ id: 0, size: 16, local-offset: 0 }, { id: 1, size: 4, local-offset: 16 }]";
    assert_eq!(run_with_stack(packed, body).unwrap(), ["", "1", "2", "3"]);
    assert!(run_with_stack("[{ id: 0, size: 16 }, { id: 1, size: 4 }]", body).unwrap_err().contains("out of bounds"));
}

#[test]
fn a_dynamic_alloca_may_be_used_before_the_stack_pointer_moves_but_not_through_a_scaled_address() {
    let run = |shift: u32| {
        let body = format!(
            "%top:sreg_32 = S_LSHR_B32 $sgpr32, {shift}, implicit-def dead $scc
            SCRATCH_STORE_DWORD_SADDR $vgpr0, %top, 0, 0, implicit $exec, implicit $flat_scr
            $sgpr32 = S_ADD_I32 $sgpr32, 1024, implicit-def dead $scc
            $vgpr0 = SCRATCH_LOAD_DWORD_SADDR %top, 0, 0, implicit $exec, implicit $flat_scr"
        );
        run_with_stack("[{ id: 0, type: variable-sized }]\nmachineFunctionInfo: { stackPtrOffsetReg: $sgpr32 }", &body)
    };
    assert_eq!(run(6).unwrap(), ["", "1", "2", "3"]);
    assert!(run(0).unwrap_err().contains("out of bounds"));
}

#[test]
fn restoring_the_stack_frees_what_was_allocated_since() {
    let program = |between: &str| {
        generic(&format!(
            "%top:_(p5) = G_STACKSAVE\n%p:_(p5) = G_DYN_STACKALLOC %four, 4\nG_STORE %x, %p :: (store (s32), addrspace 5)\n\
             {between}\n%r:_(s32) = G_LOAD %p :: (load (s32), addrspace 5)"
        ))
    };
    assert_eq!(program("").unwrap()[3], "3");
    assert!(program("G_STACKRESTORE %top").unwrap_err().contains("undefined"));
}

#[test]
fn a_reload_of_sixteen_bits_leaves_the_other_half_alone() {
    let body = "$vgpr1 = V_MOV_B32_e32 305419896, implicit $exec
        SI_SPILL_V16_SAVE $vgpr1_hi16, %stack.0, $sgpr32, 0, implicit $exec
        $vgpr0_hi16 = SI_SPILL_V16_RESTORE %stack.0, $sgpr32, 0, implicit $exec";
    assert_eq!(run_with_stack("[{ id: 0, size: 2, alignment: 2 }]", body).unwrap()[3], "12340003");
}

#[test]
fn a_declared_callee_destroys_what_its_mask_does_not_keep_in_lowered_code_too() {
    let body = |kept: &str| {
        format!(
            "{kept} = V_MOV_B32_e32 7, implicit $exec
            $sgpr4_sgpr5 = SI_PC_ADD_REL_OFFSET target-flags(amdgpu-rel32-lo) @g, target-flags(amdgpu-rel32-hi) @g, implicit-def $scc
            $sgpr36_sgpr37 = frame-setup S_MOV_B64 $sgpr30_sgpr31
            $sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, @g, csr_amdgpu
            $sgpr30_sgpr31 = frame-destroy S_MOV_B64 $sgpr36_sgpr37
            $vgpr0 = V_MOV_B32_e32 {kept}, implicit $exec"
        )
    };
    let lowered = "[]\nframeInfo: { stackSize: 16 }";
    assert_eq!(run_with_stack(lowered, &body("$vgpr40")).unwrap()[0], "7");
    assert_eq!(run_with_stack(lowered, &body("$vgpr4")).unwrap()[0], UNDEFINED);
}
