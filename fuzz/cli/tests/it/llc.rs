//! Real releases of llc under test, and stand-ins for broken ones.

use crate::{has, lanefuzz, root};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const SELECT: &str = "corpus/miscompiles/select-frame-address.ll";

/// The headers of these files name the releases that are wrong and right, and the guilty pass.
#[test]
fn known_miscompiles_are_caught_and_blamed_and_told_apart() {
    if has(&["llc-14", "llc-16", "llc-19", "llc-22"]) {
        let replayed = lanefuzz("replay corpus/miscompiles --json", &[]).ends(0, &[]).json();
        let outcomes = replayed["replayed"].as_array().unwrap().iter().map(|entry| entry["outcome"].as_str().unwrap());
        let signatures: BTreeSet<&str> = outcomes
            .filter_map(|outcome| outcome.strip_prefix("fails as expected, with ")?.split(' ').next())
            .collect();
        assert_eq!(signatures.len(), 12, "{signatures:#?}");
    }
}

#[test]
fn the_forms_of_hand_written_tests_are_understood() {
    if has(&["llc-22"]) {
        lanefuzz("replay corpus/forms", &[]).ends(0, &[" 0 failed"]);
    }
}

#[test]
fn a_miscompile_is_explained_in_ten_lines() {
    if has(&["llc-22"]) {
        let story =
            ["guilty pass: prologepilog", "s_cselect_b32", "the pass put `s_add_i32", "between it and `s_cmp_eq_u32"];
        let ran = lanefuzz(&format!("check {SELECT} --llc llc-22 --target gfx900 -- -O2"), &[]).ends(1, &story);
        assert!(ran.stdout.lines().count() <= 10, "{}", ran.stdout);
    }
}

#[test]
fn a_baseline_excuses_what_it_gets_wrong_too() {
    if has(&["llc-19", "llc-22"]) {
        lanefuzz(&format!("check {SELECT} --llc llc-22 --baseline llc-19 -- -O2"), &[]).ends(1, &["MISCOMPILE"]);
        lanefuzz(&format!("check {SELECT} --llc llc-22 --baseline llc-22 -- -O2"), &[])
            .ends(3, &["the baseline does not"]);
    }
}

#[test]
fn what_llc_would_ignore_is_refused() {
    if has(&["llc-14"]) {
        lanefuzz(&format!("check {SELECT} --llc llc-14 --target gfx1100"), &[]).ends(2, &["does not know gfx1100"]);
        lanefuzz(&format!("check {SELECT} --llc llc-14 -- -mattr=+enable-flat-scratch"), &[])
            .ends(2, &["not a recognized feature"]);
    }
}

#[test]
fn a_miscompile_shrinks_and_keeps_its_cause() {
    if has(&["llc-22"]) {
        let folder = tempfile::tempdir().unwrap();
        let (input, output) =
            (root().join("corpus/miscompiles/select-frame-address-flat.mir"), folder.path().join("small.mir"));
        let padded = fs::read_to_string(input)
            .unwrap()
            .replace("    S_CMP", "    $vgpr3 = V_MOV_B32_e32 9, implicit $exec\n    S_CMP");
        fs::write(folder.path().join("big.mir"), padded).unwrap();
        let line = "reduce {} --llc llc-22 -o {} -- -O2 -mattr=+enable-flat-scratch";
        lanefuzz(line, &[&folder.path().join("big.mir"), &output])
            .ends(0, &["miscompile/prologepilog/flat/scc/address"]);
        assert!(!fs::read_to_string(&output).unwrap().contains("$vgpr3"));
        lanefuzz("check {} --llc llc-22", &[&output]).ends(1, &["guilty pass: prologepilog"]);
    }
}

/// Its last values go only once others are rewired, and only while its clobbers still press on the registers.
#[test]
fn a_kernel_that_needs_its_pressure_shrinks_to_a_third() {
    if has(&["llc-19"]) {
        let folder = tempfile::tempdir().unwrap();
        let output = folder.path().join("small.ll");
        let line = "reduce corpus/miscompiles/whole-wave-reload.ll --llc llc-19 -o {} -- -mattr=+enable-flat-scratch";
        lanefuzz(line, &[&output]).ends(0, &["miscompile/greedy-vgpr/vgpr/whole-wave", "from 91 instructions"]);
        let text = fs::read_to_string(&output).unwrap();
        assert!(text.lines().filter(|line| line.starts_with("  ")).count() <= 30, "{text}");
    }
}

#[test]
fn a_planted_bug_in_the_spills_of_matrix_accumulators_is_caught() {
    if has(&["llc-22"]) {
        let folder = tempfile::tempdir().unwrap();
        let selected = folder.path().join("selected.mir");
        for target in ["gfx942", "gfx950"] {
            let flags = ["-mtriple=amdgcn-amd-amdhsa", &format!("-mcpu={target}"), "-stop-after=finalize-isel", "-o"];
            let made = Command::new("llc-22")
                .args(flags)
                .arg(&selected)
                .arg(root().join("corpus/forms/matrix-accumulators.ll"))
                .status();
            assert!(made.unwrap().success());
            let check =
                |plant| lanefuzz(&format!("check {{}} --inputs 1 {plant} {target} -- agprs=40 vgprs=40"), &[&selected]);
            check("--target").ends(0, &["clean", "compared: memory"]);
            check("--plant agpr-spill-dropped --target").ends(1, &["guilty pass"]);
        }
    }
}

#[test]
fn every_release_can_be_fuzzed_at_every_stage() {
    for llc in ["llc-14", "llc-15", "llc-16", "llc-19", "llc-22"].into_iter().filter(|llc| has(&[llc])) {
        for stage in ["generic", "selected", "allocated"] {
            let out = tempfile::tempdir().unwrap();
            let summary = lanefuzz(
                &format!("fuzz --llc {llc} --stage {stage} --cases 3 --no-reduce --json --out {{}}"),
                &[out.path()],
            )
            .json();
            assert!(summary["runs"] == 3 && summary["reasons"]["unsupported"].is_null(), "{llc} {stage}: {summary}");
        }
    }
}

/// An llc that answers questions about itself, and runs `misdeed` when it is asked to compile.
#[cfg(unix)]
fn stand_in(folder: &Path, targets: &str, misdeed: &str) -> PathBuf {
    let answers = format!(
        "*--version*) echo 'LLVM version 99.0.0git {targets}';; *help*) echo '  gfx900 - a processor';; *=null*) ;;"
    );
    crate::script(folder, "llc", &format!("case \"$*\" in {answers} *) {misdeed};; esac"))
}

#[cfg(unix)]
#[test]
fn each_way_for_llc_to_fail_is_its_own_kind() {
    let verifier = "echo \"Running pass 'Verify'\n# After Greedy\n*** Bad machine code: No ***\" >&2; exit 1";
    for (targets, misdeed, status, text) in [
        ("x86", "true", 2, "without the AMDGPU target"),
        ("amdgcn", "kill -SEGV $$", 1, "CRASH"),
        ("amdgcn", "exec /dev/null", 3, "could not be started"),
        ("amdgcn", verifier, 1, "VERIFIER"),
        ("amdgcn", "exec sleep 60", 1, "TIMEOUT"),
        ("amdgcn", "echo 'error: ran out of registers' >&2; exit 1", 3, "ran out of registers"),
        ("amdgcn", "echo 'error: ran out of registers' >&2; kill -SEGV $$", 3, "ran out of registers"),
        ("amdgcn", "echo 'this copy is not supported' >&2; kill -ABRT $$", 1, "CRASH"),
        ("amdgcn", "echo 'llc: a.cpp:1: Assertion `ran out of registers` failed.' >&2; exit 134", 1, "CRASH"),
        ("amdgcn", "echo 'LLVM ERROR: unsupported copy' >&2; kill -ABRT $$", 1, "CRASH"),
        ("amdgcn", "echo '==7==ERROR: AddressSanitizer: unsupported access' >&2; exit 1", 1, "CRASH"),
        ("amdgcn", "echo 'LLVM ERROR: Cannot select: intrinsic %llvm.x' >&2; kill -ABRT $$", 3, "declines"),
        ("amdgcn", "echo 'LLVM ERROR: Broken module found' >&2; kill -ABRT $$", 2, "rejects this input"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let llc = stand_in(folder.path(), targets, misdeed);
        lanefuzz(&format!("check {SELECT} --llc {{}} --timeout 0.2s -- -O2"), &[&llc]).ends(status, &[text]);
    }
}

#[test]
fn each_release_is_given_the_flags_that_it_has_even_where_its_help_omits_them() {
    for (llc, has_trackers) in [("llc-14", false), ("llc-22", true)].into_iter().filter(|(llc, _)| has(&[llc])) {
        let tried =
            lanefuzz(&format!("check corpus/miscompiles/dynamic-alloca-sp.ll --llc {llc} --inputs 1 --json"), &[])
                .stdout;
        assert!(tried.contains("-amdgpu-s-branch-bits=5") && tried.contains("-amdgpu-spill-sgpr-to-vgpr=0"), "{tried}");
        assert_eq!(tried.contains("-amdgpu-use-amdgpu-trackers"), has_trackers);
    }
}

/// Each kernel on one of four processors, as IR, before allocation and before frame lowering.
#[test]
fn real_kernels_are_clean_at_every_stage() {
    if !has(&["clang-22", "llc-22"]) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let mut kernels: Vec<PathBuf> =
        fs::read_dir(root().join("tests/kernels/spills")).unwrap().map(|entry| entry.unwrap().path()).collect();
    kernels.sort();
    for (kernel, target) in kernels.iter().zip(["gfx900", "gfx942", "gfx1100", "gfx1200"].iter().cycle()) {
        let make = |tool: &str, flags: &str, input: &Path, name: &str| {
            let (output, mut command) = (folder.path().join(name), Command::new(tool));
            command.args(flags.split(' ')).arg(format!("-mcpu={target}")).arg(input).arg("-o").arg(&output);
            assert!(command.current_dir(root()).status().unwrap().success());
            output
        };
        let flags = "-O2 -w -Itests/kernels --target=amdgcn-amd-amdhsa -nogpulib -S -emit-llvm";
        let ir = make("clang-22", flags, kernel, "kernel.ll");
        lanefuzz("check {} --llc llc-22 --inputs 2 -- -O2", &[&ir]).ends(0, &["clean"]);
        for pass in ["greedy", "prologepilog"] {
            let mir = make("llc-22", &format!("-stop-before={pass}"), &ir, "kernel.mir");
            lanefuzz(&format!("check {{}} --llc llc-22 --inputs 2 -- -start-before={pass}"), &[&mir])
                .ends(0, &["clean"]);
        }
    }
}

#[test]
fn a_finding_of_check_is_saved_and_replays() {
    if has(&["llc-22"]) {
        let folder = tempfile::tempdir().unwrap();
        let parent = folder.path().join("new folder");
        lanefuzz(&format!("check {SELECT} --llc llc-22 --save {{}} -- -O2"), &[&parent]).ends(1, &["saved in"]);
        lanefuzz("replay {} --expect-findings", &[&parent]).ends(0, &["1 passed"]);
    }
}

#[test]
fn an_input_that_destroys_a_reserved_register_is_no_finding() {
    let clobber = "define i32 @f(i32 %x) {\n  call void asm sideeffect \"\", \"~{s[0:3]}\"()\n  ret i32 %x\n}\n";
    let function = |body: String| format!("name: f\nbody: |\n  bb.0:\n    {}\n", body.replace("; ", "\n    "));
    let all: String = (0..64).map(|index| format!(", implicit-def $vgpr{index}")).collect();
    let last_vgpr = function(format!(
        "S_NOP 0, implicit-def $agpr0{all}; $agpr1 = COPY $agpr0; S_NOP 0, implicit $vgpr63; S_ENDPGM 0"
    ));
    let saved = function("S_NOP 0, implicit-def $vgpr40; S_ENDPGM 0, implicit $vgpr40".to_owned());
    let cases = [
        ("a.ll", clobber, "scratch descriptor"),
        ("a.mir", &last_vgpr, "vgprForAGPRCopy"),
        ("a.mir", &saved, "callee-saved"),
    ];
    for (name, text, why) in cases {
        if has(&["llc-22"]) {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join(name), text).unwrap();
            // No run counts, but the code that llc gives for the first two is proved.
            let status = if why == "callee-saved" { 3 } else { 0 };
            lanefuzz("check {} --llc llc-22 --target gfx908 -- -O2", &[&folder.path().join(name)]).ends(status, &[why]);
        }
    }
}

#[cfg(unix)]
#[test]
fn endless_relaxation_is_a_finding_only_with_real_branches() {
    let folder = tempfile::tempdir().unwrap();
    let llc = stand_in(folder.path(), "amdgcn", "echo \"Running pass 'Branch relaxation pass'\" >&2; kill -XCPU $$");
    lanefuzz(&format!("check {SELECT} --llc {{}} -- -O2"), &[&llc]).ends(1, &["TIMEOUT"]);
    lanefuzz(&format!("check {SELECT} --llc {{}} -- -amdgpu-s-branch-bits=5"), &[&llc]).ends(3, &["no long branch"]);
}

#[test]
fn a_crash_is_put_down_to_its_own_function_alone() {
    if has(&["llc-22"]) {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("several.ll");
        let sound = |name: &str| format!("define i32 @{name}(i32 %x) {{\n  ret i32 %x\n}}\n");
        let crashing = fs::read_to_string(root().join("reports/scalar-bit-field-gets-vgpr/repro.ll")).unwrap();
        fs::write(&file, [crashing, sound("a"), sound("b"), sound("c")].concat()).unwrap();
        lanefuzz("check {} --llc llc-22", &[&file]).ends(1, &["@f: CRASH", "@a: clean", "@b: clean", "@c: clean"]);
    }
}

#[test]
fn one_inexact_or_untranslated_function_does_not_keep_selection_from_being_checked() {
    if has(&["llc-22"]) {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("several.ll");
        let others = "
            define float @fused(float %x) {\n %y = fmul contract float %x, %x\n ret float %y\n}
            define i32 @brain(bfloat %x) {\n %y = fptosi bfloat %x to i32\n ret i32 %y\n}\n";
        let wrong = fs::read_to_string(root().join("corpus/miscompiles/dynamic-alloca-scale.ll")).unwrap();
        fs::write(&file, wrong + others).unwrap();
        lanefuzz("check {} --llc llc-22 -- -O2", &[&file])
            .ends(1, &["guilty pass: instruction selection", "@fused: clean"]);
    }
}

#[test]
fn a_kernel_that_clobbers_the_descriptor_at_the_top_of_its_budget_is_no_finding() {
    if has(&["llc-22"]) {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("reserved.ll");
        let kernel = r#"
            define amdgpu_kernel void @k() "amdgpu-num-sgpr"="40" "amdgpu-num-vgpr"="12" {
              %v = call <4 x i32> asm sideeffect "", "=v"()
              call void asm sideeffect "", "~{s[0:15]},~{s[16:31]},~{v[0:11]}"()
              call void asm sideeffect "", "v"(<4 x i32> %v)
              ret void
            }
        "#;
        fs::write(&file, kernel).unwrap();
        lanefuzz("check {} --llc llc-22 --target gfx900 -- -O2", &[&file]).ends(3, &["destroys s[28:31]"]);
        lanefuzz("check {} --llc llc-22 --target gfx900 --json -- -O2", &[&file]).ends(3, &["destroyed-descriptor"]);
    }
}

#[test]
fn the_starting_pass_is_inferred_for_mir_from_any_point() {
    if has(&["llc-22"]) {
        let folder = tempfile::tempdir().unwrap();
        let (source, stopped) = (root().join("corpus/forms/every-stage.ll"), folder.path().join("stopped.mir"));
        let passes = "finalize-isel si-fold-operands livevars phi-node-elimination si-lower-control-flow \
            twoaddressinstruction si-wqm greedy si-lower-sgpr-spills virtregrewriter,2 prologepilog branch-relaxation";
        for pass in passes.split_whitespace() {
            let flags = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1030", &format!("-stop-after={pass}"), "-o"];
            assert!(Command::new("llc-22").args(flags).arg(&stopped).arg(&source).status().unwrap().success());
            println!("after {pass}");
            lanefuzz("check {} --llc llc-22 --target gfx1030 --inputs 4 -- -O2", &[&stopped]).ends(0, &["@f: clean"]);
        }
    }
}

#[test]
fn stores_that_race_between_lanes_may_be_merged() {
    if has(&["llc-22"]) {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("race.ll");
        let kernel = "
            define amdgpu_kernel void @k(ptr addrspace(1) %out) {
              %lane = call i32 @llvm.amdgcn.workitem.id.x()
              %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
              %next = getelementptr i32, ptr addrspace(1) %own, i32 1
              store i32 0, ptr addrspace(1) %own
              store i32 1, ptr addrspace(1) %next
              ret void
            }
        ";
        fs::write(&file, kernel).unwrap();
        lanefuzz("check {} --llc llc-22 --target gfx1100 -- -O2", &[&file]).ends(0, &["dropped as undefined"]);
    }
}
