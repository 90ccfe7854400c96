//! The timing model, on differences between two bodies.

use lanefuzz_machine::{NoHost, Options, Program, Timing, occupancy};

use crate::fixture::{kernel, launch};

fn timing(target: &str, body: &str) -> Option<Timing> {
    let mut options = Options::default();
    options.timing = true;
    Some(launch(&kernel(target.parse().unwrap(), body, "")?, 1, &options, &mut NoHost).machine.timing())
}

#[track_caller]
fn check_extra_cycles(target: &str, [cheap, dear]: [&str; 2], extra: u64) {
    let (Some(cheap), Some(dear)) = (timing(target, cheap), timing(target, dear)) else { return };
    assert_eq!(dear.cycles - cheap.cycles, extra);
}

#[test]
fn a_dependent_instruction_waits_for_its_operand() {
    let bodies = ["v_mul_lo_u32 v2, v0, v0; v_mov_b32 v3, v0", "v_mul_lo_u32 v2, v0, v0; v_mov_b32 v3, v2"];
    for (target, stalls) in [("gfx1030", 7), ("gfx900", 3)] {
        let [Some(free), Some(dependent)] = bodies.map(|body| timing(target, body)) else { return };
        assert_eq!(dependent.dependency_stalls - free.dependency_stalls, stalls);
    }
}

#[test]
fn wave64_issues_vector_instructions_twice_on_rdna() {
    let bodies = ["v_mov_b32 v2, 0", "v_mov_b32 v2, 0; v_mov_b32 v3, 0; v_readlane_b32 s20, v0, 0"];
    check_extra_cycles("gfx1030", bodies, 2);
    check_extra_cycles("gfx1030-w64", bodies, 3);
}

#[test]
fn a_reload_stalls_at_its_wait_and_counts_as_traffic() {
    let spill = "s_mov_b32 exec_lo, 7; scratch_store_dwordx2 off, v[0:1], off; scratch_load_dword v2, off, off";
    let (Some(before), Some(after)) =
        (timing("gfx1100", spill), timing("gfx1100", &format!("{spill}; s_waitcnt vmcnt(0)")))
    else {
        return;
    };
    assert_eq!(after.memory_stalls - before.memory_stalls, 319);
    assert_eq!((after.scratch_bytes_stored, after.scratch_bytes_loaded), (24, 12));
}

#[test]
fn occupancy_follows_registers_and_lds() {
    let Some(object) = kernel("gfx900".parse().unwrap(), "", "") else { return };
    let program = Program::load(&object).unwrap();
    assert_eq!(occupancy(&program.kernels()[0], 256, 0), 5);
    assert_eq!(occupancy(&program.kernels()[0], 256, 30_000), 2);
}
