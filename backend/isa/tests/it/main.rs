//! Tests of the table, the machine code and the code objects, most of them against LLVM 22's tools.

mod code;
mod llvm;
mod manual;
mod names;
mod objects;
mod random;
mod round_trip;
