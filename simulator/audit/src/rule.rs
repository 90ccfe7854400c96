//! The rules of the audit, and a breach of one before it is put into words for the user.

macro_rules! rules {
    ($($rule:ident = $name:literal, $description:literal, $report:expr;)*) => {
        /// What the audit checks.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = $description] $rule,)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Rule] = &[$(Rule::$rule),*];

            /// Its name in signatures and reports.
            pub fn name(self) -> &'static str {
                match self { $(Rule::$rule => $name,)* }
            }

            /// What breaks it.
            pub fn description(self) -> &'static str {
                match self { $(Rule::$rule => $description,)* }
            }

            /// The number in llvm/llvm-project of a confirmed bug of this shape.
            fn issue(self) -> Option<u32> {
                match self { $(Rule::$rule => $report,)* }
            }
        }
    };
}

rules! {
    Wait = "wait", "A register is used while its load is outstanding", None;
    Hazard = "hazard", "Two instructions are closer together than the hardware can interlock", None;
    CalleeSaved = "callee-saved", "A function does not preserve a callee-saved register, or EXEC", None;
    InactiveLanes = "inactive-lanes", "A function does not preserve the lanes that were off at its call", None;
    StackPointer = "stack-pointer", "A function does not put the stack pointer back", Some(124_007);
    ReturnAddress = "return-address", "A function destroys its return address", Some(224_205);
    RegisterCount = "register-count", "A kernel uses more registers than its descriptor gives it", None;
    ScratchSize = "scratch-size", "A kernel uses more scratch than its descriptor gives it", None;
    BelowFrame = "below-frame", "A scratch offset lies below the frame, as one that has wrapped does", Some(179_182);
    ScratchDescriptor = "scratch-descriptor", "Scratch is reached through a descriptor that is partly overwritten", None;
    Unwritten = "unwritten", "A value that nothing wrote reaches an address, a branch or a store", None;
    Clobbered = "clobbered", "A value is used that a callee has overwritten", None;
    NarrowSave = "narrow-save", "A value is saved under one EXEC mask, and used under a wider one", None;
    AboveRestore = "above-exec-restore", "Vector code comes before a join block has its lanes back", Some(222_368);
    ExecMask = "exec-mask", "EXEC is restored from a value that is no saved mask", None;
    WholeWave = "whole-wave", "Whole-wave code overwrites lanes that are off, and that are used later", Some(93_526);
    FrameFlag = "frame-scc", "SCC is read where frame or spill code has overwritten it", Some(223_789);
    ShiftByPointer = "shift-by-pointer", "A shift has the stack pointer as its amount", Some(68_299);
    VgprBanks = "vgpr-banks", "Control leaves or joins with other banks of VGPRs selected than the code there expects", None;
}

impl Rule {
    /// The address of the report of a confirmed bug of this shape.
    pub fn report(self) -> Option<String> {
        self.issue().map(|number| format!("https://github.com/llvm/llvm-project/issues/{number}"))
    }
}

/// An instruction's place in its function.
pub(crate) type Position = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Certainty {
    Finding,
    /// A finding if no path through the function avoids it.
    IfUnavoidable,
    Suspect,
}

#[derive(Clone, Debug)]
pub(crate) struct Flaw {
    pub(crate) rule: Rule,
    pub(crate) certainty: Certainty,
    pub(crate) detail: String,
    pub(crate) message: String,
    pub(crate) at: Position,
    pub(crate) cause: Option<Position>,
}

impl Flaw {
    pub(crate) fn new(rule: Rule, certainty: Certainty, at: Position, message: String) -> Flaw {
        Flaw { rule, certainty, detail: String::new(), message, at, cause: None }
    }

    pub(crate) fn after(self, cause: impl Into<Option<Position>>) -> Flaw {
        Flaw { cause: cause.into(), ..self }
    }

    pub(crate) fn about(self, detail: impl Into<String>) -> Flaw {
        Flaw { detail: detail.into(), ..self }
    }
}
