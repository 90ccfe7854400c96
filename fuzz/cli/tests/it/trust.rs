//! Verdicts on code that the generator did not write. Files that must simply be clean are in `corpus/forms`.

use crate::{Ran, has, lanefuzz, script};
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::{TempDir, tempdir};

const SELECT: &str = include_str!("../../../../corpus/miscompiles/select-frame-address.ll");
const ADD_33: &str = "define i32 @f(i32 %x) {\n  %y = add i32 %x, 33\n  ret i32 %y\n}\n";
const RETURN: &str = "tracksRegLiveness: true\nbody: |\n  bb.0:\n    liveins: $vgpr0\n";

struct Folder(TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(tempdir().unwrap())
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        fs::write(self.0.path().join(name), text).unwrap();
        self.0.path().join(name)
    }

    /// llc-22, but with the constant 33 turned into 34 wherever it is asked for an object and `condition` holds.
    fn faulty_llc(&self, condition: &str) -> PathBuf {
        let body = format!(
            "input=$(cat)\nif [[ $* == *filetype=obj* ]] && {condition}; then input=${{input//' 33'/' 34'}}; fi\n\
             exec llc-22 \"$@\" <<<\"$input\""
        );
        script(self.0.path(), "llc", &body)
    }
}

fn check(name: &str, text: &str, options: &str) -> Ran {
    let folder = Folder::new();
    lanefuzz(format!("check {{}} {options}").trim_end(), &[&folder.write(name, text)])
}

/// The verdict on `text` from an llc that miscompiles the constant 33.
fn check_with_fault(text: &str, condition: &str, options: &str) -> Ran {
    let folder = Folder::new();
    let paths = [folder.write("f.ll", text), folder.faulty_llc(condition)];
    lanefuzz(&format!("check {{}} --llc {{}} --target gfx900 {options}-- -O2"), &[&paths[0], &paths[1]])
}

fn input(name: &str) -> PathBuf {
    Path::new("fuzz/cli/tests/inputs").join(name)
}

#[test]
fn faults_that_need_the_generic_reference_or_a_search_are_found() {
    let faults = [
        ("waterfall-scc.ll", "llc-16", "gfx906"),
        ("flat-stack-pointer.ll", "llc-22", "gfx900"),
        ("two-edge-values.ll", "llc-22", "gfx942"),
        ("kill-under-scc.ll", "llc-22", "gfx1030"),
        ("internal-uncalled.ll", "llc-22", "gfx900"),
    ];
    for (file, llc, target) in faults.into_iter().filter(|(_, llc, _)| has(&[llc])) {
        let folder = Folder::new();
        let line = format!("check {{}} --llc {llc} --target {target} --save {{}} -- -O2");
        lanefuzz(&line, &[&input(file), folder.0.path()]).ends(1, &[]);
        lanefuzz("replay {} --expect-findings", &[folder.0.path()]).ends(0, &[]);
    }
    if has(&["llc-19"]) {
        lanefuzz("check {} --llc llc-19 --target gfx906 -- -O2", &[&input("waterfall-scc.ll")]).ends(0, &[]);
    }
}

#[test]
fn a_compare_with_a_constant_that_is_never_drawn_is_steered_to() {
    let branch = |value: &str| {
        format!(
            "define i32 @f(i32 inreg %x, ptr addrspace(4) inreg %p) {{\n  %key = load i32, ptr addrspace(4) %p\n  \
             %other = load volatile i32, ptr addrspace(4) %p\n  %sum = add i32 %x, 71234567\n  \
             %hit = icmp eq i32 {value}, 19088743\n  br i1 %hit, label %rare, label %end\nrare:\n  \
             call void asm sideeffect \"\", \"v\"(i32 33)\n  br label %end\nend:\n  ret i32 %sum\n}}\n"
        )
    };
    if !has(&["llc-22"]) {
        return;
    }
    for value in ["%key", "%sum"] {
        let folder = Folder::new();
        let (file, llc) = (folder.write("f.ll", &branch(value)), folder.faulty_llc("true"));
        let saved = folder.0.path().join("saved");
        let ran = lanefuzz("check {} --llc {} --target gfx900 --json --save {} -- -O2", &[&file, &llc, &saved]);
        assert!(
            ran.ends(1, &[]).json()["files"][0]["functions"][0]["runs"][0]["verdict"]["finding"]["steering"]
                .is_object()
        );
        lanefuzz("replay {} --expect-findings", &[&saved]).ends(0, &[]);
    }
}

#[test]
fn atomics_do_not_race() {
    if has(&["llc-22"]) {
        let text = fs::read_to_string(crate::root().join(input("atomic-histogram.ll"))).unwrap();
        check_with_fault(&text, "true", "--grid 64 --block 64 --arg zeros:16 ").ends(1, &["MISCOMPILE"]);
    }
}

#[test]
fn a_volatile_store_is_a_result_wherever_it_goes() {
    if !has(&["llc-22"]) {
        return;
    }
    let to_stack = "define void @f() {\n  %a = alloca i32, addrspace(5)\n  store volatile i32 33, ptr addrspace(5) %a\n  ret void\n}\n";
    check_with_fault(to_stack, "true", "").ends(1, &["stored to the stack by `volatile`"]);
    check_with_fault(to_stack, "false", "").ends(0, &["volatile stores to the stack"]);
    for space in [1, 3] {
        let through_undef =
            format!("define void @f() {{\n  store volatile i32 33, ptr addrspace({space}) undef\n  ret void\n}}\n");
        check_with_fault(&through_undef, "true", "").ends(1, &["pointers were given addresses"]);
    }
}

#[test]
fn a_finding_that_needs_an_unchecked_promise_is_set_aside() {
    if !has(&["llc-22"]) {
        return;
    }
    let text = "define i32 @f(ptr addrspace(1) %p) {\n  %x = load i32, ptr addrspace(1) %p, !invariant.load !0\n  \
                %y = add i32 %x, 33\n  ret i32 %y\n}\n!0 = !{}\n";
    check_with_fault(text, "[[ $input == *invariant* ]]", "").ends(3, &["only with !invariant.load"]);
    check_with_fault(text, "true", "").ends(1, &["MISCOMPILE"]);
}

#[test]
fn every_run_line_is_followed_or_named() {
    if !has(&["llc-22"]) {
        return;
    }
    let lines = "; RUN: llc -mtriple=amdgcn -mcpu=tahiti < %s\n\
                 ; RUN: not llc -mtriple=amdgcn -mcpu=gfx906 < %s\n\
                 ; RUN: llc -mtriple=amdgcn -mcpu=gfx908 -no-such-flag < %s\n\
                 ; RUN: sed 's/STEP/33/' %s | env A=b %llc -mtriple=amdgcn \\\n\
                 ; RUN:   %if asserts %{ -mcpu=gfx1100 %} %else %{ -mcpu=gfx1030 %} 2>&1|FileCheck %s\n";
    let text = format!("{}{ADD_33}", lines);
    let file = check("f.ll", &text, "--llc llc-22 --json").ends(0, &["no-such-flag"]).json()["files"][0].clone();
    let unused: Vec<_> = file["unused_run_lines"].as_array().unwrap().iter().map(|unused| &unused["line"]).collect();
    assert_eq!(unused, [1, 2]);
    let runs = file["functions"][0]["runs"].as_array().unwrap();
    let targets: Vec<_> = runs.iter().map(|run| &run["strategy"]["target"]).collect();
    assert_eq!(targets, ["gfx908", "gfx1100", "gfx1030"]);

    let substituted = format!("; RUN: sed s/STEP/33/g %s | llc -mcpu=gfx900\n{}", ADD_33.replace("33", "STEP"));
    check("f.ll", &substituted, "--llc llc-22").ends(0, &["clean"]);
    let by_path = format!("; RUN: llc -mcpu=gfx900 -O0 < %s\n; RUN: /build/bin/llc -mcpu=gfx900 -O2 <%s\n{SELECT}");
    check("f.ll", &by_path, "--llc llc-22").ends(1, &["MISCOMPILE"]);
}

#[test]
fn another_processor_never_stands_in_silently() {
    if has(&["llc-22"]) {
        let text = format!("; RUN: llc -mtriple=amdgcn -mcpu=tahiti < %s\n{ADD_33}");
        check("f.ll", &text, "--llc llc-22").ends(0, &["NO RUN LINE CAN BE FOLLOWED", "lacks tahiti"]);
    }
}

#[test]
fn a_crash_on_what_we_changed_is_not_the_compiler_s() {
    if !has(&["llc-22"]) {
        return;
    }
    let folder = Folder::new();
    let text = format!(
        "# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=prologepilog %s\n---\nname: f\n{RETURN}    SI_RETURN implicit $vgpr0\n...\n"
    );
    let file = folder.write("f.mir", &text);
    let crashing = |when: &str| {
        script(folder.0.path(), "llc", &format!("[[ $* == {when} ]] && kill -SEGV $$\nexec llc-22 \"$@\""))
    };
    lanefuzz("check {} --llc {}", &[&file, &crashing("*start-before*x=mir*")]).ends(3, &["as it is written"]);
    lanefuzz("check {} --llc {}", &[&file, &crashing("*prologepilog*x=mir*")]).ends(1, &["CRASH"]);
}

#[test]
fn our_own_limit_on_scratch_is_no_finding() {
    lanefuzz("check {} -- default", &[&input("huge-frame.mir")]).ends(0, &["by proof alone", "bytes of stack"]);
}

#[test]
fn a_bad_function_leaves_the_others() {
    let function = |name: &str, line: &str| format!("---\nname: {name}\n{RETURN}    {line}\n...\n");
    let good = function("good", "S_ENDPGM 0, csr_amdgpu, implicit $vgpr0");
    let text = function("bad", "$vgpr0 = V_MOV_B32_e32 ,") + &good;
    check("f.mir", &text, "-- default").ends(3, &["@good: clean", "@bad: inconclusive", "f.mir:7:"]);

    if has(&["llc-22"]) {
        let text = format!("define i32 @bad() {{\n  ret i32 %nothing\n}}\n{ADD_33}");
        check("f.ll", &text, "--llc llc-22 -- -O2").ends(3, &["@f: clean", "@bad: inconclusive", "f.ll:2:"]);
    }
}

#[test]
fn a_dump_is_told_from_mir() {
    let dump =
        "# *** IR Dump After Greedy Register Allocator (greedy) ***:\n# Machine code for function f: NoPHIs\n\nbb.0:\n";
    check("f.mir", dump, "").ends(2, &["f.mir:2:", "-stop-after"]);
}

#[test]
fn a_verdict_gives_its_evidence() {
    let line = "check corpus/backend/spill-sgprs.mir --json -- sgprs=24";
    let evidence = lanefuzz(line, &[]).ends(0, &[]).json()["files"][0]["functions"][0]["runs"][0]["evidence"].clone();
    assert!(evidence["spills"]["present"].as_u64() > Some(0), "{evidence}");
    assert_eq!(evidence["reloads"]["ran"], evidence["reloads"]["present"]);

    if has(&["llc-22"]) {
        let saving = "define void @f() {\n  call void asm sideeffect \"\", \"~{v40}\"()\n  ret void\n}\n";
        let words = [
            "1 of 1 spills and 1 of 1 reloads ran (EXEC full, partial)",
            "compared: the calling convention",
            "not covered",
        ];
        check("f.ll", saving, "--llc llc-22 --target gfx900 -- -O2").ends(0, &words);
    }
}

#[test]
fn too_little_evidence_does_not_count() {
    if !has(&["llc-22"]) {
        return;
    }
    // No square is 2 more than a multiple of 4, which the compiler does not see through the volatile store.
    let clobbers: String = (0..8).map(|index| format!(",~{{v{index}}}")).collect();
    let unreached = format!(
        "define amdgpu_kernel void @f(i32 %x, ptr addrspace(1) %p) \"amdgpu-num-vgpr\"=\"8\" {{\n  \
         %square = mul i32 %x, %x\n  %hidden = call i32 asm \"\", \"=s,0\"(i32 %square)\n  %low = and i32 %hidden, 3\n  \
         %never = icmp eq i32 %low, 2\n  br i1 %never, label %spill, label %end\nspill:\n  \
         %v = load volatile i32, ptr addrspace(1) %p\n  call void asm sideeffect \"\", \"~{{memory}}{clobbers}\"()\n  \
         store volatile i32 %v, ptr addrspace(1) %p\n  br label %end\nend:\n  ret void\n}}\n"
    );
    check("f.ll", &unreached, "--llc llc-22 --target gfx900 -- -O2").ends(0, &["by proof alone", "no input reached"]);

    let seldom_defined = "declare void @llvm.assume(i1)\ndefine i32 @f(i32 inreg %x) {\n  %c = icmp eq i32 %x, 1234567\n  \
                          call void @llvm.assume(i1 %c)\n  ret i32 %x\n}\n";
    check("f.ll", seldom_defined, "--llc llc-22 --target gfx900 -- -O2")
        .ends(0, &["generic MIR cannot be the reference: only"]);
}

#[test]
fn an_internal_function_is_judged_through_the_caller_that_reaches_it() {
    if has(&["llc-22"]) {
        let text = ADD_33.replace("define i32 @f(i32 %x)", "define internal i32 @inner(i32 %x) noinline")
            + "define i32 @outer(i32 %x) {\n  %y = call i32 @inner(i32 %x)\n  ret i32 %y\n}\n";
        check("f.ll", &text, "--llc llc-22 -- -O2").ends(0, &["@inner: clean", "ran as part of @outer"]);
    }
}

#[test]
fn dynamic_lds_has_the_size_that_is_asked_for() {
    if has(&["llc-22"]) {
        let line = |bytes: u32| {
            format!(
                "check corpus/forms/dynamic-lds.ll --llc llc-22 --lds {bytes} --grid 64 --block 64 --arg zeros:256 -- -O2"
            )
        };
        lanefuzz(&line(256), &[]).ends(0, &["clean"]);
        lanefuzz(&line(16), &[]).ends(3, &["out of bounds"]);
    }
}

#[test]
fn what_an_input_does_wrong_or_leaves_open_is_no_finding() {
    for llc in ["llc-18", "llc-22"].into_iter().filter(|llc| has(&[llc])) {
        let ran = lanefuzz(&format!("check {{}} --llc {llc} --json"), &[&input("no-finding")]);
        let files = ran.json()["files"].as_array().unwrap().clone();
        assert_eq!(files.len(), 9);
        for function in files.iter().flat_map(|file| file["functions"].as_array().unwrap()) {
            assert_ne!(function["status"], "finding", "{llc}: {function}");
        }
    }
}
