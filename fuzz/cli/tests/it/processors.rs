//! What only some processors have: the 1,024 VGPRs of gfx1250, and the frames of gfx12 under PAL.

use crate::{has, lanefuzz, root};
use std::fs;
use std::path::Path;
use std::process::Command;

fn llc(flags: &str, input: &Path, output: &Path) {
    let status = Command::new("llc-22").args(flags.split(' ')).arg(input).arg("-o").arg(output).status().unwrap();
    assert!(status.success(), "llc-22 {flags}");
}

/// A kernel that loads more words than there are VGPRs, and only then stores them, each in another's place.
fn crowded_kernel() -> String {
    const WORDS: u32 = 1100;
    let load = |word| {
        format!(
            "%from{word} = getelementptr i32, ptr addrspace(1) %own, i32 {word}\n%v{word} = load volatile i32, ptr addrspace(1) %from{word}\n"
        )
    };
    let store = |word| format!("store volatile i32 %v{word}, ptr addrspace(1) %from{}\n", (word + 1) % WORDS);
    format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %data) \"amdgpu-flat-work-group-size\"=\"1,32\" {{
           %id = call i32 @llvm.amdgcn.workitem.id.x()
           %own = getelementptr [{WORDS} x i32], ptr addrspace(1) %data, i32 %id
           {}{}ret void
         }}",
        (0..WORDS).map(load).collect::<String>(),
        (0..WORDS).map(store).collect::<String>(),
    )
}

#[test]
fn a_kernel_in_all_banks_is_right_and_a_wrong_bank_is_caught() {
    if !has(&["llc-22", "llvm-mc-22"]) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let [source, code] = ["k.ll", "k.s"].map(|name| folder.path().join(name));
    fs::write(&source, crowded_kernel()).unwrap();
    llc("-mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250", &source, &code);
    let right = fs::read_to_string(&code).unwrap();
    assert!(right.contains("v1020") && right.contains("Folded Spill"));

    lanefuzz("prove {} --llc llc-22 --target gfx1250 -- -O2", &[&source]).ends(0, &["proved"]);
    lanefuzz("audit {}", &[&code]).ends(0, &["0 findings, 0 suspects"]);
    let check = || lanefuzz("check {} --llc llc-22 --object {}", &[&source, &code]);
    check().ends(0, &["clean"]);

    let selection = right.lines().find(|line| line.contains("s_set_vgpr_msb") && line.contains("dst=2")).unwrap();
    fs::write(&code, right.replacen(selection, "s_set_vgpr_msb 0x40", 1)).unwrap();
    check().ends(1, &["MISCOMPILE"]);
}

#[test]
fn the_audit_wants_the_first_banks_at_a_return_and_the_same_on_each_path() {
    if !has(&["llvm-mc-22"]) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let code = folder.path().join("f.s");
    let audit = |body: &str| {
        let function = crate::audit_rules::function("f", &format!("{body}; s_set_pc_i64 s[30:31]"));
        fs::write(&code, function.replace("gfx900", "gfx1250")).unwrap();
        lanefuzz("audit {}", &[&code])
    };
    audit("s_set_vgpr_msb 0x40; v_mov_b32 v40, 0; s_set_vgpr_msb 0x4000").ends(0, &["0 findings"]);
    audit("v_mov_b32 v40, 0").ends(1, &["v40 is not as the caller left it"]);
    audit("s_set_vgpr_msb 0x40; v_mov_b32 v0, 0").ends(1, &["audit/vgpr-banks/call"]);
    audit("s_cmp_eq_u32 s0, 0; s_cbranch_scc1 1; s_set_vgpr_msb 0x40; v_mov_b32 v0, 0; s_set_vgpr_msb 0")
        .ends(3, &["depend on the path"]);
}

#[test]
fn whole_wave_functions_blocks_and_dynamic_vgprs_are_run_proved_and_audited() {
    if !has(&["llc-22"]) {
        return;
    }
    let source = root().join("fuzz/cli/tests/it/gfx12_frames.ll");
    let folder = tempfile::tempdir().unwrap();
    let [selected, object] = ["frames.mir", "frames.o"].map(|name| folder.path().join(name));
    for processor in ["gfx1200", "gfx1250"] {
        let flags = format!("-mtriple=amdgcn-amd-amdpal -mcpu={processor} -mattr=+block-vgpr-csr");
        llc(&format!("{flags} -stop-after=finalize-isel"), &source, &selected);
        llc(&format!("{flags} -filetype=obj"), &source, &object);

        let by_llc =
            lanefuzz(&format!("check {{}} --llc llc-22 --target {processor} -- -mattr=+block-vgpr-csr"), &[&source]);
        let by_us = lanefuzz(&format!("check {{}} --target {processor} -- block-saves=on"), &[&selected]);
        for ran in [by_llc, by_us] {
            let ran = ran.ends(0, &[]);
            assert_eq!(ran.stdout.matches("proved from").count(), 7, "{}", ran.stdout);
        }
        // The chain function chooses between two callees.
        lanefuzz("audit {}", &[&object]).ends(3, &["0 findings", "a jump through a register"]);
    }
}
