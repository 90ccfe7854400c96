//! LLVM must accept what the generator writes, and what the backend makes of it.

use lanefuzz_codegen::{Compilation, Pass, Strategy, compile};
use lanefuzz_generate::{Config, Program, link, link_ir};
use lanefuzz_isa::Target;
use lanefuzz_isa::object::CodeObject;
use lanefuzz_mir::{Module, Stage, print};

use crate::{llvm, program, seeds_by_target};

const SEEDS: u64 = 500;

/// Small programs have every shape that large ones do, and llc's time goes with their size.
fn programs(target: Target, stage: Stage, seeds: &[u64]) -> Vec<Program> {
    let mut config = Config::new(target, stage);
    config.size = 40;
    seeds.iter().map(|&seed| program(seed, &config)).collect()
}

/// llc must verify every module as it reads it. It must then compile them, but a failure on input that it has
/// verified is its own: that is noted, and must be rare.
fn check_llc(stage: Stage, seeds: u64, flags: &[&str], mir: impl Fn(&[Program], Target) -> Module) {
    if !lanefuzz_testing::has(&["llc-22"]) {
        return;
    }
    let mut failures = 0;
    for (target, seeds) in seeds_by_target(seeds) {
        let llc = |programs: &[Program], flags: &[&str]| {
            llvm::run_for(
                "llc-22",
                target,
                &[&["-x", "mir", "-filetype=obj"], flags].concat(),
                &print(&mir(programs, target)),
            )
        };
        let programs = programs(target, stage, &seeds);
        llc(&programs, &["-run-pass=machineverifier"]).unwrap_or_else(|error| panic!("{target}: {error}"));
        let mut batches = vec![&programs[..]];
        while let Some(batch) = batches.pop() {
            match (llc(batch, flags), batch) {
                (Ok(_), _) => {}
                (Err(error), [program]) => {
                    failures += 1;
                    let cause = error
                        .lines()
                        .find(|line| line.contains("error") || line.contains("ERROR") || line.contains("on function"));
                    lanefuzz_testing::note(&format!(
                        "note: llc-22 fails on {} for {target}: {}",
                        program.entry,
                        cause.unwrap_or_default()
                    ));
                }
                (Err(_), _) => batches.extend(batch.chunks(batch.len().div_ceil(4))),
            }
        }
    }
    assert!(failures * 20 <= seeds, "llc failed on {failures} of {seeds} programs");
}

fn as_generated(programs: &[Program], _: Target) -> Module {
    link(programs)
}

fn after(pass: Pass) -> impl Fn(&[Program], Target) -> Module {
    move |programs, target| {
        let mut compilation = Compilation::new(&link(programs), target, &Strategy::default()).unwrap();
        compilation.run_through(pass).unwrap_or_else(|error| panic!("{target}: {error}"));
        compilation.module().clone()
    }
}

#[test]
fn llc_compiles_generic_programs() {
    check_llc(Stage::Generic, SEEDS, &["-global-isel", "-start-after=irtranslator"], as_generated);
}

#[test]
fn llc_compiles_selected_programs() {
    check_llc(Stage::Selected, 120, &["-start-before=greedy"], as_generated);
}

#[test]
fn llc_compiles_allocated_programs() {
    check_llc(Stage::Allocated, 120, &["-start-before=prologepilog"], as_generated);
}

#[test]
fn llc_compiles_the_backends_selected_mir() {
    check_llc(Stage::Generic, SEEDS, &["-start-after=finalize-isel"], after(Pass::InstructionSelect));
}

#[test]
fn llc_compiles_the_backends_allocated_mir() {
    check_llc(Stage::Generic, SEEDS, &["-start-before=prologepilog"], after(Pass::CheckAllocation));
}

#[test]
fn every_release_reads_the_ir_and_the_mir_meant_for_it() {
    for release in [14, 15, 16, 19, 22] {
        let llc = format!("llc-{release}");
        if !lanefuzz_testing::has(&[&llc]) {
            continue;
        }
        let target = "gfx900".parse().unwrap();
        let batch = |stage| {
            let mut config = Config::new(target, stage);
            (config.release, config.size) = (release, 60);
            (0..20).map(|seed| program(seed, &config)).collect::<Vec<_>>()
        };
        let ir = link_ir(&batch(Stage::Generic)).unwrap();
        llvm::run_for(&llc, target, &["-O0", "-stop-after=verify"], &ir)
            .unwrap_or_else(|error| panic!("{llc}: {error}"));
        for stage in [Stage::Selected, Stage::Allocated] {
            let mir = print(&link(&batch(stage)));
            llvm::run_for(&llc, target, &["-x", "mir", "-run-pass=none"], &mir)
                .unwrap_or_else(|error| panic!("{llc}: {error}"));
        }
    }
}

/// The contents of each section, and the kind, place and symbol of each relocation.
fn contents(object: &[u8]) -> Vec<(String, Vec<u8>, Vec<String>)> {
    let object = CodeObject::read(object).unwrap();
    let describe = |at: &lanefuzz_isa::object::Relocation| {
        // An assembler may name a local symbol by its section, so defined symbols are compared by address.
        let symbol = object.symbols[at.symbol.unwrap().0];
        let base = symbol.section.map_or(symbol.name, |section| object.sections[section.0].name);
        format!("{:#08x} {:?} {base}{:+}", at.offset, at.kind, symbol.offset as i64 + at.addend)
    };
    let sections = object.sections.iter().filter(|section| section.size > 0).map(|section| {
        let mut relocations: Vec<String> = section.relocations.iter().map(describe).collect();
        relocations.sort();
        (section.name.to_owned(), section.bytes.to_vec(), relocations)
    });
    sections.collect()
}

#[test]
fn the_backends_assembly_gives_its_object_which_links() {
    if !lanefuzz_testing::has(&["llvm-mc-22", "ld.lld-22"]) {
        return;
    }
    for (target, seeds) in seeds_by_target(SEEDS) {
        let module = link(&programs(target, Stage::Generic, &seeds));
        let compiled =
            compile(&module, target, &Strategy::default()).unwrap_or_else(|error| panic!("{target}: {error}"));
        let assembled = llvm::run_for("llvm-mc-22", target, &["-filetype=obj"], &compiled.assembly())
            .unwrap_or_else(|error| panic!("{target}: {error}"));
        assert!(contents(&assembled) == contents(&compiled.object), "{target}: the objects differ");
        let linked =
            llvm::run("ld.lld-22", &["-shared"], &compiled.object).unwrap_or_else(|error| panic!("{target}: {error}"));
        assert!(CodeObject::read(&linked).unwrap().is_linked);
    }
}

#[test]
fn llc_reads_what_the_backend_makes_for_it() {
    if !lanefuzz_testing::has(&["llc-22"]) {
        return;
    }
    for (target, seeds) in seeds_by_target(40) {
        for stage in [Stage::Selected, Stage::Allocated] {
            let mut config = Config::new(target, stage);
            (config.is_compiled, config.size) = (true, 40);
            let programs: Vec<Program> = seeds.iter().map(|&seed| program(seed, &config)).collect();
            let flags = ["-x", "mir", "-filetype=null", "-run-pass=machineverifier"];
            llvm::run_for("llc-22", target, &flags, &print(&link(&programs)))
                .unwrap_or_else(|error| panic!("{target}: {error}"));
        }
    }
}
