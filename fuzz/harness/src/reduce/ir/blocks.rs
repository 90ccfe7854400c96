//! Edits of control flow, and what must be mended after them.

use super::function::{Block, Function, Line, renamed};
use super::module::Module;
use super::types;
use crate::reduce::{Edit, large_parts, parts};
use lanefuzz_ir as ir;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

impl Line {
    /// The blocks that a terminator goes to.
    fn targets(&self) -> Vec<String> {
        let operands = self.operands();
        operands.windows(2).filter(|pair| pair[0].text == "label").map(|pair| pair[1].text.to_owned()).collect()
    }

    /// The type of a phi, and each value with the block that it comes from.
    fn incoming(&self) -> Option<(String, Vec<(String, String)>)> {
        let operands = self.operands();
        let mut parts = types::listed(&operands);
        parts.retain(|part| part.last().is_some_and(|last| last.text == "]"));
        let first = parts.first_mut()?;
        let start = (0..first.len()).find(|&start| start + types::bracketed(&first[start..]) == first.len())?;
        let ty;
        (ty, *first) = first.split_at(start);
        let pair = |part: &&[ir::Token]| match part {
            [_, value @ .., _, block, _] => Some((ir::joined(value), block.text.to_owned())),
            _ => None,
        };
        Some((ir::joined(ty), parts.iter().map(pair).collect::<Option<_>>()?))
    }

    /// The one value that a phi can have.
    pub(super) fn only_value(&self) -> Option<String> {
        let (_, incoming) = self.is_phi().then(|| self.incoming())??;
        let mut values =
            incoming.into_iter().map(|(value, _)| value).filter(|value| Some(value) != self.result.as_ref());
        let first = values.next()?;
        values.all(|value| value == first).then_some(first)
    }
}

impl Block {
    fn targets(&self) -> Vec<String> {
        self.lines.last().map(|last| last.targets()).unwrap_or_default()
    }
}

impl Function {
    /// The sources of the edges into each block that can be reached.
    fn predecessors(&self) -> FxHashMap<String, Vec<String>> {
        let by_name: FxHashMap<&str, &Block> = self.blocks.iter().map(|block| (&*block.name, block)).collect();
        let mut predecessors: FxHashMap<String, Vec<String>> = FxHashMap::default();
        let mut pending = Vec::from_iter(self.blocks.first());
        predecessors.extend(pending.iter().map(|entry| (entry.name.to_string(), Vec::new())));
        while let Some(block) = pending.pop() {
            for target in block.targets() {
                if !predecessors.contains_key(&target) {
                    pending.extend(by_name.get(target.as_str()));
                }
                predecessors.entry(target).or_default().push(block.name.to_string());
            }
        }
        predecessors
    }

    /// Removes the blocks that cannot be reached, and gives each phi one value for each edge that is left.
    fn mend_edges(&mut self) {
        let predecessors = self.predecessors();
        self.blocks.retain(|block| predecessors.contains_key(&*block.name));
        for block in &mut self.blocks {
            for phi in block.lines.iter_mut().filter(|line| line.is_phi()) {
                let Some((ty, incoming)) = phi.incoming() else { continue };
                let value_from = |source: &String| incoming.iter().find(|(_, block)| block == source);
                let kept: Vec<_> = predecessors[&*block.name].iter().filter_map(value_from).collect();
                if kept.len() != incoming.len() {
                    let kept: Vec<String> = kept.iter().map(|(value, block)| format!("[ {value}, {block} ]")).collect();
                    *phi = phi.with_operands(&format!("{ty} {}", kept.join(", ")));
                }
            }
        }
    }

    fn bypass(&mut self, id: usize) -> Option<()> {
        let position = self.blocks.iter().position(|block| matches!(&block.lines[..], [jump] if jump.id == id))?;
        let name = self.blocks[position].name.to_string();
        let [target] = self.blocks[position].targets().try_into().ok()?;
        let predecessors = self.predecessors();
        let [source] = &predecessors.get(&name)?[..] else { return None };
        // A phi has one value for each block before it.
        (!predecessors[&target].contains(source)).then_some(())?;

        self.blocks.remove(position);
        for line in self.lines_mut().filter(|line| line.uses.contains(&name)) {
            let new_name = if line.is_phi() { source } else { &target };
            *line = Line::new(line.id, renamed(&line.text, |token| (token.text == name).then(|| new_name.clone())));
        }
        Some(())
    }

    /// Joins each block to the one before it, if that is the only way to it and goes nowhere else.
    pub(super) fn join_blocks(&mut self) -> bool {
        let predecessors = self.predecessors();
        let mut joined = FxHashMap::default();
        for position in 0..self.blocks.len() {
            while let [next] = &self.blocks[position].targets()[..]
                && predecessors.get(next).is_some_and(|sources| sources.len() == 1)
                && let Some(other) = self.blocks.iter().position(|block| *block.name == **next)
                && other != position
                && self.blocks[other].lines.first().is_some_and(|first| !first.is_phi())
            {
                let lines = std::mem::take(&mut self.blocks[other].lines);
                let block = &mut self.blocks[position];
                block.lines.pop();
                block.lines.extend(lines);
                joined.insert(next.clone(), block.name.to_string());
            }
        }
        self.blocks.retain(|block| !block.lines.is_empty());
        self.rename(&joined);
        !joined.is_empty()
    }
}

/// Removes the block that holds only the jump `id` and has one way in, which then leads to its target.
fn bypass(id: usize) -> Edit<Module> {
    Box::new(move |module| module.edit_functions(|function| function.bypass(id).is_some()))
}

pub(super) fn bypasses(module: &Module) -> Vec<Edit<Module>> {
    let blocks = module.functions.iter().flat_map(|function| &function.blocks);
    blocks.filter(|block| block.lines.len() == 1).map(|block| bypass(block.lines[0].id)).collect()
}

/// Makes each of these branches go only to its target at `position`, counted round.
fn straightening(ids: Vec<usize>, position: usize) -> Edit<Module> {
    let ids: FxHashSet<usize> = ids.into_iter().collect();
    Box::new(move |module| {
        module.edit_functions(|function| {
            let mut is_changed = false;
            for branch in function.lines_mut().filter(|line| ids.contains(&line.id)) {
                if let targets @ [_, _, ..] = &branch.targets()[..] {
                    *branch = Line::new(branch.id, format!("br label {}", targets[position % targets.len()]));
                    is_changed = true;
                }
            }
            if is_changed {
                function.mend_edges();
            }
            is_changed
        })
    })
}

fn branches(module: &Module) -> Vec<&Arc<Line>> {
    let terminators =
        module.functions.iter().flat_map(|function| &function.blocks).filter_map(|block| block.lines.last());
    terminators.filter(|last| last.targets().len() > 1).collect()
}

fn both_ways(ids: Vec<usize>) -> [Edit<Module>; 2] {
    [straightening(ids.clone(), 1), straightening(ids, 0)]
}

pub(super) fn straightenings(module: &Module) -> Vec<Edit<Module>> {
    let branches = branches(module);
    let cases =
        branches.iter().flat_map(|switch| (2..switch.targets().len()).map(|case| straightening(vec![switch.id], case)));
    parts(&Vec::from_iter(branches.iter().map(|branch| branch.id))).flat_map(both_ways).chain(cases).collect()
}

pub(super) fn large_straightenings(module: &Module) -> Vec<Edit<Module>> {
    large_parts(&Vec::from_iter(branches(module).iter().map(|branch| branch.id))).flat_map(both_ways).collect()
}
