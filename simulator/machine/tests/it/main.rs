//! Runs small programs in assembly, which needs llvm-mc.

mod calls;
mod checks;
mod fixture;
mod instructions;
mod loader;
mod timing;
