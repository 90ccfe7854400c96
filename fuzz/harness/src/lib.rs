//! Compilers under test, comparison, blame, reduction, campaigns and reports.
//!
//! [`check`] verifies one program, and a [`Campaign`] verifies generated ones until it is told to stop. Both compile
//! with a [`Compiler`], run the code in the simulator, and hold it against the reference interpreter.

// The modules are a stack, whose order is in tests/layers.rs and docs/architecture.md.
mod audit;
mod binary;
mod blame;
mod campaign;
mod check;
mod compiler;
mod error;
mod finding;
mod memo;
mod options;
mod oracle;
mod program;
mod proof;
mod quote;
mod reduce;
mod report;
mod spelled;
mod stored;
mod text;
mod verdict;
mod workspace;

pub use audit::{Audit, AuditCause, AuditGap, AuditOptions, AuditSite, KernelRow, audit, audit_bytes};
pub use campaign::{
    Campaign, Comparison, Cost, Flags, Found, Part, PathCounts, Progress, ProofCounts, Proofs, Pruned, Shard, Summary,
    Tally, Unmet, fuzz_one, prune, prune_with_warnings,
};
pub use check::{CheckOptions, FileReport, check, check_file, prove_file};
pub use compiler::{
    Assembler, Command, Compiler, LLC_AXES, Llc, LlcAxis, Object, Plant, RULES, Rule, Trust, interrupt_compilers,
};
pub use error::Error;
pub use finding::{Finding, Releases};
pub use options::{
    ArgumentSpec, CheckArgs, CompilerArgs, Header, KernelFile, LaunchFile, SourceArgs, parse_shape, parse_time,
};
pub use oracle::{Argument, Expectation, Inputs, Launch};
pub use program::{Language, Source};
pub use reduce::Reducer;
pub use report::{KnownCause, KnownFindings, merge, write_audit_reports, write_reports};
pub use text::read_at_most;
pub use verdict::{
    Blame, Cause, Coverage, Edits, Evidence, Explanation, Failure, Flaw, FunctionReport, Kind, Origin, Proof, Reason,
    Run, Steering, Strategy, UnusedLine, Verdict, WrongValue,
};
pub use workspace::clear_leftovers;
