//! Which functions of a module one function may call.

use lanefuzz_mir::{Function, Module, Operand};
use rustc_hash::{FxHashMap, FxHashSet};

/// The names of these functions, of all that they may call, and of the globals that they use.
pub(crate) fn reachable<'a>(module: &'a Module, names: &[&'a str]) -> FxHashSet<&'a str> {
    closure(module, names.iter().copied().chain(pointed_to(module)).collect())
}

/// The same for one function, without what it could only reach through a variable.
pub(crate) fn called<'a>(module: &'a Module, name: &'a str) -> FxHashSet<&'a str> {
    closure(module, vec![name])
}

/// Whether a function may call itself, at once or through others.
pub(crate) fn is_recursive(module: &Module, function: &Function) -> bool {
    closure(module, symbols(function).collect()).contains(function.name.as_str())
}

fn closure<'a>(module: &'a Module, mut pending: Vec<&'a str>) -> FxHashSet<&'a str> {
    let functions: FxHashMap<&str, &Function> =
        module.functions.iter().map(|function| (function.name.as_str(), function)).collect();
    let mut reached = FxHashSet::default();
    while let Some(name) = pending.pop() {
        let name = module.resolved(name);
        if reached.insert(name) {
            pending.extend(functions.get(name).into_iter().flat_map(|function| symbols(function)));
        }
    }
    reached
}

/// The module with only these functions and all that they may call.
pub(crate) fn only(module: &Module, names: &[&str]) -> Module {
    let reached = reachable(module, names);
    let functions = module.functions.iter().filter(|function| reached.contains(function.name.as_str()));
    let mut kept = Module::new(functions.cloned().collect());
    kept.declarations = module.declarations.clone();
    kept.globals = module.globals.clone();
    kept.aliases = module.aliases.clone();
    // llc expects MIR for all that the IR section defines.
    if kept.functions.len() == module.functions.len() {
        kept.ir = module.ir.clone();
    }
    kept
}

/// What a variable, or a function other than itself, names.
pub(super) fn used(module: &Module) -> impl Iterator<Item = &str> {
    let named = module.functions.iter().flat_map(|function| symbols(function).filter(|name| *name != function.name));
    named.chain(pointed_to(module))
}

/// What the contents of variables point to.
fn pointed_to(module: &Module) -> impl Iterator<Item = &str> {
    let initializers = module.globals.iter().flat_map(|global| &global.initializer);
    initializers.flat_map(|contents| &contents.pointers).map(|(_, name)| name.as_str())
}

/// The globals and functions that `function` names.
fn symbols(function: &Function) -> impl Iterator<Item = &str> {
    let operands = function.instrs().flat_map(|instr| &instr.operands);
    operands
        .filter_map(|operand| if let Operand::Global { name, .. } = *operand { Some(&function[name]) } else { None })
}
