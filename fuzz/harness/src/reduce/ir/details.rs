//! Edits that remove no instruction by themselves, and make a program easier to read.

use super::function::{Line, name_of_parameter, renamed};
use super::module::Module;
use super::types;
use crate::reduce::{Edit, chunks};
use lanefuzz_ir::{self as ir, Token};
use std::ops::Range;

/// Makes [`Module::tidy`] follow every edit from here on.
pub(super) fn tidying(_: &Module) -> Vec<Edit<Module>> {
    vec![Box::new(|module| (!std::mem::replace(&mut module.is_tidy, true)).then_some(()))]
}

/// A release that reads only typed pointers rejects this.
pub(super) fn opaque_pointers(_: &Module) -> Vec<Edit<Module>> {
    vec![Box::new(|module| module.rewrite(|text| Some(types::with_opaque_pointers(text))))]
}

pub(super) fn metadata_removal(_: &Module) -> Vec<Edit<Module>> {
    vec![Box::new(|module| module.rewrite(without_metadata))]
}

/// `None` is for what is only metadata. The module's flags stay, since they choose the version of the code object.
fn without_metadata(text: &str) -> Option<String> {
    let is_flag = text.starts_with("!llvm.module.flags")
        || text.starts_with('!') && text.contains("= !{i32 ") && text.contains("!\"");
    if is_flag {
        return Some(text.to_owned());
    } else if text.starts_with(['!', '#']) || text.starts_with("source_filename") || text.contains("@llvm.dbg.") {
        return None;
    }
    let tokens: Vec<Token> = ir::tokens(text).collect();
    let is_attachment = |pair: &[Token]| pair.iter().all(|token| token.text.starts_with('!'));
    let kept = tokens.windows(2).position(is_attachment).unwrap_or(tokens.len());
    Some(ir::joined(&tokens[..kept]).trim_end_matches(',').to_owned())
}

/// The attributes after the parameters of each function, by runs.
pub(super) fn attribute_removals(module: &Module) -> Vec<Edit<Module>> {
    fn attributes(tail: &str) -> Vec<String> {
        let tokens: Vec<Token> = ir::tokens(tail).collect();
        let is_joined = |one: &Token, next: &Token| one.span().end == next.offset || next.text.parse::<u32>().is_ok();
        tokens.chunk_by(is_joined).map(ir::joined).collect()
    }
    let removal = |dropped: Vec<String>| -> Edit<Module> {
        Box::new(move |module| {
            module.edit_functions(|function| {
                let [before, parameters, tail] = function.split_head();
                let mut kept = attributes(tail);
                let is_changed = kept.extract_if(.., |attribute| dropped.contains(attribute)).count() > 0;
                function.head = format!("{before}({parameters}) {}", kept.join(" ")).trim_end().into();
                is_changed
            })
        })
    };
    let mut all: Vec<String> =
        module.functions.iter().flat_map(|function| attributes(function.split_head()[2])).collect();
    all.sort();
    all.dedup();
    crate::reduce::parts(&all).map(removal).collect()
}

pub(super) fn parameter_removals(module: &Module) -> Vec<Edit<Module>> {
    let removal = |parameter: String| -> Edit<Module> {
        Box::new(move |module| {
            let (entry, name) = (module.free_entry()?, name_of_parameter(&parameter)?);
            let is_used = entry.lines().any(|line| line.uses.contains(&name));
            let mut parameters = entry.parameters();
            parameters.retain(|other| is_used || *other != parameter);
            entry.set_parameters(&parameters);
            Some(())
        })
    };
    module.clone().free_entry().map(|entry| entry.parameters()).into_iter().flatten().rev().map(removal).collect()
}

/// Halves, quarters and eighths of the registers that a piece of inline assembly destroys.
pub(super) fn clobber_removals(module: &Module) -> Vec<Edit<Module>> {
    const MOST: usize = 15;
    fn clobbers(text: &str) -> Vec<&str> {
        let constraints = ir::tokens(text).find(|token| token.text.starts_with("\"~{"));
        constraints.into_iter().flat_map(|token| token.text.trim_matches('"').split(',')).collect()
    }
    let removal = |line: &Line, run: Range<usize>| -> Edit<Module> {
        let (id, dropped): (_, Vec<String>) =
            (line.id, clobbers(&line.text)[run].iter().map(|&reg| reg.to_owned()).collect());
        Box::new(move |module| {
            let line =
                module.functions.iter_mut().flat_map(|function| function.lines_mut()).find(|line| line.id == id)?;
            let mut kept = clobbers(&line.text);
            kept.retain(|reg| !dropped.iter().any(|other| other == reg));
            let text =
                renamed(&line.text, |token| token.text.starts_with("\"~{").then(|| format!("\"{}\"", kept.join(","))));
            *line = Line::new(id, text);
            Some(())
        })
    };
    let lines = module.functions.iter().flat_map(|function| function.lines());
    lines
        .flat_map(|line| chunks(clobbers(&line.text).len()).take(MOST).skip(1).map(move |run| removal(line, run)))
        .collect()
}
