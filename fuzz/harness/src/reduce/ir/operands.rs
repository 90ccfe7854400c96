//! Edits for a program from which no line will go by itself: they rewire it, so that values lose their last users.

use super::function::{Function, Line, name_of_parameter, renamed};
use super::module::Module;
use super::values::{has_pointer, is_address, zero_of};
use crate::reduce::Edit;
use lanefuzz_ir as ir;
use rustc_hash::FxHashMap;

/// How many other values are tried in the place of one. The nearest are the likeliest to keep its live range.
const MOST_STAND_INS: usize = 3;

impl Function {
    /// The values that are there wherever line `id` is, the nearest first: those before it in its block, those of the entry
    /// block, and the parameters.
    fn values_before(&self, id: usize) -> Vec<String> {
        let Some(own) = self.blocks.iter().position(|block| block.lines.iter().any(|line| line.id == id)) else {
            return Vec::new();
        };
        let entry = if own == 0 { &[][..] } else { &self.blocks[0].lines };
        let lines = entry.iter().chain(self.blocks[own].lines.iter().take_while(|line| line.id != id));
        let mut values = Vec::from_iter(self.parameters().iter().filter_map(|parameter| name_of_parameter(parameter)));
        values.extend(lines.filter_map(|line| line.result.clone()));
        values.reverse();
        values
    }
}

/// Lets the users of line `id` read `value`, if that is still there.
fn substitution(id: usize, value: String) -> Edit<Module> {
    Box::new(move |module| {
        module.edit_functions(|function| {
            function.values_before(id).contains(&value)
                && function.replace(|line| (line.id == id).then(|| value.clone()))
        })
    })
}

/// Each value gives way to an earlier one of its type, which it need not be computed from.
pub(super) fn substitutions(module: &Module) -> Vec<Edit<Module>> {
    let mut edits = Vec::new();
    for function in &module.functions {
        let types = function.types();
        // Another value may be divergent where this one is not.
        let must_be_uniform = |line: &Line| function.asks_for_sgpr_from(line.result.iter().cloned().collect());
        for line in
            function.lines().rev().filter(|line| line.ty.is_some() && !is_address(line) && !must_be_uniform(line))
        {
            let fitting =
                function.values_before(line.id).into_iter().filter(|name| types.get(name) == line.ty.as_ref());
            edits.extend(fitting.take(MOST_STAND_INS).map(|value| substitution(line.id, value)));
        }
    }
    edits
}

/// Lets line `id` alone read `zero` for `value`.
fn zeroing(id: usize, value: String, zero: &'static str) -> Edit<Module> {
    Box::new(move |module| {
        let line = module.functions.iter_mut().flat_map(Function::lines_mut).find(|line| line.id == id)?;
        let operands = ir::joined(&line.operands());
        *line = line.with_operands(&renamed(&operands, |token| (token.text == value).then(|| zero.to_owned())));
        Some(())
    })
}

/// Each use of a value gives way to zero, where the value's other users may need it.
pub(super) fn zeroings(module: &Module) -> Vec<Edit<Module>> {
    let of_line = |line: &Line, types: &FxHashMap<String, String>| {
        let numbers = line.uses.iter().filter_map(|name| Some((name, types.get(name)?)));
        let numbers = numbers.filter(|(_, ty)| !has_pointer(ty));
        Vec::from_iter(numbers.map(|(name, ty)| zeroing(line.id, name.clone(), zero_of(Some(ty)))))
    };
    let mut edits = Vec::new();
    for function in &module.functions {
        let types = function.types();
        edits.extend(function.lines().rev().flat_map(|line| of_line(line, &types)));
    }
    edits
}
