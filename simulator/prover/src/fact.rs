//! The kinds of fact that a proof can find broken.

/// What does not hold, in terms that no register number, offset or input changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fact {
    /// An instruction has the value that the source's has.
    #[default]
    Value,
    /// The same, for a value that is an address in the frame.
    Address,
    /// The same, for a value that was in SCC until an added instruction wrote that.
    Scc,
    /// The same, for a value that an instruction would have moved, had the lane been on.
    ActiveLane,
    /// The target has the effects of the source, and no others. A spill outside its slots is one.
    Effect,
    /// An instruction can be encoded, and works.
    Encoding,
    /// The prologue moves the stack pointer past the frame.
    FrameReserved,
    /// Each stack object is aligned.
    ObjectAligned,
    /// Stack objects do not overlap.
    ObjectsApart,
    /// The caller gets its stack pointer back.
    StackPointer,
    /// The caller gets its callee-saved registers back, and control.
    CalleeSaved,
    /// The caller gets back the lanes that were off.
    InactiveLanes,
}
