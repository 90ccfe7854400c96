//! `check`, `compile`, `generate` and `list` on the built-in backend, and bad input.

use crate::{Ran, lanefuzz};
use std::fs;

/// Checks a function with one stack object of 16 bytes.
fn check(body: &str, options: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let (path, body) = (folder.path().join("my file.mir"), body.replace('\n', "\n    "));
    let head = "name: f\ntracksRegLiveness: true\nstack:\n  - { id: 0, size: 16, alignment: 4 }\nbody: |\n  bb.0:";
    fs::write(&path, format!("---\n{head}\n    liveins: $vgpr0, $sgpr4\n    {body}\n...\n")).unwrap();
    lanefuzz(format!("check {{}} {options}").trim_end(), &[&path])
}

#[test]
fn the_corpus_of_the_backend_is_clean() {
    lanefuzz("replay corpus/backend", &[]).ends(0, &[" 0 failed"]);
}

#[test]
fn what_was_not_compared_is_never_called_clean() {
    check("$vgpr0 = V_FROBNICATE $vgpr0\nSI_RETURN implicit $vgpr0", "").ends(3, &["my file.mir:9:14: unknown opcode"]);
    let far = "$vgpr0 = SCRATCH_LOAD_DWORD_SADDR %stack.0, 16, 0, implicit $exec, implicit $flat_scr\nSI_RETURN implicit $vgpr0";
    check(far, "").ends(3, &["out of bounds"]);
}

#[test]
fn a_function_with_no_result_is_held_to_its_frame_and_convention() {
    for body in ["SI_RETURN", "$vgpr0 = IMPLICIT_DEF\nSI_RETURN implicit $vgpr0"] {
        check(body, "-- default").ends(0, &["compared: the calling convention, the frame"]);
    }
    check("$vgpr40 = COPY $vgpr0\nSI_RETURN", "--plant callee-saved-vgpr-lost -- default").ends(1, &["v40"]);
}

#[test]
fn the_verdict_names_the_blocks_that_never_ran() {
    let body = "S_CMP_EQ_U32 $sgpr4, $sgpr4, implicit-def $scc\nS_CBRANCH_SCC1 %bb.7, implicit $scc\n\
                bb.5:\nliveins: $vgpr0\nS_NOP 0\nbb.7:\nliveins: $vgpr0\nSI_RETURN implicit $vgpr0";
    check(body, "-- default").ends(0, &["0 of 1 compares went both ways", "never ran: bb.5"]);
}

#[test]
fn an_address_in_generic_mir_is_no_finding() {
    let body = "%0:_(p5) = G_FRAME_INDEX %stack.0\n%1:_(s32) = G_PTRTOINT %0\n$vgpr1 = COPY %1\nSI_RETURN implicit $vgpr0, implicit $vgpr1";
    check(body, "--inputs 4").ends(0, &["clean"]);
}

#[test]
fn bad_input_names_its_file_line_and_cause() {
    check("$vgpr0 = COPY %stack.9", "").ends(2, &["my file.mir:9:19: `%stack.9` is not declared"]);
    check("$vgpr0 = S_MOV_B32 1\nSI_RETURN", "--target gfx900").ends(2, &["my file.mir:9:", "wrong register file"]);
    check("SI_RETURN", "-- sgprs=many").ends(2, &["`many` is not a value of `sgprs`"]);
    check("SI_RETURN", "-- -O2").ends(2, &["need --llc"]);
    lanefuzz("check no-such-file.mir", &[]).ends(2, &["no-such-file.mir"]);
    lanefuzz("check corpus/miscompiles/dynamic-alloca-sp.ll", &[]).ends(2, &["LLVM IR needs --llc"]);
    lanefuzz("fuzz --llc no-such-llc", &[]).ends(2, &["llvm-22"]);
    lanefuzz("fuzz --shard 5/4", &[]).ends(2, &["I/N"]);
}

#[test]
fn a_generated_program_compiles_and_checks_at_every_stage() {
    let folder = tempfile::tempdir().unwrap();
    let (source, allocated) = (folder.path().join("a.mir"), folder.path().join("b.mir"));
    for stage in ["generic", "selected", "allocated"] {
        lanefuzz(&format!("generate --seed 3 --stage {stage} --target gfx1030 -o {{}}"), &[&source]).ends(0, &[]);
        lanefuzz("compile {} --target gfx1030 --emit asm -o -", &[&source]).ends(0, &["main:"]);
        lanefuzz("compile {} --target gfx1030 --stop-after vgpr-regalloc -o {}", &[&source, &allocated]).ends(0, &[]);
        lanefuzz("check {} {} --target gfx1030 --inputs 4 -- default", &[&source, &allocated]).ends(0, &["clean"]);
    }
}

#[test]
fn lists_put_the_name_first() {
    for (topic, name) in [("targets", "gfx1030-w64"), ("strategies", "sgpr-spill"), ("plants", "wrong-lane")] {
        let listed = lanefuzz(&format!("list {topic}"), &[]).ends(0, &[]).stdout;
        assert!(listed.lines().any(|line| line.split(' ').next() == Some(name)), "{listed}");
    }
}

#[test]
fn the_backend_refuses_what_it_would_miscompile() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("refused.mir");
    let after_wqm = "body: |
  bb.0:
    %0:sreg_64 = ENTER_STRICT_WWM -1, implicit-def $exec, implicit-def $scc, implicit $exec
    %1:vgpr_32 = V_MOV_B32_e32 1, implicit $exec
    $exec = EXIT_STRICT_WWM %0
    S_ENDPGM 0, implicit %1";
    let descriptor_in_s32 = "stack: [{ id: 0, size: 4 }]
machineFunctionInfo: { isEntryFunction: true, scratchRSrcReg: '$sgpr32_sgpr33_sgpr34_sgpr35' }
body: |
  bb.0:
    $vgpr0 = V_MOV_B32_e32 %stack.0, implicit $exec
    S_ENDPGM 0, implicit $vgpr0";
    for (text, reason) in [(after_wqm, "once si-wqm has run"), (descriptor_in_s32, "stack and frame pointers")] {
        std::fs::write(&file, format!("---\nname: f\n{text}\n...\n")).unwrap();
        lanefuzz("check {} --target gfx900 -- default", &[&file]).ends(3, &[reason]);
    }
}

#[test]
fn a_file_that_is_judged_in_parts_keeps_its_order() {
    let body = "body: |\n  bb.0:\n    liveins: $vgpr0\n    SI_RETURN implicit $vgpr0\n...\n";
    let names: Vec<String> = (0..300).rev().map(|number| format!("f{number}")).collect();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("many.mir");
    std::fs::write(&file, names.iter().map(|name| format!("---\nname: {name}\n{body}")).collect::<String>()).unwrap();

    let report = lanefuzz("check {} --json -- default", &[&file]).ends(0, &[]).json();
    let functions = report["files"][0]["functions"].as_array().unwrap();
    assert!(functions.iter().map(|function| &function["name"]).eq(&names));
}
