//! A module of LLVM IR in a form that can be edited. Should an edit make no sense, llc rejects the result.

use super::function::{Function, Line, renamed};
use super::{blocks, details, operands, types, values};
use crate::finding::Finding;
use crate::program::{Language, Source, Unit};
use crate::reduce::test::prefix;
use crate::reduce::{Edit, Kind, Program};
use lanefuzz_ir::{self as ir, ItemKind, Token, TokenKind};
use rustc_hash::FxHashSet;
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct Module {
    /// Every item but the definitions of functions, each on one line.
    others: Vec<Arc<str>>,
    pub(super) functions: Vec<Function>,
    /// Whether every edit is followed by [`Module::tidy`]. At `-O0` a fault may need dead code.
    pub(super) is_tidy: bool,
    setting: Arc<Setting>,
}

struct Setting {
    file: String,
    /// The function under test.
    entry: String,
    /// Whether its arguments are the user's, so that its parameters must stay.
    has_launch: bool,
}

impl Module {
    pub(super) fn new(source: &Source, finding: &Finding) -> Module {
        let text = ir::Module::read(&source.text);
        let ids = &mut (0..);
        let others = text.items().iter().filter(|item| item.kind() != ItemKind::Definition);
        let setting = Setting {
            file: source.name.clone(),
            entry: finding.function.clone(),
            has_launch: finding.inputs.launch.is_some(),
        };
        let mut module = Module {
            others: others.map(|item| ir::joined(item.head()).into()).collect(),
            functions: text.definitions().map(|item| Function::new(item, ids)).collect(),
            is_tidy: false,
            setting: Arc::new(setting),
        };
        module.is_tidy = module.size() == module.clone().tidy().size();
        module
    }

    /// `edit` says whether it changed the function. This gives `None` if it changed none.
    pub(super) fn edit_functions(&mut self, mut edit: impl FnMut(&mut Function) -> bool) -> Option<()> {
        self.functions.iter_mut().fold(false, |any, function| edit(function) | any).then_some(())
    }

    /// Changes the text of every line, head and other item. One for which there is none goes.
    pub(super) fn rewrite(&mut self, new_text: impl Fn(&str) -> Option<String>) -> Option<()> {
        self.others = self.others.iter().filter_map(|item| new_text(item)).map(Arc::from).collect();
        for function in &mut self.functions {
            function.head = new_text(&function.head)?.into();
            for block in &mut function.blocks {
                block.lines =
                    block.lines.iter().filter_map(|line| Some(Line::new(line.id, new_text(&line.text)?))).collect();
            }
        }
        Some(())
    }

    /// The function under test, if nothing fixes its parameters.
    pub(super) fn free_entry(&mut self) -> Option<&mut Function> {
        let lines = self.functions.iter().flat_map(Function::lines).map(|line| line.text.as_str());
        let mut names = lines.chain(self.others.iter().map(Arc::as_ref)).flat_map(globals_in);
        let is_fixed = self.setting.has_launch || names.any(|name| name == self.setting.entry);
        drop(names);
        self.functions.iter_mut().find(|function| !is_fixed && *function.name == self.setting.entry)
    }

    /// Removes dead code, casts and phis that change nothing, and jumps that lead nowhere else.
    fn tidy(mut self) -> Module {
        let idle_value = |line: &Line| match line.opcode.as_str() {
            "bitcast" => types::of_idle_cast(&line.operands()),
            _ => line.only_value(),
        };
        for function in &mut self.functions {
            while function.replace(idle_value) | function.remove_dead() | function.join_blocks() {}
        }
        self
    }

    /// Removes the functions and variables that the function under test does not reach.
    fn remove_unreached(&mut self) {
        let mut reached = FxHashSet::from_iter([self.setting.entry.clone()]);
        let own_name = |item: &str| {
            ["@", "declare"].iter().any(|start| item.starts_with(start)).then(|| globals_in(item).next())?
        };
        let mut count = 0;
        while count < reached.len() {
            count = reached.len();
            let functions = self.functions.iter().filter(|function| reached.contains(&*function.name));
            let lines = functions.flat_map(Function::lines).map(|line| line.text.as_str());
            let others = self.others.iter().filter(|item| own_name(item).is_none_or(|name| reached.contains(&name)));
            let named: Vec<String> = lines.chain(others.map(Arc::as_ref)).flat_map(globals_in).collect();
            reached.extend(named);
        }
        self.functions.retain(|function| reached.contains(&*function.name));
        self.others.retain(|item| own_name(item).is_none_or(|name| reached.contains(&name)));
    }

    fn print_functions(&self) -> String {
        let mut text = String::new();
        self.functions.iter().for_each(|function| function.print(&mut text));
        text
    }
}

fn globals_in(text: &str) -> impl Iterator<Item = String> {
    let tokens = text.contains('@').then(|| ir::tokens(text)).into_iter().flatten();
    tokens.filter(|token| token.kind == TokenKind::Global).map(|token| token.value().into_owned())
}

impl Program for Module {
    const THINNING: &'static [&'static [Kind<Module>]] = &[
        &[details::tidying],
        &[details::opaque_pointers],
        &[details::metadata_removal],
        &[values::large_effect_removals],
        &[values::large_shortcuts],
        &[blocks::large_straightenings],
        &[values::large_value_removals],
    ];
    const CUTTING: &'static [&'static [Kind<Module>]] = &[
        &[details::tidying],
        &[details::opaque_pointers],
        &[values::shortcuts],
        &[values::effect_removals],
        &[blocks::straightenings],
        &[values::simplifications],
    ];
    const LOOSENING: &'static [&'static [Kind<Module>]] =
        &[&[blocks::bypasses], &[values::new_parameters], &[operands::substitutions], &[operands::zeroings]];
    const POLISHING: &'static [&'static [Kind<Module>]] = &[
        &[details::metadata_removal],
        &[details::attribute_removals, details::parameter_removals, details::clobber_removals],
    ];

    fn size(&self) -> Vec<u64> {
        let lines = || self.functions.iter().flat_map(Function::lines);
        let instructions = lines().filter(|line| !line.text.starts_with('#')).count();
        let ways =
            lines().filter(|line| ["br", "switch"].contains(&line.opcode.as_str())).map(|line| line.uses.len()).sum();
        let uses = lines().map(|line| line.uses.len()).sum();
        let heads = self.functions.iter().map(|function| &function.head).chain(&self.others);
        let bytes = heads.map(|head| head.len()).chain(lines().map(|line| line.text.len())).sum();
        [instructions, ways, uses, bytes].map(|count| count as u64).into()
    }

    fn edited(&self, edit: &Edit<Module>) -> Option<Module> {
        let mut module = self.clone();
        edit(&mut module)?;
        if module.is_tidy {
            module = module.tidy();
        }
        module.remove_unreached();
        Some(module)
    }

    fn source(&self) -> Source {
        // The target and the types must come before their first use.
        let (before, after): (Vec<&str>, Vec<&str>) =
            self.others.iter().map(Arc::as_ref).partition(|item| !item.starts_with(['d', 'a', '!']));
        let text = [lines_of(&before), self.print_functions(), lines_of(&after)].concat();
        Source::new(&self.setting.file, Language::Ir, &text)
    }

    fn unit(&self) -> Option<Unit> {
        Unit::parse(&self.source()).ok()
    }

    fn link(modules: &[&Module]) -> Option<Unit> {
        let (mut shared, mut own, mut seen) = (String::new(), String::new(), FxHashSet::default());
        for (position, module) in modules.iter().enumerate() {
            // A variable in global memory has an address that depends on the rest of the module. Those in LDS are laid out
            // for each kernel, and those that are only declared are all at one place.
            let (variables, others): (Vec<&str>, Vec<&str>) = module
                .others
                .iter()
                .map(Arc::as_ref)
                .partition(|item| item.starts_with('@') && !item.contains("external"));
            if variables.iter().any(|variable| !variable.contains("addrspace(3)")) {
                return None;
            }
            shared.extend(others.into_iter().filter(|item| seen.insert(*item)).flat_map(|item| [item, "\n"]));

            let mut defined: Vec<String> =
                variables.iter().filter_map(|variable| globals_in(variable).next()).collect();
            defined.extend(module.functions.iter().map(|function| function.name.to_string()));
            own += &renamed(&(lines_of(&variables) + &module.print_functions()), |token| {
                prefixed(token, &defined, position)
            });
        }
        Unit::parse(&Source::new(&modules.first()?.setting.file, Language::Ir, &(shared + &own))).ok()
    }
}

fn lines_of(items: &[&str]) -> String {
    items.iter().flat_map(|item| [item, "\n"]).collect()
}

/// The name of the candidate at `position` for what it defines.
fn prefixed(token: &Token, defined: &[String], position: usize) -> Option<String> {
    if token.kind != TokenKind::Global || !defined.iter().any(|name| *name == token.value()) {
        return None;
    }
    let (sign, name) = token.text.split_at(if token.text.starts_with("@\"") { 2 } else { 1 });
    Some(format!("{sign}{}{name}", prefix(position)))
}
