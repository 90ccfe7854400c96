//! Properties that hold of every instruction, and tests of the memories.

mod matrices;
mod memory;
mod properties;
mod quick_memory;
mod random;
