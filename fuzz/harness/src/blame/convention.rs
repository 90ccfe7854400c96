//! Names the cause of a broken convention from the machine code, where no run of MIR shows it.
//!
//! That is so when the trace is too long, and when callers have learnt of their callees, so that the MIR which llc prints
//! is of another compilation. A few causes have a shape that cannot be mistaken.

use crate::compiler::Build;
use crate::verdict::{Cause, Explanation, PassRole};
use lanefuzz_isa::{Inst, Op, Reg, Src, abi};
use lanefuzz_machine::{Duty, Fault, FaultKind, Location};

/// The most instructions from a long branch's read of the program counter to its jump, with the waits between them.
const LONG_BRANCH_LENGTH: usize = 8;

pub(super) struct Breach {
    pub(super) pass: PassRole,
    pub(super) explanation: Explanation,
    pub(super) detail: Option<&'static str>,
    /// Whether it comes before anything that a run of MIR shows, which then follows from it.
    pub(super) is_first: bool,
}

pub(super) fn breach(build: &Build, fault: &Fault) -> Option<Breach> {
    let writer = fault.cause.as_ref().unwrap_or(&fault.location);
    let function = writer.function.clone()?;
    let code = Vec::from_iter(build.program.instructions(build.program.symbol(&function)?, build.target.wave));
    let explained = |writer: &Location, lost: &str, role: &str, account: &str| Explanation {
        function: function.clone(),
        instruction: writer.text.clone(),
        cause: Some(Cause { lost: lost.to_owned(), role: role.to_owned(), account: account.to_owned() }),
        ..Explanation::default()
    };
    let from_writer = &code[code.iter().position(|&(address, _)| address == writer.address)?..];

    let overwritten = match fault.kind {
        FaultKind::Convention { duty: Duty::StackPointer, .. }
            if from_writer[0].1.src[0] == Src::Reg(abi::BASE_POINTER) =>
        {
            let account = "the stack pointer comes from a base pointer that has not kept its value";
            let explanation = explained(writer, "stack-pointer", "epilogue", account);
            let detail = Some("base-pointer");
            return Some(Breach { pass: PassRole::FrameLowering, explanation, detail, is_first: false });
        }
        FaultKind::Convention { duty: Duty::FramePointer, .. }
            if is_written_unread(&code, abi::FRAME_POINTER, build) =>
        {
            let account = "the prologue sets the frame pointer before it has put the caller's aside";
            let explanation = explained(writer, "callee-saved", "prologue", account);
            let detail = Some("frame-pointer");
            return Some(Breach { pass: PassRole::FrameLowering, explanation, detail, is_first: true });
        }
        FaultKind::Convention { duty: Duty::CalleeSaved, reg, .. } => reg,
        FaultKind::ReturnAddress { .. } => abi::RETURN_ADDRESS,
        _ => return None,
    };
    let is_culprit = |start: &usize| is_long_branch_through(&code[*start..], overwritten);
    let mut culprits = (0..code.len()).filter(is_culprit).peekable();
    culprits.peek()?;
    // If the register holds what such a branch put there, nothing else can be to blame.
    let written_at = code.len() - from_writer.len();
    let is_first = match fault.kind {
        // An address that follows a call was left by that call.
        FaultKind::ReturnAddress { actual, .. } => {
            code.windows(2).any(|pair| pair[1].0 == actual && pair[0].1.op() != Op::S_SWAPPC_B64)
        }
        _ => culprits.any(|start| (start..start + LONG_BRANCH_LENGTH).contains(&written_at)),
    };
    let explanation = explained(writer, "sgpr", "branch", &format!("a long branch goes through {overwritten}"));
    Some(Breach { pass: PassRole::BranchRelaxation, explanation, detail: None, is_first })
}

/// Whether the first instruction to name `reg` sets it to the stack pointer.
fn is_written_unread(code: &[(u64, Inst)], reg: Reg, build: &Build) -> bool {
    let wave = build.target.wave;
    let names_it = |inst: &&Inst| inst.reads(wave).chain(inst.writes(wave)).any(|named| named.overlaps(reg));
    let first = code.iter().map(|(_, inst)| inst).find(names_it);
    first.is_some_and(|inst| inst.dst == Some(reg) && inst.src[0] == Src::Reg(abi::STACK_POINTER))
}

/// Whether `code` starts by reading the program counter into `reg`, and soon jumps through it.
fn is_long_branch_through(code: &[(u64, Inst)], reg: Reg) -> bool {
    let [(_, first), rest @ ..] = code else { return false };
    let Some(pair) = first.dst.filter(|pair| first.op() == Op::S_GETPC_B64 && pair.overlaps(reg)) else { return false };
    let jumps = |(_, inst): &(u64, Inst)| inst.op() == Op::S_SETPC_B64 && inst.src[0] == Src::Reg(pair);
    rest.iter().take(LONG_BRANCH_LENGTH).any(jumps)
}
