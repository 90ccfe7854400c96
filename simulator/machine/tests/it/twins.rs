//! Runs a program that trips a check, and its near twin that passes.

use lanefuzz_isa::abi::Convention;
use lanefuzz_isa::{Processor, RegSet};
use lanefuzz_machine::{Checks, Host, Options, Symbol};

use crate::fixture::{kernel, launch};

pub(crate) const STORE: &str = "global_store_dword v1, v2, s[4:5]";
pub(crate) const CALL: &str =
    "s_getpc_b64 s[10:11]; s_add_u32 s10, s10, f@rel32@lo+4; s_addc_u32 s11, s11, f@rel32@hi+12
                    s_swappc_b64 s[30:31], s[10:11]";
pub(crate) const RETURN: &str = "s_setpc_b64 s[30:31]";

struct StandardConvention;

impl Host for StandardConvention {
    fn callee_saved(&mut self, _: &Symbol) -> RegSet {
        Convention::C.always_saved(Processor::GFX900)
    }
}

pub(crate) fn verdict(target: &str, body: &str, directives: &str, checks: Checks) -> Option<String> {
    verdict_of_waves(1, target, body, directives, checks)
}

fn verdict_of_waves(waves: u32, target: &str, body: &str, directives: &str, checks: Checks) -> Option<String> {
    let mut options = Options::default();
    (options.checks, options.step_limit) = (checks, 100_000);
    let object = kernel(target.parse().unwrap(), body, directives)?;
    Some(launch(&object, waves, &options, &mut StandardConvention).verdict())
}

/// `twins` holds `{faulty|sound}` where the two programs differ. The first must end with every phrase of `expected`.
#[track_caller]
pub(crate) fn check_waves(waves: u32, target: &str, twins: &str, directives: &str, expected: &[&str]) {
    let (before, rest) = twins.split_once('{').unwrap();
    let (choices, after) = rest.split_once('}').unwrap();
    let (faulty, sound) = choices.split_once('|').unwrap();
    let run = |choice| verdict_of_waves(waves, target, &format!("{before}{choice}{after}"), directives, Checks::ALL);
    let (Some(faulty), Some(sound)) = (run(faulty), run(sound)) else { return };
    assert!(expected.iter().all(|phrase| faulty.contains(phrase)), "{target}: {twins}: {faulty}");
    assert_eq!(sound, "clean", "{target}: {twins}");
}

#[track_caller]
pub(crate) fn check_with(target: &str, twins: &str, directives: &str, expected: &[&str]) {
    check_waves(1, target, twins, directives, expected);
}

#[track_caller]
pub(crate) fn check(target: &str, twins: &str, expected: &[&str]) {
    check_with(target, twins, "", expected);
}
