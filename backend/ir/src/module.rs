//! A whole file of LLVM IR.

use crate::{Item, ItemKind, References, Token, replaced, tokens};
use std::borrow::Cow;

/// The items of a text.
#[derive(Clone, Debug)]
pub struct Module<'t> {
    text: &'t str,
    items: Vec<Item<'t>>,
}

impl<'t> Module<'t> {
    /// Reads `text`, in time that is linear in its length.
    pub fn read(text: &'t str) -> Module<'t> {
        let tokens: Vec<Token> = tokens(text).collect();
        let mut rest = &tokens[..];
        Module { text, items: std::iter::from_fn(|| Item::take(&mut rest)).collect() }
    }

    /// The text that it was read from.
    pub fn text(&self) -> &'t str {
        self.text
    }

    /// Its items, in order.
    pub fn items(&self) -> &[Item<'t>] {
        &self.items
    }

    /// The functions that it defines.
    pub fn definitions(&self) -> impl Iterator<Item = &Item<'t>> {
        self.items.iter().filter(|item| item.kind() == ItemKind::Definition)
    }

    /// Its `target triple`.
    pub fn triple(&self) -> Option<Cow<'t, str>> {
        self.items.iter().find_map(|item| match item.head() {
            [target, triple, _, value] if (target.text, triple.text) == ("target", "triple") => Some(value.value()),
            _ => None,
        })
    }

    /// The text with only the wanted functions, and those that they or a variable refer to. Lines keep their numbers.
    pub fn only(&self, is_wanted: impl Fn(&str) -> bool) -> String {
        let is_root =
            |item: &Item| item.kind() != ItemKind::Definition || item.name().is_none_or(|name| is_wanted(&name));
        let is_kept = References::new(self).reached_from(self.items.iter().map(is_root).collect());

        let dropped = self.items.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept);
        let line_ends = |item: &Item| self.text[item.span()].matches('\n').collect();
        replaced(self.text, dropped.map(|(item, _)| (item.span(), line_ends(item))))
    }
}
