//! Runs compiled code on one input, and says how it departs from what the reference did.

use super::compares::CompareLog;
use super::runner::{Halt, Limits};
use super::{Observation, Recorder, Runner, Start};
use crate::verdict::{Failure, Kind, Reason};
use lanefuzz_machine as machine;
use lanefuzz_reference::{Stop, StopKind};
use lanefuzz_wave::Trap;

/// No amount of spilling, and no expansion of an instruction, takes this many steps for each of the reference's.
const STEPS_PER_STEP: u64 = 400;
/// Room for the prologues of a program that the reference runs in next to no steps.
const SPARE_STEPS: u64 = 100_000;

/// The check that code fails by running past those steps.
const HANG: &str = "hang";

/// What the reference did on one input.
pub(super) struct Expected {
    pub(super) observation: Observation,
    pub(super) steps: u64,
    pub(super) has_values: bool,
    pub(super) keeps_convention: bool,
    /// Whether `freeze` gave an undefined value one.
    pub(super) has_frozen: bool,
    /// Whether all that depends on an address has been made undefined, and the lanes have been seen not to race.
    pub(super) is_confirmed: bool,
}

/// How compiled code departed from the reference.
pub(super) struct Disagreement {
    pub(super) failure: Failure,
    /// The check that it failed, if it did not come to its end.
    pub(super) fault: Option<Box<machine::Fault>>,
    /// What it showed, if it came to its end.
    pub(super) actual: Option<Observation>,
}

impl Expected {
    pub(super) fn new(observation: Observation, steps: u64, keeps_convention: bool) -> Expected {
        let has_values = observation.has_values();
        Expected { has_values, observation, steps, keeps_convention, has_frozen: false, is_confirmed: false }
    }
}

impl Disagreement {
    /// Whether the simulator only lacks a value, and has no wrong one.
    pub(super) fn is_of_undefined_bits(&self) -> bool {
        match &self.fault {
            Some(fault) => matches!(fault.kind, machine::FaultKind::Trap(Trap::Undefined { .. })),
            None => self.failure.values.iter().any(|value| value.actual.contains('?')),
        }
    }

    fn is_hazard(&self) -> bool {
        self.fault.as_ref().is_some_and(|fault| fault.kind.name() == "hazard")
    }

    pub(super) fn is_hang(&self) -> bool {
        self.failure.check.as_deref() == Some(HANG)
    }

    pub(super) fn is_outside_scratch(&self) -> bool {
        self.fault.as_ref().is_some_and(|fault| fault.kind.name() == "scratch")
    }
}

pub(super) fn compare<'a>(
    runner: &mut Runner,
    start: Start<'a>,
    expected: &'a Expected,
    watcher: Option<&'a mut CompareLog>,
) -> Result<Option<Disagreement>, Reason> {
    let mut limits = Limits { checks: start.build.checks, steps: SPARE_STEPS + STEPS_PER_STEP * expected.steps };
    limits.checks.convention &= expected.keeps_convention;
    let Some(first) = compare_within(limits, runner, start, expected, watcher)? else { return Ok(None) };
    if !first.is_hazard() {
        return Ok(Some(first));
    }

    // A hazard may not bite, and must not hide a wrong value, which does.
    limits.checks.hazards = false;
    Ok(Some(compare_within(limits, runner, start, expected, None).ok().flatten().unwrap_or(first)))
}

fn compare_within<'a>(
    limits: Limits,
    runner: &mut Runner,
    start: Start<'a>,
    expected: &'a Expected,
    watcher: Option<&'a mut CompareLog>,
) -> Result<Option<Disagreement>, Reason> {
    let mut recorder = Recorder::checking(start, &expected.observation);
    recorder.machine_tracer = watcher.map(|watcher| watcher as _);

    match runner.simulate(start, limits, recorder, &[]) {
        Ok(actual) => {
            let Some(difference) = expected.observation.difference(&actual) else {
                runner.recycle(actual);
                return Ok(None);
            };

            let mut failure = failure(start, Kind::Miscompile, difference.what);
            failure.exec = difference.exec.or(failure.exec);
            failure.values = difference.values;
            Ok(Some(Disagreement { failure, fault: None, actual: Some(actual) }))
        }
        Err(Halt::Fault(fault)) => {
            let mut failure = failure(start, Kind::Check, fault.to_string());
            failure.check = Some(fault.kind.name().into());
            failure.detail = detail(&fault.kind);
            Ok(Some(Disagreement { failure, fault: Some(fault), actual: None }))
        }
        Err(Halt::Error(machine::Error::StepLimit { location, .. })) => {
            let message = format!(
                "the reference ends after {} steps, but the code is still running after {}, at {location}",
                expected.steps, limits.steps
            );
            let mut failure = failure(start, Kind::Check, message);
            failure.check = Some(HANG.into());
            Ok(Some(Disagreement { failure, fault: None, actual: None }))
        }
        Err(halt) => Err(halt.into()),
    }
}

fn failure(start: Start, kind: Kind, message: String) -> Failure {
    let exec = start.input.call.as_ref().map(|(_, registers)| registers.exec);
    Failure { input: Some(start.input.index), exec, ..Failure::new(kind, message) }
}

/// Which rule of a check was broken, in words that hold no register number.
fn detail(fault: &machine::FaultKind) -> Option<String> {
    let file = |reg: &lanefuzz_isa::Reg| if reg.is_scalar() { "sgpr" } else { "vgpr" };
    Some(match fault {
        machine::FaultKind::Convention { duty, reg, .. } => format!("{duty:?}-{}", file(reg)),
        machine::FaultKind::ReturnAddress { .. } => "return-address".to_owned(),
        machine::FaultKind::Hazard { hazard, .. } => format!("{hazard:?}"),
        machine::FaultKind::MissingWait { reg, .. } => file(reg).to_owned(),
        machine::FaultKind::LdsOrder { .. } => "lds".to_owned(),
        machine::FaultKind::EarlyRelease => "release".to_owned(),
        _ => return None,
    })
}

impl From<Halt> for Reason {
    fn from(halt: Halt) -> Reason {
        match halt {
            Halt::Fault(fault) => Reason::Undefined(fault.to_string()),
            Halt::Error(error @ (machine::Error::StepLimit { .. } | machine::Error::StackOverflow { .. })) => {
                Reason::Limit(error.to_string())
            }
            Halt::Error(error) => Reason::Unsupported(error.to_string()),
        }
    }
}

impl From<Stop> for Reason {
    fn from(stop: Stop) -> Reason {
        match stop.kind {
            StopKind::Undefined(_) | StopKind::StrayAccess(_) => Reason::Undefined(stop.to_string()),
            StopKind::Limit(_) => Reason::Limit(stop.to_string()),
            _ => Reason::Unsupported(stop.to_string()),
        }
    }
}
