//! The state of one AMD GPU wave, and what each instruction does to it.
