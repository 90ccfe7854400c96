//! Why a compiler gave no code.

use crate::error::{Error, Result};
use crate::program::{Language, Source};
use crate::verdict::{Failure, Reason, Verdict};

#[derive(Debug)]
pub(crate) struct Refusal {
    /// A verdict if it failed or declined, and an error if it was asked for something that makes no sense.
    pub(crate) outcome: Result<Verdict>,
    /// The function that it stopped at, if it said.
    pub(crate) function: Option<String>,
}

impl Refusal {
    pub(crate) fn in_function(self, function: Option<String>) -> Refusal {
        Refusal { function, ..self }
    }

    /// Names the function, where the compiler has rejected a line of one in `text`.
    pub(super) fn located(self, language: Language, text: &str) -> Refusal {
        let (Err(Error::Input(message)), None) = (&self.outcome, &self.function) else { return self };
        // The line is the first number between colons, as in `file.ll:12:3: error`.
        let line = message.split(':').find_map(|part| part.parse().ok());
        let function = line.and_then(|line| Source::new("", language, text).function_at(line));
        self.in_function(function)
    }

    pub(crate) fn failure(&self) -> Option<&Failure> {
        if let Ok(Verdict::Finding(failure)) = &self.outcome { Some(failure) } else { None }
    }

    /// The refusal of something that was only wanted as a help, such as MIR for the reference.
    pub(crate) fn into_reason(self) -> Reason {
        let message = match self.outcome {
            Ok(Verdict::Inconclusive(reason)) => return reason,
            Ok(Verdict::Finding(failure)) => failure.message,
            Ok(Verdict::Clean { .. }) => unreachable!("no code, no clean verdict"),
            Err(error) => error.to_string(),
        };
        Reason::Unsupported(message.lines().take(2).collect::<Vec<_>>().join(" "))
    }
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Refusal {
        Refusal { outcome: Ok(Verdict::Finding(Box::new(failure))), function: None }
    }
}

impl From<Reason> for Refusal {
    fn from(reason: Reason) -> Refusal {
        Refusal { outcome: Ok(Verdict::Inconclusive(reason)), function: None }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        Refusal { outcome: Err(error), function: None }
    }
}
