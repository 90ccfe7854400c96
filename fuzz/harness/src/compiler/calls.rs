//! Which functions of a module one function may call.

use lanefuzz_mir::{Function, Module, Operand};

/// The names of the function, of all that it may call, and of the globals that they use.
pub(crate) fn reachable<'a>(module: &'a Module, name: &'a str) -> Vec<&'a str> {
    let initializers = module.globals.iter().flat_map(|global| &global.initializer);
    let pointed_to = initializers.flat_map(|contents| &contents.pointers).map(|(_, name)| name.as_str());
    let (mut names, mut next): (Vec<&str>, _) = ([name].into_iter().chain(pointed_to).collect(), 0);
    while let Some(&name) = names.get(next) {
        for callee in module.function(name).into_iter().flat_map(symbols) {
            names.extend((!names.contains(&callee)).then_some(callee));
        }
        next += 1;
    }
    names
}

/// The module with only the function and all that it may call.
pub(crate) fn only(mut module: Module, name: &str) -> Module {
    let kept: Vec<String> = reachable(&module, name).into_iter().map(str::to_owned).collect();
    let count = module.functions.len();
    module.functions.retain(|function| kept.contains(&function.name));
    module.ir.take_if(|_| module.functions.len() < count);
    module
}

/// The globals and functions that `function` names.
fn symbols(function: &Function) -> impl Iterator<Item = &str> {
    let operands = function.instrs().flat_map(|instr| &instr.operands);
    operands
        .filter_map(|operand| if let Operand::Global { name, .. } = *operand { Some(&function[name]) } else { None })
}
