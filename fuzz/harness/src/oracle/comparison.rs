//! Runs compiled code on one input, and says how it departs from what the reference did.

use super::runner::Halt;
use super::{Observation, Recorder, Runner, Start};
use crate::verdict::{Failure, Kind, Reason};
use lanefuzz_machine as machine;
use lanefuzz_reference::{Stop, StopKind};

/// What the standard did on one input.
pub(super) struct Expected {
    pub(super) observation: Observation,
    pub(super) steps: u64,
    pub(super) has_values: bool,
    pub(super) keeps_convention: bool,
    pub(super) is_blurred: bool,
}

pub(super) type Found = (Failure, Option<Box<machine::Fault>>);

pub(super) fn compare(runner: &mut Runner, start: Start, expected: &Expected) -> Result<Option<Found>, Reason> {
    let mut checks = start.build.checks;
    checks.convention &= expected.keeps_convention;
    // No amount of spilling, and no expansion of an instruction, costs this much.
    let step_limit = 100_000 + 400 * expected.steps;
    let recorder = Recorder::checking(start.input.seed, &expected.observation.events);
    let failure = |kind, message| Failure::on_input(kind, message, start.input);
    match runner.simulate(start, (checks, step_limit), recorder, &[]) {
        Ok(actual) => {
            let difference = expected.observation.difference(&actual);
            runner.recycle(actual);
            Ok(difference.map(|difference| {
                let failure = failure(Kind::Miscompile, difference.what);
                (Failure { exec: difference.exec.or(failure.exec), values: difference.values, ..failure }, None)
            }))
        }
        Err(Halt::Fault(fault)) => Ok(Some((
            Failure {
                check: Some(fault.kind.name().into()),
                detail: detail(&fault.kind),
                ..failure(Kind::Check, fault.to_string())
            },
            Some(fault),
        ))),
        Err(Halt::Error(machine::Error::StepLimit { location, .. })) => {
            let message = format!(
                "the reference ends after {} steps, but the code is still running after {step_limit}, at {location}",
                expected.steps
            );
            Ok(Some((Failure { check: Some("hang".into()), ..failure(Kind::Check, message) }, None)))
        }
        Err(halt) => Err(halt.into_reason()),
    }
}

/// Which rule of a check was broken, in words that hold no register number.
fn detail(fault: &machine::FaultKind) -> Option<String> {
    let file = |reg: &lanefuzz_isa::Reg| if reg.is_scalar() { "sgpr" } else { "vgpr" };
    Some(match fault {
        machine::FaultKind::Convention { duty, reg, .. } => format!("{duty:?}-{}", file(reg)),
        machine::FaultKind::ReturnAddress { .. } => "return-address".to_owned(),
        machine::FaultKind::Hazard { hazard, .. } => format!("{hazard:?}"),
        machine::FaultKind::MissingWait { reg, .. } => file(reg).to_owned(),
        _ => return None,
    })
}

impl Halt {
    pub(super) fn into_reason(self) -> Reason {
        match self {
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
