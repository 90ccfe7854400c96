//! LLVM 23, clang, commands, and stand-ins for LLVM main and its forks.

use crate::{Ran, has, lanefuzz, root, script};
use lanefuzz_testing::is_installed;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const SELECT: &str = "corpus/miscompiles/select-frame-address.ll";
const LLC_COMMAND: &str = "llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu={target} {input} -o {output}";

/// Each file of `corpus/miscompiles` with its flags, and the start of its signature on LLVM 23 if it still fails.
const ON_23: [(&str, &str, &str); 12] = [
    ("dynamic-alloca-scale.ll", "", "miscompile/instruction-selection"),
    ("dynamic-alloca-sp.ll", "", ""),
    ("long-branch-return.ll", " -amdgpu-s-branch-bits=4", "miscompile/branch-relaxation"),
    ("select-frame-address.ll", "", "miscompile/prologepilog/mubuf/scc/address"),
    ("whole-wave-reload.ll", " -mattr=+enable-flat-scratch", ""),
    ("carry-split.mir", " -start-before=prologepilog", "miscompile/prologepilog/carry/address/vector-add"),
    ("copy-above-exec-restore.mir", "", "miscompile/greedy-vgpr"),
    ("large-offset-scc.mir", "", ""),
    ("select-frame-address-flat.mir", " -mattr=+enable-flat-scratch", ""),
    ("shift-operands.mir", "", ""),
    ("spill-offset-wraps.mir", " -mattr=+enable-flat-scratch", ""),
    ("undo-clobbers-scc.mir", " -mattr=+enable-flat-scratch", "crash/cannot-scavenge"),
];

/// llc-22 with the habits of main: new names for passes, a triple that names the processor, and another version number.
const LIKE_MAIN: &str = r#"
arguments=()
for argument; do
    case $argument in
    --version) echo "LLVM version 19.0.0git amdgpu"; exit ;;
    -mtriple=amdgcn*) echo "error: unknown target triple" >&2; exit 1 ;;
    -mtriple=amdgpu9.00-*) argument=-mtriple=amdgcn-amd-amdhsa ;;
    *=prologepilog* | *=irtranslator* | *=livedebugvalues*) echo "pass is not registered" >&2; exit 1 ;;
    *=prolog-epilog* | *=ir-translator* | *=live-debug-values*) value=${argument#*=}; argument=${argument%%=*}=${value//-/} ;;
    esac
    arguments+=("$argument")
done
{ llc-22 "${arguments[@]}" 2>&1 >&3 |
    sed 's/-prologepilog/-prolog-epilog/; s/-irtranslator/-ir-translator/; s/-livedebugvalues/-live-debug-values/' >&2
  exit "${PIPESTATUS[0]}"; } 3>&1"#;

fn write(folder: &Path, name: &str, text: &str) -> PathBuf {
    fs::write(folder.join(name), text).unwrap();
    folder.join(name)
}

fn signature(ran: &Ran) -> String {
    ran.json()["files"][0]["functions"][0]["signature"].as_str().unwrap_or_default().to_owned()
}

fn check_on_23(compiler: &str, extension: &str) {
    for (file, flags, expected) in ON_23.into_iter().filter(|(file, ..)| file.ends_with(extension)) {
        let line = format!("check corpus/miscompiles/{file} --llc {compiler} --target gfx900 --json -- -O2{flags}");
        let ran = lanefuzz(&line, &[]).ends(i32::from(!expected.is_empty()), &[]);
        assert!(signature(&ran).starts_with(expected), "{file}: {}", ran.stdout);
    }
}

#[test]
fn the_known_miscompiles_have_their_verdicts_on_23() {
    if has(&["clang-23"]) {
        check_on_23("clang-23", ".ll");
        lanefuzz(&format!("check {SELECT} --llc clang-23 -- -O2"), &[])
            .ends(1, &["guilty pass: prolog-epilog", "s_cselect_b32"]);
    }
    if is_installed("llc-23") {
        check_on_23("llc-23", "");
    }
}

#[test]
fn clang_is_fuzzed_on_ir_alone_and_its_findings_replay() {
    if has(&["clang-23"]) {
        let out = tempfile::tempdir().unwrap();
        let summary = lanefuzz("fuzz --llc clang-23 --cases 6 --no-reduce --json --out {}", &[out.path()]).json();
        assert!(summary["runs"] == 6 && summary["reasons"]["unsupported"].is_null(), "{summary}");
        lanefuzz("fuzz --llc clang-23 --stage selected --out {}", &[out.path()]).ends(2, &["takes only LLVM IR"]);
        lanefuzz("check corpus/miscompiles/carry-split.mir --llc clang-23", &[]).ends(2, &["MIR needs an llc"]);

        let saved = out.path().join("saved");
        lanefuzz(&format!("check {SELECT} --llc clang-23 --save {{}} -- -O2"), &[&saved]).ends(1, &[]);
        lanefuzz("replay {} --expect-findings", &[&saved]).ends(0, &["1 passed"]);
        let issue = fs::read_to_string(saved.join("miscompile_prologepilog_mubuf_scc_address/issue.md")).unwrap();
        assert!(issue.contains("clang -cc1 -triple amdgcn-amd-amdhsa -target-cpu gfx900"), "{issue}");
    }
}

#[test]
fn the_mir_that_23_prints_is_respelled_for_older_releases() {
    if !has(&["clang-23", "llc-19", "llc-22"]) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let ir = r#"
        define float @f(i32 %x, float %y) {
          %slot = alloca float, addrspace(5)
          store volatile float +inf, ptr addrspace(5) %slot
          %a = call i32 asm sideeffect "; $0 $1", "=v,v"(i32 %x)
          %zeros = call i32 @llvm.ctlz.i32(i32 %a, i1 false)
          %b = sitofp i32 %zeros to float
          %c = fmul float %b, 2.5
          ret float %c
        }"#;
    let (ir, mir) = (write(folder.path(), "f.ll", ir), folder.path().join("f.mir"));
    for stop in ["irtranslator -mllvm -global-isel", "finalize-isel", "prolog-epilog", "si-insert-waitcnts"] {
        let flags =
            format!("-cc1 -triple amdgpu9.00-amd-amdhsa -O2 -disable-llvm-passes -S -mllvm -stop-after={stop} -o");
        assert!(Command::new("clang-23").args(flags.split(' ')).args([&mir, &ir]).status().unwrap().success());
        for llc in ["llc-19", "llc-22"] {
            println!("{llc} after {stop}");
            lanefuzz(&format!("check {{}} --llc {llc} --inputs 4 -- -O2"), &[&mir])
                .ends(0, &["clean under 1 strategy on gfx900"]);
        }
    }
}

#[test]
fn a_compiler_is_asked_for_its_triple_its_passes_and_its_masks() {
    if !has(&["llc-22"]) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let llc = script(folder.path(), "llc", LIKE_MAIN);
    let saved = folder.path().join("saved");
    let line =
        "check corpus/miscompiles/carry-split.mir --llc {} --target gfx900 --save {} -- -start-before=prologepilog";
    lanefuzz(line, &[&llc, &saved]).ends(1, &["guilty pass: prolog-epilog"]);
    let reproducer =
        fs::read_to_string(saved.join("miscompile_prologepilog_carry_address_vector-add/repro.mir")).unwrap();
    assert!(
        reproducer.contains("-mtriple=amdgpu9.00-amd-amdhsa -mcpu=gfx900 -start-before=prolog-epilog"),
        "{reproducer}"
    );
    lanefuzz("replay {} --llc llc-22 --expect-findings", &[&saved]).ends(0, &["1 passed"]);

    // Release 19, which it claims to be, would have to save s40.
    let clobber = "define i32 @f(i32 %x) {\n call void asm sideeffect \"\", \"~{s40}\"()\n ret i32 %x\n}\n";
    lanefuzz("check {} --llc {} -- -O2", &[&write(folder.path(), "f.ll", clobber), &llc]).ends(0, &["irtranslator"]);
}

#[test]
fn the_triple_names_the_processor() {
    if has(&["llc-22"]) {
        let folder = tempfile::tempdir().unwrap();
        let check = |head: &str| {
            let file = write(folder.path(), "f.ll", &format!("{head}\ndefine i32 @f(i32 %x) {{\n ret i32 %x\n}}\n"));
            lanefuzz("check {} --llc llc-22 --inputs 1 -- -O2", &[&file])
        };
        check("target triple = \"amdgpu9.42-amd-amdhsa\"").ends(0, &["on gfx942"]);
        check("; RUN: llc -mtriple=amdgpu11.00-amd-amdhsa < %s").ends(0, &["on gfx1100"]);
        assert!(!check("target triple = \"amdgpu7.00-amd-amdhsa\"").stdout.contains("gfx900"));
    }
}

#[test]
fn mir_that_cannot_be_read_is_never_passed_over_in_silence() {
    if has(&["llc-22"]) {
        let folder = tempfile::tempdir().unwrap();
        let file = write(folder.path(), "f.ll", "define i32 @f(i32 %x) {\n %y = add i32 %x, 1\n ret i32 %y\n}\n");
        let check = |change: &str| {
            let body =
                format!("case $* in *=irtranslator*) llc-22 \"$@\" | sed '{change}';; *) exec llc-22 \"$@\";; esac");
            lanefuzz("check {} --llc {} -- -O2", &[&file, &script(folder.path(), "llc", &body)])
        };
        check("s/(s32)/(word)/").ends(3, &["CANNOT BE READ", "found `word"]);
        check("s/G_ADD/G_SUM/").ends(0, &["note: generic MIR cannot be the reference", "G_SUM"]);
    }
}

#[test]
fn a_build_with_a_sanitizer_gets_no_limit_on_its_address_space() {
    if has(&["llc-22"]) {
        let folder = tempfile::tempdir().unwrap();
        let body = "[ $(ulimit -v) = unlimited ] || { echo 'AddressSanitizer failed to allocate' >&2; exit 1; }\nexec llc-22 \"$@\"";
        let llc = script(folder.path(), "llc", body);
        lanefuzz(&format!("check {SELECT} --llc {{}} -- -O2"), &[&llc]).ends(1, &["guilty pass: prologepilog"]);
        let line = LLC_COMMAND.replace("llc-22", &shlex::try_quote(llc.to_str().unwrap()).unwrap());
        lanefuzz(&format!("check {SELECT} --command {{}}"), &[line.as_ref()]).ends(1, &["MISCOMPILE"]);
    }
}

#[test]
fn a_compiler_that_reports_an_error_has_not_compiled_whatever_its_status() {
    if has(&["llc-22"]) {
        let folder = tempfile::tempdir().unwrap();
        let run = |said: &str, status: i32| {
            let body = format!("llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900; echo '{said}' >&2; exit {status}");
            lanefuzz(&format!("check {SELECT} --json --command {{}}"), &[&script(folder.path(), "cc", &body)])
        };
        run("error: <unknown>:0:0: ran out of registers during register allocation in function f", 0)
            .ends(3, &["out of registers"]);
        let asserted =
            run("cc: X.cpp:7: void llvm::(anonymous namespace)::X::lower(int) const: Assertion a failed.", 1);
        assert_eq!(signature(&asserted), "crash/assertion-in-lower");
    }
}

#[test]
fn a_command_s_wrong_instruction_is_named_from_an_object_or_from_assembly() {
    if has(&["llc-22", "llvm-mc-22"]) {
        let piped = "llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu={target} -filetype=obj";
        for command in [LLC_COMMAND, piped] {
            let story = ["no pass can be blamed", "s_cselect_b32", "lies between it and `s_cmp_eq_u32"];
            lanefuzz(&format!("check {SELECT} --command {{}}"), &[command.as_ref()]).ends(1, &story);
        }
        lanefuzz(&format!("check {SELECT} --command {{}}"), &[LLC_COMMAND.replace("-22", "-19").as_ref()])
            .ends(0, &["clean"]);
    }
}

#[test]
fn a_command_s_wrong_value_is_followed_through_a_spill_and_past_markers() {
    if !has(&["llc-22", "llvm-mc-22"]) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let clobbers: Vec<String> = (0..16).map(|index| format!("~{{v{index}}}")).collect();
    let text = format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %out) \"amdgpu-num-vgpr\"=\"16\" {{
           %seed = call i32 asm sideeffect \"; $0\",\"=v\"()
           %sum = add i32 %seed, 33
           %kept = call i32 asm sideeffect \"; $0\", \"=s\"()
           call void asm sideeffect \"\", \"{}\"()
           call void asm sideeffect \"; $0 $1\", \"s,i\"(i32 %kept, i32 7)
           %lane = call i32 @llvm.amdgcn.workitem.id.x()
           %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
           store i32 %sum, ptr addrspace(1) %own
           ret void
         }}",
        clobbers.join(",")
    );
    let file = write(folder.path(), "k.ll", &text);
    lanefuzz("check {} --command {}", &[&file, LLC_COMMAND.as_ref()]).ends(0, &["clean"]);

    let faulty =
        script(folder.path(), "faulty", "llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 | sed 's/, 33,/, 34,/'");
    lanefuzz("check {} --command {}", &[&file, &faulty])
        .ends(1, &["global_store_dword", "comes from `v_add_u32_e32", ", 34,"]);
}

#[test]
fn a_command_is_fuzzed_and_its_finding_is_reduced_and_replays() {
    if !has(&["llc-22", "llvm-mc-22"]) {
        return;
    }
    let out = tempfile::tempdir().unwrap();
    let command: &Path = LLC_COMMAND.as_ref();
    let summary =
        lanefuzz("fuzz --command {} --llc llc-22 --cases 6 --no-reduce --json --out {}", &[command, out.path()]).json();
    assert!(summary["runs"] == 6 && summary["reasons"]["unsupported"].is_null(), "{summary}");

    let (small, finding) = (out.path().join("small.ll"), out.path().join("finding"));
    lanefuzz(&format!("reduce {SELECT} --command {{}} -o {{}} --save {{}}"), &[command, &small, &finding])
        .ends(0, &["miscompile/scc/compare"]);
    lanefuzz("replay {} --expect-findings --trust", &[&finding]).ends(0, &["reproduces"]);
    lanefuzz("replay {} --command {} --llc llc-19", &[&finding, LLC_COMMAND.replace("-22", "-19").as_ref()])
        .ends(0, &["no longer reproduces"]);
}

#[test]
fn a_command_that_cannot_be_tested_says_why() {
    if has(&["llc-22"]) {
        for (command, options, why) in [
            ("no-such-compiler {input}", "", "no such program"),
            ("llc-22 '{input}", "", "quote"),
            ("true {input} {output}", "", "wrote neither"),
            (LLC_COMMAND, " --target gfx1100-w64", "{wave}"),
            ("llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj", "", "compiled for gfx1100"),
        ] {
            lanefuzz(&format!("check {SELECT} --command {{}}{options}"), &[command.as_ref()]).ends(2, &[why]);
        }
    }
}

#[test]
fn check_and_run_place_arguments_alike() {
    if !has(&["llc-22"]) {
        return;
    }
    // The vector is aligned to 16 and the struct to 4, and neither is what its size suggests. Each is an index.
    let text =
        "define amdgpu_kernel void @k(ptr addrspace(1) %out, <4 x i32> %vector, i32 %pad, { i32, i32, i32 } %struct) {
          %a = extractelement <4 x i32> %vector, i32 0
          %b = extractvalue { i32, i32, i32 } %struct, 0
          %product = mul i32 %a, %b
          %quotient = udiv i32 42, %product
          store i32 %quotient, ptr addrspace(1) %out
          ret void
        }";
    let folder = tempfile::tempdir().unwrap();
    let (file, object) = (write(folder.path(), "k.ll", text), folder.path().join("k.o"));
    let launch = format!(
        "--grid 1 --block 1 --arg zeros:4 --arg hex:02{0} --arg u32:0 --arg hex:03{1}",
        "00".repeat(15),
        "00".repeat(11)
    );
    // Misplaced, either factor is zero, and the reference has no result.
    lanefuzz(&format!("check {{}} --llc llc-22 {launch} -- -O2"), &[&file]).ends(0, &["1 input compared"]);

    let flags = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-filetype=obj", "-o"];
    assert!(Command::new("llc-22").args(flags).args([&object, &file]).status().unwrap().success());
    let result = folder.path().join("result");
    lanefuzz(&format!("run {{}} {launch} --dump {{}}"), &[&object, format!("0={}", result.display()).as_ref()])
        .ends(0, &[]);
    assert_eq!(fs::read(result).unwrap(), 7u32.to_le_bytes());
}

#[test]
fn utf_16_and_a_newer_target_line_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let in_utf_16 = |name: &str, text: &str| {
        let bytes: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name)
    };
    let mir = fs::read_to_string(root().join("corpus/miscompiles/carry-split.mir")).unwrap();
    lanefuzz("check {} -- default", &[&in_utf_16("f.mir", &mir)]).ends(0, &["clean"]);

    if has(&["llvm-mc-22"]) {
        let assembly = ".amdgcn_target \"amdgpu9.42-amd-amdhsa-unknown-gfx942\"\n.globl k\n.type k,@function\nk: s_endpgm\n\
            .rodata\n.p2align 6\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n\
            .amdhsa_accum_offset 4\n.end_amdhsa_kernel\n";
        lanefuzz("run {} --grid 1 --block 1", &[&in_utf_16("k.s", assembly)]).ends(0, &["k on gfx942: clean"]);
    }
}
