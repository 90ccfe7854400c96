//! Which items of a module name which.

use crate::{ItemKind, Module, TokenKind};
use rustc_hash::FxHashMap;

/// The references among the items of a [`Module`], each of which is known by its position in [`Module::items`].
///
/// An item refers to the functions, variables and attribute groups that it names.
#[derive(Clone, Debug)]
pub struct References {
    named: Vec<Vec<usize>>,
    users: Vec<Vec<usize>>,
    is_address_taken: Vec<bool>,
}

impl References {
    /// Finds them all.
    pub fn new(module: &Module) -> References {
        let items = module.items();
        let mut positions = FxHashMap::default();
        for (position, item) in items.iter().enumerate() {
            let key = match (item.kind(), item.head()) {
                (ItemKind::Attributes, [_, group, ..]) => Some((TokenKind::Group as u8, group.value())),
                _ => item.name().map(|name| (TokenKind::Global as u8, name)),
            };
            if let Some(key) = key {
                positions.insert(key, position);
            }
        }

        let lists = vec![Vec::new(); items.len()];
        let mut references =
            References { named: lists.clone(), users: lists, is_address_taken: vec![false; items.len()] };
        for (user, item) in items.iter().enumerate() {
            let mut tokens = item.tokens_after_name().peekable();
            while let Some(token) = tokens.next() {
                if !matches!(token.kind, TokenKind::Global | TokenKind::Group) {
                    continue;
                }
                let Some(&named) = positions.get(&(token.kind as u8, token.value())) else { continue };
                references.named[user].push(named);
                references.users[named].push(user);
                references.is_address_taken[named] |= tokens.peek().is_none_or(|next| next.text != "(");
            }
        }
        references
    }

    /// Whether any other item names this one.
    pub fn is_used(&self, item: usize) -> bool {
        self.users[item].iter().any(|&user| user != item)
    }

    /// Whether a function is named other than to call it.
    pub fn is_address_taken(&self, item: usize) -> bool {
        self.is_address_taken[item]
    }

    /// For each item, whether it is a seed, or is named by one, directly or not.
    pub fn reached_from(&self, is_seed: Vec<bool>) -> Vec<bool> {
        closure(is_seed, &self.named)
    }

    /// For each item, whether it is a seed, or names one, directly or not.
    pub fn reaching(&self, is_seed: Vec<bool>) -> Vec<bool> {
        closure(is_seed, &self.users)
    }
}

fn closure(mut is_found: Vec<bool>, edges: &[Vec<usize>]) -> Vec<bool> {
    assert_eq!(is_found.len(), edges.len(), "there is an answer for each item");
    let mut pending: Vec<usize> = (0..edges.len()).filter(|&item| is_found[item]).collect();
    while let Some(item) = pending.pop() {
        for &next in &edges[item] {
            if !is_found[next] {
                is_found[next] = true;
                pending.push(next);
            }
        }
    }
    is_found
}
