//! Runs small programs in assembly, which needs llvm-mc.

mod calls;
mod checks;
mod fixture;
mod hazards;
mod instructions;
mod loader;
mod parallel;
mod processors;
mod timing;
mod transfers;
mod twins;
mod waits;
