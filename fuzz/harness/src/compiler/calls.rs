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

/// The module with only these functions and all that they may call.
pub(crate) fn only(module: &Module, names: &[impl AsRef<str>]) -> Module {
    let names: Vec<&str> = names.iter().flat_map(|name| reachable(module, name.as_ref())).collect();
    let mut kept =
        Module::new(module.functions.iter().filter(|function| names.contains(&&*function.name)).cloned().collect());
    kept.ir = module.ir.clone().filter(|_| kept.functions.len() == module.functions.len());
    (kept.declarations, kept.globals) = (module.declarations.clone(), module.globals.clone());
    kept
}

/// The globals and functions that `function` names.
fn symbols(function: &Function) -> impl Iterator<Item = &str> {
    let operands = function.instrs().flat_map(|instr| &instr.operands);
    operands
        .filter_map(|operand| if let Operand::Global { name, .. } = *operand { Some(&function[name]) } else { None })
}
