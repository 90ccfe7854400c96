//! Stack objects.

use crate::Properties;
use std::ops::{Index, IndexMut};

/// A stack object of a function, fixed or not: its position in [`Frame::objects`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FrameIndex(pub u32);

/// What a stack object is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    /// An alloca or an argument.
    Default,
    /// A slot for vector registers.
    SpillSlot,
    /// A slot for SGPRs, which may end up in VGPR lanes (`stack-id: sgpr-spill`).
    SgprSpillSlot,
    /// Stands for a dynamic alloca.
    VariableSized,
}

/// An entry of `stack:` or `fixedStack:`. Sizes and offsets count the bytes of one lane.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StackObject {
    /// The number in `%stack.N` or `%fixed-stack.N`. [`Frame::add`] assigns it.
    pub id: u32,
    /// Whether the object is an incoming argument, at a fixed `offset` from the incoming stack pointer.
    pub fixed: bool,
    /// What it is for.
    pub kind: ObjectKind,
    /// The size in bytes.
    pub size: u32,
    /// The alignment in bytes.
    pub align: u32,
    /// The offset in the frame. For an object that is not fixed, frame lowering sets it.
    pub offset: i32,
    /// The name of its IR alloca.
    pub name: Option<String>,
    /// The remaining YAML keys.
    pub properties: Properties,
}

impl StackObject {
    /// An object that frame lowering will place.
    pub fn new(kind: ObjectKind, size: u32, align: u32) -> StackObject {
        StackObject { id: 0, fixed: false, kind, size, align, offset: 0, name: None, properties: Properties::default() }
    }

    /// An incoming argument.
    pub fn fixed(offset: i32, size: u32, align: u32) -> StackObject {
        StackObject { fixed: true, offset, ..StackObject::new(ObjectKind::Default, size, align) }
    }
}

/// A function's stack objects, and its `frameInfo`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// All objects, fixed ones included.
    pub objects: Vec<StackObject>,
    /// `stackSize`: the bytes of one lane, once the frame is lowered.
    pub size: u32,
    /// The remaining keys of `frameInfo`.
    pub properties: Properties,
    pub(crate) next_id: u32,
}

impl Frame {
    /// Adds an object under a new id.
    pub fn add(&mut self, object: StackObject) -> FrameIndex {
        self.objects.push(StackObject { id: self.next_id, ..object });
        self.next_id += 1;
        FrameIndex(self.objects.len() as u32 - 1)
    }

    /// Whether frame lowering has run. llc settles the callee-saved SGPRs earlier, but not the size of call frames.
    pub(crate) fn is_laid_out(&self) -> bool {
        self.properties.is_true("isCalleeSavedInfoValid")
            && self.properties.scalar("maxCallFrameSize") != Some("4294967295")
    }

    /// Every object with its index.
    pub fn iter(&self) -> impl Iterator<Item = (FrameIndex, &StackObject)> {
        (0..).map(FrameIndex).zip(&self.objects)
    }
}

impl Index<FrameIndex> for Frame {
    type Output = StackObject;

    fn index(&self, index: FrameIndex) -> &StackObject {
        &self.objects[index.0 as usize]
    }
}

impl IndexMut<FrameIndex> for Frame {
    fn index_mut(&mut self, index: FrameIndex) -> &mut StackObject {
        &mut self.objects[index.0 as usize]
    }
}
