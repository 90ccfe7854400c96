//! Compilers under test, comparison, blame, reduction, campaigns and reports.
//!
//! [`check`] verifies one program, and a [`Campaign`] verifies generated ones until it is told to stop. Both compile
//! with a [`Compiler`], run the code in the simulator, and hold it against the reference interpreter.

mod blame;
mod campaign;
mod check;
mod compiler;
mod error;
mod finding;
mod input;
mod ir_text;
mod job;
mod known;
mod llc;
mod marker;
mod oracle;
mod plant;
mod quote;
mod reduce;
mod report;
mod source;
mod spelled;
mod standard;
mod stored;
mod verdict;

pub use blame::{Blame, Cause, Explanation, Flaw};
pub use campaign::{Campaign, Cost, Found, PathCounts, Progress, Pruned, Shard, Summary, Tally, fuzz_one, prune};
pub use check::{CheckOptions, FunctionReport, Run, check};
pub use compiler::{Compiler, Strategy};
pub use error::Error;
pub use finding::Finding;
pub use input::Launch;
pub use known::{KnownFindings, Unmet};
pub use llc::{LLC_AXES, Llc, LlcAxis, Origin};
pub use oracle::{Inputs, WrongValue};
pub use plant::Plant;
pub use reduce::Reducer;
pub use report::{merge, write_reports};
pub use source::{Language, Source};
pub use verdict::{Failure, Kind, Reason, Verdict};
