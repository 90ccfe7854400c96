//! The choices that the backend can make differently for one input.

use crate::Pass;
use lanefuzz_mir::Stage;
use std::fmt;
use std::str::FromStr;

/// A value that an axis can take.
trait Choice: Sized {
    /// The values that campaigns sample, the default first.
    const SAMPLES: &[&str];

    fn parse(text: &str) -> Option<Self>;

    fn spell(&self) -> String;
}

/// Defines an enum that is the set of values of an axis.
macro_rules! choices {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        impl Choice for $name {
            const SAMPLES: &[&str] = &[$($text),*];

            fn parse(text: &str) -> Option<Self> {
                match text {
                    $($text => Some(Self::$variant),)*
                    _ => None,
                }
            }

            fn spell(&self) -> String {
                match self { $(Self::$variant => $text,)* }.to_owned()
            }
        }
    };
}

choices! {
    /// A register allocator.
    Allocator {
        /// Priorities, hints, eviction and live-range splitting.
        Greedy = "greedy",
        /// One scan of each block. Values cross blocks in memory.
        Fast = "fast",
        /// Every value lives in memory between any two instructions.
        SpillAll = "spill-all",
    }
}

choices! {
    /// Where greedy may cut a live range that does not fit.
    Splitting {
        /// Around regions of blocks, then inside blocks.
        Region = "region",
        /// At every block boundary, then inside blocks.
        Block = "block",
        /// Nowhere: the range is spilled at each def and reloaded at each use.
        Off = "off",
    }
}

choices! {
    /// Where SGPRs are spilled to.
    SgprSpill {
        /// The lanes of a VGPR, while there are any.
        Lanes = "lanes",
        /// Scratch, through a temporary VGPR.
        Memory = "memory",
    }
}

choices! {
    /// Where vector registers are spilled to.
    VectorSpill {
        /// Scratch.
        Memory = "memory",
        /// Unused registers of the other vector file, while there are any.
        Registers = "registers",
    }
}

choices! {
    /// One of the two vector files.
    VectorFile {
        /// VGPRs.
        Vgpr = "vgpr",
        /// AGPRs, where the processor has them.
        Agpr = "agpr",
    }
}

choices! {
    /// The instructions that reach scratch.
    Scratch {
        /// Those that the input uses, or else those that LLVM picks for the processor.
        Default = "default",
        /// `buffer_*`.
        Mubuf = "mubuf",
        /// `scratch_*`.
        Flat = "flat",
    }
}

choices! {
    /// What is tried first for a spill whose offset does not fit the instruction.
    FarOffset {
        /// A scavenged SGPR.
        Sgpr = "sgpr",
        /// A scavenged VGPR.
        Vgpr = "vgpr",
        /// The frame register, adjusted and put back.
        InPlace = "in-place",
    }
}

choices! {
    /// What is tried first for keeping the caller's frame and base pointers.
    PointerSave {
        /// An unused SGPR.
        Sgpr = "sgpr",
        /// A lane of a VGPR.
        Lane = "lane",
        /// Scratch.
        Memory = "memory",
    }
}

choices! {
    /// How a vector element is reached by a variable index.
    Indexing {
        /// `movrel` or GPR indexing, whichever the processor has.
        Hardware = "hardware",
        /// A compare and a select for each element.
        Selects = "selects",
    }
}

impl Choice for bool {
    const SAMPLES: &[&str] = &["on", "off"];

    fn parse(text: &str) -> Option<bool> {
        Self::SAMPLES.contains(&text).then(|| text == "on")
    }

    fn spell(&self) -> String {
        Self::SAMPLES[usize::from(!self)].to_owned()
    }
}

/// A limit, or `max` for none.
impl Choice for Option<u32> {
    const SAMPLES: &[&str] = &["max"];

    fn parse(text: &str) -> Option<Option<u32>> {
        if text == "max" { Some(None) } else { text.parse().ok().map(Some) }
    }

    fn spell(&self) -> String {
        self.map_or_else(|| "max".to_owned(), |limit| limit.to_string())
    }
}

/// One way in which strategies differ.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Axis {
    /// The key in `key=value`.
    pub name: &'static str,
    /// The values worth sampling, the default first. An axis of numbers takes other numbers too.
    pub values: &'static [&'static str],
    /// What it decides.
    pub description: &'static str,
    /// The latest stage of input on which it has an effect.
    pub stage: Stage,
    /// The first pass that it has an effect on.
    pub pass: Pass,
}

/// Defines [`Strategy`] and its table of axes from one list.
macro_rules! axes {
    ($(#[doc = $doc:literal] $field:ident: $type:ty = $default:expr, $name:literal, $stage:ident, $pass:ident $(, $values:expr)?;)*) => {
        /// A value for every axis. It is written `key=value,..`, with defaults left out, or `default`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub struct Strategy { $(#[doc = $doc] pub $field: $type,)* }

        impl Default for Strategy {
            fn default() -> Strategy {
                Strategy { $($field: $default,)* }
            }
        }

        impl Strategy {
            /// Every axis.
            pub const AXES: &[Axis] = &[$(Axis {
                name: $name,
                values: [$($values.as_slice(),)? <$type>::SAMPLES][0],
                description: $doc.trim_ascii(),
                stage: Stage::$stage,
                pass: Pass::$pass,
            },)*];

            /// Sets the axis of this name.
            pub fn set(&mut self, axis: &str, value: &str) -> Result<(), ParseStrategyError> {
                let unknown_value = || ParseStrategyError::Value { axis: axis.to_owned(), value: value.to_owned() };
                match axis {
                    $($name => self.$field = Choice::parse(value).ok_or_else(unknown_value)?,)*
                    _ => return Err(ParseStrategyError::Axis(axis.to_owned())),
                }
                Ok(())
            }

            /// This strategy up to and including the pass `last`, and `later` for the axes that only later passes read.
            pub fn spliced(&self, last: Pass, later: &Strategy) -> Strategy {
                Strategy { $($field: if Pass::$pass <= last { self.$field } else { later.$field },)* }
            }

            /// The name and value of each axis that is not at its default.
            pub fn settings(&self) -> Vec<(&'static str, String)> {
                let mut settings = Vec::new();
                $(if self.$field != $default {
                    settings.push(($name, self.$field.spell()));
                })*
                settings
            }
        }
    };
}

const OFF_ON: [&str; 2] = ["off", "on"];

axes! {
    /// How a vector element is reached by a variable index.
    indexing: Indexing = Indexing::Hardware, "indexing", Generic, InstructionSelect;
    /// Whether constants, frame indexes and copies are folded into the instructions that use them.
    fold: bool = true, "fold", Selected, FoldOperands;
    /// The file for registers of an `av_*` class.
    either_file: VectorFile = VectorFile::Vgpr, "av-file", Selected, ChooseVectorFiles;
    /// Whether registers joined by copies are merged.
    coalesce: bool = true, "coalesce", Selected, Coalesce;
    /// The allocator for SGPRs.
    sgpr_allocator: Allocator = Allocator::Greedy, "sgpr-allocator", Selected, AllocateSgprs;
    /// The allocator for whole-wave registers, VGPRs and AGPRs.
    vgpr_allocator: Allocator = Allocator::Greedy, "vgpr-allocator", Selected, AllocateWholeWave;
    /// Where greedy may cut a live range.
    splitting: Splitting = Splitting::Region, "split", Selected, AllocateSgprs;
    /// Whether a constant is computed again rather than spilled.
    rematerialize: bool = true, "remat", Selected, AllocateSgprs;
    /// Whether spill slots that are never live together share their place.
    share_slots: bool = true, "share-slots", Selected, AllocateSgprs;
    /// How many SGPRs may be used, from s0 up.
    sgprs: Option<u32> = None, "sgprs", Allocated, AllocateSgprs, ["max", "36", "40", "48", "56", "72"];
    /// How many VGPRs may be used, from v0 up.
    vgprs: Option<u32> = None, "vgprs", Allocated, AllocateWholeWave, ["max", "16", "20", "28", "44", "64"];
    /// How many AGPRs may be used, from a0 up.
    agprs: Option<u32> = None, "agprs", Allocated, AllocateVectors, ["max", "16", "20", "40"];
    /// Where SGPRs are spilled to.
    sgpr_spill: SgprSpill = SgprSpill::Lanes, "sgpr-spill", Allocated, AllocateVectors;
    /// Where VGPRs and AGPRs are spilled to.
    vector_spill: VectorSpill = VectorSpill::Memory, "vector-spill", Allocated, LowerFrame;
    /// The instructions that reach scratch.
    scratch: Scratch = Scratch::Default, "scratch", Allocated, Normalize;
    /// What is tried first for a spill whose offset does not fit the instruction.
    far_offset: FarOffset = FarOffset::Sgpr, "far-offset", Allocated, LowerFrame;
    /// Whether frame lowering may use dead registers. Without them it takes the emergency paths.
    scavenge: bool = true, "scavenge", Allocated, LowerFrame;
    /// Whether every function keeps a frame pointer.
    frame_pointer: bool = false, "frame-pointer", Allocated, LowerFrame, OFF_ON;
    /// What is tried first for keeping the caller's frame and base pointers.
    pointer_save: PointerSave = PointerSave::Sgpr, "pointer-save", Allocated, LowerFrame;
    /// Whether every frame is realigned.
    realign: bool = false, "realign", Allocated, AllocateSgprs, OFF_ON;
    /// Whether the prologue and epilogue move in, around the blocks that need a frame.
    shrink_wrap: bool = false, "shrink-wrap", Allocated, LowerFrame, OFF_ON;
    /// How many bits of a branch offset may be used. Fewer bits make more branches long.
    branch_bits: Option<u32> = None, "branch-bits", Allocated, AllocateSgprs, ["max", "5", "7"];
    /// Whether callee-saved VGPRs are saved in blocks of up to 32, where the processor has the instructions.
    block_saves: bool = false, "block-saves", Allocated, LowerFrame, OFF_ON;
    /// Whether 16-bit values that cross blocks share VGPRs, two to each.
    pair_halves: bool = true, "pair-halves", Selected, Normalize;
    /// Whether greedy gives short ranges and reloads the registers in turn, so that they can overlap in time.
    rotate: bool = true, "rotate", Selected, AllocateSgprs;
    /// Whether instructions are reordered after allocation, to hide the latency of reloads and other results.
    schedule: bool = true, "schedule", Allocated, Schedule;
    /// Whether neighbouring parts of a vector tuple are spilled and reloaded together, where one instruction can do that.
    wide_spills: bool = true, "wide-spills", Selected, AllocateVectors;
    /// Whether a caller keeps values in the registers that its internal callee turns out not to use.
    interprocedural: bool = true, "ipra", Selected, AllocateSgprs;
    /// Whether two vector instructions are issued as one, where the processor can.
    dual_issue: bool = true, "dual-issue", Allocated, Schedule;
    /// Whether loads that follow each other are marked as a clause, where the processor has those.
    clauses: bool = true, "clauses", Allocated, InsertClauses;
}

/// Why a string does not name a strategy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseStrategyError {
    /// A setting has no `=`.
    #[error("`{0}` is not of the form axis=value")]
    Setting(String),
    /// No axis has this name.
    #[error("no strategy axis is called `{0}`; the axes are {axes}", axes = axis_names())]
    Axis(String),
    /// The axis has no such value.
    #[error("`{value}` is not a value of `{axis}`; try {}", sample_values(.axis))]
    Value {
        /// The axis.
        axis: String,
        /// The value.
        value: String,
    },
}

fn axis_names() -> String {
    Strategy::AXES.iter().map(|axis| axis.name).collect::<Vec<_>>().join(", ")
}

fn sample_values(name: &str) -> String {
    Strategy::AXES.iter().filter(|axis| axis.name == name).map(|axis| axis.values.join(", ")).collect()
}

impl FromStr for Strategy {
    type Err = ParseStrategyError;

    fn from_str(text: &str) -> Result<Strategy, ParseStrategyError> {
        let mut strategy = Strategy::default();
        for setting in text.split(',').map(str::trim).filter(|&setting| !["", "default"].contains(&setting)) {
            let (axis, value) = setting.split_once('=').ok_or_else(|| ParseStrategyError::Setting(setting.into()))?;
            strategy.set(axis, value)?;
        }
        Ok(strategy)
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let settings: Vec<_> = self.settings().iter().map(|(axis, value)| format!("{axis}={value}")).collect();
        if settings.is_empty() { f.write_str("default") } else { f.write_str(&settings.join(",")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sampled_value_prints_as_it_was_set_and_the_first_is_the_default() {
        for axis in Strategy::AXES {
            for (position, value) in axis.values.iter().enumerate() {
                let text = format!("{}={value}", axis.name);
                let expected = if position == 0 { "default" } else { &text };
                assert_eq!(text.parse::<Strategy>().unwrap().to_string(), expected);
            }
        }
    }

    #[test]
    fn errors_say_what_would_do() {
        let error = |text: &str| text.parse::<Strategy>().unwrap_err().to_string();
        assert_eq!(error("split=yes"), "`yes` is not a value of `split`; try region, block, off");
        assert_eq!(error("greedy"), "`greedy` is not of the form axis=value");
        assert!(error("splat=off").contains("the axes are indexing, fold"));
    }
}
