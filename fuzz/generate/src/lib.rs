//! Random MIR programs that stress spilling and stack frames.
