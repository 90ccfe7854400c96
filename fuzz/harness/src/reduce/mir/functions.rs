//! Edits of whole functions, and of their names.

use super::{Mir, instrs_mut};
use crate::reduce::Edit;
use lanefuzz_mir::ir::Linkage;
use lanefuzz_mir::{Function, Module, Operand};
use std::sync::Arc;

/// Drops the IR section in favour of one that is derived, lets a callee take the entry's place, or leaves only a
/// declaration of it.
pub(super) fn edits(program: &Mir) -> Vec<Edit<Mir>> {
    let names = program.module.functions.iter().map(|function| function.name.clone());
    let callees: Vec<String> = names.filter(|name| *name != program.fixed.entry).collect();
    let mut edits: Vec<Edit<Mir>> = vec![Box::new(|program| program.module.ir.take().map(drop))];
    for edit in [promote, declare] {
        edits
            .extend(callees.iter().cloned().map(|name| -> Edit<Mir> { Box::new(move |program| edit(program, &name)) }));
    }
    edits
}

fn take(module: &mut Module, name: &str) -> Option<Function> {
    module.ir = None;
    let position = module.functions.iter().position(|function| function.name == name)?;
    let mut function = module.functions.remove(position);
    if function.signature.linkage == Linkage::Internal {
        Arc::make_mut(&mut function.signature).linkage = Linkage::External;
    }
    Some(function)
}

fn declare(program: &mut Mir, name: &str) -> Option<()> {
    let function = take(&mut program.module, name)?;
    program.module.declarations.push((function.name, Arc::unwrap_or_clone(function.signature)));
    Some(())
}

fn promote(program: &mut Mir, name: &str) -> Option<()> {
    let (module, entry) = (&mut program.module, &program.fixed.entry);
    let callee = take(module, name)?;
    take(module, entry)?;
    module.functions.push(callee);
    rename(module, |other| (other == name).then(|| entry.clone()));
    Some(())
}

fn rename(module: &mut Module, new_name: impl Fn(&str) -> Option<String>) {
    for function in &mut module.functions {
        function.name = new_name(&function.name).unwrap_or_else(|| function.name.clone());
        let named = function.instrs().flat_map(|instr| &instr.operands).filter_map(|operand| match *operand {
            Operand::Global { name, .. } => Some((name, new_name(&function[name])?)),
            _ => None,
        });
        for (old, new) in named.collect::<Vec<_>>() {
            let new = function.intern(&new);
            for operand in instrs_mut(function).flat_map(|instr| &mut instr.operands) {
                match operand {
                    Operand::Global { name, .. } if *name == old => *name = new,
                    _ => {}
                }
            }
        }
    }
}

/// Adds `module` to `linked`, with `prefix` before the name of each function that it defines.
pub(super) fn append(linked: &mut Module, module: &Module, prefix: &str) -> Option<()> {
    // The addresses of variables, which a program may observe, depend on what else is in the module.
    if module.ir.is_some() || !module.globals.is_empty() {
        return None;
    }
    let mut renamed = module.clone();
    rename(&mut renamed, |name| module.function(name).map(|_| format!("{prefix}{name}")));
    linked.functions.extend(renamed.functions);
    renamed.declarations.retain(|(name, _)| linked.declarations.iter().all(|(known, _)| known != name));
    linked.declarations.extend(renamed.declarations);
    Some(())
}
