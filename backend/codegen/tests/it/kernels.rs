//! LLVM's own selected MIR, compiled here, must compute what the host does.

use crate::sample_strategy;
use crate::workloads::Workload;
use lanefuzz_codegen::{Error, Session, Strategy};
use lanefuzz_machine::{Machine, Options, Program};
use lanefuzz_testing::has;

#[test]
fn selected_mir_from_llc_gives_the_hosts_results() {
    if !has(&["clang-22", "llc-22"]) {
        return;
    }
    let (mut machine, mut failures, mut seeds) = (Machine::new(), Vec::new(), 0..);
    for workload in Workload::all() {
        for target in ["gfx900", "gfx942", "gfx1100", "gfx1200-w64"].map(|name| name.parse().unwrap()) {
            let module = lanefuzz_mir::parse(&workload.selected_mir(target, "")).unwrap();
            let mut session = Session::new(&module, target);
            for strategy in [Strategy::default()].into_iter().chain(seeds.by_ref().take(3).map(sample_strategy)) {
                let outcome = match session.compile(&strategy) {
                    Ok(compiled) => {
                        workload.run(&mut machine, &Program::load(&compiled.object).unwrap(), &Options::default())
                    }
                    Err(Error::OutOfRegisters { .. }) if strategy.sgprs.or(strategy.vgprs).is_some() => continue,
                    Err(error) => Err(error.to_string()),
                };
                failures.extend(
                    outcome.err().map(|error| format!("{} on {target} with {strategy}: {error}", workload.name)),
                );
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
