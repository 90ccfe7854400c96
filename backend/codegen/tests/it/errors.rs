//! What the backend refuses, it refuses by name.

use lanefuzz_codegen::compile;

fn error(target: &str, strategy: &str, body: &str) -> String {
    let body: String = body.lines().map(|line| format!("  {line}\n")).collect();
    let module = lanefuzz_mir::parse(&format!("---\nname: f\nbody: |\n{body}...\n")).unwrap();
    let error = compile(&module, target.parse().unwrap(), &strategy.parse().unwrap()).unwrap_err();
    assert!(!error.is_bug(), "{error}");
    error.to_string()
}

#[test]
fn a_budget_that_cannot_be_met_names_the_instruction() {
    let body = "bb.0:\n  S_NOP 0, implicit-def %0:vreg_256\n  S_NOP 0, implicit %0\n  SI_RETURN";
    for allocator in ["greedy", "fast", "spill-all"] {
        assert_eq!(
            error("gfx900", &format!("vgprs=7,vgpr-allocator={allocator}"), body),
            "too few VGPRs for `S_NOP 0, implicit-def %0:vreg_256` in @f (line 5)"
        );
    }
}

#[test]
fn an_unmarked_divergent_branch_is_refused() {
    let body =
        "bb.0:\n  %0:_(s32) = COPY $vgpr0\n  %1:_(s1) = G_TRUNC %0\n  G_BRCOND %1, %bb.2\nbb.1:\nbb.2:\n  SI_RETURN";
    assert!(
        error("gfx900", "default", body)
            .ends_with("(line 7): a divergent branch must be marked by llvm.amdgcn.if, else or loop")
    );
}

#[test]
fn an_operation_that_is_not_selected_is_named() {
    let body =
        "bb.0:\n  %0:_(s32) = COPY $vgpr0\n  %1:_(s32) = G_FTAN %0\n  $vgpr0 = COPY %1\n  SI_RETURN implicit $vgpr0";
    assert!(error("gfx900", "default", body).contains("G_FTAN"));
}

#[test]
fn a_scratch_mode_that_contradicts_the_input_or_the_processor_is_refused() {
    let flat = "bb.0:\n  $vgpr0 = SCRATCH_LOAD_DWORD $vgpr0, 0, 0, implicit $exec, implicit $flat_scr\n  SI_RETURN implicit $vgpr0";
    assert_eq!(
        error("gfx900", "scratch=mubuf", flat),
        "the strategy does not fit: the input was written for the other scratch mode"
    );
    assert_eq!(
        error("gfx1100", "scratch=mubuf", "bb.0:\n  SI_RETURN"),
        "the strategy does not fit: the processor has no MUBUF scratch"
    );
}
