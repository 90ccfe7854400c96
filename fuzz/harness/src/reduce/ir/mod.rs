//! Reduces LLVM IR: first by edits of our own, many candidates to a run of llc, and then with llvm-reduce.

mod blocks;
mod details;
mod function;
mod llvm_reduce;
mod module;
mod operands;
mod types;
mod values;

use super::{Program, Reducer};
use crate::error::Result;
use crate::finding::Finding;
use crate::program::Source;
use module::Module;

/// A constant of every type.
const ZERO: &str = "zeroinitializer";

pub(super) fn shrink(reducer: &Reducer, finding: Finding, source: &Source) -> Result<(Finding, Source)> {
    match reducer.search(Module::new(source, &finding), &finding, u64::MAX)? {
        Some((module, finding)) => llvm_reduce::shrink(reducer, finding, module.source()),
        None => llvm_reduce::shrink(reducer, finding, source.clone()),
    }
}

/// A statement on one line, as LLVM indents it.
fn line_of(statement: &lanefuzz_ir::Statement) -> String {
    let is_label = statement.tokens()[0].kind == lanefuzz_ir::TokenKind::Label;
    format!("{}{}", if is_label { "" } else { "  " }, lanefuzz_ir::joined(statement.tokens()))
}
