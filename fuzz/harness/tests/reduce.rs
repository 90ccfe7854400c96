//! The reducer, on the built-in backend with planted bugs.

use lanefuzz_harness::{Campaign, CheckOptions, Compiler, Finding, Language, Reducer, Source, check};
use lanefuzz_mir::Stage;
use std::sync::Mutex;

const HEAD: &str = "---
name: f
tracksRegLiveness: true
machineFunctionInfo:
  scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3'
  frameOffsetReg: '$sgpr33'
  stackPtrOffsetReg: '$sgpr32'
";

fn planted(bug: &str) -> Compiler {
    Compiler::Builtin(Some(bug.parse().unwrap()))
}

/// The first program of this stage that shows the bug.
fn generated(compiler: &Compiler, stage: Stage) -> (Finding, Source) {
    let finding = |seed| {
        let out = tempfile::tempdir().unwrap();
        let mut campaign = Campaign::new(compiler.clone(), out.path());
        (campaign.seed, campaign.cases, campaign.jobs, campaign.reduce) = (seed, Some(1), 1, false);
        campaign.stages = vec![stage];
        campaign.run(&|_, _| ()).unwrap().findings.first().map(|found| Finding::load(&found.path).unwrap())
    };
    (0..200).find_map(finding).unwrap()
}

/// The finding in the function whose header ends with `text`.
fn written(compiler: &Compiler, text: &str, flags: &str) -> (Finding, Source) {
    let source = Source::new("written.mir", Language::Mir, &format!("{HEAD}{text}"));
    let mut options = CheckOptions::new(compiler.clone());
    (options.flags, options.inputs.count) = (Some(flags.split(' ').map(str::to_owned).collect()), 4);
    let run = check(&source, &options).unwrap()[0].finding().unwrap().clone();
    (Finding::new(compiler, &source, "f", &options.inputs, run).unwrap(), source)
}

/// Reduces, and checks that the result replays as the same cause, and still fails as the original was run.
fn reduce(compiler: &Compiler, (finding, source): (Finding, Source)) -> (Finding, Source) {
    let (reduced, small) = Reducer::new(compiler).reduce(finding.clone(), &source).unwrap();
    for finding in [&finding, &reduced] {
        assert_eq!(finding.replay(&small, compiler.clone()).unwrap().signature(), Some(finding.signature.clone()));
    }
    assert_eq!(reduced.signature, finding.signature);
    (reduced, small)
}

#[test]
fn programs_of_every_stage_shrink_to_a_few_instructions() {
    for (bug, stage) in [
        ("frame-not-reserved", Stage::Generic),
        ("vgpr-slots-shared", Stage::Selected),
        ("reload-above-exec-restore", Stage::Selected),
        ("offset-add-clobbers-scc", Stage::Allocated),
    ] {
        let (_, small) = reduce(&planted(bug), generated(&planted(bug), stage));
        assert!(small.instructions() <= 16, "{bug}:\n{}", small.text);
    }
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let compiler = planted("reload-offset");
    let found = generated(&compiler, Stage::Selected);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| reduce(&compiler, found.clone()))
    };
    assert_eq!(on(1), on(3));
}

const WIDE_SPILL: &str = "stack:
  - { id: 0, size: 300, alignment: 4 }
  - { id: 1, size: 32, alignment: 4, type: spill-slot }
body: |
  bb.0:
    liveins: $sgpr30_sgpr31, $sgpr4, $vgpr0_vgpr1_vgpr2_vgpr3_vgpr4_vgpr5_vgpr6_vgpr7
    $vgpr0 = V_ADD_U32_e32 123456, $vgpr0, implicit $exec
    SI_SPILL_V256_SAVE $vgpr0_vgpr1_vgpr2_vgpr3_vgpr4_vgpr5_vgpr6_vgpr7, %stack.1, $sgpr32, 0, implicit $exec
    $vgpr0_vgpr1_vgpr2_vgpr3_vgpr4_vgpr5_vgpr6_vgpr7 = SI_SPILL_V256_RESTORE %stack.1, $sgpr32, 0, implicit $exec
    S_SETPC_B64_return $sgpr30_sgpr31, implicit $vgpr0_vgpr1_vgpr2_vgpr3_vgpr4_vgpr5_vgpr6_vgpr7, implicit $sgpr4
...
";

#[test]
fn tuples_objects_arguments_flags_and_lanes_all_shrink() {
    let compiler = planted("reload-offset");
    let (finding, small) = reduce(&compiler, written(&compiler, WIDE_SPILL, "frame-pointer=on far-offset=vgpr"));
    assert!(small.text.contains("SI_SPILL_V32_SAVE") && small.text.contains("SI_SPILL_V32_RESTORE"), "{}", small.text);
    assert!(
        ["size: 300", "size: 32", "$sgpr4", "123456"].iter().all(|gone| !small.text.contains(gone)),
        "{}",
        small.text
    );
    assert_eq!(finding.run.strategy.flags, [""; 0]);
    assert_eq!((finding.inputs.only, finding.inputs.lanes.map(u64::count_ones)), (Some(0), Some(1)));
}

/// This bug needs only the reload.
#[test]
fn a_reload_keeps_its_spill() {
    let compiler = planted("reload-not-awaited");
    let (_, small) = reduce(&compiler, written(&compiler, WIDE_SPILL, "default"));
    assert!(small.text.contains("_RESTORE") && small.text.contains("_SAVE"), "{}", small.text);
}

#[test]
fn pressure_is_traded_for_a_budget() {
    let defs = (0..300).map(|value| format!("    %{value}:vgpr_32 = V_ADD_U32_e32 {value}, %in, implicit $exec\n"));
    let uses = (0..300).map(|value| format!("    S_NOP 0, implicit %{value}\n"));
    let body: String = defs.chain(uses).collect();
    let text =
        format!("body: |\n  bb.0:\n    liveins: $vgpr0\n    %in:vgpr_32 = COPY $vgpr0\n{body}    SI_RETURN\n...\n");
    let compiler = planted("vgpr-slots-shared");
    let (_, small) = reduce(&compiler, written(&compiler, &text, "default"));
    assert!(small.instructions() <= 8 && small.text.len() < 2000, "{}", small.text);
}

#[test]
fn each_best_is_reported_and_a_stop_keeps_the_last() {
    let compiler = planted("reload-offset");
    let ((finding, source), reported) = (generated(&compiler, Stage::Allocated), Mutex::new(Vec::new()));
    let report = |_: &Finding, best: &Source| {
        reported.lock().unwrap().push(best.clone());
        Ok(())
    };
    let has_two = || reported.lock().unwrap().len() >= 2;
    let mut reducer = Reducer::new(&compiler);
    (reducer.on_progress, reducer.should_stop) = (&report, &has_two);
    let (_, result) = reducer.reduce(finding, &source).unwrap();
    assert!(result.instructions() < source.instructions());
    assert_eq!(*reported.lock().unwrap(), [source, result]);
}
