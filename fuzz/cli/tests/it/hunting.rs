//! Campaigns against LLVM: seeds, the working corpus, known causes, and the report that comes out.

use crate::{has, lanefuzz, root, script};
use lanefuzz_harness::{Finding, KnownCause, Source};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use tempfile::tempdir;

const CARRY: &str = "reports/scalar-carry-split/repro.ll";

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    entries.collect()
}

#[test]
fn each_confirmed_cause_has_signatures_of_its_own() {
    let mut owners = BTreeMap::new();
    for cause in KnownCause::all() {
        for signature in &cause.signatures {
            assert_eq!(owners.insert(signature, &cause.name), None, "{signature} is also that of {}", cause.name);
        }
    }

    let reports = root().join("reports");
    for name in names_in(&reports).into_iter().filter(|name| Finding::is_in(&reports.join(name))) {
        let (finding, _) = Finding::load(&reports.join(&name)).unwrap();
        let cause = KnownCause::all().iter().find(|cause| cause.name == name).unwrap_or_else(|| panic!("{name}"));
        assert_eq!(cause.signatures[0], finding.signature);
        assert_eq!(cause.wrong_in, finding.releases.unwrap().wrong, "{name}");
    }

    let corpus = root().join("corpus/miscompiles");
    for file in names_in(&corpus).into_iter().filter(|file| file.ends_with(".ll") || file.ends_with(".mir")) {
        let text = Source::read(&corpus.join(&file), None).unwrap().text;
        let expected = text.split_once("--expect ").unwrap().1.split(' ').next().unwrap().to_owned();
        assert!(file.starts_with(*owners.get(&expected).unwrap_or_else(|| panic!("{file}"))), "{file}");
    }
}

#[test]
fn a_folder_with_no_finding_is_no_list_of_known_ones() {
    let out = tempdir().unwrap();
    lanefuzz("fuzz --cases 1 --known corpus/miscompiles --out {}", &[out.path()]).ends(2, &["corpus/miscompiles"]);
    assert!(names_in(out.path()).is_empty());
}

#[test]
fn a_seed_is_varied_and_its_fault_is_known() {
    if !has(&["llc-22"]) {
        return;
    }
    let folder = tempdir().unwrap();
    let fuzz = |name: &str, options: &str| {
        let line = format!("fuzz --llc llc-22 --seeds {CARRY} --cases 6 --flags supported --no-reduce --json{options}");
        lanefuzz(&(line + " --out {}"), &[&folder.path().join(name)])
    };
    let summary = fuzz("new", "").ends(1, &[]).json();
    assert!(summary["targets"].as_object().unwrap().len() > 1, "{summary}");
    assert!(summary["flags"].as_object().unwrap().keys().all(|flag| !flag.contains("regalloc")), "{summary}");

    let summary = fuzz("known", " --known builtin").ends(0, &[]).json();
    assert_eq!(summary["findings"][0]["known_as"], "scalar-carry-split");

    // A name of the first version stands for every cause that had it, and one of the second for itself alone.
    let list = folder.path().join("list.txt");
    for (version, status) in [(1, 0), (2, 1)] {
        let names = ["mubuf/carry", "flat/carry", "mubuf/scc", "flat/scc"];
        let names = names.map(|name| format!("miscompile/prologepilog/{name}/address\n")).concat();
        fs::write(&list, format!("# lanefuzz known findings v{version}\n{names}")).unwrap();
        lanefuzz("report {} --known {} --out {}", &[&folder.path().join("new"), &list, &folder.path().join("merged")])
            .ends(status, &[]);
    }
}

#[test]
fn a_seed_that_is_not_for_a_processor_is_no_finding() {
    if !has(&["llc-22"]) {
        return;
    }
    let folder = tempdir().unwrap();
    let seed = folder.path().join("dot product.ll");
    let call = "%r = call i32 @llvm.amdgcn.udot4(i32 %a, i32 %a, i32 %a, i1 false)";
    fs::write(&seed, format!("; RUN: llc -mcpu=gfx906 %s\ndefine i32 @f(i32 %a) {{\n  {call}\n  ret i32 %r\n}}\n"))
        .unwrap();
    let line = "fuzz --llc llc-22 --seeds {} --target gfx900 --cases 2 --out {}";
    lanefuzz(line, &[&seed, &folder.path().join("out")]).ends(3, &["Cannot select", "nothing was compared"]);
    lanefuzz("fuzz --seeds {} --out {}", &[folder.path(), &folder.path().join("own")]).ends(2, &["no .ll"]);
}

#[test]
fn the_corpus_of_an_llc_follows_its_edges_and_is_mutated() {
    if !has(&["llc-22"]) {
        return;
    }
    let folder = tempdir().unwrap();
    // A header, and the one edge that is spelled by these eight letters.
    let write = "[[ $UBSAN_OPTIONS =~ coverage_dir=\\'(.*)\\' ]] && printf 'header..AAAAAAAA' >\"${BASH_REMATCH[1]}/llc.sancov\"";
    let llc = script(folder.path(), "llc", &format!("{write}\nexec llc-22 \"$@\""));
    let [first, second] = ["first", "second"].map(|name| folder.path().join(name));
    let options = "--target gfx942 --stage selected --cases 16 --flags none --no-reduce --proofs none --json";
    lanefuzz(&format!("fuzz --llc {{}} {options} --out {{}}"), &[&llc, &first]);

    let corpus = first.join("corpus");
    let shapes_of = |name: String| {
        let entry: serde_json::Value = serde_json::from_slice(&fs::read(corpus.join(name)).unwrap()).unwrap();
        Vec::from_iter(entry["batched"]["shapes"].as_array().unwrap().iter().map(|shape| shape.as_u64().unwrap()))
    };
    let shapes: BTreeSet<u64> = names_in(&corpus).into_iter().flat_map(shapes_of).collect();
    assert!(shapes.len() > 1 && shapes.contains(&u64::from_le_bytes(*b"AAAAAAAA")), "{shapes:?}");

    let summary = lanefuzz(&format!("fuzz --llc llc-22 {options} --corpus {{}} --out {{}}"), &[&first, &second]).json();
    assert_eq!(summary["mutants"], 2);
}

#[test]
fn a_draft_names_the_bug_and_shows_only_what_matters() {
    if !has(&["llc-22"]) {
        return;
    }
    let folder = tempdir().unwrap();
    let flags = "-no-stack-slot-sharing -stackrealign";
    lanefuzz(&format!("reduce {CARRY} --llc llc-22 --target gfx900 -o - --save {{}} -- {flags}"), &[folder.path()])
        .ends(0, &[]);
    let draft = fs::read_to_string(folder.path().join("issue.md")).unwrap();
    let title = "`prologepilog` gives a wrong carry when it folds a frame index into a scalar add";
    for part in [title, "wrong in: ", "s_addc_u32"] {
        assert!(draft.contains(part), "{part} is not in {draft}");
    }
    assert!(!draft.contains("-no-stack-slot-sharing"), "{draft}");

    let test = fs::read_to_string(folder.path().join("lit-test.ll")).unwrap();
    assert!(test.contains("s_addc_u32") && !test.contains("s_setpc_b64"), "{test}");
}

#[test]
fn a_draft_gives_the_arguments_that_show_the_bug() {
    if !has(&["llc-22"]) {
        return;
    }
    let folder = tempdir().unwrap();
    let line = "reduce corpus/miscompiles/select-frame-address.ll --llc llc-22 -o - --save {} -- -O2";
    lanefuzz(line, &[folder.path()]).ends(0, &[]);
    let draft = fs::read_to_string(folder.path().join("issue.md")).unwrap();
    assert!(draft.contains("The input: "), "{draft}");
}

#[test]
fn a_finding_in_mir_is_lifted_to_ir_with_no_flag() {
    if !has(&["llc-22"]) {
        return;
    }
    // The search ends at the first program with the cause, which about one in forty has.
    let folder = tempdir().unwrap();
    let line = "reduce corpus/miscompiles/select-frame-address-flat.mir --llc llc-22 --target gfx900 --lift 10m -o - --save {} \
                -- -start-before=prologepilog -mattr=+enable-flat-scratch";
    lanefuzz(line, &[folder.path()]).ends(0, &["define "]);
    let (finding, _) = Finding::load(folder.path()).unwrap();
    assert_eq!(finding.signature, "miscompile/prologepilog/flat/scc/address");
    assert_eq!(finding.run.strategy.flags, [""; 0]);
}

#[test]
fn allocated_mir_may_not_take_the_base_pointer() {
    if !has(&["llc-22"]) {
        return;
    }
    let folder = tempdir().unwrap();
    let file = folder.path().join("base.mir");
    // llc happens to save `s34` around this body, so the proof holds even where the runs are set aside.
    for (alignment, text) in [(64, "which llc reserves for its base pointer"), (4, "inputs compared")] {
        let frame = format!("stack:\n  - {{ id: 0, size: 4, alignment: {alignment} }}\n");
        let info = "machineFunctionInfo:\n  frameOffsetReg: '$sgpr33'\n  stackPtrOffsetReg: '$sgpr32'\n";
        let body = "bb.0:\n    $sgpr34 = S_MOV_B32 7\n    $vgpr0 = COPY $sgpr34\n    SI_RETURN implicit $vgpr0";
        fs::write(&file, format!("---\nname: f\ntracksRegLiveness: true\n{frame}{info}body: |\n  {body}\n...\n"))
            .unwrap();
        let line = "check {} --llc llc-22 --target gfx1100 -- -start-before=si-lower-sgpr-spills";
        lanefuzz(line, &[&file]).ends(0, &[text]);
    }
}

#[test]
fn a_seed_gets_no_flag_that_its_own_or_its_processor_rules_out() {
    if !has(&["llc-22"]) {
        return;
    }
    let folder = tempdir().unwrap();
    let seed = folder.path().join("seed.ll");
    let run_line = "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -sgpr-regalloc=basic < %s";
    fs::write(&seed, format!("{run_line}\ndefine i32 @f(i32 %x) {{\n  ret i32 %x\n}}\n")).unwrap();
    let line = "fuzz --llc llc-22 --seeds {} --target gfx803 --cases 40 --proofs none --json --out {}";
    let summary = lanefuzz(line, &[&seed, &folder.path().join("out")]).ends(0, &[]).json();
    let flags = summary["flags"].as_object().unwrap();
    assert!(flags.len() > 10, "{summary}");
    assert!(flags.keys().all(|flag| flag != "-O0" && !flag.contains("flat-scratch")), "{summary}");
}

#[test]
fn no_run_counts_where_a_marker_defines_the_stack_pointer() {
    if !has(&["llc-22"]) {
        return;
    }
    let folder = tempdir().unwrap();
    let file = folder.path().join("pointer.mir");
    for (defined, text) in [
        ("$sgpr32_sgpr33", "not checked: inline assembly or a marker in @f writes s[32:33]"),
        ("$sgpr20_sgpr21", "inputs compared"),
    ] {
        let frame = "stack:\n  - { id: 0, size: 4 }\nmachineFunctionInfo:\n  stackPtrOffsetReg: '$sgpr32'\n";
        let body = format!(
            "S_NOP 0, implicit-def {defined}\n    $sgpr4 = S_MOV_B32 %stack.0\n    S_ENDPGM 0, implicit $sgpr4"
        );
        fs::write(&file, format!("---\nname: f\ntracksRegLiveness: true\n{frame}body: |\n  bb.0:\n    {body}\n...\n"))
            .unwrap();
        lanefuzz("check {} --llc llc-22 --target gfx900 -- -start-before=prologepilog", &[&file]).ends(0, &[text]);
    }
}

#[test]
fn no_promise_excuses_a_hazard() {
    if !has(&["llc-22"]) {
        return;
    }
    // Without the kernel's attributes, the two instructions are not put together.
    lanefuzz("check reports/dual-overwrites-source/repro.ll --llc llc-22 --inputs 2", &[]).ends(1, &["transcendental"]);
}

#[test]
fn a_function_that_leaves_by_a_branch_is_owed_no_epilogue() {
    if !has(&["llc-22"]) {
        return;
    }
    let folder = tempdir().unwrap();
    let file = folder.path().join("leave.mir");
    let head = "---\nname: f\ntracksRegLiveness: true\nstack:\n  - { id: 0, size: 4, alignment: 4 }\nmachineFunctionInfo:\n  \
                scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3'\n  frameOffsetReg: '$sgpr33'\n  stackPtrOffsetReg: '$sgpr32'\n\
                body: |\n  bb.0:\n    liveins: $sgpr30_sgpr31\n    $vgpr0 = V_MOV_B32_e32 7, implicit $exec\n";
    for (end, status, text) in [("S_SETPC_B64", 3, "gets no epilogue"), ("S_SETPC_B64_return", 0, "clean")] {
        fs::write(&file, format!("{head}    {end} $sgpr30_sgpr31, implicit $vgpr0\n...\n")).unwrap();
        let line = "check {} --llc llc-22 --target gfx900 -- -start-before=prologepilog -frame-pointer=all";
        lanefuzz(line, &[&file]).ends(status, &[text]);
    }
}
