//! Programs that only LLVM IR can say, and those that the backend has compiled.

use lanefuzz_generate::{Config, link, link_ir};
use lanefuzz_isa::Target;
use lanefuzz_mir::{Stage, print};

use crate::{llvm, program};

fn ir_for(target: Target, is_for_graphics: bool, count: u64) -> String {
    let mut config = Config::new(target, Stage::Generic);
    (config.has_idioms, config.has_unmodelled, config.has_chains, config.size) = (true, true, is_for_graphics, 100);
    link_ir(&Vec::from_iter((0..count).map(|seed| program(seed, &config)))).unwrap()
}

#[test]
fn the_ir_has_what_real_compilers_write() {
    let text = ir_for("gfx942".parse().unwrap(), false, 1000) + &ir_for("gfx1200".parse().unwrap(), false, 1000);
    let words = "addrspacecast ptrtoint lifetime.start memcpy memmove half bfloat double sdiv bswap mfma wmma s.barrier \
                 atomicrmw update.dpp raw.buffer.load inbounds nsw nuw switch unreachable";
    words.split(' ').for_each(|word| assert!(text.contains(word), "{word}"));

    let text = ir_for("gfx1200".parse().unwrap(), true, 150);
    ["amdgpu_cs", "amdgpu_gfx ", "amdgpu_gfx_whole_wave"]
        .iter()
        .for_each(|word| assert!(text.contains(word), "{word}"));
}

#[test]
fn llvm_verifies_it() {
    if !lanefuzz_testing::has(&["opt-22"]) {
        return;
    }
    for (target, is_for_graphics) in [("gfx803", false), ("gfx942", false), ("gfx1100-w64", false), ("gfx1200", true)] {
        let text = ir_for(target.parse().unwrap(), is_for_graphics, 150);
        llvm::run("opt-22", &["-passes=verify"], text.as_bytes()).unwrap_or_else(|error| panic!("{target}: {error}"));
    }
}

#[test]
fn compiled_programs_make_calls() {
    for stage in [Stage::Selected, Stage::Allocated] {
        let mut config = Config::new("gfx1030".parse().unwrap(), stage);
        (config.is_compiled, config.size) = (true, 60);
        let module = link(&Vec::from_iter((0..30).map(|seed| program(seed, &config))));
        assert!(module.functions.iter().all(|function| function.stage() >= stage));
        assert!(print(&module).contains("SI_CALL"));
    }
}
