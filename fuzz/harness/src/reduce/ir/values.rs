//! Edits that put something simpler in the place of a value. What only served that value then goes by itself.

use super::ZERO;
use super::function::{Function, Line};
use super::module::Module;
use super::types;
use crate::reduce::{Edit, large_parts, parts};
use lanefuzz_ir as ir;
use rustc_hash::{FxHashMap, FxHashSet};

/// A function gets no more parameters than this. With many, some would go on the stack and change its frame.
const MOST_PARAMETERS: usize = 12;

fn ids_where(module: &Module, test: impl Fn(&Line) -> bool) -> Vec<usize> {
    let blocks = module.functions.iter().flat_map(|function| &function.blocks);
    let lines = blocks.filter_map(|block| block.lines.split_last()).flat_map(|(_, lines)| lines);
    lines.filter(|line| test(line)).map(|line| line.id).collect()
}

pub(super) fn zero_of(ty: Option<&str>) -> &'static str {
    match ty {
        Some("i1") => "false",
        Some(ty) if ty.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok()) => "0",
        _ => ZERO,
    }
}

/// Removes these lines, and lets their users read zero.
fn removal(ids: Vec<usize>) -> Edit<Module> {
    let ids: FxHashSet<usize> = ids.into_iter().collect();
    Box::new(move |module| {
        module.edit_functions(|function| {
            function.replace(|line| ids.contains(&line.id).then(|| zero_of(line.ty.as_deref()).to_owned()))
        })
    })
}

impl Function {
    /// The type of each value, where that is known.
    pub(super) fn types(&self) -> FxHashMap<String, String> {
        let of_parameter = |parameter: String| {
            let tokens: Vec<ir::Token> = ir::tokens(&parameter).collect();
            Some((tokens.last()?.text.to_owned(), ir::joined(&tokens[..types::length(&tokens)?])))
        };
        let of_lines = self.lines().filter_map(|line| line.result.clone().zip(line.ty.clone()));
        self.parameters().into_iter().filter_map(of_parameter).chain(of_lines).collect()
    }
}

/// The operands that could stand for the line's result. Those of a phi do not dominate its users.
fn stand_ins<'a>(line: &'a Line, types: &FxHashMap<String, String>) -> Vec<&'a String> {
    let fits = |name: &&String| !line.is_phi() && line.ty.is_some() && types.get(*name) == line.ty.as_ref();
    line.uses.iter().filter(fits).collect()
}

/// Lets the users of each of these lines read one of its operands instead: the one at `position` among those that could.
fn shortcut(ids: Vec<usize>, position: usize) -> Edit<Module> {
    let ids: FxHashSet<usize> = ids.into_iter().collect();
    Box::new(move |module| {
        module.edit_functions(|function| {
            if !function.lines().any(|line| ids.contains(&line.id)) {
                return false;
            }
            let types = function.types();
            function.replace(|line| {
                ids.contains(&line.id).then(|| stand_ins(line, &types).get(position).copied().cloned())?
            })
        })
    })
}

fn with_stand_in(module: &Module, position: usize) -> Vec<usize> {
    let of_function = |function: &Function| {
        let types = function.types();
        Vec::from_iter(function.lines().filter(|line| stand_ins(line, &types).len() > position).map(|line| line.id))
    };
    module.functions.iter().flat_map(of_function).collect()
}

/// Makes the line's result a parameter of the function under test, which keeps it unknown to the compiler.
fn parameter(id: usize, attribute: &'static str) -> Edit<Module> {
    Box::new(move |module| {
        let entry = module.free_entry()?;
        let line = entry.lines().find(|line| line.id == id)?.clone();
        // A pointer argument would point at something else.
        let ty = line.ty.as_ref().filter(|ty| !has_pointer(ty) && !ty.contains('{'))?;
        let was_unfair = entry.asks_for_divergent_sgpr();
        let mut parameters = entry.parameters();
        let is_kernel = entry.head.contains("amdgpu_kernel");
        if parameters.len() >= MOST_PARAMETERS || is_kernel && !attribute.is_empty() {
            return None;
        }
        parameters.push(format!("{ty} {attribute}{}", line.result.as_ref()?));
        entry.set_parameters(&parameters);
        entry.blocks.iter_mut().for_each(|block| block.lines.retain(|line| line.id != id));
        (was_unfair || !entry.asks_for_divergent_sgpr()).then_some(())
    })
}

/// Stores, calls and the like are what keeps all the rest alive.
pub(super) fn effect_removals(module: &Module) -> Vec<Edit<Module>> {
    parts(&ids_where(module, Line::has_effect)).map(removal).collect()
}

pub(super) fn large_effect_removals(module: &Module) -> Vec<Edit<Module>> {
    large_parts(&ids_where(module, Line::has_effect)).map(removal).collect()
}

/// A checksum is a chain of first operands, so these drop a run of its terms.
pub(super) fn shortcuts(module: &Module) -> Vec<Edit<Module>> {
    let mut ids = with_stand_in(module, 0);
    // An address that loses its offset is seldom still right, and would spoil every run that it is in.
    let addresses: FxHashSet<usize> = ids_where(module, is_address).into_iter().collect();
    ids.retain(|id| !addresses.contains(id));
    parts(&ids).map(|ids| shortcut(ids, 0)).collect()
}

pub(super) fn large_shortcuts(module: &Module) -> Vec<Edit<Module>> {
    let mut edits = shortcuts(module);
    edits.truncate(large_parts(&with_stand_in(module, 0)).count());
    edits
}

pub(super) fn is_address(line: &Line) -> bool {
    ["getelementptr", "alloca"].contains(&line.opcode.as_str()) || line.ty.as_deref().is_some_and(has_pointer)
}

pub(super) fn has_pointer(ty: &str) -> bool {
    ty.contains("ptr") || ty.contains('*')
}

pub(super) fn large_value_removals(module: &Module) -> Vec<Edit<Module>> {
    large_parts(&ids_where(module, |line| !is_address(line))).map(removal).collect()
}

/// Each line by itself, from the last, since a late one takes the most with it.
pub(super) fn simplifications(module: &Module) -> Vec<Edit<Module>> {
    let addresses: FxHashSet<usize> = ids_where(module, is_address).into_iter().collect();
    let of_line = |id: usize| {
        let zero = (!addresses.contains(&id)).then(|| removal(vec![id]));
        zero.into_iter().chain((0..3).map(move |position| shortcut(vec![id], position)))
    };
    ids_where(module, |line| line.result.is_some()).into_iter().rev().flat_map(of_line).collect()
}

pub(super) fn new_parameters(module: &Module) -> Vec<Edit<Module>> {
    let ids = ids_where(module, |line| line.result.is_some());
    ids.into_iter().rev().flat_map(|id| [parameter(id, ""), parameter(id, "inreg ")]).collect()
}
