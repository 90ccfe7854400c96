//! Reduces LLVM IR: first by removing lines, many candidates to a run of llc, and then with llvm-reduce.

mod lines;
mod llvm_reduce;

use super::{Program, Reducer};
use crate::error::Result;
use crate::finding::Finding;
use crate::program::Source;
use lines::Lines;

pub(super) fn shrink(reducer: &Reducer, finding: Finding, source: &Source) -> Result<(Finding, Source)> {
    match reducer.search(Lines::new(source, &finding.function), &finding, u64::MAX)? {
        Some((lines, finding)) => llvm_reduce::shrink(reducer, finding, lines.source()),
        None => llvm_reduce::shrink(reducer, finding, source.clone()),
    }
}

/// A statement on one line, as LLVM indents it.
fn line_of(statement: &lanefuzz_ir::Statement) -> String {
    let is_label = statement.tokens()[0].kind == lanefuzz_ir::TokenKind::Label;
    format!("{}{}", if is_label { "" } else { "  " }, lanefuzz_ir::joined(statement.tokens()))
}
