//! LLVM's tools must accept what the backend makes of generated programs.

use crate::{llvm, sample_strategy};
use lanefuzz_codegen::{Compilation, Error, Pass, Scratch, Session, Strategy, compile};
use lanefuzz_generate::{Config, generate_seeded};
use lanefuzz_isa::object::CodeObject;
use lanefuzz_isa::{Processor, ScratchMode, Target};
use lanefuzz_mir::{Module, Stage};
use lanefuzz_testing::has;

/// The seeds of one batch share a module, because llc is slow to start.
const BATCH: u64 = 7;
/// The stage of each batch of a target.
const STAGES: [Stage; 6] =
    [Stage::Generic, Stage::Generic, Stage::Generic, Stage::Generic, Stage::Selected, Stage::Allocated];

/// Modules of a few programs each, with a strategy that the backend can meet for all of them.
fn batches() -> impl Iterator<Item = (Target, Module, Strategy)> {
    Target::all().flat_map(|target| STAGES.map(|stage| (target, stage))).zip(0..).map(|((target, stage), batch)| {
        let generate = |seed| {
            let mut config = Config::new(target, stage);
            config.prefix = format!("seed{seed}_");
            generate_seeded(seed, &config)
        };
        let module = lanefuzz_generate::link(&(BATCH * batch..BATCH * (batch + 1)).map(generate).collect::<Vec<_>>());
        let mut strategy = sample_strategy(batch);
        if stage == Stage::Generic && batch % 2 == 1 && target.processor.scratch_modes().contains(&ScratchMode::Flat) {
            strategy.scratch = Scratch::Flat;
        }
        if matches!(compile(&module, target, &strategy), Err(Error::OutOfRegisters { .. })) {
            (strategy.sgprs, strategy.vgprs, strategy.agprs) = (None, None, None);
        }
        (target, module, strategy)
    })
}

fn check(failures: impl Iterator<Item = String>) {
    let failures: Vec<String> = failures.collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// What llc's verifier says of the MIR after `pass`, and what llc says if it then cannot compile it.
fn verify_after(pass: Pass, start: &str) -> impl Iterator<Item = String> {
    batches().filter(move |(_, module, _)| module.functions[0].stage() < Stage::Allocated).filter_map(
        move |(target, module, strategy)| {
            let mut compilation = Compilation::new(&module, target, &strategy).unwrap();
            compilation.run_through(pass).unwrap();
            let scratch =
                if compilation.scratch_mode() == ScratchMode::Flat { "-mattr=+enable-flat-scratch" } else { "-O2" };
            let mir = lanefuzz_mir::print(compilation.module());
            let complaint = llvm::llc(target, &["-x=mir", scratch, start], mir.as_bytes()).err()?;
            let lines = complaint
                .lines()
                .filter(|line| ["***", "- ", "error", "LLVM ERROR"].iter().any(|start| line.starts_with(start)));
            Some(format!("{target} with {strategy}:\n{:.900}", lines.collect::<Vec<_>>().join("\n")))
        },
    )
}

#[test]
fn llc_verifies_selected_mir() {
    if has(&["llc-22"]) {
        check(verify_after(Pass::FoldOperands, "-run-pass=machineverifier"));
    }
}

#[test]
fn llc_verifies_allocated_mir() {
    if has(&["llc-22"]) {
        check(verify_after(Pass::CheckAllocation, "-run-pass=machineverifier"));
    }
}

/// The bytes of each section that is loaded, by its name.
fn contents(object: &[u8]) -> Vec<(String, Vec<u8>)> {
    let object = CodeObject::read(object).unwrap();
    let loaded =
        object.sections.iter().filter(|section| !section.name.starts_with(".note") && !section.bytes.is_empty());
    let mut contents: Vec<_> = loaded.map(|section| (section.name.to_string(), section.bytes.to_vec())).collect();
    contents.sort();
    contents
}

#[test]
fn llvm_mc_makes_the_same_bytes_and_lld_links_them() {
    if !has(&["llvm-mc-22", "ld.lld-22"]) {
        return;
    }
    check(batches().filter_map(|(target, module, strategy)| {
        let compiled = compile(&module, target, &strategy).unwrap();
        let assembled = llvm::assemble(target, &compiled.assembly());
        let compared = assembled.and_then(|object| {
            (contents(&object) == contents(&compiled.object)).then_some(()).ok_or("the bytes differ".into())
        });
        let linked = compared
            .and_then(|()| llvm::run("ld.lld-22", &["-shared", "--unresolved-symbols=ignore-all"], &compiled.object));
        linked.err().map(|complaint| format!("{target} with {strategy}: {complaint:.600}"))
    }));
}

fn check_session(module: &Module, target: Target, strategies: &[Strategy]) {
    for (strategy, compiled) in strategies.iter().zip(Session::new(module, target).compile_all(strategies)) {
        let alone = compile(module, target, strategy).map(|compiled| compiled.object);
        assert_eq!(compiled.map(|compiled| compiled.object.clone()), alone, "{target} with {strategy}");
    }
}

#[test]
fn a_session_gives_the_code_that_a_lone_compilation_does() {
    for (target, module, _) in batches().step_by(7) {
        let first = sample_strategy(0);
        let sharing = [(Session::ALLOCATED, 1), (Session::ALLOCATED, 2), (Session::SELECTED, 3)];
        let sharing = sharing.map(|(last, seed)| first.spliced(last, &sample_strategy(seed)));
        check_session(&module, target, &[&[first][..], &sharing, &[sample_strategy(4)]].concat());
    }
}

#[test]
fn a_session_tells_apart_strategies_that_differ_in_any_one_axis() {
    let settings =
        Strategy::AXES.iter().flat_map(|axis| axis.values.iter().map(|value| format!("{}={value}", axis.name)));
    let strategies: Vec<Strategy> = settings.map(|setting| setting.parse().unwrap()).collect();
    for stage in [Stage::Selected, Stage::Allocated] {
        let target = Processor::GFX908.into();
        for seed in 0..4 {
            check_session(&generate_seeded(seed, &Config::new(target, stage)).module, target, &strategies);
        }
    }
}
