//! A grid on several threads ends as it does on one.

use std::sync::Barrier;

use lanefuzz_machine::{Host, Machine, Options, Program};
use lanefuzz_wave::{Dispatch, Memory, Wave};

use crate::fixture::{BUFFER, kernel};

const GROUPS: u32 = 64;
const THREADS: usize = 3;

/// Leaves the workgroup's number in `s8` and the offset of the lane's own dword in `v2`, and takes 6,000 steps.
const START: &str = "s_mov_b32 s8, s2; v_lshl_add_u32 v2, s8, 7, v1; s_mov_b32 s9, 2000
                     again: s_sub_u32 s9, s9, 1; s_cmp_lg_u32 s9, 0; s_cbranch_scc1 again";

/// Counts the waves that end on its thread. Each helper waits at its first for the others, so that all get work.
struct Counter<'a> {
    ended: u32,
    meeting: Option<&'a Barrier>,
}

impl Host for Counter<'_> {
    fn end_program(&mut self, _: &Wave) {
        self.ended += 1;
        self.meeting.take().map(Barrier::wait);
    }
}

/// Asserts how `body` ends, and whether most workgroups ran only side by side.
#[track_caller]
fn check(body: &str, step_limit: u64, verdict: &str, is_parallel: bool) {
    let Some(object) = kernel("gfx1100".parse().unwrap(), &format!("{START}; {body}"), "") else { return };
    let program = Program::load(&object).unwrap();
    let dispatch = Dispatch::new([32 * GROUPS, 1, 1], [32, 1, 1], BUFFER.to_le_bytes().to_vec());
    let mut options = Options::default();
    options.step_limit = step_limit;

    let run = |helpers: usize| {
        let (mut memory, mut machine, meeting) = (Memory::strict(), Machine::new(), Barrier::new(helpers));
        memory.map(BUFFER, &[1; 128 * (GROUPS as usize + 1)], true);
        let host = |number| Counter { ended: 0, meeting: (number > 0).then_some(&meeting) };
        let mut hosts = Vec::from_iter((0..=helpers).map(host));
        let kernel = &program.kernels()[0];
        let ending = machine.dispatch_in_parallel(&program, kernel, &dispatch, &mut memory, &options, &mut hosts);
        ((format!("{ending:?}"), machine.steps(), memory.buffer(BUFFER).unwrap().to_vec()), hosts[0].ended)
    };
    let (expected, _) = run(0);
    let (actual, in_order) = run(THREADS);
    assert!(expected.0.contains(verdict), "{}", expected.0);
    assert_eq!(actual, expected);
    assert_eq!(in_order < GROUPS / 2, is_parallel, "{in_order} ran in order");
}

#[track_caller]
fn check_ends(body: &str, is_parallel: bool) {
    check(body, Options::STEP_LIMIT, "Ended", is_parallel);
}

const UPDATE: &str = "s_waitcnt 0; v_add_nc_u32 v3, s8, v3; global_store_b32 v2, v3, s[4:5]";

#[test]
fn workgroups_that_keep_to_their_own_bytes_run_side_by_side() {
    check_ends(&format!("global_load_b32 v3, v2, s[4:5]; {UPDATE}"), true);
    let few_lanes = "s_mov_b32 exec_lo, 7; v_mad_u32_u24 v2, s8, 12, v1";
    check_ends(&format!("{few_lanes}; global_load_b32 v3, v2, s[4:5]; {UPDATE}"), true);
    check_ends("v_lshl_add_u32 v2, v0, 6, s8; v_mov_b32 v3, s8; global_store_b8 v2, v3, s[4:5]", true);
    check_ends("v_mov_b32 v3, 7; global_store_b32 v1, v3, s[4:5]", true);
}

#[test]
fn workgroups_that_share_bytes_run_in_order() {
    let next = "s_waitcnt 0; v_add_nc_u32 v3, s8, v3; global_store_b32 v2, v3, s[4:5] offset:128";
    check_ends(&format!("global_load_b32 v3, v2, s[4:5]; {next}"), false);
    check_ends(&format!("v_xor_b32 v4, 4, v2; global_load_b32 v3, v4, s[4:5]; {next}"), false);
    check_ends(
        &format!("s_lshl_b32 s9, s8, 7; s_load_b32 s9, s[4:5], s9; s_waitcnt 0; v_mov_b32 v3, s9; {next}"),
        false,
    );
    check_ends("v_mov_b32 v3, s8; global_store_b32 v1, v3, s[4:5]", false);
    check_ends("v_mov_b32 v3, 1; global_atomic_add_u32 v1, v3, s[4:5]", false);
}

#[test]
fn a_run_that_ends_badly_does_so_at_the_same_step() {
    let late = "s_cmp_lt_u32 s8, 50; s_cbranch_scc1 done";
    let limit = Options::STEP_LIMIT;
    check(&format!("{late}; v_mov_b32 v2, -4; global_store_b32 v2, v0, s[4:5]; done:"), limit, "OutOfBounds", false);
    check(&format!("{late}; global_store_b32 v2, v9, s[4:5]; done:"), limit, "Undefined", false);
    check("global_store_b32 v2, v0, s[4:5]", 330_000, "StepLimit", false);
}
