//! `prove`, and what proofs add to `check` and to campaigns.

use crate::{has, lanefuzz};
use std::fs;
use std::path::{Path, PathBuf};

/// Each miscompile of the corpus that lies in the span, with its flags, a release that gets it wrong and one that does not.
const MISCOMPILES: [(&str, &str, &str, Option<&str>); 10] = [
    ("carry-split.mir", "-start-before=prologepilog", "22", Some("19")),
    ("copy-above-exec-restore.mir", "-start-before=greedy", "22", Some("19")),
    ("dynamic-alloca-sp.ll", "-O2", "19", Some("22")),
    ("large-offset-scc.mir", "-start-before=prologepilog", "14", Some("22")),
    ("select-frame-address-flat.mir", "-start-before=prologepilog -mattr=+enable-flat-scratch", "22", None),
    ("select-frame-address.ll", "-O2", "22", Some("19")),
    ("shift-operands.mir", "-start-before=prologepilog", "16", Some("22")),
    ("spill-offset-wraps.mir", "-start-before=prologepilog -mattr=+enable-flat-scratch", "22", None),
    ("undo-clobbers-scc.mir", "-start-before=prologepilog -mattr=+enable-flat-scratch", "22", None),
    ("whole-wave-reload.ll", "-mattr=+enable-flat-scratch", "19", Some("22")),
];

/// llc-22 overwrites SCC in the block `rare`, which runs only if a number that no input has hashes to another.
const HIDDEN_FAULT: &str = "
define i32 @f(i32 inreg %x, i32 inreg %key) {
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  store volatile i32 111, ptr addrspace(5) %a
  store volatile i32 222, ptr addrspace(5) %b
  %square = mul i32 %key, %key
  %doubled = shl i32 %square, 1
  %is_rare = icmp eq i32 %doubled, 4
  br i1 %is_rare, label %rare, label %end
rare:
  %is_seven = icmp eq i32 %x, 7
  %chosen = select i1 %is_seven, ptr addrspace(5) %a, ptr addrspace(5) %b
  %value = load volatile i32, ptr addrspace(5) %chosen
  br label %end
end:
  %result = phi i32 [ 0, %0 ], [ %value, %rare ]
  ret i32 %result
}
";

const IMAGE: &str = "---
name: f
tracksRegLiveness: true
machineFunctionInfo:
  isEntryFunction: true
body: |
  bb.0:
    liveins: $vgpr0_vgpr1, $sgpr8_sgpr9_sgpr10_sgpr11_sgpr12_sgpr13_sgpr14_sgpr15
    %0:vreg_64 = COPY $vgpr0_vgpr1
    %1:sgpr_256 = COPY $sgpr8_sgpr9_sgpr10_sgpr11_sgpr12_sgpr13_sgpr14_sgpr15
    %2:vgpr_32 = IMAGE_LOAD_V1_V2 %0, %1, 1, -1, 0, 0, 0, 0, 0, 0, implicit $exec :: (load (s32))
    S_ENDPGM 0, implicit %2
...
";

fn write(folder: &Path, name: &str, text: &str) -> PathBuf {
    fs::write(folder.join(name), text).unwrap();
    folder.join(name)
}

#[test]
fn a_miscompile_is_a_lead_that_a_run_confirms_and_its_fix_is_proved() {
    for (file, flags, wrong, right) in MISCOMPILES {
        let prove = |release: &str| {
            let line = format!("prove corpus/miscompiles/{file} --llc llc-{release} --target gfx900 -- {flags}");
            has(&[&format!("llc-{release}")]).then(|| lanefuzz(&line, &[]))
        };
        prove(wrong).map(|ran| ran.ends(1, &["the proof fails after"]));
        right.and_then(prove).map(|ran| ran.ends(0, &["by proof alone", "proved from"]));
    }
}

#[test]
fn what_cannot_be_run_is_clean_by_its_proof() {
    let line = "check corpus/forms/endless-loop.mir --target gfx900";
    lanefuzz(&format!("{line} -- default"), &[]).ends(0, &["by proof alone", "no run counts"]);
    let json = lanefuzz(&format!("{line} --json -- default"), &[]).json();
    assert_eq!(json["files"][0]["functions"][0]["runs"][0]["proof"]["proved"]["last_pass"], "gcn-create-vopd");
}

#[test]
fn an_instruction_needs_no_meaning_to_be_proved() {
    if has(&["llc-22"]) {
        let folder = tempfile::tempdir().unwrap();
        let file = write(folder.path(), "image.mir", IMAGE);
        for command in ["prove", "check"] {
            lanefuzz(&format!("{command} {{}} --llc llc-22 --target gfx900 -- -start-before=greedy"), &[&file])
                .ends(0, &["by proof alone", "unknown opcode `IMAGE_LOAD_V1_V2`"]);
        }
    }
}

#[test]
fn a_lead_that_no_run_confirms_is_inconclusive() {
    if has(&["llc-22"]) {
        let folder = tempfile::tempdir().unwrap();
        let file = write(folder.path(), "hidden.ll", HIDDEN_FAULT);
        for command in ["prove", "check"] {
            lanefuzz(&format!("{command} {{}} --llc llc-22 --target gfx900 -- -O2"), &[&file])
                .ends(3, &["no run confirms this lead", "after prologepilog", "overwrote it in $scc", "on the path"]);
        }
    }
}

#[test]
fn a_proof_needs_mir() {
    lanefuzz("prove corpus/forms/freeze.ll --command true", &[]).ends(2, &["a proof needs the compiler's MIR"]);
}

#[test]
fn a_campaign_proves_as_much_as_it_is_asked_to() {
    let proved = |proofs: &str| {
        let out = tempfile::tempdir().unwrap();
        let line = format!("fuzz --cases 24 --no-corpus --proofs {proofs} --json --out {{}}");
        lanefuzz(&line, &[out.path()]).ends(0, &[]).json()["proofs"]["proved"].as_u64().unwrap()
    };
    assert_eq!([proved("none"), proved("all")], [0, 24]);
}

#[test]
fn markers_keep_their_order_on_a_release_that_may_move_them() {
    if has(&["llc-16"]) {
        let out = tempfile::tempdir().unwrap();
        let line = "fuzz --llc llc-16 --stage allocated --target gfx90a --cases 8 --no-reduce --json --out {}";
        let summary = lanefuzz(line, &[out.path()]).json();
        assert!(summary["failed"].as_u64() < Some(4) && !summary["findings"].to_string().contains("postmisched"));
    }
}
