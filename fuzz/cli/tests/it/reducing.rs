//! `reduce` and `interesting`, and the names that earlier versions gave to findings.

use crate::{command, has, lanefuzz, root};
use std::fs;

const UNDO: &str = "corpus/miscompiles/undo-clobbers-scc.mir";

#[test]
fn other_reducers_can_call_the_test_their_own_way() {
    if has(&["llc-22"]) {
        let work = tempfile::tempdir().unwrap();
        let [finding, small] = ["a finding", "repro.mir"].map(|name| work.path().join(name));
        let line = "reduce corpus/miscompiles/carry-split.mir --llc llc-22 -o {} --save {} -- -O2";
        lanefuzz(line, &[&small, &finding])
            .ends(0, &["miscompile/prologepilog/carry/address/vector-add", "in the lanes"]);
        lanefuzz("interesting {} {}", &[&finding, &small]).ends(0, &[]);
        assert!(command("interesting {}", &[&finding]).current_dir(work.path()).status().unwrap().success());
        lanefuzz(&format!("interesting {{}} {UNDO}"), &[&finding]).ends(1, &[]);
        fs::write(&small, "---\nname: f\nbody: |\n  bb.0:\n    $vgpr0 = V_MOV\n").unwrap();
        lanefuzz("interesting {} {}", &[&finding, &small]).ends(1, &[]);
        lanefuzz("interesting {} {}", &[work.path(), &small]).ends(2, &["finding.json"]);
    }
}

#[test]
fn a_file_that_does_not_fail_leaves_no_output() {
    let work = tempfile::tempdir().unwrap();
    lanefuzz(&format!("reduce {UNDO} --inputs 2 -o {{}} -- default"), &[&work.path().join("out.mir")])
        .ends(2, &["nothing to reduce"]);
    assert_eq!(fs::read_dir(work.path()).unwrap().count(), 0);
}

#[test]
fn a_signature_of_the_first_version_still_matches() {
    if has(&["llc-22"]) {
        let work = tempfile::tempdir().unwrap();
        let text = fs::read_to_string(root().join("corpus/miscompiles/carry-split.mir")).unwrap();
        let former = text.replace("/carry/address/vector-add ", "/mubuf/vcc/address ");
        let lines = former.lines().filter(|line| !line.starts_with('#') || line.contains("/vcc/address"));
        fs::write(work.path().join("former.mir"), lines.collect::<Vec<_>>().join("\n")).unwrap();
        lanefuzz("replay {}", &[work.path()])
            .ends(0, &["as expected, with miscompile/prologepilog/carry/address/vector-add"]);
    }
}
